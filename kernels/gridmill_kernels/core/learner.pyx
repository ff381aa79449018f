"""A search that learns a clause from each conflict, and restarts: a small SAT solver for hard puzzles.

A depth-first search refutes the same mistake again under each later guess. This one finds the guesses that a
conflict depends on, and never makes that combination again. It has no tree that workers could share, so
`Sweep` calls on it only where the depth-first search is stuck.

It works on a `Problem`'s formula. Its memory is apart from the worker's pool and has a fixed limit, so that
what it finds depends on the puzzle alone.
"""

cimport cython
from libc.stdint cimport int8_t, int64_t, uint8_t, uint32_t
from libc.string cimport memcpy, memset

from gridmill_kernels.core.bits cimport at_most_one, lowest, pop_lowest
from gridmill_kernels.core.formula cimport (
    ALWAYS, CLAUSE, HEADER_WORDS, MATCHING, MOST_VALUES, Formula, Record, add_variable,
    has_value, literals_of, record_at,
)
from gridmill_kernels.core.learning.activity cimport Activity, decay, pop_most_active, put
from gridmill_kernels.core.learning.analysis cimport analyse, glue_of_clause
from gridmill_kernels.core.learning.clauses cimport (
    MOST_LEARNED_WORDS, MOST_WORDS, POOL_SIZE, add_learned, forget_half, simplify_all,
)
from gridmill_kernels.core.learning.matching cimport begin_matching, check_matchings, keep_matchable
from gridmill_kernels.core.learning.propagation cimport propagate
from gridmill_kernels.core.learning.solver cimport (
    Assignment, Matching, Watch, Watches, assign_for_good, backtrack, decide, level_of,
)
from gridmill_kernels.core.restarts cimport luby
from gridmill_kernels.core.signals cimport check_signals


cdef enum:
    ARENA_BYTES = 160 << 20  # room for the largest formula; a 25x25 Sudoku touches 2 to 10 MB of it
    TICKS_PER_ENCODED_WORD = 10
    TICKS_PER_POP = 60
    MOST_VARIABLES = 1 << 16
    RESTART_CONFLICTS = 32  # times the terms of the Luby sequence
    RESTARTS_PER_TARGET = 8  # after so many, a shorter trail may replace the one that `signs` are from
    FIRST_WORD_LIMIT = 30_000  # it grows by a step each time that half of the learned words are forgotten
    WORD_LIMIT_STEP = 1500

cdef double DECAY = 0.9  # of activities, with each conflict


