"""Units of work, the stages that call for them, and the backlog of those that are unfinished."""

import hashlib
import heapq
import itertools
from abc import ABC, abstractmethod
from collections import Counter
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

    @property
    def backlog_group(self) -> int | None:
        """Set if it continues long work, such as one hard puzzle. See `Backlog`."""
        return None

    @property
    def cost(self) -> int:
        """Its budget, by which groups take turns."""
        return 0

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
    """The unfinished units. Children are taken before further roots, which keeps the backlog small.

    Units of a group come after both. A group's turn lasts until its cost so far passes a power of two, and
    the next turn goes to the earliest of the cheapest groups. So short work ends first, wherever it stands.

    With `favours_first`, the earliest group also gets as much work as all others together, so that results
    keep coming in their order.
    """

    def __init__(self, roots: Iterable[U], *, favours_first: bool = False) -> None:
        self._roots: Iterator[U] = iter(roots)
        self._queues: dict[int | None, list[tuple[tuple[Any, ...], int, U]]] = {}  # a heap for each group
        self._turns: list[tuple[int, int]] = []  # a heap of groups by level, brought up to date lazily
        self._has_turn: set[int] = set()  # the groups in that heap
        self._favoured: list[int] | None = [] if favours_first else None  # a heap of groups by number
        self._credit = 0  # what the earliest group may spend out of turn
        self._costs: Counter[int] = Counter()
        self._queued = 0
        self._arrivals = itertools.count()
        self.in_flight: dict[str, tuple[U, int]] = {}
        """By its key: each unit, and the concurrency for which it was lengthened."""

    def __len__(self) -> int:
        """Does not count the roots that have not been taken yet."""
        return self._queued + len(self.in_flight)

    def add(self, unit: U) -> None:
        if (group := unit.backlog_group) is not None and group not in self._queues:
            if group not in self._has_turn:
                self._has_turn.add(group)
                heapq.heappush(self._turns, (self._level_of(group), group))
            if self._favoured is not None:
                heapq.heappush(self._favoured, group)
        heapq.heappush(self._queues.setdefault(group, []), (unit.order, next(self._arrivals), unit))
        self._queued += 1

    def charge(self, unit: U) -> None:
        """Count a finished unit against its group."""
        if unit.backlog_group is not None:
            self._costs[unit.backlog_group] += unit.cost

    def take(self) -> U | None:
        if (first := self._first_group()) is not None and self._queues[first][0][2].cost <= self._credit:
            unit = self._take_from(first)
            self._credit -= unit.cost
            return unit
        in_turn = self._take_in_turn()
        if in_turn is not None and first not in (None, in_turn.backlog_group):
            self._credit += in_turn.cost
        return in_turn

    def _first_group(self) -> int | None:
        while self._favoured and self._favoured[0] not in self._queues:
            heapq.heappop(self._favoured)
        return self._favoured[0] if self._favoured else None

    def _take_in_turn(self) -> U | None:
        if None in self._queues:
            return self._take_from(None)
        if (root := next(self._roots, None)) is not None:
            return root
        while self._turns:
            level, group = self._turns[0]
            if group not in self._queues:
                self._has_turn.remove(heapq.heappop(self._turns)[1])
            elif level != self._level_of(group):
                heapq.heapreplace(self._turns, (self._level_of(group), group))
            else:
                return self._take_from(group)
        return None

    def _level_of(self, group: int) -> int:
        return self._costs[group].bit_length()

    def _take_from(self, group: int | None) -> U:
        unit = heapq.heappop(self._queues[group])[2]
        if not self._queues[group]:
            del self._queues[group]
        self._queued -= 1
        return unit
