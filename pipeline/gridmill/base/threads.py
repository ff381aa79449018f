"""Runs a call that may block for long, without making the caller or the process wait for it."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

R = TypeVar("R")


def in_daemon_thread(work: Callable[[], R]) -> Future[R]:
    """Unlike with ThreadPoolExecutor, the process can exit while `work` is still running."""
    outcome: Future[R] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome
