"""A worker's progress on its way to the driver, as lines in a file that both see."""

import json
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import BinaryIO

from orchestration.messages.progress import Advance, Progress

REPORT_SECONDS = 0.5


class RelayedProgress(Progress):
    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    @contextmanager
    def task(self, description: str, total: int | None = None) -> Iterator[Advance]:
        self._send("task", description, total)
        unsent, due = 0, 0.0

        def advance(pages: int, waiting: int | None = None) -> None:
            nonlocal unsent, due
            unsent += pages
            if time.monotonic() >= due:
                self._send("advance", unsent, waiting)
                unsent, due = 0, time.monotonic() + REPORT_SECONDS

        yield advance

    def note(self, message: str) -> None:
        self._send("note", message)

    def _send(self, *words: str | int | None) -> None:
        self._file.write(json.dumps(words).encode() + b"\n")
        self._file.flush()


class Replay(ExitStack):
    """Shows each task until the next one starts, since a killed worker never ends its own."""

    def __init__(self, file: BinaryIO, progress: Progress) -> None:
        super().__init__()
        self._file, self._progress = file, progress
        self._advance: Advance = lambda *_: None
        self._unfinished = b""

    def catch_up(self) -> None:
        *lines, self._unfinished = (self._unfinished + self._file.read()).split(b"\n")
        for line in lines:
            try:
                kind, *words = json.loads(line)
            except ValueError:  # torn by a worker's death
                continue
            if kind == "task":
                self.close()
                self._advance = self.enter_context(self._progress.task(*words))
            elif kind == "advance":
                self._advance(*words)
            else:
                self._progress.note(*words)
