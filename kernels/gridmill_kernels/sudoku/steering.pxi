# Brings minimal puzzles to a wanted range of ratings and number of clues, with the rater in the loop.
#
# A puzzle that is too hard gets clues back where the rater is stuck, and then loses those that it can do
# without. One that has too few clues gets only such as leave it hard enough.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint64_t

from gridmill_kernels.core.buffers cimport address_of
from gridmill_kernels.core.digging cimport Remover, remove_clues
from gridmill_kernels.core.random cimport Random, below, mix, permutation, stream_of
from gridmill_kernels.core.texts cimport TextBuffer, Texts
from gridmill_kernels.sudoku.shape cimport BLANK, MAX_CELLS, Shape
from gridmill_kernels.sudoku.techniques.marks cimport fill
from gridmill_kernels.sudoku.techniques.pad cimport CEILING

import numpy as np


cdef enum:
    HARDEST_PROOF = 44  # steps rated above this may rest on there being one solution, and so cannot prove it

cdef struct Outcome:
    int64_t key  # this and `minimal` only if it has `changed`
    int32_t clues
    uint8_t minimal
    uint8_t changed
    uint8_t fits

OUTCOME = np.dtype(
    [("key", np.int64), ("clues", np.int32), ("minimal", bool), ("changed", bool), ("fits", bool)], align=True
)


cdef class Steering:
    """`ratings` are the lowest and highest that fit, in tenths. `orbits` and `targets` are as for digging.

    Without `ease`, a puzzle that is too hard is just rejected.
    """

    cdef Rater rater
    cdef const Shape* shape
    cdef int lowest_rating, highest_rating, orbit_count, target_count, clue_count
    cdef bint ease
    cdef uint16_t next_in_orbit[MAX_CELLS]
    cdef uint16_t leaders[MAX_CELLS]  # a cell of each orbit
    cdef uint16_t targets[MAX_CELLS + 1]
    cdef uint16_t order[MAX_CELLS]  # of the orbits
    cdef uint8_t clues[MAX_CELLS]
    cdef uint8_t solution[MAX_CELLS]

    def __cinit__(self, Rater rater not None, box, *, ratings, orbits, targets, bint ease):
        self.rater = rater
        self.shape = require_shape(box[0], box[1])
        self.lowest_rating, self.highest_rating = ratings
        self.ease = ease
        if sorted([cell for orbit in orbits for cell in orbit]) != list(range(self.shape.cells)):
            raise ValueError("the orbits must hold each cell once")
        for self.orbit_count, orbit in enumerate(orbits, 1):
            self.leaders[self.orbit_count - 1] = orbit[0]
            for cell, following in zip(orbit, [*orbit[1:], orbit[0]]):
                self.next_in_orbit[cell] = following
        for self.target_count, target in enumerate(sorted(set(targets))[:MAX_CELLS + 1], 1):
            self.targets[self.target_count - 1] = target

    def steer(self, Texts puzzles not None, Texts solutions not None, uint64_t key, uint64_t first):
        """The steered puzzles, and an OUTCOME for each. They are stream `key`'s, from `first` on."""
        require_solutions(puzzles, solutions, (self.shape.height, self.shape.width))
        cdef int length = board_length(self.shape)
        cdef TextBuffer steered = TextBuffer(puzzles.count, puzzles.count * length)
        result = np.zeros(puzzles.count, OUTCOME)
        cdef Outcome* outcomes = <Outcome*>address_of(result)
        cdef Py_ssize_t index
        cdef Random random
        with nogil:
            for index in range(puzzles.count):
                read_board(puzzles.text(index), puzzles.length(index), self.clues)
                read_board(solutions.text(index), self.shape.cells, self.solution)
                random = stream_of(mix(key), first + index)
                self.steer_one(&random, &outcomes[index])
                write_board(self.shape, self.clues, steered.append(length))
        return steered, result

    cdef int steer_one(self, Random* random, Outcome* outcome) except -1 nogil:
        cdef int cell, target = self.targets[below(random, self.target_count)] if self.target_count else 0
        cdef int most_clues = self.targets[self.target_count - 1] if self.target_count else self.shape.cells
        cdef int surplus
        cdef bint eased = False
        self.clue_count = 0
        for cell in range(self.shape.cells):
            self.clue_count += self.clues[cell] != BLANK
        outcome.clues = self.clue_count
        if self.clue_count > most_clues:
            return 0
        permutation(random, self.order, self.orbit_count)
        if self.highest_rating < CEILING and not self.yields_to(self.highest_rating):
            if not self.ease:
                return 0
            self.add_where_stuck()
            surplus = self.clue_count - target
            remove_clues(<void*>self, <Remover>Steering.try_removing, self.order, self.orbit_count, surplus)
            eased = True
        if not self.is_hard_enough():
            return 0
        self.pad_to(target)
        if self.clue_count > most_clues or (self.target_count and self.clue_count < self.targets[0]):
            return 0
        outcome.fits = True
        outcome.changed = eased or self.clue_count != outcome.clues
        if outcome.changed:
            outcome.clues = self.clue_count
            outcome.key = key_of(self.shape, self.clues, &self.rater.pad.ticks)
            outcome.minimal = eased and self.is_minimal()
        return 0

    cdef int yields_to(self, int most_rating) except -1 nogil:
        self.rater.pose(self.shape, self.clues, self.solution)
        return self.rater.climb(most_rating)

    cdef int is_hard_enough(self) except -1 nogil:
        return self.lowest_rating == 0 or not self.yields_to(self.lowest_rating - 1)

    cdef int add_where_stuck(self) except -1 nogil:
        cdef int position, leader, most_rating = min(self.highest_rating, HARDEST_PROOF)
        self.yields_to(most_rating)
        for position in range(self.orbit_count):
            leader = self.leaders[self.order[position]]
            if self.fill_in(leader):
                self.toggle(leader)
                if self.rater.climb(most_rating):
                    break
        return 0

    cdef bint fill_in(self, int leader) noexcept nogil:
        """Tells the rater an orbit's digits. False if it knew them all."""
        cdef int cell = leader
        cdef bint news = False
        while True:
            if self.rater.pad.marks.digits[cell]:
                fill(&self.rater.pad.marks, cell, self.solution[cell])
                news = True
            cell = self.next_in_orbit[cell]
            if cell == leader:
                return news

    cdef int try_removing(self, int orbit) except -1 nogil:
        cdef int leader = self.leaders[orbit], before = self.clue_count
        if self.clues[leader] != BLANK:
            self.toggle(leader)
            if not self.yields_to(min(self.highest_rating, HARDEST_PROOF)):
                self.toggle(leader)
        return before - self.clue_count

    cdef int pad_to(self, int target) except -1 nogil:
        cdef int position, leader
        for position in range(self.orbit_count):
            leader = self.leaders[self.order[position]]
            if self.clues[leader] == BLANK and self.clue_count < target:
                self.toggle(leader)
                if self.clue_count > target or not self.is_hard_enough():
                    self.toggle(leader)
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

    cdef void toggle(self, int leader) noexcept nogil:
        cdef int cell = leader
        while True:
            self.clue_count += 1 if self.clues[cell] == BLANK else -1
            self.clues[cell] ^= self.solution[cell] ^ BLANK
            cell = self.next_in_orbit[cell]
            if cell == leader:
                return
