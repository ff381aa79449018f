"""Sudoku, compiled as one extension.

The included files share this module's namespace. Each may use the files above it and any .pxd file.
"""

include "shape.pxi"
include "text.pxi"
include "symmetry.pxi"
include "canonical.pxi"
include "problem.pxi"
include "counting.pxi"
include "listing.pxi"
include "lane_solver.pxi"
include "candidates.pxi"
include "digger.pxi"
include "lane_digger.pxi"
include "steps.pxi"
include "rater.pxi"
include "difficulty.pxi"
