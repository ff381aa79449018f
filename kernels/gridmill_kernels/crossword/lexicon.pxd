# The layout of the word index, which lexicon.pxi builds.

from libc.stdint cimport int32_t, uint8_t, uint64_t


cdef enum:
    LETTERS = 26
    ANY_LETTER = 0x3FFFFFF


# The words of one length, numbered from the highest score down. A set of them is a bitset in 64-bit blocks.
cdef struct WordTable:
    int length
    int count
    int blocks
    const uint8_t* spellings  # [word][position]; A is 0
    const int32_t* scores  # [word]
    const uint64_t* index  # [position][letter][block]
    # [block]; what each word of the block counts for when high scores are preferred.
    const uint8_t* score_weights


cdef inline const uint8_t* spelling_of(const WordTable* table, int word) noexcept nogil:
    return table.spellings + <size_t>word * table.length


cdef inline const uint64_t* words_with(const WordTable* table, int position, int letter) noexcept nogil:
    return table.index + <size_t>(position * LETTERS + letter) * table.blocks
