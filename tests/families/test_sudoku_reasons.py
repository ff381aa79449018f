"""Each step's reason proves the step by itself, in data and in words, and a spoiled reason does not."""

import copy
from collections import Counter

import pytest

import gridmill
from gridmill import sudoku
from gridmill.families.sudoku import FAMILY
from gridmill.families.sudoku.grades import TECHNIQUES
from gridmill.families.sudoku.reasons import trial
from gridmill.puzzle.reasons import reasons_column
from gridmill_kernels.core.arena import Arena
from tests.reference.sudoku_reasons import (
    Board,
    Check,
    UnjustifiedError,
    check_solution,
    check_text,
    moves_of,
)
from tests.support import PUZZLE, known

# Arto Inkala's of 2012, which needs a trial.
BEYOND = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."
PUZZLES = [
    *(
        case["puzzle"]
        for name in ("ratings", "rare-techniques", "rare-reasons")
        for case in known(f"sudoku/{name}.tsv")
    ),
    BEYOND,
]
ALL_TECHNIQUES = [name for name in TECHNIQUES if name != "none"]
SAMPLES = 4  # of each technique


def explain(puzzle):
    return reasons_column([FAMILY.explain(puzzle, None, Arena(16 << 20))]).to_pylist()[0]


def conclusions(steps):
    moves = ("placements", "eliminations")
    return [(s["technique"], *([(m["cell"], m["digit"]) for m in s[name]] for name in moves)) for s in steps]


def assert_explained(puzzle, reasons, steps):
    assert conclusions(reasons) == conclusions(steps)
    assert check_solution(puzzle, reasons) == next(sudoku.solutions(puzzle))


@pytest.fixture(scope="module")
def explained():
    return {puzzle: explain(puzzle) for puzzle in PUZZLES}


@pytest.fixture(scope="module")
def samples(explained):
    """For each technique, a few reasons with the boards before them."""
    found = {technique: [] for technique in ALL_TECHNIQUES}
    for puzzle, reasons in explained.items():
        board = Board(puzzle)
        for reason in reasons:
            if len(found[reason["technique"]]) < (1 if reason["technique"] == "trial" else SAMPLES):
                found[reason["technique"]].append((copy.deepcopy(board), reason))
            board.take(reason)
    return found


def test_each_step_has_a_reason_that_proves_it(explained):
    for row in gridmill.rate("sudoku", PUZZLES, trace=True):
        assert_explained(row["puzzle"], explained[row["puzzle"]], row["steps"])
    reasons = [reason for solution in explained.values() for reason in solution]
    assert {reason["technique"] for reason in reasons} == set(ALL_TECHNIQUES)
    assert not any(reason["is_abridged"] for reason in reasons)


@pytest.mark.parametrize("technique", ["unique_rectangle", "bug"])
def test_the_cases_have_each_type_of_uniqueness_pattern(technique, explained):
    texts = " ".join(
        r["text"] for reasons in explained.values() for r in reasons if r["technique"] == technique
    )
    types = ["which means that", "any cell that sees", "that uses up", "so the other has it"]
    assert all(words in texts for words in types + ["so they must fill"] * (technique != "bug"))


@pytest.mark.parametrize(
    ("box", "n"), [("2x2", 5), ("3x2", 20), ("2x4", 10), ("5x2", 3), ("3x4", 2), ("4x4", 1)]
)
def test_every_shape_is_explained(box, n):
    for row in gridmill.generate("sudoku", n=n, box=box, seed=1, trace=True):
        assert_explained(row["puzzle"], explain(row["puzzle"]), row["steps"])


