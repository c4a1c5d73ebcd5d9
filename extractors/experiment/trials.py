"""Running extractors on the test pages, with no fit or page done twice."""

from __future__ import annotations

import time
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from extractors.document import Document
from extractors.experiment.attempts import Attempt, attempt, describe
from extractors.experiment.plan import Method
from extractors.experiment.selections import Selection
from extractors.experiment.training import Pairs, Reader, Trainer


@dataclass
class Trial:
    """`found` has the pairs of each chosen test page, or None if the extractor refused it."""

    extraction: Attempt
    found: dict[str, Pairs | None] = field(default_factory=dict)


class _Page(NamedTuple):
    pairs: Pairs | None
    seconds: float
    error: str | None


@dataclass
class _Fit:
    state: Attempt
    read: Reader | None
    pages: dict[str, _Page] = field(default_factory=dict)


class TrialRunner:
    def __init__(self, trainer: Trainer, tests: Mapping[str, Document], timeout: float) -> None:
        self._trainer, self._tests, self._timeout = trainer, tests, timeout
        self._fits: dict[Hashable, _Fit] = {}

    def run(self, method: Method, selection: Selection) -> Trial:
        """Its seconds are what it would take alone, whatever an earlier trial spared it."""
        clustering = selection.clustering
        if not clustering.is_complete:
            return Trial(Attempt(clustering.outcome, f"clustering: {clustering.message}"))
        if not selection.chosen:
            return Trial(Attempt(message="no cluster was chosen"))
        fit = self._fit(method, selection)
        urls = [url for url in self._tests if url in selection.chosen]
        if fit.read:
            with attempt(self._timeout) as reading:
                for url in urls:
                    if url not in fit.pages:
                        fit.pages[url] = _read_page(fit.read, self._tests[url])
            if not reading.is_complete:
                # Remembered, or every selection that shares the fit would wait as long again.
                fit.state = replace(reading, seconds=fit.state.seconds + reading.seconds)
                fit.read = None
        if not fit.read:
            return Trial(fit.state)
        return _trial({url: fit.pages[url] for url in urls}, fit.state.seconds)

    def _fit(self, method: Method, selection: Selection) -> _Fit:
        key, train = self._trainer.prepare(method, selection)
        if key not in self._fits:
            with attempt(self._timeout) as fitting:
                read = train()
            self._fits[key] = _Fit(fitting, read if fitting.is_complete else None)
        return self._fits[key]


def _read_page(read: Reader, document: Document) -> _Page:
    started = time.perf_counter()
    try:
        return _Page(read(document), time.perf_counter() - started, None)
    except Exception as error:  # as in a harvest, one bad page never stops the rest
        return _Page((), time.perf_counter() - started, describe(error))


def _trial(pages: Mapping[str, _Page], fit_seconds: float) -> Trial:
    seconds = fit_seconds + sum(page.seconds for page in pages.values())
    errors = [page.error for page in pages.values() if page.error]
    if errors and len(errors) == len(pages):
        return Trial(Attempt("failed", errors[0], seconds))
    message = f"{len(errors)} of the test pages failed: {errors[0]}" if errors else None
    found = {url: page.pairs for url, page in pages.items()}
    return Trial(Attempt("complete", message, seconds), found)
