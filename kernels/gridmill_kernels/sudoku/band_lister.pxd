# Lists the solutions of a 9x9 board, following the sum in band_counter.pxd term by term. A term's solutions
# are all combinations of one fill for each band. Many terms share the same fills, so the fills are cached as
# text. splits.pxd defines the terms.

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy, memset

from gridmill_kernels.core.bits cimport lowest
from gridmill_kernels.sudoku.band_counter cimport BandCounter, new_counter
from gridmill_kernels.sudoku.chutes cimport Band, Chute, Config, Crossings, Pool, allocate, tabulate_fills
from gridmill_kernels.sudoku.reduction cimport STACKS, Reduction
from gridmill_kernels.sudoku.splits cimport (
    CROSSINGS, DIGITS, EVERY_LINE, PARTNERS, SPLITS, Splits, cross, line_of,
)


cdef enum:
    BAND_CELLS = 27
    CACHE_FILLS = 8192
    CACHE_PREFIXES = 32768
    FILL_TICKS = 60


cdef struct Fill:
    uint8_t text[BAND_CELLS]


# Row splits for boxes 0 and 1 that cross those boxes' column splits. They determine the row split of box 2.
cdef struct Prefix:
    uint32_t rows[2]


cdef struct Span:
    uint16_t start, end


# The fills and prefixes computed for one band since its `Band.fills` table last changed.
cdef struct FillCache:
    uint16_t* ends  # indexed like `Band.fills`: where those fills end in `fills`, or 0 if not cached
    int count, prefix_count
    Span spans[SPLITS]  # ranges of `prefixes` by the column split of box 1; empty if not cached
    Prefix prefixes[CACHE_PREFIXES]
    Fill fills[CACHE_FILLS]


cdef struct Term:
    const Fill* fills[3]
    uint32_t counts[3]


cdef struct BandLister:
    BandCounter* counter
    FillCache caches[3]
    Config configs[2]  # of stacks 0 and 1
    int term_count
    int* terms  # the configurations of stack 2 that have solutions with those two


cdef inline BandLister* new_lister(const Splits* splits, const Reduction* board, Pool pool) noexcept nogil:
    """Returns NULL if the pool is too small."""
    cdef BandCounter* counter = new_counter(splits, board, STACKS, &pool)
    cdef BandLister* lister = <BandLister*>allocate(&pool, sizeof(BandLister))
    cdef int index
    if counter == NULL or lister == NULL:
        return NULL
    lister.counter = counter
    for index in range(3):
        lister.caches[index].ends = <uint16_t*>allocate(&pool, table_bytes(&counter.bands[index]))
        if lister.caches[index].ends == NULL:
            return NULL
    lister.terms = <int*>allocate(&pool, counter.stacks[2].count * sizeof(int))
    return lister if lister.terms != NULL else NULL


cdef inline size_t table_bytes(const Band* band) noexcept nogil:
    return band.height * band.width * sizeof(uint16_t)


cdef inline void clear_cache(BandLister* lister, int band) noexcept nogil:
    memset(lister.caches[band].ends, 0, table_bytes(&lister.counter.bands[band]))
    memset(lister.caches[band].spans, 0, lister.counter.bands[band].height * sizeof(Span))
    lister.caches[band].count = lister.caches[band].prefix_count = 0


cdef inline int64_t set_stack_0(BandLister* lister, int config) noexcept nogil:
    """Sets the configuration of stack 0. Returns the ticks spent."""
    cdef BandCounter* counter = lister.counter
    cdef int64_t ticks = 0
    cdef int band
    lister.configs[0] = counter.stacks[0].configs[config]
    for band in range(3):
        if counter.bands[band].first != lister.configs[0].splits[band]:
            ticks += tabulate_fills(&counter.bands[band], lister.configs[0].splits[band], &counter.scratch)
            clear_cache(lister, band)
    return ticks


