# What a sweep hands its solutions to, besides a buffer of texts. Both methods return the ticks spent.

from libc.stdint cimport int64_t

from gridmill_kernels.core.search cimport Problem


cdef class Sink:
    # Takes a solved state. The weights of the puzzle's earlier ones in this sweep add up to `earlier`.
    cdef int64_t take(self, Problem problem, const void* state, int64_t earlier) except -1 nogil
    # The sweep has ended or paused the puzzle with this index.
    cdef int64_t leave(self, Problem problem, Py_ssize_t index) except -1 nogil
