"""CSV, and its kin with other separators. Every field is text, so leading zeros survive."""

import contextlib
import csv
import io
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import pyarrow as pa
import pyarrow.csv

from gridmill.base import columns
from gridmill.base.errors import UsageError
from gridmill.base.quantities import plural
from gridmill.inputs import tables
from gridmill.inputs.batches import LONGEST_LINE, Batch, Reading
from gridmill.inputs.tables import PUZZLE_NAMES, SAMPLE_ROWS, folded
from gridmill.puzzle import layout
from gridmill.store.pieces import grouped

SEPARATORS = "\t,;| "
NO_SEPARATOR = "\x1f"  # for a single column
MOST_COLUMNS = 1000
MOST_TITLE_ROWS = 30
SPACED_COMMENT = re.compile(r"(#+|//)([ \t].*)?")
RULE = re.compile(r"[-:=+ ]*-[-:=+ ]*")  # under the header of a table in Markdown or from a database
FOOTER = re.compile(r"\d+ puzzles? (generated|solved) in .*|\(\d+ rows?\)|```")  # qqwing's; psql's

csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))


class Record(NamedTuple):
    line: int
    fields: list[str]


class Shape(NamedTuple):
    """How a text is a table."""

    separator: str
    titles: list[Record]
    names: list[str]
    has_header: bool
    sample: list[Record]
    """Its first rows."""
    first_line: int
    """Of the rows."""

    def sample_of(self, index: int) -> list[str]:
        return [record.fields[index] for record in self.sample if index < len(record.fields)]


def shape_of(head: str, reading: Reading) -> Shape | None:
    """The table that a text starts with, if it is one."""
    is_asked = reading.options.format == "csv" or reading.options.column is not None or reading.options.keep
    separators = [separator for separator in SEPARATORS if separator in head]
    if is_asked or '"' in head or _names_puzzles([head[: head.find("\n")]], reading):
        separators.append(NO_SEPARATOR)
    shapes = [shape for separator in separators for shape in _shapes(head, separator, reading)]
    for shape in shapes:
        is_titled_list = (
            len(shape.names) == 1 and shape.has_header and not _names_puzzles(shape.names, reading)
        )
        if (is_asked or not is_titled_list) and tables.columns_of_puzzles(
            shape.names, shape.sample_of, reading
        ):
            return shape
    for shape in shapes:  # whose puzzles are all faulty
        is_table = is_asked or (len(shape.names) > 1 and _is_regular(shape))
        if is_table and shape.has_header and _names_puzzles(shape.names, reading):
            return shape
    if reading.options.format == "csv" or reading.options.column is not None:
        return max(shapes, key=lambda shape: len(shape.names), default=None)
    return None


def _shapes(head: str, separator: str, reading: Reading) -> Iterator[Shape]:
    """The ways to take the text: under a header that names the puzzles, or from the first row with one."""
    records: list[Record] = []
    with contextlib.suppress(UsageError):  # the head may end inside quotes
        every = _records(io.StringIO(head), separator, 1, reading)
        records += itertools.islice(every, MOST_TITLE_ROWS + SAMPLE_ROWS)

    if any(len(record.fields) > MOST_COLUMNS for record in records):
        return

    def shape(top: int, *, has_header: bool) -> Shape:
        fields, rows = records[top].fields, records[top + has_header :]
        names = [name.strip() for name in fields] if has_header else [str(n + 1) for n in range(len(fields))]
        sample = [row for row in rows if not _is_filler(row, len(names), has_header, reading)][:SAMPLE_ROWS]
        first_line = rows[0].line if rows else records[top].line + 1
        return Shape(separator, records[:top], names, has_header, sample, first_line)

    candidates = (row for row in records[:MOST_TITLE_ROWS] if not _is_filler(row, 0, False, reading))
    top = next((records.index(row) for row in candidates if reading.puzzles_among(row.fields)), len(records))
    while 0 < top < len(records) and _are_numbered(records[top - 1], records[top]):
        top -= 1  # to a row whose puzzle is faulty
    above = range(min(top, MOST_TITLE_ROWS))
    shapes = [shape(row, has_header=True) for row in above if _names_puzzles(records[row].fields, reading)]
    if top < len(records):
        width = len(records[top].fields)
        headers = [row for row in above if _is_header(records[row].fields, width)]
        shapes += [shape(row, has_header=True) for row in headers[-1:]] or [shape(top, has_header=False)]
    elif records and not reading.puzzles_among(records[0].fields):
        shapes.append(shape(0, has_header=True))
    for found in shapes:
        # Rows above a table are skipped, so none may be a puzzle, or a faulty one.
        if all(map(_is_title, found.titles)) and (len(found.names) > 1 or separator == NO_SEPARATOR):
            is_named = found.has_header and separator != " " and _names_puzzles(found.names, reading)
            if _is_regular(found) or (is_named and _mostly_fits(found)) or not found.sample:
                yield found


def _names_puzzles(fields: Sequence[str], reading: Reading) -> bool:
    column = reading.options.column
    wanted = PUZZLE_NAMES if column is None or column.isdigit() else [folded(column)]
    return any(folded(field) in wanted for field in fields)


def _are_numbered(*records: Record) -> bool:
    """Whether they are alike in width, and each starts with a number, though not as labels do."""
    return len({len(record.fields) for record in records}) == 1 and all(
        fields[0].isdigit() and not layout.counts_up(fields) for _, fields in records
    )


def _is_header(fields: Sequence[str], width: int) -> bool:
    names = [field.strip() for field in fields if field.strip()]
    is_worded = all(_is_worded(name) or name == "#" for name in names) or layout.counts_up(names)
    return len(fields) == width and 2 * len(names) >= width and is_worded and fields[0] != "#"


