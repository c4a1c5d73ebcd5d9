"""Setting up a process that does page work."""

import gc
import os
import threading
import time

PARENT_CHECK_SECONDS = 0.5


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def tune_process() -> None:
    """For commands and workers, not for a program that imports Winnow."""
    # Samples, Dagster and dbt make millions of lasting objects, which would be revisited often.
    gc.set_threshold(100_000, 20, 100)
    # The matrices are small, and idle BLAS threads spin on the cores that the workers need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def prepare_worker(parent: int) -> None:
    """A worker would otherwise outlive a `kill -9` of the process that it serves."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(PARENT_CHECK_SECONDS)
        os._exit(1)

    tune_process()
    threading.Thread(target=watch, daemon=True).start()
