"""A folder under a prefix of an S3 bucket."""

import contextlib
import functools
import io
import os
import re
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import IO, Any, TypeVar

from pyarrow import fs

from gridmill.base.errors import StoreError, UsageError
from gridmill.store.folder import RUN, Folder, chunks_of, temporary_name
from gridmill.store.lease import Lease

RETRY_SECONDS = 30.0  # how long a temporary error is retried
FAIL_FAST_SECONDS = 1.0
FIRST_PAUSE_SECONDS = 0.1
PARALLEL_REQUESTS = 16
ASSUMED_FREE_BYTES = 1 << 50  # a bucket has no limit, but nobody writes a petabyte by accident
FATAL_ERROR = re.compile("ACCESS_DENIED|NO_SUCH_BUCKET|INVALID_ACCESS_KEY|SIGNATURE_DOES_NOT|ExpiredToken")
# The environment variables for each setting of the client. Without keys, it uses AWS's default lookup.
VARIABLES = {
    "endpoint_override": ("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"),
    "region": ("AWS_REGION", "AWS_DEFAULT_REGION"),
    "access_key": ("AWS_ACCESS_KEY_ID",),
    "secret_key": ("AWS_SECRET_ACCESS_KEY",),
    "session_token": ("AWS_SESSION_TOKEN",),
}
SECRETS = ("access_key", "secret_key", "session_token")

T = TypeVar("T")
R = TypeVar("R")
Settings = tuple[tuple[str, str], ...]


def s3_folder(uri: str) -> "S3Folder":
    bucket, _, prefix = uri.removeprefix("s3://").partition("/")
    if "@" in uri or "?" in uri or not re.fullmatch(r"[\w.-]+", bucket):
        form = "s3://bucket/prefix"  # the message must not repeat the location, which may hold a secret
        raise UsageError(f"write an S3 location as {form}, with keys and endpoint in AWS_ variables")
    found = {name: next(filter(None, map(os.environ.get, names)), "") for name, names in VARIABLES.items()}
    if bool(found["access_key"]) != bool(found["secret_key"]):
        raise UsageError("set both AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or neither")
    path = "/".join([bucket, *filter(None, prefix.split("/"))])
    return S3Folder(path, tuple((name, value) for name, value in found.items() if value))


@functools.lru_cache(maxsize=4)
def _client(bucket: str, settings: Settings) -> fs.S3FileSystem:
    given = dict(settings)
    if "endpoint_override" not in given and "region" not in given:
        given["region"] = fs.resolve_s3_region(bucket)
    return fs.S3FileSystem(
        **given,
        allow_delayed_open=True,  # a small file is then one request
        background_writes=False,
        connect_timeout=5,
        request_timeout=RETRY_SECONDS,
        retry_strategy=fs.AwsStandardS3RetryStrategy(max_attempts=1),  # whole operations are retried instead
    )


