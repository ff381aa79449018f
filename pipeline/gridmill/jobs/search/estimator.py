"""How many solutions a puzzle has, and what listing them would take, found in a few seconds at most."""

import math
import statistics
import sys
from dataclasses import dataclass
from typing import Any, NamedTuple

import pyarrow as pa

from gridmill.base.errors import UsageError
from gridmill.base.quantities import amount, duration, size_of
from gridmill.inputs.spool import Spool
from gridmill.jobs.budgets import SECOND
from gridmill.puzzle.family import Family
from gridmill.puzzle.parts import Limits
from gridmill.puzzle.text import TextForm
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.core.findings import Ending, Findings
from gridmill_kernels.core.prober import Prober
from gridmill_kernels.core.search import Problem
from gridmill_kernels.core.sweep import Sweep
from gridmill_kernels.core.texts import TextBuffer, Texts

SAMPLE_TICKS = SECOND // 10
SAMPLE_BYTES = 1 << 20  # a Parquet page, which is compressed by itself
COUNTING_TICKS = SECOND // 2
COUNTING_NODES = 300_000  # for a family's own counter
PROBING_TICKS = 2 * SECOND
SCREENING_PROBES = 16
PROBES = 12  # the least number of probes; their spread gives the interval
STANDARD_ERRORS = 2.5  # a little over 95% for so few probes, whose distribution is skewed upwards
MOST_POPULATION = 1 << 18
WRITING_TICKS_PER_BYTE = 1.5  # the work to compress a solution's text and write it twice
HEAVIEST_PATH = 1e280  # a probe's weight stops there; see probing.pxd
PROBED_PUZZLES, SCREENING_POPULATION = 3, 32
ENDLESS_TICKS, ENDLESS_SOLUTIONS = 1e17, 1e13  # a tree without solutions may yet fall to the learning search
LARGEST_FLOAT = sys.float_info.max


class Estimate(NamedTuple):
    solutions: float
    solutions_low: float
    solutions_high: float
    cpu_seconds: float
    bytes: float

    def __str__(self) -> str:
        if self.solutions == LARGEST_FLOAT:
            return "over 1e+308 solutions, far too many to list"
        if self.solutions_high == LARGEST_FLOAT:
            return f"over {amount(self.solutions_low)} solutions, far too many to list"
        spread = f" (likely {amount(self.solutions_low)} to {amount(self.solutions_high)})"
        is_exact = self.solutions_low == self.solutions_high
        found = f"{amount(self.solutions, exact=True)}" if is_exact else f"about {amount(self.solutions)}"
        return (
            f"{found} solution{'s' * (found != '1')}{spread * (not is_exact)}; listing them would take "
            f"{duration(self.cpu_seconds)} of CPU time and {size_of(self.bytes)}"
        )


class _Sample(NamedTuple):
    """The start of an enumeration."""

    ending: Ending
    solutions: int
    ticks: int
    """Without the work of preparing the puzzle, which is negligible in a long enumeration."""
    width: int
    bytes_each: float


