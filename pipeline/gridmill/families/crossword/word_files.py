"""Reads word lists and clue files: what their words, scores and clues may look like."""

import re
import unicodedata
from collections import defaultdict
from importlib import resources
from pathlib import Path

from gridmill.base.decoding import opened, text_blocks
from gridmill.base.errors import UsageError, log
from gridmill.base.quantities import size_of
from gridmill.families.crossword.boards import SLOT_LENGTHS
from gridmill.families.crossword.word_tables import HEADING, NUMBER, PADDING, SHEET_NAME, Table, has_content

DEFAULT_LIST = "default"
DEFAULT_SCORE = 50  # for an entry without one; the middle of the scale that most lists use
HIGHEST_SCORE = 2**31 - 1
LIST_SEPARATORS = "\t;,|:="

# A line on its own has a word, an optional score and an optional comment.
SEPARATOR = re.compile(r"[;\t] *|,(?! +[^\W\d]) *|(?<! ) ++(?=-?\d[\d.]*$)")
PHRASE = re.compile(r"'?[^\W\d_]([^\W\d_]|[ '.!?\u2010-\u2014-]|, )*+(?<!-)")
ACCENTS = re.compile("[\u0300-\u036f]")
# Unicode normalisation does not split these into a letter and an accent.
LIGATURES = str.maketrans({"Æ": "AE", "Œ": "OE", "Ø": "O", "Ł": "L", "Đ": "D", "Ð": "D", "Þ": "TH"})
OTHER_CODE_PAGE = re.compile(r"[\xa1-\xff][\xa1-\xff -]{2,}")  # how Windows-1252 shows another alphabet
FOREIGN = "with letters outside A-Z"
MOST_BYTES = 128 << 20  # several times the size of a million of the longest entries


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


def entry_of(spelling: str, score: str = "", *_: str) -> tuple[str, float | None]:
    """A word and its score. For a bad entry, raises a ValueError whose text follows "3 entries"."""
    spelling, score = spelling.strip(PADDING).replace("\u2019", "'"), score.strip(PADDING)
    word = re.sub(r"\W", "", folded := fold_case(spelling))
    if not word.isascii() or OTHER_CODE_PAGE.fullmatch(spelling):
        raise ValueError(FOREIGN)
    if not PHRASE.fullmatch(folded):
        raise ValueError("with digits or symbols")
    if not score and re.fullmatch("[A-Z']*'[A-Z']*", folded):  # spelling dictionaries have every possessive
        raise ValueError("with an apostrophe and no score")
    if len(word) not in SLOT_LENGTHS:
        raise ValueError(f"not of {SLOT_LENGTHS[0]} to {SLOT_LENGTHS[-1]} letters")
    if number := NUMBER.fullmatch(score):
        return word, float(score.replace(",", "" if number["count"] else "."))
    if score:
        raise ValueError("with a score that is no number")
    return word, None


def scores_in(text: str, name: str = "") -> tuple[dict[str, int], list[str]]:
    """Each word's score, and the notices. If a word appears twice, the later line wins."""
    table, scores, changes = Table(text, name, LIST_SEPARATORS), dict[str, float | None](), dict[str, str]()
    skipped = SkippedLines(list, {"in the header": table.header} if table.header else {})
    is_usual = table.roles[:2] in ([], ["word"], ["word", "score"])
    for row in table.rows:
        word, has_score, score = (row[0], True, row[1]) if len(row) > 1 else row[0].partition(" ")
        is_simple = word.isalpha() and len(word) in SLOT_LENGTHS and (not has_score or score.isdecimal())
        if is_usual and is_simple and word.isascii() and len(score) < 10:  # many times as fast this way
            scores[word.upper()] = int(score) if score else None
        elif has_content(line := table.separator.join(row).strip()):
            try:
                word, number = _entry_in(table, row, line, changes)
                scores[word] = number
            except ValueError as reason:
                skipped[str(reason)].append(line)
    if len(foreign := skipped.get(FOREIGN, [])) > len(scores):
        script = unicodedata.name(max(filter(str.isalpha, foreign[0]), default="a"), "LATIN").split()[0]
        kind = f"the {script.title()} alphabet" if script != "LATIN" else "another code page (see --encoding)"
        raise UsageError(f"the word list {name} is in {kind}; grids have only the Latin letters A to Z")
    if not table.roles and table.sample and HEADING.fullmatch(first := "".join(table.sample[0])):
        changes["header"] = f"{first!r} as a word (put # before a header)"
    whole = _whole_scores({score for score in set(scores.values()) if score is not None}, changes)
    notices = [str(skipped)] * bool(skipped) + [f"read {'; '.join(changes.values())}"] * bool(changes)
    return dict(zip(scores, map(whole.__getitem__, scores.values()), strict=True)), notices


