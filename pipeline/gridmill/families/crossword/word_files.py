"""Reads word lists (`WORD` or `WORD;score` on each line) and clue files (a word, a tab and a clue)."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from importlib import resources
from pathlib import Path

from gridmill.base.decoding import opened, text_blocks
from gridmill.base.errors import UsageError, log
from gridmill.base.quantities import size_of
from gridmill.families.crossword.boards import SLOT_LENGTHS

DEFAULT_LIST = "default"
DEFAULT_SCORE = 50  # for an entry without one; the middle of the scale that most lists use

# A line has a word, an optional score and an optional comment. Spreadsheets may quote any of them.
SEPARATOR = re.compile(r"[;,\t] *| +(?=-?\d+$)")
SCORE = re.compile(r"[+-]?\d{1,9}(\.\d*)?")
PADDING = ' \t\u00a0"'
ACCENTS = re.compile("[\u0300-\u036f]")
# Unicode normalisation does not split these into a letter and an accent.
LIGATURES = str.maketrans({"Æ": "AE", "Œ": "OE", "Ø": "O", "Ł": "L", "Đ": "D", "Ð": "D", "Þ": "TH"})
MOST_BYTES = 128 << 20  # several times the size of a million of the longest entries
SPREADSHEET_QUOTES = re.compile(r'^"[^"\t\n]+"\t|\t"[^"\t\n]*""', re.MULTILINE)  # a quoted word, or ""


class SkippedLines(defaultdict[str, list[str]]):
    """The lines that could not be used, by reason."""

    def __str__(self) -> str:
        total = sum(map(len, self.values()))
        reasons = (f"{len(lines):,} {why}, such as {lines[0][:40]!r}" for why, lines in self.items())
        return f"skipped {total:,} {'entry' if total == 1 else 'entries'}: {'; '.join(reasons)}"


def fold_case(text: str) -> str:
    """In upper case, without accents."""
    if text.isascii():
        return text.upper()
    return ACCENTS.sub("", unicodedata.normalize("NFKD", text)).upper().translate(LIGATURES)


def entry_in(line: str) -> tuple[str, int | None]:
    """A line's word and score. For a bad line, raises a ValueError whose text follows "3 entries"."""
    word, score, *_ = (field.strip(PADDING) for field in [*SEPARATOR.split(line.strip()), ""])
    word = fold_case(word)
    if not word.isalpha():
        raise ValueError("with punctuation, spaces or digits")
    if not word.isascii():
        raise ValueError("with letters outside A-Z")
    if len(word) not in SLOT_LENGTHS:
        raise ValueError(f"not of {SLOT_LENGTHS[0]} to {SLOT_LENGTHS[-1]} letters")
    if score and not SCORE.fullmatch(score):
        raise ValueError("with a score that is no number")
    return word, round(float(score)) if score else None


def scores_in(text: str) -> tuple[dict[str, int], SkippedLines]:
    """Each word's score, and the unusable lines. If a word appears twice, the later line wins."""
    scores, skipped = {}, SkippedLines(list)
    for line in text.splitlines():
        word, separator, score = line.partition(";")
        is_simple = word.isalpha() and len(word) in SLOT_LENGTHS and (not separator or score.isdigit())
        if is_simple and line.isascii() and len(score) < 10:  # the usual case, six times as fast this way
            scores[word.upper()] = int(score) if separator else DEFAULT_SCORE
        elif line.lstrip(PADDING + ";,")[:1] not in ("", "#"):  # neither empty nor a comment
            try:
                word, number = entry_in(line)
                scores[word] = DEFAULT_SCORE if number is None else number
            except ValueError as reason:
                skipped[str(reason)].append(line.strip())
    return scores, skipped


def read_scores(name: str, *, may_be_empty: bool = False) -> dict[str, int]:
    """The words of a file, or of the default list. Skipped lines are logged."""
    scores, skipped = scores_in(
        packaged_text("words.txt") if name == DEFAULT_LIST else read_text(name, "word list")
    )
    if not scores and not may_be_empty:
        why = f"has no usable entry; {skipped}" if skipped else "is empty; give it a word on each line"
        raise UsageError(f"the word list {name} {why}")
    if skipped:
        log.warning("%s: %s", name, skipped)
    return scores


def packaged_text(name: str) -> str:
    """The text of one of gridmill's own crossword files."""
    return (resources.files("gridmill_data") / "crossword" / name).read_text("ascii")


def read_text(name: str, kind: str) -> str:
    """The text of a file, gzipped or not. `kind` is what messages call it."""
    text = bytearray()
    try:
        with Path(name).expanduser().open("rb") as file:
            for block in text_blocks(opened(file, f"the {kind} {name}")):
                text += block
                if len(text) > MOST_BYTES:
                    raise UsageError(
                        f"the {kind} {name} is too large; it may have up to {size_of(MOST_BYTES)}"
                    )
    except OSError as error:
        raise UsageError(f"cannot read the {kind} {name}: {error.strerror or error}") from None
    return text.decode()


def read_clues(name: str) -> dict[str, str]:
    """Each word's clue. If a word appears twice, the later line wins. Extra columns are ignored."""
    clues, skipped = {}, SkippedLines(list)
    for record in _records(read_text(name, "clue file"), name):
        word, clue, *_ = *filter(None, map(str.strip, record)), "", ""
        if not word or word.startswith("#"):
            continue
        if clue and (letters := re.sub(r"[\W_]", "", fold_case(word))):
            clues[letters] = clue
        else:
            skipped["without a word, a tab and a clue"].append(word)
    if not clues:
        raise UsageError(f"the clue file {name} has no clue; write a word, a tab and its clue on each line")
    if skipped:
        log.warning("%s: %s", name, skipped)
    return clues


def _records(text: str, name: str) -> list[list[str]]:
    """Many clues are quotations, so quotes count as CSV quoting only if a spreadsheet clearly wrote them."""
    if not SPREADSHEET_QUOTES.search(text):
        return [line.split("\t") for line in re.split("[\r\n]+", text)]
    try:
        return list(csv.reader(io.StringIO(text, newline=""), csv.excel_tab))
    except csv.Error as error:
        raise UsageError(f"cannot read the clue file {name}: {error}; is a quote left open?") from None
