"""Runs tasks on Ray."""

import contextlib
import math
import sys
import time
from typing import Any

from gridmill.base.errors import DamagedWorkError, GridmillError, JobError, log
from gridmill.base.version import fingerprint
from gridmill.runtime.interrupts import interrupts_held, preserving_sigterm
from gridmill.runtime.ray_session import connected_ray, embedded_ray, is_initialised, pinned_cpus
from gridmill.runtime.shipping import RemoteTask, Shipper, entry_point, write_marker
from gridmill.runtime.worker import Done, Site, Task
from gridmill.store.journal import Report

TASKS_PER_CPU = 2  # one running and one waiting, so that no worker idles while the driver commits
RECOUNT_SECONDS = 2.0
WAIT_SECONDS = 0.5
DRAIN_SECONDS = 5.0
RETRIES = 20  # when a task's worker dies: enough for lost machines, yet finite if the task itself crashes
MAX_NODES_NAMED = 3


class RayExecutor:
    """An unusable node stops the job at the start. One that joins later is reported, and gets no work."""

    engine = "ray"

    def __init__(self, site: Site, address: str | None, workers: int | None) -> None:
        self._site = site
        self._in_flight: dict[Any, str] = {}
        self._cpus, self._counted_at = 1, -math.inf
        self._limit = workers
        self._excluded: set[str] = set()
        self._owns_session = not is_initialised()
        is_embedded = self._owns_session and not address
        self._version = None if is_embedded else fingerprint(*site.plug_ins)
        self._marker = write_marker(site.folder) if site.shared and not is_embedded else None
        with contextlib.ExitStack() as stack:
            with preserving_sigterm():
                if is_embedded:
                    stack.enter_context(embedded_ray(workers or pinned_cpus()))
                    self._limit = None  # this Ray has just that many CPUs
                elif self._owns_session and address:
                    stack.enter_context(connected_ray(address))
            import ray

            self._remote = self._on_any_node = ray.remote(num_cpus=1, max_retries=RETRIES)(entry_point())
            self._shipper = Shipper(ray.put)
            if not is_embedded:
                self._check_nodes()
            self._session = stack.pop_all()

    @interrupts_held()
    def slots(self) -> int:
        if time.monotonic() - self._counted_at >= RECOUNT_SECONDS:  # nodes come and go
            cpus = int(sum(node["Resources"]["CPU"] for node in self._usable_nodes().values()))
            if self._cpus and not cpus:
                log.warning("the cluster has no CPUs to work on; waiting for a node to join")
            self._cpus, self._counted_at = cpus, time.monotonic()
        return max(1, min(self._cpus * TASKS_PER_CPU, self._limit or sys.maxsize))

    def submit(self, key: str, task: Task[Report]) -> None:
        self._in_flight[self._send(self._remote, task)] = key

    def collect(self) -> list[tuple[str, Done | None]]:
        finished: list[tuple[str, Done | None]] = []
        try:
            outcomes = _wait_for_results(list(self._in_flight))
        except DamagedWorkError:  # the job restarts, and must not receive errors from this attempt's tasks
            self._in_flight.clear()
            raise
        for reference, outcome in outcomes:
            if not isinstance(outcome, Done):
                self._exclude_node(*outcome)
            finished.append((self._in_flight.pop(reference), outcome if isinstance(outcome, Done) else None))
        return finished

    @interrupts_held()
    def close(self) -> None:
        """Tasks are short, so they are left to end. `ray.cancel` has races that abort the whole process."""
        import ray

        with self._session:  # ending a session of our own also ends its tasks
            if not self._owns_session:
                ray.wait(list(self._in_flight), num_returns=len(self._in_flight), timeout=DRAIN_SECONDS)

    @interrupts_held()
    def _send(self, remote: Any, task: Task[Report] | None) -> Any:
        packed = self._shipper.pack(RemoteTask(self._site, self._marker, task))
        return remote.remote(self._version, *packed, *self._site.plug_ins)

    @interrupts_held()
    def _usable_nodes(self) -> dict[str, dict[str, Any]]:
        """The nodes that may be given work, by id."""
        import ray

        nodes = ray.nodes()  # type: ignore[no-untyped-call]
        usable = (node for node in nodes if node["Alive"] and node["Resources"].get("CPU"))
        return {node["NodeID"]: node for node in usable if node["NodeID"] not in self._excluded}

    def _check_nodes(self) -> None:
        from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy as Pinned

        nodes = self._usable_nodes()
        # num_cpus=0 avoids waiting for other jobs, and soft=True tolerates a node that dies meanwhile.
        on_each = (self._remote.options(num_cpus=0, scheduling_strategy=Pinned(n, soft=True)) for n in nodes)
        waiting = [self._send(remote, None) for remote in on_each]
        problems: dict[str, str] = {}
        while waiting:
            for reference, outcome in _wait_for_results(waiting):
                waiting.remove(reference)
                problems.update([outcome] if outcome else [])
        if unfit := [node for node in nodes if node in problems]:
            others = ", ".join(_name_of(nodes[node]) for node in unfit[1 : 1 + MAX_NODES_NAMED])
            rest = f"\n{len(unfit)} nodes are unfit; the next: {others}" if others else ""
            raise JobError(f"node {_name_of(nodes[unfit[0]])} {problems[unfit[0]]}{rest}")

    def _exclude_node(self, node_id: str, problem: str) -> None:
        if node := self._usable_nodes().get(node_id):
            self._excluded.add(node_id)
            if not self._usable_nodes():
                raise JobError(f"node {_name_of(node)} {problem}")
            log.warning("node %s gets no work, as it %s", _name_of(node), problem)
            selector = {"ray.io/node-id": f"!in({','.join(self._excluded)})"}
            self._remote, self._counted_at = self._on_any_node.options(label_selector=selector), -math.inf


def _name_of(node: dict[str, Any]) -> str:
    names = dict.fromkeys([node["NodeName"], node["NodeManagerAddress"], f"id {node['NodeID']}"])
    return f"{node['NodeManagerHostname']} ({', '.join(names)})"


@interrupts_held()
def _wait_for_results(references: list[Any]) -> list[tuple[Any, Any]]:
    """The references and results of the tasks that have finished. Waits briefly if none has."""
    import ray

    try:
        ready, _ = ray.wait(references, num_returns=len(references), timeout=0)
        if not ready:
            ready, _ = ray.wait(references, timeout=WAIT_SECONDS)
        return list(zip(ready, ray.get(ready), strict=True))
    except ray.exceptions.RayError as error:
        cause = getattr(error, "cause", None)
        if isinstance(cause, GridmillError | OSError):
            raise cause from None
        reason = str(cause or error).strip().partition("\n")[0]
        raise JobError(f"a Ray task failed: {reason}") from error
