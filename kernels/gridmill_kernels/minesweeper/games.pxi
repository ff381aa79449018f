# Generators that work by playing: games that need no guess, and positions from the middle of a game.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from gridmill_kernels.core.bits cimport add_member, pop_lowest, remove_member
from gridmill_kernels.core.random cimport below
from gridmill_kernels.minesweeper.bitboards cimport count_members, has, nth_member
from gridmill_kernels.minesweeper.board cimport (
    HIDDEN, NO_TOTAL, Board, are_close, around, is_number, neighbour_at, show, write_blank, write_mines,
)
from gridmill_kernels.minesweeper.minefield cimport Minefield, number_at, random_cell, safe_left, uncover


cdef enum:
    REPAIRS_PER_MINE = 8
    TRIES_FOR_A_FLOATING_CELL = 30
    TICKS_PER_REPAIR = 2000


cdef class GameMaker(Maker):
    """Makes games that need no guess: it plays each board, and moves a mine wherever deduction is stuck."""

    cdef int max_repairs, repairs_left
    cdef int64_t ticks_before  # this candidate

    def __init__(self, arena, **options):
        super().__init__(arena, **options)
        self.require_mines_fit()
        self.max_repairs = REPAIRS_PER_MINE * self.field.mine_count

    cdef int make(self, Candidate* candidate) except -1 nogil:
        cdef int click = self.lay_mines_for_a_click(candidate), repairs_before = -1
        cdef uint8_t* symbols = self.board.symbols
        self.repairs_left, self.ticks_before = self.max_repairs, self.counter.ticks
        # A repair can invalidate an earlier deduction, so replay until a whole game needs no repair.
        while self.repairs_left != repairs_before:
            repairs_before = self.repairs_left
            candidate.grade = self.play(click)
        candidate.unsettled = self.board.unknown_count if candidate.grade == GUESSWORK else 0
        write_blank(&self.field.shape, symbols)
        write_mines(&self.field.shape, self.field.mines, symbols)
        candidate.key = key_of(&self.field.shape, symbols, NO_TOTAL)
        self.open_game(click)
        return 0

    cdef int play(self, int click) except -1 nogil:
        """Returns the hardest Level used, or GUESSWORK if it got stuck with no repairs or ticks left."""
        cdef int level, deepest = EASY
        self.open_game(click)
        while safe_left(&self.field):
            level = advance(self.counter, &self.board, self.ceiling)
            if level != GUESSWORK:
                deepest = max(deepest, level)
            elif self.repairs_left and self.counter.ticks - self.ticks_before < self.max_ticks:
                self.repair(click)
            else:
                return GUESSWORK
            while self.board.safe_count:
                self.board.safe_count -= 1
                uncover(&self.field, &self.board, self.board.safe[self.board.safe_count])
        return deepest

    cdef int repair(self, int click) except -1 nogil:
        """Swaps an unknown cell next to a clue with another cell, so that a mine moves.

        The other cell is a floating one if a few random tries find one.
        """
        cdef int partner, tries = 0, cell = self.stuck_cell()
        cdef bint is_mine = has(self.field.mines, cell)
        while True:
            partner = random_cell(&self.field, &self.random)
            if has(self.field.mines, partner) != is_mine and not are_close(&self.board.shape, partner, click):
                tries += 1
                if tries >= TRIES_FOR_A_FLOATING_CELL or is_floating(&self.board, partner):
                    break
        toggle_mine(&self.field, &self.board, cell)
        toggle_mine(&self.field, &self.board, partner)
        self.repairs_left -= 1
        return self.spend(TICKS_PER_REPAIR + self.board.shape.length)

    cdef int stuck_cell(self) noexcept nogil:
        cdef const Board* board = &self.board
        cdef int clue, clues = count_members(board.clues, board.shape.words)
        if clues == 0:
            return nth_member(board.unknown, below(&self.random, board.unknown_count))
        clue = nth_member(board.clues, below(&self.random, clues))
        cdef uint64_t cells = around(board, board.unknown, clue)
        return neighbour_at(board, clue, nth_member(&cells, below(&self.random, count_members(&cells, 1))))


cdef class UniformGameMaker(GameMaker):
    """Never moves a mine, so a board on which deduction gets stuck is left unsettled."""

    def __init__(self, arena, **options):
        super().__init__(arena, **options)
        self.max_repairs = 0


cdef inline bint is_floating(const Board* board, int cell) noexcept nogil:
    return has(board.unknown, cell) and not around(board, board.clues, cell)


cdef void toggle_mine(Minefield* field, Board* board, int cell) noexcept nogil:
    """Adds or removes a mine, and updates the board so that everything it records is still true."""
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
        neighbour = neighbour_at(board, cell, pop_lowest(&neighbours))
        if is_number(board.symbols[neighbour]):
            show(board, neighbour, number_at(field, neighbour))


cdef class PositionMaker(Maker):
    """Makes mid-game positions: plays safe cells in random order, and stops at a random point.

    When it must guess, it picks a cell that is safe. No choice depends on the mines in a way that the
    position does not show. So all layouts that fit the position stay equally likely, and its exact odds are
    the true ones.
    """

    def __init__(self, arena, **options):
        super().__init__(arena, **options)
        self.require_mines_fit()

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
            cell = nth_member(self.board.unknown, below(&self.random, self.board.unknown_count))
            if not has(self.field.mines, cell):
                return cell
