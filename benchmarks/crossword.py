"""Compares crosswords with the Orca filler. docs/performance.md gives the method and the results.

Unless a line says otherwise, a rate is per CPU second of the whole command, run inline and writing Parquet.
"""

import argparse
import contextlib
import functools
import re
import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure import Benchmark, Cost, Line, cost_of, gridmill, medians, run_benchmarks

from gridmill import crossword, generate

MONDAY = "#..../#..../...../....#/....#"
OPEN = "...../...../...../...../....."
OPEN_FILLS = 81_498
WAMERICAN = Path(__file__).resolve().parent.parent / "tests" / "cases" / "crossword" / "wamerican.txt"
ORCA_SEARCHES = 100
ORCA_FILLS = 300_000  # Orca keeps every fill in memory
# Orca otherwise forbids two entries to share a run of six letters, which gridmill allows.
ORCA_FLAGS = ["--disallow-shared-substring", 0, "--progress-interval", 0]
LOG = Path("log")  # in the scratch folder that the benchmarks run in


def _run_logged(command: list[object], seconds: int | str = "unlimited") -> Cost:
    """Runs a command until it ends or has used so many CPU seconds. Its output is then in `LOG`."""
    return cost_of(["sh", "-c", f'ulimit -t {seconds}; "$@" > {LOG} 2>&1; true', "sh", *command])


@functools.cache
def _orca_word_list(words: str | Path) -> Path:
    with tempfile.NamedTemporaryFile("w", suffix=".dict", dir=".", delete=False) as file:
        file.writelines(f"{word};{score}\n" for word, score in crossword.word_list(words).items())
    return Path(file.name)


def _orca_command(program: Path, board: str, words: str | Path, *flags: object) -> list[object]:
    rows, path = board.split("/"), Path("orca.grid")
    path.write_text("\n".join([f"{len(rows)} {len(rows[0])}", *rows]))
    return [program, "fill", path, _orca_word_list(words), *ORCA_FLAGS, *flags]


def _orca_search_seconds(program: Path, board: str) -> float:
    """The time of one search by Orca's own clock, which leaves out start-up and reading the word list."""
    _run_logged(_orca_command(program, board, "default", "-n", 1))
    figures = re.search(r"nodes=(\d+) .* sol=1 .*\((\d+) n/s\)", LOG.read_text())
    if not figures:
        raise SystemExit(f"Orca did not fill {board}: {LOG.read_text()}")
    return int(figures[1]) / int(figures[2])


def generate_minis(options: argparse.Namespace) -> Iterator[Line]:
    """Orca has no random order, so each of its unrelated fills is a search from another first row."""
    count = 500_000
    (ours,) = medians(
        options.repeats, lambda: gridmill("generate", "crossword", "-n", count, "--pattern", MONDAY)
    )
    peer, rate = "Orca: not found", None
    if options.orca:
        fills = generate("crossword", ORCA_SEARCHES, pattern=MONDAY)
        boards = (row["solution"][:5] + MONDAY[5:] for row in fills)
        seconds = statistics.median(_orca_search_seconds(options.orca, board) for board in boards)
        peer, rate = "Orca, a search for each", 1 / seconds
    yield Line("generate Monday minis", count / ours.cpu, peer, rate, ours.peak_bytes)


def enumerate_minis(options: argparse.Namespace) -> Iterator[Line]:
    count = 5_000_000
    jobs = [lambda: gridmill("enumerate", "crossword", MONDAY, "--limit", count)]
    if options.orca:
        jobs.append(lambda: cost_of(_orca_command(options.orca, MONDAY, "default", "-n", ORCA_FILLS)))
    ours, *theirs = medians(options.repeats, *jobs)
    peer, rate = ("Orca", ORCA_FILLS / theirs[0].cpu) if theirs else ("Orca: not found", None)
    yield Line("enumerate Monday minis", count / ours.cpu, peer, rate, ours.peak_bytes)


def count_open(options: argparse.Namespace) -> Iterator[Line]:
    peers = (
        {"Orca": [], "Orca, told of the symmetry": ["--symmetry-break", "0,1,1,0"]} if options.orca else {}
    )
    ours, *theirs = medians(
        options.repeats,
        lambda: gridmill("count", "crossword", OPEN, "--words", WAMERICAN),
        *(
            functools.partial(cost_of, _orca_command(options.orca, OPEN, WAMERICAN, *flags))
            for flags in peers.values()
        ),
    )
    rates = {
        f"{name}: {cost.cpu:.1f} s": OPEN_FILLS / cost.cpu for name, cost in zip(peers, theirs, strict=True)
    }
    for peer, rate in rates.items() or [("Orca: not found", None)]:
        yield Line(
            f"count the open 5x5: {ours.cpu:.2f} s", OPEN_FILLS / ours.cpu, peer, rate, ours.peak_bytes
        )


def fill(options: argparse.Namespace) -> Iterator[Line]:
    """Runs each grid once, because both searches are deterministic and some use up the time limit."""
    for words in ["default", *options.word_lists]:
        for number, board in enumerate(options.grids.read_text().split() if options.grids else [], 1):
            job = ["solve", "crossword", board, "--words", words, "--engine", "inline"]
            ours = _run_logged([sys.executable, "-m", "gridmill", *job], options.seconds)
            verdict, rate = _verdict(ours, filled="Across", proved="no fill")
            peer, peer_rate = "not found", None
            if options.orca:
                theirs = _run_logged(_orca_command(options.orca, board, words, "-n", 1), options.seconds)
                peer, peer_rate = _verdict(theirs, filled="Solution 1", proved="Search exhausted")
            work = f"grid {number} from {Path(words).stem}: {verdict}"
            yield Line(work, rate, f"Orca: {peer}", peer_rate, ours.peak_bytes)


def _verdict(cost: Cost, *, filled: str, proved: str) -> tuple[str, float]:
    for marker, outcome in ((filled, "filled"), (proved, "no fill")):
        if marker in LOG.read_text():
            return f"{outcome} in {cost.cpu:.2f} s", 1 / cost.cpu
    return f"no answer in {cost.cpu:.0f} s", 0


def _in_scratch(benchmark: Benchmark, options: argparse.Namespace) -> Iterator[Line]:
    """Runs a benchmark in a temporary folder, because Orca leaves files in its working folder."""
    _orca_word_list.cache_clear()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        yield from benchmark(options)


BENCHMARKS = {
    name: functools.partial(_in_scratch, benchmark)
    for name, benchmark in {
        "generate": generate_minis,
        "enumerate": enumerate_minis,
        "count": count_open,
        "fill": fill,
    }.items()
}


def _absolute(name: str) -> Path:
    return Path(name).absolute()


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--orca", type=_absolute, help="the program of the Orca crossword filler")
    parser.add_argument("--grids", type=_absolute, help="a file of large grids to fill, one on each line")
    parser.add_argument(
        "--word-lists", nargs="+", type=_absolute, default=[], help="more word lists to fill them from"
    )
    parser.add_argument("--seconds", type=int, default=20, help="the CPU seconds allowed for each grid")


if __name__ == "__main__":
    run_benchmarks(__doc__, BENCHMARKS, add_options)
