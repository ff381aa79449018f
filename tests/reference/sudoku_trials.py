"""Nested trials on sets of candidates, slowly and obviously."""

import functools

from tests.reference import sudoku


@functools.cache
def houses(height, width):
    side = height * width
    places = [divmod(cell, side) for cell in range(side * side)]
    kinds = [lambda r, c: r, lambda r, c: c, lambda r, c: (r // height, c // width)]
    return [
        [cell for cell, place in enumerate(places) if kind(*place) == name]
        for kind in kinds
        for name in {kind(*place) for place in places}
    ]


def singles(cells, box):
    """The candidates once no single is left; None on a contradiction."""
    cells, before = list(cells), None
    while cells != before:
        before = list(cells)
        for house in houses(*box):
            for digit in sudoku.SYMBOLS[: len(house)]:
                places = [cell for cell in house if digit in cells[cell]]
                placed = [cell for cell in places if cells[cell] == digit]
                if not places or len(placed) > 1:
                    return None
                if len(places) == 1:
                    cells[places[0]] = digit
                for cell in set(places) - set(placed) if placed else ():
                    cells[cell] = cells[cell].replace(digit, "")
    return cells


def settle(cells, box, depth):
    cells = singles(cells, box)
    while cells and depth:
        trials = ((cell, digit) for cell, digits in enumerate(cells) if len(digits) > 1 for digit in digits)
        failures = ((c, d) for c, d in trials if not settle([*cells[:c], d, *cells[c + 1 :]], box, depth - 1))
        if not (failure := next(failures, None)):
            break
        cell, digit = failure
        cells = singles([*cells[:cell], cells[cell].replace(digit, ""), *cells[cell + 1 :]], box)
    return cells


def is_solved_at(puzzle, depth):
    text, *box = sudoku.parse(puzzle)
    cells = [sudoku.SYMBOLS[: box[0] * box[1]] if symbol == "." else symbol for symbol in text]
    return all(len(digits) == 1 for digits in settle(cells, tuple(box), depth))
