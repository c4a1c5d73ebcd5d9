"""What a run tells its reader: how far it is, and why it failed."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg

from extractors.errors import InputError
from orchestration.harvest.outages import Outage
from orchestration.harvest.relearning import HeldBack
from orchestration.harvest.stages import HarvestFailed
from orchestration.messages.failures import (
    SettingsError,
    WorkerFailure,
    describe_failure,
    is_interruption,
    is_outside_fault,
)
from orchestration.messages.plain_text import plain
from orchestration.messages.progress import Advance, Progress, describe_count
from warehouse.errors import WarehouseError

FIRST_LINE_SECONDS = 5
LINE_SECONDS = 30
# In a failure's metadata: its cause alone, for the command line, which has other remedies.
CAUSE = "cause"

_ADVICE: dict[type[Exception], str] = {
    HeldBack: "in the launchpad, that is accept: true",
    Outage: "its tables are as they were, so try later, or give it a longer delay in winnow.toml",
    InputError: "check the site's source and settings in winnow.toml, then launch it again",
    SettingsError: "once that is mended, launch it again",
    WarehouseError: "the published tables are as they were, so mend that and launch it again",
    WorkerFailure: "check the site's settings and the worker's log, then launch it again",
}
_MEND_THE_MACHINE = "nothing stored is lost, so mend that and launch it again"
_REPORT_IT = "this is a fault in Winnow, so please report it with the traceback below"


class LoggedProgress(Progress):
    """Passes everything on to `shown`, and writes a line now and then."""

    def __init__(self, shown: Progress, log: logging.Logger) -> None:
        self._shown, self._log = shown, log

    @contextmanager
    def task(self, description: str, total: int | None = None) -> Iterator[Advance]:
        done, due = 0, time.monotonic() + FIRST_LINE_SECONDS
        with self._shown.task(description, total) as show:

            def advance(pages: int, waiting: int | None = None) -> None:
                nonlocal done, due
                show(pages, waiting)
                done += pages
                if time.monotonic() >= due:
                    due = time.monotonic() + LINE_SECONDS
                    count = describe_count(done, total, waiting)
                    self._log.info(plain(f"{description}, pages: {count}"))

            yield advance

    def note(self, message: str) -> None:
        self._shown.note(message)
        self._log.info(plain(message))


@contextmanager
def failing_plainly(log: logging.Logger, work: str) -> Iterator[None]:
    """Makes any error one sentence, which is logged before Dagster's own account of it."""
    try:
        yield
    except Exception as error:
        if is_interruption(error):
            raise
        root = error.__cause__ if isinstance(error, HarvestFailed) and error.__cause__ else error
        cause, advice = describe_failure(root), _advice(root)
        failure = failed(log, f"{work} failed: {cause.removesuffix('.')}; {advice}.", cause)
        raise failure from (root if advice == _REPORT_IT else None)


def failed(log: logging.Logger, sentence: str, cause: str) -> dg.Failure:
    log.error(plain(sentence))
    return dg.Failure(plain(sentence), {CAUSE: cause})


def _advice(error: BaseException) -> str:
    if is_outside_fault(error):
        return _MEND_THE_MACHINE
    return next((text for kind, text in _ADVICE.items() if isinstance(error, kind)), _REPORT_IT)
