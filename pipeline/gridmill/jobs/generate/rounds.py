"""How many candidates to ask for next, and when to stop asking.

Work is measured in ticks, which the kernels count themselves, and never by the clock. So a resumed run plans
the same rounds, and whether a request can be met does not depend on the machine.
"""

import math
from dataclasses import dataclass, field
from typing import ClassVar

from gridmill.jobs.budgets import SECOND

UNIT_TICKS = SECOND // 2
UNITS_PER_ROUND = 8192  # beyond this number the units grow instead, so that one driver can keep up
LONGEST_UNIT = 8  # times UNIT_TICKS
FIRST_ROUNDS_TICKS = 2 * SECOND
GROWTH = 7  # a round may take this many times the work of all earlier rounds
COUNT_GROWTH = 255  # the same limit on its number of candidates, since a few say little about the cost
LATE_GROWTH = 0.25  # replaces GROWTH once most candidates are duplicates
HOPELESS_WORK = 10  # times the work so far; see `is_hopeless`
PATIENCE_TICKS = 10 * SECOND  # give up after this much work without a new puzzle
PATIENCE_PUZZLES = 12  # or after the average work of this many puzzles, if that is more


@dataclass
class Rounds:
    """The history of the rounds for one stream, or for one split of a stream."""

    nouns: ClassVar[tuple[str, str]] = ("try", "tries")
    """What `tried` counts."""

    wanted: int
    whole: "Rounds | None" = None
    """For a split: the history of its whole stream."""
    share: float = 1.0
    """For a split: its share of the stream."""
    tried: int = 0
    ticks: int = 0
    kept: int = 0
    recent_tried: int = 0
    recent_yield: float = 1.0
    """The share of the last round's candidates that were kept."""
    mostly_repeats: bool = False
    """Whether most of the last round's accepted candidates were duplicates."""
    tried_since_gain: int = 0
    ticks_since_gain: int = 0
    """The work since the last round that found a new puzzle."""
    splits: "list[Rounds]" = field(default_factory=list, init=False, repr=False, compare=False)
    """For a whole stream: the history of each split."""

    def __post_init__(self) -> None:
        if self.whole:
            self.whole.splits.append(self)

    def record(self, tried: int, accepted: int, ticks: int, kept_in_all: int) -> None:
        gained = max(kept_in_all - self.kept, 0)
        self.tried_since_gain = 0 if gained else self.tried_since_gain + tried
        self.ticks_since_gain = 0 if gained else self.ticks_since_gain + ticks
        self.recent_tried = tried
        self.recent_yield = gained / tried
        self.mostly_repeats = 2 * gained < accepted
        self.tried += tried
        self.ticks += ticks
        self.kept = kept_in_all

    def discount_last_round(self) -> None:
        """Treats the last round's losses as temporary, so that they are no reason to give up."""
        self.tried_since_gain = self.ticks_since_gain = 0
        self.mostly_repeats = False

    @property
    def ticks_per_puzzle(self) -> int:
        """The average work for one puzzle. A small split may have none yet, so it also uses its stream's."""
        own = (self.ticks - self.ticks_since_gain) // max(self.kept, 1)
        return max(own, int(self.whole.ticks_per_puzzle / self.share)) if self.whole else own

    @property
    def patience_left(self) -> int:
        return max(PATIENCE_TICKS, PATIENCE_PUZZLES * self.ticks_per_puzzle) - self.ticks_since_gain

    @property
    def is_hopeless(self) -> bool:
        """True if nothing new has come for too long, or new puzzles run out far short of the request.

        Duplicates only become more common, so the present yield is an upper bound on the future one.
        """
        if self.mostly_repeats and self.ticks > PATIENCE_TICKS // 2:
            best_yield = self.recent_yield + 3 / self.recent_tried  # allowing for an unlucky round
            if self.wanted - self.kept > best_yield * HOPELESS_WORK * self.tried:
                return True
        return self.patience_left <= 0

    def next_size(self) -> int:
        if self.tried == 0:
            return 1
        missing = self.wanted - self.kept
        if self.recent_yield == 0:
            size = max(self.tried, 4 * self.tried_since_gain)
        else:
            # Ask for two standard deviations more than needed, because each round costs a de-duplication.
            size = math.ceil((missing + 2 * math.sqrt(missing * (1 - self.recent_yield))) / self.recent_yield)
        return max(1, min(size, COUNT_GROWTH * self.tried, self._candidates_for(self._most_ticks())))

    def _most_ticks(self) -> int:
        """The limit on the next round. It serves all splits, and must end when any of them would give up."""
        ticks = max(FIRST_ROUNDS_TICKS, int((LATE_GROWTH if self.mostly_repeats else GROWTH) * self.ticks))
        for split in self.whole.splits if self.whole else [self]:
            if split.kept < split.wanted and split.recent_yield == 0:
                ticks = min(ticks, split.patience_left)
        return ticks

    def unit_ticks(self) -> int:
        round_ticks = self.next_size() * self.ticks // max(self.tried, 1)
        return min(max(round_ticks // UNITS_PER_ROUND, UNIT_TICKS), LONGEST_UNIT * UNIT_TICKS)

    def unit_size(self) -> int:
        return self._candidates_for(self.unit_ticks()) if self.tried else 1

    def _candidates_for(self, ticks: int) -> int:
        return max(1, -(-ticks * self.tried // self.ticks))
