# Keeps the records and their watches within a fixed amount of memory.
#
# Learned clauses follow the stated records in the formula's words. A literal has room for a watch from every
# record that it is in, so propagation never needs memory. `rebuild` packs both arrays again.

from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memmove, memset

from gridmill_kernels.core.formula cimport (
    GROUP, HEADER_WORDS, LEARNED, MATCHING, MOST_BOOLEANS, MOST_STATED_WORDS, NEVER, Literal, Record,
    literals_of, record_at,
)
from gridmill_kernels.core.learning.analysis cimport Mark, clear_marks, mark
from gridmill_kernels.core.learning.solver cimport (
    BY_CLAUSE, BY_GROUP, BY_PAIR, Solver, Watch, Watches, assign, assign_for_good, backtrack, cause_of,
    level_of,
)


cdef enum:
    MOST_LEARNED_WORDS = 1 << 20
    # The limit is tested after each clause, so there is room for one more, and for an excluded solution.
    MOST_WORDS = MOST_STATED_WORDS + MOST_LEARNED_WORDS + 2 * MOST_BOOLEANS
    POOL_SIZE = 2 * MOST_WORDS
    HIGHEST_GLUE = 63
    TICKS_PER_WORD = 12


cdef inline bint add_learned(Solver* solver, int glue) noexcept nogil:
    """Adds `clause`, in which only the first literal is of the last level. It backtracks to the level where
    that literal follows from the others, and assigns it. False if the watches need a `rebuild` first.
    """
    cdef Literal* literals = solver.clause
    cdef int position, size = solver.clause_size, offset = solver.formula.used
    if size == 1:
        backtrack(solver, 0)
        assign_for_good(solver, literals[0])
        return True
    for position in range(2, size):
        if level_of(solver, literals[position]) > level_of(solver, literals[1]):
            literals[1], literals[position] = literals[position], literals[1]
    backtrack(solver, level_of(solver, literals[1]))
    cdef Record* record = record_at(&solver.formula, offset)
    record[0] = Record(size, LEARNED, min(glue, <int>HIGHEST_GLUE))
    memcpy(literals_of(record), literals, size * sizeof(Literal))
    solver.formula.used += HEADER_WORDS + size
    solver.learned_words += HEADER_WORDS + size
    solver.ticks += TICKS_PER_WORD * size
    for position in range(size):
        if not add_occurrence(solver, &solver.watches[literals[position]]):
            return False
    watch_record(solver, offset)
    assign(solver, literals[0], cause_of(BY_PAIR, literals[1]) if size == 2 else cause_of(BY_CLAUSE, offset))
    return True


cdef inline bint add_occurrence(Solver* solver, Watches* watches) noexcept nogil:
    cdef int room = 2 * watches.room + 4
    if watches.occurrences == watches.room:
        if solver.pool_used + room > POOL_SIZE:
            return False
        memcpy(solver.pool + solver.pool_used, watches.entries, watches.count * sizeof(Watch))
        watches.entries, watches.room = solver.pool + solver.pool_used, room
        solver.pool_used += room
    watches.occurrences += 1
    return True


cdef inline void add_watch(Solver* solver, Literal literal, Watch watch) noexcept nogil:
    cdef Watches* watches = &solver.watches[literal]
    watches.entries[watches.count] = watch
    watches.count += 1


cdef inline void watch_record(Solver* solver, int offset) noexcept nogil:
    cdef const Record* record = record_at(&solver.formula, offset)
    cdef const Literal* literals = literals_of(record)
    cdef int position, cause = cause_of(BY_PAIR if record.size == 2 else BY_CLAUSE, offset)
    if record.kind == GROUP:
        for position in range(record.size):
            add_watch(solver, literals[position] ^ 1, Watch(NEVER, cause_of(BY_GROUP, offset)))
    else:
        add_watch(solver, literals[0], Watch(literals[1], cause))
        add_watch(solver, literals[1], Watch(literals[0], cause))


