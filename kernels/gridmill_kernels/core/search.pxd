# The interface between a puzzle family (`Problem`) and the depth-first search driver (`Search`).

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.formula cimport Formula
from gridmill_kernels.core.random cimport Random


# A branching decision, written by `choose` and read by `commit`. The driver reads only `size`.
cdef struct Choice:
    uint32_t subject  # the variable to branch on, such as a cell
    uint32_t values  # a bitset of its possible values
    uint32_t first  # the value to try first
    uint32_t size  # bytes of the state to copy; `choose` may lower this if only a prefix still matters


# A symbol that solutions are to have, at a position of their text where the puzzle is open.
cdef struct Assumption:
    int position
    uint8_t symbol


# Where a problem reads its `assumptions`.
cdef enum Assuming:
    NOWHERE
    IN_PREPARE
    IN_START


# A family's rules. A state is `state_size` plain bytes, which the driver may copy at any time. `choose` must
# depend only on the state, so that another process can replay a path.
cdef class Problem:
    cdef size_t state_size
    cdef int max_depth  # choices on the longest path; a search that goes deeper raises
    cdef int width  # bytes in a solution's text; buffers are sized by it
    cdef int64_t ticks  # work done so far; `start` and `commit` add about one for each nanosecond they take
    cdef public int64_t max_nodes  # the limit for a whole puzzle, in case `prepare` itself searches
    cdef readonly int64_t most_nodes  # the most that such a search has used for any puzzle
    cdef bint keeps_path  # if set, a state is valid only until another is committed at its depth or shallower
    # For `count`, a solved state may stand for `weight * multiplier` solutions. Both are 1 unless set.
    cdef int64_t weight  # of the state that `choose` last found solved
    # Of the loaded puzzle; separate from `weight` so that sums of weights fit in 64 bits.
    cdef int64_t multiplier
    cdef public Problem fallback  # optional: it takes the puzzles that `load` refuses
    cdef int encoded_variables  # optional: how many the loaded puzzle has, if the learning search can take it
    cdef int learning_share  # its ticks for each tick of the depth-first search; 1 unless set
    # For the methods that cannot raise: they set these and return. No `error` means that memory ran out.
    cdef bint has_failed
    cdef object error
    # Optional: a search up to symmetry narrows the loaded puzzle by these; see symmetry.pyx.
    cdef Assuming assuming
    cdef const Assumption* assumptions
    cdef int assumption_count
    cdef int restart_nodes  # a subtree with fewer is not worth starting again with more assumptions
    # If it has one solution for each class: the puzzle's symmetries, and the class of the last solved state.
    cdef int64_t group_order, orbit

    # Parses a puzzle and sets the sizes above. False if the text is not a puzzle.
    cdef bint load(self, const uint8_t* text, int length) noexcept nogil
    # Optional: allocates memory for the loaded puzzle, and may set the sizes. False if that fails.
    cdef int prepare(self, Arena arena) except -1 nogil
    # Writes the root state and propagates. False on a contradiction.
    cdef bint start(self, void* state) noexcept nogil
    # Returns the number of alternatives, which must partition the state's solutions; 0 if it is solved.
    cdef int choose(self, const void* state, Choice* choice) noexcept nogil
    # Applies one alternative and propagates. False on a contradiction.
    cdef bint commit(self, void* state, const Choice* choice, int alternative) noexcept nogil
    cdef void write(self, const void* state, uint8_t* text) noexcept nogil

    # These three are for the learning search, and are called only if there are `encoded_variables`.
    # Gives each variable's possible values. False if this state cannot say; the root must be able to.
    cdef bint read_domains(self, const void* state, uint32_t* domains) noexcept nogil
    # Adds the rules to a formula that has the root's domains. The arena is for working memory.
    cdef int encode(self, Formula* formula, Arena arena) except -1 nogil
    cdef void write_values(self, const uint8_t* values, uint8_t* text) noexcept nogil

    # These three are for a solved state that stands for several solutions. It is the last one committed.
    # Writes one of them, and each with the same chance if `rank` is uniform below the state's weight.
    cdef int pick(self, const void* state, int64_t rank, Random* random, uint8_t* text) except -1 nogil
    # False if the problem keeps no tally of its own, so that the state's text is to be counted.
    cdef bint add_to_tally(self, const void* state) noexcept nogil
    # How many of the solutions that were added have each `tally_key`.
    cdef dict take_tally(self)

    # The size of a solution's class under the loaded puzzle's symmetries; 0 unless it is the least of it.
    cdef int64_t orbit_of(self, const uint8_t* text) except -1


cdef inline int64_t tally_key(int64_t cell, uint8_t symbol) noexcept nogil:
    return cell << 8 | symbol


# One choice on the current search path.
cdef struct Level:
    Choice choice
    char* state
    int alternatives
    int next  # the first alternative not yet entered
    int end  # the first alternative outside the interval
    int assumed  # see turns.pxi
    int64_t nodes_before  # the search's nodes when it was opened


cdef enum Step:
    RAISED = -1
    FOUND
    PAUSED
    FINISHED
    OUT_OF_MEMORY  # the path has grown too long for the arena


@cython.final
cdef class Search:
    cdef Problem first_choice
    cdef Problem problem  # the first choice or its fallback, whichever has the puzzle
    cdef Arena arena
    cdef size_t mark, stride
    cdef Level* levels
    cdef char* root
    cdef int depth
    cdef int frames  # how many states have been allocated
    cdef bint root_is_solution
    cdef const void* solution  # after FOUND, until the next step
    cdef int64_t unchecked_ticks  # since the last check for signals
    cdef readonly int64_t nodes  # commits since `begin`; the root is not counted

    cdef bint load(self, const uint8_t* text, int length) noexcept nogil
    cdef void switch_to(self, Problem problem) noexcept
    cdef int begin(self) except -1 nogil
    cdef void restart(self) noexcept nogil
    cdef int has_failed(self) except -1 nogil
    cdef void narrow(self, tuple start, tuple stop) except *
    cdef Step step(self, int64_t node_limit, int64_t tick_limit) except RAISED nogil
    cdef Step next_solution(self, int64_t node_limit) except RAISED nogil
    cdef Step walk(self, int64_t node_limit, int64_t tick_limit) except RAISED nogil
    cdef int make_room(self) except -1 nogil
    cdef char* enter_next(self) noexcept nogil
    cdef bint open_level(self, char* state) noexcept nogil
