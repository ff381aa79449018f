# Unit propagation. A clause is watched by its first two literals, and is visited only when one of them
# becomes false. A group is visited when any of its literals becomes true.

from libc.stdint cimport int8_t
from libc.string cimport memcpy

from gridmill_kernels.core.formula cimport Literal, Record, literals_of, record_at
from gridmill_kernels.core.learning.solver cimport (
    BY_GROUP, BY_PAIR, CAUSE_BITS, CAUSE_MASK, Solver, Watch, Watches, assign, cause_of,
)


cdef enum:
    TICKS_PER_LITERAL = 20
    TICKS_PER_WATCH = 5
    TICKS_PER_CLAUSE = 20


cdef inline bint propagate(Solver* solver) noexcept nogil:
    """Follows up the trail to its end. False on a conflict."""
    while solver.propagated < solver.trail_size:
        solver.propagated += 1
        if not visit_watches(solver, solver.trail[solver.propagated - 1] ^ 1):
            return False
    return True


cdef inline bint visit_watches(Solver* solver, Literal falsified) noexcept nogil:
    cdef Watches* watches = &solver.watches[falsified]
    cdef Watch* watch = watches.entries
    cdef Watch* end = watch + watches.count
    cdef bint is_consistent = True
    solver.ticks += TICKS_PER_LITERAL + TICKS_PER_WATCH * watches.count
    while watch != end and is_consistent:
        if solver.truth[watch.blocker] > 0:
            pass
        elif watch.cause & CAUSE_MASK == BY_PAIR:
            is_consistent = imply(solver, watch.blocker, falsified, cause_of(BY_PAIR, falsified))
        elif watch.cause & CAUSE_MASK == BY_GROUP:
            is_consistent = visit_group(solver, watch, falsified)
        elif move_watch(solver, watch, falsified):
            end -= 1
            watch[0] = end[0]
            continue
        elif solver.truth[watch.blocker] == 0:
            assign(solver, watch.blocker, watch.cause)
        elif solver.truth[watch.blocker] < 0:
            is_consistent = fail_clause(solver, record_at(&solver.formula, watch.cause >> CAUSE_BITS))
        watch += 1
    watches.count = end - watches.entries
    return is_consistent


cdef inline bint imply(Solver* solver, Literal literal, Literal falsified, int cause) noexcept nogil:
    """Applies the clause of these two literals."""
    if solver.truth[literal] < 0:
        solver.conflict[0], solver.conflict[1], solver.conflict_size = literal, falsified, 2
        return False
    if solver.truth[literal] == 0:
        assign(solver, literal, cause)
    return True


cdef inline bint visit_group(Solver* solver, const Watch* watch, Literal falsified) noexcept nogil:
    cdef const Record* group = record_at(&solver.formula, watch.cause >> CAUSE_BITS)
    cdef int cause = cause_of(BY_GROUP, falsified)
    cdef Literal member
    solver.ticks += TICKS_PER_CLAUSE + 2 * group.size
    for member in literals_of(group)[:group.size]:
        if member != falsified ^ 1 and not imply(solver, member ^ 1, falsified, cause):
            return False
    return True


cdef inline bint move_watch(Solver* solver, Watch* watch, Literal falsified) noexcept nogil:
    """Makes the clause's other watched literal its first, and the blocker. Unless that is true, it looks for
    a literal to watch in place of the false one, and returns whether there is one.
    """
    cdef const Record* clause = record_at(&solver.formula, watch.cause >> CAUSE_BITS)
    cdef Literal* literals = literals_of(clause)
    cdef const int8_t* truth = solver.truth
    cdef Literal other = literals[0] ^ literals[1] ^ falsified
    cdef Watches* watches
    cdef int position
    literals[0], literals[1], watch.blocker = other, falsified, other
    solver.ticks += TICKS_PER_CLAUSE
    for position in range(2, 0 if truth[other] > 0 else clause.size):
        if truth[literals[position]] >= 0:
            literals[1], literals[position] = literals[position], falsified
            watches = &solver.watches[literals[1]]
            watches.entries[watches.count] = watch[0]
            watches.count += 1
            solver.ticks += position
            return True
    return False


cdef inline bint fail_clause(Solver* solver, const Record* clause) noexcept nogil:
    memcpy(solver.conflict, literals_of(clause), clause.size * sizeof(Literal))
    solver.conflict_size = clause.size
    return False
