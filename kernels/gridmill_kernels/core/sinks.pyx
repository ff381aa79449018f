"""What becomes of solutions besides rows of text: their orbits, a tally of their cells, or a sample."""

cimport cython
from libc.stdint cimport uint8_t, uint64_t

from gridmill_kernels.core.buffers cimport address_of
from gridmill_kernels.core.random cimport Random, exactly_below, stream_of
from gridmill_kernels.core.search cimport tally_key
from gridmill_kernels.core.texts cimport TextBuffer, Texts

import numpy as np


cdef extern from *:
    ctypedef unsigned long long uint128_t "unsigned __int128"

cdef enum:
    SYMBOLS = 128
    STRIDE = SYMBOLS + 8  # with a power of two, all cells would compete for a few sets of the cache
    ROW_END = 47  # /
    TICKS_PER_ENTRY = 400  # of a tally, to become a row


cdef class Sink:
    cdef int64_t take(self, Problem problem, const void* state, int64_t earlier) except -1 nogil:
        return 0

    cdef int64_t leave(self, Problem problem, Py_ssize_t index) except -1 nogil:
        return 0


@cython.final
cdef class Orbits(Sink):
    """The orbit of each solution that goes into a buffer with room for `capacity`."""

    cdef object array
    cdef int64_t* orbits
    cdef Py_ssize_t count

    def __cinit__(self, Py_ssize_t capacity):
        self.array = np.empty(capacity, np.int64)
        self.orbits = <int64_t*>address_of(self.array)

    cdef int64_t take(self, Problem problem, const void* state, int64_t earlier) except -1 nogil:
        self.orbits[self.count] = problem.orbit
        self.count += 1
        return 0

    def taken(self):
        return self.array[:self.count]


@cython.final
cdef class CellTally(Sink):
    """Counts each symbol in each cell, for one puzzle after another.

    `tallies` has two dicts for each puzzle's index, both by `tally_key`: the number of solutions, and with
    `sums_orbits` the sum of their orbits.
    """

    cdef readonly dict tallies
    cdef bint sums_orbits, is_empty
    cdef int width
    cdef object memory
    cdef int64_t* counts  # by position and symbol
    cdef uint128_t* orbit_sums
    cdef uint8_t* text

    def __cinit__(self, bint sums_orbits):
        self.tallies, self.sums_orbits, self.is_empty = {}, sums_orbits, True

    cdef int set_width(self, int width) except -1:
        self.width = width
        self.memory = (
            np.zeros(width * STRIDE, np.int64),
            np.zeros(2 * width * STRIDE * self.sums_orbits, np.uint64),
            np.empty(width, np.uint8),
        )
        self.counts = <int64_t*>address_of(self.memory[0])
        self.orbit_sums = <uint128_t*>address_of(self.memory[1])
        self.text = <uint8_t*>address_of(self.memory[2])
        return 0

    cdef inline void count(self, const uint8_t* text, int64_t orbit) noexcept nogil:
        cdef int64_t* counts = self.counts
        cdef uint128_t* sums = self.orbit_sums
        cdef int position, width = self.width
        self.is_empty = False
        for position in range(width):
            counts[position * STRIDE + text[position] % SYMBOLS] += 1
        for position in range(width if self.sums_orbits else 0):
            sums[position * STRIDE + text[position] % SYMBOLS] += <uint64_t>orbit

    cdef int64_t take(self, Problem problem, const void* state, int64_t earlier) except -1 nogil:
        if problem.add_to_tally(state):
            return 0
        if problem.width != self.width:
            with gil:
                self.set_width(problem.width)
        problem.write(state, self.text)
        self.count(self.text, problem.orbit)
        return self.width

    def add(self, Texts solutions not None, orbits):
        """Counts solutions of the current puzzle that have been listed. `finish` follows the last ones."""
        cdef Py_ssize_t index
        orbits = np.ascontiguousarray(orbits, np.int64)
        cdef const int64_t* orbit_of = <const int64_t*>address_of(orbits)
        if len(orbits) != solutions.count:
            raise ValueError("each solution needs an orbit")
        if solutions.count and self.is_empty and solutions.length(0) != self.width:
            self.set_width(solutions.length(0))
        for index in range(solutions.count):
            if solutions.length(index) != self.width:
                raise ValueError("the solutions of a puzzle must all have the same length")
            self.count(solutions.text(index), orbit_of[index])

    cdef int64_t leave(self, Problem problem, Py_ssize_t index) except -1 nogil:
        with gil:
            own = problem.take_tally()
            if own:
                self.tallies[index] = own, own
            self.finish(index)
            return TICKS_PER_ENTRY * len(self.tallies[index][0]) if index in self.tallies else 0

    def finish(self, Py_ssize_t index):
        """Moves what has been counted to `tallies`."""
        cdef int position, symbol, slot, cell = -1
        if self.is_empty:
            return
        self.is_empty = True
        counts, sums = self.tallies[index] = {}, {}
        for position in range(self.width):
            cell += self.counts[position * STRIDE + ROW_END] == 0
            for symbol in range(SYMBOLS):
                slot = position * STRIDE + symbol
                if self.counts[slot] == 0:
                    continue
                if symbol != ROW_END:
                    counts[tally_key(cell, symbol)] = self.counts[slot]
                    if self.sums_orbits:
                        sums[tally_key(cell, symbol)] = integer_of(self.orbit_sums[slot])
                self.counts[slot] = 0
                if self.sums_orbits:
                    self.orbit_sums[slot] = 0


cdef object integer_of(uint128_t number):
    cdef object high = <uint64_t>(number >> 64)
    return high << 64 | <uint64_t>number


def draw_ranks(uint64_t key, uint64_t first, Py_ssize_t count, uint64_t total):
    """For each draw from number `first` on, a uniform rank below `total`."""
    ranks = np.empty(count, np.int64)
    cdef int64_t* rank_of = <int64_t*>address_of(ranks)
    cdef Py_ssize_t index
    cdef Random random
    for index in range(count):
        random = stream_of(key, first + index)
        rank_of[index] = exactly_below(&random, total)
    return ranks


@cython.final
cdef class Picker(Sink):
    """Writes the solutions of one puzzle that have these ascending `ranks`.

    Where a state stands for several solutions, the stream of the draw's number, in `draws`, picks among them.
    """

    cdef readonly TextBuffer picked
    cdef uint64_t key
    cdef object arrays
    cdef const int64_t* ranks
    cdef const int64_t* draws
    cdef Py_ssize_t count, done

    def __cinit__(self, uint64_t key, ranks, draws):
        if len(ranks) != len(draws):
            raise ValueError("each rank needs the number of its draw")
        self.key, self.count = ~key, len(ranks)  # not the streams that gave the ranks
        self.arrays = np.ascontiguousarray(ranks, np.int64), np.ascontiguousarray(draws, np.int64)
        self.ranks = <const int64_t*>address_of(self.arrays[0])
        self.draws = <const int64_t*>address_of(self.arrays[1])
        self.picked = TextBuffer(0, 0)

    cdef int64_t take(self, Problem problem, const void* state, int64_t earlier) except -1 nogil:
        cdef Random random
        while self.done < self.count and self.ranks[self.done] < earlier + problem.weight:
            if self.done == 0:
                with gil:
                    self.picked = TextBuffer(self.count, self.count * problem.width)
            random = stream_of(self.key, self.draws[self.done])
            problem.pick(state, self.ranks[self.done] - earlier, &random, self.picked.append(problem.width))
            self.done += 1
        return 0
