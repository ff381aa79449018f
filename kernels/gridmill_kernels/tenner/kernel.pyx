"""Tenner Grid, compiled as one extension.

The included files share this module's namespace. Each uses only those above it, and the .pxd files.
"""

include "text.pxi"
include "canonical.pxi"
include "problem.pxi"
include "restarts.pxi"
include "grading.pxi"
include "digger.pxi"
include "comparison.pxi"
