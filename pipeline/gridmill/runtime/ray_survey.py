"""Asks a Ray cluster, every few seconds, which nodes it has, which of them answer, and what they have begun.

Ray takes a minute to give up a silent node, and never tells a driver where its tasks are. So each node gets a
*watcher*: an actor that needs no CPU, and with which every task on that node checks in.
"""

import contextlib
import functools
import threading
import uuid
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from gridmill.runtime.dispatch import Node

SURVEY_SECONDS = 2.0
CHECK_IN_SECONDS = 1.0


class Surveyor:
    """Its callbacks are called from other threads. While the head is silent, there are no surveys."""

    def __init__(
        self,
        on_survey: Callable[[dict[str, Node], set[str]], None],
        on_answer: Callable[[str, list[int]], None],
        first_wanted: Callable[[], int],
    ) -> None:
        self.watchers: str | None = None
        """What the watchers' names begin with. There are none until a second node could take over work."""
        self._on_survey, self._on_answer, self._first_wanted = on_survey, on_answer, first_wanted
        self._seen: set[str] = set()
        self._actors: dict[str, Any] = {}
        self._questions: dict[str, Future[list[int]]] = {}
        self._stopped = threading.Event()
        self.thread = threading.Thread(target=self._run, name="gridmill-survey", daemon=True)

    def stop(self) -> None:
        self._stopped.set()

    def _run(self) -> None:
        while not self._stopped.is_set():
            with contextlib.suppress(Exception):  # the head may come back, and the executor limits the wait
                self._survey()
            self._stopped.wait(SURVEY_SECONDS)
        self._actors.clear()  # Ray ends an actor that has no handle
        self._questions.clear()

    def _survey(self) -> None:
        import ray

        listed = ray.nodes()  # type: ignore[no-untyped-call]
        cpus = {node["NodeID"]: int(node["Resources"].get("CPU", 0)) for node in listed if node["Alive"]}
        alive = {n["NodeID"]: Node(_name_of(n), cpus[n["NodeID"]]) for n in listed if cpus.get(n["NodeID"])}
        self._seen.update(alive)
        if len(self._seen) > 1 and not self.watchers:
            self.watchers = f"gridmill-{uuid.uuid4().hex}"
        self._on_survey(alive, {node for node, asked in self._questions.items() if _is_unanswered(asked)})
        for node in alive if self.watchers else ():
            if self._stopped.is_set():  # after `ray.shutdown`, any call would start a new Ray
                return
            if node not in self._questions or self._questions[node].done():
                self._ask(node)

    def _ask(self, node: str) -> None:
        def pass_on(question: Future[list[int]]) -> None:
            if not question.exception():
                self._on_answer(node, question.result())

        if node not in self._actors:
            options = {"name": f"{self.watchers}-{node}", "scheduling_strategy": pinned_to(node, soft=False)}
            self._actors[node] = self._watcher.options(**options).remote()
        self._questions[node] = self._actors[node].answer.remote(self._first_wanted()).future()
        self._questions[node].add_done_callback(pass_on)

    @functools.cached_property
    def _watcher(self) -> Any:
        """Being nested, the class is pickled as code, and so runs on a node that lacks gridmill."""
        import ray

        class Watcher:
            def __init__(self) -> None:
                self._first_wanted = 0
                self._begun: list[int] = []

            def begin(self, number: int) -> bool:
                if is_wanted := number >= self._first_wanted:
                    self._begun.append(number)
                return is_wanted

            def answer(self, first_wanted: int) -> list[int]:
                ray.put(None)  # this needs the node's raylet, without which no task can begin
                begun, self._begun, self._first_wanted = self._begun, [], first_wanted
                return begun

        return ray.remote(num_cpus=0, max_restarts=-1)(Watcher)


def _is_unanswered(question: Future[list[int]]) -> bool:
    """Another error says nothing of the node: Ray ends all actors of a driver that the head cannot reach."""
    import ray

    return not question.done() or isinstance(question.exception(), ray.exceptions.ActorUnavailableError)


def pinned_to(node: str, *, soft: bool) -> object:
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

    return NodeAffinitySchedulingStrategy(node, soft)


def begin(watchers: str, number: int) -> bool:
    """Checks an attempt in with this node's watcher. False if it has been replaced, and need not run."""
    import ray

    try:
        # `ray.get` would lend this task's CPU to another one while it waits.
        return bool(_local_watcher(watchers).begin.remote(number).future().result(CHECK_IN_SECONDS))
    except (ValueError, TimeoutError, ray.exceptions.RayError):  # a new node has no watcher yet
        return True


@functools.lru_cache(maxsize=4)  # a cluster's workers outlive a job
def _local_watcher(watchers: str) -> Any:
    import ray

    return ray.get_actor(f"{watchers}-{ray.get_runtime_context().get_node_id()}")


def _name_of(node: dict[str, Any]) -> str:
    names = dict.fromkeys([node["NodeName"], node["NodeManagerAddress"], f"id {node['NodeID']}"])
    return f"{node['NodeManagerHostname']} ({', '.join(names)})"
