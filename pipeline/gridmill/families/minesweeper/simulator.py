"""`simulate`: an agent plays many games."""

from typing import Literal, Self

import numpy as np
import pyarrow as pa
from pydantic import model_validator
from typing_extensions import override

from gridmill.base import columns
from gridmill.base.options import count_option, option
from gridmill.families.minesweeper.checks import fault_in_game
from gridmill.families.minesweeper.drawing import moves_of
from gridmill.families.minesweeper.levels import Cell, CellOption, Minefield
from gridmill.puzzle.checking import Violations
from gridmill.puzzle.parts import Simulator, Table
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.minesweeper.kernel import (
    Agent,
    KnowledgeAgent,
    LookaheadAgent,
    ProbabilityAgent,
    Referee,
)

AGENTS: dict[str, type[Agent]] = {
    "knowledge": KnowledgeAgent,
    "probability": ProbabilityAgent,
    "lookahead": LookaheadAgent,
}
MODERN_INSET = 3  # from the corner; an opening there leaves the least to guess along the edges


class MinesweeperSimulator(Minefield, Simulator):
    agent: Literal["knowledge", "probability", "lookahead"] = option("probability", "Who plays.")
    rules: Literal["classic", "modern"] = option(
        "classic", "The first click is safe; under modern rules it also opens a zero."
    )
    first_click: CellOption | None = option(
        None, "Counted from 0. By default the corner, or under modern rules a little way in.", "ROW,COLUMN"
    )
    trace: bool = option(False, "Add `trace`, each game's clicks in order.")
    max_nodes: int = count_option(
        1_000_000, "Nodes for one count; past them the agent plays at random.", ge=0
    )

    @model_validator(mode="after")
    def _check_fit(self) -> Self:
        self.require_room(self._first_click(), opens_zero=self.rules == "modern")
        return self

    def _first_click(self) -> Cell:
        inset = MODERN_INSET if self.rules == "modern" else 0
        return self.first_click or Cell(*(min(inset, side // 4) for side in self.size))

    def play(self, key: int, first: int, count: int, arena: Arena, budget: int) -> Table:
        agent = AGENTS[self.agent](arena, size=self.size, mines=self.mines, max_nodes=self.max_nodes)
        opens_zero = self.rules == "modern"
        referee = Referee(agent, mines=self.mines, first_click=self._first_click(), opens_zero=opens_zero)
        referee.run(key, first, self.at_once(count), budget, keep_moves=self.trace)
        games = referee.games
        rows = {
            "id": columns.from_numpy(np.arange(first, first + len(games))),
            "agent": columns.from_codes(np.zeros(len(games), np.uint8), [self.agent]),
            **{name: columns.from_numpy(games[name]) for name in ("won", "moves", "guesses")},
            "solution": columns.from_texts(referee.solutions),
        }
        if self.trace:
            names = ("row", "column", "guess")
            moves = pa.StructArray.from_arrays([columns.from_numpy(referee.moves[n]) for n in names], names)
            rows["trace"] = columns.lists_of(moves, games["moves"])
        return Table(pa.RecordBatch.from_pydict(rows), len(games))

    @override
    def check(self, rows: pa.RecordBatch, arena: Arena) -> Violations:
        for place, row in enumerate(rows.to_pylist()):
            if fault := fault_in_game(row, self, self.agent):
                yield fault, np.array([place])


def print_games(simulator: MinesweeperSimulator, rows: pa.RecordBatch) -> str:
    """Without --trace nothing is printed for a game, and the summary gives the win rate."""
    return "".join(
        f"game {row['id']} {'won' if row['won'] else 'lost'}: {moves_of(row['trace'])}\n"
        for row in (rows.to_pylist() if simulator.trace else [])
    )
