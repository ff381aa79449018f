"""The rare end of `generate sudoku`: very few clues, bands of ratings, and techniques."""

import itertools
from collections import Counter, defaultdict

import numpy as np
import pytest

import gridmill
from gridmill.families.sudoku import walks
from gridmill.families.sudoku.generator import SudokuGenerator
from gridmill.families.sudoku.grades import RATINGS_OF, TECHNIQUES
from gridmill.jobs.generate import walks as walk_streams
from tests.reference.sudoku_trials import is_solved_at
from tests.support import ROOT, Crash, known, rewrite, rows_in


def made(n, **options):
    return gridmill.generate("sudoku", n=n, engine="inline", **options)


@pytest.mark.parametrize(("clues", "n"), [(19, 1500), (18, 100), (17, 1)])
def test_the_fewest_clues_are_reached(clues, n):
    dataset = made(n, clues=clues, seed=2)
    assert {81 - puzzle.count(".") for puzzle in dataset["puzzle"]} == {clues}
    assert (len(set(dataset["key"])), all(dataset["minimal"])) == (n, True)
    assert max(Counter(dataset["walk"]).values()) <= 1000
    assert gridmill.verify(dataset)


@pytest.mark.parametrize(
    ("options", "column", "allowed"),
    [
        ({"rating": "9-10"}, "rating", np.arange(90, 101) / 10),
        ({"rating": (8.9, 9), "symmetry": "rotate180", "trace": True}, "rating", [8.9, 9.0]),
        ({"rating": "8.55-9.5", "clues": "26-27"}, "rating", np.arange(86, 96) / 10),
        ({"rating": "2.55-3"}, "rating", [2.6, 2.8, 3.0]),
        ({"rating": "0-1.2", "box": "2x3"}, "rating", [1.0, 1.2]),
        ({"rating": "4-9", "difficulty": "hard"}, "rating", np.arange(40, 50) / 10),
        ({"technique": "X-Wing"}, "technique", ["x_wing"]),
        ({"technique": "swordfish", "minimal": True}, "technique", ["swordfish"]),
        ({"technique": "full_house"}, "technique", ["full_house"]),
        ({"clues": 19, "difficulty": "hard"}, "difficulty", ["hard"]),
    ],
    ids=str,
)
def test_every_row_meets_the_request(options, column, allowed):
    dataset = made(4, **options)
    assert set(dataset[column]) <= set(allowed)
    assert {"walk", "rating", "difficulty", "technique", "effort"} <= dataset[0].keys()
    assert gridmill.verify(dataset)


def test_the_recipe_for_the_hardest_puzzles_gets_past_the_last_technique():
    dataset = gridmill.run(ROOT / "configs/generate-sudoku-hardest.toml", n=2, engine="inline")
    lower, highest = sorted(dataset, key=lambda row: row["rating"])
    assert (9 <= lower["rating"] < 10, highest["rating"], highest["technique"]) == (True, 10, "trial")
    assert not is_solved_at(highest["puzzle"], 1)


def test_each_technique_has_the_ratings_that_its_table_says():
    puzzles = [
        row["puzzle"] for name in ("ratings", "rare-techniques") for row in known(f"sudoku/{name}.tsv")
    ]
    steps = [step for steps in gridmill.rate("sudoku", puzzles, trace=True)["steps"] for step in steps]
    assert all(round(10 * step["rating"]) in RATINGS_OF[step["technique"]] for step in steps)
    assert len({step["technique"] for step in steps}) > 35
    assert list(RATINGS_OF) == TECHNIQUES


def test_shares_of_bands_are_exact_and_each_band_has_its_own_first_rows(tmp_path):
    mixed = made(12, rating={"1.5-2": 0.75, "9-10": 0.25}, out=tmp_path)
    assert mixed.manifest["totals"]["rating"] == {"1.5-2.0": 9, "9.0-10.0": 3}
    assert [row["puzzle"] for row in mixed if row["rating"] > 2] == made(3, rating="9-10")["puzzle"]
    assert [row["puzzle"] for row in mixed if row["rating"] <= 2] == made(9, rating="1.5-2")["puzzle"]
    assert len(set(mixed["walk"])) == 10
    assert gridmill.verify(tmp_path)
    easy = made(1, rating="2.6")[0]
    rewrite(tmp_path, lambda rows: rows[0].update(easy | {"id": 0}))
    assert "has `rating` as" in str(gridmill.verify(tmp_path))


def test_several_techniques_get_equal_shares():
    assert Counter(made(4, technique=["pointing", "X-Wing"])["technique"]) == {"pointing": 2, "x_wing": 2}


def test_a_walk_stays_in_one_split_and_gives_no_more_than_it_may(tmp_path):
    dataset = made(60, clues=19, per_walk=20, split="train=0.7,test=0.3", out=tmp_path)
    splits = defaultdict(list)
    for row in dataset:
        splits[row["walk"]].append(row["split"])
    assert sorted(map(tuple, splits.values())) == [("test",) * 18, ("train",) * 2, *[("train",) * 20] * 2]
    assert list(made(60, clues=19, per_walk=20, split="test=0.3,train=0.7")) == list(dataset)
    assert gridmill.verify(tmp_path)
    rewrite(tmp_path, lambda rows: rows[0].update(walk=rows[0]["walk"] + 1))
    assert "has a `walk` of another split" in str(gridmill.verify(tmp_path))
    rewrite(tmp_path, lambda rows: [row.update(walk=1) for row in rows], file=1)
    assert "gave more than its recipe allows" in str(gridmill.verify(tmp_path))


