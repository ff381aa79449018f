# Boards made by playing them: games that need no guess, and positions from the middle of a game.

from libc.stdint cimport uint8_t, uint64_t

from gridmill_kernels.core.bits cimport add_member, pop_lowest, remove_member
from gridmill_kernels.core.random cimport below
from gridmill_kernels.minesweeper.board cimport (
    HIDDEN, NO_TOTAL, Board, are_close, around, is_number, next_to, show, write_blank, write_mines,
)
from gridmill_kernels.minesweeper.minefield cimport Minefield, number_at, random_cell, safe_left, uncover
from gridmill_kernels.minesweeper.planes cimport has, nth_member, population


cdef enum:
    REPAIRS_PER_MINE = 8
    TRIES_FOR_A_FLOATING_CELL = 30
    TICKS_PER_REPAIR = 2000


cdef class GameMaker(Maker):
    """Plays each board, and where reasoning is stuck moves a mine."""

    cdef int most_repairs, repairs_left

    def __init__(self, arena, **options):
        super().__init__(arena, **options)
        self.require_room()
        self.most_repairs = REPAIRS_PER_MINE * self.field.mine_count

    cdef int make(self, Candidate* candidate) except -1 nogil:
        cdef int click = self.lay_mines_for_a_click(candidate), repairs_before = -1
        cdef uint8_t* symbols = self.board.symbols
        self.repairs_left = self.most_repairs
        # A repair can undo an earlier deduction, so only a game that was played through without one counts.
        while self.repairs_left != repairs_before:
            repairs_before = self.repairs_left
            candidate.grade = self.play(click)
        candidate.unsettled = self.board.open_count if candidate.grade == GUESSWORK else 0
        write_blank(&self.field.shape, symbols)
        write_mines(&self.field.shape, self.field.mines, symbols)
        candidate.key = key_of(&self.field.shape, symbols, NO_TOTAL)
        self.open_game(click)
        return 0

    cdef int play(self, int click) except -1 nogil:
        """Returns the deepest level that it took, or GUESSWORK if it was stuck with no repair left."""
        cdef int level, deepest = EASY
        self.open_game(click)
        while safe_left(&self.field):
            level = advance(self.counter, &self.board, self.ceiling)
            if level != GUESSWORK:
                deepest = max(deepest, level)
            elif self.repairs_left:
                self.repair(click)
            else:
                return GUESSWORK
            while self.board.safe_count:
                self.board.safe_count -= 1
                uncover(&self.field, &self.board, self.board.safe[self.board.safe_count])
        return deepest

    cdef int repair(self, int click) except -1 nogil:
        """Swaps an open cell beside the numbers with a cell of the other kind, a floating one if it can."""
        cdef int partner, tries = 0, cell = self.stuck_cell()
        cdef bint is_mine = has(self.field.mines, cell)
        while True:
            partner = random_cell(&self.field, &self.random)
            if has(self.field.mines, partner) != is_mine and not are_close(&self.board.shape, partner, click):
                tries += 1
                if tries >= TRIES_FOR_A_FLOATING_CELL or is_floating(&self.board, partner):
                    break
        flip(&self.field, &self.board, cell)
        flip(&self.field, &self.board, partner)
        self.repairs_left -= 1
        return self.spend(TICKS_PER_REPAIR + self.board.shape.length)

    cdef int stuck_cell(self) noexcept nogil:
        cdef const Board* board = &self.board
        cdef int clue, clues = population(board.clues, board.shape.words)
        if clues == 0:
            return nth_member(board.open, below(&self.random, board.open_count))
        clue = nth_member(board.clues, below(&self.random, clues))
        cdef uint64_t cells = around(board, board.open, clue)
        return next_to(board, clue, nth_member(&cells, below(&self.random, population(&cells, 1))))


cdef class UniformGameMaker(GameMaker):
    """Leaves a board unsettled where reasoning is stuck."""

    def __init__(self, arena, **options):
        super().__init__(arena, **options)
        self.most_repairs = 0


cdef inline bint is_floating(const Board* board, int cell) noexcept nogil:
    return has(board.open, cell) and not around(board, board.clues, cell)


cdef void flip(Minefield* field, Board* board, int cell) noexcept nogil:
    """Adds or removes a mine, and mends the board so that all it knows is still true."""
    cdef uint64_t neighbours = around(board, field.cells, cell)
    cdef int neighbour
    field.mines[cell >> 6] ^= <uint64_t>1 << (cell & 63)
    if has(board.mines, cell):
        remove_member(board.mines, cell)
        board.mines_left += 1
        board.safe[board.safe_count] = cell
        board.safe_count += 1
    elif is_number(board.symbols[cell]):
        board.symbols[cell] = HIDDEN
        remove_member(board.clues, cell)
        add_member(board.mines, cell)
        board.mines_left -= 1
        add_member(field.covered, cell)
        field.covered_count += 1
    while neighbours:
        neighbour = next_to(board, cell, pop_lowest(&neighbours))
        if is_number(board.symbols[neighbour]):
            show(board, neighbour, number_at(field, neighbour))


cdef class PositionMaker(Maker):
    """Plays safe cells in a random order, guesses luckily when it must, and stops at a random point.

    No choice depends on the mines in a way that the view does not show. So all layouts that fit the view stay
    equally likely, and its exact odds are the true ones.
    """

    def __init__(self, arena, **options):
        super().__init__(arena, **options)
        self.require_room()

    cdef int make(self, Candidate* candidate) except -1 nogil:
        self.open_game(self.lay_mines_for_a_click(candidate))
        cdef int goal = 1 + below(&self.random, safe_left(&self.field))
        while safe_left(&self.field) > goal:
            uncover(&self.field, &self.board, self.next_click())
        candidate.unsettled = safe_left(&self.field) == 0
        candidate.key = key_of(&self.board.shape, self.board.symbols, self.field.mine_count)
        return 0

    cdef int next_click(self) except -1 nogil:
        cdef Board* board = &self.board
        cdef int cell, index
        while board.safe_count == 0:
            if advance(self.counter, board, self.ceiling) == GUESSWORK:
                return self.lucky_guess()
        index = below(&self.random, board.safe_count)
        board.safe_count -= 1
        cell, board.safe[index] = board.safe[index], board.safe[board.safe_count]
        return cell

    cdef int lucky_guess(self) noexcept nogil:
        cdef int cell
        while True:
            cell = nth_member(self.board.open, below(&self.random, self.board.open_count))
            if not has(self.field.mines, cell):
                return cell
