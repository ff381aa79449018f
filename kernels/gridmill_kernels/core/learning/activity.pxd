# Which Boolean to decide next: the one that took part in the most conflicts, where recent ones count more.
# Scores only need sums and products, which round in the same way on every CPU.

cdef enum:
    ABSENT = -1


cdef struct Activity:
    double* scores  # by Boolean
    int* places  # by Boolean: where it is in the heap, or ABSENT
    int* heap  # it has every open Boolean, and perhaps others; the highest score is first
    int size, booleans
    double increment


cdef inline void put(Activity* activity, int place, int boolean) noexcept nogil:
    activity.heap[place], activity.places[boolean] = boolean, place


cdef inline void sift_up(Activity* activity, int place, int boolean) noexcept nogil:
    cdef double score = activity.scores[boolean]
    while place and activity.scores[activity.heap[(place - 1) >> 1]] < score:
        put(activity, place, activity.heap[(place - 1) >> 1])
        place = (place - 1) >> 1
    put(activity, place, boolean)


cdef inline void reinsert(Activity* activity, int boolean) noexcept nogil:
    if activity.places[boolean] == ABSENT:
        activity.size += 1
        sift_up(activity, activity.size - 1, boolean)


cdef inline int pop_most_active(Activity* activity) noexcept nogil:
    cdef const double* scores = activity.scores
    cdef int* heap = activity.heap
    cdef int first = heap[0], last = heap[activity.size - 1], place = 0, child = 1
    activity.size -= 1
    while child < activity.size:
        child += scores[heap[child + 1]] > scores[heap[child]]  # `last` is still there, as a sentinel
        if scores[heap[child]] <= scores[last]:
            break
        put(activity, place, heap[child])
        place, child = child, 2 * child + 1
    put(activity, place, last)
    activity.places[first] = ABSENT
    return first


cdef inline void bump(Activity* activity, int boolean) noexcept nogil:
    activity.scores[boolean] += activity.increment
    if activity.places[boolean] != ABSENT:
        sift_up(activity, activity.places[boolean], boolean)


cdef inline void decay(Activity* activity, double factor) noexcept nogil:
    """Makes all earlier bumps count less, by making the later ones larger."""
    cdef int boolean
    activity.increment /= factor
    if activity.increment > 1e100:
        for boolean in range(activity.booleans):
            activity.scores[boolean] *= 1e-100
        activity.increment *= 1e-100
