"""Random fills of patterns, as the rows of `generate`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from gridmill.base import columns
from gridmill.base.errors import UnmetRequestError
from gridmill.families.crossword.boards import entries_of
from gridmill.families.crossword.reader import Pattern
from gridmill.families.crossword.rules import CrosswordRules
from gridmill.families.crossword.word_list import WordList
from gridmill.puzzle.parts import Attempts, candidate_columns
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.core.findings import Ending
from gridmill_kernels.core.texts import Texts
from gridmill_kernels.crossword.kernel import Candidates


class NoFillError(UnmetRequestError):
    """A search has proved that a pattern has no fill."""


@dataclass(frozen=True)
class Filler:
    rules: CrosswordRules
    max_nodes: int
    max_ticks: int
    """Like `max_nodes`, for one try."""
    barred: Collection[str] = ()

    @property
    def words(self) -> WordList:
        return self.rules.supply()

    def without(self, words: Collection[str]) -> Self:
        return replace(self, barred=words)

    def fill(
        self, patterns: Sequence[Pattern], key: int, first: int, count: int, arena: Arena, budget: int
    ) -> Attempts:
        """Candidates, as in `Generator.attempt`. The patterns take turns by the candidate's number."""
        boards = [pattern.board for pattern in patterns]
        if self.barred:
            lengths = {len(entry) for board in boards for entry in entries_of(board)}
            lexicon = self.words.lexicon_without(self.barred, lengths)
        else:
            lexicon = self.words.lexicon
        made = Candidates(
            lexicon,
            Texts.of(boards),
            allow_repeats=self.rules.allow_repeats,
            key=key,
            first=first,
            count=count,
        )
        made.make(arena, budget=budget, max_nodes=self.max_nodes, max_ticks=self.max_ticks)
        count = len(made.solutions)
        turns = np.arange(first, first + count) % len(boards)
        if made.endings[count - 1] == Ending.EXHAUSTED:
            raise NoFillError(
                f"{patterns[turns[-1]].name} has no fill from this word list; change one of them"
            )

        clues = np.array([sum(map(str.isalpha, board)) for board in boards], np.int32)
        across, down = made.entry_counts[:count].T
        puzzles = columns.to_texts(columns.from_codes(turns, boards))
        rows = candidate_columns(puzzles, made.solutions, key=made.keys, clues=clues[turns]) | {
            "across": columns.lists_of(columns.from_texts(made.across), across),
            "down": columns.lists_of(columns.from_texts(made.down), down),
            "score": columns.from_numpy(made.total_scores[:count] / np.maximum(across + down, 1)),
            "min_score": columns.from_numpy(made.least_scores[:count]),
        }
        return Attempts.of(rows, made.endings[:count] == Ending.ENOUGH, made.ticks)
