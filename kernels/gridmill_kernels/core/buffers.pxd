# Raw pointers into NumPy arrays. Typed memoryviews would do this too, but they add 20,000 lines of C to every
# module that uses one.

from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBuffer_Release, PyObject_GetBuffer


cdef inline void* address_of(object array) except? NULL:
    """The address of a contiguous array's data. The caller must keep the array alive."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_C_CONTIGUOUS)
    cdef void* address = view.buf
    PyBuffer_Release(&view)
    return address
