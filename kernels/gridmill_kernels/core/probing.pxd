# Estimates the size of a search tree from random probes.
#
# With a population of one, this is Knuth's estimator: follow a random path down, and weight each node by the
# product of the branching factors above it. A larger population descends level by level, sampling its next
# nodes evenly from the alternatives of all its members, so that members lost to dead ends are replaced.

from libc.stdint cimport int64_t
from libc.string cimport memcpy

from gridmill_kernels.core.arena cimport Arena, aligned
from gridmill_kernels.core.random cimport Random, draw
from gridmill_kernels.core.search cimport Level, Problem


cdef struct TreeSize:
    double ticks, solutions
    double max_weight  # the most nodes that one sampled node stood for


# The population's nodes at one depth.
cdef struct Generation:
    Level* levels
    char* states
    int count
    int64_t alternatives


cdef inline bint probe(
    Problem problem, Arena arena, Level root, int population, Random* random, TreeSize* size
) noexcept nogil:
    """Estimates the tree under a level's remaining alternatives. False if the arena is full."""
    if not problem.keeps_path:
        return walk_down(problem, arena, root, population, random, size)
    cdef TreeSize one
    size[0] = TreeSize(0, 0, 1)
    for _ in range(population):
        if not walk_down(problem, arena, root, 1, random, &one):
            return False
        size.ticks += one.ticks / population
        size.solutions += one.solutions / population
        size.max_weight = max(size.max_weight, one.max_weight / population)
    return True


cdef inline bint walk_down(
    Problem problem, Arena arena, Level root, int population, Random* random, TreeSize* size
) noexcept nogil:
    cdef size_t mark = arena.used, stride = aligned(problem.state_size)
    cdef Level* levels = <Level*>arena.take(2 * population * sizeof(Level))
    cdef char* states = <char*>arena.take(2 * population * stride)
    if levels == NULL or states == NULL:
        arena.release(mark)
        return False
    cdef Generation parents = Generation(levels, states, 1, root.end - root.next)
    cdef Generation children = Generation(levels + population, states + population * stride, 0, 0)
    cdef int64_t picks, ticks, solutions
    levels[0] = root
    size[0] = TreeSize(0, 0, 1)
    while parents.alternatives:
        picks, ticks = min(parents.alternatives, population), problem.ticks
        solutions = descend(problem, &parents, &children, picks, random)
        size.max_weight = min(size.max_weight * parents.alternatives / picks, 1e280)  # far from overflow
        size.ticks += size.max_weight * (problem.ticks - ticks)
        size.solutions += size.max_weight * solutions
        parents, children = children, parents
    arena.release(mark)
    return True


cdef inline int64_t descend(
    Problem problem, const Generation* parents, Generation* children, int64_t picks, Random* random
) noexcept nogil:
    """Samples one child from each of `picks` equal ranges of alternatives. Returns the solutions found."""
    cdef size_t stride = aligned(problem.state_size)
    cdef const Level* parent = parents.levels
    cdef Level* child
    cdef int64_t pick, offset, skipped = 0, solutions = 0
    children.count = children.alternatives = 0
    for pick in range(picks):
        offset = (pick * parents.alternatives + <int64_t>(draw(random) >> 1) % parents.alternatives) // picks
        while offset - skipped >= parent.end - parent.next:
            skipped += parent.end - parent.next
            parent += 1
        child = &children.levels[children.count]
        child.state = children.states + children.count * stride
        memcpy(child.state, parent.state, stride)
        if problem.commit(child.state, &parent.choice, parent.next + offset - skipped):
            child.next, child.end = 0, problem.choose(child.state, &child.choice)
            children.count += child.end > 0
            children.alternatives += child.end
            solutions += problem.weight if child.end == 0 else 0
    return solutions
