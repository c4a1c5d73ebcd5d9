"""Running one function over many pages, in worker processes when that pays."""

from __future__ import annotations

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Generic, Protocol, TypeVar

from extractors.document import Document, parse
from extractors.errors import InputError
from extractors.page import Fetch, PageSet
from extractors.workers.processes import core_count, prepare_worker

T = TypeVar("T")
Progress = Callable[[int], None]

BATCH_PAGES = 64
# Sending a batch has a cost of its own, so those of quick pages grow until they take this long.
BATCH_SECONDS = 0.4
MAX_BATCH_PAGES = 256
# Starting workers takes about as long as reading this many pages.
MIN_PARALLEL_PAGES = 120


class Pending(Protocol):
    def result(self) -> Any: ...


# Like an executor's `submit`. Where it is set, batches go to it and no processes are started.
submit_batch: ContextVar[Callable[..., Pending] | None] = ContextVar("submit_batch", default=None)


@dataclass(slots=True)
class Outcome(Generic[T]):
    """A page's result, or why there is none."""

    url: str
    result: T | None
    failure: str | None = None


@dataclass(frozen=True)
class PageRunner:
    pages: PageSet
    workers: int | None = None
    progress: Progress | None = None

    def map(self, work: Callable[[Document], T], urls: Sequence[str]) -> Iterator[Outcome[T]]:
        """In the order of the sorted URLs, whatever the number of workers."""
        ordered = sorted(urls)
        workers = self.workers or core_count()
        is_parallel = workers > 1 and len(self.pages.urls) >= MIN_PARALLEL_PAGES
        results = (
            self._in_workers(work, ordered, workers)
            if is_parallel
            else (
                _run_batch(self.pages, work, ordered[at : at + BATCH_PAGES])
                for at in range(0, len(ordered), BATCH_PAGES)
            )
        )
        for outcomes in results:
            yield from outcomes
            if self.progress:
                self.progress(len(outcomes))

    def _in_workers(
        self, work: Callable[[Document], T], urls: list[str], workers: int
    ) -> Iterator[list[Outcome[T]]]:
        submit = submit_batch.get() or _local_workers(workers)
        # Only a few batches are ahead of the reader, so memory does not grow with the site.
        pending: deque[Pending] = deque()
        for batch in _batches(urls, workers):
            pending.append(submit(_run_batch, self.pages, work, batch))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _batches(urls: list[str], workers: int) -> Iterator[list[str]]:
    """Each is asked for when an earlier one is done, which tells how quick the pages are."""
    largest = min(MAX_BATCH_PAGES, len(urls) // (6 * workers) + 1)
    size, sent, start = min(BATCH_PAGES, largest), 0, time.monotonic()
    while batch := urls[sent : sent + size]:
        yield batch
        sent += len(batch)
        done = sent - 2 * workers * size
        quick = int(BATCH_SECONDS * done / workers / max(time.monotonic() - start, 1e-3))
        # The last ones are small again, so that the workers end together.
        size = min(max(BATCH_PAGES, min(quick, (len(urls) - sent) // (2 * workers))), largest)


def starting_workers(fetches: Iterable[Fetch], workers: int | None) -> Iterator[Fetch]:
    """Passes the fetches on. Once they are many, the workers load their code meanwhile."""
    workers = workers or core_count()
    for count, fetch in enumerate(fetches, 1):
        if count == MIN_PARALLEL_PAGES and workers > 1:
            for _ in range(workers):
                _local_workers(workers)(load_code)
        yield fetch


def load_code() -> None:
    for module in ("extractors.pipeline", "extractors.clustering.paths"):
        import_module(module)


def _local_workers(workers: int) -> Callable[..., Pending]:
    from loky import get_reusable_executor

    submit: Callable[..., Pending] = get_reusable_executor(
        workers, timeout=20, initializer=prepare_worker, initargs=(os.getpid(),)
    ).submit
    return submit


def _run_batch(pages: PageSet, work: Callable[[Document], T], urls: list[str]) -> list[Outcome[T]]:
    outcomes: list[Outcome[T]] = []
    for page in pages.read(urls):
        try:
            outcomes.append(Outcome(page.url, work(parse(page))))
        except InputError as error:
            outcomes.append(Outcome(page.url, None, str(error)))
        except Exception as error:  # one bad page never stops the rest
            outcomes.append(Outcome(page.url, None, f"{type(error).__name__}: {error}"))
    return sorted(outcomes, key=lambda outcome: outcome.url)
