"""`generate --extend`."""

import itertools
import json
import shutil

import pytest

import gridmill
from gridmill.jobs.generate import retracing, rounds
from tests.support import ROOT, Crash, command, contents, rows_in

SPLIT = "train=0.7,validation=0.1,test=0.2"
CASES = {
    "plain": ("sudoku", 300, 340, {}),
    "few accepted": ("sudoku", 60, 70, {"difficulty": "hard"}),
    "splits and quotas": ("sudoku", 500, 561, {"split": SPLIT, "difficulty": "easy=0.3,medium=0.7"}),
    "one more": ("tenner", 301, 303, {"rows": 3, "split": SPLIT}),
    "a tiny split": ("kenken", 100, 150, {"size": 4, "split": "train=0.97,test=0.03"}),
    "many repeats": ("sudoku", 20, 30, {"box": "2x2"}),
    "some repeats": ("futoshiki", 400, 500, {"size": 4, "dedupe": "exact"}),
    "repeats kept": ("binairo", 200, 260, {"size": 4, "dedupe": "none", "split": "a=0.5,b=0.5"}),
    "walks": ("sudoku", 50, 75, {"clues": 19, "per_walk": 10, "split": "a=0.5,b=0.5"}),
    "games": ("minesweeper", 80, 100, {"size": "5x5", "mines": 4}),
    "games of two grades": ("minesweeper", 80, 100, {"size": "5x5", "mines": 5, "difficulty": "easy,medium"}),
    "fills": ("crossword", 100, 130, {}),
    "a series": ("crossword", 20, 30, {"daily": "2027-01-01", "no_repeat": 10}),
    "lists": ("sudoku", 40, 50, {"box": "2x3", "trace": True}),
}


def as_first_released(folder):
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest.pop("next_candidates", None)
    (folder / "manifest.json").write_text(json.dumps(manifest))


@pytest.mark.parametrize("name", CASES)
def test_it_equals_a_fresh_run(name, tiny_units, tmp_path):
    family, small, large, options = CASES[name]
    fresh = gridmill.generate(family, large, engine="inline", **options)
    if name not in ("walks", "fills", "a series"):
        tiny_units()
    gridmill.generate(family, small, out=tmp_path, engine="inline", **options)
    as_first_released(tmp_path)
    gridmill.generate(family, small + 1, out=tmp_path, extend=True, engine="inline", **options)
    grown = gridmill.generate(family, large, out=tmp_path, extend=True, engine="inline", **options)
    assert grown.to_arrow() == fresh.to_arrow()
    assert grown.manifest["recipe"] == fresh.manifest["recipe"]
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "README.md",
        "data",
        "manifest.json",
        "units.parquet",
    ]


def candidates_of(dataset):
    spans = filter(None, map(retracing.INTERVAL.fullmatch, dataset.units()["interval"].to_pylist()))
    return sum(int(span[2]) - int(span[1]) for span in spans)


@pytest.mark.parametrize("options", [{}, {"split": "train=0.8,test=0.2", "difficulty": "easy,medium"}])
def test_it_searches_only_for_the_new_rows_again_and_again(options, tmp_path):
    first = candidates_of(gridmill.generate("sudoku", 5000, out=tmp_path, engine="inline", **options))
    as_first_released(tmp_path)
    for n, share in ((5100, 1 / 3), (5200, 1 / 5)):
        grown = gridmill.generate("sudoku", n, out=tmp_path, extend=True, engine="inline", **options)
        assert candidates_of(grown) < first * share
    assert grown.to_arrow() == gridmill.generate("sudoku", 5200, engine="inline", **options).to_arrow()
    assert gridmill.verify(tmp_path, sample=100)


def test_a_tiny_split_costs_no_more(tmp_path):
    options = {"out": tmp_path, "split": "train=0.99,test=0.01", "engine": "inline"}
    gridmill.generate("sudoku", 500, **options)
    assert candidates_of(gridmill.generate("sudoku", 502, extend=True, **options)) < 10


