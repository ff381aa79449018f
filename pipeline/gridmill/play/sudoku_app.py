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
from gridmill.base.quantities import plural
from gridmill.families.sudoku.boards import BOXES, SYMBOLS, Box
from gridmill.play.board import GameApp, Place, as_sentence, cell_name
from gridmill.play.sudoku_game import Cell, SudokuGame
from gridmill.puzzle.options import DIFFICULTIES

CELL_WIDTH = 3
LONGEST_EXPLANATION = 500  # characters, which fit under a 9x9 grid in 80 columns and 24 lines
GIVEN, ENTRY, FAINT = "bold #ffffff", "#5fd7ff", "#767676"
CLASH, CURSOR, SAME_VALUE = "#af0000", "#005fd7", "#444444"
CLEARING_KEYS = ("0", "full_stop", "space", "backspace", "delete")

NextGame = Callable[[str, Box], SudokuGame]
"""Makes the next game, given the selected level and box."""


class SudokuApp(GameApp):
    TITLE = "Sudoku"
    CSS = f"""{GameApp.CSS}
    Select {{ width: 24; margin: 0 1; }}
    Button {{ min-width: 3; width: 3; }}
    #status {{ height: auto; min-height: 2; }}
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

    def __init__(self, game: SudokuGame, next_game: NextGame, *, has_choices: bool = True) -> None:
        super().__init__()
        self.game, self._next_game, self._has_choices = game, next_game, has_choices
        self._chosen = (game.level or DIFFICULTIES[0], Box(*game.box))
        levels = [(level, level) for level in DIFFICULTIES]
        boxes = [(f"{box.grid} in {box} boxes", box) for box in sorted(BOXES, key=lambda box: box.side)]
        self._level = Select(levels, value=self._chosen[0], allow_blank=False, compact=True, id="level")
        self._box = Select(boxes, value=self._chosen[1], allow_blank=False, compact=True, id="box")

    def compose(self) -> ComposeResult:
        keys = [Button(symbol, name=symbol, id=f"key-{symbol}", compact=True) for symbol in SYMBOLS]
        keys.append(Button("clear", id="clear", compact=True))
        for key in keys:
            key.can_focus = False
        menus = [Horizontal(self._level, self._box, classes="bar")] if self._has_choices else []
        return self.layout_with(menus, [Horizontal(*keys, classes="bar")])

    def on_mount(self) -> None:
        self._begin(self.game)

    def on_board_cursor_moved(self) -> None:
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
        self._update("" if self.game.undo() else "There is nothing to undo.")

    def action_reset(self) -> None:
        self.game.reset()
        self._update()

    def action_hint(self) -> None:
        self._try_move(self._hint)

    def action_solve(self) -> None:
        self._try_move(lambda: "Solved." if self.game.solve() else "Solved; there are other solutions too.")

    def action_type_in(self) -> None:
        self.workers.cancel_all()
        self._begin(SudokuGame.blank(self._chosen[1] if self._has_choices else self.game.box))
        self._update("Type your puzzle in, and press s to solve it or ? for a hint.")

    @work(exclusive=True)
    async def action_new(self) -> None:
        self.status.update("Making a puzzle...")
        try:
            self._begin(await asyncio.to_thread(self._next_game, *self._chosen))
        except GridmillError as error:
            self._update(as_sentence(error))

    def _begin(self, game: SudokuGame) -> None:
        self.game, self.board.cursor = game, (0, 0)
        for index, symbol in enumerate(SYMBOLS):
            self.query_one(f"#key-{symbol}").display = index < game.side
        self.board.focus()
        givens = sum(cell.given for row in game.board for cell in row)
        self._update(f"{(game.level or 'ungraded').capitalize()}, with {givens} givens.")

    def _enter(self, symbol: str | None) -> None:
        if symbol is None:
            self._try_move(lambda: self.game.clear(*self.board.cursor))
        else:
            self._try_move(lambda: self.game.set(*self.board.cursor, SYMBOLS.index(symbol) + 1))

    def _hint(self) -> str | None:
        if (hint := self.game.hint()) is None:
            return None
        self.board.cursor = hint.row, hint.column
        if hint.technique == "mistake":
            return f"The entry in {cell_name(self.board.cursor)} is a mistake."
        technique = hint.technique.replace("_", " ")
        answer = f"Hint: {SYMBOLS[hint.value - 1]} goes in {cell_name(self.board.cursor)} ({technique})."
        *earlier, last = self.game.explain_hint()
        for why in (" ".join([*earlier, last]), f"After {plural(len(earlier), 'earlier step')}: {last}"):
            if len(why) <= LONGEST_EXPLANATION:
                return f"{answer}\n{why}"
        return answer

    def _try_move(self, move: Callable[[], str | None]) -> None:
        try:
            self._update(move() or "")
        except GridmillError as error:
            self._update(as_sentence(error))

    def _update(self, status: str = "") -> None:
        if self.game.is_won():
            status = status or "You won!"
        elif clashes := self.game.conflicts():
            status = status or f"{len(clashes)} cells clash."
        self.status.update(status)
        self._draw()

    def _draw(self) -> None:
        (height, width), cells, clashes = self.game.box, self.game.board, self.game.conflicts()
        selected = cells[self.board.cursor[0]][self.board.cursor[1]].value

        def rule(left: str, middle: str, right: str) -> Text:
            return Text(left + middle.join(["\u2500" * CELL_WIDTH * width] * height) + right, FAINT)

        lines = [rule(*"\u250c\u252c\u2510")]
        for row, values in enumerate(cells):
            if row and row % height == 0:
                lines.append(rule(*"\u251c\u253c\u2524"))
            lines.append(line := Text())
            for column, cell in enumerate(values):
                line.append("\u2502" * (column % width == 0), FAINT)
                line.append(*self._cell((row, column), cell, clashes, selected))
            line.append("\u2502", FAINT)
        lines.append(rule(*"\u2514\u2534\u2518"))
        tops = [1 + row + row // height for row in range(len(cells))]
        lefts = [1 + CELL_WIDTH * column + column // width for column in range(len(cells))]
        self.board.show(lines, tops, lefts, CELL_WIDTH)

    def _cell(self, place: Place, cell: Cell, clashes: Collection[Place], selected: int) -> tuple[str, str]:
        symbol = SYMBOLS[cell.value - 1] if cell.value else "\u00b7"
        colour = GIVEN if cell.given else ENTRY if cell.value else FAINT
        if place == self.board.cursor:
            return f"[{symbol}]", f"{colour} on {CLASH if place in clashes else CURSOR}"
        if place in clashes:
            return f" {symbol}!", f"{colour} on {CLASH}"
        return f" {symbol} ", f"{colour} on {SAME_VALUE}" if cell.value and cell.value == selected else colour
