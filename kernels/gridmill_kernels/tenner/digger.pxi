# Generates puzzles: start from a random full grid, and try to remove each clue once, in random order.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy, memset

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.buffers cimport address_of
from gridmill_kernels.core.digging cimport Remover, remove_clues
from gridmill_kernels.core.random cimport Random, below, permutation, stream_of
from gridmill_kernels.core.search cimport FINISHED, FOUND, Search
from gridmill_kernels.core.texts cimport TextBuffer
from gridmill_kernels.tenner.puzzle cimport (
    BLANK, COLUMNS, MAX_CELLS, MAX_ROWS, MIN_ROWS, NO_CELL, Puzzle, random_grid,
)

import numpy as np


cdef enum:
    GRID_TICKS_PER_ROW = 1000  # to draw the grid and write its text


cpdef enum Verdict:
    UNIQUE
    MULTIPLE
    UNKNOWN  # the nodes ran out


cdef class Candidates:
    """The columns of up to `count` generated puzzles, of which `len(puzzles)` are filled.

    `sums` has ten numbers per puzzle. A grade is meaningful only where the verdict is UNIQUE.
    """

    cdef readonly TextBuffer puzzles, solutions
    cdef readonly object sums, keys, clues, minimal, verdicts, grades
    cdef readonly int64_t ticks
    cdef int32_t* sums_at
    cdef int64_t* key_at
    cdef int32_t* clues_at
    cdef uint8_t* minimal_at
    cdef uint8_t* verdict_at
    cdef uint8_t* grade_at

    def __cinit__(self, Py_ssize_t count):
        self.puzzles = TextBuffer(count, count * MAX_TEXT)
        self.solutions = TextBuffer(count, count * grid_length(MAX_ROWS))
        self.sums = np.zeros((count, COLUMNS), np.int32)
        self.keys = np.zeros(count, np.int64)
        self.clues = np.zeros(count, np.int32)
        self.minimal = np.zeros(count, np.bool_)
        self.verdicts = np.zeros(count, np.uint8)
        self.grades = np.zeros(count, np.uint8)
        self.sums_at = <int32_t*>address_of(self.sums)
        self.key_at = <int64_t*>address_of(self.keys)
        self.clues_at = <int32_t*>address_of(self.clues)
        self.minimal_at = <uint8_t*>address_of(self.minimal)
        self.verdict_at = <uint8_t*>address_of(self.verdicts)
        self.grade_at = <uint8_t*>address_of(self.grades)

    cdef Py_ssize_t add(self, const Puzzle* puzzle, const Puzzle* solution) except -1 nogil:
        """Fills the columns that depend only on the digits, and returns the row's index."""
        cdef Py_ssize_t index = self.puzzles.count
        cdef uint8_t text[MAX_TEXT]
        cdef int column, length = write_puzzle(puzzle, text)
        memcpy(self.puzzles.append(length), text, length)
        write_grid(solution, self.solutions.append(grid_length(solution.rows)))
        for column in range(COLUMNS):
            self.sums_at[index * COLUMNS + column] = puzzle.sums[column]
        self.key_at[index] = key_of(puzzle, &self.ticks)
        return index


