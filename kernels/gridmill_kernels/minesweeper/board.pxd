# What a player knows about a board: the revealed numbers, and what has been deduced from them.
#
# A *clue* is a revealed number. The *total* is the number of mines on the board, if it is given. To *settle*
# a cell is to record that it is a mine or safe. A *layout* is a placement of mines that fits all of this.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy, memset

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport (
    BitScan, add_member, next_member, pop_lowest, remove_member, scan_of, size_of, words_for,
)
from gridmill_kernels.minesweeper.bitboards cimport add_block, cell_at, window


cdef enum:
    MAX_SIDE = 255
    NO_TOTAL = -1
    BITBOARDS = 5
    ZERO = 48  # ASCII codes of the symbols 0 . M S /
    HIDDEN = 46
    MINE = 77
    SAFE = 83
    ROW_END = 47


cdef struct Shape:
    int height, width
    int stride  # width + 1, for the `/` that ends a row
    int length  # of the text, without the total
    int words  # of a bitboard, without its margins
    int margin  # empty words before and after a bitboard


cdef struct Board:
    Shape shape
    uint8_t* symbols
    uint64_t* unknown  # hidden, and not yet proved to be a mine or safe
    uint64_t* mines  # given or proved
    uint64_t* clues  # numbers that may still have unknown neighbours
    uint64_t* changed  # cells whose neighbourhood changed since `apply_singles` last ran
    uint64_t* pairs_pending  # clues that changed since `apply_pair` last checked them
    int* safe  # cells proved safe, for the player to click
    int safe_count
    int unknown_count
    bint has_total
    int mines_left  # among the unknown cells, if there is a total


cdef inline Shape shape_of(int height, int width) noexcept nogil:
    cdef int stride = width + 1, length = height * stride - 1
    return Shape(height, width, stride, length, words_for(length), words_for(2 * stride + 16))


cdef inline int nth_cell(const Shape* shape, int n) noexcept nogil:
    return n + n // shape.width


cdef inline bint are_close(const Shape* shape, int cell, int other) noexcept nogil:
    """Whether two cells touch, or are the same."""
    cdef int distance = max(cell - other, other - cell)
    return distance <= 1 or -1 <= distance - shape.stride <= 1


cdef inline bint is_number(uint8_t symbol) noexcept nogil:
    return <uint8_t>(symbol - ZERO) <= 8


cdef inline size_t bitboard_bytes(const Shape* shape) noexcept nogil:
    return (shape.words + 2 * shape.margin) * sizeof(uint64_t)


cdef inline uint64_t* take_bitboard(Arena arena, const Shape* shape, const uint64_t* source) noexcept nogil:
    """A copy of `source`, or an empty bitboard if that is NULL. Returns NULL if the arena is full."""
    cdef uint64_t* bitboard = <uint64_t*>arena.take(bitboard_bytes(shape))
    if bitboard == NULL:
        return NULL
    memset(bitboard, 0, bitboard_bytes(shape))
    if source != NULL:
        memcpy(bitboard + shape.margin, source, shape.words * sizeof(uint64_t))
    return bitboard + shape.margin


cdef inline bint take_board(Arena arena, Board* board, Shape shape) noexcept nogil:
    """Allocates a board; False if the arena is full.

    Its bitboards and symbols form one block, which starts one margin before `unknown`.
    """
    cdef uint64_t* block = <uint64_t*>arena.take(BITBOARDS * bitboard_bytes(&shape) + shape.length)
    cdef int step = shape.words + 2 * shape.margin
    board.safe = <int*>arena.take(shape.length * sizeof(int))
    if block == NULL or board.safe == NULL:
        return False
    board.shape = shape
    board.unknown = block + shape.margin
    board.mines = board.unknown + step
    board.clues = board.mines + step
    board.changed = board.clues + step
    board.pairs_pending = board.changed + step
    board.symbols = <uint8_t*>(block + BITBOARDS * step)
    return True


cdef inline void copy_board(Board* target, const Board* source) noexcept nogil:
    """Copies all but the list of safe cells."""
    cdef const Shape* shape = &source.shape
    memcpy(
        target.unknown - shape.margin, source.unknown - shape.margin,
        BITBOARDS * bitboard_bytes(shape) + shape.length,
    )
    target.safe_count = 0
    target.unknown_count = source.unknown_count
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


cdef inline uint64_t around(const Board* board, const uint64_t* bitboard, int cell) noexcept nogil:
    """The members of `bitboard` in the 3x3 window centred on `cell`."""
    return window(bitboard, cell, board.shape.stride, 1)


cdef inline int neighbour_at(const Board* board, int cell, int place) noexcept nogil:
    return cell_at(place, cell, board.shape.stride, 1)


cdef inline int mines_needed(const Board* board, int clue) noexcept nogil:
    """How many of a clue's unknown neighbours are mines."""
    return board.symbols[clue] - ZERO - size_of(around(board, board.mines, clue))


cdef inline void settle(Board* board, int cell, bint is_mine) noexcept nogil:
    """Records that an unknown cell is a mine, or that it is safe."""
    remove_member(board.unknown, cell)
    add_block(board.changed, cell, board.shape.stride)
    board.unknown_count -= 1
    if is_mine:
        add_member(board.mines, cell)
        board.mines_left -= 1
    else:
        board.safe[board.safe_count] = cell
        board.safe_count += 1


cdef inline void settle_window(
    Board* board, uint64_t cells, int middle, int radius, bint are_mines
) noexcept nogil:
    while cells:
        settle(board, cell_at(pop_lowest(&cells), middle, board.shape.stride, radius), are_mines)


cdef inline void settle_all(Board* board, const uint64_t* cells, bint are_mines) noexcept nogil:
    cdef BitScan scan = scan_of(cells, board.shape.words)
    cdef int cell = 0
    while next_member(&scan, &cell):
        settle(board, cell, are_mines)


cdef inline void show(Board* board, int cell, int number) noexcept nogil:
    """Reveals a number on a cell that is unknown or proved safe, or replaces the number that it shows."""
    board.unknown_count -= board.unknown[cell >> 6] >> (cell & 63) & 1
    remove_member(board.unknown, cell)
    board.symbols[cell] = ZERO + number
    add_member(board.clues, cell)
    add_block(board.changed, cell, board.shape.stride)


cdef inline void read_symbols(Board* board, int total) noexcept nogil:
    """Rebuilds the board's state from its symbols, discarding all deductions."""
    cdef int index, cell
    cdef uint64_t hidden, mines, numbers
    cdef uint8_t symbol
    memset(board.unknown - board.shape.margin, 0, BITBOARDS * bitboard_bytes(&board.shape))
    board.safe_count = board.unknown_count = 0
    board.has_total = total != NO_TOTAL
    board.mines_left = total
    for index in range(board.shape.words):
        hidden = mines = numbers = 0
        for cell in range(min(64 * index + 64, board.shape.length) - 1, 64 * index - 1, -1):
            symbol = board.symbols[cell]
            hidden = 2 * hidden + (symbol == HIDDEN)
            mines = 2 * mines + (symbol == MINE)
            numbers = 2 * numbers + is_number(symbol)
        board.unknown[index] = hidden
        board.mines[index] = mines
        board.clues[index] = board.changed[index] = numbers
        board.unknown_count += size_of(hidden)
        board.mines_left -= size_of(mines)


cdef inline void clear_board(Board* board, int total) noexcept nogil:
    write_blank(&board.shape, board.symbols)
    read_symbols(board, total)
