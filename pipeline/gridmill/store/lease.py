"""A lock for a store that has no locks, and that keeps out the late writes of a driver that has lost it.

A driver's files in RUN are:

    lock-ID            its claim, written once; a successor deletes it, and it never comes back
    lock-ID.beat       rewritten at each renewal
    lock-ID.N.staged   a file on its way to its real name
    lock-ID.N.upload   names a multipart upload that is under way

A renewal writes the beat and then looks for claims. A newcomer writes its claim and then looks for changes.
So at least one of the two sees the other. A renewal that finds only its own claim gives a lease, counted from
before it was sent. A newcomer takes over only if nothing has changed for longer than a lease.

No check on this machine can stop a request that is already on its way, or a process that is paused just after
the check. So the server has to refuse those:

- A copy or a delete is signed to expire with the lease, by the server's clock.
- An upload may stall after the server has accepted its headers. So it goes to a staged file and is copied
  from there, or else is a multipart upload. A successor deletes the first kind, and aborts the second.
"""

import contextlib
import itertools
import json
import math
import threading
import time
import uuid
from collections.abc import Iterator
from time import sleep
from typing import NamedTuple, Self

from gridmill.base.errors import StoreError, UsageError, log
from gridmill.store.bucket import FAIL_FAST_SECONDS, Bucket, NoAnswerError, TemporaryError
from gridmill.store.folder import LOCK, RUN
from gridmill.store.s3_client import Expiry, server_time

LEASE_SECONDS = 10.0
TAKEOVER_LEASES = 1.5  # the extra half lets the server finish what it accepted just in time
RENEWALS_PER_LEASE = 8
LOCKS = f"{RUN}/{LOCK}"
UPLOAD = ".upload"

Versions = dict[str, object]
"""For each lock file, a value that changes whenever it is written."""


class Term(NamedTuple):
    """The lease that one renewal gave."""

    began: float
    expiry: Expiry


def now() -> float:
    """Unlike `time.monotonic`, this goes on while the machine is suspended."""
    return time.clock_gettime(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC))


