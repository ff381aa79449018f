"""Compiled puzzle kernels. They are private to gridmill, and know nothing of Ray, Arrow or files.

`SOURCE_DIGEST` is the SHA-256 of the Cython and C sources that the kernels were compiled from. It is the same
for every CPU level, compiler and machine.
"""

from gridmill_kernels.core.build_info import SOURCE_DIGEST

__all__ = ["SOURCE_DIGEST"]
