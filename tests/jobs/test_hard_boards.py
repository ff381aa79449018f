"""No board holds up the others, and an unfinished run names the open boards and exports the settled ones."""

import functools
import json
import math
import random
from types import SimpleNamespace

import pytest

import gridmill
from gridmill.jobs import budgets, packing, runner
from gridmill.jobs.search import question
from gridmill.jobs.search.forecast import OpenPuzzle
from gridmill.runtime.progress import Progress
from gridmill.runtime.scheduler import Scheduler
from tests.support import PUZZLE, Crash, ShuffledExecutor, command, contents

EASY, MEDIUM, ENDLESS = "1.3..4..2......1", "." * 16, "." * 64
MINES = "1../2../...:3"


def empty(rows, columns=None):
    return "/".join(["." * (columns or rows)] * rows)


def lattice(side):
    """A Minesweeper board with a number on every fourth cell, whose layouts are slow to count."""
    rng, cells = random.Random(0), range(side)
    mines = {(r, c) for r in cells for c in cells if rng.random() < 0.35 and not r % 2 * (c % 2)}

    def symbol(r, c):
        return str(sum(max(abs(r - y), abs(c - x)) == 1 for y, x in mines)) if r % 2 * (c % 2) else "."

    return "/".join("".join(symbol(r, c) for c in cells) for r in cells)


@pytest.fixture
def stop_after(monkeypatch):
    """Call it with N to make the time limit fall after each run's Nth unit."""
    checkpoint = Scheduler._checkpoint

    def set_limit(units):
        def stop(scheduler, executor):
            scheduler._deadline = -math.inf if scheduler._performed >= units else math.inf
            checkpoint(scheduler, executor)

        monkeypatch.setattr(Scheduler, "_checkpoint", stop)

    return set_limit


@pytest.fixture(params=["inline", "cluster"])
def engine(request, monkeypatch):
    monkeypatch.setattr(budgets, "FIRST_BUDGET", 2000)
    monkeypatch.setattr(question, "TRIAL_NODES", (30, 100))
    if request.param == "cluster":
        monkeypatch.setattr(runner, "executor_for", lambda _, site, __: ShuffledExecutor(site, 0))
    return "inline"


def stopped(job, family, boards, **options):
    with pytest.raises(gridmill.TimeLimitError) as stop:
        getattr(gridmill, job)(family, boards, **{"engine": "inline"} | options)
    return stop.value


def exported(dataset, folder):
    count = gridmill.export(dataset, folder / "rows.jsonl", unfinished=True)
    rows = [json.loads(line) for line in (folder / "rows.jsonl").read_text().splitlines()]
    assert len(rows) == count
    return rows


def id_of(row):
    return row.get("id", row.get("puzzle_id"))


@pytest.mark.parametrize("job", ["count", "enumerate"])
@pytest.mark.parametrize("hard", [[0], [4], [0, 1, 5, 9]], ids=str)
@pytest.mark.parametrize(
    ("family", "easy", "endless"),
    [("sudoku", [EASY, MEDIUM], ENDLESS), ("futoshiki", ["12./.../...", empty(3)], empty(9))],
    ids=["sudoku", "futoshiki"],
)
def test_every_other_board_is_settled_and_exported(
    job, hard, family, easy, endless, engine, stop_after, tmp_path
):
    boards, out = [easy[index % 2] for index in range(10)], tmp_path / "run"
    expected = [row for row in getattr(gridmill, job)(family, boards) if id_of(row) not in hard]
    boards = [endless if index in hard else board for index, board in enumerate(boards)]
    options = {"out": out} | ({"force": True} if job == "enumerate" else {})
    stop_after(40)  # several sittings: a resumed run must not start its turns afresh
    for _ in range(12):
        if (stop := stopped(job, family, boards, **options)).standing["settled"] == 10 - len(hard):
            break
    facts, before = gridmill.info(out), contents(out)
    assert facts["open_ids"] == stop.standing["open_ids"] == hard
    assert f"{', '.join(map(str, hard))} (`max_nodes` bounds" in str(stop)
    assert facts["share"] < 1
    assert exported(out, tmp_path) == expected
    assert contents(out) == before


