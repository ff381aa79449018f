"""Estimates, without a search, how many fills a pattern has."""

import math

import numpy as np
from numpy.typing import NDArray

from gridmill.families.crossword.boards import OPEN, cells_of, slots_of
from gridmill.families.crossword.word_list import WordList


def log_expected_fills(board: str, words: WordList, *, accept_given: bool = False) -> float:
    """The base-10 logarithm of the ways to give each slot a word, times the chance that all crossings agree.

    It treats the crossings as independent, so it is good only to a few powers of ten.
    """
    stride = len(board.partition("/")[0]) + 1
    chances: dict[int, NDArray[np.float64]] = {}  # by cell and letter: that all its slots have it there
    log_ways = 0.0
    for slot in slots_of(board):
        if accept_given and OPEN not in slot.text:
            continue
        letters = words.fitting(slot.text).letters
        if not len(letters):
            return -math.inf
        log_ways += math.log10(len(letters))
        for cell, column in zip(cells_of(slot, stride), letters.T, strict=True):
            chances[cell] = chances.get(cell, 1) * np.bincount(column, minlength=256) / len(letters)
    agreements = [chance.sum() for chance in chances.values()]
    return log_ways + sum(map(math.log10, agreements)) if all(agreements) else -math.inf
