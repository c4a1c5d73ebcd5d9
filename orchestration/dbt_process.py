"""A second process for publishing, which loads dbt while the first one stores the sites.

Requests and answers are pickled. The process ends with its input, so it never outlives a command.
"""

from __future__ import annotations

import atexit
import gc
import os
import pickle
import select
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from importlib import import_module
from queue import SimpleQueue
from typing import TypeVar, cast

from extractors.workers.processes import tune_process
from warehouse.home import Home

T = TypeVar("T")

POLL_SECONDS = 0.2
STOPPING_SECONDS = 5

_process: ContextVar[subprocess.Popen[bytes] | None] = ContextVar("dbt_process", default=None)


@contextmanager
def starting_dbt_process(home: Home) -> Iterator[None]:
    """Inside the block, `with_dbt` uses it."""
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, str(home.root)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # Ctrl-C is for the command, which then ends the block
    ) as process:
        token = _process.set(process)
        try:
            yield
        finally:
            _process.reset(token)
            process.communicate()


def with_dbt(work: Callable[..., T], *arguments: object) -> T:
    """Calls `work`, in the second process if there is one.

    Any error ends that process. It then happens again in this one, which reports it.
    """
    if (process := _process.get()) and process.stdin and process.stdout:
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            # Twice, so that the listening thread has nothing to import.
            pickle.dump(pickle.dumps(partial(work, *arguments)), process.stdin)
            process.stdin.flush()
            # Once polars is loaded, a signal no longer ends a plain wait.
            while not select.select([process.stdout], [], [], POLL_SECONDS)[0]:
                pass
            return cast(T, pickle.load(process.stdout))
    return work(*arguments)


def _serve(home: Home) -> None:
    requests: SimpleQueue[bytes] = SimpleQueue()
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a model may print
    signal.signal(signal.SIGINT, signal.default_int_handler)
    atexit.register(gc.freeze)  # or the exit would spend a second on dbt's objects
    threading.Thread(target=_listen, args=[requests], daemon=True).start()

    from warehouse.publish.dbt_runner import preload_manifest

    import_module("warehouse.publish.publishing")
    preload_manifest(home)
    while request := requests.get():
        pickle.dump(pickle.loads(request)(), answers)
        answers.flush()


def _listen(requests: SimpleQueue[bytes]) -> None:
    with suppress(EOFError, pickle.UnpicklingError), os.fdopen(os.dup(0), "rb") as stream:
        while True:
            requests.put(pickle.load(stream))
    os.kill(os.getpid(), signal.SIGINT)  # so that a build under way is cleared up
    requests.put(b"")
    time.sleep(STOPPING_SECONDS)
    os._exit(1)


if __name__ == "__main__":
    tune_process()
    _serve(Home.at(sys.argv[1]))
