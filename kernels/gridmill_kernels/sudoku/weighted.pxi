# The Problem behind `tally` and `sample`: the tree of counting.pxi, with leaves that can tally and pick the
# solutions that they stand for.
#
# That tree leaves out the solutions that differ by the order of empty lines or by the labels of free digits;
# see reduction.pxd. A tally adds up over those symmetries, and a pick applies a random one.

from libc.stdint cimport INT64_MAX, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport bit, first_bits, pop_lowest, size_of
from gridmill_kernels.core.random cimport Random, shuffle_exactly
from gridmill_kernels.core.search cimport FOUND, PAUSED, Search, Step, tally_key
from gridmill_kernels.sudoku.band_tally cimport BandTally, add_up_cells, new_tally, pick_in_part, tally_part
from gridmill_kernels.sudoku.chutes cimport Pool
from gridmill_kernels.sudoku.reduction cimport BANDS, factorial
from gridmill_kernels.sudoku.shape cimport BLANK, MAX_CELLS, MAX_SIDE, digit_of, symbol_of
from gridmill_kernels.sudoku.symmetry cimport Symmetry, apply_symmetry


cdef enum:
    FEW_NODES = 50_000  # a 9x9 whose search ends within these is quicker without the tables of its bands


cdef class WeightedProblem(CountingProblem):
    cdef bint tallies, is_tallied
    cdef BandTally* tally
    cdef uint64_t* counts  # by cell and digit
    cdef uint8_t clues[MAX_CELLS]  # the givens before any is erased
    cdef uint32_t free_digits
    cdef uint32_t empty_lines[2]  # the rows and the columns that the tree keeps in order

    def __cinit__(self, *, bint tallies):
        # A pick can put erased givens back by relabelling. A tally would have to know which digit went where.
        self.tallies, self.erases_givens = tallies, not tallies

    cdef int prepare(self, Arena arena) except -1 nogil:
        cdef size_t size = self.shape.cells * self.shape.side * sizeof(uint64_t)
        cdef int cell
        self.by_bands = self.by_bands and self.has_many_solutions(arena)
        self.encoded_variables = 0 if self.by_bands else self.shape.cells
        self.width = self.shape.cells
        memcpy(self.clues, self.givens, self.shape.cells)
        self.counts, self.is_tallied = <uint64_t*>arena.take(size), False
        if self.counts == NULL or not CountingProblem.prepare(self, arena):
            return False
        memset(self.counts, 0, size)
        self.free_digits = self.bands.free_digits if self.by_bands else self.unused
        self.empty_lines[0] = self.empty_lines[1] = first_bits(9) if self.by_bands else 0
        for cell in range(self.shape.cells):
            if self.givens[cell] != BLANK:
                self.empty_lines[0] &= ~bit(self.shape.places[cell].row)
                self.empty_lines[1] &= ~bit(self.shape.places[cell].column)
        return not (self.by_bands and self.tallies) or self.prepare_tally(arena)

    cdef int has_many_solutions(self, Arena arena) except -1 nogil:
        cdef Step step = FOUND
        with gil:
            search = Search(self.search, arena)
            if search.begin():
                while step == FOUND:
                    step = search.step(FEW_NODES, INT64_MAX)
            arena.release(search.mark)
        return self.collect_ticks(step == PAUSED)

    cdef bint prepare_tally(self, Arena arena) noexcept nogil:
        cdef Pool pool = Pool(arena.block + arena.used, arena.capacity - arena.used, 0)
        self.tally = new_tally(self.bands, &pool)
        arena.ran_out |= self.tally == NULL
        return self.tally != NULL and arena.take(pool.used) != NULL

    cdef void write(self, const void* state, uint8_t* text) noexcept nogil:
        write_cells(self.shape, self.givens, text)

    cdef bint add_to_tally(self, const void* state) noexcept nogil:
        cdef const CountHeader* header = <const CountHeader*>state
        cdef uint8_t text[MAX_CELLS]
        cdef int cell
        self.is_tallied = True
        if self.by_bands:
            self.ticks += tally_part(self.tally, self.bands, header.branch, header.split)
            return True
        self.search.write(header + 1, text)
        self.ticks += self.shape.cells
        for cell in range(self.shape.cells):
            self.counts[cell * self.shape.side + digit_of(text[cell])] += 1
        return True

    cdef dict take_tally(self):
        cdef int cell, digit, side = self.shape.side, free = max(size_of(self.free_digits), 1)
        cdef uint64_t count, of_free
        cdef uint32_t digits
        cdef dict tally = {}
        if not self.is_tallied:
            return tally
        if self.by_bands:
            add_up_cells(self.tally, self.bands, self.counts)
        for cell in range(self.shape.cells):
            of_free, digits = 0, self.free_digits
            while digits:
                of_free += self.in_like_cells(cell, pop_lowest(&digits))
            for digit in range(side):
                count = of_free if self.free_digits & bit(digit) else self.in_like_cells(cell, digit)
                if count:
                    tally[tally_key(cell, symbol_of(digit))] = self.scaled(count, cell, digit, free)
        return tally

    cdef uint64_t in_like_cells(self, int cell, int digit) noexcept:
        """The digit's count in all cells that the order of empty lines can move to this one."""
        cdef uint32_t columns, rows = self.like_lines(0, self.shape.places[cell].row)
        cdef uint64_t count = 0
        cdef int row, column, other, side = self.shape.side
        while rows:
            row, columns = pop_lowest(&rows), self.like_lines(1, self.shape.places[cell].column)
            while columns:
                column = pop_lowest(&columns)
                other = column * side + row if self.is_transposed() else row * side + column
                count += self.counts[other * side + digit]
        return count

    cdef object scaled(self, count, int cell, int digit, int free):
        """Shares a count among its like cells and digits, and scales it to all solutions."""
        cdef int rows = size_of(self.like_lines(0, self.shape.places[cell].row))
        cdef int columns = size_of(self.like_lines(1, self.shape.places[cell].column))
        count *= self.multiplier // factorial(free) if self.by_bands else self.multiplier
        return count // (rows * columns * (free if self.free_digits & bit(digit) else 1))

    cdef inline uint32_t like_lines(self, int axis, int line) noexcept nogil:
        if not self.empty_lines[axis] & bit(line):
            return bit(line)
        return self.empty_lines[axis] & first_bits(3) << line // 3 * 3

    cdef inline bint is_transposed(self) noexcept nogil:
        return self.by_bands and self.axis == BANDS

    cdef int pick(self, const void* state, int64_t rank, Random* random, uint8_t* text) except -1 nogil:
        cdef const CountHeader* header = <const CountHeader*>state
        cdef uint8_t[MAX_CELLS] digits, image
        cdef Symmetry symmetry
        cdef int line
        if self.by_bands:
            pick_in_part(self.bands, header.branch, header.split, rank, random, text)
        else:
            self.search.write(header + 1, text)
        read_as(self.shape, text, self.shape.cells, digits)
        symmetry.transposed = self.is_transposed()
        for line in range(self.shape.side):
            symmetry.rows[line] = symmetry.columns[line] = symmetry.digits[line] = line
        for line in range(0, 9, 3):
            shuffle_among(random, symmetry.rows, self.empty_lines[symmetry.transposed] & 0b111 << line)
            shuffle_among(random, symmetry.columns, self.empty_lines[not symmetry.transposed] & 0b111 << line)
        shuffle_among(random, symmetry.digits, self.free_digits)
        apply_symmetry(self.shape, &symmetry, digits, image)
        self.restore_clues(image)
        write_cells(self.shape, image, text)
        return 0

    cdef void restore_clues(self, uint8_t* digits) noexcept nogil:
        """Exchanges free digits until each erased given is back."""
        cdef int cell, other
        cdef uint8_t wanted, found
        for cell in range(self.shape.cells):
            wanted, found = self.clues[cell], digits[cell]
            for other in range(self.shape.cells if wanted != BLANK and wanted != found else 0):
                if digits[other] == wanted or digits[other] == found:
                    digits[other] ^= wanted ^ found


cdef void shuffle_among(Random* random, uint8_t* images, uint32_t members) noexcept nogil:
    """Maps the members to each other at random."""
    cdef uint8_t order[MAX_SIDE]
    cdef uint32_t rest = members
    cdef int index, count = size_of(members)
    for index in range(count):
        order[index] = pop_lowest(&rest)
    shuffle_exactly(random, order, count)
    for index in range(count):
        images[pop_lowest(&members)] = order[index]
