"""Progress on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console

from orchestration.cli.terminal import plain, warn
from orchestration.progress import Advance, Progress


class ProgressBars(Progress):
    """Draws only on a terminal, so logs and pipes get just the messages."""

    @contextmanager
    def task(self, description: str, total: int | None = None) -> Iterator[Advance]:
        with bars.Progress(
            bars.TextColumn("{task.description}", markup=False),
            bars.BarColumn(),
            bars.TextColumn("{task.fields[count]}"),
            bars.TimeElapsedColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            disable=not sys.stderr.isatty(),
        ) as display:
            task = display.add_task(plain(description), total=total, count="")
            done = 0

            def advance(pages: int) -> None:
                nonlocal done
                done += pages
                count = f"{done:,} of {total:,}" if total and done <= total else f"{done:,}"
                display.update(task, completed=done, count=count)

            yield advance

    def note(self, message: str) -> None:
        warn(message)
