import itertools
import random

import pytest

import gridmill
from gridmill import score
from gridmill.base.columns import from_strings
from gridmill.families import family_named
from tests.answers.boards import FORMS, KINDS, SETTINGS, case, rows_of, spoiled
from tests.support import PUZZLE


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("form", FORMS)
def test_an_answer_is_found_in_any_form(kind, form):
    family, puzzle, solution = case(kind)
    for setting in SETTINGS:
        assert score(family, puzzle, setting.format(FORMS[form](rows_of(solution)))) == 1, setting
        assert score(family, puzzle, setting.format(FORMS[form](rows_of(spoiled(puzzle, solution))))) == 0


@pytest.mark.parametrize("kind", KINDS)
def test_only_the_last_board_counts_but_not_the_puzzle(kind):
    family, puzzle, solution = case(kind)
    right, wrong, echo = (
        "\n".join(rows_of(board)) for board in (solution, spoiled(puzzle, solution), puzzle)
    )
    assert score(family, puzzle, f"{echo}\n\n{wrong}\n\n{right}\nwhich solves\n{echo}") == 1
    assert score(family, puzzle, f"{right}\nno, wait:\n{wrong}") == 0
    assert score(family, puzzle, f"{right}\n<answer>I give up</answer>") == 0
    assert score(family, puzzle, echo, partial=True) == score(family, puzzle, None, partial=True) == 0
    drawn = family_named(family).draw_row({"solution": solution})
    assert score(family, puzzle, drawn or family_named(family).draw(solution, puzzle)) == 1


def test_numbers_and_labels():
    _, puzzle, solution = case("16x16")
    assert score("sudoku", puzzle, str([[int(cell, 17) for cell in row] for row in rows_of(solution)])) == 1
    _, puzzle, solution = case("sudoku")
    rows = [" ".join(row) for row in rows_of(solution)]
    assert score("sudoku", puzzle, "\n".join(f"{n}. {row}" for n, row in enumerate(rows, 1))) == 1
    assert (
        score("sudoku", puzzle, "  1 2 3 4 5 6 7 8 9\n" + "\n".join(f"{n} | {r}" for n, r in enumerate(rows)))
        == 1
    )
    for malformed in (f"7{solution}", f"{solution}7", solution[1:], "\n".join(f"7 {row}" for row in rows)):
        assert score("sudoku", puzzle, malformed) == 0


def test_any_valid_solution_scores_1_and_nothing_else_does():
    grids = [row["solution"] for row in gridmill.enumerate("sudoku", "." * 16)]
    assert [score("sudoku", "12" + "." * 14, grid) for grid in grids] == [grid[:2] == "12" for grid in grids]
    assert score("sudoku", "." * 16, "1234 2341 3412 4123") == 0  # a Latin square
    assert [score("minesweeper", "1./..:1", text) for text in ("1M/..", "1 1\n* 1", "1M/M.", "2M/..")] == [
        1,
        1,
        0,
        0,
    ]
    assert score("minesweeper", "1../...:2", "1M./...") == 0


@pytest.mark.parametrize("kind", ["sudoku", "tenner", "minesweeper"])
def test_partial_credit_starts_at_the_best_constant_guess(kind):
    family, puzzle, solution = case(kind)
    wanted = [cell for given, cell in zip(puzzle, solution, strict=False) if given == "."]
    c = max(map(wanted.count, wanted)) / len(wanted)
    a = 1 - 3 / len(wanted)
    assert score(family, puzzle, spoiled(puzzle, solution, 3), partial=True) == pytest.approx(
        (a - c) / (1 - c)
    )
    for symbol in set(wanted):
        assert score(family, puzzle, puzzle.replace(".", symbol), partial=True) == 0


def test_a_crossword_is_filled_from_its_bank(tmp_path):
    bank = ["cab", "tot", "cot", "bet"]
    (tmp_path / "bank.txt").write_text("\n".join(bank))
    for words in (
        bank,
        set(bank),
        tmp_path / "bank.txt",
        gridmill.crossword.word_list(tmp_path / "bank.txt"),
    ):
        assert score("crossword", ".../.#./...", "CAB/O#E/TOT", words=words) == 1
        assert score("crossword", ".../.#./...", "CAB/A#E/TOT", words=words) == 0
    assert score("crossword", ".../.#./...", "CAB/O#E/TOT", words=bank[1:]) == 0
    assert score("crossword", ".../.#./...", "TOT/O#O/TOT", words=bank) == 0
    assert score("crossword", ".A./.#./...", "CAB/O#E/TO.", words=bank, partial=True) == pytest.approx(4 / 5)
    assert score("crossword", ".../.#./...", "CAB/O#E/TO.", words=["cab", "to"], partial=True) == 0


