"""Tells gridmill's files in a folder from other people's, also when the record of them is damaged."""

import re

import pyarrow as pa
import pyarrow.parquet as pq

from gridmill.store.folder import CARD, DATA, LOCK, MANIFEST, OWN_NAMES, RUN, UNITS, Folder
from gridmill.store.journal import SEGMENTS
from gridmill.store.pieces import PARTS
from gridmill.store.unit_log import SCHEMA

RECIPE = f"{RUN}/recipe.json"
PLAN = f"{RUN}/plan.json"
DATA_FILE = re.compile(DATA + r"/[a-z][a-z0-9_]*-\d{5,}\.parquet")
TEMPORARY_FILE = re.compile(r"[0-9a-f]{32}\.tmp")
STAGED_FILE = re.compile(r"\d{9}-[0-9a-f]{12}(\.digest)?|[0-9a-f]{32}\.parquet")


def has_unit_log(folder: Folder) -> bool:
    """True if the folder has a units.parquet with our columns, which no other program writes."""
    try:
        with folder.open(UNITS) as file:
            return bool(pq.read_schema(file).names == SCHEMA.names)
    except (OSError, pa.ArrowException):
        return False


def has_run(folder: Folder) -> bool:
    """True if the folder has the recipe of a run, or else nothing in RUN but what a run puts there."""
    names = _run_files(folder)
    if RECIPE in names or not names:
        return bool(names)
    staged = (name for inner in (SEGMENTS, PARTS) for name in folder.names(inner))
    return {*names} <= {SEGMENTS, PARTS, PLAN} and all(map(STAGED_FILE.fullmatch, staged))


def any_files(folder: Folder) -> list[str]:
    """All that the folder holds, but for what a run leaves that dies before it has written its recipe."""
    return [name for name in folder.names() if name != RUN] + _run_files(folder)


def files_beside_run(folder: Folder, *, is_published: bool) -> list[str]:
    """Other people's files in a folder that has no manifest to go by. Ours are known by their names."""
    data = _data_files(folder)
    own = {*(OWN_NAMES if is_published else (RUN, DATA)), *filter(DATA_FILE.fullmatch, data)}
    return [name for name in folder.names() + data if name not in own]


def files_beside_dataset(folder: Folder, listed: list[str]) -> list[str]:
    """Other people's files in a folder whose manifest lists these."""
    own = {*listed, MANIFEST, CARD, DATA, RUN}
    return [name for name in folder.names() + _data_files(folder) if name not in own]


def _data_files(folder: Folder) -> list[str]:
    return [f"{DATA}/{name}" for name in folder.names(DATA)]


def _run_files(folder: Folder) -> list[str]:
    lasting = (name for name in folder.names(RUN) if not TEMPORARY_FILE.fullmatch(name))
    return [f"{RUN}/{name}" for name in lasting if not name.startswith(LOCK)]
