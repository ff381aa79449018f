# Lists the bands of a 9x9 grid in ascending order, given the digits that each column may take.
#
# A *triple* is the three digits of a row within one box. It is known by its number, 81 a + 9 b + c.

from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy, memset

from gridmill_kernels.core.bits cimport bit, first_bits, highest, lowest, pop_lowest
from gridmill_kernels.sudoku.splits cimport DIGITS, EVERY_LINE


cdef enum:
    BAND_CELLS = 27
    TRIPLE_NUMBERS = 729
    ORDERS = 6  # of three things
    MOST_TRIPLES = 216  # in one box of a band whose columns each allow six digits
    MOST_RANKED_ROWS = 72  # with a given first digit, if each column has three
    MOST_ROWS = 12_096  # under a full band, or under one full row


cdef struct Triple:
    uint32_t places  # bit 9 * column + digit for each digit
    uint16_t set
    uint8_t digits[4]  # the last is padding, so that they are copied in one move


cdef struct Triples:
    Triple by_number[TRIPLE_NUMBERS]
    uint16_t orders[DIGITS + 1][ORDERS]  # the numbers of a set's triples, ascending


cdef struct Row:
    uint16_t triples[3]


cdef struct RankedRow:
    uint8_t indexes[3]
    uint32_t ranks  # bit 3 * column + the rank of its digit


cdef struct BandDigits:
    uint8_t digits[BAND_CELLS + 1]  # in row order, with the padding of the last triple


# What a row may hold. The triple in its last box follows from the other two, but for its order.
cdef struct Options:
    uint32_t allowed[3]  # by box, in the form of `places`
    int counts[2]
    uint16_t triples[2][MOST_TRIPLES + 1]


cdef inline void list_triples(Triples* triples) noexcept nogil:
    """Fills the tables, which must start as zeros."""
    cdef uint8_t listed[DIGITS + 1]
    cdef Triple* triple
    cdef int number, column
    memset(listed, 0, sizeof(listed))
    for number in range(TRIPLE_NUMBERS):
        triple = &triples.by_number[number]
        triple.digits[0], triple.digits[1], triple.digits[2] = number // 81, number // 9 % 9, number % 9
        for column in range(3):
            triple.places |= bit(9 * column + triple.digits[column])
            triple.set |= bit(triple.digits[column])
        if is_distinct(triple):
            triples.orders[triple.set][listed[triple.set]] = number
            listed[triple.set] += 1


cdef inline bint is_distinct(const Triple* triple) noexcept nogil:
    return triple.digits[0] != triple.digits[1] != triple.digits[2] != triple.digits[0]


cdef inline void set_options(
    const Triples* triples, const uint32_t* allowed, Options* options
) noexcept nogil:
    cdef int box, a, b, c, number
    cdef uint32_t firsts, seconds, thirds
    memcpy(options.allowed, allowed, sizeof(options.allowed))
    for box in range(2):
        options.counts[box], firsts = 0, allowed[box] & DIGITS
        while firsts:
            a, firsts = lowest(firsts), firsts & (firsts - 1)
            seconds = allowed[box] >> 9 & DIGITS & ~bit(a)
            while seconds:
                b, seconds = lowest(seconds), seconds & (seconds - 1)
                thirds = allowed[box] >> 18 & ~bit(a) & ~bit(b)
                while thirds:
                    c, thirds = lowest(thirds), thirds & (thirds - 1)
                    number = 81 * a + 9 * b + c
                    options.triples[box][options.counts[box]] = number
                    options.counts[box] += 1


cdef inline void narrow(
    const Triples* triples, const Options* options, const uint32_t* allowed, Options* narrowed
) noexcept nogil:
    cdef int box, index, count
    cdef uint16_t number
    memcpy(narrowed.allowed, allowed, sizeof(narrowed.allowed))
    for box in range(2):
        count = 0
        for index in range(options.counts[box]):
            narrowed.triples[box][count] = number = options.triples[box][index]
            count += not triples.by_number[number].places & ~allowed[box]
        narrowed.counts[box] = count


cdef inline int list_orders(
    const Triples* triples, int set, uint32_t allowed, uint16_t* found
) noexcept nogil:
    """The allowed triples of a set of digits. `found` needs room for one more."""
    cdef int order, count = 0
    for order in range(ORDERS):
        found[count] = triples.orders[set][order]
        count += not triples.by_number[triples.orders[set][order]].places & ~allowed
    return count


cdef inline int list_rows(const Triples* triples, const Options* options, Row* rows) noexcept nogil:
    """`rows` needs room for one more than there are."""
    cdef uint16_t middles[MOST_TRIPLES + 1]
    cdef uint16_t first, middle, last, used
    cdef int number, index, order, middle_count, count = 0
    for number in range(options.counts[0]):
        first = options.triples[0][number]
        used, middle_count = triples.by_number[first].set, 0
        for index in range(options.counts[1]):
            middles[middle_count] = middle = options.triples[1][index]
            middle_count += not triples.by_number[middle].set & used
        for middle in middles[:middle_count]:
            for order in range(ORDERS):
                last = triples.orders[DIGITS ^ used ^ triples.by_number[middle].set][order]
                rows[count].triples[0], rows[count].triples[1], rows[count].triples[2] = first, middle, last
                count += not triples.by_number[last].places & ~options.allowed[2]
    return count


# The rows of a band are in the ascending order of their first digits, which the next three functions keep.


