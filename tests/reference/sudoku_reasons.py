"""Checks that a reason alone justifies its step, and that its text says what its data says.

A reason is a row of the `reasons` column. The checks know the candidates as earlier steps left them, but
not the solution, and use only the houses, cells, digits and links that the reason names.
"""

import re
from collections import Counter
from itertools import pairwise

from tests.reference.sudoku import SYMBOLS, parse

SIZES = {"pair": 2, "triple": 3, "quad": 4, "x_wing": 2, "swordfish": 3, "jellyfish": 4}
STRONG_LINKS = {"three_strong_links": 3, "four_strong_links": 4} | dict.fromkeys(
    ("skyscraper", "two_string_kite", "turbot_fish", "grouped_turbot_fish"), 2
)
ALTERNATING = {*STRONG_LINKS, "x_cycle", "xy_cycle", "x_chain", "alternating_chain"}
ONE_DIGIT = {*STRONG_LINKS, "x_cycle", "x_chain", "nishio"}


class UnjustifiedError(Exception):
    pass


def require(condition):
    if not condition:
        raise UnjustifiedError


def moves_of(reason, name):
    return {(move["cell"], move["digit"]) for move in reason[name]}


def moves_in(link):
    return {(cell, link["move"]["digit"]) for cell in (link["move"]["cell"], *link["group"])}


class Board:
    def __init__(self, puzzle):
        symbols, height, width = parse(puzzle)
        self.puzzle, self.side = puzzle, height * width
        self.digits = set(range(1, self.side + 1))
        self.houses, self.names = {}, []
        for cell in range(len(symbols)):
            row, column = divmod(cell, self.side)
            box = row // height * (self.side // width) + column // width
            self.names.append({f"row {row + 1}", f"column {column + 1}", f"box {box + 1}"})
            for name in self.names[cell]:
                self.houses.setdefault(name, set()).add(cell)
        self.filled = {}
        self.marks = [set(self.digits) for _ in symbols]  # a filled cell keeps its digit
        self.earlier_marks = []  # since the last placement
        for cell, symbol in enumerate(symbols):
            if symbol != ".":
                self.place(cell, SYMBOLS.index(symbol) + 1)

    def place(self, cell, digit):
        for name in self.names[cell]:
            for other in self.houses[name]:
                self.marks[other].discard(digit)
        self.marks[cell], self.filled[cell], self.earlier_marks = {digit}, digit, []

    def take(self, reason):
        if reason["eliminations"]:
            self.earlier_marks.append([set(digits) for digits in self.marks])
        for cell, digit in moves_of(reason, "eliminations"):
            self.marks[cell].remove(digit)
        for move in moves_of(reason, "placements"):
            self.place(*move)

    def in_cell(self, cell):
        return {(cell, digit) for digit in self.marks[cell]}

    def in_house(self, name, digit):
        return {(cell, digit) for cell in self.houses[name] if digit in self.marks[cell]}

    def clash(self, one, other):
        if one[0] == other[0]:
            return one[1] != other[1]
        return one[1] == other[1] and not self.names[one[0]].isdisjoint(self.names[other[0]])

    def can_meet(self, demands):
        """Whether one move can be taken from each set, so that no two clash."""
        return not demands or any(self.can_meet(self.given(move, demands)) for move in min(demands, key=len))

    def given(self, move, demands):
        return [{m for m in demand if not self.clash(m, move)} for demand in demands if move not in demand]


