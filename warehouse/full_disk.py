"""Knowing a write that found no room, however a library wraps it."""

import errno
import os

_FULL = "the disk is full"
# By their words, since DuckDB, dbt, SQLite and Dagster pass on no error number.
_CAUSES = {
    os.strerror(errno.ENOSPC): _FULL,
    os.strerror(errno.EDQUOT): "the disk quota is used up",
    os.strerror(errno.EFBIG): "a file has reached its size limit",
    "database or disk is full": _FULL,
    "disk I/O error": f"{_FULL} or failing",  # all that SQLite says of most failed writes
}


class NoRoom(OSError):
    """The message names the cause, and what to do."""


def lack_of_room(failure: BaseException | str | None) -> NoRoom | None:
    """The lack of room behind an error or its message, if that is what went wrong."""
    texts: list[str] = []
    while isinstance(failure, BaseException) and len(texts) < 20:
        texts.append(str(failure))
        failure = failure.__cause__ or failure.__context__
    if isinstance(failure, str):
        texts.append(failure)
    for words, cause in _CAUSES.items():
        if any(words in text for text in texts):
            return NoRoom(f"{cause} ({words}): make room, and run it again")
    return None