@pytest.mark.parametrize("kind", ["sudoku", "minesweeper", "crossword"])
def test_junk_scores_0_and_does_not_hide_an_answer(kind, tmp_path):
    family, puzzle, solution = case(kind)
    noise = random.Random(0).randbytes(20_000).decode("utf-16", "surrogatepass")
    floods = [unit * 5000 for unit in ("<answer>", "<think></think>", "\\boxed{", "```", "(1, 1", "Row 1: ")]
    for junk in (
        *floods,
        noise,
        "[" * 10**5,
        "1" * 10**5 + "x",
        "a/" * 10**4,
        f"open({str(tmp_path / 'x')!r}, 'w')",
    ):
        assert score(family, puzzle, junk) == 0
        assert score(family, puzzle, f"{junk} so:\n{solution}") == 1
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("kind", ["sudoku", "minesweeper", "crossword"])
@pytest.mark.parametrize(
    "unit",
    [".", "A", "1 ", "1\n", "a1 a ", "<think>", "<answer>1 ", "\\boxed{{", "\\begin{array}{", "r1c1 mine "],
)
def test_a_megabyte_of_one_thing_earns_nothing(kind, unit):
    """A stage that took quadratic time would not finish."""
    family, puzzle, _ = case(kind)
    assert score(family, puzzle, unit * (2**20 // len(unit))) == 0


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (("sudoko", PUZZLE, ""), {}, "did you mean sudoku"),
        (("sudoku", PUZZLE[1:], ""), {}, "the puzzle has 80 cells"),
        (("sudoku", PUZZLE, [1]), {}, "must be text"),
        (("sudoku", PUZZLE, ""), {"words": ["a"]}, "has no words"),
        (("crossword", "../..", ""), {"words": []}, "no entry"),
    ],
)
def test_bad_arguments_are_an_error(arguments, options, message):
    with pytest.raises(gridmill.UsageError, match=message):
        score(*arguments, **options)


@pytest.mark.parametrize("kind", ["sudoku", "3x2", "tenner"])
@pytest.mark.parametrize("form", ["{} {}", "{}: {}", "| {} | {} |"])
def test_rows_of_digits_may_be_labelled_with_letters(kind, form):
    family, puzzle, solution = case(kind)
    for board, reward in ((solution, 1.0), (spoiled(puzzle, solution), 0.0)):
        answer = "\n".join(map(form.format, "ABCDEFGHI", map(" ".join, rows_of(board))))
        assert score(family, puzzle, answer) == reward


@pytest.mark.parametrize(
    ("family", "puzzle", "symbols"),
    [
        ("sudoku", "1234341221......", "1234"),
        ("sudoku", "6132454265133541262654311326..5413..:3x2", "2456"),
        ("tenner", "0123476.../9876523..0:9,9,9,9,9,9,9,9,9,9", "14589"),
        ("minesweeper", "1.../..2./M...:3", "M."),
        ("minesweeper", "1.../..../...M", "M."),
        ("crossword", "CA./O#./.OT", "BET#"),
    ],
)
def test_the_check_of_one_board_agrees_with_that_of_many(family, puzzle, symbols):
    chosen, cells = family_named(family), puzzle.partition(":")[0]
    options = chosen.options.pick({})
    fills = itertools.product(symbols, repeat=cells.count("."))
    boards = [cells.replace(".", "{}").format(*fill) for fill in fills]
    faults = chosen.check(options, from_strings([puzzle] * len(boards)), from_strings(boards))
    wrong = {int(index) for _, indices in faults for index in indices}
    assert 0 < len(wrong) < len(boards)
    assert wrong == {at for at, board in enumerate(boards) if not chosen.obeys_rules(options, puzzle, board)}


@pytest.mark.parametrize("kind", KINDS)
def test_the_two_checks_agree_on_damaged_solutions(kind):
    family, puzzle, solution = case(kind)
    chosen, draw = family_named(family), random.Random(0)
    options = chosen.options.pick({})
    open_cells = [index for index, cell in enumerate(puzzle) if cell == "."]
    symbols = sorted({solution[index] for index in open_cells})
    boards = [solution]
    for _ in range(200):
        first, second = draw.sample(open_cells, 2)
        changed, swapped = list(solution), list(solution)
        changed[first] = draw.choice(symbols)
        swapped[first], swapped[second] = solution[second], solution[first]
        boards += ["".join(changed), "".join(swapped)]
    faults = chosen.check(options, from_strings([puzzle] * len(boards)), from_strings(boards))
    wrong = {int(index) for _, indices in faults for index in indices}
    assert 0 < len(wrong) < len(boards)
    assert wrong == {at for at, board in enumerate(boards) if not chosen.obeys_rules(options, puzzle, board)}
