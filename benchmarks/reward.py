"""Measures `gridmill.score` and `gridmill.judge`, in milliseconds of CPU time for each answer.

Every call has another puzzle, and a crossword comes with its own word bank, as in a verl export.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from typing import Any

from measure import Line, run_benchmarks

import gridmill

PUZZLES = 100
RECIPES: dict[str, dict[str, Any]] = {
    "sudoku": {},
    "tenner": {},
    "minesweeper": {"kind": "static"},
    "crossword": {"pattern": "monday"},
}
STEP = "Look at row 3: it lacks 2, 5 and 8. Column 4 has a 5 already, so r3c4 must be 2 or 8. Let me go on.\n"
REASONING = STEP * (55_000 // len(STEP))
ANSWERS = {
    "a short answer": "Here is the completed grid:\n```\n{}\n```",
    "55 KB and then a grid": REASONING + "So the grid is:\n{}\nThat is all.",
    "55 KB without a grid": REASONING,
}


def spaced(solution: str) -> str:
    rows = solution.split("/") if "/" in solution else [solution[i : i + 9] for i in range(0, 81, 9)]
    return "\n".join(map(" ".join, rows))


def milliseconds(function: Callable[..., object], calls: list[dict[str, Any]]) -> float:
    began = time.process_time()
    for arguments in calls:
        function(**arguments)
    return (time.process_time() - began) * 1000 / len(calls)


def reward(options: argparse.Namespace) -> Iterator[Line]:
    for family, recipe in RECIPES.items():
        rows = list(gridmill.generate(family, n=PUZZLES, seed=1, engine="inline", **recipe))
        for name, answer in ANSWERS.items():
            calls = [
                {"family": family, "puzzle": row["puzzle"], "answer": answer.format(spaced(row["solution"]))}
                | ({"words": row["across"] + row["down"]} if "across" in row else {})
                for row in rows
            ]
            if {gridmill.score(**arguments) for arguments in calls} != {float("{}" in answer)}:
                raise SystemExit(f"{family}: {name} got the wrong score")
            for function in (gridmill.score, gridmill.judge):
                best = min(milliseconds(function, calls) for _ in range(options.repeats))
                yield Line(f"{function.__name__}, {family}, {name} (ms)", best, "", None, 0)


if __name__ == "__main__":
    run_benchmarks(__doc__, {"reward": reward})
