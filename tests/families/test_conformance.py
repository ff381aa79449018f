"""Every family against its reference solver. A new family adds one to `reference/`, and a kit to `kits/`."""

import importlib
import random
from collections import defaultdict

import pytest

import gridmill
from gridmill.families import BUILT_IN

KITS = [importlib.import_module(f"tests.kits.{name}").KIT for name in BUILT_IN]


@pytest.fixture(scope="module", params=KITS, ids=lambda kit: kit.name)
def kit(request):
    return request.param


@pytest.fixture(scope="module")
def truth(kit):
    return [set(kit.reference.solutions(board)) for board in kit.boards]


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


def test_generated_puzzles_are_right_and_read_back_unchanged(kit):
    made = gridmill.generate(kit.name, n=40, **kit.generate, **kit.options)
    for row, solved in zip(made, gridmill.solve(kit.name, made, **kit.options), strict=True):
        solutions = list(kit.reference.solutions(row["puzzle"]))
        assert solved["puzzle"] == row["puzzle"]
        assert {row["solution"], solved["solution"]} <= set(solutions)
        assert len(solutions) == 1 or not kit.unique


def test_keys_are_the_same_under_symmetry(kit):
    made, rng = list(gridmill.generate(kit.name, n=40, **kit.generate, **kit.options)), random.Random(1)
    images = [kit.reference.random_image(row[kit.keyed], rng) for row in made]
    solved = gridmill.solve(kit.name, images, keys=True, **kit.options)
    assert [row["key"] for row in solved] == [row["key"] for row in made]
