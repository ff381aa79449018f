"""The `ipuz` and `puz` formats: a file for each crossword, for solving apps."""

import html
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from gridmill.exports.characters import UNKNOWN, one_line, transliterated
from gridmill.exports.clues import Clue, Clues
from gridmill.exports.credits import Credits, day_in, in_words
from gridmill.exports.source import Source
from gridmill.puzzle.pictures import Picture

CROSSWORD_FILES = re.compile(r"[a-z]+-\d+\.i?puz")
BLOCK = "#"


class Crossword(NamedTuple):
    title: str
    credits: Credits
    picture: Picture
    """Of the solution."""
    clues: list[Clue]


def write_files(encode: Callable[[Crossword], bytes], source: Source, folder: Path) -> int:
    """Files are named by the row's id. A title ends with the row's date, or else its number from 1."""
    for part in source.parts:
        if not part.family.fills:
            raise source.unsuitable("crosswords", part)
    clues, source, options = Clues(source), source.solved(uniquely=False), source.options
    clues.require_all(source)
    for number, row in enumerate(source.puzzle_rows(), 1):
        family, day = row.part.family, day_in(row.date)
        ending = f", {in_words(day)}" if day else f" {number}" * (len(source) > 1)
        title = one_line(options.title or family.title) + ending
        puzzle = Crossword(title, Credits.of(options, day), family.picture(row.solution, None), clues.of(row))
        (folder / f"{source.file_stem(row)}.{options.format}").write_bytes(encode(puzzle))
    clues.warn_of_missing()
    return len(source)


def as_ipuz(crossword: Crossword) -> bytes:
    """The format's texts are HTML, so they are escaped."""
    title, (author, copyright, day), picture, clues = crossword
    by_direction: dict[str, list[tuple[int, str]]] = {}
    for clue in clues:
        listed = by_direction.setdefault(clue.entry.direction.capitalize(), [])
        listed.append((clue.entry.number, html.escape(clue.shown, quote=False)))
    date = f"{day:%m/%d}/{day.year:04}" if day else ""
    texts = {"title": title, "author": author, "copyright": copyright, "date": date}
    document = {
        "version": "http://ipuz.org/v2",
        "kind": ["http://ipuz.org/crossword#1"],
        **{name: html.escape(text, quote=False) for name, text in texts.items() if text},
        "dimensions": {"width": len(picture.rows[0]), "height": len(picture.rows)},
        "block": BLOCK,
        "empty": 0,
        "puzzle": [[square.number or 0 if square.text else BLOCK for square in row] for row in picture.rows],
        "solution": [[square.text or BLOCK for square in row] for row in picture.rows],
        "clues": by_direction,
    }
    return json.dumps(document).encode() + b"\n"


def as_puz(crossword: Crossword) -> bytes:
    """Version 1.3, in Latin-1, which every app reads; or version 2, in UTF-8, if Latin-1 will not do.

    The format has no field for a date, so that goes in the notes.
    """
    import puz

    title, (author, copyright, day), picture, clues = crossword
    in_order = sorted(clues, key=lambda clue: clue.entry)
    texts = [title, author, copyright, day.isoformat() if day else "", *(clue.shown for clue in in_order)]
    plain = [transliterated(text, lambda character: ord(character) < 256) for text in texts]
    is_lossy = any(UNKNOWN in text for text in plain)
    file = puz.Puzzle("2.0" if is_lossy else "1.3")
    file.title, file.author, file.copyright, file.notes, *file.clues = texts if is_lossy else plain
    file.height, file.width = len(picture.rows), len(picture.rows[0])
    file.solution = "".join(square.text or puz.BLACKSQUARE for row in picture.rows for square in row)
    file.fill = re.sub("[A-Z]", puz.BLANKSQUARE, file.solution)
    return bytes(file.tobytes())
