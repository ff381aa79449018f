"""Which writer a format has, and which options."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any, NamedTuple

from gridmill.base.errors import UsageError
from gridmill.base.extras import require
from gridmill.base.wording import flag_of
from gridmill.exports import hrm, npz, puzzle_files, text, verl
from gridmill.exports.options import ExportOptions
from gridmill.exports.source import Source
from gridmill.store.dataset import Dataset
from gridmill.store.output import whole_file, whole_folder


class Format(NamedTuple):
    write: Callable[[Source, Any], int]
    """To a file or into a folder. It returns how many of the dataset's rows it wrote."""
    options: tuple[str, ...] = ()
    own_file: re.Pattern[str] | None = None
    """For a format that is a folder: the names in it."""


def _write_pdf(source: Source, file: IO[bytes]) -> int:
    require("reportlab", "a PDF")
    from gridmill.exports.book import write_pdf

    return write_pdf(source, file)


FORMATS = {
    "txt": Format(text.write_txt),
    "csv": Format(text.write_csv),
    "jsonl": Format(text.write_jsonl),
    "npz": Format(npz.write_npz),
    "verl": Format(verl.write_verl),
    "hrm": Format(hrm.write_hrm, ("augment", "seed"), hrm.OWN_FILE),
    "pdf": Format(_write_pdf, ("per_page", "paper", "title", "clues")),
    "ipuz": Format(puzzle_files.write_ipuz, ("title", "clues"), puzzle_files.OWN_FILE),
    "puz": Format(puzzle_files.write_puz, ("title", "clues"), puzzle_files.OWN_FILE),
}


def write_export(dataset: Dataset, options: ExportOptions) -> int:
    name = options.format or Path(options.out).suffix.lower().removeprefix(".")
    if name not in FORMATS:
        raise UsageError(f"--format is required: one of {', '.join(FORMATS)}")
    _require_fit(name, options)
    write, _, own_file = FORMATS[name]
    source = Source(
        dataset if options.split is None else dataset.split(options.split),
        options.model_copy(update={"format": name}),
    )
    if own_file:
        with whole_folder(options.out, dataset, own_file.fullmatch, options.overwrite) as folder:
            return write(source, folder)
    with whole_file(options.out, dataset) as file:
        return write(source, file)


def _require_fit(name: str, options: ExportOptions) -> None:
    for option in options.model_dump(exclude_defaults=True):
        takers = [other for other, format in FORMATS.items() if option in format.options]
        if takers and name not in takers:
            raise UsageError(f"{flag_of(option)} is for {', '.join(takers)}, and not for {name}; drop it")
    if options.clues and os.path.realpath(options.clues) == os.path.realpath(options.out):
        raise UsageError(f"-o would replace the clue file, {options.clues}; choose another")
