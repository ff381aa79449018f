"""Chains, as links. The rater reports the strong links, and this adds the weak links between them."""

from collections.abc import Sequence

from gridmill.families.sudoku.reasons.position import Candidate, Grid, Position, Step
from gridmill.families.sudoku.reasons.wording import SYMBOL, cell_names, reason
from gridmill.puzzle.phrases import listed
from gridmill.puzzle.reasons import Link, Reason


def alternating_chain(step: Step, _: Position) -> Reason:
    """If the first end is false, the last is true. An end may be a group of cells."""
    position, grid = step.found_in, step.found_in.grid
    links: list[Link] = []
    head: list[Candidate] = []
    for house, digit, cells in step.inferences:
        previous, head = head, [(cell, digit) for cell in cells]
        tail = [option for option in position.options(house, cells[0], digit) if option not in head]
        if previous:
            links.append(_weak_link(grid, previous, tail))
        else:
            links.append(link_of(grid, None, tail, holds=False)._replace(kind="suppose"))
        links.append(link_of(grid, house, head, holds=True))
    ends = [_statement(grid, link._replace(holds=True)) for link in (links[0], links[-1])]
    argument = f"{in_words(grid, links)} So {ends[0]}, or {ends[1]}. Either way,"
    return reason(step, argument, links=links)


def forcing_chain(step: Step, position: Position) -> Reason:
    """The candidate leads to a contradiction. It leaves out links that earlier steps made needless."""
    grid, true = position.grid, step.eliminations[:1]
    uses: list[tuple[int | None, dict[Candidate, Candidate]]] = []  # a house, and why its options are false
    for number, (house, digit, (cell,)) in enumerate(step.inferences, 1):
        options = position.options(house, cell, digit)
        is_last = number == len(step.inferences) or (cell, digit) not in options
        false = [option for option in options if is_last or option != (cell, digit)]
        uses.append((house, {one: next(t for t in true if _conflict(grid, t, one)) for one in false}))
        true.append(false[-1] if is_last else (cell, digit))
        if is_last:
            break
    needed = set(uses[-1][1].values())
    for (_, causes), forced in zip(uses[-2::-1], true[-2::-1], strict=False):
        if forced in needed:
            needed.update(causes.values())
    links, stated = [link_of(grid, None, true[:1], holds=True)._replace(kind="suppose")], set[Candidate]()
    for number, ((house, causes), forced) in enumerate(zip(uses, true[1:], strict=True), 1):
        if forced in needed or number == len(uses):
            links += [_weak_link(grid, [cause], [one]) for one, cause in causes.items() if one not in stated]
            links.append(link_of(grid, house, [forced], holds=True))
            stated |= causes.keys()
    links[-1] = links[-1]._replace(kind="contradiction")
    return reason(step, f"{in_words(grid, links)} So", links=links)


def _conflict(grid: Grid, one: Candidate, other: Candidate) -> bool:
    return one[0] == other[0] if one[1] != other[1] else bool(grid.peers[one[0]] >> other[0] & 1)


def _weak_link(grid: Grid, true: list[Candidate], false: list[Candidate]) -> Link:
    in_cell = true[0][1] != false[0][1]
    house = None if in_cell else grid.shared_houses([cell for cell, _ in true + false])[0]
    return link_of(grid, house, false, holds=False)


def link_of(grid: Grid, house: int | None, group: list[Candidate], *, holds: bool, depth: int = 1) -> Link:
    (cell, digit), *others = group
    rules = () if house is None else (grid.house_names[house],)
    return Link("follows", depth, grid.moves[cell][digit], holds, rules, tuple([cell for cell, _ in others]))


def in_words(grid: Grid, links: Sequence[Link]) -> str:
    """A sentence for the supposition, and one for each link that holds, with the false ones before it."""
    sentences, premises = [f"Suppose {_statement(grid, links[0])}."], list[str]()
    taken = {link.move.cell: link.move.digit for link in links[:1] if link.move and link.holds}
    for link in links[1:]:
        assert link.move is not None
        if link.holds:
            so = f"{listed(premises)}, so " if premises else ""
            sentences.append(f"Then {so}{clause(grid, link)}.")
            premises.clear()
            taken[link.move.cell] = link.move.digit
        else:
            grounds = link.rules[0] if link.rules else f"it is {SYMBOL[taken[link.move.cell]]}"
            premises.append(f"{_statement(grid, link)} ({grounds})")
    return " ".join(sentences)


def clause(grid: Grid, link: Link) -> str:
    """A link that holds, or a contradiction, with its grounds."""
    assert link.move is not None
    if link.kind == "contradiction" and link.rules:
        return f"{link.rules[0]} has no place for {SYMBOL[link.move.digit]}"
    if link.kind == "contradiction":
        return f"{grid.cell_names[link.move.cell]} has no candidate left"
    places = "places" if link.group else "place"
    grounds = f"last {places} in {link.rules[0]}" if link.rules else "last candidate"
    return f"{_statement(grid, link)} ({grounds})"


def _statement(grid: Grid, link: Link) -> str:
    assert link.move is not None
    cells, symbol = [link.move.cell, *link.group], SYMBOL[link.move.digit]
    if link.holds:
        return f"{cell_names(grid, cells, 'or')} is {symbol}"
    return f"{cell_names(grid, cells)} {'are' if link.group else 'is'} not {symbol}"
