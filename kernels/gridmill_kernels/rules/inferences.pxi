# The single deductions that a written proof consists of. Each reads only its own variables, as domains, and
# changes nothing. So a proof can try it again with less knowledge, to find what it rests on.

cimport cython
from libc.stdint cimport uint16_t, uint32_t
from libc.string cimport memcpy

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport first_bits
from gridmill_kernels.rules.domain_propagation cimport filter_fully, filter_quickly
from gridmill_kernels.rules.domains cimport DOWN, LEFT, RIGHT, UP, is_open
from gridmill_kernels.rules.model cimport EASY, FULL, Constraint, Kind, Model
from gridmill_kernels.rules.plane_propagation cimport filter_planes
from gridmill_kernels.rules.planes cimport fix
from gridmill_kernels.rules.propagators.loop cimport corner_of, side_at, side_of_cell


# What an inference uses. The comments say what its subject is.
cpdef enum Basis:
    SIMPLY  # a constraint, at EASY strength
    ONLY_PLACE  # a house
    FULLY  # a constraint, at FULL strength
    CORNER  # a corner, which has two lines or none
    COLOURING  # a side, which is a line if just one of its cells is inside
    CLOSING  # nothing: there is one loop
    SUPPOSITION  # a variable


cdef enum:
    IS_ZERO = 1  # as domains
    IS_ONE = 2
    URGENCIES = 3  # local deductions, then those on the whole board, then the harder ones
    VIOLATED = -1


cdef struct Inference:
    Basis basis
    int subject, urgency, count
    const uint16_t* variables
    uint16_t own[4]  # room for the variables, if they are not a constraint's cells


cdef struct Removal:
    uint16_t variable, values


