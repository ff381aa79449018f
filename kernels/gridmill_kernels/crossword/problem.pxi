# Every fill of a grid, for the search driver: by a walk if few slots are open, else by arc consistency.
#
# In a walk, the driver's state is only a `Place`. The partial fills stay in the walk's fronts, one for each
# depth, which a depth-first search overwrites only when it has done with them.
#
# A grid that is its own transpose is walked only half. Two cells that mirror each other take two different
# letters only one way round, and each fill then gives its transpose too. If they tie, the next two decide.

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport bit, nth_lowest, size_of
from gridmill_kernels.core.search cimport Choice, Problem
from gridmill_kernels.crossword.branching cimport (
    NO_CELL, first_weight, most_promising, pick_cell, support, weigh_letters,
)
from gridmill_kernels.crossword.consistency cimport (
    Fill, Network, cells_of, confine, pose, propagate, read_fill, set_up, write_fill,
)
from gridmill_kernels.crossword.grid cimport ACROSS, MAX_SLOTS, MAX_TEXT, Grid, cell_at, transpose
from gridmill_kernels.crossword.lexicon cimport ANY_LETTER, LETTERS
from gridmill_kernels.crossword.tries cimport Step, is_walkable
from gridmill_kernels.crossword.walk cimport BATCH, Front, Walk, advance, plan_walk, set_out, take_fill


cdef enum:
    MOST_MIRRORS = 2  # pairs of cells; a third has too few ties left to pay for its choices
    NO_FILL = -1
    FILL_TICKS = 30
    COPIED_BYTES_PER_TICK = 32


cdef struct Place:
    int step  # below 0, minus the number of mirrored pairs that may still need their letters
    int fill  # of the last front
    bint is_doubled  # whether each fill stands for its transpose too
    bint is_transposed


