"""Minesweeper in text files: blocks of rows, with the mine total in a line above or below."""

import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from gridmill.base.options import MIB
from gridmill.families.minesweeper.boards import CLUES, HIDDEN, MINE, size_fault
from gridmill.puzzle.grid_grammar import Grid, Row
from gridmill.puzzle.grid_reader import GridReader
from gridmill.puzzle.rows import RowFormat, Splitter, aligned, packed, sheet, spaced
from gridmill.puzzle.text import Board, Line, Title
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.core.findings import Findings
from gridmill_kernels.core.texts import Texts
from gridmill_kernels.minesweeper.kernel import count_each

HIDDEN_CELLS = [
    *".?*#_-+!@~%&$^/:\u00b7\u2022\u00d7BCEFHMNOPSUXbcefhmnopsux",
    *map(str, [*range(-9, 0), *range(9, 14), 99]),
]
ONE_LINE = re.compile(r"[^/\s]++(/[^/\s]++)+|\S+:[0-9]+")
AMONG_NOTES = re.compile(r"(?=.*[.?*])[0-8.?*M]++(/[0-8.?*M]++)+(:[0-9]+)?")
TOTAL_AFTER = re.compile(
    r"(?i)(?:mines|bombs|mines?.?(?:count|total)|^\W*+total)[\s:=,;*\"]++(\d{1,9})(?!\.?[\dx])"
)
TOTAL_BEFORE = re.compile(r"(?i)(?<![\w.])(\d{1,9}) (?:total |hidden )?(?:mine|bomb)s?\b")
TOTAL_WORDS = re.compile(r"(?i)total|number|num|of|count|mines?|bombs?|\bn|[\W_]")
NOT_A_TOTAL = re.compile("(?i)left|remain|flagged|found")
MOVES = re.compile(
    r"(?i)(\s*+([a-z]{1,8}\W)?[(\[|]?\d{1,3}+(, ?| (?=\d+\W?$))\d{1,3}+[\])|?!]?(,[a-z]{4,8})?([\s;]|, |$))++"
)
MOVES_FAULT = "looks like a list of moves, and not like a board"
GAME_ID = r"([3-9]|\d{2,3})x\d+(n\d+)?a?(:|#\d{4})"  # no board of one row starts like this
REFUSED = {
    GAME_ID: "is a game ID, which is not read; write out the cells that are revealed",
    r".*:(zero|one|two|three|boom|bomb):|\|\|[^|\s]+\|\| ?\|\|[^|]": (
        "has Discord's emoji or spoilers, which are not read; write 0-8 for a clue and . if hidden"
    ),
}
MOST_TITLES = 100  # between a total and its grid
ZERO_MARKS = (".", "-", "", "_", "B")
ZERO_CHECK_NODES = 10_000