def spoiled(reason, side):
    """Yields the kind of each mistake, and the reason with that mistake."""

    def replaced(name, index, *values, within=reason):
        return within | {name: [*within[name][:index], *values, *within[name][index + 1 :]]}

    def next_house(name):
        kind, number = name.split()
        return f"{kind} {int(number) % side + 1}"

    def next_digit(move):
        return move | {"digit": move["digit"] % side + 1}

    for index, house in enumerate(reason["rules"]):
        yield "house", replaced("rules", index, next_house(house))
    for index in range(len(reason["cells"])):
        yield "cell", replaced("cells", index)
    for index in range(len(reason["digits"])):
        yield "digit", replaced("digits", index, min(set(range(1, side + 2)) - set(reason["digits"])))
    for index, move in enumerate(reason["placements"]):
        yield "conclusion", replaced("placements", index, next_digit(move))
    links = reason["links"]
    for index, link in enumerate(links):
        # A long trial may rule a candidate out twice, but it needs the last link before each contradiction.
        is_last = "contradiction" in {other["kind"] for other in links[index : index + 2]}
        if reason["technique"] == "trial" and not is_last:
            continue
        yield "link", replaced("links", index)
        for house in link["rules"]:
            yield "house", replaced("links", index, link | {"rules": [next_house(house)]})
        if link["kind"] != "contradiction":
            yield "digit", replaced("links", index, link | {"move": next_digit(link["move"])})


def is_accepted(check, board, reason, error):
    try:
        check(board, reason)
    except error:
        return False
    return True


@pytest.mark.parametrize("technique", ALL_TECHNIQUES)
def test_a_spoiled_reason_proves_nothing(technique, samples):
    kinds = Counter()
    for board, reason in samples[technique]:
        for kind, wrong in spoiled(reason, board.side):
            assert not is_accepted(Check, board, wrong, UnjustifiedError), (kind, reason["text"], wrong)
            kinds[kind] += 1
    assert kinds["digit"]
    assert kinds["house"] or kinds["link"]


@pytest.mark.parametrize("technique", ALL_TECHNIQUES[ALL_TECHNIQUES.index("pointing") : -1])
def test_a_reason_does_not_prove_that_a_true_candidate_is_false(technique, samples):
    for board, reason in samples[technique]:
        solution = next(sudoku.solutions(board.puzzle))
        for cell in set(range(len(solution))) - set(board.filled):
            wrong = reason | {
                "placements": [],
                "eliminations": [{"cell": cell, "digit": int(solution[cell], 36)}],
            }
            assert not is_accepted(Check, board, wrong, UnjustifiedError)


@pytest.mark.parametrize("technique", ALL_TECHNIQUES)
def test_the_text_of_a_reason_does_not_fit_other_data(technique, samples):
    board, reason = samples[technique][0]
    for kind, wrong in spoiled(reason, board.side):
        if kind in ("house", "conclusion"):
            assert not is_accepted(check_text, board, wrong, AssertionError), (kind, reason["text"], wrong)


@pytest.mark.parametrize("limit", ["MOST_LINKS", "MOST_PLACEMENTS"])
def test_a_trial_says_so_if_it_leaves_its_proof_out(limit, monkeypatch):
    monkeypatch.setattr(trial, limit, 10)
    reasons = explain(BEYOND)
    first = next(reason for reason in reasons if reason["technique"] == "trial")
    assert (first["is_abridged"], first["links"]) == (True, [])
    assert check_solution(BEYOND, reasons) == next(sudoku.solutions(BEYOND))


def test_only_a_puzzle_with_one_solution_is_explained():
    arena, grid = Arena(16 << 20), "1234341221434321"
    assert FAMILY.explain("." * 16, grid, arena) is None
    assert FAMILY.explain("11" + "." * 14, None, arena) is None
    assert FAMILY.explain(grid, grid, arena) == []
    assert FAMILY.explain(PUZZLE, None, arena)
    assert arena.used == 0


def test_a_variant_is_explained_by_its_rules():
    (row,) = gridmill.generate("sudoku", n=1, box="2x2", variant="killer", seed=1, trace=True)
    reasons = explain(row["puzzle"])
    assert conclusions(reasons) == conclusions(row["steps"])
    assert any(rule.startswith("cage") for reason in reasons for rule in reason["rules"])


def test_hints_have_the_same_reasons(explained):
    puzzle = next(p for p, reasons in explained.items() if "xy_cycle" in {r["technique"] for r in reasons})
    board, eliminated = list(puzzle), []
    for reason in explained[puzzle]:
        assert sudoku.explain_hint("".join(board), iter(eliminated)) == reason["text"]
        eliminated += moves_of(reason, "eliminations")
        for cell, digit in moves_of(reason, "placements"):
            board[cell] = str(digit)
    assert sudoku.explain_hint("".join(board)) is None
