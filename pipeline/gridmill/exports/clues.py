"""Looks up a crossword's clues, and adapts text to a font or an encoding that lacks some characters."""

import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from gridmill.base.errors import log
from gridmill.base.quantities import plural
from gridmill.exports.source import Source

# Replacements that Unicode's own decomposition does not provide.
LOOKALIKES = {
    **dict.fromkeys("\u2018\u2019\u201a\u201b\u2032\u02bc\u02bb", "'"),
    **dict.fromkeys("\u201c\u201d\u201e\u201f\u2033", '"'),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-"),
    **dict.fromkeys("\u2014\u2015", "--"),
    **dict(zip("ŁłĐđ\u0131\u2044•", "LlDdi/*", strict=True)),
    "Œ": "OE",
    "œ": "oe",
    "€": "EUR",
    "→": "->",
    "←": "<-",
}
UNKNOWN = "\ufffd"
MAX_WORDS_NAMED = 3


class Clue(NamedTuple):
    number: int
    direction: str
    text: str


class Clues:
    """The clues in the `--clues` file. A word that is not there gets a placeholder."""

    def __init__(self, source: Source) -> None:
        if not (fills := source.family.fills):
            raise source.unsuitable("crosswords" + ", or no --clues" * (source.options.format == "pdf"))
        self._fills, self._path = fills, source.options.clues
        made_with = source.parts[0].dataset.manifest["recipe"]["options"]
        self._known = fills.read_clues(self._path, source.options.encoding, made_with) if self._path else {}
        self._missing: set[str] = set()

    def of(self, fill: str) -> list[Clue]:
        clues = []
        for entry in self._fills.entries(fill):
            if (text := self._known.get(entry.text)) is None:
                self._missing.add(entry.text)
                text = f"Clue for {entry.number} {entry.direction} ({len(entry.text)} letters)"
            clues.append(Clue(entry.number, entry.direction, one_line(text)))
        return clues

    def warn_of_missing(self) -> None:
        if self._path and self._missing:
            some = ", ".join(sorted(self._missing)[:MAX_WORDS_NAMED])
            count = plural(len(self._missing), "word")
            log.warning("%s has no clue for %s, such as %s; they got placeholders", self._path, count, some)


def one_line(text: str) -> str:
    """The text on one line, without control characters, and with each accent joined to its letter."""
    kept = (" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in unicodedata.normalize("NFC", text))
    return " ".join("".join(kept).split())


def transliterated(text: str, is_supported: Callable[[str], bool]) -> str:
    """The text with each unsupported character replaced by a lookalike, or by UNKNOWN if there is none."""

    def nearest(character: str) -> str:
        parts = LOOKALIKES.get(character) or unicodedata.normalize("NFKD", character)
        plain = "".join(LOOKALIKES.get(c, c) for c in parts if unicodedata.category(c) not in ("Mn", "Cf"))
        return plain if all(map(is_supported, plain)) else UNKNOWN

    return text if text.isascii() else "".join(c if is_supported(c) else nearest(c) for c in text)
