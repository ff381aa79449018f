"""Every job of every family, against that family's reference solver.

A new family adds a solver to `reference/` and a kit to `kits/`. A new job adds a line to `SMALL_JOBS`.
"""

import csv
import importlib
import json
import random
from collections import defaultdict

import numpy as np
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

import gridmill
from gridmill.answers.prompts import answer_format_for
from gridmill.families import BUILT_IN, family_named
from gridmill.jobs.registry import JOBS, jobs_of
from tests.kits.rules import variant_kit
from tests.support import cells_in, rewrite

KITS = [importlib.import_module(f"tests.kits.{name}").KIT for name in BUILT_IN] + [variant_kit()]
SMALL_JOBS = {
    "generate": lambda kit: {"n": 12, **kit.generate, **kit.options},
    "solve": lambda kit: {"input": kit.boards, **kit.options},
    "count": lambda kit: {"input": kit.boards, **kit.options},
    "enumerate": lambda kit: {"input": kit.boards, "limit": 50, **kit.options},
    "tally": lambda kit: {"input": kit.boards, **kit.options},
    "sample": lambda kit: {"input": kit.boards, "n": 5, **kit.options},
    "estimate": lambda kit: {"input": kit.boards, **kit.options},
    "rate": lambda kit: {"input": kit.boards},
    "simulate": lambda kit: {"n": 12},
    "compare": lambda kit: {"n": 3},
    "overlap": lambda kit: {"a": kit.boards, "b": kit.boards},
}


@pytest.fixture(scope="module", params=KITS, ids=[*BUILT_IN, "variants"])
def kit(request):
    return request.param


@pytest.fixture(scope="module")
def truth(kit):
    return [set(kit.reference.solutions(board)) for board in kit.boards]


@pytest.fixture(scope="module")
def made(kit):
    return gridmill.generate(kit.name, n=40, **kit.generate, **kit.options)


def status_of(solutions):
    return ("unsolvable", "unique", "multiple")[min(len(solutions), 2)]


def test_solve(kit, truth):
    rows = list(gridmill.solve(kit.name, kit.boards, **kit.options))
    assert [(row["id"], row["puzzle"]) for row in rows] == list(enumerate(kit.boards))
    assert [row["status"] for row in rows] == list(map(status_of, truth))
    assert {row["status"] for row in rows} == {"unsolvable", "unique", "multiple"}
    assert all(row["solution"] in (solutions or {None}) for row, solutions in zip(rows, truth, strict=True))


def test_count(kit, truth):
    rows = gridmill.count(kit.name, kit.boards, **kit.options)
    assert [(row["count"], row["status"]) for row in rows] == [(str(len(s)), status_of(s)) for s in truth]


def test_enumerate(kit, truth):
    listed = defaultdict(list)
    for row in gridmill.enumerate(kit.name, kit.boards, **kit.options):
        listed[row["puzzle_id"]].append(row["solution"])
    assert list(listed) == sorted(listed)
    assert [sorted(listed[index]) for index in range(len(truth))] == list(map(sorted, truth))


def test_tally(kit, truth):
    due = [
        {
            "puzzle_id": index,
            "cell": cell,
            "symbol": symbol,
            "count": str(count),
            "share": count / len(solutions),
        }
        for index, solutions in enumerate(truth)
        for (cell, symbol), count in sorted(cells_in(solutions).items())
    ]
    assert list(gridmill.tally(kit.name, kit.boards, **kit.options)) == due


@pytest.mark.parametrize("max_nodes", [None, 0, 7, 150])
@pytest.mark.parametrize(
    ("job", "options"), [("solve", {}), ("count", {}), ("enumerate", {}), ("enumerate", {"limit": 33})]
)
def test_rows_do_not_depend_on_budgets_or_on_the_order_of_work(kit, job, options, max_nodes, tiny_units):
    options = {**options, **kit.options}
    whole = getattr(gridmill, job)(kit.name, kit.boards, max_nodes=max_nodes, **options)
    tiny_units(seed=max_nodes or 1)
    split = getattr(gridmill, job)(kit.name, kit.boards, max_nodes=max_nodes, **options)
    assert split.manifest["run"]["units"] > whole.manifest["run"]["units"]
    assert split.to_arrow() == whole.to_arrow()
    assert split.manifest["totals"]["status"] == whole.manifest["totals"]["status"]


def test_generated_puzzles_are_right_and_read_back_unchanged(kit, made):
    for row, solved in zip(made, gridmill.solve(kit.name, made, **kit.options), strict=True):
        solutions = list(kit.reference.solutions(row["puzzle"]))
        assert solved["puzzle"] == row["puzzle"]
        assert {row["solution"], solved["solution"]} <= set(solutions)
        assert len(solutions) == 1 or not kit.unique


