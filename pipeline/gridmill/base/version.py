"""Which gridmill this is."""

import functools
import hashlib
import importlib
from pathlib import Path

from gridmill_kernels import SOURCE_DIGEST

VERSION = "0.1.0"


@functools.cache
def fingerprint(*plug_ins: str) -> str:
    """The version and hashes of the sources, since two checkouts may share a version."""
    own = f"{VERSION}+{_hash_of('gridmill', SOURCE_DIGEST)}"
    return " with ".join([own, *(f"{name}+{_hash_of(name)}" for name in plug_ins)])


def _hash_of(module_name: str, kernels: str = "") -> str:
    """Covers the Python files of the module's package, or just the module if it is in none."""
    module = importlib.import_module(module_name)
    paths = Path(str(module.__file__)).parent.glob("**/*.py" if module.__package__ else f"{module_name}.py")
    return hashlib.sha256(b"".join([kernels.encode(), *map(Path.read_bytes, sorted(paths))])).hexdigest()[:8]
