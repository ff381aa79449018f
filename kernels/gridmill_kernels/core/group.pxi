# The symmetries of one puzzle, as a list, and the comparison of a partial solution with its images.
#
# Only the puzzle's open cells are compared, in row order. A cell's *value* is the index of its symbol in the
# sorted alphabet. Symbols that the puzzle does not use may be *free*: any relabelling of them is a symmetry
# too. Those are not listed. In the least of such images, the free symbols first appear in ascending order.

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy

from gridmill_kernels.core.bits cimport at_most_one, bit, pop_lowest, size_of
from gridmill_kernels.core.buffers cimport address_of

import math

import numpy as np


cdef enum:
    MAX_VALUES = 32
    UNKNOWN = 255  # in place of a value, or of the label of a free one
    TICKS_PER_COMPARISON = 30

# What `review` returns in place of a cell.
cdef enum:
    NO_CELL = -1
    NOT_LEAST = -2

# Of an image with the solution itself.
cdef enum Comparison:
    LESS
    EQUAL
    GREATER
    BLOCKED  # by an unknown cell


cdef struct Run:
    int start, end


# The listed symmetries that may still give a solution a lesser or an equal image, as runs of the list.
cdef struct Undecided:
    Run* runs
    int run_count
    int count
    uint32_t unseen  # the free symbols that have not appeared yet


