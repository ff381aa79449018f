"""Counts what de-duplication costs at sizes too large to run: opens, bytes, disk and the driver's time.

It runs the real `generate`, with the real scheduler and journal, but its tasks only pretend. Each returns a
stand-in piece of the size that real rows would have, and is charged for all that its unit says it reads.
Three candidates of the last large round are made to lose, so that a top-up of four follows.
"""

import argparse
import itertools
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from rich import box
from rich.console import Console
from rich.table import Table

from gridmill.jobs.generate.job import generate
from gridmill.jobs.generate.output_files import OutputFile
from gridmill.jobs.generate.stops import Stop
from gridmill.jobs.generate.streams import Span
from gridmill.jobs.job import Context
from gridmill.jobs.keys import runs
from gridmill.jobs.keys.dedupe import Sift
from gridmill.jobs.keys.runs import HIGHEST, LOWEST, Slices
from gridmill.jobs.keys.sorting import Merge, Sort
from gridmill.jobs.request import Request
from gridmill.runtime.progress import Progress
from gridmill.runtime.scheduler import Scheduler
from gridmill.runtime.shipping import Shipper
from gridmill.runtime.units import Unit
from gridmill.runtime.worker import Done, Site, Task
from gridmill.store.disk import DiskFolder
from gridmill.store.journal import SEGMENTS, Journal, Report, Usage
from gridmill.store.pieces import PARTS, Encoded, Piece

ROW_BYTES, ROW_TICKS = 68, 25_000  # of a minimal 9x9 Sudoku
FOOTER_BYTES = 64 << 10  # pyarrow reads this much from the end of each file that it opens
LOSERS = 3
ROUNDS, TOP_UP, FILES = "the rounds", "the top-up", "the files"


def bytes_per_key() -> float:
    """Measured on a real piece of a run."""
    keys = np.random.default_rng(0).integers(LOWEST, HIGHEST, runs.KEYS_PER_TASK)
    piece = runs.write(np.stack([keys, np.arange(len(keys))])).rows
    return len(piece.data) / piece.rows


class StandInFolder(DiskFolder):
    """Holds a real journal, and only the sizes of the parts."""

    def __init__(self, root: Path) -> None:
        super().__init__(root, durable=False)
        self.make(SEGMENTS)
        self._parts: dict[str, tuple[int, bool]] = {}
        self._numbers = itertools.count()
        self.stored = self.stored_keys = self.peak = self.peak_keys = 0

    def add(self, rows: int, row_bytes: float, *, is_keys: bool) -> Piece:
        number, size = next(self._numbers), round(rows * row_bytes)
        piece = Piece(f"{PARTS}/{number:032x}.parquet", 0, size, rows, f"{number:064x}")
        self._parts[piece.file] = size, is_keys
        self._grow(size, is_keys)
        return piece

    def delete(self, name: str) -> None:
        size, is_keys = self._parts.pop(name, (0, False))
        self._grow(-size, is_keys)

    def free_bytes(self) -> int:
        return 1 << 60

    def _grow(self, size: int, is_keys: bool) -> None:
        self.stored += size
        self.stored_keys += size * is_keys
        self.peak, self.peak_keys = max(self.peak, self.stored), max(self.peak_keys, self.stored_keys)


