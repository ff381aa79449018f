"""What a job does when the embedded Ray does not start, or cannot be kept off the network."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest
import ray
from ray._private.node import Node

import gridmill
from gridmill.runtime import engines, ray_internals, ray_session
from tests.processes import living

JOB = {"n": 20_000, "seed": 3, "workers": 2}
TIMED_OUT = "The current node timed out during startup."


@pytest.fixture(autouse=True)
def leaves_nothing_behind(monkeypatch):
    monkeypatch.setattr(engines, "INLINE_SECONDS", 0)
    monkeypatch.setattr(engines, "WORTH_RAY_SECONDS", 0)
    with tempfile.TemporaryDirectory(dir="/tmp") as temp:
        monkeypatch.setattr(tempfile, "tempdir", temp)
        children, settings = set(psutil.Process().children(recursive=True)), ray_settings()
        yield
        assert not living(set(psutil.Process().children(recursive=True)) - children)
        assert not list(Path(temp).glob("gridmill-*/ray"))
    assert ray_settings() == settings
    assert not ray.is_initialized()


def ray_settings():
    return {name: value for name, value in os.environ.items() if name.startswith("RAY_")}


def break_start(monkeypatch, error):
    """Makes Ray fail half-way, with its head's process running. Returns a list of the attempts."""
    attempts = []

    def fail(node):
        attempts.append(node)
        assert any(child.name() == "gcs_server" for child in psutil.Process().children())
        raise error

    monkeypatch.setattr(Node, "start_ray_processes", fail)
    return attempts


@pytest.mark.oldest
def test_auto_goes_on_inline_and_does_not_try_again(monkeypatch, caplog):
    attempts = break_start(monkeypatch, Exception(TIMED_OUT))
    dataset = gridmill.generate("sudoku", **JOB)
    assert len(attempts) == 1
    assert caplog.messages == [f"running on one core, as Ray failed to start: {TIMED_OUT}"]
    assert dataset.manifest["run"]["engine"] == "inline"
    assert dataset.to_arrow() == gridmill.generate("sudoku", **JOB, engine="inline").to_arrow()


def test_engine_ray_gives_the_cause_and_the_way_out(monkeypatch):
    break_start(monkeypatch, Exception(TIMED_OUT))
    with pytest.raises(gridmill.JobError) as caught:
        gridmill.generate("sudoku", **JOB, engine="ray")
    assert caught.value.message == f"Ray failed to start: {TIMED_OUT}\ntry again, or use --engine inline"


def test_ctrl_c_during_the_start_is_not_taken_for_a_failure(monkeypatch):
    wrapped = SystemError("returned a result with an exception set")
    wrapped.__cause__ = KeyboardInterrupt()
    break_start(monkeypatch, wrapped)
    with pytest.raises(KeyboardInterrupt):
        gridmill.generate("sudoku", **JOB)


@pytest.mark.parametrize("engine", ["auto", "ray"])
@pytest.mark.parametrize("name", ray_internals.NEEDED)
def test_a_ray_without_a_private_name_is_never_started(name, engine, monkeypatch, caplog):
    monkeypatch.delattr(name)
    monkeypatch.setattr(ray, "init", lambda **_: pytest.fail("Ray was started"))
    assert gridmill.generate("sudoku", **JOB, engine=engine).manifest["run"]["engine"] == "inline"
    (notice,) = caplog.messages
    assert f"Ray {ray.__version__} cannot be kept off the network (it has no {name})" in notice


def test_a_ray_that_listens_beyond_loopback_is_stopped(monkeypatch, caplog):
    listen = "import socket, time; port = socket.create_server(('', 0)); print(flush=True); time.sleep(60)"

    def start_a_listener(**_):
        server = [sys.executable, "-c", listen, f"--temp-dir={os.environ['RAY_TMPDIR']}/ray"]
        servers.append(subprocess.Popen(server, stdout=subprocess.PIPE))
        with servers[0].stdout as ready:
            ready.readline()

    servers = []
    monkeypatch.setattr(ray, "init", start_a_listener)
    assert gridmill.generate("sudoku", n=1, engine="ray").manifest["run"]["engine"] == "inline"
    assert "listens on 0.0.0.0" in caplog.text
    assert servers[0].poll() is not None


@pytest.mark.oldest
def test_only_a_ray_without_tokens_brings_a_notice(monkeypatch, caplog):
    monkeypatch.setattr(ray, "init", lambda **_: None)
    with ray_session.embedded_ray(1):
        release = tuple(map(int, ray.__version__.split(".")[:2]))
        assert ("has no authentication" in caplog.text) == (release < (2, 52))


def test_the_address_local_means_the_embedded_ray(monkeypatch):
    def init(**arguments):
        raise Exception(arguments["resources"])

    monkeypatch.setattr(ray, "init", init)
    with pytest.raises(gridmill.JobError, match=r"Ray failed to start: {'TPU': 0}"):
        gridmill.generate("sudoku", n=1, engine="ray", address="local")
