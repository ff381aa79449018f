# Trials: assume a candidate, apply singles, and strike the candidate if that ends in a contradiction. Each
# SIMD lane holds one trial. Vector i has the candidates of cell i, as in lanes.pxd, so a side is at most 16.
#
# Trials can nest. At depth 0 only singles apply, and at depth d a candidate is struck if assuming it leads to
# a contradiction at depth d - 1. Striking a candidate never spoils another trial, so the position at which a
# depth gets stuck does not depend on the order of the trials.

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memset

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport at_most_one, bit, first_bits, pop_lowest, size_of
from gridmill_kernels.core.vector cimport LANES, splat, vector, where_zero, without_lowest, zero_lanes
from gridmill_kernels.sudoku.shape cimport BLANK, Shape


cdef enum:
    MAX_TRIAL_SIDE = 16
    MAX_TRIAL_CELLS = 256
    TRIAL_TICKS_PER_CELL = 4


cdef struct Position:
    uint16_t cells[MAX_TRIAL_CELLS]


cdef struct Trials:
    uint16_t lanes[MAX_TRIAL_CELLS][LANES]
    uint8_t houses[3 * MAX_TRIAL_SIDE][MAX_TRIAL_SIDE]
    const Shape* shape
    int64_t ticks


# Bitsets of lanes.
cdef struct Singles:
    uint32_t failed
    uint32_t unchanged


cdef inline Trials* new_trials(Arena arena) except NULL:
    cdef Trials* trials = <Trials*>arena.require(sizeof(Trials))
    memset(trials, 0, sizeof(Trials))
    return trials


cdef inline void begin_trials(Trials* trials, const Shape* shape) noexcept nogil:
    cdef int house, slot, side = shape.side
    if shape == trials.shape:
        return
    trials.shape = shape
    for house in range(side):
        for slot in range(side):
            trials.houses[3 * house][slot] = house * side + slot
            trials.houses[3 * house + 1][slot] = slot * side + house
            trials.houses[3 * house + 2][slot] = shape.box_cells[house][slot]


cdef inline void position_of(const Shape* shape, const uint8_t* digits, Position* position) noexcept nogil:
    cdef int cell
    for cell in range(shape.cells):
        position.cells[cell] = shape.all_digits if digits[cell] == BLANK else bit(digits[cell])


cdef inline int open_candidates(const Trials* trials, const Position* position) noexcept nogil:
    cdef int cell, count = 0
    for cell in range(trials.shape.cells):
        count += size_of(position.cells[cell]) * (not at_most_one(position.cells[cell]))
    return count


cdef inline bint apply_singles(Trials* trials, Position* position) noexcept nogil:
    """False if they lead to a contradiction."""
    cdef Singles outcome = Singles(0, 0)
    cdef int cell
    for cell in range(trials.shape.cells):
        (<vector*>trials.lanes)[cell] = splat(position.cells[cell])
    while not (outcome.failed or outcome.unchanged):
        outcome = propagate_singles(trials)
        trials.ticks += 3 * TRIAL_TICKS_PER_CELL * trials.shape.cells
    for cell in range(trials.shape.cells):
        position.cells[cell] = trials.lanes[cell][0]
    return not outcome.failed


cdef inline bint strike_failures(Trials* trials, Position* position, const Position* sound) noexcept nogil:
    """Tries each open candidate with singles, and then strikes all that failed. False if none did.

    The candidates of `sound` are known to hold, and are skipped. It may be NULL.
    """
    cdef Position tried = position[0]
    cdef uint16_t cell_in[LANES]
    cdef uint16_t candidate_in[LANES]
    cdef uint32_t untried = 0, busy = 0, idle, failed
    cdef int lane, other, cell = -1, cells = trials.shape.cells
    cdef bint has_struck = False
    cdef Singles outcome
    while True:
        idle = first_bits(LANES) & ~busy
        while idle and (untried or cell + 1 < cells):
            if not untried:
                cell += 1
                untried = 0 if at_most_one(tried.cells[cell]) else tried.cells[cell]
                untried &= ~(sound.cells[cell] if sound else 0)
                continue
            lane = pop_lowest(&idle)
            for other in range(cells):
                trials.lanes[other][lane] = tried.cells[other]
            cell_in[lane] = cell
            trials.lanes[cell][lane] = candidate_in[lane] = bit(pop_lowest(&untried))
            busy |= bit(lane)
            trials.ticks += TRIAL_TICKS_PER_CELL * cells
        if not busy:
            return has_struck
        outcome = propagate_singles(trials)
        failed = busy & outcome.failed
        busy &= ~(outcome.failed | outcome.unchanged)
        while failed:
            lane = pop_lowest(&failed)
            position.cells[cell_in[lane]] ^= candidate_in[lane]
            has_struck = True


cdef inline Singles propagate_singles(Trials* trials) noexcept nogil:
    """A constant side lets the compiler keep a whole house in registers."""
    cdef int side = trials.shape.side
    return propagate_houses(trials, 9) if side == 9 else propagate_houses(trials, side)


cdef inline Singles propagate_houses(Trials* trials, int side) noexcept nogil:
    """Applies the naked and hidden singles of each house in turn."""
    cdef vector* cells = <vector*>trials.lanes
    cdef vector wrong = splat(0), changed = splat(0), everywhere = splat(first_bits(side))
    cdef vector once, twice, placed, cell, single, hidden, narrowed
    cdef int house, slot
    for house in range(3 * side):
        once = twice = placed = splat(0)
        for slot in range(side):
            cell = cells[trials.houses[house][slot]]
            single = cell & where_zero(without_lowest(cell))
            wrong = wrong | (placed & single)
            placed = placed | single
            twice = twice | (once & cell)
            once = once | cell
        everywhere = everywhere & once
        for slot in range(side):
            cell = cells[trials.houses[house][slot]]
            hidden = cell & ~twice
            narrowed = cell & (~placed | where_zero(without_lowest(cell))) & (hidden | where_zero(hidden))
            wrong = wrong | without_lowest(hidden) | where_zero(narrowed)
            changed = changed | (narrowed ^ cell)
            cells[trials.houses[house][slot]] = narrowed
    wrong = wrong | (everywhere ^ splat(first_bits(side)))
    return Singles(first_bits(LANES) & ~zero_lanes(wrong), zero_lanes(changed))
