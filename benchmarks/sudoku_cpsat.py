"""A CP-SAT model of Sudoku, which shares no code with gridmill. Run it with a Python that has ortools.

It reads one-line puzzles with square boxes from standard input. It prints, as JSON, how many solutions each
has up to two, and the CPU seconds that solving took. Making the model is not counted.
"""

import json
import math
import sys
import time

from ortools.sat.python import cp_model
from tenner_cpsat import Counter

SYMBOLS = "123456789ABCDEFGHIJKLMNOP"


def model_of(puzzle: str) -> cp_model.CpModel:
    side = math.isqrt(len(puzzle))
    box, model = math.isqrt(side), cp_model.CpModel()
    bounds = [(0, side - 1) if symbol == "." else (SYMBOLS.index(symbol),) * 2 for symbol in puzzle]
    cells = [model.new_int_var(*bound, "") for bound in bounds]
    for house in range(side):
        corner = house // box * box * side + house % box * box
        model.add_all_different(cells[house * side : (house + 1) * side])
        model.add_all_different(cells[house::side])
        model.add_all_different(cells[corner + slot // box * side + slot % box] for slot in range(side))
    return model


def solve(puzzle: str) -> tuple[int, float]:
    model, solver, counter = model_of(puzzle), cp_model.CpSolver(), Counter(2)
    solver.parameters.num_workers = 1
    solver.parameters.enumerate_all_solutions = True
    began = time.process_time()
    solver.solve(model, counter)
    return counter.count, time.process_time() - began


if __name__ == "__main__":
    counts, seconds = zip(*map(solve, sys.stdin.read().split()), strict=True)
    print(json.dumps({"counts": counts, "seconds": seconds}))
