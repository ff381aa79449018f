"""The parts of grid files that all families share: comments, fields, frames, and row and column labels."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from gridmill.base.quantities import plural
from gridmill.puzzle.text import Line

COMMENT_MARKS = ("#", "//")
WORDY_COMMENT = re.compile(r"\s*(#+|//)\s.*[^\W_]{2}")  # for families whose rows can start with #
NULLS = frozenset({"", "-1", "null", "None", "nan", "NaN", "NA"})
"""How spreadsheets and programs write a cell that has no value."""
FLOAT = re.compile(r"(-?[0-9]+)\.0+(e\+00)?")
SMALL_NUMBER = re.compile("[1-9][0-9]")
FRAME = re.compile(r"\s*(\+ ?[-=]{2}[-=+ ]*\+|\|?( ?:?-{3,}:? ?\|)+|[\u2500-\u257f]{3,})\s*")
BARS = str.maketrans(dict.fromkeys("\u2502\u2503\u2506\u250a\u2551\u00a6", "|"))
LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
MAY_BE_A_ROW = "may or may not be a row; remove it, or write a dot in each open cell"


@dataclass
class GridRow:
    line: int
    cells: Sequence[str]


def is_comment(text: str) -> bool:
    return text.lstrip().startswith(COMMENT_MARKS)


def has_content(text: str) -> bool:
    """False for a blank line. A line of several tabs is not blank: it is a spreadsheet's empty row."""
    return bool(text.strip()) or text.count("\t") > 1


def clean_cell(cell: str) -> str:
    """Strips quotes, and turns 6.0 into 6, because tables with missing values often hold floats."""
    cell = cell.strip().strip("\"'").strip()
    return number[1] if len(cell) > 2 and (number := FLOAT.fullmatch(cell)) else cell


def fields_of(text: str) -> list[str]:
    """Splits a line at commas, semicolons, tabs and bars. A field may be empty."""
    text = text.translate(BARS).strip(" ").removeprefix("|").removesuffix("|")
    return [clean_cell(field) for field in re.split(r"[,;\t|]", text)]


def sheet_rows(lines: Sequence[Line]) -> list[GridRow] | None:
    """The lines as spreadsheet rows, with one cell in each field. None if they do not look like that."""
    rows = [GridRow(number, fields_of(text)) for number, text in lines]
    body = rows[1:] if counts_up([cell for cell in rows[0].cells if cell]) else rows
    is_sheet = all(len(row.cells) > 1 for row in rows) and all(
        len(cell) == 1 or cell in NULLS or SMALL_NUMBER.fullmatch(cell) for row in body for cell in row.cells
    )
    return rows if is_sheet else None


def edge_warning(rows: Sequence[GridRow]) -> str | None:
    """A warning if a spreadsheet has an empty edge, which could be part of the board or just padding."""
    last_column = [row.cells[-1] for row in rows]
    edges = {"first row": rows[0].cells, "last row": rows[-1].cells, "last column": last_column}
    empty = [name for name, cells in edges.items() if not any(cells)]
    return f"starts a board whose empty {empty[0]} was read as part of it" if empty else None


def counts_up(cells: Sequence[str]) -> bool:
    """True if the cells count up from 0, 1 or A, as row and column labels do."""
    if not cells or cells[0] not in ("0", "1"):
        return "".join(cells).upper() == LETTERS[: len(cells)]
    return all(cell == str(number) for number, cell in enumerate(cells, int(cells[0])))


def without_labels(rows: Sequence[GridRow]) -> list[GridRow] | None:
    """The grid without its column labels and any row labels. None if it has no column labels."""
    labels, body = [cell for cell in rows[0].cells if cell], list(rows[1:])
    if not (body and counts_up(labels)):
        return None
    if all(len(row.cells) == len(labels) + 1 for row in body) and counts_up([row.cells[0] for row in body]):
        return [GridRow(row.line, row.cells[1:]) for row in body]
    return body if len(body[0].cells) == len(labels) else None


def usual_width(rows: Sequence[GridRow]) -> int:
    return Counter(len(row.cells) for row in rows).most_common(1)[0][0]


def ragged_row(rows: Sequence[GridRow]) -> tuple[int, str] | None:
    """The line number and the fault of the first row whose length differs from the most common one."""
    width = usual_width(rows)
    for row in rows:
        if len(row.cells) != width:
            return row.line, f"has {plural(len(row.cells), 'cell')}, and the rows around it {width}"
    return None
