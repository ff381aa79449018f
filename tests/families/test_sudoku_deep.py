"""`rate --deep`."""

import random

import pytest

import gridmill
from gridmill import sudoku
from gridmill.families.sudoku import deep
from tests.reference.sudoku_trials import is_solved_at
from tests.support import PUZZLE, command, rewrite

# Published with their depths: Arto Inkala's of 2012, and Philip Newman's "Loki", the first known to need 3.
INKALA = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."
LOKI = "57....9..........8.1.........168..4......28.9..2.9416.....2.....6.9.82.4...41.6.."


def measures(puzzles):
    return [(row["depth"], row["backtracks"]) for row in gridmill.rate("sudoku", puzzles, deep=True)]


@pytest.mark.parametrize(("box", "n"), [("2x3", 200), ("3x2", 30), ("2x4", 15), ("3x3", 30)])
def test_depth_is_the_least_at_which_the_reference_solves_the_puzzle(box, n):
    puzzles = gridmill.generate("sudoku", n=n, box=box)["puzzle"]
    found = measures(puzzles)
    assert [depth for depth, _ in found] == [0 if is_solved_at(puzzle, 0) else 1 for puzzle in puzzles]
    assert all(is_solved_at(puzzle, 1) for puzzle in puzzles[:8])
    assert all(guesses == 0 for depth, guesses in found if depth == 0)
    assert n < 200 or any(guesses for _, guesses in found)


def test_the_hardest_puzzles_need_nested_trials_and_many_guesses():
    (easy, few), (inkala, many), (loki, _) = measures([PUZZLE, INKALA, LOKI])
    assert (inkala, loki, is_solved_at(INKALA, 1)) == (2, 3, False)
    assert easy <= 1
    assert few < 5 < 30 < many


def test_equivalent_puzzles_get_the_same_values():
    small = gridmill.generate("sudoku", n=1, box="2x4", difficulty="expert")["puzzle"]
    for puzzle in [INKALA, LOKI, *small]:
        images = [sudoku.random_equivalent(puzzle, seed=random.Random(n).getrandbits(30)) for n in range(3)]
        ((depth, guesses),) = set(measures([puzzle, *images]))
        assert min(depth, guesses) > 0


def test_what_has_no_measure_is_null(monkeypatch):
    variant, huge = (
        gridmill.generate("sudoku", n=1, **more)[0] for more in ({"variant": "killer"}, {"size": 20})
    )
    puzzles = ["." * 16, "11" + "." * 14, variant["puzzle"], huge["solution"], INKALA]
    assert measures(puzzles)[:4] == [(None, None)] * 4
    monkeypatch.setattr(deep, "MEASURE_TICKS", 100_000)
    assert measures([LOKI])[0][0] is None


def test_the_rows_do_not_depend_on_budgets_and_verify_checks_them(tiny_units, tmp_path):
    puzzles = [INKALA, "." * 81, *gridmill.generate("sudoku", n=20)["puzzle"]]
    expected = gridmill.rate("sudoku", puzzles, deep=True).to_arrow()
    assert expected.drop_columns(["depth", "backtracks"]) == gridmill.rate("sudoku", puzzles).to_arrow()
    tiny_units()
    assert gridmill.rate("sudoku", puzzles, deep=True, out=tmp_path).to_arrow() == expected
    assert gridmill.verify(tmp_path)
    rewrite(tmp_path, lambda rows: rows[0].update(depth=1))
    assert "has the wrong `depth`" in str(gridmill.verify(tmp_path))


def test_plain_lines_show_the_measures():
    lines = command("rate", "sudoku", "-", "--deep", input=f"{INKALA}\n{LOKI}\n").stdout.splitlines()
    assert [line.split("\t")[-2] for line in lines] == ["2", "3"]
