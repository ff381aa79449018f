"""The sample files, and the forms of Minesweeper, Tenner Grid and crosswords beyond their plain grids."""

import json

import puz
import pytest

import gridmill
from gridmill import UsageError
from tests.inputs.reading import read, read_text
from tests.support import ROOT, known

MINES = "01../01../122./...."
TENNER = "....6.12.5/.2.1...80./......2...:16,6,20,15,21,17,9,11,8,12"
TENNER_ROWS = [[None if cell == "." else int(cell) for cell in row] for row in TENNER[:32].split("/")]
TENNER_SUMS = json.loads(f"[{TENNER[33:]}]")
CROSSWORD = "#C../..../..../...#"


@pytest.mark.parametrize("sample", known("forms/expected.tsv"), ids=lambda sample: sample["file"])
def test_a_sample_file(sample):
    name, family, expected = sample.values()
    if expected.startswith("ERROR: "):
        with pytest.raises(UsageError, match=expected.removeprefix("ERROR: ")):
            read(family, ROOT / "tests/cases/forms" / name)
    else:
        assert read(family, ROOT / "tests/cases/forms" / name) == expected.split()


@pytest.mark.parametrize(
    ("family", "text", "expected", "options"),
    [
        ("minesweeper", "0,1,,\n0,1,,\n1,2,2,\n,,,\n", MINES, {}),
        ("minesweeper", "0\t1\t\t\n0\t1\t\t\n1\t2\t2\t\n\t\t\t\n", MINES, {}),
        ("minesweeper", ",0,1,2,3\n0,0,1,,\n1,0,1,,\n2,1,2,2.0,\n3,,,,\n", MINES, {}),
        ("minesweeper", "+----+\n|01..|\n|01..|\n|122.|\n|....|\n+----+\n", MINES, {}),
        ("minesweeper", " 0  1 -1 -1\n 0  1 -1 -1\n 1  2  2 -1\n-1 -1 -1 -1\n", MINES, {}),
        ("minesweeper", "++++\n+1++\n++++\n", "..../.1../....", {}),
        ("minesweeper", "0 1    \n0 1    \n1 2 2  \n    ? ?\n", MINES, {}),
        ("minesweeper", "Level 3\n01..\n01..\n122.\n....\nMines: 4\n", MINES + ":4", {}),
        ("minesweeper", "[[0,1,null,null],[0,1,-1,-1],[1,2,2,10],[10,10,10,10]]", MINES, {}),
        ("minesweeper", '{"board": ["01??", "01??", "122?", "????"]}', MINES, {}),
        ("minesweeper", 'id,board\n1,"01??\n01??\n122?\n????"\n', MINES, {}),
        ("minesweeper", f"game 1: {MINES}:4 (easy)\n", MINES + ":4", {}),
        ("minesweeper", "board,id\n#1##/#1##/122#/####,7\n", ".1../.1../122./....", {}),
        ("minesweeper", ".1##\n.1##\n122#\n####\n", MINES, {"zero": "."}),
        ("minesweeper", "-1../-1../122./....\n", MINES, {"zero": "-"}),
        ("minesweeper", " 1..\n 1..\n122.\n....\n", MINES, {"zero": " "}),
        ("minesweeper", "  1 ? ?\n  1 ? ?\n1 2 2 ?\n? ? ? ?\n", MINES, {"zero": "space"}),
        ("minesweeper", "?1\n11\n   \n", ".10/110/000", {"zero": " "}),
        ("tenner", json.dumps({"sums": TENNER_SUMS, "rows": TENNER_ROWS}), TENNER, {}),
        ("tenner", json.dumps([[TENNER_ROWS, TENNER_SUMS]]), TENNER, {}),
        ("tenner", repr((TENNER_ROWS, TENNER_SUMS)), TENNER, {}),
        ("tenner", f'id,puzzle\n1,"{TENNER}"\n', TENNER, {}),
        ("tenner", f"id,puzzle\n1,{TENNER}\n", TENNER, {}),
        ("tenner", f"puzzle\n{TENNER}\n", TENNER, {}),
        ("tenner", f"7 {TENNER} hard\n", TENNER, {}),
        ("crossword", "Monday mini\n#c..\n....\n....\n...#\n", CROSSWORD, {}),
        ("crossword", "Mini\n\n.C--\n----\n----\n---.\n", CROSSWORD, {}),
        ("crossword", "#,c,,\n,,,\n,,,\n,,,#\n", CROSSWORD, {}),
        ("crossword", "#c__\n____\n____\n___#\n", CROSSWORD, {}),
        ("crossword", "*c..\n....\n....\n...*\n", CROSSWORD, {"black": "*"}),
        ("crossword", "cab\no.e\ntot\n", "CAB/O#E/TOT", {"black": "."}),
        ("crossword", "#c__\n....\n....\n...#\n", CROSSWORD, {"black": "#"}),
        ("crossword", json.dumps([list(row) for row in CROSSWORD.split("/")]), CROSSWORD, {}),
        ("crossword", f"grid,day\n{CROSSWORD},Monday\n", CROSSWORD, {}),
    ],
    ids=range(34),
)
def test_another_way_to_write_a_board(family, text, expected, options, tmp_path):
    assert read_text(family, text, tmp_path, **options) == [expected]


