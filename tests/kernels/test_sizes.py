"""Buffers follow the sizes that a `Problem` states, and a size that is wrong is an error."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import gridmill_kernels
from tests.support import ROOT, command, rows_in

SWEEP = """
from lamps_kernel import LampsProblem
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.core.findings import Findings
from gridmill_kernels.core.sweep import UNLIMITED, Sweep
from gridmill_kernels.core.texts import TextBuffer, Texts
Sweep(LampsProblem({problem}), Arena(1 << 20), Findings(Texts.of(["9"])), budget=UNLIMITED).run({buffer})
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder in which the plug-in `lamps` is compiled and installed."""
    site = shutil.copytree(ROOT / "tests/plug_ins", tmp_path_factory.mktemp("lamps") / "site")
    (info := site / "lamps-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: lamps\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[gridmill.families]\nlamps = lamps:FAMILY\n")
    build = [sys.executable, "-m", "Cython.Build.Cythonize", "--inplace", "lamps_kernel.pyx"]
    subprocess.run(build, cwd=site, env=os.environ | environment(site) | {"CFLAGS": "-O0"}, check=True)
    return site


def environment(site):
    """Cython looks for .pxd files on Python's path, where an editable install does not put them."""
    kernels = Path(gridmill_kernels.__file__).parents[1]
    return {"PYTHONPATH": os.pathsep.join([str(site), str(kernels), *sys.path])}


def error_of(site, problem="", buffer=""):
    code = SWEEP.format(problem=problem, buffer=buffer)
    env = os.environ | environment(site)
    return subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True).stderr


def test_a_solution_may_be_longer_than_its_puzzle(site, tmp_path):
    widths = [3, 900, 1, 40]
    (tmp_path / "rows.txt").write_text("\n".join(map(str, widths)))
    for job in ("solve", "count", "enumerate"):
        command(job, "lamps", "rows.txt", "-o", job, env=environment(site), cwd=tmp_path)
        command("verify", job, env=environment(site), cwd=tmp_path)
    assert rows_in(tmp_path / "solve")["solution"].to_pylist() == ["X".ljust(n, ".") for n in widths]
    assert rows_in(tmp_path / "count")["count"].to_pylist() == [str(n + 1) for n in widths]
    assert rows_in(tmp_path / "enumerate")["solution"].to_pylist() == [
        ("." * lamp + "X").ljust(n, ".")[:n] for n in widths for lamp in range(n + 1)
    ]


def test_partial_credit_has_room_for_a_long_solution(site):
    code = "import gridmill; print(gridmill.judge('lamps', '900', 'XX'.ljust(900, '.'), partial=True).score)"
    printed = subprocess.check_output([sys.executable, "-c", code], env=os.environ | environment(site))
    assert float(printed) == 0


def test_a_path_longer_than_max_depth_is_an_error(site):
    assert error_of(site, "depth=1") == ""
    assert "a path is longer than the max_depth of LampsProblem" in error_of(site, "depth=0")


def test_a_solution_that_no_buffer_can_hold_is_an_error(site):
    assert error_of(site, buffer="TextBuffer(5, 9)") == ""
    assert "longer than the whole buffer" in error_of(site, buffer="TextBuffer(5, 8)")


@pytest.mark.skipif("asan" not in os.environ.get("LD_PRELOAD", ""), reason="only for `make sanitize`")
def test_the_sanitizers_see_one_byte_past_a_block_of_the_arena(site):
    assert "use-after-poison" in error_of(site, "overrun=1")
