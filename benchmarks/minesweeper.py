"""Compares Minesweeper with other programs. docs/performance.md gives the method and the results."""

import argparse
import json
import math
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from measure import Line, compare_with_peer, find_program, run_benchmarks

PEER_SCRIPT = Path(__file__).with_name("minesweeper_peers.py")
CASES = Path(__file__).parent.parent / "tests" / "cases" / "minesweeper"
EXPERT_MINES = 99
TEN_BY_TEN = "/".join(["1.........", "2.........", *["." * 10] * 8])


def _cases(path: Path) -> list[dict[str, str | int]]:
    return list(map(json.loads, path.read_text().splitlines()))


def _write_boards(folder: str, boards: Sequence[object]) -> Path:
    path = Path(folder) / f"{len(boards)}.txt"
    path.write_text("".join(f"{board}\n" for board in boards))
    return path


def probabilities(options: argparse.Namespace) -> Iterator[Line]:
    cases = _cases(options.positions)
    boards = [f"{case['puzzle']}:{EXPERT_MINES}" for case in cases if case["mines"] == EXPERT_MINES]
    ours, theirs = boards * (150_000 // len(boards)), boards * (3_000 // len(boards))
    with tempfile.TemporaryDirectory() as folder:
        peer = options.toollib and [
            options.toollib,
            PEER_SCRIPT,
            "probabilities",
            _write_boards(folder, theirs),
        ]
        job = ["solve", "minesweeper", _write_boards(folder, ours)]
        yield compare_with_peer(
            "probabilities, expert positions", job, len(ours), "ms-toollib", peer, len(theirs), options
        )


def count(options: argparse.Namespace) -> Iterator[Line]:
    boards = [case["puzzle"] for case in _cases(options.hard)]
    with tempfile.TemporaryDirectory() as folder:
        path = _write_boards(folder, boards)
        peer = options.toollib and [options.toollib, PEER_SCRIPT, "count", path]
        job = ["count", "minesweeper", path]
        yield compare_with_peer(
            "count the hard boards", job, len(boards), "pyganak", peer, len(boards), options
        )


def generate(options: argparse.Namespace) -> Iterator[Line]:
    peer = options.mines and [options.mines, "--generate", 600, "30x16n99"]
    job = ["generate", "minesweeper", "--level", "expert", "-n", 20_000]
    yield compare_with_peer("generate no-guess expert games", job, 20_000, "Mines", peer, 600, options)


def enumerate_layouts(options: argparse.Namespace) -> Iterator[Line]:
    job = ["enumerate", "minesweeper", TEN_BY_TEN, "--mines", 6]
    yield compare_with_peer("enumerate 10x10 layouts", job, 4 * math.comb(94, 4), "", None, 0, options)


def simulate(options: argparse.Namespace) -> Iterator[Line]:
    peer = options.minesolve and [options.minesolve, "--config=expert", "--simulate=1500"]
    for agent, games in (("probability", 50_000), ("lookahead", 2_000)):
        job = ["simulate", "minesweeper", "--level", "expert", "--agent", agent, "-n", games]
        yield compare_with_peer(f"play expert games, {agent}", job, games, "minesolve", peer, 1500, options)


BENCHMARKS = {
    "count": count,
    "generate": generate,
    "enumerate": enumerate_layouts,
    "simulate": simulate,
    "probabilities": probabilities,
}


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--toollib", metavar="PYTHON", help="a Python that has ms-toollib and pyganak")
    parser.add_argument("--mines", default=find_program("sgt-mines"), help="Mines, of Simon Tatham's Puzzles")
    parser.add_argument("--minesolve", default=find_program("minesolve"))
    parser.add_argument("--positions", type=Path, default=CASES / "positions.jsonl")
    parser.add_argument("--hard", type=Path, default=CASES / "hard.jsonl")


if __name__ == "__main__":
    run_benchmarks(__doc__, BENCHMARKS, add_options)
