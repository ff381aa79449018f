"""Adapts text to a font or an encoding that lacks some characters."""

import unicodedata
from collections.abc import Callable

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
