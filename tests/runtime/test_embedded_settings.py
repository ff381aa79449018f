"""The embedded Ray contacts no outside host. Each setting is checked with `ray.init` mocked."""

import json
import socket
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = """
import inspect, json, os, sys
from unittest import mock

seen = {}

class WatchImport:
    def find_spec(self, name, *_):
        if name == "ray":
            seen.setdefault("at_import", dict(os.environ))

if sys.argv[1] == "ray imported before":
    import ray
sys.meta_path.insert(0, WatchImport())

def init(**arguments):
    from ray._private import node, ray_constants, services
    seen.update(
        arguments=arguments,
        environment=dict(os.environ),
        cluster_mode=ray_constants.ENABLE_RAY_CLUSTER,
        uv=ray_constants.RAY_ENABLE_UV_RUN_RUNTIME_ENV,
        starts_dashboard=inspect.isfunction(node.Node.start_api_server),
    )
    if not ray_constants.ENABLE_RAY_CLUSTER:
        seen["node_address"] = services.get_node_ip_address()

class MockInit:
    # Ray must not be imported before gridmill does it, so the mock goes in as the import ends.
    def __init__(self, real):
        self.real = real
    def __call__(self, name, *rest, **more):
        module = self.real(name, *rest, **more)
        ray = sys.modules.get("ray")
        if ray and not ray.__spec__._initializing:
            ray.init, ray.shutdown = init, lambda: seen.update(shut_down=True)
        return module

from gridmill.runtime.ray_executor import RayExecutor
before = dict(os.environ)
# A mocked Ray has no nodes to inspect.
RayExecutor._check_nodes = lambda _: None
with mock.patch("builtins.__import__", MockInit(__import__)):
    RayExecutor(mock.Mock(shared=False, plug_ins=()), sys.argv[2] or None, 2).close()
from ray._private import node, ray_constants
seen["restored"] = (
    {k: v for k, v in os.environ.items() if k in before or k in SETTINGS} == before
    and inspect.isfunction(node.Node.start_api_server)
    and ray_constants.RAY_ENABLE_UV_RUN_RUNTIME_ENV
)
print(json.dumps(seen))
"""
SETTINGS = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "http://127.0.0.1:9/",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
    "RAY_AUTH_MODE": "token",
}


def start_mocked(tmp_path, when="clean", address=""):
    """Runs the script in a process whose environment has only a home and a very long temporary folder."""
    long_temp = tmp_path / ("t" * 60)
    long_temp.mkdir(exist_ok=True)
    script = f"SETTINGS = {[*SETTINGS, 'RAY_AUTH_TOKEN']}\n{SCRIPT}"
    environment = {"HOME": str(tmp_path), "TMPDIR": str(long_temp)}
    return json.loads(subprocess.check_output([sys.executable, "-c", script, when, address], env=environment))


@pytest.mark.parametrize("when", ["clean", "ray imported before"])
def test_every_outside_call_is_switched_off(when, tmp_path):
    seen = start_mocked(tmp_path, when)
    for name, value in SETTINGS.items():
        assert seen["environment"][name] == value
        assert when != "clean" or seen["at_import"][name] == value
    assert len(seen["environment"]["RAY_AUTH_TOKEN"]) == 64
    assert seen["cluster_mode"] is False
    assert seen["node_address"] == "127.0.0.1"
    assert seen["uv"] is False
    assert seen["starts_dashboard"] is False

    arguments = seen["arguments"]
    assert arguments["address"] == "local"
    assert arguments["include_dashboard"] is False
    assert arguments["num_gpus"] == 0
    assert arguments["resources"] == {"TPU": 0}
    assert arguments["num_cpus"] == 2
    assert len(arguments["_temp_dir"]) < 44
    assert not Path(arguments["_temp_dir"]).exists()
    assert seen["shut_down"]
    assert seen["restored"]


def test_the_token_is_random(tmp_path):
    first, second = (start_mocked(tmp_path)["environment"]["RAY_AUTH_TOKEN"] for _ in range(2))
    assert first != second


def test_the_settings_are_not_applied_to_a_named_cluster(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"127.0.0.1:{listener.getsockname()[1]}"
        seen = start_mocked(tmp_path, address=address)
    assert seen["arguments"]["address"] == address
    assert not {"resources", "num_cpus", "_temp_dir"} & set(seen["arguments"])
    assert not {*SETTINGS, "RAY_AUTH_TOKEN"} & set(seen["environment"])
    assert seen["starts_dashboard"] is True
