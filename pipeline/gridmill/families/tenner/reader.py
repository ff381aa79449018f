"""Reads Tenner Grid input. A file may have one row per line, with the sums on a last line:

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
from dataclasses import dataclass

from typing_extensions import override

from gridmill.base.columns import Mask
from gridmill.families.tenner import boards
from gridmill.families.tenner.boards import COLUMNS, MIN_ROWS, ROW_TOTAL, is_sum
from gridmill.puzzle import layout
from gridmill.puzzle.text import Board, Line, TextForm, Title
from gridmill_kernels.core.texts import Texts
from gridmill_kernels.tenner.kernel import normalise

BLANKS = layout.NULLS | set(".-_*?xX")
ALL_DIGITS = list("0123456789")
MAX_LINES = 100  # in one board, including rules and labels
MOST_NUMBERS_IN_TITLE = 4
ONE_LINE_BOARD = re.compile(r"\s*[-_.0-9]{6,}[/:]")
AMONG_NOTES = re.compile(r"(?<![^\s,;\"])([-_.0-9]{10}/)+[-_.0-9]{10}:[0-9]+(, ?[0-9]+){9}(?![^\s;\"])")
SIZE_HEADER = re.compile(r"\W*(\d{1,2}[\s,;x]+10|10[\s,;x]+\d{1,2})\W*")
WORD = re.compile(r"[^\W\d_xX]{2}")
SUMS_LABEL = re.compile(r"^\W*(sum|total)s?\W*", re.IGNORECASE)
SUMS_NAME = re.compile("(col|cols|column|columns|target)?(sum|total)s|(col|column)(sum|total)")
RULE = re.compile(r"[-=_+|\s\u2500-\u257f]*")


class TennerText(TextForm):
    def read(self, lines: Texts) -> tuple[Texts, Mask]:
        return normalise(lines)

    def fault_in(self, line: str) -> str:
        return boards.fault_in(line)

    @override
    def is_suffix_column(self, name: str) -> bool:
        return SUMS_NAME.fullmatch(re.sub(r"[\W_]", "", name.lower())) is not None

    @override
    def boards_in(self, lines: Iterable[Line]) -> Iterator[Board | Title]:
        paragraphs: list[list[Row]] = []  # the rows read since the last board; their sums are still to come
        rows_above = 0
        for paragraph in _paragraphs(line for line in lines if not layout.is_comment(line[1])):
            paragraphs.append([])
            for row, following in itertools.pairwise(itertools.chain(paragraph, [None])):
                assert row is not None
                if board := _one_line_board(row.text):
                    yield from _without_sums(paragraphs)
                    yield Board(row.line, board, is_grid=False)
                elif _is_heading(row) and not paragraphs[-1]:
                    yield from _without_sums(paragraphs)
                    if not SIZE_HEADER.fullmatch(row.text):
                        yield Title(row.line, row.text)
                elif _is_sums(row, rows_above, is_last=following is None):
                    yield from _ended_by(row, paragraphs)
                else:
                    paragraphs[-1].append(row)
                    rows_above += 1
                    continue
                paragraphs, rows_above = [[]], 0
        yield from _without_sums(paragraphs)


@dataclass
class Row(layout.GridRow):
    """A line of a file, which may also be the sums or a title. Its cells have a dot for each blank."""

    text: str

    @property
    def numbers(self) -> list[int]:
        return [int(cell) for cell in self.cells if is_sum(cell)]

    @property
    def is_ambiguous(self) -> bool:
        """True for what may or may not be a row: ten dashes, ten empty fields, or the labels 0 to 9."""
        is_blank = set(self.cells) == {"."} and re.search(r"[.?\w](?<!_)", self.text) is None
        return is_blank or (len(self.cells) == COLUMNS and layout.counts_up(self.cells))


def _one_line_board(text: str) -> str | None:
    if (found := AMONG_NOTES.search(text)) and not AMONG_NOTES.search(text, found.end()):
        return found[0]
    return text.strip() if ONE_LINE_BOARD.match(text) else None


def _paragraphs(lines: Iterable[Line]) -> Iterator[Iterator[Row]]:
    """The groups of lines between blank lines, without horizontal rules."""
    split = (_row_of(number, text) for number, text in lines)
    for is_blank, run in itertools.groupby(split, lambda line: not line.text.strip() and not line.cells):
        if not is_blank:
            yield (line for line in run if len(line.cells) == COLUMNS or not RULE.fullmatch(line.text))


def _row_of(number: int, text: str) -> Row:
    cells = map(layout.clean_cell, _cells_of(SUMS_LABEL.sub("", text)))
    return Row(number, ["." if cell in BLANKS else cell for cell in cells], text)


def _cells_of(text: str) -> list[str]:
    """A line's cells. A field may be empty. In a line without separators, each character is a cell."""
    fields = layout.fields_of(text)
    if len(fields) >= COLUMNS and not any(fields[COLUMNS:]):
        return fields[:COLUMNS]
    words = re.findall(r"[^\s,;|\"']+", text)
    return list(words[0]) if len(words) == 1 else words


