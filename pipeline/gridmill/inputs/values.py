"""Reads values from JSON or from Python: strings, nested lists, and records that hold either."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from gridmill.base import columns
from gridmill.base.errors import UsageError
from gridmill.inputs import tables
from gridmill.inputs.batches import BATCH_ROWS, Batch, Reading
from gridmill.inputs.tables import ANSWER_NAMES, SAMPLE_ROWS, text_of

MAX_PARTS = 625  # the most rows, or cells of a flat list, that one board can have

Item = tuple[int, Any]
"""A value's position, for messages, and the value."""


def read_items(items: Iterable[Item], reading: Reading) -> Iterator[Batch]:
    """Reads items that are each a puzzle or a record, or are together the rows or cells of one puzzle."""
    items = iter(items)
    head = list(itertools.islice(items, MAX_PARTS + 1))
    values = [value for _, value in head]
    if any(isinstance(value, Mapping) for value in values[:SAMPLE_ROWS]):
        return _read_records(head, items, reading)
    if 1 < len(values) <= MAX_PARTS and _form_one_board(values, reading):
        head = [(head[0][0], values)]
    return read_puzzles(itertools.chain(head, items), reading)


def _form_one_board(values: Sequence[object], reading: Reading) -> bool:
    """Also true for single lines that make no valid puzzle, so that the error describes the whole grid."""
    texts = [text_of(value) for value in values]
    are_lines = not any("\n" in text for text in texts)
    if not (puzzles := reading.puzzles_among(texts)):
        return are_lines or _is_one_puzzle(values, reading)
    # A row can look like a puzzle: a sparse row of a 16x16 Sudoku is a valid 4x4 one.
    return are_lines and len(puzzles) < len(texts) and _is_one_puzzle(values, reading)


def _is_one_puzzle(value: object, reading: Reading) -> bool:
    """False for a list of one valid puzzle and some invalid ones, which the parser would take for titles."""
    if not _could_be_a_board(value) or not (whole := reading.puzzles_among([text_of(value)])):
        return False
    return not isinstance(value, list) or whole[0] not in reading.puzzles_among(map(text_of, value))


def read_puzzles(items: Iterable[Item], reading: Reading) -> Iterator[Batch]:
    """Reads items that are each one puzzle."""
    reading.require_no_columns()
    for group in _groups(items):
        texts = columns.from_strings(text_of(value) for _, value in group)
        yield reading.check_values(texts, [number for number, _ in group])


def _groups(items: Iterable[Item]) -> Iterator[list[Item]]:
    items = iter(items)
    return iter(lambda: list(itertools.islice(items, BATCH_ROWS)), [])


def _read_records(head: list[Item], rest: Iterator[Item], reading: Reading) -> Iterator[Batch]:
    records = [value for _, value in head if isinstance(value, Mapping)]
    keys = list(dict.fromkeys(key for record in records for key in record))
    names, sample = list(map(str, keys)), records[:SAMPLE_ROWS]

    def sample_of(index: int) -> list[str]:
        return [text_of(record.get(keys[index])) for record in sample]

    spans_fields = (
        reading.options.column is None
        and not tables.puzzle_columns(names, sample_of, reading)
        and reading.puzzles_among(map(_joined_lists, sample))
    )
    key = None if spans_fields else keys[tables.puzzle_position(names, sample_of, reading)]
    kept = [keys[index] for index in tables.kept_positions(names, reading)]
    for group in _groups(itertools.chain(head, rest)):
        rows = [value if isinstance(value, Mapping) else {key: value} for _, value in group]
        texts = (_joined_lists(row) if spans_fields else text_of(row.get(key)) for row in rows)
        batch = reading.check_values(columns.from_strings(texts), [number for number, _ in group])
        yield batch._replace(kept=[tables.column_of([row.get(name) for row in rows]) for name in kept])


def _joined_lists(record: Mapping[Any, object]) -> str:
    """The text of a puzzle that spans several fields, such as rows and sums. The grid comes first."""
    lists = (v for k, v in record.items() if isinstance(v, list) and not ANSWER_NAMES.search(str(k).lower()))
    return "\n".join(sorted(map(text_of, lists), key=lambda text: "\n" not in text))


def items_in(document: object, reading: Reading) -> Sequence[object]:
    """The items of a document's list of puzzles, which may be nested under keys; or else the document."""
    for _ in range(tables.MAX_DEPTH):
        if not isinstance(document, dict) or any(_is_one_puzzle(v, reading) for v in document.values()):
            break
        lists = [key for key, value in document.items() if _contains_puzzles(key, value, reading)]
        if reading.options.column in lists:
            raise UsageError(f"--column picks a field of each record, and {reading.options.column} is a list")
        if len(lists) > 1:
            names = ", ".join(lists)
            raise UsageError(f"{reading.name} has several lists, {names}; put one of them in a file")
        if not lists:
            break
        document = document[lists[0]]
    return document if isinstance(document, list) else [document]


def _could_be_a_board(value: object) -> bool:
    if isinstance(value, list):
        return len(value) <= MAX_PARTS and not any(isinstance(part, dict) for part in value)
    return isinstance(value, str)


def _contains_puzzles(key: str, value: object, reading: Reading, depth: int = 0) -> bool:
    """True if there is a puzzle, at any depth, among the first few entries of a list or a record."""
    if ANSWER_NAMES.search(key.lower()) or depth > tables.MAX_DEPTH or not isinstance(value, list | dict):
        return False
    parts = value.items() if isinstance(value, dict) else zip(itertools.repeat(""), value)
    for name, part in itertools.islice(parts, SAMPLE_ROWS):
        may_nest = isinstance(part, dict) or isinstance(value, dict)
        if _is_one_puzzle(part, reading) or (may_nest and _contains_puzzles(name, part, reading, depth + 1)):
            return True
    return False
