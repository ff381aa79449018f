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
        return entry_point()(wanted, *packed)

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
