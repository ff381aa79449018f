# Short chains on one digit: skyscrapers, kites, turbot fish, and their longer and grouped kin.
#
# A strong link parts a digit's places in a house into two ends, so that if the tail lacks the digit, the
# head has it. An end is one cell, or a group where a box meets a line. If each head sees the next tail,
# the digit is in the first tail or the last head, and so in no cell that sees both.

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy, memset

from gridmill_kernels.core.bits cimport (
    BitScan, add_member, lowest, next_member, pop_lowest, scan_of, size_of, words_for,
)
from gridmill_kernels.sudoku.kernel cimport (
    GROUPED_TURBOT_FISH, SKYSCRAPER, THREE_STRONG_LINKS, TURBOT_FISH, TWO_STRING_KITE,
)
from gridmill_kernels.sudoku.shape cimport MAX_CELLS
from gridmill_kernels.sudoku.techniques.marks cimport (
    BOX, COLUMN, KINDS, MAX_HOUSES, ROW, Group, Houses, Marks, group_of, has_house, holds, kind_of,
)
from gridmill_kernels.sudoku.techniques.pad cimport Pad, Survey, cite_slots, note_seen_by, submit


cdef enum:
    LINK_WORDS = 4
    MAX_LINKS = 64 * LINK_WORDS  # a line has one link and a box two, each in both directions
    MOST_LINKS = 4  # in a chain
    TICKS_PER_LINK = 80


cdef struct Link:
    Group tail
    Group head
    uint64_t tail_witnesses  # the digit's candidates that see all of that end; or all ones, if too many
    uint64_t head_witnesses
    uint64_t followers[LINK_WORDS]


cdef struct Links:
    int digit
    int count
    int length  # of the chains sought
    int rating  # of the plainest of them
    const Link* chain[MOST_LINKS]
    Link links[MAX_LINKS]  # the reverse of each has its index ^ 1


cdef inline void find_strong_links(Pad* pad, int length, int rating) noexcept nogil:
    cdef Links links
    cdef int digit, index, candidates
    links.length, links.rating = length, rating
    for digit in range(pad.marks.side):
        candidates = 0
        for index in range(pad.marks.side):
            candidates += size_of(pad.marks.slots[index][digit])
        if candidates == pad.surveys[digit].candidates and length < pad.surveys[digit].fewest_links:
            continue
        survey(pad, &links, digit, candidates)
        if length >= pad.surveys[digit].fewest_links:
            for index in range(links.count):
                if may_start(pad, &links, index):
                    extend_links(pad, &links, &links.links[index], 0, 0)


cdef inline void survey(Pad* pad, Links* links, int digit, int candidates) noexcept nogil:
    """Lists a digit's links, and notes how many of them a useful chain needs at least."""
    cdef int house, index, fewest = MOST_LINKS + 1
    links.digit, links.count = digit, 0
    for house in range(KINDS * pad.marks.side):
        if pad.marks.slots[house][digit]:
            list_links(&pad.marks, links, house)
    join_links(&pad.marks, links)
    list_witnesses(&pad.marks, links, candidates)
    for index in range(links.count):
        if may_start(pad, links, index):
            fewest = fewest_links_from(links, index, fewest)
    pad.surveys[digit] = Survey(candidates, fewest)
    pad.ticks += TICKS_PER_LINK * links.count


cdef inline bint may_start(const Pad* pad, const Links* links, int index) noexcept nogil:
    """One of a chain's two ends is true, and the chain reads the same backwards."""
    return links.links[index].tail_witnesses != 0 and is_true(pad, &links.links[index].tail, links.digit)


cdef inline int fewest_links_from(const Links* links, int start, int limit) noexcept nogil:
    cdef uint64_t[LINK_WORDS] layer, following
    cdef BitScan scan
    cdef int length, word, index = 0
    memcpy(following, links.links[start].followers, sizeof(layer))
    for length in range(2, limit):
        memcpy(layer, following, sizeof(layer))
        memset(following, 0, sizeof(following))
        scan = scan_of(layer, words_for(links.count))
        while next_member(&scan, &index):
            if links.links[start].tail_witnesses & links.links[index].head_witnesses:
                return length
            for word in range(LINK_WORDS):
                following[word] |= links.links[index].followers[word]
    return limit


cdef inline void list_witnesses(const Marks* marks, Links* links, int candidates) noexcept nogil:
    cdef uint64_t in_house[MAX_HOUSES]
    cdef uint64_t flag_of[MAX_CELLS]
    cdef uint64_t witnesses, flag = 1
    cdef uint32_t slots
    cdef int box, cell, kind, index
    cdef const Group* tail
    memset(in_house, 0, KINDS * marks.side * sizeof(uint64_t))
    for box in range(marks.side):
        slots = marks.slots[box][links.digit]
        while slots:
            cell = marks.cell_at[box][pop_lowest(&slots)]
            flag_of[cell] = flag
            for kind in range(KINDS):
                in_house[marks.house_of[cell][kind]] |= flag
            flag <<= 1
    for index in range(links.count):
        tail = &links.links[index].tail
        cell, witnesses, slots = marks.cell_at[tail.house][lowest(tail.slots)], 0, tail.slots
        for kind in range(KINDS):
            if has_house(tail.shared, marks.house_of[cell][kind]):
                witnesses |= in_house[marks.house_of[cell][kind]]
        while slots:
            witnesses &= ~flag_of[marks.cell_at[tail.house][pop_lowest(&slots)]]
        if candidates > 64:
            witnesses = ~<uint64_t>0
        links.links[index].tail_witnesses = links.links[index ^ 1].head_witnesses = witnesses


