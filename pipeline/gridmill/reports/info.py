"""The `info` command for a finished dataset: what it holds and how it was made."""

import contextlib
import json
import sys
from collections.abc import Mapping
from typing import Any

from gridmill.base.errors import UsageError
from gridmill.base.quantities import duration, plural, size_of
from gridmill.base.wording import inert
from gridmill.families import family_named
from gridmill.jobs.registry import JOBS
from gridmill.reports.histograms import Histogram
from gridmill.reports.survey import Survey
from gridmill.store.dataset import Dataset
from gridmill.store.folder import DATA
from gridmill.store.manifest import Recipe, reading_totals, shown_options

TERMINAL_BARS = 12
BAR_WIDTH = 32
EIGHTHS = " ▏▎▍▌▋▊▉█"


def facts_of(dataset: Dataset) -> dict[str, Any]:
    """What `info --json` prints: the main figures, the whole manifest, and the histograms."""
    manifest, path = dataset.manifest, dataset.path and str(dataset.path)
    main = {"finished": True, "rows": len(dataset), "seconds": manifest["run"]["seconds"], "path": path}
    histograms = {found.name: dict(found.bars) for found in Survey(dataset).histograms(TERMINAL_BARS)}
    return main | manifest | {"histograms": histograms}


def load_line(shown_path: str) -> str:
    """A line of Python that loads the dataset at this path."""
    data = json.dumps(f"{shown_path.rstrip('/')}/{DATA}", ensure_ascii=False)
    return f"import pandas; pandas.read_parquet({inert(data)})"


def status_line(dataset: Dataset) -> str:
    counts = dataset.manifest["totals"]["status"]
    return ", ".join(f"{count:,} {inert(status)}" for status, count in counts.items())


def headline_of(dataset: Dataset) -> str:
    """The job's one-line summary of its totals; empty if the job has none."""
    headline = JOBS[dataset.manifest["recipe"]["job"]].headline
    with reading_totals(dataset.path):
        return inert(headline(dataset.manifest["totals"]), keep="\n") if headline else ""


def _implied_in(recipe: Recipe) -> dict[str, Any]:
    """The options that others turned on. The first release recorded them as they were given."""
    with contextlib.suppress(UsageError):  # the family's plug-in may be missing
        if model := JOBS[recipe["job"]].family_options(family_named(recipe["family"])):
            return dict(model.model_construct(**recipe["options"]).implied())
    return {}


def recipe_facts(recipe: Recipe) -> dict[str, str]:
    options = shown_options(recipe) | _implied_in(recipe)
    options = {name: value for name, value in options.items() if value not in (None, [], "")}
    if "memory" in options:
        options["memory"] = size_of(options["memory"])
    supply = recipe.get("supply")
    uses = f"a {supply['name']} of {supply['entries']:,} entries, {supply['sha256'][:12]}" if supply else ""
    return {
        "job": f"{recipe['job']} {recipe['family']}",
        "options": ", ".join(f"{name}={_as_text(value)}" for name, value in options.items()),
        "input": plural(recipe["input"]["rows"], "puzzle") if "input" in recipe else "",
        "uses": uses,
    }


def _as_text(value: object) -> str:
    return json.dumps(value, ensure_ascii=False).strip('"')


def aligned(lines: Mapping[str, str]) -> str:
    return "\n".join(f"{name:8} {inert(text)}" for name, text in lines.items() if text)


def summary_facts(dataset: Dataset) -> dict[str, str]:
    manifest = dataset.manifest
    run, totals = manifest["run"], manifest["totals"]
    engine = "inline" if run["engine"] == "inline" else f"on Ray with {plural(run['workers'], 'worker')}"
    rows = f"{totals['rows']:,} in {plural(len(manifest['files']), 'file')}, {size_of(totals['bytes'])}"
    return recipe_facts(manifest["recipe"]) | {
        "rows": rows if dataset.is_whole else f"{len(dataset):,} chosen from {rows}",
        "columns": ", ".join(f"{name} ({kind})" for name, kind in manifest["columns"].items()),
        "status": status_line(dataset) if dataset.is_whole else "",
        "result": headline_of(dataset) if dataset.is_whole else "",
        "made": f"in {duration(run['seconds'])} {engine}, by gridmill {manifest['versions']['gridmill']}",
    }


def describe(dataset: Dataset, shown_path: str) -> str:
    blocks = EIGHTHS if "utf" in (sys.stdout.encoding or "utf").lower() else " ########"
    varied = (found for found in Survey(dataset).histograms(TERMINAL_BARS) if len(found.bars) > 1)
    histograms = [_text_chart(histogram, blocks) for histogram in varied]
    return "\n\n".join([aligned(summary_facts(dataset) | {"load": load_line(shown_path)}), *histograms])


def _text_chart(histogram: Histogram, blocks: str) -> str:
    counts = [bar.rows for bar in histogram.bars]
    label_width, count_width = max(len(bar.label) for bar in histogram.bars), len(f"{max(counts):,}")
    lines = [f"{histogram.name}: {histogram.summary}" if histogram.summary else histogram.name]
    for label, count in histogram.bars:
        whole, part = divmod(-(-8 * BAR_WIDTH * count // max(counts)), 8)  # rounded up, so rare values show
        figures = f"{label:>{label_width}}  {count:>{count_width},} {count / sum(counts):6.1%}"
        lines.append(f"  {figures} {blocks[-1] * whole}{blocks[part]}".rstrip())
    return "\n".join(map(inert, lines))
