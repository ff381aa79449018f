"""Recipes with several jobs, and exports of several datasets."""

import json

import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

import gridmill
from gridmill.exports import source
from tests.support import ROOT, command, contents

RECIPE = """
job = "generate"
n = 40
engine = "inline"
split = "train=0.75,test=0.25"

[jobs.small]
family = "sudoku"
box = "2x3"
explain = true

[jobs.tens]
family = "tenner"
rows = 3
n = 20

[jobs.cages]
family = "kenken"
size = 5
explain = true

[[exports]]
out = "train.parquet"
format = "verl"
split = "train"
shuffle = 1
by_task = true
prompt = "wording.txt"
"""


@pytest.fixture(scope="module")
def mix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mix")
    (folder / "r.toml").write_text(RECIPE)
    (folder / "wording.txt").write_text("{puzzle}")
    assert list(gridmill.run(folder / "r.toml", out=folder / "out")) == ["small", "tens", "cages"]
    return folder / "out"


def rows_of(datasets, tmp_path, **options):
    gridmill.export(datasets, tmp_path / "rows.parquet", **options)
    return pq.read_table(tmp_path / "rows.parquet").to_pylist()


def test_each_job_writes_what_it_would_alone(mix):
    alone = gridmill.generate("tenner", 20, rows=3, split="train=0.75,test=0.25")
    assert gridmill.open(mix / "tens").to_arrow() == alone.to_arrow()
    assert command("verify", mix).stdout.count("\n") == 3
    assert len(json.loads(command("info", mix, "--json").stdout)["datasets"]) == 3
    with pytest.raises(gridmill.UsageError, match="small, tens, cages"):
        gridmill.open(mix)


def test_the_shipped_curriculum_runs_and_grows(tmp_path):
    for n in (20, 40):
        made = gridmill.run(ROOT / "configs/curriculum.toml", n=n, extend=True, out=tmp_path, engine="inline")
    test = pq.read_table(tmp_path / "test.parquet")["data_source"]
    assert len(made) == len(test.unique()) == 10
    assert (len(test), pq.read_metadata(tmp_path / "train.parquet").num_rows) == (20, 380)


def test_a_mix_resumes(mix, tmp_path):
    flags = ["run", mix.parent / "r.toml", "-o", tmp_path]
    assert "the job small did not finish" in command(*flags, "--time-limit", "0.001", status=143).stderr
    command(*flags)
    assert (tmp_path / "train.parquet").read_bytes() == (mix / "train.parquet").read_bytes()
    before, summary = contents(tmp_path), json.loads(command(*flags, "--json").stdout)
    assert (summary["rows"], {job["already_done"] for job in summary["jobs"].values()}) == (100, {True})
    assert contents(tmp_path) == before


def test_tasks_have_unique_indices_and_a_data_source_that_is_rewarded(mix, tmp_path):
    train = pq.read_table(mix / "train.parquet").to_pylist()
    test = rows_of(mix, tmp_path, format="verl", split="test")
    assert sorted(row["extra_info"]["index"] for row in train + test) == list(range(100))
    tasks = {"gridmill/sudoku/small", "gridmill/tenner/tens", "gridmill/kenken/cages"}
    assert {row["data_source"] for row in train[:20]} == tasks
    for row in train:
        truth = row["reward_model"]["ground_truth"]
        assert row["prompt"] == [{"role": "user", "content": row["extra_info"]["puzzle"]}]
        assert gridmill.compute_score(row["data_source"], truth, truth, row["extra_info"]) == 1


def test_a_table_has_every_datasets_columns(mix, tmp_path):
    rows = iter(rows_of(mix, tmp_path))
    for name, first in {"small": 0, "tens": 40, "cages": 60}.items():
        for own, row in zip(gridmill.open(mix / name), rows, strict=False):
            assert (row["dataset"], row["id"], row["puzzle"]) == (name, first + own["id"], own["puzzle"])
            assert (row["sums"], row["reasons"]) == (own.get("sums"), own.get("reasons"))
    assert next(rows, None) is None


def test_a_shuffle_depends_only_on_its_seed(mix, tmp_path, monkeypatch):
    ordered, shuffled = rows_of(mix, tmp_path), rows_of(mix, tmp_path, shuffle=0)
    assert sorted(shuffled, key=lambda row: row["id"]) == ordered != shuffled
    assert rows_of(mix, tmp_path, shuffle=1) != shuffled
    monkeypatch.setattr(source, "SHUFFLED_BYTES", 300_000)
    assert rows_of(mix, tmp_path, shuffle=0, limit=70) == shuffled[:70]
    gridmill.export(mix, tmp_path / "d.txt", shuffle=0)
    assert (tmp_path / "d.txt").read_text().split() == [row["puzzle"] for row in shuffled]


