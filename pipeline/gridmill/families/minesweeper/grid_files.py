"""Finds Minesweeper boards in a text file that has one row per line and blank lines between boards."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from gridmill.base.options import MIB
from gridmill.families.minesweeper.boards import CLUES, HIDDEN, MINE, size_fault
from gridmill.puzzle import layout
from gridmill.puzzle.layout import GridRow
from gridmill.puzzle.text import Board, Line, Title
from gridmill.store.pieces import grouped
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.core.findings import Findings
from gridmill_kernels.core.texts import Texts
from gridmill_kernels.minesweeper.kernel import count_each

ONE_LINE = re.compile(r"[^/\s]+(/[^/\s]+)+|\S+:[0-9]+")
AMONG_NOTES = re.compile(r"(?<![^\s,;\"])(?=\S*[.?*])[0-8.?*M]+(/[0-8.?*M]+)+(:[0-9]+)?(?![^\s,;\"])")
MINE_FILE_HEADER = re.compile(r"([0-9]{1,9}) ?[xX] ?([0-9]{1,9}) ?[xX] ?([0-9]{1,9})")  # width, height, mines
TOTAL = re.compile(r"\W*(?:([0-9]{1,9}) mines?|mines *[:=]? *([0-9]{1,9}))\W*", re.IGNORECASE)
WORD = re.compile(r"[^\W\d_]{3,}")
WORDS_IN_GRID = "has words in the middle of a grid; remove them, or put a blank line between two boards"
LINES_AT_ONCE = 1000  # far more than a grid has
FEWEST_LABELS = 4  # no solvable board has a top row that counts up this far
ZERO_MARKS = (".", "-", " ", "", "_")
ZERO_CHECK_NODES = 10_000


class GridParser(NamedTuple):
    flags: str
    zero: str | None

    def boards_in(self, lines: Iterable[Line]) -> Iterator[Board | Title]:
        """A single line is a title, unless it is clearly a row or the file has nothing else."""
        waiting: list[Title] | None = []
        for item in self._items_in(lines):
            if waiting is not None and isinstance(item, Title):
                waiting.append(item)
            else:
                yield from [*(waiting or []), item]
                waiting = None
        for title in waiting or []:
            is_row = not _has_words(title.text) and re.search("[0-8.?*#]", title.text)
            yield self._board_of([(title.line, title.text)]) if is_row else title

    def _items_in(self, lines: Iterable[Line]) -> Iterator[Board | Title]:
        for has_content, paragraph in groupby(lines, self._has_content):
            for block in grouped(paragraph, lambda _: 1, LINES_AT_ONCE) if has_content else ():
                yield from self._items_of(block)

    def _has_content(self, line: Line) -> bool:
        return bool(line[1]) if self.zero == " " else layout.has_content(line[1])

    def _items_of(self, block: list[Line]) -> Iterator[Board | Title]:
        """A block of lines holds either one board per line, or grids with titles between them."""
        block = [(number, _without_notes(text)) for number, text in block]
        widths = {len(text.rstrip()) for _, text in block if not _has_words(text)}
        titles = {number for number, text in block if _is_title(text.rstrip(), widths)}
        rest = [text.strip() for number, text in block if number not in titles]
        is_list = 2 * sum(bool(ONE_LINE.fullmatch(text)) for text in rest) >= len(rest)
        totals = {} if is_list else {n: match for n, text in block if (match := TOTAL.fullmatch(text))}
        first_row = next((number for number, _ in block if number not in titles), 0)
        for are_titles, group in groupby(block, lambda line: line[0] in titles):
            lines = list(group)
            if are_titles:
                yield from (_title(*line, stands_alone=not rest) for line in lines if line[0] not in totals)
            elif is_list:
                yield from (Board(number, text.strip(), is_grid=False) for number, text in lines)
            elif lines[0] != block[0] and block[0][0] not in titles:
                # A title can separate two grids only if the first grid has a title too.
                yield Board(lines[0][0] - 1, lines[0][1], WORDS_IN_GRID)
            elif lines[0] != block[0] and not any(layout.fields_of(lines[0][1])):
                yield Board(*lines[0], layout.MAY_BE_A_ROW)  # or an empty line under a spreadsheet's title
            else:
                above, below = totals.get(lines[0][0] - 1), totals.get(lines[-1][0] + 1)
                beside = above if min(totals, default=0) < first_row else below
                total = (beside[1] or beside[2]) if beside else None
                yield from (self._item_of(grid, total) for grid in _split_at_headers(lines))

    def _item_of(self, lines: list[Line], total: str | None) -> Board | Title:
        sheet = layout.sheet_rows(lines) if len(lines) == 1 else None
        if sheet and not set(CLUES).isdisjoint(sheet[0].cells):
            return Board(*lines[0], "is one row of a sheet, cut off from any others by a blank line")
        if len(lines) == 1 and not (total or _is_plain_row(lines[0][1])):
            return _title(*lines[0], stands_alone=True)
        board = self._board_of(lines)
        return board._replace(text=f"{board.text}:{total}") if total and ":" not in board.text else board

    def _board_of(self, lines: list[Line]) -> Board:
        start = lines[0][0]
        header = MINE_FILE_HEADER.fullmatch(lines[0][1].strip()) if len(lines) > 1 else None
        rows = self._rows_of(lines[1:] if header else lines)
        symbols = dict.fromkeys(self.flags, MINE) | {clue: clue for clue in CLUES}
        if self.zero:
            symbols[self.zero] = symbols[self.zero.strip()] = CLUES[0]
        hidden = "?" if self.zero == HIDDEN else HIDDEN  # `read` will turn any . into 0
        text = "/".join("".join(symbols.get(cell, hidden) for cell in row.cells) for row in rows)
        if fault := _long_field(lines) or layout.ragged_row(rows):
            return Board(fault[0], text, fault[1])
        height, width = len(rows), len(rows[0].cells)
        if header and (int(header[1]), int(header[2])) != (width, height):
            return Board(start, text, f"announces {header[1]}x{header[2]}, but {width}x{height} cells follow")
        doubt = None if self.zero else _zero_warning([row.cells for row in rows], self.flags)
        doubt = doubt or layout.edge_warning(rows)
        if rows[0].line > start and not (header or layout.FRAME.fullmatch(lines[0][1])):
            doubt = "was skipped as the columns' labels"
        return Board(start, f"{text}:{header[3]}" if header else text, size_fault(height, width), doubt=doubt)

    def _rows_of(self, lines: list[Line]) -> list[GridRow]:
        if layout.FRAME.fullmatch(lines[-1][1]) or (len(lines) > 2 and layout.FRAME.fullmatch(lines[1][1])):
            lines = [line for line in lines if not layout.FRAME.fullmatch(line[1])] or lines
        if (rows := layout.sheet_rows(lines)) is None:
            texts = [text for _, text in lines]
            if all(re.fullmatch(r"\s*\|.+\|\s*", text.translate(layout.BARS)) for text in texts):
                texts = [text.strip()[1:-1] for text in texts]
            words = [GridRow(number, text.split()) for (number, _), text in zip(lines, texts, strict=True)]
            if _are_labels(words[0]) and (body := layout.without_labels(words)):
                return body
            return [GridRow(line[0], cells) for line, cells in zip(lines, self._cells_of(texts), strict=True)]
        return (_are_labels(rows[0]) and layout.without_labels(rows)) or rows

    def _cells_of(self, texts: Sequence[str]) -> Sequence[Sequence[str]]:
        """Each row's cells. A space is a cell, unless every row has one there as a margin or a separator."""
        words = [text.split() for text in texts]
        if self.zero == " ":
            width = max(map(len, texts))  # editors drop the spaces at a line's end
            return _without_spacing([text.ljust(width) for text in texts])
        long_words = {word for row in words for word in row if len(word) > 1}
        if long_words <= layout.NULLS and len(words[0]) > 1 and (long_words or _are_spaced_alike(texts)):
            return words
        margin = min(len(text) - len(text.lstrip()) for text in texts)
        trimmed = [text[margin:].rstrip() for text in texts]
        is_trimmed = len(set(map(len, trimmed))) == 1 or len(set(map(len, texts))) > 1
        return _without_spacing(trimmed if is_trimmed else texts)


