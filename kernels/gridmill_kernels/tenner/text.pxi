# Reads and writes puzzles as one line: the rows joined by `/`, then `:` and the ten sums joined by commas.

from libc.stdint cimport uint8_t
from libc.string cimport memcpy

from gridmill_kernels.core.buffers cimport address_of
from gridmill_kernels.core.texts cimport TextBuffer, Texts
from gridmill_kernels.tenner.puzzle cimport BLANK, COLUMNS, MAX_ROWS, MIN_ROWS, Puzzle

import numpy as np


cdef enum:
    SUM_DIGITS = 3
    MAX_TEXT = MAX_ROWS * (COLUMNS + 1) + COLUMNS * (SUM_DIGITS + 1)


cdef inline int grid_length(int rows) noexcept nogil:
    """The bytes in a solution's text."""
    return rows * (COLUMNS + 1) - 1


cdef inline bint is_digit(uint8_t character) noexcept nogil:
    return c"0" <= character <= c"9"


cdef inline bint is_blank(uint8_t character) noexcept nogil:
    return character == c"." or character == c"-" or character == c"_"


cdef const uint8_t* read_rows(const uint8_t* text, const uint8_t* end, Puzzle* puzzle) noexcept nogil:
    """Parses the rows. Returns where the sums start, or NULL if the rows are malformed."""
    cdef int row, column
    for row in range(min(<int>MAX_ROWS, (end - text) // (COLUMNS + 1))):
        for column in range(COLUMNS):
            if not is_digit(text[column]) and not is_blank(text[column]):
                return NULL
            puzzle.digits[row * COLUMNS + column] = text[column] - c"0" if is_digit(text[column]) else BLANK
        if text[COLUMNS] != c"/":
            puzzle.rows = row + 1
            return text + COLUMNS + 1 if text[COLUMNS] == c":" and puzzle.rows >= MIN_ROWS else NULL
        text += COLUMNS + 1
    return NULL


cdef bint read_sums(const uint8_t* text, const uint8_t* end, Puzzle* puzzle) noexcept nogil:
    cdef const uint8_t* first
    cdef int column
    for column in range(COLUMNS):
        if column > 0:
            if text == end or text[0] != c",":
                return False
            text += 1
        while text < end and text[0] == c" ":
            text += 1
        first, puzzle.sums[column] = text, 0
        while text < end and text - first < SUM_DIGITS and is_digit(text[0]):
            puzzle.sums[column] = 10 * puzzle.sums[column] + text[0] - c"0"
            text += 1
        if text == first:
            return False
    return text == end


cdef bint read_puzzle(const uint8_t* text, int length, Puzzle* puzzle) noexcept nogil:
    cdef const uint8_t* sums = read_rows(text, text + length, puzzle)
    return sums != NULL and read_sums(sums, text + length, puzzle)


cdef int write_grid(const Puzzle* puzzle, uint8_t* text) noexcept nogil:
    """Writes the rows, and returns the length written."""
    cdef int row, column, digit
    for row in range(puzzle.rows):
        if row > 0:
            text[0] = c"/"
            text += 1
        for column in range(COLUMNS):
            digit = puzzle.digits[row * COLUMNS + column]
            text[column] = c"." if digit == BLANK else c"0" + digit
        text += COLUMNS
    return grid_length(puzzle.rows)


cdef int write_number(int number, uint8_t* text) noexcept nogil:
    cdef int length = write_number(number // 10, text) if number >= 10 else 0
    text[length] = c"0" + number % 10
    return length + 1


cdef int write_puzzle(const Puzzle* puzzle, uint8_t* text) noexcept nogil:
    """Writes the rows and the sums, and returns the length written."""
    cdef int column, length = write_grid(puzzle, text)
    for column in range(COLUMNS):
        text[length] = c"," if column > 0 else c":"
        length += 1 + write_number(puzzle.sums[column], text + length + 1)
    return length


def normalise(Texts lines not None):
    """Returns the lines in standard form, and a mask of the valid puzzles. Invalid lines are unchanged."""
    cdef Puzzle puzzle
    cdef uint8_t standard[MAX_TEXT]
    cdef const uint8_t* text
    cdef int length
    cdef Py_ssize_t index
    cdef TextBuffer puzzles = TextBuffer(lines.count, lines.starts[lines.count] - lines.starts[0])
    valid = np.empty(lines.count, np.bool_)
    cdef uint8_t* is_valid = <uint8_t*>address_of(valid)
    with nogil:
        for index in range(lines.count):
            text, length = lines.text(index), lines.length(index)
            is_valid[index] = read_puzzle(text, length, &puzzle)
            if is_valid[index]:  # the standard form is never longer than the input
                text, length = standard, write_puzzle(&puzzle, standard)
            memcpy(puzzles.append(length), text, length)
    return puzzles, valid
