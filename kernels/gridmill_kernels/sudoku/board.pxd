# The general solver's board: setting it up, making moves, and propagating singles.
#
# A board of any shape is stored as an exact cover problem. A *move* puts a digit in a cell. There are four
# kinds of constraint, side * side of each, and exactly one move must satisfy each constraint. A constraint is
# a bitset of the moves that can still satisfy it, so a move is one bit in each of four words:
#
#     constraint                  index                                 bits
#     a cell needs a digit        cell                                  digits
#     a row needs the digit       cells     + digit * side + row        columns
#     a column needs the digit    cells * 2 + digit * side + column     rows
#     a box needs the digit       cells * 3 + digit * side + box        slots
#
# Naked and hidden singles are then the same rule: if a constraint has only one move left, make that move.
#
# In memory, a Board is followed by a symbol for each cell, then by its 4 * cells constraints. Once few cells
# are open, an Endgame overwrites the constraints.

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from gridmill_kernels.core.arena cimport aligned
from gridmill_kernels.core.bits cimport add_member, at_most_one, bit, lowest, pop_lowest, remove_member
from gridmill_kernels.sudoku.endgame cimport Endgame
from gridmill_kernels.sudoku.shape cimport BLANK, MAX_CELLS, MAX_SIDE, Place, Shape, symbol_of


cdef enum:
    SATISFIED = 0x70000000  # marks a constraint; it has three bits, so it never looks like a single or a pair


cdef struct Board:
    uint64_t open_cells[(MAX_CELLS + 63) >> 6]
    int open_count  # not updated in the endgame
    bint in_endgame


cdef struct Move:
    int cell
    int digit


# The constraints that have one move left, or none. Each is queued at most twice.
cdef struct Queue:
    int count
    uint16_t constraints[8 * MAX_CELLS + 1]


cdef inline size_t board_size(const Shape* shape) noexcept nogil:
    return aligned(sizeof(Board) + shape.cells) + max(4 * shape.cells * sizeof(uint32_t), sizeof(Endgame))


cdef inline uint8_t* symbols_of(const Board* board) noexcept nogil:
    return <uint8_t*>(board + 1)


cdef inline uint32_t* constraints_of(const Shape* shape, const Board* board) noexcept nogil:
    return <uint32_t*>(<char*>board + aligned(sizeof(Board) + shape.cells))


cdef inline Endgame* endgame_of(const Shape* shape, const Board* board) noexcept nogil:
    return <Endgame*>constraints_of(shape, board)


cdef inline Move move_of(const Shape* shape, int constraint, int member) noexcept nogil:
    """The move that bit `member` of a constraint stands for."""
    cdef int kind = (
        (constraint >= shape.cells) + (constraint >= 2 * shape.cells) + (constraint >= 3 * shape.cells)
    )
    # digit * side + house has the same form as a cell's index, so `places` can split it without dividing.
    cdef const Place* parts = &shape.places[constraint - kind * shape.cells]
    if kind == 0:
        return Move(constraint, member)
    if kind == 1:
        return Move(parts.column * shape.side + member, parts.row)
    if kind == 2:
        return Move(member * shape.side + parts.column, parts.row)
    return Move(shape.box_cells[parts.column][member], parts.row)


cdef inline int clear_bit(
    uint32_t* constraints, int constraint, int member, uint16_t* queue, int count
) noexcept nogil:
    """Clears one bit of a constraint, queues it if at most one is left, and returns the queue's length."""
    constraints[constraint] &= ~bit(member)
    queue[count] = constraint
    return count + at_most_one(constraints[constraint])


cdef inline void rule_out(
    const Shape* shape, Board* board, Queue* queue, int cell, int digit
) noexcept nogil:
    """Removes a move that is still possible from its four constraints."""
    cdef uint32_t* constraints = constraints_of(shape, board)
    cdef Place place = shape.places[cell]
    cdef int cells = shape.cells, offset = digit * shape.side, count = queue.count
    count = clear_bit(constraints, cell, digit, queue.constraints, count)
    count = clear_bit(constraints, cells + offset + place.row, place.column, queue.constraints, count)
    count = clear_bit(constraints, 2 * cells + offset + place.column, place.row, queue.constraints, count)
    queue.count = clear_bit(constraints, 3 * cells + offset + place.box, place.slot, queue.constraints, count)


