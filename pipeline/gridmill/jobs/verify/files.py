"""Checks a dataset's files against its manifest, and finds where their rows are."""

import bisect
import contextlib
import hashlib
import itertools
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, NotRequired, TypedDict

import pyarrow as pa
import pyarrow.parquet as pq

from gridmill.base.errors import JobError
from gridmill.jobs.checks import Checks
from gridmill.jobs.registry import JOBS
from gridmill.jobs.verify.faults import Faults
from gridmill.runtime.scheduler import Scheduler
from gridmill.runtime.units import Unit
from gridmill.runtime.worker import Output, Task, Workspace
from gridmill.store.dataset import open_dataset
from gridmill.store.folder import DATA, MANIFEST, PUZZLES, Folder
from gridmill.store.journal import Record
from gridmill.store.manifest import DamagedManifestError, Manifest, fault_in, kept_columns, read_manifest

HASHED_AT_ONCE = 8 << 20
UNREADABLE = (OSError, pa.ArrowException, UnicodeDecodeError)


class Group(NamedTuple):
    """A row group."""

    file: str
    number: int
    first: int
    """The position of its first row in the dataset."""
    rows: int
    split: str | None


class Layout(NamedTuple):
    """Where a dataset's rows are."""

    folder: Folder
    files: list[str]
    starts: list[int]
    """The position of each file's first row, and then the number of rows."""
    groups: list[Group]
    """The row groups that can be checked."""
    puzzles: list[Group] | None
    """The row groups of an enumeration's file of puzzles."""
    kept: Collection[str]
    """The columns that `--keep` carried over. Whatever their names, they are not checked."""

    @property
    def rows(self) -> int:
        return self.starts[-1]

    def locate(self, position: int) -> tuple[str, int]:
        index = min(bisect.bisect_right(self.starts, position), len(self.files)) - 1
        return self.files[index], position - self.starts[index]


def manifest_in(folder: Folder, faults: Faults) -> Manifest | None:
    """The folder's manifest, or None if it is too damaged to use."""
    if MANIFEST not in folder.names():
        open_dataset(str(folder))  # raises an error that says what the folder holds instead
    with contextlib.suppress(DamagedManifestError):
        if (manifest := read_manifest(folder)) and _is_whole(manifest):
            return manifest
    faults.add(MANIFEST, None, "is damaged, or is not gridmill's")
    return None


def _is_whole(manifest: Manifest) -> bool:
    job = JOBS.get(manifest["recipe"]["job"])
    return bool(job and manifest["files"] and not fault_in(manifest, job.checks.manifest_shape))


@contextlib.contextmanager
def opened(folder: Folder, name: str) -> Iterator[pq.ParquetFile]:
    with folder.open(name) as file:
        yield pq.ParquetFile(file, page_checksum_verification=True, pre_buffer=False)


class FileReport(TypedDict):
    """It has no `columns` or `groups` if the file cannot be read as Parquet."""

    sha256: str
    columns: NotRequired[dict[str, str]]
    groups: NotRequired[list[int]]
    """The number of rows in each row group."""


@dataclass(frozen=True)
class File(Unit):
    kind = "file"
    path: str

    @property
    def order(self) -> tuple[str]:
        return (self.path,)

    def read(self, folder: Folder, workspace: Workspace) -> Output[FileReport]:
        digest = hashlib.sha256()
        try:
            with folder.open(self.path) as file:
                while chunk := file.read(HASHED_AT_ONCE):
                    digest.update(chunk)
        except FileNotFoundError:
            raise JobError(f"a worker cannot see {folder}; share it, or pass --engine inline") from None
        report = FileReport(sha256=digest.hexdigest())
        with contextlib.suppress(*UNREADABLE), opened(folder, self.path) as table:
            report["groups"] = [table.metadata.row_group(n).num_rows for n in range(table.num_row_groups)]
            report["columns"] = {field.name: str(field.type) for field in table.schema_arrow}
        return Output(report)


