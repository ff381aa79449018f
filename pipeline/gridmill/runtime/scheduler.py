"""Keeps a bounded number of units in flight, in the backlog's order, and journals each as it finishes."""

import contextlib
import math
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypedDict

from gridmill.base.errors import DamagedWorkError, LostWorkError, StoreError, TimeLimitError
from gridmill.runtime.executor import Executor, InlineExecutor
from gridmill.runtime.progress import Progress
from gridmill.runtime.units import Backlog, R, Stage, U
from gridmill.runtime.worker import NoReport, Output, Site, Task, Workspace
from gridmill.store.journal import Journal, Record
from gridmill.store.pieces import Piece, check
from gridmill.store.unit_log import UnitLog

COMMIT_SECONDS = 1.0
COMMIT_BYTES = 16 << 20
LARGE_CLUSTER = 128  # tasks in flight
DELETES_PER_TASK = 500
FILL_SECONDS = 0.5  # the limit on submitting without collecting, which also bounds the input in flight


@dataclass
class _MapStage(Generic[U, R]):
    """The stage behind `Scheduler.map`: a fixed list of units without children."""

    units: Sequence[U]
    task: Callable[[U], Task[R]]
    records: dict[U, Record[R]]
    readers: Counter[Piece]
    """For each piece that is to be freed, the number of unfinished units that read it."""
    journal: Journal
    reads_pieces: bool

    def roots(self) -> Iterable[U]:
        return self.units

    def finish(self, unit: U, record: Record[R]) -> Iterable[U]:
        self.records[unit] = record
        for piece in filter(self.readers.__contains__, unit.inputs):
            self.readers[piece] -= 1
            if not self.readers[piece]:
                self.journal.free(piece)
        return ()


