"""Files that give a row a line, and the sums on a last one:

4 10                            a size header or a title, if any, is skipped
.  .  .  .  6  .  1  2  .  5
.  2  .  1  .  .  .  8  0  .
.  .  .  .  .  .  2  .  .  .
-----------------------------   so is a rule
16 6 20 15 21 17 9 11 8 12
"""

import itertools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from typing_extensions import override

from gridmill.base.columns import Mask
from gridmill.families.tenner import boards
from gridmill.families.tenner.boards import COLUMNS, ROW_TOTAL
from gridmill.puzzle import layout
from gridmill.puzzle.text import Board, TextForm, Title
from gridmill_kernels.core.texts import Texts
from gridmill_kernels.tenner.kernel import normalise

NumberedLines = Iterable[tuple[int, str]]

BLANKS = layout.GAPS | set(".-_*?xX")
ALL_DIGITS = list("0123456789")
MOST_LINES = 100  # of one board, with all of its filler
MOST_NUMBERS_IN_TITLE = 4
ONE_LINE_BOARD = re.compile(r"\s*[-_.0-9]{6,}[/:]")
AMONG_NOTES = re.compile(r"(?<![^\s,;\"])([-_.0-9]{10}/)+[-_.0-9]{10}:[0-9]+(, ?[0-9]+){9}(?![^\s;\"])")
SIZE_HEADER = re.compile(r"\W*(\d{1,2}[\s,;x]+10|10[\s,;x]+\d{1,2})\W*")
WORD = re.compile(r"[^\W\d_xX]{2}")
SUMS_LABEL = re.compile(r"^\W*(sum|total)s?\W*", re.IGNORECASE)
RULE = re.compile(r"[-=_+|\s\u2500-\u257f]*")


class TennerText(TextForm):
    def read(self, lines: Texts) -> tuple[Texts, Mask]:
        return normalise(lines)

    def fault_in(self, line: str) -> str:
        return boards.fault_in(line)

    @override
    def boards_in(self, lines: NumberedLines) -> Iterator[Board | Title]:
        return boards_in(lines)


class Line(NamedTuple):
    number: int
    text: str
    cells: list[str]
    """With a dot for each blank."""

    @property
    def numbers(self) -> list[int]:
        return [int(cell) for cell in self.cells if boards.is_sum(cell)]

    @property
    def may_be_filler(self) -> bool:
        """Ten dashes can be a rule, ten empty fields spacing, and 0 to 9 column labels; or each is a row."""
        is_bare = set(self.cells) == {"."} and re.search(r"[.?\w](?<!_)", self.text) is None
        return is_bare or (len(self.cells) == COLUMNS and layout.counts_up(self.cells))


def boards_in(lines: NumberedLines) -> Iterator[Board | Title]:
    paragraphs: list[list[Line]] = []  # of a board whose sums are still to come
    rows_above = 0
    for paragraph in _paragraphs(line for line in lines if not layout.is_comment(line[1])):
        paragraphs.append([])
        for line, following in itertools.pairwise(itertools.chain(paragraph, [None])):
            assert line is not None
            if board := _one_line_board(line.text):
                yield from _without_sums(paragraphs)
                yield Board(line.number, board, is_grid=False)
            elif _is_heading(line) and not paragraphs[-1]:
                yield from _without_sums(paragraphs)
                if not SIZE_HEADER.fullmatch(line.text):
                    yield Title(line.number, line.text)
            elif _is_sums(line, rows_above, is_last=following is None):
                yield from _closed_by(line, paragraphs)
            else:
                paragraphs[-1].append(line)
                rows_above += 1
                continue
            paragraphs, rows_above = [[]], 0
    yield from _without_sums(paragraphs)


def _one_line_board(text: str) -> str | None:
    if (found := AMONG_NOTES.search(text)) and not AMONG_NOTES.search(text, found.end()):
        return found[0]
    return text.strip() if ONE_LINE_BOARD.match(text) else None


def _paragraphs(lines: NumberedLines) -> Iterator[Iterator[Line]]:
    """The runs of lines between blank ones, without rules."""
    split = (_line_of(number, text) for number, text in lines)
    for is_blank, run in itertools.groupby(split, lambda line: not line.text.strip() and not line.cells):
        if not is_blank:
            yield (line for line in run if len(line.cells) == COLUMNS or not RULE.fullmatch(line.text))


