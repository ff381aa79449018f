"""From bytes to text: compression, encodings, and files of other kinds."""

import bz2
import gzip
import io
import lzma
import pickle
import tarfile

import pyarrow as pa
import pytest

from gridmill import UsageError
from gridmill.base.decoding import text_blocks
from gridmill.base.unpacking import opened
from tests.inputs.reading import read_text
from tests.support import PUZZLE

TABLE = f"author,puzzle\nJos\u00e9,{PUZZLE}\n"
PLAIN_LINES = f"Ann,{PUZZLE}\n" * 20_000  # more than a block
PACKERS = {
    "gzip": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zstd": lambda data: pa.compress(data, "zstd", asbytes=True),
}


def text_of(data, encoding=None):
    return b"".join(text_blocks(opened(io.BytesIO(data), "in"), encoding)).decode()


@pytest.mark.parametrize("codec", PACKERS)
def test_a_compressed_file(codec):
    packed = PACKERS[codec](TABLE.encode())
    assert text_of(packed) == TABLE
    assert text_of(packed + packed) == TABLE + TABLE
    with pytest.raises(UsageError, match=f"damaged or incomplete {codec} file"):
        text_of(packed[:-9])


@pytest.mark.parametrize(
    ("encoding", "shown"),
    [("cp1252", "Windows-1252"), ("utf-16", "UTF-16"), ("utf-16-be", "UTF-16-BE"), ("utf-32", "UTF-32")],
)
@pytest.mark.parametrize("text", [TABLE, PLAIN_LINES + TABLE], ids=["early", "late"])
def test_a_guessed_encoding_gets_a_notice(encoding, shown, text, caplog):
    assert text_of(text.encode(encoding), encoding) == text
    assert not caplog.text
    assert text_of(text.encode(encoding)) == text
    assert caplog.text.count(f"read it as {shown};") == 1


@pytest.mark.parametrize(
    "text",
    [TABLE, PLAIN_LINES + TABLE, "\x1b[1m1\x1b[0m\u2502\x1b[2m.\x1b[0m\n" * 9, "\u00e9\n"],
    ids=range(4),
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_utf8_gets_no_notice(text, encoding, caplog):
    assert text_of(text.encode(encoding)) == text
    assert not caplog.text


@pytest.mark.parametrize(
    ("parts", "line"),
    [
        ([TABLE, b"\xe9\n"], 3),
        ([b"\x92\n", TABLE], 1),
        ([TABLE, PLAIN_LINES, b"\xff\n"], 20_003),
        ([b"\x92\n", PLAIN_LINES, TABLE], 20_003),
        ([TABLE, b"\xc3"], 3),
    ],
    ids=range(5),
)
def test_a_stray_byte_never_garbles_utf8(parts, line):
    data = b"".join(part.encode() if isinstance(part, str) else part for part in parts)
    with pytest.raises(UsageError, match=f"line {line} .*`encoding`"):
        text_of(data)


def test_the_encoding_option(tmp_path):
    data = f"\u043a\u043e\u0442\n{PUZZLE}\n".encode("cp1251")
    assert read_text("sudoku", data, tmp_path, encoding="cp1251", column="\u043a\u043e\u0442") == [PUZZLE]
    for name in ("klingon", "hex", ""):
        with pytest.raises(UsageError, match="should name a text encoding"):
            read_text("sudoku", data, tmp_path, encoding=name)


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "a Git LFS pointer"),
        (b"%PDF-1.7\n", "a PDF file"),
        (b"\x89PNG\r\n\x1a\n", "an image"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", r"an \.xls workbook"),
        (b"{\\rtf1 ", "rich text"),
        (pickle.dumps([PUZZLE]), "a pickle"),
        (gzip.compress(tarfile.TarInfo("a.txt").tobuf()), "tar archive"),
    ],
    ids=range(7),
)
def test_another_kind_of_file_is_named(data, kind):
    with pytest.raises(UsageError, match=kind):
        text_of(data)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_wide_encoding_is_seen_in_three_characters(encoding, tmp_path):
    assert read_text("crossword", "B..".encode(encoding), tmp_path) == ["B.."]
