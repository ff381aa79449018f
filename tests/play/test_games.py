"""The rules of the two games."""

import itertools

import pytest

import gridmill
from gridmill import UsageError, sudoku
from gridmill.minesweeper import MinesweeperGame
from gridmill.sudoku import SudokuGame
from tests.support import PUZZLE


def solution_of(puzzle):
    return sudoku.to_numpy(next(sudoku.solutions(puzzle))).tolist()


def values(game):
    return [[cell.value for cell in row] for row in game.board]


@pytest.mark.parametrize(("level", "box"), [("easy", "3x2"), ("expert", "3x3")])
def test_a_fresh_sudoku_has_its_level_and_is_won_by_its_hints(level, box):
    game = SudokuGame(level, box, seed=1)
    assert game.level == gridmill.rate("sudoku", game.puzzle)[0]["difficulty"] == level
    assert game.puzzle == SudokuGame(level, box, seed=1).puzzle != SudokuGame(level, box, seed=2).puzzle
    techniques = set()
    while hint := game.hint():
        *eliminations, placement = game.explain_hint()
        assert placement.endswith(f" r{hint.row + 1}c{hint.column + 1} is {hint.value}.")
        assert all("cannot be" in text for text in eliminations)
        game.set(hint.row, hint.column, hint.value)
        techniques.add(hint.technique)
    assert (game.is_won(), values(game)) == (True, solution_of(game.puzzle))
    assert "mistake" not in techniques
    assert level != "expert" or any("single" not in technique for technique in techniques)


def test_entries_clashes_and_undo():
    game = SudokuGame.from_puzzle(PUZZLE)
    assert game.board[0][:2] == [(0, False), (6, True)]
    for move in ((0, 1, 3), (0, 0, 10), (9, 0, 1), (-1, 0, 1)):
        with pytest.raises(UsageError):
            game.set(*move)
    game.set(0, 0, 2)  # clashes in its box
    assert game.conflicts() == {(0, 0), (2, 2)}
    game.set(0, 0, 9)  # clashes in its column
    assert game.conflicts() == {(0, 0), (6, 0)}
    assert game.hint() == (0, 0, solution_of(PUZZLE)[0][0], "mistake")
    game.clear(0, 0)
    assert not game.conflicts()
    assert [game.board[0][0].value for _ in range(9) if game.undo()] == [9, 2, 0]


def test_solve_replaces_wrong_entries_and_is_one_move():
    game = SudokuGame.from_puzzle(PUZZLE)
    game.set(0, 0, 9)
    assert game.solve()
    assert (values(game), game.is_won()) == (solution_of(PUZZLE), True)
    game.set(0, 0, 9)
    assert not game.is_won()
    game.undo()
    game.undo()
    assert values(game)[0][:3] == [9, 6, 0]


def test_a_typed_grid_is_solved_as_typed():
    game = SudokuGame.blank("2x2")
    game.set(0, 0, 3)
    game.set(0, 1, 3)
    with pytest.raises(UsageError, match="no solution"):
        game.solve()
    game.clear(0, 1)
    with pytest.raises(UsageError, match="more than one solution"):
        game.hint()
    assert not game.solve()
    assert (game.board[0][0].value, game.is_won()) == (3, True)


@pytest.mark.parametrize("mines", [10, 72, 80])
def test_the_first_click_is_safe(mines):
    for seed in range(5):
        game = MinesweeperGame(9, 9, mines, seed=seed)
        game.reveal((4, 4))
        assert (game.revealed[4, 4], len(game.mines)) == (0 if mines <= 72 else 8, mines)


def test_flags_chords_losing_and_reset():
    game = MinesweeperGame.from_row({"puzzle": ".1./.../...", "solution": "M../.../..M"})
    game.flag((0, 2))
    game.reveal((0, 2))
    game.flag((0, 1))
    assert (game.revealed, game.flags) == ({(0, 1): 1}, {(0, 2)})
    game.reveal((0, 1))
    assert (game.state, game.exploded) == ("lost", (0, 0))
    game.reset()
    game.flag((0, 0))
    game.reveal((0, 1))
    assert game.state == "playing"
    game.reveal((2, 0))
    assert game.state == "won"


def test_the_odds_are_those_of_all_layouts():
    game = MinesweeperGame.from_row({"puzzle": "1.../.2../....:3"})
    hidden = sorted(set(itertools.product(range(3), range(4))) - game.revealed.keys())
    layouts = [
        layout
        for layout in itertools.combinations(hidden, 3)
        if all(
            number == sum(max(abs(row - r), abs(column - c)) == 1 for r, c in layout)
            for (row, column), number in game.revealed.items()
        )
    ]
    assert tuple(sorted(game.mines)) in layouts
    expected = {cell: sum(cell in layout for layout in layouts) / len(layouts) for cell in hidden}
    assert game.odds() == pytest.approx(expected)
    assert game.ai_move().risk == pytest.approx(min(expected.values()))


def test_the_ai_wins_a_no_guess_game_with_safe_moves_whatever_is_flagged():
    for row in gridmill.generate("minesweeper", n=3):
        game = MinesweeperGame.from_row(row)
        game.flag(min(game.odds(), key=game.odds().get))
        assert {move.risk for move in iter(game.ai_move, None)} == {0}
        assert game.state == "won"
