"""Compares Sudoku grades with other programs' speed, with published ratings, and with players' times.

A rate is per CPU second of the whole command, run inline and writing Parquet. docs/performance.md has the
speeds, and docs/grades.md the accuracy.
"""

import argparse
import csv
import functools
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from measure import Line, compare_with_peer, find_program, run_benchmarks
from numpy.typing import ArrayLike

import gridmill
from gridmill.families.sudoku.grades import BOUNDS, SEARCH_WEIGHT
from gridmill.families.sudoku.rating import PROOF_NODES
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.core.texts import Texts
from gridmill_kernels.sudoku.kernel import Rater

RATED, RATED_BY_SKFR = 20_000, 1_000
# For each grade: gridmill's count, the name and letter of Solo's nearest grade, and Solo's count.
GRADES = {
    "easy": (8_000, "Trivial", "t", 1_500),
    "medium": (16_000, "Basic", "b", 500),
    "hard": (6_000, "Advanced", "a", 20),
    "expert": (3_000, "Extreme", "e", 40),
}
WEIGHTS = np.arange(0.05, 1.01, 0.05)  # above 0, so that every step counts for something


def rate(options: argparse.Namespace) -> Iterator[Line]:
    puzzles = [row["puzzle"] + "\n" for row in gridmill.generate("sudoku", n=RATED, engine="inline")]
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs = Path(folder, "ours.txt"), Path(folder, "theirs.txt")
        ours.write_text("".join(puzzles))
        theirs.write_text("".join(puzzles[:RATED_BY_SKFR]))
        skfr = options.skfr and [options.skfr, f"--input={theirs.with_suffix('')}"]
        job = ["rate", "sudoku", ours]
        line = compare_with_peer("rate minimal 9x9", job, RATED, "skfr", skfr, RATED_BY_SKFR, options)
        if skfr and len(Path(folder, "theirs_rat.txt").read_text().splitlines()) != RATED_BY_SKFR:
            raise SystemExit("skfr did not rate every puzzle")
    yield line


def generate(options: argparse.Namespace) -> Iterator[Line]:
    for grade, (count, name, letter, solo_count) in GRADES.items():
        job = ["generate", "sudoku", "-n", count, "--difficulty", grade]
        solo = options.solo and [options.solo, "--generate", solo_count, f"3x3ad{letter}"]
        yield compare_with_peer(f"generate {grade}", job, count, f"Solo, {name}", solo, solo_count, options)


def spearman(one: ArrayLike, other: ArrayLike) -> float:
    def ranks(values: ArrayLike) -> ArrayLike:
        _, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
        return (np.cumsum(counts) - (counts - 1) / 2)[inverse]

    return float(np.corrcoef(ranks(one), ranks(other))[0, 1])


def _rows_of(path: Path, delimiter: str) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def accuracy(options: argparse.Namespace) -> list[Line]:
    if options.ratings is None:
        print("accuracy: no --ratings")
        return []
    rows = _rows_of(options.ratings, "\t")
    rated = gridmill.rate("sudoku", [row["puzzle"] for row in rows], engine="inline")
    ours, theirs = (np.array([round(10 * float(row["rating"])) for row in table]) for table in (rated, rows))
    difficulty = functools.partial(np.digitize, bins=BOUNDS)
    print(
        f"{len(rows):,} ratings: exact for {np.mean((ours == theirs)[theirs < 40]):.2%} below 4.0 "
        f"and {np.mean(ours == theirs):.2%} of all, the same difficulty for "
        f"{np.mean(difficulty(ours) == difficulty(theirs)):.2%}, Spearman {spearman(ours, theirs):.3f}"
    )
    return []


def effort(options: argparse.Namespace) -> list[Line]:
    """Fits the weight on rows 0, 2, 4 and so on, and tests it on the other rows."""
    if options.players is None:
        print("effort: no --players")
        return []
    rows = _rows_of(options.players, ",")
    puzzles, times = [row["Sudoku Puzzle"] for row in rows], np.array([float(row["D_TO"]) for row in rows])
    parts = Rater(Arena(16 << 20), PROOF_NODES).rate(Texts.of(puzzles), np.ones(len(rows), np.bool_))[::2]
    best = max(WEIGHTS, key=lambda weight: spearman(parts["insight"] + weight * parts["search"], times[::2]))
    print(f"{len(rows)} players' times: the best weight is {best:.2f}, and {SEARCH_WEIGHT} is in use")
    rated = list(gridmill.rate("sudoku", puzzles, engine="inline"))
    measures = {name: [row[name] for row in rated] for name in ("effort", "rating")}
    for name, values in (measures | {"blanks": [row["puzzle"].count(".") for row in rated]}).items():
        fitted, held_out = (spearman(values[half::2], times[half::2]) for half in (0, 1))
        print(f"  {name}: Spearman {held_out:.3f} on the held-out half, {fitted:.3f} on the fitted one")
    return []


BENCHMARKS = {"accuracy": accuracy, "effort": effort, "rate": rate, "generate": generate}


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--skfr", help="the skfr program")
    parser.add_argument("--solo", default=find_program("sgt-solo"), help="Solo, of Simon Tatham's Puzzles")
    parser.add_argument("--ratings", type=Path, help="tab-separated, with the columns `puzzle` and `rating`")
    parser.add_argument("--players", type=Path, help="a CSV file with the columns `Sudoku Puzzle` and `D_TO`")


if __name__ == "__main__":
    run_benchmarks(__doc__, BENCHMARKS, add_options)
