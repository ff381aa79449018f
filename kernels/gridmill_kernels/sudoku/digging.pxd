# Which clues to remove, and what is proved of the result. digging.pxd describes the dialogue.
#
# Orbits are tried once each, in a random order. A puzzle with one solution keeps just that one without a
# clue unless some solution differs at the clue's own cell, so that is all that is ever asked. Then an
# audit asks the same of each remaining clue that is not yet known to be needed, to label the puzzle minimal.
#
# Digging a puzzle out of a full grid, as a dialogue: the dig asks questions, and a solver answers.
# Every question has one form: can `dig.clues` be solved with another digit at `dig.cell`?
#
#     begin_dig(dig, plan, random, grid)
#     while next_question(dig):
#         take_answer(dig, ...)
#
# The puzzle depends on the answers alone, not on how they were found, so any solver can serve.

from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy, memset

from gridmill_kernels.core.bits cimport at_most_one, bit, pop_lowest, size_of
from gridmill_kernels.core.random cimport Random, below, permutation
from gridmill_kernels.sudoku.shape cimport BLANK, MAX_BOX, MAX_CELLS, MAX_SIDE, Place, Shape
from gridmill_kernels.sudoku.symmetry cimport Symmetry, apply_symmetry, draw_symmetry


cdef enum:
    MAX_ORBIT = 4


cdef enum Answer:
    NO
    YES
    UNKNOWN


# Cells that the pattern's symmetry keeps or blanks together.
cdef struct Orbit:
    int size
    uint16_t cells[MAX_ORBIT]


cdef struct Plan:
    const Shape* shape
    int orbit_count
    Orbit orbits[MAX_CELLS]
    int target_count  # with no targets, dig as far as it goes
    uint16_t targets[MAX_CELLS + 1]  # numbers of clues; each dig draws one
    int most_clues  # a puzzle with more is rejected
    bint keep_unique


# The clues as the rows see them; or, with the words row and column swapped, as the columns do.
cdef struct Axis:
    uint32_t digits_in[MAX_SIDE]  # by row
    uint32_t open_in[MAX_SIDE]  # by row, the columns without a clue
    uint32_t lines_with[MAX_SIDE]  # by digit, the rows that have it
    uint32_t boxed[MAX_SIDE][MAX_BOX]  # by digit and band, the columns whose box has it
    uint8_t digit_at[MAX_SIDE][MAX_SIDE]  # the solution, by row and column
    uint8_t place_of[MAX_SIDE][MAX_SIDE]  # by row and digit, the column


cdef enum Phase:
    DIGGING
    AUDITING
    DUG


cdef struct Dig:
    const Plan* plan
    Phase phase
    int cell  # of the open question
    int clue_count
    int target
    int position  # in `order` while digging, and among the cells while auditing
    int member  # of the orbit at `position`; those before it are blank for now
    int untried[MAX_ORBIT + 1]  # orbits after `position`, by size
    Answer ambiguous  # whether the puzzle has a second solution
    bint minimal  # proved so
    Axis rows
    Axis columns
    uint32_t digits_in_box[MAX_SIDE]
    uint8_t solution[MAX_CELLS]
    uint8_t clues[MAX_CELLS]
    uint8_t needed[MAX_CELLS]  # clues without which there is known to be a second solution
    uint16_t order[MAX_CELLS]  # of the orbits


cdef enum:
    LONGEST_SWAP = 4  # cells in each line; longer ones are seldom all blank


