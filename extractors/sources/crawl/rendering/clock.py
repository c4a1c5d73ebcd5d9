"""The time that one page has."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from extractors.sources import options


class Clock:
    """Moves the `limit`, so that waiting for the site's pace does not count."""

    def __init__(self, limit: asyncio.Timeout) -> None:
        self._limit = limit
        self._now = asyncio.get_running_loop().time
        self._waits = 0
        self.restart()

    def restart(self) -> None:
        self._left = options.RENDER_SECONDS
        self._run()

    @contextmanager
    def stopped(self) -> Iterator[None]:
        if (deadline := self._limit.when()) is not None:
            self._left = deadline - self._now()
        self._waits += 1
        self._run()
        try:
            yield
        finally:
            self._waits -= 1
            self._run()

    def _run(self) -> None:
        with suppress(RuntimeError):  # the page has ended, or its time has
            self._limit.reschedule(None if self._waits else self._now() + self._left)
