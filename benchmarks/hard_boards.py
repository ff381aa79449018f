"""Boards that need the learning search. docs/performance.md gives the method and the results.

A rate is per CPU second of the whole command, run inline and writing Parquet. CP-SAT's rate counts only its
solving, and its statuses must agree with gridmill's.
"""

import argparse
import csv
import functools
import itertools
import json
import random
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from measure import Cost, Line, gridmill, medians, run_benchmarks

from gridmill import solve, sudoku

MODEL = Path(__file__).with_name("sudoku_cpsat.py")
STATUSES = ("unsolvable", "unique", "multiple")
FRESH_BOARDS = 40
MINIMAL_PUZZLES = 50
NONOGRAMS, NONOGRAM_SIDE, NONOGRAM_DENSITY = 20, 25, 0.4


def large_sudoku(options: argparse.Namespace) -> Iterator[Line]:
    rng = random.Random(options.board_seed)
    lists = {"fresh 25x25": [_partly_revealed(rng) for _ in range(FRESH_BOARDS)]}
    for path in options.hard_boards:
        with path.open() as file:
            lists[path.stem] = [row["puzzle"] for row in csv.DictReader(file, delimiter="\t")]
    for name, puzzles in lists.items():
        statuses, seconds = zip(*(_solve_alone("sudoku", puzzle) for puzzle in puzzles), strict=True)
        peers = [functools.partial(_ask_peer, options.ortools, puzzles, statuses)] if options.ortools else []
        ours, *theirs = medians(options.repeats, functools.partial(_run, puzzles, "solve", "sudoku"), *peers)
        peer, rate = ("CP-SAT", len(puzzles) / theirs[0].cpu) if theirs else ("CP-SAT: not found", None)
        yield Line(f"solve {name}", len(puzzles) / ours.cpu, peer, rate, ours.peak_bytes)
        yield Line("its slowest board, seconds", max(seconds), "", None, 0)
        (first,) = medians(
            options.repeats, functools.partial(_run, puzzles, "enumerate", "sudoku", "--limit=1")
        )
        yield Line(
            "enumerate the first solution of each", len(puzzles) / first.cpu, "", None, first.peak_bytes
        )


def minimal(options: argparse.Namespace) -> Iterator[Line]:
    job = ("generate", "sudoku", "--size", 16, "--minimal", "-n", MINIMAL_PUZZLES)
    (ours,) = medians(options.repeats, functools.partial(gridmill, *job))
    yield Line("generate minimal 16x16", MINIMAL_PUZZLES / ours.cpu, "", None, ours.peak_bytes)


def nonograms(options: argparse.Namespace) -> Iterator[Line]:
    rng = random.Random(options.board_seed)
    puzzles = [_random_nonogram(rng) for _ in range(NONOGRAMS)]
    (ours,) = medians(options.repeats, functools.partial(_run, puzzles, "solve", "nonogram"))
    yield Line("solve nonograms of random cells", NONOGRAMS / ours.cpu, "", None, ours.peak_bytes)


def _partly_revealed(rng: random.Random) -> str:
    """40 to 48% of a random grid."""
    grid = sudoku.random_grid("5x5", seed=rng.getrandbits(32))
    shown = set(rng.sample(range(len(grid)), rng.randint(250, 300)))
    return "".join(symbol if cell in shown else "." for cell, symbol in enumerate(grid))


def _random_nonogram(rng: random.Random) -> str:
    def clues(lines: Sequence[Sequence[bool]]) -> str:
        runs = ([len(list(run)) for is_filled, run in itertools.groupby(line) if is_filled] for line in lines)
        return "/".join(",".join(map(str, line)) or "0" for line in runs)

    rows = [[rng.random() < NONOGRAM_DENSITY for _ in range(NONOGRAM_SIDE)] for _ in range(NONOGRAM_SIDE)]
    cells = "/".join(["." * NONOGRAM_SIDE] * NONOGRAM_SIDE)
    return f"{cells}:rows={clues(rows)}:columns={clues(list(zip(*rows, strict=True)))}"


def _solve_alone(family: str, puzzle: str) -> tuple[str, float]:
    """Its status, and the CPU seconds of a job for it alone, without start-up."""
    began = time.process_time()
    (row,) = solve(family, puzzle, engine="inline", progress=False)
    return row["status"], time.process_time() - began


def _run(puzzles: Sequence[str], *job: str) -> Cost:
    with tempfile.NamedTemporaryFile("w", suffix=".txt") as file:
        file.write("\n".join(puzzles))
        file.flush()
        return gridmill(*job, file.name)


def _ask_peer(python: str, puzzles: Sequence[str], statuses: Sequence[str]) -> Cost:
    answer = json.loads(subprocess.check_output([python, str(MODEL)], input="\n".join(puzzles), text=True))
    for puzzle, ours, count in zip(puzzles, statuses, answer["counts"], strict=True):
        if ours != STATUSES[count]:
            raise SystemExit(f"CP-SAT finds this {STATUSES[count]}, not {ours}: {puzzle}")
    return Cost(sum(answer["seconds"]), sum(answer["seconds"]), 0)


BENCHMARKS = {"sudoku": large_sudoku, "minimal": minimal, "nonograms": nonograms}


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--ortools", metavar="PYTHON", help="a Python that has ortools")
    parser.add_argument(
        "--hard-boards", nargs="+", type=Path, default=[], help="TSV files with large Sudokus in `puzzle`"
    )
    parser.add_argument("--board-seed", type=int, default=0, help="for the hard boards that it makes itself")


if __name__ == "__main__":
    run_benchmarks(__doc__, BENCHMARKS, add_options)
