"""The record of finished units. Work is committed only by being written here.

A unit is a pure function, so the journal is a memo table: a unit that it holds is not run again, and a unit
that it has lost runs again. It is a series of immutable files, called segments:

    rows of small units, one Parquet file after another | index | index size | SHA-256 of the index

The index is a line of JSON with the run's progress, then a line for each unit: its key, the file that has its
rows, and its record. Every so often a digest file repeats the lines of the latest segments, so that resuming
a long run reads few files.

A record outlasts its rows. Once other units have turned those into something else, the rows are *freed*:
their file is deleted, and a resumed run still recalls the unit. If it needs the rows after all, it restarts
with them in `redo`. Rows that were damaged or deleted by accident take the same path.
"""

import hashlib
import json
import struct
import uuid
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from gridmill.store.folder import RUN, Folder
from gridmill.store.pieces import PARTS, Encoded, Piece

SEGMENTS = f"{RUN}/journal"
DIGEST = ".digest"
VOID = "-"  # in place of a line's file: the unit must run again
SEGMENTS_PER_DIGEST = 256
TRAILER = struct.Struct("<Q32s")
TAIL_BYTES = 16 << 10  # read first from the end of a segment; it usually holds the whole index

Report = Mapping[str, object]
"""What a unit tells the driver. Each stage declares its own as a TypedDict, of values that JSON can hold."""
R_co = TypeVar("R_co", bound=Report, covariant=True)


Ranges = Mapping[str, Sequence[int]]
"""For some limits, such as `memory`: the lowest and highest values that would give a unit the same result."""


class Usage(NamedTuple):
    """Where and when a unit ran, how long it took, and its peak use of the arena in bytes."""

    worker: str
    started: float
    seconds: float
    high_water: int
    holds_for: Ranges
    concurrency: int = 0
    """How many units could be in flight when it was sent, which may have raised its budget."""

    def holds(self, limits: Mapping[str, int]) -> bool:
        return all(low <= limits[name] <= high for name, (low, high) in self.holds_for.items())


class Record(NamedTuple, Generic[R_co]):
    report: R_co
    rows: Piece | None
    usage: Usage

    @classmethod
    def of(cls, line: str) -> "Record[Any]":
        report, rows, usage = json.loads(line.split("\t")[2])
        return cls(report, rows and Piece(*rows), Usage(*usage))


class Index(NamedTuple):
    header: dict[str, Any]
    lines: list[str]


class Commit(NamedTuple):
    folder: Folder
    files: list[tuple[str, list[bytes], Index]]
    """The name, rows and index of each."""
    emptied: list[str]

    def save(self) -> list[str]:
        """Returns the files whose rows are all freed. They may go, now that what replaces them is safe."""
        for name, rows, index in self.files:
            text = "\n".join([json.dumps(index.header), *index.lines]).encode()
            self.folder.write(name, *rows, text, TRAILER.pack(len(text), hashlib.sha256(text).digest()))
        return self.emptied


