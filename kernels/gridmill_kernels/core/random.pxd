# Random numbers by SplitMix64. A key and an index select a stream, which is the same on every worker and run.

from libc.stdint cimport UINT64_MAX, uint8_t, uint16_t, uint32_t, uint64_t

from gridmill_kernels.core.bits cimport leading_zeros


cdef struct Random:
    uint64_t state


ctypedef fused item:
    uint8_t
    uint16_t


cdef inline uint64_t mix(uint64_t value) noexcept nogil:
    """A bijection in which each input bit flips each output bit half of the time."""
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9ULL
    value = (value ^ (value >> 27)) * 0x94D049BB133111EBULL
    return value ^ (value >> 31)


cdef inline uint64_t draw(Random* random) noexcept nogil:
    random.state += 0x9E3779B97F4A7C15ULL
    return mix(random.state)


cdef inline Random stream_of(uint64_t key, uint64_t index) noexcept nogil:
    cdef Random spread = Random(index)
    return Random(mix(key ^ draw(&spread)))


cdef inline uint32_t below(Random* random, uint32_t bound) noexcept nogil:
    """A number in 0..bound-1. The bias is under bound / 2**32."""
    return <uint32_t>(((draw(random) >> 32) * bound) >> 32)


cdef inline void permutation(Random* random, item* items, int count) noexcept nogil:
    """Fills `items` with 0..count-1 in a uniformly random order."""
    cdef int index, other
    for index in range(count):
        other = below(random, index + 1)
        items[index] = items[other]
        items[other] = index


cdef inline uint64_t exactly_below(Random* random, uint64_t bound) noexcept nogil:
    """A number in 0..bound-1, with no bias at all."""
    cdef uint64_t number, mask = UINT64_MAX >> leading_zeros((bound - 1) | 1)
    while True:
        number = draw(random) & mask
        if number < bound:
            return number


cdef inline void shuffle_exactly(Random* random, uint8_t* items, int count) noexcept nogil:
    cdef int index, other
    for index in range(1, count):
        other = exactly_below(random, index + 1)
        items[index], items[other] = items[other], items[index]
