"""Running a job in a child process, in which something goes wrong at a chosen moment.

A moment is the n-th step of a stage. A step is a change to a file in the home, which an audit hook
sees just before it happens, or one of Dagster's SQL statements. So nothing depends on timing.
"""

import gc
import json
import multiprocessing
import os
import resource
import socket
import sys
import threading
import time
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

import psutil
from sqlalchemy import Engine, event

from orchestration.cli import main

PATIENCE = 180
# By the innermost of these functions that is running.
STAGES = {
    "create": "format",
    "remember_source": "settings",
    "open_instance": "instance",
    "read_pages": "pages",
    "make_gold": "gold",
    "find_templates": "templates",
    "learn_wrapper": "wrapper",
    "extract_objects": "extraction",
    "find_doubts": "doubts",
    "make_current": "accepting",
    "raise_alerts": "alerts",
    "deliver_alerts": "delivery",
    "publish": "copying",
    "run_dbt": "dbt",
    "install": "switch",
    "compact_and_trim_logs": "compaction",
    "delete_unused_files": "sweep",
    "prune_runs": "run pruning",
}
_CHANGES = ("os.rename", "os.remove", "os.rmdir", "shutil.rmtree")
# A line from the child that starts with one of these gives its steps so far.
_WAITING, _ENDED = "\0", "\1"
_GO_ON, _STOP_WRITING = b"+", b"-"

# Children are forked from a server that has imported all this, and has run none of it.
_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(
    [
        *("pytest", "apprise", "upath", "fsspec", "dotenv", "alembic.ddl.sqlite"),
        *("dbt.cli.main", "dbt.task.build", "dbt.adapters.duckdb"),
        *("dagster._core.storage.runs.sqlite", "dagster._core.storage.event_log.sqlite"),
        *("dagster._core.storage.schedules.sqlite", "dagster._core.execution.execute_in_process"),
        *(
            "orchestration.runner.runs",
            "orchestration.cli.summary",
            "orchestration.cli.progress_bars",
        ),
        *(
            "extractors.sources.crawl.crawler",
            "tests.faults.shop",
            "tests.orchestration.stage_runs",
        ),
    ]
)


class Moment(NamedTuple):
    """If the stage has fewer steps than that, the moment is the first one after it."""

    stage: str
    step: int = 0


class Child:
    """It stops at `moment` and waits to be killed or resumed. `job` is a function of the home."""

    def __init__(self, home, job, moment=None):
        self._socket, theirs = socket.socketpair()
        self._socket.settimeout(PATIENCE)
        self._lines = self._socket.makefile(encoding="utf-8", errors="replace")
        self.process = _PROCESSES.Process(target=_run, args=(home, job, moment, theirs))
        with theirs:
            self.process.start()
        self.moment, self.said, self.steps = moment, "", Counter()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.join()
        self._lines.close()
        self._socket.close()

    def reach_moment(self):
        assert self._read_until(lambda line: line.startswith(_WAITING)), (
            f"{self.moment}: {self.said}"
        )

    def wait_to_hear(self, words):
        assert self._read_until(lambda line: words in line), self.said

    def resume(self, can_write=True):
        self._socket.sendall(_GO_ON if can_write else _STOP_WRITING)

    def kill(self):
        """Gives the processes that it had started."""
        started = psutil.Process(self.process.pid).children(recursive=True)
        self.process.kill()
        self.process.join()
        return started

    def finish(self):
        """Gives its exit code."""
        self._read_until(lambda line: False)
        self.process.join(PATIENCE)
        return self.process.exitcode

    def _read_until(self, is_awaited):
        for line in self._lines:
            if line.startswith((_WAITING, _ENDED)):
                self.steps = Counter(json.loads(line[1:]))
            else:
                self.said += line
            if is_awaited(line):
                return True
        return False


class Command:
    """The job of running `winnow` with these arguments."""

    def __init__(self, *arguments):
        self.arguments = list(map(str, arguments))

    def __call__(self, home):
        main([*self.arguments, "--home", str(home.root)])


def run_whole(home, job):
    """Gives the child, after it has succeeded."""
    with Child(home, job) as child:
        assert child.finish() == 0, child.said
    return child


def survivors(processes):
    """Those that do not end within 30 s. They are then killed."""
    deadline = time.monotonic() + 30
    while (orphans := list(filter(_is_running, processes))) and time.monotonic() < deadline:
        time.sleep(0.1)
    for process in orphans:
        process.kill()
    return orphans


def _is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE


def _run(home, job, moment, parent):
    gc.freeze()  # or a collection would copy all the memory that it shares with the server
    for stream in (1, 2):
        os.dup2(parent.fileno(), stream)
    sys.stdout = sys.stderr = os.fdopen(2, "w", buffering=1, encoding="utf-8")
    steps = _Steps(home, moment, parent)
    sys.addaudithook(steps.on_audit_event)
    event.listen(Engine, "before_cursor_execute", steps.on_statement)
    try:
        job(home)
    finally:
        steps.take(None)
        steps.tell(_ENDED)


class _Steps:
    def __init__(self, home, moment, parent):
        self._root, self._moment, self._parent = f"{home.root}{os.sep}", moment, parent
        self.counts = Counter()

    def on_audit_event(self, name, arguments):
        if name in _CHANGES or (name == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)):
            with suppress(TypeError):  # a file descriptor
                path = os.fsdecode(arguments[0])
                if path.startswith(self._root) and not path.endswith(".lock"):
                    self.take(_running_stage())

    def on_statement(self, _connection, _cursor, statement, *_):
        if not statement.lstrip().upper().startswith(("SELECT", "PRAGMA")):
            self.take(_running_stage() or "dagster")

    def tell(self, state):
        self._parent.sendall(f"{state}{json.dumps(self.counts)}\n".encode())

    def take(self, stage):
        if moment := self._moment:
            taken = self.counts[moment.stage]
            # Dagster's steps lie between all others, so they end only with the job.
            has_ended = taken and (moment.stage != "dagster" or stage is None)
            if taken == moment.step if stage == moment.stage else has_ended:
                self._moment = None
                self.tell(_WAITING)
                if self._parent.recv(1) == _STOP_WRITING:
                    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
        self.counts[stage or "other"] += 1


def _running_stage():
    # dbt's models run in a thread of their own.
    frame = sys._current_frames()[threading.main_thread().ident]
    while frame:
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if package in ("orchestration", "warehouse") and frame.f_code.co_name in STAGES:
            return STAGES[frame.f_code.co_name]
        frame = frame.f_back
    return None
