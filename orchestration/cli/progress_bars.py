"""Progress on standard error."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console

from orchestration.cli.terminal import warn
from orchestration.messages.plain_text import plain
from orchestration.messages.progress import Advance, Progress, describe_count


class ProgressBars(Progress):
    """Draws only on a terminal, so logs and pipes get just the messages."""

    def __init__(self) -> None:
        # One display for all tasks, since sites are crawled side by side.
        self._lock = threading.Lock()
        self._display: bars.Progress | None = None

    @contextmanager
    def task(self, description: str, total: int | None = None) -> Iterator[Advance]:
        with self._lock:
            display = self._display = self._display or _start_display()
            task = display.add_task(plain(description), total=total, count="")
        done = 0

        def advance(pages: int, waiting: int | None = None) -> None:
            nonlocal done
            done += pages
            display.update(task, completed=done, count=describe_count(done, total, waiting))

        try:
            yield advance
        finally:
            with self._lock:
                if len(display.tasks) == 1:
                    display.stop()
                    self._display = None
                display.remove_task(task)

    def note(self, message: str) -> None:
        warn(message)


def _start_display() -> bars.Progress:
    display = bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TextColumn("{task.fields[count]}"),
        bars.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        disable=not sys.stderr.isatty(),
    )
    display.start()
    return display
