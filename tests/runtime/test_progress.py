import math

import pytest

from gridmill.runtime import progress as module
from gridmill.runtime.progress import Progress, PuzzleCounts


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(module.time, "monotonic", lambda: now[0])
    return now


def test_a_log_line_gives_the_rate_and_the_time_left(clock, capsys):
    progress = Progress("generate sudoku", "puzzles", visible=True)
    assert progress.seconds_left() == math.inf
    for clock[0], share in ((1, 0.005), (20, 0.1), (21, 0.105)):
        progress.update(share, round(share * 1_000_000))
        progress.show()
    assert capsys.readouterr() == ("", "generate sudoku: 10%, 100,000 puzzles, 5,000/s, 3 min left\n")


def test_resumed_work_does_not_count_towards_the_rate(clock):
    progress = Progress("", "", visible=False)
    clock[0] = 1
    progress.update(0.8, 800)
    progress.forget_rate()
    clock[0] = 11
    progress.update(0.9, 900)
    assert progress.seconds_left() == pytest.approx(10)


@pytest.mark.parametrize(
    ("size_is_known", "figures"),
    [
        (True, "99%, 993 of 1,000 puzzles settled, 4,000 solutions, 200/s, 0.02 s left"),
        (False, "993 of 1,000 puzzles settled, 4,000 solutions, 200/s, time left unknown"),
    ],
)
def test_a_log_line_names_the_open_puzzles(size_is_known, figures, clock, capsys):
    progress = Progress("count sudoku", "solutions", visible=True)
    clock[0], progress.counts = 20, PuzzleCounts(1000, 993, 7, range(0, 70, 10), size_is_known)
    progress.update(0.999, 4000)
    progress.show()
    still_open = "still open: ids 0, 10, 20, 30, 40 and 2 more (--max-nodes bounds the work on a puzzle)"
    assert capsys.readouterr().err == f"count sudoku: {figures}; {still_open}\n"
    assert (progress.standing()["seconds_left"] is not None) == size_is_known


def test_a_long_guess_at_the_time_left_is_shown_as_a_guess(clock, capsys):
    progress = Progress("count sudoku", "solutions", visible=True)
    clock[0], progress.counts = 20, PuzzleCounts(1, 0, 1, [0], size_is_known=False)
    progress.update(0.001, 4000)
    progress.show()
    assert "time left unknown (perhaps 6 hours); still open: id 0 " in capsys.readouterr().err