class Journal:
    def __init__(
        self, folder: Folder, limits: Mapping[str, int] | None = None, redo: Collection[object] = ()
    ) -> None:
        """`limits` are this run's, and may differ from an earlier one's. `redo` has pieces to make again."""
        self._folder, self._limits = folder, limits
        segments = folder.sizes_in(SEGMENTS)
        self.earlier_files = segments | folder.sizes_in(PARTS)
        """The size of each file that was there when the journal was opened."""
        self._number = max(map(_number_of, segments), default=0)
        indexes = _read_indexes(folder, segments, [name for name in segments if name.endswith(DIGEST)])
        covered = {name for index in indexes.values() for name in index.header.get("covers", ())}
        self._undigested = _read_indexes(folder, segments, segments.keys() - covered - indexes.keys())
        indexes |= self._undigested
        self._earlier_lines = {
            line.partition("\t")[0]: line for name in sorted(indexes) for line in indexes[name].lines
        }
        self._start_segment()
        for key, line in self._earlier_lines.items() if redo else ():
            if Record.of(line).rows in redo:  # this is committed too, as the redoing may take several runs
                self._earlier_lines[key] = "\t".join([key, VOID, line.split("\t")[2]])
                self._lines.append(self._earlier_lines[key])
        self._pieces_in = Counter(line.split("\t", 2)[1] for line in self._earlier_lines.values())
        self._emptied: list[str] = []
        self.live: set[Piece] = set()
        """The rows of the units that were added or recalled, unless they are freed or lost."""
        self.lost: set[Piece] = set()
        """The rows of recalled units whose file has gone."""
        self.freed_bytes = 0
        """How much has been freed since the last commit."""

    def usable(self, key: str) -> Record[Any] | None:
        """What an earlier run recorded for this unit, unless it must run again."""
        record = self.earlier(key)
        is_void = record and self._earlier_lines[key].split("\t", 2)[1] == VOID
        return record if record and not is_void and self.holds(record) else None

    def earlier(self, key: str) -> Record[Any] | None:
        """The same, also if it must run again."""
        line = self._earlier_lines.get(key)
        return Record.of(line) if line else None

    def holds(self, record: Record[Any]) -> bool:
        """False if the change of a limit may alter its result."""
        return self._limits is None or record.usage.holds(self._limits)

    def recall(self, key: str) -> Record[Any] | None:
        """Like `usable`, but the record becomes part of this run, and is given only once."""
        if record := self.usable(key):
            del self._earlier_lines[key]
            if record.rows:
                (self.live if self.inherits(record.rows) else self.lost).add(record.rows)
        return record

    def inherits(self, piece: Piece) -> bool:
        """True if the piece was written by an earlier run, and its file is still long enough."""
        return self.earlier_files.get(piece.file, -1) >= piece.offset + piece.size

    def earlier_pieces(self) -> Iterator[Piece]:
        """The rows of an earlier run's units, except for units that `recall` has returned already."""
        return filter(None, (Record.of(line).rows for line in self._earlier_lines.values()))

    def drop_orphans(self) -> None:
        """Delete the parts of units that were never committed."""
        orphans = [name for name in self.earlier_files.keys() - self._pieces_in if name.startswith(PARTS)]
        self._folder.map(self._folder.delete, orphans)

    def free(self, piece: Piece) -> None:
        """Note that no unit needs these rows any more."""
        if piece in self.live:
            self.live.remove(piece)
            self._pieces_in[piece.file] -= 1
            self.freed_bytes += piece.size
            if not self._pieces_in[piece.file]:
                self._emptied.append(piece.file)

    def add(self, key: str, report: Report, rows: Piece | Encoded | None, usage: Usage) -> Record[Any]:
        """Record a finished unit. It is durable, and its rows can be read, only after the next `commit`."""
        if isinstance(rows, Encoded):
            encoded, rows = rows, Piece.of(rows, self._segment, self.pending_bytes)
            self._inline_rows.append(encoded.data)
            self.pending_bytes += rows.size
        if rows:
            self.live.add(rows)
            self._pieces_in[rows.file] += 1
        outcome = json.dumps([report, rows, usage])
        self._lines.append(f"{key}\t{rows.file if rows else ''}\t{outcome}")
        return Record(json.loads(outcome)[0], rows, usage)  # so that a resumed run sees an equal report

    def commit(self, progress: Mapping[str, object]) -> Commit:
        """Close the segment. The caller must save each commit, in order."""
        emptied = [file for file in dict.fromkeys(self._emptied) if not self._pieces_in[file]]
        files: list[tuple[str, list[bytes], Index]] = []
        if self._lines:
            self._undigested[self._segment] = index = Index(dict(progress), self._lines)
            files.append((self._segment, self._inline_rows, index))
        # A segment can be deleted only once a digest has its records.
        if len(self._undigested) >= SEGMENTS_PER_DIGEST or not self._undigested.keys().isdisjoint(emptied):
            covered = sorted(self._undigested)
            lines = [line for name in covered for line in self._undigested[name].lines]
            files.append((self._segment + DIGEST, [], Index({**progress, "covers": covered}, lines)))
            self._undigested = {}
        self._start_segment()
        self._emptied, self.freed_bytes = [], 0
        return Commit(self._folder, files, emptied)

    def _start_segment(self) -> None:
        self._number += 1
        self._segment = f"{SEGMENTS}/{self._number:09}-{uuid.uuid4().hex[:12]}"
        self._lines: list[str] = []
        self._inline_rows: list[bytes] = []
        self.pending_bytes = 0


def last_progress(folder: Folder) -> dict[str, Any]:
    """The run's progress at its last commit; empty if there was none."""
    for name, size in reversed(folder.sizes_in(SEGMENTS).items()):
        if not name.endswith(DIGEST) and (header := _read_index(folder, name, size).header):
            return header
    return {}


def _number_of(segment: str) -> int:
    number = segment.rpartition("/")[2].partition("-")[0]
    return int(number) if number.isdecimal() else 0


def _read_indexes(folder: Folder, sizes: Mapping[str, int], names: Iterable[str]) -> dict[str, Index]:
    names = list(names)
    indexes = folder.map(lambda name: _read_index(folder, name, sizes[name]), names)
    return dict(zip(names, indexes, strict=True))


def _read_index(folder: Folder, name: str, file_size: int) -> Index:
    """A segment's index; an empty one if the segment is damaged or missing."""
    try:
        tail = folder.read(name, max(file_size - TAIL_BYTES, 0))
        size, checksum = TRAILER.unpack(tail[-TRAILER.size :])
        if len(tail) < size + TRAILER.size <= file_size:
            tail = folder.read(name, file_size - size - TRAILER.size)
    except (FileNotFoundError, struct.error):
        return Index({}, [])
    text = tail[: -TRAILER.size][-size:]
    if hashlib.sha256(text).digest() != checksum:
        return Index({}, [])
    header, *lines = text.decode().split("\n")
    return Index(json.loads(header), lines)
