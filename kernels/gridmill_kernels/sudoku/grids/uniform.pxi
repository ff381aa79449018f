# Draws full grids, each with exactly the same chance, by rejection.
#
# An attempt draws the first band, and for each stack which column each digit takes in each lower box. It then
# fills the lower bands, one column of a box at a time. The digits of that column need rows that they have not
# had in the band. In box number k of a band with h rows, there are at most (h - k)! ways, if h is 2 or 3. The
# attempt draws a number below that bound, and fails if there are too few ways. So all grids are equally
# likely.

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.string cimport memset

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport bit
from gridmill_kernels.core.random cimport Random, exactly_below, shuffle_exactly
from gridmill_kernels.core.search cimport Problem
from gridmill_kernels.sudoku.reduction cimport factorial
from gridmill_kernels.sudoku.shape cimport MAX_CELLS, Shape


cpdef enum:
    LARGEST_UNIFORM = 9  # the side; the number of paths explodes from 10x10 on


cdef enum:
    MOST_LINES = 4  # of a chute
    ATTEMPT_TICKS = 300


# For each digit of a chute's first box, line by line: the line that it takes in each box.
cdef struct Paths:
    uint8_t lines[LARGEST_UNIFORM][MOST_LINES]


cdef dict listed_paths = {}  # by a box's lines and their length, the bytes of all `Paths`


cdef bytes paths_for(int lines, int length):
    cdef Paths paths
    cdef uint8_t loads[MOST_LINES][MOST_LINES]
    if (lines, length) not in listed_paths:
        memset(&paths, 0, sizeof(Paths))
        memset(loads, 0, sizeof(loads))
        found = []
        list_paths(lines, length, &paths, loads, 0, 0, found)
        listed_paths[lines, length] = b"".join(found)
    return listed_paths[lines, length]