cdef inline bint set_up(
    const Shape* shape, Board* board, Queue* queue, const uint8_t* givens
) noexcept nogil:
    """Fills in the board from the givens and queues its singles. Returns False if two givens conflict."""
    cdef uint32_t[MAX_SIDE] in_row, in_column, in_box
    cdef uint32_t* constraints = constraints_of(shape, board)
    cdef uint32_t* rows = constraints + shape.cells
    cdef uint32_t* columns = rows + shape.cells
    cdef uint32_t* boxes = columns + shape.cells
    cdef uint32_t digits, clashes = 0
    cdef int cell, offset, constraint
    cdef Place place
    memset(board, 0, board_size(shape))
    for offset in range(shape.side):
        in_row[offset] = in_column[offset] = in_box[offset] = 0

    for cell in range(shape.cells):
        if givens[cell] != BLANK:
            place, digits, offset = shape.places[cell], bit(givens[cell]), givens[cell] * shape.side
            clashes |= digits & (in_row[place.row] | in_column[place.column] | in_box[place.box])
            in_row[place.row] |= digits
            in_column[place.column] |= digits
            in_box[place.box] |= digits
            constraints[cell] = SATISFIED
            rows[offset + place.row] = columns[offset + place.column] = boxes[offset + place.box] = SATISFIED
            symbols_of(board)[cell] = symbol_of(givens[cell])

    for cell in range(shape.cells):
        if givens[cell] == BLANK:
            place = shape.places[cell]
            digits = shape.all_digits & ~(in_row[place.row] | in_column[place.column] | in_box[place.box])
            constraints[cell] = digits
            add_member(board.open_cells, cell)
            board.open_count += 1
            while digits:
                offset = pop_lowest(&digits) * shape.side
                rows[offset + place.row] |= bit(place.column)
                columns[offset + place.column] |= bit(place.row)
                boxes[offset + place.box] |= bit(place.slot)

    queue.count = 0
    for constraint in range(4 * shape.cells):
        queue.constraints[queue.count] = constraint
        queue.count += at_most_one(constraints[constraint])
    return clashes == 0


cdef inline uint32_t satisfy(uint32_t* constraint, int member) noexcept nogil:
    """Marks a constraint as satisfied by one of its moves, and returns its other moves."""
    cdef uint32_t others = constraint[0] & ~bit(member)
    constraint[0] = SATISFIED
    return others


cdef inline void make_move(const Shape* shape, Board* board, Queue* queue, Move move) noexcept nogil:
    cdef uint32_t* constraints = constraints_of(shape, board)
    cdef uint32_t* by_digit = constraints + move.digit * shape.side
    cdef Place place = shape.places[move.cell]
    cdef int cells = shape.cells, side = shape.side
    cdef uint32_t digits = satisfy(constraints + move.cell, move.digit)
    cdef uint32_t columns = (
        satisfy(by_digit + cells + place.row, place.column) & ~shape.stack_columns[place.stack]
    )
    cdef uint32_t rows = (
        satisfy(by_digit + 2 * cells + place.column, place.row) & ~shape.band_rows[place.band]
    )
    cdef uint32_t slots = satisfy(by_digit + 3 * cells + place.box, place.slot)
    while digits:
        rule_out(shape, board, queue, move.cell, pop_lowest(&digits))
    while columns:
        rule_out(shape, board, queue, place.row * side + pop_lowest(&columns), move.digit)
    while rows:
        rule_out(shape, board, queue, pop_lowest(&rows) * side + place.column, move.digit)
    while slots:
        rule_out(shape, board, queue, shape.box_cells[place.box][pop_lowest(&slots)], move.digit)
    symbols_of(board)[move.cell] = symbol_of(move.digit)
    remove_member(board.open_cells, move.cell)
    board.open_count -= 1


cdef inline bint propagate_singles(const Shape* shape, Board* board, Queue* queue) noexcept nogil:
    """Makes forced moves until the queue is empty. Returns False if a constraint has no move left."""
    cdef uint32_t* constraints = constraints_of(shape, board)
    cdef int constraint, done = 0
    while done < queue.count and board.open_count:
        constraint = queue.constraints[done]
        done += 1
        if constraints[constraint] == 0:
            return False
        if constraints[constraint] != SATISFIED:
            make_move(shape, board, queue, move_of(shape, constraint, lowest(constraints[constraint])))
    queue.count = 0
    return True
