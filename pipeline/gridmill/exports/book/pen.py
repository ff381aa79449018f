"""Draws a board on a PDF page."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

from reportlab.pdfgen.canvas import Canvas

from gridmill.exports.book.fonts import Fonts
from gridmill.exports.paper import MM
from gridmill.puzzle.outlines import Point
from gridmill.puzzle.painting import BLACK

ROUND, SQUARE = 1, 2  # PDF's ends and corners of lines
THINNEST = 0.3  # a finer line may vanish in print
LIGHTER_FROM = 10 * MM  # beyond this size of cell, the grid's lines grow half as fast


class PdfPen:
    def __init__(self, canvas: Canvas, fonts: Fonts, left: float, top: float, cell: float) -> None:
        self._canvas, self._left, self._top, self._cell = canvas, left, top, cell
        self._fonts = fonts
        self._weight = min(cell, (cell + LIGHTER_FROM) / 2)
        canvas.setLineCap(SQUARE)

    def _at(self, x: float, y: float) -> tuple[float, float]:
        return self._left + x * self._cell, self._top - y * self._cell

    def square(self, x: float, y: float, shade: float) -> None:
        self._canvas.setFillGray(1 - shade)
        self._canvas.rect(*self._at(x, y + 1), self._cell, self._cell, stroke=0, fill=1)
        self._canvas.setFillGray(0)

    def dot(self, x: float, y: float, radius: float, shade: float = BLACK) -> None:
        with self._filling(shade):
            self._canvas.circle(*self._at(x, y), radius * self._cell, stroke=0, fill=1)

    def polygon(self, points: Sequence[Point], shade: float) -> None:
        with self._filling(shade):
            self._canvas.drawPath(self._path_through(points), stroke=0, fill=1)

    def path(self, points: Sequence[Point], width: float, shade: float, dashes: Sequence[float] = ()) -> None:
        canvas = self._canvas
        canvas.saveState()
        canvas.setStrokeGray(1 - shade)
        canvas.setLineWidth(width * self._cell)
        canvas.setLineCap(ROUND)
        canvas.setLineJoin(ROUND)
        canvas.setDash([length * self._cell for length in dashes])
        canvas.drawPath(self._path_through(points))
        canvas.restoreState()

    def line(self, x0: float, y0: float, x1: float, y1: float, width: float) -> None:
        self._canvas.setLineWidth(max(width * self._weight, THINNEST))
        self._canvas.line(*self._at(x0, y0), *self._at(x1, y1))

    def text(
        self, x: float, y: float, text: str, size: float, *, bold: bool, centred: bool, shade: float = BLACK
    ) -> None:
        (x, y), size, text = self._at(x, y), size * self._cell, self._fonts.printable(text)
        x -= centred * self._fonts.width(text, size, bold=bold) / 2
        with self._filling(shade):
            self._fonts.draw(self._canvas, x, y, text, size, bold=bold)

    def _path_through(self, points: Sequence[Point]) -> Any:
        path = self._canvas.beginPath()
        path.moveTo(*self._at(*points[0]))
        for point in points[1:]:
            path.lineTo(*self._at(*point))
        return path

    @contextlib.contextmanager
    def _filling(self, shade: float) -> Iterator[None]:
        if shade != BLACK:
            self._canvas.setFillGray(1 - shade)
        yield
        if shade != BLACK:
            self._canvas.setFillGray(0)
