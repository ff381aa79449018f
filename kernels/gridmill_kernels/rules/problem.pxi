# Loads a puzzle from Python's description of it, and offers it to the search driver.

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport bit
from gridmill_kernels.core.findings cimport Ending, Findings
from gridmill_kernels.core.formula cimport Formula
from gridmill_kernels.core.search cimport IN_START, Assumption, Choice, Problem
from gridmill_kernels.rules.branching cimport NO_CELL, Branch, best_branch, best_cell, even_branch, take
from gridmill_kernels.rules.domains cimport MAX_VARIABLES
from gridmill_kernels.rules.exploring cimport Explorer, explore, reset_weights
from gridmill_kernels.rules.model cimport SEARCH, Model
from gridmill_kernels.rules.probing cimport probe
from gridmill_kernels.rules.propagation cimport (
    activate, begin_empty, confine, domain_of, propagate, read_values,
)

from gridmill_kernels.core.arena import ArenaFullError


cdef enum:
    READING_TICKS = 20_000  # for Python to describe a puzzle
    READING_TICKS_PER_BYTE = 100
    # The exploration that finds the weights for `RulesProblem` ends at either limit.
    SCOUTING_NODES = 5000
    SCOUTING_SOLUTIONS = 16
    LONG_NODES = 1000  # if it took so many, a search looks further for the best branch, or probes
    EXPLORED_NODES = 320_000
    EXPLORED_NODES_WITHOUT_LEARNER = 3_000_000


@cython.final
cdef class Puzzle:
    """One puzzle at a time, with its model. `describe` takes a puzzle's text, and returns its `Geometry` and
    its constraints; or None if the text is not a puzzle.
    """

    cdef object describe, constraints
    cdef Geometry geometry
    cdef uint8_t[MAX_TWO_VALUED_CELLS] givens, labels
    cdef Model model
    cdef Explorer explorer

    def __cinit__(self, describe):
        self.describe = describe
        self.explorer.model = &self.model

    cdef int read(self, bytes text) except -1:
        """False if the text is not a puzzle."""
        self.model.ticks += READING_TICKS + READING_TICKS_PER_BYTE * len(text)
        description = self.describe(text.decode(errors="replace"))
        if description is None:
            return False
        self.geometry, self.constraints = description
        self.geometry.read(text, self.givens, self.labels)
        return True

    cdef int build(self, Arena arena) except -1:
        cdef Linker linker = Linker(&self.model, 0)
        cdef int index, count = len(self.constraints), cells = self.geometry.cells
        cdef const Posting* postings = read_postings(self.constraints, cells, self.geometry, arena)
        begin_model(&linker, self.geometry, count, arena)
        for index in range(count):
            post(&linker, &postings[index], postings[index].cells, postings[index].number)
        link(&linker, count, True, arena)
        reset_weights(&self.explorer)
        return 0

    cdef void begin(self, uint16_t* state) noexcept nogil:
        """Begins a change to a state that has the givens and the stated constraints."""
        cdef int cell
        begin_empty(&self.model, state)
        activate(&self.model, state, 0, self.model.stated)
        for cell in range(self.model.cells):
            if self.givens[cell] != UNGIVEN:
                confine(&self.model, state, cell, 1 if self.givens[cell] == WALL else bit(self.givens[cell]))

    cdef bint start_search(self, uint16_t* state, const Assumption* assumptions, int count) noexcept nogil:
        cdef Assumption one
        self.begin(state)
        for one in assumptions[:count]:
            confine(&self.model, state, self.geometry.cell_at(one.position), self.geometry.only(one.symbol))
        activate(&self.model, state, self.model.stated, self.model.count)
        return propagate(&self.model, state, SEARCH)

    cdef int search(self, Arena arena, int64_t max_solutions, int64_t max_nodes) except -1 nogil:
        """False if the nodes ran out. The results are in `explorer`."""
        cdef size_t mark = arena.used
        cdef uint16_t* state = new_stack(&self.model, arena)
        self.explorer.nodes = self.explorer.solutions = 0
        cdef bint has_ended = True
        if self.start_search(state, NULL, 0):
            has_ended = explore(&self.explorer, state, max_solutions, max_nodes)
        arena.release(mark)
        return has_ended

    cdef void write(self, const uint8_t* values, uint8_t* text) noexcept nogil:
        self.geometry.write_solution(values, self.givens, self.labels, text)


