"""Runs the checks of one dataset, on any engine."""

import contextlib
import os
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from gridmill.base.errors import UsageError
from gridmill.base.options import Options, RunOptions, Several, option, standard_names
from gridmill.families import family_named
from gridmill.jobs.budgets import SECOND
from gridmill.jobs.checks import Checks
from gridmill.jobs.keys import dedupe
from gridmill.jobs.proofs import Prover
from gridmill.jobs.registry import JOBS
from gridmill.jobs.request import Request
from gridmill.jobs.search.question import NAMED_FAILURES
from gridmill.jobs.verify.faults import MOST_NAMED, Faults, Verification
from gridmill.jobs.verify.files import Layout, check_files, manifest_in
from gridmill.jobs.verify.inspection import Inspection, read_row
from gridmill.puzzle.family import Family
from gridmill.puzzle.text import TextForm
from gridmill.runtime.engines import executor_for
from gridmill.runtime.progress import Progress
from gridmill.runtime.scheduler import Scheduler
from gridmill.runtime.worker import Site
from gridmill.store.dataset import Dataset
from gridmill.store.disk import DiskFolder
from gridmill.store.folder import MANIFEST, PUZZLES, RUN, Folder
from gridmill.store.journal import SEGMENTS, Journal
from gridmill.store.location import folder_at
from gridmill.store.manifest import Manifest
from gridmill.store.pieces import PARTS

LEAST_PATIENCE = 10  # seconds
MOST_COLLISIONS = 10  # of 64-bit hashes, even among ten billion rows


class VerifyOptions(Options):
    sample: int | None = option(None, "Check the files, but only so many random rows.", ge=1)
    patience: float | None = option(
        None, "Work for one proof; by default 10, or twice the job's own time.", "SECONDS", gt=0, le=10**7
    )
    words: Several = option((), "The job's word list, if it has moved.", "FILE")
    ban: Several = option((), "The same for its --ban.", "WORD|FILE")


VERIFY_OPTIONS = (*VerifyOptions.model_fields, "engine", "workers", "address", "progress")


def verify_dataset(dataset: str | os.PathLike[str] | Dataset, options: Mapping[str, object]) -> Verification:
    began = time.monotonic()
    values = standard_names(options, VERIFY_OPTIONS, "verify")
    own, run, faults = VerifyOptions.pick(values), RunOptions.pick(values), Faults()
    with tempfile.TemporaryDirectory(prefix="gridmill-") as temporary:
        scratch = DiskFolder(Path(temporary), durable=False)
        folder = _folder_of(dataset, Path(temporary))
        manifest = manifest_in(folder, faults)
        checked = 0
        if manifest and (checks := _checks_of(manifest, own, faults)):
            with _scheduler(scratch, run, checks.options.memory) as scheduler:
                layout = check_files(scheduler, folder, manifest, checks, faults)
                checked = _check_rows(scheduler, layout, checks, manifest, own.sample, faults)
    rows = manifest["totals"]["rows"] if manifest else 0
    return faults.verification(rows, checked, time.monotonic() - began)


def _folder_of(dataset: str | os.PathLike[str] | Dataset, temporary: Path) -> Folder:
    if not isinstance(dataset, Dataset):
        return folder_at(dataset)
    return folder_at(dataset.path) if dataset.path else dataset._spill(temporary / "dataset")


@contextlib.contextmanager
def _scheduler(scratch: Folder, run: RunOptions, memory: int) -> Iterator[Scheduler]:
    """Its journal is in a temporary folder: the dataset's own is only ever read."""
    for name in (RUN, SEGMENTS, PARTS):
        scratch.make(name)
    site, progress = Site(scratch, memory, shared=False), Progress("verify", "rows", visible=run.progress)
    with contextlib.closing(progress), contextlib.closing(executor_for(run, site, progress)) as executor:
        yield Scheduler(executor, site, Journal(scratch), progress)


def _checks_of(manifest: Manifest, own: VerifyOptions, faults: Faults) -> Checks[Any, Any] | None:
    """None if the recipe is not one that gridmill would run."""
    recipe = manifest["recipe"]
    job, family = JOBS[recipe["job"]], family_named(recipe["family"])
    options = recipe["options"] | own.model_dump(include={"words", "ban"}, exclude_defaults=True)
    rules = _with_same_supply(family, options, recipe["supply"]) if "supply" in recipe else None
    try:
        places = dict.fromkeys([*job.arguments, *["input"] * ("input" in recipe)], "")
        request = Request.of(job.name, family.name, options | places)
    except UsageError as error:
        faults.add(MANIFEST, None, f"has a faulty recipe: {error.message}")
        return None
    seconds = own.patience or max(LEAST_PATIENCE, 2 * manifest["run"]["worker_seconds"])
    prover = Prover(family, rules or family.options.pick(options), int(seconds * SECOND))
    return job.checks(request.options, request.family_options, prover)


