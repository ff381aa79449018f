import random
import re

import pytest

import gridmill
from tests.reference import tenner as reference
from tests.reference.tenner_textbook import Textbook
from tests.support import command, rows_in

ALGORITHMS = ["backtrack", "forward", "mrv", "propagate"]
UNSOLVABLE = "........../..........:1,1,17,17,9,9,9,9,9,9"  # the digits 0 and 1 would touch themselves


@pytest.fixture(scope="module")
def boards():
    rng = random.Random(5)
    sizes = [(2, 6), (2, 10), (2, 20), (3, 14), (4, 22), (7, 48), (12, 95)]
    return [reference.random_board(rng, *size, spoil=i % 3 == 0) for size in sizes for i in range(12)]


def test_all_four_algorithms_agree_with_the_reference(boards):
    truth = [set(reference.solutions(board)) for board in boards]
    runs = list(gridmill.compare("tenner", boards))
    expected = [(id, board, name) for id, board in enumerate(boards) for name in ALGORITHMS]
    assert [(run["id"], run["puzzle"], run["algorithm"]) for run in runs] == expected
    assert {run["status"] for run in runs} == {"solved", "unsolvable"}
    for run in runs:
        assert run["status"] == ("solved" if truth[run["id"]] else "unsolvable")
        assert run["solution"] in (truth[run["id"]] or {None})
        assert run["solution"] is None or run["assignments"] >= run["puzzle"].count(".")


def test_assignments_and_checks_are_counted_as_the_manual_says(boards):
    runs = [run for run in gridmill.compare("tenner", boards) if run["algorithm"] != "propagate"]
    searched = [run for run in runs if run["checks"]]
    assert {run["status"] for run in searched} == {"solved", "unsolvable"}
    for run in searched:
        textbook = Textbook(run["puzzle"])
        solution = getattr(textbook, run["algorithm"])()
        assert (run["solution"], run["assignments"]) == (solution, textbook.assignments)
        assert run["checks"] == textbook.checks


def test_each_algorithm_assigns_less_than_the_one_before():
    table = gridmill.compare("tenner", rows=4, n=50).to_arrow()
    totals = table.group_by("algorithm").aggregate([("assignments", "sum")]).sort_by("assignments_sum")
    assert totals["algorithm"].to_pylist() == ALGORITHMS[::-1]


def test_max_nodes_stops_backtracking():
    backtrack, *_, propagate = gridmill.compare("tenner", rows=12, max_nodes=5000)
    assert (backtrack["status"], backtrack["solution"], backtrack["assignments"]) == ("gave_up", None, 5000)
    assert reference.is_solution(propagate["solution"], propagate["puzzle"])
    assert {
        run["status"] for run in gridmill.compare("tenner", UNSOLVABLE.replace("1,17", "17,1"), max_nodes=0)
    } == {"gave_up"}


def test_the_default_input():
    def puzzles(**options):
        return [run["puzzle"] for run in gridmill.compare("tenner", **options)][::4]

    (puzzle,) = puzzles()
    assert (puzzle.count("/") + 1, puzzle.count(".")) == (2, 10)
    assert puzzles(n=3)[0] == puzzle != puzzles(seed=1)[0]
    assert [board.count(".") for board in set(puzzles(n=3, rows=3))] == [15] * 3
    with pytest.raises(gridmill.UsageError, match="rows is for when there is no input"):
        gridmill.compare("tenner", puzzle, rows=3)


def test_the_recipe_on_the_card_runs(tmp_path):
    (tmp_path / "puzzles.txt").write_text(UNSOLVABLE)
    gridmill.compare("tenner", tmp_path / "puzzles.txt", out=tmp_path / "out")
    card = (tmp_path / "out" / "README.md").read_text()
    (tmp_path / "again.toml").write_text(card.split("```")[1].removeprefix("toml"))
    assert [run["status"] for run in gridmill.run(tmp_path / "again.toml")] == ["unsolvable"] * 4


def test_rows_do_not_depend_on_units(boards, tiny_units):
    whole = gridmill.compare("tenner", boards)
    tiny_units()
    split = gridmill.compare("tenner", boards)
    assert split.manifest["run"]["units"] > whole.manifest["run"]["units"]
    assert split.to_arrow().drop_columns("nanoseconds") == whole.to_arrow().drop_columns("nanoseconds")


def test_no_puzzles_and_an_invalid_one():
    assert len(gridmill.compare("tenner", [])) == 0
    runs = gridmill.compare("tenner", ["oops"], skip_invalid=True)
    assert [(run["status"], run["checks"]) for run in runs] == [("invalid", None)] * 4


def test_the_printed_comparison():
    run = gridmill.compare("tenner")[0]
    printed = command(
        "compare", "tenner", "-", "--skip-invalid", input=f"{run['puzzle']}\n{UNSOLVABLE}\n?"
    ).stdout
    reports = re.findall(
        r"^(\w+): (.*); [\d,]+ assignments?, [\d,]+ consistency checks, .* [mu]?s$", printed, re.M
    )
    assert reports == [(name, verdict) for verdict in ("solved", "no solution") for name in ALGORITHMS]
    puzzle, solution = (re.sub(r"\s", "", text) for text in printed.split("\n\n")[:2])
    assert run["puzzle"].partition(":")[0].replace("/", "") + "---" in puzzle
    assert run["solution"].replace("/", "") + "---" in solution
    assert "puzzle 2: ?\ninvalid" in printed
    assert "searches: 4 invalid, 4 solved, 4 unsolvable" in printed


def test_on_ray(tmp_path):
    command("compare", "tenner", "-n", 30, "--engine", "ray", "--workers", 1, "-o", tmp_path)
    rows = rows_in(tmp_path)
    assert " ".join(rows.column_names) == "id puzzle algorithm status solution assignments checks nanoseconds"
    assert min(rows["nanoseconds"].to_pylist()) > 0
    inline = gridmill.compare("tenner", n=30).to_arrow()
    assert rows.drop_columns("nanoseconds") == inline.drop_columns("nanoseconds")