cdef class RulesProblem(Problem):
    """See `Puzzle` for `describe`."""

    cdef Puzzle puzzle
    cdef bint is_long
    cdef uint16_t* trial  # room for probing

    def __init__(self, describe):
        self.puzzle = Puzzle(describe)
        self.assuming = IN_START

    cdef bint load(self, const uint8_t* text, int length) noexcept nogil:
        with gil:
            try:
                return self.read(text[:length])
            except BaseException as error:
                self.error, self.has_failed = error, True
                return True

    cdef int read(self, bytes text) except -1:
        return self.puzzle.read(text)

    cdef int prepare(self, Arena arena) except -1 nogil:
        with gil:
            try:
                self.puzzle.build(arena)
                self.puzzle.search(arena, SCOUTING_SOLUTIONS, SCOUTING_NODES)
                self.trial = <uint16_t*>arena.require(self.puzzle.model.state_size)
            except ArenaFullError:
                return False
        self.is_long = self.puzzle.explorer.nodes >= LONG_NODES
        self.state_size = self.puzzle.model.state_size
        self.max_depth = self.puzzle.model.variables * self.puzzle.model.values
        self.width = self.puzzle.geometry.length
        self.learning_share = learning_share_of(&self.puzzle.model)
        self.encoded_variables = self.puzzle.model.variables if self.learning_share else 0
        return True

    cdef inline bint charged(self, bint outcome) noexcept nogil:
        """Moves the model's ticks to the problem."""
        self.ticks += self.puzzle.model.ticks
        self.puzzle.model.ticks = self.puzzle.model.ticks_at_check = 0
        return outcome

    cdef bint start(self, void* state) noexcept nogil:
        cdef uint16_t* root = <uint16_t*>state
        cdef bint is_possible = self.puzzle.start_search(root, self.assumptions, self.assumption_count)
        if is_possible and self.is_long and self.puzzle.model.has_planes:
            is_possible = probe(&self.puzzle.model, root, self.trial)
        return self.charged(is_possible)

    cdef int choose(self, const void* state, Choice* choice) noexcept nogil:
        cdef Branch branch
        if self.puzzle.model.has_planes:
            branch = even_branch(&self.puzzle.model, <const uint16_t*>state, self.puzzle.explorer.weights)
        elif self.is_long:
            branch = best_branch(&self.puzzle.model, <const uint16_t*>state, self.puzzle.explorer.weights)
        else:
            branch = best_cell(&self.puzzle.model, <const uint16_t*>state, self.puzzle.explorer.weights)
        choice.subject = branch.cage if branch.cell == NO_CELL else branch.cell
        choice.values = branch.values & -branch.values
        self.charged(True)
        return branch.ways

    cdef bint commit(self, void* state, const Choice* choice, int alternative) noexcept nogil:
        cdef int cell = choice.subject if choice.values else NO_CELL
        cdef Branch branch = Branch(0, cell, choice.values, choice.subject, 0)
        return self.charged(take(&self.puzzle.model, <uint16_t*>state, &branch, alternative))

    cdef void write(self, const void* state, uint8_t* text) noexcept nogil:
        cdef uint8_t values[MAX_VARIABLES]
        read_values(&self.puzzle.model, <const uint16_t*>state, values)
        self.puzzle.write(values, text)

    cdef bint read_domains(self, const void* state, uint32_t* domains) noexcept nogil:
        cdef int variable
        for variable in range(self.puzzle.model.variables):
            domains[variable] = domain_of(&self.puzzle.model, <const uint16_t*>state, variable)
        return True

    cdef int encode(self, Formula* formula, Arena arena) except -1 nogil:
        return encode_model(&self.puzzle.model, formula, arena)

    cdef void write_values(self, const uint8_t* values, uint8_t* text) noexcept nogil:
        self.puzzle.write(values, text)


cdef int64_t patience_with(const Model* model) noexcept:
    """The explorer cannot be split, and learns no clauses. After so many nodes, `Sweep` takes over."""
    cdef int share = learning_share_of(model)
    return EXPLORED_NODES // share if share else EXPLORED_NODES_WITHOUT_LEARNER


def explore_each(
    describe, Findings findings not None, Arena arena not None, *,
    int64_t budget, int64_t max_nodes, int64_t limit, int64_t most_solutions, count=None,
):
    """Searches each OPEN puzzle for up to `limit` solutions. Returns how many the budget reached.

    It leaves a puzzle OPEN if `describe` refuses it, or it takes too many nodes, or has more than
    `most_solutions` solutions. `count` limits it to the first puzzles.
    """
    cdef Puzzle puzzle = Puzzle(describe)
    cdef Explorer* explorer = &puzzle.explorer
    cdef size_t mark = arena.used
    cdef Py_ssize_t index, end = findings.puzzles.count if count is None else count
    cdef int64_t patience
    cdef bint has_ended
    for index in range(end):
        if puzzle.model.ticks >= max(budget, 1):
            return index
        if findings.ending_of[index] != Ending.OPEN:
            continue
        if not puzzle.read(findings.puzzles.text(index)[:findings.puzzles.length(index)]):
            continue
        try:
            puzzle.build(arena)
            patience = patience_with(&puzzle.model)
            with nogil:
                has_ended = puzzle.search(arena, min(limit, most_solutions + 1), min(max_nodes, patience))
        except ArenaFullError:
            continue
        finally:
            arena.release(mark)
        findings.nodes_of[index] = explorer.nodes
        if explorer.solutions > most_solutions or not (has_ended or max_nodes <= patience):
            continue
        findings.solutions_of[index] = explorer.solutions
        if explorer.solutions:
            puzzle.write(explorer.found, findings.first_solution(index, puzzle.geometry.length))
        if explorer.solutions == limit:
            findings.ending_of[index] = Ending.ENOUGH
        else:
            findings.ending_of[index] = Ending.EXHAUSTED if has_ended else Ending.GAVE_UP
    return end