def _entry_in(table: Table, row: list[str], line: str, changes: dict[str, str]) -> tuple[str, float | None]:
    """A row's word and score. `changes` gets the first example of each kind of choice that it took."""
    spelling, score, clue = (field.strip(PADDING) for field in table.entry_in(row))
    is_first = line.lstrip(PADDING).startswith(spelling)
    try:
        word, number = entry_of(spelling, score or (clue if table.has_scores and not table.roles else ""))
    except ValueError:  # a line that was added by hand may have another separator than its file
        spelling, *rest = SEPARATOR.split(line) if is_first else [spelling, score]
        word, number = entry_of(spelling := spelling.strip(PADDING), *rest)
    for letter in re.findall(r"[^\W\0-\x7f]", unicodedata.normalize("NFC", spelling.lower())):
        changes.setdefault(letter, f"{letter} as {fold_case(letter)}, so that {spelling!r} is {word}")
    if word != fold_case(spelling):
        changes.setdefault("phrase", f"only the letters of phrases, so that {spelling!r} is {word}")
    if not table.roles and (not is_first or (clue and number is None)):
        changes.setdefault("columns", f"rows such as {line[:40]!r} as {word};{score or DEFAULT_SCORE}")
    return word, number


def _whole_scores(scores: set[float], changes: dict[str, str]) -> dict[float | None, int]:
    """A whole number for each score. Fractions that rounding would flatten, and huge counts, are scaled."""
    power, largest = 0, max(map(abs, scores), default=0)
    if any(score % 1 and (largest < 10 or not round(score)) for score in scores):
        power = 2
        while power < 20 and len({0, *(round(score * 10**power) for score in scores)}) < len({0, *scores}):
            power += 1
    while largest * 10**power > HIGHEST_SCORE:
        power -= 1
    whole = {score: round(score * 10**power) or (score > 0) - (score < 0) for score in scores}
    if example := max((score for score in scores if whole[score] != score), default=0):
        changes["scores"] = f"scores as whole numbers, so that {example:.15g} is {whole[example]}"
    return dict([(None, DEFAULT_SCORE), *whole.items()])


def read_scores(name: str, encoding: str | None = None, *, may_be_empty: bool = False) -> dict[str, int]:
    """The words of a file, or of the default list."""
    if name == DEFAULT_LIST:
        fields = packaged_text("words.txt").upper().replace(";", "\n").split()
        return dict(zip(fields[::2], map(int, fields[1::2]), strict=True))
    scores, notices = scores_in(read_text(name, "word list", encoding), name)
    if not scores and not may_be_empty:
        why = f"has no usable entry; {notices[0]}" if notices else "is empty; give it a word on each line"
        raise UsageError(f"the word list {name} {why}")
    for notice in notices:
        log.warning("%s: %s", name, notice)
    return scores


def packaged_text(name: str) -> str:
    """The text of one of gridmill's own crossword files."""
    return (resources.files("gridmill_data") / "crossword" / name).read_text("ascii")


def read_text(name: str, kind: str, encoding: str | None = None) -> str:
    """The text of a file, compressed or not. `kind` is what messages call it."""
    text = bytearray()
    try:
        with Path(name).expanduser().open("rb") as file:
            for block in text_blocks(opened(file, f"the {kind} {name}"), encoding):
                text += block
                if len(text) > MOST_BYTES:
                    raise UsageError(f"the {kind} {name} is too large, at over {size_of(MOST_BYTES)}")
    except OSError as error:
        raise UsageError(f"cannot read the {kind} {name}: {error.strerror or error}") from None
    return text.decode()


def read_clues(name: str, encoding: str | None = None) -> dict[str, str]:
    """Each word's clue. If a word appears twice, the later line wins."""
    separators = "\t;|," if SHEET_NAME.search(name) else "\t;|"  # many clues have a comma
    table = Table(read_text(name, "clue file", encoding), name, separators)
    clues, skipped = {}, SkippedLines(list, {"in the header": table.header} if table.header else {})
    is_swapped = not table.roles and _has_clues_first(list(map(table.entry_in, table.sample)))
    has_scores = table.has_scores or table.roles
    for row in filter(lambda row: has_content("".join(row)), table.rows):
        word, number, clue = table.entry_in(row)
        word, clue = (clue, word) if is_swapped else (word, clue or ("" if has_scores else number))
        if clue and (letters := re.sub(r"[\W_]", "", fold_case(word))):
            clues[letters] = clue
        else:
            skipped["without a word, a tab and a clue"].append(table.separator.join(row))
    if not clues:
        raise UsageError(f"the clue file {name} has no clue; write a word, a tab and its clue on each line")
    if skipped:
        log.warning("%s: %s", name, skipped)
    if not table.roles and (is_swapped or max(map(len, table.sample)) > 2):
        log.warning("%s has no header; read it so that %s has the clue %r", name, *min(clues.items()))
    return clues


def _has_clues_first(entries: list[tuple[str, str, str]]) -> bool:
    """Words are written in one case throughout, and mostly without spaces. Few clues are."""
    firsts = sum(a.isupper() or ((a.islower() or a.isalpha()) and not b.isupper()) for a, _, b in entries)
    seconds = sum(b.isalpha() and (b.isupper() or b.islower()) for *_, b in entries)
    return seconds > max(firsts, len(entries) / 2)
