import itertools
from collections import Counter

import numpy as np
import pytest

import gridmill
from gridmill import sudoku
from gridmill.jobs import budgets
from gridmill.jobs.generate import rounds
from tests.reference import sudoku as reference

IMAGES = {
    "rotate180": lambda mask: np.rot90(mask, 2),
    "rotate90": np.rot90,
    "mirror": np.fliplr,
    "diagonal": np.transpose,
}


def generate(n, **options):
    return list(gridmill.generate("sudoku", n=n, engine="inline", **options))


def minimal_by_search(puzzle):
    """With the general search, for boards too large for the reference solver."""
    fewer = [
        reference.without(puzzle, i) for i, symbol in enumerate(puzzle.partition(":")[0]) if symbol != "."
    ]
    return len(gridmill.enumerate("sudoku", fewer, limit=2, engine="inline")) == 2 * len(fewer)


@pytest.mark.parametrize(("box", "n"), [("2x2", 20), ("2x3", 20), ("3x2", 20), ("2x4", 4), ("3x3", 4)])
def test_default_puzzles_are_minimal(box, n):
    for row in generate(n, box=box):
        assert list(reference.solutions(row["puzzle"])) == [row["solution"]]
        assert row["minimal"]
        assert reference.is_minimal(row["puzzle"])


@pytest.mark.parametrize(("height", "width"), list(itertools.product(range(2, 6), repeat=2)))
def test_every_box_shape(height, width):
    rows = generate(2, box=(height, width))
    listed = gridmill.enumerate("sudoku", [row["puzzle"] for row in rows], limit=2, engine="inline")
    assert [row["solution"] for row in listed] == [row["solution"] for row in rows]
    for row in rows:
        cells, *box = reference.parse(row["puzzle"])
        assert box == [height, width]
        assert reference.solves(row["solution"], row["puzzle"])
        assert row["clues"] == len(cells) - cells.count(".") < len(cells) / 2
        assert row["minimal"] or height * width >= 16
        assert not row["minimal"] or minimal_by_search(row["puzzle"])


@pytest.mark.parametrize(
    "options",
    [
        {"box": "2x2", "clues": "4-6", "dedupe": "none"},
        {"box": "2x2", "clues": "4-6", "unique": False, "dedupe": "none"},
        {"box": "2x3", "symmetry": "rotate180"},
        {"clues": 25},
        {"symmetry": "diagonal"},
    ],
    ids=str,
)
def test_the_minimal_column_is_correct(options):
    rows = generate(150, **options)
    labels = [row["minimal"] for row in rows]
    assert labels == [row["status"] == "unique" and minimal_by_search(row["puzzle"]) for row in rows]
    assert set(labels) == {True, False}


@pytest.mark.parametrize("box", ["3x3", "3x4"])
def test_a_node_budget_weakens_the_label_and_never_the_puzzle(box):
    rows = generate(100, box=box, max_nodes=3)
    assert len(gridmill.enumerate("sudoku", [row["puzzle"] for row in rows], limit=2)) == len(rows)
    assert not all(row["minimal"] for row in rows)
    assert all(minimal_by_search(row["puzzle"]) for row in rows if row["minimal"])


@pytest.mark.parametrize(("clues", "counts"), [(22, {22}), (81, {81}), ("28-32", {28, 29, 30, 31, 32})])
def test_clues(clues, counts):
    rows = generate(100, clues=clues)
    assert {81 - row["puzzle"].count(".") for row in rows} == {row["clues"] for row in rows} == counts
    assert len(gridmill.enumerate("sudoku", [row["puzzle"] for row in rows], limit=2)) == len(rows)


@pytest.mark.parametrize("symmetry", IMAGES)
@pytest.mark.parametrize(
    ("box", "clues"), [("3x3", None), ("3x3", 32), ("3x3", 33), ("2x3", 16), ("4x4", 140)]
)
def test_symmetry(symmetry, box, clues):
    rows = generate(10, box=box, clues=clues, symmetry=symmetry)
    assert len(gridmill.enumerate("sudoku", [row["puzzle"] for row in rows], limit=2)) == len(rows)
    for row in rows:
        mask = sudoku.to_numpy(row["puzzle"]) > 0
        assert (mask == IMAGES[symmetry](mask)).all()
        assert mask.sum() == (clues or row["clues"])


