"""Where `verify` keeps its journal, and the keys that it sorts to find duplicates.

Workers can sort only in a folder that they all see. On one machine that is the temporary folder. On a cluster
it is the one that the user names, or else the dataset's `.run/`, which no command reads beside a manifest.
"""

import contextlib
import errno
import os
import re
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path

from gridmill.base.errors import GridmillError, JobError, LostWorkError, StoreError, UsageError, log
from gridmill.base.options import RunOptions
from gridmill.jobs.keys import runs
from gridmill.runtime.engines import executor_for
from gridmill.runtime.progress import Progress
from gridmill.runtime.ray_session import is_initialised
from gridmill.runtime.scheduler import Scheduler
from gridmill.runtime.worker import Site
from gridmill.store.disk import DiskFolder
from gridmill.store.folder import RUN, Folder
from gridmill.store.journal import SEGMENTS, Journal
from gridmill.store.location import folder_at
from gridmill.store.pieces import PARTS

PREFIX = "gridmill-verify-"
OWN_NAME = re.compile(PREFIX + "[0-9a-f]{32}")
ADVICE = "name a folder that every node can write, or an s3:// location, with --scratch"


@contextlib.contextmanager
def scheduler_for(
    run: RunOptions,
    site_at: Callable[..., Site],
    named: str | None,
    dataset: Folder,
    temporary: Path,
    keys: int,
) -> Iterator[Scheduler]:
    """A scheduler whose folder is `named`, or the best one for at most so many `keys`."""
    progress = Progress("verify", "rows", visible=run.progress)

    @contextlib.contextmanager
    def start(place: contextlib.AbstractContextManager[Folder], shared: bool) -> Iterator[Scheduler]:
        with place as scratch:
            for name in (RUN, SEGMENTS, PARTS):
                scratch.make(name)
            site = site_at(scratch, shared=shared)
            with contextlib.closing(executor_for(run, site, progress)) as executor:
                yield Scheduler(executor, site, Journal(scratch), progress)

    with contextlib.closing(progress), contextlib.ExitStack() as stack:
        scheduler, on_cluster = None, _uses_cluster(run)
        if named or (on_cluster and keys > runs.KEYS_PER_TASK):  # fewer keys would make a single task
            parent = folder_at(named or f"{dataset}/{RUN}")
            if not named and isinstance(parent.root, Path):
                stack.callback(_remove_if_empty, parent.root)
            try:
                scheduler = stack.enter_context(start(_own_folder_in(parent), True))
            except (OSError, JobError) as error:
                if isinstance(error, JobError) and str(parent) not in error.message:
                    raise  # the cluster is at fault, and not the folder
                problem = _problem_with(parent, error)
                if named:
                    raise UsageError(f"{problem}\n{ADVICE}") from None
                log.warning("%s, so this machine sorts all the keys; to spread them, %s", problem, ADVICE)
        private = contextlib.nullcontext(DiskFolder(temporary, durable=False))
        scheduler = scheduler or stack.enter_context(start(private, not on_cluster))
        try:
            yield scheduler
        except (OSError, LostWorkError) as error:
            scratch = scheduler.site.folder
            is_full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
            if not (is_full or str(scratch) in str(error)):
                raise
            problem = _problem_with(scratch, error)
            raise JobError(f"{problem}\nverify again, or name another folder with --scratch") from None


def _uses_cluster(run: RunOptions) -> bool:
    """True if the workers may be on other machines."""
    address = run.address or os.environ.get("RAY_ADDRESS") or "local"
    return run.engine != "inline" and (address != "local" or is_initialised())


def _problem_with(folder: Folder, error: OSError | JobError) -> str:
    if isinstance(error, OSError):
        return f"cannot write to {folder}: {error.strerror or error}"
    return re.split("[;\n]", error.message)[0]  # what follows is advice about -o


@contextlib.contextmanager
def _own_folder_in(parent: Folder) -> Iterator[Folder]:
    """A new folder, which is locked for as long as it is used. So one that is not locked can be removed."""
    for abandoned in filter(OWN_NAME.fullmatch, parent.names()):
        with contextlib.suppress(OSError, GridmillError), _locked_then_removed(parent, abandoned):
            pass
    with _locked_then_removed(parent, PREFIX + uuid.uuid4().hex) as folder:
        yield folder


@contextlib.contextmanager
def _locked_then_removed(parent: Folder, name: str) -> Iterator[Folder]:
    folder = folder_at(f"{parent}/{name}")
    folder.make(RUN)
    is_emptied = False
    try:
        with folder.locked():
            try:
                yield folder
            finally:
                with contextlib.suppress(OSError, StoreError):  # the next verify will try again
                    folder.delete(RUN)
                    is_emptied = True
    finally:
        if is_emptied:
            with contextlib.suppress(OSError, StoreError):
                parent.delete(name)


def _remove_if_empty(path: Path) -> None:
    with contextlib.suppress(OSError):
        path.rmdir()
