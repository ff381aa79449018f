# The quick deductions: from one clue (*singles*), then from two clues that overlap (*pairs*).

from libc.stdint cimport uint64_t

from gridmill_kernels.core.bits cimport (
    BitScan, add_member, next_member, pop_lowest, remove_member, scan_of, size_of,
)
from gridmill_kernels.minesweeper.bitboards cimport MIDDLE_OF_5, cell_at, window
from gridmill_kernels.minesweeper.board cimport Board, around, mines_needed, settle_all, settle_window


cdef enum Progress:
    STUCK
    ADVANCED
    CONTRADICTED


# A constraint: between `low` and `high` of these cells are mines. `cells` is a window; see bitboards.pxd.
cdef struct Group:
    uint64_t cells
    int low, high


cdef inline Group shared_part(Group one, Group other) noexcept nogil:
    cdef uint64_t cells = one.cells & other.cells
    return Group(
        cells,
        max(0, one.low - size_of(one.cells ^ cells), other.low - size_of(other.cells ^ cells)),
        min(size_of(cells), one.high, other.high),
    )


cdef inline Group remainder(Group whole, Group part) noexcept nogil:
    cdef uint64_t cells = whole.cells ^ part.cells
    return Group(cells, max(0, whole.low - part.high), min(size_of(cells), whole.high - part.low))


cdef inline bint is_decided(Group group) noexcept nogil:
    """Whether the group is not empty, and its cells are all safe or all mines."""
    return group.cells != 0 and (group.high == 0 or group.low == size_of(group.cells))


cdef inline Group group_of(const Board* board, int clue) noexcept nogil:
    cdef int need = mines_needed(board, clue)
    return Group(around(board, board.unknown, clue), need, need)


cdef inline bint apply_single(Board* board, int clue) noexcept nogil:
    cdef Group group = group_of(board, clue)
    if not 0 <= group.low <= size_of(group.cells):
        return False
    if group.cells == 0 or is_decided(group):
        remove_member(board.clues, clue)
        settle_window(board, group.cells, clue, 1, group.low > 0)
    else:
        add_member(board.pairs_pending, clue)
    return True


cdef inline bint apply_singles(Board* board) noexcept nogil:
    """Settles every cell that one clue, or the total alone, decides. False on a contradiction."""
    cdef int index
    cdef uint64_t waiting
    cdef bint busy = True
    while busy:
        busy = False
        for index in range(board.shape.words):
            waiting = board.changed[index] & board.clues[index]
            board.changed[index] = 0
            busy |= waiting != 0
            while waiting:
                if not apply_single(board, 64 * index + pop_lowest(&waiting)):
                    return False
        if board.has_total and board.unknown_count and board.mines_left in (0, board.unknown_count):
            settle_all(board, board.unknown, board.mines_left > 0)
            busy = True
    return not board.has_total or 0 <= board.mines_left <= board.unknown_count


cdef inline Progress apply_pairs_of(Board* board, int clue) noexcept nogil:
    cdef int place, stride = board.shape.stride
    cdef uint64_t partners = window(board.clues, clue, stride, 2) ^ (<uint64_t>1 << MIDDLE_OF_5)
    cdef Group own = group_of(board, clue), other, part
    cdef Group parts[3]
    cdef Progress progress = STUCK
    own.cells <<= MIDDLE_OF_5
    while partners and progress == STUCK:
        place = pop_lowest(&partners)
        other = group_of(board, cell_at(place, clue, stride, 2))
        other.cells <<= place
        if own.cells & other.cells == 0:
            continue
        parts[0] = shared_part(own, other)
        if parts[0].low > parts[0].high:
            return CONTRADICTED
        parts[1] = remainder(own, parts[0])
        parts[2] = remainder(other, parts[0])
        for part in parts:
            if is_decided(part):
                settle_window(board, part.cells, clue, 3, part.low > 0)
                progress = ADVANCED
    return progress


cdef inline Progress apply_pair(Board* board) noexcept nogil:
    """Settles the cells decided by the first pair of clues that decides any. Run `apply_singles` first."""
    cdef int index, clue = 0
    cdef BitScan scan = scan_of(board.pairs_pending, board.shape.words)
    cdef Progress progress
    for index in range(board.shape.words):
        board.pairs_pending[index] &= board.clues[index]
    while next_member(&scan, &clue):
        progress = apply_pairs_of(board, clue)
        if progress != STUCK:
            return progress
        remove_member(board.pairs_pending, clue)
    return STUCK


cdef inline bint deduce(Board* board) noexcept nogil:
    """Applies singles and pairs until nothing changes. False on a contradiction."""
    cdef Progress progress = ADVANCED
    while progress == ADVANCED:
        progress = apply_pair(board) if apply_singles(board) else CONTRADICTED
    return progress == STUCK
