"""The Sudoku generator."""

from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import model_validator
from typing_extensions import override

from gridmill.base import columns
from gridmill.base.columns import Integers
from gridmill.base.options import LARGEST, count_option, option
from gridmill.families.sudoku.boards import DEFAULT_BOXES, SIDES, Box, BoxOption, parse_box
from gridmill.families.sudoku.checks import check_grades
from gridmill.families.sudoku.clue_patterns import Symmetry, clue_counts, orbits_of
from gridmill.families.sudoku.goals import GradeGoal, TechniqueOption
from gridmill.families.sudoku.grades import BOUNDS, grade_columns, variant_grade_columns
from gridmill.families.sudoku.variants import RULES, VARIANTS, VariantsOption, plan_for
from gridmill.families.sudoku.walks import SPARE_CLUE, WRONG_GRADE, SudokuWalker, dug_columns
from gridmill.puzzle.checking import OPEN, Violations, flags_in, grids_of, numbers_in
from gridmill.puzzle.options import (
    DIFFICULTIES,
    BandOption,
    ClueRange,
    CluesOption,
    Difficulty,
    SizeOption,
    parse_size,
)
from gridmill.puzzle.parts import Attempts, Generator
from gridmill.puzzle.rules.making import Maker, count_clues
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.sudoku import kernel
from gridmill_kernels.sudoku.kernel import Candidates, DifficultyAdjuster, Rater, Trace

# Exhaustive searches have shown that no unique puzzle has fewer clues. For other sizes, the only known
# bound is that a puzzle must show every digit but one.
FEWEST_CLUES = {4: 4, 6: 8, 9: 17}
BUDGETED_SIDE = 16  # from here up, proving that each clue is needed takes too long to be the default
DIG_NODES = 20  # on 16x16, five times as many nodes halve the speed and save only 1% of the clues
LARGEST_MINIMAL_SIDE = 16
NODES_BEFORE_LEARNING = 100  # under --minimal; the puzzles depend on it only with --max-nodes
STATUS_NODES = 5_000  # --no-unique needs only one proof for each puzzle, and `status` depends on it
# Candidates between budget checks, by side; larger ones are rated one by one. A batch takes some
# milliseconds, since ticks do not count the Python around it.
RATED_AT_ONCE = {4: 4096, 6: 1024, 8: 256, 9: 256}
FEWEST_DUG, FEWEST_OFTEN_DUG = 20, 22  # clues on 9x9, which 1 dig in 20,000 reaches, and 1 in 27
CLASSES_OF_17 = 49_158  # of 9x9 puzzles with 17 clues, by a search of all grids that ended in 2022
WALK_ROWS, MOST_WALK_ROWS = 1000, 100_000


