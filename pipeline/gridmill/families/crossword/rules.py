"""What makes a valid fill: the rules for the search, and the same rules checked in NumPy."""

import itertools
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Self

import numpy as np
from numpy.typing import NDArray

from gridmill.base.columns import Mask
from gridmill.base.errors import UsageError
from gridmill.base.options import option
from gridmill.families.crossword.grids import BLACK
from gridmill.families.crossword.word_files import Skipped, scores_in
from gridmill.families.crossword.word_list import WordList, WordOptions
from gridmill.puzzle.checking import Grids
from gridmill_kernels.core.search import Problem
from gridmill_kernels.crossword.kernel import CrosswordProblem


class CrosswordRules(WordOptions):
    allow_repeats: bool = option(False, "Let a word appear more than once in a fill.")

    def problem(self) -> Problem:
        return CrosswordProblem(self.supply().lexicon, allow_repeats=self.allow_repeats)

    def broken_rules(self, grids: Grids) -> dict[str, Mask]:
        unlisted, repeats = np.zeros((2, len(grids.solutions)), np.bool_)
        for chosen, by_length in entries_in(grids):
            for words in by_length:
                unlisted[chosen] |= ~self.supply().holds(words).all(axis=1)
                words.sort(axis=1)
                repeats[chosen] |= (words[:, 1:] == words[:, :-1]).any(axis=1)
        return {
            "has an entry that is not in the word list": unlisted,
            "repeats a word": repeats & (not self.allow_repeats),
        }

    @classmethod
    def with_words(cls, words: object) -> Self:
        """The options for a word list that is given as words, as files, or as a `WordList`."""
        if isinstance(words, str | os.PathLike):
            return cls.pick({"words": words})
        if not isinstance(words, Iterable):
            raise UsageError(f"words cannot be {type(words).__name__}; give the words, or a file of them")
        if not isinstance(words, WordList):
            entries = list(words)
            if entries and all(
                isinstance(e, os.PathLike) or ("." in str(e) and os.path.isfile(e)) for e in entries
            ):
                return cls.pick({"words": entries})
            if not (scores := scores_in("\n".join(map(str, entries)), Skipped())):
                raise UsageError("words has no entry of 2 to 25 letters")
            words = WordList(scores)
        options = cls.pick({})
        options._list = words
        return options


def entries_in(grids: Grids) -> Iterator[tuple[NDArray[np.int64], list[NDArray[np.bytes_]]]]:
    """For each pattern of black squares: the boards that have it, and their words of each length."""
    white = grids.puzzles != ord(BLACK)
    patterns = np.packbits(white.reshape(len(white), -1), axis=1)
    _, firsts, codes = np.unique(patterns.view(f"V{patterns.shape[1]}").ravel(), True, True)
    for code, first in enumerate(firsts):
        chosen = np.flatnonzero(codes == code)
        letters = grids.solutions[chosen].reshape(len(chosen), -1)
        slots = _slots(white[first]).items()
        yield chosen, [letters.take(cells, axis=1).view(f"S{length}")[:, :, 0] for length, cells in slots]


def _slots(white: Mask) -> dict[int, list[list[int]]]:
    """The cells of each slot, by its length."""
    numbers = np.where(white, np.arange(white.size).reshape(white.shape), -1)
    slots = defaultdict(list)
    for line in [*numbers.tolist(), *numbers.T.tolist()]:
        for is_white, run in itertools.groupby(line, lambda cell: cell >= 0):
            if is_white and len(cells := list(run)) > 1:
                slots[len(cells)].append(cells)
    return slots
