"""Functions for --where and --by. Each gets N x 9 x 9 digits, and returns N values."""

import numpy as np


def first_band(grids):
    """The second and third rows as one number of 18 digits. In the catalogue, the first is 123456789."""
    rows = np.ascontiguousarray(grids[:, 1:3].reshape(-1, 18).T)
    number = np.zeros(len(grids), np.int64)
    for pair in 10 * rows[::2] + rows[1::2]:
        number *= 100
        number += pair
    return number
