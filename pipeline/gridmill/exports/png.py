"""Boards as PNG, drawn by Matplotlib's rasteriser in the font that comes with it."""

import functools
import io
from collections.abc import Sequence
from typing import Any, Literal

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D
from PIL import Image

from gridmill.puzzle.outlines import Point
from gridmill.puzzle.painting import BLACK, frame_of, paint
from gridmill.puzzle.pictures import Picture

PRINT_DPI = 300
POINT_DPI = 72  # at which a point is a pixel


def png_file(picture: Picture, width: int, height: int) -> bytes:
    """In shades of grey. The sizes are in pixels."""
    renderer: Any = RendererAgg(width, height, POINT_DPI)  # type: ignore[no-untyped-call]
    frame = frame_of(picture)
    cell = width / frame.width
    pen = _PngPen(
        renderer, Affine2D().translate(-frame.left, -frame.top).scale(cell, -cell).translate(0, height)
    )
    pen.polygon(_corners(frame.left - 1, frame.top - 1, max(frame[2:]) + 2), 0)
    paint(picture, pen)
    greys = np.ascontiguousarray(np.asarray(renderer.buffer_rgba())[..., 0])
    Image.fromarray(greys).save(file := io.BytesIO(), "PNG", dpi=(PRINT_DPI, PRINT_DPI))
    return file.getvalue()


def _corners(x: float, y: float, side: float) -> list[Point]:
    return [(x, y), (x + side, y), (x + side, y + side), (x, y + side)]


@functools.lru_cache(1024)
def _outline(text: str, *, bold: bool) -> tuple[Path, float]:
    """The text's shape and its width, at a font size of 1."""
    name = f"{matplotlib.get_data_path()}/fonts/ttf/DejaVuSans{'-Bold' * bold}.ttf"
    font = FontProperties(fname=name, size=1)
    points, codes = text_to_path.get_text_path(font, text, ismath=False)
    shape = Path(np.reshape(points, (-1, 2)) / text_to_path.FONT_SCALE, codes)
    return shape, text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]


class _PngPen:
    def __init__(self, renderer: Any, to_pixels: Affine2D) -> None:
        self._renderer, self._to_pixels = renderer, to_pixels
        self._cell = float(to_pixels.get_matrix()[0, 0])

    def square(self, x: float, y: float, shade: float) -> None:
        self._fill(Path.unit_rectangle(), Affine2D().translate(x, y), shade, snaps=True)

    def dot(self, x: float, y: float, radius: float, shade: float = BLACK) -> None:
        self._fill(Path.unit_circle(), Affine2D().scale(radius).translate(x, y), shade)

    def polygon(self, points: Sequence[Point], shade: float) -> None:
        self._fill(Path([*points, points[0]], closed=True), Affine2D(), shade)

    def line(self, x0: float, y0: float, x1: float, y1: float, width: float) -> None:
        """It is a whole number of pixels wide, so that it is sharp."""
        self._stroke([(x0, y0), (x1, y1)], max(round(width * self._cell), 1), BLACK, "projecting")

    def path(self, points: Sequence[Point], width: float, shade: float, dashes: Sequence[float] = ()) -> None:
        self._stroke(points, width * self._cell, shade, "round", dashes)

    def text(
        self, x: float, y: float, text: str, size: float, *, bold: bool, centred: bool, shade: float = BLACK
    ) -> None:
        shape, width = _outline(text, bold=bold)
        self._fill(shape, Affine2D().scale(size, -size).translate(x - centred * width * size / 2, y), shade)

    def _fill(self, shape: Path, place: Affine2D, shade: float, *, snaps: bool = False) -> None:
        style = self._renderer.new_gc()
        style.set_linewidth(0)
        style.set_snap(snaps)
        self._renderer.draw_path(style, shape, place + self._to_pixels, (1 - shade,) * 3)

    def _stroke(
        self,
        points: Sequence[Point],
        pixels: float,
        shade: float,
        ends: Literal["projecting", "round"],
        dashes: Sequence[float] = (),
    ) -> None:
        style = self._renderer.new_gc()
        style.set_foreground((1 - shade,) * 3)
        style.set_linewidth(pixels)
        style.set_capstyle(ends)
        style.set_snap(ends == "projecting")
        if dashes:  # a dash of no length would not be drawn
            style.set_dashes(0, [max(length * self._cell, 0.01) for length in dashes])
        self._renderer.draw_path(style, Path(points), self._to_pixels)
