# The catalogue of 9x9 grids: the least of each class, in ascending order. band_classes.pxd has the terms.
#
# The tree chooses the first band among the 416 least ones, then the fourth row, the second band and the
# third. A grid is dropped if another of its chutes has a lower class than the first band. Only on a tie is
# its least form worked out. Otherwise it need only be no greater than its images under the first band's own
# views.
#
# A stack's class is one lookup by the codes of its two lower boxes. The three sharings of the second band's
# boxes fix the digits in each column of the third band, so the third bands are cached under those.

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy, memset

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport bit
from gridmill_kernels.core.search cimport Choice, Problem
from gridmill_kernels.sudoku.grids.band_classes cimport (
    BAND_CLASSES, GRID_CELLS, MOST_VIEWS, REST_CELLS, BandClasses, BoxCode, View, class_of, code_of_box,
    compare_rest, ensure_classes, find_least_grid, label_by, list_views,
)
from gridmill_kernels.sudoku.grids.bands cimport (
    BAND_CELLS, MOST_ROWS, MOST_TRIPLES, BandDigits, Options, Row, list_bands, list_fills, list_middle_rows,
    list_top_rows, set_options, write_row,
)
from gridmill_kernels.sudoku.shape cimport MAX_CELLS, Shape
from gridmill_kernels.sudoku.splits cimport DIGITS, EVERY_LINE, PARTNERS


cdef enum:
    MOST_SECOND_BANDS = 8000  # with one top row: 10 sharings in each stack, times 8 bands
    MOST_THIRD_BANDS = 288  # with given digits in each column
    CACHED_BANDS = 1 << 22  # enough for all the third bands under any first one

# The cache's work is spread over the second bands, so that probes of the tree are not misled by it.
cdef enum:
    FIRST_BAND_TICKS = 100_000
    SECOND_BAND_TICKS = 200
    THIRD_BAND_TICKS = 3
    VIEW_TICKS = 12
    TIE_TICKS = 500
    GRID_TICKS = 25


cdef struct BandCodes:
    uint8_t arrangements[3]  # by stack
    uint8_t ties  # whether the band has the class of the first


cdef struct SecondBand:
    BandDigits band
    BandCodes codes
    uint8_t sharings[3]


cdef struct Cached:
    uint32_t start
    uint32_t count  # more than MOST_THIRD_BANDS if they are not cached


cdef struct Completion:
    uint32_t third  # its index in the cache
    uint32_t automorphisms


cdef struct CataloguePosition:
    int depth, completion


cdef struct CatalogueTables:
    Options options  # for the second band
    Row tops[MOST_ROWS + 1]
    Row middles[MOST_ROWS + 1]
    SecondBand seconds[MOST_SECOND_BANDS]
    Completion completions[MOST_THIRD_BANDS]
    Cached cached[PARTNERS][PARTNERS][PARTNERS]


cdef BandClasses band_classes


