"""Sudoku boards that trap a depth-first search."""

from tests.reference.sudoku import SYMBOLS, parse, peers


def text_of(cells, height, width):
    return "".join(cells) + f":{height}x{width}"


def revealed(grid, share, rng):
    cells, height, width = parse(grid)
    shown = set(rng.sample(range(len(cells)), round(share * len(cells))))
    return text_of([symbol if cell in shown else "." for cell, symbol in enumerate(cells)], height, width)


def with_wrong_clue(puzzle, solution, rng):
    """One more clue, which clashes with no other but is not the solution's."""
    cells, height, width = parse(puzzle)
    while True:
        cell, symbol = rng.randrange(len(cells)), rng.choice(SYMBOLS[: height * width])
        seen = {cells[peer] for peer in peers(height, width)[cell]}
        if cells[cell] == "." and symbol != solution[cell] and symbol not in seen:
            return text_of([*cells[:cell], symbol, *cells[cell + 1 :]], height, width)


def crowded_box(box):
    """The first box has only its last row for one digit more than that row has cells."""
    side = box * box
    cells = ["."] * side * side
    for row in range(box - 1):
        for place in range(box + 1):
            stack, column = 1 + (row + place) % (box - 1), place // (box - 1)
            cells[row * side + stack * box + column] = SYMBOLS[place]
    return text_of(cells, box, box)


def crowded_fish(grid, lines, rng):
    """In some rows a digit fits only in fewer columns than there are rows: the other cells are given."""
    cells, height, width = parse(grid)
    side, digit = height * width, rng.choice(cells)
    rows = rng.sample(range(side), lines)
    columns = [cells.index(digit, row * side) % side for row in rows]
    board = ["."] * len(cells)
    for row in rows:
        for column in set(range(side)) - set(columns):
            board[row * side + column] = cells[row * side + column]
    # The digit is given in one of those columns, in another row.
    outside = [row for row in range(side) if row not in rows]
    board[rng.choice(outside) * side + columns[0]] = digit
    return text_of(board, height, width)