class StandInExecutor:
    """All tasks in flight finish together, which is the worst case for the disk."""

    engine = "simulated"

    def __init__(self, site: Site, rows: int, slots: int) -> None:
        self._site, self._folder, self._rows, self._slots = site, site.folder, rows, slots
        self._key_bytes, self._random = bytes_per_key(), np.random.default_rng(0)
        self._key_ranges: dict[Piece, tuple[int, int]] = {}
        self._finished: list[tuple[str, Done]] = []
        self._made, self._has_lost, self._phase = 0, False, ROUNDS
        self._shipper, self._since = Shipper(lambda supply: supply), time.process_time()
        self.costs: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def slots(self) -> int:
        return self._slots

    def submit(self, key: str, task: Task) -> None:
        shipped = len(self._shipper.pack(task).pickled)
        owners = [*getattr(task, "args", ()), getattr(getattr(task, "func", task), "__self__", None)]
        unit = next((owner for owner in owners if isinstance(owner, Unit)), None)
        if isinstance(unit, OutputFile):
            self._phase = FILES
        elif isinstance(unit, Span) and self._has_lost:
            self._phase = TOP_UP
        self._charge(driver=time.process_time() - self._since)
        if unit is None or (isinstance(unit, Span) and unit.first == 0):
            done = self._site.perform(task)  # a deletion, or the candidate that gives the schema
            self._made += unit is not None
        else:
            done = Done(*self._pretend(unit), Usage("", 0, 0, 0, {}))
        if unit and not isinstance(unit, Span):
            written = done.rows.size if isinstance(done.rows, Piece) else 0
            self._charge(tasks=1, opens=len(list(unit.inputs)), written=written, shipped=shipped)
        self._finished.append((key, done))
        self._since = time.process_time()

    def collect(self) -> list[tuple[str, Done]]:
        finished, self._finished = self._finished, []
        return finished

    def close(self) -> None:
        self._charge(driver=time.process_time() - self._since)

    def _charge(self, **costs: float) -> None:
        self.costs[self._phase].update(costs)

    def _pretend(self, unit: Unit) -> tuple[Report, Piece | Encoded | None]:
        match unit:
            case Span():
                self._made += (rows := unit.end - unit.first)
                report = {"tried": rows, "accepted": [rows], "written": [rows], "ticks": rows * ROW_TICKS}
                return report | {"nearest": None}, self._folder.add(rows, ROW_BYTES, is_keys=False)
            case Sort():
                self._charge(candidates=sum(piece.size for piece in unit.pieces))
                report, piece = self._run_piece(sum(piece.rows for piece in unit.pieces), LOWEST, HIGHEST)
                if unit.lists_keys:
                    report["keys"] = runs.as_text(np.sort(self._random.integers(LOWEST, HIGHEST, piece.rows)))
                return report, piece
            case Merge():
                self._dip(unit.slices)
                low, high, rows = unit.span.after[0], unit.span.last[0], 0.0
                for piece, _ in unit.slices:
                    start, end = self._key_ranges[piece]
                    rows += piece.rows * max(min(end, high) - max(start, low), 0) / (end - start)
                return self._run_piece(max(round(rows), 1), low, high)
            case Sift():
                self._dip(unit.new + unit.old)
                if self._has_lost or self._made < self._rows:
                    return {"marks": ""}, None
                self._has_lost = True
                losers = runs.write(np.arange(LOSERS) + np.array([[self._rows - LOSERS], [0]]))
                return losers.report | {"classes": [LOSERS]}, losers.rows
            case Stop():
                self._charge(candidates=sum(piece.size for piece in unit.inputs))
                return {"number": self._made}, None
            case OutputFile():
                self._charge(candidates=sum(piece.size for piece in unit.inputs))
                return {}, self._folder.add(unit.rows, ROW_BYTES, is_keys=False)
        raise NotImplementedError(unit.kind)

    def _dip(self, slices: Slices) -> None:
        for piece, groups in slices:
            size = len(groups) * runs.KEYS_PER_ROW_GROUP * self._key_bytes + FOOTER_BYTES
            self._charge(keys=min(size, piece.size))

    def _run_piece(self, rows: int, low: int, high: int) -> tuple[dict[str, object], Piece]:
        """A piece whose keys are spread evenly over a range."""
        piece = self._folder.add(rows, self._key_bytes, is_keys=True)
        self._key_ranges[piece] = low, high
        ends = [*range(runs.KEYS_PER_ROW_GROUP, rows, runs.KEYS_PER_ROW_GROUP), rows]
        lasts = [low + (high - low) * end // (rows + 1) for end in ends]
        return {"marks": runs.as_text(np.array([lasts, [len(self._key_ranges)] * len(lasts)]))}, piece


def simulate(rows: int, slots: int) -> tuple[dict[str, Counter[str]], StandInFolder]:
    """The costs of each phase, but for making the candidates, and the folder with its peak sizes."""
    request = Request.of("generate", "sudoku", {"n": rows})
    with tempfile.TemporaryDirectory() as temporary:
        site = Site(folder := StandInFolder(Path(temporary)), request.options.memory)
        executor = StandInExecutor(site, rows, slots)
        scheduler = Scheduler(executor, site, Journal(folder), Progress("", "", visible=False))
        generate(
            Context(request.family, request.options, request.family_options, None, [], {}, scheduler, print)
        )
        executor.close()
    return executor.costs, folder


def _lines(rows: int, slots: int) -> Iterator[list[str]]:
    costs, folder = simulate(rows, slots)
    for phase, cost in costs.items():
        peak = {ROUNDS: folder.peak_keys, FILES: folder.peak}.get(phase)
        yield [
            f"{rows:.0e}",
            phase,
            *(f"{cost[name]:,}" for name in ("tasks", "opens")),
            *(f"{cost[name] / 1e6:,.2f}" for name in ("candidates", "keys", "written", "shipped")),
            f"{cost['driver']:.2f}",
            f"{peak / 1e6:,.0f} ({peak / rows / ROW_BYTES:.0%})" if peak else "",
        ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", type=float, default=[1e8, 1e9, 1e10])
    parser.add_argument("--slots", type=int, default=2000, help="how many tasks may be in flight")
    arguments = parser.parse_args()
    headings = ("Rows", "Phase", "Tasks", "Opens", "Candidates read, MB", "Keys read, MB", "Written, MB")
    table = Table(*headings, "Tasks pickled, MB", "Driver, s", "Peak stored, MB", box=box.MARKDOWN)
    for size in arguments.rows:
        for line in _lines(int(size), arguments.slots):
            table.add_row(*line)
    Console(width=170).print(table)
    print("The peak of the rounds counts only keys, and that of the files counts every part.")
    print("The driver's time in the rounds includes scheduling the units that make the candidates.")