class Lease:
    def __init__(self, bucket: Bucket, locked_error: UsageError) -> None:
        self._bucket, self._locked_error = bucket, locked_error
        self._claim = f"{LOCKS}-{uuid.uuid4().hex}"
        self._beat = f"{self._claim}.beat"
        self._claim_version: object = None
        self._numbers = itertools.count()
        self._term: Term | None = None
        self._trouble = "another gridmill has claimed it"  # why the last renewal failed
        self._ending: str | None = None  # why no change may start any more
        self._unanswered: dict[int, float] = {}  # for each such change, until when it may take effect
        self._changing = threading.Lock()
        self._is_renewing = True
        self._wake_renewer = threading.Event()
        self._renewer = threading.Thread(target=self._keep_renewing, daemon=True)

    def __enter__(self) -> Self:
        self._bucket.delete(self._beat)  # finds a missing right to delete now, before there is work to lose
        earlier = self._wait_for_silence()
        try:
            self._bucket.put(self._claim, b"0")
            others = _versions(self._bucket)
            self._claim_version = others.pop(self._claim, None)
            if self._claim_version is None or not others.items() <= earlier.items():
                raise self._locked_error
            _remove(self._bucket, others)
            self._renew()
        except BaseException:
            self.__exit__()
            raise
        self._renewer.start()
        return self

    def __exit__(self, *_: object) -> None:
        """Leaves the claim to expire, if the server does not answer or a change may still take effect."""
        was_released, seconds_in_doubt = not self._is_renewing, self._stop_changes()
        self._stop_renewing(FAIL_FAST_SECONDS)
        if seconds_in_doubt <= 0 and not was_released:
            bucket = self._bucket.hurried(FAIL_FAST_SECONDS)
            with contextlib.suppress(StoreError):
                _remove(bucket, _versions(bucket, self._claim))

    def release(self) -> None:
        """Let the next driver in, as soon as none of this one's changes can still take effect."""
        sleep(max(self._stop_changes(), 0))
        self._stop_renewing()
        _remove(self._bucket, _versions(self._bucket, self._claim))

    @contextlib.contextmanager
    def permit(self) -> Iterator[Expiry]:
        """Wraps one attempt at a change. A lapsed lease is a temporary error: a renewal may bring it back."""
        with self._changing:
            if self._ending:
                raise StoreError(self._ending)
            if (term := self._term) is None or now() >= term.began + LEASE_SECONDS:
                self._wake_renewer.set()
                raise TemporaryError(f"the lease has lapsed, as {self._trouble}")
            number = next(self._numbers)
            self._unanswered[number] = term.began + TAKEOVER_LEASES * LEASE_SECONDS
        is_answered = False
        try:
            yield term.expiry
            is_answered = True
        except Exception as error:
            is_answered = not isinstance(error, NoAnswerError)
            raise
        finally:
            with self._changing:
                if is_answered:
                    del self._unanswered[number]

    def confirm(self) -> None:
        """Raise if another driver has taken over."""
        if self._ending or not self._renew():
            raise StoreError(self._ending)

    def owns(self, name: str) -> bool:
        return name.startswith(self._claim)

    def staging_name(self) -> str:
        return f"{self._claim}.{next(self._numbers)}.staged"

    @contextlib.contextmanager
    def recording(self, name: str, upload: str) -> Iterator[None]:
        """Keeps a record of a multipart upload until it is complete, so that a successor can abort it."""
        record = f"{self._claim}.{next(self._numbers)}{UPLOAD}"
        self._bucket.put(record, json.dumps([name, upload]).encode(), self.permit)
        yield
        self._bucket.delete(record, self.permit)

    def _wait_for_silence(self) -> Versions:
        """The lock files of earlier drivers, once none of those can hold a lease."""
        earlier = present = _versions(self._bucket)
        wait = TAKEOVER_LEASES * LEASE_SECONDS
        for check in range(round(TAKEOVER_LEASES * RENEWALS_PER_LEASE)):
            if not any(map(_is_claim, present)):
                break
            if check == 2:
                log.warning(
                    "waiting %.0f s to be sure that the last gridmill in %s is dead", wait, self._bucket
                )
            sleep(LEASE_SECONDS / RENEWALS_PER_LEASE)
            present = _versions(self._bucket)
            if not present.items() <= earlier.items():
                raise self._locked_error
        return present

    def _stop_changes(self) -> float:
        """Returns for how many more seconds an unanswered change may take effect."""
        with self._changing:
            self._ending = self._ending or f"this gridmill has stopped writing {self._bucket}"
            return max(self._unanswered.values(), default=0) - now()

    def _stop_renewing(self, seconds: float | None = None) -> None:
        self._is_renewing = False
        self._wake_renewer.set()
        if self._renewer.is_alive():
            self._renewer.join(seconds)

    def _keep_renewing(self) -> None:
        while self._is_renewing:
            self._wake_renewer.wait(LEASE_SECONDS / RENEWALS_PER_LEASE)
            self._wake_renewer.clear()
            if self._is_renewing and not self._renew():
                return

    def _renew(self) -> bool:
        """Makes one attempt. Returns False if the lease is lost for good."""
        bucket, began = self._bucket.hurried(LEASE_SECONDS / 2), now()
        try:
            answered = server_time(bucket.put(self._beat, b"%d" % next(self._numbers)))
            expiry = Expiry(answered, math.ceil(began + LEASE_SECONDS - now()))
            present = _versions(bucket)
        except (StoreError, FileNotFoundError) as error:
            self._trouble = "renewing it failed: " + str(error).partition("\n")[0].partition(f"{bucket}: ")[2]
            return True
        if present.pop(self._claim, None) != self._claim_version:
            self._ending = f"another gridmill has taken over {bucket}, as this one was silent for too long"
            return False
        if any(map(_is_claim, present)):  # that driver will either back off or take over
            self._trouble = "another gridmill has claimed it"
        else:
            self._term, self._trouble = Term(began, expiry), "it was not renewed in time"
        return True


def _versions(bucket: Bucket, start: str = LOCKS) -> Versions:
    return {name: (entry["ETag"], entry["LastModified"]) for name, entry in bucket.entries(start)}


def _remove(bucket: Bucket, files: Versions) -> None:
    """Delete lock files, and abort the uploads that they name."""
    for name in sorted(files):  # a claim goes before its driver's other files
        if name.endswith(UPLOAD):
            with contextlib.suppress(FileNotFoundError, ValueError):
                bucket.abort(*json.loads(bucket.get(name)))
        bucket.delete(name)


def _is_claim(name: str) -> bool:
    return "." not in name.removeprefix(LOCKS)
