"""The system's temporary folder, which holds a job's input, and its rows if it has no -o."""

import contextlib
import errno
import tempfile
from collections.abc import Iterator

from gridmill.base.errors import JobError

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextlib.contextmanager
def using_temporary_folder(purpose: str) -> Iterator[None]:
    """For a block that writes only there. The system's error for a full disk does not say which it is."""
    try:
        yield
    except OSError as error:
        if error.errno not in NO_ROOM:
            raise
        raise JobError(
            f"the temporary folder, {tempfile.gettempdir()}, has no room for {purpose}: {error.strerror}\n"
            "set TMPDIR to a folder with more room"
        ) from None
