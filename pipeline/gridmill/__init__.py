"""Mass-generate, solve, count and enumerate logic puzzles into Parquet, on one core or a Ray cluster."""

import importlib
from typing import TYPE_CHECKING

from gridmill.base.errors import GridmillError, JobError, TimeLimitError, UsageError
from gridmill.base.version import VERSION

if TYPE_CHECKING:
    from gridmill import crossword, minesweeper, rules, sudoku, tenner
    from gridmill.answers.score import judge, prompt, score
    from gridmill.api import (
        compare,
        count,
        enumerate,
        estimate,
        export,
        generate,
        info,
        open,
        overlap,
        rate,
        report,
        run,
        sample,
        show,
        simulate,
        solve,
        tally,
        verify,
    )
    from gridmill.conformance import check_family
    from gridmill.reward import compute_score, trl_reward
    from gridmill.store.dataset import Dataset
    from gridmill.streaming import stream

__version__ = VERSION
__all__ = [
    "Dataset",
    "GridmillError",
    "JobError",
    "TimeLimitError",
    "UsageError",
    "check_family",
    "compare",
    "compute_score",
    "count",
    "crossword",
    "enumerate",
    "estimate",
    "export",
    "generate",
    "info",
    "judge",
    "minesweeper",
    "open",
    "overlap",
    "prompt",
    "rate",
    "report",
    "rules",
    "run",
    "sample",
    "score",
    "show",
    "simulate",
    "solve",
    "stream",
    "sudoku",
    "tally",
    "tenner",
    "trl_reward",
    "verify",
]
_MODULES = {"crossword", "minesweeper", "rules", "sudoku", "tenner"}
_HOMES = {"Dataset": "store.dataset", "check_family": "conformance", "stream": "streaming"}
_HOMES |= dict.fromkeys(["compute_score", "trl_reward"], "reward")
_HOMES |= dict.fromkeys(["judge", "prompt", "score"], "answers.score")


def __getattr__(name: str) -> object:
    """Imports on first use, so that the command can set up its process before NumPy loads."""
    if name in _MODULES:
        return importlib.import_module(f"{__name__}.{name}")
    if name in __all__:
        return getattr(importlib.import_module(f"{__name__}.{_HOMES.get(name, 'api')}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
