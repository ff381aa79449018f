cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.formula cimport Literal
from gridmill_kernels.core.learning.solver cimport Solver
from gridmill_kernels.core.search cimport Problem


cdef enum Verdict:
    INTERRUPTED = -1
    UNDECIDED  # a limit was reached
    SATISFIABLE
    REFUTED


@cython.final
cdef class Learner:
    cdef Problem problem  # it is charged for the work
    cdef Arena arena
    cdef Solver solver
    cdef readonly int64_t decisions, conflicts  # since `load`
    cdef uint8_t* values  # by variable; see `read_solution`
    cdef int64_t unchecked_ticks  # since the last check for signals

    cdef Literal* assumptions
    cdef int assumption_count
    cdef uint32_t* assumed_domains  # what they leave
    cdef uint32_t* domains  # of the state that was read last
    cdef int held  # how many of them are true on the trail. After REFUTED, so many leave no solution.
    cdef int assumed_levels  # the first levels, whose decisions are assumptions
    cdef int* held_before  # for each of those

    cdef uint8_t* signs  # by Boolean: what it is decided to be, as a literal's lowest bit
    cdef int longest_trail  # without a conflict; `signs` are taken from it
    cdef int64_t restarts, next_restart
    cdef int word_limit  # of the learned clauses
    cdef int filtered  # the size of level 0 when the matchings were last filtered

    cdef int load(self, Problem problem) except -1 nogil
    cdef int encode(self) except -1 nogil
    cdef int allocate(self) except -1 nogil
    cdef int collect_matchings(self) except -1 nogil
    cdef void* zeroed(self, size_t count, size_t size) except NULL nogil
    cdef int charge(self) except -1 nogil

    cdef void prefer(self, const uint8_t* values) noexcept nogil
    cdef void forget_assumptions(self) noexcept nogil
    cdef int assume(self, const void* state) noexcept nogil
    cdef void add_assumption(self, Literal literal) noexcept nogil
    cdef void read_solution(self) noexcept nogil
    cdef void exclude_solution(self) noexcept nogil

    cdef Verdict solve(self, int assumed, int64_t tick_limit, int64_t max_decisions) except INTERRUPTED nogil
    cdef void learn(self) noexcept nogil
    cdef void filter_matchings(self) noexcept nogil
    cdef void restart(self) noexcept nogil
    cdef bint hold_assumptions(self, int assumed) noexcept nogil
    cdef void release_assumptions(self) noexcept nogil
    cdef void make_decision(self) noexcept nogil
    cdef void take_signs(self, int trail_size) noexcept nogil
