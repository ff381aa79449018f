"""The life of an output folder: claim it, work in `.run/`, publish.

Each step leaves the folder in a state from which the same command can resume:

    .run/recipe.json     the run has started; the journal and the parts next to it hold its work
    .run/plan.json       the work is done, and its pieces are being moved into data/
    manifest.json        the dataset is finished; all that remains is to delete .run/
"""

import contextlib
import errno
import hashlib
import itertools
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from gridmill.base.errors import DamagedWorkError, UsageError
from gridmill.store.card import card_for
from gridmill.store.folder import CARD, DATA, LOCK, MANIFEST, MISSING, OWN_NAMES, PUZZLES, RUN, UNITS, Folder
from gridmill.store.journal import SEGMENTS, Journal
from gridmill.store.manifest import HEADER, Manifest, Recipe, differences, find_damage, read_manifest, to_json
from gridmill.store.pieces import PARTS, Encoded, Piece, read_bytes, stage

RECIPE = f"{RUN}/recipe.json"
PLAN = f"{RUN}/plan.json"
DATA_FILE = re.compile(DATA + r"/[a-z][a-z0-9_]*-\d{5,}\.parquet")
TEMPORARY_FILE = re.compile(r"[0-9a-f]{32}\.tmp")
START_OVER = "pass --overwrite to replace it, or choose another -o"


class Identity(NamedTuple):
    """What a folder must have been made with, for a command to resume it or to find it finished."""

    recipe: Recipe
    search_version: str
    defaults: Mapping[str, object]
    """The default of each of the job's options. It applies to options that the folder's recipe lacks."""


@dataclass
class Run:
    """An output folder that this process has claimed. `finished` is its manifest, once it has one."""

    folder: Folder
    finished: Manifest | None = None

    def publish(
        self,
        pieces: Sequence[Piece],
        log: Encoded,
        description: dict[str, Any],
        splits: Sequence[str] | None = None,
        puzzles: Encoded | None = None,
    ) -> Manifest:
        """Make the pieces the dataset's files, in this order, and write the manifest last.

        `splits` gives each piece's split, which names its file. The pieces must be sorted by split.
        """
        places = dict(zip(_data_paths(splits or ["part"] * len(pieces)), pieces, strict=True))
        beside = {UNITS: log, PUZZLES: puzzles} if puzzles else {UNITS: log}
        places |= {name: stage(self.folder, encoded) for name, encoded in beside.items()}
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
        return self._carry_out(manifest, places)

    def resume_publishing(self) -> None:
        """Carry out an earlier run's plan. If the plan or a piece is damaged, fall back to the journal."""
        plan = _read_json(self.folder, PLAN) or {}
        try:
            if plan.pop("sha256", None) != _checksum(plan):
                raise DamagedWorkError(f"{PLAN} is damaged")
            places = {path: Piece(*fields) for path, fields in plan["places"].items()}
            self.folder.map(lambda path: self._check_piece(places[path], path), places)
            self._carry_out(plan["manifest"], places)
        except DamagedWorkError:
            self._take_back()

    def _carry_out(self, manifest: Manifest, places: Mapping[str, Piece]) -> Manifest:
        self.folder.make(DATA)
        try:
            self.folder.map(lambda path: self._place(places[path], path), places)
        except DamagedWorkError:
            self._take_back()
            raise
        self.folder.write(CARD, card_for(manifest).encode())
        self.folder.write(MANIFEST, to_json(manifest))
        self.folder.delete(RUN)
        self.finished = manifest
        return manifest

    def _check_piece(self, piece: Piece, name: str) -> None:
        is_placed = self.folder.size(name) is not None
        read_bytes(self.folder, piece._replace(file=name, offset=0) if is_placed else piece)

    def _place(self, piece: Piece, name: str) -> None:
        if self.folder.size(name) == piece.size:
            return
        if piece.is_part and self.folder.size(piece.file) == piece.size:
            self.folder.move(piece.file, name)
        else:
            self.folder.write(name, read_bytes(self.folder, piece))

    def _take_back(self) -> None:
        """Undo a plan. Sound files return to the parts, since the rows that they were made of are freed."""
        parts = {piece.sha256: piece.file for piece in Journal(self.folder).earlier_pieces() if piece.is_part}
        for name in (f"{DATA}/{name}" for name in self.folder.names(DATA)):
            if part := parts.get(hashlib.sha256(self.folder.read(name)).hexdigest()):
                self.folder.move(name, part)
        self._unpublish()

    def _unpublish(self) -> None:
        for name in (CARD, UNITS, PUZZLES, DATA, PLAN, MANIFEST):
            self.folder.delete(name)

    def clear(self) -> None:
        """Remove everything but the lock. The recipe goes last, because it marks the folder as ours."""
        self._unpublish()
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


