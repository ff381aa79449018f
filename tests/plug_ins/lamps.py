"""A plug-in whose solutions are longer than its puzzles. `lamps_kernel.pyx` has the rules."""

import numpy as np
from lamps_kernel import LampsProblem

from gridmill.puzzle.answer_format import AnswerFormat
from gridmill.puzzle.family import Family
from gridmill.puzzle.pictures import Picture, Square
from gridmill.puzzle.text import TextForm
from gridmill.store.encoding import Encoding


class LampsText(TextForm):
    def read(self, lines):
        return lines, np.array([line.isdecimal() for line in lines], bool)

    def fault_in(self, line):
        return "is not a number"


def check(options, puzzles, solutions):
    pairs = zip(puzzles.to_pylist(), solutions.to_pylist(), strict=True)
    wrong = [len(solution) != int(puzzle) or solution.count("X") > 1 for puzzle, solution in pairs]
    yield "is not a row with at most one lamp", np.flatnonzero(wrong)


FAMILY = Family(
    name="lamps",
    title="Lamps",
    instructions="Put at most one lamp, X, in a row of so many cells.",
    options=LampsText,
    encoding=Encoding(".X"),
    problem=lambda options: LampsProblem(),
    check=check,
    keys=lambda boards, budget: boards.hashes(),
    picture=lambda board, puzzle: Picture([[Square(cell) for cell in board]]),
    answer_format=lambda puzzle: AnswerFormat("." * int(puzzle), int(puzzle), {"X": "X", ".": "."}),
)
