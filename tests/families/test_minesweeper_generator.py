from collections import Counter
from itertools import combinations, product

import pytest

import gridmill
from gridmill import JobError, UsageError
from tests.reference import minesweeper as reference
from tests.support import rewrite

DENSE = {"size": "6x7", "mines": 11}


def generate(n, **options):
    return list(gridmill.generate("minesweeper", n=n, **options))


def mines_of(row):
    return reference.where(reference.parse(row["solution"])[0], "M")


@pytest.mark.parametrize(
    "options",
    [{}, DENSE, DENSE | {"uniform": True}, {"size": "5x6", "mines": 15}, {"size": "1x12", "mines": 3}],
)
def test_a_game_shows_its_first_click_and_is_won_at_its_difficulty(options):
    for row in generate(25, dedupe="none", **options):
        cells, total = reference.parse(row["puzzle"])
        mines, view = mines_of(row), dict.fromkeys(cells, ".")
        reference.reveal(view, mines, tuple(row["first_click"]))
        assert view == cells
        assert (total, len(mines)) == (options.get("mines", 10),) * 2
        assert cells[tuple(row["first_click"])] == "0"
        assert row["clues"] == len(reference.where(cells, "012345678"))
        assert reference.difficulty(row["puzzle"], mines) == row["difficulty"]


@pytest.mark.parametrize("kind", ["game", "static"])
@pytest.mark.parametrize("difficulty", reference.LEVELS)
def test_only_boards_of_the_requested_difficulty_are_made(kind, difficulty):
    for row in generate(8, kind=kind, difficulty=difficulty, **DENSE):
        found = reference.difficulty(row["puzzle"], mines_of(row) if kind == "game" else None)
        assert found == row["difficulty"] == difficulty


def test_an_expert_game_is_won_by_playing_what_solve_proves():
    games = generate(10, level="expert", first_click="3,4")
    assert {tuple(game["first_click"]) for game in games} == {(3, 4)}
    views = [reference.parse(game["puzzle"])[0] for game in games]
    while playing := [
        pair for pair in zip(views, games, strict=True) if len(reference.where(pair[0], ".")) > 99
    ]:
        solved = gridmill.solve("minesweeper", [reference.text_of(view) + ":99" for view, _ in playing])
        for (view, game), row in zip(playing, solved, strict=True):
            safe = reference.where(reference.parse(row["deduced"])[0], "S")
            assert safe
            assert not safe & mines_of(game)
            for cell in safe:
                reference.reveal(view, mines_of(game), cell)
    assert {max(view) for view in views} == {(15, 29)}


def test_uniform_draws_each_fair_board_equally_often():
    cells = dict.fromkeys(product(range(3), range(4)), ".")
    fair = set()
    for mines in map(set, combinations([cell for cell in cells if max(cell) > 1], 3)):
        view = dict(cells)
        reference.reveal(view, mines, (0, 0))
        if reference.difficulty(reference.text_of(view) + ":3", mines):
            fair.add(frozenset(mines))
    rows = generate(300 * len(fair), size="3x4", mines=3, first_click=(0, 0), uniform=True, dedupe="none")
    drawn = Counter(frozenset(mines_of(row)) for row in rows)
    assert drawn.keys() == fair
    assert 230 < min(drawn.values()) <= max(drawn.values()) < 370


def test_a_games_key_is_that_of_its_mines_under_symmetry():
    rows = generate(600, size="4x4", mines=2, dedupe="none")
    layouts = ["".join(s if s in "M/" else "." for s in row["solution"]) for row in rows]
    pairs = {(min(reference.images(layout)), row["key"]) for layout, row in zip(layouts, rows, strict=True)}
    assert len(pairs) == len(dict(pairs)) == len({key for _, key in pairs}) < len(set(layouts))


def test_a_static_puzzle_needs_each_of_its_clues():
    for row in generate(10, kind="static", size="5x5", mines=6):
        cells, _ = reference.parse(row["puzzle"])
        assert row["minimal"]
        assert list(reference.solutions(row["puzzle"])) == [row["solution"]]
        for clue in reference.where(cells, "012345678"):
            assert set(reference.chances(reference.text_of(cells | {clue: "."}) + ":6").values()) - {0, 1}


def test_a_large_static_puzzle_has_one_layout():
    made = gridmill.generate("minesweeper", n=2, kind="static", size="40x45", mines=330)
    for row, solved in zip(made, gridmill.solve("minesweeper", made), strict=True):
        assert (solved["status"], solved["solution"]) == ("unique", row["solution"])
        assert row["clues"] < 0.5 * 40 * 45
        assert not row["minimal"]


def test_a_positions_labels_are_exact():
    for row in generate(40, kind="position", size="6x6", mines=7):
        deduced, chances = reference.labels(row["puzzle"])
        assert row["deduced"] == deduced
        assert row["probabilities"] == pytest.approx(chances)
        assert len(reference.where(reference.parse(row["puzzle"])[0], ".")) > 7


