"""The embedded Ray contacts no outside host: each setting with `ray.init` mocked, then a job under strace."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import COMMAND

SCRIPT = """
import json, os, sys
import ray
from ray._private import node, ray_constants, services
from gridmill.runtime import ray_session

def state():
    return dict(
        environment=dict(os.environ),
        cluster_mode=ray_constants.ENABLE_RAY_CLUSTER,
        uv=ray_constants.RAY_ENABLE_UV_RUN_RUNTIME_ENV,
        starts_dashboard=node.Node.start_api_server.__name__ == "start_api_server",
    )

def init(**arguments):
    seen.update(state(), arguments=arguments)
    if not ray_constants.ENABLE_RAY_CLUSTER:
        seen["node_address"] = services.get_node_ip_address()

seen, before = {}, state()
ray.init, ray.shutdown = init, lambda: seen.update(shut_down=True)
with ray_session.connected_ray(sys.argv[1]) if sys.argv[1] else ray_session.embedded_ray(2):
    pass
print(json.dumps(seen | {"restored": state() == before}))
"""
SETTINGS = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "http://127.0.0.1:9/",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
    "RAY_AUTH_MODE": "token",
}
LOOPBACK_UP = """import fcntl, os, socket, struct, sys
SIOCSIFFLAGS, IFF_UP = 0x8914, 1
fcntl.ioctl(socket.socket(), SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
os.execvp(sys.argv[1], sys.argv[1:])"""


def bare_environment(home):
    """Nothing that would stop Ray's calls by itself."""
    return {"HOME": str(home)} | {name: os.environ.get(name, "") for name in ("PATH", "PYTHONPATH")}


def start_mocked(tmp_path, address="", **variables):
    long_temp = tmp_path / ("t" * 60)
    long_temp.mkdir(exist_ok=True)
    environment = bare_environment(tmp_path) | {"TMPDIR": str(long_temp)} | variables
    return json.loads(subprocess.check_output([sys.executable, "-c", SCRIPT, address], env=environment))


def test_every_outside_call_is_switched_off(tmp_path):
    seen = start_mocked(tmp_path, RAY_REDIS_ADDRESS="127.0.0.1:9", RAY_AUTH_MODE="disabled")
    assert seen["environment"].items() >= SETTINGS.items()
    assert "RAY_REDIS_ADDRESS" not in seen["environment"]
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
    assert len(seen["environment"]["RAY_TMPDIR"] + "/ray") < 44
    assert not Path(seen["environment"]["RAY_TMPDIR"]).exists()
    assert seen["shut_down"]
    assert seen["restored"]


def test_the_token_is_random(tmp_path):
    first, second = (start_mocked(tmp_path)["environment"]["RAY_AUTH_TOKEN"] for _ in range(2))
    assert first != second


def test_the_settings_are_not_applied_to_a_named_cluster(tmp_path):
    seen = start_mocked(tmp_path, "auto")
    assert seen["arguments"]["address"] == "auto"
    assert not {"resources", "num_cpus"} & set(seen["arguments"])
    assert not {*SETTINGS, "RAY_AUTH_TOKEN", "RAY_TMPDIR"} & set(seen["environment"])
    assert seen["starts_dashboard"] is True
    assert seen["restored"]


@pytest.mark.oldest
def test_every_socket_of_a_real_job_is_on_loopback(tmp_path):
    traced = ["unshare", "--net", sys.executable, "-c", LOOPBACK_UP, "strace", "-f", "--seccomp-bpf", "-yy"]
    traced += ["-e", "trace=connect,listen,sendto", "-o", tmp_path / "trace"]
    if not shutil.which("unshare") or subprocess.run([*traced, "true"], capture_output=True).returncode:
        pytest.skip("needs strace, and the right to make a network namespace")
    job = [*COMMAND, "generate", "sudoku", "-n", "1", "--engine", "ray", "--workers", "1", "--json"]
    assert (
        json.loads(subprocess.check_output(traced + job, env=bare_environment(tmp_path)))["engine"] == "ray"
    )

    trace = (tmp_path / "trace").read_text()
    contacted = re.findall(r'(?:inet_addr\(|inet_pton\(AF_INET6, )"([^"]+)"', trace)
    listening = re.findall(r"listen\(\d+<TCP(?:v6)?:\[\[?(.+?)]?:\d+]>", trace)
    assert contacted
    assert listening
    assert {*contacted, *listening} <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}
    assert not (tmp_path / ".ray").exists()
