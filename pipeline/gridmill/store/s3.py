"""A folder under a prefix of an S3 bucket."""

import contextlib
import io
import mimetypes
import os
import re
import uuid
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any, TypeVar

from gridmill.base.errors import StoreError, UsageError
from gridmill.store.bucket import FAIL_FAST_SECONDS, Bucket, Permit, body
from gridmill.store.folder import RUN, Folder, chunks_of
from gridmill.store.lease import Lease
from gridmill.store.parallel import in_parallel
from gridmill.store.pieces import PARTS
from gridmill.store.s3_client import Settings, settings_in_environment

PARALLEL_REQUESTS = 128
PARALLEL_BYTES = 1 << 30  # what the items of a `map` may hold in memory together
PARALLEL_PARTS = 4
PART_BYTES = 16 << 20
MAX_PARTS = 10_000
MAX_REQUEST_BYTES = 5 * 10**9  # S3 takes no more in one upload or copy
MAX_LEASED_BYTES = 256 << 20  # a copy must end within the seconds that a successor waits beyond the lease
ASSUMED_FREE_BYTES = 1 << 50  # a bucket has no limit, but nobody writes a petabyte by accident

T = TypeVar("T")
R = TypeVar("R")


def s3_folder(uri: str) -> "S3Folder":
    bucket, _, prefix = uri.removeprefix("s3://").partition("/")
    if "@" in uri or "?" in uri or not re.fullmatch(r"[\w.-]+", bucket):
        form = "s3://bucket/prefix"  # the message must not repeat the location, which may hold a secret
        raise UsageError(f"write an S3 location as {form}, with keys and endpoint in AWS_ variables")
    steps = list(filter(None, prefix.split("/")))
    if {".", ".."} & set(steps):
        raise UsageError(f"write {uri} without . and .., which stores read in different ways")
    return S3Folder("/".join([bucket, *steps]), settings_in_environment())


