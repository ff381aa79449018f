import hashlib
import json
import pickle
import random
import re
from xml.etree import ElementTree

import duckdb
import pandas
import polars
import pytest

import gridmill
from gridmill.store import row_groups
from tests.datasets import HOSTILE
from tests.support import rows_in

JOBS = {
    "generate": {"n": 400},
    "solve": {"input": ["." * 16, "11" + "." * 14, "?"] * 300, "skip_invalid": True, "keys": True},
    "count": {"input": ["123." + "." * 12, "11" + "." * 14, "?"] * 60, "skip_invalid": True},
    "enumerate": {"input": ["." * 16] * 4},
}


@pytest.mark.parametrize("job", JOBS)
def test_layout_manifest_and_readers(job, tiny_units, tmp_path):
    tiny_units()
    dataset = getattr(gridmill, job)("sudoku", out=tmp_path, **JOBS[job])
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "README.md",
        "data",
        "manifest.json",
        *["puzzles.parquet"] * (job == "enumerate"),
        "units.parquet",
    ]
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    files = sorted((tmp_path / "data").iterdir())
    assert [path.name for path in files] == [f"part-{i:05}.parquet" for i in range(len(files))]
    assert len(files) > 1
    assert [(file["path"], file["sha256"]) for file in manifest["files"]] == [
        (f"data/{path.name}", hashlib.sha256(path.read_bytes()).hexdigest()) for path in files
    ]
    assert 0 < manifest["run"]["arena"]["high_water"] <= manifest["run"]["arena"]["cap"]

    rows = list(dataset)
    assert len(rows) == len(dataset) == sum(file["rows"] for file in manifest["files"])
    assert [dataset[index] for index in (0, len(rows) // 2, -1)] == [rows[0], rows[len(rows) // 2], rows[-1]]
    assert rows_in(tmp_path).to_pylist() == gridmill.open(tmp_path).to_arrow().to_pylist() == rows
    assert polars.read_parquet(tmp_path / "data").to_dicts() == dataset.to_polars().to_dicts() == rows
    assert duckdb.read_parquet(f"{tmp_path}/data/*.parquet").fetchall() == [tuple(r.values()) for r in rows]
    pandas.testing.assert_frame_equal(pandas.read_parquet(tmp_path / "data"), dataset.to_pandas())


def test_batches_select_columns():
    dataset = gridmill.generate("sudoku", n=25)
    assert [(len(b), b.schema.names) for b in dataset.iter_batches(10, ["key"])] == [
        (n, ["key"]) for n in (10, 10, 5)
    ]
    with pytest.raises(gridmill.UsageError, match="no column 'kee'"):
        next(dataset.iter_batches(columns=["kee"]))


def test_the_recipe_on_the_card_makes_the_same_rows(tmp_path):
    made = gridmill.generate(
        "sudoku", n=9, seed=5, box="3x2", clues=(14, 16), unique=False, out=tmp_path / "d"
    )
    card = (tmp_path / "d" / "README.md").read_text()
    (tmp_path / "again.toml").write_text(re.search(r"```toml\n(.*)```", card, re.S)[1])
    assert gridmill.run(tmp_path / "again.toml").to_arrow() == made.to_arrow()


def test_what_cannot_be_opened(tmp_path):
    def refused(path, message):
        with pytest.raises(gridmill.UsageError, match=message):
            gridmill.open(path)

    refused(tmp_path / "nowhere", "there is no folder")
    refused(tmp_path, "not a gridmill dataset")
    manifest = gridmill.generate("sudoku", n=1, out=tmp_path).manifest
    part = tmp_path / "data" / "part-00000.parquet"
    part.write_bytes(part.read_bytes()[:-16] + bytes(16))
    with pytest.raises(gridmill.GridmillError, match=r"part-00000\.parquet .* is damaged"):
        gridmill.show(tmp_path)
    part.write_bytes(b"PAR1")
    refused(tmp_path, "damaged: data/part-00000.parquet has the wrong size")
    (tmp_path / "manifest.json").write_text(json.dumps(manifest | {"format_version": 99}))
    refused(tmp_path, "format version 99")
    (tmp_path / "manifest.json").write_text('{"format": "gridmill"}')
    refused(tmp_path, "manifest.json is damaged")


@pytest.mark.parametrize("filtered", [False, True])
def test_a_slice_has_the_rows_that_a_list_would(filtered, tiny_units):
    tiny_units()
    dataset = gridmill.enumerate("sudoku", ["." * 16] * 6)
    assert len(dataset.manifest["files"]) > 1
    dataset = dataset.filter(puzzle_id=[0, 2, 5]) if filtered else dataset
    rows = list(dataset)
    for bounds in [(2,), (0,), (-3, None), (5, 2), (290, -290), (10**30,), (10**6, None), (-(10**6), 1)]:
        assert dataset[slice(*bounds)] == rows[slice(*bounds)]
    for step in (2, 7, 500, 10**30, -1, -7, -500):
        for start, stop in [(None, None), (3, 700), (700, 3)]:
            assert dataset[start:stop:step] == rows[start:stop:step]


@pytest.mark.parametrize("filtered", [False, True])
def test_rows_are_taken_in_any_order_through_a_bounded_cache(filtered, tiny_units, monkeypatch):
    tiny_units()
    monkeypatch.setattr(row_groups, "CACHE_BYTES", 15_000)
    dataset = gridmill.enumerate("sudoku", ["." * 16] * 6)
    dataset = dataset.filter(puzzle_id=[0, 2, 5]) if filtered else dataset
    rows = list(dataset)
    positions = random.Random(1).choices(range(-len(rows), len(rows)), k=200)
    expected = [rows[position] for position in positions]
    assert dataset.take(positions).to_pylist() == expected == [dataset[position] for position in positions]
    assert 0 < dataset._groups._cached_bytes <= 15_000 < dataset.to_arrow().nbytes
    assert pickle.loads(pickle.dumps(dataset)).__getitems__(positions) == expected
    assert dataset.select("solution")[0] == {"solution": rows[0]["solution"]}
    assert dataset.take([]).schema == dataset.schema
    for wrong, error in [([len(rows)], IndexError), ([0.5], TypeError), ([True], TypeError)]:
        with pytest.raises(error):
            dataset.take(wrong)


def test_a_column_by_name(made):
    dataset = made("sudoku")
    assert dataset["puzzle"] == [row["puzzle"] for row in dataset]
    assert dataset.split("test")["split"] == ["test"] * 10
    assert made("nothing")["solution"] == made("nothing")[:2] == []
    with pytest.raises(gridmill.UsageError, match="no column 'puzle', only id, puzzle"):
        dataset["puzle"]
    with pytest.raises(TypeError, match="for several columns, use select"):
        dataset[["id", "puzzle"]]


def table_in(dataset):
    """The text in each cell of the table that a notebook shows. Parsing fails if the markup is broken."""
    page = ElementTree.fromstring(f"<div>{dataset._repr_html_()}</div>")
    assert {element.tag for element in page.iter()} <= {
        "div",
        "p",
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
    }
    assert page.find("p").text == repr(dataset)
    return [[cell.text for cell in row] for row in page.iter("tr")]


def test_a_notebook_shows_the_first_rows(any_dataset):
    header, *rows = table_in(any_dataset)
    assert header == any_dataset.columns
    assert [row[0] for row in rows] == [str(row[header[0]]) for row in any_dataset[:10]]


def test_a_notebook_shows_a_users_text_as_text(tmp_path):
    table = pandas.DataFrame({"puzzle": ["." * 16] * 2, "<b>&": [HOSTILE, "<" * 500]})
    dataset = gridmill.solve("sudoku", table, keep="<b>&", out=tmp_path / "<i>")
    assert [row[-1] for row in table_in(dataset)] == ["<b>&", HOSTILE, "<" * 100 + "..."]
    assert table_in(dataset.filter(**{"<b>&": "<script>"})) == [dataset.columns]
