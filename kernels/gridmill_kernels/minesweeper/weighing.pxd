# Computes the weights (layout counts) of a diagram by the inside-outside algorithm, and from them the odds
# and the layout with a given rank.
#
# For each node and number of mines, `inside` counts the node's own layouts, and `outside` counts the ways to
# complete one of them to a layout of the whole board.

from libc.math cimport floor, fmod
from libc.stdint cimport uint64_t

from gridmill_kernels.core.bits cimport BitScan, add_member, next_member, scan_of
from gridmill_kernels.minesweeper.board cimport Board
from gridmill_kernels.minesweeper.diagram cimport (
    Diagram, FixedBox, Node, fixed_boxes_of, own_low, span_of, ways_to_place,
)
from gridmill_kernels.minesweeper.frontier cimport Box, Odds
from gridmill_kernels.minesweeper.weights cimport assign, plus, ratio, scaled, times, to_double, weight


cdef inline void count_fixed(const Diagram* diagram, const Node* node, weight* ways) noexcept nogil:
    """Sets `ways` to the number of ways to place the mines within the node's fixed boxes."""
    cdef FixedBox fixed
    cdef int size
    assign(ways, 1)
    for fixed in fixed_boxes_of(node)[:node.fixed_count]:
        size = diagram.frontier.boxes[fixed.box].size
        if 0 < fixed.mines < size:
            ways[0] = scaled(ways[0], ways_to_place(fixed.mines, size), 1)


cdef inline void count_inside(const Diagram* diagram, weight* inside) noexcept nogil:
    """Fills `inside`, which must start as zeros."""
    cdef const Node* node = diagram.empty.later
    cdef weight ways, left
    cdef weight* target
    cdef int i, j
    assign(inside, 1)
    while node != NULL:
        if node.other != NULL:
            target = inside + node.index + node.other.low - node.low
            for i in range(span_of(node.other)):
                target[i] = inside[node.other.index + i]
        count_fixed(diagram, node, &ways)
        target = inside + node.index + own_low(node) - node.low
        for j in range(span_of(node.right)):
            left = times(ways, inside[node.right.index + j])
            for i in range(span_of(node.left)):
                target[i + j] = plus(target[i + j], times(left, inside[node.left.index + i]))
        node = node.later


cdef inline weight count_with_floating(
    const Diagram* diagram, const Board* board, const weight* inside, weight* outside, weight* binomials
) noexcept nogil:
    """Sets the root's `outside`, which must start as zeros. Returns the whole board's layout count.

    If `binomials` is NULL, all ways to place the same number of floating mines count as one.
    """
    cdef const Node* root = diagram.root
    cdef int mines, index, cells = diagram.frontier.floating_count
    cdef weight total, one
    if not board.has_total:
        assign(&outside[root.index], 1)
        return inside[root.index]
    assign(&total, 0)
    assign(&one, 1)
    if binomials != NULL:
        binomials[0] = one
        for mines in range(min(board.mines_left - root.low, cells >> 1)):
            binomials[mines + 1] = scaled(binomials[mines], cells - mines, mines + 1)
    for index in range(span_of(root)):
        mines = board.mines_left - root.low - index
        if 0 <= mines <= cells:
            outside[root.index + index] = one if binomials == NULL else binomials[min(mines, cells - mines)]
            total = plus(total, times(inside[root.index + index], outside[root.index + index]))
    return total


cdef inline void count_outside(
    const Diagram* diagram, const weight* inside, weight* outside, weight* tallies
) noexcept nogil:
    """Fills `outside`, and sums two `tallies` per box over all layouts: its mines and its safe cells."""
    cdef const Node* node = diagram.root
    cdef weight ways, through, context, right_outside
    cdef weight* source
    cdef weight* target
    cdef int i, j
    while node != diagram.empty:
        if node.other != NULL:
            source, target = outside + node.index + node.other.low - node.low, outside + node.other.index
            for i in range(span_of(node.other)):
                target[i] = plus(target[i], source[i])
        count_fixed(diagram, node, &ways)
        assign(&through, 0)
        source, target = outside + node.index + own_low(node) - node.low, outside + node.left.index
        for j in range(span_of(node.right)):
            assign(&right_outside, 0)
            for i in range(span_of(node.left)):
                context = times(ways, source[i + j])
                target[i] = plus(target[i], times(context, inside[node.right.index + j]))
                right_outside = plus(right_outside, times(context, inside[node.left.index + i]))
            outside[node.right.index + j] = plus(outside[node.right.index + j], right_outside)
            through = plus(through, times(right_outside, inside[node.right.index + j]))
        for i in range(node.fixed_count):
            j = fixed_boxes_of(node)[i].box
            tally(tallies + 2 * j, through, fixed_boxes_of(node)[i].mines, diagram.frontier.boxes[j].size)
        node = node.earlier


