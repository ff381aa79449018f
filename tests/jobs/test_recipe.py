"""Flags, recipe keys and keyword arguments are one set of names."""

import doctest
import json
import tomllib

import pytest

import gridmill
from gridmill import api
from tests.support import PUZZLE, ROOT, command

# Those that name an engine are long, and the tests of Ray and of the help's examples run them.
# Those with several jobs have tests of their own.
RECIPES = {path: tomllib.loads(path.read_text()) for path in sorted((ROOT / "configs").glob("*.toml"))}
QUICK = [path for path, keys in RECIPES.items() if not keys.keys() & {"engine", "jobs"}]


@pytest.mark.parametrize("path", QUICK, ids=lambda path: path.name)
def test_the_shipped_recipes_run_from_any_folder(path, tmp_path):
    summary = json.loads(command("run", path, "-o", "out", "--json", cwd=tmp_path).stdout)
    assert summary["rows"] == len(gridmill.open(tmp_path / "out")) > 0
    assert set(summary["status"]) <= {"unique", "multiple", "solved"}


@pytest.mark.parametrize("spelling", ["unique = false\nmax_nodes = 9", "no-unique = true\nmax-nodes = 9"])
def test_three_ways_in_give_one_recipe(spelling, tmp_path):
    (tmp_path / "r.toml").write_text(f'job = "generate"\nfamily = "sudoku"\nn = 5\nclues = 30\n{spelling}')
    out = tmp_path / "out"
    gridmill.run(tmp_path / "r.toml", out=out)
    flags = ["-n", 5, "--clues", "30-30", "--no-unique", "--max-nodes", 9, "--memory", "512MB", "-o", out]
    assert json.loads(command("generate", "sudoku", *flags, "--json").stdout)["already_done"]
    assert list(gridmill.generate("sudoku", n=5, clues=30, unique=False, max_nodes=9)) == list(
        gridmill.open(out)
    )


def test_any_flag_of_the_job_replaces_the_files_value():
    recipe = ROOT / "configs" / "generate-sudoku-book.toml"
    printed = command("run", recipe, "-n", 2, "--clues", 41).stdout.split()
    assert [81 - puzzle.count(".") for puzzle in printed] == [41, 41]
    assert "has no option 'limit'" in command("run", recipe, "--limit", 1, status=2).stderr


def test_overrides_and_an_input_beside_the_recipe(tmp_path):
    (tmp_path / "in.txt").write_text(PUZZLE)
    recipe = tmp_path / "r.toml"
    recipe.write_text(
        f'job = "solve"\nfamily = "sudoku"\ninput = "in.txt"\nout = "{tmp_path}/a"', "utf-8-sig"
    )
    assert gridmill.run(recipe, out=tmp_path / "b", keys=True)[0]["key"] == gridmill.sudoku.key(PUZZLE)
    assert not (tmp_path / "a").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('family = "sudoku"', "no job is given"),
        ('jbo = "solve"\nfamily = "sudoku"', "no key 'jbo'; did you mean 'job'"),
        ('job = "solve"\nfamly = "sudoku"', "no key 'famly'; did you mean 'family'"),
        ('job = "slove"\nfamily = "sudoku"', "did you mean solve"),
        ('job = "solve"\nfamily = "sudoku"', "needs an input"),
        ('job = "count"\nfamily = "sudoku"\ninput = "x"\nlimit = 3', "count sudoku has no option 'limit'"),
        ('job = "generate"\nfamily = "sudoku"\nn = 2.5', "n cannot be 2.5"),
    ],
)
def test_a_wrong_recipe_names_the_file_and_the_fault(text, message, tmp_path):
    (tmp_path / "r.toml").write_text(text)
    with pytest.raises(gridmill.UsageError, match=f"r.toml: .*{message}"):
        gridmill.run(tmp_path / "r.toml")


def test_a_wrong_keyword_suggests_the_near_one():
    with pytest.raises(ValueError, match="did you mean 'symmetry'"):
        gridmill.generate("sudoku", n=1, symetry="mirror")


def test_the_docstrings_examples():
    failed, tried = doctest.testmod(api)
    assert (failed, tried > 0) == (0, True)


def test_every_public_name_exists():
    modules = (gridmill, gridmill.crossword, gridmill.minesweeper, gridmill.sudoku, gridmill.tenner)
    assert all(hasattr(module, name) for module in modules for name in module.__all__)


@pytest.mark.parametrize("asked", [{"difficulty": "easy"}, {"rating": "1-2,2.1-4"}, {"trace": True}])
def test_a_recipe_records_an_option_that_another_implies(asked, tmp_path):
    made = gridmill.generate("sudoku", n=2, out=tmp_path, **asked)
    assert made.manifest["recipe"]["options"]["rate"] is True
    assert "rate = true" in (tmp_path / "README.md").read_text()
    assert list(gridmill.generate("sudoku", n=2, rate=True, **asked)) == list(made)
    as_given = (tmp_path / "manifest.json").read_text().replace('"rate": true', '"rate": false')
    (tmp_path / "manifest.json").write_text(as_given)  # as the first release wrote it
    assert gridmill.generate("sudoku", n=2, out=tmp_path, **asked).manifest == json.loads(as_given)
