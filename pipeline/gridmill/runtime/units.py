"""Units of work, the stages that call for them, and the backlog of those that are unfinished."""

import hashlib
import heapq
import itertools
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar

from gridmill.runtime.worker import Task
from gridmill.store.journal import Record, Report
from gridmill.store.pieces import Piece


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
    def inputs(self) -> Iterable[Piece]:
        """The rows of earlier units that its task reads."""
        return ()

    def lengthened(self, concurrency: int) -> Self:
        """The unit to run in its place while so many can be in flight. Its key stays that of this one."""
        return self

    def divided(self, report: Any) -> Sequence[Any]:
        """Units to take its place when the earlier run that gave this report cannot be used.

        They should include that run's children, which a second run might not arrive at. With none, it reruns.
        """
        return ()

    @property
    def journal_key(self) -> str:
        values = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return hashlib.blake2b(f"{self.kind.title()}({values})".encode(), digest_size=16).hexdigest()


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


class Backlog(Generic[U]):
    """The unfinished units. Children are taken before further roots, which keeps the backlog small."""

    def __init__(self, roots: Iterable[U]) -> None:
        self._roots: Iterator[U] = iter(roots)
        self._children: list[tuple[tuple[Any, ...], int, U]] = []
        self._arrivals = itertools.count()
        self.in_flight: dict[str, tuple[U, int]] = {}
        """By its key: each unit, and the concurrency for which it was lengthened."""

    def __len__(self) -> int:
        """Does not count the roots that have not been taken yet."""
        return len(self._children) + len(self.in_flight)

    def add(self, units: Iterable[U]) -> None:
        for unit in units:
            heapq.heappush(self._children, (unit.order, next(self._arrivals), unit))

    def take(self) -> U | None:
        return heapq.heappop(self._children)[2] if self._children else next(self._roots, None)
