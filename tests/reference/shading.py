"""Binairo, Nonogram, Star Battle, Light Up, Slitherlink and Hitori, straight from their definitions.

Each cell is 0 or 1. A board becomes conditions: some cells, and a function that says whether their bits are
right.
"""

import itertools
import string
from collections import Counter
from typing import NamedTuple

FAMILIES = ("binairo", "nonogram", "starbattle", "lightup", "slitherlink", "hitori")
STEPS = ((-1, 0), (0, -1), (0, 1), (1, 0))


class Board(NamedTuple):
    family: str
    grid: tuple
    """A string for each row."""
    regions: tuple = ()
    """Likewise."""
    row_runs: tuple = ()
    column_runs: tuple = ()
    word: str = ""
    """`distinct`, or `stars=N`."""

    @property
    def cells(self):
        return by_place(self.grid)

    def rows(self):
        return [[(r, c) for c in range(len(row))] for r, row in enumerate(self.grid)]

    def columns(self):
        return [list(column) for column in zip(*self.rows(), strict=True)]


def by_place(rows):
    return {(r, c): symbol for r, row in enumerate(rows) for c, symbol in enumerate(row)}


def parse(family, text):
    grid, *parts = text.split(":")
    values = {name: value.split("/") for name, _, value in (part.partition("=") for part in parts)}
    runs = [
        tuple(tuple(int(run) for run in line.split(",") if run != "0") for line in values.get(name, ()))
        for name in ("rows", "columns")
    ]
    word = "".join(part for part in parts if part.startswith(("distinct", "stars")))
    return Board(family, tuple(grid.split("/")), tuple(values.get("regions", ())), *runs, word)


def write(board):
    parts = ["/".join(board.grid)]
    if board.regions:
        parts.append("regions=" + "/".join(board.regions))
    for name, lines in {"rows": board.row_runs, "columns": board.column_runs}.items():
        if lines:
            parts.append(f"{name}=" + "/".join(",".join(map(str, runs)) or "0" for runs in lines))
    return ":".join(filter(None, [*parts, board.word]))


def beside(cell, cells):
    return [other for down, right in STEPS if (other := (cell[0] + down, cell[1] + right)) in cells]


def is_connected(nodes, neighbours=beside):
    reached = list(nodes)[:1]
    for node in reached:
        reached += [other for other in neighbours(node, nodes) if other not in reached]
    return len(reached) == len(nodes)


def runs_of(bits):
    return tuple(len(list(run)) for bit, run in itertools.groupby(bits) if bit)


def adding_up_to(total):
    return lambda bits: sum(bits) == total


def at_most_one(bits):
    return sum(bits) <= 1


def early(cells, holds):
    """The same condition, and one for each start of its cells, so that the search turns back sooner."""
    right = list(filter(holds, itertools.product((0, 1), repeat=len(cells))))
    for end in range(1, len(cells) + 1):
        yield cells[:end], {bits[:end] for bits in right}.__contains__


def is_balanced(bits):
    return 2 * sum(bits) == len(bits) and all(len(list(run)) < 3 for _, run in itertools.groupby(bits))


