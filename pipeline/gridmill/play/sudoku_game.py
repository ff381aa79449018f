"""The rules of a game of Sudoku, without a user interface."""

import builtins
import secrets
from collections import defaultdict
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple, Self

from gridmill.base.errors import UsageError
from gridmill.families.sudoku import tools
from gridmill.families.sudoku.boards import split_board
from gridmill.jobs.runner import run_quietly
from gridmill.puzzle.options import DIFFICULTIES
from gridmill.puzzle.text import chunks

Place = tuple[int, int]
SOLVE_NODES = 200_000  # a few seconds on 25x25
UNSOLVED = {
    "unsolvable": "this grid has no solution",
    "gave_up": "this grid is too hard to solve in a moment",
}


class Cell(NamedTuple):
    value: int
    """0 if it is empty."""
    given: bool


class Hint(NamedTuple):
    row: int
    column: int
    value: int
    technique: str
    """The hardest technique needed to find the value, or `mistake` if the cell holds a wrong one."""


@lru_cache(maxsize=1)  # a hint and its explanation need the same steps
def _steps_to_a_value(board: str) -> list[tools.Step]:
    steps: list[tools.Step] = []
    while not (steps and steps[-1].placements):
        step = tools.hint(board, [pair for step in steps for pair in step.eliminations])
        assert step is not None  # the grid is not full
        steps.append(step)
    return steps


class SudokuGame:
    """A fresh puzzle of this level and box. Rows and columns count from 0, and values from 1.

    >>> game = SudokuGame("easy", box="2x2", seed=1)
    >>> while hint := game.hint():
    ...     game.set(hint.row, hint.column, hint.value)
    >>> game.is_won()
    True
    """

    level: str | None
    """None unless the grid has exactly one solution."""
    puzzle: str
    """The givens, as one line."""
    box: tuple[int, int]

    def __init__(self, level: str = "easy", box: str | Place = "3x3", *, seed: int | None = None) -> None:
        if level not in DIFFICULTIES:
            raise UsageError(f"the level cannot be {level}: choose from {', '.join(DIFFICULTIES)}")
        seed = secrets.randbits(63) if seed is None else seed
        made = run_quietly("generate", "sudoku", n=1, difficulty=level, box=box, seed=seed)
        self._start(str(made[0]["puzzle"]), level)

    @classmethod
    def from_puzzle(cls, puzzle: str) -> Self:
        """The game with these givens. A variant is refused."""
        (row,) = run_quietly("rate", "sudoku", input=[puzzle], max_nodes=SOLVE_NODES)
        tools.classic_board(str(row["puzzle"]), "the game", "export it as a PDF to play it on paper")
        level = None if row["difficulty"] is None else str(row["difficulty"])
        return cls.__new__(cls)._start(str(row["puzzle"]), level)

    @classmethod
    def blank(cls, box: str | Place = "3x3") -> Self:
        """An empty grid, to type a puzzle into."""
        shape = tools.box_from(box)
        return cls.__new__(cls)._start(tools.from_numpy([0] * shape.cells, shape), None)

    def _start(self, puzzle: str, level: str | None) -> Self:
        self.level, self.puzzle, self.box = level, puzzle, split_board(puzzle)[1]
        self._givens: list[int] = tools.to_numpy(puzzle).ravel().tolist()
        self._history = [self._givens]
        return self

    @property
    def side(self) -> int:
        return self.box[0] * self.box[1]

    @property
    def board(self) -> list[list[Cell]]:
        """The cells as they are now, by row."""
        return chunks(list(map(Cell, self._history[-1], map(bool, self._givens))), self.side)

    def set(self, row: int, column: int, value: int) -> None:
        """Enter a value, even one that clashes. A given cannot be changed."""
        if not 1 <= value <= self.side:
            raise UsageError(f"the values go from 1 to {self.side}, not {value}")
        self._enter(row, column, value)

    def clear(self, row: int, column: int) -> None:
        self._enter(row, column, 0)

    def reset(self) -> None:
        """Clear every entry, as one move."""
        self._move_to(self._givens)

    def undo(self) -> bool:
        """Take back the last move. False if there was none."""
        return len(self._history) > 1 and bool(self._history.pop())

    def conflicts(self) -> builtins.set[Place]:
        """The cells whose value is repeated in their row, column or box."""
        holders: defaultdict[object, list[Place]] = defaultdict(list)
        for index, value in enumerate(self._history[-1]):
            row, column = divmod(index, self.side)
            for unit in (("row", row), ("column", column), (row // self.box[0], column // self.box[1])):
                if value:
                    holders[unit, value].append((row, column))
        return {place for places in holders.values() if len(places) > 1 for place in places}

    def is_won(self) -> bool:
        return all(self._history[-1]) and not self.conflicts()

    def hint(self) -> Hint | None:
        """A wrong entry if there is one, else the easiest value to find next. None if the game is won."""
        if self.is_won():
            return None
        values, (solution, is_unique) = self._history[-1], self._solution()
        for index, (value, right) in enumerate(zip(values, solution, strict=True)):
            if value not in (0, right):
                return Hint(*divmod(index, self.side), right, "mistake")
        if not is_unique:
            raise UsageError("there is no hint: this grid has more than one solution")
        steps = _steps_to_a_value(tools.from_numpy(values, self.box))
        index, value = steps[-1].placements[0]
        return Hint(*divmod(index, self.side), value, max(steps, key=lambda step: step.rating).technique)

    def explain_hint(self) -> list[str]:
        """The reason of each step towards `hint`'s value. A grid with a mistake raises UsageError."""
        if self.is_won():
            return []
        board = tools.from_numpy(self._history[-1], self.box)
        steps = _steps_to_a_value(board)
        eliminated = accumulate((step.eliminations for step in steps[:-1]), initial=list[tuple[int, int]]())
        return [str(tools.explain_hint(board, so_far)) for so_far in eliminated]

    def solve(self) -> bool:
        """Fill the grid, as one move, and return whether that was the only way."""
        solution, is_unique = self._solution()
        self._move_to(solution)
        return is_unique

    def _solution(self) -> tuple[list[int], bool]:
        """A solution, and whether it is unique. It keeps the player's entries, or else only the givens."""
        starts = [self._history[-1], *([self._givens] if any(self._givens) else [])]
        for start in starts:
            board = tools.from_numpy(start, self.box)
            (row,) = run_quietly("solve", "sudoku", input=[board], max_nodes=SOLVE_NODES)
            if row["solution"]:
                return tools.to_numpy(str(row["solution"])).ravel().tolist(), row["status"] == "unique"
        raise UsageError(UNSOLVED[str(row["status"])])

    def _enter(self, row: int, column: int, value: int) -> None:
        if not (0 <= row < self.side and 0 <= column < self.side):
            raise UsageError(f"there is no cell {row, column} on a {self.side}x{self.side} board")
        index, values = row * self.side + column, self._history[-1]
        if self._givens[index]:
            raise UsageError("a given cannot be changed")
        self._move_to([*values[:index], value, *values[index + 1 :]])

    def _move_to(self, values: list[int]) -> None:
        if values != self._history[-1]:
            self._history.append(values)
