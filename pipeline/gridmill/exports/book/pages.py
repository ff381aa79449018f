"""Lays panels out on pages. Places are measured from the top left corner of what the margins leave."""

import enum
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gridmill.base.errors import UsageError
from gridmill.exports.book.panels import (
    COLUMN_GAP,
    HEADING_HEIGHT,
    LABEL_WIDTH,
    SMALLEST_CELL,
    Columns,
    Fit,
    Panel,
    Room,
    fit,
    fit_alike,
    in_columns,
)
from gridmill.exports.book.scripts import is_right_to_left
from gridmill.exports.book.style import LEADING, Boards, Style
from gridmill.exports.paper import MM
from gridmill.puzzle.painting import HEAVY, margins_of, scale_of
from gridmill.puzzle.pictures import Picture
from gridmill.puzzle.text import chunks

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
PANEL_GAP = 8 * MM
HEAD_HEIGHT, FOLIO_HEIGHT = 2.2, 2.6  # ems
NEARLY = 0.85
MOST_WITH_NOTES = 4
CRAMPED = 0.7  # the share of its size below which a board leaves its clues to the next page


class Text(NamedTuple):
    x: float
    y: float
    """The baseline."""
    text: str
    size: float
    bold: bool = False
    anchor: float = LEFT
    """The share of its width that lies before `x`."""


class Stroke(NamedTuple):
    """A level line."""

    left: float
    right: float
    y: float
    is_dotted: bool = False


class Board(NamedTuple):
    """The place is that of the grid's top left corner."""

    x: float
    y: float
    cell: float
    picture: Picture


class Side(enum.Enum):
    """Its value is the parity of a page's number."""

    LEFT = 0
    RIGHT = 1


@dataclass
class Page:
    items: list[Text | Stroke | Board] = field(default_factory=list)
    is_bare: bool = False
    """Whether it goes without a page number."""
    head: Sequence[Text] = ()
    side: Side | None = None
    """The side that it must be on in a book."""
    number: int = 0
    bookmarks: list[tuple[str, bool]] = field(default_factory=list)
    """Each has a title, and says whether it is a main one."""


class Division(NamedTuple):
    """How a page is divided among its panels, and the least size of their cells then."""

    per_page: int
    across: int
    room: Room
    cell: float


def board_pages(
    panels: Sequence[Panel], style: Style, boards: Boards, head: str, subhead: str = ""
) -> list[Page]:
    """Pages under one head, each with its panels' rules at the foot."""
    division = _choose_division(panels, style, boards)
    alone = _divide([panel._replace(notes=()) for panel in panels], style, boards, 1)
    if division.per_page == 1 and division.cell < CRAMPED * min(alone.cell, 1.25 * boards.wanted):
        return [page for panel in panels for page in _spread(panel, alone.room, style, head, subhead)]
    room, fits = division.room, fit_alike(panels, division.room, style)
    _require_room(min(found.cell for found in fits), division.per_page)
    spare = room.height - max(_height_of(*pair, style) for pair in zip(panels, fits, strict=True))
    pages = []
    for chunk in chunks(list(zip(panels, fits, strict=True)), division.per_page):
        pages.append(page := _headed_page(style, head, subhead))
        _add_rules(page, [panel for panel, _ in chunk], style)
        for place, (panel, found) in enumerate(chunk):
            down, across = divmod(place, division.across)
            top = _top_of(style) + down * (room.height + PANEL_GAP) + spare * 0.4 * style.is_book
            _add_panel(page, panel, found, style, (across * (room.width + PANEL_GAP), top), room.width)
    return pages


def _require_room(cell: float, count: int) -> None:
    if cell < SMALLEST_CELL:
        raise UsageError(
            f"{count} of these puzzles do not fit on a page; lower --per-page"
            if count > 1
            else "a puzzle does not fit on a page; choose a larger --paper"
        )


def _choose_division(panels: Sequence[Panel], style: Style, boards: Boards) -> Division:
    last = _divide(panels, style, boards, boards.counts[-1])
    most = MOST_WITH_NOTES if any(panel.notes for panel in panels) else math.inf
    if style.is_book:  # a short section gets larger boards, and not an empty page
        most = min([most, *(count for count in boards.counts if count >= len(panels))])
    divisions = (_divide(panels, style, boards, count) for count in boards.counts[:-1] if count <= most)
    enough = max(min(boards.wanted, NEARLY * last.cell), 2 * SMALLEST_CELL)
    return next((one for one in divisions if one.cell >= enough), last)


def _divide(panels: Sequence[Panel], style: Style, boards: Boards, count: int) -> Division:
    """The rows and columns that give the largest cells. Those of a picture with small print count as less."""
    by_length = sorted(panels, key=lambda panel: sum(len(note.text) for note in panel.notes))
    fullest = {(panel.extent, scale_of(panel.picture)): panel for panel in by_length}
    feet = {tuple(_rules_of(chunk)) for chunk in chunks(list(panels), count)}
    lines = max(len(_foot_lines(rules, style)) for rules in feet)
    height = bottom_of(style) - _top_of(style) - (lines + 0.7) * LEADING * style.type.foot * bool(lines)

    def division(across: int, down: int) -> Division:
        width, high = (style.width + PANEL_GAP) / across, (height + PANEL_GAP) / down
        room = Room(width - PANEL_GAP, high - PANEL_GAP, boards.wanted, boards.largest)
        cell = min(fit(panel, room, style).cell / scale for (_, scale), panel in fullest.items())
        return Division(count, across, room, cell)

    shapes = ((across, math.ceil(count / across)) for across in range(1, count + 1))
    return max(
        (division(*shape) for shape in shapes if (shape[0] - 1) * shape[1] < count), key=lambda d: d.cell
    )


