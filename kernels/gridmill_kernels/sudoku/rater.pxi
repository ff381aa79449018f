# Solves as a person does, always with the easiest technique that makes progress, and rates the hardest.
#
# Ratings are those of Sudoku Explainer, in tenths. The work goes in rounds: each finds every step of the
# easiest kind in one position and then takes them all, so equivalent puzzles pass through equivalent
# positions.

from libc.math cimport sqrt
from libc.stdint cimport INT64_MAX, int64_t, uint8_t
from libc.string cimport memset

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.buffers cimport address_of
from gridmill_kernels.core.search cimport FINISHED, FOUND, Search, Step
from gridmill_kernels.core.signals cimport check_signals
from gridmill_kernels.core.texts cimport Texts
from gridmill_kernels.sudoku.shape cimport MAX_CELLS, Shape
from gridmill_kernels.sudoku.techniques.chains cimport find_chains
from gridmill_kernels.sudoku.techniques.forcing_chains cimport find_forcing_chains
from gridmill_kernels.sudoku.techniques.intersections cimport find_intersections
from gridmill_kernels.sudoku.techniques.marks cimport BOX, ROW, erase, pencil_in
from gridmill_kernels.sudoku.techniques.pad cimport (
    CEILING, NOTHING, Pad, begin_round, carry_out_round, level_of, rating_of, technique_of, too_hard,
)
from gridmill_kernels.sudoku.techniques.singles cimport (
    find_by_trial, find_full_houses, find_hidden_singles, find_naked_singles,
)
from gridmill_kernels.sudoku.techniques.strong_links cimport find_strong_links
from gridmill_kernels.sudoku.techniques.subsets cimport (
    find_direct_hidden_subsets, find_fish, find_hidden_subsets, find_naked_subsets,
)
from gridmill_kernels.sudoku.techniques.uniqueness cimport find_graves, find_unique_loops
from gridmill_kernels.sudoku.techniques.wings cimport find_wings

import numpy as np


cpdef enum Status:
    UNIQUE
    MULTIPLE
    GAVE_UP
    UNSOLVABLE
    INVALID


cdef struct Grade:
    int64_t entries  # in the trace
    double search  # the two parts of the effort
    double insight
    uint8_t status
    uint8_t rating
    uint8_t technique


HIGHEST_RATING = CEILING
GRADE = np.dtype(
    [
        ("entries", np.int64), ("search", np.float64), ("insight", np.float64),
        ("status", np.uint8), ("rating", np.uint8), ("technique", np.uint8),
    ],
    align=True,
)

ctypedef void (*Finder)(Pad* pad, int variant, int rating) noexcept nogil

cdef struct Rung:
    int rating  # of its easiest step
    Finder find
    int variant
    int ticks_per_cell

cdef enum:
    RUNGS = 35

cdef Rung[RUNGS] ladder = [
    Rung(10, find_full_houses, 0, 2),
    Rung(12, find_hidden_singles, BOX, 3),
    Rung(15, find_hidden_singles, ROW, 3),
    Rung(17, find_intersections, DIRECT_POINTING, 6),
    Rung(19, find_intersections, DIRECT_CLAIMING, 8),
    Rung(20, find_direct_hidden_subsets, 2, 12),
    Rung(23, find_naked_singles, 0, 1),
    Rung(25, find_direct_hidden_subsets, 3, 20),
    Rung(26, find_intersections, POINTING, 5),
    Rung(28, find_intersections, CLAIMING, 6),
    Rung(30, find_naked_subsets, 2, 8),
    Rung(32, find_fish, 2, 8),
    Rung(34, find_hidden_subsets, 2, 8),
    Rung(36, find_naked_subsets, 3, 8),
    Rung(38, find_fish, 3, 8),
    Rung(40, find_hidden_subsets, 3, 4),
    Rung(40, find_strong_links, 2, 2),
    Rung(42, find_wings, 2, 50),
    Rung(45, find_unique_loops, 0, 25),
    Rung(50, find_naked_subsets, 4, 4),
    Rung(52, find_fish, 4, 4),
    Rung(54, find_hidden_subsets, 4, 2),
    Rung(54, find_strong_links, 3, 2),
    Rung(55, find_wings, 3, 80),
    Rung(56, find_graves, 0, 1),
    Rung(58, find_strong_links, 4, 2),
    Rung(62, find_wings, 4, 90),
    Rung(65, find_chains, X_CHAIN, 0),
    Rung(65, find_chains, XY_CYCLE, 0),
    Rung(66, find_wings, 5, 70),
    Rung(70, find_chains, ALTERNATING_CHAIN, 0),
    Rung(75, find_wings, 6, 40),
    Rung(75, find_forcing_chains, NISHIO, 200),
    Rung(80, find_forcing_chains, CELL_FORCING_CHAIN, 50),
    Rung(85, find_forcing_chains, DYNAMIC_FORCING_CHAIN, 50),
]


