# A model as a formula, for the learning search. The constraints on the whole board have no encoding.

from libc.stdint cimport uint16_t, uint32_t

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport bit, pop_lowest
from gridmill_kernels.core.formula cimport (
    ALWAYS, NEVER, Formula, Literal, add_clause, add_house, end_clause, end_group, has_value, new_literal,
    push,
)
from gridmill_kernels.rules.domains cimport MAX_VALUES
from gridmill_kernels.rules.model cimport Constraint, Kind, Model
from gridmill_kernels.rules.planes cimport Line
from gridmill_kernels.rules.propagators.counts cimport Count
from gridmill_kernels.rules.propagators.tables cimport Supports, allowed_by


cdef enum:
    SHARE_WITH_RUNS = 16
    MOST_COMBINATIONS = 526  # the largest group of value_sets.pxi: eight values of 16, with the middle sum


cdef int learning_share_of(const Model* model) noexcept nogil:
    """0 if the model has no formula.

    The learner is far ahead on hard nonograms. With sums, the propagators and the branching on cages are
    often ten times as fast as it is, though it gets some boards out of a search that would not end.
    """
    cdef int index, share = 1
    for index in range(model.count):
        if model.constraints[index].kind in (Kind.SIDES, Kind.DISTINCT_LINES, Kind.CONNECTED, Kind.LOOP):
            return 0
        if model.constraints[index].kind == Kind.RUNS:
            share = SHARE_WITH_RUNS
    return share


cdef int encode_model(const Model* model, Formula* formula, Arena arena) except -1 nogil:
    """The root's domains already say all that an ALLOWED does."""
    cdef const Constraint* constraint
    cdef size_t mark = arena.used
    cdef int index
    for index in range(model.count):
        constraint = &model.constraints[index]
        if constraint.kind == Kind.PAIR:
            encode_pair(formula, constraint)
        elif constraint.kind == Kind.HOUSE:
            encode_house(formula, constraint)
        elif constraint.kind == Kind.DISTINCT:
            encode_distinct(formula, constraint)
        elif constraint.kind in (Kind.DISTINCT_SUM, Kind.CONSECUTIVE):
            encode_distinct(formula, constraint)
            encode_combinations(formula, constraint)
        elif constraint.kind == Kind.EXCLUSIVE:
            push_places(formula, constraint, 1)
            end_group(formula)
        elif constraint.kind == Kind.COUNT and needs_just_one(constraint):
            push_places(formula, constraint, 1)
            end_clause(formula)
        elif constraint.kind == Kind.RUNS:
            encode_runs(formula, constraint)
        elif constraint.kind != Kind.ALLOWED and not formula.is_too_large:
            if constraint.kind in (Kind.VISIBLE, Kind.SANDWICH):
                encode_house(formula, constraint)
            encode_diagram(formula, constraint, arena)
            arena.release(mark)
    return 0


cdef inline bint needs_just_one(const Constraint* constraint) noexcept nogil:
    cdef const Count* count = <const Count*>constraint.table
    return count.least == 1 and count.most >= constraint.count


cdef void push_places(Formula* formula, const Constraint* constraint, int value) noexcept nogil:
    cdef uint16_t cell
    for cell in constraint.cells[:constraint.count]:
        push(formula, has_value(formula, cell, value))


cdef void encode_pair(Formula* formula, const Constraint* pair) noexcept nogil:
    """Each value of either cell needs one that goes with it in the other."""
    cdef const Supports* supports = <const Supports*>pair.table
    encode_supports(formula, pair.cells[0], pair.cells[1], <const uint16_t*>supports.of_first)
    encode_supports(formula, pair.cells[1], pair.cells[0], <const uint16_t*>supports.of_second)


cdef void encode_supports(Formula* formula, int cell, int other, const uint16_t* supports) noexcept nogil:
    cdef uint32_t allowed
    cdef int value
    for value in range(MAX_VALUES):
        allowed = allowed_by(supports, bit(value))
        push(formula, has_value(formula, cell, value) ^ 1)
        while allowed:
            push(formula, has_value(formula, other, pop_lowest(&allowed)))
        end_clause(formula)


