"""What Unicode says of a text: its direction, where its lines may break, and whether it must be shaped."""

import re
import unicodedata

from gridmill.base.extras import require

RIGHTWARDS, LEFTWARDS = "\N{LEFT-TO-RIGHT MARK}", "\N{RIGHT-TO-LEFT MARK}"
ISOLATES = re.compile("[\u2066-\u2069]")
JOINERS_AS_MARKS = dict.fromkeys((0x200C, 0x200D), "\N{COMBINING GRAVE ACCENT}")
JOINING = re.compile("[\u1100-\u11ff\u1800-\u18af]")  # Hangul's jamo and Mongolian, which have no marks
# Chinese and Japanese may break anywhere, except after an opening bracket and before a stop or a small kana.
IDEOGRAPH = "[\u2e80-\u9fff\uf900-\ufaff\uff00-\uff9f\U00020000-\U0003ffff]"
OPENERS = "(\u3008\u300a\u300c\u300e\u3010\uff08\u201c"
CLOSERS = (
    ").,!?:\u201d\u3001\u3002\u3005\u3009\u300b\u300d\u300f\u3011\u30fb\u30fc\uff01\uff09\uff0c\uff1a\uff1f"
    "\u3063\u3083\u3085\u3087\u30c3\u30e3\u30e5\u30e7"
)
BREAK = re.compile(f"(?<= )|(?:(?<={IDEOGRAPH})|(?={IDEOGRAPH}))(?<![{OPENERS}])(?![ {CLOSERS}])")


def is_control(character: str) -> bool:
    """Whether it is unseen, like a joiner, a soft hyphen or a variation selector."""
    return unicodedata.category(character) == "Cf" or "\ufe00" <= character <= "\ufe0f"


def _has_right_to_left(text: str) -> bool:
    return not text.isascii() and any(unicodedata.bidirectional(one) in ("R", "AL") for one in text)


def is_right_to_left(text: str) -> bool:
    """Its first letter decides."""
    kinds = map(unicodedata.bidirectional, text)
    return next((kind != "L" for kind in kinds if kind in ("L", "R", "AL")), False)


def direction_mark(text: str) -> str:
    return (LEFTWARDS if is_right_to_left(text) else RIGHTWARDS) * _has_right_to_left(text)


def needs_shaping(text: str) -> bool:
    """Whether it would be wrong to print one glyph for each character, from left to right."""
    has_marks = any(unicodedata.category(one)[0] == "M" and not is_control(one) for one in text)
    return has_marks or _has_right_to_left(text) or bool(JOINING.search(text))


def with_levels(text: str) -> list[tuple[str, int]]:
    """Each character with its level in the bidirectional algorithm. An odd level runs from right to left."""
    if not _has_right_to_left(text):
        return [(character, 0) for character in text]
    require("bidi", "text that runs from right to left", "python-bidi")
    from bidi import algorithm

    storage, is_reversed = algorithm.get_empty_storage(), is_right_to_left(text)
    storage |= {"base_level": int(is_reversed), "base_dir": "R" if is_reversed else "L"}
    # This implementation knows no isolates, and drops the joiners that shaping needs.
    known = ISOLATES.sub("", text)
    algorithm.get_embedding_levels(known.translate(JOINERS_AS_MARKS), storage)
    for one, character in zip(storage["chars"], known, strict=True):
        one["ch"] = character
    algorithm.explicit_embed_and_overrides(storage)
    for resolve in (
        algorithm.resolve_weak_types,
        algorithm.resolve_neutral_types,
        algorithm.resolve_implicit_levels,
    ):
        resolve(storage, False)
    return [(one["ch"], one["level"]) for one in storage["chars"]]


def words_in(text: str) -> list[str]:
    """The pieces between which a line may break, each with any space after it."""
    return list(filter(None, BREAK.split(text)))


def clusters_in(word: str) -> list[str]:
    """Each letter with its accents."""
    clusters: list[str] = []
    for character in word:
        if clusters and (unicodedata.category(character)[0] == "M" or character == " "):
            clusters[-1] += character
        else:
            clusters.append(character)
    return clusters
