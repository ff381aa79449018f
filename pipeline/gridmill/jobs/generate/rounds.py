"""How many candidates to ask for next, and when to stop asking.

All of this goes by ticks, the kernels' own count of their work, and never by the clock. So a resumed run
plans the same rounds, and whether a request can be met does not depend on the machine.
"""

import math
from dataclasses import dataclass

from gridmill.jobs.budgets import SECOND

UNIT_TICKS = SECOND // 2
UNITS_PER_ROUND = 8192  # past this many they grow, so that one driver can feed a thousand workers
LONGEST_UNIT = 8  # times UNIT_TICKS
FIRST_ROUNDS_TICKS = 2 * SECOND
GROWTH = 7  # a round may take this many times the work of all before it
COUNT_GROWTH = 255  # and try this many times as many, since a few candidates say little about the cost
DRYING_GROWTH = 0.25  # the same as GROWTH, once most candidates are duplicates
HOPELESS_WORK = 10  # times the work so far; see `is_hopeless`
PATIENCE_TICKS = 10 * SECOND
PATIENCE_PUZZLES = 12  # or the work that this many puzzles have taken on average, if that is more


@dataclass
class Rounds:
    wanted: int
    whole: "Rounds | None" = None
    """If these count one split: the account of all that the same candidates brought."""
    share: float = 1.0
    """That split's."""
    tried: int = 0
    ticks: int = 0
    kept: int = 0
    recent_tried: int = 0
    recent_yield: float = 1.0
    """The share of the last round's candidates that were kept."""
    drying_up: bool = False
    """Whether most of the last round's accepted candidates were duplicates."""
    barren_tried: int = 0
    barren_ticks: int = 0
    """Since the last round that brought something new."""

    def record(self, tried: int, accepted: int, ticks: int, kept_in_all: int) -> None:
        gained = max(kept_in_all - self.kept, 0)
        self.barren_tried = 0 if gained else self.barren_tried + tried
        self.barren_ticks = 0 if gained else self.barren_ticks + ticks
        self.recent_tried = tried
        self.recent_yield = gained / tried
        self.drying_up = 2 * gained < accepted
        self.tried += tried
        self.ticks += ticks
        self.kept = kept_in_all

    def excuse(self) -> None:
        """The last round lost its candidates for a reason that will pass."""
        self.barren_tried = self.barren_ticks = 0
        self.drying_up = False

    @property
    def ticks_per_puzzle(self) -> int:
        """A small split may have had none yet, but the others tell what to expect."""
        own = (self.ticks - self.barren_ticks) // max(self.kept, 1)
        return max(own, int(self.whole.ticks_per_puzzle / self.share)) if self.whole else own

    @property
    def patience_left(self) -> int:
        return max(PATIENCE_TICKS, PATIENCE_PUZZLES * self.ticks_per_puzzle) - self.barren_ticks

    @property
    def is_hopeless(self) -> bool:
        """Whether nothing new has come for too long, or the supply is running out far short of the request.

        Duplicates only ever grow more common, so the present yield flatters all that is to come.
        """
        if self.drying_up and self.ticks > PATIENCE_TICKS // 2:
            best_yield = self.recent_yield + 3 / self.recent_tried  # allowing for an unlucky round
            if self.wanted - self.kept > best_yield * HOPELESS_WORK * self.tried:
                return True
        return self.patience_left <= 0

    def next_size(self) -> int:
        if self.tried == 0:
            return 1
        missing = self.wanted - self.kept
        ticks = max(FIRST_ROUNDS_TICKS, int((DRYING_GROWTH if self.drying_up else GROWTH) * self.ticks))
        if self.recent_yield == 0:
            size, ticks = max(self.tried, 4 * self.barren_tried), min(ticks, self.patience_left)
        else:
            # Two standard deviations more than the yield suggests, as one more round costs a de-duplication.
            size = math.ceil((missing + 2 * math.sqrt(missing * (1 - self.recent_yield))) / self.recent_yield)
        return max(1, min(size, COUNT_GROWTH * self.tried, self._candidates_for(ticks)))

    def unit_ticks(self) -> int:
        round_ticks = self.next_size() * self.ticks // max(self.tried, 1)
        return min(max(round_ticks // UNITS_PER_ROUND, UNIT_TICKS), LONGEST_UNIT * UNIT_TICKS)

    def unit_size(self) -> int:
        return self._candidates_for(self.unit_ticks()) if self.tried else 1

    def _candidates_for(self, ticks: int) -> int:
        return max(1, -(-ticks * self.tried // self.ticks))
