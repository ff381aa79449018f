"""Turns a path or an s3:// location into a `Folder`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from gridmill.base.errors import UsageError
from gridmill.store.disk import DiskFolder
from gridmill.store.folder import Folder

if TYPE_CHECKING:
    from gridmill.store.s3 import S3Folder


def is_uri(location: object) -> bool:
    return isinstance(location, str) and location.partition("://")[0].isalnum() and "://" in location


def folder_at(location: str | os.PathLike[str]) -> Folder:
    """The folder at a location. A path is made absolute, because workers have other working folders."""
    location = os.fspath(location)
    if is_uri(location):
        return s3_folder_at(location)
    return DiskFolder(Path(os.path.expanduser(location)).absolute())


def s3_folder_at(location: str) -> "S3Folder":
    if not location.startswith("s3://"):
        raise UsageError(f"gridmill cannot use {location.partition('://')[0]}://; name a folder, or s3://")
    from gridmill.store.s3 import s3_folder  # slow to import

    return s3_folder(location)
