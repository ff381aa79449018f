"""The formats for programs, each read back by a reader that is not gridmill's."""

import csv
import importlib.util
import json
import math
import os
import threading

import duckdb
import numpy as np
import polars
import pyarrow as pa
import pytest

import gridmill
from gridmill import reward, sudoku
from gridmill.cli.app import run_command
from gridmill.exports import text
from tests.support import contents


def as_csv_has_it(value):
    if isinstance(value, str):
        return "'" * value.startswith("=") + value
    return "" if value is None else value


def test_jsonl_and_csv_have_every_value(any_dataset, tmp_path):
    rows = list(any_dataset)
    assert gridmill.export(any_dataset, tmp_path / "d.jsonl") == len(rows)
    lines = (tmp_path / "d.jsonl").read_text().splitlines()
    assert repr([json.loads(line) for line in lines]) == repr(rows)  # repr tells 1, 1.0 and True apart

    gridmill.export(any_dataset, tmp_path / "d.csv")
    with (tmp_path / "d.csv").open(newline="") as file:
        header, *records = csv.reader(file)
    assert header == any_dataset.columns
    for record, row in zip(records, rows, strict=True):
        for cell, value in zip(record, map(as_csv_has_it, row.values()), strict=True):
            assert (cell if isinstance(value, str) else json.loads(cell)) == value


def test_no_cell_of_a_csv_is_a_formula(tmp_path):
    notes = ["=1+1", "+1", "-1+1", "@SUM(A1)", " =1", "\t1", "a=1", None]
    table = pa.table({"puzzle": ["." * 16] * 8, "=note": notes, "balance": range(-4, 4)})
    gridmill.export(gridmill.count("sudoku", table, keep=["=note", "balance"]), tmp_path / "d.csv")
    frame = polars.read_csv(tmp_path / "d.csv")
    assert frame["'=note"].to_list() == [*(f"'{note}" for note in notes[:6]), "a=1", None]
    assert frame["balance"].to_list() == list(range(-4, 4))


@pytest.mark.parametrize(
    ("name", "column"),
    [("tenner", "puzzle"), ("crossword", "solution"), ("played", "solution"), ("solved", "puzzle")],
)
def test_txt_has_a_board_a_line(name, column, made, tmp_path):
    gridmill.export(made(name), tmp_path / "d.txt")
    boards = [row[column] for row in made(name) if row.get("status") != "invalid"]
    assert (tmp_path / "d.txt").read_text() == "".join(f"{board}\n" for board in boards)


def test_npz_has_every_column_that_fits_an_array(any_dataset, tmp_path):
    dataset = any_dataset.filter(puzzle_id=0) if "puzzle_id" in any_dataset.columns else any_dataset
    gridmill.export(dataset, tmp_path / "d.npz")
    arrays = dict(np.load(tmp_path / "d.npz", allow_pickle=False))
    assert set(dataset.columns) - set(arrays) <= {"across", "down", "trace", "steps"}
    for name in set(dataset.columns) & set(arrays):
        values = [row[name] for row in dataset]
        if name in ("puzzle", "solution", "deduced"):
            values = dataset.to_numpy(name)
        elif arrays[name].dtype.kind == "f":
            values = np.array(values, float)
        else:
            nulls = [value is None for value in values]
            assert arrays[name].dtype.kind == "U" or list(arrays.get(f"{name}_is_null", nulls)) == nulls
            assert arrays[name].dtype.kind == "U" or (f"{name}_is_null" in arrays) == any(nulls)
            values = [arrays[name].dtype.type() if value is None else value for value in values]
        np.testing.assert_array_equal(arrays[name], values)


def test_npz_has_what_follows_a_boards_colon(made, tmp_path):
    gridmill.export(
        gridmill.count("minesweeper", ["1..:12", "?!z", "2.."], skip_invalid=True), tmp_path / "m.npz"
    )
    assert np.load(tmp_path / "m.npz")["mines"].tolist() == [12, -1, -1]
    gridmill.export(gridmill.solve("tenner", made("tenner")), tmp_path / "t.npz")
    assert np.load(tmp_path / "t.npz")["sums"].tolist() == [row["sums"] for row in made("tenner")]


