"""Sudoku for `generate`."""

from typing import Self

import pyarrow as pa
from pydantic import model_validator
from typing_extensions import override

from gridmill.base import columns
from gridmill.base.options import LARGEST, count_option, option
from gridmill.families.sudoku.boxes import Box, BoxOption
from gridmill.families.sudoku.checks import check_grades, check_pattern
from gridmill.families.sudoku.grades import ratings_of
from gridmill.families.sudoku.grading import WRONG_GRADE, Grading
from gridmill.families.sudoku.patterns import Symmetry, clue_counts, orbits_of
from gridmill.puzzle.checking import Violations
from gridmill.puzzle.options import DIFFICULTIES, CluesOption, Difficulty
from gridmill.puzzle.parts import Attempts, Generator
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.sudoku.kernel import Candidates, Rater, Steering, dig_each, dig_in_lanes

# No unique puzzle has fewer clues, as exhaustive searches have shown. On other grids, all that is
# certain is that a puzzle must show every digit but one.
FEWEST_CLUES = {4: 4, 6: 8, 9: 17}
BUDGETED_SIDE = 16  # from here up, proving that each clue is needed takes too long
DIG_NODES = 20  # on 16x16, five times as many halve the rate and save one clue in a hundred
STATUS_NODES = 5_000  # without uniqueness there are few hard questions, and `status` hangs on them
STATUSES = ("unique", "multiple", "gave_up")  # by the kernel's `ambiguous`
RATED_AT_ONCE = 256  # candidates up to 9x9; larger ones go singly


