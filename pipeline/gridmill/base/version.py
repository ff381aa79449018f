"""Which gridmill this is."""

import functools
import hashlib
from pathlib import Path

from gridmill_kernels import SOURCE_DIGEST

VERSION = "0.1.0"


@functools.cache
def fingerprint() -> str:
    """The version and a hash of the Python and kernel sources, since two checkouts may share a version."""
    digest = hashlib.sha256(SOURCE_DIGEST.encode())
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(path.read_bytes())
    return f"{VERSION}+{digest.hexdigest()[:8]}"
