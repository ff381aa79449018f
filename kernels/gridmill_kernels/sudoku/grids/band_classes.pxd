# The 416 classes of a 9x9 grid's bands, by table, and from them the least form of a whole grid.
#
# Relabel a band so that its first box reads 0 to 8. What remains, up to the order of the columns within the
# other two boxes, is its *code*: one of 56 ways to share the digits among the rows of the second box, and
# one of 36 *arrangements* of each of the two. The classes are numbered in the order of their least bands.
#
# A grid's least form begins with the least band of the lowest class among its six chutes. A *view* is one
# way to turn a chute into that band. It also fixes the rest of the grid, whose rows need only be sorted.

from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy

from gridmill_kernels.core.bits cimport bit, pop_lowest
from gridmill_kernels.sudoku.grids.bands cimport (
    BAND_CELLS, MOST_ROWS, MOST_TRIPLES, ORDERS, TRIPLE_NUMBERS, BandDigits, Options, Row, Triples,
    list_bands, list_middle_rows, list_triples, set_options,
)
from gridmill_kernels.sudoku.splits cimport DIGITS, EVERY_LINE, PARTNERS, TRIPLES


cdef enum:
    BAND_CLASSES = 416
    ARRANGEMENTS = 36
    MOST_VIEWS = 108  # of one chute
    GRID_CELLS = 81
    REST_CELLS = 54


cdef struct BandClasses:
    bint is_built
    Triples triples
    uint8_t orders[ORDERS][3]  # the permutations of three things
    uint8_t order_of[TRIPLE_NUMBERS]  # which of them has the same pattern as a triple
    uint8_t relative[ORDERS][ORDERS]  # the second, as it looks after sorting by the first
    uint8_t rank_of[TRIPLE_NUMBERS]  # of a triple's set, among the sets of three
    uint8_t sharing_of[TRIPLES][TRIPLES]  # by those ranks of the second box's upper two rows
    uint16_t classes[PARTNERS][ARRANGEMENTS][ARRANGEMENTS]
    # Bit 3 * order + box: with its rows in that order and that box first, the band has a view.
    uint32_t openings[PARTNERS][ARRANGEMENTS][ARRANGEMENTS]
    BandDigits least[BAND_CLASSES]


cdef struct BoxCode:
    uint8_t sharing, arrangement


cdef struct Code:
    uint8_t sharing, second, third


cdef struct View:
    uint8_t columns[9]  # where each column comes from
    uint8_t labels[9]  # what each digit becomes
    uint8_t leader  # the digit that becomes 1, with which the fourth row begins


cdef inline BoxCode code_of_box(
    const BandClasses* table, const uint8_t* labels, const uint8_t* box, int down, int across
) noexcept nogil:
    cdef int numbers[3]
    cdef int row
    for row in range(3):
        numbers[row] = 81 * labels[box[0]] + 9 * labels[box[across]] + labels[box[2 * across]]
        box += down
    cdef const uint8_t* relative = table.relative[table.order_of[numbers[0]]]
    return BoxCode(
        table.sharing_of[table.rank_of[numbers[0]]][table.rank_of[numbers[1]]],
        ORDERS * relative[table.order_of[numbers[1]]] + relative[table.order_of[numbers[2]]],
    )


