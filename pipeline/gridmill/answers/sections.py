"""Finds the parts of a reply that may hold its answer.

>>> list(answers_from_last("<think>12?</think> As asked, in <answer> tags: <answer>21</answer>"))
['21']
"""

import re
import string
from collections.abc import Iterator
from typing import NamedTuple

SENTENCE = 80  # characters
LETTER = re.compile(r"[^\W\d_]")
NOT_WORDS = string.punctuation + string.digits + string.whitespace

THINK = "think|thinking|thought|reasoning"
PLACEHOLDER = r"\W|and|or|the|your|final|completed|solved|answer|solution|grid|board|rows?|goes|here"
MENTION = re.compile(
    rf"""<(?: (answer|{THINK})> (?:{PLACEHOLDER}){{0,40}}? </\1>          # <answer>your grid</answer>
            | /?(?:answer|{THINK})> (?=`(?![`\w]))                        # `<answer>`
            | /?(?:answer|{THINK})> (?=[ ](?-i:tag|block|section|format)) # the <answer> tags
    )""",
    re.IGNORECASE | re.VERBOSE,
)
THOUGHT = re.compile(rf"(?is)<({THINK})(?: [^<>]{{0,80}})?>.*?(?:</\1 ?>|\Z)")  # it may have attributes
THOUGHT_END = re.compile(rf"(?i)</(?:{THINK}) ?>")
ANSWER_TAG = re.compile(r"(?i)(</?answer>)")
BLOCK_START = re.compile(r"(```|~~~)(?:[a-z]+\n)?|\\boxed *\{")
BRACE = re.compile("[{}]")


class Block(NamedTuple):
    heading: str
    text: str


def answers_from_last(reply: str) -> Iterator[str]:
    """The texts to look in: what follows each unclosed `<answer>`, and then the last pair or else all."""
    text = MENTION.sub(" Tag ", reply)
    text = THOUGHT_END.split(THOUGHT.sub("\n", text))[-1]
    pieces = ANSWER_TAG.split(text)  # text, tag, text, tag, ..., text
    is_closed = False
    for tag, inside in zip(pieces[-2::-2], pieces[:0:-2], strict=True):
        if "/" not in tag:
            yield inside
            if is_closed:
                return
        is_closed = "/" in tag
    yield text


def blocks_from_last(text: str) -> list[Block]:
    """The code blocks and the outermost boxes. One that is never closed goes on to the end."""
    if "```" not in text and "~~~" not in text and "\\boxed" not in text:
        return []  # ten times as fast as the search below
    blocks, end = [], 0
    while opening := BLOCK_START.search(text, end):
        start, fence = opening.end(), opening[1] or ""
        end = text.find(fence, start) if fence else _closing_brace(text, start)
        end = len(text) if end < 0 else end
        blocks.append(Block(sentence_before(text, opening.start()), text[start:end]))
        end += len(fence)
    return blocks[::-1]


def _closing_brace(text: str, start: int) -> int:
    depth = 1
    for brace in BRACE.finditer(text, start):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return brace.start()
    return len(text)


def sentence_before(text: str, position: int) -> str:
    """The words that introduce whatever starts at `position`, on its own line or on one above."""
    before = text[max(0, position - SENTENCE) : position].rstrip(NOT_WORDS)
    return before.rpartition("\n")[2].rpartition(". ")[2]
