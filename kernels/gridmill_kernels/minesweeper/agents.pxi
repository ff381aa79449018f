# The agent that reasons with sentences, and the one that takes the safest cell.
#
# Players. An agent is given a Board that holds the numbers on show, and never a Minefield: no module of an
# agent may cimport that one, and a test sees to it.

from libc.stdint cimport int64_t, uint64_t

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport BitScan, next_member, pop_lowest, scan_of, size_of
from gridmill_kernels.core.random cimport Random, below
from gridmill_kernels.minesweeper.board cimport (
    MAX_SIDE, NO_TOTAL, Board, around, clear_board, shape_of, take_board,
)
from gridmill_kernels.minesweeper.deduction cimport ADVANCED, apply_pair, apply_singles
from gridmill_kernels.minesweeper.diagram cimport COUNTED
from gridmill_kernels.minesweeper.groups cimport combine_groups
from gridmill_kernels.minesweeper.planes cimport MIDDLE_OF_3, MIDDLE_OF_5, cell_at, nth_member, window


cdef enum:
    NO_GUESS = 1 << 30


cdef inline bint is_plainly_dead(const Board* board, int cell) noexcept nogil:
    """Whether a cell's number is known before it is shown: it has no open neighbours, or just a clue's."""
    cdef int place, stride = board.shape.stride
    cdef uint64_t own = around(board, board.open, cell), clues = window(board.clues, cell, stride, 2)
    while clues:
        place = pop_lowest(&clues)
        if around(board, board.open, cell_at(place, cell, stride, 2)) << place == own << MIDDLE_OF_5:
            return True
    return own & ~(<uint64_t>1 << MIDDLE_OF_3) == 0


cdef enum:
    DEAD_CELL_RANK = 10  # after any number of open neighbours

cdef double SAME_CHANCE = 1e-12  # closer than this, two chances differ by rounding alone


cdef class Agent:
    """Plays boards of a `size` with so many `mines`. One count may use `max_nodes` nodes."""

    cdef Board view
    cdef Counter counter
    cdef Random random
    cdef int total  # as the agent knows it

    def __init__(self, Arena arena not None, *, size, int mines, int64_t max_nodes):
        if not (0 < min(size) <= max(size) <= MAX_SIDE and 0 <= mines < size[0] * size[1]):
            raise ValueError(f"there is no {size} board with {mines} mines")
        arena.require_fit(take_board(arena, &self.view, shape_of(size[0], size[1])))
        self.counter = Counter(arena, max_nodes)
        self.total = mines

    cdef void begin(self, Random random) noexcept nogil:
        self.random = random
        clear_board(&self.view, self.total)

    cdef int move(self, bint* is_guess) except -1 nogil:
        """The cell to click. It may be one that a zero has uncovered since it was proved safe."""
        cdef int cell = NO_GUESS
        while self.view.safe_count == 0 and cell == NO_GUESS:
            cell = self.think()
        is_guess[0] = cell != NO_GUESS
        if cell == NO_GUESS:
            self.view.safe_count -= 1
            cell = self.view.safe[self.view.safe_count]
        return cell

    cdef int think(self) except -1 nogil:
        """A cell to guess, or NO_GUESS after settling something."""
        return self.any_open_cell()

    cdef int any_open_cell(self) noexcept nogil:
        return nth_member(self.view.open, below(&self.random, self.view.open_count))


cdef class KnowledgeAgent(Agent):
    """Marks what one sentence decides, infers sentences from subsets, and else plays at random."""

    def __init__(self, arena, **options):
        super().__init__(arena, **options)
        self.total = NO_TOTAL

    cdef int think(self) except -1 nogil:
        apply_singles(&self.view)
        if self.view.safe_count:
            return NO_GUESS
        if combine_groups(&self.view, self.counter.arena, True, &self.counter.ticks) == ADVANCED:
            return NO_GUESS
        return self.any_open_cell()


cdef class ProbabilityAgent(Agent):
    """Takes the safest cell. If a position is too hard to count, it plays at random."""

    cdef double* chances  # of the open cells

    def __init__(self, Arena arena not None, **options):
        super().__init__(arena, **options)
        self.chances = <double*>arena.require(self.view.shape.length * sizeof(double))

    cdef int think(self) except -1 nogil:
        cdef size_t mark = self.counter.arena.used
        cdef int cell = NO_GUESS
        apply_singles(&self.view)
        if self.view.safe_count or apply_pair(&self.view) == ADVANCED:
            return NO_GUESS
        if self.counter.count(&self.view) != COUNTED:
            cell = NO_GUESS if self.view.safe_count else self.any_open_cell()
        elif self.view.safe_count == 0:
            self.counter.find_odds()
            self.counter.write_chances(self.chances)
            if not self.counter.settle_certain():
                cell = self.guess()
        self.counter.arena.release(mark)
        return cell

    cdef int guess(self) except -1 nogil:
        """Of the safest cells, the one with the fewest open neighbours, whose number says the most."""
        cdef BitScan scan = scan_of(self.view.open, self.view.shape.words)
        cdef int rank, cell = 0, best = 0, best_rank = 0
        cdef double least = 2
        while next_member(&scan, &cell):
            if self.chances[cell] > least + SAME_CHANCE:
                continue
            rank = size_of(around(&self.view, self.view.open, cell))
            if self.chances[cell] < least - SAME_CHANCE or rank < best_rank:
                rank += DEAD_CELL_RANK * is_plainly_dead(&self.view, cell)
            if self.chances[cell] < least - SAME_CHANCE or rank < best_rank:
                best, best_rank, least = cell, rank, self.chances[cell]
        return best