def test_the_rows_are_the_first_of_each_walk_in_turn(caplog):
    many = made(700, clues=19, per_walk=300)["puzzle"]
    assert made(320, clues=19, per_walk=300)["puzzle"] == many[:320]
    assert made(20, clues=19, per_walk=10)["puzzle"] == many[:10] + many[300:310]
    assert "relatives" not in caplog.text
    assert made(100, clues=19, per_walk=300, exclude=many[:250])["puzzle"] == many[250:350]
    assert "close relatives; try another" in caplog.text


def test_walks_cut_into_many_legs_and_crashed_give_the_same_rows(tiny_units, crash_at, monkeypatch, tmp_path):
    job = {"clues": 19, "per_walk": 40, "split": "a=0.6,b=0.4"}
    expected = made(100, **job).to_arrow()
    tiny_units()
    monkeypatch.setattr(walk_streams, "LEG_TICKS", 1)
    for deaths in itertools.count():
        crash_at(10 + 3 * deaths)
        try:
            dataset = made(100, **job, out=tmp_path)
            break
        except Crash:
            assert deaths < 100
    assert (rows_in(tmp_path), deaths > 2) == (expected, True)
    assert dataset.units()["kind"].to_pylist().count("leg") > 15


def test_a_walk_that_still_climbs_is_not_given_up(monkeypatch):
    monkeypatch.setattr(walk_streams, "PATIENCE_TICKS", 1)
    monkeypatch.setattr(walk_streams, "LEG_TICKS", 1)
    dataset = made(1, clues=18)
    assert dataset.units()["kind"].to_pylist().count("leg") > 3


def test_walks_that_get_nowhere_are_given_up(monkeypatch, tmp_path):
    monkeypatch.setattr(walk_streams, "PATIENCE_TICKS", 10**8)
    for pace in ("FEW_CLUES_PACE", "RARE_PACE"):
        monkeypatch.setattr(walks, pace, walks.Pace(4, 16, 10, 3))
    with pytest.raises(
        gridmill.JobError, match=r"found 0 of the 1 asked for in \d+ walks\nthe walks that fell"
    ):
        made(1, clues=17, symmetry="rotate90", out=tmp_path)
    with pytest.raises(gridmill.JobError, match="hardly a 9x9 puzzle needs x_chain"):
        made(1, technique="x_chain", out=tmp_path)


@pytest.mark.parametrize(
    "options", [{"clues": 20}, {"clues": "17-20"}, {"difficulty": "expert"}, {"clues": 19, "unique": False}]
)
def test_what_digging_can_meet_is_still_dug(options):
    assert not SudokuGenerator.pick(options).numbers_walks()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"clues": 16}, "no 9x9 puzzle with fewer than 17 clues"),
        ({"rating": "3-4=0.5,4-5=0.5"}, "3.0-4.0 and 4.0-5.0 overlap"),
        ({"rating": ["2-9", "3"]}, "2.0-9.0 and 3.0 overlap"),
        ({"rating": "9-8"}, "a rising range"),
        ({"rating": "hard"}, "write a rating"),
        ({"rating": "9.01-9.09"}, "steps of 0.1"),
        ({"rating": "11-12"}, "ratings run from 1.0 to 10.0"),
        ({"rating": "0-0.5"}, "ratings run from 1.0 to 10.0"),
        ({"rating": "2.1-2.2"}, "with gaps"),
        ({"rating": "9-10", "difficulty": "easy"}, "easy is rated"),
        ({"rating": "9-10", "technique": "x_wing"}, "x_wing is rated 3.2"),
        ({"rating": "2,3", "difficulty": "medium,hard"}, "only one of"),
        ({"technique": "xwing"}, "did you mean x_wing"),
        ({"technique": "x_wing,X-Wing"}, "x_wing twice"),
        ({"technique": "x_wing", "variant": "killer"}, "only for classic"),
        ({"rating": 3, "unique": False, "clues": 30}, "only a puzzle with one solution"),
        ({"clues": 19, "per_walk": 0}, "at least 1"),
    ],
    ids=str,
)
def test_what_no_puzzle_meets_is_refused_at_once(options, message):
    with pytest.raises(gridmill.UsageError, match=message):
        made(2, **options)


def test_more_17_clue_puzzles_than_exist_are_refused():
    with pytest.raises(gridmill.JobError, match="number only 49,158"):
        made(50_000, clues=17)


@pytest.mark.parametrize("rating", [[1.5, 2, 2.6], [(1.5, 1.6), "2", [2.6, 2.7]]])
def test_a_list_that_is_no_pair_of_numbers_has_several_bands(rating):
    assert made(3, rating=rating)["rating"] == [1.5, 2.0, 2.6]


def test_other_families_have_no_ratings():
    with pytest.raises(gridmill.UsageError, match="this family has no ratings"):
        gridmill.generate("tenner", n=1, rating="2-3")