def binairo(board):
    for lines in (board.rows(), board.columns()):
        for line in lines:
            yield from early(line, is_balanced)
        for one, other in itertools.combinations(lines, 2) if board.word else ():
            yield one + other, lambda bits: bits[: len(bits) // 2] != bits[len(bits) // 2 :]


def nonogram(board):
    for line, runs in zip(board.rows() + board.columns(), board.row_runs + board.column_runs, strict=True):
        yield from early(line, lambda bits, runs=runs: runs_of(bits) == runs)


def regions_of(board):
    letters = by_place(board.regions)
    return [[cell for cell in letters if letters[cell] == letter] for letter in sorted({*letters.values()})]


def starbattle(board):
    stars = int(board.word.removeprefix("stars="))
    for group in board.rows() + board.columns() + regions_of(board):
        yield group, adding_up_to(stars)
        yield from ((group[:end], lambda bits: sum(bits) <= stars) for end in range(2, len(group)))
    for one, other in itertools.combinations(board.cells, 2):
        if abs(one[0] - other[0]) <= 1 and abs(one[1] - other[1]) <= 1:
            yield [one, other], at_most_one


def seen_from(cell, whites):
    for down, right in STEPS:
        ray = ((cell[0] + down * far, cell[1] + right * far) for far in itertools.count(1))
        yield from itertools.takewhile(whites.__contains__, ray)


def lightup(board):
    whites = {cell for cell, symbol in board.cells.items() if symbol == "."}
    for cell, symbol in board.cells.items():
        if cell in whites:
            yield [cell, *seen_from(cell, whites)], any
            yield from (([cell, other], at_most_one) for other in seen_from(cell, whites))
        else:
            yield [cell], adding_up_to(0)
        if symbol.isdigit():
            yield beside(cell, board.cells), adding_up_to(int(symbol))


def sides_of(cell):
    """Each is a pair of corners."""
    r, c = cell
    return {
        "top": ((r, c), (r, c + 1)),
        "bottom": ((r + 1, c), (r + 1, c + 1)),
        "left": ((r, c), (r + 1, c)),
        "right": ((r, c + 1), (r + 1, c + 1)),
    }


def border_of(inside):
    counts = Counter(side for cell in inside for side in sides_of(cell).values())
    return {side for side, count in counts.items() if count == 1}


def is_loop(sides):
    def joined(corner, corners):
        return [other for other in beside(corner, corners) if tuple(sorted([corner, other])) in sides]

    degrees = Counter(corner for side in sides for corner in side)
    return set(degrees.values()) == {2} and is_connected(degrees, joined)


def slitherlink(board):
    cells = board.cells
    for cell, symbol in cells.items():
        if symbol.isdigit():
            number = int(symbol)
            yield [cell, *beside(cell, cells)], lambda b, n=number: n == (4 - sum(b[1:]) if b[0] else sum(b))
    yield list(cells), lambda bits: is_loop(border_of(itertools.compress(cells, bits)))


def hitori(board):
    cells = board.cells
    for one, other in itertools.combinations(cells, 2):
        if cells[one] == cells[other] and (one[0] == other[0] or one[1] == other[1]):
            yield [one, other], any
        if other in beside(one, cells):
            yield [one, other], at_most_one
    yield list(cells), lambda bits: is_connected({c for c, bit in zip(cells, bits, strict=True) if not bit})


CONDITIONS = {one.__name__: one for one in (binairo, nonogram, starbattle, lightup, slitherlink, hitori)}


def solution_text(board, bits):
    def symbol(cell):
        if board.family == "binairo":
            return str(bits[cell])
        if bits[cell]:
            return "#" if board.family == "hitori" else "X"
        return board.grid[cell[0]][cell[1]] if board.family in ("lightup", "hitori") else "."

    return "/".join("".join(map(symbol, row)) for row in board.rows())


def solutions_of(board):
    """Fills the cells in order, and checks each condition once its cells are filled."""
    cells, bits = board.cells, {}
    order, due = list(cells), {cell: [] for cell in cells}
    givens = {"0": [0], "1": [1]} if board.family == "binairo" else {"X": [1]}
    for members, holds in CONDITIONS[board.family](board):
        due[max(members)].append((members, holds))

    def extend(filled):
        if filled == len(order):
            yield solution_text(board, bits)
            return
        cell = order[filled]
        for bit in givens.get(cells[cell], [0, 1]):
            bits[cell] = bit
            if all(holds(tuple(map(bits.get, members))) for members, holds in due[cell]):
                yield from extend(filled + 1)

    return extend(0)


def mirrored(board):
    return board._replace(
        grid=tuple(row[::-1] for row in board.grid),
        regions=tuple(row[::-1] for row in board.regions),
        row_runs=tuple(runs[::-1] for runs in board.row_runs),
        column_runs=board.column_runs[::-1],
    )


def transposed(board):
    grid, regions = (tuple(map("".join, zip(*rows, strict=True))) for rows in (board.grid, board.regions))
    return board._replace(grid=grid, regions=regions, row_runs=board.column_runs, column_runs=board.row_runs)


def translated(rows, old, new):
    return tuple(row.translate(str.maketrans(old, new[: len(old)])) for row in rows)


def symbols_in(rows):
    """In the order in which they first appear."""
    return "".join(dict.fromkeys("".join(rows)))


def images_of(board):
    """The eight turns and reflections, and those with 0 and 1 exchanged in a Binairo."""
    for move in [mirrored, transposed] * 4:
        yield (board := move(board))
        if board.family == "binairo":
            yield board._replace(grid=translated(board.grid, "01", "10"))


def form_of(board):
    """The same for boards that differ only in the names of their regions, or in a Hitori's symbols."""

    def renamed(rows):
        return translated(rows, symbols_in(rows), string.ascii_uppercase)

    grid = renamed(board.grid) if board.family == "hitori" else board.grid
    return board._replace(grid=grid, regions=renamed(board.regions))


def canonical(board):
    """The same for equivalent boards, by trying every symmetry."""
    return min(map(form_of, images_of(board)))


def without_each_clue(board):
    """A wall stays when its number goes."""
    for (r, c), symbol in board.cells.items():
        if symbol.isdigit():
            row = board.grid[r][:c] + ("#" if board.family == "lightup" else ".") + board.grid[r][c + 1 :]
            yield board._replace(grid=(*board.grid[:r], row, *board.grid[r + 1 :]))


class Reference(NamedTuple):
    """What a kit needs."""

    family: str

    def solutions(self, text):
        return solutions_of(parse(self.family, text))

    def random_image(self, text, rng):
        board = rng.choice(list(images_of(parse(self.family, text))))
        letters = "".join(rng.sample(string.ascii_uppercase, 26))
        board = board._replace(regions=translated(board.regions, symbols_in(board.regions), letters))
        if self.family == "hitori":
            numbers = "".join(rng.sample("123456789ABC", 12))
            board = board._replace(grid=translated(board.grid, symbols_in(board.grid), numbers))
        return write(board)
