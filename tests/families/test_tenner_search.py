"""Solving and counting Tenner Grid, beyond what the conformance suite asks of every family."""

import json
import random

import pytest

import gridmill
from tests.reference import tenner as reference
from tests.support import command, known

EMPTY_ROW = "." * 10
HOPELESS = {
    "sums short of 45 a row": f"{EMPTY_ROW}/{EMPTY_ROW}:9,9,9,9,9,9,9,9,9,8",
    "a sum out of reach": f"{EMPTY_ROW}/{EMPTY_ROW}:999,9,9,9,9,9,9,9,9,9",
    "three sums out of reach together": "/".join([EMPTY_ROW] * 12) + ":97,35,97,35,97,35,36,36,36,36",
    "twice in a row": f"3........3/{EMPTY_ROW}:9,9,9,9,9,9,9,9,9,9",
    "touching at a corner": "...3....../....3.....:9,9,9,9,9,9,9,9,9,9",
    "one above the other": "...3....../...3......:9,9,12,6,9,9,9,9,9,9",
    "a full column with another sum": "...3....../...4......:9,9,9,9,9,9,9,9,9,9",
}


def test_known_counts():
    cases = known("tenner/counts.tsv")
    counted = gridmill.count("tenner", [case["puzzle"] for case in cases], engine="inline")
    assert [row["count"] for row in counted] == [case["count"] for case in cases]


@pytest.mark.parametrize("puzzle", HOPELESS.values(), ids=HOPELESS)
def test_a_plain_contradiction_needs_no_search(puzzle):
    (solved,) = gridmill.solve("tenner", puzzle)
    assert (solved["status"], solved["nodes"]) == ("unsolvable", 0)
    runs = gridmill.compare("tenner", puzzle)
    assert [(run["status"], run["assignments"]) for run in runs] == [("unsolvable", 0)] * 4


@pytest.mark.parametrize("height", range(2, 13))
def test_the_lowest_and_highest_column_sums_are_solved(height):
    """Two alternating rows give the extreme sums that the kernel's bitsets must hold."""
    rows = [[9, 0, 7, 2, 5, 3, 6, 1, 8, 4], [8, 1, 6, 3, 4, 2, 7, 0, 9, 5]] * 6
    sums = [sum(column) for column in zip(*rows[:height], strict=True)]
    puzzle = reference.text_of([[None] * 4 + row[4:] for row in rows[:height]], sums)
    assert reference.grid_text(rows[:height]) in {r["solution"] for r in gridmill.enumerate("tenner", puzzle)}


def test_restarts_solve_tall_puzzles_with_no_clues():
    rng = random.Random(1)
    puzzles = [reference.random_board(rng, 12, 0) for _ in range(200)]
    rows = list(gridmill.solve("tenner", puzzles, max_nodes=20_000))
    assert {row["status"] for row in rows} == {"multiple"}
    assert all(reference.is_solution(row["solution"], row["puzzle"]) for row in rows)
    assert max(row["nodes"] for row in rows) > 1000  # so at least one search restarted


def test_a_solution_found_again_after_a_restart_counts_once():
    rows = list(gridmill.solve("tenner", gridmill.generate("tenner", n=25, rows=12)))
    assert {row["status"] for row in rows} == {"unique"}
    assert sum(row["nodes"] > 1000 for row in rows) > 1


def test_keys_are_equal_exactly_for_equivalent_puzzles():
    rng = random.Random(2)
    boards = [reference.random_board(rng, height, height) for height in range(2, 13) for _ in range(5)]
    images = [image for board in boards for image in reference.images(board)]
    keys = [row["key"] for row in gridmill.solve("tenner", images, keys=True, max_nodes=0)]
    assert keys == [key for key in keys[::8] for _ in range(8)]
    assert len(set(keys)) == len(boards)


@pytest.mark.parametrize("job", ["generate tenner -n 30 --rows 7", "enumerate tenner - --limit 50"])
def test_the_portable_build_gives_the_same_rows(job):
    puzzles = "\n".join(reference.random_board(random.Random(3), height, 8) for height in (3, 5, 6, 9))
    fastest, portable = (
        json.loads(command(*job.split(), "--json", input=puzzles, env={"GRIDMILL_CPU": cpu}).stdout)[
            "results"
        ]
        for cpu in ("", "portable")
    )
    assert fastest == portable != []