cdef inline bint is_true(const Pad* pad, const Group* group, int digit) noexcept nogil:
    cdef uint32_t slots = group.slots
    while slots:
        if pad.solution[pad.marks.cell_at[group.house][pop_lowest(&slots)]] == digit:
            return True
    return False


cdef inline void list_links(const Marks* marks, Links* links, int house) noexcept nogil:
    cdef uint32_t part, slots = marks.slots[house][links.digit], unseen = slots
    cdef int kind, cell, first = links.count
    cdef bint in_box = house < marks.side
    if size_of(slots) == 2:
        add_link(marks, links, first, house, slots & -slots, slots & (slots - 1))
        return
    while unseen:
        cell = marks.cell_at[house][pop_lowest(&unseen)]
        for kind in range(ROW if in_box else BOX, (COLUMN if in_box else BOX) + 1):
            part = slots & marks.overlap[house][marks.house_of[cell][kind]]
            if part == slots:
                links.count = first  # all in one intersection, which is a simpler matter
                return
            add_link(marks, links, first, house, part, slots & ~part)
        if not in_box:
            return


cdef inline void add_link(
    const Marks* marks, Links* links, int first, int house, uint32_t one, uint32_t other
) noexcept nogil:
    """Both directions, unless an end is no group or the links from `first` on have them already."""
    cdef Group head = group_of(marks, house, other)
    cdef int index
    if head.shared == <Houses>1 << house:
        return
    for index in range(first, links.count):
        if links.links[index].tail.slots == one:
            return
    cdef Link* link = &links.links[links.count]
    link[0].tail = link[1].head = group_of(marks, house, one)
    link[0].head = link[1].tail = head
    links.count += 2


cdef inline void join_links(const Marks* marks, Links* links) noexcept nogil:
    cdef int index, other
    cdef Link* link
    for index in range(links.count):
        memset(links.links[index].followers, 0, sizeof(link.followers))
    for index in range(links.count):
        link = &links.links[index]
        for other in range((index | 1) + 1, links.count):
            if link.head.shared & links.links[other].tail.shared:
                if not intersect(marks, &link.head, &links.links[other].tail):
                    add_member(link.followers, other)
                    add_member(links.links[other ^ 1].followers, index ^ 1)


cdef inline bint intersect(const Marks* marks, const Group* one, const Group* other) noexcept nogil:
    cdef uint32_t slots = one.slots & marks.overlap[one.house][other.house]
    while slots:
        if holds(marks, other, marks.cell_at[one.house][pop_lowest(&slots)]):
            return True
    return False


cdef inline void extend_links(
    Pad* pad, Links* links, const Link* link, int depth, Houses used
) noexcept nogil:
    cdef BitScan scan = scan_of(link.followers, words_for(links.count))
    cdef int index = 0
    links.chain[depth] = link
    if depth + 1 >= min(links.length, MOST_LINKS):
        if links.chain[0].tail_witnesses & link.head_witnesses:
            note_seen_by(pad, links.digit, &links.chain[0].tail, &link.head)
            submit_links(pad, links)
        return
    used |= <Houses>1 << link.tail.house
    while next_member(&scan, &index):
        if not has_house(used, links.links[index].tail.house):
            extend_links(pad, links, &links.links[index], depth + 1, used)


cdef inline void submit_links(Pad* pad, const Links* links) noexcept nogil:
    """Parallel lines are easiest to see. Each further kind of house adds a tenth, and groups add three."""
    cdef uint32_t kinds = 0
    cdef bint grouped = False
    cdef int index, technique, surcharge
    cdef const Link* link
    for index in range(links.length):
        link = links.chain[index]
        kinds |= 1 << kind_of(&pad.marks, link.tail.house)
        grouped |= size_of(link.tail.slots | link.head.slots) > 2
    surcharge = 3 if grouped else 1 if kinds == 1 << BOX else size_of(kinds) - 1
    if links.length > 2:
        technique = THREE_STRONG_LINKS + links.length - 3
    elif grouped:
        technique = GROUPED_TURBOT_FISH
    else:
        technique = TURBOT_FISH if lowest(kinds) == BOX else TWO_STRING_KITE if surcharge else SKYSCRAPER
    if submit(pad, technique, links.rating + surcharge):
        for index in range(links.length):
            link = links.chain[index]
            cite_slots(pad, link.tail.house, link.tail.slots)
            cite_slots(pad, link.head.house, link.head.slots)
