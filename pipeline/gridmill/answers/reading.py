"""Finds the last board in a free-text answer. Every step takes linear time, and none evaluates the text.

Words split the text into runs of cells. Line ends, `/`, `]` and similar marks split a run into rows. All
other punctuation only separates cells, so borders, tables, lists and code fences need no special handling.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gridmill.puzzle.answer_format import AnswerFormat

BREAK = "\0"
ROW_END = re.compile(r"[\n\r/\]):;\\]")
NOISE = re.compile(r"\b[Rr](?:ow|OW)? ?\d\d?\b|\\(?:hline|cline\{[\d-]{1,5}\})|</?t[dh]>")
BOXED = re.compile(r"(?<=\+)\d{1,3}(?=[-+])|(?<=\|)##(?=#\|)")  # a clue's number; a wide black square
LINE_END = re.compile(r"\\n|<br ?/?>|</?tr>")
LONE_WORD = re.compile(r"\b[AI](?= [a-z]{2}|')")
BETWEEN_WORDS = re.compile(r"(?<=[a-z]{2}) (?=[a-z]{2})")
UNSPACED_WORDS = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")  # Japanese, Chinese and Korean
LETTER_LABEL = re.compile(r"(?m)^[ |]*+[A-L](?=[ |:)])")
LABEL = re.compile(r"([0-9]{1,2})\.?")


class Row(NamedTuple):
    cells: str
    label: int | None


def board_in(answer: str, form: AnswerFormat) -> str | None:
    """The cells of the last complete board, as one string. Failing that, those of the last incomplete one.

    Only one board is ever returned, so a model gains nothing by listing guesses.
    """
    scanner = BoardScanner(form)
    found: dict[tuple[bool, ...], str] = {}
    for variant in _variants(answer):
        for board in scanner.boards_from_last(variant):
            if not any(flaws := scanner.flaws(board)):
                return board
            found.setdefault(flaws, board)
    return found[min(found)] if found else None


def _variants(answer: str) -> list[str]:
    """The answer, or its `<answer>` tag, in three forms: as it is, without bold marks, and upper-cased."""
    _, tag, inside = answer.rpartition("<answer>")
    if tag and "</answer>" in inside:
        answer = inside.partition("</answer>")[0]
    text = NOISE.sub(" ", BOXED.sub(" ", LINE_END.sub("\n", answer)))
    text = LONE_WORD.sub(BREAK, re.sub(r",\s+", ",", text))  # a list may have a line for each cell
    text = UNSPACED_WORDS.sub(BREAK, text)
    plain = text.replace("**", " ")
    return list(dict.fromkeys([text, plain, BETWEEN_WORDS.sub(BREAK, plain).upper()]))


class BoardScanner:
    def __init__(self, form: AnswerFormat) -> None:
        self._form = form
        self._puzzle = form.cells.replace("/", "")
        self._height = len(self._puzzle) // form.width
        self._standard = str.maketrans(
            {mark: cell for mark, cell in form.spellings.items() if len(mark) == 1}
        )
        marks = re.escape("".join(map(chr, self._standard)))
        self._token = re.compile(rf"[\w{marks}]+")
        self._cells = re.compile(rf"[{marks}]+")
        # If every letter can be a cell, only its length tells a row from a word.
        run = rf"(?:[{marks}]|(?:[{marks}]{{{form.width}}})++)\.?" if "Z" in marks else rf"[{marks}0-9]++"
        self._word = re.compile(rf"(?<![\w{marks}])(?!(?:{run})(?![\w{marks}]))[\w{marks}]++")

    def flaws(self, board: str) -> tuple[bool, bool, bool]:
        """Signs that the board is not the answer, strongest first: it is the puzzle, its frame differs, it
        has open cells.
        """
        frame = self._form.frame
        return (
            board == self._puzzle and "." in board,
            bool(frame) and [cell == frame for cell in board] != [cell == frame for cell in self._puzzle],
            "." in board and not self._form.empty,
        )

    def boards_from_last(self, text: str) -> Iterator[str]:
        if self._form.spellings.keys().isdisjoint("ABCDEFGHIJKL"):
            text = LETTER_LABEL.sub("", text)
        if self._height > 1 and "/" in text:  # separate a one-line board from the text beside it
            text = re.sub(
                rf"(?<!\S)(?:[^\s/]++/){{{self._height - 1}}}[^\s/]++(?!\S)", f"{BREAK}\\g<0>{BREAK}", text
            )
        for run_of_cells in reversed(self._word.sub(BREAK, text).split(BREAK)):
            if len(run_of_cells) >= len(self._puzzle):
                yield from self._boards_of(run_of_cells)

    def _boards_of(self, run_of_cells: str) -> Iterator[str]:
        rows: list[Row] = []
        for part in reversed(ROW_END.split(run_of_cells)):
            if len(part) < self._form.width or not (tokens := self._token.findall(part)):
                continue
            if more := self._rows_of(tokens):
                rows = more if len(more) % self._height == 0 else more + rows
            elif len(tokens) > 1 or not LABEL.fullmatch(tokens[0]):
                rows = []
            while len(rows) >= self._height:
                board = rows[-self._height :]
                del rows[-self._height :]
                if _are_labels([row.label for row in board]):
                    yield "".join(row.cells for row in board)

    def _rows_of(self, tokens: list[str]) -> list[Row]:
        """The whole rows in these tokens. A row number may come before them, and a full stop after."""
        width, (*most, last) = self._form.width, tokens
        without_stop = [[*most, last[:-1]] if last != "." else most] if last.endswith(".") else []
        choices: list[tuple[list[str], int | None]] = [(kept, None) for kept in (tokens, *without_stop)]
        if label := LABEL.fullmatch(tokens[0]):
            choices += [(kept[1:], int(label[1])) for kept, _ in choices]
        for kept, number in choices:
            if (cells := self._cells_of(kept)) and len(cells) % width == 0:
                return [Row(cells[start : start + width], number) for start in range(0, len(cells), width)]
        return []

    def _cells_of(self, tokens: list[str]) -> str:
        spellings, width = self._form.spellings, self._form.width
        if all(token in spellings for token in tokens):
            return "".join(map(spellings.__getitem__, tokens))
        text = "".join(tokens)
        is_sums = len(tokens) == width and len(text) < width**2  # one number for each column: sums, not cells
        return text.translate(self._standard) if self._cells.fullmatch(text) and not is_sums else ""


def _are_labels(labels: list[int | None]) -> bool:
    """True if the row labels are absent or count up. If not, each "label" was really an extra cell."""
    return labels in ([None] * len(labels), [*range(len(labels))], [*range(1, len(labels) + 1)])
