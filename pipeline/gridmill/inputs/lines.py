"""Plain text: boards one a line, or laid out as grids, among titles and comments.

Long runs of clean lines are checked in bulk. The family looks at all other lines one by one.
"""

import itertools
import re
from collections.abc import Iterable, Iterator

import numpy as np

from gridmill.base import columns
from gridmill.base.errors import UsageError, log
from gridmill.inputs.batches import LONGEST_LINE, Batch, Reading, tidied
from gridmill.puzzle import layout
from gridmill.puzzle.text import Board, Line, Title
from gridmill.store.pieces import grouped
from gridmill_kernels.core.texts import Texts, split_lines

SHORTEST_RUN = 256  # lines; more than any grid has, so these are not its rows
BATCH_CHARACTERS = 1 << 20
MOST_WITHOUT_A_BOARD = 8 << 20  # characters, which is all that a family may have to hold
LINE_COST = 32  # what a line counts for in that, beside its own


def read_lines(blocks: Iterable[bytes], reading: Reading) -> Iterator[Batch]:
    reading.require_no_columns()
    sifter = _Sifter(reading)
    for is_batch, parts in itertools.groupby(_parts(blocks, reading), lambda part: isinstance(part, Batch)):
        if is_batch:
            yield from (part for part in parts if isinstance(part, Batch))
        else:
            boards = sifter.boards_in(part for part in parts if not isinstance(part, Batch))
            for group in grouped(boards, lambda board: len(board.text) + LINE_COST, BATCH_CHARACTERS):
                yield reading.boards(group)
    sifter.tell()


def _parts(blocks: Iterable[bytes], reading: Reading) -> Iterator[Batch | Line]:
    """Each long run of clean lines as a batch, and the lines between them."""
    number = 1
    for block in blocks:
        lines, starts = split_lines(block)
        if len(too_long := np.flatnonzero(np.diff(starts) > LONGEST_LINE)):
            raise UsageError(
                f"{reading.name}: line {number + too_long[0]} has over {LONGEST_LINE:,} characters; "
                "put one puzzle a line"
            )
        done = 0
        for first, end, batch in _clean_runs(lines, reading):
            yield from _numbered(block[starts[done] : starts[first]], number + done)
            yield batch
            done = end
        yield from _numbered(block[starts[done] :], number + done)
        number += len(lines)


def _numbered(text: bytes, first: int) -> Iterator[Line]:
    return enumerate(map(tidied, text.decode().split("\n")[:-1]), first)


def _clean_runs(lines: Texts, reading: Reading) -> Iterator[tuple[int, int, Batch]]:
    """A run stops one board short of any other line, so that the family sees that line's neighbours."""
    if len(lines) < SHORTEST_RUN or reading.options.format == "grid":
        return
    puzzles, whole = reading.whole_boards(lines)
    if whole.all():
        yield 0, len(lines), Batch(puzzles, whole)
        return
    others = np.flatnonzero(~whole & (np.diff(lines.offsets[: len(lines) + 1]) > 0))
    edges = np.concatenate([[-1], others, [len(lines)]])
    for gap in np.flatnonzero(np.diff(edges) > SHORTEST_RUN):
        boards = (edges[gap] + 1 + np.flatnonzero(whole[edges[gap] + 1 : edges[gap + 1]]))[1:-1]
        if len(boards):
            run = columns.to_texts(columns.from_texts(puzzles).take(columns.from_numpy(boards)))
            yield int(boards[0]), int(boards[-1]) + 1, Batch(run, np.ones(len(run), np.bool_))


class _Sifter:
    """Parts boards from titles, and tells the user what it skipped."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._held = 0  # characters that the family has taken since its last board
        self._skipped: Title | None = None  # the first
        self._skipped_count = 0
        self._wordings: set[str] = set()  # of the titles above the first board
        self._doubtful: Board | None = None
        self._has_board = False

    def boards_in(self, lines: Iterable[Line]) -> Iterator[Board]:
        lines = self._bounded(lines)
        is_list = self._reading.options.format == "lines"
        items = self._one_a_line(lines) if is_list else self._reading.reader.boards_in(lines)
        for board in self._without_titles(items):
            self._held, self._has_board = 0, True
            if board.doubt and not self._doubtful:
                self._doubtful = board
            yield board

    def tell(self) -> None:
        if self._skipped:
            self._reading.tell_of_titles(self._skipped_count, self._skipped.line, self._skipped.text)
        if self._doubtful:
            log.warning("%s: line %d %s", self._reading.name, self._doubtful.line, self._doubtful.doubt)

    def _bounded(self, lines: Iterable[Line]) -> Iterator[Line]:
        for number, text in lines:
            self._held += len(text) + LINE_COST
            if self._held > MOST_WITHOUT_A_BOARD:
                raise UsageError(f"{self._reading.name} goes on to line {number:,} without ending a puzzle")
            yield number, text

    def _one_a_line(self, lines: Iterable[Line]) -> Iterator[Board]:
        rows_like_boards = self._reading.rows_are_like_boards
        for number, text in lines:
            is_comment = layout.WORDY_COMMENT.match(text) if rows_like_boards else layout.is_comment(text)
            if text.strip() and not is_comment:
                yield self._reading.board_in(text)._replace(line=number, is_grid=False)

    def _without_titles(self, items: Iterable[Board | Title]) -> Iterator[Board]:
        """Words under a one-line board are a faulty entry of a list. They are not if they head a grid; nor,
        in a file that starts with a title, if they are worded like it or have a blank line above.
        """
        last_entry: int | None = None
        suspects: list[Board] = []
        for item in items:
            if isinstance(item, Board):
                if item.is_grid and not item.fault:
                    for suspect in suspects:
                        self._skip(Title(suspect.line, suspect.text))
                else:
                    yield from suspects
                yield item
                last_entry, suspects = None if item.is_grid else item.line, []
            elif last_entry is not None and not self._is_title_in_list(item, last_entry):
                text, last_entry = item.text.strip(), item.line
                suspects.append(Board(item.line, text, self._fault_in_entry(text)))
            else:
                self._skip(item)
                last_entry = item.line if last_entry and item.is_remark else None
        yield from suspects

    def _is_title_in_list(self, title: Title, last_entry: int) -> bool:
        is_set_off = title.line > last_entry + 1 and bool(self._wordings)
        return title.is_remark or is_set_off or _wording(title) in self._wordings

    def _fault_in_entry(self, text: str) -> str:
        if self._reading.reader.read(Texts.of([text]))[1][0]:
            return "is no puzzle; a comment starts with '# '"
        return self._reading.fault_in(text)

    def _skip(self, title: Title) -> None:
        self._skipped, self._skipped_count = self._skipped or title, self._skipped_count + 1
        if not self._has_board:
            self._wordings.add(_wording(title))


def _wording(title: Title) -> str:
    """The same for "Puzzle 1, easy" and "Puzzle 2, hard"."""
    return re.split("[0-9]", title.text.strip(), maxsplit=1)[0]
