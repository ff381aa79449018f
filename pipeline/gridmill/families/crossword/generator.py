"""Crosswords for `generate`."""

import math
from typing import Literal, Self

import numpy as np
import pyarrow as pa
from pydantic import PrivateAttr, model_validator
from typing_extensions import override

from gridmill.base import columns
from gridmill.base.errors import UnmetRequestError, UsageError
from gridmill.base.options import LARGEST, Files, count_option, option
from gridmill.families.crossword.boards import ACROSS, DOWN, fault_in, slots_of
from gridmill.families.crossword.odds import log_expected_fills
from gridmill.families.crossword.reader import WEEK, CrosswordText, Pattern, patterns_named
from gridmill.families.crossword.rules import CrosswordRules
from gridmill.puzzle.checking import Violations
from gridmill.puzzle.parts import Attempts, Generator, candidate_columns
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.core.findings import Ending, Findings
from gridmill_kernels.core.sweep import Sweep
from gridmill_kernels.core.texts import TextBuffer, Texts
from gridmill_kernels.crossword.kernel import Candidates, keys_of, normalise

FILL_NODES = 500_000  # a few seconds on a 15x15 grid
# On an open grid, those nodes take a minute. So a try gets only this many ticks if every pattern is expected
# to have less than a millionth of a fill, unless --max-nodes is given.
HOPELESS_LOG_FILLS = -6
HOPELESS_TICKS = 10_000_000_000
POPULATION_TICKS = 3_000_000_000
POPULATION_BYTES = 64 << 20


class CrosswordGenerator(CrosswordRules, Generator):
    unseeded = ("fold",)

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
    _is_hopeless: bool = PrivateAttr()

    @model_validator(mode="after")
    def _read_patterns(self) -> Self:
        reader = CrosswordText.pick(self.reading_options())
        self._patterns = [
            pattern for source in self.pattern for pattern in patterns_named(source, self.encoding, reader)
        ]
        for board, name in self._patterns:
            if not normalise(Texts.of([board]), self.supply().lengths)[1][0]:
                raise UsageError(f"{name} {fault_in(board, self.supply().lengths)}")
        # The recipe records the grids themselves, so that it does not depend on names or files.
        self.__dict__["pattern"] = tuple(pattern.board for pattern in self._patterns)
        self._is_hopeless = self.max_nodes is None and self._expects_fewer_fills(HOPELESS_LOG_FILLS)
        return self

    def _expects_fewer_fills(self, log_fills: int) -> bool:
        # With repeats, a fill may be its own transpose, and then only half of its crossings have to agree.
        bound = 2 * log_fills if self.allow_repeats else log_fills
        return all(log_expected_fills(board, self.supply()) < bound for board in self.pattern)

    def _node_budget(self) -> int:
        return FILL_NODES if self.max_nodes is None else self.max_nodes

    @override
    def reading_options(self) -> dict[str, object]:
        return {"fold": self.fold}

    @override
    def identity_column(self) -> Literal["solution"]:
        return "solution"

    def attempt(self, key: int, first: int, count: int, arena: Arena, budget: int) -> Attempts:
        boards, lexicon = Texts.of(self.pattern), self.supply().lexicon
        made = Candidates(
            lexicon, boards, allow_repeats=self.allow_repeats, key=key, first=first, count=count
        )
        max_ticks = HOPELESS_TICKS if self._is_hopeless else LARGEST
        made.make(arena, budget=budget, max_nodes=self._node_budget(), max_ticks=max_ticks)
        count = len(made.solutions)
        turns = np.arange(first, first + count) % len(boards)
        name, ending = self._patterns[turns[-1]].name, made.endings[count - 1]
        if ending == Ending.EXHAUSTED:
            raise UnmetRequestError(f"{name} has no fill from this word list; change one of them")

        clues = np.array([sum(map(str.isalpha, board)) for board in self.pattern], np.int32)
        across, down = made.entry_counts[:count].T
        puzzles = columns.to_texts(columns.from_codes(turns, self.pattern))
        rows = candidate_columns(puzzles, made.solutions, key=made.keys, clues=clues[turns]) | {
            "across": columns.lists_of(columns.from_texts(made.across), across),
            "down": columns.lists_of(columns.from_texts(made.down), down),
            "score": columns.from_numpy(made.total_scores[:count] / np.maximum(across + down, 1)),
            "min_score": columns.from_numpy(made.least_scores[:count]),
        }
        return Attempts.of(rows, made.endings[:count] == Ending.ENOUGH, made.ticks)

    def advice(self, nearest: int) -> str:
        search_longer = f"raise --max-nodes above {self._node_budget()}"
        if self._expects_fewer_fills(0):
            return (
                "the word list is probably too small for so many crossings; add black squares to --pattern, "
                f"or give more --words; to search on regardless, {search_longer}"
            )
        return f"tries ran out of nodes; {search_longer}, or add words"

    @override
    def population(self, arena: Arena, *, by_key: bool) -> int | None:
        """Lists the fills instead of counting them, because patterns may overlap or be transposes."""
        findings = Findings(Texts.of(dict.fromkeys(self.pattern)))
        fills = TextBuffer(POPULATION_BYTES // min(map(len, self.pattern)), POPULATION_BYTES)
        Sweep(self.problem(), arena, findings, budget=POPULATION_TICKS).run(fills)
        if (findings.endings != Ending.EXHAUSTED).any():
            return None
        return len(np.unique(keys_of(fills) if by_key else fills.hashes()))

    @override
    def check(self, rows: pa.RecordBatch, arena: Arena) -> Violations:
        for place, row in enumerate(rows.to_pylist()):
            if row["puzzle"] not in self.pattern:
                yield "has a pattern that is not in its recipe", np.array([place])
            slots = slots_of(row["solution"])
            scores = [self.supply()[slot.text] for slot in slots]
            for name in (ACROSS, DOWN):
                if row[name] != [slot.text for slot in slots if slot.direction == name]:
                    yield f"has the wrong `{name}`", np.array([place])
            for name, value in {"score": sum(scores) / len(scores), "min_score": min(scores)}.items():
                if row[name] is None or not math.isclose(row[name], value):
                    yield f"has the wrong `{name}`", np.array([place])
