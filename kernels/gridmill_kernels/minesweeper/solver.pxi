# The `solve` and `count` jobs, for a batch of boards.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.buffers cimport address_of
from gridmill_kernels.core.findings cimport EXHAUSTED, GAVE_UP, INVALID, Findings
from gridmill_kernels.core.texts cimport TextBuffer, Texts
from gridmill_kernels.minesweeper.bitboards cimport has
from gridmill_kernels.minesweeper.board cimport (
    HIDDEN, MINE, SAFE, Board, Shape, is_number, take_bitboard, write_mines,
)
from gridmill_kernels.minesweeper.diagram cimport COUNTED, TOO_HARD
from gridmill_kernels.minesweeper.weights cimport to_double

import numpy as np


cdef enum:
    MAX_LABELLED_CELLS = 2_000_000  # per batch of labels, which takes ten bytes per cell
    LABEL_TICKS_PER_CELL = 40  # to read a cell and write its labels


cdef class BatchCounter:
    """Counts the layouts of the boards in `findings`, one at a time, and records how each count ended."""

    cdef Findings findings
    cdef Arena arena
    cdef size_t mark
    cdef Counter counter
    cdef Board board
    cdef uint64_t* layout

    def __cinit__(self, Findings findings not None, Arena arena not None, int64_t max_nodes):
        self.findings = findings
        self.arena = arena
        self.mark = arena.used
        self.counter = Counter(arena, max_nodes)

    cdef int count_board(self, Py_ssize_t index) except -1 nogil:
        """Whether board `index` has a layout. If so, `counter` holds its layouts until the next call."""
        cdef const uint8_t* text = self.findings.puzzles.text(index)
        cdef int total = 0, outcome = TOO_HARD, length = self.findings.puzzles.length(index)
        cdef Shape shape
        self.arena.release(self.mark)
        self.counter.ticks += LABEL_TICKS_PER_CELL * (length + 1)
        if self.findings.ending_of[index] == INVALID or not read_shape(text, length, &shape, &total):
            self.findings.ending_of[index] = INVALID
            return False
        self.layout = take_bitboard(self.arena, &shape, NULL)
        if self.layout != NULL and load_board(&self.board, self.arena, shape, text, total):
            outcome = self.counter.count(&self.board)
            self.findings.nodes_of[index] = self.counter.nodes
        self.findings.ending_of[index] = GAVE_UP if outcome == TOO_HARD else EXHAUSTED
        if outcome == COUNTED:
            self.findings.solutions_of[index] = <int64_t>min(to_double(self.counter.layouts), 2.0)
        return outcome == COUNTED

    cdef int write_solution(self, Py_ssize_t index) except -1 nogil:
        cdef const Shape* shape = &self.board.shape
        cdef uint8_t* text = self.findings.first_solution(index, shape.length)
        self.counter.add_layout(0, self.layout)
        memcpy(text, self.board.symbols, shape.length)
        write_mines(shape, self.board.mines, text)
        write_mines(shape, self.layout, text)
        return 0


def count_each(Findings findings not None, Arena arena not None, *, int64_t budget, int64_t max_nodes):
    """Exact layout counts for as many boards as the budget allows; None if invalid or given up.

    In `findings`, any number of solutions above 2 is recorded as 2.
    """
    cdef BatchCounter batch = BatchCounter(findings, arena, max_nodes)
    cdef Py_ssize_t index
    counts = []
    for index in range(findings.puzzles.count):
        if batch.count_board(index):
            counts.append(batch.counter.exact_count())
        else:
            counts.append(0 if findings.ending_of[index] == EXHAUSTED else None)
        if batch.counter.ticks >= budget:
            break
    arena.release(batch.mark)
    return counts


cdef class Labels:
    """Solves as many boards of `findings` as the budget allows, and at least one; `len(deduced)` in all.

    Board i has `sizes[i]` consecutive entries in `chances` and `has_chance`: one for each cell, or none if it
    has no layout.
    """

    cdef readonly TextBuffer deduced
    cdef readonly object chances, has_chance, sizes
    cdef readonly int64_t ticks
    cdef double* next_chance
    cdef uint8_t* next_has_chance

    def __cinit__(
        self, Findings findings not None, Arena arena not None, *, int64_t budget, int64_t max_nodes
    ):
        cdef Texts puzzles = findings.puzzles
        ends = puzzles.offsets[1:puzzles.count + 1] - puzzles.offsets[0]
        cdef Py_ssize_t index, count = min(puzzles.count, np.searchsorted(ends, MAX_LABELLED_CELLS) + 1)
        cdef Py_ssize_t capacity = ends[count - 1] if count else 0
        self.deduced = TextBuffer(count, capacity)
        self.chances = np.empty(capacity)
        self.has_chance = np.empty(capacity, np.bool_)
        self.sizes = np.zeros(count, np.int32)
        self.next_chance = <double*>address_of(self.chances)
        self.next_has_chance = <uint8_t*>address_of(self.has_chance)
        cdef int32_t* size_at = <int32_t*>address_of(self.sizes)
        cdef BatchCounter batch = BatchCounter(findings, arena, max_nodes)
        with nogil:
            for index in range(count):
                if batch.count_board(index):
                    batch.write_solution(index)
                    size_at[index] = self.label(batch.counter)
                else:
                    self.deduced.append(0)
                if batch.counter.ticks >= budget:
                    break
        arena.release(batch.mark)
        self.ticks = batch.counter.ticks
        self.sizes = self.sizes[:self.deduced.count]
        cells = self.sizes.sum()
        self.chances, self.has_chance = self.chances[:cells], self.has_chance[:cells]

    cdef int label(self, Counter counter) except -1 nogil:
        """Appends the labels of the board that was just counted. Returns its number of cells."""
        cdef const Board* board = counter.board
        cdef const uint64_t* floating = counter.diagram.frontier.floating
        cdef uint8_t* text = self.deduced.append(board.shape.length)
        # Indexed by cell at first, then compacted to drop the row ends.
        cdef double* chances = self.next_chance
        cdef int row, cell
        cdef uint8_t symbol
        cdef bint lacks_total = not board.has_total
        counter.find_odds()
        counter.write_chances(chances)
        counter.settle_certain()
        memcpy(text, board.symbols, board.shape.length)
        write_mines(&board.shape, board.mines, text)
        for cell in board.safe[:board.safe_count]:
            text[cell] = SAFE
        for row in range(board.shape.height):
            for cell in range(row * board.shape.stride, row * board.shape.stride + board.shape.width):
                symbol = text[cell]
                self.next_chance[0] = chances[cell] if symbol == HIDDEN else symbol == MINE
                self.next_has_chance[0] = not (is_number(symbol) or lacks_total and has(floating, cell))
                self.next_chance += 1
                self.next_has_chance += 1
        return board.shape.height * board.shape.width
