"""What other Sudoku programs write: Solo's game IDs, OpenSudoku's XML, .sdk files and qqwing's remarks.

`grid_files` asks about each line here before it looks for a puzzle in it.
"""

import re
from collections.abc import Iterable, Iterator
from types import SimpleNamespace
from xml.etree import ElementTree

from gridmill.families.sudoku.boards import SYMBOLS, Box
from gridmill.puzzle.text import Board, FileFormat, Line, Row

CANDIDATES = r"[\s|:]*+u?(?=[1-9])1?2?3?4?5?6?7?8?9?(?![^\s|:])"  # one cell's, in rising order: 2346
# A row such as "2 234 8 2346 5 9 136 136 7", or one line with nine places for each cell.
PENCIL_MARKS = rf"(?=.{{,99}}?\d\d(\d|\s.{{,99}}?\d\d))({CANDIDATES}){{9}}[\s|:]*$|[.0-9]{{729}}$"
OTHER_BLANKS = r"(?=.{,9}[1-9])(?=(.{,20}?[#oO]){3})([ ,|]*+[1-9#oO]){9}([1-9#oO]{72})?[ |]*$"  # 53oo7oooo
ROUNDED = r"\d([.,]\d+)?[Ee]\+[1-9]\d\d?$"  # 4.30021E+80
HODOKU = r":\d{4}[^:]*:[^:]*:[^:+]*\+"  # :0000:x:4+85+9
SOLO_VARIANT = r"(\dx\d[jkx]|\d\d?j)\w{,8}:|\dx\d\w*#\d{6}"  # 3x3k:zzzc, 9j:a3b or 3x3#123456
REFUSED = {
    ROUNDED: "was turned into a number by a spreadsheet, which lost its digits; import that column as text",
    HODOKU: "is a HoDoKu line, with '+' before placed digits; copy only its givens",
    PENCIL_MARKS: "has pencil marks, which are not read; write only the givens, with . in every other cell",
    OTHER_BLANKS: "has '#' or 'o' for its blanks, which could be comments or digits; write . or 0",
    SOLO_VARIANT: "is Solo's ID of a variant or a seed, which is not read",
}
QQWING_REMARK = re.compile(  # "Number of Givens: 26"
    r"The solution to the puzzle|There (is|are) .*solution|Puzzle has no solution|Puzzle is not possible"
    r"|Time: |Number of |Difficulty: |[0-9]+\. Round: |[0-9]+ puzzles? (generated|solved) in "
)
SDK_SECTION = re.compile(r"\[(Puzzle|State|PencilMarks|Colours|PencilMarkColours)]")  # [State]
SOLO_ID = re.compile(r"(?:^|[\s#])([2-5])x([2-5])[a-il-w0-9]{,8}:([a-z_0-9]{1,2000})(?!\S)")  # 3x3:2b9_5c


def without_saved_state(lines: Iterable[Line]) -> Iterator[Line]:
    """Turns the sections of an .sdk file, other than its puzzle, into comments."""
    section = "Puzzle"
    for number, text in lines:
        if heading := SDK_SECTION.match(text):
            section, text = heading[1], ""
        yield number, f"# {text}" if section != "Puzzle" and text else text


def solo_board(number: int, text: str) -> Board | None:
    """Reads a game ID such as 3x3:2b9_5c..., in which a to z stand for runs of 1 to 26 blanks."""
    if not (found := SOLO_ID.search(text)):
        return None
    box, cells = Box(int(found[1]), int(found[2])), ""
    if len(found[3]) == box.cells and not found[3].strip("0123456789x_"):
        return None  # a size, and then the cells themselves
    for digit, run in re.findall("([0-9]{1,2})|([a-z])", found[3]):  # 12 or c
        cells += "." * (ord(run) - ord("a") + 1) if run else SYMBOLS[int(digit) - 1 : int(digit)] or "Z"
    fault = f"is a Solo game ID with {len(cells)} cells, but its size has {box.cells}"
    return Board(number, f"{cells}:{box}", None if len(cells) == box.cells else fault, is_grid=False)


def _opensudoku_games(data: bytes, _encoding: str | None) -> list[Row]:
    games: list[Row] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        if tag == "game":
            games.append({"puzzle": attributes.get("data")})

    try:
        ElementTree.fromstring(data, ElementTree.XMLParser(target=SimpleNamespace(start=start)))
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise ValueError(f"is a damaged OpenSudoku file: {error}") from None
    if any("|" in (game["puzzle"] or "") for game in games):
        raise ValueError("has OpenSudoku's saved games, with pencil marks; export only the puzzles")
    return games


OPENSUDOKU = FileFormat(lambda head: b"<opensudoku" in head, _opensudoku_games)