class S3Folder(Folder):
    """It is pickled with the driver's settings, so the AWS_ variables need not be set on the workers."""

    def __init__(self, path: str, settings: Settings) -> None:
        self.root = f"s3://{path}"
        self._path = path
        self._settings = settings
        self._fails_fast = False
        self._lease: Lease | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return S3Folder, (self._path, self._settings)

    def listing(self, folder: str = "") -> dict[str, int | None]:
        selector = fs.FileSelector(self._full_path(folder), allow_not_found=True)
        entries = self._call(lambda client: client.get_file_info(selector))
        return dict(sorted((entry.base_name, entry.size) for entry in entries))

    def size(self, name: str) -> int | None:
        return self._call(lambda client: client.get_file_info(self._full_path(name)).size)  # type: ignore[no-any-return]

    def open(self, name: str) -> IO[bytes]:
        return _Reader(self._call(lambda client: client.open_input_file(self._full_path(name))), self._call)  # type: ignore[return-value]

    def write(self, name: str, *chunks: bytes) -> None:
        self._require_lease()

        def upload(client: fs.S3FileSystem) -> None:
            with client.open_output_stream(self._full_path(name), compression=None) as file:
                file.write(b"".join(chunks))

        self._call(upload)

    def write_from(self, name: str, source: IO[bytes]) -> None:
        staged = temporary_name()  # closing a failed stream completes it, so it must not have the final name

        def upload(client: fs.S3FileSystem) -> None:
            with client.open_output_stream(self._full_path(staged), compression=None) as file:
                for chunk in chunks_of(source, 1 << 20):
                    file.write(chunk)

        self._require_lease()
        self._call(upload)
        self.move(staged, name)

    def move(self, source: str, target: str) -> None:
        """Only copies. Every source is in RUN, which is deleted as a whole afterwards."""
        self._require_lease()
        self._call(lambda client: client.copy_file(self._full_path(source), self._full_path(target)))

    def make(self, folder: str) -> None:
        """Does nothing: S3 has no folders, and some readers would take a folder marker for a data file."""

    def delete(self, name: str) -> None:
        self._require_lease()
        if name == RUN and self._lease:
            self._lease.stop_renewing()

        def remove(client: fs.S3FileSystem) -> None:
            entry = client.get_file_info(self._full_path(name))
            if entry.type != fs.FileType.NotFound:
                (client.delete_file if entry.is_file else client.delete_dir)(entry.path)

        with contextlib.suppress(FileNotFoundError):
            self._call(remove)

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        with Lease(S3Folder(self._path, self._settings)) as self._lease:
            yield
        self._lease = None

    def free_bytes(self) -> int:
        return ASSUMED_FREE_BYTES

    def map(self, work: Callable[[T], R], items: Iterable[T], item_bytes: int = 0) -> list[R]:
        pool = ThreadPoolExecutor(PARALLEL_REQUESTS)
        try:
            return list(pool.map(work, items))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def fail_fast(self) -> None:
        self._fails_fast = True

    def _require_lease(self) -> None:
        if self._lease and self._lease.is_lost:
            raise StoreError(f"another gridmill has taken over {self}, as this one was silent for too long")

    def _full_path(self, name: str) -> str:
        return f"{self._path}/{name}".rstrip("/")

    def _call(self, operation: Callable[[fs.S3FileSystem], T]) -> T:
        """Runs it in a thread, so that Ctrl-C neither waits for a request nor completes a partial upload."""
        outcome: Future[T] = Future()

        def run() -> None:
            try:
                outcome.set_result(self._with_retries(operation))
            except BaseException as error:
                outcome.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        try:
            return outcome.result(FAIL_FAST_SECONDS if self._fails_fast else None)
        except TimeoutError:
            raise StoreError(f"cannot use {self}: it does not answer") from None

    def _with_retries(self, operation: Callable[[fs.S3FileSystem], T]) -> T:
        deadline, pause = time.monotonic() + RETRY_SECONDS, FIRST_PAUSE_SECONDS
        while True:
            try:
                return operation(_client(self._path.partition("/")[0], self._settings))
            except FileNotFoundError:
                raise
            except OSError as error:
                if FATAL_ERROR.search(str(error)):
                    raise self._failure(error, "check the bucket's name and the AWS_ variables") from None
                if self._fails_fast or time.monotonic() + pause > deadline:
                    advice = "once it answers, the same command resumes, unless it has --overwrite"
                    raise self._failure(error, advice) from None
            time.sleep(pause)
            pause = min(2 * pause, RETRY_SECONDS / 8)

    def _failure(self, error: OSError, advice: str) -> StoreError:
        reason = str(error).rpartition("AWS Error ")[2].partition("\n")[0]
        for name, value in self._settings:
            reason = reason.replace(value, "***") if name in SECRETS else reason
        return StoreError(f"cannot use {self}: {reason}\n{advice}")


class _Reader(io.RawIOBase):
    """Retries each read. A failure is a StoreError, so that it is never mistaken for a damaged file."""

    def __init__(self, file: Any, call: Callable[[Callable[[Any], bytes]], bytes]) -> None:
        self._file, self._call = file, call
        self._position, self._size = 0, int(file.size())

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET, /) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def read(self, size: int = -1, /) -> bytes:
        start = self._position
        size = self._size - start if size < 0 else min(size, self._size - start)
        data = self._call(lambda _: self._file.read_at(size, start)) if size > 0 else b""
        self._position += len(data)
        return data
