"""Reads the file formats of crossword programs: ipuz, and Across Lite's .puz."""

import io
import json
import re
import struct
from typing import Any

from gridmill.base.decoding import opened, text_blocks
from gridmill.base.errors import log
from gridmill.families.crossword.boards import BLACK, REBUS

ACROSS_LITE = b"ACROSS&DOWN\0"
JSON_PUZZLE = re.compile(rb'[^\w{]*+(ipuz\()?\s*+\{.*(ipuz\.org|"gridnums"\s*:)', re.DOTALL)
OPEN_MARK = "_"  # unlike a dot, this is open whatever --black says
SIDES = {"T": (-1, 0), "R": (0, 1), "B": (1, 0), "L": (0, -1)}


def is_puzzle_file(head: bytes) -> bool:
    return ACROSS_LITE in head or JSON_PUZZLE.match(head.replace(b"\0", b"")) is not None


def record_in(data: bytes) -> dict[str, object]:
    """A table row: `puzzle` is the grid with any saved progress, and `solution` has the file's answers."""
    return _across_lite(data) if ACROSS_LITE in data else _ipuz(data)


def _across_lite(data: bytes) -> dict[str, object]:
    import puz

    try:
        file = puz.load(data)
    except (puz.PuzzleFormatError, struct.error, ValueError, IndexError) as error:
        raise ValueError(f"is a damaged .puz file: {getattr(error, 'message', error)}") from None
    # The grids hold only the first letter of a rebus. GRBS marks those of the solution, RUSR the solver's.
    rebuses = {index for index, key in enumerate(file.extensions.get(b"GRBS", b"")) if key}
    typed = {index for index, text in enumerate(file.extensions.get(b"RUSR", b"").split(b"\0")) if text[1:]}

    def board(cells: str, marked: set[int]) -> str:
        cells = "".join(REBUS if index in marked else cell for index, cell in enumerate(cells))
        cells = re.sub("[.:]", BLACK, cells).replace("-", OPEN_MARK)
        return "/".join(cells[row * file.width : (row + 1) * file.width] for row in range(file.height))

    # A diagramless puzzle has its black squares only in its solution.
    fill = "".join(
        answer if answer in ".:" else cell for cell, answer in zip(file.fill, file.solution, strict=False)
    )
    solution: str | None = board(file.solution, rebuses)
    if file.solution_state != puz.SolutionState.Unlocked or set(file.solution) <= set("X-.:"):
        solution, lack = None, "a scrambled (locked)" if file.is_solution_locked() else "no"
        log.warning("%s has %s solution, so only its grid is read", file.title or "the .puz file", lack)
    return {"puzzle": board(fill, typed), "solution": solution, "title": file.title, "author": file.author}


def _ipuz(data: bytes) -> dict[str, object]:
    text = b"".join(text_blocks(opened(io.BytesIO(data), "its JSON"))).decode()
    if "ipuz.org" not in text:
        raise ValueError("is XWord Info JSON, which gridmill does not read; save it as .puz or .ipuz")
    try:
        file = json.loads(text[text.index("{") : text.rindex("}") + 1])
        if "crossword" not in (kinds := ", ".join(file["kind"])) or re.search("acrostic|filippine", kinds):
            raise ValueError(f"its kind is {kinds}")
        puzzle, answers = _grid(file, "saved"), _grid(file, "solution")
        bar = _first_bar(file, puzzle)
    except KeyError as error:
        raise ValueError(f"is not an ipuz crossword: it has no {error}") from None
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(f"is not an ipuz crossword: {error}") from None
    if bar:
        raise ValueError(f"is a barred crossword, with a bar at {bar}; only black squares can end an entry")
    solution = "/".join(answers) if re.search("[^#_]", "".join(answers)) else None
    boards = {"puzzle": "/".join(puzzle), "solution": solution}
    return boards | {name: file.get(name) for name in ("title", "author")}


def _grid(file: Any, layer: str) -> list[str]:
    """The puzzle's rows, with the letters of a layer that the file may lack."""
    nothing = [[None] * len(row) for row in file["puzzle"]]
    rows = zip(file["puzzle"], file.get(layer) or nothing, file.get("solution") or nothing, strict=True)
    return ["".join(_square(file, *cells) for cells in zip(*layers, strict=True)) for layers in rows]


def _square(file: Any, cell: Any, letter: Any, answer: Any) -> str:
    """In ipuz a cell is a clue number, a block, null (no cell), or an object that may also give a letter."""
    if isinstance(letter, dict):  # it may have one letter across and another down
        letter = REBUS if letter.keys() & {"Across", "Down"} else letter.get("value")
    if isinstance(cell, dict):
        cell, letter = cell.get("cell", 0), cell.get("value") or letter
    if cell is None or file.get("block", BLACK) in (cell, letter, answer):
        return BLACK
    if letter in (None, 0, file.get("empty"), "", *"0 _-.?"):
        return OPEN_MARK
    return letter if isinstance(letter, str) and len(letter) == 1 and letter.isalnum() else REBUS


def _first_bar(file: Any, rows: list[str]) -> str | None:
    """The place of a bar between two white cells. A cell's style is an object, or the name of one."""
    white = {(y, x) for y, row in enumerate(rows) for x, square in enumerate(row) if square != BLACK}
    for y, x in sorted(white):
        style = cell.get("style") if isinstance(cell := file["puzzle"][y][x], dict) else None
        style = file.get("styles", {}).get(style) if isinstance(style, str) else style
        if any((y + SIDES[side][0], x + SIDES[side][1]) in white for side in (style or {}).get("barred", "")):
            return f"row {y + 1}, column {x + 1}"
    return None
