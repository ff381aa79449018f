"""The check that a node runs the driver's gridmill. Ray is a stub here, and real in test_cluster.py."""

import sys
from unittest import mock

import pytest

from gridmill.base import version
from gridmill.runtime.shipping import RemoteTask, Shipper, entry_point
from gridmill.runtime.worker import Site
from gridmill.store.disk import DiskFolder


@pytest.fixture
def run_on_node(monkeypatch, tmp_path):
    """Call it with the node's digest of its kernels. It returns what the node answers to this driver."""
    ray = mock.Mock(**{"get_runtime_context.return_value.get_node_id.return_value": "node-1"})
    monkeypatch.setitem(sys.modules, "ray", ray)
    wanted = version.fingerprint()
    packed = Shipper(ray.put).pack(RemoteTask(Site(DiskFolder(tmp_path), 1 << 20), None, None))

    def run(kernels):
        monkeypatch.setattr(version, "SOURCE_DIGEST", kernels)
        version.fingerprint.cache_clear()
        return entry_point(wanted, ())(*packed, None, 0)

    yield run
    version.fingerprint.cache_clear()


def test_a_node_with_the_same_sources_is_accepted(run_on_node):
    assert run_on_node(version.SOURCE_DIGEST) is None


def test_a_node_whose_kernels_differ_is_refused(run_on_node):
    drivers = version.fingerprint()
    node, problem = run_on_node("0" * 64)
    nodes = version.fingerprint()
    assert (node, nodes == drivers) == ("node-1", False)
    assert problem == f"has gridmill {nodes}, and the driver {drivers}; install the same one on every node"


@pytest.mark.parametrize(
    ("module", "changed", "is_refused"),
    [
        ("alone", "alone.py", True),
        ("alone", "neighbour.py", False),
        ("bundled", "bundled/rules.py", True),
        ("bundled.family", "bundled/rules.py", True),
    ],
)
def test_a_plug_in_must_have_the_same_sources(
    run_on_node, monkeypatch, tmp_path, module, changed, is_refused
):
    (tmp_path / "bundled").mkdir()
    for name in ("alone.py", "neighbour.py", "bundled/__init__.py", "bundled/family.py", "bundled/rules.py"):
        (tmp_path / name).touch()
    monkeypatch.syspath_prepend(tmp_path)
    packed = Shipper(repr).pack(RemoteTask(Site(DiskFolder(tmp_path), 1 << 20), None, None))
    with mock.patch.dict(sys.modules):
        wanted = version.fingerprint(module)
        (tmp_path / changed).write_text("SIDE = 9")
        version.fingerprint.cache_clear()
        answer = entry_point(wanted, (module,))(*packed, None, 0)
    assert (f" with {module}+" in answer[1]) if is_refused else (answer is None)
