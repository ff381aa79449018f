"""S3 servers on loopback, as fixtures: moto's mock, and SeaweedFS if its `weed` program is installed.

`weed` is looked for on the PATH, or at GRIDMILL_TEST_WEED. Without it, the tests that need it are skipped.
"""

import contextlib
import json
import logging
import os
import shutil
import socket
import subprocess
import tempfile
import threading
import time
import uuid
from datetime import UTC, datetime
from email.utils import format_datetime
from pathlib import Path

import boto3
import pytest
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from moto.server import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import WSGIRequestHandler, make_server
from werkzeug.wrappers import Request, Response

from tests.support import wait_until

KEY, SECRET = "AKIATESTONLYKEY", "a-secret-for-tests"
WEED = shutil.which(os.environ.get("GRIDMILL_TEST_WEED", "weed"))


def refusal(status, code, **headers):
    """Like AWS's, it may repeat the keys."""
    text = f"<Error><Code>{code}</Code><Message>{KEY} {SECRET}</Message></Error>"
    return Response(text, status, {name.replace("_", "-"): value for name, value in headers.items()})


def is_change(request):
    return request.method in ("PUT", "POST", "DELETE")


class Mock:
    """Keeps its buckets when stopped. `intercept` sees each request, and may return another answer to it.

    moto checks no signature, so the expiry of a signed URL is checked here, on a clock that can be `ahead`.
    """

    def __init__(self):
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        self.moto, self.port = DomainDispatcherApplication(create_backend_app), 0
        self.intercept, self.requests, self.ahead = lambda _: None, [], 0
        self._serving = threading.Lock()  # moto is not thread-safe
        self.start()

    def __call__(self, environ, start_response):
        request = Request(environ)
        self.requests.append(request)
        answer = self.intercept(request) or self.answer(request)
        request.get_data()
        return answer(environ, start_response)

    def answer(self, request):
        if signed := request.args.get("X-Amz-Date"):
            expiry = datetime.fromisoformat(signed).timestamp() + int(request.args["X-Amz-Expires"])
            if time.time() + self.ahead > expiry:
                return refusal(403, "AccessDenied")
        environ = Request.from_values(data=request.get_data()).environ
        with self._serving:
            answer = Response.from_app(
                self.moto, request.environ | {"wsgi.input": environ["wsgi.input"]}, True
            )
        answer.headers.remove("Date")
        return answer

    def start(self):
        mock = self

        class Handler(WSGIRequestHandler):
            def date_time_string(self, _=None):
                return super().date_time_string(time.time() + mock.ahead)

        self._server = make_server("127.0.0.1", self.port, self, threaded=True, request_handler=Handler)
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()


class Memory:
    """A bucket that stands in for `s3_client.send`, where moto is too slow: for hundreds of jobs."""

    def __init__(self, mock):
        self.objects, self._mock, self._serving = {}, mock, threading.Lock()

    def send(self, _settings, _timeout, operation, Bucket, Expiry, **parameters):
        with self._serving:
            now = datetime.fromtimestamp(time.time() + self._mock.ahead, UTC)

            def metadata(status):
                headers = {"date": format_datetime(now, usegmt=True)}
                return {"ResponseMetadata": {"HTTPStatusCode": status, "HTTPHeaders": headers}}

            if Expiry and (now - Expiry.start).total_seconds() > Expiry.seconds:
                raise ClientError(metadata(403), operation)
            try:
                return (getattr(self, operation)(**parameters) or {}) | metadata(200)
            except KeyError:
                raise ClientError(metadata(404), operation) from None

    def put_object(self, Key, Body, **_):
        self.objects[Key] = Body

    def copy_object(self, Key, CopySource):
        self.objects[Key] = self.objects[CopySource["Key"]]

    def delete_object(self, Key):
        self.objects.pop(Key, None)

    def head_object(self, Key):
        return {"ContentLength": len(self.objects[Key])}

    def get_object(self, Key, Range="bytes=0-"):
        first, last = Range.removeprefix("bytes=").split("-")
        return {"Body": self.objects[Key][int(first) : int(last) + 1 if last else None]}

    def list_objects_v2(self, Prefix, Delimiter=None, **_):
        found = {}
        for key, data in self.objects.items():
            if key.startswith(Prefix):
                end = key.find(Delimiter, len(Prefix)) + 1 if Delimiter else 0
                entry = {"Key": key, "Size": len(data), "ETag": data, "LastModified": None}
                found[key[:end] or key] = {"Prefix": key[:end]} if end else entry
        return {"Contents": list(found.values())}


