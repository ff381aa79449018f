"""Reads the file formats of crossword programs: ipuz, and Across Lite's .puz."""

import json
import re
import struct
from typing import Any

from gridmill.base.decoding import decoded
from gridmill.families.crossword.boards import BLACK

ACROSS_LITE = b"ACROSS&DOWN\0"
IPUZ = re.compile(rb"[^\w{]*+(ipuz\()?\s*+\{.*ipuz\.org", re.DOTALL)
OPEN_MARK = "_"  # unlike a dot, this is open whatever --black says


def is_puzzle_file(head: bytes) -> bool:
    return ACROSS_LITE in head or IPUZ.match(head.replace(b"\0", b"")) is not None


def record_in(data: bytes) -> dict[str, object]:
    """A table row: `puzzle` is the grid with any saved progress, and `solution` has the file's answers."""
    return _across_lite(data) if ACROSS_LITE in data else _ipuz(data)


def _across_lite(data: bytes) -> dict[str, object]:
    import puz

    try:
        file = puz.load(data)
    except (puz.PuzzleFormatError, struct.error, ValueError, IndexError) as error:
        raise ValueError(f"is a damaged .puz file: {getattr(error, 'message', error)}") from None

    def board(cells: str) -> str:
        cells = re.sub("[.:]", BLACK, cells).replace("-", OPEN_MARK)
        return "/".join(cells[row * file.width : (row + 1) * file.width] for row in range(file.height))

    # A diagramless puzzle has its black squares only in its solution.
    fill = "".join(
        answer if answer in ".:" else cell for cell, answer in zip(file.fill, file.solution, strict=False)
    )
    solution = None if file.is_solution_locked() else board(file.solution)
    return {"puzzle": board(fill), "solution": solution, "title": file.title, "author": file.author}


def _ipuz(data: bytes) -> dict[str, object]:
    text = data.decode("utf-16", "replace") if b"\0" in data else decoded(data)
    try:
        file = json.loads(text[text.index("{") : text.rindex("}") + 1])
        if not any("crossword" in kind for kind in file["kind"]):
            raise ValueError(f"its kind is {file['kind']}")
        block = file.get("block", BLACK)
        shown = file.get("saved") or [[""] * len(row) for row in file["puzzle"]]
        puzzle = [
            [_square(cell, letter, block) for cell, letter in zip(*rows, strict=True)]
            for rows in zip(file["puzzle"], shown, strict=True)
        ]
        answers = [[_square(cell, cell, block) for cell in row] for row in file.get("solution") or []]
    except KeyError as error:
        raise ValueError(f"is not an ipuz crossword: it has no {error}") from None
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(f"is not an ipuz crossword: {error}") from None
    boards = {"puzzle": "/".join(map("".join, puzzle)), "solution": "/".join(map("".join, answers)) or None}
    return boards | {name: file.get(name) for name in ("title", "author")}


def _square(cell: Any, letter: Any, block: str) -> str:
    """In ipuz a cell is a clue number, a block, null (no cell), or an object that may also give a letter."""
    if isinstance(cell, dict):
        cell, letter = cell.get("cell", 0), cell.get("value") or letter
    if isinstance(letter, dict):
        letter = letter.get("value")
    if cell is None or block in (cell, letter):
        return BLACK
    if not (isinstance(letter, str) and letter.isalpha()):
        return OPEN_MARK
    return letter if len(letter) == 1 else "+"  # + marks a rebus (several letters), and is refused later
