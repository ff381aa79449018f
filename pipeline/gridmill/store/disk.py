"""A folder on a file system."""

import contextlib
import fcntl
import os
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from gridmill.store.folder import LOCK, MISSING, RUN, Folder, chunks_of, temporary_name

COPY_BYTES = 1 << 20


@dataclass
class DiskFolder(Folder):
    """With `durable=False` it skips fsync, which suits a temporary folder."""

    root: Path
    durable: bool = True

    def listing(self, folder: str = "") -> dict[str, int | None]:
        found = {}
        with contextlib.suppress(*MISSING), os.scandir(self.root / folder) as scan:
            for entry in scan:
                with contextlib.suppress(FileNotFoundError):  # a worker has just renamed it
                    found[entry.name] = entry.stat().st_size if entry.is_file() else None
        return dict(sorted(found.items()))

    def size(self, name: str) -> int | None:
        try:
            return (self.root / name).stat().st_size
        except MISSING:
            return None

    def open(self, name: str) -> IO[bytes]:
        return (self.root / name).open("rb")

    def write(self, name: str, *chunks: bytes) -> None:
        self._write(name, chunks)

    def write_from(self, name: str, source: IO[bytes]) -> None:
        self._write(name, chunks_of(source, COPY_BYTES))

    def _write(self, name: str, chunks: Iterable[bytes]) -> None:
        temporary = temporary_name()
        try:
            with (self.root / temporary).open("wb") as file:
                file.writelines(chunks)
                if self.durable:
                    file.flush()
                    os.fsync(file.fileno())
        except OSError:
            self.delete(temporary)  # on a full disk, the space that this frees may let the journal commit
            raise
        self.move(temporary, name)

    def move(self, source: str, target: str) -> None:
        (self.root / source).replace(self.root / target)
        self._sync((self.root / target).parent)

    def make(self, folder: str) -> None:
        (self.root / folder).mkdir(parents=True, exist_ok=True)
        self._sync((self.root / folder).parent)

    def delete(self, name: str) -> None:
        path = self.root / name
        if path.is_dir() and not path.is_symlink():
            # RUN may not become empty: NFS renames the open lock file, and a late task may add a file.
            shutil.rmtree(path, ignore_errors=name == RUN)
        else:
            path.unlink(missing_ok=True)

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Uses flock, so the lock is released when the process dies."""
        path = self.root / RUN / LOCK
        with path.open("ab") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                # A finishing driver deletes the file, and a lock on a deleted file excludes nobody.
                is_held = os.path.samestat(path.stat(), os.fstat(lock.fileno()))
            except (BlockingIOError, FileNotFoundError):
                is_held = False
            if not is_held:
                raise self.locked_error()
            yield
        with contextlib.suppress(OSError):
            path.parent.rmdir()  # in case only the open lock file kept it from being deleted

    def free_bytes(self) -> int:
        return shutil.disk_usage(next(path for path in (self.root, *self.root.parents) if path.exists())).free

    def _sync(self, folder: Path) -> None:
        if self.durable:
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
