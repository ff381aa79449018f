"""Finds crossword grids in a text file that has one row per line and blank lines between grids."""

import itertools
import re
from collections.abc import Iterable, Iterator

from gridmill.base.quantities import plural
from gridmill.families.crossword.boards import BLACK, OPEN
from gridmill.puzzle import layout
from gridmill.puzzle.layout import GridRow
from gridmill.puzzle.text import Board, Line, Title

SPACED_ROW = re.compile(r"\S(\s+\S)+")
WORD = re.compile("[A-Z][a-z]+")  # may be a title or a row; the lines under it decide
# A title is a size, or words with a space, a digit or a colon. A row has none of those.
TITLE = re.compile(
    r"""[0-9]+\ ?x\ ?[0-9]+
    | (?!.*(\.\.\./|/\.\.|\#/|/\#|__)) (?=.*[^\W\d_]{2}) (.*\S\ +\S.* | \w+\ ?[0-9]+ | .*:)""",
    re.VERBOSE,
)
FILE_ENDING = re.compile(r"[^\W_]\.(txt|text|csv|tsv|jsonl?|parquet|gz|grid|i?puz)$", re.IGNORECASE)
BLOCKS = str.maketrans(dict.fromkeys("\u2588\u25a0\u2b1b", BLACK) | dict.fromkeys("\u25a1\u2b1c", "_"))
TITLE_OR_ROW = "may be a title or a row; put '# ' before a title, and write a row in one case"
LONGEST_TITLE = 300
LOOK_AHEAD = 100  # how many grids are examined to learn how a file marks its open cells


def boards_in(lines: Iterable[Line], black: str | None = None) -> Iterator[Board | Title]:
    """A line with `/` in it is a whole board."""
    items = _items_in((line for line in lines if not layout.WORDY_COMMENT.match(line[1])), black)
    head = list(itertools.islice(items, LOOK_AHEAD))
    texts = [item.text for item in head if isinstance(item, Board)]
    if len(texts) > 1 and texts[0].isalpha() and "/" in texts[1] and isinstance(head[0], Board):
        head[0] = head[0]._replace(fault=TITLE_OR_ROW)
    dots_are_black = black is None and any("_" in text and OPEN in text for text in texts)
    for item in itertools.chain(head, items):
        # `read` takes dots as black only next to `_`, which a filled grid lacks, so convert those here.
        is_filled = dots_are_black and isinstance(item, Board) and not re.search("[_#]", item.text)
        yield item._replace(text=item.text.replace(OPEN, BLACK)) if is_filled else item


def _items_in(lines: Iterable[Line], black: str | None) -> Iterator[Board | Title]:
    for kind, run in itertools.groupby(lines, _kind_of):
        if kind == "row":
            yield from _grid_of(list(run), black)
        elif kind == "title":
            yield from itertools.starmap(Title, run)
        elif kind == "board":
            yield from (Board(number, text.strip(), is_grid=False) for number, text in run)


def _kind_of(line: Line) -> str:
    text = line[1].strip()
    if not text:
        return "row" if layout.has_content(line[1]) else "blank"
    if TITLE.fullmatch(text[:LONGEST_TITLE]):
        return "title"
    return "board" if "/" in text else "row"


def _grid_of(lines: list[Line], black: str | None) -> Iterator[Board | Title]:
    lines = [line for line in lines if not layout.FRAME.fullmatch(line[1])] or lines
    if WORD.fullmatch(word := lines[0][1].strip()):
        below = _rows_of(lines[1:], black) if len(lines) > 1 else []
        if not below or (
            len(below) > 1 and len(word) != len(below[0].cells) and not layout.ragged_row(below)
        ):
            yield Title(*lines.pop(0))
        elif len(below[0].cells) == len(word) and not any(WORD.fullmatch(text) for _, text in lines[1:]):
            yield Board(lines[0][0], word, TITLE_OR_ROW)
            return
    if lines:
        sheet = layout.sheet_rows(lines)
        doubt = layout.edge_warning(sheet) if sheet else None
        yield _board_of(_rows_of(lines, black), black)._replace(doubt=doubt)


def _rows_of(lines: list[Line], black: str | None) -> list[GridRow]:
    lines = [(number, text.translate(BLOCKS)) for number, text in lines]
    if rows := layout.sheet_rows(lines):
        rows = (rows[0].cells[-1].isdigit() and layout.without_labels(rows)) or rows
        has_dots = black == OPEN or any(OPEN in row.cells for row in rows)
        empty = "_" if has_dots else OPEN
        return [GridRow(row.line, [empty if c in layout.NULLS else c for c in row.cells]) for row in rows]
    texts = ((number, text.strip()) for number, text in lines)
    return [GridRow(number, text.split() if SPACED_ROW.fullmatch(text) else text) for number, text in texts]


def _board_of(rows: list[GridRow], black: str | None) -> Board:
    text, width = "/".join("".join(row.cells) for row in rows), len(rows[0].cells)
    for row in rows:
        if unknown := re.search("[^-?#._A-Za-z]", "".join(row.cells).replace(black or BLACK, BLACK)):
            advice = "a grid has # for black, . for open, and letters, unless --black says"
            return Board(row.line, text, f"has {unknown[0]!r}; {advice}")
        if len(row.cells) != width:
            fault = f"makes the grid ragged: it has {plural(len(row.cells), 'cell')}, and row 1 has {width}"
            return Board(row.line, text, fault)
    return Board(rows[0].line, text)


def looks_typed(text: str) -> bool:
    """True if a text that is not a file looks like a board. Almost any file name would parse as one."""
    if FILE_ENDING.search(text):
        return False
    rows = text.split("/")
    is_rectangle = len(rows) > 1 and len(set(map(len, rows))) == 1
    has_cells = re.search(r"#|__|\.\.\.|\.$", text)
    return bool(is_rectangle or has_cells or not re.search("[a-z]", text))
