"""Submits tasks to Ray from a thread of its own, and passes on each result as it arrives."""

import functools
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from gridmill.runtime.interrupts import interrupts_held
from gridmill.runtime.ray_survey import pinned_to
from gridmill.runtime.shipping import PackedTask

RETRIES = 20  # when a task's worker dies: enough for lost machines, yet finite if the task itself crashes
LEND_SECONDS = 0.5


class Sender:
    def __init__(self, function: Callable[..., object]) -> None:
        import ray

        self._on_any_node = ray.remote(num_cpus=1, max_retries=RETRIES)(function)
        self._remote = functools.lru_cache(maxsize=16)(self._remote_for)
        self._calls: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._unfinished: dict[Future[Any], Any] = {}
        self._is_stopped = False
        # A daemon, so that a call that waits for a silent head cannot keep the process alive.
        self.thread = threading.Thread(target=self._run, name="gridmill-send", daemon=True)

    def store(self, supply: object) -> Callable[[], object]:
        """A function that gives the supply's reference. Its first call, in `send`, publishes the supply."""
        import ray

        return functools.cache(functools.partial(ray.put, supply))

    def send(
        self,
        packed: PackedTask,
        on_end: Callable[[Future[Any]], None],
        *,
        node: str | None = None,
        avoided: frozenset[str] = frozenset(),
        watchers: str | None = None,
        number: int = 0,
    ) -> None:
        """Returns at once. Another thread calls `on_end`, also if the task could not be submitted."""

        def call() -> None:
            try:
                supplies = {sha256: reference() for sha256, reference in packed.references.items()}
                result = self._remote(node, avoided).remote(packed.pickled, supplies, watchers, number)
                ended = result.future()  # `ray.wait` would look at every task in flight, on each call
                self._unfinished[ended] = result
                ended.add_done_callback(self._unfinished.pop)
            except Exception as error:
                ended = Future()
                ended.set_exception(error)
            ended.add_done_callback(on_end)

        self._calls.put(call)

    def lend_cpu(self) -> None:
        """A driver that is itself a Ray task holds a CPU, which Ray gives to others only in `ray.wait`."""
        import ray

        if self._is_in_task:
            with interrupts_held():
                ray.wait(list(self._unfinished.values()), timeout=LEND_SECONDS)

    @functools.cached_property
    def _is_in_task(self) -> bool:
        import ray

        return getattr(ray.get_runtime_context().worker, "mode", None) == ray.WORKER_MODE

    def stop(self) -> None:
        self._is_stopped = True  # after `ray.shutdown`, any call would start a new Ray
        self._calls.put(None)

    def _run(self) -> None:
        while (call := self._calls.get()) and not self._is_stopped:
            call()

    def _remote_for(self, node: str | None, avoided: frozenset[str]) -> Any:
        if node:  # with no CPU it need not wait for other jobs, and being soft it outlives the node
            return self._on_any_node.options(num_cpus=0, scheduling_strategy=pinned_to(node, soft=True))
        if avoided:
            return self._on_any_node.options(label_selector={"ray.io/node-id": f"!in({','.join(avoided)})"})
        return self._on_any_node
