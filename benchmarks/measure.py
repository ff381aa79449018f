"""Times whole commands, and prints a table that compares gridmill with other programs, its peers."""

import argparse
import os
import platform
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import psutil
from rich import box
from rich.console import Console
from rich.table import Table

MEMORY_SAMPLE_SECONDS = 0.25
# A process's peak memory starts at its parent's size, so this small program starts each command.
LAUNCHER = """
import os, sys, time
began, silence = time.perf_counter(), [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=silence), 0)
print(status, time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


class Cost(NamedTuple):
    wall: float
    cpu: float
    """User and system seconds of the command itself, without those of Ray's workers."""
    peak_bytes: int
    """The most resident memory of any one of its processes."""


class Line(NamedTuple):
    """One row of the table. `ours` and `theirs` are rates, unless `work` names another unit."""

    work: str
    ours: float
    peer: str
    theirs: float | None
    peak_bytes: int


Benchmark = Callable[[argparse.Namespace], Iterable[Line]]


def cost_of(command: Sequence[object], *, watch_children: bool = False) -> Cost:
    peak = 0
    with tempfile.TemporaryFile() as errors:
        launch = [sys.executable, "-IS", "-c", LAUNCHER, *map(str, command)]
        process = psutil.Popen(launch, stdout=subprocess.PIPE, stderr=errors)
        while watch_children and process.poll() is None:
            peak = max([peak, *map(_resident_bytes, process.children(recursive=True))])
            time.sleep(MEMORY_SAMPLE_SECONDS)
        status, wall, cpu, own_peak = map(float, process.communicate()[0].split() or [1] * 4)
        if status:
            errors.seek(0)
            raise SystemExit(f"{command[0]} failed: {errors.read().decode()}")
    return Cost(wall, cpu, max(peak, int(own_peak) * (1 if sys.platform == "darwin" else 1024)))


def _resident_bytes(process: psutil.Process) -> int:
    try:
        return int(process.memory_info().rss)
    except psutil.NoSuchProcess:
        return 0


def gridmill(*arguments: object, engine: str = "inline") -> Cost:
    """The cost of a job that writes Parquet."""
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "gridmill", *arguments, "--engine", engine, "-o", out]
        return cost_of(command, watch_children=engine == "ray")


def medians(repeats: int, *measurements: Callable[[], Cost]) -> list[Cost]:
    """The median cost of each measurement. They alternate, so that a change in speed affects all alike."""
    rounds = [[measure() for measure in measurements] for _ in range(repeats)]
    return [
        Cost(
            statistics.median(cost.wall for cost in costs),
            statistics.median(cost.cpu for cost in costs),
            max(cost.peak_bytes for cost in costs),
        )
        for costs in zip(*rounds, strict=True)
    ]


def compare_with_peer(
    work: str,
    job: Sequence[object],
    rows: int,
    peer: str,
    command: Sequence[object] | None,
    peer_rows: int,
    options: argparse.Namespace,
) -> Line:
    """The rates of a job and of a peer's command. The command is None if the peer is not installed."""
    peers = [lambda: cost_of(command)] if command else []
    ours, *theirs = medians(options.repeats, lambda: gridmill(*job), *peers)
    if not theirs:
        return Line(work, rows / ours.cpu, peer and f"{peer}: not found", None, ours.peak_bytes)
    return Line(work, rows / ours.cpu, peer, peer_rows / theirs[0].cpu, ours.peak_bytes)


def find_program(name: str) -> str | None:
    return shutil.which(name) or shutil.which(name, path="/usr/games")


def run_benchmarks(
    description: str,
    benchmarks: Mapping[str, Benchmark],
    *option_adders: Callable[[argparse.ArgumentParser], None],
) -> None:
    parser = argparse.ArgumentParser(description=description, conflict_handler="resolve")
    for add_options in option_adders:
        add_options(parser)
    parser.add_argument("--only", nargs="+", choices=benchmarks, default=list(benchmarks))
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    lines: list[Line] = []
    for name in options.only:
        print(f"measuring: {name}", file=sys.stderr)
        lines += benchmarks[name](options)
    print_table(lines)


def hardware() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    name = model[1] if model else platform.machine()
    return f"{name}, {os.cpu_count()} cores, Python {platform.python_version()}"


def print_table(lines: Sequence[Line]) -> None:
    def rounded(value: float) -> str:
        return f"{float(f'{value:.3g}'):,g}" if value < 1000 else f"{float(f'{value:.3g}'):,.0f}"

    table = Table("Work", "gridmill", "Peer", "Peer's rate", "Ratio", "Peak MB", box=box.MARKDOWN)
    for work, ours, peer, theirs, peak in lines:
        comparison = (rounded(theirs), rounded(ours / theirs)) if theirs else ("", "")
        table.add_row(work, rounded(ours), peer, *comparison, str(peak >> 20 or ""))
    Console(width=160).print(table)
    print(hardware())
    if missing := sorted({line.peer.partition(":")[0] for line in lines if line.peer.endswith("not found")}):
        print(f"not found: {', '.join(missing)}; --help says how to name them")
