"""Tells gridmill's files in a folder from other people's, also when the record of them is damaged."""

import re
from collections import Counter

import pyarrow as pa
import pyarrow.parquet as pq

from gridmill.store.folder import CARD, DATA, LOCK, MANIFEST, OWN_NAMES, PUZZLES, RUN, UNITS, Folder
from gridmill.store.journal import SEGMENTS
from gridmill.store.pieces import PARTS
from gridmill.store.unit_log import SCHEMA

RECIPE = f"{RUN}/recipe.json"
PLAN = f"{RUN}/plan.json"
REPLACED = f"{RUN}/replaced.json"
OUTLINE = f"{RUN}/outline.json"
DATA_FILE = re.compile(DATA + r"/[a-z][a-z0-9_]*-\d{5,}\.parquet")
UNSPLIT = f"{DATA}/part"
TEMPORARY_FILE = re.compile(r"[0-9a-f]{32}\.tmp")
STAGED_FILE = re.compile(r"\d{9}-[0-9a-f]{12}(\.digest)?|[0-9a-f]{32}\.parquet")


def has_unit_log(folder: Folder) -> bool:
    """True if the folder has a units.parquet with our columns, which no other program writes."""
    return _columns_of(folder, UNITS) == list(SCHEMA.names)


def has_run(folder: Folder) -> bool:
    """True if the folder has the recipe of a run, or else nothing in RUN but what a run puts there."""
    names = _run_files(folder)
    if RECIPE in names or not names:
        return bool(names)
    staged = (name for inner in (SEGMENTS, PARTS) for name in folder.names(inner))
    return {*names} <= {SEGMENTS, PARTS, PLAN, OUTLINE} and all(map(STAGED_FILE.fullmatch, staged))


def any_files(folder: Folder) -> list[str]:
    """All that the folder holds, but for what a run leaves that dies before it has written its recipe."""
    return [name for name in folder.names() if name != RUN] + _run_files(folder)


def files_beside_run(folder: Folder) -> list[str]:
    """Other people's files in the folder of an unfinished run. Until it has a plan, it has only RUN."""
    data = _data_files(folder)
    own = {RUN, DATA} if folder.size(PLAN) is None else {*OWN_NAMES, *filter(DATA_FILE.fullmatch, data)}
    return [name for name in folder.names() + data if name not in own]


def files_beside_damaged_dataset(folder: Folder) -> list[str]:
    """Other people's files in a dataset that has no manifest to go by."""
    data = _data_files(folder)
    stems = Counter(name.rpartition("-")[0] for name in filter(DATA_FILE.fullmatch, data))
    stems = Counter({UNSPLIT: stems[UNSPLIT]}) if UNSPLIT in stems else stems
    own = {MANIFEST, UNITS, DATA, RUN}
    for name in filter(DATA_FILE.fullmatch, data):  # ours are numbered from 0, with no gaps
        stem, _, number = name.removesuffix(".parquet").rpartition("-")
        own |= {name} if int(number) < stems[stem] else set()
    own |= {PUZZLES} if _columns_of(folder, PUZZLES) == ["id", "puzzle"] else set()
    own |= {CARD} if folder.size(CARD) is not None and b"gridmill" in folder.read(CARD) else set()
    return [name for name in folder.names() + data if name not in own]


def files_beside_dataset(folder: Folder, listed: list[str]) -> list[str]:
    """Other people's files in a folder whose manifest lists these."""
    own = {*listed, MANIFEST, CARD, DATA, RUN}
    return [name for name in folder.names() + _data_files(folder) if name not in own]


def _columns_of(folder: Folder, name: str) -> list[str] | None:
    try:
        with folder.open(name) as file:
            return list(pq.read_schema(file).names)
    except (OSError, pa.ArrowException):
        return None


def _data_files(folder: Folder) -> list[str]:
    return [f"{DATA}/{name}" for name in folder.names(DATA)]


def _run_files(folder: Folder) -> list[str]:
    names = (
        name for name in folder.names(RUN) if not (TEMPORARY_FILE.fullmatch(name) or name.startswith(LOCK))
    )
    paths = (f"{RUN}/{name}" for name in names)
    return [path for path in paths if path not in (SEGMENTS, PARTS) or folder.names(path)]
