# The catalogue of the grids of any shape: the least of each class, in ascending order.
#
# It fills the cells in order. After each band, the rows so far must be the least form of themselves.

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memset

from gridmill_kernels.core.bits cimport bit, first_bits, nth_lowest, size_of
from gridmill_kernels.core.search cimport Choice, Problem
from gridmill_kernels.sudoku.reduction cimport factorial, given_digits
from gridmill_kernels.sudoku.shape cimport MAX_CELLS, Place, Shape


cdef enum:
    LARGEST_CATALOGUE = 12  # the side; a larger grid has more symmetries than 64 bits can count
    CELL_TICKS = 25


cdef struct PartialGrid:
    int filled
    uint16_t[LARGEST_CATALOGUE] in_rows, in_columns, in_boxes
    uint8_t digits[LARGEST_CATALOGUE * LARGEST_CATALOGUE]


cdef const Shape* shape_if_empty(const uint8_t* text, int length) noexcept nogil:
    cdef uint8_t digits[MAX_CELLS]
    cdef const Shape* shape = read_board(text, length, digits)
    if shape == NULL or given_digits(digits, shape.cells):
        return NULL
    return shape


cdef int64_t group_order_of(const Shape* shape) noexcept nogil:
    cdef int64_t order = factorial(shape.side) * factorial(shape.height) * factorial(shape.width)
    for _ in range(shape.width):
        order *= factorial(shape.height)
    for _ in range(shape.height):
        order *= factorial(shape.width)
    return 2 * order if shape.height == shape.width else order


cdef class OrderlyGridProblem(Problem):
    """Takes only empty boards."""

    cdef const Shape* shape
    cdef LeastForm form

    def __cinit__(self):
        self.form = LeastForm()

    cdef bint load(self, const uint8_t* text, int length) noexcept nogil:
        self.shape = shape_if_empty(text, length)
        if self.shape == NULL or self.shape.side > LARGEST_CATALOGUE:
            return False
        self.state_size, self.group_order = sizeof(PartialGrid), group_order_of(self.shape)
        self.max_depth = self.width = self.shape.cells
        return True

    cdef bint start(self, void* state) noexcept nogil:
        memset(state, 0, sizeof(PartialGrid))
        return True

    cdef int choose(self, const void* state, Choice* choice) noexcept nogil:
        cdef const PartialGrid* grid = <const PartialGrid*>state
        if grid.filled == self.shape.cells:
            return 0
        choice.values = self.candidates(grid)
        return size_of(choice.values)

    cdef inline uint32_t candidates(self, const PartialGrid* grid) noexcept nogil:
        """In a least grid, a band begins with the least digit that is left, and its first column ascends."""
        cdef Place place = self.shape.places[grid.filled]
        cdef uint32_t digits = self.shape.all_digits & ~(
            grid.in_rows[place.row] | grid.in_columns[place.column] | grid.in_boxes[place.box]
        )
        if place.row == 0 or place.column == place.slot == 0:
            return digits & -digits
        return digits if place.column else digits & ~first_bits(grid.digits[grid.filled - self.shape.side])

    cdef bint commit(self, void* state, const Choice* choice, int alternative) noexcept nogil:
        cdef PartialGrid* grid = <PartialGrid*>state
        cdef Place place = self.shape.places[grid.filled]
        cdef int digit = nth_lowest(choice.values, alternative)
        self.ticks += CELL_TICKS
        grid.digits[grid.filled] = digit
        grid.in_rows[place.row] |= bit(digit)
        grid.in_columns[place.column] |= bit(digit)
        grid.in_boxes[place.box] |= bit(digit)
        grid.filled += 1
        cdef bint ends_band = place.slot == place.column == self.shape.side - 1
        if ends_band and not self.is_least(grid.digits, place.row + 1):
            return False
        return grid.filled == self.shape.cells or self.candidates(grid) != 0

    cdef bint is_least(self, const uint8_t* digits, int rows) noexcept nogil:
        """It also sets the orbit. A full band leaves no class of columns, and no line is empty."""
        self.form.load(self.shape, digits, rows, True)
        with gil:
            try:
                self.orbit = self.group_order // self.form.images.count if self.form.find(True) else 0
            except BaseException as error:
                self.error, self.has_failed, self.orbit = error, True, 0
        self.ticks += TICKS_PER_STEP * self.form.steps
        return self.orbit > 0

    cdef void write(self, const void* state, uint8_t* text) noexcept nogil:
        write_cells(self.shape, (<const PartialGrid*>state).digits, text)

    cdef int64_t orbit_of(self, const uint8_t* text) except -1:
        cdef uint8_t digits[MAX_CELLS]
        read_as(self.shape, text, self.shape.cells, digits)
        self.form.load(self.shape, digits, self.shape.side, True)
        return self.group_order // self.form.images.count if self.form.find(True) else 0
