"""`pdf`: a book to print, with the solutions at the back. Text is drawn as it is, never read as markup."""

import itertools
from collections.abc import Iterator, Sequence
from typing import IO, Any

from reportlab.lib import pagesizes
from reportlab.pdfgen.canvas import Canvas

from gridmill.base.errors import UsageError, log
from gridmill.exports.clues import UNKNOWN, Clues, one_line
from gridmill.exports.source import Posed, Source
from gridmill.exports.typesetting import (
    EASY_CELL,
    GUTTER,
    HEADING,
    LABEL_WIDTH,
    LEADING,
    MM,
    SMALLEST_CELL,
    Fit,
    Note,
    Panel,
    fit_alike,
    font,
    grid_for,
    printable,
    width_of,
    wrapped,
)
from gridmill.jobs.runner import run_quietly
from gridmill.puzzle.family import Family
from gridmill.puzzle.pictures import extent_of, paint

PAPERS = {"a4": pagesizes.A4, "letter": pagesizes.LETTER}
MARGIN, HEAD, FOOT = 16 * MM, 12 * MM, 12 * MM
TITLE_SIZE, HEADING_SIZE, FOOT_SIZE = 15, 10, 7.5
PUZZLE_COUNTS, CLUED_COUNTS, SOLUTION_COUNTS = (6, 4, 2, 1), (4, 2, 1), (20, 12, 6, 4, 2, 1)
READABLE_CELL = 5 * MM  # for a solution
MOST_CELLS = 1_000_000  # reportlab holds all of a book in memory
CLUED_RULES = "Solve the clues, and write each answer into the grid from the square with its number."


def write_pdf(source: Source, file: IO[bytes]) -> int:
    options = source.options
    clues = Clues(source) if options.clues else None
    source = source.solved(uniquely=True)
    rows = _graded(_rows_of(source), source.family)
    puzzles = [_puzzle(source, number, row, clues) for number, row in enumerate(rows, 1)]
    solutions = [
        Panel(f"Solution {number}", source.family.picture(row.solution, row.puzzle))
        for number, row in enumerate(rows, 1)
    ]
    book = _Book(file, PAPERS[options.paper], options.title or source.family.title)
    counts = [options.per_page] if options.per_page else CLUED_COUNTS if puzzles[0].notes else PUZZLE_COUNTS
    book.add(puzzles, counts, EASY_CELL, "", CLUED_RULES if clues else source.family.instructions)
    book.add(solutions, SOLUTION_COUNTS, READABLE_CELL, "Solutions", "")
    book.finish()
    if clues:
        clues.tell_what_lacks()
    return len(rows)


def _rows_of(source: Source) -> list[Posed]:
    rows: list[Posed] = []
    cells = 0
    for row in source.posed():
        if (cells := cells + len(row.solution)) > MOST_CELLS:
            raise UsageError(
                f"{len(source):,} of these puzzles are too many for a book; use --limit {len(rows)} or less"
            )
        rows.append(row)
    return rows


def _graded(rows: list[Posed], family: Family[Any]) -> list[Posed]:
    """Puzzles that were made without grades get them now, if the family can rate."""
    if all(row.difficulty for row in rows) or family.rater is None:
        return rows
    rated = run_quietly("rate", family.name, input=[row.puzzle for row in rows]).select("difficulty")
    return [row._replace(**grade) for row, grade in zip(rows, rated.to_arrow().to_pylist(), strict=True)]


def _puzzle(source: Source, number: int, row: Posed, clues: Clues | None) -> Panel:
    family = source.family
    heading = printable(f"Puzzle {number}" + (f" ({row.difficulty})" if row.difficulty else ""))
    if not family.fills:
        return Panel(heading, family.picture(row.puzzle, row.puzzle))
    picture = family.picture(family.fills.blank(row.solution, not clues), None)
    if clues:
        notes = [
            (c.direction.capitalize(), Note(printable(c.text), str(c.number))) for c in clues.of(row.solution)
        ]
    else:
        notes = [(f"{len(word)} letters", Note(word)) for word in family.fills.word_bank(row.solution)]
    return Panel(heading, picture, list(_under_headings(notes)))


def _under_headings(notes: Sequence[tuple[str, Note]]) -> Iterator[Note]:
    for heading, group in itertools.groupby(notes, lambda pair: pair[0]):
        yield Note(heading, is_heading=True)
        yield from (note for _, note in group)


