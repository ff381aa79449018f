"""Runs the search driver on each puzzle of a batch, within a budget of ticks."""

from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, int64_t, uint8_t

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.findings cimport ENOUGH, EXHAUSTED, GAVE_UP, INVALID, OPEN, Ending, Findings
from gridmill_kernels.core.learner cimport REFUTED, UNDECIDED, Verdict
from gridmill_kernels.core.search cimport FINISHED, OUT_OF_MEMORY, PAUSED, Problem, Search, Step
from gridmill_kernels.core.sinks cimport Sink
from gridmill_kernels.core.splitting cimport Cut, choose_cut
from gridmill_kernels.core.texts cimport TextBuffer, Texts

include "turns.pxi"

UNLIMITED = INT64_MAX

cdef double NO_LIMIT = 1e17  # limits above this are UNLIMITED minus the amount already used


cdef class Sweep:
    """Searches the OPEN puzzles of `findings` in order: all of them, or those among the first `count`.

    Each puzzle may yield `limit` solutions and use `max_nodes` nodes. No puzzle is started after `budget`
    ticks are spent. If one puzzle uses a whole budget by itself, the sweep stops half done, and `remainder`
    gives the rest of that puzzle.

    The learning search helps after `plain_nodes`; see turns.pxi. With `any_order` and a limit of one or two,
    the solutions need not be the first ones of the tree.
    """

    cdef Search search
    cdef Turns turns
    cdef Findings findings
    cdef Texts puzzles
    cdef Sink sink
    cdef int64_t limit, max_nodes, budget
    cdef int64_t puzzle_began, puzzle_deadline  # in the problem's ticks
    cdef double ticks_per_byte
    cdef int64_t writing_ticks  # they count against the budget, but are not the problem's
    cdef Py_ssize_t count
    cdef bint any_order, in_progress, must_start_again
    # Where `nodes` is part of a row, it stops growing once it would depend on how the tree is split.
    cdef bint counts_nodes
    cdef readonly bint depends_on_max_nodes  # even where it was not reached
    cdef readonly Py_ssize_t done  # how many puzzles, from the first, need no more work
    cdef readonly bint wants_room  # the last `run` stopped because the solution buffer was full

    def __cinit__(
        self, Problem problem not None, Arena arena not None, Findings findings not None, *,
        int64_t budget, int64_t limit=INT64_MAX, int64_t max_nodes=INT64_MAX, count=None,
        bint any_order=False, int64_t plain_nodes=PLAIN_NODES, int64_t unsplit_ticks=UNSPLIT_TICKS,
    ):
        self.search = Search(problem, arena)
        self.turns = Turns(self.search, plain_nodes, unsplit_ticks, max_nodes < NO_LIMIT)
        self.findings = findings
        self.puzzles = findings.puzzles
        self.count = self.puzzles.count if count is None else min(count, self.puzzles.count)
        self.budget = min(max(budget, 1), INT64_MAX // 4)
        problem.ticks = 0
        self.limit = limit
        self.max_nodes = max_nodes
        self.any_order = any_order and limit <= 2

    def narrow(self, tuple start not None, tuple stop):
        """Search only an interval of the one puzzle's tree. Call this before `run`."""
        if self.count != 1 or self.in_progress or self.done:
            raise ValueError("only a fresh sweep of one puzzle can be narrowed")
        cdef Ending ending = self.begin()
        if ending != OPEN:
            self.finish_puzzle(ending)
        else:
            self.search.narrow(start, stop)
            if start:
                self.allow_splitting()
            self.start_puzzle_clock()

    def run(self, TextBuffer solutions=None, double ticks_per_byte=0, Sink sink=None):
        """Search until the puzzles are done, the budget is spent or the `solutions` buffer is full.

        `ticks_per_byte` is charged to the budget for the caller's work on what is in the buffer. The `sink`
        is given each solution too.
        """
        cdef Ending ending
        self.ticks_per_byte, self.sink = ticks_per_byte, sink
        self.wants_room = False
        with nogil:
            while self.done < self.count:
                ending = <Ending>self.findings.ending_of[self.done]
                if ending == OPEN and not self.in_progress:
                    if self.search.problem.ticks + self.writing_ticks >= self.budget:
                        break
                    ending = self.begin()
                if ending == OPEN:
                    ending = self.resume(solutions)
                    if sink is not None:
                        self.charge(sink.leave(self.search.problem, self.done))
                if ending == OPEN:
                    break
                self.finish_puzzle(ending)

    def cut_short(self):
        """End the budget here, so that the next `run` stops at the first place where it can."""
        self.writing_ticks = self.budget
        self.puzzle_deadline = self.search.problem.ticks

    @property
    def problem(self):
        return self.search.problem

    @property
    def ticks(self):
        return self.search.problem.ticks

    @property
    def is_half_done(self):
        """Whether the budget ran out in the middle of the puzzle at index `done`."""
        return self.in_progress and not self.wants_room

    def next_path(self):
        """The path at which the search of the half-done puzzle resumes."""
        cdef int depth, last = self.search.depth
        return tuple([self.search.levels[depth].next - (depth < last) for depth in range(last + 1)])

    def remainder(self):
        """The rest of the half-done puzzle, as (start path, estimated ticks) for each interval.

        There are two intervals if the work can be split, else one. The sweep cannot be run afterwards.
        A start path of () means that the puzzle must be searched again, with at least that budget.
        """
        if not self.is_half_done:
            return []
        if self.must_start_again:
            return [((), float(max(2 * self.budget, self.turns.unsplit_ticks)))]
        cdef double spent = self.search.problem.ticks - self.puzzle_began
        cdef double found = self.findings.solutions_of[self.done], nodes = self.search.nodes
        cdef double horizon = INFINITY
        if found and self.limit < NO_LIMIT:
            horizon = spent * (self.limit - found) / found
        if nodes and self.max_nodes < NO_LIMIT:
            horizon = min(horizon, spent * (self.max_nodes - nodes) / nodes)
        cdef Cut cut = choose_cut(self.search, self.budget, horizon)
        self.search.has_failed()  # a probe that runs out of memory does no harm
        path = self.next_path()
        halves = [(path, cut.first_ticks), ((*path[:cut.depth], cut.alternative), cut.second_ticks)]
        return halves[:1 if cut.depth < 0 else 2]

    cdef Ending begin(self) except? INVALID nogil:
        if not self.search.load(self.puzzles.text(self.done), self.puzzles.length(self.done)):
            return INVALID
        self.in_progress = self.search.begin()
        self.findings.multiplier_of[self.done] = self.search.problem.multiplier
        self.counts_nodes = True
        self.turns.begin(self.any_order, self.budget)
        self.start_puzzle_clock()
        return OPEN if self.in_progress else GAVE_UP

    cdef void start_puzzle_clock(self) noexcept nogil:
        self.puzzle_began = self.search.problem.ticks
        self.puzzle_deadline = self.puzzle_began + self.budget

    cdef Ending resume(self, TextBuffer solutions) except? INVALID nogil:
        cdef int64_t* found = &self.findings.solutions_of[self.done]
        cdef int64_t* others = &self.findings.others_of[self.done]
        cdef int width = self.search.problem.width
        cdef int64_t writing = <int64_t>(self.ticks_per_byte * width)
        cdef int64_t deadline
        cdef Step step
        cdef Ending ending
        while found[0] < self.limit:
            if solutions is not None and not solutions.fits(width):
                if solutions.max_count and width > solutions.max_bytes:
                    with gil:
                        raise ValueError(f"a solution of {width:,} bytes is longer than the whole buffer")
                self.wants_room = True
                return OPEN
            deadline = self.turns.deadline if self.turns.forbids_splitting() else self.puzzle_deadline
            step = self.search.step(min(self.max_nodes, self.turns.next_turn), deadline)
            if self.counts_nodes:
                self.findings.nodes_of[self.done] = self.search.nodes
            if step == FINISHED:
                return EXHAUSTED
            if step == OUT_OF_MEMORY:
                return GAVE_UP
            if step == PAUSED and self.is_learners_turn():
                ending = self.let_learner_try()
                if ending != OPEN or self.must_start_again:
                    return ending
                continue
            if step == PAUSED:
                # Under a limit on nodes, a puzzle with no solution yet might still be in its opening.
                self.depends_on_max_nodes |= found[0] == 0 and self.turns.phase == CLOSING
                return GAVE_UP if self.search.nodes >= self.max_nodes else OPEN
            if found[0] == 0:
                self.write_solution(self.findings.first_solution(self.done, width))
                others[0] += self.search.problem.orbit > 1
            if solutions is not None:
                self.write_solution(solutions.append(width))
                self.charge(writing)
            if self.sink is not None:
                self.charge(self.sink.take(self.search.problem, self.search.solution, found[0]))
            found[0] += self.search.problem.weight
            self.turns.note_solution()
        return ENOUGH

    cdef inline void charge(self, int64_t ticks) noexcept nogil:
        self.writing_ticks += ticks
        self.puzzle_deadline -= ticks

    cdef inline bint is_overdue(self) noexcept nogil:
        return self.turns.forbids_splitting() and self.search.problem.ticks >= self.turns.deadline

    cdef inline bint is_learners_turn(self) noexcept nogil:
        return self.search.nodes >= self.turns.next_turn or self.is_overdue()

    cdef Ending let_learner_try(self) except? INVALID nogil:
        if self.is_overdue():
            return self.start_again_or_split()
        if not self.turns.load():
            return OPEN
        if self.turns.phase == SETTLING:
            return self.settle()
        self.depends_on_max_nodes = True
        self.turns.close(self.budget)
        return OPEN

    cdef Ending settle(self) except? INVALID nogil:
        """The learner's decisions count as nodes. If it fails, the plain search still has all of its own."""
        cdef Verdict verdict = self.turns.settle(self.limit, self.max_nodes - self.search.nodes)
        self.findings.nodes_of[self.done] = self.search.nodes + self.turns.learner.decisions
        if verdict == UNDECIDED:
            return self.start_again_or_split()
        self.findings.solutions_of[self.done] = self.turns.solutions
        if self.turns.solutions:
            self.turns.write_first(self.findings.first_solution(self.done, self.search.problem.width))
        return EXHAUSTED if verdict == REFUTED else ENOUGH

    cdef Ending start_again_or_split(self) except? INVALID nogil:
        self.depends_on_max_nodes = True
        self.must_start_again = self.is_overdue() and self.turns.deadline < self.turns.last_deadline
        if self.must_start_again:
            self.findings.forget_solutions(self.done)
            self.findings.nodes_of[self.done] = 0
        else:
            self.allow_splitting()
        return OPEN

    cdef int allow_splitting(self) except -1 nogil:
        self.depends_on_max_nodes |= self.turns.phase == SETTLING
        self.turns.allow_splitting()
        self.counts_nodes = not (self.any_order and self.turns.load())
        return 0

    cdef inline void write_solution(self, uint8_t* text) noexcept nogil:
        self.search.problem.write(self.search.solution, text)

    cdef void finish_puzzle(self, Ending ending) noexcept nogil:
        self.findings.ending_of[self.done] = ending
        self.in_progress = False
        self.done += 1
