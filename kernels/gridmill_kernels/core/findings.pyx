"""The search results of a batch of puzzles."""

from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memcpy

from gridmill_kernels.core.buffers cimport address_of
from gridmill_kernels.core.texts cimport TextBuffer

import numpy as np


cdef class Findings:
    """For each puzzle: how its search ended, its solution and node counts, and its first solution.

    The true number of solutions is `solutions` times `multipliers`; see `Problem`. There are at least
    `others` more: the rest of a class, or those that a filter dropped.
    """

    def __cinit__(self, Texts puzzles not None):
        self.puzzles = puzzles
        self.endings = np.full(puzzles.count, OPEN, np.uint8)
        self.solutions = np.zeros(puzzles.count, np.int64)
        self.multipliers = np.ones(puzzles.count, np.int64)
        self.nodes = np.zeros(puzzles.count, np.int64)
        self.others = np.zeros(puzzles.count, np.int64)
        self.others_of = <int64_t*>address_of(self.others)
        self.ending_of = <uint8_t*>address_of(self.endings)
        self.solutions_of = <int64_t*>address_of(self.solutions)
        self.multiplier_of = <int64_t*>address_of(self.multipliers)
        self.nodes_of = <int64_t*>address_of(self.nodes)
        self.first_spans = <Span*>calloc(puzzles.count + 1, sizeof(Span))
        if self.first_spans == NULL:
            raise MemoryError
        self.grow(puzzles.starts[puzzles.count] - puzzles.starts[0] + 1)  # enough for most families

    def __dealloc__(self):
        free(self.first_spans)
        free(self.characters)

    cdef int grow(self, size_t needed) except -1 nogil:
        cdef size_t capacity = max(needed, 2 * self.capacity)
        cdef void* characters = realloc(self.characters, capacity)
        if characters == NULL:
            with gil:
                raise MemoryError
        self.characters, self.capacity = <uint8_t*>characters, capacity
        return 0

    def first_solutions(self):
        """Each puzzle's first solution; an empty text where none was found."""
        cdef TextBuffer texts = TextBuffer(self.puzzles.count, self.used)
        cdef Span span
        with nogil:
            for span in self.first_spans[:self.puzzles.count]:
                memcpy(texts.append(span.width), self.characters + span.start, span.width)
        return texts
