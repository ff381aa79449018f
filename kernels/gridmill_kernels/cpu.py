"""Chooses which build of the families' kernels to load.

A family's portable extensions are in its package, and those for each higher CPU level in a subfolder with the
level's name. `BUILD` names the level that every family loads: the highest that this CPU can run and that was
built. The environment variable GRIDMILL_CPU can name a lower one.
"""

import os
from collections.abc import MutableSequence
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from gridmill_kernels.core.build_info import CPU_SUPPORTS

PORTABLE = "portable"


def _is_built(level: str) -> bool:
    """Whether every family's extensions exist for this level."""
    portable = Path(__file__).parent.glob(f"*/*{EXTENSION_SUFFIXES[0]}")
    return all((file.parent / level / file.name).exists() for file in portable if file.parent.name != "core")


def _choose_build() -> str:
    levels, highest = list(CPU_SUPPORTS), os.environ.get("GRIDMILL_CPU")
    allowed = levels[: levels.index(highest) + 1] if highest in levels else levels
    return next((level for level in reversed(allowed) if CPU_SUPPORTS[level] and _is_built(level)), PORTABLE)


BUILD = _choose_build()


def prefer_fastest_build(package_path: MutableSequence[str]) -> None:
    """Make imports from the package with this `__path__` find the extensions of `BUILD` first."""
    if BUILD != PORTABLE:
        package_path.insert(0, str(Path(package_path[0], BUILD)))
