"""Shows a job's progress, rate and time left: as a bar on a terminal, and otherwise as log lines."""

import math
import sys
import time
from collections import deque
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from gridmill.base.quantities import amount, duration, plural, rate

if TYPE_CHECKING:
    import rich.progress

RATE_WINDOW_SECONDS = 30.0
SAMPLE_SECONDS = 0.05
BAR_AFTER_SECONDS = 0.3  # so that a quick job shows nothing
LOG_SECONDS = 15.0
SHOWN_IDS = 5
LEAST_GUESS_SECONDS = 600.0  # a guess at the time left tends to be too short, so only a long one is shown


class Sample(NamedTuple):
    time: float
    share: float
    made: int
    work: float


class PuzzleCounts(NamedTuple):
    """How far a search job is with its input. A puzzle is *open* if it was begun and is not yet settled."""

    puzzles: int
    settled: int
    open: int
    open_ids: Sequence[int]
    """The first few."""
    size_is_known: bool
    """False while the work left on some open puzzle can only be guessed."""

    def settled_text(self) -> str:
        return f"{self.settled:,} of {plural(self.puzzles, 'puzzle')} settled"

    def open_text(self) -> str:
        shown = self.open_ids[:SHOWN_IDS]
        more = f" and {self.open - len(shown):,} more" if self.open > len(shown) else ""
        ids = f"id{'s' * (self.open > 1)} {', '.join(map(str, shown))}{more}"
        return f"{ids} (--max-nodes bounds the work on a puzzle)" if shown else ""


def percent(share: float) -> str:
    """Never rounds up to 100%."""
    return f"{share if share >= 1 else min(share, 0.99):.0%}"


def unknown_time_left(guess: float | None) -> str:
    return "time left unknown" + (f" (perhaps {duration(guess)})" if guess else "")


class Progress:
    def __init__(self, title: str, noun: str, *, visible: bool) -> None:
        self._title = title
        self.noun = noun
        self._visible = visible
        self._note = ""
        self.counts: PuzzleCounts | None = None
        self._latest = Sample(time.monotonic(), 0.0, 0, 0.0)
        self._began = self._logged = self._latest.time
        self._window = deque([self._latest])
        self._bar: rich.progress.Progress | None = None

    def update(self, share: float, made: int, work: float | None = None) -> None:
        """Record that `share` of the job, from 0 to 1, is done, and that it has made `made` things.

        If the share is an unsteady estimate, pass the effort so far as `work`, in any unit that only grows.
        """
        share = min(max(share, 0.0), 1.0)
        self._latest = Sample(time.monotonic(), share, made, share if work is None else work)
        if self._latest.time - self._window[-1].time > SAMPLE_SECONDS:
            self._window.append(self._latest)
        while len(self._window) > 2 and self._latest.time - self._window[1].time > RATE_WINDOW_SECONDS:
            self._window.popleft()

    def wind_up(self, note: str) -> None:
        """Mark the main work as done, and show a note about the final step in place of the rate."""
        self.update(1.0, self._latest.made)
        self._note = note
        self.show()

    def forget_rate(self) -> None:
        """Restart the measurement of the rate, because the speed so far does not predict what follows."""
        self._window = deque([self._latest._replace(time=time.monotonic())])

    def seconds_left(self) -> float:
        """The time left at the recent rate; infinite until there is a rate. It may be a wild guess."""
        first, last = self._window[0], self._latest
        if last.share >= 1:
            return 0.0
        if last.work <= first.work or last.share == 0:
            return math.inf
        work_left = last.work * (1 - last.share) / last.share
        return work_left * (last.time - first.time) / (last.work - first.work)

    def rate(self) -> float | None:
        """Things made per second, over the recent window; None until some time has passed."""
        first, last = self._window[0], self._latest
        return max(last.made - first.made, 0) / (last.time - first.time) if last.time > first.time else None

    def standing(self) -> dict[str, object]:
        counts = self._unsized()
        return {
            "share": counts.settled / counts.puzzles if counts else self._latest.share,
            "made": self._latest.made,
            "noun": self.noun,
            "rate": self.rate(),
            "seconds_left": self._shown_seconds_left(),
            "seconds": round(time.monotonic() - self._began, 3),
            **(self.counts._asdict() if self.counts else {}),
        }

    def summary(self) -> str:
        """How far the job has got, and which puzzles hold it up."""
        if self.counts and self.counts.open:
            return self.counts.settled_text() + self._open_text()
        return f"{percent(self._latest.share)} done"

    def show(self) -> None:
        now = time.monotonic()
        if not self._visible or now - self._began < BAR_AFTER_SECONDS:
            return
        if sys.stderr.isatty():
            self._bar = self._bar or _start_bar(self._title)
            task = self._bar.tasks[0]
            task.total = None if self._unsized() else 1.0  # without a total, the bar only pulses
            self._bar.update(task.id, completed=self._latest.share, figures=self._status_text(" "))
        elif now - self._logged > LOG_SECONDS:
            self._logged = now
            print(f"{self._title}: {self._status_text(', ')}", file=sys.stderr, flush=True)

    def close(self) -> None:
        if self._bar:
            self._bar.stop()

    def _unsized(self) -> PuzzleCounts | None:
        """The counts, if they must stand in for a share and a time left that nobody knows."""
        return self.counts if self.counts and not self.counts.size_is_known else None

    def _shown_seconds_left(self) -> float | None:
        least = LEAST_GUESS_SECONDS if self._unsized() else 0
        return left if least <= (left := self.seconds_left()) < math.inf else None

    def _open_text(self) -> str:
        return f"; still open: {self.counts.open_text()}" if self.counts and self.counts.open else ""

    def _status_text(self, after_share: str) -> str:
        share = "" if self._unsized() else percent(self._latest.share) + after_share
        figures = []
        if counts := self.counts if self.counts and self.counts.open else None:
            figures.append(counts.settled_text())
        if not (counts and self.noun == "puzzles"):
            figures.append(f"{amount(self._latest.made, exact=True)} {self.noun}")
        if self._note:
            figures.append(self._note)
        elif (recent := self.rate()) is not None:
            figures.append(rate(recent))
            left = self._shown_seconds_left()
            if self._unsized():
                figures.append(unknown_time_left(left))
            elif left is not None:
                figures.append(f"{duration(left)} left")
        return share + ", ".join(figures) + self._open_text()


def _start_bar(title: str) -> "rich.progress.Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn
    from rich.table import Column

    figures = TextColumn("{task.fields[figures]}", table_column=Column(no_wrap=False))
    layout = ("{task.description}", BarColumn(bar_width=20, table_column=Column(no_wrap=True)), figures)
    console = Console(stderr=True)
    bar = Progress(*layout, console=console, transient=True, redirect_stdout=False, refresh_per_second=4)
    bar.add_task(title, total=1.0, figures="")
    bar.start()
    return bar