class MinesweeperGrids(GridReader):
    refused = REFUSED
    advice = "a cell is 0-8, or a mark such as . # or ? if hidden, unless --flags or --zero names it"

    def __init__(self, flags: str, zero: str | None) -> None:
        self.flags, self.zero = flags, zero
        self.blank = "?" if zero == HIDDEN else HIDDEN  # `read` will turn any . into 0
        self.spellings = dict.fromkeys(HIDDEN_CELLS, self.blank) | dict.fromkeys(flags, MINE)
        self.spellings |= {clue: clue for clue in CLUES} | ({zero.strip(): CLUES[0]} if zero else {})

    def symbol(self, cell: str) -> str | None:
        """Any picture, such as a square or an emoji, is a hidden cell. A piece of a frame is not."""
        is_picture = len(cell) == 1 and unicodedata.category(cell) == "So" and not "\u2500" <= cell < "\u2580"
        return super().symbol(cell) or (self.blank if is_picture and cell != "\ufffd" else None)

    def formats(self, texts: Sequence[str]) -> Sequence[RowFormat]:
        return sheet, _aligned_zeros if self.zero == " " else aligned, packed, spaced

    def is_blank(self, text: str) -> bool:
        return not text if self.zero == " " else super().is_blank(text)

    def board_on(self, number: int, text: str) -> Board | None:
        words = re.findall(r'[^\s,;"]+', text) if "/" in text else []
        if len(boards := list(filter(AMONG_NOTES.fullmatch, words))) == 1:
            return Board(number, boards[0], is_grid=False)
        if ONE_LINE.fullmatch(text) and (re.match(r"[0-8.?*]+/", text) or not self.is_title(text[:99])):
            return Board(number, text, is_grid=False)
        return None

    def is_lone_heading(self, text: str) -> bool:
        """A single line is a board only if it is clearly a row, and not a rule or a heading such as `#2`."""
        is_row = re.fullmatch(r"[0-8.?* ]+", text) and re.search("[0-8]", text) and re.search("[.?*]", text)
        return not (is_row or re.match(r"[^,;\t]{,2}[,;\t]", text))

    def boards_of(self, grid: Grid) -> Iterator[Board]:
        board, cells = next(super().boards_of(grid)), [row.cells for row in grid.rows]
        is_impossible = board.fault or re.search("[6-8]", board.text) or self.blank not in board.text
        if is_impossible and not grid.heading and board.text.strip("0/") and _are_moves(grid.rows):
            yield Board(grid.rows[0].line, board.text, MOVES_FAULT)
        elif "5678" in board.text and not board.fault:
            yield board._replace(fault="starts a grid with a row that counts up, as labels do; remove it")
        elif not board.fault and any(set(column) <= {"/", ":"} for column in zip(*cells, strict=True)):
            yield board._replace(fault="starts a grid with / or : in every row, as a separator; remove it")
        elif fault := board.fault or size_fault(len(cells), len(cells[0])):
            yield board._replace(fault=fault)
        else:
            total = "".join(f":{number}" for number in grid.heading_numbers[2:])
            doubt = None if self.zero else _zero_warning(cells, self.flags)
            yield board._replace(text=board.text + total, doubt=doubt)

    def boards_in(self, lines: Iterable[Line]) -> Iterator[Board | Title]:
        """A total belongs to the grid above it, unless that has one, or it touches only the grid below."""
        above: Board | None = None
        titles: list[Title] = []
        has_board = False
        for item in itertools.chain(super().boards_in(lines), [None]):
            if isinstance(item, Title):
                titles.append(item)
                if len(titles) < MOST_TITLES:
                    continue
            if not (has_board := has_board or isinstance(item, Board)) and _are_moves(titles):
                yield Board(titles[0].line, titles[0].text, MOVES_FAULT)
            below, skipped = item if isinstance(item, Board) else None, []
            for index, title in enumerate(titles):
                total = _total_in(title.text)
                touches_above = above and title.line <= above.last_line + 1 + index
                touches_below = below and title.line >= below.line - len(titles) + index
                if total and above and _lacks_total(above) and (touches_above or not touches_below):
                    above = _with_total(above, total, title)
                elif total and below and _lacks_total(below):
                    below = _with_total(below, total, title)
                else:
                    skipped.append(title)
            yield from [above] if above else []
            yield from skipped
            above, titles = below, []
            if above and not _lacks_total(above):
                yield above
                above = None


def _aligned_zeros(texts: Sequence[str]) -> Splitter | None:
    return aligned(texts, has_margins=False)


def _are_moves(lines: Sequence[Row | Title]) -> bool:
    return bool(lines) and all(MOVES.fullmatch(line.text) for line in lines)


def _total_in(text: str) -> str | None:
    found = TOTAL_AFTER.search(text) or TOTAL_BEFORE.search(text)
    return found[1] if found and not NOT_A_TOTAL.search(text) else None


def _lacks_total(board: Board) -> bool:
    return board.is_grid and not board.fault and ":" not in board.text


def _with_total(board: Board, total: str, title: Title) -> Board:
    says_more = TOTAL_WORDS.sub("", title.text) != total
    doubt = "starts a board whose mine total was taken from its title" if says_more else None
    return board._replace(text=f"{board.text}:{total}", doubt=board.doubt or doubt)


def _zero_warning(rows: Sequence[Sequence[str]], flags: str) -> str | None:
    """Suggests --zero if the board has no 0, and is solvable when one of its hidden marks is read as 0.

    Reading a zero as a hidden cell only drops a clue, so solving the board would never reveal the mistake.
    """
    marks = set(itertools.chain.from_iterable(rows))
    if CLUES[0] in marks or len(marks - set(CLUES)) < 2:
        return None
    for mark in filter(marks.__contains__, ZERO_MARKS):
        symbols = dict.fromkeys(flags, MINE) | {clue: clue for clue in CLUES} | {mark: CLUES[0]}
        board = "/".join("".join(symbols.get(cell, HIDDEN) for cell in row) for row in rows)
        if count_each(Findings(Texts.of([board])), Arena(16 * MIB), budget=1, max_nodes=ZERO_CHECK_NODES)[0]:
            shown = repr(mark or " ")
            return f"was read with {shown} as a hidden cell; if it is a revealed zero, pass --zero {shown}"
    return None
