"""The board and the reasoning player of `gridmill.minesweeper`, in plain Python."""

import random
from collections.abc import Iterable
from itertools import permutations, product
from typing import Self

from gridmill.base.errors import UsageError
from gridmill.families.minesweeper.boards import HIDDEN, MINE, cells_with, neighbours, split_board

Cell = tuple[int, int]


class Minesweeper:
    """A board with `mines` mines in random cells, none of them in `safe`.

    >>> game = Minesweeper.from_solution("M../.../...")
    >>> game.reveal((2, 2))[1, 1], game.view(), game.won()
    (1, '.10/110/000:1', True)
    """

    def __init__(
        self,
        height: int = 8,
        width: int = 8,
        mines: int = 8,
        *,
        seed: int | None = None,
        safe: Iterable[Cell] = (),
    ) -> None:
        free = sorted(set(product(range(height), range(width))) - set(safe))
        if min(height, width) < 1 or not 0 <= mines <= len(free):
            raise UsageError(f"there is no {height}x{width} board with {mines} mines")
        self.height, self.width = height, width
        self.mines: set[Cell] = set(random.Random(seed).sample(free, mines))
        self.mines_found: set[Cell] = set()
        """The player's flags."""
        self.revealed: dict[Cell, int] = {}
        """The number in each revealed cell."""
        self.lost = False

    @classmethod
    def from_solution(cls, solution: str) -> Self:
        """The game whose mines are the `M`s in a row's `solution`."""
        rows, _ = split_board(solution)
        if len(set(map(len, rows))) > 1:
            raise UsageError("the rows of a solution must be equally long")
        game = cls(len(rows), len(rows[0]), 0)
        game.mines = cells_with(MINE, rows)
        return game

    @property
    def board(self) -> list[list[bool]]:
        """For each row and column, whether the cell is a mine."""
        return [[(row, column) in self.mines for column in range(self.width)] for row in range(self.height)]

    def is_mine(self, cell: Cell) -> bool:
        return tuple(cell) in self.mines

    def neighbours(self, cell: Cell) -> set[Cell]:
        return neighbours(cell, self.height, self.width)

    def nearby_mines(self, cell: Cell) -> int:
        """The number that the cell shows."""
        return len(self.neighbours(cell) & self.mines)

    def reveal(self, cell: Cell) -> dict[Cell, int]:
        """Click a cell, and return the numbers that appear: a zero opens its neighbours. A mine loses."""
        self.lost |= self.is_mine(cell)
        shown: dict[Cell, int] = {}
        waiting = [] if self.lost else [(cell[0], cell[1])]
        while waiting:
            cell = waiting.pop()
            if cell not in self.revealed:
                shown[cell] = self.revealed[cell] = self.nearby_mines(cell)
                if shown[cell] == 0:
                    waiting += self.neighbours(cell)
        return shown

    def won(self) -> bool:
        """True if every safe cell is revealed, or if the flags are exactly on the mines."""
        cleared = len(self.revealed) + len(self.mines) == self.height * self.width
        return not self.lost and (cleared or self.mines_found == self.mines)

    def view(self) -> str:
        """What the player sees, as a puzzle for `gridmill.solve`."""
        rows = (
            "".join(str(self.revealed.get((row, column), HIDDEN)) for column in range(self.width))
            for row in range(self.height)
        )
        return f"{'/'.join(rows)}:{len(self.mines)}"


class Sentence:
    """Exactly `count` of these `cells` are mines."""

    def __init__(self, cells: Iterable[Cell], count: int) -> None:
        self.cells = set(cells)
        self.count = count

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sentence) and (self.cells, self.count) == (other.cells, other.count)

    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        return f"Sentence({sorted(self.cells)}, {self.count})"

    def known_mines(self) -> set[Cell]:
        return set(self.cells) if self.count == len(self.cells) else set()

    def known_safes(self) -> set[Cell]:
        return set(self.cells) if self.count == 0 else set()

    def mark_mine(self, cell: Cell) -> None:
        if cell in self.cells:
            self.cells.remove(cell)
            self.count -= 1

    def mark_safe(self, cell: Cell) -> None:
        self.cells.discard(cell)


class MinesweeperAI:
    """Keeps `knowledge`, a list of sentences, and the sets `moves_made`, `safes` and `mines`.

    >>> player = MinesweeperAI(1, 3)
    >>> player.add_knowledge((0, 0), 0)
    >>> player.make_safe_move()
    (0, 1)
    """

    def __init__(self, height: int = 8, width: int = 8, *, seed: int | None = None) -> None:
        self.height, self.width = height, width
        self.moves_made: set[Cell] = set()
        self.safes: set[Cell] = set()
        self.mines: set[Cell] = set()
        self.knowledge: list[Sentence] = []
        self._random = random.Random(seed)

    def mark_mine(self, cell: Cell) -> None:
        self.mines.add(cell)
        for sentence in self.knowledge:
            sentence.mark_mine(cell)

    def mark_safe(self, cell: Cell) -> None:
        self.safes.add(cell)
        for sentence in self.knowledge:
            sentence.mark_safe(cell)

    def add_knowledge(self, cell: Cell, count: int) -> None:
        """Record that a cell was played and shows `count`, and deduce everything that follows."""
        cell = (cell[0], cell[1])  # a row's `first_click` is a list
        around = neighbours(cell, self.height, self.width)
        self.moves_made.add(cell)
        self.mark_safe(cell)
        self.knowledge.append(Sentence(around - self.safes - self.mines, count - len(around & self.mines)))
        while self._mark_known_cells() or self._infer_from_subsets():
            pass

    def make_safe_move(self) -> Cell | None:
        """A cell that is known to be safe and not yet played, if there is one."""
        return min(self.safes - self.moves_made, default=None)

    def make_random_move(self) -> Cell | None:
        """A cell that is neither played nor a known mine, if there is one."""
        cells = set(product(range(self.height), range(self.width))) - self.moves_made - self.mines
        return self._random.choice(sorted(cells)) if cells else None

    def _mark_known_cells(self) -> bool:
        known = len(self.safes) + len(self.mines)
        for sentence in self.knowledge:
            if not 0 <= sentence.count <= len(sentence.cells):
                raise UsageError("the numbers given contradict each other")
            for cell in sentence.known_mines():
                self.mark_mine(cell)
            for cell in sentence.known_safes():
                self.mark_safe(cell)
        return len(self.safes) + len(self.mines) > known

    def _infer_from_subsets(self) -> bool:
        """Subtracts each sentence from those that contain all of its cells. True if that adds a sentence."""
        known = dict.fromkeys((frozenset(s.cells), s.count) for s in self.knowledge if s.cells)
        inferred = dict.fromkeys(
            (whole - part, whole_count - part_count)
            for (part, part_count), (whole, whole_count) in permutations(known, 2)
            if part <= whole
        )
        self.knowledge = [Sentence(cells, count) for cells, count in known | inferred]
        return len(self.knowledge) > len(known)
