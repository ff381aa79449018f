"""Finds the boards in free text, from the last to the first.

Words split the text into runs of cells and row labels. Line ends, `/` and similar marks split a run into
rows. All other punctuation only separates cells, so borders, tables and lists need no special handling.
"""

import functools
import operator
import re
import string
from collections.abc import Iterator

from gridmill.answers.coordinates import lists_in
from gridmill.puzzle.answer_format import AnswerFormat

ANSWER, REMARK, PUZZLE = range(3)  # what a board seems to be; a remark is a check, such as of the columns
MISSING = "?"
FIRST_WINDOW, NEAR = 500, 100  # characters
MARKUP = re.compile(
    r"\\begin\{(?:array|tabular)\} ?\{(?:[^{}]|\{[^{}]{0,9}\}){0,99}\}|\\\\(?:\[\w{3,4}\])?"
    r"|\\(?:begin|end|[a-z]{0,4}color|cline|[hv]space)\{[^{}]{0,20}\}|</?[a-z]++(?: [^<>]{0,80})?/?>"
    r"|\\(?:newline|noindent|[nr](?!ight)|[a-zA-Z]++|[#_*;:])|<\|\w{1,20}\|>"
    r"|\*\*(?:(?=[A-Z]?[a-z]{2}|R\d|ROW)|(?<=[a-z:]..))"  # only around words, as * may be a cell
    r"|,\r?\n|\+\d{1,3}(?=[-+])|\|###(?=\|)"  # a list with a line for each cell; a drawn crossword
)
PLAIN = (
    dict.fromkeys(["\\\\", r"\n", r"\newline", r"\cr", "<br>", "<br/>", "<br />", "</tr>", "</p>"], "\n")
    | dict.fromkeys([r"\#", r"\blacksquare", "|###"], "#")
    | {r"\_": "_", r"\cdot": ".", r"\square": ".", r"\*": "*", r"\ast": "*", r"\times": "X"}
)
CHECK_WORD = r"(?i:\b(?:check|verif|(?:col|column|box|block|subgrid|down|across|word)(?:e?s)?\b|[cb]\d+:))"
CHECK = re.compile(rf"{CHECK_WORD}|[\u2713\u2714\u2705]")
CHECK_HEADING = re.compile(r"(?i)\W*(?:\w+ )?(?:columns|boxes|blocks|down|across|words|bank)(?: \w+)?\W*")
ROW_LABEL = (  # such as R1 or Row A, or any few words before a colon
    r"(?:[Rr](?:ow|OW)?|[Ll]ine)[ _#]?\d\d?(?![^\W_])(?:\*\*|\.(?= )| is\b)?|[Rr]ow [A-Z]\b"
    rf"|(?=[\w ]{{2,28}}+\"?[:\uff1a](?! *\n))(?![\w ]*{CHECK_WORD})"
    r"[A-Z]?[^\W\dA-Z_](?:[^\W\d]| )*+\d{0,2}[^\W\d]?(?![\w ])"
)
ROW_END = re.compile(
    r"[\n\r/:;=\uff1a\u3002]|(?:\)(?<![*}].)|\](?=[,\]]))(?<![\[(]..)(?<![\[(]...)"  # but not that of [7]
    r"|, ?\"?\w\w?(?:\":|: )|(?<![^\n:)]) *\d\d?\. (?=...)"  # a key, or the number of a list's item
    r"|^\d\d? (?=\S+/)|\(\d+ $|(?<=\S{3}) \d+ $"  # a number in the sentence around a board
)
WORD = re.compile(r"[a-z](?<!\w.)[a-z]+\b")  # amid capitals, even one of a row's length
REPAIRS = [(re.compile(r"\*\*"), " "), (re.compile(r"(?<=[|&]) +(?=[|&])"), " . "), (re.compile("[*_]"), " ")]
LABELS = [[""] * 255, [*map(str, range(255))], [*map(str, range(1, 256))], [*string.ascii_uppercase]]

Row = tuple[str, str]  # its cells, and any first token that can only be a label


