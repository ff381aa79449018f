"""Takes a request from its input to a finished dataset."""

import contextlib
import math
import os
import platform
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, cast

import pyarrow as pa

from gridmill.base.errors import DamagedWorkError, JobError, UnmetRequestError, UsageError, log
from gridmill.base.version import VERSION
from gridmill.families import glossary_of
from gridmill.inputs.keyed import KeyedInput
from gridmill.inputs.sources import parts_of
from gridmill.inputs.spool import Spool, spooled
from gridmill.jobs.job import InputOptions, Result, Setting
from gridmill.jobs.request import Request
from gridmill.puzzle.text import TextForm
from gridmill.runtime.engines import executor_for
from gridmill.runtime.progress import Progress
from gridmill.runtime.scheduler import Scheduler
from gridmill.runtime.worker import Site
from gridmill.store.dataset import Dataset
from gridmill.store.disk import DiskFolder
from gridmill.store.folder import MANIFEST, RUN, Folder
from gridmill.store.journal import Journal
from gridmill.store.location import folder_at, is_uri
from gridmill.store.manifest import Manifest, Recipe, own_columns
from gridmill.store.pieces import Piece, read_batches
from gridmill.store.run import Identity, Run, claim
from gridmill_kernels import cpu

REPAIRS = 4
UNITS_VERSION = 4  # raise it when units, their budgets or their reports change, so that no older run resumes


class Outcome(NamedTuple):
    dataset: Dataset
    seconds: float
    already_done: bool


Watcher = Callable[[pa.RecordBatch, int], None]
"""Takes a search job's rows in order while it runs, with the number of puzzles in its input."""


def run_request(request: Request, watcher: Watcher | None = None) -> Outcome:
    began, keyed = time.monotonic(), request.job.keyed_inputs
    with contextlib.ExitStack() as stack:
        if request.run.out is None:
            temporary = stack.enter_context(tempfile.TemporaryDirectory(prefix="gridmill-"))
            folder: Folder = DiskFolder(Path(temporary), durable=False)
        else:
            folder = folder_at(request.run.out)
            for source in [
                *parts_of(request.input),
                *(keyed.sources(request.options) if keyed else ()),
            ]:
                _refuse_own_input(source, folder)
        try:
            spool = None
            if isinstance(request.options, InputOptions):
                reader = cast(TextForm, request.family_options)
                spool = stack.enter_context(spooled(request.input, reader, request.options))
            inputs = (
                keyed.read(stack, request.family, request.options, request.family_options) if keyed else []
            )
            version = f"{UNITS_VERSION}.{request.family.search_version}"
            identity = Identity(_recipe(request, spool, inputs), version, request.default_options())
            _vet(request, spool, folder)
            run = stack.enter_context(claim(folder, identity, overwrite=request.run.overwrite))
            already_done = run.finished is not None
            manifest = run.finished or _work(request, identity, spool, inputs, run, watcher, began)
        except BrokenPipeError:
            raise
        except OSError as error:
            place = error.filename or folder
            without = " without --overwrite" if request.run.overwrite else ""
            advice = f"; fix that, and the same command{without} resumes" if request.run.out else ""
            raise JobError(f"cannot use {place}: {error.strerror or error}{advice}") from None
        dataset = Dataset(folder, manifest, glossary_of, in_memory=request.run.out is None)
    return Outcome(dataset, time.monotonic() - began, already_done)


def run_quietly(job: str, family: str, **options: object) -> Dataset:
    """A small job in this process, with no progress bar."""
    return run_request(Request.of(job, family, {"engine": "inline", "progress": False, **options})).dataset


def _refuse_own_input(source: object, folder: Folder) -> None:
    path = source.path if isinstance(source, Dataset) else source
    if not isinstance(path, str | os.PathLike):
        return
    if isinstance(folder.root, Path):
        path = os.path.expanduser(path)
        is_inside = os.path.exists(path) and Path(path).resolve().is_relative_to(folder.root.resolve())
    else:
        is_inside = is_uri(path) and f"{folder_at(path)}/".startswith(f"{folder}/")
    if is_inside:
        raise UsageError(f"the input is inside the output folder, {folder}; choose another -o")


