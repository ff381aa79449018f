"""Writes exports and reports atomically: a file or folder appears complete, or not at all."""

import contextlib
import os
import shutil
import sys
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

from gridmill.base.errors import JobError, UsageError
from gridmill.store.dataset import Dataset
from gridmill.store.folder import OWN_NAMES
from gridmill.store.location import is_uri

STANDARD_OUTPUT = "-"
TEMPORARY_PREFIX = ".gridmill-"


@contextlib.contextmanager
def atomic_file(out: str, dataset: Dataset) -> Iterator[IO[bytes]]:
    """A file that replaces any older one once it is complete. A pipe or a device is written directly."""
    if out == STANDARD_OUTPUT:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    path = Path(os.path.expanduser(out))
    with _reporting_errors(out):
        if path.is_dir() or out.endswith("/"):
            raise UsageError(f"{out} is a folder; -o must name a file")
        if path.exists() and not path.is_file():
            with path.open("wb") as file:
                yield file
            return
        path = _destination(out, dataset)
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
def atomic_folder(
    out: str, dataset: Dataset, is_export_file: Callable[[str], object], overwrite: bool
) -> Iterator[Path]:
    """A folder to fill. An older one is replaced only on request, and only if it holds just an export."""
    with _reporting_errors(out):
        path = _destination(out, dataset)
        if out == STANDARD_OUTPUT or (path.exists() and not path.is_dir()):
            raise UsageError(f"this format is a folder, and {out} is not one; choose another -o")
        older = list(path.iterdir()) if path.exists() else []
        if older:
            _require_replaceable(path, out, is_export_file, overwrite)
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


def _require_replaceable(
    path: Path, out: str, is_export_file: Callable[[str], object], overwrite: bool
) -> None:
    for entry in path.rglob("*"):
        name = entry.relative_to(path).as_posix()
        if not (entry.is_dir() or is_export_file(name) or name.startswith(TEMPORARY_PREFIX)):
            raise UsageError(f"{out} holds other files, such as {name}; choose a new or an empty folder")
    if not overwrite:
        raise UsageError(f"{out} is not empty; add --overwrite to replace the export in it")


def _destination(out: str, dataset: Dataset) -> Path:
    if is_uri(out):
        raise UsageError(f"-o cannot be {out}: write to this machine, and copy the result there")
    path = Path(os.path.expanduser(out)).resolve()
    if isinstance(dataset.path, Path):
        root = dataset.path.resolve()
        if path == root or any(path.is_relative_to(root / name) for name in OWN_NAMES):
            raise UsageError(f"{out} is part of the dataset itself; choose another -o")
    return path


def _temporary_path_in(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return folder / f"{TEMPORARY_PREFIX}{uuid.uuid4().hex}.tmp"


@contextlib.contextmanager
def _reporting_errors(out: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise JobError(f"cannot write {out}: {error.strerror or error}") from None
