"""The learning search, against trials of every filling and against the depth-first search."""

import itertools
import random
from collections import Counter

import pytest

import gridmill
from gridmill import sudoku
from gridmill.families.sudoku import dispatch
from gridmill.puzzle.options import Size
from gridmill.puzzle.rules import constraints
from gridmill.puzzle.rules.grid import DIGITS, grid_of
from gridmill.puzzle.rules.notation import pattern_of
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.core.findings import Ending, Findings
from gridmill_kernels.core.sweep import UNLIMITED, Sweep
from gridmill_kernels.core.texts import TextBuffer, Texts
from gridmill_kernels.rules.kernel import RulesProblem
from gridmill_kernels.sudoku.kernel import CountingProblem, ListingProblem, SudokuProblem
from tests.kernels import test_planes, test_rules_kernel
from tests.reference import hard_sudoku
from tests.reference import sudoku as reference
from tests.support import assert_a_signal_ends

NEVER = 10**15  # nodes before the learner's turn


def swept(problem, puzzle, solutions=None, budget=UNLIMITED, **options):
    findings = Findings(Texts.of([puzzle]))
    sweep = Sweep(problem, Arena(1 << 25), findings, budget=budget, **options)
    sweep.run(solutions)
    return sweep, findings


def settled(problem, puzzle, **options):
    """How many solutions the learner finds, up to two, and the first."""
    _, findings = swept(problem, puzzle, limit=2, any_order=True, plain_nodes=1, **options)
    assert findings.endings[0] == (Ending.ENOUGH if findings.solutions[0] == 2 else Ending.EXHAUSTED)
    return findings.solutions[0], findings.first_solutions()[0].replace("/", "").partition(":")[0]


def listed(problem, puzzle, limit, plain_nodes):
    """The first solutions, and the nodes that they took."""
    found = TextBuffer(limit, limit * len(puzzle))
    _, findings = swept(problem, puzzle, found, limit=limit, plain_nodes=plain_nodes)
    return [found[index] for index in range(len(found))], findings.nodes[0]


def random_grid(box, seed):
    return sudoku.random_grid(box, seed=seed)


def on_grid(grid, model):
    return RulesProblem(lambda _: (grid.geometry, model))


@pytest.mark.parametrize("models", [test_rules_kernel, test_planes], ids=["domains", "planes"])
@pytest.mark.parametrize("seed", range(3))
def test_random_models_are_settled_and_closed_rightly(models, seed):
    rng = random.Random(seed)
    for _ in range(60):
        grid, model, solutions = models.random_model(rng)
        puzzle = grid.text_of("." * len(grid.cells))
        count, first = settled(on_grid(grid, model), puzzle)
        assert count == min(len(solutions), 2), model
        assert first in (solutions or [""]), model
        closed, _ = listed(on_grid(grid, model), puzzle, 500, 1)
        assert closed == listed(on_grid(grid, model), puzzle, 500, NEVER)[0], model


@pytest.mark.parametrize("seed", range(4))
def test_random_nonograms_are_settled_and_closed_rightly(seed):
    rng, counts = random.Random(seed), Counter()
    for _ in range(25):
        grid = grid_of(Size(rng.randint(6, 11), rng.randint(6, 11)), "01", None, True)
        hidden = [rng.random() < 0.35 for _ in grid.cells]
        clues = [test_planes.runs_of(hidden[cell] for cell in line) for line in grid.lines]
        clues[0] = clues[0][::-1]  # which often leaves no solution
        model = [
            constraints.has_runs(line, pattern_of(runs)) for line, runs in zip(grid.lines, clues, strict=True)
        ]
        puzzle = grid.text_of("." * len(grid.cells))
        plain, _ = listed(on_grid(grid, model), puzzle, 50, NEVER)
        assert listed(on_grid(grid, model), puzzle, 50, 1)[0] == plain
        count, first = settled(on_grid(grid, model), puzzle)
        assert count == min(len(plain), 2)
        if count:
            assert clues == [test_planes.runs_of(int(first[cell]) for cell in line) for line in grid.lines]
        counts[count] += 1
    assert counts.keys() >= {0, 2}


@pytest.mark.parametrize(("box", "share"), [("2x3", 0.25), ("3x3", 0.3), ("3x4", 0.38), ("4x4", 0.42)])
def test_random_sudokus_are_settled_closed_and_counted_rightly(box, share):
    rng, counts = random.Random(box), Counter()
    for seed in range(20):
        grid = random_grid(box, seed)
        puzzle = hard_sudoku.revealed(grid, share + 0.005 * seed, rng)
        puzzle = hard_sudoku.with_wrong_clue(puzzle, grid, rng) if seed % 2 else puzzle
        plain, _ = listed(ListingProblem(), puzzle, 300, NEVER)
        assert listed(ListingProblem(), puzzle, 300, 1)[0] == plain
        count, first = settled(SudokuProblem(), puzzle)
        assert count == min(len(plain), 2)
        assert not count or reference.solves(first, puzzle)
        if len(plain) < 300:
            _, findings = swept(CountingProblem(), puzzle, plain_nodes=1)
            assert findings.solutions[0] * findings.multipliers[0] == len(plain)
        counts[count] += 1
    assert counts.keys() >= {0, 2}


