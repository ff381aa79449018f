"""Datasets and files on S3."""

import io
import itertools
import json
import pickle
import threading
import time

import pyarrow.parquet as pq
import pytest
from werkzeug.wrappers import Response

import gridmill
from gridmill.store import bucket, s3
from gridmill.store.location import folder_at
from tests.processes import started
from tests.store.s3_servers import KEY, SECRET, is_change, refusal
from tests.support import Crash, command, wait_until

JOB = {"family": "sudoku", "n": 120, "box": "2x2", "dedupe": "exact"}
ENDLESS = ["generate", "sudoku", "-n", "100000000", "--engine", "inline"]
SMALLEST_PART = 5 << 20


@pytest.fixture(scope="module")
def expected():
    return gridmill.generate(**JOB).to_arrow()


@pytest.fixture
def large(monkeypatch):
    """Bytes that take three parts."""
    monkeypatch.setattr(s3, "PART_BYTES", SMALLEST_PART)
    return bytes(range(251)) * (2 * SMALLEST_PART // 250)


def test_a_dataset_is_filtered_and_exported_straight_from_s3(place, expected, tmp_path):
    part = gridmill.generate(**JOB, out=place.uri).filter(clues=4)
    wanted = [row["puzzle"] for row in expected.to_pylist() if row["clues"] == 4]
    assert (
        gridmill.export(part, tmp_path / "d.txt") == gridmill.info(place.uri)["histograms"]["clues"]["4"] > 0
    )
    assert (tmp_path / "d.txt").read_text().split() == wanted


def test_a_dataset_is_written_read_and_left_alone(any_place, expected, tiny_units):
    tiny_units()
    out = any_place.uri
    made = gridmill.generate(**JOB, out=out + "/")
    assert made.to_arrow() == gridmill.open(out).to_arrow() == expected
    assert (made.path, made[77]) == (out, expected.to_pylist()[77])
    assert pq.read_table(out.replace(" ", "%20") + "/data") == expected
    stored = any_place.objects()
    names = [file["path"] for file in made.manifest["files"]]
    assert list(stored) == ["README.md", *names, "manifest.json", "units.parquet"]
    assert not any(secret.encode() in data for data in stored.values() for secret in (KEY, SECRET))
    assert gridmill.solve("sudoku", out).to_arrow()["solution"] == expected["solution"]
    gridmill.generate(**JOB, out=out)
    assert any_place.objects() == stored
    assert len(gridmill.generate("sudoku", n=3, out=out, overwrite=True)) == 3


def test_a_split_dataset_is_verified_and_compared_on_s3(any_place):
    out = any_place.uri
    made = gridmill.generate("crossword", n=6, pattern=".../.../...", split="train=0.5,test=0.5", out=out)
    assert gridmill.verify(out).checked == len(gridmill.overlap("crossword", out, made)) == 6
    any_place.put("data/test-00000.parquet", b"PAR1")
    assert {fault.file for fault in gridmill.verify(out).faults} == {"data/test-00000.parquet"}


def test_a_prefix_that_is_not_ours_is_refused(place):
    place.put("notes.txt", b"mine")
    with pytest.raises(gridmill.UsageError, match=r"such as notes\.txt"):
        gridmill.generate(**JOB, out=place.uri, overwrite=True)
    assert place.objects() == {"notes.txt": b"mine"}


def test_a_crash_at_any_step_is_resumed(place, memory, crash_at, monkeypatch):
    monkeypatch.setattr("gridmill.runtime.worker.INLINE_BYTES", 0)
    expected = gridmill.enumerate("sudoku", "." * 16).to_arrow()
    for step in itertools.count():
        crash_at(step)
        out = f"{place.uri}{step}"
        try:
            gridmill.enumerate("sudoku", "." * 16, out=out)
            break
        except Crash:
            crash_at(None)
        assert gridmill.enumerate("sudoku", "." * 16, out=out).to_arrow() == expected
        assert folder_at(out).names() == [
            "README.md",
            "data",
            "manifest.json",
            "puzzles.parquet",
            "units.parquet",
        ]
    assert step > 10


def test_temporary_errors_are_retried(server, place, expected):
    turns = itertools.count()
    server.intercept = lambda _: next(turns) % 11 == 0 and refusal(503, "SlowDown")
    assert gridmill.generate(**JOB, out=place.uri).to_arrow() == expected


def test_a_copy_that_fails_after_its_status_was_sent_is_retried(server, place):
    place.put("a", b"rows")
    failures = [refusal(200, "InternalError")]
    server.intercept = lambda request: request.method == "PUT" and failures and failures.pop()
    folder_at(place.uri).move("a", "b")
    assert (place.objects(), failures) == ({"b": b"rows"}, [])


def test_a_server_that_goes_away_stops_the_run_and_the_rerun_waits_out_its_lease(
    server, place, expected, tiny_units, skip_time, monkeypatch
):
    monkeypatch.setattr(bucket, "RETRY_SECONDS", 0.3)
    tiny_units()
    commits = itertools.count(1)
    server.intercept = lambda r: (
        r.method == "PUT" and "/journal/" in r.path and next(commits) == 3 and server.stop()
    )
    try:
        with pytest.raises(gridmill.JobError, match="once it answers, the same command resumes"):
            gridmill.generate(**JOB, out=place.uri)
    finally:
        server.start()
    assert gridmill.info(place.uri)["done"] > 0
    resumed = gridmill.generate(**JOB, out=place.uri)
    assert server.ahead == 15
    assert resumed.manifest["run"]["units_resumed"] > 0
    assert resumed.to_arrow() == expected


def test_a_running_driver_locks_out_a_second_and_ctrl_c_does_not_wait_for_the_server(server, place):
    with started(*ENDLESS, "-o", place.uri) as driver:
        wait_until(lambda: folder_at(place.uri).names(".run/journal"))
        with pytest.raises(gridmill.UsageError, match="another gridmill is writing"):
            gridmill.generate("sudoku", n=100_000_000, out=place.uri)
        answered = threading.Event()
        server.intercept = lambda _: answered.wait(60) and refusal(503, "SlowDown")
        time.sleep(0.5)
        driver.terminate()
        assert driver.wait(20) == 143  # before any request could time out
        answered.set()


def test_ray_workers_write_to_s3(any_place):
    done = command("generate", "sudoku", "-n", 30_000, "--engine", "ray", "-o", any_place.uri, "--json")
    assert json.loads(done.stdout)["rows"] == 30_000
    assert gridmill.open(any_place.uri).to_arrow() == gridmill.generate("sudoku", n=30_000).to_arrow()


def test_a_worker_needs_no_variables_and_sends_no_chunked_checksums(server, place, large, monkeypatch):
    def like_google(request):
        text = str(request.headers).lower()
        is_modern = any(
            word in text for word in ("aws-chunked", "streaming-", "x-amz-checksum", "sdk-checksum")
        )
        return is_modern and refusal(403, "SignatureDoesNotMatch")

    monkeypatch.setenv("AWS_REGION", "auto")
    pickled = pickle.dumps(folder_at(place.uri))
    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_REGION"):
        monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_ENDPOINT_URL", "http://127.0.0.1:9")
    monkeypatch.setenv("AWS_REQUEST_CHECKSUM_CALCULATION", "when_supported")
    server.intercept, server.requests = like_google, []
    folder = pickle.loads(pickled)
    folder.write("small", b"rows")
    folder.write_from("large", io.BytesIO(large))
    assert folder.read("small") + folder.read("large") == b"rows" + large
    assert all("Content-MD5" in request.headers for request in server.requests if request.method == "PUT")
    assert all(f"{KEY}/" in request.headers["Authorization"] for request in server.requests)


def test_names_ranges_and_markers(any_place):
    folder, name = folder_at(any_place.uri), "data/a+b é&%20.txt"
    any_place.put("data/", b"")
    with folder.locked():
        for other in (name, "data.txt", "empty"):
            folder.write(other, b"012" * (other != "empty"), b"345" * (other != "empty"))
        assert folder.listing("data") == {name.removeprefix("data/"): 6}
        assert [folder.read(name, *span) for span in [(), (2,), (2, 2), (4, 9), (6,), (1, 0)]] == [
            b"012345", b"2345", b"23", b"45", b"", b"",
        ]  # fmt: skip
        assert (folder.read("empty"), folder.size("empty"), folder.size("absent")) == (b"", 0, None)
        for attempt in (folder.read, folder.open):
            with pytest.raises(FileNotFoundError):
                attempt("absent")
        for doomed in ("data", "absent", ".run"):
            folder.delete(doomed)
    assert folder.listing() == {"data.txt": 6, "empty": 0}


def test_a_staged_file_is_deleted_in_one_request(server, place):
    place.put(".run/parts/a", b"")
    server.requests = []
    folder_at(place.uri).delete(".run/parts/a")
    assert [request.method for request in server.requests] == ["DELETE"]
    assert not place.names()


def test_a_folder_is_listed_and_deleted_across_pages(place, monkeypatch):
    send = bucket.send
    paged = lambda *args, **query: send(*args, **query | ({"MaxKeys": 3} if "Prefix" in query else {}))  # noqa: E731
    monkeypatch.setattr(bucket, "send", paged)
    for number in range(10):
        place.put(f"data/{number}", b"")
    folder = folder_at(place.uri)
    assert folder.names("data") == list("0123456789")
    folder.delete("data")
    assert not place.names()


def test_map_takes_items_only_as_fast_as_it_finishes_them(place):
    folder, finished = folder_at(place.uri), []
    everyone = threading.Barrier(s3.PARALLEL_REQUESTS, timeout=60)

    def items(most):
        for number in range(4 * s3.PARALLEL_REQUESTS):
            assert number - len(finished) <= most
            yield number

    def work(number):
        if number < everyone.parties:
            everyone.wait()
        finished.append(number)
        return -number

    assert folder.map(work, items(s3.PARALLEL_REQUESTS)) == [-number for number in sorted(finished)]
    finished.clear()
    folder.map(finished.append, items(2), item_bytes=s3.PARALLEL_BYTES // 2)


def test_map_leaves_nothing_running_after_an_error(place):
    begun, ended = [], []

    def work(number):
        begun.append(number)
        time.sleep(0.05)
        ended.append(number)
        return 1 / number

    with pytest.raises(ZeroDivisionError):
        folder_at(place.uri).map(work, itertools.count())
    assert sorted(begun) == sorted(ended)


def test_a_large_file_is_written_and_moved_in_parts(any_place, large, monkeypatch):
    monkeypatch.setattr(s3, "MAX_LEASED_BYTES", SMALLEST_PART)
    folder = folder_at(any_place.uri)
    with folder.locked():
        folder.write(".run/parts/a", large)
        folder.move(".run/parts/a", "a")
    assert (any_place.objects(), any_place.uploads()) == ({"a": large}, [])


def test_a_file_is_read_no_faster_than_it_is_sent(place, monkeypatch):
    source, sent, held = io.BytesIO(bytes(4000)), [], []

    def send(*_, Body=b"", **__):
        time.sleep(0.002)
        if Body:
            held.append(source.tell() - sum(sent))
            sent.append(len(Body))
        return {"UploadId": "1", "ETag": "1"}

    monkeypatch.setattr(bucket, "send", send)
    monkeypatch.setattr(s3, "PART_BYTES", 100)
    folder_at(place.uri).write_from("a", source)
    assert sum(sent) == 4000
    assert max(held) <= s3.PARALLEL_PARTS * s3.PART_BYTES


@pytest.mark.parametrize("failure", [(403, "AccessDenied"), (500, "InternalError")])
@pytest.mark.parametrize("step", ["partNumber=2", "partNumber=3", "POST uploadId"])
def test_an_upload_that_fails_half_way_leaves_the_older_file(
    server, place, large, failure, step, monkeypatch
):
    monkeypatch.setattr(bucket, "RETRY_SECONDS", 0.01)
    place.put("a", b"older")
    server.intercept = lambda r: step in f"{r.method} {r.query_string.decode()}" and refusal(*failure)
    with pytest.raises(gridmill.JobError, match=failure[1]):
        folder_at(place.uri).write_from("a", io.BytesIO(large))
    assert (place.objects(), place.uploads()) == ({"a": b"older"}, [])


@pytest.mark.parametrize("error", [OSError, KeyboardInterrupt])
def test_an_upload_whose_source_fails_is_aborted(any_place, large, error):
    class Failing(io.BytesIO):
        def read(self, size):
            if self.tell():
                raise error
            return super().read(size)

    with pytest.raises(error):
        folder_at(any_place.uri).write_from("a", Failing(large))
    assert (any_place.objects(), any_place.uploads()) == ({}, [])


def test_an_upload_survives_a_lost_answer_to_its_last_request(server, place, large):
    answers = iter([Response(status=502), refusal(404, "NoSuchUpload")])

    def lose_the_answer(request):
        if request.method != "POST" or "uploadId" not in request.args:
            return None
        if (answer := next(answers)).status_code == 502:
            server.answer(request)
        return answer

    server.intercept = lose_the_answer
    folder_at(place.uri).write_from("a", io.BytesIO(large))
    assert place.objects() == {"a": large}


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (refusal(400, "ExpiredToken"), "token has expired or is wrong; renew"),
        (
            refusal(301, "PermanentRedirect", x_amz_bucket_region="eu-west-3"),
            "in the region eu-west-3; set AWS_",
        ),
        (refusal(301, "PermanentRedirect"), "in another region"),
        (refusal(403, "AccessDenied"), "need s3:GetObject"),
        (refusal(403, "InvalidAccessKeyId"), "check AWS_ACCESS_KEY_ID"),
        (refusal(403, "SignatureDoesNotMatch"), "Other stores"),
        (refusal(501, "NotImplemented"), "Other stores"),
    ],
)
def test_a_lasting_refusal_fails_at_once_with_its_cause(server, place, answer, advice):
    folder = folder_at(place.uri)
    for attempt, requests in [(folder.read, 1), (folder.size, 2)]:
        server.intercept, server.requests = lambda _: answer, []
        with pytest.raises(gridmill.JobError, match=advice) as caught:
            attempt("a")
        assert len(server.requests) == requests
        assert KEY not in str(caught.value)
        assert SECRET not in str(caught.value)


