# Parses a board from one line of text, and finds its slots: the runs of white cells that each hold a word.
#
# A cell is identified by its offset in the board's text, so the step down a column is the width plus one:
#
#     # . . / . . . / . . #        across slots: (1, 2)  (4, 5, 6)  (8, 9)
#     0 1 2   4 5 6   8 9 10       down slots:   (1, 5, 9)  (2, 6)  (4, 8)

from libc.stdint cimport int16_t, int64_t, uint8_t, uint64_t
from libc.string cimport memchr, memcmp

from gridmill_kernels.core.random cimport mix


cdef enum:
    SHORTEST_SLOT = 2
    MAX_SIDE = 25
    MAX_TEXT = 649  # 25 rows and the 24 slashes between them
    MAX_SLOTS = 400  # eight in each row and column
    NO_SLOT = -1

cdef enum:
    ACROSS
    DOWN

cdef enum:
    OPEN_CELL = 46  # .
    BLACK = 35  # #
    ROW_END = 47  # /


cdef struct Slot:
    int first  # cell
    int step
    int length
    int direction


cdef struct Grid:
    int height, width
    int length  # of the text
    int slot_count, across_count
    uint8_t text[MAX_TEXT]
    int16_t slot_at[MAX_TEXT][2]  # by direction
    Slot slots[MAX_SLOTS]  # the across ones and then the down ones, each in the order of their clue numbers


cdef inline int cell_at(const Grid* grid, int row, int column) noexcept nogil:
    return row * (grid.width + 1) + column


cdef inline int cell_of(const Slot* slot, int position) noexcept nogil:
    return slot.first + position * slot.step


cdef inline int position_of(const Slot* slot, int cell) noexcept nogil:
    return (cell - slot.first) // slot.step


cdef enum:
    LOWER_CASE = 0x20


cdef inline bint read_grid(Grid* grid, const uint8_t* text, int length) noexcept nogil:
    """Parses the text and finds its slots. False if the text is not a board."""
    cdef int cell
    if not (read_size(grid, text, length) and copy_cells(grid, text)):
        return False
    grid.slot_count = 0
    find_slots(grid, ACROSS, 1)
    grid.across_count = grid.slot_count
    find_slots(grid, DOWN, grid.width + 1)
    for cell in range(length):
        if grid.text[cell] == OPEN_CELL and grid.slot_at[cell][ACROSS] == grid.slot_at[cell][DOWN]:
            return False  # the cell is in no slot, so nothing constrains its letter
    return grid.slot_count > 0


cdef inline bint read_size(Grid* grid, const uint8_t* text, int length) noexcept nogil:
    cdef const uint8_t* row_end = <const uint8_t*>memchr(text, ROW_END, length)
    grid.length = length
    grid.width = length if row_end == NULL else row_end - text
    grid.height = (length + 1) // (grid.width + 1)
    if grid.height * (grid.width + 1) != length + 1:
        return False
    return 0 < grid.width <= MAX_SIDE and grid.height <= MAX_SIDE


cdef inline bint copy_cells(Grid* grid, const uint8_t* text) noexcept nogil:
    """Copies the text in standard form; False if it is malformed. If `_` marks open cells, `.` is black."""
    cdef uint8_t symbol, dot = OPEN_CELL if memchr(text, c"_", grid.length) == NULL else BLACK
    cdef int cell
    for cell in range(grid.length):
        symbol = text[cell]
        if (symbol == ROW_END) != (cell % (grid.width + 1) == grid.width):
            return False
        if symbol == c"_":
            symbol = OPEN_CELL
        elif symbol == c".":
            symbol = dot
        elif c"a" <= (symbol | LOWER_CASE) <= c"z":
            symbol &= ~LOWER_CASE
        elif symbol != BLACK and symbol != ROW_END:
            return False
        grid.text[cell] = symbol
    return True


cdef inline bint is_white(const Grid* grid, int cell) noexcept nogil:
    return 0 <= cell < grid.length and grid.text[cell] != BLACK and grid.text[cell] != ROW_END


cdef inline void find_slots(Grid* grid, int direction, int step) noexcept nogil:
    cdef int cell, length
    for cell in range(grid.length):
        grid.slot_at[cell][direction] = NO_SLOT
    for cell in range(grid.length):
        if is_white(grid, cell - step) or not (is_white(grid, cell) and is_white(grid, cell + step)):
            continue
        length = 0
        while is_white(grid, cell + length * step):
            grid.slot_at[cell + length * step][direction] = grid.slot_count
            length += 1
        grid.slots[grid.slot_count] = Slot(cell, step, length, direction)
        grid.slot_count += 1


cdef inline void transpose(const Grid* grid, const uint8_t* text, uint8_t* transposed) noexcept nogil:
    """Writes the transpose of `text`, a board of the grid's size. Only a square board keeps its length."""
    cdef int row, column
    for column in range(grid.width):
        for row in range(grid.height):
            transposed[column * (grid.height + 1) + row] = text[cell_at(grid, row, column)]
        if column:
            transposed[column * (grid.height + 1) - 1] = ROW_END


cdef inline int64_t key_of(const Grid* grid, const uint8_t* text) noexcept nogil:
    """A hash of `text`, a board of the grid's size. Its transpose has the same hash."""
    cdef uint8_t transposed[MAX_TEXT]
    cdef uint64_t state = 0
    cdef int cell, length = grid.length
    transpose(grid, text, transposed)
    if grid.height > grid.width or grid.height == grid.width and memcmp(transposed, text, length) < 0:
        text, length = transposed, grid.width * (grid.height + 1) - 1
    for cell in range(length):
        state = mix(state) if cell % 8 == 0 else state
        state ^= <uint64_t>text[cell] << 8 * (cell % 8)
    return <int64_t>mix(state)