cdef inline void begin_dig(Dig* dig, const Plan* plan, Random* random, const uint8_t* grid) noexcept nogil:
    """Starts from a random image of `grid`, which hides the order in which a solver filled it."""
    cdef const Shape* shape = plan.shape
    cdef Symmetry symmetry
    cdef int index
    draw_symmetry(shape, random, &symmetry)
    apply_symmetry(shape, &symmetry, grid, dig.solution)
    memcpy(dig.clues, dig.solution, shape.cells)
    memset(dig.needed, False, shape.cells)
    fill_axis(&dig.rows, shape, dig.solution, shape.side, 1)
    fill_axis(&dig.columns, shape, dig.solution, 1, shape.side)
    for index in range(shape.side):
        dig.digits_in_box[index] = shape.all_digits

    permutation(random, dig.order, plan.orbit_count)
    memset(dig.untried, 0, sizeof(dig.untried))
    for index in range(plan.orbit_count):
        dig.untried[plan.orbits[index].size] += 1
    dig.plan = plan
    dig.target = plan.targets[below(random, plan.target_count)] if plan.target_count else 0
    dig.clue_count = shape.cells
    dig.ambiguous = NO
    dig.minimal = False
    dig.phase = DIGGING
    dig.position = -1
    next_orbit(dig)


cdef inline bint next_question(Dig* dig) noexcept nogil:
    """Digs on until a search is needed. False when the puzzle is finished."""
    while dig.phase != DUG:
        if dig.phase == DIGGING:
            dig.cell = orbit_in_hand(dig).cells[dig.member]
        else:
            dig.cell = dig.position
        toggle_clue(dig, dig.cell)
        if dig.ambiguous == YES:
            take_answer(dig, UNKNOWN)  # no answer could change anything
        elif is_single(dig, dig.cell):
            take_answer(dig, NO)
        elif is_swappable(dig, dig.cell):
            take_answer(dig, YES)
        else:
            return True
    return False


cdef inline void take_answer(Dig* dig, Answer answer) noexcept nogil:
    if dig.phase == AUDITING:
        toggle_clue(dig, dig.cell)
        if answer == YES:
            next_doubtful_clue(dig)
        else:
            dig.phase = DUG
    elif answer == NO or not dig.plan.keep_unique:
        if answer != NO and dig.ambiguous != YES:
            dig.ambiguous = answer
        dig.member += 1
        if dig.member == orbit_in_hand(dig).size:
            dig.clue_count -= dig.member
            next_orbit(dig)
    else:
        dig.needed[dig.cell] = answer == YES and dig.member == 0
        restore_orbit(dig)
        next_orbit(dig)


cdef inline const Orbit* orbit_in_hand(const Dig* dig) noexcept nogil:
    return &dig.plan.orbits[dig.order[dig.position]]


cdef inline void restore_orbit(Dig* dig) noexcept nogil:
    cdef int member
    for member in range(dig.member + 1):
        toggle_clue(dig, orbit_in_hand(dig).cells[member])


cdef inline void next_orbit(Dig* dig) noexcept nogil:
    """Takes up the next orbit whose removal does not rule out the target, or else ends the digging."""
    cdef int size
    dig.member = 0
    while dig.position + 1 < dig.plan.orbit_count and dig.clue_count > dig.target:
        dig.position += 1
        size = orbit_in_hand(dig).size
        dig.untried[size] -= 1
        if can_land(dig, dig.clue_count - size - dig.target):
            return
    if dig.ambiguous == NO and dig.clue_count <= dig.plan.most_clues:
        dig.phase = AUDITING
        dig.position = -1
        next_doubtful_clue(dig)
    else:
        dig.phase = DUG


cdef inline bint can_land(const Dig* dig, int surplus) noexcept nogil:
    """Whether enough small orbits are left for what orbits of 4, and of 2, cannot remove of a surplus."""
    if dig.plan.target_count == 0:
        return True
    cdef int odd = surplus % 2, spare_singles = dig.untried[1] - odd
    cdef int spare_pairs = dig.untried[2] + spare_singles // 2
    return surplus >= 0 and spare_singles >= 0 and (surplus % 4 < 2 or spare_pairs > 0)


cdef inline void next_doubtful_clue(Dig* dig) noexcept nogil:
    cdef int cell
    for cell in range(dig.position + 1, dig.plan.shape.cells):
        if (dig.clues[cell] != BLANK) & (not dig.needed[cell]):
            dig.position = cell
            return
    dig.minimal = True
    dig.phase = DUG


