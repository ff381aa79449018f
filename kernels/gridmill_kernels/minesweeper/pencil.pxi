# Generates pencil puzzles: reveal every number, then remove each one that is not needed for a unique layout.

from libc.stdint cimport int64_t, uint8_t, uint16_t

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.digging cimport Remover, remove_clues
from gridmill_kernels.core.random cimport permutation
from gridmill_kernels.minesweeper.bitboards cimport has
from gridmill_kernels.minesweeper.board cimport (
    HIDDEN, NO_TOTAL, SAFE, ZERO, Board, Shape, around, is_number, nth_cell, read_symbols, shape_of,
    take_board, write_blank,
)
from gridmill_kernels.minesweeper.diagram cimport COUNTED
from gridmill_kernels.minesweeper.minefield cimport lay_mines, number_at, random_cell
from gridmill_kernels.minesweeper.weights cimport to_double


cdef enum:
    MAX_CELLS_FOR_FULL_CHECK = 1024  # a full check for every number takes time quadratic in the cells
    RADIUS = 6  # of the square around the number, which larger boards check instead
    CHECK_TICKS_PER_CELL = 20
    MIN_TICKS_PER_CELL = 40  # to lay the mines and write the board, however few numbers there are to check

MOST_CELLS_FOR_EXPERT_PENCIL = MAX_CELLS_FOR_FULL_CHECK  # a square does not know the total


