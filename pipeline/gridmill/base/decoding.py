"""From a user's file, however it was saved, to UTF-8 with plain newlines."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from typing import IO, NamedTuple, Protocol

import numpy as np

from gridmill.base.errors import UsageError
from gridmill.base.quantities import size_of

BLOCK_BYTES = 1 << 20  # small enough to stay in the cache from one step of reading to the next
HEAD_BYTES = 1 << 16
LONGEST_STRETCH = 64 << 20  # without a line end; so large because a JSON file is often one line
GZIP_MAGIC = b"\x1f\x8b"
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
OTHER_KINDS = {
    b"PK\x03\x04": "a zip archive or a workbook; unpack it, or save the sheet as CSV",
    b"\xd0\xcf\x11\xe0": "a workbook or another Office file; save the sheet as CSV",
    b"%PDF-": "a PDF file; copy its text into a file",
    b"{\\rtf": "rich text; save it as plain text",
}
CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
DOS_END = b"\x1a"


class Stream(Protocol):
    def read(self, size: int, /) -> bytes: ...


class Opened(NamedTuple):
    """A file's first bytes, and the rest, which may be a pipe."""

    name: str
    head: bytes
    rest: Stream

    def chunks(self) -> Iterator[bytes]:
        chunk = self.head
        while chunk:
            yield chunk
            chunk = _read(self.rest, BLOCK_BYTES, self.name)


def opened(stream: IO[bytes], name: str) -> Opened:
    """The stream's content, unpacked if it is gzipped."""
    head = stream.read(HEAD_BYTES)
    if not head.startswith(GZIP_MAGIC):
        return Opened(name, head, stream)
    unpacked = gzip.GzipFile(fileobj=io.BufferedReader(_Rewound(head, stream)))
    return Opened(name, _read(unpacked, HEAD_BYTES, name), unpacked)


def _read(stream: Stream, size: int, name: str) -> bytes:
    try:
        return stream.read(size)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise UsageError(f"{name} is a damaged or incomplete gzip file") from None


class _Rewound(io.RawIOBase):
    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview, /) -> int:  # type: ignore[override]
        data = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def text_blocks(file: Opened) -> Iterator[bytes]:
    """The text as UTF-8, in blocks of whole lines that each end in a newline."""
    for magic, kind in OTHER_KINDS.items():
        if file.head.startswith(magic):
            raise UsageError(f"{file.name} is {kind}")
    encoding = _wide_encoding(file.head)
    chunks = _narrowed(file.chunks(), encoding) if encoding else file.chunks()
    for number, block in enumerate(_whole_lines(chunks, file.name)):
        if number == 0 and CONTROL.search(block, 0, HEAD_BYTES // 16):
            raise _not_text(file.name)
        if b"\r" in block:
            block = _with_newlines(block)
        yield block if block.isascii() else decoded(block).replace("\ufeff", "").encode()


def _with_newlines(block: bytes) -> bytes:
    codes = np.frombuffer(block, np.uint8)
    if not ((codes[:-1] == ord("\r")) & (codes[1:] != ord("\n"))).any() and block.endswith(b"\n"):
        return block.replace(b"\r", b"")  # several times as fast as looking for pairs
    return block.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def decoded(data: bytes) -> str:
    """Decodes UTF-8, or else Windows-1252."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")


def _not_text(name: str) -> UsageError:
    return UsageError(f"{name} is not text, nor any other kind of file that gridmill reads")


def _wide_encoding(head: bytes) -> str | None:
    for mark, encoding in BYTE_ORDER_MARKS.items():
        if head.startswith(mark):
            return encoding
    for encoding, high, low in (("utf-16-le", head[1::2], head[::2]), ("utf-16-be", head[::2], head[1::2])):
        if high.count(0) > 0.9 * len(high) and low.count(0) < 0.1 * len(low):
            return encoding
    return None


def _narrowed(chunks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    return (text.encode() for text in codecs.iterdecode(chunks, encoding, errors="replace"))


def _whole_lines(chunks: Iterator[bytes], name: str) -> Iterator[bytes]:
    partial_line: list[bytes] = []
    for chunk in chunks:
        if b"\0" in chunk:
            raise _not_text(name)
        # A carriage return at the very end may have its newline in the next chunk.
        end = chunk.rfind(b"\n") + 1 or chunk.rstrip(b"\r").rfind(b"\r") + 1
        if end:
            yield b"".join([*partial_line, memoryview(chunk)[:end]])
            partial_line = []
        partial_line.append(chunk[end:])
        if sum(map(len, partial_line)) > LONGEST_STRETCH:
            raise UsageError(f"{name} has a line of over {size_of(LONGEST_STRETCH)}; put one puzzle a line")
    if last := b"".join(partial_line).removesuffix(DOS_END):
        yield last + b"\n"