@dataclass
class Estimator:
    """Estimates by sampling and probing. Its work is counted in `ticks`, so every machine agrees."""

    family: Family[Any]
    options: TextForm
    ticks: int = 0

    def estimate(self, puzzle: str, arena: Arena) -> Estimate | None:
        """Returns None if the puzzle's search does not fit in the arena."""
        puzzles = Texts.of([puzzle])
        sample = self._sample(puzzles, arena)
        if sample.ending == Ending.EXHAUSTED:
            return _estimate(sample, sample.ticks, *[sample.solutions] * 3)
        if sample.ending not in (Ending.OPEN, Ending.ENOUGH):
            return None
        exact = self._count(puzzles, arena)
        if exact is not None and self.family.counter.answer:  # such a family lists without dead ends
            return _estimate(sample, exact * sample.ticks / max(sample.solutions, 1), exact, exact, exact)
        budget = PROBING_TICKS if exact is None else SAMPLE_TICKS
        probes = self._probes(self.family.problem(self.options), puzzles, arena, budget)
        if not probes:
            return None
        all_ticks, counts, coarsest = zip(*probes, strict=True)
        ticks, mean = max(statistics.fmean(all_ticks), sample.ticks), statistics.fmean(counts)
        if self.family.lister.problem:  # the time must come from the tree that lists the solutions
            listed = self._probes(self.family.lister.problem(self.options), puzzles, arena, SAMPLE_TICKS)
            if found := sum(count for _, count, _ in listed):
                ticks = max(sum(spent for spent, _, _ in listed) / found * (exact or mean), sample.ticks)
        if exact is not None:
            return _estimate(sample, ticks, exact, exact, exact)
        # Even if all probes agree, they could all have missed this many solutions.
        unseen = 3 * statistics.median(coarsest) / len(probes) if len(set(counts)) == 1 else 0
        error = STANDARD_ERRORS * math.dist(counts, [mean] * len(counts)) / max(len(counts) - 1, 1)
        low, mean = max(mean - error, sample.solutions), max(mean, sample.solutions)
        high = LARGEST_FLOAT if mean >= HEAVIEST_PATH else mean + max(error, unseen)
        return _estimate(sample, ticks, mean, low, high)

    def screen(self, puzzles: Texts, solutions: float, arena: Arena) -> list[int]:
        """The puzzles that may have more than this many solutions, among those that half a second reaches."""
        if self.family.counter.answer:
            counts = self._counts(puzzles, arena, COUNTING_TICKS)
            return [index for index, count in enumerate(counts) if count and count > solutions]
        problem = self.family.problem(self.options)
        problem.max_nodes = COUNTING_NODES
        return Prober(problem, arena, puzzles).screen(SCREENING_PROBES, solutions, PROBING_TICKS // 4)

    def _counts(self, puzzles: Texts, arena: Arena, budget: int) -> list[float | None]:
        answer, limits = self.family.counter.answer, Limits(budget=budget, max_nodes=COUNTING_NODES)
        assert answer, "only a family with a counter of its own gets here"
        counts = answer(self.options, Findings(puzzles), arena, limits)["count"]
        return [count and min(float(count), LARGEST_FLOAT) for count in counts.to_pylist()]

    def _sample(self, puzzles: Texts, arena: Arena) -> _Sample:
        arena.reset()
        findings, solutions = Findings(puzzles), TextBuffer(SAMPLE_BYTES // 4, SAMPLE_BYTES)
        problem = self.family.problem_for(self.options, self.family.lister)
        problem.max_nodes = COUNTING_NODES
        sweep = Sweep(problem, arena, findings, budget=SAMPLE_TICKS)
        sweep.run(TextBuffer(0, 0))  # with no room for a solution, it stops at the root
        preparing = sweep.ticks
        sweep.run(solutions)
        self.ticks += sweep.ticks + SAMPLE_TICKS // 1000
        count, size = len(solutions), int(solutions.offsets[len(solutions)])
        width = size // count if count else len(puzzles[0])
        packed = len(pa.Codec("zstd", 1).compress(solutions.data[:size])) / count if count else width / 2
        return _Sample(Ending(findings.endings[0]), count, sweep.ticks - preparing, width, packed)

    def _count(self, puzzles: Texts, arena: Arena) -> float | None:
        """The exact count, if it is cheap."""
        arena.reset()
        self.ticks += COUNTING_TICKS
        if self.family.counter.answer:
            return self._counts(puzzles, arena, 0)[0]
        findings, problem = Findings(puzzles), self.family.problem_for(self.options, self.family.counter)
        Sweep(problem, arena, findings, budget=COUNTING_TICKS).run()
        is_done = findings.endings[0] == Ending.EXHAUSTED
        return float(findings.solutions[0]) * float(findings.multipliers[0]) if is_done else None

    def _probes(
        self, problem: Problem, puzzles: Texts, arena: Arena, budget: int
    ) -> list[tuple[float, float, float]]:
        """Runs random probes, with the largest population that leaves budget for enough of them."""
        arena.reset()
        prober = Prober(problem, arena, puzzles)
        population = 1
        while population < MOST_POPULATION:
            before = prober.ticks
            if prober.size_of(0, 2 * population, PROBES**2) is None:
                break
            population *= 2
            if 2 * PROBES * (prober.ticks - before) > budget:
                break
        probes: list[tuple[float, float, float]] = []
        while len(probes) < 2 or (prober.ticks < budget and len(probes) < PROBES**2):
            if (size := prober.size_of(0, population, len(probes))) is None:
                break
            probes.append(size)
        self.ticks += prober.ticks
        return probes


def _estimate(sample: _Sample, ticks: float, solutions: float, low: float, high: float) -> Estimate:
    seconds = ticks / SECOND + solutions / SECOND * sample.width * WRITING_TICKS_PER_BYTE
    figures = (solutions, low, high, seconds, solutions * sample.bytes_each)
    return Estimate(*(min(float(figure), LARGEST_FLOAT) for figure in figures))


def refuse_endless_visit(problem: Problem, spool: Spool, arena: Arena) -> None:
    """Probes the first puzzles' trees, and refuses one with so many solutions that it would take years."""
    puzzles = spool.slice(0, min(spool.rows, PROBED_PUZZLES)).texts()
    problem.max_nodes = COUNTING_NODES
    prober = Prober(problem, arena, puzzles)
    for index in range(len(puzzles)):
        ticks, solutions, _ = prober.size_of(index, SCREENING_POPULATION, 0) or (0, 0, 0)
        if ticks > ENDLESS_TICKS and solutions > ENDLESS_SOLUTIONS:
            raise UsageError(
                f"puzzle {index} has so many solutions that visiting them would take years, and gridmill "
                "has no quicker way for it\ngive it more clues, or pass --max-nodes to try anyway"
            )