def _spread(panel: Panel, room: Room, style: Style, head: str, subhead: str) -> list[Page]:
    """A board on a page of its own, and then its notes."""
    found = fit(panel._replace(notes=()), room, style)
    _require_room(found.cell, 1)
    pages = [first := _headed_page(style, head, subhead)]
    top = _top_of(style) + (room.height - _height_of(panel, found, style)) * 0.4 * style.is_book
    _add_rules(first, [panel], style)
    _add_panel(first, panel, found, style, (0, top), room.width)
    if not panel.notes:
        return pages
    first.side, top = Side.LEFT, _top_of(style) + style.type.heading
    for size in style.type.notes:
        most = max(int((bottom_of(style) - top) / (LEADING * size)) - 1, 1)
        columns = in_columns(panel.notes, style.width, size, style.fonts, most)
        if len(columns.lines) <= (across := round((style.width + COLUMN_GAP * size) / columns.pitch)):
            break
    group = ""
    for lines in chunks(list(columns.lines), across):
        pages.append(page := _headed_page(style, head, subhead))
        title = f"For {panel.heading.lower()}" + f": {group}, continued" * (not lines[0][0].is_heading)
        page.items.append(line_within(style, 0, top, title, style.type.heading, bold=True))
        group = [group, *(note.text for column in lines for note in column if note.is_heading)][-1]
        _add_notes(page, columns._replace(lines=lines), 0, top)
    return pages


def _top_of(style: Style) -> float:
    return HEAD_HEIGHT * style.type.head


def bottom_of(style: Style) -> float:
    """Under it is only the page number's line."""
    return style.height - FOLIO_HEIGHT * style.type.foot


def _height_of(panel: Panel, found: Fit, style: Style) -> float:
    return HEADING_HEIGHT * style.type.heading + found.cell * panel.extent[0] + found.columns.height


def line_within(
    style: Style, x: float, y: float, text: str, size: float, *, bold: bool = False, room: float = 0
) -> Text:
    """One line, in smaller type if it is wider than the room, which by default is the rest of the page."""
    width = style.fonts.width(text := style.fonts.printable(text), size, bold=bold)
    return Text(x, y, text, size * min((room or style.width - x) / max(width, 1), 1), bold)


def _two_ends(
    style: Style, x: float, y: float, width: float, texts: tuple[str, str], size: float
) -> list[Text]:
    """A bold text at the left end of a line, and a plain one at the right. They shrink together to fit."""
    left, right = map(style.fonts.printable, texts)
    needed = style.fonts.width(left, size, bold=True) + (style.fonts.width(right, size) + size) * bool(right)
    size *= min(width / max(needed, 1), 1)
    return [Text(x, y, left, size, bold=True), Text(x + width, y, right, size, anchor=RIGHT)]


def _headed_page(style: Style, head: str, subhead: str) -> Page:
    size = style.type.head
    page = Page(head=_two_ends(style, 0, size, style.width, (head, subhead), size))
    page.items += [Stroke(0, style.width, 1.45 * size)] * style.is_book
    return page


def _rules_of(panels: Sequence[Panel]) -> list[str]:
    return list(dict.fromkeys(rule for panel in panels for rule in panel.rules))


def _foot_lines(rules: Sequence[str], style: Style) -> list[str]:
    text = style.fonts.printable(" ".join(rules))
    return style.fonts.wrapped(text, style.width, style.type.foot) if text else []


def _add_rules(page: Page, panels: Sequence[Panel], style: Style) -> None:
    size, lines = style.type.foot, _foot_lines(_rules_of(panels), style)
    first = bottom_of(style) + size * (0.7 - LEADING * (len(lines) - 1))
    page.items += [Text(0, first + index * LEADING * size, line, size) for index, line in enumerate(lines)]


def _add_panel(
    page: Page, panel: Panel, found: Fit, style: Style, corner: tuple[float, float], room: float
) -> None:
    (left, top), cell, size = corner, found.cell, style.type.heading
    height, width = (cell * length for length in panel.extent)
    board_left = left + HEAVY * cell / 2 if found.columns.lines else left + (room - width) / 2
    margins, texts = margins_of(panel.picture), (panel.heading, panel.remark)
    needed = style.fonts.width("    ".join(texts), size, bold=True)
    most = left + room - board_left
    line = most if found.columns.lines else max(width, min(needed, most))
    page.items += _two_ends(style, board_left, top + size, line, texts, size)
    top += HEADING_HEIGHT * size
    page.items.append(Board(board_left + margins.left * cell, top + margins.top * cell, cell, panel.picture))
    _add_notes(page, found.columns, left, top + height)


def _add_notes(page: Page, columns: Columns, left: float, top: float) -> None:
    """A clue that runs from right to left has its number on the right."""
    size = columns.size
    width = columns.pitch - COLUMN_GAP * size
    for across, column in enumerate(columns.lines):
        for down, (text, label, is_heading) in enumerate(column, 1):
            x, y = left + across * columns.pitch, top + (down + 0.6) * LEADING * size
            indent, anchor = LABEL_WIDTH * size * bool(label), LEFT
            if is_right_to_left(text):
                x, indent, anchor = x + width, -indent, RIGHT
            page.items += [
                Text(x, y, label.strip(), size, True, anchor),
                Text(x + indent, y, text, size, is_heading, anchor),
            ]
