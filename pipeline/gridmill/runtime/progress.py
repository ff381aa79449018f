"""Shows a job's progress, rate and time left: as a bar on a terminal, and otherwise as log lines."""

import math
import sys
import time
from collections import deque
from typing import TYPE_CHECKING, NamedTuple

from gridmill.base.quantities import duration, rate

if TYPE_CHECKING:
    import rich.progress

RATE_WINDOW_SECONDS = 30.0
SAMPLE_SECONDS = 0.05
BAR_AFTER_SECONDS = 0.3  # so that a quick job shows nothing
LOG_SECONDS = 15.0


class Sample(NamedTuple):
    time: float
    share: float
    made: int
    work: float


class Progress:
    def __init__(self, title: str, noun: str, *, visible: bool) -> None:
        self._title = title
        self.noun = noun
        self._visible = visible
        self._note = ""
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
        """The time left at the recent rate; infinite until there is a rate."""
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
        left = self.seconds_left()
        return {
            "share": self._latest.share,
            "made": self._latest.made,
            "noun": self.noun,
            "rate": self.rate(),
            "seconds_left": left if math.isfinite(left) else None,
            "seconds": round(time.monotonic() - self._began, 3),
        }

    def show(self) -> None:
        now = time.monotonic()
        if not self._visible or now - self._began < BAR_AFTER_SECONDS:
            return
        if sys.stderr.isatty():
            self._bar = self._bar or _start_bar(self._title)
            self._bar.update(self._bar.task_ids[0], completed=self._latest.share, figures=self._status_text())
        elif now - self._logged > LOG_SECONDS:
            self._logged = now
            print(
                f"{self._title}: {self._latest.share:.0%}, {self._status_text()}", file=sys.stderr, flush=True
            )

    def close(self) -> None:
        if self._bar:
            self._bar.stop()

    def _status_text(self) -> str:
        figures = [f"{self._latest.made:,} {self.noun}"]
        if self._note:
            figures.append(self._note)
        elif (recent := self.rate()) is not None:
            figures.append(rate(recent))
            if math.isfinite(left := self.seconds_left()):
                figures.append(f"{duration(left)} left")
        return ", ".join(figures)


def _start_bar(title: str) -> "rich.progress.Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn

    layout = ("{task.description}", BarColumn(bar_width=20), TaskProgressColumn(), "{task.fields[figures]}")
    console = Console(stderr=True)
    bar = Progress(*layout, console=console, transient=True, redirect_stdout=False, refresh_per_second=4)
    bar.add_task(title, total=1.0, figures="")
    bar.start()
    return bar
