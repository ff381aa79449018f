"""The `show` command: rows drawn as boards, in text."""

import random
from collections.abc import Collection, Iterable, Mapping
from operator import itemgetter
from typing import Any

from gridmill.base.errors import UsageError
from gridmill.base.options import LARGEST
from gridmill.base.wording import inert
from gridmill.families import family_of
from gridmill.puzzle.characters import side_by_side
from gridmill.puzzle.family import Family
from gridmill.reports.histograms import as_text
from gridmill.store.dataset import Dataset
from gridmill.store.manifest import kept_columns

BOARD_COLUMNS = ("puzzle", "solution")


def heading_of(row: Mapping[str, object]) -> str:
    """The row's short values, with their column names, on one line."""
    shown = (name for name, value in row.items() if name not in BOARD_COLUMNS and _is_short(value))
    return inert(", ".join(f"{name} {as_text(row[name])}" for name in shown))


def _is_short(value: object) -> bool:
    """False for null, a board, or a list of more than two items. Drawing those is up to the family."""
    if isinstance(value, list):
        return len(value) <= 2 and not any(isinstance(item, dict) and "text" in item for item in value)
    return value is not None and not (isinstance(value, str) and "/" in value)


def draw_row(
    family: Family[Any], row: Mapping[str, object], kept: Collection[str] = (), puzzle: str | None = None
) -> str:
    """A row's heading, and under it its boards, side by side if they fit. `kept` columns are not drawn.

    A row that has only a solution takes its marks from `puzzle`.
    """
    heading = heading_of(row)
    row = {name: value for name, value in row.items() if name not in kept}
    if row.get("status") == "invalid":
        return f"{heading}\n{inert(str(row.get('puzzle', '')))}"
    if isinstance(reasons := row.pop("reasons", None), list):  # they say all that `steps` do
        drawn = draw_row(family, row | {"steps": None}, (), puzzle).partition("\n")[2]
        return "\n".join([heading, drawn, *(f"{n}. {reason['text']}" for n, reason in enumerate(reasons, 1))])
    if (drawing := family.draw_row(row)) is not None:
        return f"{heading}\n{drawing}"
    puzzle = str(row["puzzle"]) if "puzzle" in row else puzzle
    boards = [family.draw(str(row[name]), puzzle) for name in BOARD_COLUMNS if row.get(name)]
    return f"{heading}\n{side_by_side(boards)}" if boards else heading


def draw_rows(dataset: Dataset, first: int | None, count: int) -> str:
    """Draws the rows with `count` ids starting at `first`, or `count` random rows if `first` is None."""
    if count < 1:
        raise UsageError(f"-n cannot be {count}: it must be at least 1")
    if first is None:
        rows = rows_at(dataset, sorted(random.sample(range(len(dataset)), min(count, len(dataset)))))
    elif not (rows := _rows_by_id(dataset, first, count)):
        reason = f"the dataset has {len(dataset):,} rows, and none has that id"
        raise UsageError(f"--id cannot be {first}: {reason}")
    family, kept = family_of(dataset), kept_columns(dataset.manifest)
    return (
        "\n\n".join(inert(draw_row(family, row, kept), keep="\n") for row in rows)
        or "the dataset has no rows"
    )


def rows_at(dataset: Dataset, positions: Iterable[int]) -> list[dict[str, object]]:
    """These rows, with their position as `row` if they have no `id`, and their puzzle in an enumeration."""
    rows = []
    for position in positions:
        row = dataset[position]
        if puzzle := puzzle_of(dataset, row):
            row["puzzle"] = puzzle
        rows.append(row if "id" in row else {"row": position, **row})
    return rows


def puzzle_of(dataset: Dataset, row: Mapping[str, object]) -> str | None:
    """The puzzle that an enumeration's row solves; None for any other job's row."""
    if "puzzles" in dataset.manifest and isinstance(puzzle_id := row.get("puzzle_id"), int):
        return dataset.puzzle_of(puzzle_id)
    return None


def _rows_by_id(dataset: Dataset, first: int, count: int) -> list[dict[str, object]]:
    """It has to search: with splits, or several rows for a puzzle, an id is not a position."""
    if not 0 <= first < dataset.manifest["totals"]["rows"]:
        return []
    if "id" not in dataset.columns:
        return rows_at(dataset, range(first, min(first + count, len(dataset))))
    return sorted(dataset.filter(id=range(first, first + min(count, LARGEST))), key=itemgetter("id"))
