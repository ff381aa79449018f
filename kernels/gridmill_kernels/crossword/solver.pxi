# A good fill of each grid in a column, by the filler.

from libc.stdint cimport int64_t

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.findings cimport EXHAUSTED, GAVE_UP, INVALID, OPEN, Ending, Findings
from gridmill_kernels.core.random cimport stream_of
from gridmill_kernels.crossword.consistency cimport Network, pose, set_up, write_fill
from gridmill_kernels.crossword.filler cimport SCORE, Filler, equip, find_fills, polish
from gridmill_kernels.crossword.tries cimport is_walkable


# The filler finds fills, but its restarts make it slow to prove that there is none. After this much work it
# leaves the grid to the driver, which can share it between workers, and walks a small one much faster.
cdef int64_t SMALL_GRID_TICKS = 500_000_000
cdef int64_t LARGE_GRID_TICKS = 30_000_000_000


def fill_each(
    Lexicon lexicon not None, Findings findings not None, Arena arena not None, *, bint allow_repeats,
    int64_t budget, int64_t max_nodes,
):
    """Look for two fills of each open puzzle, and return how many puzzles the budget reached.

    The first fill has as high a score as a short search finds. A very hard puzzle is left open.
    """
    cdef Network network
    cdef Py_ssize_t index = 0
    cdef size_t mark = arena.used
    network.shelves, network.allow_repeats, network.ticks = lexicon.shelves, allow_repeats, 0
    with nogil:
        while index < findings.puzzles.count and network.ticks <= budget:
            if findings.ending_of[index] == OPEN:
                findings.ending_of[index] = fill_one(&network, findings, index, arena, max_nodes)
                arena.release(mark)
            index += 1
    return index


cdef int fill_one(
    Network* network, Findings findings, Py_ssize_t index, Arena arena, int64_t max_nodes
) except -1 nogil:
    cdef Filler filler
    if not pose(network, findings.puzzles.text(index), findings.puzzles.length(index)):
        return INVALID
    cdef void* root = arena.take(network.state_size)
    if root == NULL:
        return GAVE_UP
    if not set_up(network, root):
        return EXHAUSTED
    if not equip(&filler, network, root, arena):
        return GAVE_UP

    cdef int64_t max_ticks = SMALL_GRID_TICKS if is_walkable(network, root) else LARGE_GRID_TICKS
    cdef Ending ending = <Ending>find_fills(&filler, stream_of(0, 0), SCORE, 2, max_nodes, max_ticks)
    if ending == OPEN and filler.nodes < max_nodes:
        return OPEN
    findings.nodes_of[index] = filler.nodes
    if ending == OPEN or ending == GAVE_UP:
        return GAVE_UP
    findings.solutions_of[index] = filler.found
    if filler.found > 1:
        polish(&filler)
    if filler.found:
        write_fill(network, &filler.fills[0], findings.first_solution(index, network.grid.length))
    return ending
