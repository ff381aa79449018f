"""A solved puzzle of each kind, and the ways in which models write a grid."""

import functools
import json
import string

import gridmill
from gridmill.families.sudoku.boards import SYMBOLS

KINDS = {
    "sudoku": ("sudoku", {}),
    "4x4": ("sudoku", {"box": "2x2"}),
    "3x2": ("sudoku", {"box": "3x2"}),
    "16x16": ("sudoku", {"box": "4x4", "clues": 180}),
    "25x25": ("sudoku", {"box": "5x5", "clues": 500}),
    "tenner": ("tenner", {}),
    "minesweeper": ("minesweeper", {"kind": "static"}),
    "crossword": ("crossword", {"pattern": "monday"}),
    "open crossword": ("crossword", {"pattern": ".../.../..."}),
}


@functools.cache
def case(kind):
    family, options = KINDS[kind]
    (row,) = gridmill.generate(family, n=1, seed=3, **options)
    return family, row["puzzle"], row["solution"]


def rows_of(board):
    cells = board.partition(":")[0]
    side = round(len(cells) ** 0.5)
    return cells.split("/") if "/" in cells else [cells[i : i + side] for i in range(0, len(cells), side)]


def spoiled(puzzle, solution, count=1):
    """The solution with wrong symbols in its first open cells."""
    cells = list(solution)
    for index in [i for i, given in enumerate(puzzle) if given == "."][:count]:
        others = (
            "M." if "." in solution else "12" if cells[index].isdigit() else "DQ" if "/" in puzzle else "12"
        )
        cells[index] = others[-1] if cells[index] != others[-1] else others[0]
    return "".join(cells)


def grid(rows, line="{row}", cell="{}", gap=" ", end="\n"):
    """`cell` formats every other cell, and `line` gets the row and its number and letter."""
    lines = []
    for n, row in enumerate(rows, 1):
        cells = [cell.format(symbol) if (n + x) % 2 else symbol for x, symbol in enumerate(row)]
        lines.append(line.format(row=gap.join(cells), n=n, n0=n - 1, letter=string.ascii_uppercase[n - 1]))
    return end.join(lines)


def written(**style):
    return functools.partial(grid, **style)


def table(header, label):
    def write(rows):
        names = [header.format(n) for n in range(1, len(rows[0]) + 1)]
        top = f"|   | {' | '.join(names)} |\n" + "|:-:" * (len(names) + 1) + "|\n"
        return top + grid(rows, f"| {label} | {{row}} |", gap=" | ")

    return write


def latex(opening, closing, cell="{}", end=" \\\\\n"):
    return lambda rows: opening + grid(rows, cell=cell, gap=" & ", end=end).replace("#", r"\#") + closing


def numbers(rows):
    """Sudoku's letters as 10 and up."""
    is_large = len(rows) > 15
    return [[SYMBOLS.index(cell) + 1 if is_large else cell for cell in row] for row in rows]


FORMS = {
    "rows": "\n".join,
    "slashes": "/".join,
    "one line": "".join,
    "spaced": written(end="\r\n"),
    "lower case": lambda rows: "\n".join(rows).lower(),
    "spaced lower case": lambda rows: grid(rows).lower(),
    "commas": written(gap=", ", end=",\n"),
    "semicolons": written(gap=",", end="; "),
    "json": lambda rows: json.dumps({"grid": [list(row) for row in rows]}),
    "indented json": lambda rows: json.dumps([list(row) for row in rows], indent=2),
    "json rows": json.dumps,
    "json keys": lambda rows: json.dumps({f"row_{n}": list(row) for n, row in enumerate(rows, 1)}),
    "indented keys": lambda rows: json.dumps({f"r{n}": list(row) for n, row in enumerate(rows)}, indent=2),
    "json numbered": lambda rows: json.dumps(dict(enumerate(rows, 1))),
    "json records": lambda rows: json.dumps([{"row": n, "cells": list(r)} for n, r in enumerate(rows, 1)]),
    "escaped": lambda rows: json.dumps({"answer": "\n".join(rows)}),
    "numbers": lambda rows: str(numbers(rows)),
    "tuples": lambda rows: str(tuple(map(tuple, rows))),
    "numpy": lambda rows: "[" + grid(rows, "[{row}]", end="\n ") + "]",
    "table": written(line="| {row} |", gap=" | ", end="\n|---|---|\n"),
    "numbered table": table("{}", "{n}"),
    "bold table": table("**{}**", "**{n}**"),
    "named table": table("C{}", "**R{n}**"),
    "worded table": table("Col {}", "Row {n}"),
    "html": written(line="<tr><td>{row}</td></tr>", gap='</td><td class="cell">', cell="<b>{}</b>"),
    "labelled": written(line="Row {n}: {row}", gap=", "),
    "labelled sentences": written(line="Row {n} is {row}", end=".\n"),
    "bold labels": written(line="- **Row {n}:** {row}"),
    "labels above": written(line="Row {n}:\n{row}", end="\n\n"),
    "labels in one line": written(line="R{n} {row}", gap="", end=", "),
    "assigned": written(line="row{n0} = [{row}]", gap=", "),
    "foreign labels": written(line="Zeile {n}: {row}"),
    "chinese labels": written(line="第{n}行\uff1a{row}"),
    "worded labels": written(line="The next row: {row}"),
    "numbered": written(line="{n}. {row}"),
    "numbered rows": written(line="{n}) {row}", gap=""),
    "numbered from 0": written(line="{n0} | {row}"),
    "lettered": written(line="{letter} | {row}"),
    "row letters": written(line="Row {letter}: {row}"),
    "bold cells": written(cell="**{}**"),
    "bold rows": written(line="**{row}**"),
    "italic cells": written(cell="_{}_"),
    "bracketed cells": written(cell="[{}]"),
    "parenthesised cells": written(cell="({})", gap=", "),
    "quoted rows": written(line="> `{row}`"),
    "latex": latex("", "", end=r" \\ \hline "),
    "array": latex(r"$$\boxed{\begin{array}{|*{3}{c}|ccc|}\hline ", r"\end{array}}$$", r"\mathbf{{{}}}"),
    "matrix": latex(r"\[\left[\begin{matrix}", r"\end{matrix}\right]\]", r"\color{{red}}{{{}}}", r"\\[2pt]"),
    "tabular": latex(r"\begin{tabular}{c|p{1cm}}", r"\end{tabular}", r"\textcolor{{blue}}{{\textbf{{{}}}}}"),
    "boxed cells": latex(r"\begin{pmatrix}", r"\end{pmatrix}", r"\boxed{{\text{{{}}}}}", r"\\"),
}
SETTINGS = [
    "{}",
    "Here is the 9x9 solution for puzzle 7:\n\n```text\n{}\n```\n\n1. It took 3 steps, and you can see why.",
    "So the answer is {}. I hope that helps!",
    "**Answer:** {}",
    "答案是{}。",
    "<think>1 2 3 maybe</think><answer>{}</answer>",
    "All rows, columns and boxes check out, so the grid is:\n\n{}\n\nDone.",
    "I try one cell after another. " * 40 + "\n{}\n" + "That is all there is to say. " * 40,
]
