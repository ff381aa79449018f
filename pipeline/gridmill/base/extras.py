"""Libraries that only some commands need."""

import importlib

from gridmill.base.errors import GridmillError


def require(package: str, purpose: str = "this") -> None:
    try:
        importlib.import_module(package)
    except ImportError:
        raise GridmillError(f"{purpose} needs {package}; install it with: pip install {package}") from None
