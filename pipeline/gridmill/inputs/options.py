"""How to read an INPUT, in any family."""

from typing import Annotated, Literal

from pydantic import Field, field_validator

from gridmill.base.options import Metavar, Options, Several


class ReadingOptions(Options):
    """Those that only say where the puzzles stand are in no recipe, which hashes the puzzles themselves."""

    format: Literal["auto", "lines", "grid", "csv", "json"] = Field(
        "auto", exclude=True, description="What a text file holds; csv covers any separator."
    )
    column: Annotated[str | None, Metavar("NAME")] = Field(
        None,
        exclude=True,
        coerce_numbers_to_str=True,
        description="A table's column of puzzles, by name or by number from 1.",
    )
    keep: Annotated[Several, Metavar("COLUMN")] = Field(
        (), description="Carry this column of the input into the result."
    )
    skip_invalid: bool = Field(False, description="Keep a malformed puzzle as a row with status invalid.")

    @field_validator("keep")
    @classmethod
    def _each_once(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(names))