def unfinished_run_in(folder: Folder) -> dict[str, Any] | None:
    """The `recipe` and `search_version` of the folder's unfinished run, if it has one."""
    return _read_json(folder, RECIPE)


def _read_json(folder: Folder, name: str) -> dict[str, Any] | None:
    """A JSON file's object: None if there is no such file, and an empty dict if it is damaged."""
    try:
        return dict(json.loads(folder.read(name)))
    except MISSING:
        return None
    except (TypeError, ValueError):
        return {}


def _checksum(plan: Mapping[str, object]) -> str:
    return hashlib.sha256(to_json(plan)).hexdigest()


@contextlib.contextmanager
def claim(folder: Folder, identity: Identity, *, overwrite: bool) -> Iterator[Run]:
    """Lock a folder to start or resume this run, or find the run finished there. Refuses other folders."""
    with contextlib.ExitStack() as stack:
        try:
            # Check before locking as well: locking creates a file, and a refused folder must not change.
            run = Run(folder, _check_folder(folder, identity, overwrite))
            if run.finished is None or RUN in folder.names():
                folder.make(RUN)
                stack.enter_context(folder.locked())
                run.finished = _check_folder(folder, identity, overwrite)
                _prepare(run, identity, overwrite)
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise
            raise UsageError(f"cannot write to {folder}: {error.strerror}; choose another -o") from None
        if run.finished is None and folder.size(PLAN) is not None:
            run.resume_publishing()
        yield run


def _prepare(run: Run, identity: Identity, overwrite: bool) -> None:
    folder = run.folder
    if run.finished is not None:
        folder.delete(RUN)
        return
    if overwrite:
        run.clear()
    if folder.size(RECIPE) is None:
        folder.write(RECIPE, to_json({"recipe": identity.recipe, "search_version": identity.search_version}))
    for name in filter(TEMPORARY_FILE.fullmatch, folder.names(RUN)):
        folder.delete(f"{RUN}/{name}")
    folder.make(SEGMENTS)
    folder.make(PARTS)


def _check_folder(folder: Folder, identity: Identity, overwrite: bool) -> Manifest | None:
    """Refuse a folder that this run may not use. Returns the manifest if the run is finished already."""
    if isinstance(folder.root, Path) and folder.root.exists() and not folder.root.is_dir():
        raise UsageError(f"{folder} is a file; -o names a folder for the dataset")
    manifest = read_manifest(folder)
    earlier = manifest or unfinished_run_in(folder)
    for name in _foreign_files(folder, manifest, is_ours=earlier is not None):
        # The user's notes or logs may stay next to a dataset, unless it is being overwritten.
        if overwrite or earlier is None or name.partition("/")[0] in OWN_NAMES:
            raise UsageError(
                f"{folder} holds files that no gridmill manifest accounts for, such as {name}\n"
                "move them away, or choose a new or empty folder"
            )
    if overwrite or earlier is None:
        return None
    if manifest is None and earlier.keys() != {"recipe", "search_version"}:
        raise UsageError(f"{folder}/{RECIPE} is damaged, so the run cannot be resumed\n{START_OVER}")
    if changes := differences(earlier["recipe"], identity.recipe, identity.defaults):
        kind = "a dataset" if manifest else "an unfinished run"
        raise UsageError(f"{folder} holds {kind} with another recipe: {'; '.join(changes)}\n{START_OVER}")
    if manifest is None and earlier["search_version"] != identity.search_version:
        raise UsageError(
            f"{folder} was begun with search version {earlier['search_version']}, which is not "
            f"this one, {identity.search_version}\nfinish it with that gridmill, or {START_OVER}"
        )
    if manifest is not None and (damage := find_damage(folder, manifest)):
        raise UsageError(f"the dataset in {folder} is damaged: {damage}\n{START_OVER}")
    return manifest


def _foreign_files(folder: Folder, manifest: Manifest | None, *, is_ours: bool) -> list[str]:
    """The files in the folder that gridmill did not put there."""
    if not is_ours:
        # A run that died before writing its recipe leaves only a lock and temporary files.
        inside = [n for n in folder.names(RUN) if not (TEMPORARY_FILE.fullmatch(n) or n.startswith(LOCK))]
        return [name for name in folder.names() if name != RUN] + [f"{RUN}/{name}" for name in inside]
    data = [f"{DATA}/{name}" for name in folder.names(DATA)]
    if manifest is None:
        own = {RUN, DATA} if folder.size(PLAN) is None else set(OWN_NAMES)
        own.update(filter(DATA_FILE.fullmatch, data))
    else:
        own = {name for name in OWN_NAMES if name != PUZZLES or "puzzles" in manifest}
        own.update(file["path"] for file in manifest["files"])
    return [name for name in folder.names() + data if name not in own]
