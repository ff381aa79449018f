"""Pictures of boards, independent of the output format. Lengths are in cells, from the top left corner."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

THIN, HEAVY = 0.018, 0.085
TEXT, SMALL_TEXT, NUMBER = 0.58, 0.46, 0.27
FOOTER = 0.85  # the height of the totals, and of the caption
CAP_HEIGHT = 0.72  # the height of a capital letter, relative to the font size


class Square(NamedTuple):
    text: str = ""
    given: bool = False
    shade: float = 0.0
    """From 0 for white to 1 for black."""
    dot: bool = False
    number: int | None = None
    """Printed small, in the corner."""


class Picture(NamedTuple):
    """A board as it is printed."""

    rows: list[list[Square]]
    box: tuple[int, int] | None = None
    """The height and width of the boxes that heavy lines mark off."""
    totals: Sequence[int] = ()
    """One under each column."""
    caption: str = ""


class Pen(Protocol):
    """Draws in one output format. A shade runs from 0 for white to 1 for black."""

    def square(self, x: float, y: float, shade: float) -> None: ...
    def dot(self, x: float, y: float, radius: float) -> None: ...
    def line(self, x0: float, y0: float, x1: float, y1: float, width: float) -> None: ...
    def text(self, x: float, y: float, text: str, size: float, *, bold: bool, centred: bool) -> None:
        """`y` is the baseline."""


def extent_of(picture: Picture) -> tuple[float, float]:
    """The picture's height and width, including the totals and the caption."""
    return len(picture.rows) + FOOTER * (bool(picture.totals) + bool(picture.caption)), len(picture.rows[0])


def paint(picture: Picture, pen: Pen) -> None:
    height, width = len(picture.rows), len(picture.rows[0])
    for y, row in enumerate(picture.rows):
        for x, square in enumerate(row):
            if square.shade:
                pen.square(x, y, square.shade)
            if square.dot:
                pen.dot(x + 0.5, y + 0.5, 0.27)
            if square.number:
                pen.text(x + 0.07, y + 0.28, str(square.number), NUMBER, bold=False, centred=False)
            if square.text:
                baseline = y + 0.53 + TEXT * CAP_HEIGHT / 2
                pen.text(x + 0.5, baseline, square.text, TEXT, bold=square.given, centred=True)
    box_height, box_width = picture.box or (height, width)
    for y in range(height + 1):
        pen.line(0, y, width, y, THIN if y % box_height else HEAVY)
    for x in range(width + 1):
        pen.line(x, 0, x, height, THIN if x % box_width else HEAVY)
    for x, total in enumerate(picture.totals):
        pen.text(x + 0.5, height + 0.62, str(total), SMALL_TEXT, bold=True, centred=True)
    if picture.caption:
        baseline = extent_of(picture)[0] - 0.2
        pen.text(width / 2, baseline, picture.caption, SMALL_TEXT, bold=False, centred=True)


def digit_squares(cells: str, puzzle: str | None) -> list[Square]:
    """A square for each cell. Those that the puzzle fills are marked as given."""
    return [Square(cell.strip("."), bool(puzzle and puzzle[i] != ".")) for i, cell in enumerate(cells)]
