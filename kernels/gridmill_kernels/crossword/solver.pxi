# The `solve` job: finds a high-scoring fill of each grid in a batch, using the filler.

from libc.stdint cimport int64_t

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.findings cimport EXHAUSTED, GAVE_UP, INVALID, OPEN, Ending, Findings
from gridmill_kernels.core.random cimport stream_of
from gridmill_kernels.crossword.consistency cimport Network, init_root, load_grid, write_fill
from gridmill_kernels.crossword.filler cimport BEST_SCORE, Filler, find_fills, improve_fill, init_filler
from gridmill_kernels.crossword.tries cimport is_walkable


# The filler's restarts make it slow to prove that a grid has no fill. After this much work, the grid is left
# to the search driver, which can split it between workers, and whose trie walk is much faster on small grids.
cdef int64_t SMALL_GRID_TICKS = 500_000_000
cdef int64_t LARGE_GRID_TICKS = 30_000_000_000


def fill_each(
    Lexicon lexicon not None, Findings findings not None, Arena arena not None, *, bint allow_repeats,
    int64_t budget, int64_t max_nodes,
):
    """Look for two fills of each OPEN puzzle, and return how many puzzles were tried within the budget.

    The first fill has as high a score as a short search finds. A very hard puzzle is left OPEN.
    """
    cdef Network network
    cdef Py_ssize_t index = 0
    cdef size_t mark = arena.used
    network.tables, network.allow_repeats, network.ticks = lexicon.tables, allow_repeats, 0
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
    if not load_grid(network, findings.puzzles.text(index), findings.puzzles.length(index)):
        return INVALID
    cdef void* root = arena.take(network.state_size)
    if root == NULL:
        return GAVE_UP
    if not init_root(network, root):
        return EXHAUSTED
    if not init_filler(&filler, network, root, arena):
        return GAVE_UP

    cdef int64_t max_ticks = SMALL_GRID_TICKS if is_walkable(network, root) else LARGE_GRID_TICKS
    cdef Ending ending = <Ending>find_fills(&filler, stream_of(0, 0), BEST_SCORE, 2, max_nodes, max_ticks)
    findings.nodes_of[index] = filler.nodes
    if ending == OPEN and filler.nodes < max_nodes:
        return OPEN
    if ending == OPEN or ending == GAVE_UP:
        return GAVE_UP
    findings.solutions_of[index] = filler.found
    if filler.found > 1:
        improve_fill(&filler)
    if filler.found:
        write_fill(network, &filler.fills[0], findings.first_solution(index, network.grid.length))
    return ending
