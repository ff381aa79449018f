"""Measures, wraps and draws text. Each character comes from the first of a book's fonts that has it."""

import functools
import itertools
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from reportlab.pdfgen.canvas import Canvas

from gridmill.base.errors import UsageError, log
from gridmill.exports.book.faces import Face, built_in_faces, face_in
from gridmill.exports.book.scripts import (
    clusters_in,
    direction_mark,
    is_control,
    needs_shaping,
    with_levels,
    words_in,
)
from gridmill.exports.characters import UNKNOWN, one_line, transliterated

EMBOLDENING = 0.03  # ems of outline, for a font that has no bold


class Run(NamedTuple):
    """Text in one font, script and direction."""

    text: str
    face: Face
    level: int
    """As in Unicode's bidirectional algorithm: an odd one runs from right to left."""
    is_shaped: bool

    @property
    def width(self) -> float:
        if self.is_shaped:
            return self.face.shaper.width(self.text, is_reversed=bool(self.level % 2))
        return self.face.width(self.text)


class Fonts:
    def __init__(self, paths: Sequence[str] = (), *, may_respell: bool = False) -> None:
        """With `may_respell`, a letter that no font has may lose its accent, or become a lookalike."""
        self._paths, self._own, self._may_respell = paths, list(map(face_in, paths)), may_respell
        self._faces = {
            bold: _by_weight(self._own, bold) + _by_weight(built_in_faces(), bold) for bold in (False, True)
        }
        self._respelt: dict[str, str] = {}
        self._runs = functools.lru_cache(1 << 14)(self._runs_in)

    def for_boards(self) -> "Fonts":
        """The same fonts with the built-in ones first, since a board's marks are spaced for those."""
        fonts = Fonts()
        fonts._paths = self._paths
        fonts._faces = {bold: faces + self._own for bold, faces in fonts._faces.items()}
        return fonts

    @property
    def first_name(self) -> str | None:
        return self._faces[False][0].name

    def _has(self, character: str) -> bool:
        return any(character in face.characters for face in self._faces[False])

    def printable(self, text: str, whose: str = "") -> str:
        """The text on one line. Refuses a character that no font has, though a dash may become a hyphen."""
        text = one_line(text)
        if text.isascii():
            return text
        if not needs_shaping(text):
            text = "".join(itertools.filterfalse(is_control, text))
        return "".join(c if is_control(c) or self._has(c) else self._nearest(c, whose or text) for c in text)

    def _nearest(self, character: str, whose: str) -> str:
        nearest = transliterated(character, self._has)
        is_punctuation = unicodedata.category(character)[0] in "PZ"
        if UNKNOWN in nearest or not (is_punctuation or self._may_respell):
            lacking = f"no font of {', '.join(self._paths)} has" if self._paths else "the built-in font lacks"
            raise UsageError(f"{lacking} {_named(character)}, in {whose}; add a font that has it with --font")
        if not is_punctuation:
            self._respelt[character] = nearest
        return nearest

    def warn_of_respelling(self) -> None:
        if changes := [f"{old} as {new or 'nothing'}" for old, new in self._respelt.items()]:
            log.warning("the built-in font prints %s; to avoid that, use --font", ", ".join(changes))

    def width(self, text: str, size: float, *, bold: bool = False) -> float:
        return size * sum(width for _, width in self._runs(text, bold))

    def draw(self, canvas: Canvas, x: float, y: float, text: str, size: float, *, bold: bool = False) -> None:
        for (part, face, level, is_shaped), width in self._runs(text, bold):
            if is_stroked := bold and not face.is_bold:
                canvas.saveState()
                canvas.setLineWidth(EMBOLDENING * size)
            if is_shaped:
                face.shaper.draw(canvas, x, y, part, size, is_reversed=bool(level % 2), is_stroked=is_stroked)
            else:
                face.draw(canvas, x, y, part, size, is_stroked=is_stroked)
            if is_stroked:
                canvas.restoreState()
            x += size * width

    def wrapped(self, text: str, width: float, size: float, *, bold: bool = False) -> list[str]:
        """The text in lines that fit the width. A word that is wider than a line is broken."""

        def fits(line: str) -> bool:
            return self.width(line.rstrip(), size, bold=bold) <= width + 0.01

        lines = [""]
        for word in words_in(text):
            if not fits(word) and lines[-1]:
                lines.append("")
            for piece in [word] if fits(word) else clusters_in(word):
                if lines[-1] and not fits(lines[-1] + piece):
                    lines.append("")
                lines[-1] += piece
        # Each line keeps its paragraph's direction, whatever its own first letter is.
        mark = direction_mark(text)
        return [mark + line.rstrip() for line in lines]

    def _runs_in(self, text: str, bold: bool) -> list[tuple[Run, float]]:
        """From left to right, with their widths. Spaces and accents stay with the letter before them."""
        faces, keys = self._faces[bold], []
        face, script = faces[0], ""
        for character, level in with_levels(text):
            if character.isalpha() and not is_control(character):
                script = unicodedata.name(character, "?").split()[0]
            if character.isalnum() or character not in face.characters:
                face = next((one for one in faces if character in one.characters), face)
            keys.append((character, (face, level, script)))
        runs = []
        for (face, level, _), group in itertools.groupby(keys, lambda pair: pair[1]):
            part = "".join(character for character, _ in group)
            is_shaped = bool(level % 2) or face.name is None or needs_shaping(part)
            part = "".join(one for one in part if is_shaped or not is_control(one))
            runs += [Run(part, face, level, is_shaped)] * bool(part)
        return [(run, run.width) for run in _from_the_left(runs)]


def _by_weight(faces: Sequence[Face], bold: bool) -> list[Face]:
    return sorted(faces, key=lambda face: face.is_bold != bold)


def _named(character: str) -> str:
    code = f"U+{ord(character):04X} {unicodedata.name(character, '')}"
    return f"{character} ({code.strip()})"


def _from_the_left(runs: list[Run]) -> list[Run]:
    """From the deepest level up, each stretch of runs at that level or deeper is turned round."""
    for level in range(max((run.level for run in runs), default=0), 0, -1):
        stretches = itertools.groupby(runs, lambda run, least=level: run.level >= least)  # type: ignore[misc]
        runs = [run for is_deep, stretch in stretches for run in list(stretch)[:: -1 if is_deep else 1]]
    return runs
