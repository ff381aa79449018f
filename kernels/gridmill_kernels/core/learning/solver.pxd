# The state of the learning search. The *trail* lists the literals that are true, in the order in which they
# became so. Each *level* of it starts with a decision, and the rest of the level follows from that:
#
#     [ what always holds ] [ a decision, its consequences ] [ a decision, its consequences ] ...
#       level 0               level 1                          level 2

from libc.stdint cimport int8_t, int64_t, uint8_t, uint32_t

from gridmill_kernels.core.formula cimport MOST_VALUES, Formula, Literal
from gridmill_kernels.core.learning.activity cimport Activity, reinsert


# A *cause* says why a literal is true. Its lowest bits are one of these, and the rest is its *subject*.
cdef enum CauseKind:
    DECIDED
    BY_PAIR  # a clause of two. The subject is its other literal.
    BY_GROUP  # The subject is the negation of the group's true literal.
    BY_CLAUSE  # The subject is the clause's offset. The literal comes first in the clause.

cdef enum:
    CAUSE_BITS = 2
    CAUSE_MASK = 3


cdef struct Assignment:
    int level
    uint32_t cause


# A constraint to visit when some literal becomes false.
cdef struct Watch:
    Literal blocker  # of a clause: another of its literals. While that is true, there is nothing to do.
    uint32_t cause  # its subject is the record's offset


cdef struct Watches:
    Watch* entries
    int count
    int occurrences  # of the literal in all records; `count` cannot exceed that
    int room


# A MATCHING record, with a column for each row such that no literal at (row, column) is false. In memory,
# the square follows it.
cdef struct Matching:
    Matching* next
    int size
    Literal matched[MOST_VALUES]  # by row; NEVER if it has no column
    int8_t row_of[MOST_VALUES]  # by column; -1 if it is free


cdef struct Solver:
    Formula formula
    bint is_refuted  # whatever is assumed
    int8_t* truth  # by literal: 1, -1, or 0 if it is open
    Assignment* assignments  # by Boolean
    Literal* trail
    int trail_size, propagated
    int* level_starts  # where on the trail level n + 1 starts
    int level
    Activity activity

    Watches* watches  # by literal
    Watch* pool  # of their entries
    int pool_used
    int learned_words
    Matching* matchings  # the first of a list

    # The false literals of the constraint that failed last, and the clause that is learned from it.
    Literal* conflict
    int conflict_size
    Literal* clause
    int clause_size
    uint8_t* marks  # by Boolean; zero between uses
    int* marked
    int marked_count
    uint8_t* level_marks  # likewise
    int64_t ticks


cdef inline uint32_t cause_of(CauseKind kind, uint32_t subject) noexcept nogil:
    return subject << CAUSE_BITS | kind


cdef inline int level_of(const Solver* solver, Literal literal) noexcept nogil:
    return solver.assignments[literal >> 1].level


cdef inline void assign(Solver* solver, Literal literal, uint32_t cause) noexcept nogil:
    solver.truth[literal], solver.truth[literal ^ 1] = 1, -1
    solver.assignments[literal >> 1] = Assignment(solver.level, cause)
    solver.trail[solver.trail_size] = literal
    solver.trail_size += 1


cdef inline void assign_for_good(Solver* solver, Literal literal) noexcept nogil:
    """At level 0."""
    solver.is_refuted |= solver.truth[literal] < 0
    if solver.truth[literal] == 0:
        assign(solver, literal, DECIDED)


cdef inline void decide(Solver* solver, Literal literal) noexcept nogil:
    solver.level_starts[solver.level] = solver.trail_size
    solver.level += 1
    assign(solver, literal, DECIDED)


cdef inline void backtrack(Solver* solver, int level) noexcept nogil:
    """Undoes the later levels."""
    cdef Literal literal
    if level >= solver.level:
        return
    for literal in solver.trail[solver.level_starts[level]:solver.trail_size]:
        solver.truth[literal] = solver.truth[literal ^ 1] = 0
        reinsert(&solver.activity, literal >> 1)
    solver.ticks += 20 * (solver.trail_size - solver.level_starts[level])
    solver.trail_size = solver.propagated = solver.level_starts[level]
    solver.level = level
