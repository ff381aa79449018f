# The least form of any board: the image whose text comes first. A blank is less than a digit.
#
# The form is built row by row, together with every partial image that gives those rows. An image has chosen
# its rows so far and the order of its stacks, but not the whole order of its columns:
#
# - Columns that have looked alike so far form a *class*, whose order is left open.
# - A digit gets the next label where it is first seen. If that is in a class, the label is *pending*: it is
#   that of whichever position its column ends up in. When the digit turns up again, the column takes the
#   first position of its class, since that gives the least label.
#
# So the search only branches where several columns give the same label at once.

cimport cython
from libc.limits cimport INT_MAX
from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.stdlib cimport free, realloc
from libc.string cimport memcpy, memset

from gridmill_kernels.core.bits cimport at_most_one, bit, first_bits, lowest, pop_lowest, size_of
from gridmill_kernels.sudoku.shape cimport BLANK, MAX_BOX, MAX_CELLS, MAX_SIDE, Shape

import math


cdef enum:
    # Labels count from 1, and a blank has 0. In place of a label:
    UNSEEN = 0x40
    PENDING = 0x80  # plus the row in which the digit was seen
    MOST_IMAGES = 1 << 19
    MOST_STEPS = 100_000_000  # a few seconds
    TICKS_PER_STEP = 45


class TooSymmetricError(ValueError):
    """A board has so many images that begin alike that its least form cannot be found."""


cdef struct Image:
    uint8_t classes[MAX_SIDE]  # at the first position of each: a bitset of its columns within their stack
    uint8_t labels[BLANK + 1]  # by digit
    uint8_t homes[MAX_SIDE]  # of a pending digit: 8 times its stack's position, plus its column in the stack
    uint8_t rows[MAX_SIDE]
    uint8_t stacks[MAX_BOX]
    uint8_t transposed, next_label
    uint32_t used_rows
    uint32_t next_rows  # those that can follow, and put their first clue as late as any
    int lead  # the number of cells from that clue on


cdef struct Images:
    Image* items
    int count, capacity


