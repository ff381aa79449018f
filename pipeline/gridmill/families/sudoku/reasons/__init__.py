"""Gives each step of the rater its reason. There is a file for each group of techniques."""

from collections.abc import Callable

from gridmill.families.sudoku.grades import TECHNIQUES
from gridmill.families.sudoku.rating import PROOF_NODES
from gridmill.families.sudoku.reasons import chains, intersections, singles, subsets, trial, uniqueness, wings
from gridmill.families.sudoku.reasons.position import Position, Step
from gridmill.puzzle.reasons import Reason
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.sudoku.kernel import Trace, trace_of

EXPLAINERS: dict[str, Callable[[Step, Position], Reason]] = {
    technique: explainer
    for explainer, techniques in {
        singles.hidden_single: "full_house hidden_single",
        singles.naked_single: "naked_single",
        intersections.locked_candidates: "pointing claiming",
        intersections.direct_locked_candidates: "direct_pointing direct_claiming",
        subsets.naked_subset: "naked_pair naked_triple naked_quad",
        subsets.hidden_subset: "hidden_pair hidden_triple hidden_quad",
        subsets.direct_hidden_subset: "direct_hidden_pair direct_hidden_triple",
        subsets.fish: "x_wing swordfish jellyfish",
        wings.pivot_wing: "xy_wing xyz_wing",
        wings.large_wing: "wxyz_wing vwxyz_wing uvwxyz_wing tuvwxyz_wing",
        uniqueness.unique_loop: "unique_rectangle unique_loop",
        uniqueness.bug: "bug",
        chains.alternating_chain: "skyscraper two_string_kite turbot_fish grouped_turbot_fish "
        "three_strong_links four_strong_links x_cycle xy_cycle x_chain alternating_chain",
        chains.forcing_chain: "nishio cell_forcing_chain house_forcing_chain dynamic_forcing_chain",
        trial.trial: "trial",
    }.items()
    for technique in techniques.split()
}


def explain(puzzle: str, arena: Arena) -> list[Reason] | None:
    """A reason for each of a classic puzzle's `steps`. None unless it has exactly one solution."""
    trace = trace_of(puzzle, arena, PROOF_NODES)
    return None if trace is None else reasons_of(trace, Position(puzzle))


def reasons_of(trace: Trace, position: Position) -> list[Reason]:
    """Takes the trace's steps in the position, which it changes."""
    steps, reasons, found_in = trace.steps(), [], position
    lists_rounds = any(step[-1] for step in steps)
    for number, _, cells, placements, eliminations, inferences, same_round in steps:
        if lists_rounds and not same_round:
            found_in = position.copy()
        step = Step(TECHNIQUES[number], cells, placements, eliminations, inferences, found_in)
        reasons.append(EXPLAINERS[step.technique](step, position))
        for cell, digit in placements:
            position.place(cell, digit)
        for cell, digit in eliminations:
            position.eliminate(cell, digit)
    return reasons
