"""The life of an output folder: claim it, work in `.run/`, publish.

Each step leaves the folder in a state that the same command can take up again:

    .run/recipe.json     the run is ours; the journal and the parts beside it are its work
    .run/plan.json       the work is done, and its pieces are moving into data/
    manifest.json        the dataset is finished; .run/ is only left to delete
"""

import contextlib
import errno
import hashlib
import itertools
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from gridmill.base.errors import DamagedWorkError, UsageError
from gridmill.store.card import card_for
from gridmill.store.folder import CARD, DATA, LOCK, MANIFEST, PUZZLES, RUN, UNITS, Folder
from gridmill.store.journal import SEGMENTS
from gridmill.store.manifest import (
    FORMAT,
    FORMAT_VERSION,
    Manifest,
    Recipe,
    damage_in,
    differences,
    read_manifest,
    to_json,
)
from gridmill.store.pieces import PARTS, Encoded, Piece, read_bytes, stage

RECIPE = f"{RUN}/recipe.json"
PLAN = f"{RUN}/plan.json"
BESIDE_DATA = (CARD, UNITS, PUZZLES, MANIFEST)
DATA_FILE = re.compile(r"[a-z][a-z0-9_]*-\d{5,}\.parquet")
SCRAP = re.compile(r"[0-9a-f]{32}\.tmp")
START_OVER = "pass --overwrite to replace it, or choose another -o"


class Identity(NamedTuple):
    """What a folder must have been made with, for a command to resume it or to find it finished."""

    recipe: Recipe
    search_version: str
    defaults: Mapping[str, object]
    """Of all the job's options, including any that are newer than the folder."""


class Run:
    """A folder that this process alone may write. `finished` is its manifest, once it has one."""

    def __init__(self, folder: Folder, finished: Manifest | None = None) -> None:
        self.folder = folder
        self.finished = finished

    def publish(
        self,
        pieces: Sequence[Piece],
        log: Encoded,
        description: dict[str, Any],
        splits: Sequence[str] | None = None,
        puzzles: Encoded | None = None,
    ) -> Manifest:
        """Make the pieces the dataset's files, in this order, and write the manifest last.

        With `splits`, each is named for its own; they must come in the order of those names.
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
        manifest = {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            **description,
            "files": files,
            **others,
        }
        plan = {"manifest": manifest, "places": places}
        self.folder.write(PLAN, to_json(plan | {"sha256": _hash_of(plan)}))
        return self._follow(manifest, places)

    def resume_publishing(self) -> None:
        """Follow an earlier run's plan. If that or a piece is damaged, go back to the journal."""
        plan = _read_json(self.folder, PLAN) or {}
        try:
            if plan.pop("sha256", None) != _hash_of(plan):
                raise DamagedWorkError
            places = {path: Piece(*fields) for path, fields in plan["places"].items()}
            self.folder.map(lambda path: self._check(places[path], path), places)
            self._follow(plan["manifest"], places)
        except DamagedWorkError:
            self._unpublish()

    def _follow(self, manifest: Manifest, places: Mapping[str, Piece]) -> Manifest:
        self.folder.make(DATA)
        try:
            self.folder.map(lambda path: self._place(places[path], path), places)
        except DamagedWorkError:
            self._unpublish()
            raise
        self.folder.write(CARD, card_for(manifest).encode())
        self.folder.write(MANIFEST, to_json(manifest))
        self.folder.delete(RUN)
        self.finished = manifest
        return manifest

    def _check(self, piece: Piece, name: str) -> None:
        is_placed = self.folder.size(name) is not None
        read_bytes(self.folder, piece._replace(file=name, offset=0) if is_placed else piece)

    def _place(self, piece: Piece, name: str) -> None:
        if self.folder.size(name) == piece.size:
            return
        if piece.is_part and self.folder.size(piece.file) == piece.size:
            self.folder.move(piece.file, name)
        else:
            self.folder.write(name, read_bytes(self.folder, piece))

    def _unpublish(self) -> None:
        for name in (CARD, UNITS, PUZZLES, DATA, PLAN, MANIFEST):
            self.folder.delete(name)

    def clear(self) -> None:
        """Remove everything but the lock. What marks the folder as ours goes last."""
        self._unpublish()
        for name in self.folder.names(RUN):
            if f"{RUN}/{name}" != RECIPE and not name.startswith(LOCK):
                self.folder.delete(f"{RUN}/{name}")
        self.folder.delete(RECIPE)

    def abandon(self) -> None:
        """Leave the folder empty, for a run that no rerun could finish."""
        self.folder.delete(SEGMENTS)
        self.folder.delete(PARTS)
        self.folder.delete(RUN)


