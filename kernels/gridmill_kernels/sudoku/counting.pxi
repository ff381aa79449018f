# The Problem behind `count`: a search tree in which one leaf can stand for many solutions.

from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.string cimport memcpy

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport pop_lowest, size_of
from gridmill_kernels.core.formula cimport Formula
from gridmill_kernels.core.search cimport Choice, Problem
from gridmill_kernels.sudoku.band_counter cimport BandCounter, count_part, count_terms, new_counter
from gridmill_kernels.sudoku.chutes cimport Pool
from gridmill_kernels.sudoku.reduction cimport BANDS, STACKS, Reduction, factorial, given_digits, reduce
from gridmill_kernels.sudoku.shape cimport BLANK, MAX_CELLS, Shape
from gridmill_kernels.sudoku.splits cimport Splits, ensure_built


cdef enum:
    COUNTER_SET_UP_TICKS = 200_000
    MAX_UNUSED = 20  # the factorial of 21 overflows 64 bits

cdef struct CountHeader:
    short depth
    short split  # the alternative taken below the root
    int branch  # and at the root
    int64_t solutions

cdef Splits splits


cdef class CountingProblem(Problem):
    """Counts 9x9 boards band by band, and other shapes by a search that fixes the order of unused digits.

    A state is a CountHeader, followed by the general solver's state. The root's branches are:

        9x9       the first stack's configurations; choosing a split in the second stack then gives a leaf
        others    the sets of first-row cells that the unused digits take, in ascending order
    """

    cdef SudokuProblem search
    cdef uint8_t givens[MAX_CELLS]
    cdef const Shape* shape
    cdef bint by_bands, erases_givens
    cdef BandCounter* bands
    cdef int axis  # whose chutes the counter takes for its stacks
    cdef uint32_t unused  # the digits that no given has
    cdef int branch_count

    def __cinit__(self):
        self.search = SudokuProblem()
        self.learning_share = self.search.learning_share
        self.erases_givens = True

    cdef bint load(self, const uint8_t* text, int length) noexcept nogil:
        if not self.search.load(text, length):
            return False
        self.shape = self.search.shape
        memcpy(self.givens, self.search.givens, self.shape.cells)
        self.state_size = sizeof(CountHeader) + self.search.state_size
        self.max_depth = self.search.max_depth + 2
        self.by_bands = self.shape.side == 9
        self.encoded_variables = 0 if self.by_bands else self.shape.cells
        return True

    cdef int prepare(self, Arena arena) except -1 nogil:
        if self.by_bands:
            return self.prepare_bands(arena)
        self.unused = self.shape.all_digits & ~given_digits(self.givens, self.shape.cells)
        while size_of(self.unused) > MAX_UNUSED:
            pop_lowest(&self.unused)
        if size_of(self.unused) == 1:
            self.unused = 0
        self.multiplier = factorial(size_of(self.unused))
        self.branch_count = binomial(self.blanks_in_first_row(), size_of(self.unused))
        return True

    cdef int prepare_bands(self, Arena arena) except -1 nogil:
        cdef Reduction reduction
        cdef Pool pool = Pool(arena.block + arena.used, arena.capacity - arena.used, 0)
        reduce(self.shape, self.givens, self.erases_givens, &reduction)
        cdef int64_t terms = count_terms(ensure_built(&splits), &reduction, STACKS)
        self.axis = STACKS if terms <= count_terms(&splits, &reduction, BANDS) else BANDS
        self.bands = new_counter(&splits, &reduction, self.axis, &pool)
        arena.ran_out |= self.bands == NULL
        if self.bands == NULL or arena.take(pool.used) == NULL:
            return False
        self.multiplier = reduction.multiplier
        self.branch_count = self.bands.branch_count if self.bands.stacks[1].count else 0
        self.ticks += COUNTER_SET_UP_TICKS
        return True

    cdef bint start(self, void* state) noexcept nogil:
        cdef CountHeader* header = <CountHeader*>state
        header[0] = CountHeader(0, 0, 0, 1)
        memcpy(self.search.givens, self.givens, self.shape.side)
        if not self.collect_ticks(self.search.start(header + 1)):
            return False
        if not (self.by_bands or self.unused):
            header.depth = 1
        return self.branch_count > 0

    cdef int choose(self, const void* state, Choice* choice) noexcept nogil:
        cdef const CountHeader* header = <const CountHeader*>state
        self.weight = header.solutions
        if header.depth == 0:
            return self.branch_count
        if self.by_bands:
            choice.size = sizeof(CountHeader)
            return self.bands.stacks[1].sizes[0] if header.depth == 1 else 0
        cdef int alternatives = self.search.choose(header + 1, choice)
        choice.size += sizeof(CountHeader)
        return alternatives

    cdef bint commit(self, void* state, const Choice* choice, int alternative) noexcept nogil:
        cdef CountHeader* header = <CountHeader*>state
        header.depth += 1
        if not self.by_bands and header.depth == 1:
            self.place_unused(alternative)
            return self.collect_ticks(self.search.start(header + 1))
        if not self.by_bands:
            return self.collect_ticks(self.search.commit(header + 1, choice, alternative))
        if header.depth == 1:
            header.branch = alternative
        else:
            header.split = alternative
            header.solutions = count_part(self.bands, header.branch, alternative, &self.ticks)
        return header.solutions > 0

    cdef bint read_domains(self, const void* state, uint32_t* domains) noexcept nogil:
        return self.search.read_domains(<const CountHeader*>state + 1, domains)

    cdef int encode(self, Formula* formula, Arena arena) except -1 nogil:
        return self.search.encode(formula, arena)

    cdef inline bint collect_ticks(self, bint alive) noexcept nogil:
        """Takes over the general solver's ticks, and returns `alive` unchanged."""
        self.ticks += self.search.ticks
        self.search.ticks = 0
        return alive

    cdef int blanks_in_first_row(self) noexcept nogil:
        cdef int cell, blanks = 0
        for cell in range(self.shape.side):
            blanks += self.givens[cell] == BLANK
        return blanks

    cdef void place_unused(self, int branch) noexcept nogil:
        """Puts the unused digits in the first row. `branch` numbers the sets of cells lexicographically."""
        cdef uint32_t digits = self.unused
        cdef int cell, using_cell, blanks = self.blanks_in_first_row()
        memcpy(self.search.givens, self.givens, self.shape.side)
        for cell in range(self.shape.side):
            if digits and self.givens[cell] == BLANK:
                blanks -= 1
                using_cell = binomial(blanks, size_of(digits) - 1)
                if branch < using_cell:
                    self.search.givens[cell] = pop_lowest(&digits)
                else:
                    branch -= using_cell


cdef int binomial(int n, int k) noexcept nogil:
    cdef int64_t ways = 1
    cdef int taken
    for taken in range(k):
        ways = ways * (n - taken) // (taken + 1)
    return ways
