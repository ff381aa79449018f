"""The layout that word lists and clue files share: a separator, a header or none, and an entry a row."""

import csv
import io
import itertools
import re
from collections.abc import Iterator

from gridmill.base.errors import UsageError

SAMPLE_ROWS = 200  # these decide the layout
PADDING = ' \t\u00a0"'
# A comma is a decimal point, except in a count such as 1,234.
NUMBER = re.compile(r"(?P<count>[1-9]\d?\d?(,\d{3}){1,6})|[+-]?(\d{1,20}([.,]\d*)?|\.\d+)([eE][+-]?\d\d?)?")
HEADING = re.compile(
    r"""(?P<word> words? | entry | entries | answers? | terms? | phrases? | lemma | solution )
    | (?P<score> scores? | rating | weight | points | counts? | freq | frequency )
    | (?P<clue> clues? | definition | hint | meaning | question )
    | (?P<other> id | index | rank | number | length | pos | notes? | comment | source | date | year )""",
    re.VERBOSE | re.IGNORECASE,
)
TITLE = re.compile(r"[A-Z][a-z]\S* .*\D")  # if it stands alone, above rows of several fields
SHEET_NAME = re.compile(r"\.[ct]sv(\.\w+)?$", re.IGNORECASE)


class Table:
    def __init__(self, text: str, name: str, separators: str) -> None:
        """The separator is the commonest one, if half of the lines have it, and else a tab."""
        lines = list(filter(has_content, text[: 1 << 16].split("\n")))[:SAMPLE_ROWS]
        counts = {mark: sum(mark in line for line in lines) for mark in separators}
        commonest = max(counts, key=counts.__getitem__)
        self.separator = commonest if 2 * counts[commonest] >= len(lines) else "\t"
        rows = _rows_in(text, self.separator, name)
        head = list(itertools.islice((row for row in rows if has_content("".join(row))), SAMPLE_ROWS))
        sample = [[field.strip(PADDING) for field in row] for row in head]
        top, self.roles = _header_in(sample, name)
        self.header = list(map(self.separator.join, head[:top]))
        self.rows, self.sample = itertools.chain(head[top:], rows), sample[top:]
        self.has_scores = 2 * sum(any(map(NUMBER.match, row)) for row in self.sample) >= len(self.sample)

    def entry_in(self, row: list[str]) -> tuple[str, str, str]:
        """A row's word, score and clue. Where no heading says, they are its texts and a number, in order."""
        pairs = list(itertools.zip_longest(self.roles, map(str.strip, row), fillvalue=""))
        named, rest = dict(pairs), [field for role, field in pairs if field and not role]
        texts = [field for field in rest if not NUMBER.fullmatch(field.strip(PADDING))]
        start = rest.index(texts[0]) if texts else 0  # a number before the word may only count the rows
        numbers = [field for field in rest[start:] + rest[:start] if NUMBER.fullmatch(field.strip(PADDING))]
        word, clue, *_ = *([named["word"]] if self.roles else []), *texts, "", ""
        return word, named.get("score", numbers[0] if numbers else ""), named.get("clue", clue)


def has_content(line: str) -> bool:
    """False for an empty line or row, and for a comment."""
    return line.lstrip(PADDING + ";,")[:1] not in ("", "#")


def _rows_in(text: str, mark: str, name: str) -> Iterator[list[str]]:
    """Many clues are quotations, so quotes count as CSV quoting only if a spreadsheet clearly wrote them."""
    quoting = rf'(?m)^"[^"\t\n]+"[{mark}]|[{mark}]"[^"{mark}\n]*(""|[{mark}\n][^"]*"([{mark}]|$))'
    if '"' not in text or not re.search(quoting, text):
        return (line.split(mark) for line in text.split("\n"))
    try:
        return filter(None, list(csv.reader(io.StringIO(text), delimiter=mark)))
    except csv.Error as error:
        raise UsageError(f"cannot read {name}: {error}; is a quote left open?") from None


def _header_in(rows: list[list[str]], name: str) -> tuple[int, list[str | None]]:
    """How many rows the header takes, with any titles above it, and the role of each column."""
    top = next((index for index, row in enumerate(rows) if any(row[1:]) or not TITLE.fullmatch(row[0])), 0)
    top = top if top and any(rows[top][1:]) else 0
    top = next((i for i, row in enumerate(rows[:5]) if {"word", "score"} <= {*map(str.lower, row)}), top)
    first = rows[top] if rows else []
    first = first[0].split() if len(first) == 1 else first
    roles = [match and match.lastgroup for match in (HEADING.fullmatch(field or "index") for field in first)]
    # One heading alone may be a word, unless it heads a sheet's only column, or its case sets it apart.
    cases = [(row[0].islower(), row[0].isupper()) for row in rows[top:]]
    is_apart = (cases[1:] and cases[0] not in cases[1:]) or (len(roles) == 1 and SHEET_NAME.search(name))
    if name and "word" in roles and (len(set(roles) - {None}) > 1 or is_apart):
        return (top, []) if any(map(NUMBER.fullmatch, first)) else (top + 1, roles)
    return top, []
