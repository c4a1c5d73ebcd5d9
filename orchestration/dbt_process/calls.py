"""Handing work to the second process, one pickled request at a time.

Any error ends that process. The work is then done in this one, which meets the error and tells it.
"""

from __future__ import annotations

import pickle
import subprocess
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar, cast

from extractors.workers.parallel import load_code

T = TypeVar("T")

# Once polars is loaded, Ctrl-C no longer ends a wait that has no limit.
POLL_SECONDS = 0.2


@dataclass
class _Task:
    work: Callable[[], Any]
    future: Future[Any]
    # Makes use of the wait, and tells whether it found something to do.
    meanwhile: Callable[[], bool] = lambda: False

    def result(self) -> Any:
        while not self.future.done():
            if not self.meanwhile():
                wait([self.future], POLL_SECONDS)
        return self.work() if self.future.exception() else self.future.result()


class Caller:
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin and process.stdout
        self._requests, self._answers = process.stdin, process.stdout
        self._sender = ThreadPoolExecutor(1)
        self._shared: deque[_Task] = deque()
        self._has_shared = False

    def call(self, work: Callable[[], T]) -> T:
        """It is done there once dbt is loaded."""
        return cast(T, _Task(work, self._send(work, needs_dbt=True)).result())

    def share(self, function: Callable[..., Any], *arguments: object) -> _Task:
        """Like an executor's `submit`. Whichever process is free first does the work."""
        if not self._has_shared:
            self._has_shared = True
            self._send(load_code, needs_dbt=False)  # so that no batch has to wait for it
        work = partial(function, *arguments)
        self._shared.append(_Task(work, self._send(work, needs_dbt=False), self._take_one_back))
        return self._shared[-1]

    def close(self) -> None:
        self._sender.shutdown(wait=False, cancel_futures=True)
        with suppress(OSError):
            self._requests.close()
        self._sender.shutdown()

    def _take_one_back(self) -> bool:
        while self._shared:
            if (task := self._shared.popleft()).future.cancel():
                task.future = Future()
                task.future.set_result(task.work())
                return True
        return False

    def _send(self, work: Callable[[], Any], needs_dbt: bool) -> Future[Any]:
        return self._sender.submit(self._exchange, (pickle.dumps(work), needs_dbt))

    def _exchange(self, request: tuple[bytes, bool]) -> Any:
        pickle.dump(request, self._requests)
        self._requests.flush()
        return pickle.load(self._answers)
