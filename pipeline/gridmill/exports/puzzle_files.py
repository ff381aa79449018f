"""The `ipuz` and `puz` formats: a file for each crossword, for solving apps."""

import html
import json
import re
from collections.abc import Callable
from pathlib import Path

from gridmill.exports.clues import UNKNOWN, Clue, Clues, one_line, transliterated
from gridmill.exports.source import Source
from gridmill.puzzle.pictures import Picture

CROSSWORD_FILES = re.compile(r"[a-z]+-\d+\.i?puz")
BLOCK = "#"


def write_files(encode: Callable[[str, Picture, list[Clue]], bytes], source: Source, folder: Path) -> int:
    """Files are named by the row's id. Titles are numbered from 1, like the puzzles in a book."""
    clues, source = Clues(source), source.solved(uniquely=False)
    title = one_line(source.options.title or source.family.title)
    digits = max(5, len(str(source.last_id)))
    for number, row in enumerate(source.puzzle_rows(), 1):
        picture = source.family.picture(row.solution, None)
        content = encode(f"{title} {number}" if len(source) > 1 else title, picture, clues.of(row.solution))
        (folder / f"{source.family.name}-{row.id:0{digits}}.{source.options.format}").write_bytes(content)
    clues.warn_of_missing()
    return len(source)


def as_ipuz(title: str, picture: Picture, clues: list[Clue]) -> bytes:
    """The format's texts are HTML, so they are escaped."""
    by_direction: dict[str, list[tuple[int, str]]] = {}
    for number, direction, text in clues:
        by_direction.setdefault(direction.capitalize(), []).append((number, html.escape(text, quote=False)))
    document = {
        "version": "http://ipuz.org/v2",
        "kind": ["http://ipuz.org/crossword#1"],
        "title": html.escape(title, quote=False),
        "dimensions": {"width": len(picture.rows[0]), "height": len(picture.rows)},
        "block": BLOCK,
        "empty": 0,
        "puzzle": [[square.number or 0 if square.text else BLOCK for square in row] for row in picture.rows],
        "solution": [[square.text or BLOCK for square in row] for row in picture.rows],
        "clues": by_direction,
    }
    return json.dumps(document).encode() + b"\n"


def as_puz(title: str, picture: Picture, clues: list[Clue]) -> bytes:
    """Version 1.3, in Latin-1, which every app reads; or version 2, in UTF-8, if Latin-1 will not do."""
    import puz

    texts = [title, *(clue.text for clue in sorted(clues))]
    plain = [transliterated(text, lambda character: ord(character) < 256) for text in texts]
    is_lossy = any(UNKNOWN in text for text in plain)
    file = puz.Puzzle("2.0" if is_lossy else "1.3")
    file.title, *file.clues = texts if is_lossy else plain
    file.height, file.width = len(picture.rows), len(picture.rows[0])
    file.solution = "".join(square.text or puz.BLACKSQUARE for row in picture.rows for square in row)
    file.fill = re.sub("[A-Z]", puz.BLANKSQUARE, file.solution)
    return bytes(file.tobytes())
