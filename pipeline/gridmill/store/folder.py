"""A dataset's folder. Every read, write, rename and delete of a run goes through one of these."""

import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import IO, TypeVar

from gridmill.base.errors import UsageError

MANIFEST = "manifest.json"
CARD = "README.md"
UNITS = "units.parquet"
PUZZLES = "puzzles.parquet"
DATA = "data"
RUN = ".run"
LOCK = "lock"  # how the names in RUN start that say who the driver is

T = TypeVar("T")
R = TypeVar("R")


class Folder(ABC):
    """Files by their names under `root`. It is pickled to the workers."""

    root: Path | str

    def __str__(self) -> str:
        return str(self.root)

    @abstractmethod
    def listing(self, folder: str = "") -> dict[str, int | None]:
        """What a subfolder holds, in order: each file's size, and None for a folder. It need not exist."""

    @abstractmethod
    def size(self, name: str) -> int | None:
        """None if there is no such file."""

    @abstractmethod
    def open(self, name: str) -> IO[bytes]:
        """For reading."""

    @abstractmethod
    def write(self, name: str, *chunks: bytes) -> None:
        """Write a file that appears whole or not at all, even if the power fails."""

    @abstractmethod
    def move(self, source: str, target: str) -> None: ...

    @abstractmethod
    def make(self, folder: str) -> None: ...

    @abstractmethod
    def delete(self, name: str) -> None:
        """Remove a file, or a folder with all that is in it, if it is there."""

    @abstractmethod
    def locked(self) -> AbstractContextManager[None]:
        """Be the folder's only driver, until RUN is deleted at the latest. A dead one blocks nobody."""

    @abstractmethod
    def free_bytes(self) -> int: ...

    def names(self, folder: str = "") -> list[str]:
        return list(self.listing(folder))

    def read(self, name: str, offset: int = 0, size: int = -1) -> bytes:
        with self.open(name) as file:
            file.seek(offset)
            return file.read(size)

    def map(self, work: Callable[[T], R], items: Iterable[T]) -> list[R]:
        """Do something to many files; at once, where each takes a round trip."""
        return list(map(work, items))

    def hurry(self) -> None:  # noqa: B027
        """From now on, give up soon on a store that does not answer: the run is ending."""

    def taken(self) -> UsageError:
        return UsageError(f"another gridmill is writing {self}; wait for it, or choose another -o")


def scrap_name() -> str:
    """For a file that means nothing to a later run, which deletes it."""
    return f"{RUN}/{uuid.uuid4().hex}.tmp"
