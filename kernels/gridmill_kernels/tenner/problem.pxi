# The tuned Tenner Grid solver, as a Problem for the search driver.

from libc.stdint cimport int64_t, uint8_t, uint32_t

from gridmill_kernels.core.bits cimport bit, lowest, nth_lowest, size_of
from gridmill_kernels.core.random cimport Random
from gridmill_kernels.core.search cimport IN_START, Assumption, Choice, Problem
from gridmill_kernels.tenner.board cimport Board, board_size, cell_of, init_board, row_of
from gridmill_kernels.tenner.branching cimport pick_cell
from gridmill_kernels.tenner.puzzle cimport (
    COLUMNS, DIGITS, MAX_ROWS, NO_CELL, Puzzle, blanks_in, random_grid, sums_are_possible,
)
from gridmill_kernels.tenner.singles cimport (
    DEAD_END, NOTHING_NEW, SinglesStatus, find_singles, place_hidden_singles, rule_out_singles,
)
from gridmill_kernels.tenner.totals cimport MinTotals, find_min_totals, keep_reachable, reachable_ticks


cdef enum:
    SET_UP_TICKS_PER_ROW = 30
    SINGLES_TICKS_PER_ROW = 20

# The default order of digits comes from a fixed random grid; any well-mixed grid will do. Trying 0 first
# everywhere leaves all rows with the same digits for their last cells, and stalls on over a quarter of the
# empty 12-row puzzles.
cdef Puzzle default_guide
cdef Random fixed_stream = Random(0)
random_grid(&fixed_stream, MAX_ROWS, &default_guide)


cdef class TennerProblem(Problem):
    """Branches on the digits of one cell, with singles, pointing and reachable totals."""

    cdef Puzzle puzzle
    cdef MinTotals min_totals
    cdef Board singles
    cdef int64_t rounds  # propagation rounds so far; each applies every rule to the whole board

    # `set_puzzle` resets these two, and a caller may set them afterwards.
    cdef const uint8_t* guide  # a grid whose digits are tried first
    cdef int differing_cell  # a cell that must differ from the guide, or NO_CELL

    def __cinit__(self):
        self.assuming = IN_START

    cdef bint load(self, const uint8_t* text, int length) noexcept nogil:
        cdef Puzzle puzzle
        if not read_puzzle(text, length, &puzzle):
            return False
        self.set_puzzle(&puzzle)
        return True

    cdef void set_puzzle(self, const Puzzle* puzzle) noexcept nogil:
        self.puzzle = puzzle[0]
        find_min_totals(&self.min_totals, puzzle)
        self.state_size = board_size(puzzle.rows)
        self.max_depth = blanks_in(puzzle)
        self.width = grid_length(puzzle.rows)
        self.guide = default_guide.digits
        self.differing_cell = NO_CELL

    cdef bint start(self, void* state) noexcept nogil:
        cdef Board* board = <Board*>state
        cdef Assumption one
        self.ticks += SET_UP_TICKS_PER_ROW * self.puzzle.rows
        init_board(board, &self.puzzle)
        for one in self.assumptions[:self.assumption_count]:
            cell_of(board, one.position - one.position // (COLUMNS + 1))[0] &= bit(one.symbol - c"0")
        if self.differing_cell != NO_CELL:
            cell_of(board, self.differing_cell)[0] &= ~bit(self.guide[self.differing_cell])
        return sums_are_possible(&self.puzzle) and self.propagate(board)

    cdef int choose(self, const void* state, Choice* choice) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef int cell = pick_cell(board, self.puzzle.rows)
        if cell == NO_CELL:
            return 0
        choice.subject = cell
        choice.values = cell_of(board, cell)[0]
        choice.first = self.guide[cell]
        return size_of(choice.values)

    cdef bint commit(self, void* state, const Choice* choice, int alternative) noexcept nogil:
        """Tries the digits in cyclic order: from the guide's digit up to 9, then from 0."""
        cdef uint32_t from_first = (choice.values | choice.values << DIGITS) >> choice.first
        cdef int digit = (choice.first + nth_lowest(from_first, alternative)) % DIGITS
        cell_of(<Board*>state, choice.subject)[0] = bit(digit)
        return self.propagate(<Board*>state)

    cdef bint propagate(self, Board* board) noexcept nogil:
        """Applies the rules until a round settles no cell; False on a contradiction.

        Further rounds would cost more than they prune.
        """
        cdef int rows = self.puzzle.rows
        cdef SinglesStatus status = find_singles(board, rows, &self.singles)
        while status != DEAD_END:
            rule_out_singles(board, rows, &self.singles)
            keep_reachable(board, rows, &self.min_totals)
            place_hidden_singles(board, rows, pointing=True)
            self.rounds += 1
            self.ticks += SINGLES_TICKS_PER_ROW * rows + reachable_ticks(rows)
            status = find_singles(board, rows, &self.singles)
            if status == NOTHING_NEW:
                return True
        return False

    cdef void write(self, const void* state, uint8_t* text) noexcept nogil:
        cdef int row, column
        for row in range(self.puzzle.rows):
            if row > 0:
                text[0] = c"/"
                text += 1
            for column in range(COLUMNS):
                text[column] = c"0" + lowest(row_of(<const Board*>state, row)[column])
            text += COLUMNS
