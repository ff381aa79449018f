"""Overlaps the round trips of many requests."""

import threading
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

INTERRUPT_SECONDS = 1.0

T = TypeVar("T")
R = TypeVar("R")


def in_parallel(work: Callable[[T], R], items: Iterable[T], threads: int) -> list[R]:
    """The results, in order. After an error, no more items start, and those under way are waited for.

    ThreadPoolExecutor would take all the items at once, and keep the process alive after Ctrl-C.
    """
    results: list[Any] = []
    errors: list[BaseException] = []
    running: set[int] = set()
    changed = threading.Condition()

    def run(index: int, item: T) -> None:
        try:
            results[index] = work(item)
        except BaseException as error:
            errors.append(error)
        with changed:
            running.remove(index)
            changed.notify()

    def wait_for_fewer_than(count: int, seconds: float | None = None) -> None:
        with changed:
            changed.wait_for(lambda: len(running) < count, seconds)

    try:
        try:
            for index, item in enumerate(items):
                if errors:
                    break
                results.append(None)
                with changed:
                    threading.Thread(target=run, args=(index, item), daemon=True).start()
                    running.add(index)
                wait_for_fewer_than(threads)
        except Exception as error:
            errors.append(error)
        wait_for_fewer_than(1)
    finally:
        wait_for_fewer_than(1, INTERRUPT_SECONDS)
    if errors:
        raise errors[0]
    return results