def _title(number: int, text: str, *, stands_alone: bool) -> Title:
    return Title(number, text, is_remark=stands_alone or layout.WORDY_COMMENT.match(text) is not None)


def _split_at_headers(lines: list[Line]) -> Iterator[list[Line]]:
    starts = [0, *(i for i, (_, text) in enumerate(lines) if i and MINE_FILE_HEADER.fullmatch(text.strip()))]
    return (lines[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True))


def _without_notes(text: str) -> str:
    board = None if layout.WORDY_COMMENT.match(text) or "/" not in text else AMONG_NOTES.search(text)
    return board[0] if board and not AMONG_NOTES.search(text, board.end()) else text


def _is_plain_row(text: str) -> bool:
    """True if a single line is a one-row board, and not a rule or a heading such as `----` or `#2`."""
    return bool(re.fullmatch(r"[0-8.?* ]+", text) and re.search("[0-8]", text) and re.search("[.?*]", text))


def _is_title(text: str, widths: set[int]) -> bool:
    """A line with a word in it is a title, unless it is as long as the rows and could be one of them."""
    is_row = len(text) in widths and " " not in text.strip() and not re.fullmatch(r"\W*[^\W\d_]{4,}\W*", text)
    is_row = is_row or (len(fields := layout.fields_of(text)) > 2 and not set(CLUES).isdisjoint(fields))
    return _has_words(text) and not (is_row or re.fullmatch(r"[0-8.?*]+/\S+", text))


