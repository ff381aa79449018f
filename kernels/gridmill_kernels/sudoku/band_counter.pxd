# Counts the solutions of a 9x9 board without visiting them. splits.pxd has the terms.
#
# Once each stack has its deal, every column of every band knows its digits, and the bands no longer
# affect each other. So the count is a sum over the deals of the three stacks:
#
#                stack 0   stack 1   stack 2
#     band 0   [    a0        a1        a2    ]
#     band 1   [    b0        b1        b2    ]      sum of  fills(a0, a1, a2) * fills(b0, b1, b2)
#     band 2   [    c0        c1        c2    ]                                * fills(c0, c1, c2)
#
# A term stands for up to 1728 ** 3 solutions and takes under a nanosecond, since a band's fills are
# tabulated for each deal of stack 0. Of the deals of stacks 0 and 1 that differ only in the names of free
# digits, just one is taken: that in which the digits' paths rise with their names.

from libc.stdint cimport int64_t, uint16_t, uint32_t, uint64_t

from gridmill_kernels.core.bits cimport pop_lowest
from gridmill_kernels.sudoku.chutes cimport (
    Band, Chute, Deal, Room, Scratch, count_deals, cross_band, list_deals, tabulate_fills, take,
)
from gridmill_kernels.sudoku.reduction cimport Reduction
from gridmill_kernels.sudoku.splits cimport EVERY_LINE, PARTNERS, SPLITS, Splits


cdef enum:
    DEAL_TICKS = 10


cdef struct BandCounter:
    Scratch scratch
    const Splits* splits
    uint32_t free_digits
    int order[3]  # where each of the stacks is on the board
    Chute stacks[3]
    Band bands[3]
    int opening_count
    int openings[SPLITS * PARTNERS]  # the deals of stack 0 that are taken


cdef inline BandCounter* new_counter(
    const Splits* splits, const Reduction* reduction, int axis, Room* room
) noexcept nogil:
    """The chutes of `axis` play the stacks. NULL if the room cannot hold it."""
    cdef BandCounter* counter = <BandCounter*>take(room, sizeof(BandCounter))
    cdef uint32_t allowed[3]
    cdef int index, box
    if counter == NULL:
        return NULL
    cdef int* order = counter.order
    arrange(splits, reduction, axis, order)
    counter.splits = splits
    counter.free_digits = reduction.free_digits
    for index in range(3):
        if not list_deals(splits, reduction.allowed[axis][order[index]], &counter.stacks[index], room):
            return NULL
    for index in range(3):
        for box in range(3):
            allowed[box] = reduction.allowed[1 - axis][index][order[box]]
        if not list_deals(splits, allowed, &counter.bands[index].chute, room):
            return NULL
        if not cross_band(splits, &counter.bands[index], index, counter.stacks, room):
            return NULL
    counter.opening_count = 0
    for index in range(counter.stacks[0].count):
        counter.openings[counter.opening_count] = index
        counter.opening_count += namings(counter, paths_of(counter, 0, index), 0) > 0
    return counter


cdef inline int64_t count_terms(const Splits* splits, const Reduction* reduction, int axis) noexcept nogil:
    cdef int64_t terms = 1
    cdef int chute
    for chute in range(3):
        terms *= count_deals(splits, reduction.allowed[axis][chute])
    return terms


cdef inline void arrange(
    const Splits* splits, const Reduction* reduction, int axis, int* order
) noexcept nogil:
    cdef int deals[3]
    cdef int chute
    order[0] = 0  # the fewest deals, since each needs new tables
    for chute in range(3):
        deals[chute] = count_deals(splits, reduction.allowed[axis][chute])
        if deals[chute] < deals[order[0]]:
            order[0] = chute
    order[1], order[2] = (order[0] + 1) % 3, (order[0] + 2) % 3
    if deals[order[1]] < deals[order[2]]:  # the most, for the free digits to thin out
        order[1], order[2] = order[2], order[1]


cdef inline uint64_t paths_of(const BandCounter* counter, int stack, int deal) noexcept nogil:
    """The splits of a deal's first two boxes. The bits of one digit are its *path* down the stack."""
    cdef const Chute* chute = &counter.stacks[stack]
    cdef uint64_t upper = counter.splits.bits[chute.splits[0][chute.deals[deal].splits[0]]]
    return upper << 32 | counter.splits.bits[chute.splits[1][chute.deals[deal].splits[1]]]


cdef inline int namings(const BandCounter* counter, uint64_t first, uint64_t second) noexcept nogil:
    """How many renamings of the free digits keep all their paths down two stacks; 0 if the paths fall."""
    cdef uint64_t one_digit = <uint64_t>EVERY_LINE << 32 | EVERY_LINE
    cdef uint64_t major, minor, last_major = 0, last_minor = 0
    cdef uint32_t digits = counter.free_digits
    cdef int digit, alike = 0, count = 1
    while digits:
        digit = pop_lowest(&digits)
        major, minor = first >> digit & one_digit, second >> digit & one_digit
        if major < last_major or (major == last_major and minor < last_minor):
            return 0
        alike = alike + 1 if major == last_major and minor == last_minor else 1
        count *= alike
        last_major, last_minor = major, minor
    return count


cdef inline int64_t count_part(BandCounter* counter, int opening, int split, int64_t* ticks) noexcept nogil:
    """The solutions, up to the names of free digits, with an opening and one split at the top of stack 1."""
    cdef const Chute* middle = &counter.stacks[1]
    cdef const Deal* first = &counter.stacks[0].deals[counter.openings[opening]]
    cdef uint64_t paths = paths_of(counter, 0, counter.openings[opening])
    cdef const uint16_t* fills[3]
    cdef Band* band
    cdef int64_t total = 0
    cdef int deal, index, alike
    for deal in range(middle.starts[split], middle.starts[split + 1]):
        ticks[0] += DEAL_TICKS
        alike = namings(counter, paths, paths_of(counter, 1, deal))
        if alike == 0:
            continue
        for index in range(3):
            band = &counter.bands[index]
            ticks[0] += tabulate_fills(band, first.splits[index], &counter.scratch)
            fills[index] = band.fills + middle.deals[deal].splits[index] * band.width
        total += sum_over_deals(&counter.stacks[2], fills[0], fills[1], fills[2]) // alike
        ticks[0] += counter.stacks[2].count // 2 + 2 * counter.stacks[2].sizes[0]
    return total


cdef inline int64_t sum_over_deals(
    const Chute* stack, const uint16_t* upper, const uint16_t* middle, const uint16_t* lower
) noexcept nogil:
    cdef int64_t total = 0
    cdef uint32_t below
    cdef int split, deal
    for split in range(stack.sizes[0]):
        if upper[split]:
            below = 0
            for deal in range(stack.starts[split], stack.starts[split + 1]):
                below += middle[stack.deals[deal].splits[1]] * lower[stack.deals[deal].splits[2]]
            total += <int64_t>upper[split] * below
    return total
