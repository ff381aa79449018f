"""A stack allocator for the kernels' working memory."""

from posix.mman cimport MAP_ANON, MAP_FAILED, MAP_NORESERVE, MAP_PRIVATE, PROT_READ, PROT_WRITE, mmap, munmap


class ArenaFullError(MemoryError):
    """A kernel cannot do its work without a larger arena."""


cdef class Arena:
    """A stack of 64-byte-aligned blocks, `capacity` bytes at most. Untouched pages use no memory."""

    def __cinit__(self, size_t capacity):
        cdef int flags = MAP_PRIVATE | MAP_ANON | MAP_NORESERVE
        cdef void* block = mmap(NULL, capacity, PROT_READ | PROT_WRITE, flags, -1, 0)
        if block == MAP_FAILED:
            raise MemoryError(f"this machine cannot reserve {capacity:,} bytes")
        self.block = <char*>block
        self.capacity = capacity

    def __dealloc__(self):
        if self.block != NULL:
            unpoison(self.block, self.capacity)
            munmap(self.block, self.capacity)

    def reset(self):
        """Free everything. Nothing made from this arena may be used again."""
        self.release(0)

    def restart_measuring(self):
        """Let `high_water` and `ran_out` describe only what follows."""
        self.high_water = self.used
        self.ran_out = False

    cdef void* take(self, size_t size) noexcept nogil:
        cdef char* taken = self.block + self.used
        if size > self.capacity or footprint_of(size) > self.capacity - self.used:
            self.ran_out = True
            return NULL
        self.used += footprint_of(size)
        self.high_water = max(self.high_water, self.used)
        return guarded(taken, size)

    cdef void* require(self, size_t size) except NULL nogil:
        cdef void* taken = self.take(size)
        self.require_fit(taken != NULL)
        return taken

    cdef int require_fit(self, bint fits) except -1 nogil:
        if not fits:
            with gil:
                raise ArenaFullError(f"the search does not fit in {self.capacity:,} bytes")
        return 0

    cdef bint extend(self, size_t size) noexcept nogil:
        if aligned(size) > self.capacity - self.used:
            self.ran_out = True
            return False
        self.used -= GUARD_BYTES
        return self.take(size) != NULL

    cdef void release(self, size_t mark) noexcept nogil:
        if mark < self.used:
            poison(self.block + mark, self.used - mark)
        self.used = mark
