"""Picks the one board that a reply gives as its answer, so that a model gains nothing by listing guesses.

Every step takes linear time, and none evaluates the text.
"""

import functools
import re

from gridmill.answers.grids import ANSWER, MISSING, boards_from_last
from gridmill.puzzle.answer_format import AnswerFormat

THINK = "think|thinking|thought|reasoning"
FILLER = r"\W|and|or|the|your|final|completed|solved|answer|solution|grid|board|rows?|goes|here"
MENTION = re.compile(  # a pair around a placeholder, or a tag that is quoted or called one
    rf"(?i)<(?:(answer|{THINK})>(?:{FILLER}){{0,40}}?</\1>"
    rf"|/?(?:answer|{THINK})>(?=`(?![`\w])| (?-i:tag|block|section|format)))"
)
THOUGHT = re.compile(rf"(?i)<({THINK})>(?:[^<]++|<(?!/\1>))*+(?:</\1>)?")
THOUGHT_END = re.compile(rf"(?i)</(?:{THINK})>")
TAGGED = re.compile(r"(?i)<answer>((?:[^<]++|<(?!/?answer>))*+)(</answer>)?")
BALANCED = functools.reduce(lambda inner, _: rf"(?:[^{{}}]++|\{{{inner}\}}?)*+", range(8), "[^}]*+")
BLOCK = re.compile(rf"```(?:[^`]++|`(?!``))*+`*|~~~(?:[^~]++|~(?!~~))*+~*|\\boxed *\{{{BALANCED}")


def board_in(reply: str, form: AnswerFormat) -> str | None:
    """The cells of the answer, as one string. A cell that it lacks is `MISSING`."""
    text = THOUGHT_END.split(THOUGHT.sub("\n", MENTION.sub(" Tag ", reply)))[-1] if "<" in reply else reply
    for inside, end_tag in reversed(TAGGED.findall(text)):
        if (board := _last_board(inside, form)) or end_tag:
            return board
    return _last_board(text, form)


def _last_board(text: str, form: AnswerFormat) -> str | None:
    """Blocks come first, but a board with gaps in one is a draft, which any later board replaces."""
    found: dict[int, str] = {}
    has_blocks = "```" in text or "~~~" in text or "\\boxed" in text
    for block in reversed(list(BLOCK.finditer(text)) if has_blocks else []):
        boards = boards_from_last(text, *block.span(), form)
        if board := next((board for kind, board in boards if kind == ANSWER), None):
            if MISSING in board or ("." in board and not form.mark):
                break
            return board
    for kind, board in boards_from_last(text, 0, len(text), form):
        if kind == ANSWER:
            return board
        found.setdefault(kind, board)
    return found[min(found)] if found else None
