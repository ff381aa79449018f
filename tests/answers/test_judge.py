"""Which board of a reply is its answer, and what `judge` and `prompt` say."""

import json
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import gridmill
from gridmill import judge, score
from tests.answers.boards import KINDS, case, grid, rows_of, spoiled

CASES = sorted((Path(__file__).parents[1] / "cases" / "answers").glob("*.json"))
REPLIES = {
    "correct": [
        "<think>{wrong}</think>{right}",
        "<think>{wrong}</think> As asked:\n{right}",
        "{wrong}</THINK>\n{right}",
        "{right}<think >{wrong}</think ><think step=2>{wrong}",
        "<thinking>{wrong}</thinking>\n{right}\n<thinking>or\n{wrong}",
        "<think>I need <answer>{wrong}</answer> tags</think>\n{right}",
        "I reason between <think> and </think>.\n{right}",
        "No `<think>` here:\n{right}\nand no `</think>` either.",
        "{right}\nI left out the <think> tag.",
        "<answer>{right}</answer>\nor\n```\n{wrong}\n```",
        "<answer>{wrong}</answer> No: <ANSWER>\n```\n{right}\n```\n</ANSWER>",
        "<answer>{right}</answer> It is in `<answer>` tags, as in `<answer>my nine lines</answer>`.",
        "<answer>{right}</answer><answer></answer> <answer>...</answer> <answer>YOUR GRID HERE</answer>",
        "You asked for <answer></answer> tags.\n{right}",
        "I will use <answer> tags.\n{right}\nThat ends with </answer>.",
        "```\n{wrong}\n```\n<answer>\n{right}",
        "```\n{right}\n```\nAt first I had\n{wrong}",
        "```\n{wrong}\n```\n\\boxed{{{right}}}\n```python\nprint(1 + 2)\n```",
        "\\boxed{{{wrong}}}\n~~~\n{right}\n~~~\nso \\boxed{{42}}",
        "```\n{right}\n```\nThe puzzle was:\n```\n{puzzle}\n```",
        "```\n{puzzle}\n```\nbecomes\n{right}\n\n{puzzle}",
        "```\n{short}\n```\nIn full:\n{right}",
        "{right}\n\nColumns:\n{columns}",
        "```\n{right}\n```\n**Columns:**\n```\n{columns}\n```",
        "{right}\nLet me check the first rows:\n{short}",
        "{wrong}\nThat fails in a column. After checking all columns:\n{right}",
    ],
    "wrong": [
        "{right}\n\n{wrong}",
        "{right}\nChecking the columns shows a slip, so:\n{wrong}",
        "<think>{right}</think>{wrong}",
        "<answer>{right}</answer><answer>{wrong}</answer>",
        "<answer>{right}</answer> No: <answer>{wrong}",
        "<answer>{wrong}</answer>\n{right}",
        "<answer>\n{right}\nor\n{wrong}\n</answer>",
        "```\n{right}\n```\n```\n{wrong}",
        "```\n{wrong}\n```\nor\n{right}",
        "{right}\nor\n{right}\nor\n{wrong}\nfor\n{puzzle}",
    ],
    "incomplete": ["{short}", "{right}\nNo, it is:\n{short}"],
    "no_answer": [
        "",
        "I cannot solve this crossword, or any of the others.",
        "<think>{right}",
        "<Think>{right}</Think> There is no solution.",
        "{right}</think> There is no solution.",
        "<think></think>{right}</think>",
        "<think>I end with `</think>`.\n{right}",
        "<think><answer>{right}</answer></think>",
        "{right}\nSo it is <answer>no solution</answer>.",
        "<answer>{right}</answer><answer>None</answer>",
    ],
}


def parts_of(kind):
    _, puzzle, solution = case(kind)
    rows = rows_of(solution)
    boards = {"right": solution, "wrong": spoiled(puzzle, solution), "puzzle": puzzle}
    return {name: grid(rows_of(board)) for name, board in boards.items()} | {
        "short": grid(rows[:-1]),
        "columns": grid(list(zip(*rows, strict=True)), "{n}. {row}", gap=", "),
    }


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("reason", REPLIES)
def test_the_final_board_is_judged(kind, reason):
    family, puzzle, _ = case(kind)
    judged = {reply: judge(family, puzzle, reply.format(**parts_of(kind))) for reply in REPLIES[reason]}
    expected = (float(reason == "correct"), reason)
    assert [reply for reply, found in judged.items() if (found.score, found.reason) != expected] == []


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_saved_replies(path):
    assert score(**json.loads(path.read_text())) == ("gives-up" not in path.name)


@pytest.mark.parametrize("kind", ["sudoku", "4x4", "3x2", "16x16", "tenner"])
def test_digits_after_a_grid_do_not_displace_it(kind):
    family, puzzle, solution = case(kind)
    rows = rows_of(solution)
    columns, digits = list(zip(*rows, strict=True)), ", ".join(sorted(rows[0]))
    for remark in (
        f"{digits} each appear once in a row.",
        f"Each row has {digits}.",
        grid(columns, "Column {n}: {row}"),
        grid(columns, "- **Col {n}**: {row} (fine)"),
        grid(columns, "C{n}: {row}"),
        grid(columns[:3], "Column {n}: {row}"),
        grid(rows[:2], "Row {n}: {row}"),
        grid([sorted(row) for row in rows], "Row {n}: {row} \N{CHECK MARK}"),
        "Now I verify it from top to bottom:\n" + grid(columns),
    ):
        for gap in ("\n", "\n\n"):
            assert judge(family, puzzle, grid(rows) + gap + remark).board == solution, remark


