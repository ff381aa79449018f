# A word list, indexed by which words have which letter where.

from libc.stdint cimport int32_t, uint8_t, uint64_t

from gridmill_kernels.core.bits cimport add_member, words_for
from gridmill_kernels.core.buffers cimport address_of
from gridmill_kernels.crossword.grid cimport MAX_SIDE, SHORTEST_SLOT
from gridmill_kernels.crossword.lexicon cimport LETTERS, Shelf, spelling_of, words_with

import numpy as np


cdef enum:
    MOST_APPEAL = 16
    LEAST_APPEAL = 2


cdef class Lexicon:
    """`shelves` has a pair for each length: distinct upper-case words as rows of bytes, and their scores.

    The words must be in falling order of score.
    """

    cdef Shelf shelves[MAX_SIDE + 1]  # by length
    cdef list arrays  # that the shelves point into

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
                stock(&self.shelves[length], spellings, scores, self.arrays)


cdef void stock(Shelf* shelf, spellings, scores, list arrays) except *:
    cdef int word, position
    shelf.count, shelf.length = spellings.shape
    shelf.blocks = words_for(shelf.count)
    index = np.zeros(shelf.length * LETTERS * shelf.blocks, np.uint64)
    appeal = appeal_of(scores)
    arrays += [spellings, scores, index, appeal]
    shelf.spellings = <uint8_t*>address_of(spellings)
    shelf.scores = <int32_t*>address_of(scores)
    shelf.index = <uint64_t*>address_of(index)
    shelf.appeal = <uint8_t*>address_of(appeal)
    for word in range(shelf.count):
        for position in range(shelf.length):
            add_member(<uint64_t*>words_with(shelf, position, spelling_of(shelf, word)[position]), word)


cdef object appeal_of(scores):
    """Goes by rank, since lists score on all sorts of scales."""
    falling = -scores.astype(np.int64)
    better = np.searchsorted(falling, falling[::64])
    return (MOST_APPEAL - (MOST_APPEAL - LEAST_APPEAL) * better // len(scores)).astype(np.uint8)