def _is_worded(text: str) -> bool:
    """Whether a field is more like a name or a sentence than a puzzle with a slip in it."""
    return 3 * sum(map(str.isalpha, text)) >= len(text) and not re.search(r"\.\.[^.]|[.#_]/|/[.#_]|__", text)


def _is_title(record: Record) -> bool:
    text = " ".join(record.fields).strip()
    has_words = re.search(r"[^\W\d_]{3}", text) and not re.search(
        r"[-.0-9*_#/]{14}|\.\.[0-9/]|[./]{2}\.", text
    )
    return bool(has_words or not text or layout.WORDY_COMMENT.match(text) or RULE.fullmatch(text))


def _is_regular(shape: Shape) -> bool:
    """Whether it has rows, all as wide as itself; and under a header, more than one name."""
    names = [name for name in shape.names if name]
    is_padded_title = shape.has_header and len(shape.names) > 2 and len(names) == 1
    widths = {len(record.fields) for record in shape.sample}
    return widths == {len(shape.names)} and not is_padded_title


def _mostly_fits(shape: Shape) -> bool:
    return sum(map(bool, shape.names)) > 1 and any(len(record.fields) > 1 for record in shape.sample)


def _is_filler(record: Record, width: int, has_header: bool, reading: Reading) -> bool:
    """Whether a record is a comment, a rule or a footer."""
    first = record.fields[0].strip()
    if first.startswith(layout.COMMENT_MARKS):
        if reading.rows_are_like_boards:
            return SPACED_COMMENT.fullmatch(first) is not None
        return not (has_header and len(record.fields) == width and re.fullmatch("#[0-9]{1,9}", first))
    text = " ".join(record.fields).strip()
    return bool(FOOTER.fullmatch(text) or (RULE.fullmatch(text) and "---" in text))


def _records(lines: Iterable[str], separator: str, first: int, reading: Reading) -> Iterator[Record]:
    """Those that are not empty."""
    if separator == " ":
        lines = (line.strip(" \n") + "\n" for line in lines)
    # A quote in a comment must not open a field.
    lines = (
        line.replace('"', "") if line.startswith("# ") and line.count('"') % 2 else line for line in lines
    )
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), first
    try:
        for fields in reader:
            if any(map(str.strip, fields)):
                yield Record(line, fields)
            line = first + reader.line_num
    except csv.Error as error:
        raise UsageError(
            f"{reading.name}: line {line} has a field that is too long or badly quoted: {error}"
        ) from None


def read_delimited(blocks: Iterable[bytes], shape: Shape, reading: Reading) -> Iterator[Batch]:
    wanted = [
        tables.puzzle_position(shape.names, shape.sample_of, reading),
        *tables.kept_positions(shape.names, reading),
    ]
    titles = [record for record in shape.titles if not record.fields[0].startswith(("#", "sep=", "```"))]
    if titles:
        reading.tell_of_titles(len(titles), titles[0].line, shape.separator.join(titles[0].fields))
    blocks, line = _from_line(blocks, shape.first_line), shape.first_line
    for block in blocks:
        if b'"' in block:  # a quoted field can run on into the next block
            yield from _read_records(itertools.chain([block], blocks), line, shape, wanted, reading)
        else:
            batch = _read_in_bulk(block, shape, wanted, reading)
            yield from [batch] if batch else _read_records([block], line, shape, wanted, reading)
            line += len(batch.valid) if batch else block.count(b"\n")


def _from_line(blocks: Iterable[bytes], line: int) -> Iterator[bytes]:
    for block in blocks:
        if line > 1:
            *skipped, block = block.split(b"\n", line - 1)
            line -= len(skipped)
        if block:
            yield block


def _read_in_bulk(block: bytes, shape: Shape, wanted: Sequence[int], reading: Reading) -> Batch | None:
    """A block in which each line is a clean row; None for any other."""
    if shape.separator == " " or (b"#" in block and re.search(b"(?m)^#", block)):
        return None
    if b" " in block and (shape.separator.encode() + b" " in block or re.search(b"(?m)^ ", block)):
        return None
    names = [str(index) for index in range(len(shape.names))]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(block),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(block) + 1),
            pyarrow.csv.ParseOptions(delimiter=shape.separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    puzzles, *kept = (table[index].combine_chunks() for index in wanted)
    batch = Batch(*reading.reader.read(columns.to_texts(puzzles)), kept)
    return batch if batch.valid.all() else None


def _read_records(
    blocks: Iterable[bytes], first: int, shape: Shape, wanted: Sequence[int], reading: Reading
) -> Iterator[Batch]:
    width = len(shape.names)
    lines = (line for block in blocks for line in io.StringIO(block.decode()))
    records = _records(lines, shape.separator, first, reading)
    rows = (
        record
        for record in records
        if not _is_filler(record, width, shape.has_header, reading) and record.fields != shape.names
    )
    for group in grouped(rows, lambda row: sum(map(len, row.fields)) + 32 * len(row.fields), LONGEST_LINE):
        puzzles, *kept = (
            [row.fields[index] if index < len(row.fields) else "" for row in group] for index in wanted
        )
        faults = {}
        for index, (_, fields) in enumerate(group):
            if len(fields) != width and not shape.has_header and reading.options.column is None:
                puzzles[index] = shape.separator.join(fields)  # a line with other notes than the rest
            elif any(map(str.strip, fields[width:])):
                faults[index] = (
                    f"has {plural(len(fields), 'field')}, and the first row {width}; quote the long one"
                )
        batch = reading.values(columns.from_strings(puzzles), [row.line for row in group], faults)
        yield batch._replace(kept=[columns.from_strings(values) for values in kept])
