"""A dataset's folder. Every read, write, rename and delete of a run goes through one of these."""

import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import IO, TypeVar

from gridmill.base.errors import UsageError
from gridmill.base.threads import in_daemon_thread

MANIFEST = "manifest.json"
CARD = "README.md"
UNITS = "units.parquet"
PUZZLES = "puzzles.parquet"
DATA = "data"
RUN = ".run"
LOCK = "lock"  # the prefix of the lock files in RUN
OWN_NAMES = (MANIFEST, CARD, UNITS, PUZZLES, DATA, RUN)
MISSING = (FileNotFoundError, NotADirectoryError)

T = TypeVar("T")
R = TypeVar("R")


class Folder(ABC):
    """Access to files by their paths relative to `root`. It is thread-safe, and is pickled for workers."""

    root: Path | str
    can_fill_up = True

    def __str__(self) -> str:
        return str(self.root)

    @abstractmethod
    def listing(self, folder: str = "") -> dict[str, int | None]:
        """A subfolder's entries, sorted, with each file's size and None for a folder. Empty if missing."""

    @abstractmethod
    def size(self, name: str) -> int | None:
        """A file's size in bytes; None if there is no such file."""

    @abstractmethod
    def open(self, name: str) -> IO[bytes]:
        """Open a file for reading."""

    @abstractmethod
    def write(self, name: str, *chunks: bytes) -> None:
        """Write a file atomically: it appears complete or not at all, even if the power fails."""

    @abstractmethod
    def write_from(self, name: str, source: IO[bytes]) -> None:
        """Like `write`, in flat memory, with all of a seekable file, wherever its position is."""

    @abstractmethod
    def move(self, source: str, target: str) -> None: ...

    @abstractmethod
    def make(self, folder: str) -> None: ...

    @abstractmethod
    def delete(self, name: str) -> None:
        """Remove a file, or a folder and its contents. A missing one is ignored.

        A name in a subfolder of RUN must be a file's, which lets a remote store remove it in one request.
        """

    @abstractmethod
    def locked(self) -> AbstractContextManager[None]:
        """Keep other drivers out, at most until RUN is deleted. A dead driver's lock blocks nobody."""

    @abstractmethod
    def free_bytes(self) -> int: ...

    def names(self, folder: str = "") -> list[str]:
        return list(self.listing(folder))

    def sizes_in(self, folder: str) -> dict[str, int]:
        """The size of each entry of a subfolder, by its path."""
        return {f"{folder}/{name}".lstrip("/"): size or 0 for name, size in self.listing(folder).items()}

    def read(self, name: str, offset: int = 0, size: int = -1) -> bytes:
        with self.open(name) as file:
            file.seek(offset)
            return file.read(size)

    def map(self, work: Callable[[T], R], items: Iterable[T], item_bytes: int = 0) -> list[R]:
        """Apply `work` to each item. A remote store does so in parallel, to overlap the round trips.

        If `work` reads whole files, give the size of the largest as `item_bytes`, so that fewer run at once.
        """
        return list(map(work, items))

    def in_background(self, work: Callable[[], R]) -> Callable[[], R]:
        """Start `work`, and return a function that waits for its result. It never keeps the process alive."""
        return in_daemon_thread(work).result

    def fail_fast(self) -> None:  # noqa: B027
        """Stop retrying and use short timeouts from here on, because the run is ending."""

    def locked_error(self) -> UsageError:
        return UsageError(f"another gridmill is writing {self}; wait for it, or choose another -o")


def temporary_name() -> str:
    """A new name for a temporary file. The next run deletes any that are left behind."""
    return f"{RUN}/{uuid.uuid4().hex}.tmp"


def chunks_of(source: IO[bytes], size: int) -> Iterator[bytes]:
    """All of a seekable file, from its start."""
    source.seek(0)
    return iter(lambda: source.read(size), b"")
