"""Tenner Grids as people write them down."""

import json
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gridmill
from gridmill.families.tenner import boards, reader
from gridmill.families.tenner.boards import draw
from gridmill.puzzle.text import Title
from gridmill_kernels.core.texts import Texts
from gridmill_kernels.tenner.kernel import normalise
from tests.reference import tenner as reference

PUZZLE = "....6.12.5/........../.2.1...80.:16,6,20,15,21,17,9,11,8,12"
ROWS, SUMS = reference.parse(PUZZLE)
LISTS = [[[-1 if cell is None else cell for cell in row] for row in ROWS], SUMS]


def lines(separator=" ", blank="."):
    return [separator.join(blank if cell is None else str(cell) for cell in row) for row in [*ROWS, SUMS]]


*GRID, LAST = PLAIN = lines()
FORMS = {
    "plain": PLAIN,
    "drawn": [draw(PUZZLE)],
    "a size header, and dashes": ["4 10", *lines(blank="-")],
    "underscores": lines(blank="_"),
    "minus one": lines(blank="-1"),
    "rows without spaces": [*lines("")[:-1], ",".join(map(str, SUMS))],
    "a rule of ten dashes": [*GRID, "-" * 10, LAST],
    "a title, a comment and a label": ["Tenner Grid 12", "# from a book", *GRID, f"Sums: {LAST}"],
    "a gap above the sums": [*GRID, "", LAST],
    "double spacing": [f"{line}\n" for line in PLAIN],
    "borders": [f"+---+---+\n| {line} |" for line in lines(" | ", blank=" ")],
    "a spreadsheet": [*lines(",", blank=""), ",,,,,,,,,"],
    "a spreadsheet with spacing": [";;;;;;;;;", *lines(";")],
    "a spreadsheet with a title": ["Week 3,,,,,,,,,", ",,,,,,,,,", *lines(",", blank="")],
    "from pandas": [
        "0,1,2,3,4,5,6,7,8,9",
        *(re.sub(r"(\d+)", r"\1.0", line) for line in lines(",", blank="")),
    ],
    "from numpy": lines(blank="nan"),
    "lettered columns": ["A B C D E F G H I J", *PLAIN],
    "full-width digits": [line.replace("6", "\uff16") for line in PLAIN],
    "fenced json": ["```json", "// exported", json.dumps(LISTS), "```"],
    "tabs": lines("\t", blank=""),
    "json": [json.dumps(LISTS)],
    "indented json": [json.dumps(LISTS, indent=2).replace("-1", "null")],
}


def read(tmp_path, text_lines, **options):
    (tmp_path / "in.txt").write_text("\n".join(text_lines))
    return list(gridmill.solve("tenner", tmp_path / "in.txt", max_nodes=0, **options))


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_a_plain_file(form, tmp_path):
    for text, count in ((form, 1), ([*form, "", *form, *form], 3)):
        assert [row["puzzle"] for row in read(tmp_path, text)] == [PUZZLE] * count


def test_what_is_drawn_reads_back_even_among_one_line_puzzles(tmp_path):
    rng = random.Random(0)
    puzzles = [reference.random_board(rng, rows, rows * n) for rows in range(2, 13) for n in (0, 4, 10)]
    puzzles += ["0123456789/9876543210:9,9,9,9,9,9,9,9,9,9"] * 2  # whose sums look like a row
    text = [puzzle if index % 4 == 0 else draw(puzzle) for index, puzzle in enumerate(puzzles)]
    assert [row["puzzle"] for row in read(tmp_path, text)] == puzzles


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ([GRID[0], GRID[1][2:], GRID[2], LAST], "line 2 has 9 cells, but a row has 10"),
        ([GRID[0] + " 3", *PLAIN[1:]], "line 1 has 11 cells"),
        ([*GRID[:2], GRID[2].replace("8", "18"), LAST], "line 3 has '18' in column 8"),
        (["..ab..1..5", *PLAIN[1:]], "line 1 has 'a' in column 3"),
        ([GRID[0], "a note", *PLAIN[1:]], "line 2 has 2 cells"),
        (GRID, "line 3 ends a grid that has no sums"),
        ([*GRID, "", *PLAIN], "line 3 ends a grid that has no sums"),
        ([*GRID, "0 1 2 3 4 5 6 7 8 9"], "line 4 ends a grid that has no sums"),
        (lines(blank="-")[1:2] * 2, "line 2 ends a grid that has no sums"),
        (["," * 9, GRID[0], GRID[2], "," * 9, LAST], "line 1 may or may not be a row"),
        ([*GRID, LAST[:-3]], "line 4 has 9 sums, but there are 10 columns"),
        ([*GRID, LAST.replace("20", "2o")], "line 4 has '2o' as the sum of column 3"),
        ([GRID[0], LAST], "line 2 has the sums of 1 row, but a puzzle has from 2 to 12"),
        ([*GRID * 5, LAST], "line 16 has the sums of 15 rows"),
        ([PUZZLE, PUZZLE[1:]], "line 2 has, in row 1, 9 cells"),
        ([PUZZLE, "no puzzle"], "line 2 has, in row 1, 9 cells"),
        ([PUZZLE, PUZZLE.partition(":")[0]], "line 2 has no sums"),
        ([PUZZLE + ",3"], "line 1 has 11 sums"),
        ([PUZZLE.replace(":16", ":-16")], "line 1 has '-16' as the sum of column 1"),
    ],
)
def test_a_fault_names_its_line(text, message, tmp_path):
    with pytest.raises(gridmill.UsageError, match=f"in.txt: {message}"):
        read(tmp_path, text)


def test_a_faulty_board_does_not_affect_the_others(tmp_path):
    rows = read(tmp_path, [*GRID, "", *PLAIN, "", GRID[0][2:], *PLAIN[1:], *PLAIN], skip_invalid=True)
    assert [row["status"] == "invalid" for row in rows] == [True, False, True, False]


@pytest.mark.parametrize(
    "text", [[*GRID, "1 " * 10], [*GRID, LAST.replace("16", "17")], ["5 " * 10, *PLAIN[1:]]], ids=str
)
def test_wrong_sums_and_clashing_givens_are_read_and_unsolvable(text, tmp_path):
    assert [row["status"] for row in read(tmp_path, text)] == ["unsolvable"]


def test_one_line_is_put_in_standard_form():
    assert gridmill.solve("tenner", PUZZLE.replace(".", "-").replace(",", ", 0"))[0]["puzzle"] == PUZZLE


@given(st.integers(0, len(PUZZLE)), st.integers(0, 12), st.text("0129.-/:, x\u0663", max_size=3))
def test_the_kernel_refuses_a_line_exactly_when_a_fault_can_be_named(start, cut, inserted):
    line = PUZZLE[:start] + inserted + PUZZLE[start + cut :]
    assert normalise(Texts.of([line]))[1][0] == (boards.fault_in(line) == "has None")


@given(st.lists(st.sampled_from([*PLAIN, "", "---", "4 10", "[", "]]"]) | st.text(max_size=12), max_size=12))
def test_any_text_gives_boards_or_faults(text):
    for board in reader.TennerText().boards_in(enumerate(text, 1)):
        assert 1 <= board.line <= len(text)
        assert (
            isinstance(board, Title)
            or board.fault
            or normalise(Texts.of([board.text]))[1][0]
            or boards.fault_in(board.text) != "has None"
        )
