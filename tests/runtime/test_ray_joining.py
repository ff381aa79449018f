"""Joining heads that `ray start` has started, directly and as a client, and using several Rays in turn."""

import contextlib
import json
import os
import socket
import subprocess
import sys
from typing import NamedTuple

import psutil
import pytest
import ray

import gridmill
from gridmill.runtime import ray_internals, ray_joining
from tests.processes import living
from tests.runtime.cluster import quiet_settings
from tests.support import COMMAND, command, rows_in, wait_until

pytestmark = pytest.mark.oldest
needs_tokens = pytest.mark.skipif(not ray_internals.has_tokens(), reason="this Ray has no tokens")

TOKEN = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": os.urandom(32).hex()}
NO_TOKEN = {"RAY_AUTH_MODE": "disabled"}
PRELUDE = """
import os, sys, gridmill

def job(**options):
    dataset = gridmill.generate("sudoku", n=3, engine="ray", workers=1, **options)
    assert dataset.manifest["run"]["engine"] == "ray"
    assert dataset.to_arrow() == gridmill.generate("sudoku", n=3).to_arrow()
"""


class Head(NamedTuple):
    process: psutil.Process
    address: str
    client_address: str


@pytest.fixture(scope="module")
def quiet():
    """The environment that keeps any Ray from calling outside hosts, with Ray's default authentication."""
    with quiet_settings() as settings:
        yield {name: value for name, value in settings.items() if name not in TOKEN}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def started_head(environment):
    port, client_port = free_port(), free_port()
    start = [sys.executable, "-m", "ray.scripts.scripts", "start", "--head", "--block", "--num-cpus=1"]
    start += ["--num-gpus=0", '--resources={"TPU": 0}', "--include-dashboard=false", f"--port={port}"]
    start += [f"--object-store-memory={100 << 20}", f"--ray-client-server-port={client_port}"]
    start += ["--min-worker-port=0", "--max-worker-port=0"]
    environment = os.environ | environment | {"GRPC_ENABLE_FORK_SUPPORT": "0"}  # as docs/cluster.md advises
    head = psutil.Popen(start, env=environment, stdout=subprocess.DEVNULL)
    try:
        wait_until(lambda: head.poll() is not None or is_open(client_port))
        assert head.poll() is None
        yield Head(head, f"127.0.0.1:{port}", f"ray://127.0.0.1:{client_port}")
    finally:
        for process in living([*head.children(recursive=True), head]):
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        head.wait()


@pytest.fixture(scope="module")
def head(quiet):
    with started_head(quiet | TOKEN) as head:
        yield head


@pytest.fixture
def refusal(quiet, monkeypatch):
    """Call it with an address, for the reason why this process cannot join it."""

    def refuse(address, **variables):
        for name, value in (quiet | TOKEN | variables).items():
            monkeypatch.setenv(name, value)
        with pytest.raises(gridmill.JobError) as caught:
            gridmill.generate("sudoku", n=1, address=address)
        assert not ray.is_initialized()
        start, _, reason = caught.value.message.partition(f"{address}: ")
        assert start == "cannot join the Ray cluster at "
        return reason

    return refuse


