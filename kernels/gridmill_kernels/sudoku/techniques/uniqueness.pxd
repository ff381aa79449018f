# Unique rectangles and loops, and the bivalue universal grave (BUG). These hold only with one solution.
#
# A deadly pattern has two digits in each of its cells, and each digit twice in each house that it enters.
# Any filling of it could be swapped for another. So one of its guardians, the cells that have extra
# digits, must take an extra digit.

from libc.stdint cimport uint16_t, uint32_t, uint64_t

from gridmill_kernels.core.bits cimport at_most_one, bit, lowest, pop_lowest, size_of
from gridmill_kernels.sudoku.kernel cimport BUG, UNIQUE_LOOP, UNIQUE_RECTANGLE
from gridmill_kernels.sudoku.shape cimport MAX_CELLS, MAX_SIDE
from gridmill_kernels.sudoku.techniques.marks cimport KINDS, Houses, Marks, digits_by_slot, has_house, sees
from gridmill_kernels.sudoku.techniques.pad cimport Pad, cite, note, note_slots, submit, too_hard
from gridmill_kernels.sudoku.techniques.subsets cimport Subsets, begin_subsets, next_subset


cdef enum:
    LONGEST_LOOP = 14
    LARGEST_SUBSET = 5


cdef struct Pattern:
    int technique
    int rating
    int size
    uint16_t cells[MAX_CELLS]  # the whole of a loop; of a grave, just the guardians
    uint32_t extras[MAX_CELLS]  # for each of those


cdef inline void find_unique_loops(Pad* pad, int _, int rating) noexcept nogil:
    cdef Pattern loop
    cdef int cell
    for cell in range(pad.marks.shape.cells):
        if size_of(pad.marks.digits[cell]) == 2:
            loop.cells[0], loop.extras[0], loop.size = cell, 0, 1
            extend_loop(pad, &loop, rating, pad.marks.houses[cell], 0, 0, 0)


