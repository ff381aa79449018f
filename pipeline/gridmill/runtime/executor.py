"""The interface for running tasks, and its simplest implementation, which runs them in this process."""

from typing import Protocol

from gridmill.runtime.worker import Done, Site, Task
from gridmill.store.journal import Report


class Executor(Protocol):
    @property
    def engine(self) -> str:
        """`inline` or `ray`."""

    def slots(self) -> int:
        """How many tasks should be in flight at the moment."""

    def submit(self, key: str, task: Task[Report]) -> None: ...

    def collect(self) -> list[tuple[str, Done | None]]:
        """The key and result of each finished task. The result is None if a node refused the task.

        It waits for a task to finish, but may time out and return an empty list. A task may run more than
        once, but its key is returned at most once for each `submit`.
        """

    def close(self) -> None:
        """Drop the tasks in flight, and stop anything that this executor started."""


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