def test_keys_are_the_same_under_symmetry(kit, made):
    rng = random.Random(1)
    images = [kit.reference.random_image(row[kit.keyed], rng) for row in made]
    solved = gridmill.solve(kit.name, images, keys=True, **kit.options)
    assert [row["key"] for row in solved] == [row["key"] for row in made]


def test_estimates_of_small_boards_are_their_counts(kit, truth):
    rows = gridmill.estimate(kit.name, kit.boards, **kit.options)
    assert [(row["status"], row["solutions"]) for row in rows] == [("exact", len(s)) for s in truth]


def test_overlap_pairs_each_image_with_its_original(kit, made):
    rng, boards = random.Random(2), [row[kit.keyed] for row in made]
    images = [kit.reference.random_image(board, rng) for board in boards[10:]]
    pairs = gridmill.overlap(kit.name, boards[:25], images)
    assert [(row["a_id"], row["b_id"]) for row in pairs] == [(10 + index, index) for index in range(15)]


def test_score_rewards_exactly_the_solutions(kit, truth):
    rng, rewards = random.Random(3), set()
    for board, solutions in zip(kit.boards, truth, strict=True):
        cells = answer_format_for(family_named(kit.name), board).cells
        open_cells = [index for index, cell in enumerate(cells) if cell == "."]
        for solution in sorted(solutions)[:3]:
            answers = [solution]
            for one, other in (rng.choices(open_cells, k=2) for _ in range(5 * bool(open_cells))):
                answers.append(solution[:one] + solution[other] + solution[one + 1 :])
            for answer in answers:
                text = "I get:\n```\n" + answer.replace("/", "\n") + "\n```"
                rewards.add(reward := gridmill.score(kit.name, board, text, **kit.options))
                assert reward == (answer in solutions), (board, answer)
    assert rewards == {0.0, 1.0}


@pytest.mark.parametrize("job", JOBS)
def test_every_job_is_repeatable_and_verifies(kit, job, tmp_path, tiny_units):
    run, options = getattr(gridmill, job), SMALL_JOBS[job](kit)
    if job not in jobs_of(family_named(kit.name)):
        with pytest.raises(gridmill.UsageError, match=f"{kit.name} has no {job} job"):
            run(kit.name, **options)
        return
    whole = run(kit.name, **options, out=tmp_path).to_arrow()
    verification = gridmill.verify(tmp_path)
    assert (verification.faults, verification.unproved, verification.checked) == ([], 0, len(whole))
    rewrite(tmp_path, lambda rows: rows[0].update(rows[-1]))
    assert not gridmill.verify(tmp_path)
    tiny_units()
    untimed = [name for name in whole.column_names if name != "nanoseconds"]
    assert run(kit.name, **options).to_arrow().select(untimed) == whole.select(untimed)


def test_verify_finds_a_solution_of_another_puzzle(kit, tmp_path):
    solved = [
        row for row in gridmill.solve(kit.name, kit.boards, **kit.options, out=tmp_path) if row["solution"]
    ]
    rewrite(tmp_path, lambda rows: rows[solved[0]["id"]].update(solution=solved[-1]["solution"]))
    assert {fault.row for fault in gridmill.verify(tmp_path).faults} == {solved[0]["id"]}


def test_exports_hold_the_rows(kit, made, tmp_path):
    made = made.filter(pc.utf8_length(pc.field("puzzle")) == len(made[0]["puzzle"]))  # arrays need one size
    family, boards = family_named(kit.name), [(row["puzzle"], row["solution"]) for row in made]
    for format in ("txt", "csv", "jsonl", "npz", "verl"):
        assert gridmill.export(made, tmp_path / format, format=format) == len(boards)
    assert (tmp_path / "txt").read_text().split() == [row[family.main_board] for row in made]
    for rows in (
        csv.DictReader((tmp_path / "csv").read_text().splitlines()),
        map(json.loads, (tmp_path / "jsonl").read_text().splitlines()),
    ):
        assert [(row["puzzle"], row["solution"]) for row in rows] == boards
    symbols = np.array(list(family.encoding.symbols))
    for grid, (_, solution) in zip(np.load(tmp_path / "npz")["solution"], boards, strict=True):
        assert "".join(symbols[grid].flat) == solution.replace("/", "")
    for row, (_, solution) in zip(pq.read_table(tmp_path / "verl").to_pylist(), boards, strict=True):
        reward = gridmill.compute_score(
            row["data_source"],
            solution.replace("/", "\n"),
            row["reward_model"]["ground_truth"],
            row["extra_info"],
        )
        assert reward == 1.0
    assert gridmill.export(made, tmp_path / "book.pdf", limit=2) == 2
