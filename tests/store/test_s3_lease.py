"""A driver that has been overtaken on S3 can change nothing of its successor's."""

import io
import itertools
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from werkzeug.wrappers import Response

import gridmill
from gridmill.store import bucket, lease, s3
from gridmill.store.location import folder_at
from tests.store.s3_servers import KEY, WEED, is_change, refusal
from tests.support import ROOT

SLOW_KEY = "AKIASLOWDRIVER"
JOB = {"family": "sudoku", "n": 5, "box": "2x2", "engine": "inline", "overwrite": True}


class Pause:
    """From its Nth on, holds the slow driver's requests until it is ended. Each has passed every check."""

    def __init__(self, memory, step):
        self.began, self.ended = threading.Event(), threading.Event()
        self._memory, self._left = memory, itertools.count(step, -1)

    def send(self, settings, *arguments, **parameters):
        if settings.access_key == SLOW_KEY and next(self._left) <= 0:
            self.began.set()
            self.ended.wait(60)
        return self._memory.send(settings, *arguments, **parameters)


def test_a_driver_paused_at_any_request_leaves_its_successor_alone(place, memory, skip_time, monkeypatch):
    monkeypatch.setattr("gridmill.runtime.worker.INLINE_BYTES", 0)
    rows = {seed: gridmill.generate(**JOB, seed=seed, out=place.uri).to_arrow() for seed in (1, 2)}
    overtaken = 0
    for step in itertools.count():
        pause = Pause(memory, step)
        monkeypatch.setattr(bucket, "send", pause.send)
        monkeypatch.setenv("AWS_ACCESS_KEY_ID", SLOW_KEY)
        with ThreadPoolExecutor(1) as pool:
            slow = pool.submit(gridmill.generate, **JOB, seed=1, out=place.uri)
            slow.add_done_callback(lambda _, pause=pause: pause.began.set())
            assert pause.began.wait(60)
            if slow.done():
                break
            monkeypatch.setenv("AWS_ACCESS_KEY_ID", KEY)
            try:
                had_claimed = any("/.run/lock-" in key for key in list(memory.objects))
                gridmill.generate(**JOB, seed=2, out=place.uri)
                finished = dict(memory.objects)
            finally:
                pause.ended.set()
        error = slow.exception()
        assert error is None or "another gridmill" in str(error), step
        overtaken += error is not None
        if had_claimed:
            assert {key: data for key, data in memory.objects.items() if "/parts/" not in key} == finished, (
                step
            )
        else:  # it had let go, or had yet to begin and then took its turn
            assert gridmill.open(place.uri).to_arrow() in rows.values(), step
    pause.ended.set()
    assert slow.result().to_arrow() == rows[1]
    assert overtaken > 50


def changes_of(folder):
    return {
        "write": lambda: folder.write("a", b"late"),
        "upload": lambda: folder.write_from("a", io.BytesIO(b"late" * 2**21)),
        "move": lambda: folder.move(".run/parts/p", "a"),
        "delete": lambda: folder.delete("a"),
    }


@pytest.mark.parametrize(
    ("change", "operation"),
    [
        ("write", "copy_object"),
        ("upload", "complete_multipart_upload"),
        ("move", "copy_object"),
        ("delete", "delete_object"),
    ],
)
def test_the_server_refuses_a_change_that_was_paused_after_the_check(
    any_place, change, operation, monkeypatch
):
    """In real time, for a real server's sake."""
    monkeypatch.setattr(lease, "LEASE_SECONDS", 1.0)
    monkeypatch.setattr(s3, "PART_BYTES", 5 << 20)
    slow, successor, send, sent = folder_at(any_place.uri), folder_at(any_place.uri), bucket.send, []
    any_place.put("a", b"older")
    any_place.put(".run/parts/p", b"late")

    def pause(settings, timeout, name, **parameters):
        if name == operation and not sent:
            sent.append(name)
            slow._lease._stop_renewing()
            with successor.locked():
                successor.write("a", b"newer")
            slow._lease._renew()
        return send(settings, timeout, name, **parameters)

    with slow.locked():
        monkeypatch.setattr(bucket, "send", pause)
        with pytest.raises(gridmill.JobError, match="taken over"):
            changes_of(slow)[change]()
    assert (sent, any_place.objects()["a"], any_place.uploads()) == ([operation], b"newer", [])


