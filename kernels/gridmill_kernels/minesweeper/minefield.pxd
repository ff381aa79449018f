# The hidden state of a game: where the mines are. It passes a Board only the numbers that a click reveals.

from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport add_member, pop_lowest, remove_member, size_of
from gridmill_kernels.core.random cimport Random, below
from gridmill_kernels.minesweeper.bitboards cimport cell_at, has, window
from gridmill_kernels.minesweeper.board cimport Board, Shape, nth_cell, show, take_bitboard


cdef enum:
    TICKS_PER_GAME_CELL = 80  # to lay out a cell, uncover it and apply the quick deductions around it


cdef struct Minefield:
    Shape shape
    int mine_count
    uint64_t* mines
    uint64_t* cells  # every cell of the board
    uint64_t* covered
    int covered_count
    int* to_show  # a stack of uncovered cells whose numbers are not yet shown


cdef inline bint take_minefield(Arena arena, Minefield* field, Shape shape, int mine_count) noexcept nogil:
    cdef int n
    field.shape = shape
    field.mine_count = mine_count
    field.mines = take_bitboard(arena, &shape, NULL)
    field.cells = take_bitboard(arena, &shape, NULL)
    field.covered = take_bitboard(arena, &shape, NULL)
    field.to_show = <int*>arena.take(shape.length * sizeof(int))
    if not (field.mines and field.cells and field.covered and field.to_show):
        return False
    for n in range(shape.height * shape.width):
        add_member(field.cells, nth_cell(&shape, n))
    return True


cdef inline int random_cell(const Minefield* field, Random* random) noexcept nogil:
    cdef int cell = below(random, field.shape.length)
    while not has(field.cells, cell):
        cell = below(random, field.shape.length)
    return cell


cdef inline int require_cell(const Shape* shape, int row, int column) except -1:
    if not (0 <= row < shape.height and 0 <= column < shape.width):
        raise ValueError("the first click is not on the board")
    return row * shape.stride + column


cdef inline bint mines_fit(const Minefield* field, int click, bint opens_zero) noexcept nogil:
    """Whether the mines fit outside the first click and, with `opens_zero`, its neighbours."""
    cdef int spared = size_of(window(field.cells, click, field.shape.stride, 1)) if opens_zero else 1
    cdef int room = field.shape.height * field.shape.width - spared
    return 0 <= field.mine_count <= room


cdef inline void lay_mines(Minefield* field, Random* random, int click, bint opens_zero) noexcept nogil:
    """Places the mines uniformly, avoiding the click and, with `opens_zero`, its neighbours.

    The caller must check `mines_fit` first.
    """
    cdef int cell, laid = 0
    cdef uint64_t spared = window(field.cells, click, field.shape.stride, 1) if opens_zero else 0
    cdef uint64_t* vacant = field.covered
    memset(field.mines, 0, field.shape.words * sizeof(uint64_t))
    memcpy(vacant, field.cells, field.shape.words * sizeof(uint64_t))
    remove_member(vacant, click)
    while spared:
        remove_member(vacant, cell_at(pop_lowest(&spared), click, field.shape.stride, 1))
    while laid < field.mine_count:
        cell = below(random, field.shape.length)
        if has(vacant, cell):
            remove_member(vacant, cell)
            add_member(field.mines, cell)
            laid += 1
    cover(field)


cdef inline void cover(Minefield* field) noexcept nogil:
    memcpy(field.covered, field.cells, field.shape.words * sizeof(uint64_t))
    field.covered_count = field.shape.height * field.shape.width


cdef inline int safe_left(const Minefield* field) noexcept nogil:
    return field.covered_count - field.mine_count


cdef inline int number_at(const Minefield* field, int cell) noexcept nogil:
    return size_of(window(field.mines, cell, field.shape.stride, 1))


cdef inline void uncover(Minefield* field, Board* view, int cell) noexcept nogil:
    """Reveals a safe cell on `view`, if it is still covered. A zero uncovers its neighbours too."""
    cdef int number, count = has(field.covered, cell)
    cdef uint64_t neighbours
    field.to_show[0] = cell
    remove_member(field.covered, cell)
    while count:
        count -= 1
        cell = field.to_show[count]
        number = number_at(field, cell)
        show(view, cell, number)
        field.covered_count -= 1
        neighbours = 0 if number else window(field.covered, cell, field.shape.stride, 1)
        while neighbours:
            field.to_show[count] = cell_at(pop_lowest(&neighbours), cell, field.shape.stride, 1)
            remove_member(field.covered, field.to_show[count])
            count += 1
