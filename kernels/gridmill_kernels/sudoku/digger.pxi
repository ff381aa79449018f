# Generates puzzles of any shape, one at a time. The general solver fills a random grid, and then answers the
# questions of digging.pxd about which clues can be removed.

from libc.stdint cimport INT64_MAX, int64_t, uint8_t
from libc.string cimport memset

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.learner cimport REFUTED, SATISFIABLE, Learner, Verdict
from gridmill_kernels.core.random cimport Random, draw, permutation
from gridmill_kernels.core.search cimport FINISHED, FOUND, Search
from gridmill_kernels.sudoku.board cimport Move
from gridmill_kernels.sudoku.digging cimport (
    NO, UNKNOWN, YES, Answer, Dig, begin_dig, next_question, take_answer,
)
from gridmill_kernels.sudoku.shape cimport BLANK, MAX_CELLS, Shape


cdef enum:
    FILL_NODES_PER_CELL = 2  # a fill that needs more is stuck, and restarting is quicker


def dig_each(
    Candidates candidates not None, Arena arena not None, *,
    int64_t budget, int64_t max_nodes, int64_t max_decisions=0,
):
    """Makes candidates until `budget` ticks are spent.

    After `max_nodes` nodes, a search hands over to the learning search, which gives up after `max_decisions`.
    """
    cdef size_t mark = arena.used
    cdef Digger digger = Digger(candidates, arena, max_nodes, max_decisions)
    try:
        with nogil:
            while candidates.wants_more(budget):
                digger.make(candidates.reserve())
    finally:
        arena.release(mark)


cdef class Digger:
    cdef Candidates candidates
    cdef const Shape* shape
    cdef SudokuProblem problem
    cdef Search search
    cdef Learner learner
    cdef int64_t max_nodes, max_decisions
    cdef Dig dig

    def __cinit__(self, Candidates candidates, Arena arena, int64_t max_nodes, int64_t max_decisions):
        self.candidates = candidates
        self.shape = candidates.plan.shape
        self.problem = SudokuProblem()
        self.search = Search(self.problem, arena)
        self.learner = Learner()
        self.max_nodes, self.max_decisions = max_nodes, max_decisions

    cdef int make(self, Py_ssize_t index) except -1 nogil:
        cdef Random random = self.candidates.stream(index)
        cdef uint8_t grid[MAX_CELLS]
        while not (self.candidates.draw_uniform(&random, grid) or self.try_fill(&random, grid)):
            pass
        begin_dig(&self.dig, &self.candidates.plan, &random, grid)
        while next_question(&self.dig):
            take_answer(&self.dig, <Answer>self.answer())
        self.candidates.record(index, &self.dig)
        return 0

    cdef int try_fill(self, Random* random, uint8_t* grid) except -1 nogil:
        """Searches for a full grid, trying moves in random order. Returns False if that takes too long."""
        cdef uint8_t text[MAX_CELLS]
        memset(grid, BLANK, self.shape.cells)
        permutation(random, grid, self.shape.side)
        self.problem.set_puzzle(self.shape, grid)
        self.problem.shuffle_seed = draw(random) | 1
        if self.first_solution(FILL_NODES_PER_CELL * self.shape.cells) != FOUND:
            return False
        self.problem.write(self.search.solution, text)
        read_board(text, self.shape.cells, grid)
        return True

    cdef int answer(self) except -1 nogil:
        self.problem.set_puzzle(self.shape, self.dig.clues)
        self.problem.banned = Move(self.dig.cell, self.dig.solution[self.dig.cell])
        self.problem.preferred = self.dig.solution  # a second solution is usually close to the first
        cdef int step = self.first_solution(self.max_nodes)
        return YES if step == FOUND else NO if step == FINISHED else self.answer_by_learning()

    cdef int answer_by_learning(self) except -1 nogil:
        if self.max_decisions == 0 or not self.learner.load(self.problem):
            return UNKNOWN
        self.learner.prefer(self.dig.solution)
        cdef Verdict verdict = self.learner.solve(0, INT64_MAX, self.max_decisions)
        self.collect_ticks()
        return YES if verdict == SATISFIABLE else NO if verdict == REFUTED else UNKNOWN

    cdef int first_solution(self, int64_t max_nodes) except -1 nogil:
        """Searches `problem`, and returns the Step at which the search stopped."""
        self.search.arena.require_fit(self.search.begin())
        cdef int step = self.search.next_solution(max_nodes)
        self.collect_ticks()
        return step

    cdef void collect_ticks(self) noexcept nogil:
        self.candidates.ticks += self.problem.ticks
        self.problem.ticks = 0
