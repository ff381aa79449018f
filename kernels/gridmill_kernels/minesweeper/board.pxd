# What is known of a board: the numbers on show, and what they have proved so far.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy, memset

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport (
    BitScan, add_member, next_member, pop_lowest, remove_member, scan_of, size_of, words_for,
)
from gridmill_kernels.minesweeper.planes cimport add_block, cell_at, window


cdef enum:
    MAX_SIDE = 255
    NO_TOTAL = -1
    PLANES = 5
    ZERO = 48  # the symbols 0 . M S /
    HIDDEN = 46
    MINE = 77
    SAFE = 83
    ROW_END = 47


cdef struct Shape:
    int height, width
    int stride
    int length  # of the text, without the total
    int words  # of a plane, without its margins
    int margin  # in words


cdef struct Board:
    Shape shape
    uint8_t* symbols
    uint64_t* open  # hidden, and not yet proved to be a mine or safe
    uint64_t* mines  # given or proved
    uint64_t* clues  # numbers that may still have open neighbours
    uint64_t* stirred  # where something changed since singles last looked
    uint64_t* unpaired  # clues that changed since pairs last looked
    int* safe  # proved safe, for a player to take
    int safe_count
    int open_count
    bint has_total
    int mines_left  # among the open cells, if there is a total


cdef inline Shape shape_of(int height, int width) noexcept nogil:
    cdef int stride = width + 1, length = height * stride - 1
    return Shape(height, width, stride, length, words_for(length), words_for(2 * stride + 16))


cdef inline bint is_cell(const Shape* shape, int cell) noexcept nogil:
    return 0 <= cell < shape.length and cell % shape.stride != shape.width


cdef inline int nth_cell(const Shape* shape, int n) noexcept nogil:
    return n + n // shape.width


cdef inline bint are_close(const Shape* shape, int cell, int other) noexcept nogil:
    """Whether two cells touch, or are the same."""
    cdef int distance = max(cell - other, other - cell)
    return distance <= 1 or -1 <= distance - shape.stride <= 1


cdef inline bint is_number(uint8_t symbol) noexcept nogil:
    return <uint8_t>(symbol - ZERO) <= 8


cdef inline size_t plane_bytes(const Shape* shape) noexcept nogil:
    return (shape.words + 2 * shape.margin) * sizeof(uint64_t)


cdef inline uint64_t* take_plane(Arena arena, const Shape* shape, const uint64_t* model) noexcept nogil:
    """A copy of `model`, or an empty plane if that is NULL. NULL if the arena is full."""
    cdef uint64_t* plane = <uint64_t*>arena.take(plane_bytes(shape))
    if plane == NULL:
        return NULL
    memset(plane, 0, plane_bytes(shape))
    if model != NULL:
        memcpy(plane + shape.margin, model, shape.words * sizeof(uint64_t))
    return plane + shape.margin


cdef inline bint take_board(Arena arena, Board* board, Shape shape) noexcept nogil:
    """Finds memory for a board. Its planes and symbols are one block, which starts before `open`."""
    cdef uint64_t* block = <uint64_t*>arena.take(PLANES * plane_bytes(&shape) + shape.length)
    cdef int step = shape.words + 2 * shape.margin
    board.safe = <int*>arena.take(shape.length * sizeof(int))
    if block == NULL or board.safe == NULL:
        return False
    board.shape = shape
    board.open = block + shape.margin
    board.mines = board.open + step
    board.clues = board.mines + step
    board.stirred = board.clues + step
    board.unpaired = board.stirred + step
    board.symbols = <uint8_t*>(block + PLANES * step)
    return True


cdef inline void copy_board(Board* target, const Board* source) noexcept nogil:
    """Copies all but the list of safe cells."""
    cdef const Shape* shape = &source.shape
    memcpy(target.open - shape.margin, source.open - shape.margin, PLANES * plane_bytes(shape) + shape.length)
    target.safe_count = 0
    target.open_count = source.open_count
    target.has_total = source.has_total
    target.mines_left = source.mines_left


cdef inline void write_blank(const Shape* shape, uint8_t* text) noexcept nogil:
    cdef int row
    memset(text, HIDDEN, shape.length)
    for row in range(1, shape.height):
        text[row * shape.stride - 1] = ROW_END


cdef inline void write_mines(const Shape* shape, const uint64_t* mines, uint8_t* text) noexcept nogil:
    cdef BitScan scan = scan_of(mines, shape.words)
    cdef int cell = 0
    while next_member(&scan, &cell):
        text[cell] = MINE


cdef inline uint64_t around(const Board* board, const uint64_t* plane, int cell) noexcept nogil:
    return window(plane, cell, board.shape.stride, 1)


cdef inline int next_to(const Board* board, int cell, int place) noexcept nogil:
    return cell_at(place, cell, board.shape.stride, 1)


cdef inline int need_of(const Board* board, int clue) noexcept nogil:
    """The mines among a number's open neighbours."""
    return board.symbols[clue] - ZERO - size_of(around(board, board.mines, clue))


cdef inline void settle(Board* board, int cell, bint is_mine) noexcept nogil:
    """Records what an open cell is."""
    remove_member(board.open, cell)
    add_block(board.stirred, cell, board.shape.stride)
    board.open_count -= 1
    if is_mine:
        add_member(board.mines, cell)
        board.mines_left -= 1
    else:
        board.safe[board.safe_count] = cell
        board.safe_count += 1


cdef inline void settle_window(
    Board* board, uint64_t cells, int middle, int reach, bint are_mines
) noexcept nogil:
    while cells:
        settle(board, cell_at(pop_lowest(&cells), middle, board.shape.stride, reach), are_mines)


cdef inline void settle_plane(Board* board, const uint64_t* cells, bint are_mines) noexcept nogil:
    cdef BitScan scan = scan_of(cells, board.shape.words)
    cdef int cell = 0
    while next_member(&scan, &cell):
        settle(board, cell, are_mines)


cdef inline void show(Board* board, int cell, int number) noexcept nogil:
    """Puts a number on a cell that is open, proved safe, or shows another."""
    board.open_count -= board.open[cell >> 6] >> (cell & 63) & 1
    remove_member(board.open, cell)
    board.symbols[cell] = ZERO + number
    add_member(board.clues, cell)
    add_block(board.stirred, cell, board.shape.stride)


cdef inline void read_symbols(Board* board, int total) noexcept nogil:
    """Starts afresh from the board's symbols."""
    cdef int index, cell
    cdef uint64_t hidden, mines, numbers
    cdef uint8_t symbol
    memset(board.open - board.shape.margin, 0, PLANES * plane_bytes(&board.shape))
    board.safe_count = board.open_count = 0
    board.has_total = total != NO_TOTAL
    board.mines_left = total
    for index in range(board.shape.words):
        hidden = mines = numbers = 0
        for cell in range(min(64 * index + 64, board.shape.length) - 1, 64 * index - 1, -1):
            symbol = board.symbols[cell]
            hidden = 2 * hidden + (symbol == HIDDEN)
            mines = 2 * mines + (symbol == MINE)
            numbers = 2 * numbers + is_number(symbol)
        board.open[index] = hidden
        board.mines[index] = mines
        board.clues[index] = board.stirred[index] = numbers
        board.open_count += size_of(hidden)
        board.mines_left -= size_of(mines)


cdef inline void clear_board(Board* board, int total) noexcept nogil:
    write_blank(&board.shape, board.symbols)
    read_symbols(board, total)
