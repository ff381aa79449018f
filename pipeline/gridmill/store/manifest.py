"""manifest.json: what a finished dataset is, and how it was made."""

import json
from collections.abc import Collection, Mapping
from typing import Any

from gridmill.base.errors import UsageError
from gridmill.base.quantities import size_of
from gridmill.base.wording import flag_of
from gridmill.store.folder import DATA, MANIFEST, Folder

FORMAT = "gridmill"
FORMAT_VERSION = 1
HEADER = {"format": FORMAT, "format_version": FORMAT_VERSION}
REQUIRED_KEYS = ("format_version", "recipe", "versions", "columns", "totals", "run", "files")

Manifest = dict[str, Any]
Recipe = dict[str, Any]
"""What decides a dataset's rows: `job`, `family`, `options`, and hashes of `input` and `supply`."""


def to_json(document: Mapping[str, Any]) -> bytes:
    return json.dumps(document, indent=2).encode() + b"\n"


def read_manifest(folder: Folder) -> Manifest | None:
    """The folder's manifest; None if it has none, or one that gridmill did not write."""
    try:
        manifest = json.loads(folder.read(MANIFEST))
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError, ValueError):
        return None
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        return None
    if manifest.get("format_version", 0) > FORMAT_VERSION:
        raise UsageError(
            f"{folder} has format version {manifest['format_version']}, and this gridmill reads up to "
            f"{FORMAT_VERSION}; upgrade gridmill"
        )
    if missing := [key for key in REQUIRED_KEYS if key not in manifest]:
        raise UsageError(f"{folder}/{MANIFEST} is damaged: it has no {missing[0]}; delete the dataset")
    return manifest


def find_damage(folder: Folder, manifest: Manifest) -> str | None:
    """A message about the first data file that is missing or has the wrong size; None if all are right."""
    sizes = {f"{DATA}/{name}": size for name, size in folder.listing(DATA).items()}
    for file in manifest["files"]:
        size = sizes.get(file["path"])
        if size != file["bytes"]:
            return f"{file['path']} is missing" if size is None else f"{file['path']} has the wrong size"
    return None


def own_columns(names: Collection[str], recipe: Recipe) -> list[str]:
    """The columns that the job made. Those that `--keep` copied from the input come after them."""
    return list(names)[: len(names) - len(recipe["options"].get("keep") or ())]


def kept_columns(manifest: Manifest) -> list[str]:
    """The columns copied from the input. Whatever their names, gridmill assumes nothing about them."""
    return list(manifest["columns"])[len(own_columns(manifest["columns"], manifest["recipe"])) :]


def differences(old: Recipe, new: Recipe, defaults: Mapping[str, object]) -> list[str]:
    """Phrases that say how a new recipe differs. An option that the old one lacks counts as its default."""
    old = old | {"options": {**defaults, **old["options"]}}
    for part in ("job", "family"):
        if old[part] != new[part]:
            return [f"the {part} was {old[part]}, not {new[part]}"]
    supply = new.get("supply")
    same_supply = old.get("supply") == supply
    # Options that only say where a supply came from do not matter if its content is the same.
    ignored = supply["options"] if supply and same_supply else ()
    found = [
        f"{flag_of(name)} was {_show(name, old)}, not {_show(name, new, 'left out')}"
        for name in {**old["options"], **new["options"]}
        if old["options"].get(name) != new["options"].get(name) and name not in ignored
    ]
    if supply and not same_supply:
        found.append(f"the {supply['name']} had other entries")
    for part in {**old, **new}:  # the recipe's other parts each identify some puzzles that the job reads
        if part not in ("options", "supply") and old.get(part) != new.get(part):
            found.append(f"{f'the {part}' if part.startswith('input') else flag_of(part)} had other puzzles")
    return found


def _show(name: str, recipe: Recipe, unset: str = "not set") -> str:
    value = recipe["options"].get(name)
    if name == "memory":
        return size_of(value)
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list):
        value = " ".join(map(str, value)) or None
    return unset if value is None else str(value)