@cython.final
cdef class Inferences:
    cdef Model* model
    cdef Inference* items
    cdef int count
    cdef uint16_t* domains  # what is known
    cdef Removal* found  # by the last `run`
    cdef int found_count
    cdef uint16_t* narrowed
    cdef uint16_t* planes
    cdef int* joined  # for each corner, another on its path; at the last of them, minus the path's corners

    cdef int build(self, Model* model, Arena arena) except -1:
        cdef int index, variables = model.variables
        self.model = model
        self.items = <Inference*>arena.require((3 * model.stated + 2 * variables + 1) * sizeof(Inference))
        self.domains = <uint16_t*>arena.require(variables * sizeof(uint16_t))
        self.narrowed = <uint16_t*>arena.require(variables * sizeof(uint16_t))
        self.found = <Removal*>arena.require(variables * sizeof(Removal))
        self.planes = <uint16_t*>arena.require(model.state_size)
        for index in range(model.stated):
            self.add_constraint(index)
        if model.loop != NULL:
            self.add_loop(arena)
        return 0

    cdef Inference* add(
        self, Basis basis, int subject, int urgency, int count, const uint16_t* cells
    ) noexcept:
        cdef Inference* item = &self.items[self.count]
        item.basis, item.subject, item.urgency, item.count = basis, subject, urgency, count
        item.variables = &item.own[0] if cells == NULL else cells
        self.count += 1
        return item

    cdef void add_constraint(self, int index) noexcept:
        cdef const Constraint* one = &self.model.constraints[index]
        cdef Inference* item
        cdef int side
        if one.kind == Kind.SIDES:
            item = self.add(SIMPLY, index, 0, 4, NULL)
            for side in range(4):
                item.own[side] = side_of_cell(self.model, corner_of(self.model, one.cells[0]), side)
        elif one.kind != Kind.LOOP:
            self.add(SIMPLY, index, one.kind in (Kind.CONNECTED, Kind.DISTINCT_LINES), one.count, one.cells)
            if one.kind == Kind.HOUSE:
                self.add(ONLY_PLACE, index, 0, one.count, one.cells)
            if one.kind not in (Kind.ALLOWED, Kind.PAIR, Kind.EXCLUSIVE) and one.count > 2:
                self.add(FULLY, index, 2, one.count, one.cells)

    cdef int add_loop(self, Arena arena) except -1:
        cdef Model* model = self.model
        cdef int corner, side, stride = model.width + 1, sides = model.variables - model.cells
        cdef uint16_t* every_side = <uint16_t*>arena.require(sides * sizeof(uint16_t))
        cdef Inference* item
        self.joined = <int*>arena.require(sides // 2 * sizeof(int))
        for corner in range(sides // 2):
            item = self.add(CORNER, corner, 0, 4, NULL)
            item.own[0], item.own[1] = side_at(model, corner, RIGHT), side_at(model, corner, DOWN)
            item.own[2] = side_at(model, corner, LEFT) if corner % stride else model.variables - 1
            item.own[3] = side_at(model, corner, UP) if corner >= stride else model.variables - 1
        for side in range(sides):
            every_side[side] = model.cells + side
            item = self.add(COLOURING, model.cells + side, 2, 3, NULL)
            item.own[0] = model.cells + side
            item.own[1], item.own[2] = model.cells_beside[2 * side], model.cells_beside[2 * side + 1]
        self.add(CLOSING, 0, 1, sides, every_side)
        return 0

    cdef int run(self, const Inference* item) noexcept:
        """Returns how many removals it has put in `found`, or VIOLATED."""
        cdef const Constraint* constraint = &self.model.constraints[item.subject * (item.basis <= FULLY)]
        cdef bint holds
        self.found_count = 0
        self.model.ticks += 20 + 2 * item.count
        if item.basis in (CORNER, COLOURING):
            holds = self.count_ones(item, 0b101)
        elif item.basis == CLOSING:
            holds = self.keep_one_loop(item)
        elif item.basis == ONLY_PLACE:
            holds = self.find_only_places(item)
        elif constraint.kind == Kind.SIDES:
            holds = 0 <= constraint.number <= 4 and self.count_ones(item, 1 << constraint.number)
        elif constraint.kind == Kind.EXCLUSIVE:
            holds = self.count_ones(item, 0b11)
        elif self.model.has_planes:
            holds = self.run_on_planes(item, constraint)
        else:
            holds = self.run_on_domains(item, constraint)
        return self.found_count if holds else VIOLATED

    cdef inline void keep(self, int variable, uint32_t values) noexcept:
        if self.domains[variable] & ~values:
            self.found[self.found_count] = Removal(variable, self.domains[variable] & ~values)
            self.found_count += 1

    cdef bint count_ones(self, const Inference* item, uint32_t allowed) noexcept:
        """`allowed` is the set of the numbers of ones that the variables may have."""
        cdef int ones = 0, open_count = 0
        cdef uint16_t variable
        for variable in item.variables[:item.count]:
            ones += self.domains[variable] == IS_ONE
            open_count += is_open(self.domains[variable])
        ones, open_count = min(ones, 8), min(open_count, 8)
        cdef uint32_t further = allowed >> ones & first_bits(open_count + 1)
        if further == 1 or further == <uint32_t>1 << open_count:
            for variable in item.variables[:item.count]:
                if is_open(self.domains[variable]):
                    self.keep(variable, IS_ZERO if further == 1 else IS_ONE)
        return further != 0

    cdef bint find_only_places(self, const Inference* item) noexcept:
        cdef uint32_t once = 0, twice = 0, hidden
        cdef uint16_t cell
        for cell in item.variables[:item.count]:
            twice, once = twice | once & self.domains[cell], once | self.domains[cell]
        for cell in item.variables[:item.count]:
            hidden = self.domains[cell] & ~twice
            if hidden:
                self.keep(cell, hidden & -hidden)
        return once == first_bits(self.model.values)

    cdef bint run_on_domains(self, const Inference* item, const Constraint* constraint) noexcept:
        cdef uint16_t cell
        cdef int total, before = -1
        for cell in item.variables[:item.count]:
            self.narrowed[cell] = self.domains[cell]
        while True:  # FULL strength needs the constraint to be at rest
            if not filter_quickly(self.model, constraint, self.narrowed, EASY):
                return False
            total = 0
            for cell in item.variables[:item.count]:
                total += self.narrowed[cell]
            if item.basis == SIMPLY or total == before:
                break
            before = total
        if item.basis == FULLY and not filter_fully(self.model, constraint, self.narrowed):
            return False
        for cell in item.variables[:item.count]:
            if self.narrowed[cell] == 0:
                return False
            self.keep(cell, self.narrowed[cell])
        return True

    cdef bint run_on_planes(self, const Inference* item, const Constraint* constraint) noexcept:
        """A count may also find that a peer is 0. If that is 1 already, the rule of the peers will object."""
        cdef Model* model = self.model
        cdef uint16_t cell, entry
        memcpy(self.planes, model.empty_state, model.state_size)
        model.followed = model.trail_end = model.has_clash = 0
        for cell in item.variables[:item.count]:
            if not is_open(self.domains[cell]):
                fix(model, self.planes, cell, self.domains[cell] >> 1)
        cdef int known = model.trail_end
        if not filter_planes(model, constraint, self.planes, FULL if item.basis == FULLY else EASY):
            return False
        for entry in model.trail[known:model.trail_end]:
            if is_open(self.domains[entry >> 1]):
                self.keep(entry >> 1, 1 << (entry & 1))
        return not model.has_clash

    cdef bint keep_one_loop(self, const Inference* item) noexcept:
        """No path closes while there are other lines. Once one has closed, there are no more."""
        cdef int side, first, second, corners = item.count // 2, lines = 0, closed = 0, open_count = 0
        for first in range(corners):
            self.joined[first] = -1
        for side in range(item.count):
            if self.domains[item.variables[side]] == IS_ONE:
                lines += 1
                self.paths_at(side, corners, &first, &second)
                if first == second:
                    closed = -self.joined[first]
                else:
                    self.joined[first] += self.joined[second]
                    self.joined[second] = first
        for side in range(item.count):
            if is_open(self.domains[item.variables[side]]):
                open_count += 1
                self.paths_at(side, corners, &first, &second)
                if closed or (first == second and -self.joined[first] - 1 < lines):
                    self.keep(item.variables[side], IS_ZERO)
        return closed == lines if closed else lines + open_count > 0

    cdef inline void paths_at(self, int side, int corners, int* first, int* second) noexcept:
        first[0] = side % corners
        second[0] = first[0] + (self.model.width + 1 if side >= corners else 1)
        while self.joined[first[0]] >= 0:
            first[0] = self.joined[first[0]]
        while self.joined[second[0]] >= 0:
            second[0] = self.joined[second[0]]
