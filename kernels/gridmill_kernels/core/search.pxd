cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t

from gridmill_kernels.core.arena cimport Arena


# What `choose` leaves for `commit`. The driver looks only at `size`.
cdef struct Choice:
    uint32_t subject  # what is decided
    uint32_t values  # a bitset of what it may be
    uint32_t first  # the value to try first
    uint32_t size  # `choose` may lower this to the bytes at the start of the state that still matter


# A family's rules. A state is `state_size` flat bytes, which the driver copies at will.
# `choose` must depend on the state alone: that is what lets another process replay a path.
cdef class Problem:
    cdef size_t state_size
    cdef int max_depth  # choices on the longest path; a search that goes deeper raises
    cdef int width  # bytes in a solution's text; buffers are sized by it
    cdef int64_t ticks  # work done so far; `start` and `commit` add about one for each nanosecond they take
    cdef public int64_t max_nodes  # allowed to a whole puzzle, for a `prepare` that searches
    cdef bint keeps_path  # then a state is good only until another is committed at its depth or above
    # For `count`, a solved state may stand for `weight * multiplier` solutions. Both are 1 unless set.
    cdef int64_t weight  # of the state that `choose` last found solved
    cdef int64_t multiplier  # of the loaded puzzle; kept apart, so that the weights add up within 64 bits

    # Takes a puzzle and sets the sizes above. False if the text is not a board.
    cdef bint load(self, const uint8_t* text, int length) noexcept nogil
    # Optional: takes the memory that the loaded puzzle needs, and may set the sizes. False if it cannot.
    cdef int prepare(self, Arena arena) except -1 nogil
    # Writes the propagated root. False if it is contradictory.
    cdef bint start(self, void* state) noexcept nogil
    # The number of alternatives, which must part the solutions between them; 0 if the state is solved.
    cdef int choose(self, const void* state, Choice* choice) noexcept nogil
    # Applies one alternative and propagates. False if that is contradictory.
    cdef bint commit(self, void* state, const Choice* choice, int alternative) noexcept nogil
    cdef void write(self, const void* state, uint8_t* text) noexcept nogil


cdef struct Level:
    Choice choice
    char* state
    int alternatives
    int next  # the first alternative not yet entered
    int end  # the first alternative outside the interval


cdef enum Step:
    RAISED = -1
    FOUND
    PAUSED
    FINISHED
    OUT_OF_MEMORY  # the path has grown too long for the arena


@cython.final
cdef class Search:
    cdef Problem problem
    cdef Arena arena
    cdef size_t mark, stride
    cdef Level* levels
    cdef int depth
    cdef int frames  # states that there is room for
    cdef bint root_is_solution
    cdef const void* solution  # after FOUND, until the next step
    cdef int64_t unchecked_ticks  # since the last check for signals
    cdef readonly int64_t nodes  # commits since `begin`; the root is free

    cdef int begin(self) except -1 nogil
    cdef void narrow(self, tuple start, tuple stop) except *
    cdef Step step(self, int64_t node_limit, int64_t tick_limit) except RAISED nogil
    cdef Step next_solution(self, int64_t node_limit) except RAISED nogil
    cdef Step walk(self, int64_t node_limit, int64_t tick_limit) except RAISED nogil
    cdef int make_room(self) except -1 nogil
    cdef char* enter_next(self) noexcept nogil
    cdef bint open_level(self, char* state) noexcept nogil
