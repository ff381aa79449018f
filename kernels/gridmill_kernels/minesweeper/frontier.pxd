# Groups the unknown cells for counting. Cells that touch the same clues are interchangeable, and form a
# *box*. Boxes connected through clues form a *part*. Cells that touch no clue are *floating*.
#
#     a a b c c .
#     a 1 b 2 c .        one part of three boxes, and three floating cells
#     a a b c c .

from libc.stdint cimport uint64_t

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport lowest, pop_lowest, remove_member, size_of
from gridmill_kernels.minesweeper.bitboards cimport count_members, has
from gridmill_kernels.minesweeper.board cimport Board, around, mines_needed, neighbour_at, take_bitboard


# The odds of one cell of a box, or of one floating cell. The flags are exact even where the chance is
# rounded.
cdef struct Odds:
    double chance
    bint may_be_mine, may_be_safe


cdef struct Box:
    int size, clue_count
    int cells[8]
    int clues[8]  # indexes within the part
    Odds odds


cdef struct Clue:
    int cell
    int need  # mines still to place in its boxes that are not fixed
    int capacity  # cells in those boxes
    int box_count
    int boxes[8]  # indexes within the part


cdef struct Part:
    Box* boxes
    Clue* clues
    int box_count, clue_count


cdef struct Frontier:
    Box* boxes
    int box_count
    uint64_t* floating  # valid once `next_part` has returned False
    int floating_count
    Odds floating_odds
    Clue* clues  # of the latest part
    uint64_t* unseen  # clues that are not in a part yet
    int first_unseen_word
    int* clue_at  # by cell: the clue's index within its part


cdef inline bint begin_frontier(Frontier* frontier, const Board* board, Arena arena) noexcept nogil:
    """Prepares for `next_part`; False if the arena is full. Run `apply_singles` first."""
    cdef int clues = count_members(board.clues, board.shape.words)
    frontier.boxes = <Box*>arena.take(min(board.unknown_count, 8 * clues) * sizeof(Box))
    frontier.clues = <Clue*>arena.take(clues * sizeof(Clue))
    frontier.clue_at = <int*>arena.take(board.shape.length * sizeof(int))
    frontier.floating = take_bitboard(arena, &board.shape, board.unknown)
    frontier.unseen = take_bitboard(arena, &board.shape, board.clues)
    frontier.floating_count = board.unknown_count
    frontier.box_count = frontier.first_unseen_word = 0
    return frontier.boxes and frontier.clues and frontier.clue_at and frontier.floating and frontier.unseen


cdef inline bint next_part(Frontier* frontier, const Board* board, Part* part) noexcept nogil:
    """Collects the next part, breadth first. False if none is left."""
    cdef int index = frontier.first_unseen_word
    while index < board.shape.words and frontier.unseen[index] == 0:
        index += 1
    if index == board.shape.words:
        return False
    frontier.first_unseen_word = index
    part[0] = Part(frontier.boxes + frontier.box_count, frontier.clues, 0, 0)
    index_of_clue(frontier, board, part, 64 * index + lowest(frontier.unseen[index]))
    index = 0
    while index < part.clue_count:
        add_boxes_around(frontier, board, part, part.clues[index].cell)
        index += 1
    frontier.box_count += part.box_count
    return True


cdef inline int index_of_clue(Frontier* frontier, const Board* board, Part* part, int cell) noexcept nogil:
    """The index of the clue at `cell` within the part. Adds the clue if it is new."""
    cdef Clue* clue = &part.clues[part.clue_count]
    if has(frontier.unseen, cell):
        remove_member(frontier.unseen, cell)
        clue.cell = cell
        clue.need = mines_needed(board, cell)
        clue.capacity = size_of(around(board, board.unknown, cell))
        clue.box_count = 0
        frontier.clue_at[cell] = part.clue_count
        part.clue_count += 1
    return frontier.clue_at[cell]


cdef inline void add_boxes_around(
    Frontier* frontier, const Board* board, Part* part, int middle
) noexcept nogil:
    """Creates boxes for those neighbours of the clue at `middle` that are not in a box yet."""
    cdef uint64_t signatures[8]  # each new box's clues, in the 5x5 window
    cdef uint64_t touched, cells = around(board, frontier.floating, middle)
    cdef int place, cell, index, first = part.box_count
    cdef Box* box
    while cells:
        place = pop_lowest(&cells)
        cell = neighbour_at(board, middle, place)
        touched = around(board, board.clues, cell)
        index = first
        while index < part.box_count and signatures[index - first] != touched << place:
            index += 1
        if index == part.box_count:
            signatures[index - first] = touched << place
            add_box(frontier, board, part, cell, touched)
        box = &part.boxes[index]
        box.cells[box.size] = cell
        box.size += 1
        remove_member(frontier.floating, cell)
        frontier.floating_count -= 1


cdef inline void add_box(
    Frontier* frontier, const Board* board, Part* part, int cell, uint64_t touched
) noexcept nogil:
    cdef Box* box = &part.boxes[part.box_count]
    cdef Clue* clue
    box.size = box.clue_count = 0
    while touched:
        box.clues[box.clue_count] = index_of_clue(
            frontier, board, part, neighbour_at(board, cell, pop_lowest(&touched))
        )
        clue = &part.clues[box.clues[box.clue_count]]
        clue.boxes[clue.box_count] = part.box_count
        clue.box_count += 1
        box.clue_count += 1
    part.box_count += 1