@pytest.mark.parametrize(
    ("box", "clues", "symmetry"), [("3x3", 40, "none"), ("2x3", 16, "mirror"), ("2x4", 32, "none")]
)
def test_no_unique_gives_the_correct_status(box, clues, symmetry):
    rows = generate(60, box=box, clues=clues, symmetry=symmetry, unique=False)
    assert {row["clues"] for row in rows} == {clues}
    assert {row["status"] for row in rows} == {"unique", "multiple"}
    for row in rows:
        assert row["status"] == ("unique", "multiple")[reference.count(row["puzzle"], 2) - 1]
        assert reference.solves(row["solution"], row["puzzle"])


def test_no_unique_says_gave_up_when_the_proof_runs_out():
    rows = generate(200, clues=30, unique=False, max_nodes=0)
    truth = gridmill.solve("sudoku", [row["puzzle"] for row in rows])
    assert "gave_up" in {row["status"] for row in rows}
    assert all(row["status"] in ("gave_up", true["status"]) for row, true in zip(rows, truth, strict=True))


def test_grids_and_clues_are_well_mixed():
    rows = generate(4000)
    grids = np.array([sudoku.to_numpy(row["solution"]).ravel() for row in rows])
    per_cell_and_digit = np.array([(grids == digit).mean(axis=0) for digit in range(1, 10)])
    assert np.abs(per_cell_and_digit - 1 / 9).max() < 0.025  # five standard deviations
    clue_share = np.array([[symbol != "." for symbol in row["puzzle"]] for row in rows]).mean(axis=0)
    assert np.ptp(clue_share) < 0.06
    assert len({sudoku.key(row["solution"]) for row in rows[:1000]}) == 1000
    assert np.mean([row["clues"] for row in rows]) == pytest.approx(24.38, abs=0.1)


def test_small_grids_are_near_uniform():
    seen = Counter(sudoku.random_grid("2x2", seed=seed) for seed in range(14_400))
    assert len(seen) == 288
    assert 20 < min(seen.values()) <= max(seen.values()) < 110


def test_there_are_36_minimal_4x4_puzzles_and_not_37(monkeypatch):
    assert len({reference.canonical(row["puzzle"]) for row in generate(36, box="2x2")}) == 36
    monkeypatch.setattr(rounds, "PATIENCE_TICKS", budgets.SECOND // 5)
    with pytest.raises(gridmill.JobError, match=r"found 36 of the 37 .*\n.*n=36"):
        generate(37, box="2x2")


def test_exact_deduplication_reaches_all_85632_minimal_4x4_puzzles():
    assert len({row["puzzle"] for row in generate(85_632, box="2x2", dedupe="exact")}) == 85_632


def test_too_few_clues_says_what_was_reached(monkeypatch):
    monkeypatch.setattr(rounds, "PATIENCE_TICKS", budgets.SECOND // 5)
    with pytest.raises(
        gridmill.JobError, match=r"found 0 of the 5 .*\n.*at 2[01] clues at best; ask for clues="
    ):
        generate(5, clues=17, uniform=True)


def test_minimal_proves_that_a_16x16_puzzle_needs_every_clue(tmp_path):
    (usual,) = generate(1, box="4x4")
    made = gridmill.generate("sudoku", n=1, box="4x4", minimal=True, engine="inline", out=tmp_path / "out")
    assert (usual["minimal"], made[0]["minimal"], made[0]["status"]) == (False, True, "unique")
    assert made[0]["clues"] < usual["clues"]
    assert minimal_by_search(made[0]["puzzle"])
    assert gridmill.verify(made).ok


@pytest.mark.parametrize("options", [{"symmetry": "rotate180"}, {"clues": 26}, {"difficulty": "medium"}])
def test_minimal_rejects_the_puzzles_that_have_a_clue_to_spare(options):
    rows = generate(3, minimal=True, **options)
    assert all(row["minimal"] and minimal_by_search(row["puzzle"]) for row in rows)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"box": "5x5"}, "up to 16x16"),
        ({"unique": False, "clues": 30}, "one solution"),
        ({"variant": "diagonal"}, "only for classic"),
    ],
)
def test_minimal_is_refused_where_it_cannot_hold(options, message):
    with pytest.raises(gridmill.UsageError, match=message):
        generate(1, minimal=True, **options)
