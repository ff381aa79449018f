cdef extern from "primitives.h" nogil:
    const size_t GUARD_BYTES "GM_GUARD_BYTES"  # poisoned after each block; 0 without the sanitizers
    void poison "gm_poison"(const void* address, size_t size)
    void unpoison "gm_unpoison"(const void* address, size_t size)


cdef class Arena:
    cdef char* block
    cdef readonly size_t capacity
    cdef readonly size_t used  # a mark: pass it to `release` to free all that is taken after now
    cdef readonly size_t high_water

    cdef void* take(self, size_t size) noexcept nogil  # NULL if the arena is full
    cdef void* require(self, size_t size) except NULL nogil  # ArenaFullError if it is full
    cdef int require_fit(self, bint fits) except -1 nogil  # ArenaFullError unless `fits`
    cdef bint extend(self, size_t size) noexcept nogil  # lengthens the last block; False if it is full
    cdef void release(self, size_t mark) noexcept nogil


cdef enum:
    ALIGNMENT = 64


cdef inline size_t aligned(size_t size) noexcept nogil:
    return (size + ALIGNMENT - 1) & ~<size_t>(ALIGNMENT - 1)


cdef inline size_t footprint_of(size_t size) noexcept nogil:
    """The bytes from the start of a block to the start of the next."""
    return aligned(size) + GUARD_BYTES


cdef inline void* guarded(char* block, size_t size) noexcept nogil:
    """Returns the block, having told the sanitizers where it ends."""
    poison(block, footprint_of(size))
    unpoison(block, size)
    return block
