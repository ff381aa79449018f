"""Every label of a generated Tenner Grid, against the reference solver and grader."""

import itertools

import pytest

import gridmill
from gridmill.jobs.generate import rounds
from tests.reference import tenner as reference
from tests.reference import tenner_grades


def solutions_up_to_two(puzzle):
    return list(itertools.islice(reference.solutions(puzzle), 2))


def without_each_clue(puzzle):
    return [f"{puzzle[:i]}.{puzzle[i + 1 :]}" for i in range(puzzle.index(":")) if puzzle[i].isdigit()]


def is_minimal(puzzle):
    return {row["status"] for row in gridmill.solve("tenner", without_each_clue(puzzle))} <= {"multiple"}


@pytest.mark.parametrize(("options", "n"), [({"rows": 2}, 20), ({"rows": 4}, 6), ({}, 3)])
def test_by_default_a_puzzle_is_unique_and_minimal(options, n):
    for row in gridmill.generate("tenner", n=n, **options):
        grid, sums = reference.parse(row["puzzle"])
        assert solutions_up_to_two(row["puzzle"]) == [row["solution"]]
        assert (len(grid), sums) == (options.get("rows", 5), row["sums"])
        assert row["clues"] == 10 * len(grid) - row["puzzle"].count(".")
        assert (row["status"], row["minimal"], is_minimal(row["puzzle"])) == ("unique", True, True)


def test_a_small_budget_leaves_clues_but_never_a_false_label():
    rows = list(gridmill.generate("tenner", n=40, rows=4, max_nodes=15))
    assert {row["status"] for row in gridmill.solve("tenner", [row["puzzle"] for row in rows])} == {"unique"}
    assert {row["minimal"] for row in rows} == {True, False}
    assert all(is_minimal(row["puzzle"]) for row in rows if row["minimal"])


def test_clues():
    rows = list(gridmill.generate("tenner", n=40, rows=2, clues="3-5"))
    assert {row["clues"] for row in rows} == {3, 4, 5}
    assert all(solutions_up_to_two(row["puzzle"]) == [row["solution"]] for row in rows)
    assert [row["minimal"] for row in rows] == [is_minimal(row["puzzle"]) for row in rows]
    assert {row["minimal"] for row in rows} == {True, False}
    assert {row["clues"] for row in gridmill.generate("tenner", n=20, blank=0.6)} == {20}


def test_without_uniqueness_the_status_is_still_correct():
    rows = list(gridmill.generate("tenner", n=60, rows=4, unique=False, blank=0.5))
    assert {(row["clues"], row["status"]) for row in rows} == {(20, "unique"), (20, "multiple")}
    for row in rows:
        is_unique = len(solutions_up_to_two(row["puzzle"])) == 1
        assert reference.is_solution(row["solution"], row["puzzle"])
        assert (row["status"] == "unique", row["difficulty"] is not None) == (is_unique, is_unique)
    (hasty,) = gridmill.generate("tenner", n=1, unique=False, blank=1, max_nodes=3)
    assert (hasty["status"], hasty["difficulty"], hasty["minimal"]) == ("gave_up", None, False)


@pytest.mark.parametrize("difficulty", ["easy", "medium", "hard", "expert"])
@pytest.mark.parametrize(("rows", "n"), [(2, 15), (4, 12), (7, 3)])
def test_a_grade_is_the_weakest_level_that_solves(difficulty, rows, n):
    made = gridmill.generate("tenner", n=n, rows=rows, difficulty=difficulty)
    assert {row["difficulty"] for row in made} == {difficulty}
    assert {tenner_grades.difficulty(row["puzzle"]) for row in made} == {difficulty}
    assert {row["status"] for row in gridmill.solve("tenner", made)} == {"unique"}


def test_difficulty_is_correct_when_no_grade_is_requested():
    rows = list(gridmill.generate("tenner", n=120, rows=3, clues="6-20"))
    assert [row["difficulty"] for row in rows] == [tenner_grades.difficulty(row["puzzle"]) for row in rows]
    assert len({row["difficulty"] for row in rows}) == 4


def test_rows_do_not_depend_on_units_and_a_larger_n_appends(tiny_units):
    options = {"rows": 3, "clues": "6-8", "difficulty": "hard", "seed": 4}
    whole = gridmill.generate("tenner", n=60, **options).to_arrow()
    tiny_units()
    assert gridmill.generate("tenner", n=40, **options).to_arrow() == whole[:40]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rows": 1}, "rows cannot be 1"),
        ({"rows": 13}, "rows cannot be 13"),
        ({"clues": 51}, "5 rows have 50 cells"),
        ({"blank": 50}, "blank cannot be 50"),
        ({"blank": "nan"}, "blank cannot be nan"),
        ({"blank": 0.5, "clues": 25}, "drop one of them"),
        ({"unique": False}, "unique=False needs `blank` or `clues`"),
        ({"unique": False, "blank": 0.5, "difficulty": "easy"}, "only a puzzle with one solution"),
        ({"difficulty": "evil"}, "'expert'"),
    ],
)
def test_a_wrong_request_is_refused(options, message):
    with pytest.raises(gridmill.UsageError, match=message):
        gridmill.generate("tenner", n=1, **options)


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"clues": 5}, r"stopped at 1\d clues at best; ask for clues=1\d or more$"),
        ({"clues": 12, "difficulty": "easy"}, "a harder `difficulty`"),
        ({"clues": 45, "difficulty": "expert"}, "easier than expert; ask for fewer clues"),
        ({"max_nodes": 0, "rows": 2, "clues": 0}, "`max_nodes` above 0"),
    ],
)
def test_a_request_that_cannot_be_met_says_why(options, advice, monkeypatch):
    monkeypatch.setattr(rounds, "PATIENCE_TICKS", 30_000_000)
    with pytest.raises(gridmill.JobError, match=advice):
        gridmill.generate("tenner", n=1, **options)
