# The `solve` job: looks for two solutions by short searches, each trying the digits in a different order.
#
# A tall puzzle with few clues has solutions everywhere, and most searches reach two in a few hundred nodes.
# But an early guess can leave a huge subtree with none, and starting again is the only quick way out.

from libc.stdint cimport INT64_MAX, int64_t, uint8_t
from libc.string cimport memcmp

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.findings cimport ENOUGH, EXHAUSTED, GAVE_UP, INVALID, OPEN, Ending, Findings
from gridmill_kernels.core.random cimport Random
from gridmill_kernels.core.restarts cimport GEOMETRIC, Restarts, next_run, restarts_of
from gridmill_kernels.core.search cimport FINISHED, FOUND, PAUSED, Search, Step
from gridmill_kernels.tenner.puzzle cimport Puzzle, random_grid


cdef enum:
    FIRST_RUN_NODES = 1000
    # Past this a puzzle is hard, not unlucky, and is left to the driver, which can split it.
    RESTART_NODES = 200_000
    PUZZLE_TICKS = 300


def solve_with_restarts(Findings findings not None, Arena arena not None, *, int64_t budget, max_nodes):
    """Returns how many puzzles were tried within the budget. One that needs too many nodes stays OPEN."""
    cdef size_t mark = arena.used
    cdef Restarter restarter = Restarter(findings, arena, max_nodes)
    cdef Py_ssize_t reached = 0
    with nogil:
        while reached < findings.puzzles.count and (restarter.problem.ticks < budget or reached == 0):
            if findings.ending_of[reached] == OPEN:
                findings.ending_of[reached] = restarter.solve(reached)
            reached += 1
    arena.release(mark)
    return reached


cdef class Restarter:
    cdef Findings findings
    cdef TennerProblem problem
    cdef Search search
    cdef int64_t max_nodes
    cdef Puzzle guide

    def __cinit__(self, Findings findings, Arena arena, int64_t max_nodes):
        self.findings = findings
        self.problem = TennerProblem()
        self.search = Search(self.problem, arena)
        self.max_nodes = max_nodes

    cdef Ending solve(self, Py_ssize_t index) except? INVALID nogil:
        cdef int64_t* nodes = &self.findings.nodes_of[index]
        cdef int64_t node_limit = min(self.max_nodes, <int64_t>RESTART_NODES)
        cdef Restarts restarts = restarts_of(GEOMETRIC, FIRST_RUN_NODES, node_limit)
        cdef Random random = Random(1)
        cdef Ending ending
        self.problem.ticks = self.problem.ticks + PUZZLE_TICKS
        if not self.problem.load(self.findings.puzzles.text(index), self.findings.puzzles.length(index)):
            return INVALID
        while True:
            ending = self.run(index, next_run(&restarts, nodes[0]))
            nodes[0] += self.search.nodes
            if ending != OPEN:
                return ending
            if nodes[0] == node_limit:
                self.findings.forget_solutions(index)
                return GAVE_UP if node_limit == self.max_nodes else OPEN
            random_grid(&random, self.problem.puzzle.rows, &self.guide)
            self.problem.guide = self.guide.digits

    cdef Ending run(self, Py_ssize_t index, int64_t max_nodes) except? INVALID nogil:
        """One search from the root. OPEN if its nodes run out."""
        cdef Step step
        if not self.search.begin():
            return GAVE_UP
        while True:
            step = self.search.step(max_nodes, INT64_MAX)
            if step != FOUND:
                return OPEN if step == PAUSED else EXHAUSTED if step == FINISHED else GAVE_UP
            if self.record_solution(index) == 2:
                return ENOUGH

    cdef int64_t record_solution(self, Py_ssize_t index) except -1 nogil:
        """Returns the number of distinct solutions known. A later run may find the first one again."""
        cdef int64_t* known = &self.findings.solutions_of[index]
        cdef uint8_t* first = self.findings.first_solution(index, self.problem.width)
        cdef uint8_t other[MAX_TEXT]
        self.problem.write(self.search.solution, &other[0] if known[0] else first)
        if known[0] == 0 or memcmp(first, other, self.problem.width) != 0:
            known[0] += 1
        return known[0]
