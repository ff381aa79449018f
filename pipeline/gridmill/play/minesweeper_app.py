"""Minesweeper in the terminal."""

from collections.abc import Callable, Mapping
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from gridmill.base.errors import GridmillError
from gridmill.base.quantities import plural
from gridmill.families.minesweeper.drawing import percent
from gridmill.play.board import LEFT_BUTTON, Board, GameApp, Place, as_sentence, cell_name
from gridmill.play.minesweeper_game import MinesweeperGame

NUMBER_COLOURS = ("", "#5fafff", "#5fd75f", "#ff5f5f", "#af87ff", "#ffaf00", "#00d7d7", "#ffffff", "#a8a8a8")
HIDDEN_SHADES = ("#585858", "#4e4e4e")  # like a chessboard, to tell the cells apart
OPEN, DANGER, SAFETY, CURSOR = "#1c1c1c", "#af0000", "#005f00", "#005fd7"
ENDINGS = {"playing": "", "won": "You won!", "lost": "You lost: that was a mine."}


class MinesweeperApp(GameApp):
    TITLE = "Minesweeper"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space,enter", "reveal", "Reveal"),
        Binding("f", "flag", "Flag"),
        Binding("a", "ai_move", "AI move"),
        Binding("o", "odds", "Odds"),
        Binding("r", "reset", "Reset"),
        Binding("n", "new", "New"),
        Binding("q", "quit", "Quit"),
    ]

    def __init__(self, next_game: Callable[[], MinesweeperGame]) -> None:
        super().__init__()
        self._next_game, self.game = next_game, next_game()
        self._heading = Static(classes="bar")
        self._shows_odds = False
        self._odds: Mapping[Place, float] = {}

    def compose(self) -> ComposeResult:
        return self.layout_with([self._heading])

    def on_mount(self) -> None:
        self._update("Click or press space to reveal a cell; right-click or press f to flag it.")

    def on_resize(self) -> None:
        self.call_after_refresh(self._draw)

    def on_board_cursor_moved(self, message: Board.CursorMoved) -> None:
        if message.button is None:
            self._draw()
        elif message.button == LEFT_BUTTON:
            self.action_reveal()
        else:
            self.action_flag()

    def action_reveal(self) -> None:
        self.game.reveal(self.board.cursor)
        self._update()

    def action_flag(self) -> None:
        self.game.flag(self.board.cursor)
        self._draw()

    def action_ai_move(self) -> None:
        if move := self.game.ai_move():
            self.board.cursor = move.cell
            risk = "" if move.risk is None else f", with a {move.risk:.1%} chance of a mine"
            self._update(
                f"AI move at {cell_name(move.cell)}: {'safe' if move.risk == 0 else 'a guess' + risk}."
            )

    def action_odds(self) -> None:
        self._shows_odds = not self._shows_odds
        self._update("The chance of a mine, in percent; ! is a mine for certain." * self._shows_odds)

    def action_reset(self) -> None:
        self.game.reset()
        self._update()

    def action_new(self) -> None:
        try:
            self.game, self.board.cursor = self._next_game(), (0, 0)
        except GridmillError as error:
            self._update(as_sentence(error))
        else:
            self._update()

    def _update(self, status: str = "") -> None:
        odds = self.game.odds() if self._shows_odds and self.game.state == "playing" else {}
        self._odds = odds or {}
        ending = "The odds are too hard to count." if odds is None else ENDINGS[self.game.state]
        self.status.update(f"{status} {ending}".strip())
        self._draw()

    def _draw(self) -> None:
        game = self.game
        width = 3 if 3 * game.width <= self.size.width else 2
        lines = [
            Text.assemble(*(self._cell((row, column), width) for column in range(game.width)))
            for row in range(game.height)
        ]
        flags = game.total if game.state == "won" else len(game.flags)
        self._heading.update(f"{game.height}x{game.width}, {plural(game.total, 'mine')}, {flags} flagged")
        self.board.show(lines, range(game.height), range(0, width * game.width, width), width)

    def _cell(self, place: Place, width: int) -> tuple[str, str]:
        mark, foreground, background = self._appearance(place)
        style = (
            f"underline {foreground} on {CURSOR}"
            if place == self.board.cursor
            else f"{foreground} on {background}"
        )
        return f"{mark:>2}".ljust(width), style

    def _appearance(self, place: Place) -> tuple[str, str, str]:
        """A cell's text, its foreground style and its background colour."""
        game, shade = self.game, HIDDEN_SHADES[sum(place) % 2]
        if place in game.revealed:
            return str(game.revealed[place] or ""), f"bold {NUMBER_COLOURS[game.revealed[place]]}", OPEN
        if game.state == "lost" and (place in game.mines) != (place in game.flags):
            return ("*", "bold #ffffff", DANGER) if place in game.mines else ("X", "bold #ffaf00", shade)
        if place in game.flags or game.state == "won":
            return "F", "bold #ffd700", shade
        if place not in self._odds:
            return "\u00b7", "#a8a8a8", shade
        if (chance := self._odds[place]) in (0, 1):
            return ("!", "bold #ffffff", DANGER) if chance else ("0", "#ffffff", SAFETY)
        return str(percent(chance)), "#e4e4e4", shade