cdef inline void tally(weight* tallies, weight layouts, int mines, int cells) noexcept nogil:
    tallies[0] = plus(tallies[0], scaled(layouts, mines, 1))
    tallies[1] = plus(tallies[1], scaled(layouts, cells - mines, 1))


cdef inline Odds odds_of(const weight* tallies) noexcept nogil:
    return Odds(
        ratio(tallies[0], plus(tallies[0], tallies[1])), to_double(tallies[0]) > 0, to_double(tallies[1]) > 0
    )


cdef inline void find_odds(
    Diagram* diagram, const Board* board, const weight* inside, weight* outside, weight* tallies
) noexcept nogil:
    """Sets the odds of the boxes and, with a total, of the floating cells. `tallies` must start as zeros."""
    cdef int index, mines, cells = diagram.frontier.floating_count
    cdef const Node* root = diagram.root
    cdef weight* floating = tallies + 2 * diagram.frontier.box_count
    count_outside(diagram, inside, outside, tallies)
    for index in range(diagram.frontier.box_count):
        diagram.frontier.boxes[index].odds = odds_of(tallies + 2 * index)
    diagram.frontier.floating_odds = Odds(0.5, True, True)
    if board.has_total and cells:
        for index in range(span_of(root)):
            mines = board.mines_left - root.low - index
            if 0 <= mines <= cells:
                tally(floating, times(inside[root.index + index], outside[root.index + index]), mines, cells)
        diagram.frontier.floating_odds = odds_of(floating)


cdef inline double take_digit(double* rank, double base) noexcept nogil:
    """Removes and returns the lowest digit of `rank`. Exact below 2**53, and for rank 0 in any base."""
    cdef double digit = fmod(rank[0], base)
    rank[0] = floor(rank[0] / base)
    return digit


cdef inline bint is_next_a_mine(double* rank, int mines, int cells) noexcept nogil:
    """Whether the first of `cells` cells is a mine in placement number `rank`.

    Updates `rank` to number the placement in the remaining cells.
    """
    cdef double with_mine = 1
    cdef int index
    if mines == 0 or rank[0] == 0:
        return mines > 0
    for index in range(min(mines - 1, cells - mines)):
        with_mine = with_mine * (cells - 1 - index) / (index + 1)
    if rank[0] < with_mine:
        return True
    rank[0] -= with_mine
    return False


cdef inline void add_box_layout(const Box* box, int count, double rank, uint64_t* mines) noexcept nogil:
    cdef int index
    for index in range(box.size):
        if is_next_a_mine(&rank, count, box.size - index):
            add_member(mines, box.cells[index])
            count -= 1


cdef inline void add_node_layout(
    const Diagram* diagram, const weight* inside, const Node* node, int count, double rank, uint64_t* mines
) noexcept nogil:
    """Adds to `mines` layout number `rank` among the node's layouts that have `count` mines."""
    cdef int on_left, on_right
    cdef double layouts, left
    cdef weight ways
    cdef FixedBox fixed
    cdef const Box* box
    while node != diagram.empty:
        count_fixed(diagram, node, &ways)
        for on_left in range(node.left.low, node.left.high + 1):
            on_right = count - node.mines - on_left
            if not node.right.low <= on_right <= node.right.high:
                continue
            left = to_double(inside[node.left.index + on_left - node.left.low])
            layouts = to_double(times(
                times(ways, inside[node.left.index + on_left - node.left.low]),
                inside[node.right.index + on_right - node.right.low],
            ))
            if rank >= layouts:
                rank -= layouts
                continue
            for fixed in fixed_boxes_of(node)[:node.fixed_count]:
                box = &diagram.frontier.boxes[fixed.box]
                add_box_layout(
                    box, fixed.mines, take_digit(&rank, ways_to_place(fixed.mines, box.size)), mines
                )
            add_node_layout(diagram, inside, node.left, on_left, take_digit(&rank, left), mines)
            add_node_layout(diagram, inside, node.right, on_right, rank, mines)
            return
        node = node.other


cdef inline void add_layout(
    const Diagram* diagram, const Board* board, const weight* inside, const weight* outside, double rank,
    uint64_t* mines,
) noexcept nogil:
    """Adds to `mines` the unknown cells' mines in layout number `rank`, which must exist."""
    cdef const Node* root = diagram.root
    cdef int count, index = 0, cell = 0, cells = diagram.frontier.floating_count
    cdef double layouts
    cdef BitScan scan = scan_of(diagram.frontier.floating, board.shape.words)
    for index in range(span_of(root)):
        layouts = to_double(times(inside[root.index + index], outside[root.index + index]))
        if rank < layouts:
            break
        rank -= layouts
    layouts = to_double(inside[root.index + index])
    add_node_layout(diagram, inside, root, root.low + index, take_digit(&rank, layouts), mines)
    count = board.mines_left - root.low - index if board.has_total else 0
    while count and next_member(&scan, &cell):
        if is_next_a_mine(&rank, count, cells):
            add_member(mines, cell)
            count -= 1
        cells -= 1