def _recipe(request: Request, spool: Spool | None, inputs: Sequence[KeyedInput]) -> Recipe:
    options = request.recipe_options()
    recipe: Recipe = {"job": request.job.name, "family": request.family.name, "options": options}
    if supply := request.family_options.supply():
        recipe["supply"] = supply.identity()
    if request.job.keyed_inputs and inputs:
        recipe[request.job.keyed_inputs.name] = [keyed.identity() for keyed in inputs]
    return recipe | {"input": spool.identity()} if spool and not request.input_is_default else recipe


def _vet(request: Request, spool: Spool | None, folder: Folder) -> None:
    """A run that has begun is not vetted again: it passed once, and has since used some of the space."""
    if request.job.vet and spool and (request.run.overwrite or not {MANIFEST, RUN} & set(folder.names())):
        request.job.vet(request.family, request.options, request.family_options, spool, folder.free_bytes())


def _work(
    request: Request,
    identity: Identity,
    spool: Spool | None,
    inputs: Sequence[KeyedInput],
    run: Run,
    watcher: Watcher | None,
    began: float,
) -> Manifest:
    """Damaged work is deleted where it is met, and the job then starts again from the journal."""
    title = f"{request.job.name} {request.family.name}"
    progress = Progress(title, request.job.noun, visible=request.run.progress)
    # Without -o the folder is a temporary one, which another machine's workers cannot see.
    site = Site(run.folder, request.options.memory, shared=request.run.out is not None)
    deadline = began + (request.run.time_limit or math.inf)
    with (
        contextlib.closing(progress),
        contextlib.closing(executor_for(request.run, site, progress)) as executor,
    ):
        for attempt in range(REPAIRS + 1 if site.shared else 1):
            journal = Journal(run.folder)
            journal.drop_orphans()
            scheduler = Scheduler(executor, site, journal, progress, deadline)
            show = partial(_show_piece, scheduler, spool, watcher)
            try:
                if attempt == 2:  # more than one file is damaged, so find them all at once
                    scheduler.verify(journal.inherited_pieces())
                result = request.job.run(
                    Setting(
                        request.family,
                        request.options,
                        request.family_options,
                        spool,
                        inputs,
                        scheduler,
                        show,
                    )
                )
                scheduler.verify(result.files)
                return run.publish(
                    result.files,
                    scheduler.log.finish(),
                    _description(request, identity, result, scheduler, began),
                    result.splits,
                    result.puzzles,
                )
            except DamagedWorkError as error:
                log.warning("%s; redoing its work", damage := error)
            except UnmetRequestError:
                run.abandon()
                raise
    raise JobError(f"{damage}, and redoing work has not helped; check the storage under {run.folder}")


def _show_piece(scheduler: Scheduler, spool: Spool | None, watcher: Watcher | None, piece: Piece) -> None:
    if watcher and spool:
        scheduler.commit()  # a small piece is stored in the journal, and cannot be read before this
        for batch in read_batches(scheduler.site.folder, [piece]):
            watcher(batch, spool.rows)


def _description(
    request: Request, identity: Identity, result: Result, scheduler: Scheduler, began: float
) -> dict[str, object]:
    glossary, names = request.family.glossary, own_columns(result.schema.names, identity.recipe)
    return {
        "recipe": identity.recipe,
        "versions": {
            "gridmill": VERSION,
            "search": identity.search_version,
            "python": platform.python_version(),
            "pyarrow": pa.__version__,
        },
        "columns": {field.name: str(field.type) for field in result.schema},
        "meanings": {name: glossary[name].meaning for name in names if name in glossary},
        "encoding": request.family.encoding._asdict(),
        "totals": {
            "rows": sum(file.rows for file in result.files),
            "bytes": sum(file.size for file in result.files),
            **result.totals,
        },
        "run": {"seconds": round(time.monotonic() - began, 3), "cpu": cpu.BUILD, **scheduler.statistics()},
    }