cdef class Digger:
    """Removes clues down to a target drawn from `fewest` to `most`, or until no more can be removed.

    With `keep_unique`, a clue is removed only if reasoning up to `ceiling` still solves the puzzle. At
    EXPERT, that is a search of up to `max_nodes` nodes. Without `keep_unique`, any clue can be removed.
    """

    cdef int rows, fewest, most
    cdef bint keep_unique
    cdef Grade ceiling
    cdef int64_t max_nodes
    cdef TennerProblem problem
    cdef Search search
    cdef Candidates made
    cdef Puzzle solution, puzzle
    cdef int clues
    cdef bint needed[MAX_CELLS]  # true where removing the clue is proved to allow a second solution

    def __cinit__(self, int rows, *, int fewest, int most, bint keep_unique, int ceiling, int64_t max_nodes):
        if not MIN_ROWS <= rows <= MAX_ROWS:
            raise ValueError(f"a grid cannot have {rows} rows")
        if not 0 <= fewest <= most <= rows * COLUMNS:
            raise ValueError(f"{rows} rows cannot have from {fewest} to {most} clues")
        if not EASY <= ceiling <= EXPERT:
            raise ValueError(f"{ceiling} is not a grade")
        self.rows, self.fewest, self.most = rows, fewest, most
        self.keep_unique = keep_unique
        self.ceiling = <Grade>ceiling
        self.max_nodes = max_nodes
        self.problem = TennerProblem()

    def make(self, Arena arena not None, *, uint64_t key, uint64_t first, Py_ssize_t count, int64_t budget):
        """Up to `count` candidates of the stream `key`, from `first` on; fewer if the budget runs out."""
        cdef size_t mark = arena.used
        cdef Py_ssize_t index
        self.made = Candidates(count)
        self.search = Search(self.problem, arena)
        try:
            with nogil:
                for index in range(count):
                    self.dig(stream_of(key, first + index))
                    self.label(self.made.add(&self.puzzle, &self.solution))
                    if self.made.ticks >= budget:
                        break
        finally:
            arena.release(mark)
        return self.made

    cdef int dig(self, Random random) except -1 nogil:
        cdef uint16_t order[MAX_CELLS]
        cdef int cells = self.rows * COLUMNS
        cdef int target = self.fewest + below(&random, self.most - self.fewest + 1)
        random_grid(&random, self.rows, &self.solution)
        permutation(&random, order, cells)
        memset(self.needed, 0, sizeof(self.needed))
        self.puzzle = self.solution
        self.made.ticks += GRID_TICKS_PER_ROW * self.rows
        cdef int removed = remove_clues(
            <void*>self, <Remover>Digger.try_removing, order, cells, cells - target
        )
        self.clues = cells - removed
        return 0

    cdef int try_removing(self, int cell) except -1 nogil:
        if not self.can_remove(cell):
            return 0
        self.puzzle.digits[cell] = BLANK
        return 1

    cdef int can_remove(self, int cell) except -1 nogil:
        cdef Puzzle without
        cdef int verdict
        if not self.keep_unique:
            return True
        if self.ceiling < EXPERT:
            without = self.puzzle
            without.digits[cell] = BLANK
            return grade_of(&without, self.ceiling, &self.made.ticks) <= self.ceiling
        verdict = self.verdict_without(cell)
        self.needed[cell] = verdict == MULTIPLE
        return verdict == UNIQUE

    cdef int label(self, Py_ssize_t index) except -1 nogil:
        cdef int verdict = UNIQUE if self.keep_unique else self.verdict()
        self.made.clues_at[index] = self.clues
        self.made.verdict_at[index] = verdict
        if verdict == UNIQUE:
            self.made.minimal_at[index] = self.is_minimal()
            self.made.grade_at[index] = grade_of(&self.puzzle, EXPERT, &self.made.ticks)
        return 0

    cdef int is_minimal(self) except -1 nogil:
        """Whether every clue is needed. A clue that was needed earlier still is, so it is not rechecked."""
        cdef int cell
        for cell in range(self.rows * COLUMNS):
            if self.puzzle.digits[cell] != BLANK and not self.needed[cell]:
                if self.verdict_without(cell) != MULTIPLE:
                    return False
        return True

    cdef int verdict(self) except -1 nogil:
        self.begin(NO_CELL)
        cdef int verdict = self.find_another()
        # The first solution found is the known one.
        return self.find_another() if verdict == MULTIPLE else verdict

    cdef int verdict_without(self, int cell) except -1 nogil:
        """The Verdict if the clue at `cell` were removed.

        The puzzle is unique with this clue, so any second solution must differ in that cell.
        """
        self.puzzle.digits[cell] = BLANK
        self.begin(cell)
        self.puzzle.digits[cell] = self.solution.digits[cell]
        return self.find_another()

    cdef int begin(self, int differing_cell) except -1 nogil:
        self.problem.set_puzzle(&self.puzzle)
        self.problem.guide = self.solution.digits  # a second solution is most often close to the first
        self.problem.differing_cell = differing_cell
        return self.search.arena.require_fit(self.search.begin())

    cdef int find_another(self) except -1 nogil:
        cdef int step = self.search.next_solution(self.max_nodes)
        self.made.ticks += self.problem.ticks
        self.problem.ticks = 0
        return MULTIPLE if step == FOUND else UNIQUE if step == FINISHED else UNKNOWN
