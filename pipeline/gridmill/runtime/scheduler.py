"""Keeps a bounded number of units in flight, earliest first, and journals each as it finishes."""

import contextlib
import hashlib
import heapq
import itertools
import math
import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, Generic, Protocol, TypedDict, TypeVar, cast

from gridmill.base.errors import DamagedWorkError, StoreError, TimeLimitError
from gridmill.runtime.executor import Executor, InlineExecutor
from gridmill.runtime.progress import Progress
from gridmill.runtime.worker import Output, Site, Task, Workspace
from gridmill.store.journal import Journal, Record, Report
from gridmill.store.pieces import Piece, read_bytes
from gridmill.store.unit_log import UnitLog

COMMIT_SECONDS = 1.0
COMMIT_BYTES = 16 << 20
FILL_SECONDS = 0.5  # the limit on submitting without collecting, which also bounds the input in flight


class Unit(ABC):
    """A small description of some work, as a frozen dataclass. Its fields must fully determine the result."""

    kind: ClassVar[str]
    """Its stored name, in `units.parquet` and the journal's keys. Keep it if the class is renamed."""

    @property
    @abstractmethod
    def order(self) -> tuple[Any, ...]:
        """A sort key: the position of its rows among those of its stage."""

    @property
    def interval(self) -> str:
        """What it covers, in a few words for `units.parquet`."""
        return ""

    @property
    def journal_key(self) -> str:
        values = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return _short_hash(f"{self.kind.capitalize()}({values})")


U = TypeVar("U", bound=Unit)
R = TypeVar("R", bound=Report)


class Stage(Protocol[U, R]):
    """A set of units that may run in any order. A resumed run calls these methods just as the first did."""

    @property
    def reads_pieces(self) -> bool:
        """True if its tasks read the rows of earlier stages, and so need access to the folder."""

    def roots(self) -> Iterable[U]:
        """The initial units, in order. The scheduler consumes them lazily."""

    def task(self, unit: U, /) -> Task[R] | None:
        """The task that runs a unit; None if its result has become unnecessary."""

    def finish(self, unit: U, record: Record[R]) -> Iterable[U]:
        """Accept a unit's result, and return its children: the further units that it calls for."""


@dataclass
class _MapStage(Generic[U, R]):
    """The stage behind `Scheduler.map`: a fixed list of units without children."""

    units: Sequence[U]
    task: Callable[[U], Task[R]]
    records: dict[U, Record[R]]
    reads_pieces = True

    def roots(self) -> Iterable[U]:
        return self.units

    def finish(self, unit: U, record: Record[R]) -> Iterable[U]:
        self.records[unit] = record
        return ()


class Backlog(Generic[U]):
    """The unfinished units. Children are taken before further roots, which keeps the backlog small."""

    def __init__(self, roots: Iterable[U]) -> None:
        self._roots: Iterator[U] = iter(roots)
        self._children: list[tuple[tuple[Any, ...], int, U]] = []
        self._arrivals = itertools.count()
        self.in_flight: dict[str, U] = {}

    def __len__(self) -> int:
        """Does not count the roots that have not been taken yet."""
        return len(self._children) + len(self.in_flight)

    def add(self, units: Iterable[U]) -> None:
        for unit in units:
            heapq.heappush(self._children, (unit.order, next(self._arrivals), unit))

    def take(self) -> U | None:
        return heapq.heappop(self._children)[2] if self._children else next(self._roots, None)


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

    def run(self, stage: Stage[U, R]) -> None:
        """Run a stage to its end and commit it. On an error or an interrupt, commit what has finished."""
        executor = self._executor_for(reads_pieces=stage.reads_pieces)
        backlog = self._backlog = Backlog(stage.roots())
        try:
            while self._fill(stage, backlog, executor):
                for key, done in executor.collect():
                    if (unit := backlog.in_flight.pop(key, None)) is None:
                        continue  # submitted by an earlier attempt, which found a damaged file
                    if done is None:
                        backlog.add([unit])
                    else:
                        backlog.add(self._account_for(stage, unit, self._journal.add(key, *done)))
                        self._performed += 1
                self._checkpoint()
        except BaseException as error:
            if isinstance(error, StoreError) or not isinstance(error, Exception):
                self.site.folder.fail_fast()
            with contextlib.suppress(OSError, StoreError):  # the original error is the one to report
                self.commit()
            raise
        self.commit()

    def map(self, units: Sequence[U], task: Callable[[U], Task[R]]) -> list[Record[R]]:
        """Run units that read earlier pieces and have no children. Returns their records, in order."""
        # The journal keeps one record for each unit, so one that ran twice would run again on every resume.
        self.run(_MapStage([unit for unit in units if unit not in self._mapped], task, self._mapped))
        return [self._mapped[unit] for unit in units]

    def verify(self, pieces: Iterable[Piece]) -> None:
        """Check the hashes of pieces left by an earlier run. Use it for pieces that no task reads in full."""
        executor = self._executor_for(reads_pieces=True)
        waiting = [piece for piece in pieces if self._journal.inherits(piece) and piece not in self._verified]
        self._verified.update(waiting)
        in_flight: dict[str, Piece] = {}
        damage: list[str] = []
        while waiting or in_flight:
            while waiting and len(in_flight) < executor.slots():
                key = _short_hash(repr(waiting[-1]))
                in_flight[key] = waiting.pop()
                executor.submit(key, partial(_check_piece, in_flight[key]))
            for key, done in executor.collect():
                if piece := in_flight.pop(key, None):
                    waiting += [] if done else [piece]
                    damage += cast(DamageReport, done.report)["damage"] if done else []
        if damage:
            raise DamagedWorkError(damage[0])

    def commit(self) -> None:
        self._journal.commit(self.standing())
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

    def _fill(self, stage: Stage[U, R], backlog: Backlog[U], executor: Executor) -> bool:
        """Fill the executor's slots, replaying units that the journal holds. False when the stage is done."""
        in_flight, slots, until = backlog.in_flight, executor.slots(), self._clock() + FILL_SECONDS
        while len(in_flight) < slots and (unit := backlog.take()) is not None:
            key = unit.journal_key
            if record := self._journal.recall(key):
                backlog.add(self._account_for(stage, unit, record))
                self._resumed += 1
                self.progress.forget_rate()
            elif task := stage.task(unit):
                executor.submit(key, task)
                in_flight[key] = unit
                if self._clock() > until:
                    break
        return bool(in_flight)

    def _account_for(self, stage: Stage[U, R], unit: U, record: Record[R]) -> Iterable[U]:
        self._units_by_worker[record.usage.worker] += 1
        self._worker_seconds += record.usage.seconds
        self._high_water = max(self._high_water, record.usage.high_water)
        self.log.add(unit.kind, unit.interval, record)
        return stage.finish(unit, record)

    def _checkpoint(self) -> None:
        self.progress.show()
        if self._clock() > self._deadline and self._performed:
            standing = self.standing()
            raise TimeLimitError(f"stopped at the time limit, {standing['share']:.0%} done", standing)
        if self._clock() - self._committed_at > COMMIT_SECONDS or self._journal.pending_bytes > COMMIT_BYTES:
            self.commit()


def _short_hash(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


class DamageReport(TypedDict):
    damage: list[str]


def _check_piece(piece: Piece, workspace: Workspace) -> Output[DamageReport]:
    try:
        read_bytes(workspace.folder, piece)
    except DamagedWorkError as error:
        return Output({"damage": [str(error)]})
    return Output({"damage": []})
