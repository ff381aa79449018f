"""Reads plain text: boards on one line each or laid out as grids, among titles and comments.

Long runs of valid one-line boards are checked in bulk. The family parses all other lines one by one.
"""

import itertools
import re
from collections.abc import Iterable, Iterator

import numpy as np

from gridmill.base import columns
from gridmill.base.errors import UsageError, log
from gridmill.inputs.batches import MAX_LINE_LENGTH, Batch, Reading, clean_line
from gridmill.puzzle import layout
from gridmill.puzzle.text import Board, Line, Title
from gridmill.store.pieces import grouped
from gridmill_kernels.core.texts import Texts, split_lines

MIN_BULK_LINES = 256  # more than any grid has, so such a run cannot be a grid's rows
BATCH_CHARACTERS = 1 << 20
MAX_TEXT_WITHOUT_A_BOARD = 8 << 20  # characters; it bounds what a family's parser has to buffer
LINE_OVERHEAD = 32  # added to each line's length, so that empty lines count towards the limits


def read_lines(blocks: Iterable[bytes], reading: Reading) -> Iterator[Batch]:
    reading.require_no_columns()
    finder = _BoardFinder(reading)
    for is_batch, parts in itertools.groupby(_parts(blocks, reading), lambda part: isinstance(part, Batch)):
        if is_batch:
            yield from (part for part in parts if isinstance(part, Batch))
        else:
            boards = finder.boards_in(part for part in parts if not isinstance(part, Batch))
            for group in grouped(boards, lambda board: len(board.text) + LINE_OVERHEAD, BATCH_CHARACTERS):
                yield reading.check_boards(group)
    finder.warn()


def _parts(blocks: Iterable[bytes], reading: Reading) -> Iterator[Batch | Line]:
    """Yields each long run of valid boards as a batch, and the other lines one by one."""
    number = 1
    for block in blocks:
        lines, starts = split_lines(block)
        if len(too_long := np.flatnonzero(np.diff(starts) > MAX_LINE_LENGTH)):
            place = f"{reading.name}: line {number + too_long[0]}"
            raise UsageError(f"{place} has over {MAX_LINE_LENGTH:,} characters; put one puzzle a line")
        done = 0
        for first, end, batch in _bulk_runs(lines, reading):
            yield from _numbered(block[starts[done] : starts[first]], number + done)
            yield batch
            done = end
        yield from _numbered(block[starts[done] :], number + done)
        number += len(lines)


def _numbered(text: bytes, first: int) -> Iterator[Line]:
    return enumerate(map(clean_line, text.decode().split("\n")[:-1]), first)


def _bulk_runs(lines: Texts, reading: Reading) -> Iterator[tuple[int, int, Batch]]:
    """Yields each run's first line, end and boards. The boards next to any other line are left to the
    family's parser, which needs them as context.
    """
    if len(lines) < MIN_BULK_LINES or reading.options.format == "grid":
        return
    puzzles, whole = reading.whole_boards(lines)
    if whole.all():
        yield 0, len(lines), Batch(puzzles, whole)
        return
    others = np.flatnonzero(~whole & (np.diff(lines.offsets[: len(lines) + 1]) > 0))
    edges = np.concatenate([[-1], others, [len(lines)]])
    for gap in np.flatnonzero(np.diff(edges) > MIN_BULK_LINES):
        boards = (edges[gap] + 1 + np.flatnonzero(whole[edges[gap] + 1 : edges[gap + 1]]))[1:-1]
        if len(boards):
            run = columns.to_texts(columns.from_texts(puzzles).take(columns.from_numpy(boards)))
            yield int(boards[0]), int(boards[-1]) + 1, Batch(run, np.ones(len(run), np.bool_))


class _BoardFinder:
    """Separates boards from titles, and tells the user what it skipped."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._unparsed = 0  # characters given to the family's parser since its last board
        self._skipped: Title | None = None  # the first one
        self._skipped_count = 0
        self._title_prefixes: set[str] = set()  # of the titles above the first board
        self._ambiguous: Board | None = None
        self._has_board = False

    def boards_in(self, lines: Iterable[Line]) -> Iterator[Board]:
        lines = self._with_size_limit(lines)
        is_list = self._reading.options.format == "lines"
        items = self._one_a_line(lines) if is_list else self._reading.reader.boards_in(lines)
        for board in self._without_titles(items):
            self._unparsed, self._has_board = 0, True
            if board.doubt and not self._ambiguous:
                self._ambiguous = board
            yield board

    def warn(self) -> None:
        if self._skipped:
            self._reading.warn_of_skipped(self._skipped_count, self._skipped.line, self._skipped.text)
        if self._ambiguous:
            log.warning("%s: line %d %s", self._reading.name, self._ambiguous.line, self._ambiguous.doubt)

    def _with_size_limit(self, lines: Iterable[Line]) -> Iterator[Line]:
        for number, text in lines:
            self._unparsed += len(text) + LINE_OVERHEAD
            if self._unparsed > MAX_TEXT_WITHOUT_A_BOARD:
                raise UsageError(f"{self._reading.name} goes on to line {number:,} without ending a puzzle")
            yield number, text

    def _one_a_line(self, lines: Iterable[Line]) -> Iterator[Board]:
        rows_like_boards = self._reading.rows_look_like_boards
        for number, text in lines:
            is_comment = layout.WORDY_COMMENT.match(text) if rows_like_boards else layout.is_comment(text)
            if text.strip() and not is_comment:
                yield self._reading.board_in(text)._replace(line=number, is_grid=False)

    def _without_titles(self, items: Iterable[Board | Title]) -> Iterator[Board]:
        """Drops titles. Words that follow a one-line board count as an invalid board, unless a grid comes
        next, or the file starts with a title and they begin like that title or follow a blank line.
        """
        last_entry: int | None = None
        undecided: list[Board] = []
        for item in items:
            if isinstance(item, Board):
                if item.is_grid and not item.fault:
                    for entry in undecided:
                        self._skip(Title(entry.line, entry.text))
                else:
                    yield from undecided
                yield item
                last_entry, undecided = None if item.is_grid else item.line, []
            elif last_entry is not None and not self._is_title_in_list(item, last_entry):
                text, last_entry = item.text.strip(), item.line
                undecided.append(Board(item.line, text, self._fault_in_entry(text)))
            else:
                self._skip(item)
                last_entry = item.line if last_entry and item.is_remark else None
        yield from undecided

    def _is_title_in_list(self, title: Title, last_entry: int) -> bool:
        is_after_a_gap = title.line > last_entry + 1 and bool(self._title_prefixes)
        return title.is_remark or is_after_a_gap or _prefix_of(title) in self._title_prefixes

    def _fault_in_entry(self, text: str) -> str:
        if self._reading.is_board(text):
            return "is no puzzle; a comment starts with '# '"
        return self._reading.fault_in(text)

    def _skip(self, title: Title) -> None:
        self._skipped, self._skipped_count = self._skipped or title, self._skipped_count + 1
        if not self._has_board:
            self._title_prefixes.add(_prefix_of(title))


def _prefix_of(title: Title) -> str:
    """The text before the first digit, which is the same for "Puzzle 1, easy" and "Puzzle 2, hard"."""
    return re.split("[0-9]", title.text.strip(), maxsplit=1)[0]
