"""Turns the sheets of an .xlsx workbook into CSV."""

import csv
import io
import warnings
from collections.abc import Iterator
from typing import IO, Any

from gridmill.base.errors import UsageError, log
from gridmill.base.extras import require
from gridmill.inputs.batches import Reading
from gridmill.inputs.tables import ANSWER_NAMES, MAX_COLUMNS

EXACT_NUMBERS = 10**15  # a spreadsheet keeps only 15 digits

Cells = dict[int, dict[int, str]]
"""By row and by column, from 1. It has every cell that has a value or a border."""


def sheets_in(file: IO[bytes], reading: Reading) -> Iterator[tuple[Iterator[bytes], Reading]]:
    """Each visible sheet's lines. Among several sheets, one with a name like "Solutions" is skipped."""
    require("openpyxl", "reading a workbook")
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):  # about features that it does not load
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
            sheets = {}
            for sheet in book.worksheets:
                if len(book.worksheets) > 1 and (
                    sheet.sheet_state != "visible" or ANSWER_NAMES.search(sheet.title)
                ):
                    log.warning("%s: skipped the sheet %s", reading.name, sheet.title)
                else:
                    sheets[sheet.title] = _cells_of(sheet, reading)
    except UsageError:
        raise
    except Exception as error:  # openpyxl passes on whatever damaged XML raises
        raise UsageError(f"{reading.name} is a damaged workbook: {str(error).splitlines()[:1]}") from None
    for title, cells in sheets.items():
        if cells:
            part = reading._replace(name=f"{reading.name}, sheet {title}")
            yield _lines_of(cells, part), part


def _cells_of(sheet: Any, reading: Reading) -> Cells:
    cells: Cells = {}
    sheet.reset_dimensions()  # some programs write them wrongly
    for row in sheet.iter_rows():
        reading.meter.charge(lines=1 + len(row) // 16)
        if present := [
            cell for cell in row if cell.value is not None or (cell.border and cell.style_array.borderId)
        ]:
            cells[present[0].row] = {cell.column: _text_of(cell.value) for cell in present}
            reading.meter.credit(any(cell.value for cell in present))
    return cells


def _text_of(value: object) -> str:
    if isinstance(value, int | float) and abs(value) >= EXACT_NUMBERS:
        return f"{value:E}"
    return "" if value is None else str(value)


def _lines_of(cells: Cells, reading: Reading) -> Iterator[bytes]:
    """The rectangle that is in use. Its rows keep their numbers, as blank lines stand above it."""
    rows = range(min(cells), max(cells) + 1)
    used = range(min(map(min, cells.values())), max(map(max, cells.values())) + 1)
    if len(used) > MAX_COLUMNS:
        raise UsageError(f"{reading.name} has over {MAX_COLUMNS:,} columns")
    if all(len(text) <= 2 for text in cells[rows[-1]].values()) and len(used) > 2:
        place = f"rows {rows[0]} to {rows[-1]} and columns {used[0]} to {used[-1]}"
        log.warning(
            "%s: read %s; an empty row or column at the edge counts if it has borders", reading.name, place
        )
    yield b"\n" * (rows[0] - 1)
    for number in rows:
        fields = [cells.get(number, {}).get(column, "") for column in used]
        csv.writer(line := io.StringIO(), lineterminator="\n").writerow(fields if fields != [""] else [])
        yield line.getvalue().encode(errors="replace")
