"""Looks up crosswords' clues, and says which words have none."""

import itertools
import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from gridmill.base.errors import UsageError, log
from gridmill.base.quantities import plural
from gridmill.exports.characters import one_line
from gridmill.exports.parts import Part
from gridmill.exports.source import PuzzleRow, Source
from gridmill.puzzle.family import Entry
from gridmill.store.location import is_uri
from gridmill.store.output import STANDARD_OUTPUT

MAX_WORDS_NAMED = 3
SAMPLE_FILLS = 200


class Clue(NamedTuple):
    entry: Entry
    text: str | None
    """None if the clue files have none."""

    @property
    def shown(self) -> str:
        """The text, or else a placeholder."""
        return self.text or f"Clue for {self.entry} ({len(self.entry.text)} letters)"


class Clues:
    """The clues in the `--clues` files. Each dataset's words are spelt as its own recipe spells them."""

    def __init__(self, source: Source) -> None:
        self._options = options = source.options
        self.are_wanted = bool(options.clues or options.strict)
        crosswords = [part for part in source.parts if part.family.fills]
        if self.are_wanted and not crosswords:
            raise source.unsuitable(f"crosswords, or no {'--clues' if options.clues else '--strict'}")
        self._known = {part.number: self._read(part) for part in crosswords}
        self._missing: set[str] = set()

    def _read(self, part: Part) -> dict[str, str]:
        fills, made_with = part.family.fills, part.dataset.manifest["recipe"]["options"]
        assert fills
        if not (paths := self._options.clues):
            return {}
        answers = frozenset(entry.text for fill in _some_fills(part) for entry in fills.entries(fill))
        files = (fills.read_clues(path, self._options.encoding, made_with, answers) for path in paths)
        return {word: clue for file in files for word, clue in file.items()}

    def of(self, row: PuzzleRow) -> list[Clue]:
        return self.of_fill(row.part, row.solution)

    def of_fill(self, part: Part, fill: str) -> list[Clue]:
        """Across and then down. It is empty for a puzzle without words."""
        entries = part.family.fills.entries(fill) if part.family.fills and fill else ()
        clues = [Clue(one, one_line(self._known[part.number].get(one.text, "")) or None) for one in entries]
        self._missing.update(clue.entry.text for clue in clues if clue.text is None)
        return clues

    def require_all(self, source: Source) -> None:
        """Under `--strict`, refuses before anything is written. Call it on the rows that will be."""
        if not self._options.strict:
            return
        for row in source.puzzle_rows():
            self.of(row)
        if self._missing:
            path = _write_new(_list_path(self._options.out), sorted(self._missing))
            raise UsageError(
                f"there is no clue for {self._some_missing()}\n"
                f"they are listed in {path}; write a clue after each tab, and add that file with --clues"
            )

    def warn_of_missing(self, outcome: str = "they got placeholders") -> None:
        if (paths := self._options.clues) and self._missing:
            files = f"{' and '.join(paths)} {'has' if len(paths) == 1 else 'have'}"
            log.warning("%s no clue for %s; %s (--strict refuses)", files, self._some_missing(), outcome)

    def _some_missing(self) -> str:
        some = ", ".join(sorted(self._missing)[:MAX_WORDS_NAMED])
        return f"{plural(len(self._missing), 'word')}, such as {some}"


def _some_fills(part: Part) -> list[str]:
    if "solution" not in part.dataset.columns:
        return []
    batches = itertools.islice(part.dataset.iter_batches(SAMPLE_FILLS, ["solution"]), 1)
    return [fill for batch in batches for fill in batch[0].to_pylist() if fill]


def _list_path(out: str) -> Path:
    """Beside the export, or in the working folder if the export is not on this machine's disk."""
    path = Path(os.path.expanduser(out))
    if out == STANDARD_OUTPUT or is_uri(out) or path.is_relative_to("/dev"):
        return Path("missing-clues.tsv")
    path = path.resolve() if path.name in ("", "..") else path
    return path.parent / f"{path.stem}-missing-clues.tsv"


def _write_new(first: Path, words: Iterable[str]) -> Path:
    """A file that is there may hold a user's work, so the list then gets a number."""
    content = "".join(f"{word}\t\n" for word in words).encode()
    numbered = (first.with_stem(f"{first.stem}-{number}") for number in itertools.count(2))
    path = next(
        one
        for one in itertools.chain([first], numbered)
        if not os.path.lexists(one) or (one.is_file() and one.read_bytes() == content)
    )
    try:
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                file.write(content)
    except OSError as error:
        raise UsageError(f"some words have no clue; cannot list them in {path}: {error.strerror}") from None
    return path
