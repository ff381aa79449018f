# Perfect play, once the layouts are few enough to list: finds the click that wins in the most layouts.
#
# The unknown cells are renumbered from 0, so that a layout fits in one word. A position is the set of layouts
# that are still possible, and a click partitions them by the number that it reveals.

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from gridmill_kernels.core.bits cimport BitScan, next_member, pop_lowest, scan_of, size_of
from gridmill_kernels.core.random cimport mix
from gridmill_kernels.minesweeper.bitboards cimport has
from gridmill_kernels.minesweeper.board cimport Board, around, neighbour_at, take_bitboard


cdef enum:
    MAX_ENDGAME_CELLS = 64
    UNSOLVED = -1
    NUMBERS = 9
    MEMO_BITS = 14


cdef struct Memo:
    uint64_t position  # a hash of its layouts
    int wins


cdef struct Endgame:
    int cells[MAX_ENDGAME_CELLS]
    uint64_t neighbours[MAX_ENDGAME_CELLS]
    Memo* memos
    int64_t ticks_left
    int best  # the best click in the position that was searched last


cdef inline int solve_endgame(Counter counter, int count, int64_t budget) noexcept nogil:
    """The best cell to click on the counter's board of `count` layouts; UNSOLVED if the budget runs out."""
    cdef Endgame game
    cdef const Board* board = counter.board
    cdef uint64_t* mines = take_bitboard(counter.arena, &board.shape, NULL)
    cdef uint64_t* layouts = <uint64_t*>counter.arena.take(
        (MAX_ENDGAME_CELLS + 2) * (count * sizeof(uint64_t))
    )
    cdef int rank, index
    game.memos = <Memo*>counter.arena.take(sizeof(Memo) << MEMO_BITS)
    if mines == NULL or layouts == NULL or game.memos == NULL:
        return UNSOLVED
    memset(game.memos, 0, sizeof(Memo) << MEMO_BITS)
    index_cells(&game, board)
    for rank in range(count):
        memset(mines, 0, board.shape.words * sizeof(uint64_t))
        counter.add_layout(rank, mines)
        layouts[rank] = 0
        for index in range(board.unknown_count):
            layouts[rank] |= <uint64_t>has(mines, game.cells[index]) << index
    game.ticks_left = budget
    best_guess(&game, layouts, count, ~<uint64_t>0 >> (64 - board.unknown_count), layouts + count)
    counter.ticks += budget - game.ticks_left
    return game.cells[game.best] if game.ticks_left > 0 else UNSOLVED


cdef inline void index_cells(Endgame* game, const Board* board) noexcept nogil:
    cdef BitScan scan = scan_of(board.unknown, board.shape.words)
    cdef int index, other, cell = 0
    cdef uint64_t places
    for index in range(board.unknown_count):
        next_member(&scan, &game.cells[index])
    for index in range(board.unknown_count):
        game.neighbours[index] = 0
        places = around(board, board.unknown, game.cells[index])
        while places:
            cell = neighbour_at(board, game.cells[index], pop_lowest(&places))
            for other in range(board.unknown_count):
                game.neighbours[index] |= <uint64_t>(game.cells[other] == cell) << other


cdef inline int wins_of(
    Endgame* game, const uint64_t* layouts, int count, uint64_t live, uint64_t* scratch
) noexcept nogil:
    """The number of layouts in which perfect play wins. Only `live` cells can still tell layouts apart."""
    cdef uint64_t position = 0, mined = 0, safe
    cdef int index, cell, wins = UNSOLVED
    if count <= 1:
        return count
    for index in range(count):
        position += mix(layouts[index])
        mined |= layouts[index]
    cdef Memo* memo = &game.memos[position >> (64 - MEMO_BITS)]
    game.ticks_left -= 10 + 2 * count
    if memo.position == position and memo.wins:
        return memo.wins
    safe = live & ~mined
    while safe and wins == UNSOLVED:  # an informative safe cell is at least as good as any other click
        cell = pop_lowest(&safe)
        live ^= <uint64_t>1 << cell
        if is_informative(game, layouts, count, cell):
            wins = wins_after(game, layouts, count, live, cell, 0, scratch)
    if wins == UNSOLVED:
        wins = best_guess(game, layouts, count, live, scratch)
    memo[0] = Memo(position, wins)
    return wins


cdef inline bint is_informative(
    const Endgame* game, const uint64_t* layouts, int count, int cell
) noexcept nogil:
    """Whether the cell's number differs between the layouts in which it is safe."""
    cdef int index, numbers = 0
    for index in range(count):
        if not layouts[index] >> cell & 1:
            numbers |= 1 << size_of(layouts[index] & game.neighbours[cell])
            if numbers & (numbers - 1):
                return True
    return False


cdef inline int best_guess(
    Endgame* game, const uint64_t* layouts, int count, uint64_t live, uint64_t* scratch
) noexcept nogil:
    """The number of layouts that the best click wins; 1 if no cell is informative. Sets `game.best`."""
    cdef int safe_in[MAX_ENDGAME_CELLS]
    cdef int index, cell, wins, best = 0, best_wins = 1
    cdef uint64_t untried = live
    for cell in range(MAX_ENDGAME_CELLS):
        safe_in[cell] = 0
    while untried:
        cell = pop_lowest(&untried)
        for index in range(count):
            safe_in[cell] += 1 - (layouts[index] >> cell & 1)
        best = cell if safe_in[cell] > safe_in[best] else best
        if not is_informative(game, layouts, count, cell):
            live ^= <uint64_t>1 << cell
        game.ticks_left -= 5 + count
    untried = live
    while untried and game.ticks_left > 0:
        cell = safest_of(untried, safe_in)
        untried ^= <uint64_t>1 << cell
        if safe_in[cell] <= best_wins:
            break
        wins = wins_after(game, layouts, count, live ^ <uint64_t>1 << cell, cell, best_wins, scratch)
        if wins > best_wins:
            best, best_wins = cell, wins
    game.best = best
    return best_wins


cdef inline int safest_of(uint64_t cells, const int* safe_in) noexcept nogil:
    cdef int cell, safest = pop_lowest(&cells)
    while cells:
        cell = pop_lowest(&cells)
        safest = cell if safe_in[cell] > safe_in[safest] else safest
    return safest


cdef inline int wins_after(
    Endgame* game, const uint64_t* layouts, int count, uint64_t live, int cell, int to_beat, uint64_t* scratch
) noexcept nogil:
    """The number of layouts won after clicking `cell`. Exact above `to_beat`; otherwise at most `to_beat`."""
    cdef int starts[NUMBERS + 2]
    cdef int index, number, size, wins
    for number in range(NUMBERS + 2):
        starts[number] = 0
    for index in range(count):
        if not layouts[index] >> cell & 1:
            starts[size_of(layouts[index] & game.neighbours[cell]) + 2] += 1
    for number in range(NUMBERS):
        starts[number + 2] += starts[number + 1]
    wins = starts[NUMBERS + 1]
    for index in range(count):
        if not layouts[index] >> cell & 1:
            number = size_of(layouts[index] & game.neighbours[cell])
            scratch[starts[number + 1]] = layouts[index]
            starts[number + 1] += 1
    game.ticks_left -= 20 + 5 * count
    for number in range(NUMBERS):
        size = starts[number + 1] - starts[number]
        if size > 1 and wins > to_beat:
            wins -= size - wins_of(game, scratch + starts[number], size, live, scratch + starts[NUMBERS])
    return wins