cdef inline int set_stack_1(BandLister* lister, int config) noexcept nogil:
    """Sets the configuration of stack 1 and lists the terms. Returns the ticks spent."""
    cdef const Chute* last = &lister.counter.stacks[2]
    cdef const uint16_t* fills[3]
    cdef const Band* band
    cdef const Config* third
    cdef int index, count = 0
    lister.configs[1] = lister.counter.stacks[1].configs[config]
    for index in range(3):
        band = &lister.counter.bands[index]
        fills[index] = band.fills + lister.configs[1].splits[index] * band.width
    for index in range(last.count):
        third = &last.configs[index]
        lister.terms[count] = index
        count += min(fills[0][third.splits[0]], fills[1][third.splits[1]], fills[2][third.splits[2]]) != 0
    lister.term_count = count
    return last.count


cdef inline int fetch_term(BandLister* lister, int number, Term* term) noexcept nogil:
    """Fills in `term`, which stays valid until the next call. Returns the ticks spent."""
    cdef const Config* third = &lister.counter.stacks[2].configs[lister.terms[number]]
    cdef FillCache* cache
    cdef int band, entry, count, ticks = 0
    for band in range(3):
        cache = &lister.caches[band]
        entry = lister.configs[1].splits[band] * lister.counter.bands[band].width + third.splits[band]
        count = lister.counter.bands[band].fills[entry]
        if cache.ends[entry] == 0:
            if (
                cache.count + count > CACHE_FILLS
                or cache.prefix_count + CROSSINGS * PARTNERS > CACHE_PREFIXES
            ):
                clear_cache(lister, band)
            cache_fills(lister, band, third, count)
            cache.ends[entry] = cache.count
            ticks += FILL_TICKS * count
        term.fills[band] = cache.fills + cache.ends[entry] - count
        term.counts[band] = count
    return ticks


cdef inline void cache_fills(BandLister* lister, int band, const Config* third, int count) noexcept nogil:
    """Caches the text of a band's `count` fills, with `third` as the configuration of stack 2."""
    cdef const BandCounter* counter = lister.counter
    cdef FillCache* cache = &lister.caches[band]
    cdef Span* span = &cache.spans[lister.configs[1].splits[band]]
    cdef const Config* config
    cdef uint32_t[3] columns, rows
    cdef int box, end = cache.count + count
    for box in range(3):
        config = third if box == 2 else &lister.configs[box]
        columns[box] = counter.splits.bits[counter.stacks[box].splits[band][config.splits[band]]]
    if span.start == span.end:
        span.start = cache.prefix_count
        cache_prefixes(counter.splits, &counter.bands[band], columns[1], cache)
        span.end = cache.prefix_count
    cdef const Prefix* prefix = &cache.prefixes[span.start]
    while cache.count < end:
        rows[0], rows[1] = prefix.rows[0], prefix.rows[1]
        rows[2] = DIGITS * EVERY_LINE ^ rows[0] ^ rows[1]
        prefix += 1
        if cross(rows[2], columns[2]):
            for box in range(3):
                write_box(rows[box], columns[box], &cache.fills[cache.count].text[3 * counter.order[box]])
            cache.count += 1


cdef inline void cache_prefixes(
    const Splits* splits, const Band* band, uint32_t columns, FillCache* cache
) noexcept nogil:
    cdef const Crossings* crossings = &band.crossings[0]
    cdef uint32_t first, second
    cdef int crossing, row, config, count = cache.prefix_count
    for crossing in range(crossings.starts[band.first], crossings.starts[band.first + 1]):
        row = crossings.rows[crossing]
        first = splits.bits[band.chute.splits[0][row]]
        for config in range(band.chute.starts[row], band.chute.starts[row + 1]):
            second = splits.bits[band.chute.splits[1][band.chute.configs[config].splits[1]]]
            cache.prefixes[count].rows[0], cache.prefixes[count].rows[1] = first, second
            count += cross(second, columns)
    cache.prefix_count = count


cdef inline void write_box(uint32_t rows, uint32_t columns, uint8_t* text) noexcept nogil:
    cdef int row, column
    for row in range(3):
        for column in range(3):
            text[9 * row + column] = c"1" + lowest(line_of(rows, row) & line_of(columns, column))


cdef inline void write_solution(const Term* term, uint32_t number, uint8_t* text) noexcept nogil:
    cdef int band
    for band in range(2, 0, -1):
        memcpy(text + band * BAND_CELLS, &term.fills[band][number % term.counts[band]], BAND_CELLS)
        number //= term.counts[band]
    memcpy(text, &term.fills[0][number], BAND_CELLS)