def test_parquet_saves_a_filtered_dataset(made, tmp_path):
    part = made("sudoku").filter(pc.field("clues") <= 24, difficulty=["easy", "medium"])
    assert 0 < len(part) < 40
    assert rows_of(part.select("id", "puzzle"), tmp_path) == list(part.select("id", "puzzle"))
    assert rows_of(made("sudoku"), tmp_path, filter=["clues=17-23,24", "difficulty=easy, medium"]) == list(
        part
    )
    for condition, message in [
        ("clues", "write"),
        ("clues=few", "int32"),
        ("clues=9-1", "lower end"),
        ("grade=1", "no column"),
    ]:
        with pytest.raises(gridmill.UsageError, match=message):
            rows_of(part, tmp_path, filter=condition)


def test_a_dataset_that_lacks_the_column_or_the_split_is_left_out(mix, tmp_path, caplog):
    assert {row["dataset"] for row in rows_of(mix, tmp_path, filter="difficulty=easy,medium,hard")} > {
        "small"
    }
    assert {row["dataset"] for row in rows_of(mix, tmp_path, filter="rating=0-9")} == {"small"}
    assert "leaving out tens: there is no column 'rating'" in caplog.text
    assert gridmill.export(mix, tmp_path / "d.npz", filter="family=tenner") == 20
    both = [mix / "small", gridmill.generate("sudoku", 3, box="2x3", seed=7)]
    assert [len(rows_of(both, tmp_path, split=name)) for name in ("train", "test")] == [33, 10]
    for name in ("mix.json", "small/manifest.json"):
        with pytest.raises(gridmill.UsageError, match="part of the dataset itself"):
            gridmill.export(mix, mix / name, filter="family=tenner")


def test_splits_that_came_with_the_input_are_kept_apart(made, tmp_path, caplog):
    rated = gridmill.rate("sudoku", made("sudoku").to_arrow().select(["puzzle", "split"]), keep="split")
    rows_of(rated, tmp_path, format="verl")
    assert "one file gets the splits test, train" in caplog.text
    assert len(rows_of(rated, tmp_path, format="verl", split="test")) == 10
    gridmill.export(rated, tmp_path / "arrays", format="hrm")
    assert json.loads((tmp_path / "arrays/train/dataset.json").read_text())["total_groups"] == 30


def test_datasets_of_one_seed_get_a_warning(tmp_path, caplog):
    rows_of([gridmill.generate("sudoku", n) for n in (2, 3)], tmp_path)
    assert "so they share puzzles" in caplog.text


def test_splits_whose_ranges_conflict_are_not_exported_together(tmp_path, caplog):
    old, renamed, alike, whole = (
        gridmill.generate("sudoku", 10, split=split)
        for split in (
            "train=0.8,validation=0.1,test=0.1",
            "train=0.8,dev=0.1,test=0.1",
            "test=10%,validation=1/10,train=0.8",
            None,
        )
    )
    for name, (lowest, highest) in old.manifest["totals"]["key_ranges"].items():
        assert all(lowest <= key <= highest for key in old.split(name)["key"])
    with pytest.raises(gridmill.UsageError, match="key ranges of the splits conflict"):
        rows_of([old, renamed], tmp_path, split="train")
    assert len(rows_of([old, alike], tmp_path, split="train")) == 16
    assert len(rows_of([old, gridmill.generate("tenner", 2, split="train=0.5,x=0.5")], tmp_path)) == 12
    rows_of([old, whole], tmp_path)
    assert "has no splits, so it may have" in caplog.text


def test_a_limit_that_keeps_one_split_says_so(made, tmp_path, caplog):
    rows_of(made("sudoku"), tmp_path, format="verl", limit=5)
    assert len(caplog.messages) == 1
    assert "keeps only rows of test" in caplog.text


@pytest.mark.parametrize(("box", "is_shared"), [("2x2", True), ("2x3", False)])
def test_shared_solutions_get_a_warning(box, is_shared, tmp_path, caplog):
    dataset = gridmill.generate("sudoku", 600, box=box, dedupe="exact", split="train=0.9,test=0.1")
    rows_of(dataset, tmp_path, format="verl", split="test")
    assert caplog.text.count("also occur in train") == 2 * is_shared


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("rows = 3", "rowz = 3"), r"\[jobs.tens\].*did you mean 'rows'"),
        (("jobs.cages", 'jobs."../up"'), "lower-case letters"),
        (("size = 5", 'out = "x"'), "drop its out"),
        (("by_task", "by_tusk"), "did you mean 'by_task'"),
        (("by_task = true", 'jobs = ["smal"]'), "did you mean small"),
        (('split = "train"', 'split = "tarin"'), "did you mean train"),
        (("wording.txt", "none.txt"), "cannot read the template"),
        (("[[exports]]", "[exports]"), "write each export as"),
    ],
)
def test_a_faulty_recipe_starts_no_job(change, message, tmp_path):
    (tmp_path / "wording.txt").write_text("{puzzle}")
    (tmp_path / "r.toml").write_text(RECIPE.replace(*change))
    with pytest.raises(gridmill.UsageError, match=message):
        gridmill.run(tmp_path / "r.toml", out=tmp_path / "out")
    assert not (tmp_path / "out").exists()
