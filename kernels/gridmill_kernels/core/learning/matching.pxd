# Reasons about a square of literals that must have one true in each row and column, such as the cells and the
# digits of a house. If some rows have fewer columns left than there are of them, that is a conflict (Hall's
# theorem). Clauses alone need exponentially many steps to see it.

from libc.stdint cimport uint32_t

from gridmill_kernels.core.bits cimport bit, first_bits, pop_lowest, size_of
from gridmill_kernels.core.formula cimport ALWAYS, MOST_VALUES, NEVER, Literal, Record, literals_of
from gridmill_kernels.core.learning.solver cimport Matching, Solver, assign_for_good


cdef enum:
    FREE = -1
    LEAST_SIZE = 4  # clauses do as well on a smaller square


cdef inline Literal* row_in(const Matching* matching, int row) noexcept nogil:
    return <Literal*>(matching + 1) + row * matching.size


cdef inline void begin_matching(Solver* solver, Matching* matching, const Record* record) noexcept nogil:
    """Adds a record to the solver's matchings, without the rows and columns that are settled."""
    cdef const Literal* square = literals_of(record)
    cdef int row, column, size = 0, kept = 0
    while size * size < record.size:
        size += 1
    cdef uint32_t rows = first_bits(size), columns = rows
    for row in range(size):
        for column in range(size):
            if square[row * size + column] == ALWAYS and rows >> row & columns >> column & 1:
                rows, columns = rows ^ bit(row), columns ^ bit(column)
    matching.size = size_of(rows)
    for row in range(size):
        matching.matched[row], matching.row_of[row] = NEVER, FREE
        for column in range(size):
            row_in(matching, 0)[kept] = square[row * size + column]
            kept += rows >> row & columns >> column & 1
    if matching.size >= LEAST_SIZE:
        matching.next, solver.matchings = solver.matchings, matching


cdef inline bint check_matchings(Solver* solver) noexcept nogil:
    """Finds another column for each row whose literal has become false. False on a conflict.

    Backtracking makes no literal false, so it leaves nothing to repair.
    """
    cdef Matching* matching = solver.matchings
    cdef int row
    while matching != NULL:
        solver.ticks += 2 + matching.size
        for row in range(matching.size):
            if solver.truth[matching.matched[row]] < 0 and not rematch(solver, matching, row):
                return False
        matching = matching.next
    return True


cdef inline bint rematch(Solver* solver, Matching* matching, int row) noexcept nogil:
    cdef uint32_t visited = 0
    cdef int column, owner
    for column in range(matching.size):
        owner = matching.row_of[column]
        if owner != FREE and solver.truth[matching.matched[owner]] < 0:
            matching.row_of[column], matching.matched[owner] = FREE, NEVER
    if augment(solver, matching, row, &visited):
        return True
    # This row and the owners of the visited columns are too many for those, so one must go elsewhere.
    solver.conflict_size = 0
    add_ways_out(solver, matching, row, visited)
    for column in range(matching.size):
        if visited & bit(column):
            add_ways_out(solver, matching, matching.row_of[column], visited)
    return False


cdef inline bint augment(Solver* solver, Matching* matching, int row, uint32_t* visited) noexcept nogil:
    """Gives the row a free column, or one whose owner can move on in the same way."""
    cdef const Literal* literals = row_in(matching, row)
    cdef uint32_t columns = 0, free = 0
    cdef int column
    solver.ticks += 20 + 3 * matching.size
    for column in range(matching.size):
        columns |= <uint32_t>(solver.truth[literals[column]] >= 0) << column
        free |= <uint32_t>(matching.row_of[column] == FREE) << column
    columns = columns & free or columns & ~visited[0]
    visited[0] |= columns
    while columns:
        column = pop_lowest(&columns)
        if free & bit(column) or augment(solver, matching, matching.row_of[column], visited):
            matching.row_of[column], matching.matched[row] = row, literals[column]
            return True
    return False


cdef inline void add_ways_out(
    Solver* solver, const Matching* matching, int row, uint32_t visited
) noexcept nogil:
    cdef uint32_t columns = first_bits(matching.size) & ~visited
    while columns:
        solver.conflict[solver.conflict_size] = row_in(matching, row)[pop_lowest(&columns)]
        solver.conflict_size += 1


cdef inline void keep_matchable(Solver* solver, const Matching* matching) noexcept nogil:
    """At level 0, after `check_matchings`: rules out each literal that is in no complete matching (Régin).

    A row can take another's column only if a chain of such takings leads back to it.
    """
    cdef uint32_t reaches[MOST_VALUES]
    cdef int row, column, via, size = matching.size
    solver.ticks += 4 * size * size
    for row in range(size):
        reaches[row] = bit(row)
        for column in range(size):
            if solver.truth[row_in(matching, row)[column]] >= 0:
                reaches[row] |= bit(matching.row_of[column])
    for via in range(size):
        for row in range(size):
            reaches[row] |= reaches[via] if reaches[row] & bit(via) else 0
    for row in range(size):
        for column in range(size):
            if not reaches[matching.row_of[column]] & bit(row):
                assign_for_good(solver, row_in(matching, row)[column] ^ 1)