class _Book:
    def __init__(self, file: IO[bytes], paper: tuple[float, float], title: str) -> None:
        self._canvas = Canvas(file, paper, invariant=True, initialFontName=font())
        self._canvas.setTitle(one_line(title))
        self._canvas.setCreator("gridmill")
        self._title = printable(title)
        self._width, self._top = paper[0] - 2 * MARGIN, paper[1] - MARGIN
        self._lost = 0

    def add(self, panels: Sequence[Panel], counts: Sequence[int], cell: float, part: str, foot: str) -> None:
        """With the first of `counts` to a page that gives cells so large, or else the last."""
        hardest = {
            extent_of(p.picture): p for p in sorted(panels, key=lambda p: sum(len(n.text) for n in p.notes))
        }
        for count in counts:
            grid, least = grid_for([*hardest.values()], count, self._width, self._top - HEAD - FOOT - MARGIN)
            if least >= cell:
                break
        fitted = list(zip(panels, fit_alike(panels, grid), strict=True))
        if min(fit.cell for _, fit in fitted) < SMALLEST_CELL:
            raise UsageError(
                f"{count} of these puzzles do not fit on a page; lower --per-page"
                if count > 1
                else "a puzzle does not fit on a page: its board is too large, or its clues are too long"
            )
        for first in range(0, len(panels), count):
            self._frame(part, foot)
            for place, (panel, fit) in enumerate(fitted[first : first + count]):
                down, across = divmod(place, grid.across)
                left, top = across * (grid.width + GUTTER), down * (grid.height + GUTTER)
                self._panel(panel, fit, grid.width, MARGIN + left, self._top - HEAD - top)
            self._canvas.showPage()

    def finish(self) -> None:
        self._canvas.save()
        if self._lost:
            log.warning(
                "the book's font lacks some characters of the title or the clues, and prints ? for them"
            )

    def _frame(self, part: str, foot: str) -> None:
        title = f"{self._title}: {part}" if part else self._title
        size = TITLE_SIZE * min(self._width / max(width_of(title, TITLE_SIZE, bold=True), 1), 1)
        self._write(MARGIN, self._top - TITLE_SIZE, title, size, bold=True)
        number = f"Page {self._canvas.getPageNumber()}"
        self._write(MARGIN + self._width - width_of(number, FOOT_SIZE), MARGIN, number, FOOT_SIZE)
        for index, line in enumerate(reversed(wrapped(foot, self._width - 20 * MM, FOOT_SIZE))):
            self._write(MARGIN, MARGIN + index * LEADING * FOOT_SIZE, line, FOOT_SIZE)

    def _panel(self, panel: Panel, fit: Fit, room: float, left: float, top: float) -> None:
        cell, size, columns, column_width = fit
        height, width = (cell * length for length in extent_of(panel.picture))
        board_left = left if columns else left + (room - width) / 2
        scale = min(room / width_of(panel.heading, HEADING_SIZE, bold=True), 1)
        self._write(board_left, top - HEADING_SIZE, panel.heading, HEADING_SIZE * scale, bold=True)
        paint(panel.picture, _Pen(self._canvas, board_left, top - HEADING, cell))
        for across, column in enumerate(columns):
            for down, (text, label, is_heading) in enumerate(column, 1):
                x, y = left + across * column_width, top - HEADING - height - (down + 0.6) * LEADING * size
                self._write(x, y, label.strip(), size, bold=True)
                self._write(x + LABEL_WIDTH * size * bool(label), y, text, size, bold=is_heading)

    def _write(self, x: float, y: float, text: str, size: float, *, bold: bool = False) -> None:
        if text:
            self._lost += text.count(UNKNOWN)
            self._canvas.setFont(font(bold=bold), size)
            self._canvas.drawString(x, y, text.replace(UNKNOWN, "?"))


class _Pen:
    def __init__(self, canvas: Canvas, left: float, top: float, cell: float) -> None:
        self._canvas, self._left, self._top, self._cell = canvas, left, top, cell
        canvas.setLineCap(2)

    def _at(self, x: float, y: float) -> tuple[float, float]:
        return self._left + x * self._cell, self._top - y * self._cell

    def square(self, x: float, y: float, shade: float) -> None:
        self._canvas.setFillGray(1 - shade)
        self._canvas.rect(*self._at(x, y + 1), self._cell, self._cell, stroke=0, fill=1)
        self._canvas.setFillGray(0)

    def dot(self, x: float, y: float, radius: float) -> None:
        self._canvas.circle(*self._at(x, y), radius * self._cell, stroke=0, fill=1)

    def line(self, x0: float, y0: float, x1: float, y1: float, width: float) -> None:
        self._canvas.setLineWidth(width * min(self._cell, 10 * MM))
        self._canvas.line(*self._at(x0, y0), *self._at(x1, y1))

    def text(self, x: float, y: float, text: str, size: float, *, bold: bool, centred: bool) -> None:
        self._canvas.setFont(font(bold=bold), size * self._cell)
        (self._canvas.drawCentredString if centred else self._canvas.drawString)(*self._at(x, y), text)