def boards_from_last(text: str, start: int, end: int, form: AnswerFormat) -> Iterator[tuple[int, str]]:
    """Reads ever longer ends of `text[start:end]`, as the answer is usually near. Boards may come twice."""
    reader, size, first = GridReader(form), FIRST_WINDOW + 4 * len(form.cells), end
    while first > start:
        first, size = max(start, end - size), size * 8
        before = _without_markup(text[max(0, first - NEAR) : first])
        window = before + _without_markup(text[first:end])
        found = [(*span, "", True) for span in reader.runs_in(window, len(before))]
        found += lists_in(window, len(before), form) if form.mark else []
        for begins, ends, listed, is_announced in sorted(found, key=lambda each: -each[1]):
            if first > start and begins < len(before) + NEAR:
                break  # the window may have cut it
            if listed:
                yield ANSWER if is_announced else REMARK, listed
            else:
                yield from reader.boards_in(window[begins:ends], window[max(0, begins - NEAR) : begins])


def changed_givens(puzzle: str, board: str) -> int:
    return len(puzzle) - puzzle.count(".") - sum(map(operator.eq, puzzle.replace(".", " "), board))


def _without_markup(text: str) -> str:
    return MARKUP.sub(lambda markup: PLAIN.get(markup[0].partition("[")[0], " "), text)


@functools.lru_cache
def _patterns(spellings: tuple[str, ...], width: int) -> tuple[re.Pattern[str], ...]:
    marks = re.escape("".join(mark for mark in spellings if len(mark) == 1))
    part, cell = rf"[0-9A-Za-z{marks}]", rf"[0-9{marks}{marks.lower()}]"
    # If every letter can be a cell, only its length tells a row from a word.
    cells = rf"_{{0,2}}(?:{cell}|\d\d|(?:{cell}{{{width}}})++)[.*_]{{0,3}}" if "Z" in marks else f"{cell}++"
    prose = rf"[a-z]{{2,}}+ [a-z]{{2}}|[AIa][ '][a-z]{{2}}|I'[a-z]|[A-Z][a-z]|(?<=[^:] )[a-z]{{{width + 1}}}"
    label = rf"(?=[^\W\d])(?<!{part})(?:{ROW_LABEL})"
    item = rf"(?<!{part})(?:(?:[\d.]\s)++|(?!{prose})(?:{cells}|[A-Za-z]\.?)(?!{part}))|{label}"
    row = rf"{cell}(?:[^0-9A-Za-z{marks}]*+{cell}){{{max(0, width - 2)},}}+"
    run = rf"[(\[]?(?:(?:{item})[^\w{marks}]*+|_)++"
    token = f"{part}+" if "1" in spellings else f"[A-Z{marks}]+"
    return tuple(map(re.compile, [rf"(?s){row}(?:.{{0,{NEAR}}}?{row})*+", run, label, token]))


