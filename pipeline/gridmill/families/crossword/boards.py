"""One-line crossword boards: their numbered slots (the places for words), and why a line is not a board."""

import functools
import re
from collections.abc import Iterable, Iterator

from gridmill.base.quantities import plural
from gridmill.families.crossword.folding import advice_on_letters
from gridmill.puzzle.family import Entry

BLACK, OPEN = "#", "."
REBUS = "+"  # stands for a cell of a .puz or ipuz file that has several letters
LARGEST_SIDE = 25
SLOT_LENGTHS = range(2, LARGEST_SIDE + 1)
ACROSS, DOWN = "across", "down"
RUN = re.compile("[^#]{2,}")


def slots_of(board: str) -> list[Entry]:
    """The across slots and then the down slots of a board in standard form, each sorted by number."""
    rows = board.split("/")
    across = {(row, column): text for row, column, text in _runs(rows)}
    down = {(row, column): text for column, row, text in _runs(map("".join, zip(*rows, strict=True)))}
    numbers = {start: number for number, start in enumerate(sorted(across | down), 1)}
    return [
        Entry(numbers[start], direction, texts[start], start)
        for direction, texts in ((ACROSS, across), (DOWN, down))
        for start in sorted(texts)
    ]


def entries_of(board: str) -> list[str]:
    """The text of each slot. It is quicker than `slots_of`, and accepts any text."""
    rows = board.split("/")
    return RUN.findall(BLACK.join([*rows, *map("".join, zip(*rows, strict=False))]))


@functools.lru_cache(1024)
def given_entries(board: str) -> frozenset[str]:
    """The entries that have no open cell."""
    return frozenset(entry for entry in entries_of(board) if OPEN not in entry)


def cells_of(slot: Entry, stride: int) -> range:
    """The indices of a slot's cells in a flat board whose rows start `stride` apart."""
    first, step = slot.start[0] * stride + slot.start[1], 1 if slot.direction == ACROSS else stride
    return range(first, first + step * len(slot.text), step)


def _runs(lines: Iterable[str]) -> Iterator[tuple[int, int, str]]:
    return ((index, run.start(), run[0]) for index, line in enumerate(lines) for run in RUN.finditer(line))


def fault_in(line: str) -> str:
    """Why a line is not a board."""
    rows = line.split("/")
    for number, row in enumerate(rows, 1):
        if REBUS in row:
            return f"has a rebus, {REBUS!r}, in row {number}; a cell can hold only one letter"
        if unknown := re.search("[^#._A-Za-z]", row):
            advice = f"a grid has # for black, . for open, and letters{advice_on_letters(row)}"
            return f"has {unknown[0]!r} in row {number}; {advice}"
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            return f"is ragged: row {number} has {plural(len(row), 'cell')}, and row 1 has {len(rows[0])}"
    if max(len(rows), len(rows[0])) > LARGEST_SIDE:
        return f"is {len(rows)}x{len(rows[0])}, and a grid goes up to {LARGEST_SIDE}x{LARGEST_SIDE}"
    slots, stride = slots_of(line), len(rows[0]) + 1
    covered = {cell for slot in slots for cell in cells_of(slot, stride)}
    if isolated := [index for index, cell in enumerate(line) if cell == OPEN and index not in covered]:
        y, x = divmod(isolated[0], stride)
        return f"has an open cell that is in no entry, at row {y + 1}, column {x + 1}"
    return "has no entries: no two white cells lie side by side"


def word_bank(fill: str) -> list[str]:
    return sorted((slot.text for slot in slots_of(fill)), key=lambda word: (len(word), word))


def blank(fill: str, starter: bool) -> str:
    """The starter is the longest entry. It also rules out the transposed fill, which has the same words."""
    stride = len(fill.partition("/")[0]) + 1
    kept = cells_of(max(slots_of(fill), key=lambda slot: len(slot.text)), stride) if starter else ()
    return re.sub("[A-Z]", lambda letter: letter[0] if letter.start() in kept else OPEN, fill)
