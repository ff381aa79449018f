# Plays games: passes an agent's clicks to a minefield, and records the results.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.buffers cimport address_of
from gridmill_kernels.core.random cimport Random, mix, stream_of
from gridmill_kernels.core.signals cimport check_signals
from gridmill_kernels.core.texts cimport TextBuffer
from gridmill_kernels.minesweeper.bitboards cimport has
from gridmill_kernels.minesweeper.board cimport NO_TOTAL, write_blank, write_mines
from gridmill_kernels.minesweeper.minefield cimport (
    TICKS_PER_GAME_CELL, Minefield, lay_mines, mines_fit, require_cell, safe_left, take_minefield, uncover,
)

import numpy as np


cdef struct Game:
    int32_t moves, guesses
    uint8_t won


cdef struct Move:
    int32_t row, column
    uint8_t guess


GAME = np.dtype([("moves", np.int32), ("guesses", np.int32), ("won", np.bool_)], align=True)
MOVE = np.dtype([("row", np.int32), ("column", np.int32), ("guess", np.bool_)], align=True)


cdef class Referee:
    """Plays games with `mines` mines on the agent's board.

    The first click is always safe, and with `opens_zero` it reveals a zero.
    """

    cdef Agent agent
    cdef Minefield field
    cdef int first_click
    cdef bint opens_zero
    cdef Move* next_move  # NULL if moves are not kept
    cdef int64_t unchecked_ticks
    cdef readonly TextBuffer solutions
    cdef readonly object games, moves

    def __cinit__(self, Agent agent not None, *, int mines, first_click, bint opens_zero):
        if agent.total != NO_TOTAL and agent.total != mines:
            raise ValueError("the agent expects another number of mines")
        cdef Arena arena = agent.counter.arena
        arena.require_fit(take_minefield(arena, &self.field, agent.view.shape, mines))
        self.agent = agent
        self.first_click = require_cell(&self.field.shape, first_click[0], first_click[1])
        self.opens_zero = opens_zero
        if not mines_fit(&self.field, self.first_click, opens_zero):
            raise ValueError("the mines do not fit beside the first click")

    def run(self, uint64_t key, uint64_t first, Py_ssize_t count, int64_t budget, *, bint keep_moves):
        """Play games `first` to `first + count - 1` of the stream `key`, until the budget is spent."""
        cdef int length = self.field.shape.length
        cdef Py_ssize_t index
        cdef Random random
        cdef uint8_t* text
        self.solutions = TextBuffer(count, count * length)
        self.games = np.zeros(count, GAME)
        self.moves = np.empty(count * length if keep_moves else 0, MOVE)
        self.next_move = <Move*>address_of(self.moves) if keep_moves else NULL
        cdef Game* games = <Game*>address_of(self.games)
        with nogil:
            for index in range(count):
                random = stream_of(key, first + index)
                lay_mines(&self.field, &random, self.first_click, self.opens_zero)
                self.agent.begin(stream_of(mix(key), first + index))
                self.play(&games[index])
                text = self.solutions.append(length)
                write_blank(&self.field.shape, text)
                write_mines(&self.field.shape, self.field.mines, text)
                if self.agent.counter.ticks >= budget:
                    break
        self.games = self.games[:self.solutions.count]
        self.moves = self.moves[:self.games["moves"].sum()]

    cdef int play(self, Game* game) except -1 nogil:
        cdef int cell = self.first_click
        cdef bint is_guess = False
        cdef int64_t ticks
        self.agent.counter.ticks += TICKS_PER_GAME_CELL * self.field.shape.length
        while True:
            if has(self.field.covered, cell):
                self.record_move(game, cell, is_guess)
                if has(self.field.mines, cell):
                    return 0
                uncover(&self.field, &self.agent.view, cell)
            if safe_left(&self.field) == 0:
                game.won = True
                return 0
            ticks = self.agent.counter.ticks
            cell = self.agent.move(&is_guess)
            check_signals(&self.unchecked_ticks, self.agent.counter.ticks - ticks)

    cdef inline void record_move(self, Game* game, int cell, bint is_guess) noexcept nogil:
        cdef int stride = self.field.shape.stride
        game.moves += 1
        game.guesses += is_guess
        if self.next_move != NULL:
            self.next_move[0] = Move(cell // stride, cell % stride, is_guess)
            self.next_move += 1
