"""Decides which nodes may have work, and which tasks to send again. It knows nothing of Ray.

A task may be sent several times. Each time is an *attempt*, and the first result wins. The cluster chooses
where an attempt runs, so the driver only learns that when a node reports which attempts it has begun.
"""

from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Generic, NamedTuple, TypeVar

from gridmill.base.errors import JobError, log

# Silence is counted in surveys, not by the clock, so that a driver that was paused blames no node.
SILENT_SURVEYS = 5
FIRST_SILENT_SURVEYS = 8  # before its first answer, a node has to start a process
# A straggler has run for this many times as long as any recent task. Budgets double, so two is too few.
STRAGGLER_FACTOR = 3
MIN_STRAGGLER_SECONDS = 15.0
RECENT_SURVEYS = 30
CPUS_PER_COPY = 10  # limits the waste when all tasks are suddenly longer, as in a new stage

T = TypeVar("T")


class Node(NamedTuple):
    name: str
    cpus: int


class Nodes:
    """The nodes that have CPUs, by id, and which of them are silent or unfit."""

    def __init__(self) -> None:
        self.is_known = False
        self.alive: Mapping[str, Node] = {}
        self.silent: set[str] = set()
        self.usable: set[str] = set()
        self.cpus = 0
        self.avoided: frozenset[str] = frozenset()
        self._unfit: set[str] = set()
        self._heard: set[str] = set()
        self._missed: Counter[str] = Counter()

    def hear(self, node: str) -> None:
        self._heard.add(node)

    def update(self, alive: Mapping[str, Node], unanswered: Collection[str]) -> bool:
        """Take in a survey. True if attempts may be stranded, on a lost node or for want of any node."""
        self._missed = Counter({node: self._missed[node] + 1 for node in unanswered if node in alive})
        silent = {node for node, missed in self._missed.items() if missed >= self._patience(node)}
        for node in silent - self.silent:
            log.warning("node %s does not answer, and gets no work until it does", alive[node].name)
        for node in (self.silent - silent) & alive.keys():
            log.warning("node %s answers again", alive[node].name)
        before, is_first = self.usable, not self.is_known
        self.alive, self.silent, self.is_known = alive, silent, True
        self._recount()
        if not self.usable and (before or is_first):
            log.warning("the cluster has no CPUs to work on; waiting for a node to join")
        return bool(before - self.usable or (self.usable and not before))

    def exclude(self, node: str, problem: str) -> None:
        """Give an unfit node no more work."""
        if node in self.alive and node not in self._unfit:
            self._unfit.add(node)
            if self._unfit >= self.alive.keys():
                raise JobError(f"node {self.alive[node].name} {problem}")
            log.warning("node %s gets no work, as it %s", self.alive[node].name, problem)
            self._recount()

    def _patience(self, node: str) -> int:
        return SILENT_SURVEYS if node in self._heard else FIRST_SILENT_SURVEYS

    def _recount(self) -> None:
        self.usable = self.alive.keys() - self.silent - self._unfit
        self.cpus = sum(self.alive[node].cpus for node in self.usable)
        # A task that no node may run would fail, whereas one that waits for a silent node can be sent again.
        self.avoided = frozenset(self._unfit | self.silent if self.usable else self._unfit)


@dataclass(eq=False, slots=True)
class _Work(Generic[T]):
    key: str
    task: T
    attempts: int = 0
    """How many are out, other than abandoned ones."""


@dataclass(slots=True)
class _Attempt(Generic[T]):
    work: _Work[T]
    node: str | None = None
    began: float | None = None


