# A puzzle as constraints on Booleans, which is what the learning search works on.
#
# A *literal* is twice a Boolean's number, plus one if it is negated. Each value that a *variable* of the
# puzzle may take has a literal. The constraints are *records*, one after another in an array of words:
#
#     [ kind | size | glue ] [ a literal ] [ a literal ] ...
#
# To add one, `push` its literals and then call `end_clause`, `end_group` or `end_matching`.

from libc.stdint cimport uint8_t, uint32_t

from gridmill_kernels.core.bits cimport lowest, pop_lowest, size_of

ctypedef uint32_t Literal


cdef enum:
    ALWAYS = 0  # Boolean 0 is true
    NEVER = 1
    MOST_VALUES = 32  # of a variable
    MOST_BOOLEANS = 1 << 18
    MOST_STATED_WORDS = 1 << 21
    HEADER_WORDS = 2


cdef enum RecordKind:
    CLAUSE  # at least one literal is true
    LEARNED  # a clause that follows from the others, and may be forgotten
    GROUP  # at most one literal is true
    MATCHING  # a square, row by row, with one true literal in each row and column; the others must imply it


cdef struct Record:
    int size
    uint8_t kind
    uint8_t glue  # of a learned clause: how many decision levels it had. The fewer, the more it is worth.


cdef struct Formula:
    int variables
    const uint32_t* domains  # for each variable, the values that it may take
    Literal* by_value  # MOST_VALUES for each variable
    int booleans
    uint32_t* words
    int used  # by whole records
    int pushed  # literals of the next one
    bint is_too_large


cdef inline Record* record_at(const Formula* formula, int offset) noexcept nogil:
    return <Record*>(formula.words + offset)


cdef inline Literal* literals_of(const Record* record) noexcept nogil:
    return <Literal*>(record + 1)


cdef inline Literal has_value(const Formula* formula, int variable, int value) noexcept nogil:
    return formula.by_value[variable * MOST_VALUES + value]


cdef inline Literal new_literal(Formula* formula) noexcept nogil:
    if formula.booleans == MOST_BOOLEANS:
        formula.is_too_large = True
        return NEVER
    formula.booleans += 1
    return 2 * (formula.booleans - 1)


cdef inline void push(Formula* formula, Literal literal) noexcept nogil:
    if formula.used + HEADER_WORDS + formula.pushed >= MOST_STATED_WORDS:
        formula.is_too_large = True
        return
    formula.words[formula.used + HEADER_WORDS + formula.pushed] = literal
    formula.pushed += 1


cdef inline void end_record(Formula* formula, RecordKind kind) noexcept nogil:
    record_at(formula, formula.used)[0] = Record(formula.pushed, kind, 0)
    formula.is_too_large |= formula.used + HEADER_WORDS >= MOST_STATED_WORDS
    formula.used += 0 if formula.is_too_large else HEADER_WORDS + formula.pushed
    formula.pushed = 0


cdef inline bint drop_constants(Formula* formula) noexcept nogil:
    """Takes NEVER out of the pushed literals, and returns whether ALWAYS is among them."""
    cdef Literal* literals = literals_of(record_at(formula, formula.used))
    cdef Literal literal
    cdef int kept = 0
    cdef bint has_always = False
    for literal in literals[:formula.pushed]:
        literals[kept] = literal
        kept += literal != NEVER
        has_always |= literal == ALWAYS
    formula.pushed = kept
    return has_always


cdef inline void end_clause(Formula* formula) noexcept nogil:
    if not drop_constants(formula):
        end_record(formula, CLAUSE)
    formula.pushed = 0


cdef inline void end_group(Formula* formula) noexcept nogil:
    drop_constants(formula)
    if formula.pushed > 1:
        end_record(formula, GROUP)
    formula.pushed = 0


cdef inline void end_matching(Formula* formula) noexcept nogil:
    end_record(formula, MATCHING)


cdef inline void add_clause(Formula* formula, Literal first, Literal second, Literal third) noexcept nogil:
    """A shorter one has NEVER for the rest."""
    push(formula, first)
    push(formula, second)
    push(formula, third)
    end_clause(formula)


cdef inline void add_exactly_one(Formula* formula, const Literal* literals, int count) noexcept nogil:
    cdef Literal literal
    for literal in literals[:count]:
        push(formula, literal)
    end_group(formula)
    for literal in literals[:count]:
        push(formula, literal)
    end_clause(formula)


cdef inline void add_variable(Formula* formula, int variable) noexcept nogil:
    """Makes the literals for the values of its domain."""
    cdef Literal* literals = formula.by_value + variable * MOST_VALUES
    cdef uint32_t values = formula.domains[variable]
    cdef int value, count = size_of(values)
    for value in range(MOST_VALUES):
        literals[value] = NEVER
    if count == 1:
        literals[lowest(values)] = ALWAYS
    elif count == 2:
        value = pop_lowest(&values)
        literals[lowest(values)] = new_literal(formula)
        literals[value] = literals[lowest(values)] ^ 1
    else:
        while values:
            literals[pop_lowest(&values)] = new_literal(formula)
        add_exactly_one(formula, literals, MOST_VALUES)


cdef inline void add_house(Formula* formula, const int* variables, int count) noexcept nogil:
    """Each of the first `count` values is taken by exactly one of these variables."""
    cdef Literal places[MOST_VALUES]
    cdef int position, value
    for value in range(count):
        for position in range(count):
            places[position] = has_value(formula, variables[position], value)
        add_exactly_one(formula, places, count)
    for position in range(count):
        for value in range(count):
            push(formula, has_value(formula, variables[position], value))
    end_matching(formula)
