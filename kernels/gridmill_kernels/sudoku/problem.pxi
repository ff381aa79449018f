# Sudoku of any shape, for the search driver.

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memmove

from gridmill_kernels.core.bits cimport bit, lowest, nth_lowest, pop_lowest, size_of
from gridmill_kernels.core.random cimport Random, below, stream_of
from gridmill_kernels.core.search cimport Choice, Problem
from gridmill_kernels.sudoku.board cimport (
    Agenda, Board, Move, board_size, demands_of, endgame_of, make_move, make_singles, move_of, rule_out,
    set_up, symbols_of,
)
from gridmill_kernels.sudoku.branching cimport pick_demand
from gridmill_kernels.sudoku.endgame cimport ENDGAME_CELLS, Endgame, begin_endgame, candidates_at, play
from gridmill_kernels.sudoku.locked_candidates cimport rule_out_locked
from gridmill_kernels.sudoku.shape cimport BLANK, MAX_CELLS, Shape


cdef enum:
    SET_UP_TICKS_PER_CELL = 40
    NODE_TICKS_PER_CELL = 20
    ENDGAME_TICKS_PER_DIGIT = 10


cdef class SudokuProblem(Problem):
    """Branches on the moves of one demand, with singles and locked candidates; in the endgame, on a cell."""

    cdef const Shape* shape
    cdef uint8_t givens[MAX_CELLS]
    cdef Agenda agenda

    # Making puzzles bends the search in three ways. `pose` switches them all off.
    cdef Move banned  # no solution may use this move; cell -1 for none
    cdef const uint8_t* guide  # a full grid whose moves are tried first
    cdef uint64_t salt  # if not 0, which move is tried first follows from a hash with it

    cdef bint load(self, const uint8_t* text, int length) noexcept nogil:
        cdef const Shape* shape = read_board(text, length, self.givens)
        if shape != NULL:
            self.pose(shape, self.givens)
        return shape != NULL

    cdef void pose(self, const Shape* shape, const uint8_t* givens) noexcept nogil:
        cdef int cell, blanks = 0
        memmove(self.givens, givens, shape.cells)
        for cell in range(shape.cells):
            blanks += givens[cell] == BLANK
        self.shape = shape
        self.state_size = board_size(shape)
        self.max_depth = blanks
        self.width = shape.cells
        self.banned = Move(-1, 0)
        self.guide = NULL
        self.salt = 0

    cdef bint start(self, void* state) noexcept nogil:
        cdef Board* board = <Board*>state
        self.ticks += SET_UP_TICKS_PER_CELL * self.shape.cells
        if not set_up(self.shape, board, &self.agenda, self.givens):
            return False
        if self.banned.cell >= 0 and demands_of(self.shape, board)[self.banned.cell] & bit(self.banned.digit):
            rule_out(self.shape, board, &self.agenda, self.banned.cell, self.banned.digit)
        return self.propagate(board)

    cdef int choose(self, const void* state, Choice* choice) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef const Endgame* endgame = endgame_of(self.shape, board)
        cdef int demand
        if not board.in_endgame:
            choice.size = board_size(self.shape)
            choice.subject = demand = pick_demand(self.shape, board)
            choice.values = demands_of(self.shape, board)[demand]
        elif endgame.open:
            choice.size = <const char*>(endgame + 1) - <const char*>board
            choice.subject = lowest(endgame.narrowest)
            choice.values = candidates_at(self.shape, endgame, choice.subject)
            demand = endgame.cells[choice.subject]
        else:
            return 0
        if self.salt or self.guide != NULL:
            choice.first = self.favourite(demand, choice.values)
        else:
            choice.first = lowest(choice.values)
        return size_of(choice.values)

    cdef int favourite(self, int demand, uint32_t members) noexcept nogil:
        cdef uint32_t unseen = members
        cdef int member
        cdef Move move
        cdef Random random
        if self.salt:
            random = stream_of(self.salt, <uint64_t>demand << 32 | members)
            return nth_lowest(members, below(&random, size_of(members)))
        while unseen:
            member = pop_lowest(&unseen)
            move = move_of(self.shape, demand, member)
            if self.guide[move.cell] == move.digit:
                return member
        return lowest(members)

    cdef bint commit(self, void* state, const Choice* choice, int alternative) noexcept nogil:
        cdef Board* board = <Board*>state
        cdef int member = choice.first
        if alternative > 0:
            member = nth_lowest(choice.values & ~bit(member), alternative - 1)
        if board.in_endgame:
            self.ticks += ENDGAME_TICKS_PER_DIGIT * self.shape.side
            return play(self.shape, endgame_of(self.shape, board), symbols_of(board), choice.subject, member)
        self.ticks += NODE_TICKS_PER_CELL * self.shape.cells
        self.agenda.count = 0
        make_move(self.shape, board, &self.agenda, move_of(self.shape, choice.subject, member))
        return self.propagate(board)

    cdef bint propagate(self, Board* board) noexcept nogil:
        cdef Endgame endgame
        while make_singles(self.shape, board, &self.agenda):
            if board.open_count <= ENDGAME_CELLS:
                begin_endgame(self.shape, &endgame, board.open_cells, demands_of(self.shape, board))
                memcpy(endgame_of(self.shape, board), &endgame, sizeof(Endgame))
                board.in_endgame = True
                return True
            rule_out_locked(self.shape, board, &self.agenda)
            if self.agenda.count == 0:
                return True
        return False

    cdef void write(self, const void* state, uint8_t* text) noexcept nogil:
        memcpy(text, symbols_of(<const Board*>state), self.width)
