# The `compare` job: runs four algorithms to the first solution of each puzzle, and measures their work.

from libc.stdint cimport int64_t, uint8_t
from posix.time cimport CLOCK_MONOTONIC, clock_gettime, timespec

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.buffers cimport address_of
from gridmill_kernels.core.search cimport FINISHED, FOUND, Choice, Search
from gridmill_kernels.core.texts cimport TextBuffer, Texts
from gridmill_kernels.tenner.board cimport Board, read_digits, settled_cells
from gridmill_kernels.tenner.puzzle cimport COLUMNS, Puzzle, blanks_in, cells_in, sums_are_possible
from gridmill_kernels.tenner.textbook cimport (
    NOT_A_PUZZLE, OUT_OF_NODES, SOLVED, TICKS_PER_CHECK, UNSOLVABLE, Csp, backtrack, forward, init_csp,
    is_open, is_reachable, mrv,
)

import numpy as np


ALGORITHMS = ("backtrack", "forward", "mrv", "propagate")
OUTCOMES = ("solved", "unsolvable", "gave_up", "invalid")

cdef enum Algorithm:
    BACKTRACK
    FORWARD
    MRV
    PROPAGATE
    ALGORITHM_COUNT

cdef enum:
    RULES_PER_ROUND = 3  # singles, reachable totals, hidden singles
    SET_UP_TICKS_PER_CELL = 50
    MAX_PUZZLES = 1 << 14  # in one call


cdef class InstrumentedProblem(TennerProblem):
    """The tuned solver, counting an assignment whenever a guess or a rule leaves a cell with one digit."""

    cdef int64_t assignments

    cdef bint start(self, void* state) noexcept nogil:
        self.rounds = 0
        cdef bint alive = TennerProblem.start(self, state)
        cdef int givens = cells_in(&self.puzzle) - blanks_in(&self.puzzle)
        self.assignments = max(settled_cells(<Board*>state, self.puzzle.rows) - givens, 0)
        return alive

    cdef bint commit(self, void* state, const Choice* choice, int alternative) noexcept nogil:
        cdef int before = settled_cells(<Board*>state, self.puzzle.rows)
        cdef bint alive = TennerProblem.commit(self, state, choice, alternative)
        self.assignments += max(settled_cells(<Board*>state, self.puzzle.rows) - before, 1)
        return alive


cdef class Comparison:
    """A row for each algorithm on each puzzle, for as many puzzles as the budget allows, and at least one.

    `len(solutions)` rows are filled. An outcome is an index into OUTCOMES.
    """

    cdef readonly TextBuffer solutions
    cdef readonly object outcomes, assignments, checks, nanoseconds
    cdef uint8_t* outcome_at
    cdef int64_t* assignments_at
    cdef int64_t* checks_at
    cdef int64_t* nanoseconds_at
    cdef InstrumentedProblem problem
    cdef Search search
    cdef Csp csp
    cdef int64_t max_nodes, ticks

    def __cinit__(self, Texts puzzles not None, valid, Arena arena not None, *, int64_t budget, max_nodes):
        valid = np.ascontiguousarray(valid, np.bool_).reshape(puzzles.count)
        cdef const uint8_t* is_valid = <const uint8_t*>address_of(valid)
        cdef Py_ssize_t index, count = min(puzzles.count, <Py_ssize_t>MAX_PUZZLES)
        cdef size_t mark = arena.used
        self.make_columns(count * ALGORITHM_COUNT)
        self.problem = InstrumentedProblem()
        self.search = Search(self.problem, arena)
        self.max_nodes = max_nodes
        try:
            with nogil:
                for index in range(count):
                    self.compare(puzzles.text(index), puzzles.length(index), is_valid[index])
                    if self.ticks >= budget:
                        break
        finally:
            arena.release(mark)

    cdef int make_columns(self, Py_ssize_t rows) except -1:
        self.solutions = TextBuffer(rows, rows * MAX_TEXT)
        self.outcomes = np.full(rows, <int>NOT_A_PUZZLE, np.uint8)
        self.assignments, self.checks, self.nanoseconds = np.zeros((3, rows), np.int64)
        self.outcome_at = <uint8_t*>address_of(self.outcomes)
        self.assignments_at = <int64_t*>address_of(self.assignments)
        self.checks_at = <int64_t*>address_of(self.checks)
        self.nanoseconds_at = <int64_t*>address_of(self.nanoseconds)
        return 0

    cdef int compare(self, const uint8_t* text, int length, bint is_valid) except -1 nogil:
        cdef Puzzle puzzle
        cdef bint is_puzzle = is_valid and read_puzzle(text, length, &puzzle)
        cdef int algorithm
        for algorithm in range(<int>ALGORITHM_COUNT):
            if is_puzzle and self.measure(<Algorithm>algorithm, &puzzle) == SOLVED:
                write_grid(&self.csp.grid, self.solutions.append(grid_length(puzzle.rows)))
            else:
                self.solutions.append(0)
        return 0

    cdef int measure(self, Algorithm algorithm, const Puzzle* puzzle) except -1 nogil:
        """Runs one algorithm, fills the next row except for its solution, and returns the Outcome."""
        cdef Py_ssize_t row = self.solutions.count
        init_csp(&self.csp, puzzle, self.max_nodes)
        cdef bint is_worth_a_search = givens_agree(&self.csp)
        cdef int64_t began = now()
        cdef int outcome = self.run(algorithm) if is_worth_a_search else UNSOLVABLE
        self.nanoseconds_at[row] = now() - began
        self.outcome_at[row] = outcome
        self.assignments_at[row] = self.csp.assignments
        self.checks_at[row] = self.csp.checks
        self.ticks += SET_UP_TICKS_PER_CELL * cells_in(puzzle) + TICKS_PER_CHECK * self.csp.checks
        return outcome

    cdef int run(self, Algorithm algorithm) except -1 nogil:
        if algorithm == BACKTRACK:
            return backtrack(&self.csp)
        if algorithm == FORWARD:
            return forward(&self.csp)
        if algorithm == MRV:
            return mrv(&self.csp)
        return self.propagate(&self.csp)

    cdef int propagate(self, Csp* csp) except -1 nogil:
        self.problem.set_puzzle(&csp.grid)
        self.search.arena.require_fit(self.search.begin())
        cdef int step = self.search.next_solution(self.max_nodes)
        csp.assignments = self.problem.assignments
        csp.checks = self.problem.rounds * RULES_PER_ROUND * cells_in(&csp.grid)
        if step == FOUND:
            read_digits(<const Board*>self.search.solution, &csp.grid)
        return SOLVED if step == FOUND else UNSOLVABLE if step == FINISHED else OUT_OF_NODES


cdef bint givens_agree(const Csp* csp) noexcept nogil:
    """Whether the givens alone break no rule. The searches check only the cells that they assign."""
    cdef int cell, index, peer, column
    for column in range(COLUMNS):
        if not is_reachable(csp.sum_left[column], csp.open_cells[column]):
            return False
    for cell in range(cells_in(&csp.grid)):
        for index in range(csp.peers[cell].count):
            peer = csp.peers[cell].cells[index]
            if not is_open(csp, cell) and csp.grid.digits[peer] == csp.grid.digits[cell]:
                return False
    return sums_are_possible(&csp.grid)


cdef int64_t now() noexcept nogil:
    cdef timespec time
    clock_gettime(CLOCK_MONOTONIC, &time)
    return <int64_t>time.tv_sec * 1_000_000_000 + time.tv_nsec
