# Parses, normalises and hashes boards. A board is one line: rows joined by `/`, then `:` and the mine total
# if it is known.

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.buffers cimport address_of
from gridmill_kernels.core.random cimport mix
from gridmill_kernels.core.texts cimport TextBuffer, Texts
from gridmill_kernels.minesweeper.board cimport (
    HIDDEN, MAX_SIDE, MINE, NO_TOTAL, ROW_END, ZERO, Board, Shape, is_number, read_symbols, shape_of,
    take_board,
)

import numpy as np


cdef enum:
    MAX_TOTAL_DIGITS = 9
    COLON = 58

LONGEST_SIDE = MAX_SIDE


cdef bint read_shape(const uint8_t* text, int length, Shape* shape, int* total) noexcept nogil:
    """Reads the shape and the total of a board in standard form. False if the text is not such a board."""
    cdef int row, cell, width = 0, end = read_total(text, length, total)
    cdef uint8_t symbol, faults = 0
    while width < end and text[width] != ROW_END:
        width += 1
    cdef int height = (end + 1) // (width + 1)
    if not (0 < width <= MAX_SIDE and height <= MAX_SIDE and height * (width + 1) == end + 1):
        return False
    for row in range(height):
        faults |= row > 0 and text[row * (width + 1) - 1] != ROW_END
        for cell in range(row * (width + 1), row * (width + 1) + width):
            symbol = text[cell]
            faults |= not (is_number(symbol) | (symbol == HIDDEN) | (symbol == MINE))
    shape[0] = shape_of(height, width)
    return not faults


cdef int read_total(const uint8_t* text, int length, int* total) noexcept nogil:
    """Sets `total`, or NO_TOTAL if the text has none. Returns the length of the text without it."""
    cdef int index, start = length
    while start > 0 and length - start < MAX_TOTAL_DIGITS and <uint8_t>(text[start - 1] - ZERO) <= 9:
        start -= 1
    total[0] = NO_TOTAL
    if start in (0, length) or text[start - 1] != COLON:
        return length
    total[0] = 0
    for index in range(start, length):
        total[0] = 10 * total[0] + text[index] - ZERO
    return start - 1


cdef int write_total(int total, uint8_t* text) noexcept nogil:
    """Returns the length written, which is 0 for NO_TOTAL."""
    cdef int index, digits = 1, rest = total // 10
    if total == NO_TOTAL:
        return 0
    while rest:
        digits, rest = digits + 1, rest // 10
    text[0] = COLON
    for index in range(digits, 0, -1):
        text[index], total = ZERO + total % 10, total // 10
    return digits + 1


cdef bint load_board(Board* board, Arena arena, Shape shape, const uint8_t* text, int total) noexcept nogil:
    """Allocates a board and fills it from `text`. False if the arena is full."""
    if not take_board(arena, board, shape):
        return False
    memcpy(board.symbols, text, shape.length)
    read_symbols(board, total)
    return True


def normalise(Texts lines not None, bytes symbols not None, total):
    """Returns the lines in standard form, and a mask of those that are valid boards.

    `symbols` gives the standard symbol for each byte. `total` is the default for boards that state none.
    """
    if len(symbols) != 256 or not (total is None or 0 <= total < 10 ** <object>MAX_TOTAL_DIGITS):
        raise ValueError("there must be a symbol for each byte, and a total that fits")
    cdef const uint8_t* standard = symbols
    cdef int own_total = 0, default_total = NO_TOTAL if total is None else total
    cdef Py_ssize_t index, size = lines.starts[lines.count] - lines.starts[0]
    cdef TextBuffer boards = TextBuffer(lines.count, size + lines.count * (MAX_TOTAL_DIGITS + 1))
    valid = np.zeros(lines.count, np.bool_)
    cdef uint8_t* is_valid = <uint8_t*>address_of(valid)
    cdef const uint8_t* line
    cdef uint8_t* board
    cdef int cell, length
    cdef Shape shape
    with nogil:
        for index in range(lines.count):
            line, board = lines.text(index), <uint8_t*>boards.text(index)
            length = read_total(line, lines.length(index), &own_total)
            for cell in range(length):
                board[cell] = standard[line[cell]]
            length += write_total(default_total if own_total == NO_TOTAL else own_total, board + length)
            is_valid[index] = read_shape(board, length, &shape, &own_total)
            if not is_valid[index]:
                length = lines.length(index)
                memcpy(board, line, length)
            boards.append(length)
    return boards, valid


cdef int64_t key_of(const Shape* shape, const uint8_t* symbols, int total) noexcept nogil:
    """A hash shared by the board's eight rotations and reflections, made from the smallest of theirs."""
    cdef int flips, corner, down, right
    cdef uint64_t least = <uint64_t>-1
    for flips in range(4):
        down = -shape.stride if flips & 1 else shape.stride
        right = -1 if flips & 2 else 1
        corner = (flips & 1) * (shape.height - 1) * shape.stride + (flips >> 1) * (shape.width - 1)
        if shape.height <= shape.width:
            least = min(least, hash_of(symbols + corner, shape.height, down, shape.width, right, total))
        if shape.width <= shape.height:
            least = min(least, hash_of(symbols + corner, shape.width, right, shape.height, down, total))
    return <int64_t>mix(least)  # a minimum is biased low, and de-duplication needs uniform keys


cdef uint64_t hash_of(
    const uint8_t* corner, int rows, int down, int columns, int right, int total
) noexcept nogil:
    cdef uint64_t block, state = mix((<uint64_t>(total + 1) << 16 | rows << 8 | columns))
    cdef int row, start, column
    for row in range(rows):
        for start in range(0, columns, 8):
            block = 0
            for column in range(start, min(start + 8, columns)):
                block = block << 8 | corner[row * down + column * right]
            state = mix(state ^ block)
    return state


def keys_of(Texts boards not None):
    """The key of each board; 0 for a text that is not a board."""
    keys = np.zeros(boards.count, np.int64)
    cdef int64_t* key_at = <int64_t*>address_of(keys)
    cdef Py_ssize_t index
    cdef Shape shape
    cdef int total = 0
    with nogil:
        for index in range(boards.count):
            if read_shape(boards.text(index), boards.length(index), &shape, &total):
                key_at[index] = key_of(&shape, boards.text(index), total)
    return keys
