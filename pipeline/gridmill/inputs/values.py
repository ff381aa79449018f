"""Values from JSON or from Python: strings, nested lists, and records that hold either."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from gridmill.base import columns
from gridmill.base.errors import UsageError
from gridmill.inputs import tables
from gridmill.inputs.batches import BATCH_ROWS, Batch, Reading
from gridmill.inputs.tables import ANSWER_NAMES, SAMPLE_ROWS, text_of

MOST_PARTS = 625  # of one board: its rows, or the cells of a flat list

Item = tuple[int, Any]
"""A value, and the number by which messages know it."""


def read_items(items: Iterable[Item], reading: Reading) -> Iterator[Batch]:
    """Items that are each a puzzle or a record, or else together the parts of one puzzle."""
    items = iter(items)
    head = list(itertools.islice(items, MOST_PARTS + 1))
    values = [value for _, value in head]
    if any(isinstance(value, Mapping) for value in values[:SAMPLE_ROWS]):
        return _read_records(head, items, reading)
    if 1 < len(values) <= MOST_PARTS and _are_parts(values, reading):
        head = [(head[0][0], values)]
    return read_puzzles(itertools.chain(head, items), reading)


def _are_parts(values: Sequence[object], reading: Reading) -> bool:
    """If neither they nor their whole is a puzzle, rows are still parts, so that the fault is the grid's."""
    texts = [text_of(value) for value in values]
    are_lines = not any("\n" in text for text in texts)
    if not (puzzles := reading.puzzles_among(texts)):
        return are_lines or _is_one_puzzle(values, reading)
    # A sparse row of a 16x16 Sudoku passes for a 4x4 one.
    return are_lines and len(puzzles) < len(texts) and _is_one_puzzle(values, reading)


def _is_one_puzzle(value: object, reading: Reading) -> bool:
    """Not if it is a list of a puzzle and some faulty ones, which would pass for titles."""
    if not _is_small(value) or not (whole := reading.puzzles_among([text_of(value)])):
        return False
    return not isinstance(value, list) or whole[0] not in reading.puzzles_among(map(text_of, value))


def read_puzzles(items: Iterable[Item], reading: Reading) -> Iterator[Batch]:
    """Items that are each one puzzle."""
    reading.require_no_columns()
    for group in _groups(items):
        yield reading.values(
            columns.from_strings(text_of(value) for _, value in group), [number for number, _ in group]
        )


def _groups(items: Iterable[Item]) -> Iterator[list[Item]]:
    items = iter(items)
    return iter(lambda: list(itertools.islice(items, BATCH_ROWS)), [])


def _read_records(head: list[Item], rest: Iterator[Item], reading: Reading) -> Iterator[Batch]:
    records = [value for _, value in head if isinstance(value, Mapping)]
    keys = list(dict.fromkeys(key for record in records for key in record))
    names, sample = list(map(str, keys)), records[:SAMPLE_ROWS]

    def sample_of(index: int) -> list[str]:
        return [text_of(record.get(keys[index])) for record in sample]

    is_spread = (
        reading.options.column is None
        and not tables.columns_of_puzzles(names, sample_of, reading)
        and reading.puzzles_among(map(_joined_lists, sample))
    )
    key = None if is_spread else keys[tables.puzzle_position(names, sample_of, reading)]
    kept = [keys[index] for index in tables.kept_positions(names, reading)]
    for group in _groups(itertools.chain(head, rest)):
        rows = [value if isinstance(value, Mapping) else {key: value} for _, value in group]
        puzzles = columns.from_strings(
            _joined_lists(row) if is_spread else text_of(row.get(key)) for row in rows
        )
        batch = reading.values(puzzles, [number for number, _ in group])
        yield batch._replace(kept=[tables.column_of([row.get(name) for row in rows]) for name in kept])


def _joined_lists(record: Mapping[Any, object]) -> str:
    """For a puzzle that is spread over a record, as rows and sums: the grid first, then single lines."""
    lists = (
        v for key, v in record.items() if isinstance(v, list) and not ANSWER_NAMES.search(str(key).lower())
    )
    return "\n".join(sorted(map(text_of, lists), key=lambda text: "\n" not in text))


def unwrapped(document: object, reading: Reading) -> Sequence[object]:
    """The items of a whole document: those of its list, which may stand under a key, or else itself."""
    for _ in range(tables.DEEPEST):
        if not isinstance(document, dict):
            break
        if any(_is_one_puzzle(value, reading) for value in document.values()):
            break
        lists = {key: value for key, value in document.items() if _holds_items(key, value, reading)}
        if reading.options.column in lists:
            raise UsageError(f"--column picks a field of each record, and {reading.options.column} is a list")
        if len(lists) > 1:
            raise UsageError(
                f"{reading.name} has several lists, {', '.join(lists)}; put one of them in a file"
            )
        if not lists:
            break
        (document,) = lists.values()
    return document if isinstance(document, list) else [document]


def _is_small(value: object) -> bool:
    if isinstance(value, list):
        return len(value) <= MOST_PARTS and not any(isinstance(part, dict) for part in value)
    return isinstance(value, str)


def _holds_items(key: str, value: object, reading: Reading, depth: int = 0) -> bool:
    """Whether there is a puzzle anywhere among the first few things in a list or a record."""
    if ANSWER_NAMES.search(key.lower()) or depth > tables.DEEPEST or not isinstance(value, list | dict):
        return False
    parts = value.items() if isinstance(value, dict) else zip(itertools.repeat(""), value)
    return any(
        _is_one_puzzle(part, reading)
        or (
            (isinstance(part, dict) or isinstance(value, dict))
            and _holds_items(name, part, reading, depth + 1)
        )
        for name, part in itertools.islice(parts, SAMPLE_ROWS)
    )
