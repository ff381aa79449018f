"""The options that `generate` has for every family."""

import os
from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import SkipValidation, field_validator

from gridmill.base.errors import UsageError
from gridmill.base.options import EncodingName, JobOptions, MayNameFiles, count_option, option
from gridmill.inputs.sources import parts_of
from gridmill.jobs.generate.shares import Shares, SharesOption
from gridmill.puzzle.parts import Generator
from gridmill.store.dataset import Dataset

GRADE = "difficulty"  # a family that has grades takes one of them in an option of this name
MOST_INPUTS = 32  # a longer list for `exclude` is a list of puzzles, unless it names only files


class GenerateOptions(JobOptions):
    n: int = count_option(..., "How many puzzles to make.", ge=1)
    seed: int = option(0, "The same seed gives the same puzzles. Different seeds give unrelated ones.")
    dedupe: Literal["symmetry", "exact", "none"] = option(
        "symmetry", "Drop a puzzle that is equivalent, or identical, to an earlier one."
    )
    split: SharesOption | None = option(
        None, "Divide the puzzles into disjoint splits, such as train=0.9,test=0.1.", "NAME=SHARE,..."
    )
    difficulty: SharesOption | None = option(
        None,
        "One grade; several, in equal shares; or exact quotas such as easy=0.25,hard=0.75.",
        "GRADE[=SHARE,...]",
    )
    exclude: Annotated[tuple[str, ...], SkipValidation, MayNameFiles] = option(
        (), "Leave out every puzzle that is equivalent to one in this input.", "INPUT", exclude=True
    )
    encoding: EncodingName = option(None, "The encoding of the text files to exclude.", "NAME", exclude=True)
    force: bool = option(False, "Start even if the output clearly cannot fit.", exclude=True)

    @field_validator("split")
    @classmethod
    def _check_split(cls, split: Shares) -> Shares:
        if "all" in split.names:
            raise ValueError("Hugging Face keeps the name all for the whole dataset")
        return split

    def compared(self, generator: Generator) -> str | None:
        """The column in which duplicates are equal."""
        return {"symmetry": "key", "exact": generator.identity_column(), "none": None}[self.dedupe]

    def excluded(self) -> list[object]:
        """The inputs that `exclude` names: it is one INPUT, or a list of them."""
        given: object = self.exclude
        if not isinstance(given, list | tuple) or len(given) > MOST_INPUTS:
            return parts_of(given)
        return list(given) if all(isinstance(one, str | os.PathLike | Dataset) for one in given) else [given]


def pick_options(model: type[Generator], values: Mapping[str, object]) -> tuple[GenerateOptions, Generator]:
    """`difficulty` goes to the job if it gives quotas, and to the family if it is a single grade."""
    grade = values.get(GRADE)
    if grade is not None and GRADE not in model.model_fields:
        raise UsageError("this family has no grades; drop --difficulty")
    if isinstance(grade, list | tuple):
        grade = ",".join(map(str, grade))
    if isinstance(grade, str) and "," in grade and "=" not in grade:
        grade = ",".join(f"{name}=1/{grade.count(',') + 1}" for name in grade.split(","))
    has_quotas = isinstance(grade, Mapping) or "=" in str(grade)
    options = GenerateOptions.pick({**values, GRADE: grade if has_quotas else None})
    grades = options.difficulty.names if options.difficulty else [grade]
    generator, *_ = [model.pick({**values, GRADE: name}) for name in grades]  # this checks every grade
    return options, generator
