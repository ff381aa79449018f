"""The life of an output folder: once it is claimed, work in `.run/`, and publish.

Each step leaves the folder in a state from which the same command can resume:

    .run/recipe.json     the run has started; the journal and the parts next to it hold its work
    .run/plan.json       the work is done, and its pieces are being moved into data/
    manifest.json        the dataset is finished; all that remains is to delete .run/

A run that makes a larger dataset leaves the old one whole until it has its plan. Then:

    .run/replaced.json   this was the old manifest, and the old files are being deleted
"""

import hashlib
import itertools
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from gridmill.base.errors import DamagedWorkError
from gridmill.store.card import card_for
from gridmill.store.folder import CARD, DATA, LOCK, MANIFEST, MISSING, PUZZLES, RUN, UNITS, Folder
from gridmill.store.journal import SEGMENTS, Journal
from gridmill.store.manifest import HEADER, Manifest, to_json
from gridmill.store.ownership import PLAN, RECIPE, REPLACED
from gridmill.store.pieces import CHECKED_AT_ONCE, PARTS, Encoded, Piece, check, read_bytes, stage


@dataclass
class Run:
    """An output folder that this process has claimed. `finished` is its manifest, once it has one."""

    folder: Folder
    finished: Manifest | None = None
    replaced: Manifest | None = None
    """The manifest of a smaller dataset, which stays in the folder until this run publishes its own."""

    def publish(
        self,
        pieces: Sequence[Piece],
        log: Encoded,
        description: dict[str, Any],
        splits: Sequence[str] | None = None,
        puzzles: Piece | None = None,
    ) -> Manifest:
        """Make the pieces the dataset's files, in this order, and write the manifest last.

        `splits` gives each piece's split, which names its file. The pieces must be sorted by split.
        """
        places = dict(zip(_data_paths(splits or ["part"] * len(pieces)), pieces, strict=True))
        beside = {UNITS: stage(self.folder, log)} | ({PUZZLES: puzzles} if puzzles else {})
        places |= beside
        entries = {
            path: {"path": path, "rows": piece.rows, "bytes": piece.size, "sha256": piece.sha256}
            for path, piece in places.items()
        }
        others = {name.removesuffix(".parquet"): entries.pop(name) for name in beside}
        files = list(entries.values())
        if splits:
            files = [file | {"split": split} for file, split in zip(files, splits, strict=True)]
        manifest = HEADER | description | {"files": files} | others
        plan = {"manifest": manifest, "places": places}
        self.folder.write(PLAN, to_json(plan | {"sha256": _checksum(plan)}))
        if self.replaced:
            self.folder.move(MANIFEST, REPLACED)
            self.replaced = None
            self._delete_replaced()
        return self._carry_out(manifest, places)

    def _delete_replaced(self) -> None:
        if self.folder.size(REPLACED) is not None:
            for name in (CARD, PUZZLES, DATA, UNITS, REPLACED):
                self.folder.delete(name)

    def resume_publishing(self) -> None:
        """Carry out an earlier run's plan. If the plan or a piece is damaged, fall back to the journal."""
        self._delete_replaced()
        plan = read_json(self.folder, PLAN)
        try:
            if not isinstance(plan, dict) or plan.pop("sha256", None) != _checksum(plan):
                raise DamagedWorkError(f"{PLAN} is damaged")
            places = {path: Piece(*fields) for path, fields in plan["places"].items()}
            self.folder.map(lambda path: self._check_piece(places[path], path), places, CHECKED_AT_ONCE)
            self._carry_out(plan["manifest"], places)
        except DamagedWorkError:
            self.take_back()

    def _carry_out(self, manifest: Manifest, places: Mapping[str, Piece]) -> Manifest:
        self.folder.make(DATA)
        sizes = {
            name: size for inner in ("", DATA, PARTS) for name, size in self.folder.sizes_in(inner).items()
        }
        try:
            self.folder.map(lambda path: self._place(places[path], path, sizes), places)
        except DamagedWorkError:
            self.take_back()
            raise
        self.folder.write(CARD, card_for(manifest).encode())
        self.folder.write(MANIFEST, to_json(manifest))
        self.folder.delete(RUN)
        self.finished = manifest
        return manifest

    def _check_piece(self, piece: Piece, name: str) -> None:
        is_placed = self.folder.size(name) is not None
        check(self.folder, piece._replace(file=name, offset=0) if is_placed else piece)

    def _place(self, piece: Piece, name: str, sizes: Mapping[str, int]) -> None:
        if sizes.get(name) == piece.size:
            return
        if piece.is_part and sizes.get(piece.file) == piece.size:
            self.folder.move(piece.file, name)
        else:
            self.folder.write(name, read_bytes(self.folder, piece))

    def take_back(self) -> None:
        """Undo a plan. Sound files return to the parts, since the rows that they were made of are freed."""
        if self.folder.size(PLAN) is None:
            return
        parts = {piece.sha256: piece.file for piece in Journal(self.folder).earlier_pieces() if piece.is_part}
        for name in (f"{DATA}/{name}" for name in self.folder.names(DATA)):
            if part := parts.get(hashlib.sha256(self.folder.read(name)).hexdigest()):
                self.folder.move(name, part)
        self._unpublish()

    def _unpublish(self) -> None:
        """The files that mark the others as ours go last."""
        for name in (CARD, PUZZLES, DATA, MANIFEST, UNITS, REPLACED, PLAN):
            self.folder.delete(name)

    def clear(self) -> None:
        """Remove everything but the lock."""
        self._unpublish()
        self.forget_work()

    def forget_work(self) -> None:
        """The recipe goes last, because it marks the folder as ours."""
        for name in self.folder.names(RUN):
            if f"{RUN}/{name}" != RECIPE and not name.startswith(LOCK):
                self.folder.delete(f"{RUN}/{name}")
        self.folder.delete(RECIPE)

    def abandon(self) -> None:
        """Empty the folder, when running the same command again could not finish it either."""
        for name in (SEGMENTS, PARTS, RUN):
            self.folder.delete(name)


def _data_paths(stems: Sequence[str]) -> Iterator[str]:
    width = max(5, len(str(len(stems) - 1)))
    for stem, same in itertools.groupby(stems):
        yield from (f"{DATA}/{stem}-{number:0{width}}.parquet" for number, _ in enumerate(same))


def read_json(folder: Folder, name: str) -> Any:
    """A JSON file's content; None if it is missing or is not JSON."""
    try:
        return json.loads(folder.read(name))
    except (*MISSING, ValueError):
        return None


def _checksum(plan: Mapping[str, object]) -> str:
    return hashlib.sha256(to_json(plan)).hexdigest()
