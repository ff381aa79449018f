"""Tables, folders, several inputs, and the columns that are kept."""

import gzip
import io
import json
import sys

import numpy as np
import pandas
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import gridmill
from gridmill import UsageError, sudoku
from gridmill.base import unpacking
from gridmill.cli.app import run_command
from gridmill.inputs import spool, values
from tests.inputs.reading import read, read_text
from tests.support import PUZZLE

BOARDS = [PUZZLE, PUZZLE[::-1]]
A, B = (board.replace(".", "0") for board in BOARDS)
SOLUTION = next(sudoku.solutions(PUZZLE))
GRIDS = [sudoku.to_numpy(board).tolist() for board in BOARDS]
TABLES = {
    "named": f"id,Quizzes,solutions\n1,{A},{SOLUTION}\n2,{B},{SOLUTION}\n",
    "by content": f"first\tsecond\n{SOLUTION}\t{A}\n{SOLUTION}\t{B}\n",
    "no header": f"1;{A};easy\n2;{B};hard\n",
    "a name that holds no puzzles": f"puzzle,cells\n1,{A}\n2,{B}\n",
    "quoted": f'"id","note","puzzle"\n"1","a ""good"",\none","{A}"\n"2","","{B}"\n',
    "one quoted column": f'"puzzle"\n"{A}"\n"{B}"\n',
    "titles and empty rows": f"sep=;\nMy puzzles;;\n;;\n id ; Puzzle ;\n1; {A} ;\n;;\n# a remark\n2;{B};\n",
    "joined files": f"id,puzzle\n1,{A}\nid,puzzle\n2,{B}\n",
    "aligned": f"id  puzzle\n 9  {A}\n10  {B}\n",
    "markdown": f"| id | board |\n|---|---|\n| 1 | {A} |\n| 2 | {B} |\n",
    "json lines": "\n".join(json.dumps({"id": 1, "Question": board}) for board in (A, B)),
    "json records": json.dumps([{"puzzle": grid, "solution": SOLUTION} for grid in GRIDS], indent=1),
    "json strings": json.dumps([A, B]),
    "json grids": json.dumps(GRIDS),
    "json under a key": json.dumps({"count": 2, "data": {"puzzles": [{"cells": A}, {"cells": B}]}}),
    "json by column": json.dumps({"puzzles": [A, B], "solutions": [SOLUTION] * 2}),
    "json under a title": f"Caf\u00e9 puzzles\n```json\n{json.dumps([A, B])}\n```\n",
}


@pytest.mark.parametrize("text", TABLES.values(), ids=TABLES)
def test_a_table(text, tmp_path):
    for data in (text, text.replace("\n", "\r\n").encode("cp1252"), gzip.compress(text.encode("utf-16-le"))):
        assert read_text("sudoku", data, tmp_path) == BOARDS


@pytest.mark.parametrize("quote", ["", '"'])
def test_an_error_in_a_long_table_names_the_right_line(quote, tmp_path, monkeypatch):
    monkeypatch.setattr(unpacking, "BLOCK_BYTES", 3000)
    lines = ["id,puzzle", *(f"{number},{quote}{A[number == 1500 :]}{quote}" for number in range(2000))]
    with pytest.raises(UsageError, match="line 1502 has 80 cells"):
        read_text("sudoku", "\n".join(lines), tmp_path)
    assert read("sudoku", tmp_path / "in", skip_invalid=True) == [PUZZLE] * 1500 + [None] + [PUZZLE] * 499


@pytest.mark.parametrize(
    "text",
    [
        f"1,faulty\n2,{A}\n",
        f"puzzle\nfaulty\n{A}\n",
        f"a,b\nfaulty,1\n{A},2\n",
        json.dumps(["faulty", A]),
        json.dumps({"puzzles": [None, A]}),
    ],
    ids=range(5),
)
def test_an_invalid_first_row_is_not_skipped_as_a_title(text, tmp_path):
    assert read_text("sudoku", text, tmp_path, skip_invalid=True) == [None, PUZZLE]


def test_column_chooses_among_several_columns_of_puzzles(tmp_path):
    for text in (f"easy,hard\n{A},{B}\n", json.dumps({"easy": A, "hard": B})):
        with pytest.raises(UsageError, match="in the columns easy, hard; choose one with `column`"):
            read_text("sudoku", text, tmp_path)
        for column in ("HARD", "2", 2):
            assert read("sudoku", tmp_path / "in", column=column) == BOARDS[1:]
        with pytest.raises(UsageError, match=r"^column cannot be medium: .* only the columns easy, hard"):
            read("sudoku", tmp_path / "in", column="medium")
    assert read_text("sudoku", f"{A} {B}\n", tmp_path, column=2) == BOARDS[1:]
    with pytest.raises(UsageError, match=r"^keep needs a table"):
        read("sudoku", BOARDS, keep="id")


@pytest.mark.parametrize(
    "data",
    [
        GRIDS,
        np.array(GRIDS),
        np.array(GRIDS).reshape(2, 81),
        pa.array(GRIDS),
        [{"quiz": A}, {"quiz": B}],
        {"a": [A, B]},
    ],
    ids=range(6),
)
def test_python_data(data):
    assert read("sudoku", data) == BOARDS


