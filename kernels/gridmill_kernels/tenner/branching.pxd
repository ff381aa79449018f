# Chooses the cell to branch on: the one with the fewest candidates. Ties go to the column with the fewest
# open cells, where the sum prunes soonest. That tie-break halves the nodes on 12 rows.
#
# Each cell gets a 16-bit rank, so that a vector minimum finds the best:
#
#     | candidates: 4 bits | open cells in its column: 4 bits | cell: 7 bits |

from libc.stdint cimport uint16_t
from libc.string cimport memset

from gridmill_kernels.tenner.board cimport SPAN, Board, row_of
from gridmill_kernels.tenner.puzzle cimport COLUMNS, NO_CELL


cdef enum:
    CELL_BITS = 7
    OPEN_BITS = 4
    WORST_RANK = 0xFFFF


cdef inline uint16_t size_in_lane(uint16_t members) noexcept nogil:
    """A population count that the compiler can do in every lane at once."""
    members -= members >> 1 & 0x5555
    members = (members & 0x3333) + (members >> 2 & 0x3333)
    members = (members + (members >> 4)) & 0x0F0F
    return (members + (members >> 8)) & 0x1F


cdef inline int pick_cell(const Board* board, int rows) noexcept nogil:
    """The best cell to branch on, or NO_CELL if no cell is open."""
    cdef uint16_t open_cells[SPAN]
    cdef uint16_t column_best[SPAN]
    cdef uint16_t size, rank, best = WORST_RANK
    cdef int row, lane
    memset(open_cells, 0, sizeof(open_cells))
    memset(column_best, 0xFF, sizeof(column_best))
    for row in range(rows):
        for lane in range(SPAN):
            size = size_in_lane(row_of(board, row)[lane])
            rank = size << (OPEN_BITS + CELL_BITS) | (row * COLUMNS + lane)
            rank |= -<uint16_t>(size <= 1)
            open_cells[lane] += size > 1
            column_best[lane] = min(column_best[lane], rank)
    for lane in range(SPAN):
        rank = column_best[lane] | open_cells[lane] << CELL_BITS
        best = min(best, rank)
    return NO_CELL if best == WORST_RANK else best & ((1 << CELL_BITS) - 1)
