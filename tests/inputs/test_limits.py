"""A small file that unpacks to far more than its puzzles need is refused, and an honest one is read."""

import gzip
import io
import json
import lzma
import sys

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyarrow import feather

import gridmill
from gridmill import UsageError
from gridmill.inputs import json_text, limits
from tests.inputs.reading import read, read_text
from tests.inputs.test_containers import saved, workbook, zipped
from tests.support import PUZZLE

CSV, RECORD = f"id,puzzle\n1,{PUZZLE}\n", json.dumps({"puzzle": PUZZLE}) + "\n"
WIDE = "1" * 100_000
REPEATED = pa.DictionaryArray.from_arrays(pa.array([0] * 20_000, pa.int32()), [WIDE])


@pytest.fixture(autouse=True)
def _low_limits(monkeypatch):
    monkeypatch.setattr(limits, "FREE_BYTES", 4 << 20)
    monkeypatch.setattr(limits, "FREE_LINES", 20_000)
    monkeypatch.setattr(limits, "MAX_SEARCHED", 50_000)
    monkeypatch.setattr(json_text, "PIECE_BYTES", 1 << 18)
    monkeypatch.setattr(json_text, "MAX_PRINTED_TOKENS", 10_000)
    monkeypatch.setattr(json_text, "MAX_VALUE_BYTES", 30 << 20)


@pytest.mark.parametrize("start", [CSV, RECORD, "["], ids=["CSV", "JSON Lines", "JSON"])
@pytest.mark.parametrize("filler", ["\n", "#\n", ",\n"])
@pytest.mark.parametrize(
    "pack", [gzip.compress, lzma.compress, lambda data: zipped({"a": data})], ids=range(3)
)
def test_endless_filler(start, filler, pack, tmp_path):
    with pytest.raises(UsageError, match="without ending a puzzle"):
        read_text("sudoku", pack((start + filler * 1_100_000).encode()), tmp_path)


def test_puzzles_pay_for_the_lines_and_bytes_around_them(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FREE_LINES", 100_000)
    data = gzip.compress(("id,puzzle\n" + f"1,{PUZZLE}\n" * 120_000).encode())
    assert len(read_text("sudoku", data, tmp_path)) == 120_000


def test_skipping_invalid_puzzles_ends_if_there_are_no_others(tmp_path):
    assert read_text("sudoku", RECORD + "{}\n" * 999, tmp_path, skip_invalid=True).count(None) == 999
    with pytest.raises(UsageError, match="invalid puzzles in a row"):
        read_text("sudoku", RECORD + "{}\n" * 100_000, tmp_path, skip_invalid=True)


def test_a_pipe_is_measured_as_it_arrives(monkeypatch):
    honest = (json.dumps({"puzzle": PUZZLE, "note": WIDE}) + "\n").encode() * 100
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(honest)))
    assert read("sudoku", "-") == [PUZZLE] * 100
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(honest))))
    with pytest.raises(UsageError, match="standard input unpacks to over 100 times"):
        read("sudoku", "-")


def tree(depth):
    return dict.fromkeys("abcdefghij", tree(depth - 1)) if depth else "abc"


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: "[" + "[]," * 3_000_000 + "[]]", "item 1 is empty"),
        (lambda: '{"a": [' + "[]," * 1_000_000 + "[]]}", "has a JSON value of over 30 MB"),
        (lambda: "[[" + "1 " * 30_000 + "]]", "too long to read as Python or NumPy"),
        (lambda: "[[" + "1," * 200_000 + "1]]", "item 1 is a list of over 131,072 items"),
        (lambda: "[1, " + "1" * 5000 + "]", "line 1 has too long a number"),
        (lambda: json.dumps(tree(4)), "has no puzzles near its start"),
        (lambda: CSV + "," * (5 << 20), "a row has at most"),
        (lambda: gzip.compress(b"PAR1" + bytes(9 << 20)), "unpacks to over 100 times"),
        (
            lambda: saved(np.savez_compressed, np.zeros((9, 1000, 1000), np.uint8)),
            "unpacks to over 100 times",
        ),
        (lambda: saved(np.save, np.zeros((1, 1000, 1000), np.uint8)), "rows are too large"),
        (lambda: zipped({"xl/workbook.xml": " " * (2 << 20)}), "unpacks to over 40 times"),
        (lambda: workbook(Wide=[{1: 1, 5000: 1}]), "has over 1,000 columns"),
    ],
    ids=range(12),
)
def test_an_oversized_value(make, message, tmp_path):
    with pytest.raises(UsageError, match=message):
        read_text("sudoku", make(), tmp_path)


@pytest.mark.parametrize(
    "write",
    [lambda table, path: pq.write_table(table, path, store_schema=False), feather.write_feather],
    ids=["Parquet", "Arrow"],
)
def test_a_dictionary_is_decoded_a_few_rows_at_a_time(write, tmp_path):
    write(pa.table({"puzzle": REPEATED}), tmp_path / "in")
    with pytest.raises(UsageError, match="row 0 has 100000 cells") as refusal:
        read("sudoku", tmp_path / "in")
    assert refusal.traceback  # keeps the reader's batches alive, so that they count
    assert pa.total_allocated_bytes() < 200 << 20
    write(pa.table({"puzzle": [PUZZLE] * len(REPEATED), "note": REPEATED}), tmp_path / "in")
    assert len(read("sudoku", tmp_path / "in")) == len(REPEATED)
    with pytest.raises(UsageError, match="unpacks to over 100 times"):
        read("sudoku", tmp_path / "in", keep="note")
    write(pa.table({"puzzle": pa.ListArray.from_arrays([0, len(REPEATED)], REPEATED)}), tmp_path / "in")
    with pytest.raises(UsageError, match="has a row of over 16 MB"):
        read("sudoku", tmp_path / "in")


def test_packed_buffers_are_measured_before_they_are_unpacked(tmp_path):
    table = pa.table({"puzzle": [WIDE] * 100})
    pq.write_table(table, tmp_path / "a", compression="zstd", use_dictionary=False)
    feather.write_feather(table, tmp_path / "b", compression="zstd")
    for name in "ab":
        with pytest.raises(UsageError, match="unpacks to over 100 times"):
            read("sudoku", tmp_path / name)


@pytest.mark.parametrize(
    "text",
    [
        "n = " + "[" * 100_000,
        "n = " + "[" * 40 + "]" * 40,
        "n" + ".n" * 30_000 + " = 1",
        "n = " + "{n = " * 9999,
    ],
    ids=range(4),
)
def test_a_deeply_nested_recipe(text, tmp_path):
    (tmp_path / "in").write_text(f'job = "generate"\nfamily = "sudoku"\n{text}\n')
    with pytest.raises(UsageError, match="is nested more than 32 deep"):
        gridmill.run(tmp_path / "in")
