# Uses the symmetries of a 9x9 board to reduce the solutions that must be counted. splits.pxd has the terms.
#
# Lines: the lines of a chute that hold no given are interchangeable. So one digit is *pinned*: it must use
# those lines in ascending order, box by box. That keeps one solution in 2, or one in 6.
#
# Digits: those that are not given are *free*, which means that they can be relabelled. A digit that is given
# only once also becomes free, if it is in a house that has all the given digits: when it is erased, only a
# free digit can fill its cell. Solutions that differ only by relabelling free digits are counted once.

from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.string cimport memset

from gridmill_kernels.core.bits cimport bit, first_bits, lowest, pop_lowest, size_of
from gridmill_kernels.sudoku.shape cimport BLANK, Place, Shape
from gridmill_kernels.sudoku.splits cimport DIGITS, EVERY_LINE


cdef enum:
    BANDS, STACKS  # the axes


cdef struct Reduction:
    uint32_t allowed[2][3][3]  # the bits that a split may have, by axis, chute and box
    uint32_t free_digits
    int64_t multiplier  # the number of solutions that each counted one stands for


cdef inline int64_t factorial(int n) noexcept nogil:
    return n * factorial(n - 1) if n > 1 else 1


cdef inline uint32_t given_digits(const uint8_t* givens, int cells) noexcept nogil:
    cdef uint32_t digits = 0
    cdef int cell
    for cell in range(cells):
        digits |= bit(givens[cell])
    return digits & ~bit(BLANK)


cdef inline void reduce(
    const Shape* shape, uint8_t* givens, bint erases, Reduction* reduction
) noexcept nogil:
    """Fills in `reduction`. With `erases`, it may erase some of `givens`."""
    cdef uint32_t fixed = given_digits(givens, shape.cells) or 1  # a pinned digit cannot be free
    cdef int axis, chute
    reduction.multiplier = factorial(9 - size_of(fixed))
    if erases:
        fixed ^= erase_relabellable(shape, givens, fixed)
    reduction.free_digits = DIGITS ^ fixed
    allow_candidates(shape, givens, reduction)
    for axis in range(2):
        for chute in range(3):
            reduction.multiplier *= pin(givens, axis, chute, lowest(fixed), reduction.allowed[axis][chute])


cdef inline void digits_by_house(const Shape* shape, const uint8_t* givens, uint32_t* houses) noexcept nogil:
    """Writes the given digits of the 9 rows, then the 9 columns, then the 9 boxes."""
    cdef int cell
    cdef Place place
    memset(houses, 0, 27 * sizeof(uint32_t))
    for cell in range(shape.cells):
        place = shape.places[cell]
        houses[place.row] |= bit(givens[cell]) & DIGITS
        houses[9 + place.column] |= bit(givens[cell]) & DIGITS
        houses[18 + place.box] |= bit(givens[cell]) & DIGITS


cdef inline uint32_t erase_relabellable(const Shape* shape, uint8_t* givens, uint32_t fixed) noexcept nogil:
    """Erases the givens whose digits can become free, if that saves work. Returns those digits."""
    cdef uint32_t houses[27]
    cdef uint32_t seen = 0, repeated = 0, relabellable
    cdef int index, unused = 9 - size_of(fixed)
    cdef bint shown_together = False
    digits_by_house(shape, givens, houses)
    for index in range(27):
        shown_together |= houses[index] == fixed
    for index in range(shape.cells):
        repeated |= seen & bit(givens[index])
        seen |= bit(givens[index]) & DIGITS
    relabellable = seen & ~(repeated or bit(lowest(fixed)))
    # Each erased given triples the number of configurations.
    cdef int64_t gain = factorial(unused + size_of(relabellable)) // factorial(unused)
    for _ in range(size_of(relabellable)):
        gain //= 3
    if not shown_together or gain == 0:
        return 0
    for index in range(shape.cells):
        if relabellable & bit(givens[index]):
            givens[index] = BLANK
    return relabellable


cdef inline void allow_candidates(
    const Shape* shape, const uint8_t* givens, Reduction* reduction
) noexcept nogil:
    """Allows in each line of each box the digits that are candidates in its three cells."""
    cdef uint32_t houses[27]
    cdef uint32_t candidates
    cdef int cell
    cdef Place place
    digits_by_house(shape, givens, houses)
    memset(reduction.allowed, 0, sizeof(reduction.allowed))
    for cell in range(shape.cells):
        place = shape.places[cell]
        candidates = DIGITS & ~(houses[place.row] | houses[9 + place.column] | houses[18 + place.box])
        if givens[cell] != BLANK:
            candidates = bit(givens[cell])
        reduction.allowed[BANDS][place.band][place.stack] |= candidates << 9 * (place.row % 3)
        reduction.allowed[STACKS][place.stack][place.band] |= candidates << 9 * (place.column % 3)


cdef inline int pin(const uint8_t* givens, int axis, int chute, int digit, uint32_t* allowed) noexcept nogil:
    """Pins a digit that is given in the chute, or `digit` if none is.

    Returns the number of orderings of the chute's empty lines.
    """
    cdef uint32_t empty_lines = first_bits(3), boxes = first_bits(3)
    cdef int line, along, given, orders
    for line in range(3):
        for along in range(9):
            given = givens[(3 * chute + line) * (1 if axis else 9) + along * (9 if axis else 1)]
            if given != BLANK:
                empty_lines &= ~bit(line)
                digit, boxes = given, first_bits(3) ^ bit(along // 3)
    orders = factorial(size_of(empty_lines))
    while orders > 1 and empty_lines:
        along, line = pop_lowest(&boxes), pop_lowest(&empty_lines)
        allowed[along] &= ~((EVERY_LINE ^ bit(9 * line)) << digit)
    return orders
