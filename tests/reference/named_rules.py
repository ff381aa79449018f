"""What the rules that a reason names mean, in each family."""

import itertools
import re

from tests.reference import rules, shading, tenner
from tests.reference.justification import (
    Checker,
    all_differ,
    between,
    can_meet,
    is_even,
    once_filled,
    require,
)


def cells_in(name):
    return [(int(row) - 1, int(column) - 1) for row, column in re.findall(r"r(\d+)c(\d+)", name)]


def line_named(name, rows):
    if found := re.fullmatch(r"(row|column) (\d+)", name):
        return list((rows if found[1] == "row" else list(zip(*rows, strict=True)))[int(found[2]) - 1])
    return None


def may_enclose(total):
    def may_hold(sets):
        ends = {1, len(sets)}
        for left, right in itertools.combinations([at for at, one in enumerate(sets) if one & ends], 2):
            inner = [values - ends for at, values in enumerate(sets) if left < at < right]
            others = [values - ends for at, values in enumerate(sets) if at not in (left, right)]
            fits = ends <= sets[left] | sets[right] and all(others) and all_differ(others)
            if fits and between(total, total)(inner) and may_be_a_set_with(total)(inner):
                return True
        return False

    return may_hold


def may_be_a_set_with(total):
    def may_hold(sets):
        placed = {min(values) for values in sets if len(values) == 1}
        others = itertools.combinations(set().union(*sets) - placed, len(sets) - len(placed))
        return total - sum(placed) in map(sum, others)

    return may_hold


