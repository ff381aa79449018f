"""Boards as one line of text: their numbered slots, and what can be wrong with one."""

import re
from collections.abc import Collection, Iterator

from gridmill.base.quantities import plural
from gridmill.puzzle.family import Entry
from gridmill_kernels.core.texts import Texts
from gridmill_kernels.crossword.kernel import normalise

BLACK, OPEN = "#", "."
LARGEST_SIDE = 25
SLOT_LENGTHS = range(2, LARGEST_SIDE + 1)
ACROSS, DOWN = "across", "down"
RUN = re.compile("[^#]{2,}")


def slots_of(board: str) -> list[Entry]:
    """The across and then the down slots of a board in standard form, each in the order of their numbers."""
    rows = board.split("/")
    across = {(row, column): text for row, column, text in _runs(rows)}
    down = {(row, column): text for column, row, text in _runs(_columns(rows))}
    numbers = {start: number for number, start in enumerate(sorted(across | down), 1)}
    return [
        Entry(numbers[start], direction, texts[start], start)
        for direction, texts in ((ACROSS, across), (DOWN, down))
        for start in sorted(texts)
    ]


def _columns(rows: list[str]) -> list[str]:
    return ["".join(cells) for cells in zip(*rows, strict=True)]


def _runs(lines: list[str]) -> Iterator[tuple[int, int, str]]:
    return ((index, run.start(), run[0]) for index, line in enumerate(lines) for run in RUN.finditer(line))


def standard_form(line: str, lengths: Collection[int] = SLOT_LENGTHS) -> str | None:
    """None unless the line is a board whose slots all have one of these lengths."""
    boards, valid = normalise(Texts.of([line]), lengths)
    return boards[0] if valid[0] else None


def fault_in(line: str, lengths: Collection[int] = SLOT_LENGTHS) -> str:
    """Why a line has no `standard_form`."""
    rows = line.split("/")
    if fault := _foreign_symbol(rows) or _wrong_shape(rows):
        return fault
    if fault := _stranded_cell(rows):
        return fault
    for slot in slots_of(line):
        if len(slot.text) not in lengths:
            return f"needs a word of {len(slot.text)} letters at {slot}, and the word list has none"
    return "has no entries: no two white cells lie side by side"


def _foreign_symbol(rows: list[str]) -> str | None:
    for number, row in enumerate(rows, 1):
        if foreign := re.search("[^#._A-Za-z]", row):
            return f"has {foreign[0]!r} in row {number}; a grid has # for black, . for open, and letters"
    return None


def _wrong_shape(rows: list[str]) -> str | None:
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            return f"is ragged: row {number} has {plural(len(row), 'cell')}, and row 1 has {len(rows[0])}"
    if max(len(rows), len(rows[0])) > LARGEST_SIDE:
        return f"is {len(rows)}x{len(rows[0])}, and a grid goes up to {LARGEST_SIDE}x{LARGEST_SIDE}"
    return None


def _stranded_cell(rows: list[str]) -> str | None:
    def alone(lines: list[str]) -> set[tuple[int, int]]:
        lone = re.compile(r"(?<![^#])\.(?![^#])")
        return {(index, cell.start()) for index, line in enumerate(lines) for cell in lone.finditer(line)}

    stranded = alone(rows) & {(row, column) for column, row in alone(_columns(rows))}
    if not stranded:
        return None
    row, column = min(stranded)
    return f"has an open cell that is in no entry, at row {row + 1}, column {column + 1}"


def word_bank(fill: str) -> list[str]:
    return sorted((slot.text for slot in slots_of(fill)), key=lambda word: (len(word), word))


def blank(fill: str, starter: bool) -> str:
    """A starter entry also tells a fill from its transpose, which has the same words."""
    cells = list(re.sub("[A-Z]", OPEN, fill))
    if starter:
        slot = max(slots_of(fill), key=lambda slot: len(slot.text))
        line = len(fill.partition("/")[0]) + 1
        first, step = slot.start[0] * line + slot.start[1], 1 if slot.direction == ACROSS else line
        cells[first : first + step * len(slot.text) : step] = slot.text
    return "".join(cells)