cdef int list_paths(
    int lines, int length, Paths* paths, uint8_t (*loads)[MOST_LINES], int step, uint32_t used, list found
) except -1:
    """`step` counts the digits' boxes, and `used` has the lines of the current digit."""
    cdef int line, digit = step // lines, box = step % lines
    if digit == lines * length:
        found.append((<const char*>paths)[:sizeof(Paths)])
        return 0
    for line in range(lines):
        if (line == digit // length) if box == 0 else (loads[box][line] < length and not used & bit(line)):
            paths.lines[digit][box] = line
            loads[box][line] += 1
            list_paths(lines, length, paths, loads, step + 1, (used if box else 0) | bit(line), found)
            loads[box][line] -= 1
    return 0


@cython.final
cdef class UniformGrids:
    """It draws with boxes that are no taller than wide, and transposes the grid if need be."""

    cdef int height, width, side
    cdef bint is_transposed
    cdef bytes band_paths, stack_paths
    cdef const Paths* in_bands
    cdef const Paths* in_stacks
    cdef int band_count, stack_count
    cdef uint8_t grid[LARGEST_UNIFORM][LARGEST_UNIFORM]

    def __cinit__(self, int height, int width):
        if require_shape(height, width).side > LARGEST_UNIFORM:
            raise ValueError("the grid is too large to draw uniformly")
        self.height, self.width, self.side = min(height, width), max(height, width), height * width
        self.is_transposed = height > width
        self.band_paths = paths_for(self.height, self.width)
        self.in_bands = <const Paths*><char*>self.band_paths
        self.band_count = len(self.band_paths) // sizeof(Paths)
        self.stack_paths = paths_for(self.width, self.height)
        self.in_stacks = <const Paths*><char*>self.stack_paths
        self.stack_count = len(self.stack_paths) // sizeof(Paths)

    cdef int64_t draw(self, Random* random, uint8_t* digits) noexcept nogil:
        """Returns the ticks spent."""
        cdef uint8_t labels[LARGEST_UNIFORM]
        cdef int row, column, cell
        cdef int64_t ticks = ATTEMPT_TICKS
        while not self.attempt(random):
            ticks += ATTEMPT_TICKS
        for cell in range(self.side):
            labels[cell] = cell
        shuffle_exactly(random, labels, self.side)
        for row in range(self.side):
            for column in range(self.side):
                cell = column * self.side + row if self.is_transposed else row * self.side + column
                digits[cell] = labels[self.grid[row][column]]
        return ticks

    cdef bint attempt(self, Random* random) noexcept nogil:
        cdef const Paths* paths[MOST_LINES]
        cdef uint32_t used_rows[LARGEST_UNIFORM]
        cdef int band, stack
        self.draw_first_band(random)
        for stack in range(self.height):
            paths[stack] = &self.in_stacks[exactly_below(random, self.stack_count)]
        for band in range(1, self.width):
            memset(used_rows, 0, sizeof(used_rows))
            for stack in range(self.height):
                if not self.fill_box(random, band, stack, paths[stack], used_rows):
                    return False
        return True

    cdef inline void draw_first_band(self, Random* random) noexcept nogil:
        """Its first box is in order, since the digits are relabelled at the end."""
        cdef const Paths* paths = &self.in_bands[exactly_below(random, self.band_count)]
        cdef uint8_t filled[MOST_LINES]
        cdef int box, digit, row
        memset(filled, 0, sizeof(filled))
        for box in range(self.height):
            for digit in range(self.side):
                row = paths.lines[digit][box]
                self.grid[row][filled[row]] = digit
                filled[row] += 1
            for row in range(self.height if box else 0):
                shuffle_exactly(random, &self.grid[row][box * self.width], self.width)

    cdef inline bint fill_box(
        self, Random* random, int band, int stack, const Paths* paths, uint32_t* used_rows
    ) noexcept nogil:
        cdef uint8_t columns[MOST_LINES][MOST_LINES]
        cdef uint8_t filled[MOST_LINES]
        cdef int column, row, line, left = stack * self.width, most_ways = factorial(self.height - stack)
        memset(filled, 0, sizeof(filled))
        for column in range(self.width):
            for row in range(self.height):
                line = paths.lines[column * self.height + row][band]
                columns[line][filled[line]] = self.grid[row][left + column]
                filled[line] += 1
        for column in range(self.width):
            if not self.order(columns[column], exactly_below(random, most_ways), used_rows):
                return False
            for row in range(self.height):
                self.grid[band * self.height + row][left + column] = columns[column][row]
                used_rows[columns[column][row]] |= bit(row)
        return True

    cdef inline bint order(self, uint8_t* digits, int number, const uint32_t* used_rows) noexcept nogil:
        """Puts the digits in the valid order with this number, if there are so many."""
        cdef int step, row, other
        cdef uint32_t clashes
        for step in range(factorial(self.height)):  # alternate swaps run through all orders of three
            clashes = 0
            for row in range(self.height):
                clashes |= used_rows[digits[row]] & bit(row)
            number -= clashes == 0
            if number < 0:
                return True
            other = 1 + step % 2 if self.height == 3 else 1
            digits[other - 1], digits[other] = digits[other], digits[other - 1]
        return False


cdef class UniformGridProblem(Problem):
    """Takes only empty boards. Its root stands for all grids; the multiplier only says: several."""

    cdef const Shape* shape
    cdef UniformGrids grids

    cdef bint load(self, const uint8_t* text, int length) noexcept nogil:
        self.shape = shape_if_empty(text, length)
        if self.shape == NULL or self.shape.side > LARGEST_UNIFORM:
            return False
        self.width, self.multiplier, self.state_size = self.shape.cells, 2, 1
        return True

    cdef int prepare(self, Arena arena) except -1 nogil:
        with gil:
            self.grids = UniformGrids(self.shape.height, self.shape.width)
        return True

    cdef bint start(self, void* state) noexcept nogil:
        return True

    cdef void write(self, const void* state, uint8_t* text) noexcept nogil:
        memset(text, c".", self.width)

    cdef int pick(self, const void* state, int64_t rank, Random* random, uint8_t* text) except -1 nogil:
        cdef uint8_t digits[MAX_CELLS]
        self.grids.draw(random, digits)
        write_cells(self.shape, digits, text)
        return 0
