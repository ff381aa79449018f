"""Word lists as text: an entry to a line, plain or as `WORD;score`."""

import re
import unicodedata
from collections import defaultdict
from typing import NamedTuple

from gridmill.base.errors import UsageError, log
from gridmill.families.crossword.grids import SLOT_LENGTHS
from gridmill.families.crossword.text_files import read_text, shipped

DEFAULT_LIST = "default"
PLAIN_SCORE = 50  # for an entry without one; the middle of the scale that most lists use

# A word, then maybe a score, then maybe a remark. Spreadsheets put quotes round any of them.
SEPARATOR = re.compile(r"[;,\t] *| +(?=-?\d+$)")
SCORE = re.compile(r"[+-]?\d{1,9}(\.\d*)?")
PADDING = ' \t\u00a0"'
ACCENTS = re.compile("[\u0300-\u036f]")
# Unicode does not take these for a letter and an accent.
LIGATURES = str.maketrans({"Æ": "AE", "Œ": "OE", "Ø": "O", "Ł": "L", "Đ": "D", "Ð": "D", "Þ": "TH"})


class ScoredWord(NamedTuple):
    word: str
    score: int | None


class Skipped:
    """The lines that were no entries, by reason."""

    def __init__(self) -> None:
        self._lines: defaultdict[str, list[str]] = defaultdict(list)

    def add(self, reason: str, line: str) -> None:
        self._lines[reason].append(line)

    def __len__(self) -> int:
        return sum(map(len, self._lines.values()))

    def __str__(self) -> str:
        reasons = (f"{len(lines):,} {why}, such as {lines[0][:40]!r}" for why, lines in self._lines.items())
        return f"skipped {len(self):,} {'entry' if len(self) == 1 else 'entries'}: {'; '.join(reasons)}"


def folded(text: str) -> str:
    """In upper case, without accents."""
    if text.isascii():
        return text.upper()
    return ACCENTS.sub("", unicodedata.normalize("NFKD", text)).upper().translate(LIGATURES)


def entry_in(line: str) -> ScoredWord:
    """The entry on a line. If there is none, a ValueError says why, as a phrase that follows a number."""
    word, score, *_ = (field.strip(PADDING) for field in [*SEPARATOR.split(line.strip()), ""])
    word = folded(word)
    if not word.isalpha():
        raise ValueError("with punctuation, spaces or digits")
    if not word.isascii():
        raise ValueError("with letters outside A-Z")
    if len(word) not in SLOT_LENGTHS:
        raise ValueError(f"not of {SLOT_LENGTHS[0]} to {SLOT_LENGTHS[-1]} letters")
    if score and not SCORE.fullmatch(score):
        raise ValueError("with a score that is no number")
    return ScoredWord(word, round(float(score)) if score else None)


def _is_remark(line: str) -> bool:
    """Whether it is a comment, or blank, be it a spreadsheet's empty row."""
    return line.lstrip(PADDING + ";,")[:1] in ("", "#")


def scores_in(text: str, skipped: Skipped) -> dict[str, int]:
    """Each word's score. Of two entries for one word, the later counts."""
    scores = {}
    for line in text.splitlines():
        word, separator, score = line.partition(";")
        is_simple = word.isalpha() and len(word) in SLOT_LENGTHS and (not separator or score.isdigit())
        if is_simple and line.isascii() and len(score) < 10:  # nearly all are, and this is six times as fast
            scores[word.upper()] = int(score) if separator else PLAIN_SCORE
        elif not _is_remark(line):
            try:
                entry = entry_in(line)
                scores[entry.word] = PLAIN_SCORE if entry.score is None else entry.score
            except ValueError as reason:
                skipped.add(str(reason), line.strip())
    return scores


def read_scores(name: str, *, may_be_empty: bool = False) -> dict[str, int]:
    """The words of a file, or of the default list. What it had to skip is logged."""
    skipped = Skipped()
    scores = scores_in(
        shipped("words.txt") if name == DEFAULT_LIST else read_text(name, "word list"), skipped
    )
    if not scores and not may_be_empty:
        why = f"has no usable entry; {skipped}" if skipped else "is empty; give it a word on each line"
        raise UsageError(f"the word list {name} {why}")
    if skipped:
        log.warning("%s: %s", name, skipped)
    return scores
