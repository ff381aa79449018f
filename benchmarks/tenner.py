"""Compares Tenner Grid with a CP-SAT model. docs/performance.md gives the method and the results.

A rate is per CPU second of the whole command, run inline and writing Parquet. CP-SAT's rates leave out its
start-up, and its counts must agree with gridmill's.
"""

import argparse
import functools
import json
import math
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from measure import Cost, Line, gridmill, medians, run_benchmarks

from gridmill import count, generate

MODEL = Path(__file__).with_name("tenner_cpsat.py")
SOLUTIONS = 2_000_000  # enough that start-up hardly counts
SOLUTIONS_FOR_PEER = 3_000  # for each puzzle


class Sample(NamedTuple):
    """Puzzles whose solutions CP-SAT counts up to a limit, and the counts that it must find."""

    puzzles: Sequence[str]
    limit: int
    counts: list[int]


def check(options: argparse.Namespace) -> Iterator[Line]:
    puzzles = _random_puzzles(rows=5, givens=25, n=10_000) * 100
    sample = Sample(puzzles[:1000], 2, [min(n, 2) for n in _counts(puzzles[:1000])])
    ours, theirs = _measure_both(options, "solve", puzzles, sample)
    yield _line("check 5 rows with 25 givens", len(puzzles), ours, len(sample.puzzles), theirs)


def enumerate_lists(options: argparse.Namespace) -> Iterator[Line]:
    """Both get the same puzzles, but gridmill gets them many times."""
    lists = {
        "3 rows with 5 givens": _random_puzzles(rows=3, givens=5, n=50),
        "4 rows with 10 givens": _random_puzzles(rows=4, givens=10, n=20),
        **{path.stem: path.read_text().split() for path in options.tenner_lists},
    }
    for name, puzzles in lists.items():
        counts = _counts(puzzles)
        copies = math.ceil(SOLUTIONS / sum(counts))
        sample = Sample(puzzles, SOLUTIONS_FOR_PEER, [min(n, SOLUTIONS_FOR_PEER) for n in counts])
        ours, theirs = _measure_both(options, "enumerate", puzzles * copies, sample)
        yield _line(f"enumerate {name}, solutions", copies * sum(counts), ours, sum(sample.counts), theirs)


def generate_unique(options: argparse.Namespace) -> Iterator[Line]:
    for rows, n, confirmed in ((5, 10_000, 30), (8, 600, 5)):
        job = functools.partial(gridmill, "generate", "tenner", "-n", n, "--rows", rows)
        (ours,) = medians(options.repeats, job)
        if options.ortools:
            puzzles = [row["puzzle"] for row in generate("tenner", n=confirmed, rows=rows)]
            _ask_peer(options.ortools, Sample(puzzles, 2, [1] * confirmed))
        yield Line(f"generate {rows} rows", n / ours.cpu, "", None, ours.peak_bytes)


def _random_puzzles(rows: int, givens: int, n: int) -> list[str]:
    """Puzzles that show random cells of random grids."""
    made = generate("tenner", n=n, rows=rows, clues=givens, unique=False, max_nodes=0, engine="inline")
    return [row["puzzle"] for row in made]


def _counts(puzzles: Sequence[str]) -> list[int]:
    return [int(row["count"]) for row in count("tenner", puzzles, engine="inline")]


def _measure_both(
    options: argparse.Namespace, job: str, puzzles: Sequence[str], sample: Sample
) -> tuple[Cost, Cost | None]:
    with tempfile.NamedTemporaryFile("w") as file:
        file.writelines(f"{puzzle}\n" for puzzle in puzzles)
        file.flush()
        runs = [functools.partial(gridmill, job, "tenner", file.name)]
        if options.ortools:
            runs.append(functools.partial(_ask_peer, options.ortools, sample))
        ours, *theirs = medians(options.repeats, *runs)
    return ours, theirs[0] if theirs else None


def _ask_peer(python: str, sample: Sample) -> Cost:
    command = [python, str(MODEL), "--limit", str(sample.limit)]
    answer = json.loads(subprocess.check_output(command, input="\n".join(sample.puzzles), text=True))
    for puzzle, ours, theirs in zip(sample.puzzles, sample.counts, answer["counts"], strict=True):
        if ours != theirs:
            raise SystemExit(f"CP-SAT found {theirs:,} solutions, not {ours:,}, of {puzzle}")
    return Cost(answer["seconds"], answer["seconds"], 0)


def _line(work: str, done: int, ours: Cost, done_by_peer: int, theirs: Cost | None) -> Line:
    peer, rate = ("CP-SAT", done_by_peer / theirs.cpu) if theirs else ("CP-SAT: not found", None)
    return Line(work, done / ours.cpu, peer, rate, ours.peak_bytes)


BENCHMARKS = {"check": check, "enumerate": enumerate_lists, "generate": generate_unique}


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--ortools", metavar="PYTHON", help="a Python that has ortools")
    parser.add_argument(
        "--tenner-lists", nargs="+", type=Path, default=[], help="more files of puzzles to enumerate"
    )


if __name__ == "__main__":
    run_benchmarks(__doc__, BENCHMARKS, add_options)
