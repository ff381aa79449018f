"""Runs a unit on a worker: lends it the worker's arena, and stores the rows that it makes."""

import os
import socket
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypedDict

from gridmill.base.errors import JobError
from gridmill.base.options import LARGEST
from gridmill.store.folder import Folder
from gridmill.store.journal import R_co, Ranges, Report, Usage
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
    holds_for: Ranges | None = None
    """For the limits that the task was given. Its use of memory is measured for it."""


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
    arena.restart_measuring()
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
            report, encoded, holds_for = task(Workspace(self.folder, arena))
        except ArenaFullError:
            raise JobError(f"the search does not fit in --memory; raise it{self._resuming}") from None
        except MemoryError as error:
            cause = f": {error}" if error.args else ""
            raise JobError(
                f"a worker ran out of memory{cause}; lower --workers or --memory{self._resuming}"
            ) from None
        rows: Piece | Encoded | None = encoded
        if encoded and self.shared and len(encoded.data) > INLINE_BYTES:
            rows = stage(self.folder, encoded)
        worker = f"{socket.gethostname()}:{os.getpid()}"
        least = min(2 * arena.high_water, self.memory)  # a kernel may restrict itself to half of the arena
        memory = [self.memory, self.memory] if arena.ran_out else [least, LARGEST]
        ranges = {"memory": memory, **(holds_for or {})}
        return Done(
            report, rows, Usage(worker, started, time.perf_counter() - began, arena.high_water, ranges)
        )

    @property
    def _resuming(self) -> str:
        return ", and the run resumes with its finished work" if self.shared else ""