@cython.final
cdef class Learner:
    """`load` a puzzle, then `solve` it any number of times. What it learns is kept until the next load."""

    cdef int load(self, Problem problem) except -1 nogil:
        """False if the problem's puzzle has no formula, or too large a one."""
        with gil:
            self.problem, self.arena = problem, self.arena or Arena(ARENA_BYTES)
        self.arena.release(0)
        memset(&self.solver, 0, sizeof(Solver))
        self.decisions = self.conflicts = self.restarts = self.next_restart = 0
        self.longest_trail = self.filtered = self.assumption_count = 0
        self.word_limit = FIRST_WORD_LIMIT
        if not 0 < problem.encoded_variables <= MOST_VARIABLES or not self.encode():
            return False
        self.allocate()
        assign_for_good(&self.solver, ALWAYS)
        self.collect_matchings()
        simplify_all(&self.solver)
        self.charge()
        return True

    cdef int encode(self) except -1 nogil:
        cdef Formula* formula = &self.solver.formula
        cdef int variable, variables = self.problem.encoded_variables
        cdef uint32_t* domains = <uint32_t*>self.zeroed(variables, sizeof(uint32_t))
        cdef void* root = self.arena.require(self.problem.state_size)
        formula.variables, formula.domains, formula.booleans = variables, domains, 1
        formula.words = <uint32_t*>self.arena.require(MOST_WORDS * sizeof(uint32_t))
        formula.by_value = <Literal*>self.arena.require(variables * MOST_VALUES * sizeof(Literal))
        if not self.problem.start(root):
            self.solver.is_refuted = True
            return True
        self.problem.read_domains(root, domains)
        for variable in range(variables):
            add_variable(formula, variable)
        self.problem.encode(formula, self.arena)
        self.problem.ticks += TICKS_PER_ENCODED_WORD * formula.used
        return not formula.is_too_large

    cdef int allocate(self) except -1 nogil:
        cdef Solver* solver = &self.solver
        cdef int boolean, booleans = solver.formula.booleans, variables = solver.formula.variables
        solver.truth = <int8_t*>self.zeroed(2 * booleans, 1)
        solver.assignments = <Assignment*>self.zeroed(booleans, sizeof(Assignment))
        solver.trail = <Literal*>self.zeroed(booleans, sizeof(Literal))
        solver.level_starts = <int*>self.zeroed(booleans, sizeof(int))
        solver.watches = <Watches*>self.arena.require(2 * booleans * sizeof(Watches))
        solver.pool = <Watch*>self.arena.require(POOL_SIZE * sizeof(Watch))
        solver.conflict = <Literal*>self.zeroed(max(booleans, MOST_VALUES * MOST_VALUES), sizeof(Literal))
        solver.clause = <Literal*>self.zeroed(booleans + 1, sizeof(Literal))
        solver.marks = <uint8_t*>self.zeroed(booleans, 1)
        solver.marked = <int*>self.zeroed(2 * booleans, sizeof(int))
        solver.level_marks = <uint8_t*>self.zeroed(booleans, 1)
        solver.activity = Activity(
            scores=<double*>self.zeroed(booleans, sizeof(double)),
            places=<int*>self.zeroed(booleans, sizeof(int)), heap=<int*>self.zeroed(booleans, sizeof(int)),
            size=booleans, booleans=booleans, increment=1,
        )
        for boolean in range(booleans):
            put(&solver.activity, boolean, boolean)
        self.signs = <uint8_t*>memset(self.arena.require(booleans), 1, booleans)
        self.values = <uint8_t*>self.zeroed(variables, 1)
        self.assumptions = <Literal*>self.zeroed(booleans + variables, sizeof(Literal))
        self.held_before = <int*>self.zeroed(booleans, sizeof(int))
        self.assumed_domains = <uint32_t*>self.zeroed(variables, sizeof(uint32_t))
        self.domains = <uint32_t*>self.zeroed(variables, sizeof(uint32_t))
        return 0

    cdef int collect_matchings(self) except -1 nogil:
        cdef Solver* solver = &self.solver
        cdef const Record* record
        cdef int offset = 0
        cdef Matching* matching
        while offset < solver.formula.used:
            record = record_at(&solver.formula, offset)
            offset += HEADER_WORDS + record.size
            if record.kind == MATCHING:
                matching = <Matching*>self.arena.require(sizeof(Matching) + record.size * sizeof(Literal))
                begin_matching(solver, matching, record)
        return 0

    cdef void* zeroed(self, size_t count, size_t size) except NULL nogil:
        return memset(self.arena.require(count * size), 0, count * size)

    cdef int charge(self) except -1 nogil:
        cdef int64_t ticks = self.solver.ticks
        self.problem.ticks, self.solver.ticks = self.problem.ticks + ticks, 0
        return check_signals(&self.unchecked_ticks, ticks)

    cdef void prefer(self, const uint8_t* values) noexcept nogil:
        """Makes the search start near these values."""
        cdef Literal literal
        cdef int variable
        for variable in range(0 if self.solver.is_refuted else self.solver.formula.variables):
            literal = has_value(&self.solver.formula, variable, values[variable])
            self.signs[literal >> 1] = literal & 1

    cdef void forget_assumptions(self) noexcept nogil:
        cdef const Formula* formula = &self.solver.formula
        self.assumption_count = 0
        memcpy(self.assumed_domains, formula.domains, formula.variables * sizeof(uint32_t))

    cdef int assume(self, const void* state) noexcept nogil:
        """Adds what a state says beyond the assumptions so far, and returns how many there are now."""
        cdef const Formula* formula = &self.solver.formula
        cdef uint32_t* left = self.assumed_domains
        cdef uint32_t lost
        cdef int variable
        self.solver.ticks += 10 * formula.variables
        if not self.problem.read_domains(state, self.domains):
            return self.assumption_count
        for variable in range(formula.variables):  # placements first, as they imply most of the rest
            if at_most_one(self.domains[variable]) and left[variable] & ~self.domains[variable]:
                left[variable] = 0
                self.add_assumption(has_value(formula, variable, lowest(self.domains[variable])))
        for variable in range(formula.variables):
            lost = left[variable] & ~self.domains[variable]
            left[variable] ^= lost
            while lost:
                self.add_assumption(has_value(formula, variable, pop_lowest(&lost)) ^ 1)
        return self.assumption_count

    cdef void add_assumption(self, Literal literal) noexcept nogil:
        self.assumptions[self.assumption_count] = literal
        self.assumption_count += 1

    cdef void read_solution(self) noexcept nogil:
        """After SATISFIABLE: sets `values`."""
        cdef const Formula* formula = &self.solver.formula
        cdef uint32_t values
        cdef int variable, value
        for variable in range(formula.variables):
            values = formula.domains[variable]
            while values:
                value = pop_lowest(&values)
                if self.solver.truth[has_value(formula, variable, value)] > 0:
                    self.values[variable] = value

    cdef void exclude_solution(self) noexcept nogil:
        """Rules out `values`, whatever the other Booleans are. There is room for one such clause."""
        cdef Solver* solver = &self.solver
        cdef Record* record = record_at(&solver.formula, solver.formula.used)
        cdef int variable
        record[0] = Record(solver.formula.variables, CLAUSE, 0)
        for variable in range(solver.formula.variables):
            literals_of(record)[variable] = has_value(&solver.formula, variable, self.values[variable]) ^ 1
        solver.formula.used += HEADER_WORDS + record.size
        simplify_all(solver)

    cdef Verdict solve(self, int assumed, int64_t tick_limit, int64_t max_decisions) except INTERRUPTED nogil:
        """Looks for a solution under the first assumptions. The limits only stop it: they change no step."""
        cdef Solver* solver = &self.solver
        backtrack(solver, 0)
        self.held = self.assumed_levels = 0
        while not solver.is_refuted:
            self.charge()
            if not (propagate(solver) and check_matchings(solver)):
                self.learn()
            elif solver.level == 0 and solver.trail_size > self.filtered:
                self.filter_matchings()
            elif self.held < assumed:
                if not self.hold_assumptions(assumed):
                    return REFUTED
            elif solver.trail_size == solver.formula.booleans:
                self.take_signs(solver.trail_size)
                return SATISFIABLE
            elif self.problem.ticks >= tick_limit or self.decisions >= max_decisions:
                return UNDECIDED
            elif self.conflicts >= self.next_restart:
                self.restart()
            else:
                self.make_decision()
        self.held = 0
        return REFUTED

    cdef void learn(self) noexcept nogil:
        cdef Solver* solver = &self.solver
        cdef Literal literal
        cdef int level = 0
        for literal in solver.conflict[:solver.conflict_size]:
            level = max(level, level_of(solver, literal))
        if level == 0:
            solver.is_refuted = True
            return
        backtrack(solver, level)
        self.conflicts += 1
        if solver.level_starts[level - 1] > self.longest_trail:
            self.take_signs(solver.level_starts[level - 1])
        analyse(solver)
        decay(&solver.activity, DECAY)
        if not add_learned(solver, glue_of_clause(solver, self.assumed_levels)):
            simplify_all(solver)
        if solver.learned_words > self.word_limit:
            forget_half(solver)
            self.word_limit = min(self.word_limit + WORD_LIMIT_STEP, <int>MOST_LEARNED_WORDS)
        self.release_assumptions()

    cdef void filter_matchings(self) noexcept nogil:
        cdef const Matching* matching = self.solver.matchings
        self.filtered = self.solver.trail_size
        while matching != NULL and self.solver.trail_size == self.filtered:
            keep_matchable(&self.solver, matching)
            matching = matching.next

    cdef void restart(self) noexcept nogil:
        """Takes back the decisions, so that the next ones are about the recent conflicts."""
        backtrack(&self.solver, self.assumed_levels)
        self.restarts += 1
        self.next_restart = self.conflicts + RESTART_CONFLICTS * luby(self.restarts)
        if self.restarts % RESTARTS_PER_TARGET == 0:
            self.longest_trail = 0

    cdef bint hold_assumptions(self, int assumed) noexcept nogil:
        """Decides the next assumption that is open, if any. False if one is false."""
        cdef Literal literal
        while self.held < assumed:
            literal = self.assumptions[self.held]
            self.held += 1
            self.solver.ticks += 2
            if self.solver.truth[literal] < 0:
                return False
            if self.solver.truth[literal] == 0:
                self.held_before[self.assumed_levels] = self.held - 1
                self.assumed_levels += 1
                decide(&self.solver, literal)
                break
        return True

    cdef void release_assumptions(self) noexcept nogil:
        """After backtracking."""
        if self.solver.level < self.assumed_levels:
            self.assumed_levels = self.solver.level
            self.held = self.held_before[self.assumed_levels]

    cdef void make_decision(self) noexcept nogil:
        cdef int boolean = ALWAYS
        while self.solver.truth[2 * boolean]:
            boolean = pop_most_active(&self.solver.activity)
            self.solver.ticks += TICKS_PER_POP
        self.decisions += 1
        decide(&self.solver, 2 * boolean + self.signs[boolean])

    cdef void take_signs(self, int trail_size) noexcept nogil:
        cdef Literal literal
        self.longest_trail = trail_size
        self.solver.ticks += trail_size
        for literal in self.solver.trail[:trail_size]:
            self.signs[literal >> 1] = literal & 1
