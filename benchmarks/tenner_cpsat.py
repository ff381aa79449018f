"""A CP-SAT model of Tenner Grid, which shares no code with gridmill. Run it with a Python that has ortools.

It reads one-line puzzles from standard input. It prints, as JSON, how many solutions each has up to a limit,
and the CPU seconds that modelling and solving took.
"""

import argparse
import itertools
import json
import sys
import time

from ortools.sat.python import cp_model


class Counter(cp_model.CpSolverSolutionCallback):
    """Counts solutions without reading their values, which would only slow CP-SAT down."""

    def __init__(self, limit: int | None) -> None:
        super().__init__()
        self.limit = limit
        self.count = 0

    def on_solution_callback(self) -> None:
        self.count += 1
        if self.count == self.limit:
            self.stop_search()


def model_of(puzzle: str) -> cp_model.CpModel:
    rows, sums = puzzle.split(":")
    model = cp_model.CpModel()
    grid = [
        [model.new_int_var(*((0, 9) if cell == "." else (int(cell), int(cell))), "") for cell in row]
        for row in rows.split("/")
    ]
    for row in grid:
        model.add_all_different(row)
    for above, below in itertools.pairwise(grid):
        for column in range(9):  # the four cells around a corner all touch
            model.add_all_different(above[column : column + 2] + below[column : column + 2])
    for column, total in zip(zip(*grid, strict=True), sums.split(","), strict=True):
        model.add(sum(column) == int(total))
    return model


def count(puzzle: str, limit: int | None) -> int:
    solver, counter = cp_model.CpSolver(), Counter(limit)
    solver.parameters.num_workers = 1
    solver.parameters.enumerate_all_solutions = True
    solver.solve(model_of(puzzle), counter)
    return counter.count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--limit", type=int)
    options = parser.parse_args()
    began = time.process_time()
    counts = [count(puzzle, options.limit) for puzzle in sys.stdin.read().split()]
    print(json.dumps({"counts": counts, "seconds": time.process_time() - began}))


if __name__ == "__main__":
    main()
