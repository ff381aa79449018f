# Naked subsets of every size: if k cells of a row have only k candidates between them, those digits are
# removed from the rest of the row. A hidden subset is the complement of a naked one, so it needs no rule of
# its own.

from libc.stdint cimport int64_t, uint16_t, uint32_t

from gridmill_kernels.core.bits cimport at_most_one, bit, lowest, size_of
from gridmill_kernels.tenner.puzzle cimport COLUMNS


cdef enum:
    SUBSETS = 1 << COLUMNS
    TICKS_PER_SUBSET = 2


cdef inline void rule_out_subsets(uint16_t* row, int64_t* ticks) noexcept nogil:
    cdef uint16_t* open_cells[COLUMNS]
    cdef uint16_t digits_of[SUBSETS]
    cdef uint32_t subset
    cdef int column, member, count = 0
    for column in range(COLUMNS):
        if not at_most_one(row[column]):
            open_cells[count] = &row[column]
            count += 1
    digits_of[0] = 0
    for subset in range(1, bit(count)):
        digits_of[subset] = digits_of[subset & (subset - 1)] | open_cells[lowest(subset)][0]
        if size_of(digits_of[subset]) == size_of(subset):
            for member in range(count):
                if not subset & bit(member):
                    open_cells[member][0] &= ~digits_of[subset]
    ticks[0] += TICKS_PER_SUBSET << count
