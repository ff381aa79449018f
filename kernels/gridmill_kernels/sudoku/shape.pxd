# The geometry of a Sudoku grid, and the terms that the other files use for it.
#
# A grid is `side` cells square, in boxes `height` tall and `width` wide. A band is a row of boxes, a stack is
# a column of boxes, and a chute is either. A line is a row or a column, and a house is a line or a box. In
# the kernels a digit is 0..side-1, and an open (empty) cell is BLANK.

from libc.stdint cimport uint8_t, uint16_t, uint32_t


cdef enum:
    MIN_BOX = 2
    MAX_BOX = 5
    MAX_SIDE = 25
    MAX_CELLS = 625
    BLANK = 31
    LOWER_CASE = 0x20


# Where a cell is.
cdef struct Place:
    uint8_t row
    uint8_t column
    uint8_t box
    uint8_t slot  # the position within the box, in row order
    uint8_t band
    uint8_t stack


cdef struct Shape:
    int height
    int width
    int side
    int cells
    uint32_t all_digits  # a bitset
    Place places[MAX_CELLS]
    uint16_t box_cells[MAX_SIDE][MAX_SIDE]  # by box and slot
    uint32_t band_rows[MAX_BOX]  # for each band, a bitset of its rows
    uint32_t stack_columns[MAX_BOX]


cdef inline uint8_t symbol_of(uint8_t digit) noexcept nogil:
    return digit + (c"1" if digit < 9 else c"A" - 9)


cdef inline uint8_t mask_if(bint condition) noexcept nogil:
    return -<uint8_t>condition


cdef inline uint8_t digit_of(uint8_t symbol) noexcept nogil:
    """The symbol's digit, BLANK for a blank, or 255 for any other symbol.

    It uses masks instead of a table or a branch, so that the compiler can vectorise a loop over the cells.
    """
    cdef uint8_t number = symbol - c"1", letter = (symbol | LOWER_CASE) - c"a"
    cdef uint8_t is_number = mask_if(number < 9), is_letter = mask_if(letter < MAX_SIDE - 9)
    cdef uint8_t is_blank = mask_if(symbol == c".") | mask_if(symbol == c"0")
    cdef uint8_t digit = number & is_number | <uint8_t>(letter + 9) & is_letter | BLANK & is_blank
    return digit | ~(is_number | is_letter | is_blank)
