"""Takes an output folder for a run: starts it, resumes it, or says why the folder cannot be used."""

import contextlib
import errno
import math
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from gridmill.base.errors import UsageError, log
from gridmill.base.wording import flag_of
from gridmill.store import ownership
from gridmill.store.folder import OWN_NAMES, RUN, Folder
from gridmill.store.journal import SEGMENTS
from gridmill.store.manifest import (
    RECIPE_SHAPE,
    DamagedManifestError,
    Manifest,
    Recipe,
    differences,
    fault_in,
    find_damage,
    listed_files,
    read_manifest,
    to_json,
)
from gridmill.store.ownership import PLAN, RECIPE, REPLACED, TEMPORARY_FILE
from gridmill.store.pieces import PARTS
from gridmill.store.run import Run, read_json

START_OVER = "pass --overwrite to replace it, or choose another -o"
RUN_SHAPE = {"recipe": RECIPE_SHAPE, "search_version": str}


class Identity(NamedTuple):
    """What a folder must have been made with, for a command to resume it or to find it finished."""

    recipe: Recipe
    search_version: str
    defaults: Mapping[str, object]
    """The default of each of the job's options. It applies to options that the folder's recipe lacks."""
    limits: Collection[str] = ()
    """The options that may change while the run is unfinished. The journal knows which units they affect."""
    growing: Collection[str] = ()
    """Options that may change too, and may even be raised for a finished dataset, whose rows all stay."""
    lacking: str | None = None
    """A switch without which they may not, and that was not given."""
    implied: Collection[str] = ()
    """Options whose values follow from the others. An earlier release recorded them as they were given."""

    def differences_from(self, recipe: Recipe) -> list[str]:
        implied = {name: self.recipe["options"][name] for name in self.implied}
        return differences(recipe | {"options": recipe["options"] | implied}, self.recipe, self.defaults)


def unfinished_run_in(folder: Folder) -> dict[str, Any] | None:
    """The `recipe` and `search_version` of the folder's unfinished run; None if it has none."""
    if not ownership.has_run(folder):
        return None
    run = read_json(folder, RECIPE)
    if fault := fault_in(run, RUN_SHAPE):
        state = "is missing" if folder.size(RECIPE) is None else f"is damaged: {fault}"
        raise UsageError(f"{folder}/{RECIPE} {state}, so the run cannot be resumed\n{START_OVER}")
    return dict(run)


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
        if not _version_of_growth(folder, run.finished):
            folder.delete(RUN)
        return
    if overwrite:
        run.clear()
    elif manifest := read_manifest(folder):
        run.replaced = manifest
        if _version_of_growth(folder, manifest) != identity.search_version:
            run.forget_work()
        for name in (REPLACED, PLAN):  # the old dataset is still whole, so publishing has not begun
            folder.delete(name)
    earlier = unfinished_run_in(folder)
    if changes := earlier and identity.differences_from(earlier["recipe"]):
        log.warning("%s; the finished work that this cannot change is kept", "; ".join(changes))
        run.take_back()
    if changes or not earlier:
        folder.write(RECIPE, to_json({"recipe": identity.recipe, "search_version": identity.search_version}))
    for name in filter(TEMPORARY_FILE.fullmatch, folder.names(RUN)):
        folder.delete(f"{RUN}/{name}")
    folder.make(SEGMENTS)
    folder.make(PARTS)


def _version_of_growth(folder: Folder, manifest: Manifest) -> str | None:
    """If a finished dataset has an unfinished run beside it that makes a larger one: its search version."""
    run = read_json(folder, RECIPE)
    is_other = not fault_in(run, RUN_SHAPE) and run["recipe"] != manifest["recipe"]
    return run["search_version"] if is_other else None


def _check_folder(folder: Folder, identity: Identity, overwrite: bool) -> Manifest | None:
    """Refuse a folder that this run may not use. Returns the manifest if the run is finished already."""
    if isinstance(folder.root, Path) and folder.root.exists() and not folder.root.is_dir():
        raise UsageError(f"{folder} is a file; -o names a folder for the dataset")
    try:
        manifest = read_manifest(folder)
    except DamagedManifestError as error:
        if not overwrite:
            raise UsageError(f"{error.damage}\n{START_OVER}") from None
        _refuse(folder, ownership.files_beside_damaged_dataset(folder))
        return None
    if manifest:
        others = ownership.files_beside_dataset(folder, listed_files(manifest))
    elif ownership.has_run(folder):
        others = ownership.files_beside_run(folder)
    else:
        _refuse(folder, ownership.any_files(folder))
        return None
    # The user's notes or logs may stay next to a dataset, unless it is being overwritten.
    _refuse(folder, [name for name in others if overwrite or name.partition("/")[0] in OWN_NAMES])
    if overwrite:
        return None
    wanted = identity.recipe["options"]
    if manifest:
        recipe, had = manifest["recipe"], manifest["recipe"]["options"]
        raised = {name: wanted[name] for name in identity.growing if had.get(name, math.inf) < wanted[name]}
        _require_recipe(folder, "a dataset", recipe | {"options": had | raised}, identity)
        if raised and identity.lacking:
            advice = f"add {flag_of(identity.lacking)} to keep its rows and make the others, or {START_OVER}"
            _require_recipe(folder, "a dataset", recipe, identity, advice)
        if damage := find_damage(folder, manifest):
            raise UsageError(f"the dataset in {folder} is damaged: {damage}\n{START_OVER}")
        return None if raised else manifest
    if earlier := unfinished_run_in(folder):
        changing = (*identity.limits, *(() if identity.lacking else identity.growing))
        options = earlier["recipe"]["options"] | {name: wanted[name] for name in changing}
        _require_recipe(folder, "an unfinished run", earlier["recipe"] | {"options": options}, identity)
        if earlier["search_version"] != identity.search_version:
            raise UsageError(
                f"{folder} was begun with search version {earlier['search_version']}, which is not "
                f"this one, {identity.search_version}\nfinish it with that gridmill, or {START_OVER}"
            )
    return None


def _require_recipe(
    folder: Folder, kind: str, recipe: Recipe, identity: Identity, advice: str = START_OVER
) -> None:
    if changes := identity.differences_from(recipe):
        raise UsageError(f"{folder} holds {kind} with another recipe: {'; '.join(changes)}\n{advice}")


def _refuse(folder: Folder, others: list[str]) -> None:
    if others:
        raise UsageError(
            f"{folder} holds files that no gridmill manifest accounts for, such as {others[0]}\n"
            "move them away, or choose a new or empty folder"
        )
