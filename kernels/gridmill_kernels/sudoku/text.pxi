# Reads and writes a board as one line: the cells in row order, then `:HxW` unless the box is the default.

from libc.stdint cimport uint8_t
from libc.string cimport memcpy

from gridmill_kernels.core.buffers cimport address_of
from gridmill_kernels.core.texts cimport TextBuffer, Texts
from gridmill_kernels.sudoku.shape cimport BLANK, LOWER_CASE, MAX_CELLS, Shape, digit_of, mask_if, symbol_of

import numpy as np


cdef enum:
    SUFFIX_LENGTH = 4


cdef const Shape* read_as(
    const Shape* shape, const uint8_t* text, int length, uint8_t* digits
) noexcept nogil:
    """Like `read_board`, but the board must have this shape, unless `shape` is NULL."""
    cdef const Shape* stated
    cdef int cell
    cdef uint8_t side, symbol, digit, invalid = 0, zeros = 0, dots = 0
    if length > SUFFIX_LENGTH and text[length - 4] == c":" and (text[length - 2] | LOWER_CASE) == c"x":
        stated = shape_of(text[length - 3] - c"0", text[length - 1] - c"0")
        if stated == NULL or (shape != NULL and shape != stated):
            return NULL
        shape = stated
        length -= SUFFIX_LENGTH
    if shape == NULL:
        shape = default_shape(length)
    if shape == NULL or shape.cells != length:
        return NULL
    side = shape.side
    for cell in range(length):
        symbol = text[cell]
        digits[cell] = digit = digit_of(symbol)
        invalid |= mask_if(digit >= side) & mask_if(digit != BLANK)
        zeros |= mask_if(symbol == c"0")
        dots |= mask_if(symbol == c".")
    if invalid or (zeros and (dots or side > 9)):
        return NULL  # next to dots, or above 9x9, 0 may be meant as a digit, as in 0-F
    return shape


cdef const Shape* read_board(const uint8_t* text, int length, uint8_t* digits) noexcept nogil:
    """Fills `digits`, which must hold MAX_CELLS. Returns the shape, or NULL if the text is not a board."""
    return read_as(NULL, text, length, digits)


cdef void write_cells(const Shape* shape, const uint8_t* digits, uint8_t* text) noexcept nogil:
    cdef int cell, cells = shape.cells
    cdef uint8_t symbol
    for cell in range(cells):
        symbol = symbol_of(digits[cell])
        text[cell] = <uint8_t>c"." if digits[cell] == BLANK else symbol


cdef int board_length(const Shape* shape) noexcept nogil:
    return shape.cells + (0 if shape == default_shape(shape.cells) else SUFFIX_LENGTH)


cdef void write_board(const Shape* shape, const uint8_t* digits, uint8_t* text) noexcept nogil:
    """Writes `board_length` bytes: the cells, then the suffix unless the box is the default."""
    write_cells(shape, digits, text)
    if board_length(shape) > shape.cells:
        text += shape.cells
        text[0], text[1], text[2], text[3] = c":", c"0" + shape.height, c"x", c"0" + shape.width


def normalise(Texts lines not None, box=None):
    """Returns the lines in standard form, and a mask of those that are boards. Other lines are unchanged.

    `box` is the (height, width) that every board must have. Without it, each line's length or suffix decides.
    """
    cdef const Shape* wanted = NULL
    cdef const Shape* shape
    cdef uint8_t digits[MAX_CELLS]
    cdef Py_ssize_t index, size = lines.starts[lines.count] - lines.starts[0]
    cdef TextBuffer boards = TextBuffer(lines.count, size + SUFFIX_LENGTH * lines.count)
    valid = np.empty(lines.count, np.bool_)
    cdef uint8_t* is_valid = <uint8_t*>address_of(valid)
    if box is not None:
        wanted = require_shape(box[0], box[1])
    with nogil:
        for index in range(lines.count):
            shape = read_as(wanted, lines.text(index), lines.length(index), digits)
            is_valid[index] = shape != NULL
            if shape == NULL:
                memcpy(boards.append(lines.length(index)), lines.text(index), lines.length(index))
            else:
                write_board(shape, digits, boards.append(board_length(shape)))
    return boards, valid


def require_solutions(Texts puzzles not None, Texts solutions not None, box=None):
    """Raises ValueError unless each puzzle is a board and its solution is a full grid that keeps its clues.

    If `box` is given, every puzzle must have that box.
    """
    cdef const Shape* wanted = NULL
    cdef const Shape* shape
    cdef uint8_t[MAX_CELLS] clues, digits
    cdef Py_ssize_t index
    cdef int cell
    cdef uint8_t is_wrong = solutions.count != puzzles.count
    if box is not None:
        wanted = require_shape(box[0], box[1])
    for index in range(0 if is_wrong else puzzles.count):
        shape = read_board(puzzles.text(index), puzzles.length(index), clues)
        is_wrong |= shape == NULL or (wanted != NULL and shape != wanted)
        if is_wrong or read_as(shape, solutions.text(index), solutions.length(index), digits) == NULL:
            is_wrong = True
            break
        for cell in range(shape.cells):
            is_wrong |= (digits[cell] == BLANK) | (clues[cell] != BLANK) & (clues[cell] != digits[cell])
    if is_wrong:
        raise ValueError("each puzzle needs a full grid that keeps its clues")
