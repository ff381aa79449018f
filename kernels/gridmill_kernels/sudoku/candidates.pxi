# A request for a batch of generated puzzles, and the output columns that a digger fills in. In this file a
# candidate is a puzzle that the pipeline may still reject, not a cell's possible digit.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from gridmill_kernels.core.buffers cimport address_of
from gridmill_kernels.core.random cimport Random, stream_of
from gridmill_kernels.core.texts cimport TextBuffer, Texts
from gridmill_kernels.sudoku.digging cimport MAX_ORBIT, Dig, Plan
from gridmill_kernels.sudoku.shape cimport Shape

import numpy as np


cdef enum:
    TICKS_PER_CELL = 45  # for the work between searches: shuffling, singles and the text


cdef class Candidates:
    """Candidates `first` to `first + count - 1` of the random stream `key`.

    `orbits` partitions the cells into groups that are kept or blanked together. Each candidate aims for one
    of the clue counts in `targets`, or for as few clues as possible if there are none. A digger makes the
    candidates in order until its budget runs out; `len(puzzles)` says how many it made. A candidate with more
    than `most_clues` clues gets no key. `ambiguous` is 0 for one solution, 1 for several, and 2 for unknown.
    With `uniform`, every full grid is equally likely.

    With `starts`, `dig_in_lanes` digs on from those 9x9 puzzles instead. Each must have one solution.
    """

    cdef Plan plan
    cdef UniformGrids uniform_grids  # None if the diggers fill their own
    cdef Texts starts
    cdef uint64_t key, first
    cdef Py_ssize_t wanted
    cdef readonly int64_t ticks
    cdef readonly TextBuffer puzzles, solutions
    cdef readonly object keys, clues, minimal, ambiguous
    cdef int64_t* key_at
    cdef int32_t* clues_at
    cdef uint8_t* minimal_at
    cdef uint8_t* ambiguous_at

    cdef inline bint wants_more(self, int64_t budget) noexcept nogil:
        return self.puzzles.count < self.wanted and (self.ticks < budget or self.puzzles.count == 0)

    cdef inline Random stream(self, Py_ssize_t index) noexcept nogil:
        return stream_of(self.key, self.first + index)

    cdef inline bint draw_uniform(self, Random* random, uint8_t* grid) noexcept nogil:
        """False if the grid is not to be uniform."""
        if self.uniform_grids is not None:
            self.ticks += self.uniform_grids.draw(random, grid)
        return self.uniform_grids is not None

    def __cinit__(
        self, box, *, uint64_t key, uint64_t first, Py_ssize_t count, orbits, targets, int most_clues,
        bint keep_unique, bint uniform=False, Texts starts=None,
    ):
        cdef const Shape* shape = require_shape(box[0], box[1])
        self.plan.shape = shape
        self.plan.most_clues = most_clues
        self.plan.keep_unique = keep_unique
        set_orbits(&self.plan, orbits)
        set_targets(&self.plan, targets)
        self.uniform_grids = UniformGrids(shape.height, shape.width) if uniform else None
        if starts is not None:
            require_9x9(starts, count)
        self.starts = starts
        self.key = key
        self.first = first
        self.wanted = count
        self.puzzles = TextBuffer(count, count * board_length(shape))
        self.solutions = TextBuffer(count, count * shape.cells)
        self.keys = np.zeros(count, np.int64)
        self.clues = np.zeros(count, np.int32)
        self.minimal = np.zeros(count, np.bool_)
        self.ambiguous = np.zeros(count, np.uint8)
        self.key_at = <int64_t*>address_of(self.keys)
        self.clues_at = <int32_t*>address_of(self.clues)
        self.minimal_at = <uint8_t*>address_of(self.minimal)
        self.ambiguous_at = <uint8_t*>address_of(self.ambiguous)

    cdef Py_ssize_t reserve(self) noexcept nogil:
        """Makes room for the next candidate and returns its index. `record` may fill them in any order."""
        self.puzzles.append(board_length(self.plan.shape))
        self.solutions.append(self.plan.shape.cells)
        self.ticks += TICKS_PER_CELL * self.plan.shape.cells
        return self.puzzles.count - 1

    cdef void record(self, Py_ssize_t index, const Dig* dig) noexcept nogil:
        write_board(self.plan.shape, dig.clues, <uint8_t*>self.puzzles.text(index))
        write_cells(self.plan.shape, dig.solution, <uint8_t*>self.solutions.text(index))
        self.clues_at[index] = dig.clue_count
        self.minimal_at[index] = dig.minimal
        self.ambiguous_at[index] = dig.ambiguous
        if dig.clue_count <= self.plan.most_clues:
            self.key_at[index] = key_of(self.plan.shape, dig.clues, &self.ticks)


cdef void set_orbits(Plan* plan, orbits) except *:
    if sorted([cell for orbit in orbits for cell in orbit]) != list(range(plan.shape.cells)):
        raise ValueError("the orbits must hold each cell once")
    for index, orbit in enumerate(orbits):
        if len(orbit) not in (1, 2, MAX_ORBIT):
            raise ValueError("an orbit has 1, 2 or 4 cells")
        plan.orbits[index].size = len(orbit)
        for member, cell in enumerate(orbit):
            plan.orbits[index].cells[member] = cell
    plan.orbit_count = len(orbits)


cdef void set_targets(Plan* plan, targets) except *:
    for index, target in enumerate(sorted(set(targets))):
        if not 0 <= target <= plan.shape.cells:
            raise ValueError(f"a board cannot have {target} clues")
        plan.targets[index] = target
        plan.target_count = index + 1
