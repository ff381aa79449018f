# The thorough deduction: groups that overlap make new groups, which are combined in their turn.
#
# Every group lies within one number's neighbours. It is filed under the top left corner of its bounding box,
# so those that can overlap it are under the 25 cells around that corner.

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport BitScan, lowest, next_member, pop_lowest, scan_of, size_of
from gridmill_kernels.minesweeper.board cimport Board, settle
from gridmill_kernels.minesweeper.deduction cimport (
    ADVANCED, CONTRADICTED, STUCK, Group, Progress, group_of, is_decided, remainder, shared_part,
)
from gridmill_kernels.minesweeper.planes cimport MIDDLE_OF_5, cell_at, has


cdef enum:
    TICKS_PER_GROUP = 60
    TICKS_PER_MEETING = 20
    MEETINGS_PER_CLUE = 300  # loose numbers can yield a group for each of their 255 subsets, to no end


cdef struct Entry:
    Group group  # as a window whose place 0 is `corner`
    int corner
    bint is_waiting
    Entry* filed_next
    Entry* waiting_next


cdef struct Ledger:
    Board* board
    Entry** filed  # by corner
    Entry* first_waiting
    Entry* last_waiting
    Progress progress


cdef inline Progress combine_groups(
    Board* board, Arena arena, bint subsets_only, int64_t* ticks
) noexcept nogil:
    """Derives groups from the clues until none is new or tighter, and settles the cells that they decide.

    Singles must have nothing left. With `subsets_only`, a group is combined only with one that holds it.
    Without, the work for each clue is limited. That, or a full arena, leaves some cells to the counter.
    """
    cdef size_t mark = arena.used
    cdef int clue = 0, stride = board.shape.stride, margin = 2 * (stride + 1)
    cdef size_t index_bytes = (board.shape.length + 2 * margin) * sizeof(Entry*)
    cdef Entry** index = <Entry**>arena.take(index_bytes)
    if index == NULL:
        return STUCK
    memset(index, 0, index_bytes)
    cdef Ledger ledger = Ledger(board, index + margin, NULL, NULL, STUCK)
    cdef BitScan scan = scan_of(board.clues, board.shape.words)
    cdef Entry* entry
    cdef int64_t meetings = 0, most_meetings = 0
    while next_member(&scan, &clue):
        most_meetings += MEETINGS_PER_CLUE
        file_group(&ledger, arena, group_of(board, clue), clue - stride - 1)
    while ledger.first_waiting != NULL and ledger.progress != CONTRADICTED:
        entry = ledger.first_waiting
        ledger.first_waiting = entry.waiting_next
        entry.is_waiting = False
        meetings += meet_neighbours(&ledger, arena, entry, subsets_only)
        ticks[0] += TICKS_PER_GROUP
        if meetings > most_meetings and not subsets_only:
            break
    ticks[0] += TICKS_PER_MEETING * meetings
    arena.release(mark)
    return ledger.progress


cdef inline int meet_neighbours(
    Ledger* ledger, Arena arena, const Entry* entry, bint subsets_only
) noexcept nogil:
    """Files the shared part and the remainders of each overlap. Returns how many groups it looked at."""
    cdef int place, met = 0, stride = ledger.board.shape.stride
    cdef int origin = entry.corner - 2 * (stride + 1)
    cdef uint64_t places = 0x1F1F1F1F1FULL
    cdef Group own = entry.group, other, shared
    cdef const Entry* neighbour
    own.cells <<= MIDDLE_OF_5
    while places:
        place = pop_lowest(&places)
        neighbour = ledger.filed[cell_at(place, origin, stride, 0)]
        while neighbour != NULL:
            other = neighbour.group
            other.cells <<= place
            shared = shared_part(own, other)
            if shared.cells and (not subsets_only or shared.cells in (own.cells, other.cells)):
                file_group(ledger, arena, shared, origin)
                file_group(ledger, arena, remainder(own, shared), origin)
                file_group(ledger, arena, remainder(other, shared), origin)
            neighbour = neighbour.filed_next
            met += 1
    return met


cdef inline void file_group(Ledger* ledger, Arena arena, Group group, int origin) noexcept nogil:
    """Takes a group whose place 0 is the cell `origin`, if it says anything new."""
    if group.low > group.high:
        ledger.progress = CONTRADICTED
        return
    if group.low == 0 and group.high == size_of(group.cells):
        return
    cdef uint64_t columns = group.cells >> (lowest(group.cells) & ~7)
    cdef int place = (lowest(group.cells) & ~7) + lowest(columns | columns >> 8 | columns >> 16)
    cdef int corner = cell_at(place, origin, ledger.board.shape.stride, 0)
    cdef Entry* entry = ledger.filed[corner]
    group.cells >>= place
    while entry != NULL and entry.group.cells != group.cells:
        entry = entry.filed_next
    if entry == NULL:
        entry = <Entry*>arena.take(sizeof(Entry))
        if entry == NULL:
            return
        entry[0] = Entry(group, corner, False, ledger.filed[corner], NULL)
        ledger.filed[corner] = entry
    elif group.low > entry.group.low or group.high < entry.group.high:
        entry.group = Group(group.cells, max(group.low, entry.group.low), min(group.high, entry.group.high))
    else:
        return
    act_on(ledger, entry)


cdef inline void act_on(Ledger* ledger, Entry* entry) noexcept nogil:
    """Settles a new or tighter group's cells if it decides them, and else has it wait for its turn."""
    cdef uint64_t cells = entry.group.cells
    cdef bint are_mines = entry.group.low > 0
    cdef int cell
    if entry.group.low > entry.group.high:
        ledger.progress = CONTRADICTED
    elif is_decided(entry.group):
        while cells and ledger.progress != CONTRADICTED:
            cell = cell_at(pop_lowest(&cells), entry.corner, ledger.board.shape.stride, 0)
            if has(ledger.board.open, cell):
                settle(ledger.board, cell, are_mines)
            ledger.progress = ADVANCED if has(ledger.board.mines, cell) == are_mines else CONTRADICTED
    elif not entry.is_waiting:
        entry.is_waiting = True
        entry.waiting_next = NULL
        if ledger.first_waiting == NULL:
            ledger.first_waiting = entry
        else:
            ledger.last_waiting.waiting_next = entry
        ledger.last_waiting = entry
