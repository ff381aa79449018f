# Tallies the solutions that band_counter.pxd counts, or picks one of them, without visiting them.
#
# A fill of a band is in as many solutions as the other two bands have fills, added up over the terms that it
# is part of. That weight is collected in `outside`, a table like `Band.fills`. When the band's first column
# split changes, the weights are passed on to its filled boxes, each a crossing of a row split and a column
# split.

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from gridmill_kernels.core.bits cimport size_of
from gridmill_kernels.core.random cimport Random, exactly_below
from gridmill_kernels.sudoku.band_counter cimport BandCounter, find_fills, sum_over_configs
from gridmill_kernels.sudoku.band_lister cimport write_box
from gridmill_kernels.sudoku.chutes cimport UNUSED, Band, Chute, Config, Crossings, Pool, allocate
from gridmill_kernels.sudoku.reduction cimport factorial
from gridmill_kernels.sudoku.splits cimport SPLITS, cross


cdef struct BandTally:
    uint64_t* outside[3]  # by band
    int firsts[3]  # the column split of box 0 that each is for, or UNUSED
    uint64_t* boxes[3][3]  # by band and box: the solutions with each crossing, laid out like `Crossings.rows`
    uint64_t through[3][SPLITS]  # working memory, by box and row split
    uint64_t beyond[SPLITS]
    uint8_t crossed[SPLITS]


cdef inline BandTally* new_tally(const BandCounter* counter, Pool* pool) noexcept nogil:
    """Returns NULL if the pool is too small."""
    cdef BandTally* tally = <BandTally*>allocate(pool, sizeof(BandTally))
    cdef int band, box
    for band in range(3 if tally != NULL else 0):
        tally.firsts[band] = UNUSED
        tally.outside[band] = zeros(pool, counter.bands[band].height * counter.bands[band].width)
        for box in range(3):
            tally.boxes[band][box] = zeros(pool, crossing_count(counter, band, box))
            if tally.outside[band] == NULL or tally.boxes[band][box] == NULL:
                return NULL
    return tally


cdef inline uint64_t* zeros(Pool* pool, size_t count) noexcept nogil:
    cdef void* block = allocate(pool, count * sizeof(uint64_t))
    return <uint64_t*>memset(block, 0, count * sizeof(uint64_t)) if block != NULL else NULL


cdef inline int crossing_count(const BandCounter* counter, int band, int box) noexcept nogil:
    return counter.bands[band].crossings[box].starts[counter.stacks[box].sizes[band]]


cdef inline int64_t tally_part(BandTally* tally, BandCounter* counter, int branch, int split) noexcept nogil:
    """Adds the solutions of `count_part`, each as often as it can be relabelled. Returns the ticks spent."""
    cdef const Chute* last = &counter.stacks[2]
    cdef const Config* first = &counter.stacks[0].configs[counter.branches[branch]]
    cdef const uint16_t* fills[3]
    cdef uint64_t* outside[3]
    cdef uint64_t weight, upper, middle, lower
    cdef int64_t ticks = 0
    cdef int band, config, relabellings
    cdef Config third
    for band in range(3):
        if tally.firsts[band] != first.splits[band]:
            ticks += pass_on(tally, &counter.bands[band], band)
            tally.firsts[band] = first.splits[band]
    for config in range(counter.stacks[1].starts[split], counter.stacks[1].starts[split + 1]):
        relabellings = find_fills(counter, branch, config, fills, &ticks)
        if relabellings == 0:
            continue
        weight = factorial(size_of(counter.free_digits)) // relabellings
        for band in range(3):
            outside[band] = tally.outside[band] + (fills[band] - counter.bands[band].fills)
        for third in last.configs[:last.count]:
            upper, middle = fills[0][third.splits[0]], fills[1][third.splits[1]]
            lower = fills[2][third.splits[2]]
            outside[0][third.splits[0]] += weight * middle * lower
            outside[1][third.splits[1]] += weight * upper * lower
            outside[2][third.splits[2]] += weight * upper * middle
        ticks += 3 * last.count
    return ticks


cdef inline int64_t pass_on(BandTally* tally, const Band* band, int index) noexcept nogil:
    """Moves the weights in a band's `outside` to its boxes. Returns the ticks spent."""
    cdef uint64_t* outside = tally.outside[index]
    cdef uint64_t any_weight
    cdef int64_t ticks = 0
    cdef int middle, last
    for middle in range(band.height if tally.firsts[index] != UNUSED else 0):
        any_weight = 0
        for last in range(band.width):
            any_weight |= outside[last]
        if any_weight:
            ticks += pass_on_row(tally, band, index, middle, outside)
            memset(outside, 0, band.width * sizeof(uint64_t))
        outside += band.width
    return ticks


