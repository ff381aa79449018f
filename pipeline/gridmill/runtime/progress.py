"""How far a job has got, at what rate, and how long it has left: a bar on a terminal, else log lines."""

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
BAR_AFTER_SECONDS = 0.3  # a quick job shows nothing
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
        """Record that `share` of the job, from 0 to 1, is done, and has made so many things.

        Where the share is a guess that wavers, `work` is what it has taken so far, in any steady measure.
        """
        share = min(max(share, 0.0), 1.0)
        self._latest = Sample(time.monotonic(), share, made, share if work is None else work)
        if self._latest.time - self._window[-1].time > SAMPLE_SECONDS:
            self._window.append(self._latest)
        while len(self._window) > 2 and self._latest.time - self._window[1].time > RATE_WINDOW_SECONDS:
            self._window.popleft()

    def wind_up(self, note: str) -> None:
        """Say what is going on now that the main work is over."""
        self.update(1.0, self._latest.made)
        self._note = note
        self.show()

    def forget_rate(self) -> None:
        """Measure the rate from here on, as what went before says nothing about it."""
        self._window = deque([self._latest._replace(time=time.monotonic())])

    def seconds_left(self) -> float:
        """At the recent rate; infinite while there is none."""
        first, last = self._window[0], self._latest
        if last.share >= 1:
            return 0.0
        if last.work <= first.work or last.share == 0:
            return math.inf
        work_left = last.work * (1 - last.share) / last.share
        return work_left * (last.time - first.time) / (last.work - first.work)

    def rate(self) -> float | None:
        """Of things made in a second, lately."""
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
            self._bar.update(self._bar.task_ids[0], completed=self._latest.share, figures=self._figures())
        elif now - self._logged > LOG_SECONDS:
            self._logged = now
            print(f"{self._title}: {self._latest.share:.0%}, {self._figures()}", file=sys.stderr, flush=True)

    def close(self) -> None:
        if self._bar:
            self._bar.stop()

    def _figures(self) -> str:
        figures = [f"{self._latest.made:,} {self.noun}"]
        if self._note:
            figures.append(self._note)
        elif (lately := self.rate()) is not None:
            figures.append(rate(lately))
            if math.isfinite(left := self.seconds_left()):
                figures.append(f"{duration(left)} left")
        return ", ".join(figures)


def _start_bar(title: str) -> "rich.progress.Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    bar = Progress(
        TextColumn("{task.description}"),
        BarColumn(bar_width=20),
        TaskProgressColumn(),
        TextColumn("{task.fields[figures]}"),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    )
    bar.add_task(title, total=1.0, figures="")
    bar.start()
    return bar
