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
FILL_SECONDS = 0.5  # of submitting, before results are taken in; which also bounds the input in flight


class Unit(ABC):
    """A small description of some work, as a frozen dataclass. Its fields must say all that it does."""

    kind: ClassVar[str]
    """Its name in `units.parquet` and in the journal's keys, which stays when the class is renamed."""

    @property
    @abstractmethod
    def order(self) -> tuple[Any, ...]:
        """Where its rows go, among those of its stage."""

    @property
    def interval(self) -> str:
        """What it covers, in a few words for `units.parquet`."""
        return ""

    @property
    def journal_key(self) -> str:
        values = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return _hash_of(f"{self.kind.capitalize()}({values})")


U = TypeVar("U", bound=Unit)
R = TypeVar("R", bound=Report)


class Stage(Protocol[U, R]):
    """Units that may run in any order. A resumed run calls these just as the first run did."""

    @property
    def reads_pieces(self) -> bool:
        """Whether its tasks read the rows of earlier stages, and so must see the folder."""

    def roots(self) -> Iterable[U]:
        """The first units, in order. They are drawn only as they are needed."""

    def task(self, unit: U) -> Task[R] | None:
        """The unit, ready to run; None if it is no longer needed."""

    def finish(self, unit: U, record: Record[R]) -> Iterable[U]:
        """Take in a unit's result, and return the units that follow from it."""


class _Childless(Generic[U, R]):
    """The stage behind `Scheduler.map`."""

    reads_pieces = True

    def __init__(self, units: Sequence[U], task: Callable[[U], Task[R]]) -> None:
        self._units = units
        self._task = task
        self.records: dict[U, Record[R]] = {}

    def roots(self) -> Iterable[U]:
        return self._units

    def task(self, unit: U) -> Task[R]:
        return self._task(unit)

    def finish(self, unit: U, record: Record[R]) -> Iterable[U]:
        self.records[unit] = record
        return ()


class Backlog(Generic[U]):
    """Units not yet finished. Children go before further roots, which keeps their number small."""

    def __init__(self, roots: Iterable[U]) -> None:
        self._roots: Iterator[U] = iter(roots)
        self._children: list[tuple[tuple[Any, ...], int, U]] = []
        self._arrivals = itertools.count()
        self.in_flight: dict[str, U] = {}

    def __len__(self) -> int:
        """Without the roots that are not yet drawn."""
        return len(self._children) + len(self.in_flight)

    def add(self, units: Iterable[U]) -> None:
        for unit in units:
            heapq.heappush(self._children, (unit.order, next(self._arrivals), unit))

    def take(self) -> U | None:
        return heapq.heappop(self._children)[2] if self._children else next(self._roots, None)