cdef class CrosswordProblem(Problem):
    cdef Lexicon lexicon
    cdef Network network
    cdef void* root
    cdef bint is_consistent, walks
    cdef Walk walk
    cdef Step* mirrors[MOST_MIRRORS][2]
    cdef int mirror_count  # 0 unless the grid is its own transpose
    cdef uint32_t weights[MAX_SLOTS]  # they never grow, since a choice may not depend on earlier failures

    def __cinit__(self, Lexicon lexicon not None, *, bint allow_repeats):
        self.lexicon = lexicon
        self.network.shelves, self.network.allow_repeats = lexicon.shelves, allow_repeats

    cdef bint load(self, const uint8_t* text, int length) noexcept nogil:
        self.width = length
        self.max_depth = length + MOST_MIRRORS + 1  # a walk also chooses the mirrored letters, and a fill
        return pose(&self.network, text, length)

    cdef int prepare(self, Arena arena) except -1 nogil:
        cdef int slot
        for slot in range(self.network.grid.slot_count):
            self.weights[slot] = first_weight(&self.network, slot)
        self.root = arena.take(self.network.state_size)
        if self.root == NULL:
            return False
        self.is_consistent = set_up(&self.network, self.root)
        self.walks = self.is_consistent and is_walkable(&self.network, self.root)
        self.keeps_path = self.walks
        self.state_size = sizeof(Place) if self.walks else self.network.state_size
        return not self.walks or plan_walk(&self.walk, &self.network, self.root, arena)

    cdef bint start(self, void* state) noexcept nogil:
        self.add_up_ticks()
        if self.walks:
            self.find_mirrors()
            (<Place*>state)[0] = Place(-self.mirror_count, NO_FILL, False, False)
        else:
            memcpy(state, self.root, self.state_size)
        return self.is_consistent

    cdef void find_mirrors(self) noexcept nogil:
        """The first pairs of mirrored cells that the walk completes."""
        cdef const Grid* grid = &self.network.grid
        cdef Step* steps = self.walk.tries.steps
        cdef int first, second, image, stride = grid.width + 1
        self.mirror_count = 0
        if not is_own_transpose(grid):
            return
        for second in range(self.walk.tries.step_count):
            image = cell_at(grid, steps[second].cell % stride, steps[second].cell // stride)
            for first in range(second):
                if steps[first].cell == image and self.mirror_count < MOST_MIRRORS:
                    self.mirrors[self.mirror_count][0] = &steps[first]
                    self.mirrors[self.mirror_count][1] = &steps[second]
                    self.mirror_count += 1

    cdef int choose(self, const void* state, Choice* choice) noexcept nogil:
        return self.ways_on(<const Place*>state) if self.walks else self.choose_cell(state, choice)

    cdef bint commit(self, void* state, const Choice* choice, int alternative) noexcept nogil:
        cdef bint alive
        if self.walks:
            alive = self.go_on(<Place*>state, alternative)
        else:
            alive = self.try_letter(state, choice, alternative)
        self.add_up_ticks()
        return alive

    cdef inline void add_up_ticks(self) noexcept nogil:
        self.ticks += self.network.ticks
        self.network.ticks = 0

    cdef inline int ways_on(self, const Place* place) noexcept nogil:
        if place.fill != NO_FILL:
            return 0
        if place.step < 0:
            return 2 * LETTERS
        if place.step == self.walk.tries.step_count:
            return self.walk.fronts[place.step].size << place.is_doubled
        return (self.walk.fronts[place.step].move_count + BATCH - 1) // BATCH

    cdef inline bint go_on(self, Place* place, int way) noexcept nogil:
        cdef const Front* front
        cdef int first
        if place.step == self.walk.tries.step_count:
            place.fill, place.is_transposed = way >> place.is_doubled, way & place.is_doubled
            self.ticks += FILL_TICKS
            return True
        if place.step < 0:
            return self.fix_mirror(place, way // 2, way % 2)
        front, first = &self.walk.fronts[place.step], way * BATCH
        advance(&self.walk, place.step, front.moves + first, min(front.move_count - first, BATCH))
        place.step += 1
        return self.ways_on(place) > 0

    cdef bint fix_mirror(self, Place* place, int letter, bint differ) noexcept nogil:
        cdef int later, pair = self.mirror_count + place.step
        cdef Step** cells = self.mirrors[pair]
        if not cells_of(self.root)[cells[0].cell].letters & bit(letter):
            return False
        cells[0].allowed = bit(letter)
        cells[1].allowed = self.partners_of(letter, cells[0], cells[1]) if differ else bit(letter)
        for later in range(pair + 1, self.mirror_count):
            self.mirrors[later][0].allowed = self.mirrors[later][1].allowed = ANY_LETTER
        place.is_doubled, place.step = differ, 0 if differ else place.step + 1
        set_out(&self.walk)
        return self.ways_on(place) > 0

    cdef uint32_t partners_of(self, int letter, const Step* first, const Step* second) noexcept nogil:
        """The other letters that `second` takes when `first` has this one.

        Of the two ways round, it is the one with more words across. So there are fewer down, and rows fail
        sooner: up to a quarter less work than going by the alphabet.
        """
        cdef uint64_t in_first = self.words_across(first, letter)
        cdef uint64_t in_second = self.words_across(second, letter)
        cdef uint64_t upright, transposed
        cdef uint32_t partners = 0
        cdef int other
        for other in range(LETTERS):
            upright = in_first * self.words_across(second, other)
            transposed = in_second * self.words_across(first, other)
            if upright > transposed or upright == transposed and letter < other:
                partners |= bit(other)
        return partners

    cdef inline int words_across(self, const Step* step, int letter) noexcept nogil:
        cdef int slot = self.walk.tries.slots[step.lanes[ACROSS]]
        return support(&self.network, self.root, slot, step.cell, letter, False)

    cdef int choose_cell(self, const void* state, Choice* choice) noexcept nogil:
        cdef uint64_t promise[LETTERS]
        cdef int cell = pick_cell(&self.network, state, self.weights)
        if cell == NO_CELL:
            return 0
        choice.subject, choice.values = cell, cells_of(state)[cell].letters
        weigh_letters(&self.network, state, cell, True, promise)
        choice.first = most_promising(promise, choice.values)
        return size_of(choice.values)

    cdef bint try_letter(self, void* state, const Choice* choice, int alternative) noexcept nogil:
        cdef int letter = choice.first
        if alternative > 0:
            letter = nth_lowest(choice.values & ~bit(letter), alternative - 1)
        self.ticks += self.state_size // COPIED_BYTES_PER_TICK
        confine(&self.network, state, choice.subject, bit(letter))
        return propagate(&self.network, state)

    cdef void write(self, const void* state, uint8_t* text) noexcept nogil:
        cdef uint8_t upright[MAX_TEXT]
        cdef Fill fill
        if self.walks:
            take_fill(&self.walk, (<const Place*>state).fill, &fill)
        else:
            read_fill(&self.network, state, &fill)
        if self.walks and (<const Place*>state).is_transposed:
            write_fill(&self.network, &fill, upright)
            transpose(&self.network.grid, upright, text)
        else:
            write_fill(&self.network, &fill, text)


cdef bint is_own_transpose(const Grid* grid) noexcept nogil:
    cdef uint8_t image[MAX_TEXT]
    transpose(grid, grid.text, image)
    return grid.height == grid.width and memcmp(image, grid.text, grid.length) == 0
