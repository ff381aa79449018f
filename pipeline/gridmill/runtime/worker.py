"""Runs a unit on a worker: lends it the worker's arena, and stores the rows that it makes."""

import os
import socket
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypedDict

from gridmill.base.errors import JobError, UnmetRequestError
from gridmill.store.folder import Folder
from gridmill.store.journal import R_co, Report, Usage
from gridmill.store.pieces import Encoded, Piece, stage
from gridmill_kernels.core.arena import Arena, ArenaFullError

INLINE_BYTES = 64 << 10  # rows this small are stored in the journal, which saves a file

_pool = threading.local()  # kernels release the GIL, so two threads cannot share an arena


class Workspace(NamedTuple):
    folder: Folder
    arena: Arena


class NoReport(TypedDict):
    """For a unit whose rows are its only result."""


class Output(NamedTuple, Generic[R_co]):
    report: R_co
    rows: Encoded | None = None


Task = Callable[[Workspace], Output[R_co]]
"""A unit, ready to run: picklable, pure, and bounded by a work budget, never by the clock."""


class Done(NamedTuple):
    report: Report
    rows: Piece | Encoded | None
    usage: Usage


def pooled_arena(capacity: int) -> Arena:
    """This worker's arena, emptied. It is reused between tasks, so its pages stay mapped."""
    arena: Arena | None = getattr(_pool, "arena", None)
    if arena is None or arena.capacity != capacity:
        arena = _pool.arena = Arena(capacity)
    arena.reset()
    return arena


@dataclass(frozen=True)
class Site:
    """What a worker needs to know of the run. If the folder is not `shared`, all rows go to the driver."""

    folder: Folder
    memory: int
    shared: bool = True
    plug_ins: tuple[str, ...] = ()

    def perform(self, task: Task[Report]) -> Done:
        started, began = time.time(), time.perf_counter()
        try:
            arena = pooled_arena(self.memory)
            report, encoded = task(Workspace(self.folder, arena))
        except ArenaFullError:
            raise UnmetRequestError("the search does not fit in --memory; raise it") from None
        except MemoryError as error:
            cause = f": {error}" if error.args else ""
            raise JobError(f"a worker ran out of memory{cause}; lower --workers or --memory") from None
        rows: Piece | Encoded | None = encoded
        if encoded and self.shared and len(encoded.data) > INLINE_BYTES:
            rows = stage(self.folder, encoded)
        worker = f"{socket.gethostname()}:{os.getpid()}"
        return Done(report, rows, Usage(worker, started, time.perf_counter() - began, arena.high_water))