cdef inline void forget_half(Solver* solver) noexcept nogil:
    """Drops half of the learned words: the clauses with the most glue, and among equals the oldest."""
    cdef int words_by_glue[HIGHEST_GLUE + 1]
    cdef Record* record
    cdef int offset = 0, glue = HIGHEST_GLUE, surplus = 0
    memset(words_by_glue, 0, sizeof(words_by_glue))
    while offset < solver.formula.used:
        record = record_at(&solver.formula, offset)
        offset += HEADER_WORDS + record.size
        if record.kind == LEARNED:
            words_by_glue[record.glue] += HEADER_WORDS + record.size
            surplus += HEADER_WORDS + record.size
    surplus //= 2
    while surplus > words_by_glue[glue]:
        surplus, glue = surplus - words_by_glue[glue], glue - 1
    rebuild(solver, glue, surplus)


cdef inline void simplify_all(Solver* solver) noexcept nogil:
    rebuild(solver, HIGHEST_GLUE, 0)


cdef inline void rebuild(Solver* solver, int glue, int surplus) noexcept nogil:
    """Goes to level 0, simplifies the records by what holds there, and watches them afresh.

    It drops the learned clauses that have more than `glue`, and `surplus` words of those with just that.
    """
    cdef Record* record
    cdef int offset = 0, end = solver.formula.used
    backtrack(solver, 0)
    solver.formula.used = solver.learned_words = 0
    solver.ticks += TICKS_PER_WORD * (end + solver.formula.booleans)
    while offset < end:
        record = record_at(&solver.formula, offset)
        offset += HEADER_WORDS + record.size
        if record.kind == LEARNED and (record.glue > glue or record.glue == glue and surplus > 0):
            surplus -= HEADER_WORDS + record.size if record.glue == glue else 0
        elif record.kind != MATCHING and simplify(solver, record):
            solver.learned_words += HEADER_WORDS + record.size if record.kind == LEARNED else 0
            append(solver, record)
    watch_all(solver)


cdef inline void append(Solver* solver, const Record* record) noexcept nogil:
    cdef int words = HEADER_WORDS + record.size
    memmove(record_at(&solver.formula, solver.formula.used), record, words * sizeof(Literal))
    solver.formula.used += words


cdef inline bint simplify(Solver* solver, Record* record) noexcept nogil:
    """Takes out the false literals and the repeated ones. False if the record is no longer needed."""
    cdef Literal* literals = literals_of(record)
    cdef Literal literal
    cdef uint8_t sign
    cdef int kept = 0
    cdef bint is_satisfied = False
    for literal in literals[:record.size]:
        sign = 1 << (literal & 1)
        is_satisfied |= solver.truth[literal] > 0 or solver.marks[literal >> 1] & ~sign != 0
        if solver.marks[literal >> 1] & sign:
            if record.kind == GROUP:
                assign_for_good(solver, literal ^ 1)
        elif solver.truth[literal] >= 0:
            literals[kept], kept = literal, kept + 1
            mark(solver, literal >> 1, <Mark>(solver.marks[literal >> 1] | sign))
    clear_marks(solver)
    record.size = kept
    if record.kind == GROUP:
        return kept > 1
    if kept <= 1 and not is_satisfied:
        assign_for_good(solver, literals[0] if kept else NEVER)
    return kept > 1 and not is_satisfied


cdef inline void watch_all(Solver* solver) noexcept nogil:
    cdef const Record* record
    cdef Watches* watches
    cdef Literal literal
    cdef int offset = 0
    memset(solver.watches, 0, 2 * solver.formula.booleans * sizeof(Watches))
    while offset < solver.formula.used:
        record = record_at(&solver.formula, offset)
        offset += HEADER_WORDS + record.size
        for literal in literals_of(record)[:record.size]:
            solver.watches[literal ^ (record.kind == GROUP)].occurrences += 1
    solver.pool_used = offset = 0
    for literal in range(2 * solver.formula.booleans):
        watches = &solver.watches[literal]
        watches.entries, watches.room = solver.pool + solver.pool_used, watches.occurrences
        solver.pool_used += watches.room
    while offset < solver.formula.used:
        watch_record(solver, offset)
        offset += HEADER_WORDS + record_at(&solver.formula, offset).size
