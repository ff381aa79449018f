# Random symmetries of Sudoku: relabelling the digits, reordering the lines, and transposing.

from libc.stdint cimport uint8_t

from gridmill_kernels.core.random cimport Random, below, permutation
from gridmill_kernels.sudoku.shape cimport BLANK, MAX_BOX, MAX_SIDE, Shape


# A transformation that maps every valid grid to a valid grid: where each row, column and digit goes.
cdef struct Symmetry:
    uint8_t rows[MAX_SIDE]
    uint8_t columns[MAX_SIDE]
    uint8_t digits[MAX_SIDE]
    bint transposed


cdef inline void shuffle_lines(Random* random, uint8_t* lines, int groups, int group_size) noexcept nogil:
    """Shuffles the bands (or stacks), and the lines within each."""
    cdef uint8_t order[MAX_BOX]
    cdef int group, line
    permutation(random, order, groups)
    for group in range(groups):
        permutation(random, lines + group * group_size, group_size)
        for line in range(group * group_size, (group + 1) * group_size):
            lines[line] += order[group] * group_size


cdef inline void pick_symmetry(const Shape* shape, Random* random, Symmetry* symmetry) noexcept nogil:
    """Picks uniformly among the shape's symmetries."""
    shuffle_lines(random, symmetry.rows, shape.width, shape.height)
    shuffle_lines(random, symmetry.columns, shape.height, shape.width)
    permutation(random, symmetry.digits, shape.side)
    symmetry.transposed = shape.height == shape.width and below(random, 2)


cdef inline void apply_symmetry(
    const Shape* shape, const Symmetry* symmetry, const uint8_t* source, uint8_t* image
) noexcept nogil:
    cdef int row, column, target, side = shape.side
    cdef int row_step = 1 if symmetry.transposed else side, column_step = side + 1 - row_step
    cdef uint8_t digit
    for row in range(side):
        for column in range(side):
            digit = source[row * side + column]
            target = symmetry.rows[row] * row_step + symmetry.columns[column] * column_step
            image[target] = BLANK if digit == BLANK else symmetry.digits[digit]