class Hashing:
    """The stage that reads each file once."""

    reads_pieces = False

    def __init__(self, scheduler: Scheduler, folder: Folder, paths: list[str]) -> None:
        self._progress, self._folder, self._paths = scheduler.progress, folder, paths
        self.reports: dict[str, FileReport] = {}

    def roots(self) -> Iterable[File]:
        return map(File, self._paths)

    def task(self, unit: File) -> Task[FileReport]:
        return partial(unit.read, self._folder)

    def finish(self, unit: File, record: Record[FileReport]) -> Iterable[File]:
        self.reports[unit.path] = record.report
        self._progress.update(len(self.reports) / len(self._paths), 0)
        return ()


def check_files(
    scheduler: Scheduler, folder: Folder, manifest: Manifest, checks: Checks[Any, Any], faults: Faults
) -> Layout:
    files = manifest["files"]
    sizes = folder.listing() | {f"{DATA}/{name}": size for name, size in folder.listing(DATA).items()}
    listing = [manifest["puzzles"]] if "puzzles" in manifest else []
    entries = [*files, manifest["units"], *listing]
    present = [entry["path"] for entry in entries if sizes.get(entry["path"]) is not None]
    scheduler.run(hashing := Hashing(scheduler, folder, list(dict.fromkeys(present))))
    reports, unread = hashing.reports, FileReport(sha256="")
    for entry in entries:
        for reason in _faults_of(entry, sizes.get(entry["path"]), reports.get(entry["path"])):
            faults.add(entry["path"], None, reason)
    for name in sorted(sizes.keys() - {file["path"] for file in files}):
        if name.startswith(f"{DATA}/"):
            faults.add(name, None, "is not in the manifest, yet readers of the folder will take it for data")
    for reason in _contradictions(manifest):
        faults.add(MANIFEST, None, reason)

    counts = (sum(reports.get(file["path"], unread).get("groups", [file["rows"]])) for file in files)
    starts, groups = [0, *itertools.accumulate(counts)], []
    wanted = [*manifest["columns"], *checks.required_columns()]
    for file, start in zip(files, starts, strict=False):
        if found := reports.get(file["path"], unread).get("columns"):
            if missing := [name for name in wanted if name not in found]:
                faults.add(file["path"], None, f"has no column {missing[0]}")
                continue
            if found != manifest["columns"]:
                faults.add(file["path"], None, "has other columns, or types of them, than the manifest lists")
            groups += _groups_of(file, start, reports[file["path"]])
    puzzles = None
    if "puzzle" in reports.get(PUZZLES, unread).get("columns", ()):
        puzzles = _groups_of(manifest["puzzles"], 0, reports[PUZZLES])
    elif checks.lists_solutions:
        faults.add(PUZZLES, None, "does not give the puzzles, so the rows cannot be checked")
    kept = set(kept_columns(manifest)) - set(checks.required_columns())
    return Layout(folder, [file["path"] for file in files], starts, groups, puzzles, kept)


def _faults_of(entry: Mapping[str, Any], size: int | None, report: FileReport | None) -> Iterator[str]:
    if report is None:
        yield "is missing"
        return
    if size != entry["bytes"]:
        yield f"has {size:,} bytes, and the manifest says {entry['bytes']:,}"
    if report["sha256"] != entry["sha256"]:
        yield "does not have the SHA-256 checksum that the manifest gives"
    if "groups" not in report:
        yield "cannot be read as Parquet"
    elif sum(report["groups"]) != entry["rows"]:
        yield f"has {sum(report['groups']):,} rows, and the manifest says {entry['rows']:,}"


def _contradictions(manifest: Manifest) -> Iterator[str]:
    files = manifest["files"]
    for name in ("rows", "bytes"):
        if (total := sum(file[name] for file in files)) != manifest["totals"][name]:
            yield f"has {manifest['totals'][name]:,} {name} in its totals, and {total:,} in its files"
    if any(one["path"] >= other["path"] for one, other in itertools.pairwise(files)):
        yield "does not list each file once, in the order of their names"
    for file in files:
        if not file["path"].startswith(f"{DATA}/{file.get('split', 'part')}-"):
            yield f"lists {file['path']}, which is not named for its split"


def _groups_of(entry: Mapping[str, Any], start: int, report: FileReport) -> list[Group]:
    firsts = itertools.accumulate(report["groups"], initial=start)
    return [
        Group(entry["path"], number, first, rows, entry.get("split"))
        for number, (first, rows) in enumerate(zip(firsts, report["groups"], strict=False))
        if rows
    ]
