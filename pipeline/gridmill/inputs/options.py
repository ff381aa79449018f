"""How to read an INPUT, in any family."""

from typing import Literal

from pydantic import field_validator

from gridmill.base.options import Options, Several, option


class ReadingOptions(Options):
    """Those that only say where the puzzles stand are in no recipe, which hashes the puzzles themselves."""

    format: Literal["auto", "lines", "grid", "csv", "json"] = option(
        "auto", "What a text file holds; csv covers any separator.", exclude=True
    )
    column: str | None = option(
        None,
        "A table's column of puzzles, by name or by number from 1.",
        "NAME",
        exclude=True,
        coerce_numbers_to_str=True,
    )
    keep: Several = option((), "Carry this column of the input into the result.", "COLUMN")
    skip_invalid: bool = option(False, "Keep a malformed puzzle as a row with status invalid.")

    @field_validator("keep")
    @classmethod
    def _each_once(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(names))