cdef class CatalogueProblem(Problem):
    """Takes only the empty 9x9."""

    cdef const BandClasses* table
    cdef CatalogueTables* work
    cdef BandDigits* thirds
    cdef BandCodes* third_codes
    cdef uint32_t capacity, cached_count
    cdef int first_class
    cdef uint8_t grid[GRID_CELLS + 1]
    cdef uint8_t stack_labels[3][9]
    cdef int counts[4]  # of the alternatives at each depth
    # By depth: the first band's views, but for the identity, that may still give an image no greater.
    cdef View views[3][MOST_VIEWS + 1]
    cdef int view_counts[3]

    cdef bint load(self, const uint8_t* text, int length) noexcept nogil:
        cdef const Shape* shape = shape_if_empty(text, length)
        if shape == NULL or shape.cells != GRID_CELLS:
            return False
        self.table, self.group_order = ensure_classes(&band_classes), group_order_of(shape)
        self.state_size, self.max_depth, self.width = sizeof(CataloguePosition), 4, GRID_CELLS
        self.keeps_path = True
        return True

    cdef int prepare(self, Arena arena) except -1 nogil:
        """A smaller cache is only slower."""
        self.work = <CatalogueTables*>arena.take(sizeof(CatalogueTables))
        self.capacity = min(CACHED_BANDS, (arena.capacity - arena.used) // (2 * sizeof(BandDigits)))
        self.thirds = <BandDigits*>arena.take(self.capacity * sizeof(BandDigits))
        self.third_codes = <BandCodes*>arena.take(self.capacity * sizeof(BandCodes))
        arena.ran_out |= self.capacity < MOST_THIRD_BANDS
        return self.work != NULL and self.third_codes != NULL and self.capacity >= MOST_THIRD_BANDS

    cdef bint start(self, void* state) noexcept nogil:
        (<CataloguePosition*>state).depth, self.counts[0] = 0, BAND_CLASSES
        return True

    cdef int choose(self, const void* state, Choice* choice) noexcept nogil:
        cdef const CataloguePosition* position = <const CataloguePosition*>state
        choice.size = sizeof(CataloguePosition)
        if position.depth < 4:
            return self.counts[position.depth]
        cdef uint32_t automorphisms = self.work.completions[position.completion].automorphisms
        self.orbit = self.group_order if automorphisms == 1 else self.group_order // automorphisms
        return 0

    cdef bint commit(self, void* state, const Choice* choice, int alternative) noexcept nogil:
        cdef CataloguePosition* position = <CataloguePosition*>state
        position.depth += 1
        if position.depth == 4:
            position.completion = alternative
            self.ticks += GRID_TICKS
            return True
        if position.depth == 3:
            self.counts[3] = self.set_second_band(&self.work.seconds[alternative])
        elif position.depth == 2:
            self.counts[2] = self.set_fourth_row(&self.work.tops[alternative])
        else:
            self.counts[1] = self.set_first_band(alternative)
        return self.counts[position.depth] > 0

    cdef void write(self, const void* state, uint8_t* text) noexcept nogil:
        cdef uint32_t third = self.work.completions[(<const CataloguePosition*>state).completion].third
        write_digits(self.grid, REST_CELLS, text)
        write_digits(self.thirds[third].digits, BAND_CELLS, text + REST_CELLS)

    cdef int set_first_band(self, int number) noexcept nogil:
        """Returns the number of fourth rows."""
        cdef uint32_t allowed[3]
        cdef View* views = self.views[0]
        cdef int stack, index, count = 0
        self.ticks += FIRST_BAND_TICKS
        self.first_class = number
        memcpy(self.grid, self.table.least[number].digits, BAND_CELLS)
        for stack in range(3):
            label_by(self.grid + 3 * stack, 1, 9, self.stack_labels[stack])
        for index in range(list_views(self.table, self.grid, views)):
            views[count] = views[index]
            count += not is_identity(&views[index])
        self.view_counts[0] = count
        self.clear_cache()
        allow_below(self.grid, 3, allowed)
        set_options(&self.table.triples, allowed, &self.work.options)
        return list_top_rows(&self.table.triples, &self.work.options, self.work.tops)

    cdef int set_fourth_row(self, const Row* top) noexcept nogil:
        """Returns the number of second bands."""
        cdef BandDigits bands[MOST_TRIPLES]
        cdef Row* middles = self.work.middles
        cdef SecondBand* second = self.work.seconds
        cdef int middle, index, count
        write_row(&self.table.triples, top, self.grid + BAND_CELLS)
        if not self.sift_views(1, 1):
            return 0
        for middle in range(list_middle_rows(&self.table.triples, &self.work.options, top, middles)):
            count = list_bands(&self.table.triples, &self.work.options, top, &middles[middle], bands)
            self.ticks += SECOND_BAND_TICKS * count
            for index in range(count):
                if self.encode_band(bands[index].digits, &second.codes, second.sharings):
                    second.band = bands[index]
                    second += 1
        return second - self.work.seconds

    cdef inline bint encode_band(
        self, const uint8_t* band, BandCodes* codes, uint8_t* sharings
    ) noexcept nogil:
        """False if its class is lower than the first band's."""
        cdef int stack, own = class_of(self.table, band)
        cdef BoxCode code
        if own < self.first_class:
            return False
        codes.ties = own == self.first_class
        for stack in range(3):
            code = code_of_box(self.table, self.stack_labels[stack], band + 3 * stack, 1, 9)
            sharings[stack], codes.arrangements[stack] = code.sharing, code.arrangement
        return True

    cdef inline bint sift_views(self, int depth, int known) noexcept nogil:
        """Keeps the views that so many rows of the rest leave open. False if one gives a lesser image."""
        cdef const uint8_t* rest = self.grid + BAND_CELLS
        cdef int index, difference, count = 0
        for index in range(self.view_counts[depth - 1]):
            self.ticks += VIEW_TICKS
            difference = compare_rest(&self.views[depth - 1][index], rest, known, rest)
            if difference < 0:
                return False
            self.views[depth][count] = self.views[depth - 1][index]
            count += difference == 0
        self.view_counts[depth] = count
        return True

    cdef int set_second_band(self, const SecondBand* second) noexcept nogil:
        """Returns the number of grids."""
        cdef const uint16_t* classes[3]
        cdef const BandCodes* codes
        cdef Completion* completions = self.work.completions
        cdef int stack, lowest, index, candidates = 0, count = 0, first_class = self.first_class
        cdef uint32_t third, ties
        memcpy(self.grid + BAND_CELLS, second.band.digits, BAND_CELLS)
        if not self.sift_views(2, 3):
            return 0
        cdef Cached cached = self.third_bands(second.sharings)
        self.ticks += THIRD_BAND_TICKS * cached.count
        for stack in range(3):
            classes[stack] = self.table.classes[second.sharings[stack]][second.codes.arrangements[stack]]
        for third in range(cached.start, cached.start + cached.count):
            codes = &self.third_codes[third]
            lowest = min(
                classes[0][codes.arrangements[0]], classes[1][codes.arrangements[1]],
                classes[2][codes.arrangements[2]],
            )
            # Until the next loop, 0 automorphisms mark a tie.
            ties = codes.ties | second.codes.ties | (lowest == first_class)
            completions[candidates] = Completion(third, not ties)
            candidates += lowest >= first_class
        for index in range(candidates):
            completions[count] = completions[index]
            if self.view_counts[2] or not completions[count].automorphisms:
                completions[count].automorphisms = self.compare_images(completions[count])
            count += completions[count].automorphisms > 0
        return count

    cdef int compare_images(self, Completion completion) noexcept nogil:
        """The grid's number of automorphisms; 0 unless it is the least of its class."""
        cdef const uint8_t* rest = self.grid + BAND_CELLS
        cdef int index, difference, automorphisms = 1
        memcpy(self.grid + REST_CELLS, self.thirds[completion.third].digits, BAND_CELLS)
        for index in range(self.view_counts[2]):
            self.ticks += VIEW_TICKS
            difference = compare_rest(&self.views[2][index], rest, 6, rest)
            if difference < 0:
                return 0
            automorphisms += difference == 0
        if completion.automorphisms:
            return automorphisms
        self.ticks += TIE_TICKS
        return automorphisms_if_least(self.table, self.grid)

    cdef void clear_cache(self) noexcept nogil:
        memset(self.work.cached, 0xFF, sizeof(self.work.cached))
        self.cached_count = 0

    cdef inline Cached third_bands(self, const uint8_t* sharings) noexcept nogil:
        """Those that fit under the grid's first two bands, and whose class is not too low."""
        cdef Cached* cached = &self.work.cached[sharings[0]][sharings[1]][sharings[2]]
        if cached.count > MOST_THIRD_BANDS:
            if self.cached_count + MOST_THIRD_BANDS > self.capacity:
                self.clear_cache()
            cached.start = self.cached_count
            self.cache_third_bands()
            cached.count = self.cached_count - cached.start
        return cached[0]

    cdef void cache_third_bands(self) noexcept nogil:
        cdef BandDigits bands[MOST_THIRD_BANDS]
        cdef uint32_t columns[3]
        cdef uint8_t sharings[3]
        cdef int index
        cdef uint32_t end = self.cached_count
        allow_below(self.grid, 6, columns)
        for index in range(list_fills(&self.table.triples, columns, bands)):
            self.thirds[end] = bands[index]
            end += self.encode_band(bands[index].digits, &self.third_codes[end], sharings)
        self.cached_count = end

    cdef int64_t orbit_of(self, const uint8_t* text) except -1:
        cdef uint8_t digits[MAX_CELLS]
        read_board(text, GRID_CELLS, digits)
        cdef int automorphisms = automorphisms_if_least(self.table, digits)
        return self.group_order // automorphisms if automorphisms else 0


cdef int automorphisms_if_least(const BandClasses* table, const uint8_t* grid) noexcept nogil:
    cdef uint8_t least[GRID_CELLS]
    cdef int automorphisms = find_least_grid(table, grid, least)
    return 0 if memcmp(least, grid, GRID_CELLS) else automorphisms


cdef inline void write_digits(const uint8_t* digits, int count, uint8_t* text) noexcept nogil:
    """Eight at a time; the last eight may overlap the ones before."""
    cdef uint64_t word
    cdef int start
    for start in range(0, count, 8):
        memcpy(&word, digits + min(start, count - 8), 8)
        word += 0x3131313131313131ULL
        memcpy(text + min(start, count - 8), &word, 8)


cdef inline bint is_identity(const View* view) noexcept nogil:
    cdef int index
    cdef bint is_same = True
    for index in range(9):
        is_same &= view.columns[index] == index and view.labels[index] == index
    return is_same


cdef inline void allow_below(const uint8_t* grid, int rows, uint32_t* allowed) noexcept nogil:
    """By stack, the digits that each column lacks in the grid's first rows."""
    cdef int row, column
    allowed[0] = allowed[1] = allowed[2] = DIGITS * EVERY_LINE
    for row in range(rows):
        for column in range(9):
            allowed[column // 3] ^= bit(9 * (column % 3) + grid[9 * row + column])