class Dispatcher(Generic[T]):
    """`send` is given an attempt's number, its task, and the nodes to keep it from.

    The three ways in which an attempt can end each take its number, and cost the same however many are out.
    """

    def __init__(self, send: Callable[[int, T, frozenset[str]], None], workers: int | None) -> None:
        self.nodes = Nodes()
        self.first_wanted = 0
        """An attempt with a lower number need not begin, because it has been replaced."""
        self._send, self._workers = send, workers
        self._sent = 0
        self._unfinished: dict[str, _Work[T]] = {}
        self._out: dict[int, _Attempt[T]] = {}  # oldest first
        self._abandoned: dict[int, _Attempt[T]] = {}
        self._longest = deque([0.0], RECENT_SURVEYS)  # the longest task between each survey and the next

    @property
    def is_busy(self) -> bool:
        """True while any attempt is out that can be expected to end."""
        return bool(self._out)

    def submit(self, key: str, task: T) -> None:
        self._unfinished[key] = work = _Work(key, task)
        self._attempt(work, self.nodes.avoided)

    def drop_all(self) -> None:
        """Ignore whatever becomes of the tasks that have been submitted."""
        self._unfinished.clear()
        self.first_wanted = self._sent

    def succeeded(self, number: int, now: float) -> str | None:
        """The task's key, unless its result is no longer wanted."""
        attempt, is_abandoned = self._end(number)
        if not self._is_wanted(attempt.work):
            return None
        if attempt.began is not None and not is_abandoned:
            self._longest[-1] = max(self._longest[-1], now - attempt.began)
        return self._unfinished.pop(attempt.work.key).key

    def refused(self, number: int) -> str | None:
        """The task's key, if no other attempt is out for it, so that it must be submitted again."""
        work = self._end(number)[0].work
        return self._unfinished.pop(work.key).key if self._is_wanted(work) and not work.attempts else None

    def failed(self, number: int) -> bool:
        """True if the error counts. That of a late copy, or of a node that was cut off, does not."""
        attempt, is_abandoned = self._end(number)
        return self._is_wanted(attempt.work) and not is_abandoned

    def hear(self, node: str, begun: Iterable[int], now: float) -> None:
        """Take in a node's answer: the attempts that it has begun since its last one."""
        self.nodes.hear(node)
        for number in begun:
            if attempt := self._out.get(number):
                attempt.node, attempt.began = node, attempt.began or now

    def survey(self, alive: Mapping[str, Node], unanswered: Collection[str], now: float) -> None:
        """Take in the state of the nodes, and send again whatever it shows to be lost or late."""
        if self.nodes.update(alive, unanswered):
            self._replace_stranded()
        for attempt in islice(self._out.values(), self.nodes.cpus):  # a cluster begins with the oldest
            attempt.began = attempt.began or now
        self._copy_stragglers(now)
        if self._longest[-1]:
            self._longest.append(0.0)

    def _replace_stranded(self) -> None:
        """Replaces all that no usable node has begun: even a waiting attempt may wait for the lost node."""
        self.first_wanted = self._sent
        for number in [number for number, out in self._out.items() if out.node not in self.nodes.usable]:
            work = self._out[number].work
            self._abandoned[number] = self._end(number)[0]
            if self._is_wanted(work) and not work.attempts:
                self._attempt(work, self.nodes.avoided)

    def _copy_stragglers(self, now: float) -> None:
        wanted = [attempt for attempt in self._out.values() if self._is_wanted(attempt.work)]
        copies = len(wanted) - len(self._unfinished)
        room = min(self.nodes.cpus - len(self._out), 1 + self.nodes.cpus // CPUS_PER_COPY - copies)
        if self._workers:  # one more, or nothing could help a job whose workers are all stuck
            room = min(room, self._workers + 1 - len(wanted))
        due = now - max(MIN_STRAGGLER_SECONDS, STRAGGLER_FACTOR * max(self._longest))
        late = [one for one in wanted if one.work.attempts == 1 and (one.began or now) < due]
        for attempt in late[: max(room, 0)]:
            slow = {attempt.node} if attempt.node and len(self.nodes.usable) > 1 else set()
            self._attempt(attempt.work, self.nodes.avoided | slow)

    def _attempt(self, work: _Work[T], avoided: frozenset[str]) -> None:
        number, self._sent = self._sent, self._sent + 1
        self._out[number] = _Attempt(work)
        work.attempts += 1
        self._send(number, work.task, avoided)

    def _end(self, number: int) -> tuple[_Attempt[T], bool]:
        """Forgets an attempt. Returns it, and whether it had been abandoned."""
        if attempt := self._out.pop(number, None):
            attempt.work.attempts -= 1
            return attempt, False
        return self._abandoned.pop(number), True

    def _is_wanted(self, work: _Work[T]) -> bool:
        return self._unfinished.get(work.key) is work
