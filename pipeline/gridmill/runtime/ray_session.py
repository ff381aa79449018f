"""Starts a private Ray, or joins a cluster. Ray is imported only when a job needs it.

By default a local Ray contacts outside hosts: it probes cloud metadata addresses, finds its own address by
connecting to a public DNS server, and reports usage. `embedded_ray` switches each of these off. A cluster
that the user named, or a Ray that the caller initialised, is used as it is.
"""

import contextlib
import functools
import importlib
import logging
import os
import re
import secrets
import shutil
import socket
import sys
import tempfile
from collections.abc import Iterator

from gridmill.base.errors import JobError

MAX_TEMP_DIR_BYTES = 43  # Ray puts sockets under it, and their paths are limited to 107 bytes
OBJECT_STORE_BYTES_PER_WORKER = 128 << 20  # it only ever holds the input of the tasks in flight
CONNECT_SECONDS = 5.0


def pinned_cpus() -> int | None:
    """How many CPUs Slurm or taskset has confined this process to, if any. Ray would count them all."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else None
    return allowed if allowed != os.cpu_count() else None


def is_initialised() -> bool:
    return "ray" in sys.modules and bool(sys.modules["ray"].is_initialized())


@contextlib.contextmanager
def connected_ray(address: str) -> Iterator[None]:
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
