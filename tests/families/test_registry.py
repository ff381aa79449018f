"""Plug-ins, installed as a package with entry points, and what the registry imports."""

import json
import os
import shutil
import subprocess
import sys
from functools import partial
from unittest import mock

import pytest

import gridmill
from gridmill.families import BUILT_IN, as_family, as_guest
from gridmill.runtime.shipping import entry_point
from tests.kakurasu import FOLDER, Kakurasu
from tests.kits.tenner import KIT
from tests.support import PUZZLE, ROOT, command, rows_in

ENTRY_POINTS = """\
[gridmill.families]
plain = plain_tenner:PLAIN
rated = plain_tenner:RATED
crashing = crashing:FAMILY
misnamed = plain_tenner:PLAIN
sudoku = plain_tenner:PLAIN
kakurasu = kakurasu:Kakurasu
lopsided = mistaken:Lopsided
rule = kakurasu:Total
"""
MISTAKEN = """\
from kakurasu import Kakurasu, Symmetry

class Lopsided(Kakurasu):
    name = "lopsided"
    symmetries = Symmetry.MIRROR | Symmetry.TRANSPOSE
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Runs the command in a folder with some puzzles, with the plug-ins installed."""
    site = tmp_path_factory.mktemp("site")
    (info := site / "plug_ins-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: plug-ins\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(ENTRY_POINTS)
    (site / "crashing.py").write_text("import a_missing_library\n")
    (site / "boards.txt").write_text("\n".join(KIT.boards))
    shutil.copy(ROOT / "tests/plug_ins/plain_tenner.py", site)
    shutil.copy(FOLDER / "kakurasu.py", site)
    (site / "mistaken.py").write_text(MISTAKEN)
    env = {"PYTHONPATH": os.pathsep.join([str(site), *sys.path]), "COLUMNS": "200"}
    return partial(command, env=env, cwd=site)


def test_families_lists_plug_ins_and_names_the_broken_ones(installed):
    listing = json.loads(installed("families", "--json").stdout)
    jobs = {family["name"]: family["jobs"] for family in listing["families"]}
    assert list(jobs) == [*BUILT_IN, "kakurasu", "plain", "rated"]
    assert jobs["plain"] == ["solve", "count", "enumerate", "tally", "sample", "estimate", "overlap"]
    assert set(jobs["rated"]) - set(jobs["plain"]) == {"rate"}
    assert "No module named 'a_missing_library' (crashing.py, line 1)" in listing["broken"]["crashing"]
    assert "its `name` is plain, and its entry point must have the same" in listing["broken"]["misnamed"]
    assert "a built-in family has that name" in listing["broken"]["sudoku"]
    assert "(mistaken:Lopsided) is broken: its `symmetries` are no group" in listing["broken"]["lopsided"]
    assert "neither a subclass of RuleFamily nor a Family" in listing["broken"]["rule"]
    printed = installed("families").stdout
    assert all(text in printed for text in [*jobs, *listing["broken"].values()])


def test_a_broken_plug_in_stops_only_its_own_jobs(installed):
    assert (
        "the plug-in crashing (crashing:FAMILY) is broken"
        in installed("count", "crashing", "-", status=2).stderr
    )
    assert "count 288" in installed("count", "sudoku", "." * 16).stdout
    assert "plain, rated" in installed("solve", "--help").stdout


@pytest.mark.parametrize(
    ("job", "engine"),
    [
        ("solve", "inline"),
        ("count", "ray"),
        ("enumerate", "inline"),
        ("tally", "inline"),
        ("estimate", "inline"),
    ],
)
def test_the_required_parts_give_the_search_jobs(installed, job, engine, tmp_path):
    installed(job, "plain", "boards.txt", "--engine", engine, "-o", tmp_path)
    expected = getattr(gridmill, job)("tenner", KIT.boards).to_arrow()
    assert rows_in(tmp_path) == expected
    assert "no fault" in installed("verify", tmp_path).stdout


def test_a_plug_in_searches_up_to_symmetry_if_it_states_its_symmetries(installed):
    lines = installed("enumerate", "kakurasu", ".../.../...", "--up-to-symmetry").stdout.splitlines()
    assert (len(lines), sum(int(line.split()[1]) for line in lines)) == ((2**9 + 2**6) // 2, 2**9)
    refusal = installed("count", "plain", "boards.txt", "--up-to-symmetry", status=2).stderr
    assert "needs a family that states its symmetries" in refusal


def test_the_required_parts_give_drawings_prompts_and_exports(installed, tmp_path):
    installed("solve", "plain", "boards.txt", "-o", tmp_path / "solved")
    row = next(row for row in gridmill.open(tmp_path / "solved") if row["solution"])  # without the plug-in
    shown = installed("show", tmp_path / "solved", "--id", row["id"]).stdout
    assert " ".join(row["solution"][:10]) in shown
    for name in ("book.pdf", "rows.csv"):
        installed("export", tmp_path / "solved", "-o", tmp_path / name)
    installed("report", tmp_path / "solved", "-o", tmp_path / "report.html")
    installed("export", tmp_path / "solved", "--format", "verl", "-o", tmp_path / "verl" / "data")
    (prompt,) = rows_in(tmp_path / "verl")["prompt"][0].as_py()
    assert "Plain Tenner" in prompt["content"]
    assert row["puzzle"].partition(":")[2] in prompt["content"]


def test_two_families_each_have_their_own_rate(installed):
    rated = json.loads(installed("rate", "rated", "boards.txt", "--weight", 2, "--json").stdout)["results"]
    assert [row["rating"] for row in rated] == [2 * board.count(".") for board in KIT.boards]
    assert json.loads(installed("rate", "sudoku", PUZZLE, "--json").stdout)["results"] == list(
        gridmill.rate("sudoku", PUZZLE)
    )
    assert "--weight" not in installed("rate", "sudoku", "--help").stdout


def test_a_family_of_rules_makes_the_same_rows_on_ray(installed, tmp_path):
    installed("generate", "kakurasu", "--size", 6, "-n", 50, "--trace", "--engine", "ray", "-o", tmp_path)
    with as_guest(as_family(Kakurasu)):
        assert rows_in(tmp_path) == gridmill.generate("kakurasu", n=50, size=6, trace=True).to_arrow()


@pytest.mark.parametrize("module", ["absent", "absent.family"])
def test_a_node_says_which_plug_in_it_lacks(module, monkeypatch):
    ray = mock.Mock(**{"get_runtime_context.return_value.get_node_id.return_value": "node-1"})
    monkeypatch.setitem(sys.modules, "ray", ray)
    answer = entry_point("0.1.0+any", (module,))(b"", {}, None, 0)
    assert answer == ("node-1", f"lacks the plug-in {module}; install the same one on every node")


def test_a_run_is_not_resumed_with_edited_rules(installed, tmp_path):
    job = ["generate", "kakurasu", "-n", 10**6, "--engine", "inline", "--time-limit", 1, "-o", tmp_path]
    installed(*job, status=143)
    source = installed.keywords["cwd"] / "kakurasu.py"
    source.write_text(source.read_text().replace("range(3, 10)", "range(3, 11)"))
    assert "was begun with search version" in installed(*job, status=2).stderr


def test_a_job_imports_only_its_own_family():
    code = "import sys, gridmill; gridmill.generate('tenner', n=1); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert [name for name in BUILT_IN if f".{name}" in modules] == ["tenner"]


def test_a_dataset_whose_plug_in_is_missing_says_so(installed, tmp_path):
    installed("generate", "kakurasu", "-n", 1, "-o", tmp_path / "made")
    assert "install the plug-in that made it" in command("verify", tmp_path / "made", status=2).stderr
