"""Workers and an object store that exist only as times on a clock."""

import contextlib
import heapq
import itertools
import time
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any

from gridmill.runtime.ray_executor import TASKS_PER_CPU
from gridmill.runtime.worker import Done, Site, Task
from gridmill.store.folder import RUN, Folder
from gridmill.store.journal import Report
from gridmill.store.pieces import PARTS
from gridmill.store.s3 import PARALLEL_REQUESTS

FETCH_SECONDS = 0.005  # for a worker to fetch its next task
REQUEST_SECONDS = 0.05
REQUEST_CPU_SECONDS = 0.002  # of that time; threads cannot overlap it
REQUEST_BYTES_PER_SECOND = 100e6
NAMES_PER_REQUEST = 1000  # in a listing


class Clock:
    """One machine's time. It advances by what the machine waits for, and by real CPU time where asked."""

    def __init__(self) -> None:
        self._waited = 0.0
        self._since: float | None = None

    def __call__(self) -> float:
        return self._waited + (0 if self._since is None else time.process_time() - self._since)

    def wait(self, seconds: float) -> None:
        self._waited += seconds

    @contextlib.contextmanager
    def counting_cpu(self, counts: bool = True) -> Iterator[None]:
        counted = self._since is not None
        self._waited, self._since = self(), time.process_time() if counts else None
        yield
        self._waited, self._since = self(), time.process_time() if counted else None


class SimulatedStore(Folder):
    """Keeps only the sizes of its files. Every request takes time on the clock of whoever makes it."""

    root = "simulated"
    can_fill_up = False

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.requests = 0
        self.sizes: dict[str, int] = {}

    def request(self, size: int = 0, count: int = 1) -> None:
        self.requests += count
        self.clock.wait(count * REQUEST_SECONDS + size / REQUEST_BYTES_PER_SECOND)

    def listing(self, folder: str = "") -> dict[str, int | None]:
        paths = ((path.rpartition("/"), size) for path, size in self.sizes.items())
        found = {name: size for (parent, _, name), size in paths if parent == folder}
        self.request(count=1 + len(found) // NAMES_PER_REQUEST)
        return found

    def size(self, name: str) -> int | None:
        self.request()
        return self.sizes.get(name)

    def open(self, name: str) -> IO[bytes]:
        raise NotImplementedError

    def write(self, name: str, *chunks: bytes) -> None:
        self.sizes[name] = sum(map(len, chunks))
        self.request(self.sizes[name])
        if not name.startswith(PARTS):  # the driver's writes go through a staged name
            self.move(name, name)

    def write_from(self, name: str, source: IO[bytes]) -> None:
        raise NotImplementedError

    def move(self, source: str, target: str) -> None:
        self.sizes[target] = self.sizes.pop(source)
        self.request(self.sizes[target], count=3)

    def make(self, folder: str) -> None:
        pass

    def delete(self, name: str) -> None:
        if name == RUN:
            self.map(self.delete, [file for file in self.sizes if file.startswith(RUN)])
        self.request()
        self.sizes.pop(name, None)

    def locked(self) -> contextlib.AbstractContextManager[None]:
        return contextlib.nullcontext()

    def free_bytes(self) -> int:
        return 1 << 60

    def map(self, work: Callable[[Any], Any], items: Iterable[Any], item_bytes: int = 0) -> list[Any]:
        ends, results, before = [0.0] * PARALLEL_REQUESTS, [], self.requests
        for item in items:
            with self.timed() as clock:
                results.append(work(item))
            heapq.heapreplace(ends, ends[0] + clock())
        self.clock.wait(max(*ends, (self.requests - before) * REQUEST_CPU_SECONDS))
        return results

    def in_background(self, work: Callable[[], Any]) -> Callable[[], Any]:
        before = self.requests
        with self.timed() as clock:
            result = work()
        end = self.clock() + clock()
        self.clock.wait((self.requests - before) * REQUEST_CPU_SECONDS)

        def wait() -> Any:
            self.clock.wait(max(end - self.clock(), 0))
            return result

        return wait

    @contextlib.contextmanager
    def timed(self) -> Iterator[Clock]:
        """The requests in the block go on a clock of their own."""
        outer, self.clock = self.clock, Clock()
        yield self.clock
        self.clock = outer


class SimulatedExecutor:
    """Runs each task at once, but returns it when a real worker would finish. Submitting takes time too."""

    engine = "simulated"

    def __init__(
        self, site: Site, workers: int, seconds_of: Callable[[Report], float], driver_seconds: float
    ) -> None:
        self._site, self._seconds_of, self._driver_seconds = site, seconds_of, driver_seconds
        self._free_at = [0.0] * workers
        self._running: list[tuple[float, int, str, Done]] = []
        self._arrivals = itertools.count()
        self.clock = site.folder.clock if isinstance(site.folder, SimulatedStore) else Clock()
        self.busy = 0.0

    @property
    def efficiency(self) -> float:
        """The share of the workers' time so far that went into the search."""
        return self.busy / (self.clock() * len(self._free_at))

    def slots(self) -> int:
        return TASKS_PER_CPU * len(self._free_at)

    def submit(self, key: str, task: Task) -> None:
        with self.clock.counting_cpu(False):
            done, overhead = self.perform(task)
        seconds = self._seconds_of(done.report)
        self.clock.wait(self._driver_seconds)
        self.busy += seconds
        end = max(self.clock(), self._free_at[0]) + FETCH_SECONDS + overhead + seconds
        heapq.heapreplace(self._free_at, end)
        heapq.heappush(self._running, (end, next(self._arrivals), key, done))

    def perform(self, task: Task) -> tuple[Done, float]:
        """The task's result, and the seconds that it takes beyond its search."""
        return self._site.perform(task), 0.0

    def collect(self) -> list[tuple[str, Done | None]]:
        self.clock.wait(max(self._running[0][0] - self.clock(), 0) + 1e-9)
        now = self.clock()
        finished: list[tuple[str, Done | None]] = []
        while self._running and self._running[0][0] <= now:
            finished.append(heapq.heappop(self._running)[2:])
        return finished

    def close(self) -> None:
        pass
