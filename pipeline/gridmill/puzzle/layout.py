"""What grids have in common as people lay them out: comments, titles, fields, and labels along the edges."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from gridmill.base.quantities import plural
from gridmill.puzzle.text import Line

COMMENT_MARKS = ("#", "//")
WORDY_COMMENT = re.compile(r"\s*(#+|//)\s.*[^\W_]{2}")  # for families whose rows can start with #
GAPS = frozenset({"", "-1", "null", "None", "nan", "NaN", "NA"})
"""How spreadsheets and programs write a cell that has no value."""
FLOAT = re.compile(r"(-?[0-9]+)\.0+(e\+00)?")
SMALL_NUMBER = re.compile("[1-9][0-9]")
FRAME = re.compile(r"\s*(\+ ?[-=]{2}[-=+ ]*\+|\|?( ?:?-{3,}:? ?\|)+|[\u2500-\u257f]{3,})\s*")
BARS = str.maketrans(dict.fromkeys("\u2502\u2503\u2506\u250a\u2551\u00a6", "|"))
LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
MAY_BE_A_ROW = "may or may not be a row; remove it, or write a dot in each open cell"


class HasCells(Protocol):
    @property
    def line(self) -> int: ...
    @property
    def cells(self) -> Sequence[str]: ...


class GridRow(NamedTuple):
    line: int
    cells: Sequence[str]


def is_comment(text: str) -> bool:
    return text.lstrip().startswith(COMMENT_MARKS)


def is_filled(text: str) -> bool:
    """A line of tabs alone is a sheet's row of empty cells."""
    return bool(text.strip()) or text.count("\t") > 1


def bare(cell: str) -> str:
    """Without quotes, and 6 for 6.0: a table with gaps often holds floats."""
    cell = cell.strip().strip("\"'").strip()
    return number[1] if len(cell) > 2 and (number := FLOAT.fullmatch(cell)) else cell


def fields_of(text: str) -> list[str]:
    """What stands between commas, semicolons, tabs or bars. A field may be empty."""
    text = text.translate(BARS).strip(" ").removeprefix("|").removesuffix("|")
    return [bare(field) for field in re.split(r"[,;\t|]", text)]


def sheet_of(lines: Sequence[Line]) -> list[GridRow] | None:
    """The rows, if every line is several fields that are each one cell, as a spreadsheet saves them."""
    rows = [GridRow(number, fields_of(text)) for number, text in lines]
    body = rows[1:] if counts_up([cell for cell in rows[0].cells if cell]) else rows
    is_sheet = all(len(row.cells) > 1 for row in rows) and all(
        len(cell) == 1 or cell in GAPS or SMALL_NUMBER.fullmatch(cell) for row in body for cell in row.cells
    )
    return rows if is_sheet else None


def doubt_about_edges(rows: Sequence[GridRow]) -> str | None:
    """A sheet's empty edge may be part of a board that has no fixed size, or only space around it."""
    edges = {
        "first row": rows[0].cells,
        "last row": rows[-1].cells,
        "last column": [r.cells[-1] for r in rows],
    }
    empty = [name for name, cells in edges.items() if not any(cells)]
    return f"starts a board whose empty {empty[0]} was read as part of it" if empty else None


def counts_up(cells: Sequence[str]) -> bool:
    """Whether these could be labels: from 0, from 1 or from A."""
    if not cells or cells[0] not in ("0", "1"):
        return "".join(cells).upper() == LETTERS[: len(cells)]
    return all(cell == str(number) for number, cell in enumerate(cells, int(cells[0])))


def without_labels(rows: Sequence[GridRow]) -> list[GridRow] | None:
    """The grid under a line of column labels, and beside its row labels if any. None if it has none."""
    labels, body = [cell for cell in rows[0].cells if cell], list(rows[1:])
    if not (body and counts_up(labels)):
        return None
    if all(len(row.cells) == len(labels) + 1 for row in body) and counts_up([row.cells[0] for row in body]):
        return [GridRow(row.line, row.cells[1:]) for row in body]
    return body if len(body[0].cells) == len(labels) else None


def usual_width(rows: Sequence[HasCells]) -> int:
    return Counter(len(row.cells) for row in rows).most_common(1)[0][0]


def ragged(rows: Sequence[HasCells]) -> tuple[int, str] | None:
    """The first line whose row differs in length from most, and its fault."""
    width = usual_width(rows)
    for row in rows:
        if len(row.cells) != width:
            return row.line, f"has {plural(len(row.cells), 'cell')}, and the rows around it {width}"
    return None
