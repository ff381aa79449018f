"""Datasets on S3, with the real client and moto's mock server on loopback."""

import itertools
import json
import logging
import threading
import time
import uuid

import pyarrow.parquet as pq
import pytest
from moto.server import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import make_server

import gridmill
from gridmill.store import lease, s3
from gridmill.store.location import folder_at
from tests.processes import started
from tests.support import Crash, command, wait_until

KEY, SECRET = "AKIATESTONLYKEY", "a-secret-for-tests"
JOB = {"family": "sudoku", "n": 120, "box": "2x2", "dedupe": "exact"}
ENDLESS = ["generate", "sudoku", "-n", "100000000", "--engine", "inline"]


class Server:
    """A mock S3 that keeps its buckets when stopped. `refuses` can return an error to answer with."""

    def __init__(self):
        self.moto, self.port, self.refuses = DomainDispatcherApplication(create_backend_app), 0, lambda: None
        self.start()

    def __call__(self, environ, start_response):
        if not (error := self.refuses()):
            return self.moto(environ, start_response)
        environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH") or 0))
        start_response(error[0], [("Content-Type", "application/xml")])
        return [f"<Error><Code>{error[1]}</Code><Message>{KEY} {SECRET}</Message></Error>".encode()]

    def start(self):
        self.server = make_server("127.0.0.1", self.port, self, threaded=True)
        self.port = self.server.server_port
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        self.server.shutdown()
        self.server.server_close()


