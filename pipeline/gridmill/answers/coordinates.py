"""Reads an answer that lists cells, such as a Minesweeper board's mines, by row and column."""

import re
from collections.abc import Iterator

from gridmill.puzzle.answer_format import AnswerFormat

SENTENCE = 80  # characters
OPENINGS = ' \r\n$[({"*-1.)'  # what may stand between a list and the words that introduce it
CELL = (
    r"(?:[Rr](?:ow|OW)?[\"':= ]{0,3}(\d{1,3})[,\"' ]{0,4}[Cc](?i:ol|olumn)?[\"':= ]{0,3}(\d{1,3})(?!\d)"
    r"|[(\[]\s{0,20}(\d{1,3}) ?[, ] {0,20}(\d{1,3})\s{0,20}[)\]])"
)
LIST = re.compile(rf"{CELL}(?:(?:[^\w(\[]|[(\[](?!\s*\d)|\d+[.):]|(?i:and|at|is a|mine)\b){{0,40}}+{CELL})*+")
OPENING = re.compile(r"(?:```\w*)?\W{0,40}+(?:1[.)]\W{0,9})?")
ABOUT_MINES = re.compile(r"(?i)(?!.*\b(?:safe|not?)\b)(?:.*\b(?:mine|bomb|answer|final|solution)|\W*$)")
PASSING = re.compile(r"(?i)\b(?:touch|neighb|adjacent|around|next to|has|clue|check|(?:the|a) mine at)")
BASE = re.compile(r"(?i)\b(0|zero|1|one)[- ](?:based|index)|(?:from|starting at) (0|zero|1|one)\b")


def lists_in(text: str, start: int, form: AnswerFormat) -> Iterator[tuple[int, int, str, bool]]:
    """Each list's span, the board that it stands for, and whether it is announced as the answer."""
    for match in LIST.finditer(text, start):
        before = text[max(0, match.start() - SENTENCE) : match.start()]
        lead = re.sub(r"```\w*", "", before).rstrip(OPENINGS).rpartition("\n")[2].rpartition(". ")[2]
        rest = text[match.end() : match.end() + SENTENCE].partition("\n")[0].partition(".")[0]
        is_alone = OPENING.fullmatch(text, start, match.start()) and not re.search("[a-z]", rest)
        sentence = f"{lead} {'answer' if is_alone else rest}"
        if ABOUT_MINES.match(sentence):
            yield *match.span(), _board_of(match[0], before + rest, form), not PASSING.search(sentence)


def _board_of(listed: str, context: str, form: AnswerFormat) -> str:
    """Cells count from 1, unless the answer says otherwise, has a 0, or has pairs that fit only from 0."""
    found = re.findall(CELL, listed)
    cells = {(int(row or first), int(column or second)) for row, column, first, second in found}
    puzzle = {(y, x): cell for y, row in enumerate(form.cells.split("/")) for x, cell in enumerate(row)}
    fits = [all(puzzle.get((y - base, x - base)) in (".", form.mark) for y, x in cells) for base in (0, 1)]
    if stated := BASE.search(context):
        base = int(stated[stated.lastindex or 0].lower() in ("1", "one"))
    else:
        base = int(all(map(all, cells)) and (fits != [True, False] or bool(found[0][0])))
    board = puzzle | {(y - base, x - base): form.mark for y, x in cells}
    return "".join(board.values()) if len(board) == len(puzzle) else form.mark * len(puzzle)