class Scheduler:
    """Runs stages. It stops once `clock` passes `deadline`, but not before it has finished a new unit."""

    def __init__(
        self,
        executor: Executor,
        site: Site,
        journal: Journal,
        progress: Progress,
        deadline: float = math.inf,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.executor = executor
        self.site = site
        self.progress = progress
        self.log = UnitLog()
        self._journal = journal
        self._deadline, self._clock = deadline, clock
        self._committed_at = clock()
        self._backlog: Backlog[Any] = Backlog(())
        self._units_by_worker: Counter[str] = Counter()
        self._resumed = self._performed = self._high_water = 0
        self._worker_seconds = 0.0
        self._verified: set[Piece] = set()
        self._mapped: dict[Any, Record[Any]] = {}
        self._saving: Callable[[], list[str]] = list  # waits for the last commit, and returns what it emptied
        self._deletions: set[str] = set()  # the keys of the tasks in flight that delete freed files

    def run(self, stage: Stage[U, R], at_once: float = math.inf) -> None:
        """Run a stage to its end and commit it. On an error or an interrupt, commit what has finished."""
        executor = self._executor_for(reads_pieces=stage.reads_pieces)
        # Without -o no work is kept, and its only use is in rows that come out in order.
        backlog = self._backlog = Backlog(stage.roots(), favours_first=not self.site.shared)
        try:
            while self._fill(stage, backlog, executor, at_once - len(self._deletions)) or self._deletions:
                for key, done in executor.collect():
                    self._deletions.discard(key)
                    if key not in backlog.in_flight:
                        continue  # not a unit, or submitted by an earlier attempt that found a damaged file
                    unit, concurrency = backlog.in_flight.pop(key)
                    if done is None:
                        backlog.add(unit)
                    else:
                        record = self._journal.add(
                            key, *done[:2], done.usage._replace(concurrency=concurrency)
                        )
                        self._queue(stage, self._account_for(stage, unit, record))
                        self._performed += 1
                self._checkpoint(executor)
        except BaseException as error:
            if isinstance(error, StoreError) or not isinstance(error, Exception):
                self.site.folder.fail_fast()
            with contextlib.suppress(OSError, StoreError):  # the original error is the one to report
                self._journal.commit(self.standing()).save()
                if isinstance(error, Exception):  # the job may restart, and read the journal
                    self._saving()
            raise
        self.commit()

    def replay(self, stage: Stage[U, R]) -> None:
        """Give the stage every result that the journal holds for it. Nothing is run, and nothing written."""
        self._queue(stage, stage.roots())

    def map(
        self,
        units: Sequence[U],
        task: Callable[[U], Task[R]],
        frees: Iterable[Piece] = (),
        at_once: float = math.inf,
        reads_pieces: bool = True,
    ) -> list[Record[R]]:
        """Run units that have no children, and may read earlier pieces. Returns their records, in order.

        Each piece of `frees` is freed as soon as all the units that have it among their `inputs` are done.
        """
        # The journal keeps one record for each unit, so one that ran twice would run again on every resume.
        fresh = [unit for unit in dict.fromkeys(units) if unit not in self._mapped]
        if self._journal.lost:
            to_run = (unit for unit in fresh if not self._journal.usable(unit.journal_key))
            self.require(piece for unit in to_run for piece in unit.inputs)
        unneeded = set(frees)
        readers = Counter(piece for unit in fresh for piece in unit.inputs if piece in unneeded)
        self.free(unneeded - readers.keys())
        self.run(_MapStage(fresh, task, self._mapped, readers, self._journal, reads_pieces), at_once)
        return [self._mapped[unit] for unit in units]

    @property
    def live_pieces(self) -> set[Piece]:
        """The rows of all finished units, but for those that are freed."""
        return self._journal.live

    def free(self, pieces: Iterable[Piece]) -> None:
        """Give up pieces that no later unit reads. Their files are deleted after the next commit."""
        for piece in pieces:
            self._journal.free(piece)

    def require(self, pieces: Iterable[Piece]) -> None:
        """Restart the job if any of these has been recalled without its file."""
        if lost := self._journal.lost.intersection(pieces):
            raise LostWorkError(f"{self.site.folder}/{min(lost).file} has gone", lost)

    def verify(self, pieces: Iterable[Piece]) -> None:
        """Check the hashes of pieces left by an earlier run. Use it for pieces that no task reads in full."""
        executor = self._executor_for(reads_pieces=True)
        waiting = [piece for piece in pieces if self._journal.inherits(piece) and piece not in self._verified]
        self._verified.update(waiting)
        in_flight: dict[str, Piece] = {}
        damaged: list[Piece] = []
        while waiting or in_flight:
            while waiting and len(in_flight) < executor.slots():
                key = uuid.uuid4().hex
                in_flight[key] = waiting.pop()
                executor.submit(key, partial(_check_piece, in_flight[key]))
            for key, done in executor.collect():
                if piece := in_flight.pop(key, None):
                    waiting += [] if done else [piece]
                    damaged += [piece] if done and done.report["is_damaged"] else []
        if damaged:
            raise DamagedWorkError(f"{self.site.folder}/{damaged[0].file} was damaged", damaged)

    def commit(self, executor: Executor | None = None) -> None:
        """Save the finished units, and delete the freed files.

        Given a large cluster, the driver does not wait for the store, and lets the workers help to delete.
        """
        wait_for_last, self._saving = self._saving, list
        files, save = wait_for_last(), self._journal.commit(self.standing()).save
        if executor and executor.slots() >= LARGE_CLUSTER:
            self._saving = self.site.folder.in_background(save)
            if not self._backlog:  # the stage is ending, and its last commit would leave these to the driver
                files, self._saving = files + self._saving(), list
            for start in range(0, len(files), DELETES_PER_TASK):
                self._deletions.add(key := uuid.uuid4().hex)
                executor.submit(key, partial(_delete_files, files[start : start + DELETES_PER_TASK]))
        else:
            self.site.folder.map(self.site.folder.delete, files + save())
        self._committed_at = self._clock()

    def standing(self) -> dict[str, object]:
        """How far the run has got, for `info`."""
        done = self._resumed + self._performed
        return {"time": time.time(), "done": done, "pending": len(self._backlog), **self.progress.standing()}

    def statistics(self) -> dict[str, object]:
        """Figures about the run for the manifest. They include units that an earlier run finished."""
        return {
            "engine": self.executor.engine,
            "workers": len(self._units_by_worker),
            "units": self._units_by_worker.total(),
            "units_resumed": self._resumed,
            "units_by_worker": sorted(self._units_by_worker.values(), reverse=True),
            "worker_seconds": round(self._worker_seconds, 3),
            "arena": {"cap": self.site.memory, "high_water": self._high_water},
        }

    def _executor_for(self, *, reads_pieces: bool) -> Executor:
        return InlineExecutor(self.site) if reads_pieces and not self.site.shared else self.executor

    def _fill(self, stage: Stage[U, R], backlog: Backlog[U], executor: Executor, at_once: float) -> bool:
        """Fill the executor's slots, replaying units that the journal holds. False when the stage is done."""
        in_flight, until = backlog.in_flight, self._clock() + FILL_SECONDS
        slots = max(min(executor.slots(), at_once), 1)
        while len(in_flight) < slots and (unit := backlog.take()) is not None:
            if (successors := self._recall(stage, unit)) is not None:
                self._queue(stage, successors)
                continue
            # A unit that runs again gets the same budget, so that it has the same rows and children.
            earlier = self._journal.earlier(key := unit.journal_key)
            concurrency = earlier.usage.concurrency if earlier else min(len(backlog), int(slots))
            if task := stage.task(unit.lengthened(concurrency)):
                executor.submit(key, task)
                in_flight[key] = unit, concurrency
                if self._clock() > until:
                    break
        return bool(in_flight)

    def _queue(self, stage: Stage[U, R], units: Iterable[U]) -> None:
        """Add units to the backlog. Those in the journal do not wait for a slot, but are replayed now."""
        stack = [*units][::-1]
        while stack:
            if (successors := self._recall(stage, unit := stack.pop())) is None:
                self._backlog.add(unit)
            else:
                stack += [*successors][::-1]

    def _recall(self, stage: Stage[U, R], unit: U) -> Iterable[U] | None:
        """The units that follow from an earlier run of this one. None if it has to run itself."""
        if record := self._journal.recall(key := unit.journal_key):
            children = self._account_for(stage, unit, record)
            self._resumed += 1
            self.progress.forget_rate()
            return children
        if (earlier := self._journal.earlier(key)) and not self._journal.holds(earlier):
            return unit.lengthened(earlier.usage.concurrency).divided(earlier.report) or None
        return None

    def _account_for(self, stage: Stage[U, R], unit: U, record: Record[R]) -> Iterable[U]:
        self._units_by_worker[record.usage.worker] += 1
        self._worker_seconds += record.usage.seconds
        self._high_water = max(self._high_water, record.usage.high_water)
        self.log.add(unit.kind, unit.interval, record)
        self._backlog.charge(as_run := unit.lengthened(record.usage.concurrency))
        return stage.finish(as_run, record)

    def _checkpoint(self, executor: Executor) -> None:
        self.progress.show()
        if self._clock() > self._deadline and self._performed:
            raise TimeLimitError(f"stopped at the time limit, {self.progress.summary()}", self.standing())
        unsaved = self._journal.pending_bytes + self._journal.freed_bytes
        if self._clock() - self._committed_at > COMMIT_SECONDS or unsaved > COMMIT_BYTES:
            self.commit(executor if self.site.shared else None)


class DamageReport(TypedDict):
    is_damaged: bool


def _check_piece(piece: Piece, workspace: Workspace) -> Output[DamageReport]:
    try:
        check(workspace.folder, piece)
    except DamagedWorkError:
        return Output({"is_damaged": True})
    return Output({"is_damaged": False})


def _delete_files(files: list[str], workspace: Workspace) -> Output[NoReport]:
    workspace.folder.map(workspace.folder.delete, files)
    return Output({})
