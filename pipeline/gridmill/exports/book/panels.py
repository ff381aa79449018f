"""What is printed of one puzzle or solution, and the sizes at which that fits its place on a page."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from gridmill.exports.book.chapters import Puzzle
from gridmill.exports.book.fonts import Fonts
from gridmill.exports.book.style import LEADING, Style
from gridmill.exports.clues import Clues
from gridmill.exports.credits import day_in
from gridmill.exports.paper import MM
from gridmill.exports.pictures import puzzle_picture, solution_picture
from gridmill.puzzle.painting import HEAVY, extent_of
from gridmill.puzzle.pictures import Picture, legends_of

SMALLEST_CELL = 2 * MM
# In ems: the least width of a column of clues, the gap after it, and the room for a clue's number.
CLUE_COLUMN, COLUMN_GAP, LABEL_WIDTH = 12, 1.2, 2.3
HEADING_HEIGHT = 1.7  # ems
CLUED_RULES = "Solve the clues, and write each answer into the grid from the square with its number."


class Note(NamedTuple):
    """Text under a board: a clue, a word or a heading. After wrapping, one line of such a text."""

    text: str
    label: str = ""
    is_heading: bool = False


class Panel(NamedTuple):
    heading: str
    picture: Picture
    extent: tuple[float, float]
    """The picture's height and width, in cells."""
    remark: str = ""
    """At the other end of the heading's line."""
    rules: Sequence[str] = ()
    notes: Sequence[Note] = ()


class Columns(NamedTuple):
    """Notes as they are set."""

    lines: Sequence[Sequence[Note]] = ()
    size: float = 0
    pitch: float = 0
    """From the start of one column to that of the next."""

    @property
    def height(self) -> float:
        return (max(map(len, self.lines)) + 1) * LEADING * self.size if self.lines else 0


class Room(NamedTuple):
    """The place for a panel, and the sizes of cell that are wanted and allowed in it."""

    width: float
    height: float
    wanted: float
    largest: float


class Fit(NamedTuple):
    cell: float
    columns: Columns = Columns()


def puzzle_panel(puzzle: Puzzle, clues: Clues, fonts: Fonts, *, names_family: bool = False) -> Panel:
    """A crossword without clues is a fill-in puzzle: its words are listed, and one is in the grid."""
    row, family = puzzle.row, puzzle.row.part.family
    has_clues = bool(family.fills) and clues.are_wanted
    groups: defaultdict[str, list[Note]] = defaultdict(list)
    for clue in clues.of(row) if has_clues else ():
        text = fonts.printable(clue.shown, f"the clue for {clue.entry.text}")
        groups[clue.entry.direction.capitalize()].append(Note(text, str(clue.entry.number)))
    for word in family.fills.word_bank(row.solution) if family.fills and not has_clues else ():
        groups[f"{len(word)} letters"].append(Note(word))
    notes = [note for title, group in groups.items() for note in (Note(title, is_heading=True), *group)]
    picture, day = puzzle_picture(row, has_starter=not has_clues), day_in(row.date)
    heading = f"Puzzle {puzzle.number}" + (f" ({row.difficulty})" if row.difficulty else "")
    remarks = [
        family.title * names_family,
        f"{day:%a} {day.day} {day:%b %Y}" if day else "",
        f"rated {row.rating:.1f}" if puzzle.band else "",
    ]
    rules = f"{family.title}: " * names_family + (CLUED_RULES if has_clues else family.instructions)
    remark = ", ".join(filter(None, remarks))
    return Panel(heading, picture, extent_of(picture), remark, [rules, *legends_of([picture])], notes)


def solution_panel(puzzle: Puzzle) -> Panel:
    picture = solution_picture(puzzle.row)
    return Panel(f"Solution {puzzle.number}", picture, extent_of(picture))


def fit(panel: Panel, room: Room, style: Style, sizes: Sequence[float] = ()) -> Fit:
    """Picks the largest note size that leaves the cells large enough to write in, or at their full width."""
    rows, across = panel.extent
    widest = min(room.width / (across + HEAVY), room.largest)
    height = room.height - HEADING_HEIGHT * style.type.heading
    if not panel.notes or widest < SMALLEST_CELL:
        return Fit(min(widest, height / rows))
    for size in sizes or style.type.notes:
        columns = in_columns(panel.notes, room.width, size, style.fonts)
        if (cell := min(widest, (height - columns.height) / rows)) >= min(room.wanted, widest):
            break
    return Fit(cell, columns)


def fit_alike(panels: Sequence[Panel], room: Room, style: Style) -> list[Fit]:
    """Fits all panels with the same size of notes, and the same size of cells for boards of equal shape."""
    size = min((fit(panel, room, style).columns.size for panel in panels if panel.notes), default=0)
    fits = [fit(panel, room, style, [size]) for panel in panels]
    least: dict[tuple[float, float], float] = {}
    for panel, found in zip(panels, fits, strict=True):
        least[panel.extent] = min(found.cell, least.get(panel.extent, math.inf))
    return [found._replace(cell=least[panel.extent]) for panel, found in zip(panels, fits, strict=True)]


def in_columns(
    notes: Sequence[Note], width: float, size: float, fonts: Fonts, most: float = math.inf
) -> Columns:
    """Even columns across the width; or more than fit in it, if they would pass `most` lines.

    A note stays whole, and with its heading, unless it is longer than that.
    """
    indent, gap = LABEL_WIDTH * size * any(note.label for note in notes), COLUMN_GAP * size
    longest = max(fonts.width(note.text, size, bold=note.is_heading) for note in notes) + indent
    count = max(int((width + gap) / (gap + (min(longest, CLUE_COLUMN * size) if indent else longest))), 1)
    pitch = (width + gap) / count
    blocks: list[list[Note]] = []
    for note in notes:
        first, *rest = (
            [note.text] if note.is_heading else fonts.wrapped(note.text, pitch - gap - indent, size)
        )
        if not blocks or not blocks[-1][-1].is_heading:
            blocks.append([])
        blocks[-1] += [note._replace(text=first), *(Note(line, " " * bool(note.label)) for line in rest)]
    height = int(min(max(math.ceil(sum(map(len, blocks)) / count), *map(len, blocks)), most))
    while len(columns := _fill_columns(blocks, height)) > count and height < most:
        height += 1
    return Columns(columns, size, pitch)


def _fill_columns(blocks: Sequence[list[Note]], height: int) -> list[list[Note]]:
    columns: list[list[Note]] = [[]]
    for block in blocks:
        for start in range(0, len(block), height):
            piece = block[start : start + height]
            space = [Note("")] * bool(columns[-1] and piece[0].is_heading and piece[-1].label)
            if len(columns[-1]) + len(space) + len(piece) > height:
                columns.append(piece)
            else:
                columns[-1] += space + piece
    return columns
