# Computes a key that two boards share exactly when a symmetry maps one to the other.
#
# The key is the hash of a canonical form. As in graph canonisation, the form is found by colour refinement
# and individualisation:
#
# 1. Repeatedly colour each line (row or column), box and digit by the colours that its clues touch.
#    A colour is a hash that depends on no numbering, so equivalent boards get the same colours.
# 2. Once all lines with clues have different colours, sort the lines by colour and hash the board.
#    Nearly every puzzle gets there in two rounds.
# 3. If some lines still share a colour, give each of them in turn a colour of its own, and go back to 1.
#
# Of all the sorted boards that this reaches, the one with the smallest hash is the canonical form.

from libc.stdint cimport INT64_MAX, UINT64_MAX, int64_t, uint8_t, uint64_t
from libc.string cimport memset

from gridmill_kernels.core.buffers cimport address_of
from gridmill_kernels.core.random cimport mix
from gridmill_kernels.core.texts cimport Texts
from gridmill_kernels.sudoku.shape cimport BLANK, MAX_CELLS, MAX_SIDE, Place, Shape

import numpy as np


cdef enum:
    MAX_LINES = 2 * MAX_SIDE  # the rows, then the columns
    IDLE_ROUNDS = 2  # a new difference between digits can take a round to reach the lines
    TICKS_PER_CLUE = 3  # in one round
    TICKS_PER_LINE = 10

# Starting colours. They are arbitrary, but must differ from each other.
cdef enum:
    ROW_COLOUR = 1
    COLUMN_COLOUR = 2
    BOX_COLOUR = 3
    DIGIT_COLOUR = 4
    INDIVIDUALISED = 5

cdef struct Clue:
    uint8_t row
    uint8_t column  # as a line number, so `side` is added
    uint8_t box
    uint8_t digit

cdef struct Clues:
    const Shape* shape
    int count
    Clue clues[MAX_CELLS]
    int line_count
    uint8_t lines[MAX_LINES]  # the lines that hold a clue; the others are interchangeable
    int64_t ticks

cdef struct Colours:
    uint64_t lines[MAX_LINES]
    uint64_t groups[MAX_LINES]  # the colour of each line's band or stack
    uint64_t boxes[MAX_SIDE]
    uint64_t digits[MAX_SIDE]


cdef int64_t key_of(const Shape* shape, const uint8_t* digits, int64_t* ticks) noexcept nogil:
    """Returns the board's key, and adds the work done to `ticks`.

    A full or symmetric board takes hundreds of times as long as a typical puzzle.
    """
    cdef Clues board
    cdef Colours colours
    cdef uint64_t smallest
    cdef int index
    list_clues(&board, shape, digits)
    for index in range(shape.side):
        colours.lines[index] = mix(ROW_COLOUR)
        colours.lines[shape.side + index] = mix(ROW_COLOUR if is_square(shape) else COLUMN_COLOUR)
        colours.boxes[index] = mix(BOX_COLOUR)
        colours.digits[index] = mix(DIGIT_COLOUR)
    if refine(&board, &colours):
        smallest = sorted_hash(&board, &colours)
    else:
        smallest = smallest_hash(&board, &colours)
    ticks[0] += board.ticks
    # The minimum of many hashes tends to be small, so it is mixed again to spread the keys evenly.
    return <int64_t>mix(smallest ^ mix(shape.height << 8 | shape.width))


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


cdef uint64_t smallest_hash(Clues* board, const Colours* colours) noexcept nogil:
    """The smallest `sorted_hash` over all ways to break the ties in a refined colouring."""
    cdef uint64_t explored[MAX_LINES]
    cdef uint64_t tied = commonest_colour(board, colours), smallest = UINT64_MAX
    cdef int index, count = 0
    cdef Colours branch
    for index in range(board.line_count):
        if colours.lines[board.lines[index]] != tied:
            continue
        branch = colours[0]
        if individualise(board, &branch, index):
            smallest = min(smallest, sorted_hash(board, &branch))
            continue
        # If two branches have the same fingerprint, a symmetry of the board maps one to the other, and they
        # reach the same hashes. Skipping the second keeps a board with billions of symmetries cheap.
        explored[count] = fingerprint(board, branch)
        if not contains(explored, count, explored[count]):
            count += 1
            smallest = min(smallest, smallest_hash(board, &branch))
    return smallest


cdef uint64_t fingerprint(Clues* board, Colours colours) noexcept nogil:
    """Breaks each tie the first way. Returns the `sorted_hash` plus the colours, which encode the path."""
    cdef uint64_t tied, total
    cdef int index
    while True:
        tied, index = commonest_colour(board, &colours), 0
        while colours.lines[board.lines[index]] != tied:
            index += 1
        if individualise(board, &colours, index):
            break
    total = sorted_hash(board, &colours)
    for index in range(board.line_count):
        total += colours.lines[board.lines[index]]
    return total


cdef inline bint individualise(Clues* board, Colours* colours, int index) noexcept nogil:
    """Gives one line a colour of its own, and returns the result of `refine`."""
    colours.lines[board.lines[index]] = mix(colours.lines[board.lines[index]] + INDIVIDUALISED)
    return refine(board, colours)


cdef inline bint contains(const uint64_t* values, int count, uint64_t value) noexcept nogil:
    cdef int index
    cdef bint found = False
    for index in range(count):
        found |= values[index] == value
    return found


cdef bint refine(Clues* board, Colours* colours) noexcept nogil:
    """Recolours until no colour class splits. Returns True if all lines with clues then differ."""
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
    """Colours each band (or stack) from its lines, and mixes that colour back into the lines."""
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
        classes += not contains(earlier, index, earlier[index])
    return classes


cdef uint64_t commonest_colour(const Clues* board, const Colours* colours) noexcept nogil:
    """The colour of the largest class, which splits best. In a full grid, rows and columns take turns."""
    cdef uint64_t colour, best = 0
    cdef int index, other, size, largest = 0
    for index in range(board.line_count):
        colour, size = colours.lines[board.lines[index]], 0
        for other in range(board.line_count):
            size += colours.lines[board.lines[other]] == colour
        if size > largest or (size == largest and colour < best):
            best, largest = colour, size
    return best


cdef uint64_t sorted_hash(const Clues* board, const Colours* colours) noexcept nogil:
    """The hash of the board with its lines sorted by colour."""
    cdef uint8_t ranks[MAX_LINES]
    cdef int side = board.shape.side
    rank_lines(colours, ranks, 0, side)
    rank_lines(colours, ranks, side, 2 * side)
    if is_square(board.shape):
        return min(hash_clues(board, ranks, side, 1), hash_clues(board, ranks, 1, side))
    return hash_clues(board, ranks, side, 1)


cdef void rank_lines(const Colours* colours, uint8_t* ranks, int first, int end) noexcept nogil:
    cdef int line, other, rank
    for line in range(first, end):
        rank = 0
        for other in range(first, end):
            rank += (colours.groups[other] < colours.groups[line]) | (
                (colours.groups[other] == colours.groups[line]) & (colours.lines[other] < colours.lines[line])
            )
        ranks[line] = rank


cdef uint64_t hash_clues(const Clues* board, const uint8_t* ranks, int down, int across) noexcept nogil:
    """Hashes each digit's set of cells and adds the hashes, so the digits' labels do not matter."""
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
    """The keys of the first boards, as many as `budget` ticks allow but at least one. A non-board gets 0."""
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