cdef inline int list_top_rows(const Triples* triples, const Options* options, Row* rows) noexcept nogil:
    """Those that begin with the least digit that the first column allows."""
    cdef Options narrowed
    cdef uint32_t allowed[3]
    memcpy(allowed, options.allowed, sizeof(allowed))
    allowed[0] &= ~DIGITS | bit(lowest(allowed[0]))
    narrow(triples, options, allowed, &narrowed)
    return list_rows(triples, &narrowed, rows)


cdef inline int list_middle_rows(
    const Triples* triples, const Options* options, const Row* top, Row* rows
) noexcept nogil:
    cdef Options narrowed
    cdef uint32_t allowed[3]
    cdef int box
    for box in range(3):
        allowed[box] = options.allowed[box] & ~(triples.by_number[top.triples[box]].set * EVERY_LINE)
    allowed[0] &= ~bit(highest(allowed[0] & DIGITS | 1))
    narrow(triples, options, allowed, &narrowed)
    return list_rows(triples, &narrowed, rows)


cdef inline int list_bands(
    const Triples* triples, const Options* options, const Row* top, const Row* middle, BandDigits* bands
) noexcept nogil:
    """The bands that begin with these two rows: at most MOST_TRIPLES."""
    cdef uint16_t bottoms[3][ORDERS + 1]
    cdef int counts[3]
    cdef uint32_t allowed
    cdef int box, rest, count = 0
    cdef Row bottom
    for box in range(3):
        rest = DIGITS ^ triples.by_number[top.triples[box]].set ^ triples.by_number[middle.triples[box]].set
        allowed = options.allowed[box]
        if box == 0:
            allowed &= ~first_bits(triples.by_number[middle.triples[0]].digits[0])
        counts[box] = list_orders(triples, rest, allowed, bottoms[box])
    for bottom.triples[0] in bottoms[0][:counts[0]]:
        for bottom.triples[1] in bottoms[1][:counts[1]]:
            for bottom.triples[2] in bottoms[2][:counts[2]]:
                write_row(triples, top, bands[count].digits)
                write_row(triples, middle, bands[count].digits + 9)
                write_row(triples, &bottom, bands[count].digits + 18)
                count += 1
    return count


cdef inline int list_fills(const Triples* triples, const uint32_t* columns, BandDigits* bands) noexcept nogil:
    """The same bands, far quicker, if each column has just three digits.

    A box then has 27 triples, and index 9 a + 3 b + c takes the digits of those ranks in its three columns.
    A band is two rows that have no digit of a column in common; the third takes what is left.
    """
    cdef uint16_t numbers[3][27]
    cdef uint8_t last_with[DIGITS + 1]  # by set: 1 more than the index of the last box's triple, or 0
    cdef RankedRow[MOST_RANKED_ROWS + 1] tops, middles
    cdef uint8_t fitting[MOST_RANKED_ROWS + 1]
    cdef int box, index, top, middle, fit, fit_count, count = 0
    cdef Row rows[3]
    memset(last_with, 0, sizeof(last_with))
    for box in range(3):
        rank_triples(columns[box], numbers[box])
    for index in range(27):
        last_with[triples.by_number[numbers[2][index]].set] = index + 1
    cdef int middle_count = list_ranked_rows(triples, numbers, last_with, 1, middles)
    for top in range(list_ranked_rows(triples, numbers, last_with, 0, tops)):
        fit_count = 0
        for middle in range(middle_count):
            fitting[fit_count] = middle
            fit_count += not tops[top].ranks & middles[middle].ranks
        for fit in range(fit_count):
            middle = fitting[fit]
            for box in range(3):
                rows[0].triples[box] = numbers[box][tops[top].indexes[box]]
                rows[1].triples[box] = numbers[box][middles[middle].indexes[box]]
                index = 3 * (9 + 3 + 1) - tops[top].indexes[box] - middles[middle].indexes[box]
                rows[2].triples[box] = numbers[box][index]
            for index in range(3):
                write_row(triples, &rows[index], bands[count].digits + 9 * index)
            count += 1
    return count


cdef inline void rank_triples(uint32_t columns, uint16_t* numbers) noexcept nogil:
    cdef int digits[9]
    cdef int index
    for index in range(9):
        digits[index] = pop_lowest(&columns) - index // 3 * 9
    for index in range(27):
        numbers[index] = 81 * digits[index // 9] + 9 * digits[3 + index // 3 % 3] + digits[6 + index % 3]


cdef inline int list_ranked_rows(
    const Triples* triples, uint16_t (*numbers)[27], const uint8_t* last_with, int rank, RankedRow* rows
) noexcept nogil:
    """Those that begin with the first column's digit of this rank."""
    cdef uint16_t sets[27]
    cdef int first, middle, box, index, rest, count = 0
    for middle in range(27):
        sets[middle] = triples.by_number[numbers[1][middle]].set
    for first in range(9 * rank, 9 * rank + 9):
        rest = DIGITS ^ triples.by_number[numbers[0][first]].set
        for middle in range(27):
            rows[count].indexes[0], rows[count].indexes[1] = first, middle
            rows[count].indexes[2] = last_with[rest ^ sets[middle]] - 1
            count += last_with[rest ^ sets[middle]] != 0
    for first in range(count):
        rows[first].ranks = 0
        for box in range(3):
            index = rows[first].indexes[box]
            rows[first].ranks |= (bit(index // 9) | bit(3 + index // 3 % 3) | bit(6 + index % 3)) << 9 * box
    return count


cdef inline void write_row(const Triples* triples, const Row* row, uint8_t* digits) noexcept nogil:
    """It overwrites the byte after the row too."""
    cdef int box
    for box in range(3):
        memcpy(digits + 3 * box, triples.by_number[row.triples[box]].digits, 4)
