import gzip
import re

import numpy as np
import pandas
import polars
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gridmill
from gridmill.base import unpacking
from gridmill.inputs import arrow_tables, values
from tests.reference import sudoku as reference
from tests.support import PUZZLE

BOARDS = [PUZZLE, "1.3..4..2......1", "G" + "." * 255]
TEXT = "\n".join(BOARDS) + "\n"


def read(source, **options):
    return [row["puzzle"] for row in gridmill.solve("sudoku", source, max_nodes=0, **options)]


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        TEXT.strip().encode(),
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.replace("\n", "\r").encode(),
        TEXT.encode("utf-16"),
        TEXT.replace(".", "0").lower().encode(),
        f"# caf\u00e9\n\n{TEXT}  \n".replace("\n", " \t\n ").encode("cp1252"),
        gzip.compress(TEXT.encode()),
    ],
    ids=[
        "plain",
        "no final newline",
        "windows",
        "old mac",
        "utf-16",
        "zeros",
        "comments and padding",
        "gzip",
    ],
)
@pytest.mark.parametrize("block", [50, 1 << 20])
def test_files_as_people_save_them(data, block, tmp_path, monkeypatch):
    monkeypatch.setattr(unpacking, "BLOCK_BYTES", block)
    monkeypatch.setattr(unpacking, "HEAD_BYTES", block)
    (tmp_path / "in").write_bytes(data)
    assert read(tmp_path / "in") == BOARDS


@pytest.mark.parametrize(
    "convert",
    [
        list,
        iter,
        "\n".join,
        np.array,
        pa.array,
        lambda boards: pa.array(["x", *boards], pa.large_string())[1:],
        lambda boards: pa.chunked_array([boards[:1], [], boards[1:]], pa.string()),
        lambda boards: pa.array(boards).dictionary_encode(),
        lambda boards: pa.table({"puzzle": boards}),
        pandas.Series,
        lambda boards: pandas.Series(boards, dtype=object),
        lambda boards: pandas.Series(boards, dtype="category"),
        lambda boards: pandas.DataFrame({"n": [1, 2, 3], "puzzle": boards}),
        polars.Series,
        lambda boards: polars.Series(boards, dtype=polars.Categorical),
        lambda boards: polars.DataFrame({"puzzle": boards}),
        lambda boards: gridmill.solve("sudoku", boards),
    ],
)
def test_python_data(convert, monkeypatch):
    monkeypatch.setattr(arrow_tables, "BATCH_ROWS", 2)
    monkeypatch.setattr(values, "BATCH_ROWS", 2)
    assert read(convert(BOARDS)) == BOARDS


def test_parquet_and_datasets(tmp_path):
    pq.write_table(pa.table({"puzzle": BOARDS}), tmp_path / "in.parquet")
    gridmill.count("sudoku", tmp_path / "in.parquet", max_nodes=0, out=tmp_path / "counted")
    assert read(str(tmp_path / "counted")) == BOARDS
    with pytest.raises(gridmill.UsageError, match="no column named puzzle"):  # solutions lack the :3x2
        read(gridmill.enumerate("sudoku", "." * 36 + ":3x2", limit=3))


def test_box_applies_to_boards_that_do_not_state_their_own():
    assert read(["." * 36, "." * 36 + ":3X2"], box="3x2") == ["." * 36 + ":3x2"] * 2
    assert read("." * 36 + ":2x3") == ["." * 36]


@pytest.mark.parametrize(
    ("line", "options", "fault"),
    [
        (PUZZLE[1:], {}, "has 80 cells, but a 9x9 puzzle has 81"),
        (PUZZLE[:9], {}, "has 9 cells; a puzzle is one line"),
        ("A" + PUZZLE[1:], {}, "has 'A' at position 1; a 9x9 puzzle has 1-9"),
        ("not a puzzle", {}, "has ' ' at position 4"),
        (PUZZLE + ":7x7", {}, "ends in ':7x7'"),
        (PUZZLE + ":2x3", {}, "has 81 cells, but a 6x6 puzzle has 36"),
        ("0" + "." * 80, {}, "has both . and 0"),
        ("." * 16, {"box": "3x3"}, "has 16 cells, but a 9x9"),
        ("." * 36 + ":3x2", {"box": "3x3"}, "has 3x2 boxes, but box is 3x3"),
    ],
)
def test_a_malformed_line_is_named_before_any_work(line, options, fault, tmp_path, monkeypatch):
    path = tmp_path / "{in}.txt"
    path.write_text(f"# list\n{PUZZLE}\n\n{line}\n{PUZZLE}\n")
    with pytest.raises(gridmill.UsageError) as caught:
        read(path, out=tmp_path / "out", **options)
    assert str(caught.value).startswith(f"{path}: line 4 {fault}")
    assert not (tmp_path / "out").exists()
    rows = gridmill.solve("sudoku", path, skip_invalid=True, keys=True, **options)
    assert [row["status"] for row in rows] == ["unique", "invalid", "unique"]
    assert rows[1] == {
        "id": 1,
        "puzzle": line,
        "status": "invalid",
        "solution": None,
        "nodes": 0,
        "key": None,
    }


@pytest.mark.parametrize(
    "convert", [list, pa.array, pandas.Series, lambda b: pandas.Series(b, dtype="string").astype(object)]
)
def test_a_gap_in_a_column_keeps_its_position(convert):
    with pytest.raises(gridmill.UsageError, match="row 1 is empty"):
        read(convert([PUZZLE, None, PUZZLE]))
    assert read(convert([PUZZLE, None, PUZZLE]), skip_invalid=True) == [PUZZLE, "", PUZZLE]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "holds no puzzles"),
        (b"# only this\n", "holds no puzzles"),
        (b"\x89PNG\0\0", "is not text"),
        (gzip.compress(TEXT.encode())[:-9], "damaged or incomplete gzip"),
        (b"PAR1 and no more", "cannot read"),
    ],
)
def test_files_without_a_list_of_puzzles_are_refused(data, message, tmp_path):
    (tmp_path / "in").write_bytes(data)
    with pytest.raises(gridmill.UsageError, match=message):
        read(tmp_path / "in")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ([1, 2], "must be a string"),
        (pa.array([1]), "must be strings"),
        (7, "cannot come from int"),
        (pandas.DataFrame({"title": ["Monday"]}), "no column named puzzle"),
        ("../p/1.TXT", "there is no file or folder ../p/1.TXT"),
        ("PUZZLES.TXT", "there is no file or folder PUZZLES.TXT"),
        ("." * 624, "as a puzzle it has 624 cells"),
    ],
)
def test_python_data_without_a_list_of_puzzles_is_refused(source, message):
    with pytest.raises(gridmill.UsageError, match=message):
        read(source, skip_invalid=True)


@given(
    st.lists(
        st.text(".0129AGgPQ:x 34\u00e9", min_size=14, max_size=20)
        | st.text(".1234", min_size=16, max_size=16)
    )
)
def test_any_text_gives_one_row_at_its_position(texts):
    rows = list(gridmill.count("sudoku", texts, skip_invalid=True))
    assert [row["id"] for row in rows] == list(range(len(texts)))
    for text, row in zip(texts, rows, strict=True):
        assert (row["count"] is None) == (row["status"] == "invalid")
        if re.fullmatch("[.1-4]{16}", text):
            assert row["count"] == str(reference.count(text))
        elif row["status"] == "invalid":
            assert row["puzzle"] == text.strip()
