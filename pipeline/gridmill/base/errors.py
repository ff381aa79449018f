"""The errors that gridmill raises on purpose. Each message gives the cause and what to do."""

import logging
from collections.abc import Collection

from gridmill.base.wording import inert, with_keywords

log = logging.getLogger("gridmill")
"""Takes notices: what gridmill chose for the user, or skipped, without stopping."""


def name_keywords(record: logging.LogRecord) -> bool:
    """Rewrites a notice for Python callers. The command line removes this filter."""
    record.msg, record.args = with_keywords(record.getMessage()), ()
    return True


def _escape_controls(record: logging.LogRecord) -> bool:
    record.msg, record.args = inert(record.getMessage()), ()
    return True


log.addFilter(_escape_controls)
log.addFilter(name_keywords)


class GridmillError(Exception):
    """Any error that gridmill raises on purpose. Its text names options as keyword arguments."""

    def __init__(self, *args: object) -> None:
        self.message = inert(str(Exception(*args)), keep="\n")
        """The text with flags, for the command line."""
        super().__init__(with_keywords(self.message))


class UsageError(GridmillError, ValueError):
    """The options, the input or the output folder are wrong. The command exits with status 2."""


class FunctionError(UsageError):
    """The user's own function, of `where` or `by`, has failed."""


class JobError(GridmillError):
    """A well-formed job could not be finished. The command exits with status 1."""


class UnmetRequestError(JobError):
    """The recipe cannot give the rows asked for, so running it again would not help."""


class StoreError(JobError):
    """A remote store refused, or kept failing."""


class LostWorkError(JobError):
    """Staged rows that are needed have gone. The job restarts from its journal, and makes them again."""

    def __init__(self, message: str, pieces: Collection[object] = ()) -> None:
        super().__init__(message)
        self.pieces = pieces


class DamagedWorkError(LostWorkError):
    """A staged file did not match its hash in the journal, and has been deleted."""


class TimeLimitError(JobError):
    """`time_limit` stopped a job, and the same call resumes it. The command exits with status 143."""

    def __init__(self, message: str, standing: dict[str, object] | None = None) -> None:
        super().__init__(message)
        self.standing = standing or {}  # pickle passes only the message, and restores this afterwards
        """How far the job got, in the form that `info` gives for an unfinished run."""