def _with_same_supply(family: Family[Any], options: Mapping[str, Any], supply: Mapping[str, Any]) -> TextForm:
    """The family's options, if they still lead to the data that the job had."""
    advice = f"verify needs the {supply['name']} that the job had; name it with --{supply['options'][0]}"
    try:
        rules: TextForm = family.options.pick(options)
    except UsageError as error:
        raise UsageError(f"{error.message}\n{advice}") from None
    if (found := rules.supply()) and found.sha256 != supply["sha256"]:
        raise UsageError(f"the {supply['name']} has other entries than the manifest records\n{advice}")
    return rules


def _check_rows(
    scheduler: Scheduler,
    layout: Layout,
    checks: Checks[Any, Any],
    manifest: Manifest,
    sample: int | None,
    faults: Faults,
) -> int:
    """Returns how many were checked."""
    if checks.lists_solutions and layout.puzzles is None:
        return 0
    picks = None
    if sample is not None and sample < layout.rows:
        picks = np.sort(np.random.default_rng(0).choice(layout.rows, sample, replace=False))
    stated = checks.stated_counts(manifest)
    inspection = Inspection.of_rows(layout, checks, list(stated), picks, scheduler.progress)
    scheduler.run(inspection)
    faults.take(inspection.row_faults, layout.locate)
    scheduler.progress.wind_up("looking for duplicates")
    _check_distinct(scheduler, inspection, layout, checks, faults)
    for reason in checks.manifest_faults(manifest):
        faults.add(MANIFEST, None, reason)
    if inspection.done == manifest["totals"]["rows"]:
        for column, found in inspection.tallies.items():
            if found != Counter(stated[column]):
                faults.add(
                    MANIFEST, None, f"has `{column}` as {stated[column]}, and the rows as {dict(found)}"
                )
        if checks.lists_solutions:
            _check_complete(scheduler, inspection, layout, checks, manifest, faults)
    return inspection.done


def _check_distinct(
    scheduler: Scheduler, inspection: Inspection, layout: Layout, checks: Checks[Any, Any], faults: Faults
) -> None:
    runs = dedupe.sorted_runs(scheduler, inspection.keys, dedupe.Measure("key"))
    losers = dedupe.duplicates(scheduler, runs)
    count = sum(piece.rows for piece in losers)
    pairs = dedupe.first_losers(scheduler.site.folder, losers, MOST_NAMED)
    if checks.lists_solutions and count <= MOST_COLLISIONS:
        pairs = [pair for pair in pairs if read_row(layout, pair[0]) == read_row(layout, pair[1])]
        count = len(pairs)
    for later, earlier in pairs:
        file, row = layout.locate(earlier)
        faults.add(*layout.locate(later), f"is a duplicate of row {row} of {file}")
    faults.count += count - len(pairs)


def _check_complete(
    scheduler: Scheduler,
    rows: Inspection,
    layout: Layout,
    checks: Checks[Any, Any],
    manifest: Manifest,
    faults: Faults,
) -> None:
    """Counts each puzzle of an enumeration. A fault is named where that puzzle's rows start."""
    starts, totals = np.cumsum(rows.listed) - rows.listed, manifest["totals"]
    if totals["puzzles"] != len(starts) or len(starts) != manifest["recipe"]["input"]["rows"]:
        faults.add(PUZZLES, None, f"has {len(starts):,} puzzles, and the input had {totals['puzzles']:,}")
        return
    unanswered = np.zeros(len(starts), np.bool_)
    unanswered[totals["unanswered"]] = True
    if len(totals["unanswered"]) == NAMED_FAILURES:  # then any later one may be too
        unanswered[totals["unanswered"][-1] :] = True
        faults.unproved += int(unanswered.sum()) - sum(
            totals["status"].get(s, 0) for s in ("gave_up", "invalid")
        )
    scheduler.progress.noun = "puzzles counted"
    counting = Inspection.of_counts(layout, checks, rows.listed, unanswered, scheduler.progress)
    scheduler.run(counting)
    faults.take(counting.row_faults, lambda puzzle: layout.locate(int(starts[puzzle])))