cdef void encode_house(Formula* formula, const Constraint* house) noexcept nogil:
    cdef int cells[MAX_VALUES]
    cdef int position
    for position in range(house.count):
        cells[position] = house.cells[position]
    add_house(formula, cells, house.count)


cdef void encode_distinct(Formula* formula, const Constraint* group) noexcept nogil:
    cdef int value
    for value in range(MAX_VALUES):
        push_places(formula, group, value)
        end_group(formula)


cdef void encode_combinations(Formula* formula, const Constraint* cage) noexcept nogil:
    """Each combination has a literal, and so has each value: whether some cell of the cage takes it."""
    cdef const uint16_t* sets = cage.combinations.sets
    cdef uint32_t available = 0
    cdef uint16_t cell
    cdef Literal is_used, first = 2 * formula.booleans
    cdef int index, value, count = 0
    cdef uint16_t fitting[MOST_COMBINATIONS]
    for cell in cage.cells[:cage.count]:
        available |= formula.domains[cell]
    for index in range(cage.combinations.count):
        if sets[index] and not sets[index] & ~available:
            fitting[count], count = sets[index], count + 1
            push(formula, new_literal(formula))
    end_group(formula)
    while available:
        value, is_used = pop_lowest(&available), new_literal(formula)
        for cell in cage.cells[:cage.count]:
            add_clause(formula, has_value(formula, cell, value) ^ 1, is_used, NEVER)
        push(formula, is_used ^ 1)
        push_places(formula, cage, value)
        end_clause(formula)
        add_supports(formula, is_used, fitting, count, first, bit(value), True)
        add_supports(formula, is_used ^ 1, fitting, count, first, bit(value), False)


cdef void add_supports(
    Formula* formula, Literal literal, const uint16_t* sets, int count, Literal first, uint32_t value,
    bint is_member,
) noexcept nogil:
    """The literal is true just if one of the combinations with, or without, this value is."""
    cdef int index
    push(formula, literal ^ 1)
    for index in range(count):
        push(formula, first + 2 * index if (sets[index] & value != 0) == is_member else NEVER)
    end_clause(formula)
    for index in range(count):
        if (sets[index] & value != 0) == is_member:
            add_clause(formula, (first + 2 * index) ^ 1, literal, NEVER)


# A run of a line, which can be shifted right by up to `slack` cells from its leftmost place.
cdef struct Shifts:
    int leftmost, slack
    Literal first  # whether it is not shifted; the next Booleans are for "by at most 1", and so on


cdef inline Literal starts_by(Shifts run, int position) noexcept nogil:
    cdef int shift = position - run.leftmost
    return NEVER if shift < 0 else ALWAYS if shift >= run.slack else run.first + 2 * shift


cdef void encode_runs(Formula* formula, const Constraint* constraint) noexcept nogil:
    """Literals for bounds on each run's start let one learned clause rule out many places at once.

    A cell is 1 if some run has started and not ended, and 0 if one has ended and the next has not started.
    An empty run on each side of the line spares the first and the last from special cases.
    """
    cdef const Line* line = <const Line*>constraint.table
    cdef int index, position, length = 0, slack = constraint.count + 1
    for index in range(line.run_count):
        slack -= line.runs[index] + 1
    cdef Shifts before = Shifts(-1, 0, NEVER), run
    cdef Literal is_one, has_ended
    for index in range(line.run_count + 1):
        run = Shifts(before.leftmost + length + 1, slack, 2 * formula.booleans)
        if index == line.run_count:
            run = Shifts(constraint.count + 1, 0, NEVER)
        for position in range(run.leftmost, run.leftmost + run.slack):
            add_clause(formula, new_literal(formula) ^ 1, starts_by(run, position + 1), NEVER)
            add_clause(formula, starts_by(run, position) ^ 1, starts_by(before, position - length - 1), NEVER)
        for position in range(constraint.count):
            is_one = has_value(formula, constraint.cells[position], 1)
            has_ended = starts_by(before, position - length)
            add_clause(formula, starts_by(before, position) ^ 1, has_ended, is_one)
            add_clause(formula, has_ended ^ 1, starts_by(run, position), is_one ^ 1)
        before, length = run, line.runs[index] if index < line.run_count else 0
