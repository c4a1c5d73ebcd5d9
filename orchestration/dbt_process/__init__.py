"""A second process for publishing, which loads dbt while the first one stores the sites."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import partial
from typing import TypeVar

from extractors.workers.parallel import submit_batch
from extractors.workers.processes import core_count
from orchestration.dbt_process.calls import Caller
from warehouse.home import Home

T = TypeVar("T")

_caller: ContextVar[Caller | None] = ContextVar("caller", default=None)


@contextmanager
def starting_dbt_process(home: Home) -> Iterator[None]:
    """Inside the block, `with_dbt` uses it."""
    with (
        subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(home.root)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C is for the command, which then ends the block
        ) as process,
        ExitStack() as undo,
    ):
        caller = Caller(process)
        undo.callback(caller.close)
        undo.callback(_caller.reset, _caller.set(caller))
        if core_count() <= 2:  # workers would only take turns with these two processes
            undo.callback(submit_batch.reset, submit_batch.set(caller.share))
        yield


def with_dbt(work: Callable[..., T], *arguments: object) -> T:
    """Calls `work`, in the second process if there is one."""
    caller = _caller.get()
    return caller.call(partial(work, *arguments)) if caller else work(*arguments)
