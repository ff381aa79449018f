"""Sudoku in the terminal."""

import asyncio
from collections.abc import Callable, Collection
from typing import ClassVar

from rich.text import Text
from textual import events, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Button, Select

from gridmill.base.errors import GridmillError
from gridmill.families.sudoku.boxes import BOXES, SYMBOLS, Box
from gridmill.play.board import GameApp, Place, named, sentence
from gridmill.play.sudoku_game import Cell, SudokuGame
from gridmill.puzzle.options import DIFFICULTIES

CELL_WIDTH = 3
GIVEN, ENTRY, FAINT = "bold #ffffff", "#5fd7ff", "#767676"
CLASH, CURSOR, SAME_VALUE = "#af0000", "#005fd7", "#444444"
CLEARING_KEYS = ("0", "full_stop", "space", "backspace", "delete")

Deal = Callable[[str, Box], SudokuGame]
"""The next game, given the level and the box on show."""


class SudokuApp(GameApp):
    TITLE = "Sudoku"
    CSS = f"""{GameApp.CSS}
    Select {{ width: 24; margin: 0 1; }}
    Button {{ min-width: 3; width: 3; }}
    #clear {{ width: 7; }}
    """
    # On the largest grids h and n are digits, so each has a second key.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("u,ctrl+z", "undo", "Undo"),
        Binding("question_mark,h", "hint", "Hint"),
        Binding("s", "solve", "Solve"),
        Binding("r", "reset", "Reset"),
        Binding("ctrl+n,n", "new", "New"),
        Binding("t", "type_in", "Type a grid in"),
        Binding("q", "quit", "Quit"),
    ]

    def __init__(self, game: SudokuGame, deal: Deal, *, has_choices: bool = True) -> None:
        super().__init__()
        self.game, self._deal, self._has_choices = game, deal, has_choices
        self._chosen = (game.level or DIFFICULTIES[0], Box(*game.box))
        levels = [(level, level) for level in DIFFICULTIES]
        boxes = [(f"{box.grid} in {box} boxes", box) for box in sorted(BOXES, key=lambda box: box.side)]
        self._level = Select(levels, value=self._chosen[0], allow_blank=False, compact=True, id="level")
        self._box = Select(boxes, value=self._chosen[1], allow_blank=False, compact=True, id="box")

    def above(self) -> ComposeResult:
        if self._has_choices:
            yield Horizontal(self._level, self._box, classes="bar")

    def below(self) -> ComposeResult:
        keys = [Button(symbol, name=symbol, id=f"key-{symbol}", compact=True) for symbol in SYMBOLS]
        keys.append(Button("clear", id="clear", compact=True))
        for key in keys:
            key.can_focus = False
        yield Horizontal(*keys, classes="bar")

    def on_mount(self) -> None:
        self._begin(self.game)

    def on_board_pointed(self) -> None:
        self._draw()

    def on_key(self, event: events.Key) -> None:
        symbol = event.key.upper()
        is_digit = len(symbol) == 1 and symbol in SYMBOLS[: self.game.side]
        if self.board.has_focus and (is_digit or event.key in CLEARING_KEYS):
            event.prevent_default()
            self._enter(symbol if is_digit else None)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self._enter(event.button.name)

    def on_select_changed(self) -> None:
        level, box = self._level.selection, self._box.selection
        if level and box and (level, box) != self._chosen:
            self._chosen = level, box
            if any(cell.given for row in self.game.board for cell in row):
                self.action_new()
            else:
                self.action_type_in()

    def action_undo(self) -> None:
        self._changed("" if self.game.undo() else "There is nothing to undo.")

    def action_reset(self) -> None:
        self.game.reset()
        self._changed()

    def action_hint(self) -> None:
        self._attempt(self._hint)

    def action_solve(self) -> None:
        self._attempt(lambda: "Solved." if self.game.solve() else "Solved; there are other solutions too.")

    def action_type_in(self) -> None:
        self.workers.cancel_all()
        self._begin(SudokuGame.blank(self._chosen[1] if self._has_choices else self.game.box))
        self._changed("Type your puzzle in, and press s to solve it or ? for a hint.")

    @work(exclusive=True)
    async def action_new(self) -> None:
        self.news.update("Making a puzzle...")
        try:
            self._begin(await asyncio.to_thread(self._deal, *self._chosen))
        except GridmillError as error:
            self._changed(sentence(error))

    def _begin(self, game: SudokuGame) -> None:
        self.game, self.board.cursor = game, (0, 0)
        for index, symbol in enumerate(SYMBOLS):
            self.query_one(f"#key-{symbol}").display = index < game.side
        self.board.focus()
        givens = sum(cell.given for row in game.board for cell in row)
        self._changed(f"{(game.level or 'ungraded').capitalize()}, with {givens} givens.")

    def _enter(self, symbol: str | None) -> None:
        if symbol is None:
            self._attempt(lambda: self.game.clear(*self.board.cursor))
        else:
            self._attempt(lambda: self.game.set(*self.board.cursor, SYMBOLS.index(symbol) + 1))

    def _hint(self) -> str | None:
        if (hint := self.game.hint()) is None:
            return None
        self.board.cursor = hint.row, hint.column
        if hint.technique == "mistake":
            return f"The entry in {named(self.board.cursor)} is a mistake."
        technique = hint.technique.replace("_", " ")
        return f"Hint: {SYMBOLS[hint.value - 1]} goes in {named(self.board.cursor)} ({technique})."

    def _attempt(self, move: Callable[[], str | None]) -> None:
        try:
            self._changed(move() or "")
        except GridmillError as error:
            self._changed(sentence(error))

    def _changed(self, news: str = "") -> None:
        if self.game.is_won():
            news = news or "You won!"
        elif clashes := self.game.conflicts():
            news = news or f"{len(clashes)} cells clash."
        self.news.update(news)
        self._draw()

    def _draw(self) -> None:
        (height, width), cells, clashes = self.game.box, self.game.board, self.game.conflicts()
        pointed = cells[self.board.cursor[0]][self.board.cursor[1]].value

        def rule(left: str, middle: str, right: str) -> Text:
            return Text(left + middle.join(["\u2500" * CELL_WIDTH * width] * height) + right, FAINT)

        lines = [rule(*"\u250c\u252c\u2510")]
        for row, values in enumerate(cells):
            if row and row % height == 0:
                lines.append(rule(*"\u251c\u253c\u2524"))
            lines.append(line := Text())
            for column, cell in enumerate(values):
                line.append("\u2502" * (column % width == 0), FAINT)
                line.append(*self._cell((row, column), cell, clashes, pointed))
            line.append("\u2502", FAINT)
        lines.append(rule(*"\u2514\u2534\u2518"))
        tops = [1 + row + row // height for row in range(len(cells))]
        lefts = [1 + CELL_WIDTH * column + column // width for column in range(len(cells))]
        self.board.show(lines, tops, lefts, CELL_WIDTH)

    def _cell(self, place: Place, cell: Cell, clashes: Collection[Place], pointed: int) -> tuple[str, str]:
        symbol = SYMBOLS[cell.value - 1] if cell.value else "\u00b7"
        ink = GIVEN if cell.given else ENTRY if cell.value else FAINT
        if place == self.board.cursor:
            return f"[{symbol}]", f"{ink} on {CLASH if place in clashes else CURSOR}"
        if place in clashes:
            return f" {symbol}!", f"{ink} on {CLASH}"
        return f" {symbol} ", f"{ink} on {SAME_VALUE}" if cell.value and cell.value == pointed else ink
