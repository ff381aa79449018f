# A log of the solving steps that the rater takes, as one flat list. kernel.pxd explains an entry's fields.

from libc.stdint cimport int16_t, uint8_t
from libc.stdlib cimport realloc

from gridmill_kernels.sudoku.kernel cimport Role


cdef enum:
    NO_HOUSE = -1  # the inference is that a cell has one candidate left


cdef struct Entry:
    uint8_t role
    uint8_t detail
    int16_t value


cdef struct Log:
    Entry* entries
    Py_ssize_t count
    Py_ssize_t capacity
    bint out_of_memory  # an entry was lost because the list could not grow


cdef inline void append(Log* log, Role role, int value, int detail) noexcept nogil:
    cdef Py_ssize_t capacity = 2 * log.capacity + 1024
    cdef void* grown
    if log.count == log.capacity:
        grown = realloc(log.entries, capacity * sizeof(Entry))
        if grown == NULL:
            log.out_of_memory = True
            return
        log.entries, log.capacity = <Entry*>grown, capacity
    log.entries[log.count] = Entry(role, detail, value)
    log.count += 1
