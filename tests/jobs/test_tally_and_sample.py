"""Tallies and samples where they come from a structural counter, and what else is their own."""

import math
import random
from collections import Counter

import numpy as np
import pytest

import gridmill
from gridmill.jobs.search import sample
from tests.kits.crossword import KIT as CROSSWORD
from tests.kits.crossword import MINI
from tests.support import cells_in, command, is_uniform, rewrite

GRID = "123456789456789123789123456214365897365897214897214365531642978642978531978531642"
EXPERT = "/".join(["1.2" + "." * 27, "." * 30, ".3..1" + "." * 25, *["." * 30] * 13]) + ":99"


def showing(keep):
    return "".join(digit if keep(*divmod(cell, 9), digit) else "." for cell, digit in enumerate(GRID))


def transposed(board):
    return "".join(board[cell % 9 * 9 + cell // 9] for cell in range(81))


# Each has too many solutions for the plain search. Between them they have free digits, and empty lines.
BANDED = [
    showing(lambda row, column, digit: digit in "1234" or (row, column) == (0, 4)),
    showing(lambda row, column, digit: row in (0, 3, 4, 6) and column != 7),
    showing(lambda row, column, digit: row < 5 and column < 7 and digit not in "89"),
]
BANDED.append(showing(lambda row, column, digit: row == 0 or (digit in "1234" and row < 6)))
BANDED += map(transposed, BANDED[1:])


def counts_in(rows):
    return {(row["cell"], row["symbol"]): int(row["count"]) for row in rows}


def with_digit(board, cell, digit):
    return board[:cell] + digit + board[cell + 1 :]


@pytest.mark.parametrize("board", BANDED)
def test_a_tally_by_bands_agrees_with_counts_and_with_samples(board, tiny_units):
    rows, total = gridmill.tally("sudoku", board), int(gridmill.count("sudoku", board)["count"][0])
    counts = counts_in(rows)
    assert total > 50_000
    assert {sum(counts.get((cell, digit), 0) for digit in "123456789") for cell in range(81)} == {total}
    keys = random.Random(0).sample([key for key in counts if board[key[0]] == "."], 12)
    due = gridmill.count("sudoku", [with_digit(board, *key) for key in keys])["count"]
    assert [counts[key] for key in keys] == list(map(int, due))
    drawn = gridmill.sample("sudoku", board, n=3000)
    assert gridmill.verify(drawn)
    assert_near(cells_in(drawn["solution"]), counts, 3000, total)


def assert_near(seen, counts, n, total):
    """Each count of a sample is within five standard deviations of the tally's share."""
    assert seen.keys() <= counts.keys()
    for key, count in counts.items():
        assert abs(seen[key] - n * count / total) <= 5 * math.sqrt(n * count / total) + 1, key


def test_an_expert_position_is_tallied_exactly_and_sampled_fairly():
    counts = counts_in(gridmill.tally("minesweeper", EXPERT))
    cells = [1, 30, 31, 33, 93, 479]
    boards = [EXPERT, *(with_digit(EXPERT, cell + cell // 30, "M") for cell in cells)]
    total, *mined = map(int, gridmill.count("minesweeper", boards)["count"])
    assert [counts[cell, "M"] for cell in cells] == mined
    assert [counts[cell, "."] for cell in cells] == [total - count for count in mined]
    assert_near(cells_in(gridmill.sample("minesweeper", EXPERT, n=3000)["solution"]), counts, 3000, total)


@pytest.mark.parametrize(
    ("family", "board", "options"),
    [
        ("sudoku", "." * 16, {}),
        ("sudoku", "1" + "." * 15, {}),
        ("sudoku", "123456456123" + "214365" + "." * 18, {}),
        ("sudoku", "." * 16 + ":diagonal", {}),
        ("minesweeper", "..../.2../..1./....:3", {}),
        ("minesweeper", "...../.2.3./.....", {}),
        ("tenner", "........../..........:3,15,6,12,9,9,12,6,15,3", {}),
        ("crossword", MINI, CROSSWORD.options),
        ("slitherlink", ".../.../...", {}),
    ],
)
def test_samples_are_uniform(family, board, options):
    solutions = gridmill.enumerate(family, board, **options)["solution"]
    assert is_uniform(gridmill.sample(family, board, n=30 * len(solutions), **options)["solution"], solutions)


@pytest.mark.parametrize("suffix", ["", ":3x2"])
def test_samples_of_the_empty_6x6_fall_in_each_class_by_its_size(suffix):
    catalogue = gridmill.enumerate("sudoku", "." * 36 + suffix, up_to_symmetry=True)
    grids = gridmill.sample("sudoku", "." * 36 + suffix, n=20_000)["solution"]
    seen = Counter(gridmill.sudoku.canonical(grid + suffix).board[:36] for grid in grids)
    assert_near(seen, dict(zip(catalogue["solution"], catalogue["orbit"], strict=True)), 20_000, 28_200_960)


def test_samples_of_the_empty_9x9_have_each_pattern_as_often_as_all_grids_do():
    """In each band and stack: does the first line of the second box hold the second line of the first?"""
    grids = gridmill.sample("sudoku", "." * 81, n=30_000)
    assert gridmill.verify(grids)
    start = "123456..." + "456......" + "789......"
    having = 6 * math.factorial(9) * int(gridmill.count("sudoku", start.ljust(81, "."))["count"][0])
    cells = grids.to_numpy("solution")
    chutes = np.concatenate(
        [cells.reshape(-1, 3, 3, 9), cells.transpose(0, 2, 1).reshape(-1, 3, 3, 9)], axis=1
    )
    seen = (np.sort(chutes[:, :, 0, 3:6]) == np.sort(chutes[:, :, 1, :3])).all(axis=2).sum(axis=0)
    assert_near(dict(enumerate(seen)), dict.fromkeys(range(6), having), 30_000, 6_670_903_752_021_072_936_960)


def test_generate_digs_from_uniform_grids():
    everything = gridmill.enumerate("sudoku", "." * 16)["solution"]
    made = gridmill.generate("sudoku", n=20_000, box="2x2", uniform=True, dedupe="none")
    assert is_uniform(made["solution"], everything)
    assert not is_uniform(
        gridmill.generate("sudoku", n=20_000, box="2x2", dedupe="none")["solution"], everything
    )
    for box in ("3x3", "4x2"):
        assert gridmill.verify(gridmill.generate("sudoku", n=20, box=box, uniform=True))
    with pytest.raises(gridmill.UsageError, match="up to 9x9"):
        gridmill.generate("sudoku", n=1, box="4x4", uniform=True)


def test_a_larger_n_appends_and_nothing_depends_on_the_units(tmp_path, tiny_units, monkeypatch):
    boards = ["12" + "." * 14, "11" + "." * 14, BANDED[0], "12" + "." * 14]
    gridmill.sample("sudoku", boards, n=7, out=tmp_path)
    few = list(gridmill.open(tmp_path))
    many = list(gridmill.sample("sudoku", boards, n=50, out=tmp_path))
    assert [row["puzzle_id"] for row in many] == [0] * 50 + [2] * 50 + [3] * 50
    assert few == many[:7] + many[50:57] + many[100:107]
    assert [row["solution"] for row in many[:50]] != [row["solution"] for row in many[100:]]
    assert list(gridmill.sample("sudoku", boards, n=7, seed=1)) != few
    with pytest.raises(gridmill.UsageError, match="was 50, not 7"):
        gridmill.sample("sudoku", boards, n=7, out=tmp_path)
    tiny_units()
    monkeypatch.setattr(sample, "BLOCK_DRAWS", 9)
    monkeypatch.setattr(sample, "SPLIT_BLOCK_DRAWS", 21)
    assert list(gridmill.sample("sudoku", boards, n=50)) == many


@pytest.mark.parametrize("job", ["tally", "sample"])
@pytest.mark.parametrize("is_split", [False, True])
def test_a_puzzle_that_is_given_up_has_no_rows_and_others_keep_their_columns(job, is_split, tiny_units):
    if is_split:
        tiny_units()
    table = [
        {"puzzle": board, "total": name}
        for name, board in enumerate(["12/21/..", "x", "..../..../..../....", ".../.../..."])
    ]
    options = {"n": 2} if job == "sample" else {}
    rows = getattr(gridmill, job)(
        "futoshiki", table, keep="total", skip_invalid=True, max_nodes=100, **options
    )
    assert rows.manifest["totals"]["status"] == {"gave_up": 1, "invalid": 2, "multiple": 1}
    assert {(row["puzzle_id"], row["total"]) for row in rows} == {(3, 3)}
    assert gridmill.verify(rows)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda rows: rows[0].update(count="73"), "counts add up to 73, not 72"),
        (lambda rows: rows[5].update(share=0.5), "`share` of another total"),
        (lambda rows: rows[5].update(count="many"), "not a positive number"),
        (lambda rows: rows[5].update(symbol=None), "differs from a fresh one"),
        (lambda rows: rows[5].update(count="36", share=0.5), "differs from a fresh one"),
    ],
)
def test_verify_finds_a_wrong_tally(change, fault, tmp_path):
    gridmill.tally("sudoku", "1" + "." * 15, out=tmp_path)
    rewrite(tmp_path, change)
    assert any(fault in found.reason for found in gridmill.verify(tmp_path).faults)


def test_verify_finds_a_missing_sample(tmp_path):
    gridmill.sample("sudoku", "." * 16, n=3, out=tmp_path)
    rewrite(tmp_path, list.pop)
    assert "wrong number of rows" in gridmill.verify(tmp_path).faults[0].reason


def test_a_report_draws_a_tallys_heat_map(tmp_path):
    gridmill.report(gridmill.tally("minesweeper", EXPERT), tmp_path / "cells.html")
    assert "solutions of puzzle 0" in (tmp_path / "cells.html").read_text()
    gridmill.report(gridmill.tally("sudoku", "." * 16, by=lambda grids: grids[:, 0, 0]), tmp_path / "by.html")
    assert (tmp_path / "by.html").read_text().count("72 (25.0%)") == 4


def test_a_visit_that_would_take_years_is_refused():
    with pytest.raises(gridmill.UsageError, match=r"puzzle 1 .* would take years"):
        gridmill.sample("sudoku", ["." * 81, "." * 256], n=1)
    with pytest.raises(gridmill.UsageError, match="would take years"):
        gridmill.tally("minesweeper", EXPERT, by=len)


def test_a_sample_restores_the_givens_that_its_count_erases():
    for puzzle in ("1234567".ljust(81, "."), transposed("123456789".ljust(81, "."))):
        assert gridmill.verify(drawn := gridmill.sample("sudoku", puzzle, n=300))
        assert {grid[80] for grid in drawn["solution"]} >= set("12345678")


def test_an_impossible_sample_is_refused_at_once():
    assert "there is room for" in command("sample", "sudoku", "." * 16, "-n", "1e17", status=2).stderr
