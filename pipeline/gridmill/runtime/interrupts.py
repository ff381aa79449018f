"""Keeps Ctrl-C and SIGTERM working around calls into Ray."""

import contextlib
import signal
import threading
from collections.abc import Iterator

INTERRUPTS = (signal.SIGINT, signal.SIGTERM)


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
def preserving_sigterm() -> Iterator[None]:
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
