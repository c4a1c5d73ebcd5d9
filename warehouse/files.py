"""Writing files so that a crash leaves the old one or the new one, never a part."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PARTIAL_PREFIX = ".partial-"


@contextmanager
def partial_file(folder: Path) -> Iterator[Path]:
    """A path to write to, which is removed afterwards unless it was committed."""
    path = folder / f"{PARTIAL_PREFIX}{uuid.uuid4().hex}"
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
    with partial_file(target.parent) as partial:
        yield partial
        commit(partial, target)


def write_text(target: Path, text: str) -> None:
    with replacing(target) as partial:
        partial.write_bytes(text.encode())


def remove_partial_files(folder: Path) -> None:
    """Clears up after a killed writer. The caller holds the lock on `folder`."""
    for path in folder.glob(f"{PARTIAL_PREFIX}*"):
        path.unlink()