def test_no_change_starts_on_a_lapsed_lease_or_after_its_end(server, place, skip_time, monkeypatch):
    monkeypatch.setattr(bucket, "RETRY_SECONDS", 0.02)
    monkeypatch.setattr(s3, "PART_BYTES", 5 << 20)
    place.put("a", b"older")
    place.put(".run/parts/p", b"late")
    folder = folder_at(place.uri)

    def check_refused(message):
        server.requests = []
        for change in changes_of(folder).values():
            with pytest.raises(gridmill.JobError, match=message):
                change()
        assert all(r.path.endswith(".beat") for r in server.requests if is_change(r))

    with folder.locked():
        server.intercept = lambda request: request.path.endswith(".beat") and refusal(503, "SlowDown")
        skip_time(lease.LEASE_SECONDS)
        check_refused("the lease has lapsed")
        server.intercept = lambda _: None
    check_refused("has stopped writing")


def test_a_retry_needs_the_lease_too(server, place, skip_time, monkeypatch):
    monkeypatch.setattr(bucket, "RETRY_SECONDS", 0.1)
    folder = folder_at(place.uri)
    with folder.locked():
        server.intercept, server.requests = lambda _: skip_time(4) or refusal(503, "SlowDown"), []
        with pytest.raises(gridmill.JobError, match="the lease has lapsed"):
            folder.write(".run/parts/p", b"")
        assert 0 < sum("/parts/" in request.path for request in server.requests) <= 3
        server.intercept = lambda _: None


def test_a_renewal_counts_from_when_it_was_sent(server, place, skip_time, monkeypatch):
    monkeypatch.setattr(bucket, "RETRY_SECONDS", 0.02)
    server.intercept = lambda r: r.method == "PUT" and r.path.endswith(".beat") and skip_time(10)
    folder = folder_at(place.uri)
    with folder.locked(), pytest.raises(gridmill.JobError, match="the lease has lapsed"):
        folder.write("a", b"")


def test_a_job_goes_on_after_a_pause_in_which_nobody_took_over(server, place, skip_time):
    pauses = ["/manifest.json"]
    server.intercept = lambda r: (
        r.method == "PUT" and pauses and pauses[0] in r.path and pauses.pop() and skip_time(600)
    )
    assert len(gridmill.generate(**JOB, out=place.uri)) == 5
    assert not pauses
    assert not any(name.startswith(".run") for name in place.names())


@pytest.mark.parametrize("ahead", [-600, 600])
def test_the_clocks_need_not_agree(server, place, ahead):
    server.ahead = ahead
    with (folder := folder_at(place.uri)).locked():
        folder.write("a", b"")
        server.ahead += lease.LEASE_SECONDS + 1
        copy = next(request for request in server.requests if "x-amz-copy-source" in request.headers)
        assert server.answer(copy).status_code == 403


def test_the_lock_stays_while_an_unanswered_change_may_take_effect(server, place, skip_time):
    for ending, waited in [(lambda folder: None, 0), (lambda folder: folder.delete(".run"), 10)]:
        with (folder := folder_at(place.uri)).locked():
            server.ahead, failures = 0, [Response(status=504)]
            folder._lease._renew()
            server.intercept = lambda r: "/parts/" in r.path and failures and failures.pop()  # noqa: B023
            folder.delete(".run/parts/p")
            ending(folder)
        assert server.ahead >= waited
        assert bool(place.names()) == (not waited)


def test_of_drivers_that_start_together_at_most_one_gets_the_lock(any_place):
    count = 6
    start, end = threading.Barrier(count, timeout=60), threading.Barrier(count, timeout=60)

    def drive(_):
        start.wait()
        try:
            with folder_at(any_place.uri).locked():
                end.wait()
                return 1
        except gridmill.UsageError:
            end.wait()
            return 0

    with ThreadPoolExecutor(count) as pool:
        assert sum(pool.map(drive, range(count))) <= 1
    assert not any_place.names()


@pytest.mark.parametrize("kind", ["mock", "real"])
def test_a_driver_whose_link_is_cut_as_it_publishes_leaves_its_successor_alone(kind):
    isolated = ["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    probe = [*isolated, "ip", "link", "add", "type", "veth"]
    if sys.platform != "linux" or subprocess.run(["env", *probe], capture_output=True).returncode:
        pytest.skip("needs the right to make network namespaces")
    if kind == "real" and not WEED:
        pytest.skip("needs SeaweedFS")
    command = [*isolated, sys.executable, "-m", "tests.store.cut_link", kind]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stderr
