"""Running a method so that its failure or slowness is a result."""

from __future__ import annotations

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

MESSAGE_CHARACTERS = 300
# The alarm rings again this often, since one that rings inside a finalizer is lost.
_REPEAT_SECONDS = 1.0
_LONGEST_ALARM = 1e8


class _TimeUp(BaseException):
    """Not an `Exception`, which the code that forgives one bad page would swallow."""


@dataclass
class Attempt:
    outcome: str = "complete"
    message: str | None = None
    seconds: float = 0.0

    @property
    def is_complete(self) -> bool:
        return self.outcome == "complete"


@contextmanager
def attempt(timeout: float) -> Iterator[Attempt]:
    """Ends the block after `timeout` seconds. It must run in a process's main thread."""
    result, started = Attempt(), time.perf_counter()
    try:
        with _alarm(timeout):
            yield result
    except _TimeUp:
        result.outcome, result.message = "timed out", f"it took more than {timeout:g} seconds"
    except Exception as error:
        result.outcome, result.message = "failed", describe(error)
    result.seconds = time.perf_counter() - started


def describe(error: Exception) -> str:
    text = " ".join(f"{type(error).__name__}: {error}".split())[:MESSAGE_CHARACTERS]
    return text.encode(errors="backslashreplace").decode()


@contextmanager
def _alarm(seconds: float) -> Iterator[None]:
    if not hasattr(signal, "setitimer"):  # Windows
        yield
        return

    def ring(*_: object) -> None:
        raise _TimeUp

    before = signal.signal(signal.SIGALRM, ring)
    try:
        signal.setitimer(signal.ITIMER_REAL, min(seconds, _LONGEST_ALARM), _REPEAT_SECONDS)
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
