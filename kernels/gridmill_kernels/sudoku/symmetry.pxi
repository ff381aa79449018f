# Gives Python random symmetries and permutations that depend only on a key.

from libc.stdint cimport uint8_t, uint16_t, uint64_t

from gridmill_kernels.core.random cimport Random, permutation, stream_of
from gridmill_kernels.sudoku.shape cimport MAX_CELLS, Shape
from gridmill_kernels.sudoku.symmetry cimport Symmetry, apply_symmetry, pick_symmetry


def random_image(bytes board not None, uint64_t key):
    """The board after a random symmetry. One `key` gives the same symmetry for all boards of a shape."""
    cdef uint8_t[MAX_CELLS] digits, image
    cdef uint8_t text[MAX_CELLS + 4]
    cdef const Shape* shape = read_board(board, len(board), digits)
    cdef Random random = stream_of(key, 0)
    cdef Symmetry symmetry
    if shape == NULL:
        raise ValueError("not a Sudoku board")
    pick_symmetry(shape, &random, &symmetry)
    apply_symmetry(shape, &symmetry, digits, image)
    write_board(shape, image, text)
    return text[:board_length(shape)].decode()


def random_order(int count, uint64_t key):
    """A permutation of range(count) that `key` determines. `count` is at most MAX_CELLS."""
    cdef uint16_t order[MAX_CELLS]
    cdef Random random = stream_of(key, 0)
    if not 0 <= count <= MAX_CELLS:
        raise ValueError(f"cannot order {count} things")
    permutation(&random, order, count)
    return [order[index] for index in range(count)]