class DigitChecker(Checker):
    """Sudoku variants, KenKen, Futoshiki, Skyscrapers and Kakuro."""

    def __init__(self, family, puzzle):
        self.board, self.puzzle = rules.parse(family, puzzle), puzzle
        self.width, self.candidates = self.board.size[1], rules.candidates_of(self.board)
        self.houses = rules.houses_of(self.board)
        self.apart = [
            list(cells) for cells, holds in rules.conditions_of(self.board) if holds is rules.differ
        ]
        self.apart += [
            cells for name, _, cells in self.board.rules if self.houses and name in ("cage", "renban")
        ]
        self.words = {name: self.conditions_of_word(name) for name, _, cells in self.board.rules if not cells}
        self.start()

    def conditions_of_word(self, word):
        """A rule such as `antiknight` is named together with the cells that are meant."""
        alone = self.board._replace(rules=[one for one in self.board.rules if one[0] == word or one[2]])
        return {frozenset(cells): (cells, holds) for cells, holds in rules.conditions_of(alone)}

    def peers_of(self, cell):
        return {other for group in self.apart if cell in group for other in group} - {cell}

    def conditions_named(self, name):
        board, cells = self.board, cells_in(name)
        if line := line_named(name, board.rows()):
            require(line in self.houses, f"{name} is no house")
            return [(line, all_differ)]
        if name.startswith("box "):
            height, width = board.box
            band, stack = divmod(int(name[4:]) - 1, board.highest // width)
            return [
                (
                    [one for one in board.cells if (one[0] // height, one[1] // width) == (band, stack)],
                    all_differ,
                )
            ]
        if name.startswith("regions at"):
            return [
                (own, all_differ) for kind, _, own in board.rules if kind == "regions" and cells[0] in own
            ]
        word = name.partition("=")[0]
        if word in self.words:
            own, holds = self.words[word][frozenset(cells)]
            return [(own, all_differ if holds is rules.differ else once_filled(holds))]
        ((kind, number, cells),) = rules.parse(board.family, f"{self.puzzle.partition(':')[0]}:{name}").rules
        marked = [
            (one, None, [cell]) for one, _, own in board.rules if one in ("even", "odd") for cell in own
        ]
        require((kind, number, cells) in board.rules + marked, f"the puzzle has no {name}")
        conditions = [(cells, once_filled(rules.condition_of(kind, number, board.highest)))]
        if kind in ("thermo", "less", "whisper"):  # only so that the search turns back sooner
            conditions += [(pair, conditions[0][1]) for pair in itertools.pairwise(cells)]
        conditions += [(cells, between(number, number))] * (kind in ("cage", "sum") and number is not None)
        conditions += [(cells, may_be_a_set_with(number))] * (kind == "cage" and number is not None)
        conditions += [(cells, may_enclose(number))] * (kind == "sandwich")
        return conditions + [(cells, all_differ)] * (kind in ("cage", "renban", "sandwich", "visible"))


def has_runs(runs):
    pattern = re.compile("[0?]*" + "[0?]+".join(f"[1?]{{{run}}}" for run in runs) + "[0?]*")
    return lambda sets: bool(
        pattern.fullmatch("".join(str(min(one)) if len(one) == 1 else "?" for one in sets))
    )


def balanced(line):
    threes = [(line[at : at + 3], between(1, 2)) for at in range(len(line) - 2)]
    return [(line, between(len(line) // 2, len(line) // 2)), *threes]


def may_differ(sets):
    return any(len(one | other) > 1 for one, other in zip(sets, sets[len(sets) // 2 :], strict=False))


def may_connect(cells):
    def may_hold(sets):
        possible = {cell for cell, values in zip(cells, sets, strict=True) if 0 in values}
        certain = [cell for cell, values in zip(cells, sets, strict=True) if values == {0}]
        reached = certain[:1]
        for cell in reached:
            reached += [other for other in shading.beside(cell, possible) if other not in reached]
        return set(certain) <= set(reached)

    return may_hold


def may_be_one_loop(sides):
    """There is a line, and a closed path leaves no other. Corners are rules of their own."""

    def may_hold(sets):
        lines = {side for side, values in zip(sides, sets, strict=True) if values == {1}}
        core = lines
        while True:
            ends = [corner for side in core for corner in side]
            if (inner := {side for side in core if min(map(ends.count, side)) > 1}) == core:
                return any(1 in values for values in sets) and (not core or shading.is_loop(lines))
            core = inner

    return may_hold


class ShadingChecker(Checker):
    """Binairo, nonograms, Star Battle, Light Up, Slitherlink and Hitori."""

    def __init__(self, family, puzzle):
        self.board = board = shading.parse(family, puzzle)
        self.width, cells = len(board.grid[0]), board.cells
        self.whites = {cell for cell in cells if cells[cell] == "."}
        givens = {"binairo": {"0": {0}, "1": {1}}, "lightup": dict.fromkeys("#01234", frozenset([0]))}
        self.candidates = {cell: givens.get(family, {"X": {1}}).get(cells[cell], {0, 1}) for cell in cells}
        self.sides = sorted({side for cell in cells for side in shading.sides_of(cell).values()})
        self.candidates |= {side: {0, 1} for side in self.sides if family == "slitherlink"}
        self.start()

    def conditions_named(self, name):
        found = getattr(self, self.board.family)(name, cells_in(name), line_named(name, self.board.rows()))
        require(found, f"the puzzle has no {name}")
        return found

    def binairo(self, name, cells, line):
        if name == "distinct" and self.board.word:
            return [((), lambda _: True)]  # see `is_possible`
        return line and balanced(line)

    def is_possible(self, names, candidates):
        """`distinct` is taken only for the lines that are named with it."""
        if "distinct" not in names:
            return super().is_possible(names, candidates)
        lines = [(name[0], line_named(name, self.board.rows())) for name in names if name != "distinct"]
        pairs = [(a + b, may_differ) for (x, a), (y, b) in itertools.combinations(lines, 2) if x == y]
        return can_meet([one for name in names for one in self.conditions_named(name)] + pairs, candidates)

    def nonogram(self, name, cells, line):
        runs = self.board.row_runs if name.startswith("row") else self.board.column_runs
        return line and [(line, has_runs(runs[int(name.split()[1]) - 1]))]

    def starbattle(self, name, cells, line):
        stars = int(self.board.word.removeprefix("stars="))
        if name.startswith("regions at"):
            line = next(region for region in shading.regions_of(self.board) if cells[0] in region)
        if line:
            return [(line, between(stars, stars))]
        touch = all(
            abs(a - c) <= 1 and abs(b - d) <= 1 for (a, b), (c, d) in itertools.combinations(cells, 2)
        )
        return touch and [(cells, between(0, 1))]

    def lightup(self, name, cells, line):
        if name.startswith("number"):
            number = int(self.board.cells[cells[0]])
            return [(shading.beside(cells[0], self.whites), between(number, number))]
        cells = line or cells
        seen = [cells[0], *shading.seen_from(cells[0], self.whites)]
        if name.startswith("lit"):
            return [(seen, between(1, len(seen)))]
        is_straight = any(len(set(axis)) == 1 for axis in zip(*cells, strict=True))
        return is_straight and set(cells) <= set(seen) and [(cells, between(0, 1))]

    def hitori(self, name, cells, line):
        if name == "connected":
            return [(list(self.board.cells), may_connect(list(self.board.cells)))]
        if name.startswith("apart"):
            return cells[1] in shading.beside(cells[0], cells) and [(cells, between(0, 1))]
        cells = line or cells
        is_straight = any(len(set(axis)) == 1 for axis in zip(*cells, strict=True))
        are_equal = len({self.board.cells[cell] for cell in cells}) == 1
        return is_straight and are_equal and [(cells, between(len(cells) - 1, len(cells)))]

    def slitherlink(self, name, cells, line):
        if name.startswith("number"):
            number = int(self.board.cells[cells[0]])
            return [(list(shading.sides_of(cells[0]).values()), between(number, number))]
        if name.startswith("corner"):
            return [
                (
                    [side for side in self.sides if cells[0] in side],
                    once_filled(lambda bits: sum(bits) in (0, 2)),
                )
            ]
        if name == "loop":
            return [(self.sides, may_be_one_loop(self.sides))]
        beside = {side: [side] for side in self.sides}
        for cell in self.board.cells:
            for side in shading.sides_of(cell).values():
                beside[side].append(cell)
        return name == "inside" and [(group, is_even) for group in beside.values()]


class TennerChecker(Checker):
    width = 10

    def __init__(self, puzzle):
        digits, self.sums = tenner.parse(puzzle)
        self.peers = tenner.peers_in(digits)
        self.rows = [[(row, column) for column in range(10)] for row in range(len(digits))]
        self.candidates = {
            (r, c): set(range(10)) if digits[r][c] is None else {digits[r][c]} for r, c in self.peers
        }
        self.start()

    def peers_of(self, cell):
        return self.peers[cell]

    def conditions_named(self, name):
        if name.startswith("column"):
            total = self.sums[int(name.split()[1]) - 1]
            return [(line_named(name, self.rows), between(total, total))]
        cells = line_named(name, self.rows) or cells_in(name)
        require(all(itertools.starmap(tenner.must_differ, itertools.combinations(cells, 2))), f"no {name}")
        return [(cells, all_differ)]


class MinesweeperChecker(Checker):
    """In a game, which has its solution here, a cell shows its number once it is known to be safe."""

    def __init__(self, puzzle, game=None):
        grid, _, total = puzzle.partition(":")
        self.cells, self.total = shading.by_place(grid.split("/")), total
        self.width, self.game = len(grid.split("/")[0]), game and shading.by_place(game.split("/"))
        self.candidates = {cell: {".": {0, 1}, "M": {1}}.get(one, {0}) for cell, one in self.cells.items()}
        self.start()

    def group_named(self, name):
        """Some cells, and how many of them are mines."""
        if name == "total":
            return set(self.cells), int(self.total)
        ((row, column),) = cells_in(name)
        around = [
            one
            for one in itertools.product(range(row - 1, row + 2), range(column - 1, column + 2))
            if one in self.cells
        ]
        if self.game:
            require(self.candidates[row, column] == {0}, f"{name} is still hidden")
            number = sum(self.game[cell] == "M" for cell in around)
        else:
            require(self.cells[row, column].isdigit(), f"there is no {name}")
            number = int(self.cells[row, column])
        return set(around), number

    def is_possible(self, names, candidates):
        """Goes through the cells, and keeps every list of the mines that each rule may still need."""
        groups = list(map(self.group_named, names))
        last = [max(cells) for cells, _ in groups]
        needs = {tuple(number for _, number in groups)}
        for cell in sorted({cell for cells, _ in groups for cell in cells}):
            has_cell = [cell in cells for cells, _ in groups]
            needs = {
                tuple(need - bit * is_own for need, is_own in zip(old, has_cell, strict=True))
                for old in needs
                for bit in candidates[cell]
            }
            needs = {
                new
                for new in needs
                if all(n == 0 or (n > 0 and end > cell) for n, end in zip(new, last, strict=True))
            }
        return bool(needs)


def checker_of(family, puzzle):
    return (ShadingChecker if family in shading.FAMILIES else DigitChecker)(family, puzzle)
