"""Chooses the executor that `--engine` asks for."""

import os
import time
from collections.abc import Callable

from gridmill.base.options import RunOptions
from gridmill.runtime.executor import Executor, InlineExecutor
from gridmill.runtime.progress import Progress
from gridmill.runtime.ray_executor import RayExecutor, pinned_cpus
from gridmill.runtime.worker import Done, Site, Task
from gridmill.store.journal import Report

# Starting and stopping Ray takes about three seconds, which two workers win back on seven of work.
INLINE_SECONDS = 2.0
WORTH_RAY_SECONDS = 7.0


def executor_for(options: RunOptions, site: Site, progress: Progress) -> Executor:
    address = options.address or os.environ.get("RAY_ADDRESS")

    def start_ray() -> Executor:
        executor = RayExecutor(site, address, options.workers)
        progress.forget_rate()
        return executor

    if options.engine == "ray" or (address and options.engine == "auto"):
        return start_ray()
    if options.engine == "inline" or (options.workers or pinned_cpus() or os.cpu_count()) == 1:
        return InlineExecutor(site)
    return AutoExecutor(InlineExecutor(site), start_ray, progress.seconds_left)


class AutoExecutor:
    """Runs inline at first, and moves to Ray between two tasks once the job has proved long."""

    def __init__(
        self, inline: Executor, start_ray: Callable[[], Executor], seconds_left: Callable[[], float]
    ) -> None:
        self._current = inline
        self._start_ray = start_ray
        self._seconds_left = seconds_left
        self._began = time.monotonic()

    @property
    def engine(self) -> str:
        return self._current.engine

    def slots(self) -> int:
        return self._current.slots()

    def submit(self, key: str, task: Task[Report]) -> None:
        if self.engine == "inline" and self._has_proved_long():
            self._current = self._start_ray()  # inline has one slot, so nothing is in flight
        self._current.submit(key, task)

    def _has_proved_long(self) -> bool:
        elapsed, left = time.monotonic() - self._began, self._seconds_left()
        # A lopsided tree can look nearly done for hours, so the time it has taken counts too.
        return elapsed > INLINE_SECONDS and left > 0 and max(left, elapsed / 2) > WORTH_RAY_SECONDS

    def collect(self) -> list[tuple[str, Done | None]]:
        return self._current.collect()

    def close(self) -> None:
        self._current.close()