def test_one_grid_in_python():
    assert read("sudoku", GRIDS[0]) == read("sudoku", np.array(GRIDS[0])) == [PUZZLE]


def test_parquet_from_anywhere(tmp_path, monkeypatch):
    pq.write_table(pa.table({"n": [1, 2], "cells": GRIDS}), tmp_path / "in")
    assert read("sudoku", tmp_path / "in") == BOARDS
    monkeypatch.setattr(
        sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress((tmp_path / "in").read_bytes())))
    )
    assert read("sudoku", "-") == BOARDS


def test_folders_and_several_inputs(tmp_path, capsys):
    folder = tmp_path / "all"
    folder.mkdir()
    for name, text in {"b.csv": f"puzzle,n\n{B},1", "a.txt": A, "README": "words", ".DS_Store": "\0"}.items():
        (folder / name).write_text(text)
    assert read("sudoku", folder) == read("sudoku", tmp_path) == BOARDS
    assert read("sudoku", [folder / "b.csv", str(folder / "a.txt")]) == BOARDS[::-1]
    run_command(["solve", "sudoku", str(folder), PUZZLE, "--json"])
    assert [row["puzzle"] for row in json.loads(capsys.readouterr().out)["results"]] == [*BOARDS, PUZZLE]
    with pytest.raises(UsageError, match="inside the output folder"):
        gridmill.solve("sudoku", [folder / "a.txt", folder / "b.csv"], out=folder)


def test_the_format_of_the_input_is_not_in_the_recipe(tmp_path):
    (tmp_path / "in").write_text(TABLES["named"])
    plain = gridmill.solve("sudoku", BOARDS)
    other = gridmill.solve(
        "sudoku", tmp_path / "in", format="csv", column="quizzes", symbols="1-9", box="3x3"
    )
    assert other.manifest["recipe"] == plain.manifest["recipe"]


@pytest.mark.parametrize("job", ["solve", "count", "enumerate"])
def test_kept_columns_follow_their_puzzles(job, tmp_path, tiny_units, monkeypatch):
    boards = ["1.3..4..2......1", "." * 16, "faulty", "11" + "." * 14, "12" + "." * 14] * 3
    frame = pandas.DataFrame({"id": [f"{n:03}" for n in range(15)], "puzzle": boards, "stars": range(15)})
    frame.to_csv(tmp_path / "in.csv", index=False)
    frame.to_json(tmp_path / "in.jsonl", orient="records", lines=True)
    frame.to_parquet(tmp_path / "in.parquet", row_group_size=4)
    monkeypatch.setattr(spool, "BLOCK_BYTES", 200)
    monkeypatch.setattr(values, "BATCH_ROWS", 4)
    tiny_units()
    options = {"keep": ["id", "stars"], "skip_invalid": True}
    results = [
        getattr(gridmill, job)("sudoku", source, **options)
        for source in (frame, tmp_path / "in.jsonl", tmp_path / "in.parquet", tmp_path / "in.csv")
    ]
    for result, kind in zip(results, (int, int, int, str), strict=True):
        assert len(result) >= 15
        for row in result:
            position = row.get("id", row.get("puzzle_id"))
            assert (row["input_id"], row["stars"]) == (f"{position:03}", kind(position))
    assert len({result.manifest["recipe"]["input"]["sha256"] for result in results[:3]}) == 1


def test_kept_values_belong_to_the_recipe(tmp_path):
    gridmill.solve("sudoku", [{"puzzle": A, "stars": 1}], keep="stars", out=tmp_path)
    with pytest.raises(UsageError, match="input"):
        gridmill.solve("sudoku", [{"puzzle": A, "stars": 2}], keep="stars", out=tmp_path)


def test_a_kept_column_has_one_type(monkeypatch):
    monkeypatch.setattr(values, "BATCH_ROWS", 1)
    for given, expected in (([None, 1, 2.5], [None, 1.0, 2.5]), ([1, "two", [3]], ["1", "two", "[3]"])):
        rows = gridmill.solve("sudoku", [{"puzzle": A, "n": value} for value in given], keep="n")
        assert [row["n"] for row in rows] == expected


def test_kept_columns_are_printed_and_reach_a_familys_own_job(tmp_path, capsys):
    (tmp_path / "in").write_text(TABLES["named"])
    run_command(["count", "sudoku", str(tmp_path / "in"), "--keep", "id"])
    assert capsys.readouterr().out == "0\tunique\t1\t1\n1\tunique\t1\t2\n"
    made = gridmill.generate("tenner", n=2, rows=2)
    assert [row["key"] for row in gridmill.compare("tenner", made, keep="key")][::4] == [
        r["key"] for r in made
    ]


@pytest.mark.parametrize("separator", " ,\t")
def test_comments_that_contain_a_puzzle_are_not_read_as_a_table(tmp_path, separator):
    with pytest.raises(UsageError, match="holds no puzzles"):
        read_text("sudoku", f"#1{separator}{A}\n#2{separator}{B}\n", tmp_path)
