# The words left in a slot, for the search of large grids: a bitset while there are many, and then a list.
#
# Deep in a search most slots have a few dozen words, out of thousands. A list of them is much quicker to
# filter than a bitset over the whole table.

from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from gridmill_kernels.core.bits cimport bit, pop_lowest, size_of
from gridmill_kernels.crossword.lexicon cimport WordTable, words_with


cdef struct Domain:
    void* words  # 64-bit blocks, or word numbers if `is_list`
    int32_t size
    bint is_list
    double expected_size  # an estimate of `size` after the next revision


cdef enum:
    LISTED_PER_BLOCK = 2
    ALWAYS_LISTED = 64
    SCANNED_BLOCKS = 8  # blocks that `find_common_block` tests at once


cdef inline int longest_list(const WordTable* table) noexcept nogil:
    return ALWAYS_LISTED + LISTED_PER_BLOCK * table.blocks


cdef inline size_t list_bytes(int size) noexcept nogil:
    """Rounded up, so that a bitset can follow."""
    return (size + 1) // 2 * sizeof(uint64_t)


cdef inline size_t bytes_of(const WordTable* table, const Domain* domain) noexcept nogil:
    return list_bytes(domain.size) if domain.is_list else table.blocks * sizeof(uint64_t)


cdef inline int only_word(const Domain* domain) noexcept nogil:
    """Of a domain of size 1, which is always a list."""
    return (<const int32_t*>domain.words)[0]


cdef inline int count_words(const WordTable* table, const uint64_t* blocks) noexcept nogil:
    cdef int block, size = 0
    for block in range(table.blocks):
        size += size_of(blocks[block])
    return size


cdef inline void list_words(const WordTable* table, const uint64_t* blocks, int32_t* words) noexcept nogil:
    cdef uint64_t unseen
    cdef int block, size = 0
    for block in range(table.blocks):
        unseen = blocks[block]
        while unseen:
            words[size] = (block << 6) + pop_lowest(&unseen)
            size += 1


cdef inline void filter_list(
    const WordTable* table, Domain* domain, int position, uint32_t letters
) noexcept nogil:
    """Keeps the words that have one of `letters` at `position`."""
    cdef const uint8_t* column = table.spellings + position
    cdef int32_t* words = <int32_t*>domain.words
    cdef size_t word, length = table.length, size = 0
    cdef int index
    for index in range(domain.size):
        word = words[index]
        words[size] = word
        size += letters >> column[word * length] & 1
    domain.size = size


cdef inline bint remove_from_list(Domain* domain, int word) noexcept nogil:
    """False if the word was not there."""
    cdef int32_t* words = <int32_t*>domain.words
    cdef int index
    for index in range(domain.size):
        if words[index] == word:
            domain.size -= 1
            words[index] = words[domain.size]
            return True
    return False


cdef inline uint32_t letters_in_list(
    const WordTable* table, const Domain* domain, int position
) noexcept nogil:
    cdef const uint8_t* column = table.spellings + position
    cdef const int32_t* words = <const int32_t*>domain.words
    cdef size_t length = table.length
    cdef uint32_t letters = 0
    cdef int index
    for index in range(domain.size):
        letters |= bit(column[words[index] * length])
    return letters


cdef inline uint32_t letters_in_bitset(
    const WordTable* table, const Domain* domain, int position, uint32_t letters, int32_t* residues,
    int* scanned,
) noexcept nogil:
    """Those of `letters` that some word has at `position`. Adds the blocks that it scanned to `scanned`.

    `residues` has, for each letter, the block where such a word was last found. It is usually still there.
    """
    cdef const uint64_t* blocks = <const uint64_t*>domain.words
    cdef const uint64_t* matching
    cdef uint32_t unseen = letters
    cdef int letter, block
    while unseen:
        letter = pop_lowest(&unseen)
        matching = words_with(table, position, letter)
        if not matching[residues[letter]] & blocks[residues[letter]]:
            block = find_common_block(blocks, matching, table.blocks)
            scanned[0] += SCANNED_BLOCKS + block
            if block < table.blocks:
                residues[letter] = block
            else:
                letters ^= bit(letter)
    return letters


cdef inline int find_common_block(const uint64_t* first, const uint64_t* second, int count) noexcept nogil:
    """The first block in which two bitsets share a member; `count` if there is none."""
    cdef Py_ssize_t offset, block = 0
    cdef uint64_t common
    while block + SCANNED_BLOCKS <= count:
        common = 0
        for offset in range(SCANNED_BLOCKS):
            common |= first[block + offset] & second[block + offset]
        if common:
            break
        block += SCANNED_BLOCKS
    while block < count and not first[block] & second[block]:
        block += 1
    return block
