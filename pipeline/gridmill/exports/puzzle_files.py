"""`ipuz` and `puz`: a file for each crossword, as solving apps read them."""

import html
import json
import re
from collections.abc import Callable
from pathlib import Path

from gridmill.exports.clues import UNKNOWN, Clue, Clues, folded, one_line
from gridmill.exports.source import Source
from gridmill.puzzle.pictures import Picture

OWN_FILE = re.compile(r"[a-z]+-\d+\.i?puz")
BLOCK = "#"


def write_ipuz(source: Source, folder: Path) -> int:
    return _write_each(source, folder, _ipuz)


def write_puz(source: Source, folder: Path) -> int:
    return _write_each(source, folder, _puz)


def _write_each(source: Source, folder: Path, encode: Callable[[str, Picture, list[Clue]], bytes]) -> int:
    """Files are named by id. Titles count from 1, as the puzzles of a book do."""
    clues, source = Clues(source), source.solved(uniquely=False)
    title = one_line(source.options.title or source.family.title)
    digits = max(5, len(str(source.dataset.manifest["totals"]["rows"] - 1)))
    for number, row in enumerate(source.posed(), 1):
        picture = source.family.picture(row.solution, None)
        content = encode(f"{title} {number}" if len(source) > 1 else title, picture, clues.of(row.solution))
        (folder / f"{source.family.name}-{row.id:0{digits}}.{source.options.format}").write_bytes(content)
    clues.tell_what_lacks()
    return len(source)


def _ipuz(title: str, picture: Picture, clues: list[Clue]) -> bytes:
    """Its texts are HTML."""
    document = {
        "version": "http://ipuz.org/v2",
        "kind": ["http://ipuz.org/crossword#1"],
        "title": html.escape(title, quote=False),
        "dimensions": {"width": len(picture.rows[0]), "height": len(picture.rows)},
        "block": BLOCK,
        "empty": 0,
        "puzzle": [[square.number or 0 if square.text else BLOCK for square in row] for row in picture.rows],
        "solution": [[square.text or BLOCK for square in row] for row in picture.rows],
        "clues": {
            direction.capitalize(): [
                [clue.number, html.escape(clue.text, quote=False)]
                for clue in clues
                if clue.direction == direction
            ]
            for direction in dict.fromkeys(clue.direction for clue in clues)
        },
    }
    return json.dumps(document).encode() + b"\n"


def _puz(title: str, picture: Picture, clues: list[Clue]) -> bytes:
    """In Latin-1, which every app reads, unless that would lose a character: then in version 2, as UTF-8."""
    import puz

    texts = [title, *(clue.text for clue in sorted(clues))]
    plain = [folded(text, lambda character: ord(character) < 256) for text in texts]
    is_lossy = any(UNKNOWN in text for text in plain)
    file = puz.Puzzle("2.0" if is_lossy else "1.3")
    file.title, *file.clues = texts if is_lossy else plain
    file.height, file.width = len(picture.rows), len(picture.rows[0])
    file.solution = "".join(square.text or puz.BLACKSQUARE for row in picture.rows for square in row)
    file.fill = re.sub("[A-Z]", puz.BLANKSQUARE, file.solution)
    return bytes(file.tobytes())
