"""Which columns of a table are read, and the layouts of JSON."""

import json

import numpy as np
import pandas
import pyarrow as pa
import pytest

import gridmill
from gridmill import UsageError, sudoku
from gridmill.inputs import json_text
from tests.inputs.reading import read, read_text
from tests.support import PUZZLE

A, B = BOARDS = [PUZZLE, PUZZLE[::-1]]
SOLUTIONS = [next(sudoku.solutions(board)) for board in BOARDS]
PAIRS = list(zip(BOARDS, SOLUTIONS, strict=True))
GRIDS = np.array([sudoku.to_numpy(board) for board in BOARDS], np.int64)
TENNER_ROWS, TENNER_SUMS = "0123456789/....678901", "2,4,6,8,10,12,14,16,8,10"


def kept(text, folder, column):
    (folder / "in").write_text(text)
    return [row[column] for row in gridmill.solve("sudoku", folder / "in", keep=column, max_nodes=0)]


@pytest.mark.parametrize(
    ("name", "other"),
    [("unsolved", "complete"), ("unsolved", "solved"), ("to_be_solved", "full"), ("masked", "grid")],
)
def test_open_cells_decide_the_column(name, other, tmp_path, caplog):
    text = f"{other},{name}\n" + "".join(f"{solution},{puzzle}\n" for puzzle, solution in PAIRS)
    assert read_text("sudoku", text, tmp_path) == BOARDS
    assert caplog.text.count(f"read the puzzles from the column {name};") == 1


def test_a_standard_name_needs_no_notice(tmp_path, caplog):
    assert read_text("sudoku", f"id,Quizzes\n1,{A}\n", tmp_path) == [A]
    assert not caplog.text


def test_a_chat_gives_its_question_and_never_its_target(tmp_path):
    def chats(question):
        rules = {"role": "system", "content": "Solve it."}
        records = ({"input": [rules, {"role": "user", "content": question(p)}], "ideal": s} for p, s in PAIRS)
        return "\n".join(map(json.dumps, records))

    assert read_text("sudoku", chats(lambda board: sudoku.draw(board)), tmp_path) == BOARDS
    with pytest.raises(UsageError, match="choose one of input, ideal"):
        read_text("sudoku", chats(lambda _: "See the picture."), tmp_path)


def test_one_chat_is_one_puzzle(tmp_path):
    messages = [{"role": "user", "content": A}, {"role": "assistant", "content": SOLUTIONS[0]}]
    turns = [{"from": "human", "value": A}, {"from": "gpt", "value": SOLUTIONS[0]}]
    for document in (messages, {"messages": messages}, {"conversations": turns}):
        assert read_text("sudoku", json.dumps(document), tmp_path) == [A]


@pytest.mark.parametrize(("separator", "layout"), [(", ", "{}"), (" ", "[{}]"), (", ", "[{}]")])
@pytest.mark.parametrize("board", [".1.../..1../...1./.2.00", "01../01.3/...."])
def test_a_grid_is_not_taken_for_a_table_or_for_json(board, separator, layout, tmp_path):
    text = "\n".join(layout.format(separator.join(row)) for row in board.split("/"))
    assert read_text("minesweeper", text, tmp_path) == [board]


def test_a_printed_tensor(tmp_path):
    assert read_text("sudoku", f"tensor({GRIDS.tolist()})", tmp_path) == BOARDS


def test_a_doubt_about_the_grids_in_a_column_is_told_once(caplog):
    assert read("minesweeper", [{"board": ["1#.", "..."]}] * 3) == ["1../..."] * 3
    assert len(caplog.records) == 1
    assert "row 0" in caplog.text


def test_a_row_may_start_with_a_hash(tmp_path, caplog):
    text = f"tag,puzzle\n#hard,{A}\n# a remark, in two parts\n//easy,{B}\n"
    assert kept(text, tmp_path, "tag") == ["#hard", "//easy"]
    assert "skipped line 3" in caplog.text
    with pytest.raises(UsageError, match="line 2 has 80 cells"):
        read_text("sudoku", f"tag,puzzle\n#hard,{A[1:]}\neasy,{B}\n", tmp_path)