def _is_heading(line: Row) -> bool:
    cells = _cells_of(line.text.rstrip(",;\t "))  # a spreadsheet pads a title with empty fields
    has_words = WORD.search(line.text) and not all(cell in BLANKS or cell.isdigit() for cell in line.cells)
    is_title = has_words and sum(cell in BLANKS or cell.isdigit() for cell in cells) <= MOST_NUMBERS_IN_TITLE
    return bool(is_title or SIZE_HEADER.fullmatch(line.text))


def _is_sums(line: Row, rows_above: int, *, is_last: bool) -> bool:
    """The line's position counts as well as its numbers, because sums can be wrong and givens can clash."""
    numbers = line.numbers
    if sum(number > 9 for number in numbers) > 1:
        return True
    if len(numbers) != len(line.cells) or sorted(line.cells) == ALL_DIGITS or rows_above < MIN_ROWS:
        return False
    return is_last or sum(numbers) == ROW_TOTAL * rows_above


def _ended_by(sums: Row, paragraphs: list[list[Row]]) -> Iterator[Board]:
    """The boards up to a line of sums. Its total gives the height, and so which lines above are rows."""
    lines = list(itertools.chain.from_iterable(paragraphs))
    height, surplus = divmod(sum(sums.numbers), ROW_TOTAL)
    readings = [] if surplus else [_board_of(rows, sums) for rows in _interpretations(lines, height)]
    if len({board.text for board in readings}) > 1:
        yield Board(lines[0].line, readings[0].text, layout.MAY_BE_A_ROW)
    elif readings:
        yield readings[0]
    else:
        *earlier, last = [paragraph for paragraph in paragraphs if paragraph] or [[]]
        yield from _without_sums(earlier)
        yield _board_of(last, sums)


def _interpretations(lines: list[Row], height: int) -> list[list[Row]]:
    """The ways to keep `height` rows, by dropping all ambiguous lines or else some at the two ends."""
    certain = [index for index, line in enumerate(lines) if not line.is_ambiguous]
    if len(lines) > MAX_LINES:
        return []
    if len(certain) == height:
        return [[lines[index] for index in certain]]
    spans = (range(start, start + height) for start in range(len(lines) - height + 1))
    return [lines[span.start : span.stop] for span in spans if all(index in span for index in certain)]


def _without_sums(paragraphs: list[list[Row]]) -> Iterator[Board]:
    for rows in paragraphs:
        marked = sum(bool(row.text.strip(",;| \t")) for row in rows)  # one such line is a rule or labels
        if marked > 1 or not all(row.is_ambiguous for row in rows):
            board = _board_of(rows, None)
            yield board._replace(text=rows[0].text.strip()) if len(rows) == 1 else board


def _board_of(rows: list[Row], sums: Row | None) -> Board:
    text = "/".join("".join(row.cells) for row in rows) + (f":{','.join(sums.cells)}" if sums else "")
    for row in rows:
        if fault := boards.fault_in_row(row.cells):
            return Board(row.line, text, f"has {fault}")
    if sums is None:
        return Board(rows[-1].line, text, f"ends a grid that has no sums; add a line with all {COLUMNS}")
    if fault := boards.fault_in_sums(sums.cells):
        return Board(sums.line, text, f"has {fault}")
    if fault := boards.fault_in_height(len(rows)):
        return Board(sums.line, text, f"has the sums of {fault}")
    return Board(rows[0].line, text)
