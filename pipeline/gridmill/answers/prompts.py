"""The prompt for a language model, and the answer format that is expected back.

A family may supply its own. The defaults suit a grid of single symbols with a dot for each open cell.
"""

import re
from functools import partial
from typing import Any

import pyarrow as pa

from gridmill.puzzle.answer_format import AnswerFormat
from gridmill.puzzle.family import Family
from gridmill.puzzle.prompting import one_by_one


def prompt_for(family: Family[Any], puzzle: str, solution: str) -> str:
    if family.prompt:
        return family.prompt(puzzle, solution)
    height, width = family.encoding.shape_of(solution)
    suffix = puzzle.partition(":")[2]
    return (
        f"Solve this {family.title} puzzle, in which . is an open cell. {family.instructions}\n\n"
        + family.draw(puzzle, puzzle)
        + f"\n\nClues: {suffix}" * bool(suffix)
        + f"\n\nEnd your answer with the completed grid in a code block: {height} lines of {width} cells, "
        "separated by spaces."
    )


def prompts_for(family: Family[Any], puzzles: pa.Array, solutions: pa.Array) -> pa.Array:
    return (family.prompts or partial(one_by_one, partial(prompt_for, family)))(puzzles, solutions)


def answer_format_for(family: Family[Any], puzzle: str) -> AnswerFormat:
    if family.answer_format:
        return family.answer_format(puzzle)
    spellings = {symbol: symbol for symbol in family.encoding.symbols}
    return AnswerFormat(puzzle.partition(":")[0], family.encoding.shape_of(puzzle)[1], spellings)


def answer_format_like(family: Family[Any], solution: str) -> AnswerFormat:
    """For a solution without a suffix, whose puzzle is not known."""
    if family.answer_format_like:
        return family.answer_format_like(solution)
    form = answer_format_for(family, re.sub("[^/#]", ".", solution))
    return answer_format_for(family, solution.replace(form.mark, ".")) if form.mark else form
