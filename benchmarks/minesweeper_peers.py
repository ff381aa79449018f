"""Runs ms-toollib or pyganak on a file with one board on each line. It does not need gridmill."""

import argparse
from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path

TOOLLIB_HIDDEN = 10


def probabilities(boards: list[str]) -> None:
    import ms_toollib

    for board in boards:
        text, _, total = board.partition(":")
        rows = [[int(cell) if cell.isdigit() else TOOLLIB_HIDDEN for cell in row] for row in text.split("/")]
        ms_toollib.cal_probability_onboard(rows, int(total))


def count(boards: list[str]) -> None:
    """The boards have no mine totals, because the clauses for a total would only slow pyganak down."""
    import pyganak

    for board in boards:
        counter = pyganak.Counter()
        counter.add_clauses(list(_clauses(board.split("/"))))
        print(counter.count())


def _clauses(rows: list[str]) -> Iterator[list[int]]:
    cells = {(r, c): symbol for r, row in enumerate(rows) for c, symbol in enumerate(row)}
    variables: dict[tuple[int, int], int] = {}
    for (r, c), symbol in cells.items():
        if symbol.isdigit():
            near = [cell for cell in product((r - 1, r, r + 1), (c - 1, c, c + 1)) if cells.get(cell) == "."]
            hidden = [variables.setdefault(cell, len(variables) + 1) for cell in near]
            yield from ([-v for v in too_many] for too_many in combinations(hidden, int(symbol) + 1))
            yield from map(list, combinations(hidden, len(hidden) - int(symbol) + 1))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", choices=["probabilities", "count"])
    parser.add_argument("boards", type=Path)
    options = parser.parse_args()
    {"probabilities": probabilities, "count": count}[options.work](options.boards.read_text().split())
