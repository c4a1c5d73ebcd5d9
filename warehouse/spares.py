"""Copying a large database by mending a replaced one, which writes only what differs.

A spare may hold anything, and is reused only if the system vouches that no one has it open. So a
client keeps its view for as long as it likes. All of this is for the holder of the publish lock.
"""

import os
import shutil
import signal
import sys
import uuid
from contextlib import suppress
from pathlib import Path

from warehouse.files import flush, partial_file
from warehouse.home import Home

# A smaller file is copied in no time, so it is not worth the room.
LARGE_BYTES = 100 * 10**6
CHUNK_BYTES = 2**17
# One to build the next release in, and one to become `warehouse.duckdb`.
KEPT = 2
# On any other, such as a folder shared with a virtual machine, there may be readers out of sight.
_LOCAL_FILE_SYSTEMS = ("ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "tmpfs", "overlay")


def copy_database(home: Home, source: Path, target: Path) -> None:
    if _take_spare(home, target):
        _mend(source, target)
    else:
        shutil.copyfile(source, target)


def keep_as_spare(home: Home, database: Path) -> None:
    """For a file that is about to be replaced or deleted."""
    with suppress(OSError):
        if _is_worth_keeping(database) and len(_spares(home)) < KEPT:
            _folder(home).mkdir(parents=True, exist_ok=True)
            (_folder(home) / uuid.uuid4().hex).hardlink_to(database)


def renew_spares(home: Home, database: Path) -> None:
    """After a large change, so that the next small one does not pay for it. Room permitting."""
    if _is_worth_keeping(database):
        with (
            suppress(OSError),
            partial_file(home.releases) as first,
            partial_file(home.releases) as second,
        ):
            for copy in (first, second):
                copy_database(home, database, copy)
            flush(first, second)
            for copy in (first, second):
                keep_as_spare(home, copy)


def remove_spares(home: Home) -> None:
    shutil.rmtree(_folder(home), ignore_errors=True)


def _folder(home: Home) -> Path:
    return home.cache / "spares"


def _spares(home: Home) -> list[Path]:
    return sorted(_folder(home).glob("*"))


def _is_worth_keeping(database: Path) -> bool:
    if sys.platform != "linux" or database.stat().st_size < LARGE_BYTES:
        return False
    import psutil  # readers import this module too

    path = database.resolve()
    mounts = {Path(disk.mountpoint): disk.fstype for disk in psutil.disk_partitions(all=True)}
    return next((mounts[up] for up in path.parents if up in mounts), "") in _LOCAL_FILE_SYSTEMS


def _take_spare(home: Home, target: Path) -> bool:
    for spare in _spares(home):
        with suppress(OSError):
            if _is_unused(spare):
                spare.rename(target)
                return True
        spare.unlink(missing_ok=True)
    return False


def _is_unused(spare: Path) -> bool:
    """A write lease is granted only on a file that is open nowhere else, in any process."""
    if sys.platform != "linux" or spare.is_symlink() or spare.stat().st_nlink > 1:
        return False
    import fcntl

    with spare.open("rb+") as file:
        # Should someone open it this instant, the usual signal would end this process.
        fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK)
    return True


def _mend(source: Path, target: Path) -> None:
    with source.open("rb") as wanted, target.open("rb+") as found:
        while chunk := wanted.read(CHUNK_BYTES):
            if (old := found.read(len(chunk))) != chunk:
                found.seek(-len(old), os.SEEK_CUR)
                found.write(chunk)
        found.truncate()
