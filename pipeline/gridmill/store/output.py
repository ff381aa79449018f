"""Writes exports and reports atomically: a file or folder appears complete, or not at all."""

import contextlib
import os
import shutil
import sys
import tempfile
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path, PurePath
from typing import IO, TYPE_CHECKING

from gridmill.base.errors import JobError, StoreError, UsageError
from gridmill.store.dataset import Dataset
from gridmill.store.folder import OWN_NAMES
from gridmill.store.location import is_uri, s3_folder_at
from gridmill.store.mix import MIX

if TYPE_CHECKING:
    from gridmill.store.s3 import S3Folder

STANDARD_OUTPUT = "-"
TEMPORARY_PREFIX = ".gridmill-"
NOT_A_FILE = "{} is a folder; -o must name a file"
NOT_A_FOLDER = "this format is a folder, and {} is not one; choose another -o"

NameTest = Callable[[str], object]


@contextlib.contextmanager
def atomic_file(out: str, read: Sequence[Dataset]) -> Iterator[IO[bytes]]:
    """A file that replaces any older one once it is complete. A pipe or a device is written directly.

    It may not be part of the datasets that are `read`.
    """
    if out == STANDARD_OUTPUT:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with (_file_on_s3 if is_uri(out) else _file_on_disk)(out, read) as file:
        yield file


def atomic_folder(
    out: str, read: Sequence[Dataset], is_export_file: NameTest, overwrite: bool
) -> AbstractContextManager[Path]:
    """A folder to fill. An older one is replaced only on request, and only if it holds just an export."""
    return (_folder_on_s3 if is_uri(out) else _folder_on_disk)(out, read, is_export_file, overwrite)


@contextlib.contextmanager
def _file_on_disk(out: str, read: Sequence[Dataset]) -> Iterator[IO[bytes]]:
    path = Path(os.path.expanduser(out))
    with _reporting_errors(out):
        if path.is_dir() or out.endswith("/"):
            raise UsageError(NOT_A_FILE.format(out))
        if path.exists() and not path.is_file():
            with path.open("wb") as file:
                yield file
            return
        path = _destination(out, read)
        temporary = _temporary_path_in(path.parent)
        try:
            with temporary.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)


@contextlib.contextmanager
def _folder_on_disk(
    out: str, read: Sequence[Dataset], is_export_file: NameTest, overwrite: bool
) -> Iterator[Path]:
    with _reporting_errors(out):
        path = _destination(out, read)
        if out == STANDARD_OUTPUT or (path.exists() and not path.is_dir()):
            raise UsageError(NOT_A_FOLDER.format(out))
        older = list(path.iterdir()) if path.exists() else []
        if older:
            _require_replaceable(_files_in(path), out, is_export_file, overwrite)
        # An existing folder is emptied, not replaced, since it may be the working folder or a mount point.
        temporary = _temporary_path_in(path if path.exists() else path.parent)
        try:
            temporary.mkdir()
            yield temporary
            if temporary.parent != path:
                temporary.rename(path)
                return
            for entry in older:
                shutil.rmtree(entry) if entry.is_dir() and not entry.is_symlink() else entry.unlink()
            for entry in list(temporary.iterdir()):
                entry.rename(path / entry.name)
        finally:
            shutil.rmtree(temporary, ignore_errors=True)


@contextlib.contextmanager
def _file_on_s3(out: str, read: Sequence[Dataset]) -> Iterator[IO[bytes]]:
    """It is written on this machine first, because some formats go back to fill in their headers."""
    place = _s3_destination(out, read)
    parent, name = place.parent_and_name()
    if not name or out.endswith("/") or place.has_files():
        raise UsageError(NOT_A_FILE.format(out))
    parent.check_writable(name)
    with _reporting_local_errors(out), tempfile.TemporaryFile() as file:
        yield file
        parent.write_from(name, file)


@contextlib.contextmanager
def _folder_on_s3(
    out: str, read: Sequence[Dataset], is_export_file: NameTest, overwrite: bool
) -> Iterator[Path]:
    place = _s3_destination(out, read)
    older = place.names()
    parent, name = place.parent_and_name()
    if name and parent.size(name) is not None:
        raise UsageError(NOT_A_FOLDER.format(out))
    if older:
        _require_replaceable(place.files(), out, is_export_file, overwrite)
    staging = _temporary_name()
    place.check_writable(staging)
    place.delete_file(staging)  # finds a missing right before the work
    with _reporting_local_errors(out), tempfile.TemporaryDirectory(prefix="gridmill-") as local:
        yield Path(local)
        _upload_folder(Path(local), place, staging, older)


def _upload_folder(local: Path, place: "S3Folder", staging: str, older: list[str]) -> None:
    """S3 cannot rename a folder. So all files are uploaded first, and only then moved into place."""
    names, placed = list(_files_in(local)), []

    def upload(name: str) -> None:
        with (local / name).open("rb") as file:
            place.write_from(f"{staging}/{name}", file)

    def move(name: str) -> None:
        placed.append(name)
        place.move(f"{staging}/{name}", name)

    try:
        place.map(upload, names, max(((local / name).stat().st_size for name in names), default=0))
        place.map(place.delete, older)
        place.map(move, names)
    except BaseException:
        place.fail_fast()
        with contextlib.suppress(StoreError):  # the staging folder then stays, as a sign of the failure
            place.map(place.delete_file, placed)
            place.delete(staging)
        raise


def _files_in(folder: Path) -> Iterator[str]:
    return (entry.relative_to(folder).as_posix() for entry in folder.rglob("*") if not entry.is_dir())


def _require_replaceable(files: Iterable[str], out: str, is_export_file: NameTest, overwrite: bool) -> None:
    for name in files:
        if not (is_export_file(name) or name.startswith(TEMPORARY_PREFIX)):
            raise UsageError(f"{out} holds other files, such as {name}; choose a new or an empty folder")
    if not overwrite:
        raise UsageError(f"{out} is not empty; add --overwrite to replace the export in it")


def _destination(out: str, read: Sequence[Dataset]) -> Path:
    path = Path(os.path.expanduser(out)).resolve()
    for dataset in read:
        if isinstance(dataset.path, Path):
            _require_outside(path, dataset.path.resolve(), out)
    return path


def _s3_destination(out: str, read: Sequence[Dataset]) -> "S3Folder":
    place = s3_folder_at(out)
    for dataset in read:
        if isinstance(dataset.path, str):
            _require_outside(PurePath(place.root), PurePath(dataset.path), out)
    return place


def _require_outside(path: PurePath, dataset: PurePath, out: str) -> None:
    if path in (dataset, dataset.parent / MIX) or any(
        path.is_relative_to(dataset / name) for name in OWN_NAMES
    ):
        raise UsageError(f"{out} is part of the dataset itself; choose another -o")


def _temporary_name() -> str:
    return f"{TEMPORARY_PREFIX}{uuid.uuid4().hex}.tmp"


def _temporary_path_in(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return folder / _temporary_name()


@contextlib.contextmanager
def _reporting_errors(out: str, advice: str = "") -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise JobError(f"cannot write {out}: {error.strerror or error}{advice}") from None


def _reporting_local_errors(out: str) -> AbstractContextManager[None]:
    copy = f"a temporary copy of {out} in {tempfile.gettempdir()}"
    return _reporting_errors(copy, "\nset TMPDIR to a folder with room for it")
