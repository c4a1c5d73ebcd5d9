"""Writing files so that a crash leaves the old one or the new one, never a part."""

import os
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PARTIAL_PREFIX = ".partial-"


@contextmanager
def partial_file(folder: Path, prefix: str = PARTIAL_PREFIX) -> Iterator[Path]:
    """A path to write to, which is removed afterwards unless it was committed."""
    path = folder / f"{prefix}{uuid.uuid4().hex}"
    try:
        yield path
    finally:
        path.unlink(missing_ok=True)


def flush(*paths: Path) -> None:
    for path in paths:
        with path.open("rb+") as written:
            os.fsync(written.fileno())


def commit(partial: Path, target: Path) -> None:
    flush(partial)
    partial.replace(target)


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A path to write to, which becomes `target` if the block succeeds."""
    with partial_file(target.parent, _prefix_for(target)) as partial:
        yield partial
        commit(partial, target)


def write_text(target: Path, text: str) -> None:
    with replacing(target) as partial:
        partial.write_bytes(text.encode())


def remove_partial_files(folder: Path, prefix: str = PARTIAL_PREFIX) -> None:
    """Clears up after a killed writer. The caller holds the lock on `folder`."""
    for path in folder.glob(f"{prefix}*"):
        path.unlink()


def remove_partial_versions(target: Path) -> None:
    """The same for one file, in a folder that others write to. The caller holds its lock."""
    remove_partial_files(target.parent, _prefix_for(target))


def _prefix_for(target: Path) -> str:
    return f"{PARTIAL_PREFIX}{zlib.crc32(os.fsencode(target.name)):08x}-"