@pytest.mark.parametrize("write", [repr, lambda rows: json.dumps(rows)[:-1] + ",]"], ids=["Python", "comma"])
def test_text_in_a_value_is_never_rewritten(write, tmp_path):
    notes = ["Times (UK) vol 3, None left", 'it\'s [1 2] # 3; array(4.,) // x = "y"']
    rows = [{"puzzle": board, "note": note, "seen": True} for board, note in zip(BOARDS, notes, strict=True)]
    assert kept(write(rows), tmp_path, "note") == notes


@pytest.mark.parametrize(
    "text",
    [
        str(GRIDS),
        repr(GRIDS.astype(np.uint8)),
        str(np.where(GRIDS, GRIDS, np.nan)),
        str(GRIDS.astype(str)),
        str(np.array(BOARDS)),
        f"{GRIDS[0]}\n{GRIDS[1]}\n",
        f"# two boards\nfirst = np.{GRIDS[0]!r}\nsecond = {tuple(map(tuple, GRIDS[1].tolist()))};\n",
        str([[list(row) for row in grid] for grid in GRIDS]),
        f'{{"puzzle": "{A}"}}\n{ {"puzzle": B} }\n',
        f'[\n  // the first\n  "{A}",\n  "{B}"\n]',
        json.dumps(PAIRS),
        "\n".join(json.dumps([n, s, p]) for n, (p, s) in enumerate(PAIRS)),
        json.dumps({"data": [[grid, np.ones((9, 9), int).tolist()] for grid in GRIDS.tolist()]}),
        json.dumps(dict(PAIRS)),
        json.dumps(dict(enumerate(PAIRS))),
        json.dumps({"p1": A, "p2": B}),
        json.dumps({"puzzles": {"17": GRIDS[0].tolist(), "4": GRIDS[1].tolist()}}),
        json.dumps({"mon": {"puzzle": A, "stars": 1}, "tue": {"puzzle": B, "stars": 2}}),
    ],
    ids=range(18),
)
def test_a_layout_of_values(text, tmp_path):
    assert read_text("sudoku", text, tmp_path) == BOARDS


@pytest.mark.parametrize("orient", ["columns", "index", "split", "records", "table", "values"])
@pytest.mark.parametrize("index", [[9, 10], ["mon", "tue"]], ids=["numbers", "names"])
def test_each_of_pandas_layouts(orient, index, tmp_path):
    frame = pandas.DataFrame({"stars": [3, 5], "puzzle": BOARDS, "solution": SOLUTIONS}, index=index)
    assert read_text("sudoku", frame.to_json(orient=orient), tmp_path) == BOARDS
    assert kept(frame.to_json(orient=orient), tmp_path, "1" if orient == "values" else "stars") == [3, 5]


def test_a_long_list_is_read_an_item_at_a_time(tmp_path, monkeypatch):
    monkeypatch.setattr(json_text, "PIECE_BYTES", 50)
    monkeypatch.setattr(json_text, "MAX_VALUE_BYTES", 10_000)
    text = json.dumps([{"puzzle": A, "by": "Jos\u00e9 # 1", "n": 12345.5}] * 500, ensure_ascii=False)
    assert kept(text, tmp_path, "by") == ["Jos\u00e9 # 1"] * 500
    for damaged in (text[:-1], text[:-9], text + "]"):
        with pytest.raises(UsageError, match="line 1 is not JSON"):
            read_text("sudoku", damaged, tmp_path)


@pytest.mark.parametrize(
    "name",
    [
        str,
        "c{}".format,
        lambda n: f"r{n // 9 + 1}c{n % 9 + 1}",
        lambda n: f"{'ABCDEFGHI'[n // 9]}{n % 9 + 1}",
    ],
    ids=["0", "c0", "r1c1", "A1"],
)
def test_a_column_for_each_cell(name, tmp_path, caplog):
    frame = pandas.DataFrame(GRIDS.reshape(2, 81), columns=list(map(name, range(81)))).assign(level=[7, 8])
    assert read("sudoku", frame) == read("sudoku", frame.replace(0, np.nan)) == BOARDS
    assert read_text("sudoku", frame.to_json(), tmp_path) == BOARDS
    assert read_text("sudoku", frame.replace(0, np.nan).to_csv(index=False), tmp_path) == BOARDS
    assert kept(frame.to_csv(), tmp_path, "level") == ["7", "8"]
    assert "read the puzzles from the columns" in caplog.text


