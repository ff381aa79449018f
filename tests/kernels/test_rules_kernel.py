"""The rules kernel on random models, against a trial of every filling."""

import itertools
import math
import random

import pytest

from gridmill.puzzle.options import Size
from gridmill.puzzle.rules import constraints
from gridmill.puzzle.rules.constraints import Constraint
from gridmill.puzzle.rules.grid import DIGITS, grid_of
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.core.findings import Ending, Findings
from gridmill_kernels.core.sweep import UNLIMITED, Sweep
from gridmill_kernels.core.texts import TextBuffer, Texts
from gridmill_kernels.rules.kernel import Kind, Rater, RulesProblem, Status, explore_each
from tests.reference.rules import between_ends, differ, towers_seen

SHAPES = [(".X", 10), ("012", 7), ("1234", 6), ("12345", 5), (DIGITS[:9], 4), (DIGITS[:12], 3), (DIGITS, 3)]


def remainder(first, second):
    return (first + 2 * second) % 4 or None


def count_rises(state, value):
    """Two equal values in a row break the rule."""
    last, rises = state
    return None if value == last else (value, rises + (value > last))


def rises_in(state):
    return state[1]


def random_constraint(grid, hidden, rng):
    """A constraint and its meaning. Its number is usually that of the hidden values."""
    cells = tuple(rng.sample(grid.cells, rng.randint(1, len(grid.cells))))
    pair, weights = tuple(rng.sample(grid.cells, 2)), [rng.choice([-3, -1, -1, 1, 1, 2, 7]) for _ in cells]
    signs = [1 if weight > 0 else -1 for weight in weights]
    allowed = set(rng.sample(grid.values, len(grid.values) // 2 + 1))

    def numbered(make, members, measure):
        number = (measure([hidden[cell] for cell in members]) or 0) + (rng.random() < 0.1)
        return make(members, number), lambda values: measure([values[cell] for cell in members]) == number

    def plain(constraint, holds):
        return constraint, lambda values: holds([values[cell] for cell in constraint.cells])

    def rises(values):
        steps = list(itertools.pairwise([99, *values]))
        return None if any(a == b for a, b in steps) else sum(b > a for a, b in steps)

    options = [
        plain(constraints.distinct(cells[: len(grid.values)]), differ),
        plain(constraints.consecutive(cells[:3]), lambda v: differ(v) and max(v) - min(v) < len(v)),
        plain(constraints.limited(grid, cells[:2], allowed.__contains__), allowed.issuperset),
        plain(constraints.related(grid, pair, int.__le__), lambda v: v[0] <= v[1]),
        numbered(constraints.adds_up, cells, sum),
        numbered(constraints.distinct, cells, lambda v: sum(v) if differ(v) else None),
        numbered(lambda c, n: constraints.pair_makes(grid, c, remainder, n), pair, lambda v: remainder(*v)),
        numbered(
            lambda c, n: constraints.automaton(grid, c, (99, 0), count_rises, rises_in, n), cells, rises
        ),
    ]
    for factors in (weights, signs):
        weighted = lambda v, factors=factors: sum(map(int.__mul__, v, factors))  # noqa: E731
        options.append(numbered(lambda c, n, f=factors: constraints.adds_up(c, n, f), cells, weighted))
    if grid.values[0] == 1:
        options.append(numbered(constraints.multiplies_to, cells, math.prod))
    if grid.values[0] == 1 and len(grid.values) <= len(grid.cells):
        line = tuple(rng.sample(grid.cells, len(grid.values)))
        options.append(numbered(constraints.shows, line, lambda v: towers_seen(v) if differ(v) else None))
        options.append(numbered(constraints.encloses, line, lambda v: between_ends(v) if differ(v) else None))
    return rng.choice(options)


def random_model(rng):
    symbols, length = rng.choice(SHAPES)
    grid = grid_of(Size(1, length), symbols, None, True)
    hidden = (rng.sample(grid.values, len(grid.values)) * length)[:length]
    posted = [random_constraint(grid, hidden, rng) for _ in range(rng.randint(1, 4))]
    fillings = itertools.product(grid.values, repeat=length)
    right = [values for values in fillings if all(holds(values) for _, holds in posted)]
    texts = ["".join(symbols[value - grid.values[0]] for value in values) for values in right]
    return grid, [constraint for constraint, _ in posted], texts


@pytest.mark.parametrize("seed", range(8))
def test_random_models_have_just_their_solutions(seed):
    rng, arena, sizes = random.Random(seed), Arena(1 << 24), set()
    for _ in range(60):
        grid, model, expected = random_model(rng)
        puzzle, describe = "." * len(grid.cells), lambda _, found=(grid.geometry, model): found
        listed = TextBuffer(len(expected) + 1, (len(expected) + 1) * len(puzzle))
        arena.reset()
        Sweep(RulesProblem(describe), arena, Findings(Texts.of([puzzle])), budget=UNLIMITED).run(listed)
        assert sorted(listed[index] for index in range(len(listed))) == sorted(expected), model

        found = Findings(Texts.of([puzzle]))
        limits = dict.fromkeys(["budget", "max_nodes", "limit", "most_solutions"], 10**9)
        explore_each(describe, found, arena, **limits)
        assert (found.solutions[0], found.endings[0]) == (len(expected), Ending.EXHAUSTED), model
        sizes.add(min(len(expected), 2))
    assert sizes >= {0, 2}


@pytest.mark.parametrize("seed", range(4))
def test_no_step_of_a_trace_goes_against_the_solution(seed):
    rng, arena, traced = random.Random(seed), Arena(1 << 24), 0
    for _ in range(60):
        grid, model, solutions = random_model(rng)
        puzzle = ["."] * len(grid.cells)
        while len(solutions) > 1 and "." not in grid.symbols:
            cell = rng.choice(grid.cells)
            puzzle[cell] = solutions[-1][cell]
            solutions = [solution for solution in solutions if solution[cell] == puzzle[cell]]
        steps, rater = [], Rater(lambda _, found=(grid.geometry, model): found, arena, UNLIMITED)
        status, grade = rater.rate("".join(puzzle), steps)
        assert status == Status(min(len(solutions), 2))
        if status == Status.UNIQUE:
            right = {(cell, grid.values[grid.symbols.index(s)]) for cell, s in enumerate(solutions[0])}
            placed = [move for step in steps for move in step[3]]
            assert sorted(placed) == sorted(move for move in right if puzzle[move[0]] == ".")
            assert right.isdisjoint(move for step in steps for move in step[4])
            assert grade == max((step[1] for step in steps), default=0)
            traced += 1
    assert traced > 15


@pytest.mark.parametrize(
    "constraint",
    [
        Constraint(Kind.DISTINCT, (0, 4)),
        Constraint(Kind.DISTINCT, (-1, 0)),
        Constraint(Kind.DISTINCT, ()),
        Constraint(Kind.PAIR, (0, 1)),
        Constraint(Kind.SUM, (0, 1), 3, b"\1\0\0\0"),
        Constraint(Kind.VISIBLE, (0, 1), 1),
        Constraint(Kind.AUTOMATON, (0, 1), 1, b"\0"),
    ],
)
def test_a_malformed_constraint_is_refused(constraint):
    grid = grid_of(Size(1, 4), "1234", None, True)
    problem = RulesProblem(lambda _: (grid.geometry, [constraint]))
    with pytest.raises(ValueError, match="cell"):
        Sweep(problem, Arena(1 << 20), Findings(Texts.of(["...."])), budget=UNLIMITED).run()


def test_the_heaviest_weights_do_not_overflow():
    grid = grid_of(Size(1, 4), "0123456789", None, True)
    total = constraints.adds_up(grid.cells, 27 * 10**8 + 3, [10**8, 10**8, 10**8, 1])
    findings = Findings(Texts.of(["...."]))
    Sweep(RulesProblem(lambda _: (grid.geometry, [total])), Arena(1 << 20), findings, budget=UNLIMITED).run()
    assert (findings.solutions[0], findings.first_solutions()[0]) == (1, "9993")
    with pytest.raises(ValueError, match="weight"):
        constraints.adds_up(grid.cells, 0, [10**9, 1, 1, 1])


def test_a_model_that_does_not_fit_is_given_up():
    grid = grid_of(Size(32, 32), "1234", None, True)
    problem = RulesProblem(lambda _: (grid.geometry, [constraints.distinct((0, 1))]))
    findings = Findings(Texts.of([grid.text_of("." * 1024)]))
    Sweep(problem, Arena(1 << 20), findings, budget=UNLIMITED, limit=1).run()
    assert findings.endings[0] == Ending.GAVE_UP
