# Perfect play, when the layouts are few enough to list: the click that goes on to win in the most of them.
#
# The open cells are renumbered from 0, so that a layout is one word. A position is the set of layouts that
# still fit, and a click parts them by the number that it shows.

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from gridmill_kernels.core.bits cimport BitScan, next_member, pop_lowest, scan_of, size_of
from gridmill_kernels.core.random cimport mix
from gridmill_kernels.minesweeper.board cimport Board, around, next_to, take_plane
from gridmill_kernels.minesweeper.planes cimport has


cdef enum:
    ENDGAME_CELLS = 64
    UNSOLVED = -1
    NUMBERS = 9
    MEMO_BITS = 14


cdef struct Memo:
    uint64_t position  # a hash of its layouts
    int wins


cdef struct Endgame:
    int cells[ENDGAME_CELLS]
    uint64_t neighbours[ENDGAME_CELLS]
    Memo* memos
    int64_t ticks_left
    int best  # the click of the position that was searched last


cdef inline int solve_endgame(Counter counter, int count, int64_t budget) noexcept nogil:
    """The best cell of the counter's board, which has `count` layouts. UNSOLVED if the budget runs out."""
    cdef Endgame game
    cdef const Board* board = counter.board
    cdef uint64_t* mines = take_plane(counter.arena, &board.shape, NULL)
    cdef uint64_t* layouts = <uint64_t*>counter.arena.take((ENDGAME_CELLS + 2) * (count * sizeof(uint64_t)))
    cdef int rank, index
    game.memos = <Memo*>counter.arena.take(sizeof(Memo) << MEMO_BITS)
    if mines == NULL or layouts == NULL or game.memos == NULL:
        return UNSOLVED
    memset(game.memos, 0, sizeof(Memo) << MEMO_BITS)
    number_cells(&game, board)
    for rank in range(count):
        memset(mines, 0, board.shape.words * sizeof(uint64_t))
        counter.lay_out(rank, mines)
        layouts[rank] = 0
        for index in range(board.open_count):
            layouts[rank] |= <uint64_t>has(mines, game.cells[index]) << index
    game.ticks_left = budget
    best_guess(&game, layouts, count, ~<uint64_t>0 >> (64 - board.open_count), layouts + count)
    counter.ticks += budget - game.ticks_left
    return game.cells[game.best] if game.ticks_left > 0 else UNSOLVED


cdef inline void number_cells(Endgame* game, const Board* board) noexcept nogil:
    cdef BitScan scan = scan_of(board.open, board.shape.words)
    cdef int index, other, cell = 0
    cdef uint64_t places
    for index in range(board.open_count):
        next_member(&scan, &game.cells[index])
    for index in range(board.open_count):
        game.neighbours[index] = 0
        places = around(board, board.open, game.cells[index])
        while places:
            cell = next_to(board, game.cells[index], pop_lowest(&places))
            for other in range(board.open_count):
                game.neighbours[index] |= <uint64_t>(game.cells[other] == cell) << other


cdef inline int wins_of(
    Endgame* game, const uint64_t* layouts, int count, uint64_t living, uint64_t* spare
) noexcept nogil:
    """In how many of the layouts perfect play wins. Only `living` cells can still tell any of them apart."""
    cdef uint64_t position = 0, mined = 0, free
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
    free = living & ~mined
    while free and wins == UNSOLVED:  # a safe cell that tells something is always as good as any other click
        cell = pop_lowest(&free)
        living ^= <uint64_t>1 << cell
        if is_telling(game, layouts, count, cell):
            wins = wins_after(game, layouts, count, living, cell, 0, spare)
    if wins == UNSOLVED:
        wins = best_guess(game, layouts, count, living, spare)
    memo[0] = Memo(position, wins)
    return wins


cdef inline bint is_telling(const Endgame* game, const uint64_t* layouts, int count, int cell) noexcept nogil:
    """Whether the cell can show more than one number."""
    cdef int index, numbers = 0
    for index in range(count):
        if not layouts[index] >> cell & 1:
            numbers |= 1 << size_of(layouts[index] & game.neighbours[cell])
            if numbers & (numbers - 1):
                return True
    return False


cdef inline int best_guess(
    Endgame* game, const uint64_t* layouts, int count, uint64_t living, uint64_t* spare
) noexcept nogil:
    """The wins with the best click. Where no cell tells anything, one layout wins."""
    cdef int safe_in[ENDGAME_CELLS]
    cdef int index, cell, wins, best = 0, best_wins = 1
    cdef uint64_t untried = living
    for cell in range(ENDGAME_CELLS):
        safe_in[cell] = 0
    while untried:
        cell = pop_lowest(&untried)
        for index in range(count):
            safe_in[cell] += 1 - (layouts[index] >> cell & 1)
        best = cell if safe_in[cell] > safe_in[best] else best
        if not is_telling(game, layouts, count, cell):
            living ^= <uint64_t>1 << cell
        game.ticks_left -= 5 + count
    untried = living
    while untried and game.ticks_left > 0:
        cell = safest_of(untried, safe_in)
        untried ^= <uint64_t>1 << cell
        if safe_in[cell] <= best_wins:
            break
        wins = wins_after(game, layouts, count, living ^ <uint64_t>1 << cell, cell, best_wins, spare)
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
    Endgame* game, const uint64_t* layouts, int count, uint64_t living, int cell, int to_beat, uint64_t* spare
) noexcept nogil:
    """The wins after a click; or, if they are no more than `to_beat`, some number that is no more either."""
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
            spare[starts[number + 1]] = layouts[index]
            starts[number + 1] += 1
    game.ticks_left -= 20 + 5 * count
    for number in range(NUMBERS):
        size = starts[number + 1] - starts[number]
        if size > 1 and wins > to_beat:
            wins -= size - wins_of(game, spare + starts[number], size, living, spare + starts[NUMBERS])
    return wins