@pytest.mark.parametrize(
    ("family", "text", "message"),
    [
        ("minesweeper", "01..\n01..\nsee below\n122.\n....\n", "line 3 has words in the middle of a grid"),
        ("minesweeper", "0,1,none yet,\n0,1,,\n1,2,2,\n", "line 1 has 'none yet' where one cell belongs"),
        ("minesweeper", "My board,,\n,,\n0,1,\n0,1,\n", "line 2 may or may not be a row"),
        ("minesweeper", "0,1,\n\n0,1,\n1,2,\n", "line 1 is one row of a sheet"),
        ("minesweeper", "1./..\nnonsense\n1./..\n", "line 2 has 'n'"),
        ("minesweeper", "[[0, 1, null], [0, 1]]", "has 2 cells, and the rows around it 3"),
        ("minesweeper", "id,board\n1,12ab\n", "line 2 has 'a'"),
        ("minesweeper", "note,board\na,1./..\nb,c,1./..\n", "line 3 has 3 fields"),
        ("crossword", "#c__\n....\n....\n...#\n", "pass black='.'"),
        ("crossword", "MINI\n\n...\n...\n...\n", "line 1 may be a title or a row"),
    ],
    ids=range(10),
)
def test_a_board_that_cannot_be_read_for_certain_is_refused(family, text, message, tmp_path):
    with pytest.raises(UsageError, match=message):
        read_text(family, text, tmp_path)


def test_zero_is_suggested_only_where_it_fits(tmp_path, caplog):
    assert read_text("minesweeper", "3.\n.#\n", tmp_path) == ["3./.."]
    assert [message.partition("line 1 ")[2] for message in caplog.messages] == [
        "was read with '#' and '.' as hidden cells; if one is a known mine, name it with `flags`"
    ]
    assert read_text("minesweeper", "-1##\n-1##\n122#\n####\n", tmp_path) == [".1../.1../122./...."]
    assert "pass zero='-'" in caplog.text


def test_an_empty_edge_of_a_spreadsheet_gets_a_notice(tmp_path, caplog):
    assert read_text("minesweeper", "sep=;\n1;;\n;;1\n;;\n", tmp_path) == ["1../..1/..."]
    assert "line 2 starts a board whose empty last row was read as part of it" in caplog.text


def test_ipuz(tmp_path):
    file = {
        "version": "http://ipuz.org/v2",
        "kind": ["http://ipuz.org/crossword#1"],
        "title": "Ring",
        "puzzle": [[{"cell": 1, "value": "c"}, 0, 2], [0, "#", 0], ["3", 0, {"cell": 0, "style": {}}]],
        "solution": [list("CAB"), ["O", None, "E"], [{"value": "T"}, "O", "T"]],
    }
    for text in (json.dumps(file), f"ipuz({json.dumps(file, indent=1)})".encode("utf-16")):
        assert read_text("crossword", text, tmp_path) == ["C../.#./..."]
    assert read("crossword", tmp_path / "in", column="solution") == ["CAB/O#E/TOT"]
    with pytest.raises(UsageError, match="is not an ipuz crossword: its kind"):
        read_text("crossword", json.dumps(file).replace("crossword", "sudoku"), tmp_path)


def test_across_lite(tmp_path):
    file = puz.Puzzle()
    file.width = file.height = 3
    file.solution, file.fill, file.title, file.clues = "CABO.ETOT", "C---.----", "Caf\u00e9", list("abcd")
    assert read_text("crossword", file.tobytes(), tmp_path) == ["C../.#./..."]
    assert gridmill.solve("crossword", tmp_path / "in", keep="title")[0]["title"] == "Caf\u00e9"
    with pytest.raises(UsageError, match=r"damaged \.puz file"):
        read_text("crossword", file.tobytes()[:60], tmp_path)