@pytest.mark.parametrize("name", ["sudoku", "sudoku 6x6", "tenner", "static", "crossword", "fills"])
def test_verl_rows_reward_their_own_solutions(name, made, tmp_path):
    specification = importlib.util.spec_from_file_location("custom", reward.__file__)  # as verl loads it
    specification.loader.exec_module(custom := importlib.util.module_from_spec(specification))
    gridmill.export(made(name), tmp_path / "d.parquet", format="verl")
    read = duckdb.read_parquet(str(tmp_path / "d.parquet"))
    assert read.columns == ["data_source", "prompt", "ability", "reward_model", "extra_info"]
    rows = list(made(name))
    for (source, (message,), _, model, extra), row, other in zip(
        read.fetchall(), rows, rows[1:] + rows[:1], strict=True
    ):
        solution, prompt = row["solution"], message["content"]
        assert (message["role"], model) == ("user", {"style": "rule", "ground_truth": solution})
        assert extra["puzzle"] == row.get("puzzle", "#..../#..../...../....#/....#")
        cells, _, suffix = extra["puzzle"].partition(":")
        assert cells.replace("/", "") in "".join(prompt.split())
        assert solution.replace("/", "") not in "".join(prompt.split())
        assert all(word in prompt for word in row.get("across", []) + row.get("down", []))
        assert {"3x2": "3 rows by 2 columns"}.get(suffix, suffix.replace(",", ", ")) in prompt

        side = math.isqrt(len(solution))
        lines = (
            solution.split("/") if "/" in solution else [solution[i:][:side] for i in range(0, side**2, side)]
        )
        answer = "\n".join(["I think it is:", "```", *map(" ".join, lines), "```"])
        scores = [
            custom.compute_score(
                data_source=source, solution_str=given, ground_truth=solution, extra_info=extra
            )
            for given in (answer, prompt, other["solution"])
        ]
        assert scores == [1.0, 0.0, 0.0]


def test_any_valid_solution_is_rewarded(made, tmp_path, caplog):
    assert gridmill.export(made("solved"), tmp_path / "d", format="verl") == 2
    assert "leaving out 2 rows without a solution" in caplog.text
    row = polars.read_parquet(tmp_path / "d").row(0, named=True)
    truth = row["reward_model"]["ground_truth"]
    other = truth.translate(str.maketrans("12", "21"))
    assert gridmill.compute_score(row["data_source"], other, truth, row["extra_info"]) == 1.0
    assert [gridmill.compute_score(row["data_source"], one, truth) for one in (truth, other)] == [1, 0]


def hrm_groups(folder):
    """Each group's examples, found through the indices as the trainers find them."""
    facts = json.loads((folder / "dataset.json").read_text())
    names = ("inputs", "labels", "puzzle_identifiers", "puzzle_indices", "group_indices")
    inputs, labels, identifiers, puzzles, groups = (
        np.load(folder / f"all__{name}.npy", "r") for name in names
    )
    assert {identifiers.dtype, puzzles.dtype, groups.dtype} == {np.dtype(np.int32)}
    assert (identifiers.tolist(), puzzles[-1], groups[-1]) == ([0] * len(inputs), len(inputs), len(inputs))
    assert facts == {
        **dict.fromkeys(["pad_id", "ignore_label_id", "blank_identifier_id"], 0),
        **dict.fromkeys(["total_groups", "total_puzzles"], len(groups) - 1),
        **dict.fromkeys(["num_puzzle_identifiers", "mean_puzzle_examples"], 1),
        "seq_len": inputs.shape[1],
        "vocab_size": labels.max() + 1,
        "sets": ["all"],
    }
    boards = [
        tuple("".join(".123456789"[n - 1] for n in a) for a in pair)
        for pair in zip(inputs, labels, strict=True)
    ]
    return [[boards[puzzles[i]] for i in range(*groups[g : g + 2])] for g in range(len(groups) - 1)]


