from libc.stdint cimport int32_t, uint8_t, uint64_t


cdef enum:
    LETTERS = 26
    ANY_LETTER = 0x3FFFFFF


# The words of one length, numbered from the best score down. A set of them is a bitset in 64-bit blocks.
cdef struct Shelf:
    int length
    int count
    int blocks
    const uint8_t* spellings  # [word][position]; A is 0
    const int32_t* scores  # [word]
    const uint64_t* index  # [position][letter][block]
    const uint8_t* appeal  # [block]; how much a search that prefers high scores likes a word from it


cdef inline const uint8_t* spelling_of(const Shelf* shelf, int word) noexcept nogil:
    return shelf.spellings + <size_t>word * shelf.length


cdef inline const uint64_t* words_with(const Shelf* shelf, int position, int letter) noexcept nogil:
    return shelf.index + <size_t>(position * LETTERS + letter) * shelf.blocks
