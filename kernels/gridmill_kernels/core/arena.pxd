# The arena is a stack allocator for the kernels' working memory. Blocks are freed by returning to a mark.

cdef extern from "primitives.h" nogil:
    const size_t GUARD_BYTES "GM_GUARD_BYTES"  # poisoned after each block; 0 without the sanitizers
    void poison "gm_poison"(const void* address, size_t size)
    void unpoison "gm_unpoison"(const void* address, size_t size)


cdef class Arena:
    cdef char* block
    cdef readonly size_t capacity
    # Also serves as a mark: `release(mark)` frees every block taken since it was read.
    cdef readonly size_t used
    cdef readonly size_t high_water
    # Whether more memory might have changed a result. A kernel that looks at `capacity` must set it itself.
    cdef readonly bint ran_out

    cdef void* take(self, size_t size) noexcept nogil  # NULL if the arena is full
    cdef void* require(self, size_t size) except NULL nogil  # raises ArenaFullError if the arena is full
    cdef int require_fit(self, bint fits) except -1 nogil  # raises ArenaFullError unless `fits`
    cdef bint extend(self, size_t size) noexcept nogil  # lengthens the last block; False if the arena is full
    cdef void release(self, size_t mark) noexcept nogil


cdef enum:
    ALIGNMENT = 64


cdef inline size_t aligned(size_t size) noexcept nogil:
    return (size + ALIGNMENT - 1) & ~<size_t>(ALIGNMENT - 1)


cdef inline size_t footprint_of(size_t size) noexcept nogil:
    """The bytes from the start of a block to the start of the next."""
    return aligned(size) + GUARD_BYTES


cdef inline void* guarded(char* block, size_t size) noexcept nogil:
    """Tells the sanitizers where the block ends, and returns the block."""
    poison(block, footprint_of(size))
    unpoison(block, size)
    return block
