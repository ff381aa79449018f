# Batches of strings that kernels read (`Texts`) and write (`TextBuffer`).

from libc.stdint cimport int32_t, uint8_t


# Text i is characters[starts[i]:starts[i + 1]], which is how Arrow lays out a column of strings.
cdef class Texts:
    cdef readonly object offsets, data
    cdef readonly Py_ssize_t count
    cdef int32_t* starts
    cdef uint8_t* characters

    cdef inline const uint8_t* text(self, Py_ssize_t index) noexcept nogil:
        return self.characters + self.starts[index]

    cdef inline int length(self, Py_ssize_t index) noexcept nogil:
        return self.starts[index + 1] - self.starts[index]


cdef class TextBuffer(Texts):
    cdef Py_ssize_t max_count, max_bytes

    cdef inline bint fits(self, int length) noexcept nogil:
        return self.count < self.max_count and self.starts[self.count] + length <= self.max_bytes

    cdef inline uint8_t* append(self, int length) except NULL nogil:
        """Adds a text of `length` bytes, and returns where to write it. Raises if it does not fit."""
        if not self.fits(length):
            with gil:
                raise BufferError("a kernel's text buffer is full")
        cdef int32_t start = self.starts[self.count]
        self.count += 1
        self.starts[self.count] = start + length
        return self.characters + start
