"""The second process. It ends with its input, so it never outlives its command."""

import atexit
import gc
import os
import pickle
import signal
import sys
import threading
import time
from contextlib import suppress
from queue import SimpleQueue
from typing import BinaryIO

from extractors.workers.processes import tune_process
from warehouse.home import Home
from warehouse.publish.dbt_runner import preload_manifest

STOPPING_SECONDS = 5


def main() -> None:
    tune_process()
    import warehouse.publish.publishing  # noqa: F401  # now, before two threads import at once

    dbt_work: SimpleQueue[bytes] = SimpleQueue()
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a model may print
    signal.signal(signal.SIGINT, signal.default_int_handler)
    atexit.register(gc.freeze)  # or the exit would spend a second on dbt's objects
    threading.Thread(target=_listen, args=[dbt_work, answers], daemon=True).start()
    preload_manifest(Home.at(sys.argv[1]))
    while work := dbt_work.get():
        _answer(work, answers)


def _listen(dbt_work: SimpleQueue[bytes], answers: BinaryIO) -> None:
    """Work that needs no dbt is done here, so it does not wait for that to load."""
    with suppress(Exception), os.fdopen(os.dup(0), "rb") as requests:
        while True:
            work, needs_dbt = pickle.load(requests)
            if needs_dbt:
                dbt_work.put(work)
            else:
                _answer(work, answers)
    os.kill(os.getpid(), signal.SIGINT)  # so that a build under way is cleared up
    dbt_work.put(b"")
    time.sleep(STOPPING_SECONDS)
    os._exit(1)


def _answer(work: bytes, answers: BinaryIO) -> None:
    answers.write(pickle.dumps(pickle.loads(work)()))
    answers.flush()


if __name__ == "__main__":
    main()
