"""The depth-first driver that every family searches with.

A *path* lists the alternatives taken from the root. It identifies the point in the search just before its
last alternative is entered. An *interval* is the nodes from one path up to another, in depth-first order;
() is the start of the tree and None is its end. An interval always stops at a later sibling of a node on
its start path:

                 .                 start (0, 1, 0), stop (0, 3)
              0/   \\1
              .     .              covers 0.1.0, 0.1.1 and all that is below them,
          0/ 1| 2\\ 3\\              then all of 0.2
          .   .   .   .
            0/ \\1

To search an interval, replay its start path and lower the `end` of each level on the way.
"""

cimport cython
from libc.stdint cimport INT64_MAX
from libc.string cimport memcpy

from gridmill_kernels.core.arena cimport aligned
from gridmill_kernels.core.signals cimport TICKS_BETWEEN_SIGNALS, check_signals


cdef enum:
    RESTART_NODES = 400


cdef class Problem:
    """A family's rules, as the driver sees them. This base class accepts no puzzle."""

    def __cinit__(self):
        self.max_nodes, self.restart_nodes = INT64_MAX, RESTART_NODES
        self.weight = self.multiplier = self.learning_share = self.group_order = self.orbit = 1

    cdef bint load(self, const uint8_t* text, int length) noexcept nogil:
        return False

    cdef int prepare(self, Arena arena) except -1 nogil:
        return True

    cdef bint start(self, void* state) noexcept nogil:
        return False

    cdef int choose(self, const void* state, Choice* choice) noexcept nogil:
        return 0

    cdef bint commit(self, void* state, const Choice* choice, int alternative) noexcept nogil:
        return False

    cdef void write(self, const void* state, uint8_t* text) noexcept nogil:
        pass

    cdef bint read_domains(self, const void* state, uint32_t* domains) noexcept nogil:
        return False

    cdef int encode(self, Formula* formula, Arena arena) except -1 nogil:
        return 0

    cdef void write_values(self, const uint8_t* values, uint8_t* text) noexcept nogil:
        pass

    cdef int pick(self, const void* state, int64_t rank, Random* random, uint8_t* text) except -1 nogil:
        self.write(state, text)
        return 0

    cdef bint add_to_tally(self, const void* state) noexcept nogil:
        return False

    cdef dict take_tally(self):
        return {}

    cdef int64_t orbit_of(self, const uint8_t* text) except -1:
        return 1


