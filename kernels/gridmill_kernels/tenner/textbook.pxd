# Three textbook searches for the `compare` job: backtracking, forward checking, and forward checking with
# minimum remaining values (MRV).
#
# The variables are the open cells. The constraints are "differ", between two *peers* (cells that share a row
# or touch), and one on each column's sum. A *check* tests one digit for one cell against one constraint.

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t

from gridmill_kernels.core.bits cimport bit, pop_lowest, size_of
from gridmill_kernels.core.signals cimport check_signals
from gridmill_kernels.tenner.puzzle cimport (
    ALL_DIGITS, BLANK, COLUMNS, DIGITS, MAX_CELLS, MAX_DIGIT, NO_CELL, Puzzle, cells_in,
)


cdef enum:
    MAX_PEERS = 15  # nine in the row, three above and three below
    TICKS_PER_CHECK = 3


cdef enum Outcome:
    SOLVED
    UNSOLVABLE
    OUT_OF_NODES
    NOT_A_PUZZLE


cdef struct Peers:
    int count
    uint8_t cells[MAX_PEERS]


# The constraint satisfaction problem being searched, and counts of the work done.
cdef struct Csp:
    Puzzle grid  # the givens and the current assignments
    Peers peers[MAX_CELLS]
    int sum_left[COLUMNS]  # each column's sum minus its filled digits
    int open_cells[COLUMNS]
    int64_t assignments, max_assignments, checks
    int64_t unchecked_ticks


cdef inline void find_peers(Peers* peers, int cell, int rows) noexcept nogil:
    cdef int row, column, own_row = cell // COLUMNS, own_column = cell % COLUMNS
    peers.count = 0
    for row in range(max(own_row - 1, 0), min(own_row + 2, rows)):
        for column in range(COLUMNS):
            if (column != own_column) if row == own_row else (-1 <= column - own_column <= 1):
                peers.cells[peers.count] = row * COLUMNS + column
                peers.count += 1


cdef inline void init_csp(Csp* csp, const Puzzle* puzzle, int64_t max_assignments) noexcept nogil:
    cdef int cell, column
    csp.grid = puzzle[0]
    csp.assignments = csp.checks = 0
    csp.max_assignments = max_assignments
    for column in range(COLUMNS):
        csp.sum_left[column], csp.open_cells[column] = puzzle.sums[column], puzzle.rows
    for cell in range(cells_in(puzzle)):
        find_peers(&csp.peers[cell], cell, puzzle.rows)
        if puzzle.digits[cell] != BLANK:
            put(csp, cell, puzzle.digits[cell])


cdef inline bint is_open(const Csp* csp, int cell) noexcept nogil:
    return csp.grid.digits[cell] == BLANK


cdef inline int first_open(const Csp* csp, int cell) noexcept nogil:
    """The first open cell from this one on, in reading order; the number of cells if there is none."""
    while cell < cells_in(&csp.grid) and not is_open(csp, cell):
        cell += 1
    return cell


cdef inline bint is_reachable(int sum_left, int open_cells) noexcept nogil:
    return 0 <= sum_left <= MAX_DIGIT * open_cells


cdef inline bint sum_allows(Csp* csp, int cell, int digit) noexcept nogil:
    """One check: whether digits from 0 to 9 in the column's other open cells could still make its sum."""
    csp.checks += 1
    return is_reachable(csp.sum_left[cell % COLUMNS] - digit, csp.open_cells[cell % COLUMNS] - 1)


cdef inline void put(Csp* csp, int cell, int digit) noexcept nogil:
    csp.grid.digits[cell] = digit
    csp.sum_left[cell % COLUMNS] -= digit
    csp.open_cells[cell % COLUMNS] -= 1


cdef inline int assign(Csp* csp, int cell, int digit) except -1 nogil:
    """Makes and counts one assignment. False, with nothing changed, if the limit has been reached."""
    if csp.assignments == csp.max_assignments:
        return False
    csp.assignments += 1
    check_signals(&csp.unchecked_ticks, TICKS_PER_CHECK * MAX_PEERS)
    put(csp, cell, digit)
    return True


cdef inline void unassign(Csp* csp, int cell) noexcept nogil:
    csp.sum_left[cell % COLUMNS] += csp.grid.digits[cell]
    csp.open_cells[cell % COLUMNS] += 1
    csp.grid.digits[cell] = BLANK


# Chronological backtracking: cells in reading order, digits from 0, each checked against the grid so far.


cdef inline int backtrack(Csp* csp) except -1 nogil:
    """Returns an Outcome. If it is SOLVED, `csp.grid` holds the solution."""
    return backtrack_from(csp, first_open(csp, 0))


cdef inline int backtrack_from(Csp* csp, int cell) except -1 nogil:
    cdef int digit, outcome
    if cell == cells_in(&csp.grid):
        return SOLVED
    for digit in range(DIGITS):
        if is_consistent(csp, cell, digit):
            if not assign(csp, cell, digit):
                return OUT_OF_NODES
            outcome = backtrack_from(csp, first_open(csp, cell))
            if outcome != UNSOLVABLE:
                return outcome
            unassign(csp, cell)
    return UNSOLVABLE


