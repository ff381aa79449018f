# The `solve` job: finds a high-scoring fill of each grid in a batch.

from libc.stdint cimport int64_t

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.findings cimport EXHAUSTED, GAVE_UP, INVALID, OPEN, Ending, Findings
from gridmill_kernels.core.random cimport stream_of
from gridmill_kernels.crossword.consistency cimport Network, init_root, load_grid, write_fill
from gridmill_kernels.crossword.filler cimport (
    BEST_SCORE, Filler, find_fills, improve_fill, init_filler, reset_filler,
)
from gridmill_kernels.crossword.large_search cimport LargeSearch, find_two_fills, init_large_search
from gridmill_kernels.crossword.tries cimport is_walkable


# A search with restarts runs on one worker. After this much work, the grid is left to the search driver,
# which can split it between workers, and whose trie walk is much faster on small grids.
cdef int64_t SMALL_GRID_TICKS = 500_000_000
cdef int64_t LARGE_GRID_TICKS = 30_000_000_000
cdef int MOST_MINI_SQUARES = 7 * 7  # a grid up to this size stays with the filler, so that its row stays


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
    lexicon.init_network(&network, allow_repeats)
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
    cdef Ending ending = <Ending>find_first_fills(&filler, network, root, arena, max_nodes)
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


cdef int find_first_fills(
    Filler* filler, Network* network, const void* root, Arena arena, int64_t max_nodes
) except -1 nogil:
    """Looks for two fills, and returns an Ending. `filler` gets the nodes and the first fill."""
    cdef bint is_small = is_walkable(network, root)
    cdef int64_t max_ticks = SMALL_GRID_TICKS if is_small else LARGE_GRID_TICKS
    filler.nodes = 0
    if not is_small and network.grid.height * network.grid.width > MOST_MINI_SQUARES:
        return search_large_grid(filler, network, root, arena, max_nodes)
    if not init_filler(filler, network, root, arena):
        return GAVE_UP
    return find_fills(filler, stream_of(0, 0), BEST_SCORE, 2, max_nodes, max_ticks)


cdef int search_large_grid(
    Filler* filler, Network* network, const void* root, Arena arena, int64_t max_nodes
) except -1 nogil:
    """Runs the search for large grids, and leaves its result in `filler`, ready to be improved."""
    cdef LargeSearch search
    cdef size_t mark = arena.used
    if not init_large_search(&search, network, root, arena):
        return GAVE_UP
    cdef int ending = find_two_fills(&search, max_nodes, LARGE_GRID_TICKS)
    arena.release(mark)
    if not init_filler(filler, network, root, arena):
        return GAVE_UP
    reset_filler(filler, search.random)
    filler.nodes, filler.found = search.nodes, search.found
    if search.found:
        filler.fills[0] = search.fills[0]
    return ending
