# Keeps what each run of a restarting search has refuted, so that no later run searches it again.
#
# The path of a run is a list of steps: letters that it has decided on, and letters that it has refuted. A
# refuted letter stays refuted wherever all the decisions before it hold. So the path where a run stopped
# sums up all its work. The paths are stored end to end, and the last one belongs to the current run:
#
#     refuted a, decided b, refuted c, decided d | decided e, refuted f | decided g ...
#     never a; if b then not c                     if e then not f

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport bit
from gridmill_kernels.crossword.consistency cimport cells_of
from gridmill_kernels.crossword.grid cimport MAX_TEXT
from gridmill_kernels.crossword.lexicon cimport LETTERS
from gridmill_kernels.crossword.propagation cimport Propagator, propagate, restrict_cell


cdef enum:
    MAX_PATHS = 256
    MAX_STORED_STEPS = 32768
    LONGEST_PATH = MAX_TEXT * LETTERS  # each step removes a letter from a cell
    TICKS_PER_STEP = 3


cdef struct PathStep:
    uint16_t cell
    uint8_t letter
    uint8_t is_refuted


cdef struct Nogoods:
    PathStep* steps
    int step_count, path_count  # the current path has steps, but is not counted as a path
    int32_t starts[MAX_PATHS + 1]


cdef inline bint init_nogoods(Nogoods* nogoods, Arena arena) noexcept nogil:
    """False if the arena is full."""
    nogoods.steps = <PathStep*>arena.take((MAX_STORED_STEPS + LONGEST_PATH) * sizeof(PathStep))
    nogoods.step_count = nogoods.path_count = nogoods.starts[0] = 0
    return nogoods.steps != NULL


cdef inline int record_decision(Nogoods* nogoods, int cell, int letter) noexcept nogil:
    """Adds a step to the current path, and returns its index."""
    nogoods.steps[nogoods.step_count] = PathStep(cell, letter, False)
    nogoods.step_count += 1
    return nogoods.step_count - 1


cdef inline void record_refutation(Nogoods* nogoods, int step) noexcept nogil:
    """Cuts the current path back to a decision, and marks that as refuted."""
    nogoods.steps[step].is_refuted = True
    nogoods.step_count = step + 1


cdef inline void end_path(Nogoods* nogoods) noexcept nogil:
    """Stores the current path, if there is room, and begins an empty one."""
    if nogoods.path_count < MAX_PATHS and nogoods.step_count <= MAX_STORED_STEPS:
        nogoods.path_count += 1
        nogoods.starts[nogoods.path_count] = nogoods.step_count
    nogoods.step_count = nogoods.starts[nogoods.path_count]


cdef inline bint apply_nogoods(const Nogoods* nogoods, Propagator* propagator, void* state) noexcept nogil:
    """Removes the letters that earlier runs have refuted for this state. False on a contradiction."""
    cdef int path
    for path in range(nogoods.path_count):
        if not apply_path(nogoods, path, propagator, state):
            return False
    return True


cdef inline bint apply_path(
    const Nogoods* nogoods, int path, Propagator* propagator, void* state
) noexcept nogil:
    cdef uint32_t letters
    cdef PathStep step
    cdef int index
    for index in range(nogoods.starts[path], nogoods.starts[path + 1]):
        step = nogoods.steps[index]
        letters = cells_of(state)[step.cell].letters
        propagator.network.ticks += TICKS_PER_STEP
        if not step.is_refuted:
            if letters != bit(step.letter):
                break
        elif letters == bit(step.letter):
            return False
        elif letters & bit(step.letter):
            restrict_cell(propagator, state, step.cell, ~bit(step.letter))
            if not propagate(propagator, state):
                return False
    return True
