# Keys for de-duplication. Two reflections and replacing each digit d with 9 - d give a puzzle eight
# equivalent images. Its key is a hash of the smallest.

from libc.stdint cimport int64_t, uint64_t

from gridmill_kernels.core.buffers cimport address_of
from gridmill_kernels.core.random cimport mix
from gridmill_kernels.core.texts cimport Texts
from gridmill_kernels.tenner.puzzle cimport BLANK, COLUMNS, DIGITS, MAX_DIGIT, Puzzle

import numpy as np


# A symmetry is a bitwise OR of these flags.
cdef enum:
    LEFT_TO_RIGHT = 1
    TOP_TO_BOTTOM = 2
    COMPLEMENT = 4
    SYMMETRIES = 8

cdef enum:
    DIGIT_BITS = 4
    SUM_BITS = 11
    KEY_TICKS_PER_ROW = 60


# A transformed puzzle, with one word per column: its digits from the top, then its sum.
cdef struct Image:
    uint64_t columns[COLUMNS]


cdef uint64_t pack_column(const Puzzle* puzzle, int column, int symmetry) noexcept nogil:
    cdef uint64_t packed = 0
    cdef int step, row, digit, total = puzzle.sums[column]
    for step in range(puzzle.rows):
        row = puzzle.rows - 1 - step if symmetry & TOP_TO_BOTTOM else step
        digit = puzzle.digits[row * COLUMNS + column]
        if digit == BLANK:
            digit = DIGITS
        elif symmetry & COMPLEMENT:
            digit = MAX_DIGIT - digit
        packed = packed << DIGIT_BITS | digit
    if symmetry & COMPLEMENT:
        total = MAX_DIGIT * puzzle.rows - total  # negative if the sum is impossibly large
    return packed << SUM_BITS | (total & ((1 << SUM_BITS) - 1))


cdef bint precedes(const Image* image, const Image* other) noexcept nogil:
    cdef int column
    for column in range(COLUMNS):
        if image.columns[column] != other.columns[column]:
            return image.columns[column] < other.columns[column]
    return False


cdef int64_t key_of(const Puzzle* puzzle, int64_t* ticks) noexcept nogil:
    cdef Image image, least
    cdef uint64_t key = mix(puzzle.rows)
    cdef int symmetry, column, source
    for symmetry in range(SYMMETRIES):
        for column in range(COLUMNS):
            source = COLUMNS - 1 - column if symmetry & LEFT_TO_RIGHT else column
            image.columns[column] = pack_column(puzzle, source, symmetry)
        if symmetry == 0 or precedes(&image, &least):
            least = image
    for column in range(COLUMNS):
        key = mix(key ^ least.columns[column])
    ticks[0] += KEY_TICKS_PER_ROW * puzzle.rows
    return <int64_t>key


def keys_of(Texts puzzles not None, int64_t budget):
    """The keys of as many puzzles as the budget allows, and at least one; 0 for an invalid text."""
    keys = np.zeros(puzzles.count, np.int64)
    cdef int64_t* key_at = <int64_t*>address_of(keys)
    cdef int64_t ticks = 0
    cdef Py_ssize_t done = 0
    cdef Puzzle puzzle
    with nogil:
        while done < puzzles.count and (ticks < budget or done == 0):
            if read_puzzle(puzzles.text(done), puzzles.length(done), &puzzle):
                key_at[done] = key_of(&puzzle, &ticks)
            done += 1
    return keys[:done]
