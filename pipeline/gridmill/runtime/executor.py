"""Where tasks run: the contract, and the executor that needs nothing but this process."""

from typing import Protocol

from gridmill.runtime.worker import Done, Site, Task
from gridmill.store.journal import Report


class Executor(Protocol):
    @property
    def engine(self) -> str:
        """`inline` or `ray`."""

    def slots(self) -> int:
        """How many tasks to keep in flight just now."""

    def submit(self, key: str, task: Task[Report]) -> None: ...

    def collect(self) -> list[tuple[str, Done | None]]:
        """Tasks that have finished, by key; with None, one that a node turned down.

        It waits for one, but may give up and return none.
        """

    def close(self) -> None:
        """Drop whatever is in flight, and end what this executor started."""


class InlineExecutor:
    engine = "inline"

    def __init__(self, site: Site) -> None:
        self._site = site
        self._waiting: list[tuple[str, Task[Report]]] = []

    def slots(self) -> int:
        return 1

    def submit(self, key: str, task: Task[Report]) -> None:
        self._waiting.append((key, task))

    def collect(self) -> list[tuple[str, Done | None]]:
        key, task = self._waiting.pop(0)
        return [(key, self._site.perform(task))]

    def close(self) -> None:
        self._waiting.clear()
