# Sudoku for `enumerate`: the general search, which hands 9x9 boards with many solutions to the bands.

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport pop_lowest, size_of
from gridmill_kernels.core.search cimport Choice
from gridmill_kernels.sudoku.band_counter cimport count_terms
from gridmill_kernels.sudoku.band_lister cimport (
    BandLister, Term, deal_first, deal_second, fetch_term, new_lister, write_solution,
)
from gridmill_kernels.sudoku.board cimport MET, Board, board_size, demands_of, endgame_of, symbols_of
from gridmill_kernels.sudoku.chutes cimport Room
from gridmill_kernels.sudoku.endgame cimport Endgame
from gridmill_kernels.sudoku.frames cimport CELLS
from gridmill_kernels.sudoku.reduction cimport STACKS, Reduction, allow_candidates
from gridmill_kernels.sudoku.shape cimport BLANK, Shape
from gridmill_kernels.sudoku.splits cimport ready


cdef enum:
    # A fit to random boards gives them 2 ** (11 + surplus / 6) solutions, within a factor of two or so,
    # where the surplus is what the open cells have over four candidates each.
    LEAST_SURPLUS = 12
    LEAST_BLANKS = 36
    MOST_TERMS = 1 << 26  # which may all be 0
    ROOM_BYTES = 6 << 20
    LISTER_SET_UP_TICKS = 100_000
    STEP_TICKS = 12

cdef enum Stage:
    LEFTMOST  # never handed over, so that a board's first few solutions cost no tables
    SEARCHING
    HANDED_OVER
    FIRST_DEALT
    SECOND_DEALT
    IN_TERM
    SOLVED

# A state is a Header, and then the Board, which is of no more use once it is handed over.
cdef struct Header:
    Stage stage
    uint32_t solution  # of the term
    Term term


cdef class ListingProblem(SudokuProblem):
    cdef char* room  # NULL if no board of this tree is handed over
    cdef BandLister* lister

    cdef int prepare(self, Arena arena) except -1 nogil:
        cdef int cell, blanks = 0
        for cell in range(self.shape.cells):
            blanks += self.givens[cell] == BLANK
        self.state_size = sizeof(Header) + board_size(self.shape)
        self.max_depth = blanks + SOLVED - HANDED_OVER
        self.keeps_path = self.shape.cells == CELLS and blanks >= LEAST_BLANKS
        self.room = <char*>arena.take(ROOM_BYTES) if self.keeps_path else NULL
        return self.room != NULL or not self.keeps_path

    cdef bint start(self, void* state) noexcept nogil:
        cdef Header* header = <Header*>state
        header.stage = LEFTMOST
        return SudokuProblem.start(self, header + 1)

    cdef int choose(self, const void* state, Choice* choice) noexcept nogil:
        cdef const Header* header = <const Header*>state
        cdef int alternatives
        if header.stage <= SEARCHING:
            alternatives = SudokuProblem.choose(self, header + 1, choice)
            choice.size += sizeof(Header)
            return alternatives
        choice.size = sizeof(Header)
        if header.stage == SOLVED:
            return 0
        if header.stage == IN_TERM:  # under 2**31: MOST_TERMS needs givens, and one leaves a band 576 fills
            return header.term.counts[0] * header.term.counts[1] * header.term.counts[2]
        if header.stage == SECOND_DEALT:
            return self.lister.term_count
        return self.lister.counter.stacks[header.stage - HANDED_OVER].count

    cdef bint commit(self, void* state, const Choice* choice, int alternative) noexcept nogil:
        cdef Header* header = <Header*>state
        if header.stage <= SEARCHING:
            if alternative > 0:
                header.stage = SEARCHING
            return SudokuProblem.commit(self, header + 1, choice, alternative) and self.hand_over(header)
        self.ticks += STEP_TICKS
        header.stage = <Stage>(header.stage + 1)
        header.solution = alternative
        if header.stage == IN_TERM:
            self.ticks += fetch_term(self.lister, alternative, &header.term)
        elif header.stage == SECOND_DEALT:
            self.ticks += deal_second(self.lister, alternative)
            return self.lister.term_count > 0
        elif header.stage == FIRST_DEALT:
            self.ticks += deal_first(self.lister, alternative)
        return True

    cdef inline bint hand_over(self, Header* header) noexcept nogil:
        """Does so if it is likely to pay. False if that shows the board to have no solution."""
        cdef const Board* board = <const Board*>(header + 1)
        if self.room == NULL or header.stage == LEFTMOST or surplus_of(self.shape, board) < LEAST_SURPLUS:
            return True
        cdef uint8_t givens[CELLS]
        cdef Reduction whole
        settled_digits(self.shape, board, givens)
        whole.free_digits = 0
        allow_candidates(self.shape, givens, &whole)
        self.ticks += LISTER_SET_UP_TICKS
        cdef int64_t terms = count_terms(ready(&splits), &whole, STACKS)
        if 0 < terms <= MOST_TERMS:
            self.lister = new_lister(&splits, &whole, Room(self.room, ROOM_BYTES, 0))
            if self.lister != NULL:
                header.stage = HANDED_OVER
        return terms > 0

    cdef void write(self, const void* state, uint8_t* text) noexcept nogil:
        cdef const Header* header = <const Header*>state
        if header.stage == SOLVED:
            write_solution(&header.term, header.solution, text)
        else:
            SudokuProblem.write(self, header + 1, text)


cdef inline int surplus_of(const Shape* shape, const Board* board) noexcept nogil:
    cdef const Endgame* endgame = endgame_of(shape, board)
    cdef const uint32_t* candidates = demands_of(shape, board)
    cdef int index, surplus = 0
    if not board.in_endgame:
        for index in range(CELLS):
            surplus += 0 if candidates[index] == MET else size_of(candidates[index]) - 4
    elif size_of(endgame.open) >= LEAST_BLANKS:
        surplus = -4 * size_of(endgame.open)
        for index in range(9):
            surplus += size_of(endgame.places[index] & endgame.open)
    return surplus


cdef inline void settled_digits(const Shape* shape, const Board* board, uint8_t* digits) noexcept nogil:
    cdef const Endgame* endgame = endgame_of(shape, board)
    cdef uint64_t unsettled = endgame.open if board.in_endgame else 0
    cdef int cell
    for cell in range(CELLS):
        digits[cell] = symbols_of(board)[cell] - c"1"
        if not board.in_endgame and demands_of(shape, board)[cell] != MET:
            digits[cell] = BLANK
    while unsettled:
        digits[endgame.cells[pop_lowest(&unsettled)]] = BLANK
