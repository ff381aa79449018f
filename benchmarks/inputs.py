"""Measures how fast Sudoku input in each form is read, checked, hashed and stored, without running a job.

Rates are puzzles per CPU second, without start-up. Each form gets a new process, to measure its peak memory.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from measure import Line, run_benchmarks

from gridmill import generate

DISTINCT_PUZZLES = 10_000
READER_PROGRAM = """
import re, sys, time
from gridmill.families.sudoku.reader import SudokuText
from gridmill.inputs.options import ReadingOptions
from gridmill.inputs.spool import spooled
reader, options, began = SudokuText(), ReadingOptions(keep=sys.argv[2:]), time.process_time()
with spooled(sys.argv[1], reader, options) as spool:
    rate = spool.rows / (time.process_time() - began)
print(rate, re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""
# For each form: its header, how to write a puzzle, the columns to keep, and a divisor for --puzzles.
TEXT_FORMS: dict[str, tuple[str, Callable[[str], str], list[str], int]] = {
    "a clean list": ("", lambda puzzle: f"{puzzle}\n", [], 1),
    "a list with zeros and CRLF": ("# puzzles\r\n", lambda puzzle: puzzle.replace(".", "0") + "\r\n", [], 1),
    "CSV": ("puzzle,source\n", lambda puzzle: f"{puzzle},book\n", [], 1),
    "CSV, with --keep": ("puzzle,source\n", lambda puzzle: f"{puzzle},book\n", ["source"], 1),
    "JSON Lines": ("", lambda puzzle: f'{{"puzzle": "{puzzle}"}}\n', [], 10),
    "grids": ("", lambda puzzle: "".join(puzzle[i : i + 9] + "\n" for i in range(0, 81, 9)) + "\n", [], 100),
}


def read(options: argparse.Namespace) -> Iterator[Line]:
    column = generate("sudoku", n=DISTINCT_PUZZLES, engine="inline").to_arrow()["puzzle"]
    copies = options.puzzles // DISTINCT_PUZZLES
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input")
        pq.write_table(
            pa.table({"puzzle": pa.chunked_array(column.chunks * copies)}), path, use_dictionary=False
        )
        yield _timed("Parquet", path, [], options.repeats)
        for name, (header, written, keep, divisor) in TEXT_FORMS.items():
            with path.open("w", newline="") as file:
                file.writelines(
                    [header, *["".join(map(written, column.to_pylist()))] * max(copies // divisor, 1)]
                )
            yield _timed(name, path, keep, options.repeats)


def _timed(name: str, path: Path, keep: list[str], repeats: int) -> Line:
    runs = (
        subprocess.check_output([sys.executable, "-c", READER_PROGRAM, path, *keep]).split()
        for _ in range(repeats)
    )
    rate, kilobytes = sorted((float(rate), int(peak)) for rate, peak in runs)[repeats // 2]
    return Line(f"read {name}", rate, "", None, kilobytes << 10)


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--puzzles", type=int, default=1_000_000)


if __name__ == "__main__":
    run_benchmarks(__doc__, {"read": read}, add_options)
