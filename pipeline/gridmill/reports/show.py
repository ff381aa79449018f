"""`show`: rows drawn as boards."""

import random
from collections.abc import Collection, Iterable, Mapping
from itertools import zip_longest
from operator import itemgetter
from typing import Any

from gridmill.base.errors import UsageError
from gridmill.base.options import LARGEST
from gridmill.families import family_of
from gridmill.puzzle.family import Family
from gridmill.store.dataset import Dataset
from gridmill.store.manifest import kept_columns

BOARD_COLUMNS = ("puzzle", "solution")
GAP = 4
WIDEST_PAIR = 100  # columns; wider boards go one under the other


def heading_of(row: Mapping[str, object]) -> str:
    """The columns that fit on a line."""
    return ", ".join(
        f"{name} {as_text(value)}"
        for name, value in row.items()
        if name not in BOARD_COLUMNS and value is not None and not _is_bulky(value)
    )


def draw_row(family: Family[Any], row: Mapping[str, object], kept: Collection[str] = ()) -> str:
    """A row's heading, and under it its boards, side by side if they fit. `kept` columns are not drawn."""
    heading = heading_of(row)
    row = {name: value for name, value in row.items() if name not in kept}
    if row.get("status") == "invalid":
        return f"{heading}\n{row.get('puzzle', '')}"
    if (drawing := family.draw_row(row)) is not None:
        return f"{heading}\n{drawing}"
    puzzle = str(row["puzzle"]) if "puzzle" in row else None
    boards = [family.draw(str(row[name]), puzzle) for name in BOARD_COLUMNS if row.get(name)]
    if not boards:
        return heading
    lines = [board.splitlines() for board in boards]
    width = max(len(line) for board in lines for line in board)
    if 2 * width + GAP > WIDEST_PAIR:
        return heading + "\n" + "\n\n".join(boards)
    pairs = zip_longest(*lines, fillvalue="")
    return "\n".join(
        [heading, *("".join(line.ljust(width + GAP) for line in pair).rstrip() for pair in pairs)]
    )


def _is_bulky(value: object) -> bool:
    """Whether it is a further board or a list of more than a pair, which is the family's to draw."""
    return len(value) > 2 if isinstance(value, list) else isinstance(value, str) and "/" in value


def as_text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "-" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)


def draw_rows(dataset: Dataset, first: int | None, count: int) -> str:
    """The rows of `count` ids from `first` on; with no `first`, that many random rows."""
    if count < 1:
        raise UsageError(f"-n cannot be {count}: it must be at least 1")
    if first is None:
        rows = rows_at(dataset, sorted(random.sample(range(len(dataset)), min(count, len(dataset)))))
    elif not (rows := _rows_from(dataset, first, count)):
        raise UsageError(
            f"--id cannot be {first}: the dataset has {len(dataset):,} rows, and none has that id"
        )
    family, kept = family_of(dataset), kept_columns(dataset.manifest)
    return "\n\n".join(draw_row(family, row, kept) for row in rows) or "the dataset has no rows"


def rows_at(dataset: Dataset, positions: Iterable[int]) -> list[dict[str, object]]:
    """Rows that have no `id` get their position, as `row`, and an enumeration's get their puzzle."""
    rows = []
    for position in positions:
        row = dataset[position]
        if "puzzles" in dataset.manifest and isinstance(owner := row.get("puzzle_id"), int):
            row["puzzle"] = dataset.puzzle_of(owner)
        rows.append(row if "id" in row else {"row": position, **row})
    return rows


def _rows_from(dataset: Dataset, first: int, count: int) -> list[dict[str, object]]:
    """An id is not a position where there are splits, or several rows for a puzzle."""
    if not 0 <= first < dataset.manifest["totals"]["rows"]:
        return []
    if "id" not in dataset.columns:
        return rows_at(dataset, range(first, min(first + count, len(dataset))))
    return sorted(dataset.filter(id=range(first, first + min(count, LARGEST))), key=itemgetter("id"))
