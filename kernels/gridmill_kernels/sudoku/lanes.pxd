# Propagation for all lanes at once. lanes.pxd draws the layout.
#
# A *chute* is a band or a stack, and a *triad* the three cells where one of its lines crosses one of its
# boxes:
#
#              box 0     box 1     box 2
#     line 0  [ . . . | . . . | . . . ]    A digit is bound to a triad when a cell there has nothing else,
#     line 1  [ . . . | a b c | . . . ]    or when the rest of the line, or of the box, has no place for it.
#     line 2  [ . . . | . . . | . . . ]    It then leaves the two other triads of the line, and of the box.
#
# That one rule is the elimination after a naked single, and both kinds of locked candidates. A digit that is
# bound to a triad and has one place in it is a hidden single.
#
# Bands look for the naked singles and stacks for the hidden ones. Either kind leaves its digit one place in
# the box, so the other axis follows it up. That reaches the same state as doing both twice, at less cost.
#
# Several 9x9 searches at once. Vector i holds cell i's candidates, nine bits, for every search:
#
#                 lane 0      lane 1            lane 15
#     cell 0    [ 000010110 | 100000000 | ... | 011000001 ]
#     ...
#     cell 80   [ 000000100 | 001101000 | ... | 000010000 ]
#
# A round of propagation serves all lanes, without a branch. Only a lane that is dead or stuck is then
# handled alone, through a Frame: its cells side by side. No lane ever reads another, so a search runs
# the same in any company, and with any number of lanes.

from libc.stdint cimport int64_t, uint16_t, uint32_t
from libc.string cimport memset

from gridmill_kernels.core.bits cimport pop_lowest
from gridmill_kernels.core.vector cimport LANES, if_single, lesser, splat, vector, where_zero, zero_lanes
from gridmill_kernels.sudoku.frames cimport CELLS, Frame


cdef struct Lanes:
    uint16_t cells[CELLS][LANES]
    uint16_t sums[LANES]  # of the cells after the last round, or 0. It falls with every change.
    Frame untried[LANES][CELLS + 1]  # for each guess that a lane has made, its state with that ruled out
    int depth[LANES]
    int64_t nodes[LANES]


# Sets of lanes, after a round.
cdef struct Round:
    uint32_t dead  # contradictory
    uint32_t stuck  # not dead, and unchanged


cdef inline Round play_round(Lanes* lanes, uint32_t busy) noexcept nogil:
    """Propagates, and tells of the busy lanes. Each stuck one is then in its `frame_in_hand`."""
    cdef Round outcome = propagate(lanes)
    cdef uint32_t stuck = outcome.stuck & busy
    while stuck:  # all before any is read, since a vector load must wait for the small stores under it
        copy_out(lanes, pop_lowest(&stuck))
    return Round(outcome.dead & busy, outcome.stuck & busy)


cdef inline Frame* frame_in_hand(Lanes* lanes, int lane) noexcept nogil:
    return &lanes.untried[lane][lanes.depth[lane]]


cdef inline void copy_out(Lanes* lanes, int lane) noexcept nogil:
    cdef Frame* frame = frame_in_hand(lanes, lane)
    # Volatile, or GCC loads all 81 whole vectors and packs them down, which is slower than 81 loads.
    cdef volatile uint16_t* column = &lanes.cells[0][lane]
    cdef int cell
    for cell in range(CELLS):
        frame.cells[cell] = column[cell * LANES]


cdef inline void copy_in(Lanes* lanes, int lane, const Frame* frame) noexcept nogil:
    cdef int cell
    for cell in range(CELLS):
        lanes.cells[cell][lane] = frame.cells[cell]
    lanes.sums[lane] = 0


cdef inline void begin_search(Lanes* lanes, int lane) noexcept nogil:
    """Makes a root of the cells that the lane has been given."""
    lanes.sums[lane] = 0
    lanes.depth[lane] = 0
    lanes.nodes[lane] = 0


cdef inline void guess(Lanes* lanes, int lane, int cell, uint16_t candidate) noexcept nogil:
    """Tries one candidate in a stuck lane."""
    frame_in_hand(lanes, lane).cells[cell] ^= candidate
    lanes.cells[cell][lane] = candidate
    lanes.depth[lane] += 1
    lanes.nodes[lane] += 1


