# Boards as one line of text: cells in row order, then `:HxW` unless the box is the default.

from libc.stdint cimport uint8_t
from libc.string cimport memcpy

from gridmill_kernels.core.buffers cimport address_of
from gridmill_kernels.core.texts cimport TextBuffer, Texts
from gridmill_kernels.sudoku.shape cimport BLANK, MAX_CELLS, MAX_SIDE, Shape, symbol_of

import numpy as np


cdef enum:
    SUFFIX_LENGTH = 4
    LOWER_CASE = 0x20


cdef inline uint8_t where(bint condition) noexcept nogil:
    return -<uint8_t>condition


cdef inline uint8_t digit_of(uint8_t symbol) noexcept nogil:
    """With masks, not a table or a branch, so that a loop over the cells becomes vector code.

    255 if the symbol is no cell.
    """
    cdef uint8_t number = symbol - c"1", letter = (symbol | LOWER_CASE) - c"a"
    cdef uint8_t is_number = where(number < 9), is_letter = where(letter < MAX_SIDE - 9)
    cdef uint8_t is_blank = where(symbol == c".") | where(symbol == c"0")
    cdef uint8_t digit = number & is_number | <uint8_t>(letter + 9) & is_letter | BLANK & is_blank
    return digit | ~(is_number | is_letter | is_blank)


cdef const Shape* read_as(
    const Shape* shape, const uint8_t* text, int length, uint8_t* digits
) noexcept nogil:
    """Reads a board whose box must be `shape`, or may be any if that is NULL."""
    cdef const Shape* stated
    cdef int cell
    cdef uint8_t side, symbol, digit, foreign = 0, zeros = 0, dots = 0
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
        foreign |= where(digit >= side) & where(digit != BLANK)
        zeros |= where(symbol == c"0")
        dots |= where(symbol == c".")
    if foreign or (zeros and (dots or side > 9)):
        return NULL  # there 0 may well be a digit, as in 0-F
    return shape


cdef const Shape* read_board(const uint8_t* text, int length, uint8_t* digits) noexcept nogil:
    """Reads a board into MAX_CELLS digits. NULL if the text is not a board."""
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
    """Writes the cells and, unless the box is the default, its suffix: `board_length` bytes."""
    write_cells(shape, digits, text)
    if board_length(shape) > shape.cells:
        text += shape.cells
        text[0], text[1], text[2], text[3] = c":", c"0" + shape.height, c"x", c"0" + shape.width


def normalise(Texts lines not None, box=None):
    """The lines in standard form, and which of them are boards. The others are passed on unchanged.

    `box` is the (height, width) that every board must have; without it, each line tells its own.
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
    """Raises ValueError unless each puzzle is a board, of this box if any, with a grid that fills it."""
    cdef const Shape* wanted = NULL
    cdef const Shape* shape
    cdef uint8_t[MAX_CELLS] clues, digits
    cdef Py_ssize_t index
    cdef int cell
    cdef uint8_t faults = solutions.count != puzzles.count
    if box is not None:
        wanted = require_shape(box[0], box[1])
    for index in range(0 if faults else puzzles.count):
        shape = read_board(puzzles.text(index), puzzles.length(index), clues)
        faults |= shape == NULL or (wanted != NULL and shape != wanted)
        if faults or read_as(shape, solutions.text(index), solutions.length(index), digits) == NULL:
            faults = True
            break
        for cell in range(shape.cells):
            faults |= (digits[cell] == BLANK) | (clues[cell] != BLANK) & (clues[cell] != digits[cell])
    if faults:
        raise ValueError("each puzzle needs a full grid that keeps its clues")