cdef inline void extend_loop(
    Pad* pad, Pattern* loop, int rating, Houses odd, Houses even, int guardians, uint32_t extras
) noexcept nogil:
    """The cells are of two parities, and each house that has one of either needs one of the other."""
    cdef const Marks* marks = &pad.marks
    cdef uint32_t extra, slots, pair = marks.digits[loop.cells[0]]
    cdef int cell, house, more_guardians
    loop.rating = rating + (5 if loop.size > 8 else max(loop.size - 3, 0) // 2)
    if odd == even:
        loop.technique = UNIQUE_RECTANGLE if loop.size == 4 else UNIQUE_LOOP
        call_on_guardians(pad, loop)
        return
    if loop.size == LONGEST_LOOP or too_hard(pad, loop.rating):
        return
    house = first_house(odd ^ even)
    cdef Houses ahead = even if has_house(odd, house) else odd  # of the parity that this house lacks
    cdef Houses behind = odd if has_house(odd, house) else even
    slots = marks.slots[house][lowest(pair)] & marks.slots[house][lowest(pair & (pair - 1))]
    while slots:
        cell = marks.cell_at[house][pop_lowest(&slots)]
        extra = marks.digits[cell] & ~pair
        if marks.houses[cell] & ahead or has_cell(loop, cell):
            continue
        if extra == 0 and cell < loop.cells[0]:
            continue  # found from that cell
        more_guardians = guardians + (extra != 0)
        if more_guardians > 2 and not at_most_one(extras | extra):
            continue  # nothing would follow
        loop.cells[loop.size], loop.extras[loop.size] = cell, extra
        loop.size += 1
        extend_loop(pad, loop, rating, ahead | marks.houses[cell], behind, more_guardians, extras | extra)
        loop.size -= 1


cdef inline int first_house(Houses houses) noexcept nogil:
    return lowest(<uint64_t>houses) if <uint64_t>houses else 64 + lowest(<uint64_t>(houses >> 64))


cdef inline bint has_cell(const Pattern* pattern, int cell) noexcept nogil:
    cdef int index
    for index in range(pattern.size):
        if pattern.cells[index] == cell:
            return True
    return False


cdef inline void find_graves(Pad* pad, int _, int rating) noexcept nogil:
    """The pattern is all open cells. A digit is extra in a cell if each of its houses has it three times."""
    cdef const Marks* marks = &pad.marks
    cdef Pattern grave
    cdef uint32_t digits, extra
    cdef int cell, digit, kind, fewest
    grave.technique, grave.rating, grave.size = BUG, rating, 0
    for cell in range(marks.shape.cells):
        digits, extra = marks.digits[cell], 0
        if size_of(digits) <= 2:
            continue
        while digits:
            digit, fewest = pop_lowest(&digits), MAX_SIDE
            for kind in range(KINDS):
                fewest = min(fewest, size_of(marks.slots[marks.house_of[cell][kind]][digit]))
            extra |= bit(digit) if fewest > 2 else 0
        if size_of(marks.digits[cell] & ~extra) != 2:
            return
        grave.cells[grave.size], grave.extras[grave.size] = cell, extra
        grave.size += 1
    if is_grave(marks, &grave):
        grave.rating += grave.size > 1
        call_on_guardians(pad, &grave)


cdef inline bint is_grave(const Marks* marks, const Pattern* grave) noexcept nogil:
    cdef int house, digit, index, count
    for house in range(KINDS * marks.side):
        for digit in range(marks.side):
            count = size_of(marks.slots[house][digit])
            for index in range(grave.size):
                if grave.extras[index] & bit(digit) and has_house(marks.houses[grave.cells[index]], house):
                    count -= 1
            if count != 0 and count != 2:
                return False
    return True


cdef inline void call_on_guardians(Pad* pad, const Pattern* pattern) noexcept nogil:
    cdef const Marks* marks = &pad.marks
    cdef Houses shared = ~<Houses>0
    cdef uint32_t extras = 0
    cdef int index, kind, guardian = 0, count = 0
    for index in range(pattern.size):
        if pattern.extras[index]:
            guardian = pattern.cells[index]
            shared &= marks.houses[guardian]
            extras |= pattern.extras[index]
            count += 1
    if count == 1:  # type 1
        note(pad, guardian, ~extras)
        submit_pattern(pad, pattern, 0, 0, 0)
    elif count > 1:
        if at_most_one(extras):
            use_common_extra(pad, pattern, extras)
        for kind in range(KINDS):
            if has_house(shared, marks.house_of[guardian][kind]):
                use_shared_house(pad, pattern, marks.house_of[guardian][kind], kind, extras)


cdef inline void use_common_extra(Pad* pad, const Pattern* pattern, uint32_t extra) noexcept nogil:
    """Type 2: the one extra digit is in no cell that sees all guardians."""
    cdef const Marks* marks = &pad.marks
    cdef int cell, index
    for cell in range(marks.shape.cells):
        if marks.digits[cell] & extra:
            for index in range(pattern.size):
                if pattern.extras[index] and not sees(marks, cell, pattern.cells[index]):
                    break
            else:
                note(pad, cell, extra)
    submit_pattern(pad, pattern, 0, 0, 0)


cdef inline void use_shared_house(
    Pad* pad, const Pattern* pattern, int house, int kind, uint32_t extras
) noexcept nogil:
    cdef const Marks* marks = &pad.marks
    cdef uint32_t guardians = 0, deadly = marks.shape.all_digits, unseen
    cdef int index, digit
    for index in range(pattern.size):
        if pattern.extras[index]:
            guardians |= bit(marks.slot_of[pattern.cells[index]][kind])
            deadly &= marks.digits[pattern.cells[index]] & ~pattern.extras[index]
    use_naked_subsets(pad, pattern, house, guardians, extras)
    if size_of(guardians) != 2:
        return
    if pattern.technique != BUG:
        use_hidden_subsets(pad, pattern, house, guardians, deadly, extras)
    unseen = deadly
    while unseen:  # type 4: if one of the two must take this deadly digit, neither can take another
        digit = pop_lowest(&unseen)
        if marks.slots[house][digit] == guardians:
            for index in range(pattern.size):
                if pattern.extras[index]:
                    note(pad, pattern.cells[index], ~(pattern.extras[index] | bit(digit)))
            submit_pattern(pad, pattern, 0, 0, 0)


cdef inline void use_naked_subsets(
    Pad* pad, const Pattern* pattern, int house, uint32_t guardians, uint32_t extras
) noexcept nogil:
    """Type 3: the guardians act as one cell with the extra digits."""
    cdef uint32_t digits[MAX_SIDE]
    cdef uint32_t others = pad.marks.open_slots[house] & ~guardians
    cdef Subsets walk
    cdef int slot, size
    digits_by_slot(&pad.marks, house, digits)
    for slot in range(pad.marks.side):
        digits[slot] = digits[slot] | extras if others & bit(slot) else 0
    for size in range(max(size_of(extras), 2), min(size_of(others), LARGEST_SUBSET) + 1):
        begin_subsets(&walk, digits, pad.marks.side, size - 1, size)
        while next_subset(&walk):
            note_slots(pad, house, others & ~walk.members, walk.cover)
            submit_pattern(pad, pattern, size - 1, house, walk.members)


cdef inline void use_hidden_subsets(
    Pad* pad, const Pattern* pattern, int house, uint32_t guardians, uint32_t pair, uint32_t extras
) noexcept nogil:
    """Type 3 again: the two guardians are only one place for the loop's pair of digits."""
    cdef const uint32_t* places = pad.marks.slots[house]
    cdef uint32_t slots[MAX_SIDE]
    cdef uint32_t elsewhere = (places[lowest(pair)] | places[lowest(pair & (pair - 1))]) & ~guardians
    cdef Subsets walk
    cdef int digit, size
    if size_of(elsewhere) == 1:
        note_slots(pad, house, elsewhere, ~pair)
        submit_pattern(pad, pattern, 0, house, elsewhere)
    for digit in range(pad.marks.side):
        slots[digit] = places[digit] | elsewhere if places[digit] and not (pair | extras) & bit(digit) else 0
    for size in range(3, LARGEST_SUBSET):
        begin_subsets(&walk, slots, pad.marks.side, size - 2, size - 1)
        while next_subset(&walk):
            note_slots(pad, house, walk.cover, ~(pair | walk.members))
            submit_pattern(pad, pattern, size - 2, house, walk.cover)


cdef inline void submit_pattern(
    Pad* pad, const Pattern* pattern, int surcharge, int house, uint32_t helpers
) noexcept nogil:
    cdef int index
    if submit(pad, pattern.technique, pattern.rating + surcharge):
        for index in range(pattern.size):
            cite(pad, pattern.cells[index])
        while helpers:
            cite(pad, pad.marks.cell_at[house][pop_lowest(&helpers)])
