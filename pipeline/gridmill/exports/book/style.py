"""A book's measurements: its page, its sizes of type, and how large its boards should be."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

from gridmill.base.errors import UsageError
from gridmill.exports.book.fonts import Fonts
from gridmill.exports.options import BookOptions
from gridmill.exports.paper import INCH, MM, length_of, page_size

LEADING = 1.3
WIDEST_MARGIN, NARROWEST_MARGIN, MARGIN_SHARE = 16 * MM, 0.375 * INCH, 1 / 12
BOOK_GUTTER = 0.25 * INCH
SMALLEST_BLOCK = 1.75 * INCH
LARGEST_CELL = 15 * MM
# The numbers of boards on a page to try, in order.
PUZZLE_COUNTS, SOLUTION_COUNTS = (6, 4, 2, 1), (20, 12, 6, 4, 2, 1)


class Boards(NamedTuple):
    """A page gets the first of the `counts` at which cells have their `wanted` size, or nearly their most."""

    counts: Sequence[int]
    wanted: float
    largest: float


class Type(NamedTuple):
    """Font sizes."""

    head: float
    heading: float
    body: float
    foot: float
    notes: Sequence[float]
    """For clues, from the best to the smallest."""


SHEET_TYPE = Type(15, 10, 10.5, 7.5, (10, 9, 8, 7, 6))
BOOK_TYPE = Type(12, 10, 10.5, 8, (10, 9, 8))
LARGE_TYPE = Type(18, 16, 16, 16, (16,))


class Style(NamedTuple):
    is_book: bool
    paper: tuple[float, float]
    margin: float
    gutter: float
    type: Type
    puzzles: Boards
    solutions: Boards
    fonts: Fonts

    @classmethod
    def of(cls, options: BookOptions, *, is_book: bool) -> Self:
        paper = page_size(options.paper)
        usual_margin = min(max(min(paper) * MARGIN_SHARE, NARROWEST_MARGIN), WIDEST_MARGIN)
        margin = length_of(options.margin) if options.margin else usual_margin
        gutter = length_of(options.gutter) if options.gutter else BOOK_GUTTER * is_book
        if options.large_print:
            sizes = LARGE_TYPE
            puzzles, solutions = Boards((2, 1), math.inf, math.inf), Boards((6, 4, 2, 1), 9 * MM, math.inf)
        else:
            sizes = BOOK_TYPE if is_book else SHEET_TYPE
            puzzles = Boards(PUZZLE_COUNTS, (8 if is_book else 7) * MM, LARGEST_CELL)
            solutions = Boards(SOLUTION_COUNTS, (4.5 if is_book else 5) * MM, LARGEST_CELL)
        if options.per_page:
            puzzles = puzzles._replace(counts=[options.per_page], largest=math.inf)
        fonts = Fonts(options.font, may_respell=not (is_book or options.font))
        style = cls(is_book, paper, margin, gutter, sizes, puzzles, solutions, fonts)
        if min(style.width, style.height) < SMALLEST_BLOCK:
            raise UsageError("the margins leave no room on this paper; lower --margin or --gutter")
        return style

    @property
    def width(self) -> float:
        """Of what the margins leave."""
        return self.paper[0] - 2 * self.margin - self.gutter

    @property
    def height(self) -> float:
        return self.paper[1] - 2 * self.margin

    def left_of(self, page: int) -> float:
        """An odd page is a right-hand one, which has the spine on its left."""
        return self.margin + self.gutter * (page % 2)
