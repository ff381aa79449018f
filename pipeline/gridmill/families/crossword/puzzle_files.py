"""Reads the file formats of crossword programs: ipuz, and Across Lite's .puz."""

import io
import json
import re
import struct
from typing import Any

from gridmill.base.decoding import text_blocks
from gridmill.base.errors import log
from gridmill.base.unpacking import opened
from gridmill.families.crossword.boards import BLACK, REBUS

ACROSS_LITE = b"ACROSS&DOWN\0"
# A JSON object, perhaps inside ipuz(...), with the address in every ipuz file or a key of XWord Info's.
JSON_PUZZLE = re.compile(rb'[^\w{]*+(ipuz\()?\s*+\{.*(ipuz\.org|"gridnums"\s*:)', re.DOTALL)
OPEN_MARK = "_"  # unlike a dot, this is open whatever --black says
PUZ_SQUARES = str.maketrans({".": BLACK, ":": BLACK, "-": OPEN_MARK})
SIDES = {"T": (-1, 0), "R": (0, 1), "B": (1, 0), "L": (0, -1)}


def is_puzzle_file(head: bytes) -> bool:
    return ACROSS_LITE in head or JSON_PUZZLE.match(head.replace(b"\0", b"")) is not None


def records_in(data: bytes, encoding: str | None) -> list[dict[str, object]]:
    """One table row: `puzzle` is the grid with any saved progress, and `solution` has the answers, if any."""
    return [_across_lite(data) if ACROSS_LITE in data else _ipuz(data, encoding)]


def _across_lite(data: bytes) -> dict[str, object]:
    import puz

    try:
        file = puz.load(data)
    except (puz.PuzzleFormatError, struct.error, ValueError, IndexError) as error:
        raise ValueError(f"is a damaged .puz file: {getattr(error, 'message', error)}") from None
    answers, fill = list(file.solution.translate(PUZ_SQUARES)), list(file.fill.translate(PUZ_SQUARES))
    # The grids hold only the first letter of a rebus. Two optional sections have an item for each cell.
    rebus_keys, typed_texts = (
        file.extensions.get(b"GRBS", b""),
        file.extensions.get(b"RUSR", b"").split(b"\0"),
    )
    for index in range(min(len(answers), len(fill))):
        if answers[index] == BLACK:
            fill[index] = BLACK  # a diagramless puzzle has them only in its solution
        if index < len(rebus_keys) and rebus_keys[index]:
            answers[index] = REBUS
        if index < len(typed_texts) and len(typed_texts[index]) > 1:
            fill[index] = REBUS
    record: dict[str, object] = {"puzzle": _board_of(fill, file.width)}
    if file.solution_state == puz.SolutionState.Unlocked and set(file.solution) - set("X-.:"):
        record["solution"] = _board_of(answers, file.width)
    else:
        lack = "a scrambled (locked)" if file.is_solution_locked() else "no"
        log.warning("%s has %s solution, so only its grid is read", file.title or "the .puz file", lack)
    return record | {"title": file.title, "author": file.author}


def _board_of(cells: list[str], width: int) -> str:
    return "/".join("".join(cells[start : start + width]) for start in range(0, len(cells), width or 1))


def _ipuz(data: bytes, encoding: str | None) -> dict[str, object]:
    text = b"".join(text_blocks(opened(io.BytesIO(data), "the ipuz file"), encoding)).decode()
    if "ipuz.org" not in text:
        raise ValueError("is XWord Info JSON, which gridmill does not read; save it as .puz or .ipuz")
    try:
        file = json.loads(text[text.index("{") : text.rindex("}") + 1])
        kinds = ", ".join(file["kind"])
        if "crossword" not in kinds or re.search("acrostic|filippine", kinds):
            raise ValueError(f"its kind is {kinds}")
        puzzle, answers = _ipuz_rows(file, "saved"), _ipuz_rows(file, "solution")
        bar = _first_bar(file, puzzle)
    except KeyError as error:
        raise ValueError(f"is not an ipuz crossword: it has no {error}") from None
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(f"is not an ipuz crossword: {error}") from None
    if bar:
        raise ValueError(f"is a barred crossword, with a bar at {bar}; only black squares can end an entry")
    record: dict[str, object] = {"puzzle": "/".join(puzzle)}
    if file.get("solution") and set("".join(answers)) - {BLACK, OPEN_MARK}:
        record["solution"] = "/".join(answers)
    return record | {"title": file.get("title"), "author": file.get("author")}


def _ipuz_rows(file: Any, layer: str) -> list[str]:
    """The puzzle's rows, with the letters of a layer, `saved` or `solution`, that the file may lack."""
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
    """The place of a bar between two white cells."""
    white = {(y, x) for y, row in enumerate(rows) for x, square in enumerate(row) if square != BLACK}
    for y, x in sorted(white):
        cell = file["puzzle"][y][x]
        style = cell.get("style") if isinstance(cell, dict) else None
        if isinstance(style, str):  # the name of one of the file's styles
            style = file.get("styles", {}).get(style)
        for side in (style or {}).get("barred", ""):
            down, across = SIDES[side]
            if (y + down, x + across) in white:
                return f"row {y + 1}, column {x + 1}"
    return None
