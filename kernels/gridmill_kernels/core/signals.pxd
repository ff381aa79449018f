# Makes long loops interruptible. Python handles Ctrl-C only when C code asks it to, so they ask periodically.

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t


cdef enum:
    TICKS_BETWEEN_SIGNALS = 50_000_000


cdef inline int check_signals(int64_t* unchecked, int64_t ticks) except -1 nogil:
    """Adds `ticks` to the work since the last check, and runs pending signal handlers when one is due."""
    unchecked[0] += ticks
    if unchecked[0] >= TICKS_BETWEEN_SIGNALS:
        unchecked[0] = 0
        with gil:
            PyErr_CheckSignals()
    return 0
