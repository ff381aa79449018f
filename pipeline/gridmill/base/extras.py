"""Libraries that only some commands need."""

import importlib

from gridmill.base.errors import GridmillError


def require(package: str, purpose: str = "this", installed_as: str | None = None) -> None:
    try:
        importlib.import_module(package)
    except ImportError:
        name = installed_as or package
        raise GridmillError(f"{purpose} needs {name}; install it with: pip install {name}") from None
