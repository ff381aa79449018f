# Finds the ways to give a 9x9 board one solution by filling one more orbit of cells (see digging.pxd).
#
# It lists the board's solutions, with the SIMD search of lanes.pxd. If only one of them has certain digits in
# an orbit, those digits complete the board. So one search does the work of hundreds of uniqueness checks.

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy, memset

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport bit, pop_lowest
from gridmill_kernels.core.buffers cimport address_of
from gridmill_kernels.core.texts cimport Texts
from gridmill_kernels.core.vector cimport LANES
from gridmill_kernels.sudoku.digging cimport Orbit, Plan
from gridmill_kernels.sudoku.frames cimport CELLS, Frame, Summary, any_in, most_constrained, summarise
from gridmill_kernels.sudoku.lanes cimport (
    Lanes, RoundResult, backtrack, clear_lanes, current_frame, guess, run_round,
)

import numpy as np


cdef enum:
    MOST_COMPLETIONS = 64  # of one board
    ORBIT_FILLINGS = 9 * 9 * 9 * 9
    COMPLETING_NODE_TICKS = 200


def completions(Texts boards not None, Arena arena not None, *, orbits, int most_solutions):
    """Returns the completed boards, as an array with a row of symbols for each, and the ticks taken.

    A board with one solution has none, nor has one with over `most_solutions`. They come in the order of
    their boards, then of `orbits`, then of the digits added, so they do not depend on how the search runs.
    """
    require_9x9(boards, boards.count)
    cdef size_t mark = arena.used
    cdef Completer completer = Completer(boards, arena, orbits, max(most_solutions, 1))
    with nogil:
        completer.run()
    arena.release(mark)
    return completer.completed[np.arange(MOST_COMPLETIONS) < completer.counts[:, None]], completer.ticks


cdef class Completer:
    cdef Texts boards
    cdef Plan plan
    cdef Lanes* lanes
    cdef uint8_t* solutions  # room for `most_solutions` texts in each lane
    cdef int most_solutions
    cdef int solution_count[LANES]
    cdef Py_ssize_t board_in[LANES]
    cdef Py_ssize_t reached  # the number of boards started
    cdef uint32_t busy  # a bitset of the lanes that hold a board
    cdef int64_t ticks
    cdef uint16_t occurrences[ORBIT_FILLINGS]  # all 0 between orbits
    cdef object completed, counts
    cdef uint8_t* completed_at
    cdef uint8_t* count_at

    def __cinit__(self, Texts boards, Arena arena, orbits, uint16_t most_solutions):
        self.boards, self.most_solutions = boards, most_solutions
        self.plan.shape = shape_of(3, 3)
        set_orbits(&self.plan, orbits)
        self.lanes = <Lanes*>arena.require(sizeof(Lanes))
        self.solutions = <uint8_t*>arena.require(LANES * most_solutions * CELLS)
        self.completed = np.empty((boards.count, MOST_COMPLETIONS, CELLS), np.uint8)
        self.counts = np.zeros(boards.count, np.uint8)
        self.completed_at = <uint8_t*>address_of(self.completed)
        self.count_at = <uint8_t*>address_of(self.counts)

    cdef void run(self) noexcept nogil:
        cdef RoundResult outcome
        cdef int lane
        clear_lanes(self.lanes)
        for lane in range(LANES):
            self.refill(lane)
        while self.busy:
            outcome = run_round(self.lanes, self.busy)
            while outcome.failed:
                self.backtrack_or_finish(pop_lowest(&outcome.failed))
            while outcome.stuck:
                self.guess_or_record(pop_lowest(&outcome.stuck))

    cdef inline void refill(self, int lane) noexcept nogil:
        self.ticks += COMPLETING_NODE_TICKS * self.lanes.nodes[lane]
        self.busy &= ~bit(lane)
        if self.reached < self.boards.count:
            read_into(self.lanes, lane, self.boards.text(self.reached))
            self.board_in[lane], self.solution_count[lane] = self.reached, 0
            self.reached += 1
            self.busy |= bit(lane)

    cdef inline uint8_t* solution(self, int lane, int index) noexcept nogil:
        return self.solutions + (lane * self.most_solutions + index) * CELLS

    cdef inline void guess_or_record(self, int lane) noexcept nogil:
        cdef Frame* frame = current_frame(self.lanes, lane)
        cdef Summary summary = summarise(frame)
        cdef int cell
        if any_in(summary.open):
            cell = most_constrained(frame, summary.pairs, summary.open)
            guess(self.lanes, lane, cell, frame.cells[cell] & -frame.cells[cell])
        elif self.solution_count[lane] == self.most_solutions:
            self.refill(lane)
        else:
            write_solved(frame, self.solution(lane, self.solution_count[lane]))
            self.solution_count[lane] += 1
            self.backtrack_or_finish(lane)

    cdef inline void backtrack_or_finish(self, int lane) noexcept nogil:
        cdef int orbit
        if self.lanes.depth[lane]:
            backtrack(self.lanes, lane)
            return
        for orbit in range(self.plan.orbit_count if self.solution_count[lane] > 1 else 0):
            self.complete_with(lane, &self.plan.orbits[orbit])
        self.refill(lane)

    cdef void complete_with(self, int lane, const Orbit* orbit) noexcept nogil:
        cdef int index, filling, fillings = 1
        for _ in range(orbit.size):
            fillings *= 9
        for index in range(self.solution_count[lane]):
            self.occurrences[filling_of(orbit, self.solution(lane, index))] += 1
        for filling in range(fillings):
            if self.occurrences[filling] == 1:
                self.record(self.board_in[lane], orbit, filling)
        memset(self.occurrences, 0, fillings * sizeof(uint16_t))

    cdef void record(self, Py_ssize_t board, const Orbit* orbit, int filling) noexcept nogil:
        cdef uint8_t* text = self.completed_at + (board * MOST_COMPLETIONS + self.count_at[board]) * CELLS
        cdef int member
        if self.count_at[board] < MOST_COMPLETIONS:
            self.count_at[board] += 1
            memcpy(text, self.boards.text(board), CELLS)
            for member in reversed(range(orbit.size)):
                text[orbit.cells[member]] = c"1" + filling % 9
                filling //= 9


cdef inline int filling_of(const Orbit* orbit, const uint8_t* solution) noexcept nogil:
    """The orbit's digits, read as a number in base 9."""
    cdef int member, filling = 0
    for member in range(orbit.size):
        filling = 9 * filling + solution[orbit.cells[member]] - c"1"
    return filling
