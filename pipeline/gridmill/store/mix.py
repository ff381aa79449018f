"""A mix: a folder with a dataset in a subfolder for each job of one recipe."""

import os
from collections.abc import Sequence

from gridmill.base.errors import UsageError
from gridmill.store.folder import MANIFEST, RUN, Folder
from gridmill.store.location import folder_at
from gridmill.store.manifest import fault_in, to_json
from gridmill.store.ownership import has_run
from gridmill.store.run import read_json

MIX = "mix.json"


def record_mix(folder: Folder, names: Sequence[str]) -> None:
    if MANIFEST in folder.names() or has_run(folder):
        raise UsageError(f"{folder} holds one job's dataset, and this recipe has several; choose another -o")
    folder.make(RUN)  # a write needs it for its temporary file
    folder.write(MIX, to_json({"datasets": list(names)}))
    folder.delete(RUN)


def names_in_mix(folder: Folder) -> list[str]:
    """Empty if the folder is no mix."""
    mix = read_json(folder, MIX)
    return [] if fault_in(mix, {"datasets": [str]}) else list(mix["datasets"])


def members_of(path: str | os.PathLike[str]) -> list[str]:
    """The datasets of a mix, in its recipe's order. Any other path stands for itself."""
    path = os.fspath(path)
    return [f"{path.rstrip('/')}/{name}" for name in names_in_mix(folder_at(path))] or [path]