def _line_of(number: int, text: str) -> Line:
    cells = map(layout.bare, _cells_of(SUMS_LABEL.sub("", text)))
    return Line(number, text, ["." if cell in BLANKS else cell for cell in cells])


def _cells_of(text: str) -> list[str]:
    """Between commas, semicolons, tabs or bars a cell may be empty. With no separator it is a character."""
    fields = layout.fields_of(text)
    if len(fields) >= COLUMNS and not any(fields[COLUMNS:]):
        return fields[:COLUMNS]
    words = re.findall(r"[^\s,;|\"']+", text)
    return list(words[0]) if len(words) == 1 else words


def _is_heading(line: Line) -> bool:
    cells = _cells_of(line.text.rstrip(",;\t "))  # a spreadsheet pads a title with empty fields
    has_words = WORD.search(line.text) and not all(cell in BLANKS or cell.isdigit() for cell in line.cells)
    is_title = has_words and sum(cell in BLANKS or cell.isdigit() for cell in cells) <= MOST_NUMBERS_IN_TITLE
    return bool(is_title or SIZE_HEADER.fullmatch(line.text))


def _is_sums(line: Line, rows_above: int, *, is_last: bool) -> bool:
    """Sums can be wrong and givens can clash, so the place of a line counts as well as its numbers."""
    numbers = line.numbers
    if sum(number > 9 for number in numbers) > 1:
        return True
    if len(numbers) != len(line.cells) or sorted(line.cells) == ALL_DIGITS or rows_above < boards.MIN_ROWS:
        return False
    return is_last or sum(numbers) == ROW_TOTAL * rows_above


def _closed_by(sums: Line, paragraphs: list[list[Line]]) -> Iterator[Board]:
    """The sums' total tells whether blank lines part boards, and whether a line is filler or a row."""
    lines = list(itertools.chain.from_iterable(paragraphs))
    height, surplus = divmod(sum(sums.numbers), ROW_TOTAL)
    readings = [] if surplus else [_board_of(rows, sums) for rows in _readings(lines, height)]
    if len({board.text for board in readings}) > 1:
        yield Board(lines[0].number, readings[0].text, layout.MAY_BE_A_ROW)
    elif readings:
        yield readings[0]
    else:
        *earlier, last = [paragraph for paragraph in paragraphs if paragraph] or [[]]
        yield from _without_sums(earlier)
        yield _board_of(last, sums)


def _readings(lines: list[Line], height: int) -> list[list[Line]]:
    """The ways to come to so many rows, by dropping all filler, or else some from the two ends."""
    certain = [index for index, line in enumerate(lines) if not line.may_be_filler]
    if len(lines) > MOST_LINES:
        return []
    if len(certain) == height:
        return [[lines[index] for index in certain]]
    spans = (range(start, start + height) for start in range(len(lines) - height + 1))
    return [lines[span.start : span.stop] for span in spans if all(index in span for index in certain)]


def _without_sums(paragraphs: list[list[Line]]) -> Iterator[Board]:
    for rows in paragraphs:
        marked = sum(bool(row.text.strip(",;| \t")) for row in rows)  # one such line is a rule or labels
        if marked > 1 or not all(row.may_be_filler for row in rows):
            board = _board_of(rows, None)
            yield board._replace(text=rows[0].text.strip()) if len(rows) == 1 else board


def _board_of(rows: list[Line], sums: Line | None) -> Board:
    text = "/".join("".join(row.cells) for row in rows) + (f":{','.join(sums.cells)}" if sums else "")
    for row in rows:
        if fault := boards.fault_in_row(row.cells):
            return Board(row.number, text, f"has {fault}")
    if sums is None:
        return Board(rows[-1].number, text, f"ends a grid that has no sums; add a line with all {COLUMNS}")
    if fault := boards.fault_in_sums(sums.cells):
        return Board(sums.number, text, f"has {fault}")
    if fault := boards.fault_in_height(len(rows)):
        return Board(sums.number, text, f"has the sums of {fault}")
    return Board(rows[0].number, text)
