"""One font file, and how a run of text is drawn in it."""

import functools
import hashlib
import io
from pathlib import Path
from typing import TYPE_CHECKING

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import FF_FORCEBOLD, TTFont, TTFOpenFile
from reportlab.pdfgen.canvas import Canvas

from gridmill.base.errors import UsageError
from gridmill.base.extras import require

if TYPE_CHECKING:
    from gridmill.exports.book.shaping import Shaper

TRUE_TYPE, POSTSCRIPT, COLLECTION = (b"\0\1\0\0", b"true"), b"OTTO", b"ttcf"
FILL_AND_STROKE = 2  # PDF's mode of text


class Face:
    """TrueType is embedded as text. A font with PostScript outlines cannot be, and is always shaped."""

    def __init__(self, data: bytes, path: str) -> None:
        self._data, self._path = data, path
        first = int.from_bytes(data[12:16]) if data.startswith(COLLECTION) else 0
        self.name: str | None = None
        """By which reportlab knows it."""
        if data.startswith(POSTSCRIPT, first):
            self.characters, self.is_bold = self.shaper.characters, self.shaper.is_bold
        elif data.startswith(TRUE_TYPE, first):
            self.name = hashlib.blake2b(data, digest_size=8).hexdigest()
            try:
                font = TTFont(self.name, io.BytesIO(data))
            except Exception as error:  # reportlab lets a damaged file raise whatever it may
                raise UsageError(f"cannot use the font {path}: {error}") from None
            pdfmetrics.registerFont(font)
            self.characters = frozenset(chr(code) for code, glyph in font.face.charToGlyph.items() if glyph)
            self.is_bold = bool(font.face.flags & FF_FORCEBOLD)
        else:
            raise UsageError(f"{path} is not a font; --font takes a .ttf, .otf or .ttc file")
        if not self.characters:
            raise UsageError(f"cannot use the font {path}: it has no characters")

    @functools.cached_property
    def shaper(self) -> "Shaper":
        require("uharfbuzz", f"printing this text in {self._path}")
        from gridmill.exports.book.shaping import Shaper

        return Shaper(self._data)

    def width(self, text: str) -> float:
        """At a size of 1."""
        return float(pdfmetrics.stringWidth(text, self.name, 1))

    def draw(self, canvas: Canvas, x: float, y: float, text: str, size: float, *, is_stroked: bool) -> None:
        canvas.setFont(self.name, size)
        canvas.drawString(x, y, text, mode=FILL_AND_STROKE if is_stroked else None)


def face_in(path: str) -> Face:
    try:
        return Face(Path(path).expanduser().read_bytes(), path)
    except OSError as error:
        raise UsageError(f"cannot read the font {path}: {error.strerror or error}") from None


@functools.cache
def built_in_faces() -> tuple[Face, ...]:
    """Bitstream Vera, which comes with reportlab."""
    files = (TTFOpenFile(name) for name in ("Vera.ttf", "VeraBd.ttf"))
    faces = []
    for path, file in files:
        with file:
            faces.append(Face(file.read(), path))
    return tuple(faces)
