# What the three textbook searches have in common: the grid so far, its constraints, and the tally.
#
# The variables are the open cells. The constraints are "differ", between two *peers* (cells that share a row
# or touch), and one on each column's sum. A *check* tests one digit for one cell against one constraint.

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t

from gridmill_kernels.core.bits cimport bit, pop_lowest, size_of
from gridmill_kernels.core.signals cimport check_signals
from gridmill_kernels.tenner.puzzle cimport (
    ALL_DIGITS, BLANK, COLUMNS, DIGITS, HIGHEST, MAX_CELLS, NO_CELL, Puzzle, cells_in,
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


cdef struct Trial:
    Puzzle grid  # the givens, and the assignments that stand
    Peers peers[MAX_CELLS]
    int rest[COLUMNS]  # what each column's sum still lacks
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


cdef inline void begin_trial(Trial* trial, const Puzzle* puzzle, int64_t max_assignments) noexcept nogil:
    cdef int cell, column
    trial.grid = puzzle[0]
    trial.assignments = trial.checks = 0
    trial.max_assignments = max_assignments
    for column in range(COLUMNS):
        trial.rest[column], trial.open_cells[column] = puzzle.sums[column], puzzle.rows
    for cell in range(cells_in(puzzle)):
        find_peers(&trial.peers[cell], cell, puzzle.rows)
        if puzzle.digits[cell] != BLANK:
            put(trial, cell, puzzle.digits[cell])


cdef inline bint is_open(const Trial* trial, int cell) noexcept nogil:
    return trial.grid.digits[cell] == BLANK


cdef inline int first_open(const Trial* trial, int cell) noexcept nogil:
    """The first open cell from this one on, in reading order; the number of cells if there is none."""
    while cell < cells_in(&trial.grid) and not is_open(trial, cell):
        cell += 1
    return cell


cdef inline bint can_make(int rest, int open_cells) noexcept nogil:
    return 0 <= rest <= HIGHEST * open_cells


cdef inline bint sum_allows(Trial* trial, int cell, int digit) noexcept nogil:
    """One check: whether digits from 0 to 9 in the column's other open cells could still make its sum."""
    trial.checks += 1
    return can_make(trial.rest[cell % COLUMNS] - digit, trial.open_cells[cell % COLUMNS] - 1)


cdef inline void put(Trial* trial, int cell, int digit) noexcept nogil:
    trial.grid.digits[cell] = digit
    trial.rest[cell % COLUMNS] -= digit
    trial.open_cells[cell % COLUMNS] -= 1


cdef inline int assign(Trial* trial, int cell, int digit) except -1 nogil:
    """One assignment. False, with nothing done, if the search has had all that it may make."""
    if trial.assignments == trial.max_assignments:
        return False
    trial.assignments += 1
    check_signals(&trial.unchecked_ticks, TICKS_PER_CHECK * MAX_PEERS)
    put(trial, cell, digit)
    return True


cdef inline void unassign(Trial* trial, int cell) noexcept nogil:
    trial.rest[cell % COLUMNS] += trial.grid.digits[cell]
    trial.open_cells[cell % COLUMNS] += 1
    trial.grid.digits[cell] = BLANK


# Chronological backtracking: cells in reading order, digits from 0, each checked against the grid so far.


cdef inline int backtrack(Trial* trial) except -1 nogil:
    """an Outcome; if SOLVED, the trial holds the solution"""
    return backtrack_from(trial, first_open(trial, 0))


cdef inline int backtrack_from(Trial* trial, int cell) except -1 nogil:
    cdef int digit, outcome
    if cell == cells_in(&trial.grid):
        return SOLVED
    for digit in range(DIGITS):
        if is_consistent(trial, cell, digit):
            if not assign(trial, cell, digit):
                return OUT_OF_NODES
            outcome = backtrack_from(trial, first_open(trial, cell))
            if outcome != UNSOLVABLE:
                return outcome
            unassign(trial, cell)
    return UNSOLVABLE


cdef inline bint is_consistent(Trial* trial, int cell, int digit) noexcept nogil:
    """Checks the digit against each filled peer and then the column's sum, until one refuses it."""
    cdef const Peers* peers = &trial.peers[cell]
    cdef int index, peer
    for index in range(peers.count):
        peer = peers.cells[index]
        if not is_open(trial, peer):
            trial.checks += 1
            if trial.grid.digits[peer] == digit:
                return False
    return sum_allows(trial, cell, digit)


# The look-ahead that `forward` and `mrv` share: the digits that each open cell may still take.


cdef struct Domains:
    uint16_t of[MAX_CELLS]


cdef inline bint prune_peers(Trial* trial, Domains* domains, int cell) noexcept nogil:
    """Takes a filled cell's digit from its open peers. False as soon as one has nothing left."""
    cdef const Peers* peers = &trial.peers[cell]
    cdef int index, peer
    for index in range(peers.count):
        peer = peers.cells[index]
        if is_open(trial, peer):
            trial.checks += 1
            domains.of[peer] &= ~bit(trial.grid.digits[cell])
            if domains.of[peer] == 0:
                return False
    return True


cdef inline bint prune_column(Trial* trial, Domains* domains, int column) noexcept nogil:
    """Takes from a column's open cells the digits that its sum refuses. False as soon as one has none."""
    cdef uint32_t unchecked
    cdef int row, cell, digit
    for row in range(trial.grid.rows):
        cell = row * COLUMNS + column
        if is_open(trial, cell):
            unchecked = domains.of[cell]
            while unchecked:
                digit = pop_lowest(&unchecked)
                if not sum_allows(trial, cell, digit):
                    domains.of[cell] &= ~bit(digit)
            if domains.of[cell] == 0:
                return False
    return True


cdef inline bint check_forward(Trial* trial, Domains* domains, int cell) noexcept nogil:
    """Prunes after an assignment. What is left with one digit is not followed up: that is propagation."""
    return prune_peers(trial, domains, cell) and prune_column(trial, domains, cell % COLUMNS)


cdef inline bint check_givens(Trial* trial, Domains* domains) noexcept nogil:
    """The first domains: all that the givens and the sums allow. False if one is empty."""
    cdef int cell, column
    for cell in range(cells_in(&trial.grid)):
        domains.of[cell] = ALL_DIGITS
    for cell in range(cells_in(&trial.grid)):
        if not is_open(trial, cell) and not prune_peers(trial, domains, cell):
            return False
    for column in range(COLUMNS):
        if not prune_column(trial, domains, column):
            return False
    return True


# Forward checking: cells in reading order, and each assignment prunes the cells that it constrains.


cdef inline int forward(Trial* trial) except -1 nogil:
    """an Outcome; if SOLVED, the trial holds the solution"""
    cdef Domains domains
    if not check_givens(trial, &domains):
        return UNSOLVABLE
    return forward_from(trial, &domains, first_open(trial, 0))


cdef inline int forward_from(Trial* trial, const Domains* domains, int cell) except -1 nogil:
    if cell == cells_in(&trial.grid):
        return SOLVED
    cdef Domains pruned
    cdef uint32_t digits = domains.of[cell]
    cdef int outcome
    while digits:
        if not assign(trial, cell, pop_lowest(&digits)):
            return OUT_OF_NODES
        pruned = domains[0]
        if check_forward(trial, &pruned, cell):
            outcome = forward_from(trial, &pruned, first_open(trial, cell))
            if outcome != UNSOLVABLE:
                return outcome
        unassign(trial, cell)
    return UNSOLVABLE


# Forward checking with minimum remaining values: the next cell is the one with the fewest digits left.


cdef inline int mrv(Trial* trial) except -1 nogil:
    """an Outcome; if SOLVED, the trial holds the solution"""
    cdef Domains domains
    if not check_givens(trial, &domains):
        return UNSOLVABLE
    return mrv_from(trial, &domains)


cdef inline int most_constrained(const Trial* trial, const Domains* domains) noexcept nogil:
    """Ties go to the first in reading order. NO_CELL if none is open."""
    cdef int cell, best = NO_CELL, fewest = DIGITS + 1
    for cell in range(cells_in(&trial.grid)):
        if is_open(trial, cell) and size_of(domains.of[cell]) < fewest:
            best, fewest = cell, size_of(domains.of[cell])
    return best


cdef inline int mrv_from(Trial* trial, const Domains* domains) except -1 nogil:
    cdef int outcome, cell = most_constrained(trial, domains)
    if cell == NO_CELL:
        return SOLVED
    cdef Domains pruned
    cdef uint32_t digits = domains.of[cell]
    while digits:
        if not assign(trial, cell, pop_lowest(&digits)):
            return OUT_OF_NODES
        pruned = domains[0]
        if check_forward(trial, &pruned, cell):
            outcome = mrv_from(trial, &pruned)
            if outcome != UNSOLVABLE:
                return outcome
        unassign(trial, cell)
    return UNSOLVABLE
