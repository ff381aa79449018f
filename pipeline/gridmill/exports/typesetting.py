"""Fits boards and their notes to a page. Lengths are in points."""

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from gridmill.exports.clues import UNKNOWN, folded, one_line
from gridmill.puzzle.pictures import Picture, extent_of

MM = 72 / 25.4
LARGEST_CELL, EASY_CELL, SMALLEST_CELL = 15 * MM, 7 * MM, 2 * MM
NOTE_SIZES = (10, 9, 8, 7, 6)
LEADING = 1.3
CLUE_COLUMN = 12  # the least width, in ems
COLUMN_GAP, LABEL_WIDTH = 1.2, 2.3  # ems
HEADING = 17
GUTTER = 8 * MM


@functools.cache
def font(*, bold: bool = False) -> str:
    """It comes with reportlab and is embedded, as printers ask."""
    name = "VeraBd" if bold else "Vera"
    pdfmetrics.registerFont(TTFont(name, f"{name}.ttf"))
    return name


def width_of(text: str, size: float, *, bold: bool = False) -> float:
    return float(pdfmetrics.stringWidth(text, font(bold=bold), size))


def printable(text: str) -> str:
    glyphs = pdfmetrics.getFont(font()).face.charToGlyph
    return folded(one_line(text), lambda character: ord(character) in glyphs and character != UNKNOWN)


class Note(NamedTuple):
    """A clue, a word, or a heading over some; or one line of that."""

    text: str
    label: str = ""
    is_heading: bool = False


class Panel(NamedTuple):
    heading: str
    picture: Picture
    notes: Sequence[Note] = ()


class Fit(NamedTuple):
    cell: float
    note_size: float = 0
    columns: Sequence[Sequence[Note]] = ()
    """Of lines, side by side under the board."""
    column_width: float = 0


class Grid(NamedTuple):
    """The places for panels on a page."""

    across: int
    down: int
    width: float
    height: float


def grid_for(panels: Sequence[Panel], count: int, width: float, height: float) -> tuple[Grid, float]:
    """The way to put so many on a page that gives these the largest cells, and the least of those."""
    grids = [
        Grid(across, down, (width + GUTTER) / across - GUTTER, (height + GUTTER) / down - GUTTER)
        for across in range(1, count + 1)
        if (across - 1) * (down := math.ceil(count / across)) < count
    ]
    cells = {grid: min(fit(panel, grid).cell for panel in panels) for grid in grids}
    best = max(grids, key=cells.__getitem__)
    return best, cells[best]


def fit_alike(panels: Sequence[Panel], grid: Grid) -> list[Fit]:
    """With notes of one size, and with cells of one size on boards of one size."""
    size = min(fit(panel, grid).note_size for panel in panels)
    fits = [fit(panel, grid, [size] if size else NOTE_SIZES) for panel in panels]
    pairs = sorted(zip(fits, panels, strict=True), key=lambda pair: -pair[0].cell)
    least = {extent_of(panel.picture): found.cell for found, panel in pairs}
    return [found._replace(cell=least[extent_of(p.picture)]) for found, p in zip(fits, panels, strict=True)]


def fit(panel: Panel, grid: Grid, sizes: Sequence[float] = NOTE_SIZES) -> Fit:
    """With the largest notes that leave the cells easy to write in, or as wide as they can be."""
    rows, columns = extent_of(panel.picture)
    widest, room = min(grid.width / columns, LARGEST_CELL), grid.height - HEADING
    if not panel.notes or widest < SMALLEST_CELL:
        return Fit(min(widest, room / rows))
    for size in sizes:
        lines, column_width = _in_columns(panel.notes, grid.width, size)
        cell = min(widest, (room - (max(map(len, lines)) + 1) * LEADING * size) / rows)
        if cell >= min(EASY_CELL, widest):
            break
    return Fit(cell, size, lines, column_width)


def _in_columns(notes: Sequence[Note], width: float, size: float) -> tuple[list[list[Note]], float]:
    """As even as they can be, with no note split, and no heading at the foot of one."""
    indent, gap = LABEL_WIDTH * size * any(note.label for note in notes), COLUMN_GAP * size
    longest = max(width_of(note.text, size, bold=note.is_heading) for note in notes) + indent
    count = max(int((width + gap) / (gap + (min(longest, CLUE_COLUMN * size) if indent else longest))), 1)
    column_width = (width + gap) / count
    blocks: list[list[Note]] = []
    for note in notes:
        first, *rest = (
            [note.text] if note.is_heading else wrapped(note.text, column_width - gap - indent, size)
        )
        if not blocks or not blocks[-1][-1].is_heading:
            blocks.append([])
        blocks[-1] += [note._replace(text=first), *(Note(line, " " * bool(note.label)) for line in rest)]
    height = math.ceil(sum(map(len, blocks)) / count)
    while len(columns := _poured(blocks, height)) > count:
        height += 1
    return columns, column_width


def _poured(blocks: Sequence[list[Note]], height: int) -> list[list[Note]]:
    columns: list[list[Note]] = [[]]
    for block in blocks:
        if columns[-1] and len(columns[-1]) + len(block) > height:
            columns.append([])
        columns[-1] += block
    return columns


def wrapped(text: str, width: float, size: float) -> list[str]:
    """A word that is wider than a line is broken."""
    lines: list[str] = []
    line = ""
    for word in text.split():
        if line and width_of(f"{line} {word}", size) <= width:
            line += f" {word}"
            continue
        lines, line = lines + [line] * bool(line), word
        if width_of(word, size) > width + 0.01:
            line = ""
            for character in word:
                if line and width_of(line + character, size) > width:
                    lines, line = [*lines, line], ""
                line += character
    return [*lines, line]
