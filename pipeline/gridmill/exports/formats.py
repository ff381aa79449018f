"""The table of export formats, with each one's writer and options."""

import io
import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from gridmill.base.errors import UsageError
from gridmill.base.extras import require
from gridmill.base.wording import flag_of, inert
from gridmill.exports import hrm, npz, text, verl
from gridmill.exports.options import ExportOptions
from gridmill.exports.puzzle_files import CROSSWORD_FILES, as_ipuz, as_puz, write_files
from gridmill.exports.source import Source, dataset_to_export
from gridmill.store.dataset import Dataset
from gridmill.store.output import atomic_file, atomic_folder


class Format(NamedTuple):
    write: Callable[[Source, Any], int]
    """Writes to a file or into a folder, and returns how many of the dataset's rows it wrote."""
    options: tuple[str, ...] = ()
    file_names: re.Pattern[str] | None = None
    """Set for a format that is a folder: matches the names of the files in it."""


def _write_pdf(source: Source, file: IO[bytes]) -> int:
    require("reportlab", "a PDF")
    from gridmill.exports.book import write_pdf

    return write_pdf(source, file)


CROSSWORD_OPTIONS = ("title", "clues", "encoding")
FORMATS = {
    "txt": Format(text.write_txt),
    "csv": Format(text.write_csv),
    "jsonl": Format(text.write_jsonl),
    "npz": Format(npz.write_npz),
    "verl": Format(verl.write_verl),
    "hrm": Format(hrm.write_hrm, ("augment", "seed"), hrm.FILE_NAMES),
    "pdf": Format(_write_pdf, ("per_page", "paper", *CROSSWORD_OPTIONS)),
    "ipuz": Format(partial(write_files, as_ipuz), CROSSWORD_OPTIONS, CROSSWORD_FILES),
    "puz": Format(partial(write_files, as_puz), CROSSWORD_OPTIONS, CROSSWORD_FILES),
}


def write_export(given: str | os.PathLike[str] | Dataset, options: ExportOptions) -> int:
    name = options.format or Path(options.out).suffix.lower().removeprefix(".")
    if name not in FORMATS:
        raise UsageError(f"--format is required: one of {', '.join(FORMATS)}")
    _check_options(name, options)
    dataset = dataset_to_export(given, options)
    write, _, file_names = FORMATS[name]
    rows = dataset if options.split is None else dataset.split(options.split)
    source = Source(rows, options.model_copy(update={"format": name}))
    if file_names:
        with atomic_folder(options.out, dataset, file_names.fullmatch, options.overwrite) as folder:
            return write(source, folder)
    with atomic_file(options.out, dataset) as file:
        if not file.isatty():
            return write(source, file)
        rows_written = write(source, shown := io.BytesIO())
        file.write(inert(shown.getvalue().decode(errors="backslashreplace"), keep="\n").encode())
        return rows_written


def _check_options(name: str, options: ExportOptions) -> None:
    for option in options.model_dump(exclude_defaults=True):
        formats = [other for other, format in FORMATS.items() if option in format.options]
        if formats and name not in formats:
            raise UsageError(f"{flag_of(option)} is for {', '.join(formats)}, and not for {name}; drop it")
    if options.clues and os.path.realpath(options.clues) == os.path.realpath(options.out):
        raise UsageError(f"-o would replace the clue file, {options.clues}; choose another")
