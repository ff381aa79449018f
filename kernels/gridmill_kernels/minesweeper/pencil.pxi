# Pencil puzzles: show every number, then take away each that the one layout can do without.

from libc.stdint cimport uint8_t, uint16_t

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.digging cimport Remover, remove_clues
from gridmill_kernels.core.random cimport permutation
from gridmill_kernels.minesweeper.board cimport (
    HIDDEN, NO_TOTAL, SAFE, ZERO, Board, Shape, around, is_number, nth_cell, read_symbols, shape_of,
    take_board, write_blank,
)
from gridmill_kernels.minesweeper.diagram cimport COUNTED
from gridmill_kernels.minesweeper.minefield cimport lay_mines, number_at, random_cell
from gridmill_kernels.minesweeper.planes cimport has
from gridmill_kernels.minesweeper.weights cimport narrowed


cdef enum:
    MOST_CELLS_CHECKED_WHOLE = 1024  # checking the whole board for each number takes time in their square
    REACH = 6  # of the square that is checked instead
    CHECK_TICKS_PER_CELL = 20


cdef class PencilMaker(Maker):
    cdef uint16_t* order
    cdef Board square
    cdef bint is_large, is_minimal

    def __init__(self, Arena arena not None, **options):
        super().__init__(arena, **options)
        cdef int cells = self.board.shape.height * self.board.shape.width
        self.is_large = cells > MOST_CELLS_CHECKED_WHOLE
        self.order = <uint16_t*>arena.require(cells * sizeof(uint16_t))
        arena.require_fit(take_board(arena, &self.square, shape_of(2 * REACH + 1, 2 * REACH + 1)))

    cdef int make(self, Candidate* candidate) except -1 nogil:
        cdef const Shape* shape = &self.board.shape
        cdef int cells = shape.height * shape.width
        self.show_every_number()
        self.is_minimal = self.ceiling == EXPERT and not self.is_large
        permutation(&self.random, self.order, cells)
        remove_clues(<void*>self, <Remover>PencilMaker.try_removing, self.order, cells, cells)
        candidate.grade = self.grade()
        candidate.unsettled = self.board.open_count if candidate.grade == GUESSWORK else 0
        candidate.minimal = self.is_minimal
        candidate.key = key_of(shape, self.board.symbols, self.field.mine_count)
        return 0

    cdef int try_removing(self, int index) except -1 nogil:
        cdef int cell = nth_cell(&self.board.shape, index)
        cdef uint8_t number = self.board.symbols[cell]
        self.board.symbols[cell] = HIDDEN
        if number != HIDDEN and (self.is_implied(cell) if self.is_large else self.is_solvable()):
            return 1
        self.board.symbols[cell] = number
        return 0

    cdef void show_every_number(self) noexcept nogil:
        cdef int cell
        # Sparing a random cell keeps the layouts uniform.
        lay_mines(&self.field, &self.random, random_cell(&self.field, &self.random), False)
        write_blank(&self.board.shape, self.board.symbols)
        for cell in range(self.board.shape.length):
            if has(self.field.cells, cell) and not has(self.field.mines, cell):
                self.board.symbols[cell] = ZERO + number_at(&self.field, cell)

    cdef int is_solvable(self) except -1 nogil:
        """Whether the board is proved to have one layout, by reasoning up to the ceiling."""
        cdef size_t mark = self.counter.arena.used
        self.spend(CHECK_TICKS_PER_CELL * self.board.shape.length)
        read_symbols(&self.board, self.field.mine_count)
        if self.ceiling < EXPERT:
            return grade_of(self.counter, &self.board, self.ceiling) != GUESSWORK
        self.is_minimal &= self.counter.count(&self.board) == COUNTED
        self.counter.arena.release(mark)
        return narrowed(self.counter.layouts) == 1

    cdef int is_implied(self, int cell) except -1 nogil:
        """Whether the numbers near a cell settle it and all its neighbours, so that its own adds nothing."""
        cdef int middle = REACH * (self.square.shape.stride + 1)
        self.spend(CHECK_TICKS_PER_CELL * self.square.shape.length)
        self.copy_square(cell // self.board.shape.stride - REACH, cell % self.board.shape.stride - REACH)
        while around(&self.square, self.square.open, middle):
            if advance(self.counter, &self.square, min(self.ceiling, <int>HARD)) == GUESSWORK:
                return False
        return True

    cdef void copy_square(self, int top, int left) noexcept nogil:
        """A number on the square's edge has neighbours outside it, so it counts only as a safe cell."""
        cdef const Shape* shape = &self.board.shape
        cdef int row, column
        cdef uint8_t symbol
        write_blank(&self.square.shape, self.square.symbols)
        for row in range(2 * REACH + 1):
            for column in range(2 * REACH + 1):
                symbol = SAFE
                if 0 <= top + row < shape.height and 0 <= left + column < shape.width:
                    symbol = self.board.symbols[(top + row) * shape.stride + left + column]
                if is_number(symbol) and (row in (0, 2 * REACH) or column in (0, 2 * REACH)):
                    symbol = SAFE
                self.square.symbols[row * self.square.shape.stride + column] = symbol
        read_symbols(&self.square, NO_TOTAL)

    cdef int grade(self) except -1 nogil:
        read_symbols(&self.board, self.field.mine_count)
        if self.is_large:  # each step of the digging was HARD at most
            return min(grade_of(self.counter, &self.board, MEDIUM), <int>HARD)
        return grade_of(self.counter, &self.board, self.ceiling)
