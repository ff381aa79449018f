"""The options of `export`."""

from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator

from gridmill.base.options import EncodingName, Options, Several, as_path, count_option, option

FormatName = Literal["txt", "csv", "jsonl", "parquet", "npz", "verl", "sft", "hrm", "pdf", "ipuz", "puz"]


class ExportOptions(Options):
    out: Annotated[str, BeforeValidator(as_path)] = option(
        ...,
        "The file to write, or for hrm, ipuz and puz the folder. It may be on s3://.",
        "PATH",
        min_length=1,
    )
    format: FormatName | None = option(
        None, f"One of {', '.join(get_args(FormatName))}. By default, PATH's ending.", "NAME"
    )
    split: str | None = option(None, "Only the rows of this split.", "NAME")
    filter: Several = option(
        (), "Only the rows with these values, such as difficulty=easy,hard or clues=20-25.", "COLUMN=VALUES"
    )
    shuffle: int | None = option(None, "Put the rows in a random order, which this seed fixes.", "SEED")
    limit: int | None = count_option(None, "Only the first N rows; for hrm, of each split.", ge=1)
    unfinished: bool = option(False, "Accept an unfinished run, and write the rows of its settled puzzles.")
    overwrite: bool = option(False, "Replace an earlier export in the folder.")
    prompt: Annotated[str | None, BeforeValidator(as_path)] = option(
        None,
        "verl, sft: a template for the prompt, with fields such as {rules} and {board}.",
        "FILE",
        min_length=1,
    )
    system: str | None = option(None, "verl, sft: a system message to put before each prompt.", "TEXT")
    by_task: bool = option(False, "verl, sft: end each `data_source` with the name of the row's dataset.")
    augment: int = count_option(0, "hrm: add N equivalents of each training puzzle.", ge=0)
    seed: int = option(0, "hrm: the same seed gives the same equivalents.")
    per_page: int | None = option(None, "pdf: puzzles to a page; by default, as fits.", ge=1, le=100)
    paper: Literal["a4", "letter"] = option("a4", "pdf: the size of a page.")
    title: str | None = option(None, "pdf, ipuz, puz: the title.", "TEXT")
    clues: Annotated[str | None, BeforeValidator(as_path)] = option(
        None, "pdf, ipuz, puz: a crossword's clues, as lines of word, tab, clue.", "FILE", min_length=1
    )
    encoding: EncodingName = option(None, "The encoding of --clues or --prompt, such as cp1251.", "NAME")