class Scheduler:
    """Past its `deadline`, by the `clock`, it stops; but only once it has gained something."""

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
        self._committed = clock()
        self._backlog: Backlog[Any] = Backlog(())
        self._units_by_worker: Counter[str] = Counter()
        self._recalled = self._performed = self._high_water = 0
        self._worker_seconds = 0.0
        self._verified: set[Piece] = set()

    def run(self, stage: Stage[U, R]) -> None:
        """Run a stage to its end and commit it. If that is cut short, commit what has finished."""
        executor = self._executor_for(reads_pieces=stage.reads_pieces)
        backlog = self._backlog = Backlog(stage.roots())
        try:
            while self._fill(stage, backlog, executor):
                for key, done in executor.collect():
                    if (unit := backlog.in_flight.pop(key, None)) is None:
                        continue  # left in flight by an attempt that met damage
                    if done is None:
                        backlog.add([unit])
                    else:
                        backlog.add(self._finish(stage, unit, self._journal.add(key, *done)))
                        self._performed += 1
                self._keep_time()
        except BaseException as error:
            if isinstance(error, StoreError) or not isinstance(error, Exception):
                self.site.folder.hurry()
            with contextlib.suppress(OSError, StoreError):  # the first error says more
                self.commit()
            raise
        self.commit()

    def map(self, units: Sequence[U], task: Callable[[U], Task[R]]) -> list[Record[R]]:
        """Run units that read earlier pieces and have no children. Returns their records, in order."""
        stage = _Childless(units, task)
        self.run(stage)
        return [stage.records[unit] for unit in units]

    def verify(self, pieces: Iterable[Piece]) -> None:
        """Check the hashes of those that an earlier run left, for pieces that nothing will read whole."""
        executor = self._executor_for(reads_pieces=True)
        waiting = [piece for piece in pieces if self._journal.inherits(piece) and piece not in self._verified]
        self._verified.update(waiting)
        in_flight: dict[str, Piece] = {}
        damage: list[str] = []
        while waiting or in_flight:
            while waiting and len(in_flight) < executor.slots():
                key = _hash_of(repr(waiting[-1]))
                in_flight[key] = waiting.pop()
                executor.submit(key, partial(_check, in_flight[key]))
            for key, done in executor.collect():
                if piece := in_flight.pop(key, None):
                    waiting += [] if done else [piece]
                    damage += cast(DamageReport, done.report)["damage"] if done else []
        if damage:
            raise DamagedWorkError(damage[0])

    def commit(self) -> None:
        self._journal.commit(self.standing())
        self._committed = self._clock()

    def standing(self) -> dict[str, object]:
        """How far the run has got, for `info`."""
        done = self._recalled + self._performed
        return {"time": time.time(), "done": done, "pending": len(self._backlog), **self.progress.standing()}

    def statistics(self) -> dict[str, object]:
        """How the run went, resumed parts included."""
        return {
            "engine": self.executor.engine,
            "workers": len(self._units_by_worker),
            "units": self._units_by_worker.total(),
            "units_resumed": self._recalled,
            "units_by_worker": sorted(self._units_by_worker.values(), reverse=True),
            "worker_seconds": round(self._worker_seconds, 3),
            "arena": {"cap": self.site.memory, "high_water": self._high_water},
        }

    def _executor_for(self, *, reads_pieces: bool) -> Executor:
        return InlineExecutor(self.site) if reads_pieces and not self.site.shared else self.executor

    def _fill(self, stage: Stage[U, R], backlog: Backlog[U], executor: Executor) -> bool:
        """Submit units, and take those that the journal has. False once none is left."""
        in_flight, slots, until = backlog.in_flight, executor.slots(), self._clock() + FILL_SECONDS
        while len(in_flight) < slots and (unit := backlog.take()) is not None:
            key = unit.journal_key
            if record := self._journal.recall(key):
                backlog.add(self._finish(stage, unit, record))
                self._recalled += 1
                self.progress.forget_rate()
            elif task := stage.task(unit):
                executor.submit(key, task)
                in_flight[key] = unit
                if self._clock() > until:
                    break
        return bool(in_flight)

    def _finish(self, stage: Stage[U, R], unit: U, record: Record[R]) -> Iterable[U]:
        self._units_by_worker[record.usage.worker] += 1
        self._worker_seconds += record.usage.seconds
        self._high_water = max(self._high_water, record.usage.high_water)
        self.log.add(unit.kind, unit.interval, record)
        return stage.finish(unit, record)

    def _keep_time(self) -> None:
        self.progress.show()
        if self._clock() > self._deadline and self._performed:
            standing = self.standing()
            raise TimeLimitError(f"stopped at the time limit, {standing['share']:.0%} done", standing)
        if self._clock() - self._committed > COMMIT_SECONDS or self._journal.pending_bytes > COMMIT_BYTES:
            self.commit()


def _hash_of(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


class DamageReport(TypedDict):
    damage: list[str]


def _check(piece: Piece, workspace: Workspace) -> Output[DamageReport]:
    try:
        read_bytes(workspace.folder, piece)
    except DamagedWorkError as error:
        return Output({"damage": [str(error)]})
    return Output({"damage": []})
