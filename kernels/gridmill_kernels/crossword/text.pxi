# Normalises and hashes batches of boards.

from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy

from gridmill_kernels.core.buffers cimport address_of
from gridmill_kernels.core.texts cimport TextBuffer, Texts
from gridmill_kernels.crossword.grid cimport MAX_SIDE, Grid, key_of, read_grid

import numpy as np


cdef bint has_only_lengths(const Grid* grid, unsigned int lengths) noexcept nogil:
    cdef int slot
    for slot in range(grid.slot_count):
        if not lengths >> grid.slots[slot].length & 1:
            return False
    return True


def normalise(Texts lines not None, lengths=range(MAX_SIDE + 1)):
    """Returns the lines in standard form, and a mask of those that are boards with only these slot lengths.

    The other lines are returned unchanged.
    """
    cdef Grid grid
    cdef unsigned int allowed = sum({1 << length for length in lengths if 0 <= length <= MAX_SIDE})
    cdef TextBuffer boards = TextBuffer(lines.count, lines.starts[lines.count] - lines.starts[0])
    valid = np.empty(lines.count, np.bool_)
    cdef uint8_t* is_valid = <uint8_t*>address_of(valid)
    cdef Py_ssize_t index
    cdef const uint8_t* text
    cdef int size
    with nogil:
        for index in range(lines.count):
            text, size = lines.text(index), lines.length(index)
            is_valid[index] = read_grid(&grid, text, size) and has_only_lengths(&grid, allowed)
            memcpy(boards.append(size), <const uint8_t*>grid.text if is_valid[index] else text, size)
    return boards, valid


def keys_of(Texts boards not None):
    """A 64-bit hash of each board, the same for its transpose; 0 for a text that is not a board."""
    cdef Grid grid
    keys = np.zeros(boards.count, np.int64)
    cdef int64_t* key_at = <int64_t*>address_of(keys)
    cdef Py_ssize_t index
    with nogil:
        for index in range(boards.count):
            if read_grid(&grid, boards.text(index), boards.length(index)):
                key_at[index] = key_of(&grid, grid.text)
    return keys