@contextlib.contextmanager
def seaweed():
    """Yields the port of a real server, which checks signatures, expiries and checksums."""
    ports = [f"{part}.port{kind}" for part in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")]
    with contextlib.ExitStack() as stack:
        free = {name: stack.enter_context(socket.create_server(("127.0.0.1", 0))) for name in ports}
        flags = {name: listener.getsockname()[1] for name, listener in free.items()}
    with tempfile.TemporaryDirectory(dir="/tmp") as home:
        user = {
            "name": "test",
            "credentials": [{"accessKey": KEY, "secretKey": SECRET}],
            "actions": ["Admin"],
        }
        Path(home, "s3.json").write_text(json.dumps({"identities": [user]}))
        flags |= {
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "master.telemetry": "false",
            "s3.port.iceberg": 0,
        }
        flags |= {"dir": home, "s3.config": f"{home}/s3.json", "volume.max": 1000}
        flags |= {"master.volumeSizeLimitMB": 256, "volume.minFreeSpace": "10MiB"}
        flags |= {f"{part}.localSocket": f"{home}/{part}.sock" for part in ("s3", "filer")}
        command = [WEED, "server", "-s3", *(f"-{name}={value}" for name, value in flags.items())]
        with subprocess.Popen(
            command, cwd=home, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as weed:
            client = client_for(flags["s3.port"])

            def takes_files():
                assert weed.poll() is None, "weed did not start"
                with contextlib.suppress(BotoCoreError, ClientError):
                    return client.put_object(Bucket=new_bucket(client), Key="probe", Body=b"x" * 100_000)

            try:
                wait_until(takes_files)
                yield flags["s3.port"]
            finally:
                weed.kill()


def variables_for(port, host="127.0.0.1"):
    return {
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_ACCESS_KEY_ID": KEY,
        "AWS_SECRET_ACCESS_KEY": SECRET,
        "AWS_REGION": "us-east-1",
        "AWS_ENDPOINT_URL": f"http://{host}:{port}",
    }


def client_for(port):
    keys = {"aws_access_key_id": KEY, "aws_secret_access_key": SECRET, "region_name": "us-east-1"}
    config = Config(retries={"total_max_attempts": 1}, request_checksum_calculation="when_required")
    return boto3.client("s3", endpoint_url=f"http://127.0.0.1:{port}", config=config, **keys)


def new_bucket(client):
    client.create_bucket(Bucket=(bucket := uuid.uuid4().hex))
    return bucket


class Place:
    """A prefix in a new bucket, as seen by a client that is not gridmill's."""

    def __init__(self, client, prefix="some sets/one"):
        self.client, self.bucket, self.prefix = client, new_bucket(client), prefix + "/"
        self.uri = f"s3://{self.bucket}/{prefix}"

    def put(self, name, data):
        self.client.put_object(Bucket=self.bucket, Key=self.prefix + name, Body=data)

    def names(self):
        pages = self.client.get_paginator("list_objects_v2").paginate(Bucket=self.bucket)
        return sorted(item["Key"].removeprefix(self.prefix) for p in pages for item in p.get("Contents", []))

    def objects(self):
        return {
            name: self.client.get_object(Bucket=self.bucket, Key=self.prefix + name)["Body"].read()
            for name in self.names()
        }

    def uploads(self):
        return self.client.list_multipart_uploads(Bucket=self.bucket).get("Uploads", [])


def _place_on(port, monkeypatch):
    for name, value in variables_for(port).items():
        monkeypatch.setenv(name, value)
    for name in ("AWS_ENDPOINT_URL_S3", "AWS_SESSION_TOKEN", "AWS_PROFILE", "AWS_DEFAULT_REGION"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("gridmill.store.bucket.FIRST_PAUSE_SECONDS", 0.002)
    return Place(client_for(port))


@pytest.fixture(scope="session")
def mock_server():
    mock = Mock()
    yield mock
    mock.stop()


@pytest.fixture(scope="session")
def real_port():
    if not WEED:
        pytest.skip("needs SeaweedFS: put weed on the PATH, or name it in GRIDMILL_TEST_WEED")
    with seaweed() as port:
        yield port


@pytest.fixture
def server(mock_server):
    mock_server.intercept, mock_server.requests, mock_server.ahead = lambda _: None, [], 0
    return mock_server


@pytest.fixture
def place(server, monkeypatch):
    """On the mock, for tests that make the server misbehave."""
    return _place_on(server.port, monkeypatch)


@pytest.fixture(params=["mock", "real"])
def any_place(request, monkeypatch):
    if request.param == "mock":
        return request.getfixturevalue("place")
    return _place_on(request.getfixturevalue("real_port"), monkeypatch)


@pytest.fixture
def skip_time(server, monkeypatch):
    """Call it to move the clocks of the mock and of the leases on. A lease's waits then take no time."""
    from gridmill.store import lease

    def skip(seconds):
        server.ahead += seconds

    monkeypatch.setattr(lease, "now", lambda: time.monotonic() + server.ahead)
    monkeypatch.setattr(lease, "sleep", skip)
    return skip


@pytest.fixture
def memory(place, server, monkeypatch):
    """Call no server: `place.uri` is then in this `Memory`."""
    monkeypatch.setattr("gridmill.store.bucket.send", (memory := Memory(server)).send)
    return memory
