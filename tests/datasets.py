"""Small datasets of every job, as fixtures."""

import functools

import pytest

import gridmill

FOUR = "1.3..4..2......1"
HOSTILE = "=cmd|'<script>alert(1)</script>\"\n[x](y)"
RECIPES = {
    "sudoku": ("generate", "sudoku", {"n": 40, "rate": True, "split": "train=0.75,test=0.25"}),
    "sudoku 6x6": ("generate", "sudoku", {"n": 9, "box": "3x2"}),
    "tenner": ("generate", "tenner", {"n": 9, "rows": 3}),
    "static": ("generate", "minesweeper", {"n": 9, "kind": "static", "size": "5x7", "mines": 6}),
    "games": ("generate", "minesweeper", {"n": 9}),
    "positions": ("generate", "minesweeper", {"n": 9, "kind": "position"}),
    "crossword": ("generate", "crossword", {"n": 7}),
    "solved": ("solve", "sudoku", {"input": ["." * 16, "11" + "." * 14, HOSTILE, FOUR], "keys": True}),
    "counted": ("count", "sudoku", {"input": ["." * 16, "11" + "." * 14, "?"]}),
    "estimated": ("estimate", "sudoku", {"input": ["." * 16, "?"]}),
    "rated": ("rate", "sudoku", {"input": [FOUR, "." * 16], "trace": True}),
    "layouts": ("enumerate", "minesweeper", {"input": ["1.../..2./....:3", ".1./...:1"]}),
    "fills": ("enumerate", "crossword", {"input": ["#C.../#..../...../....#/....#"], "limit": 5}),
    "nothing": ("enumerate", "sudoku", {"input": ["11" + "." * 14]}),
    "pairs": ("overlap", "sudoku", {"a": [FOUR], "b": ["." * 16, FOUR]}),
    "played": ("simulate", "minesweeper", {"n": 300, "trace": True}),
    "compared": ("compare", "tenner", {"n": 6}),
}


@functools.cache
def _made(name):
    job, family, options = RECIPES[name]
    return getattr(gridmill, job)(family, **options, **{"skip_invalid": True} if "input" in options else {})


@pytest.fixture
def made():
    """Call it with the name of a recipe, for its dataset in memory."""
    return _made


@pytest.fixture(params=RECIPES)
def any_dataset(request):
    return _made(request.param)
