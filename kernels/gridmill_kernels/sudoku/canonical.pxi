# A key that two boards share exactly when a symmetry maps one to the other.
#
# It hashes a canonical form, found as graph canonisers find theirs, by refinement and individualisation:
#
# 1. Colour every line (row or column), box and digit by the colours that its clues touch, again and again.
#    A colour is a hash, and depends on no numbering, so equivalent boards get the same colours.
# 2. Once the lines that hold clues all differ in colour, sorting by colour puts the board in a standard
#    position. Nearly every puzzle gets there in two rounds.
# 3. Otherwise single out each line of one tied class in turn, and go on from 1.
#
# The canonical form is the standard position, of all those reached, that has the smallest hash.

from libc.stdint cimport INT64_MAX, UINT64_MAX, int64_t, uint8_t, uint64_t
from libc.string cimport memset

from gridmill_kernels.core.buffers cimport address_of
from gridmill_kernels.core.random cimport mix
from gridmill_kernels.core.texts cimport Texts
from gridmill_kernels.sudoku.shape cimport BLANK, MAX_CELLS, MAX_SIDE, Place, Shape

import numpy as np


cdef enum:
    MAX_LINES = 2 * MAX_SIDE  # the rows, then the columns
    IDLE_ROUNDS = 2  # a split can take a round to pass from the digits to the lines
    TICKS_PER_CLUE = 3  # in one round
    TICKS_PER_LINE = 10

# Arbitrary, and different, so that no two kinds of thing start with one colour.
cdef enum:
    ROW_COLOUR = 1
    COLUMN_COLOUR = 2
    BOX_COLOUR = 3
    DIGIT_COLOUR = 4
    SINGLED_OUT = 5

cdef struct Clue:
    uint8_t row
    uint8_t column  # as a line
    uint8_t box
    uint8_t digit

cdef struct Clues:
    const Shape* shape
    int count
    Clue clues[MAX_CELLS]
    int line_count
    uint8_t lines[MAX_LINES]  # those that hold a clue; the others are interchangeable
    int64_t ticks

cdef struct Colours:
    uint64_t lines[MAX_LINES]
    uint64_t groups[MAX_LINES]  # of each line's band or stack
    uint64_t boxes[MAX_SIDE]
    uint64_t digits[MAX_SIDE]


cdef int64_t key_of(const Shape* shape, const uint8_t* digits, int64_t* ticks) noexcept nogil:
    """Adds its work to `ticks`: a full or a symmetric board takes hundreds of times as long as a puzzle."""
    cdef Clues board
    cdef Colours colours
    cdef uint64_t least
    cdef int index
    list_clues(&board, shape, digits)
    for index in range(shape.side):
        colours.lines[index] = mix(ROW_COLOUR)
        colours.lines[shape.side + index] = mix(ROW_COLOUR if is_square(shape) else COLUMN_COLOUR)
        colours.boxes[index] = mix(BOX_COLOUR)
        colours.digits[index] = mix(DIGIT_COLOUR)
    if refine(&board, &colours):
        least = standard_position(&board, &colours)
    else:
        least = least_position(&board, &colours)
    ticks[0] += board.ticks
    # The least of many hashes is small; mixing spreads the keys evenly again.
    return <int64_t>mix(least ^ mix(shape.height << 8 | shape.width))


cdef inline bint is_square(const Shape* shape) noexcept nogil:
    return shape.height == shape.width


cdef void list_clues(Clues* board, const Shape* shape, const uint8_t* digits) noexcept nogil:
    cdef uint64_t used = 0
    cdef int index, count = 0
    cdef Place place
    for index in range(shape.cells):
        place = shape.places[index]
        board.clues[count] = Clue(place.row, shape.side + place.column, place.box, digits[index])
        count += digits[index] != BLANK
    for index in range(count):
        used |= <uint64_t>1 << board.clues[index].row | <uint64_t>1 << board.clues[index].column
    board.shape = shape
    board.count = count
    board.line_count = board.ticks = 0
    for index in range(2 * shape.side):
        board.lines[board.line_count] = index
        board.line_count += used >> index & 1


cdef uint64_t least_position(Clues* board, const Colours* colours) noexcept nogil:
    """The least standard position below a refined colouring that still has ties."""
    cdef uint64_t explored[MAX_LINES]
    cdef uint64_t tied = commonest_colour(board, colours), least = UINT64_MAX
    cdef int index, count = 0
    cdef Colours branch
    for index in range(board.line_count):
        if colours.lines[board.lines[index]] != tied:
            continue
        branch = colours[0]
        if single_out(board, &branch, index):
            least = min(least, standard_position(board, &branch))
            continue
        # Branches with equal fingerprints are images of each other under a symmetry of the board itself,
        # and reach the same positions. Skipping them keeps a board with billions of symmetries cheap.
        explored[count] = fingerprint(board, branch)
        if not holds(explored, count, explored[count]):
            count += 1
            least = min(least, least_position(board, &branch))
    return least


cdef uint64_t fingerprint(Clues* board, Colours colours) noexcept nogil:
    """The first standard position below a colouring, with its colours, which tell how it was reached."""
    cdef uint64_t tied, total
    cdef int index
    while True:
        tied, index = commonest_colour(board, &colours), 0
        while colours.lines[board.lines[index]] != tied:
            index += 1
        if single_out(board, &colours, index):
            break
    total = standard_position(board, &colours)
    for index in range(board.line_count):
        total += colours.lines[board.lines[index]]
    return total


