"""Opens the datasets that an export is given, and selects their rows."""

import functools
import os
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath

from gridmill.base.errors import UsageError
from gridmill.exports.leaks import check_together
from gridmill.exports.options import ExportOptions
from gridmill.exports.parts import Part
from gridmill.exports.source import Source
from gridmill.exports.unfinished import has_settled_rows, settled_rows
from gridmill.families import as_dataset
from gridmill.store.claim import unfinished_run_in
from gridmill.store.dataset import Dataset
from gridmill.store.folder import MANIFEST
from gridmill.store.location import folder_at
from gridmill.store.mix import members_of

Given = str | os.PathLike[str] | Dataset


def select_rows(given: Given | Sequence[Given], options: ExportOptions) -> Source:
    several = [given] if isinstance(given, str | os.PathLike | Dataset) else list(given)
    if not several:
        raise UsageError("export needs at least one dataset")
    places = [place for one in several for place in ([one] if isinstance(one, Dataset) else members_of(one))]
    datasets = [_open(place, options) for place in places]
    _refuse_repeats(datasets)
    parts, first_id = [], 0
    for number, (dataset, name) in enumerate(zip(datasets, _names(datasets), strict=True)):
        parts.append(Part(dataset, dataset, number, name, first_id, is_alone=len(datasets) == 1))
        first_id += dataset.manifest["totals"]["rows"]
    check_together(parts)
    source = Source(tuple(parts), options, datasets)
    if options.split is not None:
        source = source.split(options.split)
    return functools.reduce(Source.filtered, options.filter, source)


def _open(given: Given, options: ExportOptions) -> Dataset:
    """A finished dataset or, on request, the rows of an unfinished run that will not change any more."""
    folder = None if isinstance(given, Dataset) else folder_at(given)
    if folder and (run := unfinished_run_in(folder) if folder.size(MANIFEST) is None else None):
        if options.unfinished:
            return settled_rows(folder, run)
        if has_settled_rows(folder):
            raise UsageError(
                f"{given} is unfinished; run its command again to finish it, "
                "or add --unfinished to export the rows of its settled puzzles"
            )
    return as_dataset(given)


def _refuse_repeats(datasets: Sequence[Dataset]) -> None:
    paths = Counter(os.path.realpath(one.path) for one in datasets if one.path and one.is_whole)
    for path, times in paths.items():
        if times > 1:
            raise UsageError(f"the dataset {PurePath(path).name} is given {times} times; name it once")


def _names(datasets: Sequence[Dataset]) -> list[str]:
    """Those of their folders. Where two have the same, each gets its number too."""
    names = [
        PurePath(os.path.normpath(one.path)).name if one.path else one.manifest["recipe"]["family"]
        for one in datasets
    ]
    return [f"{name}-{number}" if names.count(name) > 1 else name for number, name in enumerate(names, 1)]
