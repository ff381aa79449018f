# Where techniques write down what they find. They change no marks, so all of a round's findings are about
# one position, and the outcome does not hang on the order in which cells or digits were looked at.
#
#     note(pad, cell, digits)                  the conclusions, if any
#     if submit(pad, technique, rating):       true only if the step goes into a trace
#         cite(pad, cell)                      the cells of the pattern
#
# A rating is in tenths. A level is a rating with its technique, which breaks ties.

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t

from gridmill_kernels.core.bits cimport bit, lowest, pop_lowest
from gridmill_kernels.sudoku.kernel cimport CELL, ELIMINATION, PLACEMENT, POINTING, STEP, TRIAL, Technique
from gridmill_kernels.sudoku.shape cimport MAX_CELLS, MAX_SIDE
from gridmill_kernels.sudoku.steps cimport Log, append
from gridmill_kernels.sudoku.techniques.implications cimport MAX_NODES, Graph
from gridmill_kernels.sudoku.techniques.marks cimport (
    KINDS, Group, Marks, erase_all, fill, has_house, holds, sees_all,
)


cdef enum:
    TECHNIQUE_BITS = 8
    NOTHING = 1 << 20  # a level above all
    CEILING = 100  # the rating of what no technique solves


cdef struct Conclusion:
    int cell
    uint32_t digits


# What is known of a digit's strong links. Candidates only ever go, so their number tells if it still holds.
cdef struct Survey:
    int candidates
    int fewest_links


cdef struct Pad:
    Marks marks
    const uint8_t* solution  # spares chains the assumptions that cannot fail; no conclusion is taken from it
    Log* log  # or NULL
    int64_t ticks
    bint singly  # a round keeps one easiest step, rather than all
    int routine  # a round also keeps all steps up to this level, which cannot raise the rating
    int best  # the lowest level found in this round
    int bar  # the highest level that it still keeps
    Py_ssize_t round_start  # in the log
    int drafted
    Conclusion draft[MAX_NODES]
    int decided
    uint16_t decided_cells[MAX_CELLS]
    uint32_t verdicts[MAX_CELLS]  # the digit to place or the digits to strike; zero outside `decided_cells`
    Survey surveys[MAX_SIDE]
    Graph graph


cdef inline int level_of(int rating, int technique) noexcept nogil:
    return rating << TECHNIQUE_BITS | technique


cdef inline int rating_of(int level) noexcept nogil:
    return level >> TECHNIQUE_BITS


cdef inline Technique technique_of(int level) noexcept nogil:
    return <Technique>(level & (bit(TECHNIQUE_BITS) - 1))


cdef inline bint places_digits(Technique technique) noexcept nogil:
    return technique < POINTING or technique == TRIAL


cdef inline bint too_hard(const Pad* pad, int rating) noexcept nogil:
    return rating > rating_of(pad.bar)


cdef inline void begin_round(Pad* pad, int most_rating) noexcept nogil:
    pad.best = NOTHING
    pad.bar = level_of(most_rating, TRIAL)
    pad.round_start = pad.log.count if pad.log != NULL else 0
    pad.graph.is_current = False


cdef inline void note(Pad* pad, int cell, uint32_t digits) noexcept nogil:
    digits &= pad.marks.digits[cell]
    pad.draft[pad.drafted] = Conclusion(cell, digits)
    pad.drafted += digits != 0


cdef inline void note_slots(Pad* pad, int house, uint32_t slots, uint32_t digits) noexcept nogil:
    while slots:
        note(pad, pad.marks.cell_at[house][pop_lowest(&slots)], digits)


cdef inline void note_seen_by(Pad* pad, int digit, const Group* one, const Group* other) noexcept nogil:
    """Notes the digit in the cells that see all of both groups."""
    cdef const Marks* marks = &pad.marks
    cdef int kind, house, cell, member = marks.cell_at[one.house][lowest(one.slots)]
    cdef uint32_t slots
    for kind in range(KINDS):
        house = marks.house_of[member][kind]
        slots = marks.slots[house][digit] if has_house(one.shared, house) else 0
        while slots:
            cell = marks.cell_at[house][pop_lowest(&slots)]
            if sees_all(marks, cell, other) and not holds(marks, one, cell):
                note(pad, cell, bit(digit))


cdef inline bint submit(Pad* pad, int technique, int rating) noexcept nogil:
    return pad.drafted != 0 and weigh_draft(pad, level_of(rating, technique))


cdef inline bint weigh_draft(Pad* pad, int level) noexcept nogil:
    cdef int index, drafted = pad.drafted, bar = level - 1 if pad.singly else max(level, pad.routine)
    cdef bint logged = False
    cdef Conclusion fresh
    pad.drafted = 0
    if level > pad.bar:
        return False
    pad.best = min(pad.best, level)
    if bar < pad.bar:
        pad.bar = bar
        forget_round(pad)
    for index in range(drafted):
        fresh = pad.draft[index]
        fresh.digits &= ~pad.verdicts[fresh.cell]
        if pad.verdicts[fresh.cell] == 0:
            pad.decided_cells[pad.decided] = fresh.cell
            pad.decided += 1
        pad.verdicts[fresh.cell] |= fresh.digits
        while fresh.digits and pad.log != NULL:
            if not logged:
                append(pad.log, STEP, rating_of(level), technique_of(level))
                logged = True
            append(
                pad.log,
                PLACEMENT if places_digits(technique_of(level)) else ELIMINATION,
                fresh.cell,
                pop_lowest(&fresh.digits) + 1,
            )
    return logged


cdef inline void forget_round(Pad* pad) noexcept nogil:
    while pad.decided:
        pad.decided -= 1
        pad.verdicts[pad.decided_cells[pad.decided]] = 0
    if pad.log != NULL:
        pad.log.count = pad.round_start


cdef inline void carry_out_round(Pad* pad) noexcept nogil:
    cdef int cell
    while pad.decided:
        pad.decided -= 1
        cell = pad.decided_cells[pad.decided]
        if places_digits(technique_of(pad.best)):
            fill(&pad.marks, cell, lowest(pad.verdicts[cell]))
        else:
            erase_all(&pad.marks, cell, pad.verdicts[cell])
        pad.verdicts[cell] = 0


cdef inline void cite(Pad* pad, int cell) noexcept nogil:
    cdef Py_ssize_t index = pad.log.count - 1
    while index >= 0 and pad.log.entries[index].role == CELL:
        if pad.log.entries[index].value == cell:
            return
        index -= 1
    append(pad.log, CELL, cell, 0)


cdef inline void cite_slots(Pad* pad, int house, uint32_t slots) noexcept nogil:
    while slots:
        cite(pad, pad.marks.cell_at[house][pop_lowest(&slots)])