def test_wherever_settling_runs_out_of_time_the_rest_of_the_search_finds_the_solution():
    """It may have found and excluded the solution by then."""
    for row in gridmill.generate("sudoku", n=4, variant="thermo", engine="inline"):
        for step in range(30):
            problem, ticks = RulesProblem(dispatch.describe), int(10_000 * 1.25**step)
            assert settled(problem, row["puzzle"], unsplit_ticks=ticks) == (1, row["solution"][:81])


def test_closing_keeps_the_order_and_saves_most_nodes():
    rng, nodes = random.Random(0), Counter()
    for seed in range(8):
        puzzle = hard_sudoku.revealed(random_grid("4x5", seed), 0.43, rng)
        (closed, nodes_closed), (plain, nodes_plain) = (
            listed(SudokuProblem(), puzzle, 20, plain_nodes) for plain_nodes in (20, NEVER)
        )
        assert closed == plain
        nodes.update(closed=nodes_closed, plain=nodes_plain)
    assert nodes["closed"] < nodes["plain"] / 2


@pytest.mark.parametrize("box", [3, 4, 5])
def test_a_house_or_a_digit_without_room_is_refuted_without_a_decision(box):
    rng, grid = random.Random(box), random_grid((box, box), box)
    fish = [hard_sudoku.crowded_fish(grid, lines, rng) for lines in range(box + 1, box * box - 1, box)]
    for puzzle in [hard_sudoku.crowded_box(box), *fish]:
        assert not reference.clashes(*reference.parse(puzzle))
        _, findings = swept(SudokuProblem(), puzzle, limit=2, any_order=True, plain_nodes=1, max_nodes=1)
        assert (findings.endings[0], findings.solutions[0]) == (Ending.EXHAUSTED, 0)


def test_a_house_that_lacks_room_only_after_a_guess_is_refuted_quickly():
    """Eleven of a house's sixteen cells have ten values, which depend on a cell outside it."""
    grid = grid_of(Size(1, 17), DIGITS, None, True)
    model = [
        constraints.distinct(tuple(range(16))),
        constraints.limited(grid, (16,), lambda value: value < 3),
    ]
    model += [
        constraints.related(grid, (16, cell), lambda a, b: 3 * a <= b < 3 * a + 10) for cell in range(11)
    ]
    _, findings = swept(on_grid(grid, model), "." * 17, limit=2, any_order=True, plain_nodes=1, max_nodes=50)
    assert (findings.endings[0], findings.solutions[0]) == (Ending.EXHAUSTED, 0)


def pigeons(holes):
    """One cell more than there are values, all different in pairs. That is very slow to refute by clauses."""
    grid = grid_of(Size(1, holes + 1), DIGITS[:holes], None, True)
    model = [constraints.distinct(pair) for pair in itertools.combinations(grid.cells, 2)]
    return on_grid(grid, model), "." * (holes + 1)


def test_a_long_refutation_outlasts_many_rounds_of_forgetting():
    _, findings = swept(*pigeons(8), limit=2, any_order=True, plain_nodes=1)
    assert (findings.endings[0], findings.solutions[0]) == (Ending.EXHAUSTED, 0)
    assert findings.nodes[0] > 5000


def test_the_learner_stops_at_the_limit_on_nodes():
    sweep, findings = swept(*pigeons(14), limit=2, any_order=True, max_nodes=3000)
    assert (findings.endings[0], findings.nodes[0]) == (Ending.GAVE_UP, 3000)
    assert sweep.depends_on_max_nodes
    assert sweep.ticks < 10**9


def test_a_signal_ends_the_learning_search():
    problem, puzzle = pigeons(14)
    findings = Findings(Texts.of([puzzle]))
    sweep = Sweep(problem, Arena(1 << 24), findings, budget=UNLIMITED, limit=2, any_order=True, plain_nodes=1)
    assert_a_signal_ends(sweep.run, 0.2)
    assert findings.nodes[0] <= 1
    assert sweep.ticks < 2**30


def test_a_puzzle_whose_formula_is_too_large_is_left_to_the_depth_first_search():
    """Its sum has too many partial sums."""
    grid, weights = grid_of(Size(1, 6), DIGITS, None, True), [1009, 1213, 1511, 1723, 2003, 2311]
    model = [constraints.adds_up(grid.cells, 9 * sum(weights), weights)]
    plain, nodes = listed(on_grid(grid, model), "." * 6, 2, NEVER)
    _, findings = swept(on_grid(grid, model), "." * 6, limit=2, any_order=True, plain_nodes=1)
    assert (findings.first_solutions()[0], findings.nodes[0]) == (plain[0], nodes)
    assert nodes > 1
