# Splits the remaining work of a paused search into two halves of similar size, for two workers.
#
# Cutting at the shallowest level with untried alternatives would do for a balanced tree, but splits very
# little off a lopsided one. So the work under each level is estimated with random probes.

from libc.stdint cimport int64_t

from gridmill_kernels.core.probing cimport TreeSize, probe
from gridmill_kernels.core.random cimport Random
from gridmill_kernels.core.search cimport Level, Search

cdef enum:
    MAX_POPULATION = 32  # probes per estimate
    BUDGET_PER_PROBE = 1 << 22
    PROBING_SHARE = 16  # probing may use about 1/16 of the work unit's budget
    MIN_PROBING_TICKS = 200_000  # allowed however small the budget is
    # Once the probing ticks are spent, only about this many more levels are probed, evenly spaced.
    SPARSE_LEVELS = 8


cdef struct Cut:
    int depth, alternative  # where the second half starts; a depth of -1 if nothing can be split off
    double first_ticks, second_ticks


cdef inline Level untried_at(Search search, int depth) noexcept nogil:
    """The level at `depth`, limited to the alternatives after the path where the search resumes."""
    cdef Level level = search.levels[depth]
    level.next += depth == search.depth
    return level


cdef inline double ticks_under(Search search, Level level, int64_t budget, Random* random) noexcept nogil:
    """The estimated work under a level's remaining alternatives."""
    cdef TreeSize size = TreeSize(0, 0, 0)
    cdef int population = min(max(budget // BUDGET_PER_PROBE, 1), <int>MAX_POPULATION)
    if level.next < level.end:
        probe(search.problem, search.arena, level, population, random, &size)
    return size.ticks


cdef inline Cut choose_cut(Search search, int64_t budget, double horizon) noexcept nogil:
    """The cut that halves the remaining work, or its first `horizon` ticks if a limit stops it there."""
    cdef Random random = Random(search.nodes)
    cdef size_t mark = search.arena.used
    cdef double* ticks = <double*>search.arena.take((search.depth + 1) * sizeof(double))
    cdef int64_t probing_end = search.problem.ticks + max(budget // PROBING_SHARE, <int64_t>MIN_PROBING_TICKS)
    cdef Level current = search.levels[search.depth]
    current.end = current.next + 1
    cdef double current_ticks = ticks_under(search, current, budget, &random), total = current_ticks
    cdef double ticks_each = 0  # per alternative of the last level probed; reused for skipped levels
    cdef int depth = search.depth + 1, shallowest = shallowest_open(search), stride = 1, skipped = 0
    cdef Cut cut = Cut(-1, 0, total, 0)
    cdef Level level
    # Go deepest first: if the problem sets `keeps_path`, a probe overwrites the states of deeper levels.
    while depth and total < horizon and ticks != NULL:
        depth -= 1
        level = untried_at(search, depth)
        skipped += 1
        if level.next < level.end and (skipped >= stride or depth == shallowest):
            ticks_each = ticks_under(
                search, level, budget if stride == 1 else budget // PROBING_SHARE, &random
            )
            ticks_each, skipped = ticks_each / (level.end - level.next), 0
            if stride == 1 and search.problem.ticks >= probing_end:
                stride = 2 + (depth - shallowest) // SPARSE_LEVELS
        ticks[depth] = ticks_each * (level.end - level.next)
        total += ticks[depth]
    if ticks != NULL:
        cut = nearest_to_half(search, ticks, depth, current_ticks, min(total, horizon))
    if cut.depth < 0 and shallowest <= search.depth:
        level = untried_at(search, shallowest)
        cut = Cut(shallowest, level.next + (level.end - level.next) // 2, total, total)
    search.arena.release(mark)
    return cut


cdef inline Cut nearest_to_half(
    Search search, const double* ticks, int shallowest, double passed, double total
) noexcept nogil:
    """The cut whose first half is nearest to `total` / 2. `passed` is the current alternative's work."""
    cdef Cut cut = Cut(-1, 0, total, 0)
    cdef Level level
    cdef int depth, untried, kept
    cdef double ticks_each, before
    for depth in range(search.depth, shallowest - 1, -1):
        level = untried_at(search, depth)
        untried = level.end - level.next
        if untried:
            ticks_each = max(ticks[depth], 1.0) / untried
            kept = <int>min(max((total / 2 - passed) / ticks_each + 0.5, 0.0), untried - 1.0)
            before = passed + kept * ticks_each
            if cut.depth < 0 or abs(before - total / 2) < abs(cut.first_ticks - total / 2):
                cut = Cut(depth, level.next + kept, before, max(total - before, ticks_each))
            passed += ticks_each * untried
    return cut


cdef inline int shallowest_open(Search search) noexcept nogil:
    """The shallowest depth with an untried alternative, or `search.depth + 1` if there is none."""
    cdef int depth
    for depth in range(search.depth + 1):
        if untried_at(search, depth).next < search.levels[depth].end:
            return depth
    return search.depth + 1
