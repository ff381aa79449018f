"""No text from a user's file can forge a row of output, or drive the terminal."""

import csv
import json
import re

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import gridmill
from tests.support import PUZZLE, command, drawn_on_a_terminal, rows_in

CODES = "\x1b]0;title\x07\x9b2J\x7f\u202e\u2066\x08[bold]x[/no]"
NOTES = [f"a\n9\tunique\t{CODES}".replace("/", ""), "C:\\new\\table", "\r\x85\u2028", "José 猫", "", "plain"]
COLUMN = f"note{CODES}"
RAW = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printed(*arguments, status=0):
    done = command(*arguments, status=status)
    assert not RAW.search(done.stdout + done.stderr)
    return done.stdout + done.stderr


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pq.write_table(pa.table({"puzzle": [PUZZLE] * 5 + [CODES], COLUMN: NOTES}), "in.parquet")
    return ["in.parquet", "--keep", COLUMN, "--skip-invalid"]


@pytest.fixture
def folder(source, tmp_path):
    printed("solve", "sudoku", *source, "-o", name := "out\x1b[2J\x9b")
    return tmp_path / name


def test_a_kept_value_is_one_field_that_can_be_restored(source):
    rows = [line.split("\t") for line in command("solve", "sudoku", *source).stdout.splitlines()]
    assert [row[0] for row in rows] == list("012345")
    assert [note.encode("latin-1", "backslashreplace").decode("unicode_escape") for *_, note in rows] == NOTES
    assert rows[3][3] == "José 猫"
    results = json.loads(command("solve", "sudoku", *source, "--json").stdout)["results"]
    assert [row[COLUMN] for row in results] == NOTES


def test_kept_bytes_lists_and_nulls_are_one_field_too(source):
    table = {"puzzle": [PUZZLE] * 2, "raw": [b"a\tb", None], "tags": [["a\n"], []], "n": [1, None]}
    pq.write_table(pa.table(table), "in.parquet")
    lines = command("solve", "sudoku", "in.parquet", "--keep", "raw", "--keep", "tags", "--keep", "n").stdout
    fields = [line.split("\t")[3:] for line in lines.splitlines()]
    assert fields == [[r"a\tb", r"['a\\n']", "1"], ["-", "[]", "-"]]


@pytest.mark.parametrize("family", ["sudoku", "minesweeper", "tenner", "crossword"])
def test_drawn_results_are_escaped(family, source):
    drawn = drawn_on_a_terminal("solve", family, *source, "--no-progress")
    assert r"\x1b]0;title\x07\x9b2J\x7f\u202e\u2066\x08[bold]x[/no]" in drawn
    assert not RAW.search(drawn.replace("\r\n", "\n"))


def test_a_dataset_keeps_the_text_and_shows_it_escaped(folder, tmp_path):
    assert rows_in(folder)[COLUMN].to_pylist() == NOTES
    assert r"a\n9\tunique\t\x1b" in printed("show", folder, "-n", 6)
    assert r"note\x1b" in printed("info", folder)
    printed("report", folder, "-o", page := tmp_path / "\x1b.html", "--title", CODES)
    assert not RAW.search(page.read_text() + (folder / "README.md").read_text())


def test_an_export_is_exact_except_on_a_terminal(folder, tmp_path):
    gridmill.export(folder, "rows.jsonl")
    with (tmp_path / "rows.jsonl").open() as file:
        assert [json.loads(line)[COLUMN] for line in file] == NOTES
    gridmill.export(folder, "rows.csv")
    with (tmp_path / "rows.csv").open(newline="") as file:
        assert next(csv.DictReader(file))[COLUMN] == NOTES[0]
    drawn = drawn_on_a_terminal("export", folder, "--format", "csv", "-o", "-")
    assert r"note\x1b" in drawn
    assert not RAW.search(drawn.replace("\r\n", "\n"))


def test_a_manifest_and_stray_files_are_escaped(folder):
    (folder / "data" / "\x1b[2J\n.parquet").write_text("")
    assert r"\x1b[2J\n.parquet" in printed("verify", folder, status=1)
    (folder / "data" / "\x1b[2J\n.parquet").unlink()
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["versions"]["gridmill"] = manifest["recipe"]["options"][CODES] = CODES
    (folder / "manifest.json").write_text(json.dumps(manifest))
    assert r"by gridmill \x1b" in printed("info", folder)
    printed("verify", folder, status=1)


def test_notices_and_errors_are_escaped(source, tmp_path):
    (words := tmp_path / "w\x1b[2J\n.txt").write_text("cat\n\x9b2J\n")
    assert r"w\x1b[2J\n.txt: skipped" in printed("words", "match", "___", "--words", words)
    assert r"\x1b" in printed("words", "add", words, "dog")
    (tmp_path / "r.toml").write_text(f'job = "generate"\nfamily = {json.dumps(CODES)}\n')
    for line in (["run", "r.toml"], ["solve", "sudoku", CODES], ["play", "sudoku", CODES], [CODES]):
        assert "[bold]x[/no]" in printed(*line, status=2)
    with pytest.raises(gridmill.UsageError, match=r"\\x1b"):
        gridmill.open(CODES)
