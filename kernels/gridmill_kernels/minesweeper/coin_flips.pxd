# A *coin flip* is two sets of cells, heads and tails, of which one holds mines and the other none, and which
# no number can ever tell apart. It costs half the games whenever it is played, so it is best played first:
# then its numbers are of use, and a guess elsewhere that would have been as risky may be spared.
#
#     * h t *        The *witnesses* touch more of one set than of the other.
#     * . . *        If they are all mines, here or in some layouts, the flip is certain or possible.

from libc.stdint cimport uint64_t

from gridmill_kernels.core.bits cimport pop_lowest, size_of
from gridmill_kernels.minesweeper.board cimport Board, are_close, around, is_number, need_of, next_to
from gridmill_kernels.minesweeper.planes cimport has


cdef enum:
    MOST_PAIRS = 8
    MOST_WITNESSES = 4  # that are still open


cdef struct CoinFlip:
    int pairs
    int cells[2 * MOST_PAIRS]  # heads at the even places, tails at the odd ones
    int witness_count
    int witnesses[MOST_WITNESSES]  # those that are still open


cdef inline bint holds(const int* cells, int count, int cell) noexcept nogil:
    cdef int index
    for index in range(count):
        if cells[index] == cell:
            return True
    return False


cdef inline bint find_witnesses(const Board* board, CoinFlip* flip, int most) noexcept nogil:
    """False if one of them is a number, or over `most` are open. No safe cell may be waiting."""
    cdef int index, other, row, column, cell, balance
    flip.witness_count = 0
    for index in range(2 * flip.pairs):
        for row in range(-1, 2):
            for column in range(-1, 2):
                cell = flip.cells[index] + row * board.shape.stride + column
                if not 0 <= cell < board.shape.length:
                    continue
                if not (has(board.open, cell) or is_number(board.symbols[cell])):
                    continue
                if holds(flip.cells, 2 * flip.pairs, cell) or holds(flip.witnesses, flip.witness_count, cell):
                    continue
                balance = 0
                for other in range(2 * flip.pairs):
                    balance += are_close(&board.shape, cell, flip.cells[other]) * (1 if other & 1 else -1)
                if balance == 0:
                    continue
                if not has(board.open, cell) or flip.witness_count == most:
                    return False
                flip.witnesses[flip.witness_count] = cell
                flip.witness_count += 1
    return True


cdef inline bint pair_at(const Board* board, int cell, int step, CoinFlip* flip) noexcept nogil:
    """An open cell and the one `step` after it, if that is open."""
    flip.pairs = 1
    flip.cells[0], flip.cells[1] = cell, cell + step
    return has(board.open, cell + step)


cdef inline bint square_at(const Board* board, int cell, CoinFlip* flip) noexcept nogil:
    """The diagonals of the 2x2 square that starts at an open cell, if it is all open."""
    flip.pairs = 2
    flip.cells[0], flip.cells[1] = cell, cell + 1
    flip.cells[2], flip.cells[3] = cell + board.shape.stride + 1, cell + board.shape.stride
    return has(board.open, flip.cells[1]) & has(board.open, flip.cells[2]) & has(board.open, flip.cells[3])


cdef inline bint chain_at(const Board* board, int cell, CoinFlip* flip) noexcept nogil:
    """The cells tied to an open one by clues with one mine in two cells, if they are several even pairs."""
    cdef int sizes[2]
    cdef int done[2]
    cdef int side, clue, other
    cdef uint64_t clues, cells
    flip.cells[0] = cell
    sizes[0], sizes[1], done[0], done[1] = 1, 0, 0, 0
    while done[0] < sizes[0] or done[1] < sizes[1]:
        side = done[0] == sizes[0]
        cell = flip.cells[2 * done[side] + side]
        done[side] += 1
        clues = around(board, board.clues, cell)
        while clues:
            clue = next_to(board, cell, pop_lowest(&clues))
            cells = around(board, board.open, clue)
            if size_of(cells) != 2 or need_of(board, clue) != 1:
                continue
            other = next_to(board, clue, pop_lowest(&cells))
            other = next_to(board, clue, pop_lowest(&cells)) if other == cell else other
            if not is_on_side(flip, 1 - side, sizes[1 - side], other):
                if sizes[1 - side] == MOST_PAIRS:
                    return False
                flip.cells[2 * sizes[1 - side] + 1 - side] = other
                sizes[1 - side] += 1
    flip.pairs = sizes[0]
    return sizes[0] == sizes[1]


cdef inline bint is_on_side(const CoinFlip* flip, int side, int size, int cell) noexcept nogil:
    cdef int index
    for index in range(size):
        if flip.cells[2 * index + side] == cell:
            return True
    return False
