"""Sudoku as people and other programs write it down."""

import json
import re

import numpy as np
import pytest

from gridmill import UsageError, sudoku
from tests.inputs.reading import read, read_text
from tests.support import PUZZLE, known

SOLUTION = next(sudoku.solutions(PUZZLE))
GAPPY = PUZZLE[:36] + "." * 9 + PUZZLE[45:]  # an empty row looks like a rule
ZEROS = PUZZLE.replace(".", "0")
LARGE = {len(row["puzzle"]): row["puzzle"] for row in known("sudoku/shapes.tsv")}
STANDARD = "123456789ABCDEFGHIJKLMNOP"


def rows(board, separator="", blank="."):
    side = round(len(board) ** 0.5)
    starts = range(0, len(board), side)
    return [separator.join(blank if cell == "." else cell for cell in board[i : i + side]) for i in starts]


def grid(board, separator="", blank="."):
    return "\n".join(rows(board, separator, blank))


def boxed(board, bar, rule, separator="", blank=".", edge=""):
    lines = [
        edge + bar.join(separator.join(row[start : start + 3]) for start in (0, 3, 6)) + edge[::-1]
        for row in rows(board, blank=blank)
    ]
    return "\n".join([*lines[:3], rule, *lines[3:6], rule, *lines[6:]])


def floats(text):
    return re.sub("([1-9])", r"\1.0", text)


def numbers(board):
    return sudoku.to_numpy(board)


