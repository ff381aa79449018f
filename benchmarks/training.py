"""Measures what a training loop uses: streams, random access, explanations and `--extend`, in CPU time."""

import argparse
import itertools
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial

from measure import Line, run_benchmarks

import gridmill

BATCH_SIZE, STORED_ROWS, FETCHED_ROWS = 64, 500_000, 50_000
FAMILIES = {"sudoku": 64_000, "tenner": 6_400, "minesweeper": 128_000, "crossword": 64_000, "kenken": 12_800}
generate = partial(gridmill.generate, engine="inline", progress=False)


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    def once() -> float:
        began = time.process_time()
        work()
        return time.process_time() - began

    return statistics.median(once() for _ in range(repeats))


def drain(family: str, rows: int) -> None:
    for _ in itertools.islice(gridmill.stream(family, batch_size=BATCH_SIZE), rows // BATCH_SIZE):
        pass


def streams(options: argparse.Namespace) -> Iterator[Line]:
    for family, rows in FAMILIES.items():
        generate(family, 1)
        own, peer = (
            rows / seconds(partial(call, family, rows), options.repeats) for call in (drain, generate)
        )
        yield Line(f"stream {family} (puzzles a second)", own, "generate", peer, 0)


def stored(options: argparse.Namespace) -> Iterator[Line]:
    with tempfile.TemporaryDirectory() as folder:
        fresh = seconds(partial(generate, "sudoku", STORED_ROWS, out=folder))
        positions = random.Random(0).choices(range(STORED_ROWS), k=FETCHED_ROWS)
        batches = [positions[first : first + BATCH_SIZE] for first in range(0, FETCHED_ROWS, BATCH_SIZE)]
        for name, fetch in {
            "one at a time": lambda: list(map(gridmill.open(folder).__getitem__, positions)),
            f"{BATCH_SIZE} at a time": lambda: list(map(gridmill.open(folder).take, batches)),
        }.items():
            yield Line(
                f"random rows, {name} (a second)", FETCHED_ROWS / seconds(fetch, options.repeats), "", None, 0
            )
        grown = seconds(partial(generate, "sudoku", STORED_ROWS * 11 // 10, out=folder, extend=True))
        yield Line("--extend by a tenth (share of the first run's time)", grown / fresh, "", None, 0)


def explanations(options: argparse.Namespace) -> Iterator[Line]:
    with tempfile.NamedTemporaryFile() as file:
        dataset = generate("sudoku", 500)
        spent = seconds(partial(gridmill.export, dataset, file.name, format="sft"), options.repeats)
    yield Line("sft, sudoku (puzzles a second)", len(dataset) / spent, "", None, 0)


if __name__ == "__main__":
    run_benchmarks(__doc__, {"streams": streams, "stored": stored, "explanations": explanations})
