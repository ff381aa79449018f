"""Files and folders that appear whole or not at all."""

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
from gridmill.store.folder import CARD, DATA, MANIFEST, PUZZLES, RUN, UNITS
from gridmill.store.location import is_uri

STANDARD_OUTPUT = "-"
SCRAP = ".gridmill-"  # how the name of unfinished output starts


@contextlib.contextmanager
def whole_file(out: str, dataset: Dataset) -> Iterator[IO[bytes]]:
    """It replaces an older file, once it is complete. A pipe or a device is written as it is."""
    if out == STANDARD_OUTPUT:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    path = Path(os.path.expanduser(out))
    with _plain_failures(out):
        if path.is_dir() or out.endswith("/"):
            raise UsageError(f"{out} is a folder; -o must name a file")
        if path.exists() and not path.is_file():
            with path.open("wb") as file:
                yield file
            return
        path = _destination(out, dataset)
        scrap = _scrap_in(path.parent)
        try:
            with scrap.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            scrap.replace(path)
        finally:
            scrap.unlink(missing_ok=True)


@contextlib.contextmanager
def whole_folder(
    out: str, dataset: Dataset, is_ours: Callable[[str], object], overwrite: bool
) -> Iterator[Path]:
    """An older folder is replaced only on request, and only if `is_ours` holds for every file in it."""
    with _plain_failures(out):
        path = _destination(out, dataset)
        if out == STANDARD_OUTPUT or (path.exists() and not path.is_dir()):
            raise UsageError(f"this format is a folder, and {out} is not one; choose another -o")
        older = list(path.iterdir()) if path.exists() else []
        if older:
            _require_replaceable(path, out, is_ours, overwrite)
        # A folder that exists stays, since it may be the working folder or a mount point.
        scrap = _scrap_in(path if path.exists() else path.parent)
        try:
            scrap.mkdir()
            yield scrap
            if scrap.parent != path:
                scrap.rename(path)
                return
            for entry in older:
                shutil.rmtree(entry) if entry.is_dir() and not entry.is_symlink() else entry.unlink()
            for entry in list(scrap.iterdir()):
                entry.rename(path / entry.name)
        finally:
            shutil.rmtree(scrap, ignore_errors=True)


def _require_replaceable(path: Path, out: str, is_ours: Callable[[str], object], overwrite: bool) -> None:
    names = (entry.relative_to(path).as_posix() for entry in path.rglob("*") if not entry.is_dir())
    if other := next((name for name in names if not is_ours(name) and not name.startswith(SCRAP)), None):
        raise UsageError(f"{out} holds other files, such as {other}; choose a new or an empty folder")
    if not overwrite:
        raise UsageError(f"{out} is not empty; add --overwrite to replace the export in it")


def _destination(out: str, dataset: Dataset) -> Path:
    if is_uri(out):
        raise UsageError(f"-o cannot be {out}: write to this machine, and copy the result there")
    path = Path(os.path.expanduser(out)).resolve()
    if isinstance(dataset.path, Path):
        root = dataset.path.resolve()
        if path == root or any(
            path.is_relative_to(root / own) for own in (DATA, MANIFEST, CARD, UNITS, PUZZLES, RUN)
        ):
            raise UsageError(f"{out} is part of the dataset itself; choose another -o")
    return path


def _scrap_in(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return folder / f"{SCRAP}{uuid.uuid4().hex}.tmp"


@contextlib.contextmanager
def _plain_failures(out: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise JobError(f"cannot write {out}: {error.strerror or error}") from None
