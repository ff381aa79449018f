"""The rows of an unfinished search job's settled puzzles, as the finished dataset will have them.

They are found by replaying the journal. Nothing is written or locked, so the run may be active.
"""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from gridmill.base import columns
from gridmill.base.errors import JobError, UsageError, log
from gridmill.families import family_named, glossary_of
from gridmill.jobs.packing import packed_so_far
from gridmill.jobs.runner import UNITS_VERSION
from gridmill.jobs.search.outline import Outline
from gridmill.jobs.search.stage import SearchResults
from gridmill.runtime.executor import InlineExecutor
from gridmill.runtime.progress import Progress
from gridmill.runtime.scheduler import Scheduler
from gridmill.runtime.worker import Site
from gridmill.store.dataset import Dataset
from gridmill.store.folder import MISSING, Folder
from gridmill.store.journal import Journal
from gridmill.store.manifest import Manifest
from gridmill.store.ownership import OUTLINE
from gridmill.store.pieces import Encoded, Piece, batches_in, encode

SEARCH_JOBS = ("solve", "count", "enumerate")


def has_settled_rows(folder: Folder) -> bool:
    """True if the folder's unfinished run is of a kind that `settled_rows` can read."""
    return folder.size(OUTLINE) is not None


def settled_rows(folder: Folder, run: Mapping[str, Any]) -> Dataset:
    """The rows in their final order, without those of open puzzles. `run` has the recipe and its version."""
    recipe, outline = run["recipe"], _outline_of(folder, run)
    journal, site = Journal(folder, outline.limits), Site(folder, 0)
    scheduler = Scheduler(InlineExecutor(site), site, journal, Progress("", "", visible=False))
    scheduler.replay(results := SearchResults(outline.blocks, outline.allowance, scheduler))
    counts, pieces = results.forecast.counts(), results.settled_pieces()
    if counts.settled == counts.puzzles:
        pieces = [(piece, None) for piece in packed_so_far(journal, results.pieces)]
    still_open = f"; still open: {counts.open_text()}" if counts.open else ""
    log.warning("the run is unfinished, with %s%s", counts.settled_text(), still_open)
    manifest = {
        "recipe": recipe,
        "columns": {field.name: str(field.type) for field in outline.schema},
        "encoding": family_named(recipe["family"]).encoding._asdict(),
        "totals": {"puzzles": counts.settled, "status": dict(results.statuses)},
    }
    return _SettledRows(folder, manifest, outline.schema, pieces)


def _outline_of(folder: Folder, run: Mapping[str, Any]) -> Outline:
    if (job := run["recipe"]["job"]) not in SEARCH_JOBS:
        raise UsageError(
            f"--unfinished is for {', '.join(SEARCH_JOBS)}, and {folder} holds a run of {job}; "
            "run its command again to finish it"
        )
    if not run["search_version"].startswith(f"{UNITS_VERSION}."):
        raise UsageError(f"{folder} was begun by another version of gridmill; finish it with that one")
    if not (outline := Outline.read(folder)):
        raise UsageError(f"{folder}/{OUTLINE} is missing or damaged; resume the run, which writes it again")
    return outline


class _SettledRows(Dataset):
    """Its files are pieces, each with the id of an open puzzle whose first rows it ends with, or None."""

    def __init__(
        self,
        folder: Folder,
        manifest: Manifest,
        schema: pa.Schema,
        pieces: Sequence[tuple[Piece, int | None]],
    ) -> None:
        self._folder, self._schema, self._pieces = folder, schema, pieces
        rows = [piece.rows if end is None else self._read(piece, end).rows for piece, end in pieces]
        manifest["files"] = [{"path": str(index), "rows": count} for index, count in enumerate(rows or [0])]
        manifest["totals"]["rows"] = sum(rows)
        super().__init__(folder, manifest, glossary_of)

    def _reader_of(self, name: str) -> pa.NativeFile:
        rows = self._read(*self._pieces[int(name)]) if self._pieces else encode(self._schema, [])
        return pa.BufferReader(rows.data)

    def _read(self, piece: Piece, end: int | None) -> Encoded:
        try:
            data = self._folder.read(piece.file, piece.offset, piece.size)
        except MISSING:
            data = b""
        if hashlib.sha256(data).hexdigest() != piece.sha256:
            raise JobError(
                f"{self._folder}/{piece.file} has gone or is damaged; "
                "if the run is active, export again, and otherwise resume it first"
            )
        if end is None:
            return Encoded(data, piece.rows)
        batches = (batch[: np.searchsorted(columns.to_int64(batch[0]), end)] for batch in batches_in(data))
        return encode(self._schema, batches)
