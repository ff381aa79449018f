"""The clues of a crossword, and text made fit for a format that lacks some characters."""

import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from gridmill.base.errors import log
from gridmill.base.quantities import plural
from gridmill.exports.source import Source

# Unicode does not take these for forms of plainer characters.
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
MOST_NAMED = 3


class Clue(NamedTuple):
    number: int
    direction: str
    text: str


class Clues:
    """An entry that the user's file lacks, or every one if there is no file, gets a placeholder."""

    def __init__(self, source: Source) -> None:
        if not (fills := source.family.fills):
            raise source.unsuited("crosswords" + ", or no --clues" * (source.options.format == "pdf"))
        self._fills, self._path = fills, source.options.clues
        self._known = fills.read_clues(self._path) if self._path else {}
        self._lacking: set[str] = set()

    def of(self, fill: str) -> list[Clue]:
        clues = []
        for entry in self._fills.entries(fill):
            if (text := self._known.get(entry.text)) is None:
                self._lacking.add(entry.text)
                text = f"Clue for {entry.number} {entry.direction} ({len(entry.text)} letters)"
            clues.append(Clue(entry.number, entry.direction, one_line(text)))
        return clues

    def tell_what_lacks(self) -> None:
        if self._path and self._lacking:
            some = ", ".join(sorted(self._lacking)[:MOST_NAMED])
            count = plural(len(self._lacking), "word")
            log.warning("%s has no clue for %s, such as %s; they got placeholders", self._path, count, some)


def one_line(text: str) -> str:
    """Without control characters, and with each accent joined to its letter."""
    kept = (" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in unicodedata.normalize("NFC", text))
    return " ".join("".join(kept).split())


def folded(text: str, fits: Callable[[str], bool]) -> str:
    """Each character that does not fit becomes the nearest that do, or else UNKNOWN."""

    def nearest(character: str) -> str:
        parts = LOOKALIKES.get(character) or unicodedata.normalize("NFKD", character)
        plain = "".join(LOOKALIKES.get(c, c) for c in parts if unicodedata.category(c) not in ("Mn", "Cf"))
        return plain if all(map(fits, plain)) else UNKNOWN

    return text if text.isascii() else "".join(c if fits(c) else nearest(c) for c in text)
