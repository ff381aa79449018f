"""Which gridmill this is."""

import functools
import hashlib
from pathlib import Path

VERSION = "0.1.0"


@functools.cache
def fingerprint() -> str:
    """The version and a hash of the source: two checkouts may share a version, and yet search differently."""
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(path.read_bytes())
    return f"{VERSION}+{digest.hexdigest()[:8]}"
