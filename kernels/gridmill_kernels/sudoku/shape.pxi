# Computes the Shape of every box size at import, and looks them up.

from gridmill_kernels.core.bits cimport first_bits
from gridmill_kernels.sudoku.shape cimport MAX_BOX, MAX_CELLS, MIN_BOX, Place, Shape


cdef Shape shapes[MAX_BOX + 1][MAX_BOX + 1]
cdef const Shape* defaults[MAX_CELLS + 1]  # by number of cells


cdef const Shape* shape_of(int height, int width) noexcept nogil:
    """The shape with this box, or NULL if the size is not supported."""
    if MIN_BOX <= height <= MAX_BOX and MIN_BOX <= width <= MAX_BOX:
        return &shapes[height][width]
    return NULL


cdef const Shape* require_shape(int height, int width) except NULL:
    if shape_of(height, width) == NULL:
        raise ValueError(f"there is no {height}x{width} box")
    return shape_of(height, width)


cdef const Shape* default_shape(int cells) noexcept nogil:
    """The shape that a board with this many cells has by default, or NULL if there is none."""
    return defaults[cells] if 0 <= cells <= MAX_CELLS else NULL


cdef void init_shape(Shape* shape, int height, int width) noexcept:
    cdef int cell, band, stack
    cdef Place* place
    shape.height = height
    shape.width = width
    shape.side = height * width
    shape.cells = shape.side * shape.side
    shape.all_digits = first_bits(shape.side)
    for cell in range(shape.cells):
        place = &shape.places[cell]
        place.row = cell // shape.side
        place.column = cell % shape.side
        place.band = place.row // height
        place.stack = place.column // width
        place.box = place.band * height + place.stack
        place.slot = place.row % height * width + place.column % width
        shape.box_cells[place.box][place.slot] = cell
    for band in range(width):
        shape.band_rows[band] = first_bits(height) << (band * height)
    for stack in range(height):
        shape.stack_columns[stack] = first_bits(width) << (stack * width)


cdef void init_all_shapes() noexcept:
    cdef int height, width
    for height in range(MIN_BOX, MAX_BOX + 1):
        for width in range(MIN_BOX, MAX_BOX + 1):
            init_shape(&shapes[height][width], height, width)
            if height <= width:  # no two of these boxes have the same area
                defaults[shapes[height][width].cells] = &shapes[height][width]


init_all_shapes()
