# Decides when the learning search takes a turn on the puzzle of a depth-first search. That has its first
# `plain_nodes` to itself, which is all that most puzzles need. Then the learner has one of two jobs.
#
# It *settles* the puzzle, by starting from the root, if the order of solutions does not matter.
#
# It *closes* the subtrees that have no solution, which keeps that order. When the search has gone on for a
# while without a solution, the learner tries to refute its deepest level, then the one above, and so on,
# until it finds a solution or has had its share of the time. What it closes depends on where a work unit
# began, so the number of nodes does too. That is why it closes nothing under a limit on nodes.

cimport cython
from libc.stdint cimport INT64_MAX, int64_t, uint8_t

from gridmill_kernels.core.learner cimport INTERRUPTED, REFUTED, SATISFIED, UNDECIDED, Learner, Verdict
from gridmill_kernels.core.search cimport Level, Search


cdef enum:
    PLAIN_NODES = 2000
    IMPATIENCE = 10  # once the learner has been of help, its next turn comes so many times sooner

cdef int64_t SETTLING_TICKS = 1 << 31  # about two seconds


@cython.final
cdef class Turns:
    cdef Search search
    cdef Learner learner
    cdef int64_t plain_nodes
    # Settling may take this times the problem's `learning_share`, and this much in even the smallest unit.
    cdef int64_t settling_ticks
    cdef bint settles, closes  # what the learner is still to do on this puzzle
    cdef bint is_loaded
    cdef int64_t next_turn  # in the search's nodes
    cdef int64_t patience  # the nodes from the last turn or solution to that
    cdef int64_t waiting_since  # in the problem's ticks
    cdef int64_t fruitful_nodes  # the levels that were opened within so many nodes have a solution
    cdef int64_t solutions  # that `settle` has found
    cdef bint needs_larger_budget

    def __cinit__(self, Search search, int64_t plain_nodes, int64_t settling_ticks):
        self.search, self.learner = search, Learner()
        self.plain_nodes, self.settling_ticks = max(plain_nodes, 1), settling_ticks

    cdef void begin(self, bint settles, bint closes) noexcept nogil:
        """At the root of a new puzzle."""
        cdef bint has_formula = self.search.problem.encoded_variables > 0
        self.settles, self.closes = settles and has_formula, closes and has_formula
        self.is_loaded = self.needs_larger_budget = False
        self.fruitful_nodes = -1
        self.wait(self.plain_nodes)

    cdef void stop_settling(self) noexcept nogil:
        self.settles = False
        self.wait(self.plain_nodes)

    cdef inline void wait(self, int64_t nodes) noexcept nogil:
        self.patience, self.waiting_since = nodes, self.search.problem.ticks
        self.next_turn = self.search.nodes + nodes if self.settles or self.closes else INT64_MAX

    cdef inline void note_solution(self) noexcept nogil:
        if self.closes and not self.settles:
            self.fruitful_nodes = self.search.nodes
            self.wait(self.plain_nodes)

    cdef int load(self) except -1 nogil:
        """False if the learner cannot take the puzzle. It then has no more turns."""
        if (self.settles or self.closes) and not self.is_loaded:
            self.is_loaded = self.learner.load(self.search.problem)
        if not self.is_loaded:
            self.closes = False
            self.stop_settling()
        return self.is_loaded

    cdef Verdict settle(self, int64_t limit, int64_t max_decisions, int64_t budget) except INTERRUPTED nogil:
        """Looks for up to `limit` solutions, which is 1 or 2. REFUTED means that there are no more."""
        cdef int64_t most_ticks = self.settling_ticks * self.search.problem.learning_share
        cdef int64_t ticks = min(max(budget, self.settling_ticks), most_ticks)
        cdef int64_t tick_limit = self.search.problem.ticks + ticks
        cdef Verdict verdict = self.learner.solve(0, tick_limit, max_decisions)
        self.solutions = verdict == SATISFIED
        if self.solutions:
            self.learner.read_solution()
        if self.solutions and limit > 1:
            self.learner.exclude_solution()
            verdict = self.learner.solve(0, tick_limit, max_decisions)
            self.solutions += verdict == SATISFIED
        self.needs_larger_budget = (
            verdict == UNDECIDED and self.learner.decisions < max_decisions and ticks < most_ticks
        )
        return verdict

    cdef void write_first(self, uint8_t* text) noexcept nogil:
        self.search.problem.write_values(self.learner.values, text)

    cdef int close(self, int64_t budget) except -1 nogil:
        cdef int64_t now = self.search.problem.ticks
        cdef int64_t share = (now - self.waiting_since) * self.search.problem.learning_share
        self.assume_path()
        cdef Verdict verdict = self.close_levels(now + min(share, budget))
        if verdict == SATISFIED:
            self.fruitful_nodes = self.search.nodes
        self.wait(2 * self.patience if verdict == UNDECIDED else 1 + self.plain_nodes // IMPATIENCE)
        return 0

    cdef void assume_path(self) noexcept nogil:
        """A level without another alternative has lost its state, and counts as part of the level above."""
        cdef Level* level
        cdef int depth, assumed = 0
        self.learner.forget_assumptions()
        for depth in range(self.search.depth + 1):
            level = &self.search.levels[depth]
            if level.next < level.end:
                assumed = self.learner.assume(level.state)
            level.assumed = assumed

    cdef Verdict close_levels(self, int64_t tick_limit) except INTERRUPTED nogil:
        """Returns the verdict on the deepest level that remains."""
        cdef const Level* levels = self.search.levels
        cdef int* depth = &self.search.depth
        cdef Verdict verdict = REFUTED
        while verdict == REFUTED and depth[0] >= 0:
            if levels[depth[0]].nodes_before <= self.fruitful_nodes:
                return SATISFIED
            verdict = self.learner.solve(levels[depth[0]].assumed, tick_limit, INT64_MAX)
            while verdict == REFUTED and depth[0] >= 0 and levels[depth[0]].assumed >= self.learner.held:
                depth[0] -= 1
        return verdict
