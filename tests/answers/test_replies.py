"""Replies as reasoning models write them. RIGHT, WRONG and the like stand for the grids of `GRIDS`."""

import re

import pytest

import gridmill

SUDOKU = "..1..97...4.8...2...6.....55............5.3.4...3.4.82....1...712.......3...8..59"
SOLVED = "251649738943875621876231495534128976682957314719364582498513267125796843367482159"
SMALL = "4.2....12......."
TENNER = "..37..58../50.2...463/.46......./.8.3....../1...9..5..:16,15,27,20,32,19,16,31,19,30"
TENNER_ROWS = ["2137465809", "5092871463", "1460935827", "7893201645", "1208934576"]
MINES = "....10000/111110000/000000000/001110000/233.10011/...21001./.4210012./.200001../.200001..:10"
LAYOUT = "M..M10000/111110000/000000000/001110000/233M10011/MMM21001M/.4210012./M200001M./M200001.."
MINE_ROWS = LAYOUT.split("/")
MINE_CELLS = [(y, x) for y, row in enumerate(MINE_ROWS, 1) for x, cell in enumerate(row, 1) if cell == "M"]
CROSSWORD = "#..../#..../...../....#/....#"
ACROSS = ["#GAGS", "#RIOT", "JELLY", "ABED#", "REDS#"]
WORDS = ["gags", "riot", "jelly", "abed", "reds", "grebe", "ailed", "golds", "sty", "jar"]


def cut(cells):
    return [cells[start : start + 9] for start in range(0, 81, 9)]


def lines(rows, line="{row}", gap=" ", end="\n"):
    return end.join(line.format(row=gap.join(row), n=n, bare="".join(row)) for n, row in enumerate(rows, 1))


def boxed(rows):
    bands = [lines(rows[top : top + 3], "| {row} |") for top in (0, 3, 6)]
    rule = "+-------+-------+-------+"
    return re.sub(r"(\w \w \w) (?=\w)", r"\1 | ", f"\n{rule}\n".join(["", *bands, ""]))


def listed(pattern, gap=", ", base=1, cells=MINE_CELLS):
    return gap.join(pattern.format(y - 1 + base, x - 1 + base) for y, x in cells)


ROWS = cut(SOLVED)
COLUMNS = [SOLVED[x::9] for x in range(9)]
BOXES = ["".join(row[x : x + 3] for row in ROWS[y : y + 3]) for y in (0, 3, 6) for x in (0, 3, 6)]
GRIDS = {
    "RIGHT": lines(ROWS),
    "WRONG": lines(cut("52" + SOLVED[2:])),
    "PUZZLE": lines(cut(SUDOKU)),
    "DRAFT": lines(cut(SOLVED[:40] + SUDOKU[40:])),
    "TENNER": lines(TENNER_ROWS),
    "MINES": lines(MINE_ROWS),
    "HIDDEN": lines(MINES.partition(":")[0].split("/")),
    "FILL": lines(ACROSS),
}
TRANSPOSED_TENNER = ["".join(column) for column in zip(*TENNER_ROWS, strict=True)]
LATEX = lines(ROWS, gap=" & ", end=" \\\\\n")

REASONING = (
    "Look at row 3: the 2 at r3c4 touches a mine, so 5, 8 and 9 are left. Let me go on.\n" * 100 + "\n"
)