cdef bint find_easiest(Pad* pad, int most_rating) noexcept nogil:
    """One round's steps, which are left on the pad."""
    cdef const Rung* rung
    cdef int index
    begin_round(pad, most_rating)
    for index in range(RUNGS):
        rung = &ladder[index]
        if too_hard(pad, rung.rating) or pad.best <= pad.routine:
            break
        rung.find(pad, rung.variant, rung.rating)
        pad.ticks += rung.ticks_per_cell * pad.marks.shape.cells
    if not too_hard(pad, CEILING):
        find_by_trial(pad, 0, CEILING)
    return pad.best != NOTHING


cdef void add_effort(Grade* grade, const Pad* pad) noexcept nogil:
    """A round is the more work the more blanks there are to look through for each one where a step is."""
    cdef double search = sqrt(<double>pad.marks.open_count / pad.decided)
    grade.search += search
    grade.insight += search * (rating_of(pad.best) - ladder[0].rating) / 10


cdef class Rater:
    """Proving that a puzzle has one solution may take `max_nodes` nodes. The rater keeps its arena memory."""

    cdef Pad* pad
    cdef SudokuProblem problem
    cdef Search search
    cdef int64_t max_nodes, unchecked_ticks
    cdef Grade grade  # of the last `climb`

    def __cinit__(self, Arena arena not None, int64_t max_nodes):
        self.pad = <Pad*>arena.require(sizeof(Pad))
        self.pad.marks.shape = NULL
        self.pad.ticks = self.pad.drafted = self.pad.decided = 0
        memset(self.pad.verdicts, 0, sizeof(self.pad.verdicts))
        self.problem = SudokuProblem()
        self.search = Search(self.problem, arena)
        self.max_nodes = max_nodes

    @property
    def ticks(self):
        return self.pad.ticks

    def rate(
        self, Texts puzzles not None, valid, *, Texts solutions=None, Trace trace=None,
        int64_t budget=INT64_MAX,
    ):
        """A GRADE for as many puzzles as the budget allows. Those that are not `valid` count as INVALID.

        With `solutions`, the others are taken to be unique.
        """
        if solutions is not None:
            require_solutions(puzzles, solutions)
        valid = np.ascontiguousarray(valid, np.bool_).reshape(puzzles.count)
        cdef const uint8_t* is_valid = <uint8_t*>address_of(valid)
        result = np.zeros(puzzles.count, GRADE)
        cdef Grade* grades = <Grade*>address_of(result)
        cdef uint8_t[MAX_CELLS] clues, solution
        cdef const Shape* shape
        cdef Py_ssize_t done = 0
        cdef int64_t first_tick = self.pad.ticks
        with nogil:
            while done < puzzles.count and (done == 0 or self.pad.ticks - first_tick < budget):
                shape = read_board(puzzles.text(done), puzzles.length(done), clues)
                if shape == NULL or not is_valid[done]:
                    grades[done].status = INVALID
                elif solutions is None:
                    grades[done].status = self.status_of(shape, clues, solution)
                else:
                    read_board(solutions.text(done), shape.cells, solution)
                if grades[done].status == UNIQUE:
                    self.pose(shape, clues, solution)
                    self.climb(CEILING)
                    if trace is not None:
                        self.write_steps(shape, clues, trace)
                    grades[done] = self.grade
                done += 1
        return result[:done]

    def hint(self, bytes puzzle not None, eliminated, Trace trace not None):
        """The puzzle's status; if it is UNIQUE and not full, `trace` gets its easiest step.

        `eliminated` are pairs of a cell and a digit from 0 that count as struck out already.
        """
        cdef uint8_t[MAX_CELLS] clues, solution
        cdef const Shape* shape = read_board(puzzle, len(puzzle), clues)
        cdef int cell, digit, status = INVALID if shape == NULL else self.status_of(shape, clues, solution)
        if status != UNIQUE:
            return status
        self.pose(shape, clues, solution)
        for cell, digit in eliminated:
            if not (0 <= cell < shape.cells and 0 <= digit < shape.side):
                return INVALID
            if solution[cell] == digit:
                return UNSOLVABLE
            erase(&self.pad.marks, cell, digit)
        self.pad.singly, self.pad.log = True, &trace.log
        if self.pad.marks.open_count:
            find_easiest(self.pad, CEILING)
            carry_out_round(self.pad)
        return UNIQUE

    cdef int status_of(self, const Shape* shape, const uint8_t* clues, uint8_t* solution) except -1 nogil:
        """Searches for two solutions, and writes the first unless `solution` is NULL."""
        cdef uint8_t text[MAX_CELLS]
        cdef int status = GAVE_UP
        cdef Step step
        self.problem.pose(shape, clues)
        if self.search.begin():
            step = self.search.step(self.max_nodes, INT64_MAX)
            if step == FINISHED:
                status = UNSOLVABLE
            elif step == FOUND:
                if solution != NULL:
                    self.problem.write(self.search.solution, text)
                    read_board(text, shape.cells, solution)
                step = self.search.step(self.max_nodes, INT64_MAX)
                status = MULTIPLE if step == FOUND else UNIQUE if step == FINISHED else GAVE_UP
        self.pad.ticks += self.problem.ticks
        self.problem.ticks = 0
        return status

    cdef void pose(self, const Shape* shape, const uint8_t* clues, const uint8_t* solution) noexcept nogil:
        pencil_in(&self.pad.marks, shape, clues)
        self.pad.ticks += 20 * shape.cells
        self.pad.solution = solution
        self.pad.log = NULL
        self.pad.singly = False
        self.pad.routine = 0
        memset(self.pad.surveys, 0, sizeof(self.pad.surveys))

    cdef int climb(self, int most_rating) except -1 nogil:
        """Solves the posed puzzle with steps rated up to `most_rating`. False if it gets stuck."""
        cdef Pad* pad = self.pad
        cdef int hardest = 0
        cdef int64_t ticks = pad.ticks
        memset(&self.grade, 0, sizeof(Grade))
        while pad.marks.open_count and find_easiest(pad, most_rating):
            hardest = max(hardest, pad.best)
            pad.routine = 0 if pad.singly else hardest
            add_effort(&self.grade, pad)
            carry_out_round(pad)
            check_signals(&self.unchecked_ticks, pad.ticks - ticks)
            ticks = pad.ticks
        self.grade.rating, self.grade.technique = rating_of(hardest), technique_of(hardest)
        return pad.marks.open_count == 0

    cdef int write_steps(self, const Shape* shape, const uint8_t* clues, Trace trace) except -1 nogil:
        """Solves the puzzle just rated again, a step at a time, so that each is the easiest there is.

        The order of steps can make or spoil a later pattern. If that changes the hardest step, the trace
        shows the rounds that gave the rating instead.
        """
        cdef Grade rated = self.grade
        cdef Py_ssize_t start = trace.log.count
        cdef int attempt
        for attempt in range(2):
            trace.log.count = start
            self.pose(shape, clues, self.pad.solution)
            self.pad.singly, self.pad.log = attempt == 0, &trace.log
            self.climb(rated.rating)
            if self.pad.marks.open_count == 0 and (
                level_of(self.grade.rating, self.grade.technique) == level_of(rated.rating, rated.technique)
            ):
                break
        self.grade = rated
        self.grade.entries = trace.log.count - start
        return 0