@pytest.mark.parametrize(
    ("job", "family", "boards", "options"),
    [
        ("solve", "sudoku", ["." * 144, EASY, "." * 256, "11" + MEDIUM[2:], PUZZLE], {"keys": True}),
        ("count", "sudoku", [MEDIUM, EASY, ENDLESS, EASY], {"max_nodes": 30}),
        ("enumerate", "sudoku", [EASY, ENDLESS, EASY, MEDIUM, EASY], {"limit": 60}),
        ("solve", "minesweeper", [lattice(7), MINES, MINES, lattice(5), MINES], {}),
        ("count", "minesweeper", [MINES, lattice(7), MINES, lattice(9)], {"max_nodes": 500}),
        ("enumerate", "minesweeper", [MINES, lattice(7), MINES], {"limit": 20}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_after_every_unit_the_export_is_the_final_rows_of_the_settled_boards(
    job, family, boards, options, monkeypatch, stop_after, tmp_path
):
    monkeypatch.setattr(question, "Sweep", functools.partial(question.Sweep, unsplit_ticks=20_000))
    expected, out = exported(getattr(gridmill, job)(family, boards, **options), tmp_path), tmp_path / "run"
    monkeypatch.setattr(budgets, "FIRST_BUDGET", 2000)
    monkeypatch.setattr(question, "TRIAL_NODES", (30, 100))
    stop_after(1)
    overtaken = False
    while not (out / "manifest.json").exists():
        try:
            getattr(gridmill, job)(family, boards, out=out, engine="inline", **options)
        except gridmill.TimeLimitError:
            facts, rows = gridmill.info(out), exported(out, tmp_path)
            ids = set(map(id_of, rows))
            assert rows == [row for row in expected if id_of(row) in ids]
            assert len(ids) == facts["settled"]
            assert ids.isdisjoint(facts["open_ids"])
            overtaken |= facts["open"] and max(ids, default=0) > facts["open_ids"][0]
    assert overtaken
    assert exported(out, tmp_path) == expected


def test_a_run_that_stopped_while_it_wrote_its_files_exports_every_row(tiny_units, monkeypatch, tmp_path):
    boards, joined, join = [MEDIUM] * 6, [], packing._join
    expected = list(gridmill.enumerate("sudoku", boards))

    def join_two(*arguments):
        joined.append(arguments)
        if len(joined) > 2:
            raise Crash
        return join(*arguments)

    tiny_units()
    monkeypatch.setattr(ShuffledExecutor, "submit", lambda self, *unit: self.waiting.append(unit))
    monkeypatch.setattr(packing, "_join", join_two)
    with pytest.raises(Crash):
        gridmill.enumerate("sudoku", boards, out=tmp_path / "run")
    assert exported(tmp_path / "run", tmp_path) == expected


def test_an_export_says_why_it_cannot_use_a_run(stop_after, tmp_path):
    def refused(name, reason, **options):
        with pytest.raises(gridmill.GridmillError, match=reason):
            gridmill.export(tmp_path / name, tmp_path / "rows.csv", **options)

    stop_after(1)
    stopped("generate", "sudoku", 10**6, out=tmp_path / "made")
    refused("made", "finish it$")
    refused("made", "is for solve, count, enumerate", unfinished=True)
    stopped("enumerate", "sudoku", ["1" + "." * 15] * 400 + [ENDLESS], out=tmp_path / "run", force=True)
    refused("run", "add unfinished=True to export")
    next((tmp_path / "run/.run/parts").iterdir()).write_bytes(b"")
    refused("run", "has gone or is damaged", unfinished=True)
    (tmp_path / "run/.run/outline.json").write_text("{}")
    refused("run", "outline.json is missing or damaged", unfinished=True)
    assert not (tmp_path / "rows.csv").exists()


def test_the_commands_name_the_open_board(stop_after, tmp_path):
    stop_after(3)
    stopped("count", "sudoku", [ENDLESS, EASY, MEDIUM], out=tmp_path)
    still_open = "id 0 (--max-nodes bounds the work on a puzzle)"
    assert f"\nopen     {still_open}\n" in command("info", tmp_path).stdout
    export = command("export", tmp_path, "--unfinished", "--format", "txt", "-o", "-")
    assert export.stdout.split() == [EASY, MEDIUM]
    assert f"2 of 3 puzzles settled; still open: {still_open}" in export.stderr


@pytest.mark.parametrize("job", ["solve", "enumerate"])
def test_a_search_that_must_start_again_gets_twice_the_budget_each_time(job, engine, monkeypatch):
    class Restarting:
        """A sweep that gets nowhere on ENDLESS, until it has 2**48 ticks."""

        def __init__(self, problem, arena, findings, budget, **limits):
            if is_hard := findings.puzzles[0] == ENDLESS:
                tried.append(budget)
            self.is_stuck = is_hard and budget < 1 << 48
            limits["count"] = 0 if self.is_stuck else min(limits["count"], 1)
            self.sweep = sweep(problem, arena, findings, budget=budget, **limits)

        def __getattr__(self, name):
            stuck = {"is_half_done": True, "remainder": lambda: [((), 1e9)], "narrow": lambda *_: None}
            return stuck[name] if self.is_stuck and name in stuck else getattr(self.sweep, name)

    def run():
        limit = {"limit": 3} if job == "enumerate" else {}
        return getattr(gridmill, job)("sudoku", [EASY, ENDLESS, EASY, EASY], engine=engine, **limit)

    expected, sweep, tried = run().to_arrow(), question.Sweep, []
    monkeypatch.setattr(question, "Sweep", Restarting)
    dataset = run()
    assert dataset.to_arrow() == expected
    assert tried[0] < 1e9 <= tried[1] < 2e9
    assert tried[1:] == [tried[1] << step for step in range(len(tried) - 1)]
    assert tried[-2] < 1 << 48 <= tried[-1]
    assert dataset.units()["kind"].to_pylist()[-5:] == ["interval"] * 3 + ["conclusion", "bundle"]


@pytest.fixture
def standings(monkeypatch):
    """What the progress line would show after each unit."""
    seen, update = [], Progress.update

    def record(progress, *figures):
        update(progress, *figures)
        seen.append(progress.standing())

    monkeypatch.setattr(Progress, "update", record)
    return seen


def test_no_share_or_short_time_is_claimed_for_a_board_of_unknown_size(engine, standings):
    gridmill.enumerate("sudoku", [EASY, MEDIUM, EASY], engine=engine)
    while_open = [standing for standing in standings if 0 < standing["made"] < 290 and standing["open"]]
    assert len(while_open) > 3
    for standing in while_open:
        assert not standing["size_is_known"]
        assert standing["share"] == standing["settled"] / 3 < 1
        assert standing["seconds_left"] is None or standing["seconds_left"] >= 600
    assert (standings[-1]["share"], standings[-1]["made"]) == (1, 290)


def test_a_limit_makes_the_size_known(monkeypatch, standings):
    monkeypatch.setattr(budgets, "FIRST_BUDGET", 1 << 18)
    gridmill.enumerate("sudoku", ENDLESS, limit=100_000, engine="inline")
    later = [standing for standing in standings if 50_000 < standing["made"] < 100_000]
    assert len(later) > 3
    assert all(standing["size_is_known"] and standing["seconds_left"] is not None for standing in later)


def test_the_time_left_grows_when_the_solutions_dry_up_just_before_the_limit():
    puzzle = OpenPuzzle()
    for unit in range(1, 140):
        puzzle.follow(SimpleNamespace(share_searched=0.5, share_of_limit=min(unit, 99) / 100, solutions=0), 1)
        assert unit != 99 or puzzle.nanoseconds_left == pytest.approx(1e9)
    assert puzzle.nanoseconds_left > 3600e9


def test_without_a_folder_the_rows_of_many_hard_boards_come_out_from_the_start(engine):
    units = gridmill.enumerate("sudoku", [MEDIUM] * 40, engine=engine).units()["kind"].to_pylist()
    assert units.index("conclusion") < len(units) / 4