def test_a_positions_odds_are_those_of_its_true_mines():
    expected, found = Counter(), Counter()
    for row in generate(4000, kind="position", dedupe="none", **DENSE):
        for chance, symbol in zip(row["probabilities"], row["solution"].replace("/", ""), strict=True):
            if chance is not None:
                expected[round(5 * chance)] += chance
                found[round(5 * chance)] += symbol == "M"
    assert all(abs(found[band] - mines) < 4 * mines**0.5 for band, mines in expected.items())


@pytest.mark.parametrize("kind", ["game", "static", "position"])
def test_rows_do_not_depend_on_units_or_on_how_the_size_is_named(kind, tiny_units):
    whole = generate(60, kind=kind, level="beginner", mines=15)
    tiny_units()
    assert generate(40, kind=kind, size=(9, 9), mines=15) == whole[:40]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": "3x3", "mines": 6}, "room for 5 mines"),
        ({"size": "3x3", "mines": 1, "first_click": "1,1"}, "room for 0 mines"),
        ({"size": "3x3", "mines": 9, "kind": "static"}, "room for 8 mines"),
        ({"size": "256x3", "mines": 1}, "from 1 to 255"),
        ({"size": "9x9"}, "size needs `mines`"),
        ({"size": "9x9", "mines": 5, "level": "expert"}, "drop one"),
        ({"level": "easy"}, "beginner"),
        ({"first_click": "9,0"}, "the last cell is 8,8"),
        ({"kind": "static", "uniform": True}, "uniform=True has no meaning"),
    ],
)
def test_a_request_that_makes_no_sense_is_a_usage_error(options, message):
    with pytest.raises(UsageError, match=message):
        generate(1, **options)


@pytest.mark.parametrize("uniform", [False, True])
def test_a_hopeless_density_fails_clearly(uniform, monkeypatch):
    monkeypatch.setattr("gridmill.jobs.generate.rounds.PATIENCE_TICKS", 10**8)
    with pytest.raises(JobError, match=r"too dense .* lower `mines`"):
        generate(1, size="16x16", mines=150, uniform=uniform)


def test_a_tiny_board_soon_runs_out_of_games(monkeypatch):
    monkeypatch.setattr("gridmill.jobs.generate.rounds.PATIENCE_TICKS", 10**8)
    monkeypatch.setattr("gridmill.jobs.generate.rounds.FIRST_ROUNDS_TICKS", 10**8)
    with pytest.raises(JobError, match=r"found 1 of the 2 asked for in 1?\d\d,\d\d\d tries"):
        generate(2, size="1x1", mines=0)


def untouched_in(row):
    cells = reference.parse(row["puzzle"])[0]
    numbers = [cell for cell, symbol in cells.items() if symbol.isdigit()]
    return [(r, c) for r, c in cells if not any(abs(r - y) <= 1 and abs(c - x) <= 1 for y, x in numbers)]


@pytest.mark.parametrize(
    "options", [{"n": 40}, {"n": 10, "difficulty": "easy"}, {"n": 20, "size": "5x6", "mines": 15}]
)
def test_all_touched_leaves_no_cell_without_a_number_beside_it(options, tmp_path):
    options = {"kind": "static", "engine": "inline", "seed": 1} | options
    assert any(map(untouched_in, generate(**options)))
    assert not any(map(untouched_in, generate(**options, all_touched=True, out=tmp_path / "touched")))
    assert gridmill.verify(tmp_path / "touched").ok


def test_an_all_touched_puzzle_is_minimal_only_if_no_number_is_spare():
    rows = generate(30, kind="static", size="4x5", mines=4, all_touched=True, engine="inline", seed=1)
    for row in rows:
        puzzle, cells = row["puzzle"], range(row["puzzle"].index(":"))
        fewer = [f"{puzzle[:at]}.{puzzle[at + 1 :]}" for at in cells if puzzle[at].isdigit()]
        assert row["minimal"] == ("1" not in gridmill.count("minesweeper", fewer, engine="inline")["count"])
    assert {row["minimal"] for row in rows} == {True, False}


def test_verify_checks_that_all_cells_are_touched(tmp_path):
    options = {"kind": "static", "engine": "inline", "seed": 1}
    loose = next(filter(untouched_in, generate(10, **options)))
    generate(3, **options, all_touched=True, out=tmp_path / "touched")
    rewrite(tmp_path / "touched", lambda rows: rows[0].update(loose | {"id": 0}))
    assert "has a hidden cell that touches no number" in str(gridmill.verify(tmp_path / "touched").faults)


def test_all_touched_is_only_for_static_puzzles():
    with pytest.raises(UsageError, match="has no meaning for"):
        generate(1, all_touched=True)
