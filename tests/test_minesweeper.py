"""The board and the player of `gridmill.minesweeper`."""

import pytest

from gridmill import UsageError
from gridmill.minesweeper import Minesweeper, MinesweeperAI, Sentence


def test_a_sentence():
    sentence = Sentence([(0, 0), (0, 1), (0, 2)], 2)
    assert sentence.known_mines() == sentence.known_safes() == set()
    sentence.mark_mine((5, 5))
    sentence.mark_safe((0, 0))
    assert sentence.known_mines() == {(0, 1), (0, 2)}
    sentence.mark_mine((0, 1))
    assert sentence == Sentence([(0, 2)], 1)
    assert Sentence([(1, 1)], 0).known_safes() == {(1, 1)}


def test_a_game_is_won_by_flags_and_lost_by_a_mine():
    game = Minesweeper(4, 5, 6, seed=1, safe=[(0, 0)])
    assert game.mines == Minesweeper(4, 5, 6, seed=1, safe=[(0, 0)]).mines
    assert (sum(map(sum, game.board)), game.is_mine((0, 0)), game.won()) == (6, False, False)
    game.mines_found = set(game.mines)
    assert game.won()
    assert game.reveal(min(game.mines)) == {}
    assert (game.lost, game.won()) == (True, False)


def test_the_player_infers_from_a_subset():
    player = MinesweeperAI(2, 3)
    for cell in [(0, 0), (0, 1)]:
        player.add_knowledge(cell, 1)
    assert player.safes - player.moves_made == {(0, 2), (1, 2)}
    player.add_knowledge((0, 2), 1)
    assert (player.mines, player.make_safe_move()) == ({(1, 1)}, (1, 0))


def test_a_random_move_is_neither_played_nor_a_known_mine():
    player = MinesweeperAI(1, 4, seed=0)
    player.add_knowledge([0, 0], 1)  # as a dataset has it
    assert player.make_safe_move() is None
    assert {player.make_random_move() for _ in range(40)} == {(0, 2), (0, 3)}
    player.add_knowledge((0, 2), 2)
    assert player.make_random_move() is None


def test_mistakes_are_usage_errors():
    with pytest.raises(UsageError, match="no 2x2 board with 5 mines"):
        Minesweeper(2, 2, 5)
    with pytest.raises(UsageError, match="no cell"):
        Minesweeper().reveal((8, 0))
    with pytest.raises(UsageError, match="contradict"):
        MinesweeperAI().add_knowledge((0, 0), 4)