def test_the_cells_of_the_solution_are_passed_over():
    rows = [
        {
            f"{stem}{n}": cell
            for stem, board in zip("yx", pair[::-1], strict=True)
            for n, cell in enumerate(board)
        }
        for pair in PAIRS
    ]
    assert read("sudoku", [dict(sorted(row.items())) for row in rows]) == BOARDS


@pytest.mark.parametrize("name", ["mines", "n_mines", "Mine count", "total"])
def test_a_total_in_its_own_column(name, tmp_path, caplog):
    frame = pandas.DataFrame({"board": ["1./..", "1.\n..", "1./..:1", "1./.."], name: [1, 2, 1, None]})
    expected = ["1./..:1", "1./..:2", "1./..:1", "1./.."]
    assert read("minesweeper", frame) == expected
    assert caplog.text.count(f"completed each board with the column {name}") == 1
    for text in (frame.to_csv(), frame.to_json(), frame.to_json(orient="records", lines=True)):
        assert read_text("minesweeper", text, tmp_path) == expected


def test_a_total_outside_the_list_gets_a_notice(caplog):
    assert read("minesweeper", {"total": 2, "boards": ["1./..", "2./.."]}) == ["1./..", "2./.."]
    assert "total is not read" in caplog.text


@pytest.mark.parametrize("ending", ["jsonl", "parquet"])
def test_a_total_inside_another_column_gets_a_notice(ending, tmp_path, caplog):
    frame = pandas.DataFrame({"board": ["1./..", "2./.."], "meta": [{"n_mines": 1}, {"n_mines": 2}]})
    frame.to_json(tmp_path / "boards.jsonl", orient="records", lines=True)
    frame.to_parquet(tmp_path / "boards.parquet")
    assert read("minesweeper", tmp_path / f"boards.{ending}") == ["1./..", "2./.."]
    assert caplog.text.count("meta.n_mines is not read") == 1


def test_two_totals_must_agree(tmp_path):
    with pytest.raises(UsageError, match="line 3 has a board that ends in :1, and 2 in another column"):
        read_text("minesweeper", "board,mines\n1./..:1,1\n1./..:1,2\n", tmp_path)


@pytest.mark.parametrize("mines", [[[0, 1]], [0, 1], ".*/..", "few"])
def test_a_column_of_mines_that_is_no_total(mines, caplog):
    assert read("minesweeper", [{"board": "1./..", "mines": mines}]) == ["1./.."]
    assert "the column mines fits no board" in caplog.text


@pytest.mark.parametrize("sums", [TENNER_SUMS, TENNER_SUMS.replace(",", " "), json.loads(f"[{TENNER_SUMS}]")])
@pytest.mark.parametrize(
    "rows", [TENNER_ROWS, TENNER_ROWS.replace("/", "\n"), [[*range(10)], [None] * 4 + [6, 7, 8, 9, 0, 1]]]
)
@pytest.mark.parametrize("name", ["grid", "cells"])
def test_sums_in_their_own_column(name, rows, sums, tmp_path):
    table = pa.table({"sums": [sums], name: [rows]})
    expected = [f"{TENNER_ROWS}:{TENNER_SUMS}"]
    assert read("tenner", table) == read("tenner", table.to_pylist()) == expected
    assert read_text("tenner", pandas.DataFrame(table.to_pylist()).to_csv(), tmp_path) == expected


@pytest.mark.parametrize("rows", [["1.", ".."], [[1, None], [-1, -1]]], ids=["strings", "numbers"])
def test_a_list_that_was_printed_into_a_field(rows, tmp_path):
    assert read_text("minesweeper", pandas.DataFrame({"board": [rows]}).to_csv(), tmp_path) == ["1./.."]


def test_a_piece_of_a_line_is_not_taken_for_a_field(tmp_path):
    with pytest.raises(UsageError, match="game ID"):
        read_text("minesweeper", "8x8:3,3,m5c0e71a2b4d80f36\n", tmp_path)