cdef inline bint is_consistent(Csp* csp, int cell, int digit) noexcept nogil:
    """Checks the digit against each filled peer and then the column's sum, stopping at the first conflict."""
    cdef const Peers* peers = &csp.peers[cell]
    cdef int index, peer
    for index in range(peers.count):
        peer = peers.cells[index]
        if not is_open(csp, peer):
            csp.checks += 1
            if csp.grid.digits[peer] == digit:
                return False
    return sum_allows(csp, cell, digit)


# The look-ahead that `forward` and `mrv` share: the digits that each open cell may still take.


cdef struct Domains:
    uint16_t of[MAX_CELLS]


cdef inline bint prune_peers(Csp* csp, Domains* domains, int cell) noexcept nogil:
    """Removes a filled cell's digit from its open peers. False as soon as a domain is empty."""
    cdef const Peers* peers = &csp.peers[cell]
    cdef int index, peer
    for index in range(peers.count):
        peer = peers.cells[index]
        if is_open(csp, peer):
            csp.checks += 1
            domains.of[peer] &= ~bit(csp.grid.digits[cell])
            if domains.of[peer] == 0:
                return False
    return True


cdef inline bint prune_column(Csp* csp, Domains* domains, int column) noexcept nogil:
    """Removes from a column's open cells the digits that its sum rules out. False if a domain empties."""
    cdef uint32_t unchecked
    cdef int row, cell, digit
    for row in range(csp.grid.rows):
        cell = row * COLUMNS + column
        if is_open(csp, cell):
            unchecked = domains.of[cell]
            while unchecked:
                digit = pop_lowest(&unchecked)
                if not sum_allows(csp, cell, digit):
                    domains.of[cell] &= ~bit(digit)
            if domains.of[cell] == 0:
                return False
    return True


cdef inline bint check_forward(Csp* csp, Domains* domains, int cell) noexcept nogil:
    """Prunes after an assignment. Unlike propagation, it does not follow up cells left with one digit."""
    return prune_peers(csp, domains, cell) and prune_column(csp, domains, cell % COLUMNS)


cdef inline bint check_givens(Csp* csp, Domains* domains) noexcept nogil:
    """Sets the initial domains to what the givens and the sums allow. False if a domain is empty."""
    cdef int cell, column
    for cell in range(cells_in(&csp.grid)):
        domains.of[cell] = ALL_DIGITS
    for cell in range(cells_in(&csp.grid)):
        if not is_open(csp, cell) and not prune_peers(csp, domains, cell):
            return False
    for column in range(COLUMNS):
        if not prune_column(csp, domains, column):
            return False
    return True


# Forward checking: cells in reading order, and each assignment prunes the cells that it constrains.


cdef inline int forward(Csp* csp) except -1 nogil:
    """Returns an Outcome. If it is SOLVED, `csp.grid` holds the solution."""
    cdef Domains domains
    if not check_givens(csp, &domains):
        return UNSOLVABLE
    return forward_from(csp, &domains, first_open(csp, 0))


cdef inline int forward_from(Csp* csp, const Domains* domains, int cell) except -1 nogil:
    if cell == cells_in(&csp.grid):
        return SOLVED
    cdef Domains pruned
    cdef uint32_t digits = domains.of[cell]
    cdef int outcome
    while digits:
        if not assign(csp, cell, pop_lowest(&digits)):
            return OUT_OF_NODES
        pruned = domains[0]
        if check_forward(csp, &pruned, cell):
            outcome = forward_from(csp, &pruned, first_open(csp, cell))
            if outcome != UNSOLVABLE:
                return outcome
        unassign(csp, cell)
    return UNSOLVABLE


# Forward checking with minimum remaining values: the next cell is the one with the fewest digits left.


cdef inline int mrv(Csp* csp) except -1 nogil:
    """Returns an Outcome. If it is SOLVED, `csp.grid` holds the solution."""
    cdef Domains domains
    if not check_givens(csp, &domains):
        return UNSOLVABLE
    return mrv_from(csp, &domains)


cdef inline int most_constrained(const Csp* csp, const Domains* domains) noexcept nogil:
    """The open cell with the smallest domain, the first in reading order on a tie; NO_CELL if none is open.
    """
    cdef int cell, best = NO_CELL, fewest = DIGITS + 1
    for cell in range(cells_in(&csp.grid)):
        if is_open(csp, cell) and size_of(domains.of[cell]) < fewest:
            best, fewest = cell, size_of(domains.of[cell])
    return best


cdef inline int mrv_from(Csp* csp, const Domains* domains) except -1 nogil:
    cdef int outcome, cell = most_constrained(csp, domains)
    if cell == NO_CELL:
        return SOLVED
    cdef Domains pruned
    cdef uint32_t digits = domains.of[cell]
    while digits:
        if not assign(csp, cell, pop_lowest(&digits)):
            return OUT_OF_NODES
        pruned = domains[0]
        if check_forward(csp, &pruned, cell):
            outcome = mrv_from(csp, &pruned)
            if outcome != UNSOLVABLE:
                return outcome
        unassign(csp, cell)
    return UNSOLVABLE
