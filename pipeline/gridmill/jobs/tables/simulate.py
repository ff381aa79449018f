"""`simulate`: an agent plays many games, and the totals give its win rate."""

import json
from collections.abc import Mapping
from functools import partial
from typing import Any, ClassVar

from gridmill.base import seeds
from gridmill.base.options import JobOptions, count_option, option
from gridmill.base.quantities import wilson_interval
from gridmill.jobs.checks import Batch, Checks
from gridmill.jobs.job import Context, Job, Result
from gridmill.jobs.tables.stage import Maker, tabulate
from gridmill.puzzle.checking import Violations
from gridmill.puzzle.parts import Simulator
from gridmill.store.manifest import Manifest
from gridmill_kernels.core.arena import Arena


class SimulateOptions(JobOptions):
    n: int = count_option(..., "How many games to play.", ge=1)
    seed: int = option(0, "The same seed gives the same games. Different seeds give unrelated ones.")


def simulate(context: Context[SimulateOptions, Simulator]) -> Result:
    """The games depend on the seed alone, so that different agents can be compared on the same ones."""
    key = seeds.key_of(json.dumps(["simulate", context.family.name, context.options.seed]))

    def maker_of(first: int, end: int) -> Maker:
        return partial(context.family_options.play, key, first, end - first)

    return tabulate(context, [(0, context.options.n)], maker_of, ("won", "guesses"), _totals)


def _totals(sums: Mapping[str, int], games: int) -> dict[str, Any]:
    return {
        "wins": sums["won"],
        "win_rate": sums["won"] / games,
        "confidence_interval": list(wilson_interval(sums["won"], games)),
        "guesses_per_game": sums["guesses"] / games,
    }


def _headline(totals: Mapping[str, Any]) -> str:
    low, high = totals["confidence_interval"]
    return (
        f"won {totals['wins']:,} of {totals['rows']:,}: {totals['win_rate']:.2%} "
        f"(95% confidence interval {low:.2%} to {high:.2%}), {totals['guesses_per_game']:.2f} guesses a game"
    )


class SimulateChecks(Checks[SimulateOptions, Simulator]):
    manifest_shape: ClassVar = {"totals": {"wins": int}}

    def stated_counts(self, manifest: Manifest) -> dict[str, Mapping[str, int]]:
        totals = manifest["totals"]
        return {"won": {"True": totals["wins"], "False": totals["rows"] - totals["wins"]}}

    def check_own_columns(self, rows: Batch, arena: Arena) -> Violations:
        return rows.located(self.family_options.check(rows.table, arena))


SIMULATE = Job(
    name="simulate",
    summary="Have an agent play many games, and report its win rate.",
    examples=(
        "minesweeper -n 1000 --level expert --agent lookahead",
        "minesweeper -n 1000 --rules modern --trace -o games",
    ),
    options=SimulateOptions,
    family_options=lambda family: family.simulator,
    run=simulate,
    checks=SimulateChecks,
    noun="games",
    printed=("id", "won"),
    headline=_headline,
)
