# The thorough deduction: overlapping groups yield new groups, which are then combined too.
#
# Every group lies within one clue's neighbours. It is indexed by the top left corner of its bounding box, so
# all groups that can overlap it are indexed under the 25 cells around that corner.

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport BitScan, lowest, next_member, pop_lowest, scan_of, size_of
from gridmill_kernels.minesweeper.bitboards cimport MIDDLE_OF_5, cell_at, has
from gridmill_kernels.minesweeper.board cimport Board, settle
from gridmill_kernels.minesweeper.deduction cimport (
    ADVANCED, CONTRADICTED, STUCK, Group, Progress, group_of, is_decided, remainder, shared_part,
)


cdef enum:
    TICKS_PER_GROUP = 60
    TICKS_PER_COMPARISON = 20
    # Weak clues can yield a group for each of their 255 subsets, and decide nothing.
    COMPARISONS_PER_CLUE = 300


cdef struct Entry:
    Group group  # as a window whose place 0 is `corner`
    int corner
    bint is_queued
    Entry* next_at_corner
    Entry* next_in_queue


cdef struct GroupTable:
    Board* board
    Entry** by_corner  # for each cell, a linked list of the groups with that corner
    Entry* queue_head
    Entry* queue_tail
    Progress progress


cdef inline Progress combine_groups(
    Board* board, Arena arena, bint subsets_only, int64_t* ticks
) noexcept nogil:
    """Derives groups from the clues until none is new or tighter, and settles the cells that they decide.

    Run `apply_singles` first. With `subsets_only`, two groups are combined only if one contains the other.
    Without it, the work per clue is limited. That limit, or a full arena, leaves some cells for the counter.
    """
    cdef size_t mark = arena.used
    cdef int clue = 0, stride = board.shape.stride, margin = 2 * (stride + 1)
    cdef size_t index_bytes = (board.shape.length + 2 * margin) * sizeof(Entry*)
    cdef Entry** index = <Entry**>arena.take(index_bytes)
    if index == NULL:
        return STUCK
    memset(index, 0, index_bytes)
    cdef GroupTable table = GroupTable(board, index + margin, NULL, NULL, STUCK)
    cdef BitScan scan = scan_of(board.clues, board.shape.words)
    cdef Entry* entry
    cdef int64_t comparisons = 0, max_comparisons = 0
    while next_member(&scan, &clue):
        max_comparisons += COMPARISONS_PER_CLUE
        add_group(&table, arena, group_of(board, clue), clue - stride - 1)
    while table.queue_head != NULL and table.progress != CONTRADICTED:
        entry = table.queue_head
        table.queue_head = entry.next_in_queue
        entry.is_queued = False
        comparisons += combine_with_neighbours(&table, arena, entry, subsets_only)
        ticks[0] += TICKS_PER_GROUP
        if comparisons > max_comparisons and not subsets_only:
            break
    ticks[0] += TICKS_PER_COMPARISON * comparisons
    arena.release(mark)
    return table.progress


cdef inline int combine_with_neighbours(
    GroupTable* table, Arena arena, const Entry* entry, bint subsets_only
) noexcept nogil:
    """Adds the intersection and both differences with each overlapping group. Returns the groups compared."""
    cdef int place, compared = 0, stride = table.board.shape.stride
    cdef int origin = entry.corner - 2 * (stride + 1)
    cdef uint64_t places = 0x1F1F1F1F1FULL
    cdef Group own = entry.group, other, shared
    cdef const Entry* neighbour
    own.cells <<= MIDDLE_OF_5
    while places:
        place = pop_lowest(&places)
        neighbour = table.by_corner[cell_at(place, origin, stride, 0)]
        while neighbour != NULL:
            other = neighbour.group
            other.cells <<= place
            shared = shared_part(own, other)
            if shared.cells and (not subsets_only or shared.cells in (own.cells, other.cells)):
                add_group(table, arena, shared, origin)
                add_group(table, arena, remainder(own, shared), origin)
                add_group(table, arena, remainder(other, shared), origin)
            neighbour = neighbour.next_at_corner
            compared += 1
    return compared


cdef inline void add_group(GroupTable* table, Arena arena, Group group, int origin) noexcept nogil:
    """Records a group, if it is new or tighter than the known one. Its place 0 is the cell `origin`."""
    if group.low > group.high:
        table.progress = CONTRADICTED
        return
    if group.low == 0 and group.high == size_of(group.cells):
        return
    cdef uint64_t columns = group.cells >> (lowest(group.cells) & ~7)
    cdef int place = (lowest(group.cells) & ~7) + lowest(columns | columns >> 8 | columns >> 16)
    cdef int corner = cell_at(place, origin, table.board.shape.stride, 0)
    cdef Entry* entry = table.by_corner[corner]
    group.cells >>= place
    while entry != NULL and entry.group.cells != group.cells:
        entry = entry.next_at_corner
    if entry == NULL:
        entry = <Entry*>arena.take(sizeof(Entry))
        if entry == NULL:
            return
        entry[0] = Entry(group, corner, False, table.by_corner[corner], NULL)
        table.by_corner[corner] = entry
    elif group.low > entry.group.low or group.high < entry.group.high:
        entry.group = Group(group.cells, max(group.low, entry.group.low), min(group.high, entry.group.high))
    else:
        return
    settle_or_enqueue(table, entry)


cdef inline void settle_or_enqueue(GroupTable* table, Entry* entry) noexcept nogil:
    """Settles the cells of a new or tighter group if it decides them, and otherwise queues the group."""
    cdef uint64_t cells = entry.group.cells
    cdef bint are_mines = entry.group.low > 0
    cdef int cell
    if entry.group.low > entry.group.high:
        table.progress = CONTRADICTED
    elif is_decided(entry.group):
        while cells and table.progress != CONTRADICTED:
            cell = cell_at(pop_lowest(&cells), entry.corner, table.board.shape.stride, 0)
            if has(table.board.unknown, cell):
                settle(table.board, cell, are_mines)
            table.progress = ADVANCED if has(table.board.mines, cell) == are_mines else CONTRADICTED
    elif not entry.is_queued:
        entry.is_queued = True
        entry.next_in_queue = NULL
        if table.queue_head == NULL:
            table.queue_head = entry
        else:
            table.queue_tail.next_in_queue = entry
        table.queue_tail = entry
