# The search results of a batch of puzzles, one entry per puzzle.

from libc.stdint cimport int64_t, uint8_t

from gridmill_kernels.core.texts cimport Texts


cpdef enum Ending:
    OPEN  # not started, or paused
    EXHAUSTED  # every solution was found
    ENOUGH  # stopped at the limit on solutions
    GAVE_UP  # stopped at the limit on nodes or memory
    INVALID  # the text is not a puzzle


cdef struct Span:
    size_t start
    int width


cdef class Findings:
    cdef readonly Texts puzzles
    cdef readonly object endings, solutions, multipliers, nodes, others
    cdef uint8_t* ending_of
    cdef int64_t* solutions_of
    cdef int64_t* multiplier_of
    cdef int64_t* nodes_of
    cdef int64_t* others_of
    cdef Span* first_spans  # where in `characters` each puzzle's first solution is
    cdef uint8_t* characters
    cdef size_t used, capacity  # of `characters`

    cdef int grow(self, size_t needed) except -1 nogil

    cdef inline uint8_t* first_solution(self, Py_ssize_t index, int width) except NULL nogil:
        """Where to write a puzzle's first solution, of `width` bytes. Valid until the next call."""
        cdef Span* span = &self.first_spans[index]
        if span.width != width:
            if self.used + width > self.capacity:
                self.grow(self.used + width)
            span[0] = Span(self.used, width)
            self.used += width
        return self.characters + span.start

    cdef inline void forget_solutions(self, Py_ssize_t index) noexcept nogil:
        """Discards a puzzle's solutions. Call this when leaving it OPEN: the next search finds them again."""
        self.solutions_of[index] = self.first_spans[index].width = 0