class S3Folder(Folder):
    """It is pickled with the driver's settings, so the AWS_ variables need not be set on the workers.

    The lease is not pickled. Workers need none: they write only new random names in RUN, and delete only
    files that are damaged or that the journal has freed.
    """

    root: str
    can_fill_up = False

    def __init__(self, path: str, settings: Settings) -> None:
        self._bucket = Bucket(path, settings)
        self._lease: Lease | None = None
        self.root = str(self._bucket)

    def __reduce__(self) -> tuple[Any, ...]:
        return S3Folder, (self._bucket.path, self._bucket.settings)

    def parent_and_name(self) -> tuple["S3Folder", str]:
        """The top of a bucket is its own parent, and has an empty name."""
        parent, _, name = self._bucket.path.rpartition("/")
        return (S3Folder(parent, self._bucket.settings), name) if parent else (self, "")

    def listing(self, folder: str = "") -> dict[str, int | None]:
        start = folder and f"{folder}/"
        entries = self._bucket.entries(start, Delimiter="/")
        sizes = {name: entry.get("Size") for name, entry in entries if name != start}
        # Some stores go on listing a folder whose files are gone, and some programs leave a marker for it.
        folders = [name for name in sizes if name.endswith("/")]
        for name, is_used in zip(folders, self.map(self.has_files, folders), strict=True):
            del sizes[name]
            if is_used:
                sizes.setdefault(name.removesuffix("/"), None)
        return {name.removeprefix(start): sizes[name] for name in sorted(sizes)}

    def files(self, start: str = "", **options: object) -> Iterator[str]:
        """The names of the files at any depth that start like this."""
        return (name for name, _ in self._bucket.entries(start, **options) if name and name[-1] != "/")

    def has_files(self, start: str = "") -> bool:
        return any(self.files(start, MaxKeys=2))

    def size(self, name: str) -> int | None:
        return self._bucket.size(name)

    def open(self, name: str) -> IO[bytes]:
        return _Reader(self, name, self._size_of_existing(name))  # type: ignore[return-value]

    def read(self, name: str, offset: int = 0, size: int = -1) -> bytes:
        return self._bucket.get(name, offset, size) if size else b""

    def write(self, name: str, *chunks: bytes) -> None:
        data = b"".join(chunks)
        if len(data) > self._request_bytes:
            self._write_in_parts(name, io.BytesIO(data))
        else:
            self._put(name, data)

    def write_from(self, name: str, source: IO[bytes]) -> None:
        if source.seek(0, os.SEEK_END) > PART_BYTES:
            self._write_in_parts(name, source)
        else:
            self._put(name, b"".join(chunks_of(source, PART_BYTES)))

    def check_writable(self, name: str) -> None:
        """Raise now if writing this file would be refused. It changes no file."""
        self._abort(name, self._bucket.request("create_multipart_upload", name)["UploadId"])

    def move(self, source: str, target: str) -> None:
        with self._expecting(source):
            if self._size_of_existing(source) > self._request_bytes:
                self._write_in_parts(target, self.open(source))  # not every store can copy in parts
            else:
                self._bucket.copy(source, target, self._permit)
        self.delete_file(source)

    def make(self, folder: str) -> None:
        """Does nothing: S3 has no folders, and some readers would take a folder marker for a data file."""

    def delete(self, name: str) -> None:
        if name.startswith(f"{RUN}/") and name.count("/") > 1:
            self.delete_file(name)
            return
        # One request for each file, because a request to delete many has a body, and so cannot expire.
        lease = self._lease
        found = (other for other, _ in self._bucket.entries(name) if f"{other}/".startswith(f"{name}/"))
        self.map(self.delete_file, (other for other in found if not (lease and lease.owns(other))))
        if name == RUN and lease:
            lease.release()

    def delete_file(self, name: str) -> None:
        self._bucket.delete(name, self._permit)

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """The ended lease stays in place, so that a thread that outlives it can change nothing."""
        with Lease(self._bucket, self.locked_error()) as self._lease:
            yield

    def free_bytes(self) -> int:
        return ASSUMED_FREE_BYTES

    def map(self, work: Callable[[T], R], items: Iterable[T], item_bytes: int = 0) -> list[R]:
        return in_parallel(work, items, min(PARALLEL_REQUESTS, PARALLEL_BYTES // max(item_bytes, 1) or 1))

    def fail_fast(self) -> None:
        self._bucket.hurry = FAIL_FAST_SECONDS

    @property
    def _permit(self) -> Permit | None:
        return self._lease.permit if self._lease else None

    @property
    def _request_bytes(self) -> int:
        return MAX_LEASED_BYTES if self._lease else MAX_REQUEST_BYTES

    def _size_of_existing(self, name: str) -> int:
        if (size := self.size(name)) is None:
            raise FileNotFoundError(f"there is no {self}/{name}")
        return size

    def _put(self, name: str, data: bytes) -> None:
        if not self._lease or name.startswith(f"{PARTS}/"):  # a late part is harmless: no journal names it
            self._bucket.put(name, data, self._permit, ContentType=_media_type(name))
            return
        staged = self._lease.staging_name()
        self._bucket.put(staged, data, self._permit, ContentType=_media_type(name))
        with self._expecting(staged):
            self._bucket.copy(staged, name, self._permit)
        self.delete_file(staged)

    def _write_in_parts(self, name: str, source: IO[bytes]) -> None:
        """The file appears only with the last request, which names every part."""
        part_bytes = max(PART_BYTES, source.seek(0, os.SEEK_END) // MAX_PARTS + 1)
        mark = {"upload": uuid.uuid4().hex}

        def request(operation: str, **parameters: Any) -> dict[str, Any]:
            return self._bucket.request(operation, name, self._permit, **parameters)

        def send_part(part: tuple[int, bytes]) -> dict[str, object]:
            answer = request("upload_part", UploadId=upload, PartNumber=part[0], **body(part[1]))
            return {"PartNumber": part[0], "ETag": answer["ETag"]}

        def complete(parts: list[dict[str, object]]) -> None:
            try:
                request("complete_multipart_upload", UploadId=upload, MultipartUpload={"Parts": parts})
            except FileNotFoundError:  # as it also is when only the answer to an earlier attempt was lost
                if self._bucket.request("head_object", name)["Metadata"] != mark:
                    raise

        upload = request("create_multipart_upload", ContentType=_media_type(name), Metadata=mark)["UploadId"]
        recording = self._lease.recording(name, upload) if self._lease else contextlib.nullcontext()
        try:
            with self._expecting(f"the upload of {name}"), recording:
                complete(in_parallel(send_part, enumerate(chunks_of(source, part_bytes), 1), PARALLEL_PARTS))
        except BaseException:
            self._abort(name, upload)
            raise

    @contextlib.contextmanager
    def _expecting(self, what: str) -> Iterator[None]:
        """Explains the loss of something that this process made. Usually a successor has removed it."""
        try:
            yield
        except FileNotFoundError:
            if self._lease:
                self._lease.confirm()
            raise StoreError(
                f"another program has removed {what} from {self}; run the command again"
            ) from None

    def _abort(self, name: str, upload: str) -> None:
        """Needs no lease, since it touches no file."""
        with contextlib.suppress(StoreError):
            self._bucket.hurried(FAIL_FAST_SECONDS).abort(name, upload)


def _media_type(name: str) -> str:
    return mimetypes.guess_type(name)[0] or "application/octet-stream"


class _Reader(io.RawIOBase):
    """Retries each read. A failure is a StoreError, so that it is never mistaken for a damaged file."""

    def __init__(self, folder: S3Folder, name: str, size: int) -> None:
        self._folder, self._name = folder, name
        self._position, self._size = 0, size

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET, /) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def read(self, size: int = -1, /) -> bytes:
        left = max(self._size - self._position, 0)
        data = self._folder.read(self._name, self._position, left if size < 0 else min(size, left))
        self._position += len(data)
        return data