@cython.final
cdef class LeastForm:
    cdef const Shape* shape
    cdef int side, box_width, row_count, orientations
    cdef uint8_t cells[2][MAX_CELLS]  # as they are, and transposed
    cdef uint8_t clues[2][MAX_SIDE][MAX_BOX]  # by orientation, row and stack: a bitset of the columns
    cdef uint32_t used_digits
    cdef bint has_repeats  # of a digit in a line, which rules out pending labels
    # Empty lines and chutes can change places, so they are only taken in order. These have the ones before.
    cdef uint32_t earlier_rows[2][MAX_SIDE]
    cdef uint32_t earlier_stacks[2][MAX_BOX]
    cdef uint8_t least[MAX_SIDE][MAX_SIDE]  # in labels
    cdef int row, known  # the row that is being built, and how many of its cells `least` has
    cdef bint has_improved
    cdef Images images, extended
    cdef int64_t steps

    def __dealloc__(self):
        free(self.images.items)
        free(self.extended.items)

    cdef void load(self, const Shape* shape, const uint8_t* digits, int rows, bint keeps_all) noexcept nogil:
        """Takes the first `rows` rows, which are whole bands. With `keeps_all`, no image is left out."""
        cdef uint32_t[MAX_SIDE] in_columns, rows_of
        cdef uint32_t in_row, columns, digit, repeats = 0
        cdef int row, column, turn, side = shape.side
        cdef const uint8_t* cells = digits
        self.shape, self.side, self.box_width, self.row_count = shape, side, shape.width, rows
        self.orientations = 2 if shape.height == shape.width and rows == side else 1
        self.steps = self.used_digits = 0
        memcpy(self.cells[0], digits, rows * side)
        memset(rows_of, 0, sizeof(rows_of))
        memset(in_columns, 0, sizeof(in_columns))
        for row in range(rows):
            in_row = columns = 0
            for column in range(side):
                self.cells[1][column * side + row] = cells[column]
                digit = bit(cells[column]) & shape.all_digits
                repeats |= digit & (in_row | in_columns[column])
                in_row |= digit
                in_columns[column] |= digit
                columns |= (digit != 0) << column
                rows_of[column] |= (digit != 0) << row
            self.set_clues(self.clues[0][row], columns)
            self.used_digits |= in_row
            cells += side
        for column in range(side):
            self.set_clues(self.clues[1][column], rows_of[column])
        self.has_repeats = repeats != 0
        memset(self.earlier_rows, 0, sizeof(self.earlier_rows))
        memset(self.earlier_stacks, 0, sizeof(self.earlier_stacks))
        for turn in range(0 if keeps_all else self.orientations):
            self.order_empty_lines(turn)

    cdef inline void set_clues(self, uint8_t* by_stack, uint32_t columns) noexcept nogil:
        cdef int stack, width = self.box_width
        for stack in range(MAX_BOX):
            by_stack[stack] = columns >> stack * width & first_bits(width)

    cdef void order_empty_lines(self, int turn) noexcept nogil:
        cdef uint32_t empty_rows = 0, in_empty_bands = 0, empty_stacks = first_bits(self.shape.height)
        cdef uint32_t used, own
        cdef int row, stack, band
        for row in range(self.row_count):
            used = 0
            for stack in range(self.shape.height):
                used |= (self.clues[turn][row][stack] != 0) << stack
            empty_rows |= (used == 0) << row
            empty_stacks &= ~used
        for band in range(self.row_count // self.shape.height if empty_rows else 0):
            own = empty_rows & self.shape.band_rows[band]
            used = in_empty_bands if own == self.shape.band_rows[band] else 0
            in_empty_bands |= own if own == self.shape.band_rows[band] else 0
            while own:
                row = pop_lowest(&own)
                self.earlier_rows[turn][row] = used
                used |= bit(row)
        used = 0
        while empty_stacks:
            stack = pop_lowest(&empty_stacks)
            self.earlier_stacks[turn][stack] = used
            used |= bit(stack)

    cdef int find(self, bint stops_if_less) except -1 nogil:
        """Builds `least`, and leaves the images that give it. If asked, it returns False instead as soon as
        an image is less than the board itself.
        """
        cdef Image image
        cdef uint32_t rows
        cdef int index, row, fewest
        self.begin_images()
        for self.row in range(self.row_count):
            self.known, self.has_improved, self.extended.count = 0, False, 0
            if stops_if_less:
                self.known = self.side
                for index in range(self.side):
                    self.least[self.row][index] = self.cells[0][self.row * self.side + index] + 1
            fewest = INT_MAX
            for index in range(self.images.count):
                fewest = min(fewest, self.choose_rows(&self.images.items[index]))
            for index in range(self.images.count):
                rows = self.images.items[index].next_rows if self.images.items[index].lead == fewest else 0
                while rows:
                    image, row = self.images.items[index], pop_lowest(&rows)
                    image.rows[self.row] = row
                    image.used_rows |= bit(row)
                    self.extend(&image, self.cells[image.transposed] + row * self.side, 0)
                    if stops_if_less and self.has_improved:
                        return False
            self.images, self.extended = self.extended, self.images
        return True

    cdef inline int choose_rows(self, Image* image) noexcept nogil:
        """Sets `next_rows` and `lead`, and returns that. It is a quick test that most rows fail."""
        cdef uint32_t rows = self.allowed_rows(image)
        cdef int row, lead
        image.next_rows, image.lead = 0, INT_MAX
        while rows:
            row = pop_lowest(&rows)
            lead = self.side - self.first_clue(image, self.clues[image.transposed][row])
            image.next_rows = (image.next_rows if lead >= image.lead else 0) | (lead <= image.lead) << row
            image.lead = min(image.lead, lead)
        return image.lead

    cdef inline int first_clue(self, const Image* image, const uint8_t* clues) noexcept nogil:
        """The latest position that a row's first clue can take."""
        cdef uint32_t members
        cdef int stack, position
        for stack in range(self.shape.height):
            if clues[image.stacks[stack]]:
                position = stack * self.box_width
                while not image.classes[position] & clues[image.stacks[stack]]:
                    position += 1
                members = image.classes[position]
                return position + size_of(members & ~clues[image.stacks[stack]])
        return self.side

    cdef inline uint32_t allowed_rows(self, const Image* image) noexcept nogil:
        if self.row == 0:
            return bit(image.rows[0])
        cdef uint32_t rows = first_bits(self.row_count), allowed = 0
        cdef int row
        if self.shape.places[self.row * self.side].slot:
            rows = self.shape.band_rows[self.shape.places[image.rows[self.row - 1] * self.side].band]
        rows &= ~image.used_rows
        while rows:
            row = pop_lowest(&rows)
            allowed |= (self.earlier_rows[image.transposed][row] & ~image.used_rows == 0) << row
        return allowed

    cdef int begin_images(self) except -1 nogil:
        """One for each row that has the emptiest stacks, and each way to put those first."""
        cdef int emptiness[2][MAX_SIDE]
        cdef int turn, row, stack, most = 0
        cdef Image image
        memset(&image, 0, sizeof(Image))
        memset(image.labels, UNSEEN, MAX_SIDE)
        image.next_label, self.extended.count = 1, 0
        for stack in range(self.shape.height):
            image.classes[stack * self.box_width] = first_bits(self.box_width)
        for turn in range(self.orientations):
            for row in range(self.row_count):
                emptiness[turn][row] = 0
                for stack in range(0 if self.has_repeats else self.shape.height):
                    emptiness[turn][row] += 1 << 3 * (MAX_BOX - size_of(self.clues[turn][row][stack]))
                most = max(most, emptiness[turn][row])
        for turn in range(self.orientations):
            for row in range(self.row_count - 1, -1, -1):  # a catalogue's newest rows fail soonest
                if emptiness[turn][row] == most and not self.earlier_rows[turn][row]:
                    image.transposed, image.rows[0] = turn, row
                    self.order_stacks(&image, 0)
        self.images, self.extended = self.extended, self.images
        return 0

    cdef int order_stacks(self, Image* image, uint32_t used) except -1 nogil:
        cdef const uint8_t* clues = self.clues[image.transposed][image.rows[0]]
        cdef const uint32_t* earlier = self.earlier_stacks[image.transposed]
        cdef int stack, fewest = MAX_BOX
        if size_of(used) == self.shape.height:
            return self.keep(image)
        for stack in range(self.shape.height):
            fewest = fewest if used & bit(stack) else min(fewest, size_of(clues[stack]))
        for stack in range(self.shape.height):
            if size_of(clues[stack]) == fewest and not (used & bit(stack) or earlier[stack] & ~used):
                image.stacks[size_of(used)] = stack
                self.order_stacks(image, used | bit(stack))
        return 0

    cdef int extend(self, Image* image, const uint8_t* row, int position) except -1 nogil:
        """Places the rest of a row in each way that is no greater than `least`, and keeps those images."""
        cdef const uint8_t* cells
        cdef uint32_t members, blank, unseen, rest
        cdef int column, label, stack
        self.steps += 1
        if self.steps > MOST_STEPS:
            self.give_up()
        while position < self.side:
            stack, members = self.shape.places[position].stack, image.classes[position]
            cells = row + image.stacks[stack] * self.box_width
            if at_most_one(members):
                label = image.labels[cells[lowest(members)]]
                if label >= PENDING:
                    label = self.settle_label(image, cells[lowest(members)])
                unseen = label == UNSEEN  # without a branch, which no CPU could predict
                label += unseen * (image.next_label - UNSEEN)
                image.labels[cells[lowest(members)]] = label
                image.next_label += unseen
                if not self.offer(position, label):
                    return 0
                position += 1
                continue
            blank, unseen, rest = 0, 0, members
            while rest:
                column = pop_lowest(&rest)
                blank |= (cells[column] == BLANK) << column
                unseen |= (image.labels[cells[column]] == UNSEEN) << column
            if not (blank or (unseen == members and not self.has_repeats)):
                self.branch(image, row, position, self.least_columns(image, cells, position))
                continue
            rest = blank or members
            put_first(image, position, rest)
            while rest:
                column, label = pop_lowest(&rest), 0
                if not blank:
                    image.labels[cells[column]] = PENDING + self.row
                    image.homes[cells[column]] = 8 * stack + column
                    label = image.next_label
                    image.next_label += 1
                if not self.offer(position, label):
                    return 0
                position += 1
        return self.keep(image)

    cdef inline int branch(
        self, Image* image, const uint8_t* row, int position, uint32_t columns
    ) except -1 nogil:
        """Puts each of the columns first in its class: the last in `image`, and the others in copies."""
        cdef Image copy
        while not at_most_one(columns):
            copy = image[0]
            put_first(&copy, position, bit(pop_lowest(&columns)))
            self.extend(&copy, row, position)
        put_first(image, position, columns)
        return 0

    cdef inline uint32_t least_columns(
        self, const Image* image, const uint8_t* cells, int position
    ) noexcept nogil:
        """The members of a class that would give the least label at its first position."""
        cdef uint32_t members = image.classes[position], columns = 0
        cdef int column, label, home, least = PENDING
        while members:
            column = pop_lowest(&members)
            label = image.labels[cells[column]]
            if label >= PENDING:
                home = self.class_at_home(image, cells[column])
                label = self.least[label - PENDING][home + (home == position)]
            columns = bit(column) if label < least else columns | (label == least) << column
            least = min(least, label)
        return columns

    cdef inline int class_at_home(self, const Image* image, uint8_t digit) noexcept nogil:
        """The position of the class that has the column in which a pending digit was seen."""
        cdef int position = (image.homes[digit] >> 3) * self.box_width
        while not image.classes[position] & bit(image.homes[digit] & 7):
            position += 1
        return position

    cdef inline int settle_label(self, Image* image, uint8_t digit) noexcept nogil:
        """The least label that a pending digit can get."""
        cdef int home = self.class_at_home(image, digit)
        put_first(image, home, bit(image.homes[digit] & 7))
        return self.least[image.labels[digit] - PENDING][home]

    cdef inline bint offer(self, int position, int label) noexcept nogil:
        """False if the label is greater than the least so far. If it is less, the other images go."""
        cdef uint8_t* least = &self.least[self.row][position]
        if position < self.known and label >= least[0]:
            return label == least[0]
        least[0], self.known, self.extended.count, self.has_improved = label, position + 1, 0, True
        return True

    cdef inline int keep(self, const Image* image) except -1 nogil:
        if self.extended.count == self.extended.capacity:
            self.grow()
        self.extended.items[self.extended.count] = image[0]
        self.extended.count += 1
        return 0

    cdef int grow(self) except -1 nogil:
        cdef int capacity = max(2 * self.extended.capacity, 256)
        if capacity > MOST_IMAGES:
            self.give_up()
        cdef void* items = realloc(self.extended.items, capacity * sizeof(Image))
        if items == NULL:
            with gil:
                raise MemoryError
        self.extended.items, self.extended.capacity = <Image*>items, capacity
        return 0

    cdef int give_up(self) except -1 nogil:
        with gil:
            raise TooSymmetricError

    cdef void write(self, uint8_t* digits) noexcept nogil:
        cdef int row, column, side = self.side
        for row in range(side):
            for column in range(side):
                digits[row * side + column] = (self.least[row][column] - 1) & BLANK

    cdef object automorphisms(self):
        """After `find`: the images, times the orders of all that can change places in each."""
        cdef const Image* image = self.images.items
        cdef const uint32_t* earlier_rows = self.earlier_rows[image.transposed]
        cdef int index, band, height = self.shape.height
        count = self.images.count
        if size_of(self.used_digits) + 1 < self.side:
            count *= math.factorial(self.side - size_of(self.used_digits))
        for index in range(self.side):
            if not at_most_one(image.classes[index]):
                count *= math.factorial(size_of(image.classes[index]))
            if earlier_rows[index]:
                band = index // height
                count *= 1 + size_of(earlier_rows[index] & self.shape.band_rows[band])
                count *= 1 + size_of(earlier_rows[index]) // height if index % height == 0 else 1
        for index in range(height):
            count *= 1 + size_of(self.earlier_stacks[image.transposed][index])
        return count

    cdef int split_classes(self) except -1 nogil:
        """After `find`: replaces each image by one for each order of its classes."""
        cdef Image image
        cdef uint32_t members
        cdef int position, index
        for position in range(self.side):
            self.extended.count = 0
            for index in range(self.images.count):
                members = self.images.items[index].classes[position]
                while members:
                    image = self.images.items[index]
                    put_first(&image, position, bit(pop_lowest(&members)))
                    self.keep(&image)
            self.images, self.extended = self.extended, self.images
        return 0


cdef inline void put_first(Image* image, int position, uint32_t columns) noexcept nogil:
    """Splits the class at a position into these of its columns and the others."""
    cdef uint32_t others = image.classes[position] & ~columns
    image.classes[position] = columns
    if others:
        image.classes[position + size_of(columns)] = others