cdef inline int64_t pass_on_row(
    BandTally* tally, const Band* band, int index, int middle, const uint64_t* outside
) noexcept nogil:
    """For one column split of box 1. `beyond` is the weight of each row split of box 2, and `through[2]` the
    number of ways to fill the other two boxes with it.
    """
    cdef const Crossings* crossings = &band.crossings[0]
    cdef uint64_t** boxes = tally.boxes[index]
    cdef uint64_t weight, total
    cdef int box, last, crossing, row, first = tally.firsts[index]
    cdef int64_t ticks = 2 * crossings[2].starts[band.width]
    cdef Config config
    memset(tally.crossed, 0, band.chute.sizes[1])
    memset(tally.beyond, 0, band.chute.sizes[2] * sizeof(uint64_t))
    for box in range(1, 3):
        memset(tally.through[box], 0, band.chute.sizes[box] * sizeof(uint64_t))
    for crossing in range(crossings[1].starts[middle], crossings[1].starts[middle + 1]):
        tally.crossed[crossings[1].rows[crossing]] = 1
    for last in range(band.width):
        if outside[last]:
            for crossing in range(crossings[2].starts[last], crossings[2].starts[last + 1]):
                tally.beyond[crossings[2].rows[crossing]] += outside[last]
    for crossing in range(crossings[0].starts[first], crossings[0].starts[first + 1]):
        row, total = crossings[0].rows[crossing], 0
        ticks += 2 * (band.chute.starts[row + 1] - band.chute.starts[row])
        for config in band.chute.configs[band.chute.starts[row]:band.chute.starts[row + 1]]:
            weight = tally.crossed[config.splits[1]] * tally.beyond[config.splits[2]]
            total += weight
            tally.through[1][config.splits[1]] += weight
            tally.through[2][config.splits[2]] += tally.crossed[config.splits[1]]
        boxes[0][crossing] += total
    for crossing in range(crossings[1].starts[middle], crossings[1].starts[middle + 1]):
        boxes[1][crossing] += tally.through[1][crossings[1].rows[crossing]]
    for last in range(band.width):
        if outside[last]:
            for crossing in range(crossings[2].starts[last], crossings[2].starts[last + 1]):
                boxes[2][crossing] += outside[last] * tally.through[2][crossings[2].rows[crossing]]
    return ticks


cdef inline void add_up_cells(BandTally* tally, const BandCounter* counter, uint64_t* counts) noexcept nogil:
    """Adds to `counts`, by cell and digit, with the counter's stacks in their places on the board."""
    cdef int band, box, corner
    for band in range(3):
        pass_on(tally, &counter.bands[band], band)
        for box in range(3):
            corner = 27 * band + 3 * counter.order[box]
            add_up_box(counter, band, box, tally.boxes[band][box], counts + 9 * corner)


cdef inline void add_up_box(
    const BandCounter* counter, int band, int box, const uint64_t* solutions, uint64_t* counts
) noexcept nogil:
    cdef const Crossings* crossings = &counter.bands[band].crossings[box]
    cdef uint8_t text[27]
    cdef uint32_t columns
    cdef int column, crossing, slot, cell
    for column in range(counter.stacks[box].sizes[band]):
        columns = column_bits(counter, band, box, column)
        for crossing in range(crossings.starts[column], crossings.starts[column + 1]):
            if solutions[crossing]:
                write_box(row_bits(counter, band, box, crossings.rows[crossing]), columns, text)
                for slot in range(9):
                    cell = slot // 3 * 9 + slot % 3
                    counts[9 * cell + text[cell] - c"1"] += solutions[crossing]


cdef inline uint32_t row_bits(const BandCounter* counter, int band, int box, int split) noexcept nogil:
    return counter.splits.bits[counter.bands[band].chute.splits[box][split]]


cdef inline uint32_t column_bits(const BandCounter* counter, int band, int box, int split) noexcept nogil:
    return counter.splits.bits[counter.stacks[box].splits[band][split]]


cdef inline void pick_in_part(
    BandCounter* counter, int branch, int split, int64_t rank, Random* random, uint8_t* text
) noexcept nogil:
    """Writes a solution of `count_part`. With a uniform rank, any relabelling of it is uniform too."""
    cdef const uint16_t* fills[3]
    cdef Config configs[3]
    cdef int64_t total = 0, ticks = 0
    cdef int band, relabellings, config = counter.stacks[1].starts[split] - 1
    while rank >= 0:
        config += 1
        relabellings = find_fills(counter, branch, config, fills, &ticks)
        if relabellings:
            total = sum_over_configs(&counter.stacks[2], fills[0], fills[1], fills[2])
            rank -= total // relabellings
    configs[0] = counter.stacks[0].configs[counter.branches[branch]]
    configs[1] = counter.stacks[1].configs[config]
    rank, config = exactly_below(random, total), -1
    while rank >= 0:
        config += 1
        configs[2], total = counter.stacks[2].configs[config], 1
        for band in range(3):
            total *= fills[band][configs[2].splits[band]]
        rank -= total
    for band in range(3):
        write_fill(counter, band, configs, exactly_below(random, fills[band][configs[2].splits[band]]), text)


cdef inline void write_fill(
    const BandCounter* counter, int index, const Config* stacks, int number, uint8_t* text
) noexcept nogil:
    """Writes the fill with this number, of the band with this index, under the stacks' configurations."""
    cdef const Band* band = &counter.bands[index]
    cdef uint32_t[3] columns, rows
    cdef int box, row, first = stacks[0].splits[index]
    cdef Config config
    for box in range(3):
        columns[box] = column_bits(counter, index, box, stacks[box].splits[index])
    for row in band.crossings[0].rows[band.crossings[0].starts[first]:band.crossings[0].starts[first + 1]]:
        for config in band.chute.configs[band.chute.starts[row]:band.chute.starts[row + 1]]:
            for box in range(3):
                rows[box] = row_bits(counter, index, box, config.splits[box])
            number -= cross(rows[1], columns[1]) and cross(rows[2], columns[2])
            if number < 0:
                for box in range(3):
                    write_box(rows[box], columns[box], text + 27 * index + 3 * counter.order[box])
                return
