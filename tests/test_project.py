"""The shape of the project: which way imports point, and that it installs."""

import ast
import graphlib
import importlib
import inspect
import json
import os
import re
import shutil
import subprocess
import sys
from collections import defaultdict

import grimp
import pytest

import gridmill
import gridmill_kernels
from tests.support import ROOT, rows_in


def test_no_module_imports_itself_by_way_of_others():
    """import-linter sees circles between siblings. This also sees those through a package's own module."""
    graph = grimp.build_graph("gridmill", cache_dir=None)
    graphlib.TopologicalSorter(
        {m: graph.find_modules_directly_imported_by(m) for m in graph.modules}
    ).prepare()
    assert len(graph.modules) > 100


def test_every_kernel_has_a_stub_that_names_what_it_has():
    sources = list((ROOT / "kernels").rglob("*.pyx"))
    assert sources
    for source in sources:
        module = importlib.import_module(".".join(source.relative_to(ROOT / "kernels").with_suffix("").parts))
        stub = ast.parse(source.with_suffix(".pyi").read_text()).body
        declared = {node.name for node in stub if isinstance(node, ast.ClassDef | ast.FunctionDef)}
        declared |= {node.target.id for node in stub if isinstance(node, ast.AnnAssign)}
        declared = {name for name in declared if not name.startswith("_")}  # aliases for the stub's own use
        functions = {
            name
            for name, value in vars(module).items()
            if inspect.isbuiltin(value) and value.__module__ == module.__name__
        }
        assert functions <= declared <= set(vars(module)), source


def test_every_part_of_a_kernel_is_included():
    parts = set((ROOT / "kernels").rglob("*.pxi"))
    assert parts == {
        source.parent / name
        for source in (ROOT / "kernels").rglob("*.pyx")
        for name in re.findall(r'^include "(.*)"', source.read_text(), re.M)
    }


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
        import importlib.resources, json, gridmill, gridmill_kernels
        from gridmill_kernels.sudoku import kernel
        gridmill.generate("sudoku", n=500, out="made")
        sample = importlib.resources.files("gridmill_data") / "sudoku" / "puzzles.txt"
        solved = len(gridmill.solve("sudoku", sample))
        files = [gridmill.__file__, kernel.__file__, str(sample)]
        print(json.dumps([solved, gridmill_kernels.SOURCE_DIGEST, *files]))
    """
    done = subprocess.run([sys.executable, "-c", code], env=os.environ | {"PYTHONPATH": str(site)}, **quietly)
    solved, digest, *files = json.loads(done.stdout)
    assert solved == 8
    assert digest == gridmill_kernels.SOURCE_DIGEST  # although the folder, the flags and the levels differ
    assert gridmill.info(tmp_path / "made")["run"]["cpu"] == "portable"  # the wheel has no other build
    assert (site / "gridmill_kernels/core/search.pxd").exists()  # a plug-in cimports it
    assert all(file.startswith(str(site)) for file in files)
    assert rows_in(tmp_path / "made") == gridmill.generate("sudoku", n=500).to_arrow()


@pytest.mark.parametrize(
    "module", sorted((ROOT / "kernels").rglob("*.pyx")), ids=lambda path: path.parent.name
)
def test_the_files_of_a_kernel_agree_on_what_each_name_means(module):
    """They share one namespace, and Cython lets a later cimport replace an earlier one without a word."""
    files = [
        module,
        *(module.parent / name for name in re.findall(r'^include "(.*)"', module.read_text(), re.M)),
    ]
    sources = defaultdict(set)
    for file in files:
        for source, names in re.findall(r"^from (\S+) cimport (\([^)]*\)|.*)", file.read_text(), re.M):
            for name in re.findall(r"(?:\w+ as )?(\w+)", names.partition("#")[0]):
                sources[name].add(source)
    assert {name: found for name, found in sources.items() if len(found) > 1} == {}
