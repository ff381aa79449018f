"""A lock for a store that has none, nor a way to create a file only if it is absent.

Each driver writes a file of its own and then looks for others, so of two that start together at least one
backs off. A living driver keeps rewriting its file. One that stays the same for a whole lease is dead.
"""

import contextlib
import itertools
import threading
import time
import uuid
from typing import Self

from gridmill.base.errors import StoreError, log
from gridmill.store.folder import LOCK, RUN, Folder

LEASE_SECONDS = 10.0
RENEWALS_PER_LEASE = 8


class Lease:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._name = f"{RUN}/{LOCK}-{uuid.uuid4().hex}"
        self._stopped = threading.Event()
        self._renewer = threading.Thread(target=self._keep_renewing, daemon=True)
        self.is_lost = False

    def __enter__(self) -> Self:
        self._wait_out(self._rivals())
        self._folder.write(self._name, b"0")
        if self._rivals():
            self._folder.delete(self._name)
            raise self._folder.taken()
        self._renewer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.set()
        self._folder.hurry()
        with contextlib.suppress(StoreError):  # then it runs out instead
            self._folder.delete(self._name)

    def stop_renewing(self) -> None:
        """Once this returns, the file is never written again."""
        self._stopped.set()
        self._renewer.join()

    def _held(self) -> list[str]:
        return [f"{RUN}/{name}" for name in self._folder.names(RUN) if name.startswith(LOCK)]

    def _rivals(self) -> dict[str, bytes]:
        rivals = {}
        for name in set(self._held()) - {self._name}:
            with contextlib.suppress(FileNotFoundError):
                rivals[name] = self._folder.read(name)
        return rivals

    def _wait_out(self, rivals: dict[str, bytes]) -> None:
        for renewal in range(RENEWALS_PER_LEASE if rivals else 0):
            if renewal == 2:
                message = "waiting %.0f s to be sure that the last gridmill in %s is dead"
                log.warning(message, LEASE_SECONDS, self._folder)
            time.sleep(LEASE_SECONDS / RENEWALS_PER_LEASE)
            if not self._rivals().items() <= rivals.items():
                raise self._folder.taken()
        for name in rivals:
            self._folder.delete(name)

    def _keep_renewing(self) -> None:
        rivals: set[str] = set()
        for count in itertools.count(1):
            if self._stopped.wait(LEASE_SECONDS / RENEWALS_PER_LEASE):
                return
            with contextlib.suppress(StoreError):  # the driver's own writes will report that
                held = set(self._held())
                # A rival that backs off is gone by the next look; one that stays has taken over.
                if self._name not in held or rivals & held:
                    self.is_lost = True
                    return
                rivals = held - {self._name}
                if not self._stopped.is_set():
                    self._folder.write(self._name, b"%d" % count)
