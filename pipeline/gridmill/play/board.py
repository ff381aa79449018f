"""The screen layout that both games share: a grid with a cursor, and a status line under it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import ScrollableContainer
from textual.geometry import Region
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Footer, Static

from gridmill.base.errors import GridmillError

Place = tuple[int, int]
LEFT_BUTTON = 1


class Board(Static, can_focus=True):
    """Shows a grid as text, and maps the arrow keys and mouse clicks to its cells."""

    DEFAULT_CSS = "Board { width: auto; height: auto; text-wrap: nowrap; }"
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "step(-1, 0)", show=False),
        Binding("down", "step(1, 0)", show=False),
        Binding("left", "step(0, -1)", show=False),
        Binding("right", "step(0, 1)", show=False),
    ]

    @dataclass
    class CursorMoved(Message):
        """The cursor has moved. `button` is the mouse button that moved it, or None for a key."""

        button: int | None

    def __init__(self) -> None:
        super().__init__()
        self.cursor: Place = (0, 0)
        self._tops: Sequence[int] = [0]
        self._lefts: Sequence[int] = [0]
        self._cell_width = 1

    def show(self, lines: Sequence[Text], tops: Sequence[int], lefts: Sequence[int], cell_width: int) -> None:
        self._tops, self._lefts, self._cell_width = tops, lefts, cell_width
        self.update(Text("\n").join(lines))
        if isinstance(self.parent, Widget):
            region = Region(*self.offset_of(self.cursor), cell_width, 1).translate(self.virtual_region.offset)
            self.parent.scroll_to_region(region, animate=False)

    def offset_of(self, place: Place) -> tuple[int, int]:
        return self._lefts[place[1]], self._tops[place[0]]

    def action_step(self, down: int, right: int) -> None:
        self.cursor = (self.cursor[0] + down) % len(self._tops), (self.cursor[1] + right) % len(self._lefts)
        self.post_message(self.CursorMoved(None))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        columns = [index for index, left in enumerate(self._lefts) if 0 <= event.x - left < self._cell_width]
        if columns and event.y in self._tops:
            self.cursor = self._tops.index(event.y), columns[0]
            self.post_message(
                self.CursorMoved(LEFT_BUTTON + event.ctrl if event.button == 1 else event.button)
            )


class GameApp(App[None]):
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = "Board"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", show=False, priority=True)]
    CSS = """
    #table { align: center middle; }
    #status { height: 2; padding: 0 1; text-align: center; }
    .bar { height: auto; align-horizontal: center; text-align: center; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.board = Board()
        self.status = Static(id="status", markup=False)

    def layout_with(self, above: Sequence[Widget], below: Sequence[Widget] = ()) -> ComposeResult:
        """The screen's widgets, with a game's own above and below the board."""
        yield from (*above, ScrollableContainer(self.board, id="table", can_focus=False), *below)
        yield from (self.status, Footer())


def cell_name(place: Place) -> str:
    return f"row {place[0] + 1}, column {place[1] + 1}"


def as_sentence(error: GridmillError) -> str:
    return f"{error.message[:1].upper()}{error.message[1:]}."
