"""A Dask scheduler and its workers as processes on loopback."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from distributed import Client

STARTING_SECONDS = 120
# Without a dashboard each process still serves a few pages, by default to the whole network.
_ON_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class LocalWorkers:
    """Their working folder and logs are in `folder`. Nothing starts a dead worker but `fill`."""

    def __init__(
        self, folder: Path, options: Sequence[str] = (), variables: Mapping[str, str] | None = None
    ) -> None:
        self.folder = folder
        self._options = options
        self._environment = {**os.environ, "DASK_TEMPORARY_DIRECTORY": str(folder)}
        self._environment |= variables or {}
        self._workers: list[subprocess.Popen[bytes]] = []

    def __enter__(self) -> LocalWorkers:
        self._scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", "found.json")
        deadline = time.monotonic() + STARTING_SECONDS
        while self._scheduler.poll() is None and time.monotonic() < deadline:
            try:
                self.address: str = json.loads((self.folder / "found.json").read_text())["address"]
                return self
            except (OSError, ValueError):
                time.sleep(0.05)
        self.__exit__()
        raise RuntimeError(f"the scheduler did not start: see its log in {self.folder}")

    def __exit__(self, *_: object) -> None:
        for process in (*self._workers, self._scheduler):
            process.kill()
            process.wait()

    def fill(self, count: int) -> None:
        """Starts workers until so many are alive, and waits for them."""
        self._workers = [worker for worker in self._workers if worker.poll() is None]
        while len(self._workers) < count:
            options = "--no-nanny", "--nthreads", "1", *self._options
            self._workers.append(self._start("worker", self.address, *options))
        with Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(count, STARTING_SECONDS)

    def process_ids(self) -> dict[str, list[int]]:
        return {"scheduler": [self._scheduler.pid], "workers": [w.pid for w in self._workers]}

    def exit_codes(self) -> list[int]:
        """Of the workers that have ended since `fill`."""
        return [code for worker in self._workers if (code := worker.poll()) is not None]

    def _start(self, role: str, *options: str) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-m", "dask", role, *options, *_ON_LOOPBACK]
        with (self.folder / f"{role}.log").open("ab") as log:
            return subprocess.Popen(
                command, cwd=self.folder, env=self._environment, stdout=log, stderr=log
            )
