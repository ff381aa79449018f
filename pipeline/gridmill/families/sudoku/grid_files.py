"""Finds Sudoku puzzles in a text file: on one line among notes, or as grids with any borders.

Each line is a title, a horizontal rule, a whole puzzle or a row. Consecutive rows form a paragraph, which
holds one grid, several grids, or one band (a row of boxes) of a grid.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gridmill.base.quantities import plural
from gridmill.families.sudoku.boards import BOXES, DEFAULT_BOXES, SIDES, Box
from gridmill.puzzle import layout
from gridmill.puzzle.layout import NULLS, GridRow
from gridmill.puzzle.text import Board, Line, Title

SMALLEST, WIDEST = Box(2, 2), SIDES[-1]
MOST_BOXES = 5  # in one band
GRIDS_AT_ONCE = 200  # limits a paragraph when a file has no lines between its grids
BLANKS = ".0-_*X?"  # the ways in which people write an open cell
DIGITS_AND_BLANKS = frozenset("123456789x" + BLANKS)
PLAIN_ROW = re.compile(r"[.0-9]{9}|[.0-9A-G]{16}")  # the common case, which skips all other tests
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
NUMERALS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
SPREADSHEET_NUMBER = re.compile(r"[0-9]([.,][0-9]+)?[Ee]\+[0-9]{2,3}")


@dataclass
class Row(GridRow):
    text: str
    box_width: int | None = None
    """Known if borders or spaces mark the boxes."""

    @property
    def rule_mark(self) -> str | None:
        """If the row repeats one character, and so could be a rule or an empty line: that character."""
        mark = self.cells[0]
        return mark if mark in ("", "-", "_", "*") and len(set(self.cells)) == 1 else None


class GridParser(NamedTuple):
    box: Box | None
    symbols: str | None

    def boards_in(self, lines: Iterable[Line]) -> Iterator[Board | Title]:
        bands: list[list[Row]] = []  # collects a grid that has blank lines between its bands
        for item in self._paragraphs(lines):
            if bands and not (isinstance(item, list) and _size_of(item) == _size_of(bands[0])):
                yield from self._leftover_bands(bands)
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
        yield from self._leftover_bands(bands)

    def _paragraphs(self, lines: Iterable[Line]) -> Iterator[list[Row] | Board | Title]:
        rows: list[Row] = []
        section = "Puzzle"
        for number, text in lines:
            if heading := SECTION.match(text):
                section, text = heading[1], ""
            if section != "Puzzle" or layout.is_comment(text):
                continue
            item = self._item_in(number, text) if layout.has_content(text) else None
            if isinstance(item, Row):
                rows.append(item)
                if len(rows) != GRIDS_AT_ONCE * len(rows[0].cells) or any(row.rule_mark for row in rows):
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
        """Classifies one line. None means that it is a horizontal rule."""
        line = text.strip() if text.isascii() else text.strip().translate(OTHER_BLANKS)
        if PLAIN_ROW.fullmatch(line):
            return Row(number, line, line)
        if QQWING_REMARK.match(line):
            return Title(number, text, is_remark=True)
        if SPREADSHEET_NUMBER.fullmatch(line):
            return Board(number, line, is_grid=False)
        if RULE.fullmatch(line) and _is_rule(line):
            return None
        if board := self._one_line_board(number, line):
            return board
        cells, box_width = _cells_in(line if "\t" not in text else text)
        if (DATE.fullmatch(line) and len(cells) != 9) or not self._are_cells(cells):
            return Title(number, text)
        if len(cells) > WIDEST + 2:  # with room for a label and an empty field
            return Board(number, _joined(cells), _fault_in_cells(cells), is_grid=False)
        return Row(number, cells, line, box_width)

    def _one_line_board(self, number: int, line: str) -> Board | None:
        """The puzzle on a line that holds all of its cells in one word, maybe among notes."""
        tokens = TOKEN.findall(line)
        size = max((len(cells) for cells, _ in tokens), default=0)
        is_4x4 = size == SMALLEST.cells and (len(tokens) > 1 or tokens[0][1])
        if size <= WIDEST + 2 and not is_4x4:
            return None
        longest = [cells + box for cells, box in tokens if len(cells) == size and self._is_cell_text(cells)]
        if not longest:
            return None
        others = [cells for cells, _ in tokens if len(cells) != size]
        if any(re.fullmatch(r"[.0-9]*\.\.[.0-9]*", cells) for cells in others) or (
            size != 81 and size + sum(map(len, others)) == 81 and all(map(str.isdigit, others))
        ):
            return Board(number, "".join(line.split()), is_grid=False)  # one puzzle with spaces in it
        puzzles = [text for text in longest if set(text[:size].upper()) & set(BLANKS)] or longest[:1]
        if len(set(puzzles)) > 1:
            return Board(number, line, "holds more than one puzzle; choose one with --column", is_grid=False)
        return Board(number, puzzles[0], is_grid=False)

    def _is_cell_text(self, text: str) -> bool:
        """True if a long word looks like cells and not like text."""
        if 3 * sum(map(DIGITS_AND_BLANKS.__contains__, text)) >= len(text):
            return True
        return len(text) in DEFAULT_BOXES and (len(text) > SMALLEST.cells or self.symbols is not None)

    def _are_cells(self, cells: Sequence[str]) -> bool:
        """True if these look like a row of cells. One typo is tolerated."""
        if len(cells) < SMALLEST.side - 1:
            return False
        others = [
            cell for cell in cells if not (cell in DIGITS_AND_BLANKS or cell in NULLS or cell.isdigit())
        ]
        if len(others) <= 1 and len(cells) > SMALLEST.side * len(others):
            return True
        text = "".join(others)
        side = _side_of(cells)
        letters = self.symbols or NUMERALS[10 : 10 + side]
        one_case = text.isupper() or text.islower()
        return len(text) == len(others) and one_case and side in SIDES and set(text.upper()) <= set(letters)

    def _is_band(self, rows: list[Row]) -> bool:
        side = len(rows[0].cells)
        return side in SIDES and len(rows) < side and side % len(rows) == 0 and not self._are_4x4(rows)

    def _leftover_bands(self, bands: list[list[Row]]) -> Iterator[Board | Title]:
        rows = [row for band in bands for row in band]
        if len(rows) == 1 and (rows[0].rule_mark is not None or len(rows[0].cells) == len("2026")):
            yield Title(rows[0].line, rows[0].text)
        elif rows:
            yield from self._boards_of(rows)

    def _are_4x4(self, rows: list[Row]) -> bool:
        """Whether the lines are 4x4 puzzles, rather than rows of 16x16 ones."""
        if layout.usual_width(rows) != SMALLEST.cells or self.box or self.symbols:
            side = self.box.side if self.box else len(self.symbols or "")
            return side == SMALLEST.side and layout.usual_width(rows) == SMALLEST.cells
        digits = [used for row in rows if (used := set(row.cells) - set(BLANKS) - NULLS - {"x"})]
        return 2 * sum(used <= set("1234") for used in digits) > len(digits) or not digits

    def _boards_of(self, rows: list[Row]) -> Iterator[Board | Title]:
        if self._are_4x4(rows) and not (self.box is None and _could_be_16x16(rows)):
            for row in rows:
                if row.rule_mark is None:
                    yield Board(row.line, _joined(row.cells), _fault_in_cells(row.cells), is_grid=False)
            return
        is_short = len(rows) > 1 and len(rows[0].cells) < len(rows[1].cells)
        if is_short and not layout.counts_up(rows[0].cells) and _interpretations(rows[1:]):
            yield Title(rows[0].line, rows[0].text)  # such as a number or a date
            rows = rows[1:]
        grids = _interpretations(rows)
        text = "".join(_joined(row.cells) for row in rows[: WIDEST + 1])
        if self._are_4x4(rows):
            yield Board(rows[0].line, text, "starts 16 4x4 puzzles or one 16x16; pass --box 2x2 or --box 4x4")
        elif len(grids) == 1:
            side = len(grids[0][0].cells)
            for start in range(0, len(grids[0]), side):
                yield _board_of(grids[0][start : start + side], rows[-1].box_width)
        elif len(rows) == 1:
            yield Board(rows[0].line, text, is_grid=False)
        elif not all(row.rule_mark is not None for row in rows):
            line, fault = _fault_in_grid(rows)
            yield Board(line, text, fault)


def _side_of(cells: Sequence[str]) -> int:
    """The grid's side, given one row or all of the cells."""
    return len(cells) if len(cells) <= WIDEST else math.isqrt(len(cells))