def _data_paths(stems: Sequence[str]) -> Iterator[str]:
    width = max(5, len(str(len(stems) - 1)))
    for stem, same in itertools.groupby(stems):
        yield from (f"{DATA}/{stem}-{number:0{width}}.parquet" for number, _ in enumerate(same))


def begun_in(folder: Folder) -> dict[str, Any] | None:
    """The `recipe` and `search_version` of the folder's unfinished run, if it has one."""
    return _read_json(folder, RECIPE)


def _read_json(folder: Folder, name: str) -> dict[str, Any] | None:
    """None if there is no such file, and empty if it is damaged."""
    try:
        return dict(json.loads(folder.read(name)))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (TypeError, ValueError):
        return {}


def _hash_of(plan: Mapping[str, object]) -> str:
    return hashlib.sha256(to_json(plan)).hexdigest()


@contextlib.contextmanager
def claim(folder: Folder, identity: Identity, *, overwrite: bool) -> Iterator[Run]:
    """Start or resume the recipe's run in a folder, or find it finished there. Refuses any other folder."""
    with contextlib.ExitStack() as stack:
        try:
            # Look before locking too: the lock is a file, and a refused folder must stay untouched.
            run = Run(folder, _inspect(folder, identity, overwrite))
            if run.finished is None or RUN in folder.names():
                folder.make(RUN)
                stack.enter_context(folder.locked())
                run.finished = _inspect(folder, identity, overwrite)
                _prepare(run, identity, overwrite)
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise
            raise UsageError(f"cannot write to {folder}: {error.strerror}; choose another -o") from None
        if run.finished is None and folder.size(PLAN) is not None:
            run.resume_publishing()
        yield run


def _prepare(run: Run, identity: Identity, overwrite: bool) -> None:
    if run.finished is not None:
        run.folder.delete(RUN)
        return
    if overwrite:
        run.clear()
    if run.folder.size(RECIPE) is None:
        run.folder.write(
            RECIPE, to_json({"recipe": identity.recipe, "search_version": identity.search_version})
        )
    for name in filter(SCRAP.fullmatch, run.folder.names(RUN)):
        run.folder.delete(f"{RUN}/{name}")
    run.folder.make(SEGMENTS)
    run.folder.make(PARTS)


def _inspect(folder: Folder, identity: Identity, overwrite: bool) -> Manifest | None:
    """Refuse a folder that this run may not use. Returns the manifest if the run is finished already."""
    if isinstance(folder.root, Path) and folder.root.exists() and not folder.root.is_dir():
        raise UsageError(f"{folder} is a file; -o names a folder for the dataset")
    manifest = read_manifest(folder)
    earlier = manifest or begun_in(folder)
    for name in _strangers(folder, manifest, ours=earlier is not None):
        # Notes or a log beside a dataset are harmless, unless all is to be replaced.
        if overwrite or earlier is None or name in BESIDE_DATA or name.startswith(f"{DATA}/"):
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
            f"{folder} was begun with search version {earlier['search_version']}, which branches unlike "
            f"this one, {identity.search_version}\nfinish it with that gridmill, or {START_OVER}"
        )
    if manifest is not None and (damage := damage_in(folder, manifest)):
        raise UsageError(f"the dataset in {folder} is damaged: {damage}\n{START_OVER}")
    return manifest


def _strangers(folder: Folder, manifest: Manifest | None, *, ours: bool) -> list[str]:
    """Whatever in the folder gridmill did not put there."""
    if not ours:
        # A run may have died before it wrote its recipe.
        inside = [f"{RUN}/{n}" for n in folder.names(RUN) if not (SCRAP.fullmatch(n) or n.startswith(LOCK))]
        return [name for name in folder.names() if name != RUN] + inside
    published = manifest is not None or folder.size(PLAN) is not None
    own = {RUN, DATA, *BESIDE_DATA} if published else {RUN, DATA}
    if manifest is not None and "puzzles" not in manifest:
        own.remove(PUZZLES)
    outside = [name for name in folder.names() if name not in own]
    if manifest is None:
        return outside + [f"{DATA}/{name}" for name in folder.names(DATA) if not DATA_FILE.fullmatch(name)]
    listed = {file["path"] for file in manifest["files"]}
    return outside + [f"{DATA}/{name}" for name in folder.names(DATA) if f"{DATA}/{name}" not in listed]
