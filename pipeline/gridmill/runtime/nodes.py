"""Whether a cluster's node is fit to work for this run: it must see the output folder, and write to it."""

import functools
from collections.abc import Callable
from typing import NamedTuple

from gridmill.base.errors import StoreError
from gridmill.runtime.worker import Done, Site, Task
from gridmill.store.folder import Folder, scrap_name
from gridmill.store.journal import Report

_seen_beacons: set[str] = set()


def light_beacon(folder: Folder) -> str:
    """Write a file that only this command's folder has; one of the same path on another disk does not."""
    name = scrap_name()
    folder.write(name, b"")
    return name


class RemoteTask(NamedTuple):
    """What a node is sent. With no task, it only shows that the node is fit."""

    site: Site
    beacon: str | None
    task: Task[Report] | None

    def run(self) -> Done | str | None:
        """A string says what is wrong with the node."""
        if self.beacon and self.beacon not in _seen_beacons:
            if fault := _fault_with(self.site.folder, self.beacon):
                return fault
            _seen_beacons.add(self.beacon)
        return self.site.perform(self.task) if self.task else None


def _fault_with(folder: Folder, beacon: str) -> str | None:
    try:
        if folder.size(beacon) is None:
            return f"cannot see {folder}; put -o on storage that every node has at that path, or on S3"
        folder.delete(light_beacon(folder))
    except StoreError as error:
        return str(error).partition("\n")[0]
    except OSError as error:
        return f"cannot write to {folder}: {error.strerror}"
    return None


@functools.cache
def entry_point() -> Callable[..., object]:
    """The function that workers run. It is local, and so is sent as code: a node may have no gridmill."""

    def perform(wanted: str | None, pickled: bytes, tickets: dict[str, object]) -> object:
        import importlib
        import sys

        ray = sys.modules["ray"]
        try:
            found = importlib.import_module("gridmill.base.version").fingerprint() if wanted else None
            fault = f"has gridmill {found}, and the driver {wanted}" if found != wanted else ""
        except (ImportError, AttributeError) as error:
            fault = f"has no working gridmill {wanted}: {error}"
        if fault:
            outcome = f"{fault}; install the same one on every node"
        else:
            shipping = importlib.import_module("gridmill.runtime.shipping")
            outcome = shipping.Parcel(pickled, tickets).unpack(ray.get).run()
        return (ray.get_runtime_context().get_node_id(), outcome) if isinstance(outcome, str) else outcome

    return perform
