"""Whether each reason alone justifies its step, by trying all that the rules which it names allow.

A *condition* is some variables, and a function of their candidates that is false only if they cannot meet it,
and is exact once each has one. A variable is a cell's (row, column), or the two corners of a side.
"""

from tests.reference.shading import sides_of


class Unjustified(AssertionError):
    pass


def require(holds, fault):
    if not holds:
        raise Unjustified(fault)


def once_filled(holds):
    return lambda sets: any(len(one) > 1 for one in sets) or holds([min(one) for one in sets])


def all_differ(sets):
    singles = [min(one) for one in sets if len(one) == 1]
    return len(set(singles)) == len(singles) and len(set().union(*sets)) >= len(sets)


def between(least, most):
    return lambda sets: sum(map(min, sets)) <= most and sum(map(max, sets)) >= least


def is_even(sets):
    return any(len(one) > 1 for one in sets) or sum(map(min, sets)) % 2 == 0


def can_meet(conditions, candidates):
    """Whether some choice of the candidates meets all the conditions."""
    left = {variable: candidates[variable] for variables, _ in conditions for variable in variables}
    before = None
    while before != left:
        before = dict(left)
        for variables, may_hold in conditions:
            if may_hold is all_differ:
                taken = {min(left[one]) for one in variables if len(left[one]) == 1}
                left |= {one: left[one] - taken for one in variables if len(left[one]) > 1}
            elif may_hold is is_even and len(free := [one for one in variables if len(left[one]) > 1]) == 1:
                left[free[0]] = {sum(min(left[one]) for one in variables) % 2}
            if not (all(map(left.get, variables)) and may_hold([left[one] for one in variables])):
                return False
    chosen = next((variable for variable in left if len(left[variable]) > 1), None)
    return chosen is None or any(can_meet(conditions, left | {chosen: {one}}) for one in sorted(left[chosen]))


class Checker:
    """A subclass sets `candidates`, and says what the names of rules mean."""

    width: int
    candidates: dict

    def conditions_named(self, name):
        raise NotImplementedError

    def peers_of(self, variable):
        """Those that lose a digit when this one gets it, without a step's saying so."""
        return ()

    def variable_of(self, move):
        cell = divmod(move.cell, self.width)
        return sides_of(cell)[move.side] if move.side else cell

    def follows(self, rules, candidates, move, holds):
        variable = self.variable_of(move)
        otherwise = candidates[variable] - {move.digit} if holds else candidates[variable] & {move.digit}
        return not otherwise or not self.is_possible(rules, candidates | {variable: otherwise})

    def is_possible(self, rules, candidates):
        return can_meet([one for name in rules for one in self.conditions_named(name)], candidates)

    def narrowed(self, candidates, move, holds):
        variable = self.variable_of(move)
        left = candidates[variable] & {move.digit} if holds else candidates[variable] - {move.digit}
        require(left, f"{move} leaves no candidate")
        return candidates | {variable: left}

    def after_links(self, reason):
        """The candidates without the suppositions that the links refute."""
        levels, supposed = [self.candidates], []
        for link in reason.links:
            require(set(link.rules) <= set(reason.rules), "a link has a rule that its reason lacks")
            if link.kind == "suppose":
                require(link.depth == len(levels) or reason.is_abridged, "a supposition is left open")
                del levels[link.depth :], supposed[link.depth - 1 :]
                levels.append(self.narrowed(levels[-1], link.move, link.holds))
                supposed.append(link)
                continue
            require(0 < link.depth == len(supposed), "a link has the wrong depth")
            if link.kind == "follows":
                require(
                    self.follows(link.rules, levels[-1], link.move, link.holds), f"{link} does not follow"
                )
                levels[-1] = self.narrowed(levels[-1], link.move, link.holds)
            else:
                require(not self.is_possible(link.rules, levels.pop()), f"{link} is no contradiction")
                refuted = supposed.pop()
                levels[-1] = self.narrowed(levels[-1], refuted.move, not refuted.holds)
        require(bool(supposed) == reason.is_abridged, "a supposition is left open, or none is")
        return levels[0]

    def conclusions_of(self, reason):
        return [(move, True) for move in reason.placements] + [(move, False) for move in reason.eliminations]

    def justify(self, reason):
        """Changes nothing. A single must also name the rules by which placed digits have left its cells."""
        is_single = reason.technique in ("naked_single", "hidden_single")
        candidates = self.written if is_single else self.after_links(reason)
        require(self.conclusions_of(reason), "it concludes nothing")
        require(("too long to write" in reason.text) == reason.is_abridged, "its text hides a gap")
        for move, holds in self.conclusions_of(reason) if not reason.is_abridged else ():
            rules = () if reason.links else reason.rules
            require(self.follows(rules, candidates, move, holds), f"{move} does not follow")

    def start(self):
        self.written = dict(self.candidates)
        for variable, values in self.written.items():
            for peer in self.peers_of(variable) if len(values) == 1 else ():
                self.candidates[peer] = self.candidates[peer] - values

    def take(self, reason):
        for move, holds in self.conclusions_of(reason):
            self.candidates = self.narrowed(self.candidates, move, holds)
            self.written = self.narrowed(self.written, move, holds)
            for peer in self.peers_of(self.variable_of(move)) if holds else ():
                self.candidates[peer] = self.candidates[peer] - {move.digit}

    def check(self, reasons):
        """Returns the value of each cell that ends with one, by its number."""
        for reason in reasons:
            try:
                self.justify(reason)
            except Unjustified as fault:
                raise Unjustified(f"{fault}: {reason.text} {reason.rules}") from None
            self.take(reason)
        cells = {one: left for one, left in self.candidates.items() if isinstance(one[0], int)}
        return {
            row * self.width + column: min(left) for (row, column), left in cells.items() if len(left) == 1
        }


def mutations_of(reason, rng):
    """Each is wrong, unless its link is spare, or its rules are contradictory by then."""
    if reason.is_abridged:
        return
    if reason.placements:
        yield "conclusion", reason._replace(placements=[], eliminations=reason.placements[:1])
    else:
        yield "conclusion", reason._replace(placements=reason.eliminations[:1], eliminations=[])
    links = list(reason.links)
    if not links and reason.rules:
        yield "rules", reason._replace(rules=[])
    if links:
        yield "ending", reason._replace(links=links[:-1])
        yield "last rules", reason._replace(links=[*links[:-1], links[-1]._replace(rules=[])])
        yield "supposition", reason._replace(links=[links[0]._replace(holds=False), *links[1:]])
    if deduced := [index for index, link in enumerate(links) if link.kind == "follows" and link.rules]:
        index = rng.choice(deduced)
        before, link, after = links[:index], links[index], links[index + 1 :]
        yield "link", reason._replace(links=[*before, link._replace(holds=not link.holds), *after])
        yield "dropped link", reason._replace(links=before + after)
