# Lists the solutions of a 9x9 board, term by term of the sum that band_counter.pxd draws. A term's solutions
# are all the ways to take one fill of each band. The same fills serve many terms, so they are kept as text.

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy, memset

from gridmill_kernels.core.bits cimport lowest
from gridmill_kernels.sudoku.band_counter cimport BandCounter, new_counter
from gridmill_kernels.sudoku.chutes cimport Band, Chute, Crossings, Deal, Room, tabulate_fills, take
from gridmill_kernels.sudoku.reduction cimport STACKS, Reduction
from gridmill_kernels.sudoku.splits cimport (
    CROSSINGS, DIGITS, EVERY_LINE, PARTNERS, SPLITS, Splits, cross, line_of,
)


cdef enum:
    BAND_CELLS = 27
    SHELF_FILLS = 8192
    SHELF_HALVES = 32768
    FILL_TICKS = 60


cdef struct Fill:
    uint8_t text[BAND_CELLS]


# Row splits for boxes 0 and 1 that cross those boxes' columns. They leave box 2 no choice.
cdef struct Half:
    uint32_t rows[2]


cdef struct Span:
    uint16_t start, end


# What has been worked out for one band since its table was made.
cdef struct Shelf:
    uint16_t* ends  # like `Band.fills`: where those fills end on the shelf, or 0
    int count, half_count
    Span spans[SPLITS]  # of the halves, by the column split of box 1; or empty
    Half halves[SHELF_HALVES]
    Fill fills[SHELF_FILLS]


cdef struct Term:
    const Fill* fills[3]
    uint32_t counts[3]


cdef struct BandLister:
    BandCounter* counter
    Shelf shelves[3]
    Deal deals[2]  # of stacks 0 and 1
    int term_count
    int* terms  # the deals of stack 2 that then have solutions


cdef inline BandLister* new_lister(const Splits* splits, const Reduction* board, Room room) noexcept nogil:
    """NULL if the room cannot hold it."""
    cdef BandCounter* counter = new_counter(splits, board, STACKS, &room)
    cdef BandLister* lister = <BandLister*>take(&room, sizeof(BandLister))
    cdef int index
    if counter == NULL or lister == NULL:
        return NULL
    lister.counter = counter
    for index in range(3):
        lister.shelves[index].ends = <uint16_t*>take(&room, table_bytes(&counter.bands[index]))
        if lister.shelves[index].ends == NULL:
            return NULL
    lister.terms = <int*>take(&room, counter.stacks[2].count * sizeof(int))
    return lister if lister.terms != NULL else NULL


cdef inline size_t table_bytes(const Band* band) noexcept nogil:
    return band.height * band.width * sizeof(uint16_t)


cdef inline void clear_shelf(BandLister* lister, int band) noexcept nogil:
    memset(lister.shelves[band].ends, 0, table_bytes(&lister.counter.bands[band]))
    memset(lister.shelves[band].spans, 0, lister.counter.bands[band].height * sizeof(Span))
    lister.shelves[band].count = lister.shelves[band].half_count = 0


cdef inline int64_t deal_first(BandLister* lister, int deal) noexcept nogil:
    """Settles stack 0, and returns the ticks that it took."""
    cdef BandCounter* counter = lister.counter
    cdef int64_t ticks = 0
    cdef int band
    lister.deals[0] = counter.stacks[0].deals[deal]
    for band in range(3):
        if counter.bands[band].first != lister.deals[0].splits[band]:
            ticks += tabulate_fills(&counter.bands[band], lister.deals[0].splits[band], &counter.scratch)
            clear_shelf(lister, band)
    return ticks


cdef inline int deal_second(BandLister* lister, int deal) noexcept nogil:
    """Settles stack 1 and lists the terms. Returns the ticks that it took."""
    cdef const Chute* last = &lister.counter.stacks[2]
    cdef const uint16_t* fills[3]
    cdef const Band* band
    cdef const Deal* third
    cdef int index, count = 0
    lister.deals[1] = lister.counter.stacks[1].deals[deal]
    for index in range(3):
        band = &lister.counter.bands[index]
        fills[index] = band.fills + lister.deals[1].splits[index] * band.width
    for index in range(last.count):
        third = &last.deals[index]
        lister.terms[count] = index
        count += min(fills[0][third.splits[0]], fills[1][third.splits[1]], fills[2][third.splits[2]]) != 0
    lister.term_count = count
    return last.count


cdef inline int fetch_term(BandLister* lister, int number, Term* term) noexcept nogil:
    """The term is good until the next is fetched. Returns the ticks that it took."""
    cdef const Deal* third = &lister.counter.stacks[2].deals[lister.terms[number]]
    cdef Shelf* shelf
    cdef int band, entry, count, ticks = 0
    for band in range(3):
        shelf = &lister.shelves[band]
        entry = lister.deals[1].splits[band] * lister.counter.bands[band].width + third.splits[band]
        count = lister.counter.bands[band].fills[entry]
        if shelf.ends[entry] == 0:
            if shelf.count + count > SHELF_FILLS or shelf.half_count + CROSSINGS * PARTNERS > SHELF_HALVES:
                clear_shelf(lister, band)
            shelve(lister, band, third, count)
            shelf.ends[entry] = shelf.count
            ticks += FILL_TICKS * count
        term.fills[band] = shelf.fills + shelf.ends[entry] - count
        term.counts[band] = count
    return ticks


cdef inline void shelve(BandLister* lister, int band, const Deal* third, int count) noexcept nogil:
    """Writes out the `count` fills of a band under the three deals."""
    cdef const BandCounter* counter = lister.counter
    cdef Shelf* shelf = &lister.shelves[band]
    cdef Span* span = &shelf.spans[lister.deals[1].splits[band]]
    cdef const Deal* deal
    cdef uint32_t[3] columns, rows
    cdef int box, end = shelf.count + count
    for box in range(3):
        deal = third if box == 2 else &lister.deals[box]
        columns[box] = counter.splits.bits[counter.stacks[box].splits[band][deal.splits[band]]]
    if span.start == span.end:
        span.start = shelf.half_count
        shelve_halves(counter.splits, &counter.bands[band], columns[1], shelf)
        span.end = shelf.half_count
    cdef const Half* half = &shelf.halves[span.start]
    while shelf.count < end:
        rows[0], rows[1] = half.rows[0], half.rows[1]
        rows[2] = DIGITS * EVERY_LINE ^ rows[0] ^ rows[1]
        half += 1
        if cross(rows[2], columns[2]):
            for box in range(3):
                write_box(rows[box], columns[box], &shelf.fills[shelf.count].text[3 * counter.order[box]])
            shelf.count += 1


cdef inline void shelve_halves(
    const Splits* splits, const Band* band, uint32_t columns, Shelf* shelf
) noexcept nogil:
    cdef const Crossings* crossings = &band.crossings[0]
    cdef uint32_t first, second
    cdef int crossing, row, deal, count = shelf.half_count
    for crossing in range(crossings.starts[band.first], crossings.starts[band.first + 1]):
        row = crossings.rows[crossing]
        first = splits.bits[band.chute.splits[0][row]]
        for deal in range(band.chute.starts[row], band.chute.starts[row + 1]):
            second = splits.bits[band.chute.splits[1][band.chute.deals[deal].splits[1]]]
            shelf.halves[count].rows[0], shelf.halves[count].rows[1] = first, second
            count += cross(second, columns)
    shelf.half_count = count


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
