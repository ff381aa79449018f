# Adds and removes clues to bring minimal puzzles to a wanted range of ratings and a wanted clue count.
#
# A puzzle that is too hard gets clues where the rater is stuck, and then loses the clues that it no longer
# needs. A puzzle with too few clues gets more, but only clues that leave it hard enough.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint64_t

from gridmill_kernels.core.buffers cimport address_of
from gridmill_kernels.core.digging cimport Remover, remove_clues
from gridmill_kernels.core.random cimport Random, below, mix, permutation, stream_of
from gridmill_kernels.core.texts cimport TextBuffer, Texts
from gridmill_kernels.sudoku.shape cimport BLANK, MAX_CELLS, Shape
from gridmill_kernels.sudoku.techniques.marks cimport fill
from gridmill_kernels.sudoku.techniques.workspace cimport MAX_RATING

import numpy as np


cdef enum:
    MAX_PROOF_RATING = 44  # harder techniques may assume a unique solution, so they cannot prove uniqueness

cdef struct Outcome:
    int64_t key  # `key` and `minimal` are set only if `changed`
    int32_t clues
    uint8_t minimal
    uint8_t changed
    uint8_t fits  # the puzzle has the wanted rating and clue count

OUTCOME = np.dtype(
    [("key", np.int64), ("clues", np.int32), ("minimal", bool), ("changed", bool), ("fits", bool)], align=True
)


