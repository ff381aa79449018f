# Grades a board by the hardest level of deduction that it needs, always using the easiest that makes
# progress.

from gridmill_kernels.minesweeper.board cimport Board
from gridmill_kernels.minesweeper.deduction cimport ADVANCED, apply_pair, apply_singles


cdef enum Level:
    EASY  # one number; or the total, when no mine or no safe cell is left
    MEDIUM  # two numbers that overlap
    HARD  # all the numbers together
    EXPERT  # all the numbers and the total
    GUESSWORK


cdef inline int advance(Counter counter, Board* board, int ceiling) except -1 nogil:
    """Settles some cells of a board that has a layout. Returns the Level needed, or GUESSWORK if stuck."""
    cdef int level, unknown_count = board.unknown_count
    cdef size_t mark = counter.arena.used
    cdef bint has_total = board.has_total
    apply_singles(board)
    if board.unknown_count < unknown_count:
        return EASY
    if ceiling >= MEDIUM and apply_pair(board) == ADVANCED:
        return MEDIUM
    for level in range(HARD, ceiling + 1):
        board.has_total = has_total and level == EXPERT
        counter.settle_forced(board)
        board.has_total = has_total
        counter.arena.release(mark)
        if board.unknown_count < unknown_count:
            return level
    return GUESSWORK


cdef inline int grade_of(Counter counter, Board* board, int ceiling) except -1 nogil:
    """The hardest Level needed to settle every cell without revealing more numbers, or GUESSWORK."""
    cdef int deepest = EASY
    while board.unknown_count and deepest != GUESSWORK:
        deepest = max(deepest, advance(counter, board, ceiling))
    return deepest
