import json
import math
import re

import pytest

import gridmill
from gridmill.jobs.search import estimator
from gridmill.store.disk import DiskFolder
from tests.support import PUZZLE, ROOT, command, contents, known

GRIDS = 6_670_903_752_021_072_936_960
WAMERICAN = {"words": ROOT / "tests/cases/crossword/wamerican.txt"}
MINIS = [case for case in known("crossword/counts.tsv") if case["words"] == "wamerican"]
OPEN_5X5 = MINIS.pop(2)  # few fills in a large tree, which is the hardest kind
CASES = [
    *(("sudoku", case["puzzle"], int(case["count"]), {}) for case in known("sudoku/counts.tsv")),
    *(("tenner", case["puzzle"], int(case["count"]), {}) for case in known("tenner/counts.tsv")),
    *(("crossword", case["puzzle"], int(case["count"]), WAMERICAN) for case in MINIS),
    ("sudoku", "." * 81, GRIDS, {}),
    ("sudoku", "." * 64, 29_136_487_207_403_520, {}),
]


@pytest.fixture(autouse=True)
def little_effort(monkeypatch):
    """So little, that even the small cases are left to the probes."""
    for name, ticks in {"SAMPLE_TICKS": 10**6, "COUNTING_TICKS": 10**3, "PROBING_TICKS": 10**8}.items():
        monkeypatch.setattr(estimator, name, ticks)


def test_probes_come_within_a_factor_of_two_and_mostly_within_their_interval():
    rows = [
        (gridmill.estimate(family, puzzle, **options)[0], count) for family, puzzle, count, options in CASES
    ]
    assert [(row, count) for row, count in rows if not count / 2 <= row["solutions"] <= 2 * count] == []
    within = [
        r["solutions_low"] <= count <= r["solutions_high"] for r, count in rows if r["status"] != "exact"
    ]
    assert sum(within) >= 0.8 * len(within) > 8
    assert all(row["solutions"] == count for row, count in rows if row["status"] == "exact")


def test_rare_solutions_are_found_with_the_usual_effort(monkeypatch):
    monkeypatch.undo()
    row = gridmill.estimate("crossword", OPEN_5X5["puzzle"], **WAMERICAN)[0]
    assert 0.5 < row["solutions"] / int(OPEN_5X5["count"]) < 2


def test_a_family_with_a_counter_is_exact_at_any_size():
    boards = ["/".join(["." * 30] * 16) + ":99", "/".join(["." * 255] * 255) + ":9999", "1./..", "8", "?!"]
    rows = list(gridmill.estimate("minesweeper", boards, skip_invalid=True))
    assert [row["solutions"] for row in rows] == [
        float(math.comb(480, 99)),
        estimator.LARGEST_FLOAT,
        3,
        0,
        None,
    ]
    assert [row["status"] for row in rows] == ["exact"] * 4 + ["invalid"]


@pytest.mark.parametrize("case", [CASES[1], CASES[-4]], ids=lambda case: case[0])
def test_bytes_are_near_those_written(case, monkeypatch):
    family, puzzle, count, options = case
    monkeypatch.setattr(estimator, "SAMPLE_TICKS", 10**8)
    row = gridmill.estimate(family, puzzle, **options)[0]
    totals = gridmill.enumerate(family, puzzle, limit=min(count, 20_000), **options).manifest["totals"]
    assert 0.5 < (row["bytes"] / row["solutions"]) / (totals["bytes"] / totals["rows"]) < 2


def test_the_command_prints_words_and_its_json_has_the_figures_on_top():
    assert "puzzle 0: 288 solutions; listing them would" in command("estimate", "sudoku", "." * 16).stdout
    summary = json.loads(command("estimate", "sudoku", "." * 16, "--json").stdout)
    assert all(summary[name] == summary["results"][0][name] for name in estimator.Estimate._fields)


def test_enumerate_refuses_what_cannot_fit_and_spares_the_folder(tmp_path):
    gridmill.generate("sudoku", n=1, out=tmp_path)
    before = contents(tmp_path)
    with pytest.raises(
        gridmill.UsageError, match=r"(?s)puzzle 1 has about 6\.\d+e\+21 .*count.*limit.*force=True"
    ):
        gridmill.enumerate("sudoku", [PUZZLE, "." * 81], out=tmp_path, overwrite=True)
    assert contents(tmp_path) == before
    with pytest.raises(gridmill.UsageError, match="there is room for"):
        gridmill.enumerate("minesweeper", "/".join(["." * 30] * 16), mines=99, limit=10**17)


def test_force_or_a_limit_goes_ahead_and_force_is_no_part_of_the_recipe(tmp_path, monkeypatch):
    monkeypatch.setattr(DiskFolder, "free_bytes", lambda _: 200)
    with pytest.raises(gridmill.UsageError, match="there is room for 200 bytes"):
        gridmill.enumerate("sudoku", "." * 16)
    assert len(gridmill.enumerate("sudoku", "." * 16, limit=5)) == 5
    assert len(gridmill.enumerate("sudoku", "." * 16, force=True, out=tmp_path)) == 288
    assert len(gridmill.enumerate("sudoku", "." * 16, out=tmp_path)) == 288


def test_a_crowded_board_is_refused_though_probes_see_few_of_its_layouts(monkeypatch):
    monkeypatch.setattr(DiskFolder, "free_bytes", lambda _: 10**11)
    with pytest.raises(gridmill.UsageError, match=f"puzzle 1 has {math.comb(81, 70):,} solutions"):
        gridmill.enumerate("minesweeper", ["1.", "/".join(["." * 9] * 9) + ":70"])


def test_a_count_past_the_largest_float_is_not_printed_as_that_float():
    with pytest.raises(gridmill.UsageError, match=r"puzzle 0 has over 1e\+308 solutions"):
        gridmill.enumerate("minesweeper", "/".join(["." * 50] * 50), mines=1000)


def test_probes_that_agree_prove_nothing(monkeypatch):
    monkeypatch.setattr(estimator.Estimator, "_probes", lambda *_: [(1e12, 1e9, 1e6)] * 12)
    assert gridmill.estimate("sudoku", "." * 81)[0]["status"] == "estimated"


def test_preparing_a_hard_board_is_not_charged_to_each_layout():
    board = json.loads((ROOT / "tests/cases/minesweeper/hard.jsonl").read_text().splitlines()[-1])["puzzle"]
    hard, plain = gridmill.estimate("minesweeper", [board, re.sub(r"\d", ".", board) + ":9"])
    assert hard["cpu_seconds"] / hard["solutions"] < 5 * plain["cpu_seconds"] / plain["solutions"]
