"""The `info` command for an unfinished run: how far it had got at its last commit."""

import os
import time
from typing import Any

from gridmill.base.quantities import amount, duration, plural, rate
from gridmill.families import as_dataset
from gridmill.reports.info import aligned, facts_of, recipe_facts
from gridmill.runtime.progress import PuzzleCounts, percent, unknown_time_left
from gridmill.store.claim import unfinished_run_in
from gridmill.store.dataset import Dataset
from gridmill.store.folder import MANIFEST
from gridmill.store.journal import last_progress
from gridmill.store.location import folder_at

NO_PROGRESS = {"done": 0, "pending": 1, "share": 0.0, "made": 0}
NO_TIMES = {"rate": None, "seconds_left": None, "seconds": 0}


def standing_at(location: str | os.PathLike[str]) -> dict[str, Any] | None:
    """The progress of the folder's unfinished run, or None. It only reads, so the run may be active."""
    folder = folder_at(location)
    run = unfinished_run_in(folder) if folder.size(MANIFEST) is None else None
    if not run:
        return None
    last: dict[str, Any] = {**NO_PROGRESS, **NO_TIMES, **last_progress(folder)}
    return {"finished": False, "path": str(folder), "rows": last["made"], **last, "recipe": run["recipe"]}


def describe_standing(standing: dict[str, Any]) -> str:
    lines = {"state": "unfinished, with nothing committed yet"}
    if standing["done"]:
        speed, left, age = standing["rate"], standing["seconds_left"], max(time.time() - standing["time"], 0)
        made = f"{amount(standing['made'], exact=True)} {standing['noun']}"
        time_left = f", with about {duration(left)} left" if left else ""
        done, open_ids = f"about {percent(standing['share'])}", ""
        if standing.get("open"):
            counts = PuzzleCounts(*(standing[name] for name in PuzzleCounts._fields))
            open_ids = counts.open_text()
            done += f", {counts.settled_text()}"
            if not counts.size_is_known:
                done, time_left = counts.settled_text(), f", {unknown_time_left(left)}"
        lines = {
            "state": f"unfinished; the last commit was {duration(age)} ago",
            "done": f"{done}: {made}, in {plural(standing['done'], 'unit')}",
            "open": open_ids,
            "pending": f"{plural(standing['pending'], 'unit')}, and those that follow from them",
            "rate": "" if speed is None else rate(speed) + time_left,
        }
    resume = {"resume": "if it is not running, with the same command"}
    return aligned(recipe_facts(standing["recipe"]) | lines | resume)


def facts_at(dataset: str | os.PathLike[str] | Dataset) -> dict[str, Any]:
    """What `info --json` prints, for a finished dataset or an unfinished run."""
    standing = None if isinstance(dataset, Dataset) else standing_at(dataset)
    return standing or facts_of(as_dataset(dataset))