cdef class PencilMaker(Maker):
    cdef uint16_t* order
    cdef Board square
    cdef bint is_large, is_minimal

    def __init__(self, Arena arena not None, **options):
        super().__init__(arena, **options)
        cdef int cells = self.board.shape.height * self.board.shape.width
        self.is_large = cells > MAX_CELLS_FOR_FULL_CHECK
        self.order = <uint16_t*>arena.require(cells * sizeof(uint16_t))
        arena.require_fit(take_board(arena, &self.square, shape_of(2 * RADIUS + 1, 2 * RADIUS + 1)))

    cdef int make(self, Candidate* candidate) except -1 nogil:
        cdef const Shape* shape = &self.board.shape
        cdef int cells = shape.height * shape.width
        cdef int64_t ticks_before = self.counter.ticks
        self.show_every_number()
        self.is_minimal = self.ceiling == EXPERT and not self.is_large
        permutation(&self.random, self.order, cells)
        remove_clues(<void*>self, <Remover>PencilMaker.try_removing, self.order, cells, cells)
        candidate.grade = self.grade()
        candidate.unsettled = self.board.unknown_count if candidate.grade == GUESSWORK else 0
        candidate.minimal = self.is_minimal
        candidate.key = key_of(shape, self.board.symbols, self.field.mine_count)
        self.counter.ticks = max(self.counter.ticks, ticks_before + MIN_TICKS_PER_CELL * cells)
        return 0

    cdef int try_removing(self, int index) except -1 nogil:
        cdef int cell = nth_cell(&self.board.shape, index)
        cdef uint8_t number = self.board.symbols[cell]
        self.board.symbols[cell] = HIDDEN
        if number != HIDDEN and self.may_hide(cell):
            if self.is_implied(cell) if self.is_large else self.is_solvable():
                return 1
        self.board.symbols[cell] = number
        return 0

    cdef bint may_hide(self, int cell) noexcept nogil:
        """Whether the board, on which this cell has just been hidden, has the form that is wanted."""
        return True

    cdef void show_every_number(self) noexcept nogil:
        cdef int cell
        # `lay_mines` always keeps one cell free. Choosing that cell at random keeps the layouts uniform.
        lay_mines(&self.field, &self.random, random_cell(&self.field, &self.random), False)
        write_blank(&self.board.shape, self.board.symbols)
        for cell in range(self.board.shape.length):
            if has(self.field.cells, cell) and not has(self.field.mines, cell):
                self.board.symbols[cell] = ZERO + number_at(&self.field, cell)

    cdef int is_solvable(self) except -1 nogil:
        """Whether deduction up to level `ceiling` proves that the board has exactly one layout."""
        cdef size_t mark = self.counter.arena.used
        self.spend(CHECK_TICKS_PER_CELL * self.board.shape.length)
        read_symbols(&self.board, self.field.mine_count)
        if self.ceiling < EXPERT:
            return grade_of(self.counter, &self.board, self.ceiling) != GUESSWORK
        self.is_minimal &= self.counter.count(&self.board) == COUNTED
        self.counter.arena.release(mark)
        return to_double(self.counter.layouts) == 1

    cdef int is_implied(self, int cell) except -1 nogil:
        """Whether nearby numbers settle the cell and all its neighbours, so that its number is redundant."""
        cdef int middle = RADIUS * (self.square.shape.stride + 1)
        self.spend(CHECK_TICKS_PER_CELL * self.square.shape.length)
        self.copy_square(cell // self.board.shape.stride - RADIUS, cell % self.board.shape.stride - RADIUS)
        while around(&self.square, self.square.unknown, middle):
            if advance(self.counter, &self.square, min(self.ceiling, <int>HARD)) == GUESSWORK:
                return False
        return True

    cdef void copy_square(self, int top, int left) noexcept nogil:
        """Copies a region into `square`. Numbers on its edge depend on cells outside, so become SAFE."""
        cdef const Shape* shape = &self.board.shape
        cdef int row, column
        cdef uint8_t symbol
        write_blank(&self.square.shape, self.square.symbols)
        for row in range(2 * RADIUS + 1):
            for column in range(2 * RADIUS + 1):
                symbol = SAFE
                if 0 <= top + row < shape.height and 0 <= left + column < shape.width:
                    symbol = self.board.symbols[(top + row) * shape.stride + left + column]
                if is_number(symbol) and (row in (0, 2 * RADIUS) or column in (0, 2 * RADIUS)):
                    symbol = SAFE
                self.square.symbols[row * self.square.shape.stride + column] = symbol
        read_symbols(&self.square, NO_TOTAL)

    cdef int grade(self) except -1 nogil:
        read_symbols(&self.board, self.field.mine_count)
        if self.is_large:  # no removal needed more than HARD
            return min(grade_of(self.counter, &self.board, MEDIUM), <int>HARD)
        return grade_of(self.counter, &self.board, self.ceiling)


cdef class TouchedPencilMaker(PencilMaker):
    """Keeps a number beside every hidden cell."""

    cdef int make(self, Candidate* candidate) except -1 nogil:
        cdef int index, cell
        PencilMaker.make(self, candidate)
        for index in range(self.board.shape.height * self.board.shape.width):
            cell = nth_cell(&self.board.shape, index)
            candidate.unsettled += self.is_untouched(cell)  # a mine amid mines
            if candidate.minimal and is_number(self.board.symbols[cell]):
                candidate.minimal = not self.is_spare(cell) and self.is_minimal
        return 0

    cdef int is_spare(self, int cell) except -1 nogil:
        cdef uint8_t number = self.board.symbols[cell]
        self.board.symbols[cell] = HIDDEN
        cdef bint is_spare = self.is_solvable()
        self.board.symbols[cell] = number
        return is_spare

    cdef bint may_hide(self, int cell) noexcept nogil:
        cdef int place
        for place in range(9):
            if self.is_untouched(self.beside(cell, place)):
                return False
        return True

    cdef bint is_untouched(self, int cell) noexcept nogil:
        cdef int place
        for place in range(9):
            if is_number(self.board.symbols[self.beside(cell, place)]):
                return False
        return True

    cdef int beside(self, int cell, int place) noexcept nogil:
        """One of the 3x3 cells around this one; the cell itself for a place that is off the board."""
        cdef const Shape* shape = &self.board.shape
        cdef int row = cell // shape.stride + place // 3 - 1, column = cell % shape.stride + place % 3 - 1
        return row * shape.stride + column if 0 <= row < shape.height and 0 <= column < shape.width else cell
