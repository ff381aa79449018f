# The terms and lookup tables for counting and listing the solutions of a 9x9 board band by band.
#
# A *split* divides the nine digits of a box among its three rows, or among its three columns:
#
#      4 1 7       row split      {1 4 7} {2 3 9} {5 6 8}       as 27 bits: 9 * line + digit
#      9 3 2       column split   {4 6 9} {1 3 8} {2 5 7}
#      6 8 5
#
# Two splits *cross* if each line of one shares a digit with each line of the other. A crossing pair
# determines a filled box. A *configuration* (Config) is a split for each box of a chute (a band or a stack),
# with no digit twice in a line. So a full grid is a configuration for each band and each stack, such that the
# splits cross in all nine boxes. A *fill* of a band is one way to fill its 27 cells.

from libc.stdint cimport uint8_t, uint16_t, uint32_t

from gridmill_kernels.core.bits cimport bit, pop_lowest, size_of


cdef enum:
    TRIPLES = 84  # sets of three digits
    SPLITS = 1680
    PARTNERS = 56  # configurations that start with a given split
    CROSSINGS = 216  # splits that cross a given split
    DIGITS = 0x1FF
    EVERY_LINE = 1 | 1 << 9 | 1 << 18  # multiplying a set of digits by this copies it to all three lines


cdef struct Splits:
    uint32_t bits[SPLITS]  # by split number
    uint16_t partners[SPLITS][PARTNERS][2]  # the other two splits of each of those configurations
    uint16_t crossings[SPLITS][CROSSINGS]
    uint8_t triple_rank[DIGITS + 1]
    uint16_t numbers[TRIPLES][TRIPLES]  # each split's number, by the ranks of its first two lines


cdef inline uint32_t line_of(uint32_t split, int line) noexcept nogil:
    return split >> 9 * line & DIGITS


cdef inline uint16_t number_of(const Splits* splits, uint32_t split) noexcept nogil:
    return splits.numbers[splits.triple_rank[line_of(split, 0)]][splits.triple_rank[line_of(split, 1)]]


cdef inline bint cross(uint32_t rows, uint32_t columns) noexcept nogil:
    cdef uint32_t shared, shares = EVERY_LINE << 8, rest = 0xFF * EVERY_LINE
    cdef int line
    for line in range(3):  # the addition carries into a row's top bit if the row has any other bit set
        shared = rows & line_of(columns, line) * EVERY_LINE
        shares &= shared | ((shared & rest) + rest)
    return shares == EVERY_LINE << 8


cdef inline const Splits* ensure_built(Splits* splits) noexcept nogil:
    """Builds the zeroed tables on first use, since building them at import would slow every start."""
    with gil:
        if splits.bits[0] == 0:
            list_splits(splits)
    return splits


cdef inline void list_splits(Splits* splits) noexcept nogil:
    cdef uint32_t triples[TRIPLES]
    cdef uint32_t digits
    cdef int first, second, count = 0
    for digits in range(DIGITS + 1):
        if size_of(digits) == 3:
            triples[count] = digits
            splits.triple_rank[digits] = count
            count += 1
    count = 0
    for first in range(TRIPLES):
        for second in range(TRIPLES):
            if not triples[first] & triples[second]:
                digits = DIGITS ^ triples[first] ^ triples[second]
                splits.bits[count] = triples[first] | triples[second] << 9 | digits << 18
                splits.numbers[first][second] = count
                count += 1
    for first in range(SPLITS):
        list_partners(splits, first)
        list_crossings(splits, first)


cdef inline void list_partners(Splits* splits, int split) noexcept nogil:
    cdef uint32_t rest = DIGITS * EVERY_LINE ^ splits.bits[split]
    cdef int other, count = 0
    for other in range(SPLITS):
        if not splits.bits[other] & splits.bits[split]:
            splits.partners[split][count][0] = other
            splits.partners[split][count][1] = number_of(splits, rest ^ splits.bits[other])
            count += 1


cdef inline void list_crossings(Splits* splits, int split) noexcept nogil:
    cdef uint32_t placements[3][6]  # the six ways to put a line's digits in three crossing lines
    cdef uint32_t digits, low, middle, high
    cdef int line, rotation, index
    for line in range(3):
        digits = line_of(splits.bits[split], line)
        low = bit(pop_lowest(&digits))
        middle = bit(pop_lowest(&digits))
        high = digits
        for rotation in range(3):
            placements[line][rotation] = low | middle << 9 | high << 18
            placements[line][rotation + 3] = low | high << 9 | middle << 18
            low, middle, high = middle, high, low
    for index in range(CROSSINGS):
        digits = placements[0][index // 36] | placements[1][index // 6 % 6] | placements[2][index % 6]
        splits.crossings[split][index] = number_of(splits, digits)
