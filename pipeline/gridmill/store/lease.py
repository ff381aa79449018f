"""A lock for a store that has no locks, and no way to create a file only if it is absent.

Each driver writes its own lock file and then looks for others, so if two start together at least one backs
off. A running driver keeps rewriting its file. A file that is unchanged for a whole lease is a dead driver's.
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
        self._wait_for_expiry(self._other_locks())
        self._folder.write(self._name, b"0")
        if self._other_locks():
            self._folder.delete(self._name)
            raise self._folder.locked_error()
        self._renewer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.set()
        self._folder.fail_fast()
        with contextlib.suppress(StoreError):  # the lease will expire instead
            self._folder.delete(self._name)

    def stop_renewing(self) -> None:
        """After this returns, the lock file is never written again."""
        self._stopped.set()
        self._renewer.join()

    def _lock_files(self) -> list[str]:
        return [f"{RUN}/{name}" for name in self._folder.names(RUN) if name.startswith(LOCK)]

    def _other_locks(self) -> dict[str, bytes]:
        others = {}
        for name in set(self._lock_files()) - {self._name}:
            with contextlib.suppress(FileNotFoundError):
                others[name] = self._folder.read(name)
        return others

    def _wait_for_expiry(self, others: dict[str, bytes]) -> None:
        for renewal in range(RENEWALS_PER_LEASE if others else 0):
            if renewal == 2:
                message = "waiting %.0f s to be sure that the last gridmill in %s is dead"
                log.warning(message, LEASE_SECONDS, self._folder)
            time.sleep(LEASE_SECONDS / RENEWALS_PER_LEASE)
            if not self._other_locks().items() <= others.items():
                raise self._folder.locked_error()
        for name in others:
            self._folder.delete(name)

    def _keep_renewing(self) -> None:
        others: set[str] = set()
        for count in itertools.count(1):
            if self._stopped.wait(LEASE_SECONDS / RENEWALS_PER_LEASE):
                return
            with contextlib.suppress(StoreError):  # the driver's own writes will report that
                present = set(self._lock_files())
                # A driver that backs off is gone by the next check. One that stays has taken over.
                if self._name not in present or others & present:
                    self.is_lost = True
                    return
                others = present - {self._name}
                if not self._stopped.is_set():
                    self._folder.write(self._name, b"%d" % count)
