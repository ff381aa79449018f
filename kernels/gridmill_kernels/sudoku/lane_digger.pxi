# Makes 9x9 puzzles, a lane for each: first a random grid, then the answers to its dig's questions.

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memset

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport bit, lowest, nth_lowest, pop_lowest, size_of
from gridmill_kernels.core.random cimport Random, below, permutation
from gridmill_kernels.core.vector cimport LANES
from gridmill_kernels.sudoku.digging cimport (
    NO, UNKNOWN, YES, Answer, Dig, begin_dig, next_question, take_answer,
)
from gridmill_kernels.sudoku.frames cimport (
    ALL_DIGITS, CELLS, FRAME_CELLS, Cells, Frame, Survey, any_in, both, cells_without, frame_of, narrowest,
    survey_of,
)
from gridmill_kernels.sudoku.lanes cimport (
    Lanes, Round, backtrack, begin_search, clear_lanes, copy_in, frame_in_hand, guess, play_round,
)
from gridmill_kernels.sudoku.shape cimport BLANK


cdef enum:
    DIG_SEARCH_TICKS = 200
    DIG_NODE_TICKS = 80

cdef struct Work:
    Py_ssize_t index  # of the candidate
    bint filling
    Random random
    Dig dig


def dig_in_lanes(Candidates candidates not None, Arena arena not None, *, int64_t budget, int64_t max_nodes):
    """Make candidates until `budget` ticks are spent. A question is given up after `max_nodes` nodes."""
    if candidates.plan.shape.cells != CELLS:
        raise ValueError("lanes hold 9x9 boards only")
    cdef size_t mark = arena.used
    cdef LaneDigger digger = LaneDigger(candidates, arena, budget, max_nodes)
    with nogil:
        digger.run()
    arena.release(mark)


cdef class LaneDigger:
    cdef Candidates candidates
    cdef Lanes* lanes
    cdef Work* work
    cdef Frame* grids  # each dig's solution
    cdef int64_t budget, max_nodes
    cdef uint32_t busy

    def __cinit__(self, Candidates candidates, Arena arena, int64_t budget, int64_t max_nodes):
        self.candidates = candidates
        self.lanes = <Lanes*>arena.require(sizeof(Lanes))
        self.work = <Work*>arena.require(LANES * sizeof(Work))
        self.grids = <Frame*>arena.require(LANES * sizeof(Frame))
        self.budget = budget
        self.max_nodes = max_nodes

    cdef void run(self) noexcept nogil:
        cdef Round outcome
        cdef int lane
        clear_lanes(self.lanes)
        memset(self.grids, 0, LANES * sizeof(Frame))
        for lane in range(LANES):
            self.begin_grid(lane)
        while self.busy:
            outcome = play_round(self.lanes, self.busy)
            while outcome.dead:
                self.retreat(pop_lowest(&outcome.dead))
            while outcome.stuck:
                self.advance(pop_lowest(&outcome.stuck))

    cdef inline void begin_grid(self, int lane) noexcept nogil:
        """Starts the next candidate from three random diagonal boxes, which can always be completed."""
        cdef Work* work = &self.work[lane]
        cdef uint8_t grid[CELLS]
        cdef uint8_t digits[9]
        cdef Frame frame
        cdef int box, slot
        self.busy &= ~bit(lane)
        if not self.candidates.wants_more(self.budget):
            return
        self.busy |= bit(lane)
        work.index = self.candidates.reserve()
        work.random = self.candidates.stream(work.index)
        work.filling = True
        memset(grid, BLANK, CELLS)
        for box in range(0, 9, 4):
            permutation(&work.random, digits, 9)
            for slot in range(9):
                grid[self.candidates.plan.shape.box_cells[box][slot]] = digits[slot]
        frame_of(grid, &frame)
        copy_in(self.lanes, lane, &frame)
        begin_search(self.lanes, lane)

    cdef inline void advance(self, int lane) noexcept nogil:
        cdef Frame* frame = frame_in_hand(self.lanes, lane)
        cdef Survey survey = survey_of(frame)
        if self.work[lane].filling:
            self.fill_on(lane, frame, survey)
        else:
            self.search_on(lane, frame, survey)

    cdef inline void fill_on(self, int lane, const Frame* frame, Survey survey) noexcept nogil:
        cdef int cell
        if any_in(survey.open):
            cell = narrowest(frame, survey.pairs, survey.open)
            guess(self.lanes, lane, cell, any_of(frame.cells[cell], &self.work[lane].random))
        else:
            self.begin_digging(lane, frame)

    cdef inline void search_on(self, int lane, const Frame* frame, Survey survey) noexcept nogil:
        """Guesses only where the grid's digit is lost. If no open cell has lost it, they can all keep it."""
        cdef Cells astray = both(survey.open, cells_without(frame, &self.grids[lane]))
        cdef int cell
        if not any_in(astray):
            self.answer(lane, YES)
        elif self.lanes.nodes[lane] >= self.max_nodes:
            self.answer(lane, UNKNOWN)
        else:
            cell = narrowest(frame, survey.pairs, astray)
            guess(self.lanes, lane, cell, frame.cells[cell] & -frame.cells[cell])

    cdef inline void retreat(self, int lane) noexcept nogil:
        if self.lanes.depth[lane] == 0:
            self.answer(lane, NO)
        elif self.lanes.nodes[lane] >= self.max_nodes and not self.work[lane].filling:
            self.answer(lane, UNKNOWN)
        else:
            backtrack(self.lanes, lane)

    cdef inline void begin_digging(self, int lane, const Frame* solved) noexcept nogil:
        cdef Work* work = &self.work[lane]
        cdef uint8_t grid[CELLS]
        cdef int cell
        for cell in range(CELLS):
            grid[cell] = lowest(solved.cells[cell])
        work.filling = False
        begin_dig(&work.dig, &self.candidates.plan, &work.random, grid)
        frame_of(work.dig.solution, &self.grids[lane])
        self.ask(lane)

    cdef inline void answer(self, int lane, Answer answer) noexcept nogil:
        take_answer(&self.work[lane].dig, answer)
        self.ask(lane)

    cdef inline void ask(self, int lane) noexcept nogil:
        cdef Dig* dig = &self.work[lane].dig
        cdef const Frame* grid = &self.grids[lane]
        cdef Frame frame
        cdef int cell
        self.candidates.ticks += DIG_SEARCH_TICKS + DIG_NODE_TICKS * self.lanes.nodes[lane]
        if next_question(dig):
            for cell in range(FRAME_CELLS):  # whole vectors
                frame.cells[cell] = grid.cells[cell] | (dig.clues[cell] == BLANK) * ALL_DIGITS
            copy_in(self.lanes, lane, &frame)
            self.lanes.cells[dig.cell][lane] = ALL_DIGITS ^ grid.cells[dig.cell]
            begin_search(self.lanes, lane)
        else:
            self.candidates.record(self.work[lane].index, dig)
            self.begin_grid(lane)


cdef inline uint16_t any_of(uint16_t candidates, Random* random) noexcept nogil:
    return bit(nth_lowest(candidates, below(random, size_of(candidates))))