@pytest.mark.parametrize("line", ["{}", "Sums: {}", "---\n{}", "| **Sum** | {} |"])
def test_tenner_sums_are_no_row(line):
    nines = ("........../..........:" + ",".join("9" * 10), "0123476589/9876523410")
    for puzzle, solution in (case("tenner")[1:], nines):
        sums = line.format(puzzle.partition(":")[2].replace(",", " "))
        assert judge("tenner", puzzle, f"{grid(rows_of(solution))}\n{sums}").board == solution


def test_a_malformed_last_grid_is_not_rescued():
    family, puzzle, solution = case("sudoku")
    right = grid(rows_of(solution))
    for last in (
        right.replace("5", "x"),
        grid([row[:-1] for row in rows_of(solution)]),
        right.translate(str.maketrans("123456789", "234567891")),
    ):
        assert score(family, puzzle, f"{right}\nLet me check again. It is:\n{last}") == 0
    assert score(family, puzzle, f"{right}\nsolves\n{grid(rows_of(puzzle)).replace('.', 'x')}") == 1


def test_a_crossword_s_word_lists_do_not_displace_it():
    for remark in (
        "Across: CAB, TOT\nDown: COT, BET",
        "Words used: cab, tot, cot",
        "Down:\n1. COT\n2. BET",
        "The entries are CAB, TOT, COT and BET.",
        "1A CAB\n3A TOT\n1D COT\n2D BET",
    ):
        assert judge("crossword", ".../.#./...", f"CAB\nO#E\nTOT\n{remark}").board == "CAB/O#E/TOT"


def test_the_judgement_has_the_board():
    puzzle = "1.3..4..2......1"
    assert judge("sudoku", puzzle, "1234 3412 2143 4321") == (1.0, "1234341221434321", "correct")
    assert judge("sudoku", puzzle, "1234 3412 2143 4311") == (0.0, "1234341221434311", "wrong")
    assert judge("sudoku", puzzle, "1234\n3412\n2143\n43_0") == (0.0, "12343412214343..", "incomplete")
    assert judge("sudoku", puzzle, "1234\n341\n2143\n4321") == (0.0, "1234341.21434321", "incomplete")
    assert judge("sudoku", puzzle, "1234341221434321 or 1234 3412 2143 43.1").reason == "incomplete"
    assert judge("sudoku", puzzle, puzzle) == (0.0, puzzle, "incomplete")
    assert judge("sudoku", puzzle, None) == (0.0, None, "no_answer")
    assert judge("minesweeper", "1./..:1", "| 1 |   |\n| * | 1 |") == (1.0, "1./M.", "correct")
    assert judge("minesweeper", "1./../..:1", "1M\n..") == (0.0, "1M/../..", "incomplete")


@pytest.mark.parametrize("kind", ["sudoku", "tenner", "minesweeper"])
def test_each_overwritten_given_costs(kind):
    family, puzzle, solution = case(kind)
    givens = [index for index, cell in enumerate(puzzle.partition(":")[0]) if cell.isdigit()]
    cells, scores = list(solution), [1.0]
    for index in givens:
        cells[index] = "2" if cells[index] == "1" else "1"
        scores.append(score(family, puzzle, "".join(cells), partial=True))
    cells = [*solution[: givens[0]], ".", *solution[givens[0] + 1 :]]
    assert 0 < score(family, puzzle, "".join(cells), partial=True) < 1
    assert scores == sorted(scores, reverse=True)
    assert scores[0] > scores[1] > scores[2] > scores[-1]


def test_the_assistant_s_last_message_is_read():
    family, puzzle, right = case("sudoku")
    wrong = spoiled(puzzle, right)

    def said(content, **fields):
        return {"role": "assistant", "content": content, **fields}

    parts = [{"type": "text", "text": right[:40]}, {"type": "text", "text": right[40:]}]
    for messages, reason in (
        ([said(wrong), said(right), {"role": "user", "content": wrong}], "correct"),
        ([said([*parts, {"type": "reasoning", "text": f" or {wrong}"}])], "correct"),
        ([said(right), said(wrong, reasoning=right)], "wrong"),
        ([said(right), said(None, reasoning_content=right)], "no_answer"),
        ([said([{"type": "thinking", "thinking": right}])], "no_answer"),
        ([{"role": "user", "content": right}], "no_answer"),
        ([], "no_answer"),
    ):
        assert judge(family, puzzle, messages).reason == reason
        reward = gridmill.compute_score("gridmill/sudoku", messages, right, {"puzzle": puzzle})
        assert reward == (reason == "correct")


@pytest.mark.parametrize("kind", ["3x2", "tenner", "minesweeper", "crossword"])
def test_the_prompt_is_that_of_the_export(kind, tmp_path):
    family, options = KINDS[kind]
    gridmill.export(gridmill.generate(family, n=1, seed=3, **options), tmp_path / "d.parquet", format="verl")
    (row,) = pq.read_table(tmp_path / "d.parquet").to_pylist()
    puzzle, words = row["extra_info"]["puzzle"], row["extra_info"]["words"].split() or None
    assert gridmill.prompt(family, puzzle, words=words) == row["prompt"][0]["content"]


def test_prompts_that_no_export_has():
    assert "Every mine touches a number." in gridmill.prompt("minesweeper", "1./..")
    bank = gridmill.prompt("crossword", ".../.#./...").partition("Word bank: ")[2].partition("\n")[0]
    assert len(set(bank.split(", "))) == 4
    with pytest.raises(gridmill.UsageError, match="no fill"):
        gridmill.prompt("crossword", ".../.#./...", words=["cab", "tot"])
