"""Text whose letters join or move, as in Arabic or Hindi. HarfBuzz shapes it, and it is drawn as outlines."""

from typing import Any

import uharfbuzz
from reportlab.pdfgen.canvas import FILL_NON_ZERO, Canvas

from gridmill.puzzle.outlines import Point

BOLD_WEIGHT = 600


class Shaper:
    def __init__(self, data: bytes) -> None:
        face = uharfbuzz.Face(uharfbuzz.Blob(data))
        self._font, self._em = uharfbuzz.Font(face), face.upem
        self.characters = frozenset(map(chr, face.unicodes))
        self.is_bold = int.from_bytes(face.reference_table("OS/2").data[4:6]) >= BOLD_WEIGHT

    def _shaped(self, text: str, is_reversed: bool) -> Any:
        buffer = uharfbuzz.Buffer()
        buffer.add_str(text)
        buffer.direction = "rtl" if is_reversed else "ltr"
        buffer.guess_segment_properties()
        uharfbuzz.shape(self._font, buffer)
        return buffer

    def width(self, text: str, *, is_reversed: bool) -> float:
        """At a size of 1."""
        return float(sum(one.x_advance for one in self._shaped(text, is_reversed).glyph_positions) / self._em)

    def draw(
        self,
        canvas: Canvas,
        x: float,
        y: float,
        text: str,
        size: float,
        *,
        is_reversed: bool,
        is_stroked: bool,
    ) -> None:
        buffer, scale, path = self._shaped(text, is_reversed), size / self._em, canvas.beginPath()
        for glyph, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            origin = x + place.x_offset * scale, y + place.y_offset * scale
            self._font.draw_glyph_with_pen(glyph.codepoint, _GlyphPen(path, origin, scale))
            x += place.x_advance * scale
        if path.getCode():
            canvas.drawPath(path, stroke=is_stroked, fill=True, fillMode=FILL_NON_ZERO)


class _GlyphPen:
    """Adds a glyph to a PDF path. HarfBuzz calls these methods by their names."""

    def __init__(self, path: Any, origin: Point, scale: float) -> None:
        self._path, self._origin, self._scale, self._last = path, origin, scale, (0.0, 0.0)

    def _through(self, *points: Point) -> list[float]:
        self._last = points[-1]
        return [self._origin[axis] + self._scale * point[axis] for point in points for axis in (0, 1)]

    def moveTo(self, point: Point) -> None:
        self._path.moveTo(*self._through(point))

    def lineTo(self, point: Point) -> None:
        self._path.lineTo(*self._through(point))

    def curveTo(self, *points: Point) -> None:
        self._path.curveTo(*self._through(*points))

    def qCurveTo(self, control: Point, end: Point) -> None:
        """PDF has only cubic curves."""
        first, second = (((x + 2 * control[0]) / 3, (y + 2 * control[1]) / 3) for x, y in (self._last, end))
        self.curveTo(first, second, end)

    def closePath(self) -> None:
        self._path.close()