@cython.final
cdef class Search:
    """Searches the puzzle that `problem` has loaded. It owns all arena memory above the current mark."""

    def __cinit__(self, Problem problem not None, Arena arena not None):
        self.first_choice = self.problem = problem
        self.arena = arena
        self.mark = arena.used
        self.depth = -1

    cdef bint load(self, const uint8_t* text, int length) noexcept nogil:
        """Gives a puzzle to the problem, or else to its fallbacks in turn. False if all refuse it."""
        if self.problem is not self.first_choice:
            with gil:
                self.switch_to(self.first_choice)
        while not self.problem.load(text, length):
            if self.problem.fallback is None:
                return False
            with gil:
                self.switch_to(self.problem.fallback)
        return True

    cdef void switch_to(self, Problem problem) noexcept:
        problem.ticks = self.problem.ticks
        problem.max_nodes = self.problem.max_nodes
        problem.most_nodes = self.problem.most_nodes
        self.problem = problem

    cdef int begin(self) except -1 nogil:
        """Goes to the root of the loaded puzzle. False if the arena cannot hold it."""
        cdef int64_t began = self.problem.ticks
        self.depth = -1
        self.nodes = 0
        self.root_is_solution = False
        self.arena.release(self.mark)
        if self.has_failed() or not self.problem.prepare(self.arena):
            return False
        self.stride = aligned(self.problem.state_size)
        self.levels = <Level*>self.arena.take((self.problem.max_depth + 1) * sizeof(Level))
        self.frames = 1
        self.root = <char*>self.arena.take(self.stride)
        if self.levels == NULL or self.root == NULL:
            return False
        self.restart()
        check_signals(&self.unchecked_ticks, self.problem.ticks - began)
        return not self.has_failed()

    cdef void restart(self) noexcept nogil:
        """Goes to the root again, without preparing the puzzle."""
        self.depth = -1
        self.root_is_solution = self.problem.start(self.root) and not self.open_level(self.root)

    cdef int has_failed(self) except -1 nogil:
        """Raises the error that the problem could not raise. True if it ran out of memory instead."""
        if not self.problem.has_failed:
            return False
        with gil:
            error, self.problem.error, self.problem.has_failed = self.problem.error, None, False
            if error is not None:
                raise error
        return True

    cdef void narrow(self, tuple start, tuple stop) except *:
        """Restricts the search to an interval. Call it right after `begin`. Replayed nodes are not counted.
        """
        cdef int depth, last = len(start) - 1, stop_depth = -1 if stop is None else len(stop) - 1
        cdef Level* level
        cdef char* state
        if stop is not None and not (0 <= stop_depth <= last and stop[:stop_depth] == start[:stop_depth]):
            raise ValueError(f"{start} to {stop} is not an interval")
        for depth in range(last + 1):
            level = &self.levels[depth]
            if self.depth != depth or (depth < last and not self.make_room()):
                raise ValueError(f"{start} is not a path of this tree")
            level.next = start[depth]
            if depth <= stop_depth:
                level.end = stop[depth] + (depth < stop_depth)
            if not 0 <= level.next < level.end <= level.alternatives:
                raise ValueError(f"{start} to {stop} is not an interval of this tree")
            if depth < last:
                state = self.enter_next()
                self.arena.require_fit(not self.has_failed())
                if state != NULL:
                    self.open_level(state)

    cdef Step step(self, int64_t node_limit, int64_t tick_limit) except RAISED nogil:
        """Searches on to the next solution, the end of the interval, or a limit on nodes or ticks.

        It works in slices, and checks for signals between them, so that Ctrl-C ends even a long search.
        """
        cdef int64_t began
        cdef Step step
        while True:
            began = self.problem.ticks
            step = self.walk(node_limit, min(tick_limit, began + TICKS_BETWEEN_SIGNALS))
            check_signals(&self.unchecked_ticks, self.problem.ticks - began)
            if step != PAUSED or self.nodes >= node_limit or self.problem.ticks >= tick_limit:
                return step

    cdef Step next_solution(self, int64_t node_limit) except RAISED nogil:
        """Like `step`, for generators: there is no limit on ticks, and a full arena raises."""
        cdef Step step = self.step(node_limit, INT64_MAX)
        self.arena.require_fit(step != OUT_OF_MEMORY)
        return step

    cdef Step walk(self, int64_t node_limit, int64_t tick_limit) except RAISED nogil:
        cdef char* state
        if self.root_is_solution:
            self.root_is_solution = False
            return FOUND
        # Invariant: levels[0..depth] is the path to here, and each level that has an alternative
        # left still holds the state in which its choice was made.
        while self.depth >= 0:
            if self.levels[self.depth].next == self.levels[self.depth].end:
                self.depth -= 1
                continue
            if self.nodes >= node_limit or self.problem.ticks >= tick_limit:
                return PAUSED
            if self.depth + 1 == self.frames and not self.make_room():
                return OUT_OF_MEMORY
            self.nodes += 1
            state = self.enter_next()
            if state == NULL:
                if self.problem.has_failed and self.has_failed():
                    return OUT_OF_MEMORY
            elif not self.open_level(state):
                return FOUND
        return FINISHED

    cdef int make_room(self) except -1 nogil:
        """Allocates another state if the next level could need it. False if the arena is full.

        Allocation follows the depth, not the states in use, so memory runs out at the same node however the
        search is split.
        """
        if self.depth + 1 == self.frames:
            if self.depth >= self.problem.max_depth:
                with gil:
                    raise RuntimeError(
                        f"a path is longer than the max_depth of {type(self.problem).__name__}"
                    )
            if not self.arena.extend(self.stride):
                return False
            self.frames += 1
        return True

    cdef char* enter_next(self) noexcept nogil:
        """The state after the deepest level's next alternative, or NULL if that fails."""
        cdef Level* level = &self.levels[self.depth]
        cdef char* state = level.state
        level.next += 1
        if level.next < level.end:  # the last alternative needs no copy: it may overwrite the level's state
            state += self.stride
            memcpy(state, level.state, level.choice.size)
        return state if self.problem.commit(state, &level.choice, level.next - 1) else NULL

    cdef bint open_level(self, char* state) noexcept nogil:
        """Pushes a level that branches on `state`. False if the state is a solution instead."""
        cdef Level* level = &self.levels[self.depth + 1]
        level.choice.size = self.stride
        level.alternatives = level.end = self.problem.choose(state, &level.choice)
        if level.alternatives == 0:
            self.solution = state
            return False
        level.state = state
        level.next = 0
        level.nodes_before = self.nodes
        self.depth += 1
        return True
