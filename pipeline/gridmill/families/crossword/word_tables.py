"""Decides the layout of a word list or a clue file from its first rows, and splits it into rows."""

import csv
import io
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gridmill.base.errors import UsageError

Row = list[str]
SAMPLE_ROWS = 200
NO_COLUMN = -1
PADDING = ' \t\u00a0"'
SHEET_NAME = re.compile(r"\.[ct]sv(\.\w+)?$", re.IGNORECASE)
TITLE = re.compile(r"[A-Z][a-z][^\s;]* [^;]*\D")  # such as "My word list"
# A comma is a decimal point, except in a count such as 1,234.
NUMBER = re.compile(r"(?P<count>[1-9]\d?\d?(,\d{3}){1,6})|[+-]?(\d{1,20}([.,]\d*)?|\.\d+)([eE][+-]?\d\d?)?")
GAP = re.compile(
    r"""^(\ *\d+\.?)\ +                         # spaces separate fields after a first number: "60 cat"
    | (?<=[^\s;,|:=]) ( \ (?=[+-]?\d\S*$)       # before a last number: "cat 60"
                      | \ +[-\u2013\u2014]\ +   # round a dash: "cat - a pet"
                      | \ {2,}+(?=\S) )         # and between aligned columns""",
    re.VERBOSE | re.MULTILINE,
)
HEADINGS = {
    "word": "word words entry entries answer answers term terms phrase phrases lemma solution",
    "score": "score scores rating weight points count counts freq frequency",
    "clue": "clue clues definition hint meaning question",
    "other": "id index rank number length pos note notes comment source date year",
}
ROLES = {heading: role for role, headings in HEADINGS.items() for heading in headings.split()}


class Layout(NamedTuple):
    separator: str
    header: list[str]  # the lines above the entries: any titles, and then any headings
    roles: list[str | None]  # what each heading names
    word: int
    score: int  # this column and the clue's may be NO_COLUMN
    clue: int
    example: Row  # the first of the widest entries, for notices


def table_in(text: str, name: str, separators: str) -> tuple[Layout, Iterator[Row]]:
    """The layout, and the rows under the header. A space among `separators` stands for a GAP."""
    if (separator := _separator_of(text, separators)) == " ":
        text, separator = GAP.sub(r"\1\t", text), "\t"
    rows = _rows_in(text, separator, name)
    head = list(itertools.islice(rows, SAMPLE_ROWS))
    sample = [[field.strip(PADDING) for field in row] for row in head]
    top = _count_titles(sample)
    roles = _roles_in(sample[top:], name) if name and sample else []
    top += bool(roles)
    header, example = [separator.join(row) for row in head[:top]], max(sample[top:], key=len, default=[])
    layout = Layout(separator, header, roles, *_choose_columns(sample[top:], roles), example)
    return layout, itertools.chain(head[top:], rows)


def _has_content(line: str) -> bool:
    """False for an empty line or row, and for a comment."""
    return line.lstrip(PADDING + ";,")[:1] not in ("", "#")


def _separator_of(text: str, separators: str) -> str:
    """The one that the most lines have, if half of them do. Otherwise a tab."""
    lines = list(filter(_has_content, text[: 1 << 16].split("\n")))[:SAMPLE_ROWS]
    counts = {mark: sum(mark in line for line in lines) for mark in separators}
    if counts.get(" "):
        counts[" "] = sum(1 for line in lines if GAP.search(line))
    commonest = max(counts, key=lambda mark: counts[mark])
    return commonest if 2 * counts[commonest] >= len(lines) else "\t"


def _rows_in(text: str, mark: str, name: str) -> Iterator[Row]:
    """Many clues are quotations, so quotes count as CSV quoting only if a spreadsheet clearly wrote them."""
    quoting = rf"""^"[^"\t\n]+"[{mark}]                              # a quoted first field
        | [{mark}]"[^"{mark}\n]* (""|[{mark}\n][^"]*"([{mark}]|$))   # a field that needs its quotes"""
    if '"' not in text or not re.search(quoting, text, re.VERBOSE | re.MULTILINE):
        return (line.split(mark) for line in text.split("\n") if line[:1].isalpha() or _has_content(line))
    try:
        rows = list(csv.reader(io.StringIO(text), delimiter=mark))
    except csv.Error as error:
        raise UsageError(f"cannot read {name}: {error}; is a quote left open?") from None
    return (row for row in rows if _has_content("".join(row)))


def _count_titles(rows: list[Row]) -> int:
    """Titles stand above the usual headings, or are lone phrases above rows of several fields."""
    for index, row in enumerate(rows[:5]):
        if {"word", "score"} <= set(map(str.lower, row)):
            return index
    first_wide = next((index for index, row in enumerate(rows) if any(row[1:])), 0)
    return first_wide if all(TITLE.fullmatch(row[0]) for row in rows[:first_wide]) else 0


def _roles_in(rows: list[Row], name: str) -> list[str | None]:
    """What the first row's fields name, if they are headings. `word` alone may just be a word."""
    fields = rows[0] if len(rows[0]) > 1 else rows[0][0].split()
    fields = [fields[0] or "index", *fields[1:]] if fields else []  # pandas leaves that heading empty
    roles = [ROLES.get(field.lower()) for field in fields]
    if "word" not in roles or any(map(NUMBER.fullmatch, fields)):
        return []
    first_case, *other_cases = [(row[0].islower(), row[0].isupper()) for row in rows]
    has_own_case = other_cases and first_case not in other_cases
    heads_a_sheet = len(roles) == 1 and SHEET_NAME.search(name)
    has_other_heading = set(roles) - {"word", None}
    return roles if has_other_heading or has_own_case or heads_a_sheet else []


def _choose_columns(rows: list[Row], roles: list[str | None]) -> tuple[int, int, int]:
    """The columns of the word, score and clue. Without headings: the first text, numbers and other text."""
    named = {role: roles.index(role) for role in roles}
    columns = list(itertools.zip_longest(*rows, fillvalue=""))
    unnamed = [i for i, fields in enumerate(columns) if any(fields) and not any(roles[i : i + 1])]
    texts = [i for i in unnamed if not _is_numeric(columns[i])]
    word = named.get("word", min(texts, default=0))
    clue = named.get("clue", min(set(texts) - {word}, default=NO_COLUMN))
    if not roles and len(texts) > 1 and 2 * sum(map(_is_clue_of, columns[word], columns[clue])) >= len(rows):
        word, clue = clue, word
    numbers = [i for i in unnamed if i not in texts and any(map(NUMBER.fullmatch, columns[i]))]
    scores = [i for i in numbers if i > word] or [i for i in numbers if not _counts_rows(columns[i])]
    if not scores and not roles and clue == NO_COLUMN:
        scores = [word + 1]  # they may begin after these rows
    return word, named.get("score", min(scores, default=NO_COLUMN)), clue


def _is_numeric(fields: Sequence[str]) -> bool:
    """True if half of a column's fields start with a number, or most of those that are not empty."""
    numbers = sum(1 for field in fields if NUMBER.match(field))
    return 2 * numbers >= len(fields) or 2 * numbers > sum(map(bool, fields))


def _counts_rows(fields: Sequence[str]) -> bool:
    return all(field.rstrip(".") == str(number) for number, field in enumerate(fields, 1))


def _is_clue_of(first: str, second: str) -> bool:
    """True for "Taxi" before "CAB", or "Small child" before "tot". Words are in one case; few clues are."""
    if first.isupper() or not second.isalpha():
        return False
    if second.isupper():
        return " " in first or not first.islower()
    return second.islower() and " " in first and not first.islower()