def _size_of(rows: list[Row]) -> tuple[int, int]:
    return len(rows), len(rows[0].cells)


def _is_rule(line: str) -> bool:
    """True if a line without digits is a rule. False if it could also be an empty row."""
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
    words = [layout.clean_cell(word) for box in boxes for word in box]
    if _are_values(words):
        return words, _common_size(map(len, boxes)) if len(boxes) > 1 else None
    groups = ["".join(box) for box in boxes] if len(boxes) > 1 else [word for box in boxes for word in box]
    return "".join(groups), _common_size(map(len, groups)) if len(groups) > 1 else None


def _are_values(words: Sequence[str]) -> bool:
    """True if each word is one cell. In a short row, a two-digit word is two cells of a narrow box."""
    long_words = [word for word in words if len(word) > 1 and word not in NULLS]
    return not long_words or (all(map(_is_number, long_words)) and len(words) > MOST_BOXES)


def _is_number(word: str) -> bool:
    return len(word) == 2 and word.isascii() and word.isdigit()


def _common_size(sizes: Iterable[int]) -> int | None:
    size, *others = set(sizes)
    return None if others else size


def _could_be_16x16(rows: list[Row]) -> bool:
    """True if lines that look like 4x4 puzzles could also be the rows of one valid 16x16 grid."""
    digits = [[cell for cell in row.cells if cell in tuple("1234")] for row in rows]
    return len(rows) == SMALLEST.cells and all(len(set(row)) == len(row) for row in digits)


