# Arithmetic on *weights*: layout counts with 53 bits of precision. With over a thousand unknown cells, a
# count can overflow a double, so WideFloat keeps a separate exponent. Weights are only added and multiplied,
# so a weight is zero exactly when there is no layout.

from libc.math cimport frexp, ldexp


cdef enum:
    MAX_CELLS_FOR_DOUBLE = 1000


cdef struct WideFloat:
    double fraction
    int exponent


ctypedef fused weight:
    double
    WideFloat


cdef inline WideFloat make_wide(double fraction, int exponent) noexcept nogil:
    cdef int more = 0
    fraction = frexp(fraction, &more)
    return WideFloat(fraction, exponent + more if fraction else 0)


cdef inline WideFloat to_wide(weight value) noexcept nogil:
    if weight is double:
        return make_wide(value, 0)
    else:
        return value


cdef inline double to_double(weight value) noexcept nogil:
    """Infinity if the value is too large for a double."""
    if weight is double:
        return value
    else:
        return ldexp(value.fraction, value.exponent)


cdef inline void assign(weight* target, double value) noexcept nogil:
    if weight is double:
        target[0] = value
    else:
        target[0] = make_wide(value, 0)


cdef inline weight plus(weight one, weight other) noexcept nogil:
    if weight is double:
        return one + other
    else:
        if one.exponent < other.exponent:
            one, other = other, one
        return make_wide(one.fraction + ldexp(other.fraction, other.exponent - one.exponent), one.exponent)


cdef inline weight times(weight one, weight other) noexcept nogil:
    if weight is double:
        return one * other
    else:
        return make_wide(one.fraction * other.fraction, one.exponent + other.exponent)


cdef inline weight scaled(weight value, double factor, double divisor) noexcept nogil:
    if weight is double:
        return value * factor / divisor
    else:
        return make_wide(value.fraction * factor / divisor, value.exponent)


cdef inline double ratio(weight part, weight whole) noexcept nogil:
    if weight is double:
        return part / whole
    else:
        return ldexp(part.fraction / whole.fraction, part.exponent - whole.exponent)
