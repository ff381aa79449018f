# Passes the log of solving steps to Python.

from libc.stdlib cimport free

from gridmill_kernels.sudoku.steps cimport NO_HOUSE, Entry, Log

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

    def steps(self):
        """The steps as tuples, whose fields kernel.pyi names."""
        if self.log.out_of_memory:
            raise MemoryError
        cdef list steps = [], cells = None, placements = None, eliminations = None, inferences = None
        cdef list forced = None
        cdef Entry entry
        for entry in self.log.entries[:self.log.count]:
            if entry.role == STEP:
                cells, placements, eliminations, inferences = [], [], [], []
                steps.append((entry.detail, entry.value, cells, placements, eliminations, inferences, False))
            elif entry.role == CELL:
                cells.append(entry.value)
            elif entry.role == PLACEMENT:
                placements.append((entry.value, entry.detail))
            elif entry.role == ELIMINATION:
                eliminations.append((entry.value, entry.detail))
            elif entry.role == SAME_ROUND:
                steps.append((*steps.pop()[:6], True))
            elif entry.role == INFERENCE:
                forced = []
                inferences.append((None if entry.value == NO_HOUSE else entry.value, entry.detail, forced))
            else:
                forced.append(entry.value)
        return steps