def run_script(script, environment, *arguments):
    done = subprocess.run(
        [sys.executable, "-c", PRELUDE + script, *map(str, arguments)],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    return done


def test_a_job_then_the_callers_own_ray_then_a_job(quiet):
    script = """
job()
import ray
ray.init(num_cpus=1, num_gpus=0, resources={"TPU": 0}, include_dashboard=False)
assert ray.get(ray.remote(lambda: 7).remote()) == 7
ray.shutdown()
job()
"""
    run_script(script, quiet)


@needs_tokens
def test_clusters_with_another_token_and_with_none_between_jobs(head, quiet):
    script = f"""
import ray
ray.init(sys.argv[2])
ray.shutdown()
os.environ.update({TOKEN})
job(address=sys.argv[1])
job()
assert ray.init(sys.argv[1]) and ray.get(ray.put(7)) == 7
ray.shutdown()
os.environ.update({NO_TOKEN})
job(address=sys.argv[2])
"""
    with started_head(quiet | NO_TOKEN) as open_head:
        run_script(script, quiet | NO_TOKEN, head.address, open_head.address)


def test_rays_report_of_a_lost_worker_stays_out_of_the_printed_rows(head, quiet):
    script = """
import ray, time
from gridmill.runtime.ray_session import connected_ray
with connected_ray(sys.argv[1]):
    ray.wait([ray.remote(max_retries=0)(lambda: os._exit(1)).remote()])
    time.sleep(1)  # the report comes by way of the head
"""
    assert run_script(script, quiet | TOKEN, head.address).stdout == ""


@pytest.fixture
def elsewhere(quiet):
    """Runs gridmill where, as on another machine, the head's processes and sockets are out of sight."""
    hide = 'mount -t tmpfs none "$RAY_TMPDIR/ray" && "$@"'
    prefix = ["unshare", "--pid", "--fork", "--mount-proc", "sh", "-c", hide, "elsewhere"]

    def run(*arguments):
        environment = os.environ | quiet | TOKEN
        return subprocess.run([*prefix, *arguments], env=environment, capture_output=True, text=True)

    if sys.platform != "linux" or run("true").returncode:
        pytest.skip("needs the right to make namespaces")
    return lambda *arguments: run(*COMMAND, *arguments)


def test_a_machine_that_is_no_node_is_sent_to_the_client_server(head, elsewhere):
    done = elsewhere("generate", "sudoku", "-n", "1", "--address", head.address)
    assert done.returncode == 1
    assert done.stderr == (
        f"gridmill: cannot join the Ray cluster at {head.address}: this machine is not one of its nodes\n"
        "connect as a client, with --address ray://127.0.0.1:10001, or run the job on a node\n"
    )


def test_a_client_gets_the_inline_rows(head, quiet, tmp_path):
    job = ["generate", "crossword", "-n", 50, "--address", head.client_address, "-o", tmp_path, "--json"]
    assert json.loads(command(*job, env=quiet | TOKEN).stdout)["engine"] == "ray"
    assert rows_in(tmp_path) == gridmill.generate("crossword", n=50).to_arrow()


@needs_tokens
@pytest.mark.parametrize("variables", [{"RAY_AUTH_TOKEN": "another"}, NO_TOKEN], ids=["wrong", "none"])
@pytest.mark.parametrize("way", ["address", "client_address"])
def test_a_token_problem_is_named(way, variables, head, refusal):
    reason = refusal(getattr(head, way), **variables)
    assert reason.startswith("the authentication token is missing or incorrect\nset RAY_AUTH_MODE=token")


@pytest.mark.parametrize("way", ["address", "client_address"])
def test_a_version_mismatch_gives_both_versions(way, head, refusal, monkeypatch):
    theirs = ray.__version__
    monkeypatch.setattr(ray, "__version__", "2.48.9")
    reason = refusal(getattr(head, way))
    assert reason.startswith(f"Version mismatch: The cluster was started with:\n    Ray: {theirs}\n")
    assert "Ray: 2.48.9" in reason
    assert reason.endswith(f"pip install 'ray=={theirs}'")


def test_each_kind_of_address_needs_its_own_port(head, refusal):
    for address in (f"ray://{head.address}", head.client_address.removeprefix("ray://")):
        assert refusal(address) == f"something else answers at that port\n{ray_joining.PORTS}"


@pytest.mark.parametrize(
    "address", ["http://127.0.0.1:8265", "localhost", "127.0.0.1:99999", "ray://localhost"]
)
def test_a_malformed_address_is_refused(address, refusal):
    assert refusal(address) == f"that is no address for a job; {ray_joining.PORTS}"


def test_a_client_without_grpc_is_told_what_to_install(refusal, monkeypatch):
    monkeypatch.setitem(sys.modules, "grpc", None)
    assert refusal("ray://127.0.0.1:9").endswith("pip install 'ray[client]'")


@pytest.mark.parametrize(
    ("cause", "retries"),
    [("RuntimeError: Starting Ray client server failed.", 2), ("AttributeError: 'JobConfig' object", 0)],
)
def test_a_client_server_is_asked_again_only_if_its_fork_crashed(
    cause, retries, head, refusal, monkeypatch, caplog
):
    def init(**_):
        raise ConnectionAbortedError(f"Initialization failure from server:\nTraceback\n{cause}\n")

    monkeypatch.setattr(ray, "init", init)
    assert f"{cause}\ncheck that the head has Ray {ray.__version__}" in refusal(head.client_address)
    assert caplog.text.count("trying again") == retries


@pytest.mark.parametrize("scheme", ["", "ray://"])
def test_a_port_that_stays_silent_is_given_up(scheme, quiet):
    script = """
import pytest
from gridmill.runtime import ray_joining
ray_joining.ANSWER_SECONDS = 1
with pytest.raises(gridmill.JobError, match="the port is open, but no Ray answered in 1 s"):
    job(address=sys.argv[1])
"""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        run_script(script, quiet | TOKEN, f"{scheme}127.0.0.1:{listener.getsockname()[1]}")


@pytest.mark.parametrize("way", ["client_address", "address"])
def test_a_silent_head_can_be_left(way, head, quiet):
    """While the head is stopped, leaving can only end by not waiting for it."""
    script = """
import psutil, ray
from gridmill.runtime import ray_session
ray_session.SHUTDOWN_SECONDS = 30
with ray_session.connected_ray(sys.argv[1]):
    assert ray.get(ray.remote(lambda: 7).remote()) == 7
    children = [p for p in psutil.Process(int(sys.argv[2])).children(True) if p.status() != "zombie"]
    stopped = [p for p in children if p.name() == "gcs_server" or "--mode=" in " ".join(p.cmdline())]
    for process in stopped:
        process.suspend()
try:
    assert ray_session._has_left(0)
finally:
    for process in stopped:
        process.resume()
"""
    run_script(script, quiet | TOKEN, getattr(head, way), head.process.pid)
