# Gives Python a board's least form, its key and its automorphisms, one board at a time.

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t

from gridmill_kernels.core.bits cimport bit, lowest
from gridmill_kernels.core.buffers cimport address_of
from gridmill_kernels.sudoku.grids.band_classes cimport GRID_CELLS, ensure_classes, find_least_grid
from gridmill_kernels.sudoku.shape cimport MAX_CELLS, Shape

import numpy as np


cdef LeastForm shared_form = LeastForm()  # its users hold the GIL throughout


def least_form(bytes board not None):
    """The board's least form and its number of automorphisms; None if the text is not a board."""
    cdef uint8_t[MAX_CELLS] digits, least
    cdef uint8_t text[MAX_CELLS + SUFFIX_LENGTH]
    cdef const Shape* shape = read_board(board, len(board), digits)
    if shape == NULL:
        return None
    if shape.cells == GRID_CELLS and is_solved(shape, digits):
        automorphisms = find_least_grid(ensure_classes(&band_classes), digits, least)
    else:
        shared_form.load(shape, digits, shape.side, False)
        shared_form.find(False)
        shared_form.write(least)
        automorphisms = shared_form.automorphisms()
    write_board(shape, least, text)
    return text[:board_length(shape)].decode(), automorphisms


cdef bint is_solved(const Shape* shape, const uint8_t* digits) noexcept nogil:
    cdef uint32_t in_row, in_column, in_box
    cdef int house, slot, side = shape.side
    for house in range(side):
        in_row = in_column = in_box = 0
        for slot in range(side):
            in_row |= bit(digits[house * side + slot])
            in_column |= bit(digits[slot * side + house])
            in_box |= bit(digits[shape.box_cells[house][slot]])
        if in_row & in_column & in_box != shape.all_digits:
            return False
    return True


def key_of_board(bytes board not None):
    """None if the text is not a board."""
    cdef uint8_t digits[MAX_CELLS]
    cdef const Shape* shape = read_board(board, len(board), digits)
    cdef int64_t ticks = 0
    return None if shape == NULL else key_of(shape, digits, &ticks)


def ways_to_least_form(bytes board not None):
    """A row for each way to move the cells so that they give the least form: where each cell comes from."""
    cdef uint8_t digits[MAX_CELLS]
    cdef const Shape* shape = read_board(board, len(board), digits)
    cdef LeastForm form = LeastForm()
    cdef const Image* image
    cdef int index, cell, row, column
    if shape == NULL:
        raise ValueError("not a Sudoku board")
    form.load(shape, digits, shape.side, True)
    form.find(False)
    form.split_classes()
    ways = np.empty((form.images.count, shape.cells), np.uint16)
    cdef uint16_t* sources = <uint16_t*>address_of(ways)
    for index in range(form.images.count):
        image = &form.images.items[index]
        for cell in range(shape.cells):
            row, column = image.rows[shape.places[cell].row], shape.places[cell].column
            column = image.stacks[shape.places[cell].stack] * shape.width + lowest(image.classes[column])
            sources[cell] = column * shape.side + row if image.transposed else row * shape.side + column
        sources += shape.cells
    return ways
