# Setting up a board, making moves, and following them with singles. board.pxd draws the layout.
#
# A board of any shape, as an exact cover. A *move* puts a digit in a cell. There are four kinds of
# *demand*, side * side of each, and every demand must be met by exactly one move. Each holds the moves
# that can still meet it as a bitset, so a move is one bit in four words:
#
#     demand                      index                                 bits
#     a cell needs a digit        cell                                  digits
#     a row needs the digit       cells     + digit * side + row        columns
#     a column needs the digit    cells * 2 + digit * side + column     rows
#     a box needs the digit       cells * 3 + digit * side + box        slots
#
# Naked and hidden singles are then one rule: make the move of a demand that has only one.
#
# In memory a Board is followed by a symbol for each cell, then by its 4 * cells demands. Once few cells
# are open, an Endgame takes the place of the demands.

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from gridmill_kernels.core.arena cimport aligned
from gridmill_kernels.core.bits cimport add_member, at_most_one, bit, lowest, pop_lowest, remove_member
from gridmill_kernels.sudoku.endgame cimport Endgame
from gridmill_kernels.sudoku.shape cimport BLANK, MAX_CELLS, MAX_SIDE, Place, Shape, symbol_of


cdef enum:
    MET = 0x70000000  # a demand that is met; three bits, so that it never looks like a single or a pair


cdef struct Board:
    uint64_t open_cells[(MAX_CELLS + 63) >> 6]
    int open_count  # until the endgame
    bint in_endgame


cdef struct Move:
    int cell
    int digit


# Demands that are down to one move, or none. Each gets there at most twice.
cdef struct Agenda:
    int count
    uint16_t demands[8 * MAX_CELLS + 1]


cdef inline size_t board_size(const Shape* shape) noexcept nogil:
    return aligned(sizeof(Board) + shape.cells) + max(4 * shape.cells * sizeof(uint32_t), sizeof(Endgame))


cdef inline uint8_t* symbols_of(const Board* board) noexcept nogil:
    return <uint8_t*>(board + 1)


cdef inline uint32_t* demands_of(const Shape* shape, const Board* board) noexcept nogil:
    return <uint32_t*>(<char*>board + aligned(sizeof(Board) + shape.cells))


cdef inline Endgame* endgame_of(const Shape* shape, const Board* board) noexcept nogil:
    return <Endgame*>demands_of(shape, board)


cdef inline Move move_of(const Shape* shape, int demand, int member) noexcept nogil:
    """The move that one bit of a demand stands for."""
    cdef int kind = (demand >= shape.cells) + (demand >= 2 * shape.cells) + (demand >= 3 * shape.cells)
    # digit * side + unit has the form of a cell's index, so the table of places can take it apart.
    cdef const Place* parts = &shape.places[demand - kind * shape.cells]
    if kind == 0:
        return Move(demand, member)
    if kind == 1:
        return Move(parts.column * shape.side + member, parts.row)
    if kind == 2:
        return Move(member * shape.side + parts.column, parts.row)
    return Move(shape.box_cells[parts.column][member], parts.row)


cdef inline int strike(uint32_t* demands, int demand, int member, uint16_t* agenda, int count) noexcept nogil:
    demands[demand] &= ~bit(member)
    agenda[count] = demand
    return count + at_most_one(demands[demand])


cdef inline void rule_out(
    const Shape* shape, Board* board, Agenda* agenda, int cell, int digit
) noexcept nogil:
    """Removes a move that is still possible from its four demands."""
    cdef uint32_t* demands = demands_of(shape, board)
    cdef Place place = shape.places[cell]
    cdef int cells = shape.cells, units = digit * shape.side, count = agenda.count
    count = strike(demands, cell, digit, agenda.demands, count)
    count = strike(demands, cells + units + place.row, place.column, agenda.demands, count)
    count = strike(demands, 2 * cells + units + place.column, place.row, agenda.demands, count)
    agenda.count = strike(demands, 3 * cells + units + place.box, place.slot, agenda.demands, count)


