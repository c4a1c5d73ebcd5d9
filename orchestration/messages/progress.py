"""How long work tells whoever started it how far it is."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol


class Advance(Protocol):
    def __call__(self, pages: int, waiting: int | None = None, /) -> None:
        """`pages` were just done. A crawl has no total, and tells how many are `waiting`."""


def describe_count(done: int, total: int | None, waiting: int | None) -> str:
    if waiting is not None:
        return f"{done:,} done, {waiting:,} waiting"
    return f"{done:,} of {total:,}" if total and done <= total else f"{done:,}"


class Progress:
    """Tells no one. Subclasses draw on the terminal, or write to a run's log."""

    @contextmanager
    def task(self, description: str, total: int | None = None) -> Iterator[Advance]:
        yield lambda *_: None

    def note(self, message: str) -> None:
        """Something that the user should see at once."""
