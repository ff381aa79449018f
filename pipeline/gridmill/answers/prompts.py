"""The prompt for a language model, and the answer format that is expected back.

A family may supply its own. The defaults suit a grid of single symbols with a dot for each open cell.
"""

from typing import Any

from gridmill.puzzle.answer_format import AnswerFormat
from gridmill.puzzle.family import Family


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


def answer_format_for(family: Family[Any], puzzle: str) -> AnswerFormat:
    if family.answer_format:
        return family.answer_format(puzzle)
    spellings = {symbol: symbol for symbol in family.encoding.symbols}
    return AnswerFormat(puzzle.partition(":")[0], family.encoding.shape_of(puzzle)[1], spellings)