cdef inline bint single_out(Clues* board, Colours* colours, int index) noexcept nogil:
    """Gives one line a colour of its own, and refines."""
    colours.lines[board.lines[index]] = mix(colours.lines[board.lines[index]] + SINGLED_OUT)
    return refine(board, colours)


cdef inline bint holds(const uint64_t* values, int count, uint64_t value) noexcept nogil:
    cdef int index
    cdef bint found = False
    for index in range(count):
        found |= values[index] == value
    return found


cdef bint refine(Clues* board, Colours* colours) noexcept nogil:
    """Recolours until nothing more splits. True if the lines with clues then all differ."""
    cdef int classes = 0, before, idle = 0
    recolour(board, colours)
    while classes < board.line_count and idle < IDLE_ROUNDS:
        recolour(board, colours)
        before, classes = classes, count_classes(board, colours)
        idle = 0 if classes > before else idle + 1
    return classes == board.line_count


cdef void recolour(Clues* board, Colours* colours) noexcept nogil:
    cdef const Shape* shape = board.shape
    cdef uint64_t touched[MAX_CELLS]
    cdef int index
    cdef Clue clue
    board.ticks += TICKS_PER_CLUE * board.count + TICKS_PER_LINE * 2 * shape.side
    for index in range(board.count):
        clue = board.clues[index]
        touched[index] = mix(
            colours.lines[clue.row] + colours.lines[clue.column]
            + 3 * colours.boxes[clue.box] + 5 * colours.digits[clue.digit]
        )
    for index in range(board.count):
        clue = board.clues[index]
        colours.lines[clue.row] += touched[index]
        colours.lines[clue.column] += touched[index]
        colours.boxes[clue.box] += touched[index]
        colours.digits[clue.digit] += touched[index]
    colour_groups(colours, 0, shape.width, shape.height)
    colour_groups(colours, shape.side, shape.height, shape.width)


cdef inline void colour_groups(Colours* colours, int first, int groups, int group_size) noexcept nogil:
    """Gives each band, or stack, a colour from its lines, and passes it back to them."""
    cdef int line
    cdef uint64_t colour
    for _ in range(groups):
        colour = 0
        for line in range(first, first + group_size):
            colour += mix(colours.lines[line])
        for line in range(first, first + group_size):
            colours.groups[line] = colour
            colours.lines[line] = mix(colours.lines[line] ^ colour)
        first += group_size


cdef int count_classes(const Clues* board, const Colours* colours) noexcept nogil:
    cdef uint64_t earlier[MAX_LINES]
    cdef int index, classes = 0
    for index in range(board.line_count):
        earlier[index] = colours.lines[board.lines[index]]
        classes += not holds(earlier, index, earlier[index])
    return classes


cdef uint64_t commonest_colour(const Clues* board, const Colours* colours) noexcept nogil:
    """The largest class splits the most: in a full grid it alternates between rows and columns."""
    cdef uint64_t colour, best = 0
    cdef int index, other, size, largest = 0
    for index in range(board.line_count):
        colour, size = colours.lines[board.lines[index]], 0
        for other in range(board.line_count):
            size += colours.lines[board.lines[other]] == colour
        if size > largest or (size == largest and colour < best):
            best, largest = colour, size
    return best


cdef uint64_t standard_position(const Clues* board, const Colours* colours) noexcept nogil:
    """The hash of the board with its lines sorted by colour."""
    cdef uint8_t ranks[MAX_LINES]
    cdef int side = board.shape.side
    rank_lines(colours, ranks, 0, side)
    rank_lines(colours, ranks, side, 2 * side)
    if is_square(board.shape):
        return min(hash_position(board, ranks, side, 1), hash_position(board, ranks, 1, side))
    return hash_position(board, ranks, side, 1)


cdef void rank_lines(const Colours* colours, uint8_t* ranks, int first, int end) noexcept nogil:
    cdef int line, other, rank
    for line in range(first, end):
        rank = 0
        for other in range(first, end):
            rank += (colours.groups[other] < colours.groups[line]) | (
                (colours.groups[other] == colours.groups[line]) & (colours.lines[other] < colours.lines[line])
            )
        ranks[line] = rank


cdef uint64_t hash_position(const Clues* board, const uint8_t* ranks, int down, int across) noexcept nogil:
    """Hashes the set of each digit's set of cells, which leaves the digits' names out."""
    cdef uint64_t cells_of[MAX_SIDE]
    cdef uint64_t total = 0
    cdef int index
    cdef Clue clue
    memset(cells_of, 0, sizeof(cells_of))
    for index in range(board.count):
        clue = board.clues[index]
        cells_of[clue.digit] += mix(1 + ranks[clue.row] * down + ranks[clue.column] * across)
    for index in range(board.shape.side):
        total += mix(cells_of[index])
    return total


def keys_of(Texts boards not None, int64_t budget=INT64_MAX):
    """The keys of as many boards as `budget` ticks allow, and at least one; 0 for what is not a board."""
    result = np.zeros(boards.count, np.int64)
    cdef int64_t* keys = <int64_t*>address_of(result)
    cdef uint8_t digits[MAX_CELLS]
    cdef const Shape* shape
    cdef Py_ssize_t done = 0
    cdef int64_t ticks = 0
    with nogil:
        while done < boards.count and ticks <= budget:
            shape = read_board(boards.text(done), boards.length(done), digits)
            if shape != NULL:
                keys[done] = key_of(shape, digits, &ticks)
            done += 1
    return result[:done]