cdef inline void label_by(const uint8_t* box, int down, int across, uint8_t* labels) noexcept nogil:
    cdef int slot
    for slot in range(9):
        labels[box[slot // 3 * down + slot % 3 * across]] = slot


cdef inline Code code_of(const BandClasses* table, const uint8_t* band) noexcept nogil:
    cdef uint8_t labels[9]
    label_by(band, 9, 1, labels)
    cdef BoxCode second = code_of_box(table, labels, band + 3, 9, 1)
    return Code(second.sharing, second.arrangement, code_of_box(table, labels, band + 6, 9, 1).arrangement)


cdef inline int class_of(const BandClasses* table, const uint8_t* band) noexcept nogil:
    cdef Code code = code_of(table, band)
    return table.classes[code.sharing][code.second][code.third]


cdef inline int list_views(const BandClasses* table, const uint8_t* band, View* views) noexcept nogil:
    """`views` needs room for one more than MOST_VIEWS."""
    cdef Code code = code_of(table, band)
    cdef const uint8_t* least = &table.least[table.classes[code.sharing][code.second][code.third]].digits[0]
    cdef uint32_t openings = table.openings[code.sharing][code.second][code.third]
    cdef int opening, order, count = 0
    while openings:
        opening = pop_lowest(&openings)
        for order in range(ORDERS):
            count += try_view(
                band, table.orders[opening // 3], 3 * (opening % 3), table.orders[order], least, &views[count]
            )
    return count


cdef inline bint try_view(
    const uint8_t* band, const uint8_t* rows, int box, const uint8_t* columns, const uint8_t* least,
    View* view,
) noexcept nogil:
    """The first box gives the labels, and then the first row gives the order of all columns."""
    cdef int row, column
    for row in range(3):
        for column in range(3):
            view.labels[band[9 * rows[row] + box + columns[column]]] = least[9 * row + column]
    for column in range(9):
        view.columns[view.labels[band[9 * rows[0] + column]]] = column
    for row in range(1, 3):
        for column in range(3, 9):
            if view.labels[band[9 * rows[row] + view.columns[column]]] != least[9 * row + column]:
                return False
    view.leader = band[9 * rows[0] + view.columns[1]]
    return view.columns[3] // 3 == view.columns[4] // 3 == view.columns[5] // 3


cdef inline void sort_rows(
    const View* view, const uint8_t* rest, int known, int top, int* order
) noexcept nogil:
    """The order of the `known` rows of the rest in the view's image. `top` is the one with the leader."""
    cdef int keys[6]
    cdef int row, other, rank
    for row in range(known):
        keys[row] = view.labels[rest[9 * row + view.columns[0]]] + 9 * (row // 3 != top // 3)
    for row in range(known):
        rank = 0
        for other in range(known):
            rank += keys[other] < keys[row]
        order[rank] = row


cdef inline int row_with_leader(const View* view, const uint8_t* rest, int known) noexcept nogil:
    """-1 if none of the `known` rows has it."""
    cdef const uint8_t* column = rest + view.columns[0]
    cdef int row, top = -1
    for row in range(known):
        top += (row + 1) * (column[9 * row] == view.leader)
    return top


cdef inline int compare_row(const View* view, const uint8_t* row, const uint8_t* other) noexcept nogil:
    """It compares four cells at once, so that its one branch is seldom mispredicted. The ninth follows."""
    cdef int column, difference = 0
    for column in range(4):
        difference = 16 * difference + view.labels[row[view.columns[column]]] - other[column]
    for column in range(4, 4 if difference else 8):
        difference = 16 * difference + view.labels[row[view.columns[column]]] - other[column]
    return difference


cdef inline int compare_rest(
    const View* view, const uint8_t* rest, int known, const uint8_t* other
) noexcept nogil:
    """Negative if the image of the rest is less than `other`, and positive if it is greater.

    Of each, 1, 3 or 6 rows are known. The result is 0 if those leave it open.
    """
    cdef int order[6]
    cdef int row, top = row_with_leader(view, rest, known)
    if top < 0:
        return 0
    cdef int difference = compare_row(view, rest + 9 * top, other)
    if difference or known == 1:
        return difference
    sort_rows(view, rest, known, top, order)
    for row in range(1, known):
        difference = compare_row(view, rest + 9 * order[row], other + 9 * row)
        if difference:
            return difference
    return 0


cdef inline int find_least_grid(const BandClasses* table, const uint8_t* grid, uint8_t* least) noexcept nogil:
    """Writes a valid grid's least form, and returns its number of automorphisms."""
    cdef uint8_t turned[2][GRID_CELLS + REST_CELLS]  # each goes on with its start, so a rest is contiguous
    cdef View views[MOST_VIEWS + 1]
    cdef int classes[6]
    cdef int order[6]
    cdef int cell, chute, index, difference, lowest = BAND_CLASSES, count = 0
    cdef const uint8_t* rest
    for cell in range(GRID_CELLS):
        turned[0][cell], turned[1][cell] = grid[cell], grid[cell % 9 * 9 + cell // 9]
    for index in range(2):
        memcpy(turned[index] + GRID_CELLS, turned[index], REST_CELLS)
    for chute in range(6):
        classes[chute] = class_of(table, turned[chute // 3] + chute % 3 * BAND_CELLS)
        lowest = min(lowest, classes[chute])
    memcpy(least, table.least[lowest].digits, BAND_CELLS)
    for chute in range(6):
        rest = turned[chute // 3] + (chute % 3 + 1) * BAND_CELLS
        for index in range(list_views(table, rest - BAND_CELLS, views) if classes[chute] == lowest else 0):
            difference = compare_rest(&views[index], rest, 6, least + BAND_CELLS) if count else -1
            count = 1 if difference < 0 else count + (difference == 0)
            if difference < 0:
                sort_rows(&views[index], rest, 6, row_with_leader(&views[index], rest, 6), order)
                write_rest(&views[index], rest, order, least + BAND_CELLS)
    return count


cdef inline void write_rest(
    const View* view, const uint8_t* rest, const int* order, uint8_t* image
) noexcept nogil:
    cdef int row, column
    for row in range(6):
        for column in range(9):
            image[9 * row + column] = view.labels[rest[9 * order[row] + view.columns[column]]]


cdef inline const BandClasses* ensure_classes(BandClasses* table) noexcept nogil:
    """Builds the zeroed tables on first use, which takes some milliseconds."""
    with gil:
        if not table.is_built:
            list_triples(&table.triples)
            tabulate_boxes(table)
            find_classes(table)
            table.is_built = True
    return table


cdef inline void tabulate_boxes(BandClasses* table) noexcept nogil:
    cdef uint16_t sets[TRIPLES]
    cdef uint32_t top, middle
    cdef int number, order, other, slot, column, rank = 0, sharing = 0
    cdef const uint8_t* digits
    for order in range(ORDERS):
        memcpy(table.orders[order], table.triples.by_number[table.triples.orders[0b111][order]].digits, 3)
    for number in range(TRIPLE_NUMBERS):
        digits = table.triples.by_number[number].digits
        if digits[0] < digits[1] < digits[2]:
            sets[rank] = table.triples.by_number[number].set
            for order in range(ORDERS):
                other = table.triples.orders[sets[rank]][order]
                table.rank_of[other], table.order_of[other] = rank, order
            rank += 1
    for order in range(ORDERS):
        for other in range(ORDERS):
            number = 0
            for slot in range(3):  # the digit of the second triple under each digit of the first
                column = table.orders[order][slot]
                number += table.orders[other][slot] * (81 if column == 0 else 9 if column == 1 else 1)
            table.relative[order][other] = table.order_of[number]
    for rank in range(TRIPLES):
        for other in range(TRIPLES):
            top, middle = sets[rank], sets[other]
            if not (top & middle or top & 0o007 or middle & 0o070 or ~(top | middle) & 0o700):
                table.sharing_of[rank][other] = sharing
                sharing += 1


cdef inline void find_classes(BandClasses* table) noexcept nogil:
    """Goes through the bands in ascending order. Each that has no class yet is the least of a new one."""
    cdef Row middles[MOST_ROWS + 1]
    cdef BandDigits bands[MOST_TRIPLES]
    cdef uint32_t allowed[3]
    cdef Options options
    cdef Row top
    cdef Code code
    cdef int box, middle, index, count = 0
    for box in range(3):
        top.triples[box] = 81 * 3 * box + 9 * (3 * box + 1) + 3 * box + 2
        allowed[box] = (DIGITS ^ table.triples.by_number[top.triples[box]].set) * EVERY_LINE
    set_options(&table.triples, allowed, &options)
    for middle in range(list_middle_rows(&table.triples, &options, &top, middles)):
        for index in range(list_bands(&table.triples, &options, &top, &middles[middle], bands)):
            code = code_of(table, bands[index].digits)
            if not table.openings[code.sharing][code.second][code.third]:
                table.least[count] = bands[index]
                mark_class(table, count)
                count += 1
        if count == BAND_CLASSES:
            return


cdef inline void mark_class(BandClasses* table, int number) noexcept nogil:
    """Reorders the least band's rows, its boxes and the columns of the box that goes first, in every way."""
    cdef uint8_t band[BAND_CELLS]
    cdef const uint8_t* boxes
    cdef int way, rows, row, column, source, opening = 0
    cdef Code code
    for way in range(ORDERS * ORDERS * ORDERS):
        rows, boxes = way % ORDERS, table.orders[way // ORDERS % ORDERS]
        for column in range(9):
            source = table.orders[way // (ORDERS * ORDERS)][column] if column < 3 else column % 3
            if boxes[column // 3] == 0:
                opening = 3 * rows + column // 3
            for row in range(3):
                band[9 * table.orders[rows][row] + column] = (
                    table.least[number].digits[9 * row + 3 * boxes[column // 3] + source]
                )
        code = code_of(table, band)
        table.classes[code.sharing][code.second][code.third] = number
        table.openings[code.sharing][code.second][code.third] |= bit(opening)