cdef inline void backtrack(Lanes* lanes, int lane) noexcept nogil:
    """Rules out the last guess of a lane that has made one."""
    lanes.depth[lane] -= 1
    lanes.nodes[lane] += 1
    copy_in(lanes, lane, frame_in_hand(lanes, lane))


cdef struct Triads:
    vector present[3][3]  # by line and box
    vector bound[3][3]


cdef inline void clear_lanes(Lanes* lanes) noexcept nogil:
    memset(lanes, 0, sizeof(Lanes))


cdef inline Round propagate(Lanes* lanes) noexcept nogil:
    cdef vector* cells = <vector*>lanes.cells
    cdef vector* sums = <vector*>lanes.sums
    cdef vector least = splat(1), total = splat(0), before = sums[0]
    cdef int chute
    for chute in range(3):
        propagate_band(cells + 27 * chute)
    for chute in range(3):
        propagate_stack(cells + 3 * chute, &least, &total)
    sums[0] = total
    cdef uint32_t dead = zero_lanes(least)
    return Round(dead, zero_lanes(total ^ before) & ~dead)


cdef inline void propagate_band(vector* cells) noexcept nogil:
    cdef Triads triads
    cdef vector a, b, c, banned
    cdef vector* triad
    cdef int line, box
    for line in range(3):
        for box in range(3):
            triad = cells + 9 * line + 3 * box
            a, b, c = if_single(triad[0]), if_single(triad[1]), if_single(triad[2])
            triads.present[line][box] = triad[0] | triad[1] | triad[2]
            triads.bound[line][box] = a | b | c
            triad[0], triad[1], triad[2] = triad[0] & ~(b | c), triad[1] & ~(a | c), triad[2] & ~(a | b)
    bind_locked(&triads)
    for line in range(3):
        for box in range(3):
            triad = cells + 9 * line + 3 * box
            banned = banned_from(&triads, line, box)
            triad[0], triad[1], triad[2] = triad[0] & ~banned, triad[1] & ~banned, triad[2] & ~banned


cdef inline void propagate_stack(vector* cells, vector* least, vector* total) noexcept nogil:
    """Also takes the cells into their minimum and their sum."""
    cdef Triads triads
    cdef vector a, b, c, banned, hidden
    cdef vector* triad
    cdef int line, box
    for line in range(3):
        for box in range(3):
            triad = cells + line + 27 * box
            triads.present[line][box] = triad[0] | triad[9] | triad[18]
            triads.bound[line][box] = splat(0)
    bind_locked(&triads)
    for line in range(3):
        for box in range(3):
            triad = cells + line + 27 * box
            a, b, c = triad[0], triad[9], triad[18]
            banned = banned_from(&triads, line, box)
            hidden = triads.bound[line][box] & ~((a & b) | ((a | b) & c))
            a, b, c = narrowed(a, hidden, banned), narrowed(b, hidden, banned), narrowed(c, hidden, banned)
            triad[0], triad[9], triad[18] = a, b, c
            least[0] = lesser(lesser(least[0], a), lesser(b, c))
            total[0] = total[0] + (a + b + c)


cdef inline void bind_locked(Triads* triads) noexcept nogil:
    """A digit with no place at all in a house is bound to each of its triads, which soon empties a cell."""
    cdef vector in_line, in_box
    cdef int line, box
    for line in range(3):
        for box in range(3):
            in_line = triads.present[line][(box + 1) % 3] | triads.present[line][(box + 2) % 3]
            in_box = triads.present[(line + 1) % 3][box] | triads.present[(line + 2) % 3][box]
            triads.bound[line][box] = triads.bound[line][box] | ~(in_line & in_box)


cdef inline vector banned_from(const Triads* triads, int line, int box) noexcept nogil:
    cdef vector by_line = triads.bound[line][(box + 1) % 3] | triads.bound[line][(box + 2) % 3]
    return by_line | triads.bound[(line + 1) % 3][box] | triads.bound[(line + 2) % 3][box]


cdef inline vector narrowed(vector cell, vector hidden, vector banned) noexcept nogil:
    return cell & (hidden | where_zero(cell & hidden)) & ~banned