FORMS = {
    **{f"blank {mark}": lambda b, mark=mark: b.replace(".", mark) for mark in "0-_*x"},
    **{f"grid of {mark}": lambda b, mark=mark: grid(b, blank=mark) for mark in ".0-_*x"},
    **{f"spaced {mark}": lambda b, mark=mark: grid(b, " ", mark) for mark in (".", "0", "-", "-1")},
    **{f"sheet {mark!r}": lambda b, mark=mark: grid(b, mark, "") for mark in ",;\t"},
    "rating after": lambda b: f"{b} ED=2.0/1.2/1.2",
    "count after a colon": lambda b: f"{b}:1",
    "id before": lambda b: f"000000123456 {b}  7.1",
    "numbered": lambda b: f"12. {b} # from a book, hard...",
    "with its solution": lambda b: f"{SOLUTION},{b}",
    "quoted": lambda b: f'"{b}"',
    "rows on one line": lambda b: " ".join(rows(b)),
    "rows and slashes": lambda b: "/".join(rows(b)),
    "cells and commas": lambda b: ",".join(b.replace(".", "0")),
    "titled": lambda b: f"Grid 01\n{grid(b, blank='0')}",
    "titled line": lambda b: f"Puzzle 7\n{b}",
    "sized": lambda b: f"9 9\n{grid(b, ' ', '0')}",
    "dated": lambda b: f"2026-01-02\n{grid(b)}",
    "sdk": lambda b: f"[Puzzle]\n{grid(b)}\n[State]\n{grid(SOLUTION)}",
    "ss": lambda b: boxed(b, "|", "-" * 11),
    "ss with crosses": lambda b: boxed(b, "!", "---!---!---", blank="X"),
    "dashes for rules and blanks": lambda b: boxed(b, "|", "---+---+---", blank="-"),
    "bands": lambda b: boxed(b, " ", ""),
    "double spacing": lambda b: "\n\n".join(rows(b)),
    "forum": lambda b: (
        ".-------.-------.-------.\n" + boxed(b, " | ", ":-------+-------+-------:", " ", edge="| ")
    ),
    "box drawing": lambda b: boxed(b, " \u2502 ", "\u2500" * 6 + "\u253c" + "\u2500" * 6, " ", "\u00b7"),
    "drawn": sudoku.draw,
    "ruled cells": lambda b: "\n".join(f"+---+---+\n| {row} |" for row in rows(b, " | ", " ")),
    "labelled": lambda b: (
        "  1 2 3 4 5 6 7 8 9\n" + "\n".join(map(" ".join, zip("ABCDEFGHI", rows(b, " "), strict=True)))
    ),
    "pandas": lambda b: (
        ",0,1,2,3,4,5,6,7,8\n" + "\n".join(f"{n},{floats(row)}" for n, row in enumerate(rows(b, ",", "")))
    ),
    "final commas": lambda b: "\n".join(row + "," for row in rows(b, ",", "0")),
    "qqwing readable": lambda b: (
        boxed(b, " | ", "-------|-------|-------", " ", edge=" ")
        + "\n\nThe solution to the puzzle is unique.\nTime: 14.89 milliseconds\nNumber of Givens: 26"
    ),
    "qqwing one line": lambda b: f"{b}\nThere are 2 solutions to the puzzle.\nDifficulty: Easy",
    "qqwing instructions": lambda b: f"{grid(b)}\n\n1. Round: 1 - Mark given (Row: 1 - Column: 6 - Value: 9)",
    "json": lambda b: json.dumps(numbers(b).tolist()),
    "indented json": lambda b: json.dumps(numbers(b).tolist(), indent=1).replace("0", "null"),
    "flat json": lambda b: json.dumps(numbers(b).ravel().tolist()),
    "json rows": lambda b: json.dumps(rows(b)),
    "python": lambda b: f"board = {[list(row) for row in rows(b)]}",
    "numpy": lambda b: str(numbers(b)),
    "numpy floats": lambda b: repr(numbers(b).astype(np.float32)),
    "word processor": lambda b: grid(b).replace("...", "\u2026").replace("6", "\uff16"),
    "coloured": lambda b: "```\n" + grid(b, " ").replace("6", "\x1b[1m6\x1b[0m") + "\n```",
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_each_layout_is_read_alone_and_among_other_puzzles(form, tmp_path):
    for boards in ([PUZZLE], [GAPPY], [PUZZLE, GAPPY, PUZZLE]):
        assert read_text("sudoku", "\n\n".join(map(form, boards)), tmp_path) == boards


@pytest.mark.parametrize(
    "text",
    [
        f"{grid(PUZZLE)}\n{grid(GAPPY)}",
        f"{grid(PUZZLE, ',', '')}\n,,,,,,,,\n{grid(GAPPY, ',', '')}",
        f"{grid(PUZZLE)}\n=========\n{GAPPY}",
        f"Easy\n{PUZZLE}\n\nHard\n{GAPPY}",
        f"Puzzle 1\n{PUZZLE}\nPuzzle 2\n{GAPPY}",
        f"2\n{PUZZLE} first\n{GAPPY}",
        f"Puzzle,Solution,Givens,\n{PUZZLE},{SOLUTION},25,\n{GAPPY},{SOLUTION},24,\n"
        "2 puzzles generated in 0.1 seconds.",
    ],
    ids=range(7),
)
def test_two_puzzles(text, tmp_path):
    assert read_text("sudoku", text, tmp_path) == [PUZZLE, GAPPY]


@pytest.mark.parametrize("side", [16, 25])
@pytest.mark.parametrize(
    "layout", [str, grid, lambda board: grid(board, " ")], ids=["line", "grid", "spaced"]
)
def test_alphabets(side, layout, tmp_path):
    board = LARGE[side**2]
    for symbols in (STANDARD, "0" + STANDARD, "ABCDEFGHIJKLMNOPQRSTUVWXY"):
        spelled = board.translate(str.maketrans(STANDARD, symbols[:25]))
        for text in (spelled, spelled.lower(), spelled.replace(".", "-")):
            assert read_text("sudoku", layout(text), tmp_path) == [board]
    assert read_text("sudoku", layout(board.replace(".", "0")), tmp_path) == [board]


@pytest.mark.parametrize("cells", LARGE)
def test_numbers_at_every_size(cells, tmp_path):
    board = LARGE[cells].partition(":")[0]
    spaced = "\n".join(" ".join(f"{cell:2}" for cell in row) for row in numbers(board))
    for text in (spaced, json.dumps(numbers(board).tolist()), spaced.replace(" 0", " .")):
        assert read_text("sudoku", text, tmp_path) == [board]


def test_a_board_without_a_zero_follows_its_files_alphabet():
    boards = [LARGE[256].replace("1", "."), LARGE[256]]
    assert (
        read("sudoku", [b.translate(str.maketrans(STANDARD[:16], "0123456789ABCDEF")) for b in boards])
        == boards
    )


def test_symbols_name_any_digits(tmp_path):
    for symbols, spelled in (("0-8", "012345678"), ("wordplays", "WORDPLAYS")):
        text = grid(PUZZLE.translate(str.maketrans("123456789", spelled)))
        assert read_text("sudoku", text, tmp_path, symbols=symbols) == [PUZZLE]
        with pytest.raises(UsageError):
            read_text("sudoku", text, tmp_path)
    with pytest.raises(UsageError, match="symbols cannot be 1-7"):
        read("sudoku", PUZZLE, symbols="1-7")


def test_small_puzzles_are_not_rows_of_a_large_one(tmp_path):
    small = ["1.3..4..2......1"] * 16
    assert read_text("sudoku", "\n".join(small), tmp_path) == small
    assert read_text("sudoku", grid(small[0]), tmp_path) == small[:1]
    either = "1...............\n" * 16
    with pytest.raises(UsageError, match="pass box='2x2' or box='4x4'"):
        read_text("sudoku", either, tmp_path)
    assert read_text("sudoku", either, tmp_path, box="2x2") == either.split()
    assert read_text("sudoku", either, tmp_path, format="lines") == either.split()
    assert read_text("sudoku", either, tmp_path, box="4x4") == ["".join(either.split())]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (rows(PUZZLE)[:8], "line 1 starts a grid of 8 rows of 9 cells"),
        ([*rows(PUZZLE)[:8], "", *rows(PUZZLE), rows(PUZZLE)[0]], "line 1 starts a grid of 8 rows"),
        ([*rows(PUZZLE)[:3], "", *rows(PUZZLE), "", *rows(PUZZLE)[:6]], "line 1 starts a grid of 3 rows"),
        ([*rows(PUZZLE)[:4], "12345678", *rows(PUZZLE)[5:]], "line 5 has 8 cells, and the rows around it 9"),
        ([*rows(PUZZLE)[:4], "a note", *rows(PUZZLE)[4:]], "line 1 starts a grid of 4 rows"),
        ([grid(PUZZLE).replace("7", "o", 1)], "line 1 has 'o' at position 19"),
        ([grid(PUZZLE, ",").replace("7", "17", 1)], "line 3 has 17 at position 1"),
        ([",,,,,,,,", grid("." * 9 + PUZZLE[9:], ",", ""), ",,,,,,,,"], "line 1 may or may not be a row"),
        ([PUZZLE, f"{PUZZLE[:17]} {PUZZLE[18:].replace('9', '.')}", PUZZLE], "line 2 has 80 cells"),
        ([PUZZLE, f"{PUZZLE} {GAPPY}"], "line 2 holds more than one puzzle"),
        (["Z" + PUZZLE[1:], PUZZLE], "line 1 has 'Z'"),
        ([f"{PUZZLE[1:]},easy", f"{PUZZLE},hard"], "line 1 has 80 cells"),
        (["id;puzzle", "1;4,30021E+80"], "line 2 was turned into a number"),
        (["id,puzzle", f"1,{ZEROS[1:]}"], "line 2 has 80 cells"),
    ],
    ids=range(14),
)
def test_ambiguous_input_is_refused(lines, message, tmp_path):
    with pytest.raises(UsageError, match=message):
        read_text("sudoku", "\n".join(lines), tmp_path)
