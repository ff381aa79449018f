"""Requests for the objects under a prefix of an S3 bucket, with retries."""
# mypy: disable-error-code="import-untyped"

import base64
import contextlib
import hashlib
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from typing import Any

from botocore import exceptions
from urllib3.exceptions import HTTPError

from gridmill.base.errors import StoreError
from gridmill.store.s3_client import Expiry, Response, Settings, send, server_time
from gridmill.store.s3_errors import CHECK_SETTINGS, TRUST_SERVER, TRY_LATER, Refusal

RETRY_SECONDS = 30.0  # how long a temporary error is retried
FIRST_PAUSE_SECONDS = 0.1
TIMEOUT_SECONDS = 30.0
SLOW_TIMEOUT_SECONDS = 120.0  # a small server is silent for long when it copies many files at once
FAIL_FAST_SECONDS = 1.0
SLOW_OPERATIONS = ("copy_object", "complete_multipart_upload")
# A server checks the expiry when the headers arrive, so it is a guarantee only for requests without a body.
EXPIRING_OPERATIONS = ("copy_object", "delete_object")
NETWORK_ERRORS = (
    exceptions.ConnectionError,
    exceptions.HTTPClientError,
    exceptions.IncompleteReadError,
    HTTPError,
)

Permit = Callable[[], AbstractContextManager[Expiry | None]]
"""Wraps each attempt at a change. It raises if the change may not start, and otherwise gives its expiry."""


class TemporaryError(Exception):
    """An attempt failed, and another may succeed."""


class NoAnswerError(TemporaryError):
    """The server may have carried out the request, or may still do so."""


class Bucket:
    """With `hurry`, a request gets one attempt, which waits for at most so many seconds."""

    def __init__(self, path: str, settings: Settings, hurry: float | None = None) -> None:
        self.path, self.settings, self.hurry = path, settings, hurry
        self._name, _, prefix = path.partition("/")
        self._prefix = prefix and f"{prefix}/"

    def __str__(self) -> str:
        return f"s3://{self.path}"

    def hurried(self, seconds: float) -> "Bucket":
        return Bucket(self.path, self.settings, seconds)

    def size(self, name: str) -> int | None:
        try:
            return int(self.request("head_object", name)["ContentLength"])
        except FileNotFoundError:
            return None

    def get(self, name: str, offset: int = 0, size: int = -1) -> bytes:
        span = f"bytes={offset}-{offset + size - 1 if size > 0 else ''}"
        try:
            response = self.request("get_object", name, **({"Range": span} if offset or size > 0 else {}))
        except EOFError:
            return b""
        return bytes(response["Body"])

    def entries(self, start: str, **options: object) -> Iterator[tuple[str, dict[str, Any]]]:
        """The objects whose names start like this. With a `Delimiter`, a folder is one entry, `x/`."""
        query = {"Prefix": self._prefix + start} | options
        while True:
            page = self.request("list_objects_v2", None, **query)
            for entry in (*page.get("Contents", ()), *page.get("CommonPrefixes", ())):
                yield (entry.get("Key") or entry["Prefix"]).removeprefix(self._prefix), entry
            if not page.get("IsTruncated"):
                return
            query["ContinuationToken"] = page["NextContinuationToken"]

    def put(self, name: str, data: bytes, permit: Permit | None = None, **parameters: Any) -> Response:
        return self.request("put_object", name, permit, **body(data), **parameters)

    def copy(self, source: str, target: str, permit: Permit | None = None) -> None:
        self.request("copy_object", target, permit, CopySource=self._address(source))

    def delete(self, name: str, permit: Permit | None = None) -> None:
        with contextlib.suppress(FileNotFoundError):
            self.request("delete_object", name, permit)

    def abort(self, name: str, upload: str) -> None:
        with contextlib.suppress(FileNotFoundError):
            self.request("abort_multipart_upload", name, UploadId=upload)

    def request(
        self, operation: str, name: str | None, permit: Permit | None = None, /, **parameters: Any
    ) -> Response:
        """Call one of botocore's operations. A missing object or upload is a FileNotFoundError."""
        parameters |= {"Bucket": self._name} if name is None else self._address(name)
        deadline, pause = None, FIRST_PAUSE_SECONDS
        while True:
            try:
                with (permit or contextlib.nullcontext)() as expiry:
                    return self._attempt(operation, parameters, expiry)
            except TemporaryError as error:
                # Counted from the first failure, so that a process that was stopped for long still retries.
                deadline = deadline or time.monotonic() + RETRY_SECONDS
                if self.hurry or time.monotonic() > deadline:
                    raise self._failure(error, TRY_LATER) from None
            time.sleep(pause)
            pause = min(2 * pause, RETRY_SECONDS / 16)

    def _address(self, name: str) -> dict[str, str]:
        return {"Bucket": self._name, "Key": self._prefix + name}

    def _attempt(self, operation: str, parameters: dict[str, Any], expiry: Expiry | None) -> Response:
        settings, expiry = self.settings, expiry if operation in EXPIRING_OPERATIONS else None
        timeout = self.hurry or (SLOW_TIMEOUT_SECONDS if operation in SLOW_OPERATIONS else TIMEOUT_SECONDS)
        try:
            return send(settings, timeout, operation, **parameters, Expiry=expiry)
        except exceptions.ClientError as error:
            refusal, answered = Refusal.of(error.operation_name, error.response), server_time(error.response)
        except NETWORK_ERRORS as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                raise self._failure(error, TRUST_SERVER) from None
            raise NoAnswerError(error) from None
        except (exceptions.BotoCoreError, ValueError) as error:
            raise self._failure(error, CHECK_SETTINGS) from None

        if refusal.status == 404 and refusal.code != "NoSuchBucket":
            raise FileNotFoundError(f"{self}: {refusal}")
        if refusal.status == 416:
            raise EOFError
        if refusal.is_temporary:
            raise NoAnswerError(refusal) if refusal.status in (500, 502, 504) else TemporaryError(refusal)
        if expiry and (answered - expiry.start).total_seconds() >= expiry.seconds:
            raise TemporaryError("a request reached it too late")  # each store has its own code for this
        if refusal.is_wrong_region and refusal.region and not settings.region:
            self.settings = settings._replace(region=refusal.region)
            raise TemporaryError(refusal)
        if operation == "head_object":  # its answer has no body, so ask in a way that tells the cause
            with contextlib.suppress(EOFError):
                self._attempt("get_object", parameters | {"Range": "bytes=0-0"}, None)
        raise self._failure(refusal, refusal.advice(has_keys=bool(settings.access_key)))

    def _failure(self, reason: object, advice: str) -> StoreError:
        cause = " ".join(self.settings.redact(str(reason)).split())
        return StoreError(f"cannot use {self}: {cause}\n{advice}")


def body(data: bytes) -> dict[str, Any]:
    """The parameters that upload these bytes, with the one checksum that every store knows."""
    digest = hashlib.md5(data, usedforsecurity=False).digest()
    return {"Body": data, "ContentMD5": base64.b64encode(digest).decode()}
