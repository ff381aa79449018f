# Learns a clause from a conflict. It replaces literals of the last level by their causes until only one is
# left, and then drops the literals that follow from the others.

from libc.stdint cimport uint8_t, uint32_t

from gridmill_kernels.core.formula cimport Literal, Record, literals_of, record_at
from gridmill_kernels.core.learning.activity cimport bump
from gridmill_kernels.core.learning.solver cimport (
    BY_CLAUSE, BY_GROUP, CAUSE_BITS, CAUSE_MASK, DECIDED, Solver, level_of,
)


cdef enum Mark:
    UNMARKED
    INCLUDED
    REDUNDANT
    NEEDED

cdef enum:
    DEEPEST_PROOF = 64  # that a literal is redundant
    TICKS_PER_LITERAL = 12


# The false literals that made another one true.
cdef struct Antecedents:
    const Literal* literals
    int count


cdef inline Antecedents antecedents_of(Solver* solver, int boolean, Literal* room) noexcept nogil:
    cdef uint32_t cause = solver.assignments[boolean].cause
    cdef const Record* clause
    if cause & CAUSE_MASK != BY_CLAUSE:
        room[0] = cause >> CAUSE_BITS
        return Antecedents(room, 1)
    clause = record_at(&solver.formula, cause >> CAUSE_BITS)
    return Antecedents(literals_of(clause) + 1, clause.size - 1)


cdef inline void mark(Solver* solver, int boolean, Mark value) noexcept nogil:
    solver.marks[boolean] = value
    solver.marked[solver.marked_count] = boolean
    solver.marked_count += 1


cdef inline void clear_marks(Solver* solver) noexcept nogil:
    cdef int boolean
    for boolean in solver.marked[:solver.marked_count]:
        solver.marks[boolean] = UNMARKED
    solver.marked_count = 0


cdef inline void analyse(Solver* solver) noexcept nogil:
    """Sets `clause`. Its first literal is the only one of the last level, which the conflict must have."""
    cdef int place = solver.trail_size
    cdef Literal room
    solver.clause_size = 1
    cdef int pending = take_in(solver, Antecedents(solver.conflict, solver.conflict_size))
    while True:
        place -= 1
        if solver.marks[solver.trail[place] >> 1]:
            pending -= 1
            if pending == 0:
                break
            pending += take_in(solver, antecedents_of(solver, solver.trail[place] >> 1, &room))
    solver.clause[0] = solver.trail[place] ^ 1
    minimise(solver)
    clear_marks(solver)


cdef inline int take_in(Solver* solver, Antecedents antecedents) noexcept nogil:
    """Adds those of earlier levels to the clause, and returns how many of the last level are new.

    One placement rules out many candidates, so it stands in for them. That halves the length of the clauses.
    """
    cdef Literal literal
    cdef uint32_t cause
    cdef int pending = 0
    solver.ticks += TICKS_PER_LITERAL * antecedents.count
    for literal in antecedents.literals[:antecedents.count]:
        if solver.marks[literal >> 1] or level_of(solver, literal) == 0:
            continue
        bump(&solver.activity, literal >> 1)
        cause = solver.assignments[literal >> 1].cause
        if cause & CAUSE_MASK == BY_GROUP:
            literal = cause >> CAUSE_BITS
            if solver.marks[literal >> 1]:
                continue
            bump(&solver.activity, literal >> 1)
        mark(solver, literal >> 1, INCLUDED)
        if level_of(solver, literal) == solver.level:
            pending += 1
        else:
            solver.clause[solver.clause_size] = literal
            solver.clause_size += 1
    return pending


cdef inline int mark_levels(Solver* solver, int above, uint8_t value) noexcept nogil:
    """Sets the marks of the clause's levels, and returns how many of those `above` it has changed."""
    cdef Literal literal
    cdef int level, changed = 0
    for literal in solver.clause[:solver.clause_size]:
        level = level_of(solver, literal)
        changed += level > above and solver.level_marks[level] != value
        solver.level_marks[level] = value
    return changed


cdef inline int glue_of_clause(Solver* solver, int assumed_levels) noexcept nogil:
    mark_levels(solver, 0, True)
    return mark_levels(solver, assumed_levels, False)


cdef inline void minimise(Solver* solver) noexcept nogil:
    cdef int position, kept = 1
    mark_levels(solver, 0, True)
    for position in range(1, solver.clause_size):
        if not follows_from_clause(solver, solver.clause[position] >> 1, 0):
            solver.clause[kept], solver.clause[position] = solver.clause[position], solver.clause[kept]
            kept += 1
    mark_levels(solver, 0, False)
    solver.clause_size = kept


cdef inline bint follows_from_clause(Solver* solver, int boolean, int depth) noexcept nogil:
    """Whether every chain of causes from this Boolean ends in the clause, or at level 0."""
    cdef Literal room, literal
    if solver.assignments[boolean].cause == DECIDED or depth == DEEPEST_PROOF:
        return False
    cdef Antecedents antecedents = antecedents_of(solver, boolean, &room)
    for literal in antecedents.literals[:antecedents.count]:
        solver.ticks += TICKS_PER_LITERAL
        if level_of(solver, literal) == 0:
            continue
        if not solver.level_marks[level_of(solver, literal)]:
            return False
        if solver.marks[literal >> 1] == UNMARKED:
            mark(
                solver, literal >> 1,
                REDUNDANT if follows_from_clause(solver, literal >> 1, depth + 1) else NEEDED,
            )
        if solver.marks[literal >> 1] == NEEDED:
            return False
    return True
