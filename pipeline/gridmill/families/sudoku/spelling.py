"""Other ways to write a board's digits and blanks than 1-9, A-P and a dot."""

import re
from collections.abc import Iterator

import numpy as np

from gridmill.base.columns import Mask
from gridmill.families.sudoku import boxes
from gridmill.families.sudoku.boxes import DEFAULT_BOXES, SYMBOLS, Box
from gridmill_kernels.core.texts import Texts
from gridmill_kernels.sudoku.kernel import normalise

BLANKS = ".0-_*X?"
NUMERALS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
SIDES = sorted(box.side for box in DEFAULT_BOXES.values())
SUFFIX_LENGTH = len(":3x2")
SPREADSHEET_NUMBER = re.compile(r"[0-9]([.,][0-9]+)?[Ee]\+[0-9]{2,3}")
LENGTHS = [cells + suffix for cells in DEFAULT_BOXES for suffix in (0, SUFFIX_LENGTH)]


def parse_symbols(value: object) -> str:
    """A grid's digits in order, from a text such as 0-F or WORDPLAYS."""

    def spelled_out(match: re.Match[str]) -> str:
        return NUMERALS[NUMERALS.index(match[1]) : NUMERALS.index(match[2]) + 1]

    symbols = re.sub("([0-9A-Z])-([0-9A-Z])", spelled_out, re.sub("[ ,]", "", str(value).upper()))
    if not set(symbols) <= set(NUMERALS) or len(set(symbols)) != len(symbols) or len(symbols) not in SIDES:
        raise ValueError(
            "give a different letter or figure for each of the grid's digits, such as 0-F or A-P"
        )
    return symbols


def read(lines: Texts, box: Box | None, symbols: str | None) -> tuple[Texts, Mask]:
    """Without `symbols`, a board that could be in either of two alphabets follows the boards around it."""
    boards, valid = normalise(lines, box)
    if symbols is None and (
        valid.all() or not np.isin(np.diff(lines.offsets[: len(lines) + 1])[~valid], LENGTHS).any()
    ):
        return boards, valid
    texts = [lines[index] for index in range(len(lines))]
    choices = [_alphabets_of(text, symbols) for text in texts]
    evident = {alphabets[0] for alphabets in choices if len(alphabets) == 1}
    spelled = [
        _in_standard_symbols(text, next(filter(evident.__contains__, alphabets), alphabets[0]))
        if alphabets
        else ""
        for text, alphabets in zip(texts, choices, strict=True)
    ]
    boards, valid = normalise(Texts.of(spelled), box)
    return Texts.of(boards[index] if valid[index] else text for index, text in enumerate(texts)), valid


def _alphabets_of(text: str, symbols: str | None) -> list[str]:
    """Those that a line could be written in, the likeliest first."""
    cells = text.partition(":")[0].upper()
    box = DEFAULT_BOXES.get(len(cells))
    used = set(cells)
    if box is None or (used < set("-_*") and box.side != 9):  # a rule, rather than an empty board
        return []
    if symbols:
        return [symbols] if len(symbols) == box.side and used <= {*symbols, *BLANKS} else []
    return list(_usual_alphabets(cells, used, box.side))


def _usual_alphabets(cells: str, used: set[str], side: int) -> Iterator[str]:
    standard, from_zero, letters = SYMBOLS[:side], NUMERALS[:side], NUMERALS[10 : 10 + side]
    digits = used - set(BLANKS)
    if "0" not in used or standard[-1] in used:
        zero_is_blank = True
    elif len(used & set(BLANKS)) > 1:
        zero_is_blank = False
    else:  # unless the grid is full
        zero_is_blank = side <= 9 or any(cells.count(symbol) != side for symbol in from_zero)
    if digits <= set(standard) and zero_is_blank:
        yield standard
    if side > 9 and digits <= set(from_zero) and not (zero_is_blank and "0" in used):
        yield from_zero
    if digits <= set(letters) and (side > 9 or len(digits) >= side - 1) and used & set(BLANKS + letters[-1]):
        yield letters


def _in_standard_symbols(text: str, alphabet: str) -> str:
    cells, colon, suffix = text.partition(":")
    table = dict.fromkeys(BLANKS, ".") | dict(zip(alphabet, SYMBOLS, strict=False))
    return cells.upper().translate(str.maketrans(table)) + colon + suffix


def fault_in(line: str, box: Box | None, symbols: str | None) -> str:
    """Why `read` refused a line."""
    cells, colon, suffix = line.partition(":")
    if SPREADSHEET_NUMBER.fullmatch(line):
        return "was turned into a number by a spreadsheet, which lost its digits; import that column as text"
    if symbols and len(cells) in DEFAULT_BOXES:
        if len(cells) != len(symbols) ** 2:
            return f"is a {DEFAULT_BOXES[len(cells)].grid} puzzle, but --symbols names {len(symbols)} digits"
        if foreign := next((cell for cell in cells if cell.upper() not in symbols + BLANKS), None):
            return f"has {foreign!r} at position {cells.index(foreign) + 1}, which is not among --symbols"
        return boxes.fault_in(_in_standard_symbols(line, symbols), box)
    if cells and set(cells) < set("-_*"):
        return "is a rule, not a puzzle"
    return boxes.fault_in(re.sub("[-_*xX?]", ".", cells) + colon + suffix, box)
