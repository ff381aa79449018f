"""`score`: a reward for a model's free-text answer."""

import functools
from collections import Counter
from collections.abc import Iterable
from typing import Any

from gridmill.answers.prompts import answer_format_for
from gridmill.answers.reading import board_in
from gridmill.base import columns
from gridmill.base.errors import JobError, UsageError
from gridmill.base.options import JobOptions
from gridmill.families import family_named
from gridmill.puzzle.answer_format import AnswerFormat
from gridmill.puzzle.family import Family
from gridmill.puzzle.text import TextForm, chunks
from gridmill.runtime.worker import pooled_arena
from gridmill_kernels.core.findings import Ending, Findings
from gridmill_kernels.core.sweep import Sweep
from gridmill_kernels.core.texts import TextBuffer, Texts

MAX_SOLUTIONS = 100  # partial credit compares an answer with at most this many solutions
LISTING_TICKS = 200_000_000


def score(
    family: str, puzzle: str, answer: str | None, *, partial: bool = False, words: object = None
) -> float:
    """1.0 if the last board in `answer` is any valid solution of the puzzle, and else 0.0.

    With `partial`, a wrong board earns max(0, (a - c) / (1 - c)): a is the share of open cells that it has
    right, and c the share that the best constant guess has. A crossword is filled from `words`: the words
    themselves, or a file of them.

    >>> score("sudoku", "1.3..4..2......1", "I get 1234 3412 2143 4321.")
    1.0
    """
    chosen = family_named(family)
    if words is not None and not chosen.fills:
        raise UsageError(f"{family} has no words; drop words=")
    options = chosen.fills.with_words(words) if chosen.fills and words is not None else _defaults(family)
    if not isinstance(puzzle, str):
        raise UsageError(f"the puzzle must be text, not {type(puzzle).__name__}")
    if not isinstance(answer, str | None):
        raise UsageError(f"the answer must be text, not {type(answer).__name__}")
    puzzle = options.board_in(puzzle, "the puzzle")
    form = answer_format_for(chosen, puzzle)
    if (cells := board_in(answer or "", form)) is None:
        return 0.0
    board = _as_solution(cells, form)
    if not any(chosen.check(options, columns.from_strings([puzzle]), columns.from_strings([board]))):
        return 1.0
    solutions = _solutions(chosen, options, puzzle, len(board)) if partial else []
    return max((_credit(form.cells, board, solution) for solution in solutions), default=0.0)


@functools.cache
def _defaults(family: str) -> TextForm:
    options: TextForm = family_named(family).options.pick({})
    return options


def _as_solution(cells: str, form: AnswerFormat) -> str:
    """The answer's cells in the form of the `solution` column."""
    pairs = zip(form.cells.replace("/", ""), cells, strict=True)
    board = "".join("." if given == "." and cell in form.empty else cell for given, cell in pairs)
    return "/".join(chunks(board, form.width)) if "/" in form.cells else board


def _solutions(family: Family[Any], options: TextForm, puzzle: str, length: int) -> Iterable[str]:
    """The first few solutions. If none is found quickly, searches much longer for a single one."""
    arena, findings = pooled_arena(JobOptions().memory), Findings(Texts.of([puzzle]))
    found = TextBuffer(MAX_SOLUTIONS, MAX_SOLUTIONS * length)
    problem = functools.partial(family.problem_for, options, family.lister)
    Sweep(problem(), arena, findings, budget=LISTING_TICKS, limit=MAX_SOLUTIONS).run(found)
    if len(found) or findings.endings[0] in (Ending.EXHAUSTED, Ending.INVALID):
        return [found[index] for index in range(len(found))]
    arena.reset()
    findings = Findings(findings.puzzles)
    Sweep(problem(), arena, findings, budget=100 * LISTING_TICKS, limit=1).run()
    if not findings.solutions[0] and findings.endings[0] != Ending.EXHAUSTED:
        raise JobError(
            f"this {family.name} puzzle is too hard to solve for partial credit; drop partial=True"
        )
    return [findings.first_solutions()[0]] if findings.solutions[0] else []


def _credit(puzzle: str, board: str, solution: str) -> float:
    open_cells = [index for index, given in enumerate(puzzle) if given == "."]
    right = sum(board[index] == solution[index] for index in open_cells)
    constant = max(Counter(solution[index] for index in open_cells).values(), default=0)
    return (right - constant) / (len(open_cells) - constant) if right > constant else 0.0
