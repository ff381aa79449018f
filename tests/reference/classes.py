"""Classes of solutions, by applying every symmetry to the puzzle and keeping those that leave it as it is.

Each function takes a board, and yields for each of those symmetries what it does to a solution.
"""

import functools
import itertools

from tests.reference import crossword, minesweeper, rules, shading, sudoku, tenner


def classes_of(family, board, solutions):
    """The least solution of each class, and the class's size."""
    if family == "sudoku" and not any(part[:1].isalpha() for part in board.split(":")[1:]):
        moves = list(in_classic(board))
    else:
        moves = list(SPECIAL.get(family, functools.partial(with_rules, family))(board))
    found, unseen = {}, set(solutions)
    for solution in sorted(solutions):
        if solution in unseen:
            orbit = {move(solution) for move in moves}
            assert orbit <= unseen
            found[solution] = len(orbit)
            unseen -= orbit
    return found


def in_classic(board):
    cells, height, width = sudoku.parse(board)
    side, puzzle = height * width, "".join(cells)
    digits = rules.DIGITS[:side]
    unused = [digit for digit in digits if digit not in puzzle]
    for rows, columns in itertools.product(
        sudoku.line_orders(width, height), sudoku.line_orders(height, width)
    ):
        straight = [row * side + column for row in rows for column in columns]
        for sources in [straight, [cell % side * side + cell // side for cell in straight]][
            : 1 + (height == width)
        ]:
            labels = dict(zip(map(puzzle.__getitem__, sources), puzzle, strict=True))
            if labels.get(".", ".") == "." and "".join(labels[puzzle[cell]] for cell in sources) == puzzle:
                for others in itertools.permutations(unused):
                    yield functools.partial(moved, sources, labels | dict(zip(unused, others, strict=True)))


def moved(sources, labels, solution):
    return "".join(labels[solution[cell]] for cell in sources)


def by_images(images, as_board=lambda solution, board: solution):
    """For a family whose `images` come in the same order for a puzzle and for its solution."""

    def moves(board):
        for index, image in enumerate(images(board)):
            if image == board:
                yield lambda solution, index=index: list(images(as_board(solution, board)))[index].partition(
                    ":"
                )[0]

    return moves


def with_rules(family, text):
    board = rules.parse(family, text)
    for way, digits in itertools.product(range(8), rules.relabellings(board)):

        def move(board, way=way, digits=digits):
            return rules.relabelled(rules.turned(board, way), digits)

        if rules.form_of(move(board)) == rules.form_of(board):
            yield lambda solution, move=move: board.grid_text(move(rules.parse(family, solution)).cells)


def with_shading(family, text):
    board = shading.parse(family, text)

    def move(index, solution):
        rows = list(shading.images_of(shading.Board(family, tuple(solution.split("/")))))[index].grid
        if family == "hitori":  # its symbols are relabelled to be the puzzle's again
            pairs = (zip(*two, strict=True) for two in zip(rows, board.grid, strict=True))
            rows = ["".join(new if new == "#" else old for new, old in row) for row in pairs]
        return "/".join(rows)

    for index, image in enumerate(shading.images_of(board)):
        if shading.form_of(image) == shading.form_of(board):
            yield functools.partial(move, index)


SPECIAL = {
    "minesweeper": by_images(lambda board: list(minesweeper.images(board))),
    "tenner": by_images(tenner.images, lambda solution, board: solution + board[len(solution) :]),
    "crossword": by_images(lambda board: [board, crossword.transposed(board)]),
} | {
    family: functools.partial(with_shading, family)
    for family in ("binairo", "nonogram", "starbattle", "lightup", "slitherlink", "hitori")
}