def _has_words(text: str) -> bool:
    """A run of letters that stand for cells, such as HHFH or xxx, does not count as a word."""
    words = [word for word in WORD.findall(text) if word not in layout.NULLS]
    return any(len(set(word)) > 3 or (len(set(word.lower())) > 2 and not word.isupper()) for word in words)


def _long_field(lines: list[Line]) -> tuple[int, str] | None:
    """If the lines look like a spreadsheet: the line and the fault of the first field that is too long."""
    rows = [GridRow(number, layout.fields_of(text)) for number, text in lines]
    if len(rows) > 1 and len(rows[0].cells) > 2 and not (layout.ragged_row(rows) or layout.sheet_rows(lines)):
        for row in rows:
            if long := [cell for cell in row.cells if len(cell) > 1 and cell not in layout.NULLS]:
                return row.line, f"has {long[0][:12]!r} where one cell belongs"
    return None


def _are_labels(row: GridRow) -> bool:
    labels = [cell for cell in row.cells if cell]
    return len(labels) >= FEWEST_LABELS and layout.counts_up(labels)


def _without_spacing(texts: Sequence[str]) -> Sequence[str]:
    """The rows without every second column, if all of those are blank."""
    for gap in (1, 0) if len(texts[0]) > 2 and any(map(str.strip, texts)) else ():
        if not any(text[gap::2].strip() for text in texts):
            return [text[1 - gap :: 2] for text in texts]
    return texts


def _are_spaced_alike(texts: Sequence[str]) -> bool:
    """True if the cells are evenly spaced and line up between rows. Some rows may be shorter."""
    places = [[match.start() for match in re.finditer(r"\S", text)] for text in texts]
    longest = max(places, key=len)
    gaps = {after - before for before, after in pairwise(longest)}
    return len(gaps) == 1 and all(row == longest[: len(row)] for row in places)


def _zero_warning(rows: Sequence[Sequence[str]], flags: str) -> str | None:
    """Suggests --zero if the board has no 0, and is solvable when one of its hidden marks is read as 0.

    Reading a zero as a hidden cell only drops a clue, so solving the board would never reveal the mistake.
    """
    marks = set(itertools.chain.from_iterable(rows))
    if CLUES[0] in marks or len(marks - set(CLUES)) < 2 or size_fault(len(rows), len(rows[0])):
        return None
    for mark in filter(marks.__contains__, ZERO_MARKS):
        symbols = dict.fromkeys(flags, MINE) | {clue: clue for clue in CLUES} | {mark: CLUES[0]}
        board = "/".join("".join(symbols.get(cell, HIDDEN) for cell in row) for row in rows)
        if count_each(Findings(Texts.of([board])), Arena(16 * MIB), budget=1, max_nodes=ZERO_CHECK_NODES)[0]:
            shown = repr(mark or " ")
            return f"was read with {shown} as a hidden cell; if it is a revealed zero, pass --zero {shown}"
    return None
