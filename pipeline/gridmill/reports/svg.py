"""Boards as SVG."""

from collections.abc import Sequence
from html import escape

from gridmill.puzzle.outlines import Point
from gridmill.puzzle.painting import BLACK, extent_of, frame_of, paint
from gridmill.puzzle.pictures import Picture

UNIT = 100  # SVG units in a cell; it is not 1, because browsers draw tiny font sizes badly
CELL_PIXELS, MARKED_CELL_PIXELS = 23, 44
BOARD_STYLE = """\
.board { max-width: 100%; margin: 4px 12px 0 0; vertical-align: top; fill: #22272e }
.board line { stroke: #22272e; stroke-linecap: square }
.board .centred { text-anchor: middle; fill: #2f6fb0 }
.board .given { font-weight: 700; fill: #22272e }
"""
INK = (0x22, 0x27, 0x2E)  # as in the style
FONTS = "'DejaVu Sans', Verdana, sans-serif"  # the widths that `paint` expects


class _SvgPen:
    """For a web page that has BOARD_STYLE."""

    ink = INK

    def __init__(self) -> None:
        self.parts: list[str] = []

    def square(self, x: float, y: float, shade: float) -> None:
        self._add("rect", f'opacity="{shade:g}"', x=x, y=y, width=1, height=1)

    def dot(self, x: float, y: float, radius: float, shade: float = BLACK) -> None:
        self._add("circle", self._fill(shade).lstrip(), cx=x, cy=y, r=radius)

    def polygon(self, points: Sequence[Point], shade: float) -> None:
        self._add("polygon", _listed(points) + self._fill(shade))

    def line(self, x0: float, y0: float, x1: float, y1: float, width: float) -> None:
        self._add("line", f'stroke-width="{width * UNIT:g}"{self._line_style()}', x1=x0, y1=y0, x2=x1, y2=y1)

    def path(self, points: Sequence[Point], width: float, shade: float, dashes: Sequence[float] = ()) -> None:
        pattern = " ".join(f"{length * UNIT:g}" for length in dashes) or "none"
        stroke = f'stroke="{self._colour(shade)}" stroke-width="{width * UNIT:g}"'
        ends = f'stroke-dasharray="{pattern}" stroke-linecap="round" stroke-linejoin="round"'
        self._add("polyline", f'{_listed(points)} fill="none" {stroke} {ends}')

    def text(
        self, x: float, y: float, text: str, size: float, *, bold: bool, centred: bool, shade: float = BLACK
    ) -> None:
        style = f'font-size="{size * UNIT:g}" {self._text_style(bold=bold, centred=centred)}'
        self._add("text", style + self._fill(shade), escape(text), x=x, y=y)

    def _line_style(self) -> str:
        return ""

    def _text_style(self, *, bold: bool, centred: bool) -> str:
        return f'class="{"given " * bold}{"centred" * centred}"'

    def _colour(self, shade: float) -> str:
        return "#" + bytes(round(255 + shade * (ink - 255)) for ink in self.ink).hex()

    def _fill(self, shade: float) -> str:
        """Black is left to the style sheet."""
        return "" if shade == BLACK else f' style="fill:{self._colour(shade)}"'

    def _add(self, tag: str, style: str, content: str = "", **lengths: float) -> None:
        places = " ".join(f'{name}="{length * UNIT:.0f}"' for name, length in lengths.items())
        self.parts.append(f"<{tag} {places} {style}>{content}</{tag}>")


class _FilePen(_SvgPen):
    """Draws in black, with no style sheet and no transparency, which layout programs handle badly."""

    ink = (0, 0, 0)

    def square(self, x: float, y: float, shade: float) -> None:
        fill = f'fill="{self._colour(shade)}" shape-rendering="crispEdges"'
        self._add("rect", fill, x=x, y=y, width=1, height=1)

    def _line_style(self) -> str:
        return ' stroke="#000" stroke-linecap="square"'

    def _text_style(self, *, bold: bool, centred: bool) -> str:
        return f'font-weight="{"bold" if bold else "normal"}"' + ' text-anchor="middle"' * centred


def _listed(points: Sequence[Point]) -> str:
    return 'points="{}"'.format(" ".join(f"{x * UNIT:.0f},{y * UNIT:.0f}" for x, y in points))


def svg_of(picture: Picture) -> str:
    """An element for a web page that has BOARD_STYLE."""
    paint(picture, pen := _SvgPen())
    frame = frame_of(picture)
    view = " ".join(f"{length * UNIT:.0f}" for length in frame)
    cell, width = MARKED_CELL_PIXELS if picture.marks else CELL_PIXELS, extent_of(picture)[1]
    pixels = max(width * cell, min(width * 2 * CELL_PIXELS, 170))
    return f'<svg class="board" role="img" width="{pixels:.0f}" viewBox="{view}">{"".join(pen.parts)}</svg>'


def svg_file(picture: Picture, width: int, height: int) -> bytes:
    """A file of its own, in black on white. The sizes are in pixels."""
    paint(picture, pen := _FilePen())
    x, y, across, down = (f"{length * UNIT:.0f}" for length in frame_of(picture))
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="{x} {y} {across} {down}" font-family="{FONTS}">',
        f'<rect x="{x}" y="{y}" width="{across}" height="{down}" fill="#fff"/>',
        *pen.parts,
        "</svg>\n",
    ]
    return "\n".join(lines).encode()