def _interpretations(rows: list[Row]) -> list[list[GridRow]]:
    """The distinct ways to read the lines as whole grids, taking ambiguous lines as rows or as rules."""
    marks = {cell for row in rows if row.rule_mark is None for cell in row.cells} or {rows[0].cells[0]}
    rows = [row for row in rows if row.rule_mark is None or row.rule_mark in marks]
    certain = [index for index, row in enumerate(rows) if row.rule_mark is None]
    choices = [rows]
    if certain and len(certain) < len(rows):
        period = len(rows[certain[0]].cells) + 1
        choices += [[rows[index] for index in certain], rows[certain[0] : certain[-1] + 1]]
        if len(rows) > period and all(row.rule_mark is not None for row in rows[period - 1 :: period]):
            choices.append([row for index, row in enumerate(rows, 1) if index % period])
    grids = map(_whole_grids, choices)
    return list({tuple(_joined(row.cells) for row in grid): grid for grid in grids if grid}.values())


def _whole_grids(rows: Sequence[GridRow]) -> list[GridRow] | None:
    """The rows without labels or a final separator, if they make a whole number of grids."""
    choices = [layout.without_labels(rows), list(rows)]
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
    if fault := layout.ragged_row(rows):
        return fault
    side = len(rows[0].cells)
    if side in SIDES and len(rows) > side and (rules := [row for row in rows if row.rule_mark is not None]):
        return rules[0].line, layout.MAY_BE_A_ROW
    shape = f"{plural(len(rows), 'row')} of {side} cells"
    return rows[0].line, f"starts a grid of {shape}; a Sudoku is square, as 9x9 is"


def _board_of(rows: list[GridRow], box_width: int | None) -> Board:
    side = len(rows)
    text = "".join(_joined(row.cells) for row in rows)
    for row in rows:
        if fault := _fault_in_cells(row.cells):
            return Board(row.line, text, fault)
    box = Box(side // box_width, box_width) if box_width else None
    is_unusual = box in BOXES and box.side == side and box != DEFAULT_BOXES[side**2]
    return Board(rows[0].line, f"{text}:{box}" if is_unusual else text)


def _joined(cells: Sequence[str]) -> str:
    if isinstance(cells, str):
        return cells
    return "".join(
        "." if cell in NULLS else NUMERALS[int(cell)] if _is_number(cell) and int(cell) <= WIDEST else cell
        for cell in cells
    )


def _fault_in_cells(cells: Sequence[str]) -> str | None:
    side = _side_of(cells)
    for column, cell in enumerate(() if isinstance(cells, str) else cells, 1):
        if _is_number(cell) and int(cell) > side:
            grid = f"{side}x{side}"
            return f"has {cell} at position {column}, but the digits of a {grid} puzzle go up to {side}"
    return None