cdef class DifficultyAdjuster:
    """Adjusts puzzles to `ratings`, the lowest and the highest rating to accept, in tenths.

    `orbits` and `targets` are as in Candidates. Without `make_easier`, a puzzle that is too hard is rejected.
    """

    cdef Rater rater
    cdef const Shape* shape
    cdef int lowest_rating, highest_rating, orbit_count, target_count, clue_count
    cdef bint make_easier
    cdef uint16_t next_in_orbit[MAX_CELLS]  # links each orbit's cells in a cycle
    cdef uint16_t first_cells[MAX_CELLS]  # of each orbit
    cdef uint16_t targets[MAX_CELLS + 1]
    cdef uint16_t order[MAX_CELLS]  # of the orbits
    cdef uint8_t clues[MAX_CELLS]
    cdef uint8_t solution[MAX_CELLS]

    def __cinit__(self, Rater rater not None, box, *, ratings, orbits, targets, bint make_easier):
        self.rater = rater
        self.shape = require_shape(box[0], box[1])
        self.lowest_rating, self.highest_rating = ratings
        self.make_easier = make_easier
        if sorted([cell for orbit in orbits for cell in orbit]) != list(range(self.shape.cells)):
            raise ValueError("the orbits must hold each cell once")
        for self.orbit_count, orbit in enumerate(orbits, 1):
            self.first_cells[self.orbit_count - 1] = orbit[0]
            for cell, following in zip(orbit, [*orbit[1:], orbit[0]]):
                self.next_in_orbit[cell] = following
        for self.target_count, target in enumerate(sorted(set(targets))[:MAX_CELLS + 1], 1):
            self.targets[self.target_count - 1] = target

    def adjust(self, Texts puzzles not None, Texts solutions not None, uint64_t key, uint64_t first):
        """Returns the adjusted puzzles, and an OUTCOME for each.

        The puzzles are candidates `first`, `first + 1`, ... of the random stream `key`.
        """
        require_solutions(puzzles, solutions, (self.shape.height, self.shape.width))
        cdef int length = board_length(self.shape)
        cdef TextBuffer adjusted = TextBuffer(puzzles.count, puzzles.count * length)
        result = np.zeros(puzzles.count, OUTCOME)
        cdef Outcome* outcomes = <Outcome*>address_of(result)
        cdef Py_ssize_t index
        cdef Random random
        with nogil:
            for index in range(puzzles.count):
                read_board(puzzles.text(index), puzzles.length(index), self.clues)
                read_board(solutions.text(index), self.shape.cells, self.solution)
                random = stream_of(mix(key), first + index)
                self.adjust_one(&random, &outcomes[index])
                write_board(self.shape, self.clues, adjusted.append(length))
        return adjusted, result

    cdef int adjust_one(self, Random* random, Outcome* outcome) except -1 nogil:
        cdef int cell, target = self.targets[below(random, self.target_count)] if self.target_count else 0
        cdef int most_clues = self.targets[self.target_count - 1] if self.target_count else self.shape.cells
        cdef int surplus
        cdef bint made_easier = False
        self.clue_count = 0
        for cell in range(self.shape.cells):
            self.clue_count += self.clues[cell] != BLANK
        outcome.clues = self.clue_count
        if self.clue_count > most_clues:
            return 0
        permutation(random, self.order, self.orbit_count)
        if self.highest_rating < MAX_RATING and not self.solves_within(self.highest_rating):
            if not self.make_easier:
                return 0
            self.add_where_stuck()
            surplus = self.clue_count - target
            remove_clues(
                <void*>self, <Remover>DifficultyAdjuster.try_removing, self.order, self.orbit_count, surplus
            )
            made_easier = True
        if not self.is_hard_enough():
            return 0
        self.add_clues_up_to(target)
        if self.clue_count > most_clues or (self.target_count and self.clue_count < self.targets[0]):
            return 0
        outcome.fits = True
        outcome.changed = made_easier or self.clue_count != outcome.clues
        if outcome.changed:
            outcome.clues = self.clue_count
            outcome.key = key_of(self.shape, self.clues, &self.rater.work.ticks)
            outcome.minimal = made_easier and self.is_minimal()
        return 0

    cdef int solves_within(self, int max_rating) except -1 nogil:
        """Whether techniques rated up to `max_rating` solve the current clues."""
        self.rater.set_puzzle(self.shape, self.clues, self.solution)
        return self.rater.solve_up_to(max_rating)

    cdef int is_hard_enough(self) except -1 nogil:
        return self.lowest_rating == 0 or not self.solves_within(self.lowest_rating - 1)

    cdef int add_where_stuck(self) except -1 nogil:
        cdef int position, first_cell, max_rating = min(self.highest_rating, MAX_PROOF_RATING)
        self.solves_within(max_rating)
        for position in range(self.orbit_count):
            first_cell = self.first_cells[self.order[position]]
            if self.reveal_orbit(first_cell):
                self.toggle_orbit(first_cell)
                if self.rater.solve_up_to(max_rating):
                    break
        return 0

    cdef bint reveal_orbit(self, int first_cell) noexcept nogil:
        """Fills an orbit's cells on the rater's board. Returns False if the rater had solved them all."""
        cdef int cell = first_cell
        cdef bint revealed = False
        while True:
            if self.rater.work.marks.digits[cell]:
                fill(&self.rater.work.marks, cell, self.solution[cell])
                revealed = True
            cell = self.next_in_orbit[cell]
            if cell == first_cell:
                return revealed

    cdef int try_removing(self, int orbit) except -1 nogil:
        """Removes an orbit's clues if the puzzle stays easy enough. Returns how many clues were removed."""
        cdef int first_cell = self.first_cells[orbit], before = self.clue_count
        if self.clues[first_cell] != BLANK:
            self.toggle_orbit(first_cell)
            if not self.solves_within(min(self.highest_rating, MAX_PROOF_RATING)):
                self.toggle_orbit(first_cell)
        return before - self.clue_count

    cdef int add_clues_up_to(self, int target) except -1 nogil:
        cdef int position, first_cell
        for position in range(self.orbit_count):
            first_cell = self.first_cells[self.order[position]]
            if self.clues[first_cell] == BLANK and self.clue_count < target:
                self.toggle_orbit(first_cell)
                if self.clue_count > target or not self.is_hard_enough():
                    self.toggle_orbit(first_cell)
        return 0

    cdef int is_minimal(self) except -1 nogil:
        cdef int cell, status
        for cell in range(self.shape.cells):
            if self.clues[cell] != BLANK:
                self.clues[cell] = BLANK
                status = self.rater.status_of(self.shape, self.clues, NULL)
                self.clues[cell] = self.solution[cell]
                if status != MULTIPLE:
                    return False
        return True

    cdef void toggle_orbit(self, int first_cell) noexcept nogil:
        cdef int cell = first_cell
        while True:
            self.clue_count += 1 if self.clues[cell] == BLANK else -1
            self.clues[cell] ^= self.solution[cell] ^ BLANK
            cell = self.next_in_orbit[cell]
            if cell == first_cell:
                return
