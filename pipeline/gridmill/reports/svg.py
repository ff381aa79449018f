"""Boards as SVG."""

from html import escape

from gridmill.puzzle.pictures import HEAVY, Picture, extent_of, paint

UNIT = 100  # SVG units in a cell; it is not 1, because browsers draw tiny font sizes badly
CELL_PIXELS = 23


class _SvgPen:
    def __init__(self) -> None:
        self.parts: list[str] = []

    def square(self, x: float, y: float, shade: float) -> None:
        self._add("rect", f'opacity="{shade:g}"', x=x, y=y, width=1, height=1)

    def dot(self, x: float, y: float, radius: float) -> None:
        self._add("circle", "", cx=x, cy=y, r=radius)

    def line(self, x0: float, y0: float, x1: float, y1: float, width: float) -> None:
        self._add("line", f'stroke-width="{width * UNIT:g}"', x1=x0, y1=y0, x2=x1, y2=y1)

    def text(self, x: float, y: float, text: str, size: float, *, bold: bool, centred: bool) -> None:
        style = f'font-size="{size * UNIT:g}" class="{"given " * bold}{"centred" * centred}"'
        self._add("text", style, escape(text), x=x, y=y)

    def _add(self, tag: str, style: str, content: str = "", **lengths: float) -> None:
        places = " ".join(f'{name}="{length * UNIT:.0f}"' for name, length in lengths.items())
        self.parts.append(f"<{tag} {places} {style}>{content}</{tag}>")


def svg_of(picture: Picture) -> str:
    paint(picture, pen := _SvgPen())
    height, width = extent_of(picture)
    box = (-HEAVY, -HEAVY, width + 2 * HEAVY, height + 2 * HEAVY)
    view = " ".join(f"{length * UNIT:.0f}" for length in box)
    pixels = max(width * CELL_PIXELS, min(width * 2 * CELL_PIXELS, 170))
    return f'<svg class="board" role="img" width="{pixels:.0f}" viewBox="{view}">{"".join(pen.parts)}</svg>'
