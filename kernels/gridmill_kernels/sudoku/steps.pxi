# Passes the log of solving steps to Python.

from libc.stdlib cimport free

from gridmill_kernels.sudoku.steps cimport Entry, Log

import numpy as np


ENTRY = np.dtype([("role", np.uint8), ("detail", np.uint8), ("value", np.int16)])


cdef class Trace:
    """Collects the steps of any number of puzzles."""

    cdef Log log

    def __dealloc__(self):
        free(self.log.entries)

    def entries(self):
        """The steps logged so far, as an array of ENTRY."""
        if self.log.out_of_memory:
            raise MemoryError
        return np.frombuffer((<char*>self.log.entries)[:self.log.count * sizeof(Entry)], ENTRY)
