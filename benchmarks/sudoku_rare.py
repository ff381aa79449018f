"""Times the local searches for rare Sudokus, and compares `backtracks` with tdoku's count of guesses.

A time is the CPU time of the whole command from a cold start, for the slowest of the seeds 1, 2 and 3.
"""

import argparse
import ctypes
import random
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from measure import Line, gridmill, run_benchmarks
from sudoku_grades import spearman

from gridmill import api, sudoku

REQUESTS = {
    "--clues 19": 10_000,
    "--clues 18": 1_000,
    "--clues 17": 10,
    "--rating 9-10": 5_000,
    "--rating 10": 100,
}
TDOKU_STEPS, TDOKU_FLAGS = 2_000_000, "-p0 -s0 -c3 -g0 -e0 -r1 -d2 -n500"
SAMPLED, EQUIVALENTS = 500, 64


def generate(options: argparse.Namespace) -> Iterator[Line]:
    theirs = _tdoku_rates(options.tdoku_generate) if options.tdoku_generate else {}
    for request, count in REQUESTS.items():
        job = ["generate", "sudoku", "-n", count, *request.split()]
        slowest = max((gridmill(*job, "--seed", seed) for seed in (1, 2, 3)), key=lambda cost: cost.cpu)
        peer = "tdoku" + ": not found" * (not theirs) if request in ("--clues 17", "--clues 18") else ""
        work = f"generate {count:,} with {request}, in {slowest.cpu:.1f} s"
        yield Line(work, count / slowest.cpu, peer, theirs.get(request), slowest.peak_bytes)


def _tdoku_rates(program: str) -> dict[str, float]:
    """The classes that its generator finds in a second, by clues. It soon leaves 19 clues behind."""
    began = time.perf_counter()
    lines = subprocess.check_output(
        [program, *TDOKU_FLAGS.split(), f"-l{TDOKU_STEPS}"], text=True
    ).splitlines()
    seconds, puzzles = time.perf_counter() - began, [line[:81] for line in lines]
    return {
        f"--clues {clues}": len({sudoku.key(p) for p in puzzles if 81 - p.count(".") == clues}) / seconds
        for clues in (17, 18)
    }


def backtracks(options: argparse.Namespace) -> list[Line]:
    if not (options.tdoku and options.lists):
        print("backtracks: needs --tdoku and --lists")
        return []
    tdoku, every_pair = ctypes.CDLL(options.tdoku), []
    for path in options.lists:
        puzzles = [line[:81] for line in path.read_text().splitlines() if not line.startswith("#")]
        sample = random.Random(0).sample(puzzles, min(SAMPLED, len(puzzles)))
        rated = api.rate("sudoku", sample, deep=True, engine="inline").filter(status="unique")
        if pairs := [(row["backtracks"], _tdoku_guesses(tdoku, row["puzzle"])) for row in rated]:
            print(f"backtracks, {path.stem}: Spearman {spearman(*zip(*pairs, strict=True)):.3f}")
            every_pair += pairs
    print(f"backtracks, all lists: Spearman {spearman(*zip(*every_pair, strict=True)):.3f}")
    return []


def _tdoku_guesses(tdoku: ctypes.CDLL, puzzle: str) -> float:
    def guesses_for(seed: int) -> int:
        image, guesses = sudoku.random_equivalent(puzzle, seed=seed).encode(), ctypes.c_size_t()
        solution = ctypes.create_string_buffer(82)
        tdoku.TdokuSolverDpllTriadSimd(image, ctypes.c_size_t(2), 0, solution, ctypes.byref(guesses))
        return guesses.value

    return statistics.fmean(map(guesses_for, range(EQUIVALENTS)))


BENCHMARKS = {"generate": generate, "backtracks": backtracks}


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tdoku", help="tdoku as a shared library")
    parser.add_argument("--tdoku-generate", help="tdoku's `generate` program")
    parser.add_argument("--lists", nargs="+", type=Path, default=[], help="files of 9x9 puzzles")


if __name__ == "__main__":
    run_benchmarks(__doc__, BENCHMARKS, add_options)
