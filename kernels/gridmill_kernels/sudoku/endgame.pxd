# The general solver's endgame: a faster search, with naked singles only, for the last few open cells.
#
# The open cells of a board of any shape are renumbered, so that a set of them fits in one word:
#
#                      open cell  0 1 2 3 4 ...
#     places[digit 0]             1 0 0 1 0         Adding these up, column by column, finds every
#     places[digit 1]             1 1 0 0 1         naked single at once, and a move is one AND
#     places[digit 2]             0 0 1 1 1         with the cell's peers.
#
# It matters because nearly all nodes of an enumeration are this close to a leaf.

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from gridmill_kernels.core.bits cimport BitScan, lowest, next_member, pop_lowest, scan_of, size_of, words_for
from gridmill_kernels.sudoku.shape cimport MAX_SIDE, Place, Shape, symbol_of


cdef enum:
    ENDGAME_CELLS = 48  # a word holds 64, but with more cells a contradiction can stay hidden very long


cdef struct Endgame:
    uint64_t open
    uint64_t most_constrained  # one or more of the open cells with the fewest candidates
    uint64_t places[MAX_SIDE]
    uint64_t peers[ENDGAME_CELLS]
    uint16_t cells[ENDGAME_CELLS]  # each open cell's index on the board


cdef inline uint32_t candidates_at(const Shape* shape, const Endgame* endgame, int index) noexcept nogil:
    cdef uint32_t candidates = 0
    cdef int digit
    for digit in range(shape.side):
        candidates |= (endgame.places[digit] >> index & 1) << digit
    return candidates


cdef inline void begin_endgame(
    const Shape* shape, Endgame* endgame, const uint64_t* open_cells, const uint32_t* candidates
) noexcept nogil:
    """For each cell of a propagated board, `candidates` has a word and `open_cells` has a bit."""
    cdef uint64_t[MAX_SIDE] in_row, in_column, in_box
    cdef BitScan scan = scan_of(open_cells, words_for(shape.cells))
    cdef int index, cell = 0, count = 0
    cdef uint64_t member
    cdef uint32_t digits
    cdef Place place
    memset(endgame, 0, sizeof(Endgame))
    for index in range(shape.side):
        in_row[index] = in_column[index] = in_box[index] = 0
    while next_member(&scan, &cell):
        place, digits, member = shape.places[cell], candidates[cell], <uint64_t>1 << count
        in_row[place.row] |= member
        in_column[place.column] |= member
        in_box[place.box] |= member
        while digits:
            index = pop_lowest(&digits)
            endgame.places[index] |= member
        endgame.open |= member
        endgame.cells[count] = cell
        count += 1
    for index in range(count):
        place = shape.places[endgame.cells[index]]
        endgame.peers[index] = in_row[place.row] | in_column[place.column] | in_box[place.box]
    endgame.most_constrained = fewest_candidates(shape, endgame)


cdef inline bint make_endgame_move(
    const Shape* shape, Endgame* endgame, uint8_t* symbols, int index, int digit
) noexcept nogil:
    """Makes a move and the naked singles that follow, and writes their symbols. False on a contradiction."""
    fill(endgame, symbols, index, digit)
    if shape.side == 9:  # a constant lets the compiler unroll the loops over digits
        return fill_naked_singles(shape, 9, endgame, symbols)
    return fill_naked_singles(shape, shape.side, endgame, symbols)


cdef inline bint fill_naked_singles(
    const Shape* shape, int side, Endgame* endgame, uint8_t* symbols
) noexcept nogil:
    cdef uint64_t once, twice, thrice, singles, found
    cdef uint32_t digits
    cdef int digit
    while endgame.open:
        once = twice = thrice = 0
        for digit in range(side):
            thrice |= twice & endgame.places[digit]
            twice |= once & endgame.places[digit]
            once |= endgame.places[digit]
        if endgame.open & ~once:
            return False
        singles = endgame.open & ~twice
        if singles == 0:
            endgame.most_constrained = endgame.open & ~thrice or fewest_candidates(shape, endgame)
            break
        digits = 0
        for digit in range(side):
            digits |= ((endgame.places[digit] & singles) != 0) << digit
        while digits:
            digit = pop_lowest(&digits)
            found = endgame.places[digit] & singles
            while found:
                fill(endgame, symbols, lowest(found), digit)
                found &= endgame.places[digit]
    return True


cdef inline void fill(Endgame* endgame, uint8_t* symbols, int index, int digit) noexcept nogil:
    endgame.open &= ~(<uint64_t>1 << index)
    endgame.places[digit] &= ~endgame.peers[index]
    symbols[endgame.cells[index]] = symbol_of(digit)


cdef inline uint64_t fewest_candidates(const Shape* shape, const Endgame* endgame) noexcept nogil:
    cdef uint64_t unseen = endgame.open, best = 0
    cdef int index, size, fewest = MAX_SIDE + 1
    while unseen and fewest > 2:
        index = pop_lowest(&unseen)
        size = size_of(candidates_at(shape, endgame, index))
        if size < fewest:
            best, fewest = <uint64_t>1 << index, size
    return best
