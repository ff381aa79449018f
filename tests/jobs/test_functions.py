"""`--where` and `--by`: a user's function in the workers."""

import functools
import json
import threading
from collections import Counter

import numpy as np
import pytest

import gridmill
from gridmill.jobs.search import listing
from tests.support import command, rewrite

SUDOKUS = ["1" + "." * 15, "123456456123" + "." * 24, "1234341221434321", "11" + "." * 14, "." * 16]
SOURCE = """import functools
from dataclasses import dataclass
from pathlib import Path

Path(__file__).with_name("loaded").touch()


@dataclass
class Corner:
    row: int = -1


def corner(grids):
    return grids[:, Corner().row, -1]


@functools.cache
def least():
    import beside

    return beside.LEAST


def is_high(grids):
    return corner(grids) >= least()


def broken(grids):
    return grids[:, 9, 9]
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "code").mkdir()
    (tmp_path / "code/beside.py").write_text("LEAST = 3\n")
    (path := tmp_path / "code/mine.py").write_text(SOURCE)
    return path


def ends_high(grids):
    return grids[:, -1, -1] >= 3


@pytest.mark.parametrize("limit", [None, 1, 20])
@pytest.mark.parametrize("up_to_symmetry", [False, True])
def test_where_keeps_what_a_filter_of_all_rows_would(limit, up_to_symmetry, tiny_units, monkeypatch):
    run = functools.partial(gridmill.enumerate, "sudoku", SUDOKUS, up_to_symmetry=up_to_symmetry)
    due, kept = [], Counter()
    for row in (row for row in run() if row["solution"][-1] >= "3"):
        kept[row["puzzle_id"]] += 1
        due += [row] * (limit is None or kept[row["puzzle_id"]] <= limit)
    rows = run(where=ends_high, limit=limit)
    assert list(rows) == due
    assert rows.manifest["totals"]["status"]["unique"] == rows.manifest["totals"]["status"]["unsolvable"] == 1
    assert gridmill.verify(rows)
    tiny_units()
    monkeypatch.setattr(listing, "FUNCTION_ROWS", 7)
    split = run(where=ends_high, limit=limit)
    assert (list(split), split.manifest["totals"]["status"]) == (due, rows.manifest["totals"]["status"])


@pytest.mark.parametrize(
    ("family", "boards"),
    [
        ("sudoku", ["1" + "." * 15, "." * 16]),
        ("minesweeper", [".../.1./...:2", "M../.../...:3"]),
        ("lightup", ["..../.#../..1./...."]),
        ("hitori", ["1123/4567/89AB/CDEE"]),
        ("tenner", ["........../..........:3,15,6,12,9,9,12,6,15,3"]),
    ],
)
def test_a_function_gets_the_numbers_of_to_numpy(family, boards):
    seen = []
    gridmill.tally(family, boards, by=lambda grids: seen.append(grids) or np.zeros(len(grids), int))
    assert seen[0].dtype == np.uint8
    assert np.array_equal(np.concatenate(seen), gridmill.enumerate(family, boards).to_numpy("solution"))


@pytest.mark.parametrize("up_to_symmetry", [False, True])
def test_by_and_where_count_what_the_rows_have(up_to_symmetry, tiny_units):
    run = functools.partial(gridmill.tally, "sudoku", SUDOKUS, up_to_symmetry=up_to_symmetry, where=ends_high)
    counts, orbits = Counter(), Counter()
    for row in gridmill.enumerate("sudoku", SUDOKUS, up_to_symmetry=up_to_symmetry, where=ends_high):
        counts[key := (row["puzzle_id"], int(row["solution"][-2]))] += 1
        orbits[key] += row.get("orbit", 0)
    for is_split in (False, True):
        if is_split:
            tiny_units()
        by_value, by_cell = run(by=lambda grids: grids[:, -1, -2].astype(int) - 2), run()
        assert [((row["puzzle_id"], row["value"] + 2), int(row["count"])) for row in by_value] == sorted(
            counts.items()
        )
        assert [int(row.get("solutions", 0)) for row in by_value] == [orbits[key] for key in sorted(counts)]
        last_but_one = [row for row in by_cell if row["cell"] == len(SUDOKUS[row["puzzle_id"]]) - 2]
        assert [(row["count"], row["share"]) for row in last_but_one] == [
            (row["count"], row["share"]) for row in by_value
        ]
        assert gridmill.verify(by_value)
        assert gridmill.verify(by_cell)


def test_verify_checks_that_a_tally_by_value_adds_up(tmp_path):
    gridmill.tally("sudoku", "." * 16, by=ends_high, out=tmp_path)
    rewrite(tmp_path, list.pop)
    assert any("counts add up to 144, not 288" in fault.reason for fault in gridmill.verify(tmp_path).faults)


@pytest.mark.parametrize(
    ("option", "change", "fault"),
    [
        ("by", lambda rows: rows[1].update(value=0), "repeats the row before"),
        ("where", list.pop, "cells have different totals"),
        ("where", lambda rows: rows[-1].update(cell=999), "cells have different totals"),
        ("where", lambda rows: rows[-1].update(symbol="Z"), "that the family does not have"),
    ],
)
def test_verify_checks_a_tallys_form_without_its_function(option, change, fault, tmp_path):
    gridmill.tally("sudoku", "." * 16, out=tmp_path, **{option: ends_high})
    rewrite(tmp_path, change)
    assert any(fault in found.reason for found in gridmill.verify(tmp_path).faults)


def test_the_source_is_in_the_recipe_and_is_never_run_from_there(file, tmp_path):
    run = functools.partial(gridmill.tally, "sudoku", "." * 16, by=f"{file}:corner", out=tmp_path / "out")
    assert run(where=f"{file}:is_high")["value"] == [3, 4]
    recipe = json.loads((tmp_path / "out/manifest.json").read_text())["recipe"]
    assert (recipe["options"]["by"], recipe["functions"]["by"]["source"]) == ("mine.py:corner", SOURCE)
    file.with_name("loaded").unlink()
    assert "no fault" in command("verify", tmp_path / "out", cwd=file.parent).stdout
    gridmill.info(tmp_path / "out")
    gridmill.report(tmp_path / "out", tmp_path / "report.html")
    assert not file.with_name("loaded").exists()
    file.write_text(SOURCE.replace("-1]", "0]"))
    with pytest.raises(gridmill.UsageError, match="function had other code"):
        run(where=f"{file}:is_high")


def test_callables_differ_by_the_values_that_they_refer_to(tmp_path):
    def ending_in(digits):
        return lambda grids: np.isin(grids[:, -1, -1], list(digits))

    run = functools.partial(gridmill.enumerate, "sudoku", "." * 16, out=tmp_path)
    assert len(run(where=ending_in({1, 2}))) == len(run(where=ending_in({2, 1}))) == 144
    with pytest.raises(gridmill.UsageError, match="referred to other values"):
        run(where=ending_in({1}))


@pytest.mark.parametrize(
    "code",
    [
        "class F:\n def __call__(self, grids): return grids[:, 0, 0] + STEP\nby = F()",
        "class F:\n def method(self, grids): return grids[:, 0, 0] + STEP\nby = F().method",
        "class C:\n step = STEP\nby = lambda grids: grids[:, 0, 0] + C.step",
        "@functools.cache\ndef step(): return STEP\nby = lambda grids: grids[:, 0, 0] + step()",
        "add = np.vectorize(lambda one: one + STEP)\nby = functools.partial(lambda f, g: f(g[:, 0, 0]), add)",
        "def outer():\n return lambda grids: grids[:, 0, 0] + (STEP or late)\n late = 0\nby = outer()",
    ],
)
def test_an_edit_to_any_kind_of_callable_makes_another_recipe(code, tmp_path):
    def run(step):
        exec(code.replace("STEP", step), names := {"__name__": "typed", "functools": functools, "np": np})
        return gridmill.tally("sudoku", "." * 16, by=names["by"], out=tmp_path)["value"]

    assert run("1") == run("1") == [2, 3, 4, 5]
    with pytest.raises(gridmill.UsageError, match="function had other code"):
        run("2")


def test_a_file_goes_to_workers_as_its_source(file, tiny_units):
    tiny_units()
    assert len(gridmill.enumerate("sudoku", "." * 16, where=f"{file}:is_high")) == 144
    with pytest.raises(gridmill.UsageError, match=r"mine.py, line 29: return grids"):
        gridmill.enumerate("sudoku", "." * 16, where=f"{file}:broken")


def test_a_module_and_a_file_beside_a_recipe_are_found(file, tmp_path):
    lines = command("tally", "sudoku", "." * 16, "--by", "mine:corner", cwd=file.parent).stdout.splitlines()
    assert lines == [f"{digit}\t72\t0.25" for digit in range(1, 5)]
    (recipe := file.with_name("job.toml")).write_text(
        f'job = "enumerate"\nfamily = "sudoku"\ninput = "{"." * 16}"\nwhere = "mine.py:is_high"\n'
    )
    assert len(gridmill.run(recipe)) == 144


def test_an_error_names_the_users_line_and_leaves_no_run_behind(file, tmp_path):
    run = functools.partial(command, "tally", "sudoku", "." * 16, "-o", tmp_path / "out", "--by")
    message = run(f"{file}:broken", status=2).stderr
    assert "the --by function broken failed: IndexError" in message
    assert f"{file}, line 29: return grids[:, 9, 9]" in message
    run(f"{file}:corner")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            {"by": lambda grids: grids[:, 0]},
            r"given 288 solutions, shape \(288, 4, 4\), it returned uint8 of shape",
        ),
        (
            {"by": lambda grids: grids.mean(axis=(1, 2))},
            r"integer for each .* float64 .*\n.*test_functions.py, line",
        ),
        ({"by": lambda grids: np.full(len(grids), 2**63, np.uint64)}, "a 64-bit integer"),
        ({"where": lambda grids: grids[:, 0, 0]}, "must return a boolean"),
        ({"where": lambda grids: None}, "it returned None"),
        ({"where": lambda grids: exit(3)}, "failed: SystemExit: 3"),
        ({"where": "corner"}, "write file.py:name or module:name"),
        ({"where": 5}, "write file.py:name or module:name"),
        ({"where": "nowhere.py:corner"}, "there is no file nowhere.py"),
        ({"where": "nowhere:corner"}, "cannot load nowhere: ModuleNotFoundError"),
        ({"where": "math:corner"}, "math has no function corner"),
    ],
)
def test_a_wrong_function_is_the_users_error(options, message):
    with pytest.raises(gridmill.UsageError, match=message):
        gridmill.tally("sudoku", "." * 16, **options)


def test_a_function_that_cannot_be_sent_says_so(tiny_units):
    lock = threading.Lock()
    tiny_units()
    with pytest.raises(gridmill.UsageError, match="cannot go to Ray"):
        gridmill.tally("sudoku", "." * 16, by=lambda grids: lock.locked() + grids[:, 0, 0])
