# The general solver: Sudoku of any shape as a Problem for the search in core/search.pyx.

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memmove

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport bit, lowest, nth_lowest, pop_lowest, size_of
from gridmill_kernels.core.formula cimport Formula
from gridmill_kernels.core.random cimport Random, below, stream_of
from gridmill_kernels.core.search cimport IN_START, Assumption, Choice, Problem
from gridmill_kernels.sudoku.board cimport (
    Board, Move, Queue, board_size, constraints_of, endgame_of, make_move, move_of, propagate_singles,
    rule_out, set_up, symbols_of,
)
from gridmill_kernels.sudoku.branching cimport pick_constraint
from gridmill_kernels.sudoku.encoding cimport encode_houses, read_candidates
from gridmill_kernels.sudoku.endgame cimport (
    ENDGAME_CELLS, Endgame, begin_endgame, candidates_at, make_endgame_move,
)
from gridmill_kernels.sudoku.locked_candidates cimport rule_out_locked
from gridmill_kernels.sudoku.shape cimport BLANK, MAX_CELLS, Shape, digit_of, symbol_of


cdef enum:
    SET_UP_TICKS_PER_CELL = 40
    NODE_TICKS_PER_CELL = 20
    ENDGAME_TICKS_PER_DIGIT = 10
    LEARNING_SHARE = 16  # where this search is stuck, it is seldom of any use


cdef class SudokuProblem(Problem):
    """Branches on a constraint's moves, and propagates singles and locked candidates.

    In the endgame it branches on a cell's candidates.
    """

    cdef const Shape* shape
    cdef uint8_t givens[MAX_CELLS]
    cdef Queue queue

    # The generator changes the search in three ways. `set_puzzle` resets all three.
    cdef Move banned  # no solution may use this move; its cell is -1 if nothing is banned
    cdef const uint8_t* preferred  # a full grid whose moves are tried first, or NULL
    cdef uint64_t shuffle_seed  # if not 0, it seeds a hash that picks the move to try first

    def __cinit__(self):
        self.learning_share = LEARNING_SHARE
        self.assuming = IN_START

    cdef bint load(self, const uint8_t* text, int length) noexcept nogil:
        cdef const Shape* shape = read_board(text, length, self.givens)
        if shape != NULL:
            self.set_puzzle(shape, self.givens)
        return shape != NULL

    cdef void set_puzzle(self, const Shape* shape, const uint8_t* givens) noexcept nogil:
        cdef int cell, blanks = 0
        memmove(self.givens, givens, shape.cells)
        for cell in range(shape.cells):
            blanks += givens[cell] == BLANK
        self.shape = shape
        self.state_size = board_size(shape)
        self.max_depth = blanks
        self.width = self.encoded_variables = shape.cells
        self.banned = Move(-1, 0)
        self.preferred = NULL
        self.shuffle_seed = 0

    cdef bint start(self, void* state) noexcept nogil:
        cdef Board* board = <Board*>state
        cdef Assumption one
        self.ticks += SET_UP_TICKS_PER_CELL * self.shape.cells
        for one in self.assumptions[:self.assumption_count]:
            self.givens[one.position] = digit_of(one.symbol)
        cdef bint is_possible = set_up(self.shape, board, &self.queue, self.givens)
        for one in self.assumptions[:self.assumption_count]:
            self.givens[one.position] = BLANK
        if not is_possible:
            return False
        if (
            self.banned.cell >= 0
            and constraints_of(self.shape, board)[self.banned.cell] & bit(self.banned.digit)
        ):
            rule_out(self.shape, board, &self.queue, self.banned.cell, self.banned.digit)
        return self.propagate(board)

    cdef int choose(self, const void* state, Choice* choice) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef const Endgame* endgame = endgame_of(self.shape, board)
        cdef int constraint
        if not board.in_endgame:
            choice.size = board_size(self.shape)
            choice.subject = constraint = pick_constraint(self.shape, board)
            choice.values = constraints_of(self.shape, board)[constraint]
        elif endgame.open:
            choice.size = <const char*>(endgame + 1) - <const char*>board
            choice.subject = lowest(endgame.most_constrained)
            choice.values = candidates_at(self.shape, endgame, choice.subject)
            constraint = endgame.cells[choice.subject]
        else:
            return 0
        if self.shuffle_seed or self.preferred != NULL:
            choice.first = self.first_to_try(constraint, choice.values)
        else:
            choice.first = lowest(choice.values)
        return size_of(choice.values)

    cdef int first_to_try(self, int constraint, uint32_t members) noexcept nogil:
        cdef uint32_t unseen = members
        cdef int member
        cdef Move move
        cdef Random random
        if self.shuffle_seed:
            random = stream_of(self.shuffle_seed, <uint64_t>constraint << 32 | members)
            return nth_lowest(members, below(&random, size_of(members)))
        while unseen:
            member = pop_lowest(&unseen)
            move = move_of(self.shape, constraint, member)
            if self.preferred[move.cell] == move.digit:
                return member
        return lowest(members)

    cdef bint commit(self, void* state, const Choice* choice, int alternative) noexcept nogil:
        cdef Board* board = <Board*>state
        cdef int member = choice.first
        if alternative > 0:
            member = nth_lowest(choice.values & ~bit(member), alternative - 1)
        if board.in_endgame:
            self.ticks += ENDGAME_TICKS_PER_DIGIT * self.shape.side
            return make_endgame_move(
                self.shape, endgame_of(self.shape, board), symbols_of(board), choice.subject, member
            )
        self.ticks += NODE_TICKS_PER_CELL * self.shape.cells
        self.queue.count = 0
        make_move(self.shape, board, &self.queue, move_of(self.shape, choice.subject, member))
        return self.propagate(board)

    cdef bint propagate(self, Board* board) noexcept nogil:
        cdef Endgame endgame
        while propagate_singles(self.shape, board, &self.queue):
            if board.open_count <= ENDGAME_CELLS:
                begin_endgame(self.shape, &endgame, board.open_cells, constraints_of(self.shape, board))
                memcpy(endgame_of(self.shape, board), &endgame, sizeof(Endgame))
                board.in_endgame = True
                return True
            rule_out_locked(self.shape, board, &self.queue)
            if self.queue.count == 0:
                return True
        return False

    cdef void write(self, const void* state, uint8_t* text) noexcept nogil:
        memcpy(text, symbols_of(<const Board*>state), self.width)

    cdef bint read_domains(self, const void* state, uint32_t* domains) noexcept nogil:
        read_candidates(self.shape, <const Board*>state, domains)
        return True

    cdef int encode(self, Formula* formula, Arena arena) except -1 nogil:
        encode_houses(self.shape, formula)
        return 0

    cdef void write_values(self, const uint8_t* values, uint8_t* text) noexcept nogil:
        cdef int cell
        for cell in range(self.shape.cells):
            text[cell] = symbol_of(values[cell])
