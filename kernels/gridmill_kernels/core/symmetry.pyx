"""Orderly search: only the least solution of each class under a puzzle's symmetries, for any family.

The top of the tree breaks the symmetries. It branches on the cell that the longest undecided comparison
waits for, and drops each branch that has a lesser image. Once all comparisons are decided, the family's own
search takes over at its usual speed, with those cells as assumptions. It also takes a subtree that is too
small to be worth more branching, whose solutions are then compared one by one.

The *first path* is different: it fills the cells in order, each with the least value that a short search
finds a solution for. Nearly all solutions with such a beginning are least, so the first rows come at once.
"""

cimport cython
from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint8_t, uint32_t

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport at_most_one, bit, lowest, nth_lowest, size_of
from gridmill_kernels.core.buffers cimport address_of
from gridmill_kernels.core.search cimport (
    FINISHED, FOUND, IN_START, NOWHERE, PAUSED, Assumption, Choice, Level, Problem, Search, Step,
)
from gridmill_kernels.core.texts cimport Texts

import numpy as np

include "group.pxi"


cdef enum:
    NARROW = 64  # where the top is narrower, it branches without first trying whether the subtree is small
    LOAD_TICKS = 20_000
    AT_TOP = -1
    SOLVED = -2


cdef struct Node:
    int assumed  # how many cells
    int depth  # its level in the family's search, or AT_TOP, or SOLVED
    int width  # the product of the branchings above it, up to NARROW
    bint is_on_first_path
    Undecided undecided
    int64_t orbit  # if it is solved
    int cell  # at the top: the cell to branch on,
    uint32_t values  # those of its values that give no lesser image,
    int first  # and the one to take first


@cython.final
cdef class OrderlyProblem(Problem):
    """`group_of` takes a puzzle's text. If it returns None, the puzzle is left to the fallback."""

    cdef Problem inner
    cdef object group_of
    cdef Group group
    cdef Search search  # of `inner`, with an arena of its own, since both searches lengthen their last block
    cdef Arena outer_arena
    cdef object arrays  # they hold the memory of the pointers below
    cdef Assumption* stack
    cdef int32_t* assumed_cells
    cdef int assumed
    cdef uint8_t* known  # by open cell: its assumed value, or UNKNOWN
    cdef uint8_t* solution
    cdef uint8_t* text
    cdef const uint8_t* puzzle
    cdef int puzzle_length
    cdef Undecided everything  # its one run is followed by those of each node on the path
    cdef const Run* runs_end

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
            np.empty((2 * group.count + group.cells, 2), np.int32),
            np.empty(group.cells * sizeof(Assumption), np.uint8), np.empty(group.cells, np.int32),
        )
        self.known = <uint8_t*>address_of(self.arrays[0])
        self.solution = <uint8_t*>address_of(self.arrays[1])
        self.everything = Undecided(<Run*>address_of(self.arrays[2]), 1, group.count, 0)
        self.everything.runs[0] = Run(0, group.count)
        self.runs_end = self.everything.runs + len(self.arrays[2])
        self.stack = <Assumption*>address_of(self.arrays[3])
        self.assumed_cells = <int32_t*>address_of(self.arrays[4])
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
        self.max_depth = self.search.problem.max_depth + 3 * self.width  # assumptions may deepen it too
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
        node.assumed, node.depth, node.width, node.undecided = 0, AT_TOP, 1, self.everything
        node.is_on_first_path = True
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
        if alternative == 0:
            self.assume(node.cell, node.first)
        else:
            self.assume(node.cell, nth_lowest(node.values & ~bit(node.first), alternative - 1))
            node.is_on_first_path = False
        node.assumed += 1
        node.width = min(node.width * size_of(node.values), <int>NARROW)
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
        cdef Undecided narrowed = Undecided(node.undecided.runs + node.undecided.run_count, 0, 0, 0)
        if not self.restart():
            return False
        if self.runs_end - narrowed.runs < node.undecided.count:  # then it keeps its parent's runs
            narrowed.runs = NULL
        node.cell = self.group.review(self.known, &node.undecided, &narrowed, &self.ticks)
        if narrowed.runs != NULL:
            node.undecided = narrowed
        node.undecided.unseen = narrowed.unseen
        if node.cell != NO_CELL and self.search.problem.assuming != NOWHERE and self.search.depth == 0:
            if node.width < NARROW or self.trial(False) == PAUSED:
                return self.list_values(node)
            if not self.restart():
                return False
        node.depth = 0
        return self.search.depth == 0 or self.accept(node)

    cdef bint list_values(self, Node* node) noexcept nogil:
        """False if every value of the node's cell gives a lesser image."""
        cdef Undecided left = Undecided(NULL, 0, 0, 0)
        cdef int value
        if node.is_on_first_path:
            node.cell = node.assumed
        node.values, node.first = 0, UNKNOWN
        for value in range(self.group.values):
            self.assume(node.cell, value)
            if self.group.review(self.known, &node.undecided, &left, &self.ticks) != NOT_LEAST:
                node.values |= bit(value)
                if node.is_on_first_path and node.first == UNKNOWN and self.restart():
                    node.first = value if self.trial(True) == FOUND else UNKNOWN
            self.retract(node.assumed)
        if node.first == UNKNOWN and node.values:
            node.first, node.is_on_first_path = lowest(node.values), False
        return node.values != 0 and not self.has_failed

    cdef Step trial(self, bint stops_at_solution) noexcept with gil:
        """Runs the family's search from its root, for as many nodes as a restart is worth."""
        cdef int64_t limit = self.search.nodes + self.search.problem.restart_nodes
        cdef Step step = FINISHED
        try:
            step = self.search.step(limit, INT64_MAX)
            while step == FOUND and not stops_at_solution:
                step = self.search.step(limit, INT64_MAX)
        except BaseException as error:
            self.error, self.has_failed = error, True
        return step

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
        if node.undecided.count or not at_most_one(node.undecided.unseen):
            self.ticks += self.width
            self.search.problem.write(self.search.solution, self.text)
            self.group.read(self.text, self.solution)
            node.orbit = self.group.orbit_of(self.solution, &node.undecided, &self.ticks)
        return node.orbit > 0

    cdef void write(self, const void* state, uint8_t* text) noexcept nogil:
        self.search.problem.write(self.search.solution, text)

    cdef int64_t orbit_of(self, const uint8_t* text) except -1:
        self.group.read(text, self.solution)
        return self.group.orbit_of(self.solution, &self.everything, &self.ticks)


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
