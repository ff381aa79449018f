# The base class of the puzzle generators: it holds a minefield, a board and the output columns.

from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.buffers cimport address_of
from gridmill_kernels.core.random cimport Random, stream_of
from gridmill_kernels.core.signals cimport check_signals
from gridmill_kernels.core.texts cimport TextBuffer
from gridmill_kernels.minesweeper.board cimport (
    MAX_SIDE, Board, Shape, clear_board, is_number, shape_of, take_board, write_mines,
)
from gridmill_kernels.minesweeper.minefield cimport (
    TICKS_PER_GAME_CELL, Minefield, cover, lay_mines, mines_fit, random_cell, require_cell, take_minefield,
    uncover,
)

import numpy as np


cdef struct Candidate:
    int64_t key
    int32_t clues
    int32_t first_row, first_column
    int32_t unsettled  # cells that deduction left unknown; 0 if the candidate is a valid puzzle of its kind
    uint8_t grade
    uint8_t minimal


cdef enum:
    ANY_CELL = -1
    TICKS_PER_CANDIDATE = 1500  # to write its row and check for duplicates; most of the work on a tiny board

CANDIDATE = np.dtype(
    [
        ("key", np.int64), ("clues", np.int32), ("first_row", np.int32), ("first_column", np.int32),
        ("unsettled", np.int32), ("grade", np.uint8), ("minimal", np.bool_),
    ],
    align=True,
)


# A subclass implements `make`, which leaves the puzzle in `board` and its mines in `field`.
cdef class Maker:
    """Generates boards of `size` with `mines` mines, and owns the arena.

    Each count of layouts may use `max_nodes` nodes. The repairs of a game stop after `max_ticks` ticks.
    """

    cdef Counter counter
    cdef Minefield field
    cdef Board board
    cdef Random random
    cdef int ceiling  # the hardest Level that a puzzle may need
    cdef int click  # the first click, or ANY_CELL
    cdef int64_t max_ticks, unchecked_ticks
    cdef readonly TextBuffer puzzles, solutions
    cdef readonly object candidates

    def __init__(
        self, Arena arena not None, *, size, int mines, first_click, int ceiling, int64_t max_nodes,
        int64_t max_ticks=INT64_MAX,
    ):
        if not (0 < min(size) <= max(size) <= MAX_SIDE and 0 <= mines < size[0] * size[1]):
            raise ValueError(f"there is no {size} board with {mines} mines")
        if not EASY <= ceiling <= EXPERT:
            raise ValueError(f"there is no level {ceiling}")
        cdef Shape shape = shape_of(size[0], size[1])
        arena.require_fit(take_minefield(arena, &self.field, shape, mines))
        arena.require_fit(take_board(arena, &self.board, shape))
        self.counter = Counter(arena, max_nodes)
        self.ceiling, self.max_ticks = ceiling, max_ticks
        self.click = ANY_CELL if first_click is None else require_cell(&shape, first_click[0], first_click[1])

    @property
    def ticks(self):
        return self.counter.ticks

    cdef void require_mines_fit(self) except *:
        """Raises ValueError unless the mines fit outside the first click and its neighbours."""
        if not mines_fit(&self.field, max(self.click, 0), True):
            raise ValueError("the mines do not fit beside the first click")

    def run(self, uint64_t key, uint64_t first, Py_ssize_t count, int64_t budget):
        """Make candidates `first` to `first + count - 1` of the stream `key`, until the budget is spent."""
        cdef int length = self.board.shape.length
        cdef Py_ssize_t index
        self.puzzles = TextBuffer(count, count * (length + MAX_TOTAL_DIGITS + 1))
        self.solutions = TextBuffer(count, count * length)
        self.candidates = np.zeros(count, CANDIDATE)
        cdef Candidate* candidates = <Candidate*>address_of(self.candidates)
        with nogil:
            for index in range(count):
                self.random = stream_of(key, first + index)
                self.make(&candidates[index])
                self.record(&candidates[index])
                self.counter.ticks += TICKS_PER_CANDIDATE
                if self.counter.ticks >= budget:
                    break
        self.candidates = self.candidates[:self.puzzles.count]

    cdef int make(self, Candidate* candidate) except -1 nogil:
        with gil:
            raise NotImplementedError

    cdef int record(self, Candidate* candidate) except -1 nogil:
        cdef int cell, length = self.board.shape.length
        cdef uint8_t* text = <uint8_t*>self.puzzles.text(self.puzzles.count)
        memcpy(text, self.board.symbols, length)
        self.puzzles.append(length + write_total(self.field.mine_count, text + length))
        text = self.solutions.append(length)
        memcpy(text, self.board.symbols, length)
        write_mines(&self.board.shape, self.field.mines, text)
        for cell in range(length):
            candidate.clues += is_number(text[cell])
        return 0

    cdef int lay_mines_for_a_click(self, Candidate* candidate) noexcept nogil:
        """Lays the mines so that the first click reveals a zero. Returns that click."""
        cdef int click = self.click
        while click == ANY_CELL or not mines_fit(&self.field, click, True):
            click = random_cell(&self.field, &self.random)
        lay_mines(&self.field, &self.random, click, True)
        candidate.first_row = click // self.field.shape.stride
        candidate.first_column = click % self.field.shape.stride
        return click

    cdef void open_game(self, int click) noexcept nogil:
        cover(&self.field)
        clear_board(&self.board, self.field.mine_count)
        uncover(&self.field, &self.board, click)
        self.counter.ticks += TICKS_PER_GAME_CELL * self.field.shape.length

    cdef int spend(self, int64_t ticks) except -1 nogil:
        """Adds `ticks` of work and checks for signals, since one large board can take a long time."""
        self.counter.ticks += ticks
        return check_signals(&self.unchecked_ticks, ticks)