@pytest.mark.parametrize(("name", "suffix"), [("sudoku", ""), ("sudoku 6x6", ":3x2")])
def test_hrm_augments_only_train(name, suffix, made, tmp_path):
    dataset = made(name)
    for folder, seed in {"a": 1, "again": 1, "other": 2}.items():
        assert gridmill.export(dataset, tmp_path / folder, format="hrm", augment=3, seed=seed) == len(dataset)
    assert contents(tmp_path / "a") == contents(tmp_path / "again") != contents(tmp_path / "other")
    for split in dataset.splits or ["train"]:
        rows = dataset.split(split) if dataset.splits else dataset
        for group, row in zip(hrm_groups(tmp_path / "a" / split), rows, strict=True):
            assert len(set(group)) == (4 if split == "train" else 1)
            assert group[0] == (row["puzzle"].removesuffix(suffix), row["solution"])
            for puzzle, solution in group:
                assert sudoku.key(puzzle + suffix) == row["key"]
                assert list(sudoku.solutions(puzzle + suffix)) == [solution]


def test_split_and_limit_reach_across_files(tiny_units, tmp_path, capsys):
    tiny_units()
    dataset = gridmill.generate("sudoku", n=600, split="train=0.6,test=0.4", out=tmp_path / "d")
    wanted = [row["puzzle"] for row in dataset.split("train")][:300]
    export = ["export", str(dataset.path), "--split", "train", "--limit", "300", "--json", "-o"]
    run_command([*export, str(tmp_path / "new" / "d.npz")])
    assert json.loads(capsys.readouterr().out)["rows"] == 300
    assert list(map(sudoku.from_numpy, np.load(tmp_path / "new" / "d.npz")["puzzle"])) == wanted
    run_command([*export, "-", "--format", "txt"])
    assert capsys.readouterr().out.split() == wanted


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("tenner", {"format": "hrm"}, "needs Sudoku"),
        ("sudoku", {"format": "puz"}, "needs crosswords"),
        ("sudoku", {"format": "pdf", "clues": "c.tsv"}, "needs crosswords, or no `clues`"),
        ("games", {"format": "verl"}, "kind='static'"),
        ("positions", {"format": "pdf"}, "kind='static'"),
        ("counted", {"format": "pdf"}, "with its solution"),
        ("compared", {"format": "verl"}, "a row for each puzzle"),
        ("layouts", {"format": "npz"}, "both 3x4 and 2x3"),
        ("sudoku", {"format": "csv", "augment": 2}, "augment is for hrm"),
        ("sudoku", {"format": "hrm", "augment": 2, "split": "test"}, "applies to the split train"),
        ("sudoku", {"format": "hrm", "augment": 10**9}, "lower `augment`"),
        ("sudoku", {"format": "csv", "split": "dev"}, "no split 'dev'"),
        ("sudoku", {"format": "csv", "limit": 0}, "limit cannot be 0"),
        ("crossword", {"format": "pdf", "per_page": 100}, "lower `per_page`"),
        ("sudoku", {"format": "xls"}, "format cannot be xls"),
        ("sudoku", {}, "format is required"),
    ],
)
def test_an_unsuitable_format_is_refused_and_writes_nothing(name, options, message, made, tmp_path):
    with pytest.raises(gridmill.UsageError, match=message):
        gridmill.export(made(name), tmp_path / "out", **options)
    assert not list(tmp_path.iterdir())


