"""The shape of the project: which way imports point, and that it installs."""

import graphlib
import json
import os
import shutil
import subprocess
import sys

import grimp

import gridmill
from tests.support import ROOT, rows_in

# A module may import those of its own line and of the lines below it.


def test_no_module_imports_itself_by_way_of_others():
    """import-linter sees circles between siblings. This also sees those through a package's own module."""
    graph = grimp.build_graph("gridmill", cache_dir=None)
    graphlib.TopologicalSorter(
        {m: graph.find_modules_directly_imported_by(m) for m in graph.modules}
    ).prepare()
    assert len(graph.modules) > 100


def test_every_kernel_has_a_stub():
    sources = list((ROOT / "kernels").rglob("*.pyx"))
    assert sources
    assert [source for source in sources if not source.with_suffix(".pyi").exists()] == []


def test_a_wheel_from_the_sdist_runs_the_same_job_elsewhere(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "out", "*.so", "*.egg-info"))
    quietly = {"check": True, "capture_output": True, "cwd": tmp_path}
    unoptimised = os.environ | {"GRIDMILL_CFLAGS": "-O0", "GRIDMILL_CPU": "portable"}  # far quicker
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", source], env=unoptimised, **quietly)
    (wheel,) = (source / "dist").glob("*.whl")
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "-t", site, wheel], **quietly
    )
    shutil.rmtree(source)

    code = """if True:
        import importlib.resources, json, gridmill, gridmill_kernels.sudoku.lanes as lanes
        gridmill.generate("sudoku", n=500, out="made")
        sample = importlib.resources.files("gridmill_data") / "sudoku" / "puzzles.txt"
        solved = len(gridmill.solve("sudoku", sample))
        print(json.dumps([solved, gridmill.__file__, lanes.__file__, str(sample)]))
    """
    done = subprocess.run([sys.executable, "-c", code], env=os.environ | {"PYTHONPATH": str(site)}, **quietly)
    solved, *files = json.loads(done.stdout)
    assert solved == 8
    assert all(file.startswith(str(site)) for file in files)
    assert rows_in(tmp_path / "made") == gridmill.generate("sudoku", n=500).to_arrow()
