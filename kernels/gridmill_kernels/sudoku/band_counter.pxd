# Counts the solutions of a 9x9 board without visiting them. splits.pxd defines the terms.
#
# Once each stack has a configuration, the digits in every column of every band are known, and the bands no
# longer affect each other. So the count is a sum over the configurations of the three stacks:
#
#                stack 0   stack 1   stack 2
#     band 0   [    a0        a1        a2    ]
#     band 1   [    b0        b1        b2    ]      sum of  fills(a0, a1, a2) * fills(b0, b1, b2)
#     band 2   [    c0        c1        c2    ]                                * fills(c0, c1, c2)
#
# One term stands for up to 1728 ** 3 solutions and takes under a nanosecond, because each band's fills are
# tabulated for each configuration of stack 0.
#
# Some configurations of stacks 0 and 1 differ only by relabelling the free digits (reduction.pxd). Only one
# of those is counted: the one in which the free digits' paths (`paths_of`) are in ascending order.

from libc.stdint cimport int64_t, uint16_t, uint32_t, uint64_t

from gridmill_kernels.core.bits cimport pop_lowest
from gridmill_kernels.sudoku.chutes cimport (
    Band, Chute, Pool, Scratch, allocate, count_configs, list_configs, prepare_band, tabulate_fills,
)
from gridmill_kernels.sudoku.reduction cimport Reduction
from gridmill_kernels.sudoku.splits cimport EVERY_LINE, PARTNERS, SPLITS, Splits


cdef enum:
    CONFIG_TICKS = 10


cdef struct BandCounter:
    Scratch scratch
    const Splits* splits
    uint32_t free_digits
    int order[3]  # the position of each of `stacks` on the board
    Chute stacks[3]
    Band bands[3]
    int branch_count
    int branches[SPLITS * PARTNERS]  # the configurations of stack 0 that are counted


cdef inline BandCounter* new_counter(
    const Splits* splits, const Reduction* reduction, int axis, Pool* pool
) noexcept nogil:
    """A counter that treats the chutes of `axis` as the stacks, or NULL if the pool is too small."""
    cdef BandCounter* counter = <BandCounter*>allocate(pool, sizeof(BandCounter))
    cdef uint32_t allowed[3]
    cdef int index, box
    if counter == NULL:
        return NULL
    cdef int* order = counter.order
    order_stacks(splits, reduction, axis, order)
    counter.splits = splits
    counter.free_digits = reduction.free_digits
    for index in range(3):
        if not list_configs(splits, reduction.allowed[axis][order[index]], &counter.stacks[index], pool):
            return NULL
    for index in range(3):
        for box in range(3):
            allowed[box] = reduction.allowed[1 - axis][index][order[box]]
        if not list_configs(splits, allowed, &counter.bands[index].chute, pool):
            return NULL
        if not prepare_band(splits, &counter.bands[index], index, counter.stacks, pool):
            return NULL
    counter.branch_count = 0
    for index in range(counter.stacks[0].count):
        counter.branches[counter.branch_count] = index
        counter.branch_count += count_relabellings(counter, paths_of(counter, 0, index), 0) > 0
    return counter


cdef inline int64_t count_terms(const Splits* splits, const Reduction* reduction, int axis) noexcept nogil:
    cdef int64_t terms = 1
    cdef int chute
    for chute in range(3):
        terms *= count_configs(splits, reduction.allowed[axis][chute])
    return terms


cdef inline void order_stacks(
    const Splits* splits, const Reduction* reduction, int axis, int* order
) noexcept nogil:
    cdef int configs[3]
    cdef int chute
    order[0] = 0  # stack 0 gets the fewest configurations, since each needs new tables
    for chute in range(3):
        configs[chute] = count_configs(splits, reduction.allowed[axis][chute])
        if configs[chute] < configs[order[0]]:
            order[0] = chute
    order[1], order[2] = (order[0] + 1) % 3, (order[0] + 2) % 3
    if configs[order[1]] < configs[order[2]]:  # stack 1 gets the most, since free digits cut their number
        order[1], order[2] = order[2], order[1]


cdef inline uint64_t paths_of(const BandCounter* counter, int stack, int config) noexcept nogil:
    """The splits of a configuration's first two boxes. One digit's bits are its *path* down the stack."""
    cdef const Chute* chute = &counter.stacks[stack]
    cdef uint64_t upper = counter.splits.bits[chute.splits[0][chute.configs[config].splits[0]]]
    return upper << 32 | counter.splits.bits[chute.splits[1][chute.configs[config].splits[1]]]


cdef inline int count_relabellings(
    const BandCounter* counter, uint64_t first, uint64_t second
) noexcept nogil:
    """The number of relabellings of the free digits that leave their paths in two stacks unchanged.

    Returns 0 if the paths are not in ascending order.
    """
    cdef uint64_t one_digit = <uint64_t>EVERY_LINE << 32 | EVERY_LINE
    cdef uint64_t major, minor, last_major = 0, last_minor = 0
    cdef uint32_t digits = counter.free_digits
    cdef int digit, tied = 0, count = 1
    while digits:
        digit = pop_lowest(&digits)
        major, minor = first >> digit & one_digit, second >> digit & one_digit
        if major < last_major or (major == last_major and minor < last_minor):
            return 0
        tied = tied + 1 if major == last_major and minor == last_minor else 1
        count *= tied
        last_major, last_minor = major, minor
    return count


cdef inline int64_t count_part(BandCounter* counter, int branch, int split, int64_t* ticks) noexcept nogil:
    """Counts the solutions with this branch in stack 0 and this split in the top box of stack 1.

    Solutions that differ only by relabelling the free digits count as one.
    """
    cdef const Chute* middle = &counter.stacks[1]
    cdef const uint16_t* fills[3]
    cdef int64_t total = 0
    cdef int config, relabellings
    for config in range(middle.starts[split], middle.starts[split + 1]):
        relabellings = find_fills(counter, branch, config, fills, ticks)
        if relabellings == 0:
            continue
        total += sum_over_configs(&counter.stacks[2], fills[0], fills[1], fills[2]) // relabellings
        ticks[0] += counter.stacks[2].count // 2 + 2 * counter.stacks[2].sizes[0]
    return total


cdef inline int find_fills(
    BandCounter* counter, int branch, int config, const uint16_t** fills, int64_t* ticks
) noexcept nogil:
    """For a branch and a configuration of stack 1, points `fills` at each band's, by the split of box 2.

    Returns `count_relabellings`. If that is 0, it does nothing else.
    """
    cdef int index, first = counter.branches[branch]
    cdef uint64_t paths = paths_of(counter, 0, first)
    cdef int relabellings = count_relabellings(counter, paths, paths_of(counter, 1, config))
    cdef Band* band
    ticks[0] += CONFIG_TICKS
    for index in range(3 if relabellings else 0):
        band = &counter.bands[index]
        ticks[0] += tabulate_fills(band, counter.stacks[0].configs[first].splits[index], &counter.scratch)
        fills[index] = band.fills + counter.stacks[1].configs[config].splits[index] * band.width
    return relabellings


cdef inline int64_t sum_over_configs(
    const Chute* stack, const uint16_t* upper, const uint16_t* middle, const uint16_t* lower
) noexcept nogil:
    cdef int64_t total = 0
    cdef uint32_t below
    cdef int split, config
    for split in range(stack.sizes[0]):
        if upper[split]:
            below = 0
            for config in range(stack.starts[split], stack.starts[split + 1]):
                below += middle[stack.configs[config].splits[1]] * lower[stack.configs[config].splits[2]]
            total += <int64_t>upper[split] * below
    return total
