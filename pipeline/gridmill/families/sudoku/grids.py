"""Sudoku as people write it down: on one line among notes, or as a grid with any borders.

Each line is a title, a rule, a whole puzzle or a row. Rows that follow one another make a paragraph, which
is one grid, several, or a band of one.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from gridmill.base.quantities import plural
from gridmill.families.sudoku.boxes import BOXES, DEFAULT_BOXES, Box
from gridmill.families.sudoku.spelling import BLANKS, NUMERALS, SIDES, SPREADSHEET_NUMBER
from gridmill.puzzle import layout
from gridmill.puzzle.layout import GAPS, GridRow
from gridmill.puzzle.text import Board, Line, Title

SMALLEST, WIDEST = Box(2, 2), SIDES[-1]
MOST_BOXES = 5  # side by side
GRIDS_AT_ONCE = 200  # of a file that has nothing between them
DIGITS_AND_BLANKS = frozenset("123456789x" + BLANKS)
PLAIN_ROW = re.compile(r"[.0-9]{9}|[.0-9A-G]{16}")  # which needs none of the other tests
TOKEN = re.compile(r"""([^\s,;|#="'()\[\]:/]+)(:[0-9]+[xX][0-9]+)?""")
BORDER = re.compile(r"[|!:+/\[\]\u2500-\u257f]")
RULE = re.compile(r"[-=_+*.|!:',/\\~\s\u2500-\u257f]+")
OTHER_BLANKS = str.maketrans(dict.fromkeys("\u00b7\u2022\u25a1\u2b1c", "."))
DATE = re.compile(r"\s*[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{2,4}\s*")
QQWING_REMARK = re.compile(
    r"The solution to the puzzle|There (is|are) .*solution|Puzzle has no solution|Puzzle is not possible"
    r"|Time: |Number of |Difficulty: |[0-9]+\. Round: |[0-9]+ puzzles? (generated|solved) in "
)
SECTION = re.compile(r"\[(Puzzle|State|PencilMarks|Colours|PencilMarkColours)]")  # of an .sdk file


class Row(NamedTuple):
    line: int
    cells: Sequence[str]
    text: str
    box_width: int | None = None
    """If borders or gaps show it."""

    @property
    def filler(self) -> str | None:
        """The one mark that it consists of, if it could as well be a rule, or a sheet's empty line."""
        mark = self.cells[0]
        return mark if mark in ("", "-", "_", "*") and len(set(self.cells)) == 1 else None


class Layouts(NamedTuple):
    box: Box | None
    symbols: str | None

    def boards_in(self, lines: Iterable[Line]) -> Iterator[Board | Title]:
        bands: list[list[Row]] = []  # of a grid that has blank lines in it
        for item in self._paragraphs(lines):
            if bands and not (isinstance(item, list) and _size_of(item) == _size_of(bands[0])):
                yield from self._faulty_bands(bands)
                bands = []
            if not isinstance(item, list):
                yield item
            elif self._is_band(item):
                bands.append(item)
                if len(bands) * len(item) == len(item[0].cells):
                    yield from self._boards_of([row for band in bands for row in band])
                    bands = []
            else:
                yield from self._boards_of(item)
        yield from self._faulty_bands(bands)

    def _paragraphs(self, lines: Iterable[Line]) -> Iterator[list[Row] | Board | Title]:
        rows: list[Row] = []
        section = "Puzzle"
        for number, text in lines:
            if heading := SECTION.match(text):
                section, text = heading[1], ""
            if section != "Puzzle" or layout.is_comment(text):
                continue
            item = self._item_in(number, text) if layout.is_filled(text) else None
            if isinstance(item, Row):
                rows.append(item)
                if len(rows) != GRIDS_AT_ONCE * len(rows[0].cells) or any(row.filler for row in rows):
                    continue
            elif item is None and text.strip():
                continue
            if rows:
                yield rows
                rows = []
            if isinstance(item, Board | Title):
                yield item
        if rows:
            yield rows

    def _item_in(self, number: int, text: str) -> Row | Board | Title | None:
        """None for a rule."""
        line = text.strip() if text.isascii() else text.strip().translate(OTHER_BLANKS)
        if PLAIN_ROW.fullmatch(line):
            return Row(number, line, line)
        if QQWING_REMARK.match(line):
            return Title(number, text, is_remark=True)
        if SPREADSHEET_NUMBER.fullmatch(line):
            return Board(number, line, is_grid=False)
        if RULE.fullmatch(line) and _is_rule(line):
            return None
        if board := self._annotated(number, line):
            return board
        cells, box_width = _cells_in(line if "\t" not in text else text)
        if (DATE.fullmatch(line) and len(cells) != 9) or not self._are_cells(cells):
            return Title(number, text)
        if len(cells) > WIDEST + 2:  # with room for a label and an empty field
            return Board(number, _joined(cells), _fault_in_cells(cells), is_grid=False)
        return Row(number, cells, line, box_width)

    def _annotated(self, number: int, line: str) -> Board | None:
        """The puzzle on a line that has all of its cells in one piece, with anything before or after them."""
        tokens = TOKEN.findall(line)
        size = max((len(cells) for cells, _ in tokens), default=0)
        is_tiny = size == SMALLEST.cells and (len(tokens) > 1 or tokens[0][1])
        if size <= WIDEST + 2 and not is_tiny:
            return None
        longest = [cells + box for cells, box in tokens if len(cells) == size and self._is_cell_text(cells)]
        if not longest:
            return None
        others = [cells for cells, _ in tokens if len(cells) != size]
        if any(re.fullmatch(r"[.0-9]*\.\.[.0-9]*", cells) for cells in others) or (
            size != 81 and size + sum(map(len, others)) == 81 and all(map(str.isdigit, others))
        ):
            return Board(number, "".join(line.split()), is_grid=False)  # one puzzle, in pieces
        puzzles = [text for text in longest if set(text[:size].upper()) & set(BLANKS)] or longest[:1]
        if len(set(puzzles)) > 1:
            return Board(number, line, "holds more than one puzzle; choose one with --column", is_grid=False)
        return Board(number, puzzles[0], is_grid=False)

    def _is_cell_text(self, text: str) -> bool:
        """Whether a long word is meant as cells."""
        if 3 * sum(map(DIGITS_AND_BLANKS.__contains__, text)) >= len(text):
            return True
        return len(text) in DEFAULT_BOXES and (len(text) > SMALLEST.cells or self.symbols is not None)

    def _are_cells(self, cells: Sequence[str]) -> bool:
        """A row with a slip in it is still a row."""
        if len(cells) < SMALLEST.side - 1:
            return False
        strangers = [
            cell for cell in cells if not (cell in DIGITS_AND_BLANKS or cell in GAPS or cell.isdigit())
        ]
        if len(strangers) <= 1 and len(cells) > SMALLEST.side * len(strangers):
            return True
        text = "".join(strangers)
        side = _side_of(cells)
        letters = self.symbols or NUMERALS[10 : 10 + side]
        is_one_case = text.isupper() or text.islower()
        return (
            len(text) == len(strangers)
            and is_one_case
            and side in SIDES
            and set(text.upper()) <= set(letters)
        )

    def _is_band(self, rows: list[Row]) -> bool:
        side = len(rows[0].cells)
        return side in SIDES and len(rows) < side and side % len(rows) == 0 and not self._are_tiny(rows)

    def _faulty_bands(self, bands: list[list[Row]]) -> Iterator[Board | Title]:
        rows = [row for band in bands for row in band]
        if len(rows) == 1 and (rows[0].filler is not None or len(rows[0].cells) == len("2026")):
            yield Title(rows[0].line, rows[0].text)
        elif rows:
            yield from self._boards_of(rows)

    def _are_tiny(self, rows: list[Row]) -> bool:
        """Whether the lines are 4x4 puzzles, rather than rows of 16x16 ones."""
        if layout.usual_width(rows) != SMALLEST.cells or self.box or self.symbols:
            side = self.box.side if self.box else len(self.symbols or "")
            return side == SMALLEST.side and layout.usual_width(rows) == SMALLEST.cells
        digits = [used for row in rows if (used := set(row.cells) - set(BLANKS) - GAPS - {"x"})]
        return 2 * sum(used <= set("1234") for used in digits) > len(digits) or not digits

    def _boards_of(self, rows: list[Row]) -> Iterator[Board | Title]:
        if self._are_tiny(rows) and not (self.box is None and _could_be_large(rows)):
            for row in rows:
                if row.filler is None:
                    yield Board(row.line, _joined(row.cells), _fault_in_cells(row.cells), is_grid=False)
            return
        is_short = len(rows) > 1 and len(rows[0].cells) < len(rows[1].cells)
        if is_short and not layout.counts_up(rows[0].cells) and _readings(rows[1:]):
            yield Title(rows[0].line, rows[0].text)  # such as a number or a date
            rows = rows[1:]
        readings = _readings(rows)
        text = "".join(_joined(row.cells) for row in rows[: WIDEST + 1])
        if self._are_tiny(rows):
            yield Board(rows[0].line, text, "starts 16 4x4 puzzles or one 16x16; pass --box 2x2 or --box 4x4")
        elif len(readings) == 1:
            side = len(readings[0][0].cells)
            for start in range(0, len(readings[0]), side):
                yield _board_of(readings[0][start : start + side], rows[-1].box_width)
        elif len(rows) == 1:
            yield Board(rows[0].line, text, is_grid=False)
        elif not all(row.filler is not None for row in rows):
            line, fault = _fault_in_grid(rows)
            yield Board(line, text, fault)


def _side_of(cells: Sequence[str]) -> int:
    """For a row, or for all of a grid."""
    return len(cells) if len(cells) <= WIDEST else math.isqrt(len(cells))


def _size_of(rows: list[Row]) -> tuple[int, int]:
    return len(rows), len(rows[0].cells)


def _is_rule(line: str) -> bool:
    """For a line with no digit. One that passes for an empty row is left for its grid to decide."""
    if layout.FRAME.fullmatch(line) and not re.fullmatch(r"\|?(---\|){2}---\|?", line):
        return True
    cells, _ = _cells_in(line)
    marks = set(cells) - {""}
    if not cells or len(marks) > 1 or not marks <= set(BLANKS) or set("+=") & set(line):
        return True
    return marks not in ({"."}, set()) and len(cells) not in (*SIDES, 81)


def _cells_in(text: str) -> tuple[Sequence[str], int | None]:
    """A line's cells, and how many of them stand between two borders."""
    fields = layout.fields_of(re.sub(r"[\[\]]+,?", "", text))
    if len(fields) >= SMALLEST.side and _are_values(fields):
        return fields, None
    boxes = [box for part in BORDER.split(text) if (box := re.findall(r"""[^\s,;"']+""", part))]
    words = [layout.bare(word) for box in boxes for word in box]
    if _are_values(words):
        return words, _one_of(map(len, boxes)) if len(boxes) > 1 else None
    groups = ["".join(box) for box in boxes] if len(boxes) > 1 else [word for box in boxes for word in box]
    return "".join(groups), _one_of(map(len, groups)) if len(groups) > 1 else None


def _are_values(words: Sequence[str]) -> bool:
    """Whether each word is one cell. In a short row, pairs of figures are two cells of a narrow box."""
    long_words = [word for word in words if len(word) > 1 and word not in GAPS]
    return not long_words or (all(map(_is_number, long_words)) and len(words) > MOST_BOXES)


def _is_number(word: str) -> bool:
    return len(word) == 2 and word.isascii() and word.isdigit()


def _one_of(sizes: Iterable[int]) -> int | None:
    size, *others = set(sizes)
    return None if others else size


def _could_be_large(rows: list[Row]) -> bool:
    """Whether sixteen lines that pass for 4x4 puzzles also make a 16x16 grid with no clash in a row."""
    digits = [[cell for cell in row.cells if cell in tuple("1234")] for row in rows]
    return len(rows) == SMALLEST.cells and all(len(set(row)) == len(row) for row in digits)


def _readings(rows: list[Row]) -> list[list[GridRow]]:
    """The different ways in which the lines make whole grids, when filler may be a row or not."""
    marks = {cell for row in rows if row.filler is None for cell in row.cells} or {rows[0].cells[0]}
    rows = [row for row in rows if row.filler is None or row.filler in marks]
    certain = [index for index, row in enumerate(rows) if row.filler is None]
    choices = [rows]
    if certain and len(certain) < len(rows):
        period = len(rows[certain[0]].cells) + 1
        choices += [[rows[index] for index in certain], rows[certain[0] : certain[-1] + 1]]
        if len(rows) > period and all(row.filler is not None for row in rows[period - 1 :: period]):
            choices.append([row for index, row in enumerate(rows, 1) if index % period])
    grids = (_squares([GridRow(row.line, row.cells) for row in choice]) for choice in choices)
    return list({tuple(_joined(row.cells) for row in grid): grid for grid in grids if grid}.values())


def _squares(rows: list[GridRow]) -> list[GridRow] | None:
    """The rows without labels or a final separator, if they make a whole number of grids."""
    choices = [layout.without_labels(rows), rows]
    if layout.counts_up([row.cells[0] for row in rows]):
        choices.append([GridRow(row.line, row.cells[1:]) for row in rows])
    if all(row.cells[-1] == "" for row in rows):
        choices.append([GridRow(row.line, row.cells[:-1]) for row in rows])
    for choice in filter(None, choices):
        side = len(choice[0].cells)
        if side in SIDES and len(choice) % side == 0 and all(len(row.cells) == side for row in choice):
            return choice
    return None


def _fault_in_grid(rows: list[Row]) -> tuple[int, str]:
    if fault := layout.ragged(rows):
        return fault
    side = len(rows[0].cells)
    if side in SIDES and len(rows) > side:
        for row in rows:
            if row.filler is not None:
                return row.line, layout.MAY_BE_A_ROW
    return rows[
        0
    ].line, f"starts a grid of {plural(len(rows), 'row')} of {side} cells; a Sudoku is square, as 9x9 is"


def _board_of(rows: list[GridRow], box_width: int | None) -> Board:
    side = len(rows)
    text = "".join(_joined(row.cells) for row in rows)
    for row in rows:
        if fault := _fault_in_cells(row.cells):
            return Board(row.line, text, fault)
    box = Box(side // box_width, box_width) if box_width else None
    is_other = box in BOXES and box.side == side and box != DEFAULT_BOXES[side**2]
    return Board(rows[0].line, f"{text}:{box}" if is_other else text)


def _joined(cells: Sequence[str]) -> str:
    if isinstance(cells, str):
        return cells
    return "".join(
        "." if cell in GAPS else NUMERALS[int(cell)] if _is_number(cell) and int(cell) <= WIDEST else cell
        for cell in cells
    )


def _fault_in_cells(cells: Sequence[str]) -> str | None:
    side = _side_of(cells)
    for column, cell in enumerate(() if isinstance(cells, str) else cells, 1):
        if _is_number(cell) and int(cell) > side:
            return (
                f"has {cell} at position {column}, but the digits of a {side}x{side} puzzle go up to {side}"
            )
    return None
