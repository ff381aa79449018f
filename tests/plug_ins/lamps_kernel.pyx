"""A puzzle is a number N, and a solution is a row of N cells with at most one lamp, so it is far longer."""

from libc.stdint cimport uint8_t
from libc.string cimport memset

from gridmill_kernels.core.search cimport Choice, Problem


cdef class LampsProblem(Problem):
    """`depth` and `overrun` let a test make the mistakes that a new kernel might."""

    cdef int depth, overrun

    def __init__(self, int depth=1, int overrun=0):
        self.depth, self.overrun = depth, overrun

    cdef bint load(self, const uint8_t* text, int length) noexcept nogil:
        cdef int index
        self.state_size, self.max_depth, self.width = 64, self.depth, 0
        for index in range(length):
            self.width = 10 * self.width + text[index] - c"0"
        return True

    cdef bint start(self, void* state) noexcept nogil:
        memset(state, -1, self.state_size + self.overrun)
        return True

    cdef int choose(self, const void* state, Choice* choice) noexcept nogil:
        return self.width + 1 if (<const int*>state)[0] < 0 else 0

    cdef bint commit(self, void* state, const Choice* choice, int alternative) noexcept nogil:
        self.ticks += 100
        (<int*>state)[0] = alternative
        return True

    cdef void write(self, const void* state, uint8_t* text) noexcept nogil:
        cdef int cell
        for cell in range(self.width):
            text[cell] = c"X" if cell == (<const int*>state)[0] else c"."
