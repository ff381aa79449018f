"""Finds out within seconds why a cluster cannot be joined. Ray would retry for long, and drop the cause."""

import importlib.util
import re
import socket
import sys
import time
from collections.abc import Callable
from concurrent.futures import wait

from gridmill.base.errors import JobError
from gridmill.base.threads import in_daemon_thread
from gridmill.runtime import ray_internals

CONNECT_SECONDS = 5.0
ANSWER_SECONDS = 15.0  # generous, so that a busy head is not refused
NEW_NODE_SECONDS = 3.0  # a node that is starting on this machine gets so long to register
CLIENT_PORT = 10001
ADDRESS = re.compile(r"(?P<client>ray://)?(?P<host>[^/]+):(?P<port>\d{1,5})")
PORTS = f"use the head's HOST:PORT (usually 6379) on a node, and ray://HOST:{CLIENT_PORT} elsewhere"


def check_address(address: str) -> None:
    """Raises the reason, if there is a plain one, why `ray.init` would fail."""
    if address == "auto":  # Ray looks on this machine, and says at once if it finds nothing
        return
    parts = ADDRESS.fullmatch(address)
    if not parts or int(parts["port"]) >= 1 << 16:
        raise JobError(f"that is no address for a job; {PORTS}")
    if parts["client"] and not importlib.util.find_spec("grpc"):
        raise JobError("ray:// needs Ray's client; pip install 'ray[client]'")
    host, port = parts["host"], int(parts["port"])
    socket.create_connection((host.strip("[]"), port), CONNECT_SECONDS).close()
    if parts["client"]:
        _answer(lambda: ray_internals.ask_client_server(f"{host}:{port}", 2 * ANSWER_SECONDS))
        return
    until = time.monotonic() + NEW_NODE_SECONDS
    while _answer(lambda: ray_internals.ask_head(address, 2 * ANSWER_SECONDS)) is False:
        if time.monotonic() > until:
            raise JobError(
                "this machine is not one of its nodes\n"
                f"connect as a client, with --address ray://{host}:{CLIENT_PORT}, or run the job on a node"
            )
        time.sleep(0.5)


def _answer(question: Callable[[], bool | None]) -> bool | None:
    """Asks from another thread, because Ray's own wait is long and deaf to Ctrl-C."""
    answer = in_daemon_thread(question)
    if not wait([answer], ANSWER_SECONDS).done:
        raise JobError(f"the port is open, but no Ray answered in {ANSWER_SECONDS:.0f} s\n{PORTS}")
    return answer.result()


def is_crashed_fork(error: Exception) -> bool:
    """The head forks for each `ray://` client, and now and then gRPC crashes in the child."""
    return bool(re.search("Starting Ray client server failed|ZombieProcess", str(error)))


def explain(error: Exception) -> str:
    """The cause of a failure to join, in Ray's words where they are clear, and what to do about it."""
    if isinstance(error, JobError):
        return error.message
    text = getattr(error, "strerror", None) or str(error).strip() or repr(error)
    if "Version mismatch" in text:
        rays = re.findall(r"Ray: (\S+)", text)  # the cluster's, then ours
        install = f": pip install 'ray=={rays[0]}'" if len(set(rays)) > 1 else ""
        return f"{text[text.index('Version mismatch') :]}\nuse the cluster's versions here{install}"
    if "Initialization failure from server" in text:  # Ray compares versions only after this step
        return (
            f"its client server failed: {text.splitlines()[-1]}\n"
            f"check that the head has Ray {sys.modules['ray'].__version__} and Python "
            f"{sys.version_info.major}.{sys.version_info.minor}, as this machine has"
        )
    if re.search("InvalidAuthToken|UNAUTHENTICATED", text):
        if not ray_internals.has_tokens():
            return "it wants a token, so its Ray is newer than this one; install the cluster's version of Ray"
        return (
            "the authentication token is missing or incorrect\n"
            "set RAY_AUTH_MODE=token, and put the cluster's token in RAY_AUTH_TOKEN or ~/.ray/auth_token; "
            "`ray get-auth-token` prints it on the head"
        )
    if re.search("Method not found|UNIMPLEMENTED|UNAVAILABLE|failed to connect to all addresses", text):
        return f"something else answers at that port\n{PORTS}"
    return f"{text}\n{error.__cause__}" if error.__cause__ else text
