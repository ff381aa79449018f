"""Clues as text: on each line a word, a tab, and its clue."""

import csv
import io
import re

from gridmill.base.errors import UsageError, log
from gridmill.families.crossword.text_files import read_text
from gridmill.families.crossword.word_files import Skipped, folded

SPREADSHEET_QUOTES = re.compile(r'^"[^"\t\n]+"\t|\t"[^"\t\n]*""', re.MULTILINE)  # round a word, or doubled


def read_clues(name: str) -> dict[str, str]:
    """Each word's clue. Of two for one word, the later counts. Further columns are ignored."""
    clues, skipped = {}, Skipped()
    for record in _records(read_text(name, "clue file"), name):
        word, clue, *_ = *filter(None, map(str.strip, record)), "", ""
        if not word or word.startswith("#"):
            continue
        if clue and (letters := re.sub(r"[\W_]", "", folded(word))):
            clues[letters] = clue
        else:
            skipped.add("without a word, a tab and a clue", word)
    if not clues:
        raise UsageError(f"the clue file {name} has no clue; write a word, a tab and its clue on each line")
    if skipped:
        log.warning("%s: %s", name, skipped)
    return clues


def _records(text: str, name: str) -> list[list[str]]:
    """A clue in quotes is a common kind, so they are a spreadsheet's only in a file that shows its hand."""
    if not SPREADSHEET_QUOTES.search(text):
        return [line.split("\t") for line in re.split("[\r\n]+", text)]
    try:
        return list(csv.reader(io.StringIO(text, newline=""), csv.excel_tab))
    except csv.Error as error:
        raise UsageError(f"cannot read the clue file {name}: {error}; is a quote left open?") from None
