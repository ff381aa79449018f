"""Crosswords for `generate`."""

import math
from collections.abc import Iterator
from typing import Literal, Self

import numpy as np
import pyarrow as pa
from pydantic import PrivateAttr, model_validator
from typing_extensions import override

from gridmill.base import columns
from gridmill.base.errors import UnmetRequestError, UsageError
from gridmill.base.options import Files, count_option, option
from gridmill.families.crossword.grids import ACROSS, DOWN, fault_in, slots_of, standard_form
from gridmill.families.crossword.patterns import WEEK, Pattern, patterns_named
from gridmill.families.crossword.rules import CrosswordRules
from gridmill.puzzle.checking import Violations
from gridmill.puzzle.parts import Attempts, Generator
from gridmill.puzzle.text import Row
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.core.findings import Ending, Findings
from gridmill_kernels.core.sweep import Sweep
from gridmill_kernels.core.texts import TextBuffer, Texts
from gridmill_kernels.crossword.kernel import Candidates, keys_of

FILL_NODES = 500_000  # some seconds on a 15x15
CENSUS_TICKS = 3_000_000_000
CENSUS_BYTES = 64 << 20


class CrosswordGenerator(CrosswordRules, Generator):
    pattern: Files = option(
        (WEEK,),
        "The grid to fill: monday to sunday, week, a file, or one line. Several take turns.",
        "NAME|FILE|TEXT",
        min_length=1,
    )
    max_nodes: int | None = count_option(
        None, f"Nodes for one try at a large grid. By default {FILL_NODES:,}.", ge=0
    )
    _patterns: list[Pattern] = PrivateAttr()

    @model_validator(mode="after")
    def _read_patterns(self) -> Self:
        self._patterns = [pattern for source in self.pattern for pattern in patterns_named(source)]
        for board, name in self._patterns:
            if standard_form(board, self.supply().lengths) is None:
                raise UsageError(f"{name} {fault_in(board, self.supply().lengths)}")
        # The recipe has the grids themselves, so that it does not depend on their names or their files.
        self.__dict__["pattern"] = tuple(pattern.board for pattern in self._patterns)
        return self

    def _node_budget(self) -> int:
        return FILL_NODES if self.max_nodes is None else self.max_nodes

    @override
    def identity_column(self) -> Literal["solution"]:
        return "solution"

    def attempt(self, key: int, first: int, count: int, arena: Arena, budget: int) -> Attempts:
        boards, lexicon = Texts.of(self.pattern), self.supply().lexicon
        made = Candidates(
            lexicon, boards, allow_repeats=self.allow_repeats, key=key, first=first, count=count
        )
        made.make(arena, budget=budget, max_nodes=self._node_budget())
        count = len(made.solutions)
        turns = np.arange(first, first + count) % len(boards)
        self._require_fillable(self._patterns[turns[-1]], Ending(made.endings[count - 1]))

        clues = np.array([sum(map(str.isalpha, board)) for board in self.pattern], np.int32)
        across, down = made.entry_counts[:count].T
        rows = {
            "puzzle": columns.from_codes(turns, self.pattern),
            "solution": columns.from_texts(made.solutions),
            "key": columns.from_numpy(made.keys[:count]),
            "clues": columns.from_numpy(clues[turns]),
            "across": columns.lists_of(columns.from_texts(made.across), across),
            "down": columns.lists_of(columns.from_texts(made.down), down),
            "score": columns.from_numpy(made.total_scores[:count] / np.maximum(across + down, 1)),
            "min_score": columns.from_numpy(made.least_scores[:count]),
        }
        accepted = made.endings[:count] == Ending.ENOUGH
        return Attempts(pa.RecordBatch.from_pydict(rows), accepted, made.ticks, None if accepted.all() else 0)

    def _require_fillable(self, pattern: Pattern, ending: Ending) -> None:
        if ending == Ending.EXHAUSTED:
            raise UnmetRequestError(f"{pattern.name} has no fill from this word list; change one of them")
        if ending == Ending.GAVE_UP:
            raise UnmetRequestError(f"the search of {pattern.name} does not fit in --memory; raise it")

    def advice(self, nearest: int) -> str:
        return f"tries ran out of nodes; raise --max-nodes above {self._node_budget()}, or add words"

    @override
    def population(self, arena: Arena, *, by_key: bool) -> int | None:
        """Lists every fill, since patterns may overlap or be each other's transposes."""
        findings = Findings(Texts.of(dict.fromkeys(self.pattern)))
        fills = TextBuffer(CENSUS_BYTES // min(map(len, self.pattern)), CENSUS_BYTES)
        Sweep(self.problem(), arena, findings, budget=CENSUS_TICKS).run(fills)
        if (findings.endings != Ending.EXHAUSTED).any():
            return None
        return len(np.unique(keys_of(fills) if by_key else fills.hashes()))

    @override
    def check(self, rows: pa.RecordBatch, arena: Arena) -> Violations:
        for place, row in enumerate(rows.to_pylist()):
            if row["puzzle"] not in self.pattern:
                yield "has a pattern that is not in its recipe", np.array([place])
            for name in self._mislabelled(row):
                yield f"has the wrong `{name}`", np.array([place])

    def _mislabelled(self, row: Row) -> Iterator[str]:
        slots = slots_of(row["solution"])
        scores = [self.supply()[slot.text] for slot in slots]
        for direction in (ACROSS, DOWN):
            if row[direction] != [slot.text for slot in slots if slot.direction == direction]:
                yield direction
        for name, value in {"score": sum(scores) / len(scores), "min_score": min(scores)}.items():
            if row[name] is None or not math.isclose(row[name], value):
                yield name
