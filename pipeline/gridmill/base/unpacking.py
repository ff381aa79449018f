"""Opens a user's file or pipe, and unpacks it if it is compressed."""

import gzip
import io
import itertools
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from typing import IO, Any, NamedTuple

import pyarrow as pa

from gridmill.base.errors import UsageError

BLOCK_BYTES = 1 << 20  # small enough to stay in the cache from one step of reading to the next
HEAD_BYTES = 1 << 16
CODECS: dict[bytes, tuple[str, Callable[[Any], Any]]] = {
    b"\x1f\x8b": ("gzip", gzip.open),
    b"\xfd7zXZ\0": ("xz", lzma.open),
    b"BZh[1-9](1AY&SY|\x17rE8P)": ("bz2", lambda stream: pa.CompressedInputStream(stream, "bz2")),
    b"\\(\xb5/\xfd": ("zstd", lambda stream: pa.CompressedInputStream(stream, "zstd")),
}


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
