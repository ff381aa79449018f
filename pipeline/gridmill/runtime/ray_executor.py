"""Runs tasks on Ray. This is the only module that imports Ray, and it does so only when a job needs it.

By default a local Ray contacts outside hosts: it probes cloud metadata addresses, finds its own address by
connecting to a public DNS server, and reports usage. `embedded_ray` switches each of these off. A cluster
that the user named, or a Ray that the caller initialised, is used as it is.
"""

import contextlib
import functools
import importlib
import logging
import math
import os
import re
import secrets
import shutil
import signal
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from typing import Any

from gridmill.base.errors import DamagedWorkError, GridmillError, JobError, log
from gridmill.base.version import fingerprint
from gridmill.runtime.shipping import RemoteTask, Shipper, entry_point, write_marker
from gridmill.runtime.worker import Done, Site, Task
from gridmill.store.journal import Report

INTERRUPTS = (signal.SIGINT, signal.SIGTERM)
MAX_TEMP_DIR_BYTES = 43  # Ray puts sockets under it, and their paths are limited to 107 bytes
OBJECT_STORE_BYTES_PER_WORKER = 128 << 20  # it only ever holds the input of the tasks in flight
TASKS_PER_CPU = 2  # one running and one waiting, so that no worker idles while the driver commits
RECOUNT_SECONDS = 2.0
WAIT_SECONDS = 0.5
CONNECT_SECONDS = 5.0
DRAIN_SECONDS = 5.0
RETRIES = 20  # when a task's worker dies: enough for lost machines, yet finite if the task itself crashes
MAX_NODES_NAMED = 3


@contextlib.contextmanager
def interrupts_held() -> Iterator[None]:
    """Delays Ctrl-C and SIGTERM until the block ends, so the block must be short.

    Ray's compiled core runs signal handlers while it waits, and turns what they raise into a SystemError.
    """
    if threading.current_thread() is not threading.main_thread():  # handlers only run on the main thread
        yield
        return
    received: list[int] = []
    handlers = {number: handler for number in INTERRUPTS if callable(handler := signal.getsignal(number))}
    try:
        for number in handlers:
            signal.signal(number, lambda number, _: received.append(number))
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])


@contextlib.contextmanager
def _preserving_sigterm() -> Iterator[None]:
    """Restores our SIGTERM handler. `ray.init` installs its own, which exits without committing the run."""
    handler = signal.getsignal(signal.SIGTERM)
    try:
        yield
    except SystemExit:  # a SIGTERM arrived while Ray's handler was installed
        if callable(handler):
            handler(signal.SIGTERM, None)
        raise
    finally:
        if handler is not None and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, handler)


class RayExecutor:
    """An unusable node stops the job at the start. One that joins later is reported, and gets no work."""

    engine = "ray"

    def __init__(self, site: Site, address: str | None, workers: int | None) -> None:
        self._site = site
        self._in_flight: dict[Any, str] = {}
        self._cpus, self._counted_at = 1, -math.inf
        self._limit = workers
        self._excluded: set[str] = set()
        self._owns_session = not _is_initialised()
        is_embedded = self._owns_session and not address
        self._version = None if is_embedded else fingerprint(*site.plug_ins)
        self._marker = write_marker(site.folder) if site.shared and not is_embedded else None
        with contextlib.ExitStack() as stack:
            with _preserving_sigterm():
                if is_embedded:
                    stack.enter_context(embedded_ray(workers or pinned_cpus()))
                    self._limit = None  # this Ray has just that many CPUs
                elif self._owns_session and address:
                    stack.enter_context(_connected_ray(address))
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


def pinned_cpus() -> int | None:
    """How many CPUs Slurm or taskset has confined this process to, if any. Ray would count them all."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else None
    return allowed if allowed != os.cpu_count() else None


def _is_initialised() -> bool:
    return "ray" in sys.modules and bool(sys.modules["ray"].is_initialized())


@contextlib.contextmanager
def _connected_ray(address: str) -> Iterator[None]:
    import ray

    try:
        if place := re.fullmatch(r"\[?([^/]+?)]?:(\d+)", address):  # Ray itself would try for many minutes
            socket.create_connection((place[1], int(place[2])), CONNECT_SECONDS).close()
        ray.init(address=address, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, OverflowError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
        reason = getattr(error, "strerror", None) or str(error).strip().partition("\n")[0]
        raise JobError(f"cannot join the Ray cluster at {address}: {reason}") from None
    try:
        yield
    finally:
        ray.shutdown()


@functools.cache
def _auth_token() -> str:
    """One token for the whole process, because Ray caches the first one that it sees."""
    return secrets.token_hex(32)


@contextlib.contextmanager
def embedded_ray(workers: int | None) -> Iterator[None]:
    """A private Ray that listens on loopback, contacts no other host, and leaves nothing behind."""
    from unittest import mock  # slow to import, and small jobs never get here

    settings = {
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # use 127.0.0.1, and don't look for another address
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_USAGE_STATS_REPORT_URL": "http://127.0.0.1:9/",  # it would report that reporting is off
        "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",  # under `uv run`, it would rebuild the environment
        "RAY_AUTH_MODE": "token",  # other users of this machine can reach loopback too
        "RAY_AUTH_TOKEN": _auth_token(),  # without one, Ray writes ~/.ray/auth_token
    }
    with contextlib.ExitStack() as stack:
        stack.callback(_reread_settings)
        stack.enter_context(mock.patch.dict(os.environ, settings))
        import ray
        from ray._private.node import Node

        _reread_settings()
        temp_dir = _short_temp_dir()
        stack.callback(shutil.rmtree, temp_dir, ignore_errors=True)
        stack.callback(ray.shutdown)
        # The dashboard process starts even with include_dashboard=False, and it is what probes for clouds.
        # The autoscaler and the log monitor are merely useless here, and double the time to start and stop.
        unwanted = ("start_api_server", "start_monitor", "start_log_monitor")
        with mock.patch.multiple(Node, **dict.fromkeys(unwanted, mock.Mock(return_value=None))):
            ray.init(
                address="local",
                num_cpus=workers,
                num_gpus=0,
                resources={"TPU": 0},  # or it asks for TPU metadata
                include_dashboard=False,
                object_store_memory=OBJECT_STORE_BYTES_PER_WORKER * (1 + min(workers or 8, 8)),
                log_to_driver=False,
                logging_level=logging.ERROR,
                _temp_dir=temp_dir,
            )
        yield


def _reread_settings() -> None:
    """Ray reads some variables only when it is imported, which the caller may have done already."""
    if constants := sys.modules.get("ray._private.ray_constants"):
        importlib.reload(constants)


def _short_temp_dir() -> str:
    prefix, random_part = "gridmill-", 8
    fits = len(os.fsencode(f"{tempfile.gettempdir()}/{prefix}")) + random_part <= MAX_TEMP_DIR_BYTES
    return tempfile.mkdtemp(prefix=prefix, dir=None if fits else "/tmp")