class SudokuGenerator(Generator):
    unseeded = ("rate", "trace")

    box: BoxOption = option(Box(3, 3), "Box height x width, from 2x2 to 5x5.", "HxW")
    clues: CluesOption | None = option(
        None, "How many clues, such as 30 or 28-32. By default, remove all that can go.", "N|A-B"
    )
    symmetry: Symmetry = option("none", "The symmetry of the pattern of clues.")
    unique: bool = option(
        True, "With --no-unique, reveal --clues random cells however many solutions that leaves."
    )
    max_nodes: int | None = count_option(
        None, f"Nodes for the proof that one clue can go. By default {DIG_NODES} from 16x16 up.", ge=0
    )
    difficulty: Difficulty | None = option(
        None, f"Make only puzzles of this grade, and imply --rate: {', '.join(DIFFICULTIES)}.", "NAME"
    )
    rate: bool = option(False, "Add `rating`, `difficulty`, `technique` and `effort`.")
    trace: bool = option(False, "Add `steps`, a solution as a person finds it; implies --rate.")

    @model_validator(mode="after")
    def _check_difficulty(self) -> Self:
        if self.difficulty and not self.unique:
            raise ValueError("only a puzzle with one solution has a --difficulty; drop it, or --no-unique")
        return self

    @model_validator(mode="after")
    def _check_clues(self) -> Self:
        if self.clues is None:
            if not self.unique:
                raise ValueError("--no-unique needs --clues, to say how many cells to reveal")
        elif self.clues.most > self.box.cells:
            raise ValueError(
                f"--clues cannot be {self.clues}: a {self.box.grid} grid has {self.box.cells} cells"
            )
        elif self.clues.most < self._fewest_possible():
            raise ValueError(
                f"--clues cannot be {self.clues}: no {self.box.grid} puzzle with fewer than "
                f"{self._fewest_possible()} clues has one solution; ask for more, or add --no-unique"
            )
        elif not self._targets():
            wanted = self.clues.most
            near = min(clue_counts(self.symmetry, self.box.side), key=lambda n: (abs(n - wanted), -n))
            raise ValueError(
                f"--clues cannot be {self.clues}: no {self.symmetry} pattern has just that; try {near}"
            )
        return self

    def _fewest_possible(self) -> int:
        return FEWEST_CLUES.get(self.box.side, self.box.side - 1) if self.unique else 0

    def _targets(self) -> list[int]:
        if self.clues is None:
            return []
        fewest = max(self.clues.fewest, self._fewest_possible())
        return [n for n in clue_counts(self.symmetry, self.box.side) if fewest <= n <= self.clues.most]

    def _node_budget(self) -> int:
        if self.max_nodes is not None:
            return self.max_nodes
        if self.box.side < BUDGETED_SIDE:
            return LARGEST
        return DIG_NODES if self.unique else STATUS_NODES

    def attempt(self, key: int, first: int, count: int, arena: Arena, budget: int) -> Attempts:
        if not (self.rate or self.trace or self.difficulty):
            return self._dig(key, first, count, arena, budget)
        rater = Rater(arena, self._node_budget())
        grading = Grading(
            dig=lambda start, size: self._dig(key, start, size, arena, LARGEST),
            at_once=RATED_AT_ONCE if self.box.side <= 9 else 1,
            rater=rater,
            steering=self._steering(rater) if self.difficulty else None,
            ratings=ratings_of(self.difficulty),
            all_unique=self.unique,
            trace=self.trace,
        )
        return grading.attempt(key, first, count, budget)

    def _steering(self, rater: Rater) -> Steering:
        return Steering(
            rater,
            self.box,
            ratings=ratings_of(self.difficulty),
            orbits=orbits_of(self.symmetry, self.box.side),
            targets=self._targets(),
            # Up to 9x9 the other grades are common among minimal puzzles, which are best left minimal.
            ease=self.difficulty == "easy" or self.box.side > 9,
        )

    def _dig(self, key: int, first: int, count: int, arena: Arena, budget: int) -> Attempts:
        most_clues = self.clues.most if self.clues else self.box.cells
        candidates = Candidates(
            self.box,
            key=key,
            first=first,
            count=count,
            orbits=orbits_of(self.symmetry, self.box.side),
            targets=[] if self.difficulty else self._targets(),  # steering starts from the fewest clues
            most_clues=most_clues,
            keep_unique=self.unique,
        )
        dig = dig_in_lanes if self.box == (3, 3) else dig_each
        dig(candidates, arena, budget=budget, max_nodes=self._node_budget())

        made = len(candidates.puzzles)
        clues = candidates.clues[:made]
        rows = {
            "puzzle": columns.from_texts(candidates.puzzles),
            "solution": columns.from_texts(candidates.solutions),
            "key": columns.from_numpy(candidates.keys[:made]),
            "clues": columns.from_numpy(clues),
            "minimal": columns.from_numpy(candidates.minimal[:made]),
            "status": columns.from_codes(candidates.ambiguous[:made], STATUSES),
        }
        accepted = clues <= most_clues
        nearest = None if accepted.all() else int(clues[~accepted].min())
        return Attempts(pa.RecordBatch.from_pydict(rows), accepted, candidates.ticks, nearest)

    def advice(self, nearest: int) -> str:
        if nearest == WRONG_GRADE:
            puzzle = f"{self.box.grid} puzzle" + (f" with {self.clues} clues" if self.clues else "")
            remedy = "other --clues" if self.clues else "a larger --box"
            return f"hardly a {puzzle} is {self.difficulty}; ask for another --difficulty, or {remedy}"
        remedies = [f"ask for --clues {nearest + 1} or more"]
        if self.symmetry != "none":
            remedies.append("drop --symmetry")
        if self._node_budget() < LARGEST:
            remedies.append(f"raise --max-nodes above {self._node_budget()}")
        return f"the digs that fell short stopped at {nearest} clues at best; {', or '.join(remedies)}"

    @override
    def settles_minimality(self) -> bool:
        return self.max_nodes is None and self.box.side < BUDGETED_SIDE

    @override
    def promises_unique(self) -> bool:
        return self.unique

    @override
    def check(self, rows: pa.RecordBatch, arena: Arena) -> Violations:
        if self.clues:
            yield from self.clues.check(rows)
        yield from check_pattern(orbits_of(self.symmetry, self.box.side), rows)
        if "rating" in rows.schema.names:
            yield from check_grades(rows, arena)