class GridReader:
    def __init__(self, form: AnswerFormat) -> None:
        self._form, self._puzzle = form, form.cells.replace("/", "")
        self._height, self._symbols = len(self._puzzle) // form.width, "".join(form.spellings.values())
        self._dense, self._run, self._label, self._token = _patterns(tuple(form.spellings), form.width)

    def runs_in(self, text: str, start: int) -> Iterator[tuple[int, int]]:
        """A quick search for stretches that are dense with cells spares the slow one for runs."""
        for dense in self._dense.finditer(text, start):
            span = max(start, dense.start() - NEAR // 2), dense.end() + NEAR // 2
            runs = self._run.finditer(text, *span) if len(dense[0]) * 3 > len(self._puzzle) else ()
            yield from (run.span() for run in runs if len(run[0]) * 2 > len(self._puzzle))

    def boards_in(self, run: str, before: str) -> Iterator[tuple[int, str]]:
        text = self._label.sub("\n", run)
        *lines, last = ROW_END.split((text if text.islower() else WORD.sub("\n", text)).upper())
        rows = [row for line in lines if line for row in self._rows_in(line, may_have_label=True)]
        rows += self._rows_in(last, may_have_label=not rows or bool(rows[-1][1]))  # else a full stop
        heading = before.rstrip("\n\r\t `~$[{").rpartition("\n")[2].rpartition(". ")[2]
        while sum(cells[0] != MISSING for cells, _ in rows[-2 * self._height :]) * 2 > self._height:
            # A few lines of digits may follow a grid, such as its sums. The givens show where it ends.
            ends = range(len(rows), max(self._height, len(rows) - self._height // 2) - 1, -1)
            end = len(rows) if len(ends) < 2 else max(ends, key=lambda end: self._fit(rows, end))
            board = self._board(rows, end)
            yield self._kind_of(board, heading, run[-4 * len(board) :]), board
            del rows[max(0, end - self._height) :]

    def _board(self, rows: list[Row], end: int) -> str:
        cells, labels = zip(*rows[max(0, end - self._height) : end], strict=True)
        are_labels = any(list(labels) == each[: len(labels)] for each in LABELS)
        return "".join(cells if are_labels else "").ljust(len(self._puzzle), MISSING)

    def _fit(self, rows: list[Row], end: int) -> tuple[int, int]:
        whole = [cells for cells, _ in rows[end - self._height : end] if MISSING not in cells]
        varied = sum(len(set(cells)) > 1 or "." in cells for cells in whole)
        return -changed_givens(self._puzzle, self._board(rows, end)), varied

    def _kind_of(self, board: str, heading: str, run: str) -> int:
        puzzle, is_short = self._puzzle[: len(board.partition(MISSING)[0])], MISSING in board
        is_strange = changed_givens(puzzle, board) * 5 > len(puzzle) - puzzle.count(".")
        cells = zip(self._puzzle, board, strict=True)
        if not is_strange and all(cell in (".", MISSING) for given, cell in cells if given == "."):
            return PUZZLE
        is_strange |= board == board[: self._form.width] * self._height  # each row's digits, sorted
        is_check = (is_strange and is_short) or ((is_strange or is_short) and CHECK.search(heading + run))
        return REMARK if is_check or CHECK_HEADING.fullmatch(heading) else ANSWER

    def _rows_in(self, line: str, *, may_have_label: bool) -> list[Row]:
        """The whole rows in a line. One that is only about a row long gives a row that ends in `MISSING`."""
        width = self._form.width
        if len(line) == 2 * width - 1 and line[1::2].isspace() and not line[::2].strip(self._symbols):
            return [(line[::2], "")]  # the form that the prompt asks for, five times as fast
        for tokens in self._readings(line):
            if (cells := self._cells_of(tokens)) and len(cells) % width == 0:
                return [(cells[start : start + width], "") for start in range(0, len(cells), width)]
            has_label = may_have_label and tokens[0][0].isalnum() and (len(tokens) != width or width == 2)
            if has_label and len(cells := self._cells_of(tokens[1:])) == width:
                return [(cells, tokens[0].rstrip("."))]
        seen = [self._form.spellings.get(symbol, MISSING) for symbol in "".join(self._token.findall(line))]
        is_ragged = len(seen) > 2 and abs(len(seen) - width) <= 2
        return [("".join(seen[: width - 1]).ljust(width, MISSING), "")] if is_ragged else []

    def _readings(self, line: str) -> Iterator[list[str]]:
        """A line's tokens, with and without a full stop: as written, and then after each repair."""
        for repair in (None, *REPAIRS):
            line = repair[0].sub(repair[1], line) if repair else line
            if not (tokens := self._token.findall(line)):
                return
            yield tokens
            if tokens[-1].endswith(".") and tokens != ["."]:
                yield self._token.findall(line.rpartition(".")[0])

    def _cells_of(self, tokens: list[str]) -> str:
        spellings, width, text = self._form.spellings, self._form.width, "".join(tokens)
        cells = "".join([spellings.get(token, MISSING) for token in tokens])
        is_sums = len(tokens) == width and len(text) < width**2  # one number for each column
        if MISSING in cells and not is_sums:
            cells = "".join([spellings.get(symbol, MISSING) for symbol in text])
        return "" if MISSING in cells else cells
