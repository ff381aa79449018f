"""From a user's file, however it was packed and encoded, to UTF-8 with plain newlines."""

import codecs
import gzip
import io
import itertools
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from pathlib import PurePath
from typing import IO, Any, NamedTuple

import numpy as np
import pyarrow as pa

from gridmill.base.errors import UsageError, log
from gridmill.base.quantities import size_of

BLOCK_BYTES = 1 << 20  # small enough to stay in the cache from one step of reading to the next
HEAD_BYTES = 1 << 16
LONGEST_STRETCH = 64 << 20  # without a line end; so large because a JSON file is often one line
WINDOWS = "cp1252"
GUESSED = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", WINDOWS)
CODECS: dict[bytes, tuple[str, Callable[[Any], Any]]] = {
    b"\x1f\x8b": ("gzip", gzip.open),
    b"\xfd7zXZ\0": ("xz", lzma.open),
    b"BZh[1-9](1AY&SY|\x17rE8P)": ("bz2", lambda stream: pa.CompressedInputStream(stream, "bz2")),
    b"\\(\xb5/\xfd": ("zstd", lambda stream: pa.CompressedInputStream(stream, "zstd")),
}
OTHER_KINDS = {
    b"version https://git-lfs": "a Git LFS pointer, not the file itself; get that with: git lfs pull",
    b"PK\x03\x04": "a zip archive or a workbook; unpack it, or save the sheet as CSV",
    b"7z\xbc\xaf|Rar!\x1a|.{257}ustar[ \0]{2}|.{257}ustar\x0000": "a 7z, RAR or tar archive; unpack it",
    b"\xd0\xcf\x11\xe0": "an .xls workbook or another Office file; save the sheet as .xlsx or CSV",
    b"%PDF-": "a PDF file; copy its text into a file",
    b"{\\\\rtf": "rich text; save it as plain text",
    b"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|....ftyphei": "an image; type its puzzle as text",
    b"SQLite format 3\0": "an SQLite database; export its table as CSV",
    b"\x89HDF\r\n": "an HDF5 file; save its array as .npy",
    b"\x80[\x02-\x05]": "a pickle, which could run code when read; save its data as Parquet or .npy",
}
CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
DOS_END = b"\x1a"


class Opened(NamedTuple):
    """A file's first bytes, and the rest, which may be a pipe."""

    name: str
    head: bytes
    rest: IO[bytes]
    codec: str = ""

    def read(self, size: int) -> bytes:
        """About so many bytes. If a line ends soon after, they end with it, and so in a whole character."""
        try:
            return self.rest.read(size) + self.rest.readline(HEAD_BYTES)
        except (OSError, EOFError, zlib.error, lzma.LZMAError):
            if not self.codec:
                raise
            raise UsageError(f"{self.name} is a damaged or incomplete {self.codec} file") from None

    def chunks(self) -> Iterator[bytes]:
        return itertools.chain([self.head], iter(lambda: self.read(BLOCK_BYTES), b""))


def opened(stream: IO[bytes], name: str) -> Opened:
    """The stream's content, unpacked if it is compressed."""
    file = Opened(name, b"", stream)
    head = file.read(HEAD_BYTES)
    for magic, (codec, unpack) in CODECS.items():
        if re.match(magic, head):
            unpacked = io.BufferedReader(unpack(io.BufferedReader(_Rewound(head, stream))))
            file = Opened(name, b"", unpacked, codec)
            return file._replace(head=file.read(HEAD_BYTES))
    return file._replace(head=head)


