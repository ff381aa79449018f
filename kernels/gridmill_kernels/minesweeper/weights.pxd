# Numbers of layouts, to 53 bits. A board with over a thousand open cells outgrows a double's exponent, and
# uses Wide. Weights are only added and multiplied, so one is zero exactly when there is no layout.

from libc.math cimport frexp, ldexp


cdef enum:
    MOST_CELLS_IN_A_DOUBLE = 1000


cdef struct Wide:
    double fraction
    int exponent


ctypedef fused weight:
    double
    Wide


cdef inline Wide wide(double fraction, int exponent) noexcept nogil:
    cdef int more = 0
    fraction = frexp(fraction, &more)
    return Wide(fraction, exponent + more if fraction else 0)


cdef inline Wide widened(weight value) noexcept nogil:
    if weight is double:
        return wide(value, 0)
    else:
        return value


cdef inline double narrowed(weight value) noexcept nogil:
    """Infinite if it is too large."""
    if weight is double:
        return value
    else:
        return ldexp(value.fraction, value.exponent)


cdef inline void assign(weight* target, double value) noexcept nogil:
    if weight is double:
        target[0] = value
    else:
        target[0] = wide(value, 0)


cdef inline weight plus(weight one, weight other) noexcept nogil:
    if weight is double:
        return one + other
    else:
        if one.exponent < other.exponent:
            one, other = other, one
        return wide(one.fraction + ldexp(other.fraction, other.exponent - one.exponent), one.exponent)


cdef inline weight times(weight one, weight other) noexcept nogil:
    if weight is double:
        return one * other
    else:
        return wide(one.fraction * other.fraction, one.exponent + other.exponent)


cdef inline weight scaled(weight value, double factor, double divisor) noexcept nogil:
    if weight is double:
        return value * factor / divisor
    else:
        return wide(value.fraction * factor / divisor, value.exponent)


cdef inline double ratio(weight part, weight whole) noexcept nogil:
    if weight is double:
        return part / whole
    else:
        return ldexp(part.fraction / whole.fraction, part.exponent - whole.exponent)
