"""Reads JSON, JSON Lines, and nested lists as Python and NumPy print them."""

import itertools
import json
import re
from collections.abc import Iterable, Iterator

from gridmill.base.decoding import LONGEST_STRETCH
from gridmill.base.errors import UsageError
from gridmill.base.quantities import size_of
from gridmill.inputs.batches import CODE_FENCE, Batch, Reading
from gridmill.inputs.tables import MAX_DEPTH
from gridmill.inputs.values import Item, items_in, read_items
from gridmill.puzzle import layout

MAX_VALUE_BYTES = LONGEST_STRETCH
MAX_TITLE_LINES = 10
ASSIGNMENT = r"(?:\w+ *= *)?(?:(?:np\.)?array(?=\())?"  # as in: board = np.array([[...
OPENING = re.compile(
    rf"""\s*{ASSIGNMENT}(\{{\s*(["'}}]|$)|[\[(]\s*([\[({{"']|]?\s*$|(-?[0-9.]+|null|None)(\s*,|\s+-?[0-9])))"""
)
BETWEEN_VALUES = re.compile(rf"(?:[\s,;]|(?://|#|{CODE_FENCE}).*)*+{ASSIGNMENT}")
PYTHON_TO_JSON = [  # replacements, applied in this order to text that fails to parse
    (r"(?m)^[ \t]*+(//|#).*", ""),
    (r"(np\.)?array(?=\()|, *dtype=[\w.]+", ""),
    (r"\((?=\s*\[\s*\[[^()]*]\s*]\s*\))([^()]*)\)", r"\1"),  # the brackets of a call
    (r"\(", "["),
    (r"\)", "]"),
    ("'", '"'),
    (r"\b(None|nan)\b", "null"),
    (r"(?<![\w.\"])([0-9]+)\.(?=[\s,\]])", r"\1"),
    (r"(?<=[0-9l\]])(\s+)(?=[-0-9n\[])", r",\1"),
    (r",(\s*[]}])", r"\1"),
]


def first_line(head: str, reading: Reading) -> int | None:
    """The number of the line on which JSON starts, after any titles. None if the text is not JSON."""
    for number, line in enumerate(head.split("\n", MAX_TITLE_LINES)[:MAX_TITLE_LINES], 1):
        if OPENING.match(line):
            return number
        is_skipped = not line.strip() or layout.is_comment(line) or line.startswith(CODE_FENCE)
        if not (is_skipped or re.search(r"[^\W\d_]{3}", line)) or re.search('["\t]', line):
            break
        if reading.puzzles_among([line]):
            break
    return 1 if reading.options.format == "json" else None


def read_json(blocks: Iterable[bytes], line: int, reading: Reading) -> Iterator[Batch]:
    texts = (block.decode() for block in blocks)
    *above, first = next(texts).split("\n", line - 1)
    titles = [(n, text) for n, text in enumerate(above, 1) if not BETWEEN_VALUES.fullmatch(text)]
    if titles:
        reading.warn_of_skipped(len(titles), *titles[0])
    try:
        values = _values(itertools.chain([first], texts), line, reading.name)
        head = list(itertools.islice(values, 2))
        if len(head) == 1:
            yield from read_items(enumerate(items_in(head[0][1], reading), 1), reading._replace(unit="item"))
        else:
            yield from read_items(itertools.chain(head, values), reading)
    except RecursionError:
        raise UsageError(f"{reading.name} is nested more than {MAX_DEPTH} deep") from None


def _values(texts: Iterator[str], line: int, name: str) -> Iterator[Item]:
    """Yields each top-level value, with the number of the line on which it starts."""
    decoder, text, position = json.JSONDecoder(parse_int=_integer), "", 0
    first_fault = None
    while True:
        gap = BETWEEN_VALUES.match(text, position)
        start = gap.end() if gap else position
        line, position = line + text.count("\n", position, start), start
        try:
            value, end = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            text, fault_at, position = text[position:], error.pos - position, 0
            if not text[fault_at:].strip() and (more := _read_more(texts, len(text), name)):
                text += more
            elif not text:
                return
            elif first_fault is None:
                number = line + text.count("\n", 0, min(fault_at, len(text) - 1))
                first_fault = f"{name}: line {number} is not JSON: {error.msg.lower().removesuffix(' at')}"
                for pattern, replacement in PYTHON_TO_JSON:
                    text = re.sub(pattern, replacement, text)
            else:
                advice = "mend it; or if it is not meant as JSON, pass --format"
                raise UsageError(f"{first_fault}\n{advice}") from None
        else:
            yield line, value
            line, position = line + text.count("\n", position, end), end


def _integer(digits: str) -> int | str:
    """A very long number stays a string: it is a puzzle written without quotes."""
    return int(digits) if len(digits) < 20 else digits


def _read_more(texts: Iterator[str], buffered: int, name: str) -> str:
    """Reads enough to quadruple the buffer, so that a large value is parsed only a few times."""
    more: list[str] = []
    size = buffered
    for text in texts:
        more.append(text)
        size += len(text)
        if size > 4 * buffered or size > MAX_VALUE_BYTES:
            break
    if buffered > MAX_VALUE_BYTES and more:
        raise UsageError(f"{name} has a JSON value of over {size_of(MAX_VALUE_BYTES)}; save it as JSON Lines")
    return "".join(more)
