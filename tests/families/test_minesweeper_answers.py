"""Counts, odds and layouts, against known answers and the reference solver."""

import json
import math
import random
from collections import Counter
from decimal import Decimal

import pytest

import gridmill
from tests.reference import minesweeper as reference
from tests.support import ROOT, command


def cases(name):
    return list(map(json.loads, (ROOT / "tests/cases/minesweeper" / name).read_text().splitlines()))


def blank(height, width):
    return "/".join(["." * width] * height)


def assert_close(ours, theirs):
    assert [chance is None for chance in ours] == [chance is None for chance in theirs]
    assert [chance or 0 for chance in ours] == pytest.approx([chance or 0 for chance in theirs], abs=1e-9)


@pytest.mark.parametrize("name", ["positions.jsonl", "hard.jsonl"])
def test_known_counts(name):
    expected = {case["puzzle"]: case["frontier_layouts"] for case in cases(name)}
    expected |= {f"{c['puzzle']}:{c['mines']}": c["layouts"] for c in cases(name) if "mines" in c}
    rows = list(gridmill.count("minesweeper", list(expected)))
    assert {row["puzzle"]: row["count"] for row in rows} == expected
    assert [row["log10_count"] for row in rows] == pytest.approx([math.log10(int(r["count"])) for r in rows])


def test_known_probabilities():
    known = cases("positions.jsonl")
    rows = gridmill.solve("minesweeper", [f"{case['puzzle']}:{case['mines']}" for case in known])
    for row, case in zip(rows, known, strict=True):
        assert_close(row["probabilities"], case["probabilities"])


def test_random_boards_agree_with_the_reference():
    rng = random.Random(1)
    boards = [
        reference.random_board(
            rng,
            rng.randint(1, 4),
            rng.randint(1, 6),
            shown=rng.uniform(0.2, 0.7),
            density=rng.uniform(0.05, 0.6),
            total=rng.random() < 0.5,
            spoil=rng.random() < 0.2,
        )
        for _ in range(400)
    ]
    listed = Counter(row["puzzle_id"] for row in gridmill.enumerate("minesweeper", boards))
    counts = gridmill.count("minesweeper", boards)
    for row, counted in zip(gridmill.solve("minesweeper", boards), counts, strict=True):
        solutions = set(reference.solutions(row["puzzle"]))
        deduced, chances = reference.labels(row["puzzle"])
        assert int(counted["count"]) == listed[row["id"]] == len(solutions)
        assert row["solution"] in (solutions or {None})
        assert row["deduced"] == deduced
        assert_close(row["probabilities"] or [], chances or [])


def test_only_cells_beside_a_number_count_unless_there_is_a_total():
    board = "1........./2........./" + blank(8, 10)
    assert gridmill.count("minesweeper", board)[0]["count"] == "4"
    assert gridmill.count("minesweeper", board, mines=5)[0]["count"] == str(4 * math.comb(94, 3))
    assert gridmill.count("minesweeper", board + ":2", mines=5)[0]["count"] == "4"


def test_the_largest_board_is_counted_exactly():
    board = "1" + blank(255, 255)[1:] + ":13000"
    row, solved = gridmill.count("minesweeper", board)[0], gridmill.solve("minesweeper", board)[0]
    exact = 3 * math.comb(255**2 - 4, 12999)
    assert Decimal(row["count"]) == exact
    assert row["log10_count"] == pytest.approx(math.log10(exact))
    assert solved["probabilities"][1:3] == pytest.approx([1 / 3, 12999 / (255**2 - 4)], abs=1e-12)
    assert solved["solution"].count("M") == 13000


def test_many_components_combine_exactly():
    """Each `.7.7.` holds one mine or two, in one way each, so the counts range from small to huge."""
    rows = [f"{'M' * 252}", *["M.7.7.M" * 36, "M" * 252] * 40, "." * 252]
    parts, known = 36 * 40, "".join(rows).count("M")
    board = f"{'/'.join(rows)}:{known + parts + 800}"
    exact = sum(math.comb(parts, 800 - floating) * math.comb(252, floating) for floating in range(253))
    assert gridmill.count("minesweeper", [board])[0]["count"] == str(exact)


def test_a_large_frontier_keeps_its_odds_summing_to_the_total():
    board = reference.random_board(random.Random(2), 60, 60, shown=0.6, total=True)
    row = gridmill.solve("minesweeper", board)[0]
    assert sum(filter(None, row["probabilities"])) == pytest.approx(int(board.partition(":")[2]), abs=1e-6)
    assert all(need == 0 for _, need in reference.constraints(reference.parse(row["solution"])[0]))


@pytest.mark.parametrize("board", ["4./..", "8", "1./..:0", "0./..:1", "../..:5", "1M/M.", "M./..:0"])
def test_an_impossible_clue_or_total_is_unsolvable(board):
    row = gridmill.solve("minesweeper", [board])[0]
    assert (row["status"], row["deduced"], row["probabilities"]) == ("unsolvable", None, None)
    assert gridmill.count("minesweeper", [board])[0]["count"] == "0"
    assert len(gridmill.enumerate("minesweeper", [board])) == 0


@pytest.mark.parametrize("job", ["solve", "count", "enumerate"])
def test_a_board_too_hard_for_the_memory_is_given_up(job):
    lattice = "/".join(".".join("3" * 20).center(41, ".") if row % 2 else "." * 41 for row in range(41))
    done = getattr(gridmill, job)("minesweeper", [lattice, "1."], memory="4MB")
    assert done.manifest["totals"]["status"] == {"gave_up": 1, "unique": 1}


def test_layouts_print_as_grids_with_the_time_last():
    *layouts, summary = command("enumerate", "minesweeper", "1../2../...").stdout.split("\n\n")
    assert sorted(layout.replace("\n", "/") for layout in layouts) == sorted(
        reference.solutions("1../2../...")
    )
    assert " s, " in summary.splitlines()[-1]


def test_solve_prints_the_odds_on_the_grid():
    lines = command("solve", "minesweeper", "1.../..1./...0").stdout.splitlines()
    assert [line.split() for line in lines[1:4]] == [
        ["1", "20%", "20%", "20%"],
        ["60%", "20%", "1", "S"],
        [".", "20%", "S", "0"],
    ]