@cython.final
cdef class Group:
    """`positions` says where the open cells are in a solution's text. Each symmetry but the identity has a
    row of `sources`, the open cell that each one takes its value from, and of `labels`, what each value
    becomes. A symbol that is not in the `alphabet` has the value of the dot.
    """

    cdef readonly int64_t order
    cdef int count, cells, values
    cdef uint32_t free
    cdef uint8_t alphabet[MAX_VALUES]
    cdef uint8_t value_of[256]
    cdef object arrays
    cdef const int32_t* positions
    cdef const uint16_t* sources
    cdef const uint8_t* labels  # MAX_VALUES for each symmetry
    cdef const uint8_t* keeps_values
    # The list is sorted, so that symmetries which compare alike can be skipped together.
    cdef const int32_t* shared  # how many leading sources each has in common with the one before
    cdef int32_t* next_fewer  # the next symmetry that shares fewer

    def __cinit__(self, positions, sources, labels, bytes alphabet not None, bytes free not None):
        cdef int index, later
        self.count, self.cells, self.values = len(sources), len(positions), len(alphabet)
        if sources.shape != (self.count, self.cells) or labels.shape != (self.count, self.values):
            raise ValueError("each symmetry needs a source for each cell, and a label for each value")
        if self.values > MAX_VALUES or sources.max(initial=0) >= self.cells:
            raise ValueError("there are too many values, or a source is not an open cell")
        self.order = (self.count + 1) * math.factorial(len(free))
        self.value_of[:] = [max(alphabet.find(b"."), 0)] * 256
        for index, symbol in enumerate(alphabet):
            self.alphabet[index], self.value_of[symbol] = symbol, index
            self.free |= bit(index) if symbol in free and len(free) > 1 else 0
        padded = np.zeros((self.count, MAX_VALUES), np.uint8)
        padded[:, :self.values] = labels
        padded[:, [index for index in range(self.values) if self.free & bit(index)]] = UNKNOWN
        keys = np.hstack([padded, np.ascontiguousarray(sources, np.uint16).view(np.uint8)])
        keys = keys[np.argsort(keys.view(f"V{keys.shape[1]}").ravel())]
        shared = np.zeros(self.count + 1, np.int32)
        equal_bytes = (keys[1:] != keys[:self.count - 1]).argmax(axis=1)
        shared[1:self.count] = np.maximum(equal_bytes - MAX_VALUES, 0) // 2
        self.arrays = (
            np.ascontiguousarray(positions, np.int32),
            keys[:, MAX_VALUES:].copy(),
            keys[:, :MAX_VALUES].copy(),
            (keys[:, :self.values] == np.arange(self.values)).all(axis=1),
            shared,
            np.zeros(self.count + 1, np.int32),
        )
        self.positions = <const int32_t*>address_of(self.arrays[0])
        self.sources = <const uint16_t*>address_of(self.arrays[1])
        self.labels = <const uint8_t*>address_of(self.arrays[2])
        self.keeps_values = <const uint8_t*>address_of(self.arrays[3])
        self.shared = <const int32_t*>address_of(self.arrays[4])
        self.next_fewer = <int32_t*>address_of(self.arrays[5])
        for index in range(self.count - 1, -1, -1):
            later = index + 1
            while later < self.count and self.shared[later] >= self.shared[index]:
                later = self.next_fewer[later]
            self.next_fewer[index] = later

    cdef inline const uint16_t* sources_of(self, int symmetry) noexcept nogil:
        return self.sources + <size_t>symmetry * self.cells

    cdef inline void read(self, const uint8_t* text, uint8_t* values) noexcept nogil:
        cdef int cell
        for cell in range(self.cells):
            values[cell] = self.value_of[text[self.positions[cell]]]

    cdef inline Comparison compare(self, int symmetry, const uint8_t* values, int* cell) noexcept nogil:
        """Sets `cell` to where the comparison ended."""
        cdef const uint16_t* sources = self.sources_of(symmetry)
        cdef uint8_t labels[MAX_VALUES]
        cdef uint32_t free = self.free
        cdef uint8_t own, image
        cdef int index
        memcpy(labels, self.labels + <size_t>symmetry * MAX_VALUES, MAX_VALUES)
        for index in range(self.cells):
            cell[0], own, image = index, values[index], values[sources[index]]
            if own == UNKNOWN or image == UNKNOWN:
                if sources[index] == index and self.keeps_values[symmetry]:
                    continue
                return BLOCKED
            if labels[image] == UNKNOWN:
                labels[image] = pop_lowest(&free)
            if labels[image] != own:
                return LESS if labels[image] < own else GREATER
        return EQUAL

    cdef inline Comparison compare_relabelled(
        self, const uint8_t* values, int* cell, uint32_t* unseen
    ) noexcept nogil:
        """The same for the identity. It stops once the order of the free symbols is settled."""
        cdef int index
        unseen[0] = self.free
        for index in range(self.cells):
            if at_most_one(unseen[0]):
                break
            cell[0] = index
            if values[index] == UNKNOWN:
                return BLOCKED
            if unseen[0] & bit(values[index]) and values[index] != pop_lowest(unseen):
                return LESS
        return EQUAL

    cdef int review(
        self, const uint8_t* values, const Undecided* before, Undecided* after, int64_t* ticks
    ) noexcept nogil:
        """For a partial solution: NOT_LEAST, or else the unknown cell that the longest tie waits for.

        It narrows `before` to `after`, whose runs may be NULL if they are not wanted.
        """
        cdef int symmetry, end, cell = 0, longest = -1, blocking = NO_CELL
        cdef Run run
        cdef Comparison outcome = self.compare_relabelled(values, &cell, &after.unseen)
        if outcome == BLOCKED:
            longest, blocking = self.cells, cell
        after.run_count = after.count = 0
        for run in before.runs[:before.run_count]:
            symmetry = run.start
            while outcome != LESS and symmetry < run.end:
                ticks[0] += TICKS_PER_COMPARISON
                outcome, end = self.compare(symmetry, values, &cell), symmetry + 1
                if outcome == BLOCKED and cell > longest:
                    longest = cell
                    blocking = cell if values[cell] == UNKNOWN else self.sources_of(symmetry)[cell]
                while self.shared[end] > cell:
                    end = self.next_fewer[end]
                if outcome != GREATER:
                    add_run(after, symmetry, min(end, run.end))
                symmetry = end
        return NOT_LEAST if outcome == LESS else blocking

    cdef int64_t orbit_of(
        self, const uint8_t* values, const Undecided* before, int64_t* ticks
    ) noexcept nogil:
        """The size of a whole solution's class; 0 unless it is the least of it."""
        cdef Undecided fixing = Undecided(NULL, 0, 0, 0)
        cdef int absent
        if self.review(values, before, &fixing, ticks) == NOT_LEAST:
            return 0
        cdef int64_t orbit = self.order // (fixing.count + 1)
        for absent in range(2, size_of(fixing.unseen) + 1):
            orbit //= absent
        return orbit


cdef inline void add_run(Undecided* undecided, int start, int end) noexcept nogil:
    undecided.count += end - start
    if undecided.runs == NULL:
        return
    if undecided.run_count and undecided.runs[undecided.run_count - 1].end == start:
        undecided.runs[undecided.run_count - 1].end = end
    else:
        undecided.runs[undecided.run_count] = Run(start, end)
        undecided.run_count += 1
