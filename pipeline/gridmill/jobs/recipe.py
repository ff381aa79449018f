"""Recipes: a job and its options as a TOML file."""

import difflib
import json
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gridmill.base.errors import UsageError
from gridmill.base.options import MayNameFiles, as_several, choose
from gridmill.base.quantities import size_of
from gridmill.families import family_named
from gridmill.jobs.registry import JOBS
from gridmill.jobs.request import Request
from gridmill.store.folder import MANIFEST

MAX_BYTES = 1 << 20
MAX_DEPTH = 32
# tomllib takes time and memory that grow with the square of a dotted key's length.
DEEP_KEY = re.compile(
    rf"""(?m)(^|[{{,])[ \t\[]*+(([\w-]++|"(\\.|[^"\n])*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){{{MAX_DEPTH}}}"""
)


def read_recipe(path: str | os.PathLike[str], overrides: Mapping[str, object]) -> Request:
    """The recipe's request. Overrides that are not None replace the file's values."""
    path = Path(path)
    values = _load(path)
    for required in ("job", "family"):
        if required not in values and (near := difflib.get_close_matches(required, values, n=1)):
            raise UsageError(f"{path}: a recipe has no key '{near[0]}'; did you mean '{required}'?")
    # An input that lies beside the recipe is found from any working folder.
    for name in ("input", *(name for job in JOBS.values() for name in job.arguments)):
        if isinstance(source := values.get(name), str) and source and os.path.exists(path.parent / source):
            values[name] = Path(os.path.normpath(path.parent / source))
        elif isinstance(source, list):
            values[name] = [_beside(path, value) for value in source]
    for name in {name for job in JOBS.values() for name in job.functions} & values.keys():
        file, colon, function = str(values[name]).rpartition(":")
        values[name] = f"{_beside(path, file)}:{function}" if colon else values[name]
    given = {name: value for name, value in overrides.items() if value is not None}
    try:
        for name in _file_options(values | given) & values.keys():
            values[name] = [_beside(path, value) for value in as_several(values[name])]
        values |= given
        return Request.of(values.pop("job", None), values.pop("family", None), values)
    except UsageError as error:
        raise UsageError(f"{path}: {error.message}") from None


def _load(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES)
        if len(data) >= MAX_BYTES:
            raise ValueError(f"it has over {size_of(MAX_BYTES)}")
        text = data.decode(json.detect_encoding(data))  # Notepad and PowerShell may save UTF-16
        if not DEEP_KEY.search(text) and _depth(values := tomllib.loads(text)) <= MAX_DEPTH:
            return values
    except FileNotFoundError:
        raise UsageError(f"there is no recipe file {path}") from None
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except ValueError as error:
        raise UsageError(f"{path} is not a TOML recipe: {error}") from None
    except RecursionError:
        pass
    raise UsageError(f"{path} is nested more than {MAX_DEPTH} deep")


def _depth(value: object) -> int:
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return 1 + max(map(_depth, parts), default=0)


def _file_options(values: Mapping[str, object]) -> set[str]:
    job = JOBS[choose("job", values.get("job"), JOBS)]
    models = [job.options, job.family_options(family_named(values.get("family"))) or job.options]
    return {name for m in models for name, field in m.model_fields.items() if MayNameFiles in field.metadata}


def _beside(recipe: Path, value: object) -> object:
    """The path of the file or dataset of this name in the recipe's folder, or else the value as it is."""
    path = recipe.parent / str(value)
    exists = os.path.isfile(path) or os.path.isfile(path / MANIFEST)
    return os.path.normpath(path) if isinstance(value, str) and exists else value
