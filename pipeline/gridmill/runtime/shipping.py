"""Sends tasks to other processes without the supplies in them, which each worker fetches only once."""

import io
import pickle
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from gridmill.base.supplies import Supply
from gridmill.runtime.nodes import RemoteTask

MOST_KEPT = 4  # a cluster's workers outlive a job

_kept: dict[str, Supply] = {}


class Parcel(NamedTuple):
    pickled: bytes
    tickets: Mapping[str, Any]
    """For each supply that the task names, by its hash: what to fetch it with."""

    def unpack(self, fetch: Callable[[Any], Supply]) -> RemoteTask:
        tickets = self.tickets

        class Unpickler(pickle.Unpickler):
            def persistent_load(self, sha256: str) -> Supply:
                # Taken out and put back, so that the first is the one that was used longest ago.
                supply = _kept[sha256] = _kept.pop(sha256) if sha256 in _kept else fetch(tickets[sha256])
                if len(_kept) > MOST_KEPT:
                    del _kept[next(iter(_kept))]
                return supply

        remote_task: RemoteTask = Unpickler(io.BytesIO(self.pickled)).load()
        return remote_task


class Shipper:
    """`store` puts a supply where workers can fetch it, and returns the ticket."""

    def __init__(self, store: Callable[[Supply], Any]) -> None:
        self._store = store
        self._tickets: dict[str, Any] = {}

    def pack(self, remote_task: RemoteTask) -> Parcel:
        supplies: dict[str, Supply] = {}

        class Pickler(pickle.Pickler):
            def persistent_id(self, part: object) -> str | None:
                if not isinstance(part, Supply):
                    return None
                supplies[part.sha256] = part
                return part.sha256

        pickled = io.BytesIO()
        Pickler(pickled, pickle.HIGHEST_PROTOCOL).dump(remote_task)
        for sha256 in supplies.keys() - self._tickets.keys():
            self._tickets[sha256] = self._store(supplies[sha256])
        return Parcel(pickled.getvalue(), {sha256: self._tickets[sha256] for sha256 in supplies})
