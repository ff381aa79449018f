"""Both games, driven through the command and the real interface."""

import asyncio
import importlib.util
import sys

import pytest
from textual.app import App

import gridmill
from gridmill import UsageError
from gridmill.cli import play
from gridmill.cli.app import run_command
from tests.support import PUZZLE


class Player:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    async def press(self, *keys):
        await self.pilot.press(*keys)
        await self.app.workers.wait_for_complete()
        await self.pilot.pause()

    async def click(self, row, column, **how):
        await self.pilot.click(self.app.board, self.app.board.offset_of((row, column)), **how)
        await self.pilot.pause()

    @property
    def lines(self):
        return [self.app.board.render_line(y).text for y in range(self.app.board.size.height)]

    @property
    def status(self):
        return str(self.app.status.content)


@pytest.fixture
def run(monkeypatch):
    def run(script, *arguments):
        async def drive(app):
            async with app.run_test() as pilot:
                await pilot.pause()
                await script(Player(pilot))

        monkeypatch.setattr(play, "_require_terminal", lambda: None)
        monkeypatch.setattr(App, "run", lambda app: asyncio.run(drive(app)))
        assert run_command(["play", *map(str, arguments)]) == 0

    return run


def test_minesweeper_by_mouse_and_keyboard(run):
    async def script(player):
        assert [line.split() for line in player.lines] == [["1", "\u00b7", "\u00b7", "\u00b7"]]
        await player.press("o")
        assert player.lines[0].split() == ["1", "!", "50", "50"]
        await player.click(0, 1, button=3)
        await player.click(0, 1)
        assert player.lines[0].split()[1] == "F"
        await player.press("f", "space")
        assert "You lost" in player.status
        assert player.lines[0].count("*") == 2
        await player.press("r", "a")
        assert "row 1, column 3: a guess, with a 50.0% chance" in player.status
        await player.press("r")
        await player.click(0, 2 if (0, 3) in player.app.game.mines else 3)
        assert "You won" in player.status

    run(script, "minesweeper", "1...:2")


def test_minesweeper_plays_a_datasets_rows_in_turn(run, tmp_path):
    made = gridmill.generate("minesweeper", n=2, out=tmp_path)

    async def script(player):
        for row in (made[1], made[0]):
            cells = row["solution"].replace("/", "")
            assert player.app.game.mines == {divmod(i, 9) for i, cell in enumerate(cells) if cell == "M"}
            await player.press("a")
            assert ": safe." in player.status
            await player.press("n")

    run(script, "minesweeper", tmp_path, "--id", 1)


def test_an_expert_board_fits_a_small_terminal(run):
    async def script(player):
        await player.click(15, 29)
        assert player.app.game.revealed[15, 29] == 0
        assert (len(player.lines), len(player.lines[0])) == (16, 60)

    run(script, "minesweeper", "--level", "expert", "--seed", 1)


def test_sudoku_by_mouse_and_keyboard(run):
    async def script(player):
        await player.press("right", "3")
        assert player.status == "A given cannot be changed."
        await player.click(0, 2)
        await player.pilot.click("#key-5")
        await player.press("down")
        assert (player.lines[1].count("5!"), player.status) == (2, "3 cells clash.")
        await player.press("h")
        assert player.status == "The entry in row 1, column 3 is a mistake."
        await player.press("u", "question_mark")
        hint = player.app.game.hint()
        assert player.status.startswith(f"Hint: {hint.value} goes in row {hint.row + 1}")
        assert hint.technique.replace("_", " ") in player.status
        assert player.status.endswith(f"so r{hint.row + 1}c{hint.column + 1} is {hint.value}.")
        await player.press("s", "backspace")
        assert "".join(player.lines).count("\u00b7") == 1
        await player.press(str(hint.value))
        assert player.status == "You won!"

    run(script, "sudoku", PUZZLE)


def test_sudoku_changes_its_level_and_box_and_solves_a_typed_grid(run):
    async def script(player):
        await player.pilot.click("#level")
        await player.press("down", "enter")
        assert player.app.game.level == "medium"
        await player.press("t")
        await player.pilot.click("#box")
        await player.press("home", "enter", "3", "right", "1", "s")
        assert "other solutions" in player.status
        assert player.lines[1].startswith("\u2502 3 [1]")
        assert (player.app.game.is_won(), player.app.game.side) == (True, 4)

    run(script, "sudoku", "--seed", 1)


def test_letters_are_digits_on_a_large_grid(run):
    async def script(player):
        await player.press("h", "left", "n")
        assert [player.app.game.board[0][column].value for column in (0, 24)] == [17, 23]

    run(script, "sudoku", "." * 625)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sudoku"], "needs a terminal"),
        (["sudoku", "--level", "gentle"], "cannot be gentle"),
        (["sudoku", PUZZLE, "--id", "1"], "id cannot be 1"),
        (["sudoku", PUZZLE, "--level", "easy"], "level is for when there is no input"),
        (["minesweeper", "--size", "3x3", "--mines", "9"], "no 3x3 board with 9 mines"),
        (["minesweeper", "3./..:1"], "cannot be played"),
    ],
)
def test_a_game_that_cannot_start(arguments, message, monkeypatch):
    monkeypatch.setattr(sys.stdin, "isatty", lambda: False)
    with pytest.raises(UsageError, match=message):
        run_command(["play", *arguments])


def test_without_textual_it_names_the_extra(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(UsageError, match="pip install textual"):
        run_command(["play", "sudoku"])