class Check:
    """Raises UnjustifiedError unless the reason proves its placements and eliminations."""

    def __init__(self, board, reason):
        self.board, self.technique, self.links = board, reason["technique"], reason["links"]
        self.houses, self.cells, self.digits = reason["rules"], reason["cells"], reason["digits"]
        self.placed, self.lost = moves_of(reason, "placements"), moves_of(reason, "eliminations")
        self.targets = {cell for cell, _ in self.placed | self.lost}
        require(len(self.placed) == (not self.lost))
        require(all(d in board.marks[c] and c not in board.filled for c, d in self.placed | self.lost))
        self.size = SIZES.get(self.technique) or SIZES.get(self.technique.rpartition("_")[2])
        checks = {
            "full_house|hidden_single": self.hidden_single,
            "naked_single": self.naked_single,
            "(direct_)?(pointing|claiming)": self.intersection,
            "naked_.*": self.naked_subset,
            "(direct_)?hidden_.*": self.hidden_subset,
            "x_wing|.*fish(?<!turbot_fish)": self.fish,
            ".*_wing": self.wing,
            "unique_.*|bug": self.uniqueness,
            "|".join(ALTERNATING): self.alternating_chain,
            "nishio|.*_forcing_chain|trial": self.refutation,
        }
        next(check for pattern, check in checks.items() if re.fullmatch(pattern, self.technique))()

    def within(self, cells, *houses):
        require(set(cells) <= {cell for name in houses for cell in self.board.houses[name]})

    def filling(self, cells, digits):
        """Each cell needs one of the digits."""
        require(all(self.board.marks[cell] <= set(digits) for cell in cells))
        return [self.board.in_cell(cell) for cell in cells]

    def placing(self, houses, digits, cells):
        """Each house needs each digit in one of the cells."""
        demands = [self.board.in_house(name, digit) for name in houses for digit in digits]
        require(all(cell in cells for demand in demands for cell, _ in demand))
        return demands

    def conclude(self, demands):
        require(self.board.can_meet(demands))
        for move in self.lost:
            require(not self.board.can_meet(self.board.given(move, demands)))
        for move in self.placed:
            require(not self.board.can_meet([demand - {move} for demand in demands]))

    def hidden_single(self):
        board, ((cell, digit),) = self.board, self.placed
        require(len(self.houses) == 1 and self.digits == [digit])
        self.within([cell], *self.houses)
        others = board.houses[self.houses[0]] - {cell, *board.filled}
        require(self.technique == "hidden_single" or not others)
        for named in self.cells:
            if board.filled.get(named) == digit:
                others = {other for other in others if not board.clash((named, digit), (other, digit))}
            else:
                require(digit not in board.marks[named])
                others -= {named}
        require(not others)

    def naked_single(self):
        board, ((cell, digit),) = self.board, self.placed
        require(self.cells == [cell] and set(self.digits) == board.digits - {digit})
        require(set(self.houses) <= board.names[cell] and board.marks[cell] == {digit})

        def seen_in(houses):
            return {board.filled.get(other) for name in houses for other in board.houses[name]} - {None}

        require(seen_in(self.houses) == seen_in(board.names[cell]))

    def intersection(self):
        require(len(self.houses) == 2 + len(self.placed) and len(self.digits) == 1)
        house, crossing, *last = self.houses
        require(house.startswith("box") == self.technique.endswith("pointing"))
        self.within(self.cells, crossing)
        self.within(self.targets, *last or [crossing])
        demands = self.placing([house], self.digits, self.cells)
        self.conclude(demands + self.placing(last, self.digits, self.board.houses[crossing] | self.targets))

    def naked_subset(self):
        require(len(self.houses) == 1 and len(self.cells) == len(self.digits) == self.size)
        self.within([*self.cells, *self.targets], *self.houses)
        self.conclude(self.filling(self.cells, self.digits))

    def hidden_subset(self):
        require(len(self.houses) == 1 and len(self.cells) == len(self.digits) == self.size)
        demands = self.placing(self.houses, self.digits, self.cells)
        single = self.placing(self.houses, [digit for _, digit in self.placed], {*self.cells, *self.targets})
        self.conclude(demands + single)

    def fish(self):
        require(len(set(self.houses)) == 2 * self.size and len(self.digits) == 1)
        self.within([*self.cells, *self.targets], *self.houses[self.size :])
        self.conclude(self.placing(self.houses[: self.size], self.digits, self.cells))

    def wing(self):
        require(len(self.cells) == len(self.digits) == max(3, self.technique.index("_")))
        if len(self.cells) == 3:
            require(len(self.houses) == 2)
            for house, pincer in zip(self.houses, self.cells[1:], strict=True):
                self.within([self.cells[0], pincer], house)
        else:
            require(len(self.houses) == 1)
            self.within(self.cells[:-1], *self.houses)
        self.conclude(self.filling(self.cells, self.digits))

    def uniqueness(self):
        """The links suppose that no extra candidate is true, which leaves an ambiguous pattern."""
        expected = [("suppose", depth) for depth in range(1, len(self.links))]
        require([(link["kind"], link["depth"]) for link in self.links[:-1]] == expected != [])
        require(self.links[-1]["kind"] == "contradiction" and not any(link["holds"] for link in self.links))
        extras = {move for link in self.links[:-1] for move in moves_in(link)}
        guardians = {cell for cell, _ in extras}
        pattern = self.grave(extras) if self.technique == "bug" else self.loop(extras)
        subset = [cell for cell in self.cells if cell not in pattern]
        require(guardians <= pattern <= set(self.cells) and len(self.houses) <= 1)
        demands = [extras]
        if self.houses:
            self.within([*guardians, *subset, *self.targets], *self.houses)
            if self.targets.isdisjoint(self.cells):
                demands += self.filling(subset, self.digits)
            else:  # a rectangle's other digit is named too, but need not be confined
                places = [self.board.in_house(*self.houses, digit) for digit in self.digits]
                demands += [moves for moves in places if {c for c, _ in moves} <= {*guardians, *subset}]
        self.conclude(demands)

    def loop(self, extras):
        for size in [4] if self.technique == "unique_rectangle" else range(6, len(self.cells) + 1, 2):
            cells = set(self.cells[:size])
            if set(Counter(name for cell in cells for name in self.board.names[cell]).values()) == {2}:
                left = {digit for cell in cells for _, digit in self.board.in_cell(cell) - extras}
                require(left <= set(self.digits[:2]) and cells.isdisjoint(self.board.filled))
                return cells
        raise UnjustifiedError

    def grave(self, extras):
        """Candidates that were eliminated since the last placement may complete the pattern."""
        board = self.board

        def is_grave(marks):
            left = {
                (c, d) for c, digits in enumerate(marks) if c not in board.filled for d in digits
            } - extras
            in_houses = Counter((name, digit) for cell, digit in left for name in board.names[cell])
            in_cells = Counter(cell for cell, _ in left)
            is_whole = len(in_cells) + len(board.filled) == len(marks)
            return is_whole and {*in_houses.values(), *in_cells.values()} == {2}

        require(any(map(is_grave, [board.marks, *board.earlier_marks])))
        return {cell for cell, _ in extras}

    def options_of(self, link):
        """The moves of which one is true, by the link's house or cell."""
        if not link["rules"]:
            require(not link["group"])
            return self.board.in_cell(link["move"]["cell"])
        require(len(link["rules"]) == 1)
        self.within([cell for cell, _ in moves_in(link)], *link["rules"])
        return self.board.in_house(*link["rules"], link["move"]["digit"])

    def excludes(self, true, link):
        """Whether each of the moves makes all of the link's false, by the link's house or cell."""
        false = moves_in(link)
        cells = self.board.houses[link["rules"][0]] if link["rules"] else {link["move"]["cell"]}
        return all({a[0], b[0]} <= cells and self.board.clash(a, b) for a in true for b in false)

    def alternating_chain(self):
        links = self.links
        require(len(links) >= 4 and [link["holds"] for link in links] == [False, True] * (len(links) // 2))
        require([link["kind"] for link in links] == ["suppose"] + ["follows"] * (len(links) - 1))
        require(len(links) == 2 * STRONG_LINKS.get(self.technique, len(links) // 2))
        self.has_one_digit_if_it_should()
        for before, link in pairwise(links):
            if link["holds"]:
                require(self.options_of(link) <= moves_in(before) | moves_in(link))
            else:
                require(self.excludes(moves_in(before), link))
        self.conclude([moves_in(links[0]) | moves_in(links[-1])])

    def has_one_digit_if_it_should(self):
        require(self.technique not in ONE_DIGIT or len({link["move"]["digit"] for link in self.links}) == 1)

    def refutation(self):
        """A contradiction makes the latest supposition false. Only a trial leaves its weak links unsaid."""
        self.has_one_digit_if_it_should()
        scopes = [{"true": [], "false": set()}]
        for link in self.links:
            require(not link["group"] and link["depth"] == len(scopes) - (link["kind"] != "suppose") > 0)
            (move,), scope = moves_in(link), scopes[-1]
            if link["kind"] == "suppose":
                require(link["holds"])
                scope = {"supposed": move, "true": list(scope["true"]), "false": set(scope["false"])}
                scopes.append(scope)
            elif link["kind"] == "contradiction":
                require(self.options_of(link) <= scope["false"])
                scopes.pop()
                scopes[-1]["false"].add(scope["supposed"])
                continue
            elif link["holds"]:
                require(self.options_of(link) - {move} <= scope["false"])
            else:
                require(any(self.excludes({true}, link) for true in scope["true"]))
            if not link["holds"]:
                scope["false"].add(move)
                continue
            scope["true"].append(move)
            if self.technique == "trial":
                in_houses = (self.board.in_house(name, move[1]) for name in self.board.names[move[0]])
                scope["false"] |= self.board.in_cell(move[0]).union(*in_houses) - {move}
        require(len(scopes) == 1 and self.lost <= scopes[0]["false"])
        for cell, digit in self.placed:
            require(self.cells == [cell])
            require(self.filling([cell], self.digits)[0] - scopes[0]["false"] == {(cell, digit)})


CELL, DIGIT = r"r(\d+)c(\d+)", r"\b[1-9A-P]\b"
HOUSES = r"(?i)\b(row|column|box) (\d+)|\b(row|column)s ((?:\d+, )*\d+ and \d+)"
CELLS = r"r\d+c\d+(?:(?:, | and | or )r\d+c\d+)*"
DIGITS = r"[1-9A-P](?:(?:, | or )[1-9A-P])*\b"


def check_text(board, reason):
    """Asserts that the text names just what the data does, has its links in order, and ends in its moves."""
    text, links = reason["text"], [link for link in reason["links"] if link["move"]]

    def cells_in(words):
        return {(int(row) - 1) * board.side + int(column) - 1 for row, column in re.findall(CELL, words)}

    def digits_in(words):
        return {SYMBOLS.index(symbol) + 1 for symbol in re.findall(DIGIT, re.sub(HOUSES, "", words))}

    def moves_stated(cells, digits):
        return {(cell, digit) for cell in cells_in(cells) for digit in digits_in(digits)}

    moves = moves_of(reason, "placements") | moves_of(reason, "eliminations")
    cells, digits = {*reason["cells"], *(c for c, _ in moves)}, {*reason["digits"], *(d for _, d in moves)}
    for link in links:  # a contradiction is about a cell, or about a digit in a house
        if link["kind"] != "contradiction" or not link["rules"]:
            cells |= {cell for cell, _ in moves_in(link)}
        if link["kind"] != "contradiction" or link["rules"]:
            digits.add(link["move"]["digit"])
    houses = {
        f"{kind.lower() or kinds} {number}"
        for kind, one, kinds, many in re.findall(HOUSES, text)
        for number in re.findall(r"\d+", one or many)
    }
    assert houses == {*reason["rules"], *(name for link in links for name in link["rules"])}, text
    assert (cells_in(text), digits_in(text)) == (cells, digits), text
    assert ("too long to show" in text) == reason["is_abridged"], text

    verb = "is" if reason["placements"] else "cannot be"
    ending = re.search(rf"(?:(?:, and |, )?{CELLS} {verb} {DIGITS})+\.$", text)
    assert ending, text
    claims = re.findall(f"({CELLS}) {verb} ({DIGITS})", ending[0])
    assert {move for claim in claims for move in moves_stated(*claim)} == moves, text

    for cell, listed in re.findall(rf"(r\d+c\d+) \(({DIGITS})\)", text):
        assert board.marks[cells_in(cell).pop()] <= digits_in(listed), text

    if not re.match("unique|bug", reason["technique"]):
        rest = text
        for link in links:
            found = re.search(_wording_of(link, board.side), rest)
            assert found, (link, text)
            rest = rest[found.end() :]


def _wording_of(link, side):
    names = [f"r{cell // side + 1}c{cell % side + 1}" for cell in (link["move"]["cell"], *link["group"])]
    symbol, house = SYMBOLS[link["move"]["digit"] - 1], "".join(link["rules"])
    if link["kind"] == "contradiction":
        return f"{house} has no place for {symbol}" if house else f"{names[0]} has no candidate"
    claim = f"{'(, | or | and )'.join(names)} {'is' if link['holds'] else '(is|are) not'} {symbol}"
    if link["kind"] == "suppose":
        return f"Suppose (also that )?{claim}"
    return rf"{claim} \([a-z ]*{house}\)" if house else rf"{claim} \((last candidate|it is .)\)"


def check_solution(puzzle, reasons):
    """Checks each reason but those that leave their proof out, and returns the grid that they end in."""
    board = Board(puzzle)
    for reason in reasons:
        if not reason["is_abridged"]:
            try:
                Check(board, reason)
            except UnjustifiedError as error:
                raise AssertionError(f"{puzzle}: {reason['technique']}: {reason['text']}") from error
        check_text(board, reason)
        board.take(reason)
    return "".join(SYMBOLS[board.filled[cell] - 1] for cell in range(len(board.marks)))
