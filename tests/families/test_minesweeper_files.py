import pytest

import gridmill
from gridmill import UsageError
from tests.support import command

BOARD = "01../01../122./...."


def read(tmp_path, text, **options):
    (tmp_path / "boards.txt").write_text(text, encoding="utf-8")
    return [row["puzzle"] for row in gridmill.count("minesweeper", tmp_path / "boards.txt", **options)]


@pytest.mark.parametrize(
    "text",
    [
        BOARD,
        "01??/01??/122F/****\n",
        "01**\r\n01**\r\n122*\r\n****\r\n",
        "01##\n01##\n122#\n####",
        "01WW\n01WW\n122W\nWWWW\n",
        "0 1 ? ?\n0 1 ? ?\n1 2 2 ?\n? ? ? ?\n",
        "0\t1\t.\t.\n0\t1\t.\t.\n1\t2\t2\t.\n.\t.\t.\t.\n",
        "\n  01..  \n  01..\n  122.\n  ....\n\n\n",
    ],
)
def test_a_grid_in_any_characters(tmp_path, text, caplog):
    assert read(tmp_path, text) == [BOARD]
    assert not caplog.text


@pytest.mark.parametrize(
    "text",
    [
        "01MS\n01x9\n122/\n:!_-\n",
        "01\u25a0\u25a0\n01\u25a0\u25a0\n122\U0001f6a9\n\u25a0\u25a0\u25a0\u25a0\n",
        "01  \n01  \n122 \n  ..\n",
        "01HH\n01HH\n122F\nHHFH\n",
    ],
)
def test_several_marks_for_hidden_cells_get_a_notice(tmp_path, text, caplog):
    assert read(tmp_path, text) == [BOARD]
    assert "as hidden cells; if one is a known mine" in caplog.text


def test_several_boards_and_their_totals(tmp_path):
    text = "#1\n##\n\n4x2x3\n01HH\n01HH\n\n1./..:1\n.1.\n\n..1.\n"
    assert read(tmp_path, text, mines=2) == [".1/..:2", "01../01..:3", "1./..:1", ".1.:2", "..1.:2"]


def test_titles_are_skipped_with_a_notice(tmp_path, caplog):
    assert read(tmp_path, "# my game\n1.\n..\n\n#2\n\n.1\n..\n") == ["1./..", ".1/.."]
    assert read(tmp_path, "# two boards\n1./..\n.1/..\n") == ["1./..", ".1/.."]
    assert [message.partition(": ")[2] for message in caplog.messages] == [
        "skipped 2 lines as titles or comments, from line 1: # my game",
        "skipped line 1 as a title or comment: # two boards",
    ]


def test_flags_are_mines_only_when_trusted(tmp_path):
    assert read(tmp_path, "1F\n\u2691M\n") == ["1./.."]
    assert read(tmp_path, "2F\n\u2691M\n", flags="F\u2691") == ["2M/M."]
    assert read(tmp_path, "2F/M.\n", flags="F") == ["2M/M."]
    with pytest.raises(UsageError, match="flags cannot be 1"):
        read(tmp_path, "1./..", flags="1")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("01..\n01.\n122.\n....\n", "line 2 has 3 cells, and the rows around it 4"),
        ("1.\n..\n\n0 1 .\n0 1 .\n1 2\n", "line 6 has 2 cells"),
        ("1./..\n1./...\n", "line 2 has 3 cells in row 2, and 2 in the first"),
        ("1./.9\n", "line 1 has '9' in row 2"),
        ("1./..:many\n1./..\n", "line 1 must end in : and the number of mines"),
        ("4x4x4\n01HH\n01HH\n", "line 1 announces 4x4, but 4x2 cells follow"),
        ("." * 256 + "\n" + "." * 256, "line 1 is a 2x256 board"),
    ],
)
def test_a_fault_names_its_line(tmp_path, text, message):
    with pytest.raises(UsageError, match=message):
        read(tmp_path, text)


def test_a_skipped_grid_is_an_invalid_row(tmp_path):
    (tmp_path / "boards.txt").write_text("1.\n.\n..\n\n1.\n..\n")
    rows = gridmill.solve("minesweeper", tmp_path / "boards.txt", skip_invalid=True, keys=True)
    assert [(row["status"], row["key"] is None) for row in rows] == [("invalid", True), ("multiple", False)]


def test_a_missing_file_is_not_taken_for_a_board():
    assert "no file or folder" in command("solve", "minesweeper", "games/first.txt", status=2).stderr
    assert "3 cells in row 2" in command("solve", "minesweeper", "1./...", status=2).stderr


@pytest.mark.parametrize("text", ["puzzle,Mines\n1./..,1\n", '{"puzzle": "1./..", "mines": 1}\n'])
def test_a_column_of_totals_gets_a_notice(tmp_path, text, caplog):
    assert read(tmp_path, text) == ["1./..:1"]
    assert caplog.text.count("completed each board with the column") == 1
    assert read(tmp_path, text, mines=2) == ["1./..:1"]