def test_excluded_puzzles_stay_out(tmp_path):
    banned = gridmill.generate("sudoku", 400)["puzzle"][::40]
    gridmill.generate("sudoku", 200, out=tmp_path, exclude=banned)
    grown = gridmill.generate("sudoku", 400, out=tmp_path, exclude=banned, extend=True)
    assert grown.to_arrow() == gridmill.generate("sudoku", 400, exclude=banned).to_arrow()


def test_a_dataset_of_the_first_format_grows(tmp_path):
    shutil.copytree(ROOT / "tests/formats/1/generate", tmp_path / "d")
    options = {"n": 9, "split": "train=0.5,test=0.5", "rate": True}
    grown = gridmill.generate("sudoku", out=tmp_path / "d", extend=True, **options)
    assert grown.to_arrow() == gridmill.generate("sudoku", **options).to_arrow()


def test_a_crash_leaves_the_old_dataset_or_a_run_that_resumes(crash_at, tmp_path):
    options = {"rows": 2, "split": "train=0.6,test=0.4"}
    old = gridmill.generate("tenner", 40, out=tmp_path / "old", **options).to_arrow()
    new, states = gridmill.generate("tenner", 50, **options).to_arrow(), set()
    for step in itertools.count():
        out = shutil.copytree(tmp_path / "old", tmp_path / str(step))
        crash_at(step)
        try:
            gridmill.generate("tenner", 50, out=out, extend=True, **options)
            break
        except Crash:
            crash_at(None)
        if (out / "manifest.json").exists():
            states.add([old, new].index(gridmill.open(out).to_arrow()))
        else:
            states.add("unfinished")
        assert gridmill.generate("tenner", 50, out=out, extend=True, **options).to_arrow() == new
        assert not (out / ".run").exists()
    assert states == {0, "unfinished", 1}


def test_the_old_command_leaves_an_unfinished_extension_alone(tiny_units, tmp_path):
    tiny_units()
    gridmill.generate("sudoku", 50, out=tmp_path)
    with pytest.raises(gridmill.TimeLimitError):
        gridmill.generate("sudoku", 90, out=tmp_path, extend=True, time_limit=1e-9)
    assert len(gridmill.generate("sudoku", 50, out=tmp_path)) == 50
    assert gridmill.verify(tmp_path)
    grown = gridmill.generate("sudoku", 99, out=tmp_path, extend=True)
    assert grown.to_arrow() == gridmill.generate("sudoku", 99).to_arrow()
    assert grown.manifest["run"]["units_resumed"] > 0


def test_whatever_is_refused_changes_nothing(tmp_path, monkeypatch):
    gridmill.generate("sudoku", 30, box="2x2", out=tmp_path)
    before = contents(tmp_path)
    flags = ["generate", "sudoku", "--box", "2x2", "-o", tmp_path]
    assert "add --extend" in command(*flags, "-n", 33, status=2).stderr
    for options, message in [({"n": 20}, "n was 30"), ({"n": 33, "seed": 1}, "seed was 0")]:
        with pytest.raises(gridmill.UsageError, match=message):
            gridmill.generate("sudoku", box="2x2", out=tmp_path, extend=True, **options)
    monkeypatch.setattr(rounds, "PATIENCE_TICKS", 10**8)
    monkeypatch.setattr(rounds, "FIRST_ROUNDS_TICKS", 10**7)
    with pytest.raises(gridmill.JobError, match="found 36 of the 50"):
        gridmill.generate("sudoku", 50, box="2x2", out=tmp_path, extend=True)
    assert contents(tmp_path) == before
    assert len(rows_in(tmp_path)) == 30


def test_a_damaged_file_is_not_carried_over(tmp_path):
    gridmill.generate("sudoku", 5, out=tmp_path)
    (file,) = (tmp_path / "data").iterdir()
    file.write_bytes(b"Q" + file.read_bytes()[1:])
    with pytest.raises(gridmill.UsageError, match="damaged, so it cannot be extended"):
        gridmill.generate("sudoku", 6, out=tmp_path, extend=True)
