# Sudoku for `count`: trees whose leaves stand for many solutions each.

from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.string cimport memcpy

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport pop_lowest, size_of
from gridmill_kernels.core.search cimport Choice, Problem
from gridmill_kernels.sudoku.band_counter cimport BandCounter, count_part, count_terms, new_counter
from gridmill_kernels.sudoku.chutes cimport Room
from gridmill_kernels.sudoku.reduction cimport BANDS, STACKS, Reduction, factorial, given_digits, reduce
from gridmill_kernels.sudoku.shape cimport BLANK, MAX_CELLS, Shape
from gridmill_kernels.sudoku.splits cimport Splits, ready


cdef enum:
    COUNTER_SET_UP_TICKS = 200_000
    MOST_UNUSED = 20  # the factorial of more passes 64 bits

cdef struct Path:
    int depth
    int opening
    int64_t solutions

cdef Splits splits


cdef class CountingProblem(Problem):
    """Counts 9x9 boards band by band, and others by a search that leaves out the names of unused digits.

    The state is a Path, and then that of the search. The root's alternatives are the *openings*:

        9x9       a deal for the first stack; one more choice, of a split in the second, makes a leaf
        others    the cells of the first row that the unused digits take, in rising order
    """

    cdef SudokuProblem search
    cdef uint8_t givens[MAX_CELLS]
    cdef const Shape* shape
    cdef BandCounter* bands  # NULL for other shapes
    cdef uint32_t unused
    cdef int opening_count

    def __cinit__(self):
        self.search = SudokuProblem()

    cdef bint load(self, const uint8_t* text, int length) noexcept nogil:
        if not self.search.load(text, length):
            return False
        self.shape = self.search.shape
        memcpy(self.givens, self.search.givens, self.shape.cells)
        self.state_size = sizeof(Path) + self.search.state_size
        self.max_depth = self.search.max_depth + 2
        return True

    cdef int prepare(self, Arena arena) except -1 nogil:
        if self.shape.side == 9:
            return self.prepare_bands(arena)
        self.bands = NULL
        self.unused = self.shape.all_digits & ~given_digits(self.givens, self.shape.cells)
        while size_of(self.unused) > MOST_UNUSED:
            pop_lowest(&self.unused)
        if size_of(self.unused) == 1:
            self.unused = 0
        self.multiplier = factorial(size_of(self.unused))
        self.opening_count = binomial(self.blanks_in_first_row(), size_of(self.unused))
        return True

    cdef int prepare_bands(self, Arena arena) except -1 nogil:
        cdef Reduction reduction
        cdef Room room = Room(arena.block + arena.used, arena.capacity - arena.used, 0)
        reduce(self.shape, self.givens, &reduction)
        cdef int64_t terms = count_terms(ready(&splits), &reduction, STACKS)
        cdef int axis = STACKS if terms <= count_terms(&splits, &reduction, BANDS) else BANDS
        self.bands = new_counter(&splits, &reduction, axis, &room)
        if self.bands == NULL or arena.take(room.used) == NULL:
            return False
        self.multiplier = reduction.multiplier
        self.opening_count = self.bands.opening_count if self.bands.stacks[1].count else 0
        self.ticks += COUNTER_SET_UP_TICKS
        return True

    cdef bint start(self, void* state) noexcept nogil:
        cdef Path* path = <Path*>state
        path[0] = Path(0, 0, 1)
        if not self.search_step(self.search.start(path + 1)):
            return False
        if self.bands == NULL and not self.unused:
            path.depth = 1
        return self.opening_count > 0

    cdef int choose(self, const void* state, Choice* choice) noexcept nogil:
        cdef const Path* path = <const Path*>state
        self.weight = path.solutions
        if path.depth == 0:
            return self.opening_count
        if self.bands != NULL:
            choice.size = sizeof(Path)
            return self.bands.stacks[1].sizes[0] if path.depth == 1 else 0
        cdef int alternatives = self.search.choose(path + 1, choice)
        choice.size += sizeof(Path)
        return alternatives

    cdef bint commit(self, void* state, const Choice* choice, int alternative) noexcept nogil:
        cdef Path* path = <Path*>state
        path.depth += 1
        if self.bands == NULL and path.depth == 1:
            self.place_unused(alternative)
            return self.search_step(self.search.start(path + 1))
        if self.bands == NULL:
            return self.search_step(self.search.commit(path + 1, choice, alternative))
        if path.depth == 1:
            path.opening = alternative
        else:
            path.solutions = count_part(self.bands, path.opening, alternative, &self.ticks)
        return path.solutions > 0

    cdef inline bint search_step(self, bint alive) noexcept nogil:
        self.ticks += self.search.ticks
        self.search.ticks = 0
        return alive

    cdef int blanks_in_first_row(self) noexcept nogil:
        cdef int cell, blanks = 0
        for cell in range(self.shape.side):
            blanks += self.givens[cell] == BLANK
        return blanks

    cdef void place_unused(self, int opening) noexcept nogil:
        """Gives the search the first row with this number, in lexicographic order of the cells taken."""
        cdef uint32_t digits = self.unused
        cdef int cell, taking_it, blanks = self.blanks_in_first_row()
        memcpy(self.search.givens, self.givens, self.shape.side)
        for cell in range(self.shape.side):
            if digits and self.givens[cell] == BLANK:
                blanks -= 1
                taking_it = binomial(blanks, size_of(digits) - 1)
                if opening < taking_it:
                    self.search.givens[cell] = pop_lowest(&digits)
                else:
                    opening -= taking_it


cdef int binomial(int n, int k) noexcept nogil:
    cdef int64_t ways = 1
    cdef int taken
    for taken in range(k):
        ways = ways * (n - taken) // (taken + 1)
    return ways