def test_damage_midway_leaves_the_older_output(tiny_units, tmp_path):
    tiny_units()
    dataset, out = gridmill.generate("sudoku", n=400, out=tmp_path / "d"), tmp_path / "out"
    formats = ["txt", "csv", "jsonl", "npz", "verl", "hrm"]
    for name in formats:
        gridmill.export(dataset, out / name, format=name, limit=1)
    before, last = contents(out), max(tmp_path.glob("d/data/*"))
    data = last.read_bytes()
    last.write_bytes(data[:4] + bytes(len(data) // 2) + data[4 + len(data) // 2 :])
    for name in formats:
        with pytest.raises(gridmill.GridmillError, match=f"{last.name} of .* is damaged"):
            gridmill.export(dataset.path, out / name, format=name, overwrite=True)
    assert contents(out) == before
    (dataset.path / "manifest.json").unlink()
    (dataset.path / ".run").mkdir()
    for write in (gridmill.export, gridmill.report):
        with pytest.raises(gridmill.UsageError, match="is unfinished"):
            write(dataset.path, out / "d.csv")


def test_an_interrupt_leaves_no_file(made, tmp_path, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(text, "_csv_cells", interrupt)
    with pytest.raises(KeyboardInterrupt):
        gridmill.export(made("tenner"), tmp_path / "d.csv")
    assert not list(tmp_path.iterdir())


def test_only_an_export_is_ever_replaced(tmp_path):
    dataset, out = gridmill.generate("crossword", n=3, out=tmp_path / "d"), tmp_path / "out"

    def refused(path, message, **options):
        before = contents(tmp_path)
        with pytest.raises(gridmill.GridmillError, match=message):
            gridmill.export(dataset, path, **{"format": "puz"} | options)
        assert contents(tmp_path) == before

    gridmill.export(dataset, out, format="puz")
    refused(out, "add overwrite=True")
    gridmill.export(dataset, out, format="puz", limit=1, overwrite=True)
    assert [path.name for path in out.iterdir()] == ["crossword-00000.puz"]
    (out / "notes.txt").write_text("cat\tPet")
    refused(out, "other files, such as notes.txt", overwrite=True)
    refused(out, "is a folder", format="csv")
    refused(out / "notes.txt", "is not one")
    refused(out / "notes.txt", "would replace the clue file", format="pdf", clues=out / "notes.txt")
    refused(out / "notes.txt" / "d.csv", "cannot write", format="csv")
    for own in ("data/more.csv", "manifest.json"):
        refused(dataset.path / own, "part of the dataset", format="csv")


def test_a_pipe_is_written_and_not_replaced(made, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    read = []
    (reader := threading.Thread(target=lambda: read.append(pipe.read_text()), daemon=True)).start()
    gridmill.export(made("tenner"), pipe, format="txt", limit=1)
    reader.join(30)
    assert (read, pipe.is_fifo()) == ([made("tenner")[0]["puzzle"] + "\n"], True)


@pytest.mark.parametrize(
    ("family", "puzzle"), [("sudoku", "1.3..4..2......1"), ("minesweeper", "1../2../...:2")]
)
def test_kept_columns_are_not_taken_for_boards_or_steps(tmp_path, capsys, family, puzzle):
    own = {"steps": 7, "trace": "none", "deduced": "yes"}
    (tmp_path / "in").write_text(json.dumps({"puzzle": puzzle, **own}))
    run_command(["count", family, str(tmp_path / "in"), *(f"--keep={name}" for name in own)])
    assert "steps 7, trace none, deduced yes" in capsys.readouterr().out
    dataset = gridmill.count(family, tmp_path / "in", keep=list(own))
    gridmill.show(dataset)
    assert "steps 7, trace none, deduced yes" in capsys.readouterr().out
    gridmill.export(dataset, tmp_path / "out.npz")
    assert (
        np.load(tmp_path / "out.npz")["deduced"].tolist() == dataset.to_numpy("deduced").tolist() == ["yes"]
    )


@pytest.mark.parametrize("kind", [pa.large_list(pa.int8()), pa.list_(pa.int8(), 2)])
def test_a_kept_list_of_any_kind_is_a_json_list(tmp_path, kind):
    table = pa.table({"puzzle": ["." * 16] * 3, "tags": pa.array([[1, 2], [3, None], [5, 6]], kind)})
    gridmill.export(gridmill.solve("sudoku", table, keep="tags"), tmp_path / "out.jsonl")
    lines = (tmp_path / "out.jsonl").read_text().splitlines()
    assert [json.loads(line)["tags"] for line in lines] == table["tags"].to_pylist()