def test_without_a_region_the_buckets_own_is_found_and_sent_to_the_workers(server, place, monkeypatch):
    monkeypatch.delenv("AWS_REGION")
    elsewhere = refusal(301, "PermanentRedirect", x_amz_bucket_region="eu-west-3")
    server.intercept = lambda request: "/eu-west-3/" not in request.headers["Authorization"] and elsewhere
    folder = folder_at(place.uri)
    assert folder.size("a") is None
    server.requests = []
    pickle.loads(pickle.dumps(folder)).write("a", b"")
    assert len(server.requests) == 1


def test_a_missing_right_to_delete_is_named_before_anything_is_written(server, place):
    server.intercept = lambda request: request.method == "DELETE" and refusal(403, "AccessDenied")
    server.requests = []
    with pytest.raises(gridmill.JobError, match="need s3:DeleteObject"):
        gridmill.generate(**JOB, out=place.uri)
    assert [request.method for request in server.requests if is_change(request)] == ["DELETE"]


def test_wrong_locations_and_variables_are_named(any_place, monkeypatch):
    with pytest.raises(gridmill.GridmillError, match="NoSuchBucket"):
        gridmill.generate(**JOB, out="s3://no-such-bucket/x")
    with pytest.raises(gridmill.UsageError, match="there is no folder"):
        gridmill.open(any_place.uri)
    for location in (f"s3://{KEY}:{SECRET}@bucket/x", f"gs://{KEY}:{SECRET}@bucket/x", "s3://bucket/a/../b"):
        with pytest.raises(gridmill.UsageError, match=r"AWS_|cannot use gs|without \. and") as caught:
            gridmill.generate(**JOB, out=location)
        assert SECRET not in str(caught.value)
    monkeypatch.setenv("AWS_SESSION_TOKEN", "token")
    for name, message in [
        ("AWS_ACCESS_KEY_ID", "or neither"),
        ("AWS_SECRET_ACCESS_KEY", "TOKEN is set without"),
    ]:
        monkeypatch.delenv(name)
        with pytest.raises(gridmill.UsageError, match=message):
            gridmill.open(any_place.uri)