cdef inline void fill_axis(
    Axis* axis, const Shape* shape, const uint8_t* grid, int down, int along
) noexcept nogil:
    cdef int index, group, across, side = shape.side
    cdef uint8_t digit
    for index in range(side):
        for across in range(side):
            axis.digit_at[index][across] = digit = grid[index * down + across * along]
            axis.place_of[index][digit] = across
        axis.digits_in[index] = axis.lines_with[index] = shape.all_digits
        axis.open_in[index] = 0
        for group in range(MAX_BOX):
            axis.boxed[index][group] = shape.all_digits


cdef inline void toggle_on_axis(
    Axis* axis, int line, int group, int across, uint32_t box_span, int digit
) noexcept nogil:
    axis.digits_in[line] ^= bit(digit)
    axis.open_in[line] ^= bit(across)
    axis.lines_with[digit] ^= bit(line)
    axis.boxed[digit][group] ^= box_span


cdef inline void toggle_clue(Dig* dig, int cell) noexcept nogil:
    cdef const Shape* shape = dig.plan.shape
    cdef Place place = shape.places[cell]
    cdef int digit = dig.solution[cell]
    dig.clues[cell] ^= digit ^ BLANK
    dig.digits_in_box[place.box] ^= bit(digit)
    toggle_on_axis(&dig.rows, place.row, place.band, place.column, shape.stack_columns[place.stack], digit)
    toggle_on_axis(&dig.columns, place.column, place.stack, place.row, shape.band_rows[place.band], digit)


cdef inline bint is_single(const Dig* dig, int cell) noexcept nogil:
    """Whether the clues give this blank cell back as a naked or a hidden single."""
    cdef const Shape* shape = dig.plan.shape
    cdef Place place = shape.places[cell]
    cdef int digit = dig.solution[cell], places_in_box = 0
    cdef uint32_t rows = ~dig.rows.lines_with[digit], columns = ~dig.columns.lines_with[digit]
    cdef uint32_t seen = dig.rows.digits_in[place.row] | dig.columns.digits_in[place.column]
    if (
        at_most_one(shape.all_digits & ~(seen | dig.digits_in_box[place.box]))
        | at_most_one(dig.rows.open_in[place.row] & columns & ~dig.rows.boxed[digit][place.band])
        | at_most_one(dig.columns.open_in[place.column] & rows & ~dig.columns.boxed[digit][place.stack])
    ):
        return True
    rows &= shape.band_rows[place.band]
    columns &= shape.stack_columns[place.stack]
    while rows:
        places_in_box += size_of(dig.rows.open_in[pop_lowest(&rows)] & columns)
    return places_in_box == 1


cdef inline bint is_swappable(const Dig* dig, int cell) noexcept nogil:
    """Whether two lines of a chute can trade some blank cells, this one among them, for a second solution.

    That shows more than a third of a 9x9 puzzle's clues to be needed, without a search.
    """
    cdef const Shape* shape = dig.plan.shape
    cdef Place place = shape.places[cell]
    cdef int other, top = place.band * shape.height, left = place.stack * shape.width
    cdef bint found = False
    for other in range(top, top + shape.height - 1):
        found |= can_trade(&dig.rows, place.row, other + (other >= place.row), place.column)
    for other in range(left, left + shape.width - 1):
        found |= can_trade(&dig.columns, place.column, other + (other >= place.column), place.row)
    return found


cdef inline bint can_trade(const Axis* axis, int line, int other, int across) noexcept nogil:
    """Each digit that the line takes in, it must give up elsewhere, until that comes round."""
    cdef uint32_t traded = 0
    for _ in range(LONGEST_SWAP):
        traded |= bit(across)
        across = axis.place_of[line][axis.digit_at[other][across]]
    return (traded >> across & 1) & (traded & ~(axis.open_in[line] & axis.open_in[other]) == 0)