cdef inline bint set_up(
    const Shape* shape, Board* board, Agenda* agenda, const uint8_t* givens
) noexcept nogil:
    """Writes the board with these givens, and puts its singles on the agenda. False if givens clash."""
    cdef uint32_t[MAX_SIDE] in_row, in_column, in_box
    cdef uint32_t* demands = demands_of(shape, board)
    cdef uint32_t* rows = demands + shape.cells
    cdef uint32_t* columns = rows + shape.cells
    cdef uint32_t* boxes = columns + shape.cells
    cdef uint32_t digits, clashes = 0
    cdef int cell, units, demand
    cdef Place place
    memset(board, 0, board_size(shape))
    for units in range(shape.side):
        in_row[units] = in_column[units] = in_box[units] = 0

    for cell in range(shape.cells):
        if givens[cell] != BLANK:
            place, digits, units = shape.places[cell], bit(givens[cell]), givens[cell] * shape.side
            clashes |= digits & (in_row[place.row] | in_column[place.column] | in_box[place.box])
            in_row[place.row] |= digits
            in_column[place.column] |= digits
            in_box[place.box] |= digits
            demands[cell] = MET
            rows[units + place.row] = columns[units + place.column] = boxes[units + place.box] = MET
            symbols_of(board)[cell] = symbol_of(givens[cell])

    for cell in range(shape.cells):
        if givens[cell] == BLANK:
            place = shape.places[cell]
            digits = shape.all_digits & ~(in_row[place.row] | in_column[place.column] | in_box[place.box])
            demands[cell] = digits
            add_member(board.open_cells, cell)
            board.open_count += 1
            while digits:
                units = pop_lowest(&digits) * shape.side
                rows[units + place.row] |= bit(place.column)
                columns[units + place.column] |= bit(place.row)
                boxes[units + place.box] |= bit(place.slot)

    agenda.count = 0
    for demand in range(4 * shape.cells):
        agenda.demands[agenda.count] = demand
        agenda.count += at_most_one(demands[demand])
    return clashes == 0


cdef inline uint32_t meet(uint32_t* demand, int member) noexcept nogil:
    """Marks a demand as met by one of its moves, and returns the others."""
    cdef uint32_t rivals = demand[0] & ~bit(member)
    demand[0] = MET
    return rivals


cdef inline void make_move(const Shape* shape, Board* board, Agenda* agenda, Move move) noexcept nogil:
    cdef uint32_t* demands = demands_of(shape, board)
    cdef uint32_t* units = demands + move.digit * shape.side
    cdef Place place = shape.places[move.cell]
    cdef int cells = shape.cells, side = shape.side
    cdef uint32_t digits = meet(demands + move.cell, move.digit)
    cdef uint32_t columns = meet(units + cells + place.row, place.column) & ~shape.stack_columns[place.stack]
    cdef uint32_t rows = meet(units + 2 * cells + place.column, place.row) & ~shape.band_rows[place.band]
    cdef uint32_t slots = meet(units + 3 * cells + place.box, place.slot)
    while digits:
        rule_out(shape, board, agenda, move.cell, pop_lowest(&digits))
    while columns:
        rule_out(shape, board, agenda, place.row * side + pop_lowest(&columns), move.digit)
    while rows:
        rule_out(shape, board, agenda, pop_lowest(&rows) * side + place.column, move.digit)
    while slots:
        rule_out(shape, board, agenda, shape.box_cells[place.box][pop_lowest(&slots)], move.digit)
    symbols_of(board)[move.cell] = symbol_of(move.digit)
    remove_member(board.open_cells, move.cell)
    board.open_count -= 1


cdef inline bint make_singles(const Shape* shape, Board* board, Agenda* agenda) noexcept nogil:
    """Works off the agenda. False if some demand has no move left."""
    cdef uint32_t* demands = demands_of(shape, board)
    cdef int demand, done = 0
    while done < agenda.count and board.open_count:
        demand = agenda.demands[done]
        done += 1
        if demands[demand] == 0:
            return False
        if demands[demand] != MET:
            make_move(shape, board, agenda, move_of(shape, demand, lowest(demands[demand])))
    agenda.count = 0
    return True
