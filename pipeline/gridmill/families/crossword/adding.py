"""Adds words to a user's own list."""

import contextlib
import gzip
import os
import shutil
import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from gridmill.base.errors import UsageError, log
from gridmill.families.crossword.text_files import read_text
from gridmill.families.crossword.word_files import DEFAULT_LIST, SEPARATOR, entry_in


class Addition(NamedTuple):
    added: int
    total: int


def add_words(name: str, lines: Iterable[str]) -> Addition:
    """Add entries to a user's list, which need not exist, and rewrite it sorted and without duplicates.

    A word keeps its score unless it is given a new one. Lines of the file that are no entries stay, on top.
    """
    if name == DEFAULT_LIST:
        raise UsageError("the default list is read-only; add to a file, and use --words default --words FILE")
    path = Path(name).expanduser().resolve()
    old_lines = read_text(name, "word list").splitlines() if path.exists() else []
    listing = _Listing()
    others = [line for line in old_lines if line.strip() and listing.take(line) is not None]
    before = len(listing.lines)
    for line in lines:
        if reason := listing.take(line):
            log.warning("left out %r, an entry %s", line.strip(), reason)
    _replace(path, [*others, *(listing.lines[word] for word in sorted(listing.lines))])
    return Addition(len(listing.lines) - before, len(listing.lines))


class _Listing:
    """Each word's line, as `add_words` writes it."""

    def __init__(self) -> None:
        self.lines: dict[str, str] = {}

    def take(self, line: str) -> str | None:
        """Add a line's entry, or return why it has none."""
        try:
            word, score = entry_in(line)
        except ValueError as reason:
            return str(reason)
        if score is None:
            self.lines.setdefault(word, word.lower())
        else:
            self.lines[word] = ";".join([word.lower(), str(score), *SEPARATOR.split(line.strip(), 2)[2:]])
        return None


def _replace(path: Path, lines: list[str]) -> None:
    """Whatever happens, the file has either its old lines or these."""
    data = "".join(f"{line}\n" for line in lines).encode()
    temporary = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with temporary.open("xb") as file:
            file.write(gzip.compress(data) if path.suffix == ".gz" else data)
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(FileNotFoundError):
            shutil.copymode(path, temporary)
        temporary.replace(path)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None
    finally:
        temporary.unlink(missing_ok=True)