class _Rewound(io.RawIOBase):
    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview, /) -> int:  # type: ignore[override]
        data = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def text_blocks(file: Opened, encoding: str | None = None) -> Iterator[bytes]:
    """The text as UTF-8, in blocks of whole lines that each end in a newline."""
    for magic, kind in OTHER_KINDS.items():
        if re.match(magic, file.head, re.DOTALL):
            raise UsageError(f"{file.name} is {kind}")
    for number, block in enumerate(_whole_lines(_as_utf8(file, encoding), file.name)):
        if b"\0" in block or (number == 0 and CONTROL.search(block, 0, HEAD_BYTES // 16)):
            raise _not_text(file.name)
        yield _with_newlines(block) if b"\r" in block else block


def count_lines(data: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))  # faster than bytes.count


def checked_encoding(name: str | None) -> str | None:
    """Validates an `--encoding` option."""
    try:
        return name if name is None else io.TextIOWrapper(io.BytesIO(), name).encoding
    except (LookupError, ValueError):
        raise ValueError("should name a text encoding, such as utf-8, cp1252 or cp1251") from None


def _as_utf8(file: Opened, named: str | None) -> Iterator[bytes]:
    """Without a named encoding, the first chunk that is not plain ASCII decides it for the whole file."""
    encoding, decoder, line = named, None, 1
    for chunk in file.chunks():
        if encoding or not chunk.isascii() or b"\0" in chunk:
            encoding = encoding or _guess(chunk, file.name)
            decoder = decoder or codecs.getincrementaldecoder(encoding)()
            try:
                if encoding == WINDOWS and not named:
                    _refuse_utf8(chunk)
                chunk = decoder.decode(chunk).replace("\ufeff", "").encode()
            except UnicodeError as error:
                raise _undecodable(file.name, line, error) from None
        line += count_lines(chunk)
        yield chunk
    if decoder and decoder.getstate()[0]:
        raise UsageError(f"{file.name}: line {line} ends inside a character; mend it, or pass --encoding")
    if encoding and not named and not encoding.startswith("utf-8"):
        shown = "Windows-1252" if encoding == WINDOWS else encoding.upper()
        log.warning("%s: read it as %s; --encoding names another encoding", file.name, shown)


def _guess(chunk: bytes, name: str) -> str:
    import chardet

    sample = chunk[:HEAD_BYTES] if b"\0" in chunk else chunk  # UTF-32 must be cut at a multiple of 4
    guess = chardet.detect(sample, max_bytes=len(sample), include_encodings=GUESSED, compat_names=False)
    if guess["encoding"] is None:
        raise _not_text(name)
    return guess["encoding"]


def _refuse_utf8(chunk: bytes) -> None:
    """Any bytes pass for Windows-1252, even UTF-8 with one stray byte, whose accents would be garbled."""
    if letters := re.search(r"[^\0-\x7f]", chunk.decode(errors="ignore")):
        chunk.decode()  # points at the stray byte, unless that was in an earlier chunk
        start = chunk.find(letters[0].encode())
        raise UnicodeDecodeError("Windows-1252, as the lines above it are", chunk, start, start + 1, "")


def _undecodable(name: str, line: int, error: UnicodeError) -> UsageError:
    what = "cannot be decoded"
    if isinstance(error, UnicodeDecodeError):
        line += len(error.object[: error.start + 1].splitlines()) - 1
        encoding = "text in this encoding" if error.encoding == "charmap" else error.encoding
        what = f"has the byte 0x{error.object[error.start]:02X}, which is not {encoding}"
    return UsageError(f"{name}: line {line} {what}; mend it, or name the file's encoding with --encoding")


def _not_text(name: str) -> UsageError:
    ending = f"; its name ends in {suffix}" if (suffix := PurePath(name).suffix) else ""
    return UsageError(f"{name} is not text, nor any other kind of file that gridmill reads{ending}")


def _with_newlines(block: bytes) -> bytes:
    codes = np.frombuffer(block, np.uint8)
    if not ((codes[:-1] == ord("\r")) & (codes[1:] != ord("\n"))).any() and block.endswith(b"\n"):
        return block.replace(b"\r", b"")  # several times as fast as looking for pairs
    return block.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _whole_lines(chunks: Iterator[bytes], name: str) -> Iterator[bytes]:
    partial_line: list[bytes] = []
    for chunk in chunks:
        # A carriage return at the very end may have its newline in the next chunk.
        end = chunk.rfind(b"\n") + 1 or chunk.rstrip(b"\r").rfind(b"\r") + 1
        if end:
            yield b"".join([*partial_line, chunk[:end]])
            partial_line = []
        partial_line += filter(None, [chunk[end:]])
        if sum(map(len, partial_line)) > LONGEST_STRETCH:
            raise UsageError(f"{name} has a line of over {size_of(LONGEST_STRETCH)}; put one puzzle a line")
    if last := b"".join(partial_line).removesuffix(DOS_END):
        yield last + b"\n"
