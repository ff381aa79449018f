"""The examples in the docstrings of the per-family modules, the games and `score`."""

import doctest
import importlib

import pytest

from tests.support import ROOT

SOURCE = ROOT / "pipeline"
PATTERNS = ["[!_]*.py", "families/**/*.py", "puzzle/*.py", "play/*.py", "answers/*.py"]
MODULES = [
    ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__")
    for pattern in PATTERNS
    for path in sorted((SOURCE / "gridmill").glob(pattern))
    if ">>>" in path.read_text()
]


def test_the_public_modules_and_the_games_have_examples():
    names = {"crossword", "tenner", "play.sudoku_game", "play.minesweeper_game", "answers.score"}
    assert {f"gridmill.{name}" for name in names} <= set(MODULES)


@pytest.mark.parametrize("name", MODULES)
def test_examples(name):
    failed, tried = doctest.testmod(importlib.import_module(name))
    assert (failed, tried > 0) == (0, True)
