"""What `export` takes, as flags and as keyword arguments."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from gridmill.base.options import LARGEST, Metavar, Options, as_path

FormatName = Literal["txt", "csv", "jsonl", "npz", "verl", "hrm", "pdf", "ipuz", "puz"]


class ExportOptions(Options):
    out: Annotated[str, BeforeValidator(as_path), Metavar("PATH")] = Field(
        min_length=1, description="The file to write, or for hrm, ipuz and puz the folder."
    )
    format: Annotated[FormatName | None, Metavar("NAME")] = Field(
        None, description="One of txt, csv, jsonl, npz, verl, hrm, pdf, ipuz, puz. By default, PATH's ending."
    )
    split: Annotated[str | None, Metavar("NAME")] = Field(None, description="Only the rows of this split.")
    limit: int | None = Field(
        None, ge=1, le=LARGEST, description="Only the first N rows; for hrm, of each split."
    )
    overwrite: bool = Field(False, description="Replace an earlier export in the folder.")
    augment: int = Field(0, ge=0, le=LARGEST, description="hrm: add N equivalents of each training puzzle.")
    seed: int = Field(0, description="hrm: the same seed gives the same equivalents.")
    per_page: int | None = Field(
        None, ge=1, le=100, description="pdf: puzzles to a page; by default, as fits."
    )
    paper: Literal["a4", "letter"] = Field("a4", description="pdf: the size of a page.")
    title: Annotated[str | None, Metavar("TEXT")] = Field(None, description="pdf, ipuz, puz: the title.")
    clues: Annotated[str | None, BeforeValidator(as_path), Metavar("FILE")] = Field(
        None, min_length=1, description="pdf, ipuz, puz: a crossword's clues, as lines of word, tab, clue."
    )
