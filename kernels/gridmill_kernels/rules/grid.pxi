# A grid's shape and symbols, and its text.

cimport cython
from libc.stdint cimport int64_t, uint8_t

from gridmill_kernels.rules.domains cimport MAX_CELLS, MAX_VALUES


cpdef enum:
    MAX_TWO_VALUED_CELLS = 10_000
    MAX_LABELS = 32


cdef enum:
    UNGIVEN = 254  # in place of a value: an open cell
    WALL = 255  # a cell that takes no value


@cython.final
cdef class Geometry:
    """`box` is part of a puzzle's identity. `has_slashes` says whether / stands between the rows.

    A *label* is a clue that is printed in a cell, and is not its value: one more than its index in `labels`,
    or 0 for none. Such a cell may be a wall. If labels are kept, a solution shows them in place of a 0.
    """

    cdef int height, width, cells
    cdef int values, first_value
    cdef int box_height, box_width
    cdef bint has_slashes
    cdef int length  # of the grid's text
    cdef uint8_t symbols[MAX_VALUES]
    cdef uint8_t[256] value_of, label_of
    cdef uint8_t labels[MAX_LABELS + 1]
    cdef int label_count
    cdef bint keeps_labels

    def __cinit__(
        self, int height, int width, bytes symbols not None, int first_value, box, bint has_slashes,
        bytes labels not None=b"", bint labels_are_walls=False, bint keeps_labels=False,
    ):
        cdef int most_cells = MAX_TWO_VALUED_CELLS if len(symbols) == 2 else MAX_CELLS
        if not (height > 0 and 0 < width <= most_cells // height and 1 < len(symbols) <= MAX_VALUES):
            raise ValueError(f"a grid has up to {most_cells} cells, and 2 to {MAX_VALUES} symbols")
        if len(labels) > MAX_LABELS:
            raise ValueError(f"a grid has up to {MAX_LABELS} symbols for the clues in its cells")
        self.height, self.width, self.cells = height, width, height * width
        self.values, self.first_value = len(symbols), first_value
        self.box_height, self.box_width = box or (0, 0)
        self.has_slashes, self.length = has_slashes, self.cells + has_slashes * (height - 1)
        self.value_of[:] = [WALL] * 256
        for value, symbol in enumerate(symbols):
            self.symbols[value], self.value_of[symbol] = symbol, value
        self.value_of[c"."] = UNGIVEN
        self.label_count, self.keeps_labels = len(labels), keeps_labels
        for label, symbol in enumerate(labels, 1):
            self.labels[label], self.label_of[symbol] = symbol, label
            self.value_of[symbol] = WALL if labels_are_walls else UNGIVEN

    cdef int read(self, bytes text, uint8_t* givens, uint8_t* labels) except -1:
        """Reads the grid at the start of a puzzle's text."""
        cdef const uint8_t* symbols = text
        cdef uint8_t symbol
        cdef int cell
        if len(text) < self.length:
            raise ValueError("the text is shorter than its grid")
        for cell in range(self.cells):
            symbol = symbols[cell + self.has_slashes * (cell // self.width)]
            givens[cell], labels[cell] = self.value_of[symbol], self.label_of[symbol]
        return 0

    cdef void write_solution(
        self, const uint8_t* solution, const uint8_t* givens, const uint8_t* labels, uint8_t* text
    ) noexcept nogil:
        cdef uint8_t values[MAX_TWO_VALUED_CELLS]
        cdef int cell
        for cell in range(self.cells):
            values[cell] = WALL if givens[cell] == WALL else solution[cell]
        self.write(values, labels if self.keeps_labels else NULL, text)

    cdef void write(self, const uint8_t* values, const uint8_t* labels, uint8_t* text) noexcept nogil:
        cdef int row, cell
        cdef uint8_t value
        for row in range(self.height):
            if row and self.has_slashes:
                text[0] = c"/"
                text += 1
            for cell in range(row * self.width, (row + 1) * self.width):
                value = values[cell]
                text[0] = c"." if value == UNGIVEN else c"#" if value == WALL else self.symbols[value]
                if labels != NULL and labels[cell] and not 0 < value < UNGIVEN:
                    text[0] = self.labels[labels[cell]]
                text += 1

    cdef inline int cell_at(self, int position) noexcept nogil:
        """The cell at a position of the grid's text."""
        return position - self.has_slashes * (position // (self.width + 1))

    cdef inline int only(self, uint8_t symbol) noexcept nogil:
        """The domain of a cell that has this symbol in a solution."""
        cdef int value, domain = 0
        for value in range(self.values):
            domain |= (self.symbols[value] == symbol) << value
        return domain

    cdef inline bint has_symbol_for(self, int64_t number) noexcept nogil:
        return self.first_value <= number < self.first_value + self.values

    cdef inline int neighbour(self, int cell, int down, int right) noexcept nogil:
        """The cell so many rows down and columns to the right, or -1 if that is off the grid."""
        cdef int row = cell // self.width + down, column = cell % self.width + right
        return row * self.width + column if 0 <= row < self.height and 0 <= column < self.width else -1