@pytest.fixture
def server(monkeypatch):
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = Server()
    variables = {
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_ACCESS_KEY_ID": KEY,
        "AWS_SECRET_ACCESS_KEY": SECRET,
        "AWS_REGION": "us-east-1",
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.port}",
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    for name in ("AWS_ENDPOINT_URL_S3", "AWS_SESSION_TOKEN", "AWS_PROFILE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(s3, "FIRST_PAUSE_SECONDS", 0.001)
    yield server
    server.stop()


@pytest.fixture
def boto(server):
    import boto3

    return boto3.session.Session().client("s3")


@pytest.fixture
def out(boto):
    boto.create_bucket(Bucket=(bucket := uuid.uuid4().hex))
    return f"s3://{bucket}/some sets/one"


@pytest.fixture(scope="module")
def expected():
    return gridmill.generate(**JOB).to_arrow()


def objects(boto, out):
    """The bucket's objects, read with boto3 instead of gridmill."""
    bucket = out.split("/")[2]
    keys = [entry["Key"] for entry in boto.list_objects_v2(Bucket=bucket).get("Contents", [])]
    return {key: boto.get_object(Bucket=bucket, Key=key)["Body"].read() for key in keys if key[-1] != "/"}


def test_a_dataset_is_filtered_and_exported_straight_from_s3(out, expected, tmp_path):
    part = gridmill.generate(**JOB, out=out).filter(clues=4)
    wanted = [row["puzzle"] for row in expected.to_pylist() if row["clues"] == 4]
    assert gridmill.export(part, tmp_path / "d.txt") == gridmill.info(out)["histograms"]["clues"]["4"] > 0
    assert (tmp_path / "d.txt").read_text().split() == wanted


def test_a_dataset_is_written_read_and_left_alone(out, boto, expected, tiny_units):
    tiny_units()
    made = gridmill.generate(**JOB, out=out + "/")
    assert made.to_arrow() == gridmill.open(out).to_arrow() == expected
    assert (made.path, made[77]) == (out, expected.to_pylist()[77])
    assert pq.read_table(out.replace(" ", "%20") + "/data") == expected
    stored = objects(boto, out)
    names = [file["path"] for file in made.manifest["files"]] + [
        "README.md",
        "manifest.json",
        "units.parquet",
    ]
    assert sorted(stored) == sorted(f"some sets/one/{name}" for name in names)
    assert not any(secret.encode() in data for data in stored.values() for secret in (KEY, SECRET))
    assert gridmill.solve("sudoku", out).to_arrow()["solution"] == expected["solution"]
    gridmill.generate(**JOB, out=out)
    assert objects(boto, out) == stored
    assert len(gridmill.generate("sudoku", n=3, out=out, overwrite=True)) == 3


def test_a_split_dataset_is_verified_and_compared_on_s3(out, boto):
    made = gridmill.generate("crossword", n=6, pattern=".../.../...", split="train=0.5,test=0.5", out=out)
    assert gridmill.verify(out).checked == len(gridmill.overlap("crossword", out, made)) == 6
    boto.put_object(Bucket=out.split("/")[2], Key="some sets/one/data/test-00000.parquet", Body=b"PAR1")
    assert {fault.file for fault in gridmill.verify(out).faults} == {"data/test-00000.parquet"}


def test_a_prefix_that_is_not_ours_is_refused(out, boto):
    boto.put_object(Bucket=out.split("/")[2], Key="some sets/one/notes.txt", Body=b"mine")
    with pytest.raises(gridmill.UsageError, match=r"such as notes\.txt"):
        gridmill.generate(**JOB, out=out, overwrite=True)
    assert objects(boto, out) == {"some sets/one/notes.txt": b"mine"}


def test_a_crash_at_any_step_is_resumed(out, crash_at, monkeypatch):
    monkeypatch.setattr("gridmill.runtime.worker.INLINE_BYTES", 0)
    expected = gridmill.enumerate("sudoku", "." * 16).to_arrow()
    for step in itertools.count():
        crash_at(step)
        try:
            gridmill.enumerate("sudoku", "." * 16, out=f"{out}{step}")
            break
        except Crash:
            crash_at(None)
        assert gridmill.enumerate("sudoku", "." * 16, out=f"{out}{step}").to_arrow() == expected
        assert folder_at(f"{out}{step}").names() == [
            "README.md",
            "data",
            "manifest.json",
            "puzzles.parquet",
            "units.parquet",
        ]
    assert step > 10


def test_temporary_errors_are_retried(server, out, expected):
    turns = itertools.count()
    server.refuses = lambda: next(turns) % 11 == 0 and ("503 Slow Down", "SlowDown")
    assert gridmill.generate(**JOB, out=out).to_arrow() == expected


def test_a_server_that_goes_away_stops_the_run_and_the_rerun_waits_out_its_lease(
    server, out, expected, tiny_units, monkeypatch
):
    monkeypatch.setattr(s3, "RETRY_SECONDS", 0.3)
    monkeypatch.setattr(lease, "LEASE_SECONDS", 1.0)
    tiny_units()
    turns = itertools.count()
    server.refuses = lambda: next(turns) == 40 and server.stop()
    with pytest.raises(gridmill.JobError, match="once it answers, the same command resumes"):
        gridmill.generate(**JOB, out=out)
    server.start()
    assert any(name.startswith("lock") for name in folder_at(out).names(".run"))
    assert gridmill.info(out)["done"] > 0
    resumed = gridmill.generate(**JOB, out=out)
    assert resumed.manifest["run"]["units_resumed"] > 0
    assert resumed.to_arrow() == expected


def test_a_running_driver_locks_out_a_second_and_ctrl_c_does_not_wait_for_the_server(server, out):
    with started(*ENDLESS, "-o", out) as driver:
        wait_until(lambda: folder_at(out).names(".run/journal"))
        with pytest.raises(gridmill.UsageError, match="another gridmill is writing"):
            gridmill.generate("sudoku", n=100_000_000, out=out)
        answered = threading.Event()
        server.refuses = lambda: answered.wait(60) and None
        time.sleep(0.5)
        driver.terminate()
        assert driver.wait(20) == 143  # before any request could time out
        answered.set()


def test_a_driver_that_has_lost_its_lease_stops_writing(out, monkeypatch):
    monkeypatch.setattr(lease, "LEASE_SECONDS", 0.2)
    folder, other = folder_at(out), folder_at(out)
    with folder.locked():
        other.write(".run/lock-of-another-driver", b"0")
        wait_until(lambda: folder._lease.is_lost)
        for change, *arguments in [
            (folder.write, "a", b""),
            (folder.move, "a", "b"),
            (folder.delete, ".run"),
        ]:
            with pytest.raises(gridmill.JobError, match="taken over"):
                change(*arguments)


def test_ray_workers_write_to_s3(out):
    done = command("generate", "sudoku", "-n", 30_000, "--engine", "ray", "-o", out, "--json")
    assert json.loads(done.stdout)["rows"] == 30_000
    assert gridmill.open(out).to_arrow() == gridmill.generate("sudoku", n=30_000).to_arrow()


def test_errors_give_the_cause_and_hide_credentials(server, out):
    with pytest.raises(gridmill.GridmillError, match="NO_SUCH_BUCKET"):
        gridmill.generate(**JOB, out="s3://no-such-bucket/x")
    with pytest.raises(gridmill.UsageError, match="there is no folder"):
        gridmill.open(out)
    server.refuses = lambda: ("403 Forbidden", "AccessDenied")
    for location in (out, f"s3://{KEY}:{SECRET}@bucket/x", f"gs://{KEY}:{SECRET}@bucket/x"):
        with pytest.raises(gridmill.GridmillError, match=r"AWS_|cannot use gs") as caught:
            gridmill.generate(**JOB, out=location)
        assert KEY not in str(caught.value)
        assert SECRET not in str(caught.value)
