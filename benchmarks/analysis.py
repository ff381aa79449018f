"""Measures the time and memory that `info`, `report` and the streaming exports take on a large dataset.

python benchmarks/analysis.py [--rows N] [--datasets NAME ...] [--only COMMAND ...] [--folder DIR]
"""

import argparse
import contextlib
import json
import shutil
import sys
import tempfile
from pathlib import Path

from measure import cost_of, hardware
from rich import box
from rich.console import Console
from rich.table import Table

GRIDMILL = [sys.executable, "-m", "gridmill"]
DISTINCT_PUZZLES = 250_000
COMMANDS = ["info", "report", "txt", "csv", "jsonl", "npz", "hrm", "verl"]
FORMATS_NEEDING_PUZZLES = {"hrm", "verl"}


def run_job(job: list[object], dataset: Path) -> None:
    cost_of([*GRIDMILL, *job, "--engine", "inline", "-o", dataset])


def make_enumerated(rows: int, dataset: Path) -> None:
    run_job(["enumerate", "sudoku", "." * 81, "--limit", rows], dataset)


def make_generated(rows: int, dataset: Path) -> None:
    """Minimal 9x9 puzzles. Making them all would take minutes, so the same files are linked many times."""
    run_job(["generate", "sudoku", "-n", min(rows, DISTINCT_PUZZLES)], dataset)
    manifest = json.loads((dataset / "manifest.json").read_text())
    for file in manifest["files"] * (rows // DISTINCT_PUZZLES - 1):
        path = f"data/part-{len(manifest['files']):05}.parquet"
        (dataset / path).hardlink_to(dataset / file["path"])
        manifest["files"].append(file | {"path": path})
    totals = {name: sum(file[name] for file in manifest["files"]) for name in ("rows", "bytes")}
    manifest["totals"] |= totals | {"status": {"unique": totals["rows"]}}
    (dataset / "manifest.json").write_text(json.dumps(manifest))


DATASETS = {"enumerate": make_enumerated, "generate": make_generated}


def arguments_for(command: str, dataset: Path, out: Path) -> list[object]:
    if command == "info":
        return [command, dataset]
    if command == "report":
        return [command, dataset, "-o", out]
    return ["export", dataset, "--format", command, "-o", out]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--datasets", nargs="+", choices=DATASETS, default=list(DATASETS))
    parser.add_argument("--only", nargs="+", choices=COMMANDS, default=COMMANDS)
    parser.add_argument("--folder", type=Path, help="keep the datasets here, for another run")
    options = parser.parse_args()
    table = Table("Dataset", "Command", "Seconds", "CPU seconds", "Peak MB", box=box.MARKDOWN)
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.datasets:
            dataset, out = (options.folder or Path(scratch)) / f"{name}-{options.rows}", Path(scratch, "out")
            if not dataset.exists():
                DATASETS[name](options.rows, dataset)
            for command in options.only:
                if command in FORMATS_NEEDING_PUZZLES and name == "enumerate":
                    continue
                cost = cost_of([*GRIDMILL, *arguments_for(command, dataset, out)])
                print(f"measured: {name}, {command}: {cost}", file=sys.stderr)
                table.add_row(
                    name, command, f"{cost.wall:.1f}", f"{cost.cpu:.1f}", str(cost.peak_bytes >> 20)
                )
                with contextlib.suppress(FileNotFoundError):
                    shutil.rmtree(out) if out.is_dir() else out.unlink()
    Console(width=160).print(table)
    print(f"{options.rows:,} rows; {hardware()}")


if __name__ == "__main__":
    main()
