# Builds the word index: for each length, position and letter, the set of words that match.

from libc.stdint cimport int32_t, uint8_t, uint64_t

from gridmill_kernels.core.bits cimport add_member, words_for
from gridmill_kernels.core.buffers cimport address_of
from gridmill_kernels.crossword.consistency cimport Network
from gridmill_kernels.crossword.grid cimport MAX_SIDE, SHORTEST_SLOT
from gridmill_kernels.crossword.lexicon cimport LETTERS, WordTable, spelling_of, words_with

import numpy as np


cdef enum:
    MAX_SCORE_WEIGHT = 16
    MIN_SCORE_WEIGHT = 2


cdef class Lexicon:
    """An indexed word list. `shelves` has one (words, scores) pair for each word length.

    The words are distinct, upper-case rows of bytes, in descending order of score.
    """

    cdef WordTable tables[MAX_SIDE + 1]  # by length
    cdef list arrays  # keeps alive the arrays that the tables point into
    cdef bint accepts_given

    def __cinit__(self, shelves):
        self.arrays = []
        for words, scores in shelves:
            spellings = np.ascontiguousarray(words, np.uint8) - np.uint8(ord("A"))
            scores = np.ascontiguousarray(scores, np.int32)
            count, length = spellings.shape
            if not SHORTEST_SLOT <= length <= MAX_SIDE or (spellings >= LETTERS).any():
                raise ValueError(f"a word is {SHORTEST_SLOT} to {MAX_SIDE} letters from A to Z")
            if scores.shape != (count,) or (np.diff(scores.astype(np.int64)) > 0).any():
                raise ValueError("each word needs a score, and the scores must fall")
            if count:
                build_table(&self.tables[length], spellings, scores, self.arrays)

    def accepting_given(self):
        """The same index, for searches that take any complete entry of their grid for a word too."""
        cdef Lexicon lexicon = Lexicon(())
        lexicon.tables, lexicon.arrays, lexicon.accepts_given = self.tables, self.arrays, True
        return lexicon

    cdef void init_network(self, Network* network, bint allow_repeats) noexcept nogil:
        network.tables, network.accepts_given = self.tables, self.accepts_given
        network.allow_repeats, network.ticks = allow_repeats, 0


cdef void build_table(WordTable* table, spellings, scores, list arrays) except *:
    cdef int word, position
    table.count, table.length = spellings.shape
    table.blocks = words_for(table.count)
    index = np.zeros(table.length * LETTERS * table.blocks, np.uint64)
    score_weights = score_weights_of(scores)
    arrays += [spellings, scores, index, score_weights]
    table.spellings = <uint8_t*>address_of(spellings)
    table.scores = <int32_t*>address_of(scores)
    table.index = <uint64_t*>address_of(index)
    table.score_weights = <uint8_t*>address_of(score_weights)
    for word in range(table.count):
        for position in range(table.length):
            add_member(<uint64_t*>words_with(table, position, spelling_of(table, word)[position]), word)


cdef object score_weights_of(scores):
    """A weight for each block of 64 words. It depends on rank, since word lists use different scales."""
    negated = -scores.astype(np.int64)
    better = np.searchsorted(negated, negated[::64])
    return (MAX_SCORE_WEIGHT - (MAX_SCORE_WEIGHT - MIN_SCORE_WEIGHT) * better // len(scores)).astype(np.uint8)