RIGHT_SUDOKUS = [
    "<think>Try\nWRONG\nNo.</think>\nRIGHT",
    "Try\nWRONG\nNo.\n</think>\n\nRIGHT",
    "<think>I must put it in <answer> tags.</think>\n<answer>\nRIGHT\n</answer>",
    "<think>a</think>\nRIGHT\n<think>Or was it\nWRONG",
    "<answer>\nWRONG\n</answer>\nWait, row 1 clashes.\n<answer>\nRIGHT\n</answer>",
    "I will use <answer></answer> tags.\n\nRIGHT",
    "The format is <answer>...</answer>, so:\n```\nRIGHT\n```",
    "You asked for <answer> tags, so here:\n<answer>\nRIGHT\n</answer>",
    "<answer>\nRIGHT\n</answer>\nI put it in `<answer>` and `</answer>`.",
    "<answer>\nRIGHT\n</answer>\nAn earlier try was\n```\nWRONG\n```",
    "<answer>\nRIGHT",
    "<answer>\n```\nRIGHT\n```\n</answer>",
    "<answer>\nWRONG\n\nCorrection:\n\nRIGHT\n</answer>",
    "RIGHT\n\nI was to wrap this in <answer> and </answer>.",
    "```\nWRONG\n```\nOops. Corrected:\n```\nRIGHT\n```",
    "```\nRIGHT\n```\nMy first attempt, for comparison:\nWRONG",
    "```\nRIGHT\n```\nTo check:\n```python\nassert sorted(row) == [1, 2, 3, 4, 5, 6, 7, 8, 9]\n```",
    "```\nPUZZLE\n```\nThe solution:\n\nRIGHT",
    "```\nRIGHT\n```\nThe puzzle was:\n```\nPUZZLE\n```",
    "RIGHT\n\nCompare the original:\n\nPUZZLE",
    "Puzzle:\nPUZZLE\nSolution:\nRIGHT",
    "PUZZLE\n\nRIGHT",
    "WRONG\n\nRIGHT",
    "So far:\n```\nDRAFT\n```\nAnd at last:\nRIGHT",
    "```text\nRIGHT",
    "~~~\nRIGHT\n~~~",
    "RIGHT\n1, 2, 3, 4, 5, 6, 7, 8, 9 each appear once per row.",
    "RIGHT\n\nEach row has 1 2 3 4 5 6 7 8 9.",
    "Each row needs 1, 2, 3, 4, 5, 6, 7, 8, 9.\nRIGHT",
    "Each row needs these digits: 1, 2, 3, 4, 5, 6, 7, 8, 9\n\nRIGHT",
    "RIGHT\n\nRow 1 sums to 2+5+1+6+4+9+7+3+8 = 45.",
    "RIGHT\n\nCheck row 1: 2 5 1 6 4 9 7 3 8 ✓\nCheck column 1: 2 9 8 5 6 7 4 1 3 ✓",
    "RIGHT\n\nRow 1: 2 5 1 6 4 9 7 3 8\nRow 2: 9 4 3 8 7 5 6 2 1\n...and so on.",
    "RIGHT\n\n" + lines(COLUMNS, "Column {n}: {row}"),
    "RIGHT\n\n" + lines(COLUMNS, "- **Col {n}**: {row} ✓", ", "),
    "RIGHT\n\n" + lines(COLUMNS, "C{n}: {row} (valid)", ","),
    "RIGHT\n\n" + lines(BOXES, "Box {n}: {row}"),
    "RIGHT\n\n### Verify the columns\n\n" + lines(COLUMNS),
    "RIGHT\n\nThe 3x3 boxes are:\n" + lines(BOXES, "{n}. {row}", ", "),
    "RIGHT\n\nLet me double-check:\n" + lines(COLUMNS, "{n}. {row}"),
    "RIGHT\n\nRows:\n" + lines(ROWS, "{n}. {row} ✓") + "\nColumns:\n" + lines(COLUMNS, "{n}. {row} ✓"),
    "```\nRIGHT\n```\nColumns:\n```\n" + lines(COLUMNS) + "\n```",
    "RIGHT\n\nTop-left box:\n2 5 1\n9 4 3\n8 7 6",
    "RIGHT\n\nSorted, the rows are:\n" + lines(["123456789"] * 9, "Row {n} has {row}, fine"),
    "RIGHT\n\nTransposed:\n" + lines(COLUMNS),
    lines(ROWS, "**Row {n}**: {row} (all digits; sum = 45)"),
    lines(ROWS, "<tr>\n<td>{row}</td>\n</tr>", "</td>\n  <td>"),
    lines(ROWS, "[\r\n{row}\r\n],", ",\r\n", "\r\n"),
    lines(ROWS, gap="&nbsp;"),
    LATEX.replace("5", "\\color[HTML]{FF0000}5"),
    "After checking all rows, columns and boxes:\n\nRIGHT",
    "WRONG\n\nFixing the first two columns:\n\nRIGHT",
    "WRONG\n\nFinal grid (9 rows, 9 columns):\nRIGHT",
    "WRONG\n\nVerified solution:\nRIGHT",
    boxed(ROWS),
    boxed(ROWS).replace("|", "│").replace("-", "─").replace("+", "┼"),
    "    1 2 3 4 5 6 7 8 9\n" + lines(ROWS, "{n} | {row}"),
    "  1 2 3 4 5 6 7 8 9\n" + lines(ROWS, "{n} {row}"),
    "1 2 3 4 5 6 7 8 9\n-----------------\nRIGHT",
    lines(ROWS, "Row {n}: {row} (sum 45)"),
    lines(ROWS, "{row}  <- row {n}"),
    lines(ROWS, "{row}   (row {n})"),
    lines(ROWS, "    [{row}],  # row {n}", ", "),
    lines(ROWS, "* Row #{n} - {row}"),
    lines(ROWS, "Row {n} → {bare}"),
    lines(ROWS, "Строка {n}: {row}"),
    lines(ROWS, "{n}. Row {n}: {row}"),
    lines(ROWS, "[{n}] {row}"),
    lines(ROWS, "- {row}"),
    lines(ROWS, gap="\t"),
    lines(ROWS, gap="-"),
    lines(ROWS, end="<br>"),
    lines(ROWS, end="\n\n"),
    lines(ROWS, gap="\u00a0"),
    lines([[row[:3], row[3:6], row[6:]] for row in ROWS]),
    f"grid = np.array([{lines(ROWS, '[{row}]', ', ', ', ')}])",
    f"The answer is $\\boxed{{{SOLVED}}}$.",
    f"\\boxed{{{SOLVED}}}\n\nI first had\nWRONG",
    f"As one string of 81 digits: {SOLVED}",
    " ".join(SOLVED),
    f"\\[\\boxed{{\\begin{{array}}{{|c|c|c|c|c|c|c|c|c|}}\n\\hline\n{LATEX}\\\\\n\\hline\n\\end{{array}}}}\\]",
    f"$$\\begin{{bmatrix}}\n{LATEX}\n\\end{{bmatrix}}$$\n\\boxed{{\\text{{Solved}}}}",
    "\\begin{aligned}" + lines(ROWS, "&\\text{{Row {n}: }} {row}", "\\;", "\\\\") + "\\end{aligned}",
    "\\boxed{" + lines(ROWS, gap="\\ ", end=" \\\\ ") + "}",
    LATEX.replace("5", "{\\color{blue}5}")
    .replace("7", "\\underline{7}")
    .replace("\\\\", "\\\\ \\cline{1-9}"),
    GRIDS["RIGHT"].replace("5", "5*").replace("7", "<u>7</u>"),
]
WRONG_SUDOKUS = [
    "<think>\nRIGHT\n</think>\nThere is no solution.",
    "<think>\nRIGHT",
    "RIGHT\n</think>\nI give up.",
    "<think>\n<answer>\nRIGHT\n</answer>\n</think>\nSorry.",
    "<think>a</think>\nRIGHT\n</think>\nWRONG",
    "<think>\n```\nRIGHT\n```\n</think>\nWRONG",
    "RIGHT\n<answer>No solution</answer>",
    "RIGHT\n<answer>\nWRONG\n</answer>",
    "<answer>\nWRONG\n</answer>\n```\nRIGHT\n```",
    "<answer>\nRIGHT\n</answer>\nNo, wait.\n<answer>\nWRONG\n</answer>",
    "RIGHT\n\nHmm, that is off. Rather:\n\nWRONG",
    "RIGHT\nWRONG",
    "RIGHT\n\nAfter checking the columns, I corrected it:\nWRONG",
    "RIGHT\n\nFinal answer, with all columns checked:\nWRONG",
    "RIGHT\n\nThat fails. I can only be sure of:\nDRAFT",
    "```\nWRONG\n```\nOr perhaps\nRIGHT",
    "```\nRIGHT\n```\nActually:\n```\nWRONG\n```",
    f"RIGHT\n\\boxed{{52{SOLVED[2:]}}}",
    "WRONG\n\nRow 1: 2 5 1 6 4 9 7 3 8",
    "PUZZLE",
    "DRAFT\nI ran out of time.",
    lines(ROWS[:8]),
    lines([*ROWS[:8], ROWS[8] + "1"]),
    lines(COLUMNS),
    "There are 81 cells, 24 givens and 6670903752021072936960 grids.",
]
OTHERS = [
    ("sudoku", SMALL, 1, "4 1 2 3\n3 2 4 1\n2 3 1 4\n1 4 3 2\n\n1, 2, 3, 4 are in every row."),
    ("sudoku", SMALL, 1, "In 2024 I saw this one.\n4123\n3241\n2314\n1432\nIt took 1000 steps."),
    ("sudoku", SMALL, 1, "The rows are 4123, 3241, 2314 and 1432."),
    ("sudoku", SMALL, 1, "4 1 | 2 3\n3 2 | 4 1\n----+----\n2 3 | 1 4\n1 4 | 3 2\n...."),
    ("sudoku", SMALL, 0, "4123 3241 2314 1432 or 4123 3241 2314 1423"),
    ("tenner", TENNER, 1, "TENNER\n16 15 27 20 32 19 16 31 19 30"),
    ("tenner", TENNER, 1, "```\nTENNER\n```\nColumn sums: 16, 15, 27, 20, 32, 19, 16, 31, 19, 30"),
    ("tenner", TENNER, 1, "TENNER\n\n" + lines(TRANSPOSED_TENNER, "Column {n}: {row} = ok", " + ")),
    ("tenner", TENNER, 1, "TENNER\n\nEvery row has 0, 1, 2, 3, 4, 5, 6, 7, 8, 9."),
    ("tenner", TENNER, 1, "TENNER\n0 1 2 3 4 5 6 7 8 9 appear once in each row."),
    ("tenner", TENNER, 1, "/".join(TENNER_ROWS) + ":16,15,27,20,32,19,16,31,19,30"),
    (
        "tenner",
        TENNER,
        1,
        lines(TENNER_ROWS, "| R{n} | {row} |", " | ") + "\n| Sum | 16 | 15 | 27 | 20 | 32 |",
    ),
    ("tenner", TENNER, 1, "   0 1 2 3 4 5 6 7 8 9\n" + lines(TENNER_ROWS, "{n}: {row}")),
    ("tenner", TENNER, 0, "<think>\nTENNER\n</think>The sums cannot be met."),
    ("tenner", TENNER, 0, "TENNER\n\nOr:\n" + lines(TENNER_ROWS[::-1])),
    ("minesweeper", MINES, 1, "```\nHIDDEN\n```\nSo:\n```\nMINES\n```\nThat is 10 mines."),
    ("minesweeper", MINES, 1, "MINES\n\nThe board was\nHIDDEN"),
    ("minesweeper", MINES, 1, GRIDS["MINES"].replace("M", "*")),
    ("minesweeper", MINES, 1, GRIDS["MINES"].replace("M", "**M**")),
    ("minesweeper", MINES, 1, GRIDS["MINES"].replace("M", "💣")),
    ("minesweeper", MINES, 1, GRIDS["MINES"].replace("M", "F").replace(".", "S")),
    ("minesweeper", MINES, 1, lines(MINE_ROWS, gap="").replace("M", "*")),
    (
        "minesweeper",
        MINES,
        1,
        "```\nMINES\n```\nThe 4 at (7, 2) touches mines at (6, 1), (6, 2), (6, 3), (8, 1).",
    ),
    ("minesweeper", MINES, 1, "MINES\nThe 4 at (7, 2) touches mines at (6, 1), (6, 2), (6, 3), (8, 1)."),
    ("minesweeper", MINES, 1, "MINES\n\nSafe cells: (1, 2), (1, 3), (7, 1)"),
    ("minesweeper", MINES, 1, "MINES\n\nNote that (1, 1) is a mine because of the 1 below it."),
    ("minesweeper", MINES, 1, "The mines are at " + listed("({}, {})") + "."),
    ("minesweeper", MINES, 1, "Mines (row, column), 0-indexed: " + listed("({},{})", base=0)),
    ("minesweeper", MINES, 1, "Mines:\n" + listed("- Row {}, Column {}", "\n")),
    ("minesweeper", MINES, 1, "Mines:\n" + lines(listed("r{}c{}").split(", "), "{n}. **{bare}**")),
    ("minesweeper", MINES, 1, "<answer>" + listed("R{}C{}", " ") + "</answer>"),
    ("minesweeper", MINES, 1, '```json\n{"mines": [' + listed("[{}, {}]") + "]}\n```"),
    ("minesweeper", MINES, 1, "[" + listed('{{"row": {}, "col": {}}}') + "]"),
    ("minesweeper", MINES, 1, "\\boxed{\\{" + listed("({},{})", ",\\ ") + "\\}}"),
    ("minesweeper", MINES, 1, "Mines: " + listed("({}, {})") + "\nSafe: (1, 2), (1, 3)"),
    ("minesweeper", MINES, 1, "HIDDEN\n\nMines: " + listed("({}, {})")),
    ("minesweeper", MINES, 1, "(1, 2) is safe, so (1, 1) is a mine.\n\nAnswer: " + listed("({}, {})")),
    ("minesweeper", MINES, 0, "Mines: " + listed("({}, {})", cells=MINE_CELLS[1:])),
    ("minesweeper", MINES, 0, "Mines: " + listed("({}, {})") + ", (1, 2)"),
    ("minesweeper", MINES, 0, "Mines: " + listed("({}, {})") + ", (12, 2)"),
    ("minesweeper", MINES, 1, "Mines: " + listed("({}, {})") + ", and the rest are safe."),
    ("minesweeper", MINES, 1, "Mines:\n" + listed("- ({}, {}) (forced)", "\n")),
    ("minesweeper", MINES, 0, "Safe cells: " + listed("({}, {})")),
    ("minesweeper", MINES, 0, "MINES\n\nNo. Final answer: (1, 1), (1, 2)"),
    ("minesweeper", MINES, 0, "<think>Mines: " + listed("({}, {})") + "</think>It needs a guess."),
    ("minesweeper", MINES, 0, GRIDS["HIDDEN"].replace(".", "M")),
    ("crossword", CROSSWORD, 1, "```\nFILL\n```\nAcross: GAGS, RIOT, JELLY, ABED, REDS"),
    ("crossword", CROSSWORD, 1, "FILL\n\nDown:\nGREBE\nAILED\nGOLDS\nSTY\nJAR"),
    ("crossword", CROSSWORD, 1, "FILL\n\nThese words match their slots.\nEvery entry works."),
    ("crossword", CROSSWORD, 1, "FILL\n\nWords\nGREBE\nAILED\nGOLDS\nJELLY"),
    ("crossword", CROSSWORD, 1, "Final\n\nFILL\n\nEnjoy"),
    ("crossword", CROSSWORD, 1, "### Grid\nFILL\n# Done"),
    ("crossword", CROSSWORD, 1, "\n".join(ACROSS).replace("#", "■")),
    ("crossword", CROSSWORD, 1, "\n".join(ACROSS).lower()),
    ("crossword", CROSSWORD, 1, lines(ACROSS, "Row {n}: {row} (fits)")),
    ("crossword", CROSSWORD, 1, lines(ACROSS, "| {row} |", " | ", "\n|---|---|---|---|---|\n")),
    ("crossword", CROSSWORD, 1, "  A B C D E\n" + lines(ACROSS, "{n} {row}")),
    ("crossword", CROSSWORD, 1, lines(ACROSS, gap=" & ", end=r" \\ ").replace("#", r"\blacksquare")),
    ("crossword", CROSSWORD, 1, "FILL\n\nThe pattern:\n" + lines(CROSSWORD.split("/"))),
    ("crossword", CROSSWORD, 1, "FILL\n\nThe entries are JELLY, GREBE, AILED and GOLDS."),
    ("crossword", CROSSWORD, 1, "FILL\n\n- jelly\n- grebe\n- ailed\n- golds"),
    ("crossword", CROSSWORD, 0, "FILL\n\nBetter:\n" + lines(["#BAGS", *ACROSS[1:]])),
    ("crossword", CROSSWORD, 0, "<think>\nFILL\n</think>\nThese words never match their slots."),
]
REPLIES = [
    *(("sudoku", SUDOKU, 1, reply) for reply in RIGHT_SUDOKUS),
    *(("sudoku", SUDOKU, 0, reply) for reply in WRONG_SUDOKUS),
    *OTHERS,
]


@pytest.mark.parametrize(("family", "puzzle", "reward", "reply"), REPLIES, ids=range(len(REPLIES)))
def test_reward(family, puzzle, reward, reply):
    text = re.sub("|".join(GRIDS), lambda name: GRIDS[name[0]], reply)
    words = WORDS if family == "crossword" else None
    assert gridmill.score(family, puzzle, text, words=words) == reward
    assert gridmill.score(family, puzzle, REASONING + text, words=words) == reward