class SudokuGenerator(Generator):
    unseeded = ("rate", "trace", "per_walk")

    box: BoxOption = option(Box(3, 3), "Box height x width, from 2x2 to 5x5.", "HxW")
    size: SizeOption | None = option(None, "The grid's side, in place of --box.", "N|HxW")
    variant: VariantsOption = option((), f"Further rules: {', '.join(VARIANTS)}.", "NAME,...")
    clues: CluesOption | None = option(
        None, "How many clues, such as 30 or 28-32. By default, remove all that can go.", "N|A-B"
    )
    symmetry: Symmetry = option("none", "The symmetry of the pattern of clues.")
    unique: bool = option(
        True, "With --no-unique, reveal --clues random cells however many solutions that leaves."
    )
    minimal: bool = option(False, "Make only puzzles that are proved to need every clue; up to 16x16.")
    uniform: bool = option(False, "Start from full grids that are all exactly as likely; up to 9x9.")
    max_nodes: int | None = count_option(
        None,
        f"Nodes for the proof that one clue can go. By default {DIG_NODES} from 16x16 up, unless --minimal.",
        ge=0,
    )
    difficulty: Difficulty | None = option(
        None, f"Make only puzzles of this grade, and imply --rate: {', '.join(DIFFICULTIES)}.", "NAME"
    )
    rating: BandOption | None = option(
        None, "Make only puzzles with a rating in this band, ends included, and imply --rate.", "LOW-HIGH"
    )
    technique: TechniqueOption | None = option(
        None, "Make only puzzles whose hardest step has this technique, and imply --rate.", "TECHNIQUE"
    )
    per_walk: int | None = option(
        None,
        f"The most puzzles from one local search. By default {WALK_ROWS:,}.",
        "K",
        ge=1,
        le=MOST_WALK_ROWS,
    )
    rate: bool = option(False, "Add `rating`, `difficulty`, `technique` and `effort`.")
    trace: bool = option(False, "Add `steps`, a solution as a person finds it; implies --rate.")

    @model_validator(mode="before")
    @classmethod
    def _size_as_box(cls, given: dict[str, Any]) -> dict[str, Any]:
        """So that --size 6 and --box 2x3 are one recipe. Only a jigsaw can have a side that no box fits."""
        if "size" not in given:
            return given
        try:
            size = parse_size(given["size"])
            stated = parse_box(given["box"]) if "box" in given else None
        except ValueError:
            return given  # its field reports that
        usual = DEFAULT_BOXES.get(size.width**2) if size.height == size.width else None
        if usual and stated and stated.side != usual.side:
            raise ValueError(f"--box {stated} makes a {stated.grid} grid, but --size is {size}; drop one")
        box = usual and (stated or usual)
        return {**given, "size": None, "box": box} if box else given

    @model_validator(mode="after")
    def _check_request(self) -> Self:
        if self.size and not ("jigsaw" in self.variant and self.size in [(5, 5), (7, 7)]):
            sides = ", ".join(map(str, SIDES))
            raise ValueError(
                f"--size cannot be {self.size}: a side is one of {sides}, or 5 or 7 for a jigsaw"
            )
        if self.variant:
            classic_only = {
                "--clues": self.clues,
                "--symmetry": self.symmetry != "none",
                "--no-unique": not self.unique,
                "--minimal": self.minimal,
                "--uniform": self.uniform,
                "--rating": self.rating,
                "--technique": self.technique,
                "--per-walk": self.per_walk,
            }
            if flag := next((flag for flag, is_given in classic_only.items() if is_given), None):
                is_about_clues = flag in ("--clues", "--symmetry", "--no-unique", "--minimal")
                why = ": a variant keeps just the clues that it needs" * is_about_clues
                raise ValueError(f"{flag} is only for classic Sudoku{why}")
            if self.box.side not in RULES.sides:
                raise ValueError(f"a --variant is from 4x4 to 16x16, not {self.box.grid}")
            if "windoku" in self.variant and (self.size or self.box != (3, 3)):
                raise ValueError("--variant windoku is only for 9x9")
        if (asked := self._grades_asked()) and not self.unique:
            raise ValueError(
                f"only a puzzle with one solution has a {next(iter(asked))}; drop it, or --no-unique"
            )
        if asked and not self._goal().techniques:
            request = " and ".join(f"{flag} {value}" for flag, value in asked.items())
            raise ValueError(f"no puzzle has {request}; {self._known_ratings()}")
        if self.minimal and not self.unique:
            raise ValueError("only a puzzle with one solution can be --minimal; drop it, or --no-unique")
        if self.minimal and self.box.side > LARGEST_MINIMAL_SIDE:
            raise ValueError(
                f"--minimal is for grids up to 16x16: the proofs for {self.box.grid} take too long"
            )
        if self.uniform and self.box.side > kernel.LARGEST_UNIFORM:
            raise ValueError(
                f"--uniform is for grids up to 9x9: drawing a {self.box.grid} exactly takes too long"
            )
        if self.clues is None and not self.unique:
            raise ValueError("--no-unique needs --clues, to say how many cells to reveal")
        if self.clues and (reason := self._why_impossible(self.clues.most)):
            raise ValueError(f"--clues cannot be {self.clues}: {reason}")
        return self

    def _why_impossible(self, most: int) -> str | None:
        if most > self.box.cells:
            return f"a {self.box.grid} grid has {self.box.cells} cells"
        if most < self._fewest_possible():
            puzzle = f"{self.box.grid} puzzle with fewer than {self._fewest_possible()} clues"
            return f"no {puzzle} has one solution; ask for more, or add --no-unique"
        near = min(clue_counts(self.symmetry, self.box.side), key=lambda n: (abs(n - most), -n))
        return None if self._targets() else f"no {self.symmetry} pattern has just that; try {near}"

    def _fewest_possible(self) -> int:
        return FEWEST_CLUES.get(self.box.side, self.box.side - 1) if self.unique else 0

    def _targets(self) -> list[int]:
        """The clue counts that were asked for and are possible."""
        if self.clues is None:
            return []
        fewest = max(self.clues.fewest, self._fewest_possible())
        return [n for n in clue_counts(self.symmetry, self.box.side) if fewest <= n <= self.clues.most]

    def _node_budget(self) -> int:
        if self.max_nodes is not None:
            return self.max_nodes
        if self.box.side < BUDGETED_SIDE or self.minimal:
            return LARGEST
        return DIG_NODES if self.unique else STATUS_NODES

    def _grades_asked(self) -> dict[str, object]:
        asked = {"--difficulty": self.difficulty, "--rating": self.rating, "--technique": self.technique}
        return {flag: value for flag, value in asked.items() if value}

    def _goal(self) -> GradeGoal:
        return GradeGoal.of(self.difficulty, self.rating, self.technique)

    def _known_ratings(self) -> str:
        """For a request that no rating meets."""
        if self.technique:
            return f"{self.technique} is rated {GradeGoal.of(None, None, self.technique).ratings}"
        if self.difficulty:
            return f"{self.difficulty} is rated {GradeGoal.of(self.difficulty, None, None).ratings}"
        return "ratings run from 1.0 to 10.0, with gaps between those of the techniques"

    @override
    def numbers_walks(self) -> bool:
        return bool(self.rating or self.technique or self.per_walk or self.walker())

    @override
    def walker(self) -> SudokuWalker | None:
        """Walks where digging is slow. But a request that names only clues and a difficulty, and that digging
        can meet, keeps the rows that digging gives.
        """
        if self.box != (3, 3) or self.size or self.variant or self.uniform or not self.unique:
            return None
        clues = self.clues or ClueRange(0, self.box.cells)
        has_few_clues = clues.most < FEWEST_DUG
        if self.rating or self.technique or self.per_walk:
            has_few_clues = clues.most < FEWEST_OFTEN_DUG
        if not has_few_clues and not self._goal().is_rare:
            return None
        return SudokuWalker(
            most_rows=self.per_walk or WALK_ROWS,
            orbits=orbits_of(self.symmetry, self.box.side),
            clues=clues,
            has_few_clues=has_few_clues,
            targets=[] if has_few_clues or self.minimal else self._targets(),
            max_nodes=self._node_budget(),
            minimal=self.minimal,
            goal=self._goal() if self._grades_asked() else None,
            rate=bool(self.rate or self.trace or self._grades_asked()),
            trace=self.trace,
        )

    def attempt(self, key: int, first: int, count: int, arena: Arena, budget: int) -> Attempts:
        if self.variant:
            return self._attempt_variant(key, first, count, arena, budget)
        if not (self.rate or self.trace or self._grades_asked()):
            return self._dig(key, first, count, arena, budget)
        rater = Rater(arena, self._node_budget())
        adjuster = self._adjuster(rater) if self._grades_asked() else None
        step, parts = RATED_AT_ONCE.get(self.box.side, 1), []
        for start in range(first, first + count, step):
            dug = self._dig(key, start, min(step, first + count - start), arena, LARGEST)
            parts.append(self._rate(dug, key, start, rater, adjuster))
            if (ticks := rater.ticks + sum(part.ticks for part in parts)) >= budget:
                break
        rows = pa.concat_batches([part.rows for part in parts])
        nearest = min((part.nearest for part in parts if part.nearest is not None), default=None)
        return Attempts(rows, np.concatenate([part.accepted for part in parts]), ticks, nearest)

    def _maker(self) -> Maker:
        side = self.size.width if self.size else self.box.side
        grid = RULES.grid_with(side, None if "jigsaw" in self.variant else self.box)
        plan = plan_for(grid, self.variant, self.difficulty, tells_grade=self.rate or self.trace)
        return Maker(RULES, grid, plan, self.max_nodes, self.trace)

    def _attempt_variant(self, key: int, first: int, count: int, arena: Arena, budget: int) -> Attempts:
        made = self._maker().attempt(key, first, count, arena, budget)
        rows = dict(zip(made.rows.schema.names, made.rows.columns, strict=True))
        rated = {name: rows.pop(name) for name in ("difficulty", "steps") if name in rows}
        return made._replace(rows=pa.RecordBatch.from_pydict(rows | (rated and variant_grade_columns(rated))))

    def _rate(
        self, dug: Attempts, key: int, first: int, rater: Rater, adjuster: DifficultyAdjuster | None
    ) -> Attempts:
        """Adds the grade columns, after `adjuster` has changed clues to reach the wanted difficulty."""
        rows = dict(zip(dug.rows.schema.names, dug.rows.columns, strict=True))
        puzzles, solutions = columns.to_texts(rows["puzzle"]), columns.to_texts(rows["solution"])
        accepted = dug.accepted
        if adjuster:
            puzzles, outcomes = adjuster.adjust(puzzles, solutions, key, first)
            accepted, changed = outcomes["fits"], columns.from_numpy(outcomes["changed"])
            rows["puzzle"] = columns.from_texts(puzzles)
            for name in ("key", "clues", "minimal"):
                rows[name] = pc.if_else(changed, columns.from_numpy(outcomes[name]), rows[name])
        trace = Trace() if self.trace else None
        grades = rater.rate(puzzles, accepted, solutions=solutions if self.unique else None, trace=trace)
        # This is needed even after adjusting, because an extra clue can break a pattern and raise the rating.
        accepted = accepted & (self._goal().distances(grades) == 0)
        if self.minimal:
            accepted &= flags_in(rows["minimal"])
        nearest = WRONG_GRADE if (dug.accepted & ~accepted).any() else dug.nearest
        batch = pa.RecordBatch.from_pydict(rows | grade_columns(grades, trace))
        return Attempts(batch, accepted, dug.ticks, nearest)

    def _adjuster(self, rater: Rater) -> DifficultyAdjuster:
        # Up to 9x9, every grade but easy is common among minimal puzzles, so those need no clues added.
        orbits, targets, ratings = (
            orbits_of(self.symmetry, self.box.side),
            self._targets(),
            self._goal().ratings,
        )
        make_easier = ratings.highest < BOUNDS[1] or self.box.side > 9
        return DifficultyAdjuster(
            rater, self.box, ratings=ratings, orbits=orbits, targets=targets, make_easier=make_easier
        )

    def _dig(self, key: int, first: int, count: int, arena: Arena, budget: int) -> Attempts:
        """Draws full grids and removes ("digs") clues from them."""
        most_clues = self.clues.most if self.clues else self.box.cells
        made = Candidates(
            self.box,
            key=key,
            first=first,
            count=count,
            orbits=orbits_of(self.symmetry, self.box.side),
            targets=[] if self._grades_asked() else self._targets(),  # adjusting starts from the fewest
            most_clues=most_clues,
            keep_unique=self.unique,
            uniform=self.uniform,
        )
        nodes = self._node_budget()
        if self.box == (3, 3):
            kernel.dig_in_lanes(made, arena, budget=budget, max_nodes=nodes)
        else:
            plain = min(nodes, NODES_BEFORE_LEARNING) if self.minimal else nodes
            kernel.dig_each(made, arena, budget=budget, max_nodes=plain, max_decisions=nodes - plain)
        clues = made.clues[: len(made.puzzles)]
        fits = clues <= most_clues
        is_spare = fits & ~made.minimal[: len(clues)] & self.minimal
        return Attempts.of(
            dug_columns(made), fits & ~is_spare, made.ticks, np.where(is_spare, SPARE_CLUE, clues)
        )

    def advice(self, nearest: int) -> str:
        if self.variant:
            return self._maker().advice(nearest)
        if nearest == WRONG_GRADE:
            puzzle = f"{self.box.grid} puzzle" + (f" with {self.clues} clues" if self.clues else "")
            remedy = (
                "other --clues" if self.clues else "another --seed" if self.walker() else "a larger --box"
            )
            if self.minimal:
                puzzle, remedy = f"minimal {puzzle}", "drop --minimal"
            flag = next(reversed(self._grades_asked()), "--clues")
            return f"hardly a {puzzle} {self._grades_in_words()}; ask for another {flag}, or {remedy}"
        if nearest == SPARE_CLUE:
            causes = {
                "--clues": self.clues,
                "--symmetry": self.symmetry != "none",
                "--max-nodes": self.max_nodes is not None,
            }
            flags = " and ".join(flag for flag, is_given in causes.items() if is_given)
            return f"with {flags}, hardly a puzzle is proved to need every clue; drop that, or --minimal"
        remedies = [f"ask for --clues {nearest + (not self.walker())} or more"]  # a dig's best is a rare one
        if self.uniform:
            remedies.append("drop --uniform")
        if self.symmetry != "none":
            remedies.append("drop --symmetry")
        if self._node_budget() < LARGEST:
            remedies.append(f"raise --max-nodes above {self._node_budget()}")
        searches = "walks" if self.walker() else "digs"
        return f"the {searches} that fell short stopped at {nearest} clues at best; {', or '.join(remedies)}"

    def _grades_in_words(self) -> str:
        phrases = {"--difficulty": "is {}", "--rating": "is rated {}", "--technique": "needs {}"}
        asked = self._grades_asked().items()
        return " and ".join(phrases[flag].format(value) for flag, value in asked) or "exists"

    @override
    def population(self, arena: Arena, *, by_key: bool) -> int | None:
        has_fewest = self.box == (3, 3) and self.unique and self._targets() == [FEWEST_CLUES[9]]
        return CLASSES_OF_17 if has_fewest and by_key else None

    @override
    def settles_minimality(self) -> bool:
        return self.max_nodes is None and self.box.side < BUDGETED_SIDE

    @override
    def count_clues(self, puzzles: pa.Array) -> Integers:
        return count_clues(RULES, puzzles) if self.variant else super().count_clues(puzzles)

    @override
    def promises_unique(self) -> bool:
        return self.unique

    @override
    def check(self, rows: pa.RecordBatch, arena: Arena) -> Violations:
        if self.clues:
            yield from self.clues.check(rows)
        if self.minimal:
            yield "is not labelled minimal, as its recipe asks", np.flatnonzero(~flags_in(rows["minimal"]))
        if self.per_walk and "walk" in rows.schema.names:
            _, walks, sizes = np.unique(numbers_in(rows["walk"]), return_inverse=True, return_counts=True)
            yield (
                "is from a walk that gave more than its recipe allows",
                np.flatnonzero(sizes[walks] > self.per_walk),
            )
        orbits = orbits_of(self.symmetry, self.box.side)
        cells = [cell for orbit in orbits for cell in orbit[1:]]
        firsts = [orbit[0] for orbit in orbits for _ in orbit[1:]]
        for places, grids in grids_of(rows["puzzle"], rows["solution"]) if cells else ():
            is_open = grids.puzzles[:, 0] == OPEN
            yield "lacks its recipe's symmetry", places[(is_open[:, cells] != is_open[:, firsts]).any(axis=1)]
        if "rating" in rows.schema.names:
            yield from check_grades(rows, arena)
