# Restart schedules: how many nodes each run of a restarting search may use.
#
# One bad guess near the root can trap a search in a huge subtree without a solution. So a search that needs
# only one or two solutions stops early, and starts again in another order.

from libc.stdint cimport int64_t


cdef enum Growth:
    GEOMETRIC  # each run is a quarter longer than the last; for runs that learn nothing from each other
    LUBY  # 1, 1, 2, 1, 1, 2, 4, ... times the first run; for runs that pass on what they learn


cdef struct Restarts:
    Growth growth
    int64_t first_run, max_nodes  # the nodes of the first run, and of all runs together
    int64_t runs, last_run


cdef inline Restarts restarts_of(Growth growth, int64_t first_run, int64_t max_nodes) noexcept nogil:
    return Restarts(growth, first_run, max_nodes, 0, 0)


cdef inline int64_t next_run(Restarts* restarts, int64_t nodes_used) noexcept nogil:
    """The nodes that the next run may use."""
    restarts.runs += 1
    if restarts.growth == LUBY or restarts.runs == 1:
        restarts.last_run = restarts.first_run * luby(restarts.runs)
    else:
        restarts.last_run += restarts.last_run // 4
    return min(restarts.last_run, restarts.max_nodes - nodes_used)


cdef inline int64_t luby(int64_t index) noexcept nogil:
    """Term `index` of the Luby sequence, counting from 1."""
    cdef int64_t term = 1
    while 2 * term - 1 < index:
        term *= 2
    return term if 2 * term - 1 == index else luby(index - term + 1)
