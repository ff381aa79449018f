"""Orderly search: only the least solution of each class under a puzzle's symmetries, for any family.

The top of the tree breaks the symmetries. It branches on the cell that the earliest undecided comparison
waits for, and drops each branch that has a lesser image. Below that, the family's own search takes over with
those cells as assumptions. Most of its solutions need no further comparison, so it runs at its usual speed.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport bit, nth_lowest, size_of
from gridmill_kernels.core.buffers cimport address_of
from gridmill_kernels.core.search cimport IN_START, NOWHERE, Assumption, Choice, Level, Problem, Search
from gridmill_kernels.core.texts cimport Texts

import numpy as np

include "group.pxi"


cdef enum:
    # Each node at the top starts the family's search afresh. So that part of the tree ends where it is about
    # this wide for each listed symmetry. A cell with one value counts a little too.
    WIDTH = 256
    MAX_ASSUMPTIONS = 128
    LOAD_TICKS = 20_000
    AT_TOP = -1
    SOLVED = -2

cdef double LEAST_WIDENING = 1.25


cdef struct Node:
    int assumed  # how many cells
    int depth  # its level in the family's search, or AT_TOP, or SOLVED
    double width  # the product of the branchings above it
    int cell  # at the top: the cell to branch on,
    uint32_t values  # and those of its values that survive
    int64_t orbit  # if it is solved


@cython.final
cdef class OrderlyProblem(Problem):
    """`group_of` takes a puzzle's text. If it returns None, the puzzle is left to the fallback."""

    cdef Problem inner
    cdef object group_of
    cdef Group group
    cdef Search search  # of `inner`, with an arena of its own, since both searches lengthen their last block
    cdef Arena outer_arena
    cdef Assumption stack[MAX_ASSUMPTIONS]
    cdef int assumed_cells[MAX_ASSUMPTIONS]
    cdef int assumed
    cdef object arrays
    cdef uint8_t* known  # by open cell: its assumed value, or UNKNOWN
    cdef uint8_t* solution
    cdef uint8_t* text
    cdef const uint8_t* puzzle
    cdef int puzzle_length
    cdef Undecided undecided  # under the assumptions that the family's search has

    def __cinit__(self, Problem inner not None, group_of):
        self.inner, self.group_of = inner, group_of
        self.state_size, self.keeps_path = sizeof(Node), True

    cdef bint load(self, const uint8_t* text, int length) noexcept nogil:
        self.puzzle, self.puzzle_length = text, length
        self.ticks += LOAD_TICKS
        with gil:
            try:
                return self.take_group(self.group_of(text[:length].decode(errors="replace")))
            except BaseException as error:
                self.error, self.has_failed = error, True
                return True

    cdef int take_group(self, Group group) except -1:
        if group is None:
            return False
        self.group, self.group_order, self.assumed = group, group.order, 0
        self.arrays = (
            np.full(group.cells, UNKNOWN, np.uint8), np.empty(group.cells, np.uint8),
            np.empty(group.count, np.int32),
        )
        self.known = <uint8_t*>address_of(self.arrays[0])
        self.solution = <uint8_t*>address_of(self.arrays[1])
        self.undecided.symmetries = <int32_t*>address_of(self.arrays[2])
        return True

    cdef int prepare(self, Arena arena) except -1 nogil:
        with gil:
            if self.outer_arena is not arena:
                self.outer_arena, self.search = arena, Search(self.inner, Arena(arena.capacity))
            self.search.problem.max_nodes = self.max_nodes
            if not self.search.load(self.puzzle, self.puzzle_length):
                raise ValueError("a text that is no puzzle cannot have symmetries")
        self.search.problem.assumptions, self.search.problem.assumption_count = self.stack, 0
        if not self.collect(self.search.begin()):
            return False
        self.width = self.search.problem.width
        self.max_depth = MAX_ASSUMPTIONS + self.search.problem.max_depth + 2 * self.width
        self.text = <uint8_t*>arena.take(self.width)
        return self.text != NULL

    cdef inline bint collect(self, bint outcome) noexcept nogil:
        """Takes over what the family's search has used, and returns `outcome`."""
        self.ticks += self.search.problem.ticks
        self.search.problem.ticks = 0
        self.most_nodes = max(self.most_nodes, self.search.problem.most_nodes)
        self.outer_arena.high_water = max(self.outer_arena.high_water, self.search.arena.high_water)
        self.outer_arena.ran_out |= self.search.arena.ran_out
        return outcome

    cdef bint start(self, void* state) noexcept nogil:
        cdef Node* node = <Node*>state
        node[0] = Node(0, AT_TOP, 1, NO_CELL, 0, 0)
        self.retract(0)
        return self.collect(self.arrive(node))

    cdef int choose(self, const void* state, Choice* choice) noexcept nogil:
        cdef const Node* node = <const Node*>state
        if node.depth == SOLVED:
            self.orbit = node.orbit
            return 0
        return size_of(node.values) if node.depth == AT_TOP else self.search.levels[node.depth].alternatives

    cdef bint commit(self, void* state, const Choice* choice, int alternative) noexcept nogil:
        cdef Node* node = <Node*>state
        if node.depth != AT_TOP:
            return self.collect(self.descend(node, alternative))
        self.retract(node.assumed)
        self.assume(node.cell, nth_lowest(node.values, alternative))
        node.assumed += 1
        node.width *= max(size_of(node.values), LEAST_WIDENING)
        return self.collect(self.arrive(node))

    cdef inline void assume(self, int cell, int value) noexcept nogil:
        self.stack[self.assumed] = Assumption(self.group.positions[cell], self.group.alphabet[value])
        self.assumed_cells[self.assumed], self.known[cell] = cell, value
        self.assumed += 1

    cdef inline void retract(self, int kept) noexcept nogil:
        while self.assumed > kept:
            self.assumed -= 1
            self.known[self.assumed_cells[self.assumed]] = UNKNOWN

    cdef bint arrive(self, Node* node) noexcept nogil:
        """At a node of the top: finds its branches, or else hands it to the family's search."""
        cdef int value
        node.cell, node.values = self.group.review(self.known, NULL, &self.ticks), 0
        if (
            node.cell == NO_CELL or self.search.problem.assuming == NOWHERE
            or node.width >= WIDTH * (self.group.count + 1.0) or node.assumed == MAX_ASSUMPTIONS
        ):
            self.group.review(self.known, &self.undecided, &self.ticks)
            if not self.restart():
                return False
            node.depth = 0
            return self.search.depth == 0 or self.accept(node)
        for value in range(self.group.values):
            self.assume(node.cell, value)
            if self.group.review(self.known, NULL, &self.ticks) != NOT_LEAST and self.restart():
                node.values |= bit(value)
            self.retract(node.assumed)
        return node.values != 0 and not self.has_failed

    cdef bint restart(self) noexcept nogil:
        """Takes the family's search to its root under the assumptions. False on a contradiction."""
        self.search.problem.assumption_count = self.assumed
        if self.search.problem.assuming == IN_START:
            self.search.restart()
        elif not self.has_failed:
            with gil:
                try:
                    self.has_failed = not self.search.begin()
                except BaseException as error:
                    self.error, self.has_failed = error, True
        return not self.has_failed and (self.search.depth == 0 or self.search.root_is_solution)

    cdef inline bint descend(self, Node* node, int alternative) noexcept nogil:
        """Takes one step in the family's search, and keeps the level's state for the other alternatives."""
        cdef Level* level = &self.search.levels[node.depth]
        self.search.depth, level.next, level.end = node.depth, alternative, alternative + 2
        if node.depth + 1 == self.search.frames:
            with gil:
                try:
                    self.has_failed = not self.search.make_room()
                except BaseException as error:
                    self.error, self.has_failed = error, True
            if self.has_failed:
                return False
        cdef char* state = self.search.enter_next()
        node.depth += 1
        return state != NULL and (self.search.open_level(state) or self.accept(node))

    cdef inline bint accept(self, Node* node) noexcept nogil:
        """At a solution of the family's search. False unless it is the least of its class."""
        node.depth, node.orbit = SOLVED, self.group.order
        if self.undecided.count or self.undecided.awaits_free_symbols:
            self.ticks += self.width + TICKS_PER_COMPARISON * self.undecided.count
            self.search.problem.write(self.search.solution, self.text)
            self.group.read(self.text, self.solution)
            node.orbit = self.group.orbit_of(self.solution, &self.undecided)
        return node.orbit > 0

    cdef void write(self, const void* state, uint8_t* text) noexcept nogil:
        self.search.problem.write(self.search.solution, text)

    cdef int64_t orbit_of(self, const uint8_t* text) except -1:
        self.group.read(text, self.solution)
        if self.group.review(self.solution, &self.undecided, &self.ticks) == NOT_LEAST:
            return 0
        return self.group.orbit_of(self.solution, &self.undecided)


cdef Problem loaded(Problem problem, bytes puzzle):
    """The problem, or the one of its fallbacks that takes the puzzle."""
    cdef Search search = Search(problem, Arena(1))
    if not search.load(puzzle, len(puzzle)):
        raise ValueError("the text is not a puzzle")
    search.has_failed()
    return search.problem


def order_of(Problem problem not None, str puzzle not None):
    """How many symmetries a search up to symmetry finds in the puzzle."""
    return loaded(problem, puzzle.encode()).group_order


def orbits_of(Problem problem not None, str puzzle not None, Texts solutions not None):
    """The size of each solution's class; 0 unless it is the least of it. They must solve the puzzle."""
    cdef bytes text = puzzle.encode()
    cdef Problem own = loaded(problem, text)
    cdef Py_ssize_t index
    return np.array([own.orbit_of(solutions.text(index)) for index in range(solutions.count)], np.int64)
