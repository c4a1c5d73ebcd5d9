"""Dask tasks: a site's step, and the batches of pages that a step hands out.

Work and results travel as bytes: the scheduler never opens them, no log can show them, and a
worker opens them only once it is known to run the same Winnow.
"""

from __future__ import annotations

import pickle
import time
import traceback
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import cloudpickle
import distributed

from extractors.workers.processes import tune_process
from orchestration.dask.lease import Lease
from orchestration.dask.relay import RelayedProgress
from orchestration.harvest.turns import Turns
from orchestration.messages.failures import (
    DaskError,
    WorkerFailure,
    describe_failure,
    is_outside_fault,
)

LEASE_CHECK_SECONDS = 0.2


@dataclass(frozen=True)
class _Failure:
    """An exception as text, since some cannot be pickled."""

    message: str
    trace: str
    is_outside_fault: bool


def submit_step(
    client: distributed.Client, name: str, lease: Lease, site: str, step: Callable[..., object]
) -> Any:
    """Has a worker call `step` with the site's store, a `Progress` and `Turns`."""
    return _submit(client, name, lease, partial(_run_step, lease, site, step))


def has_ended(future: Any, seconds: float) -> bool:
    """Waits that long at most."""
    try:
        future.exception(seconds)
    except TimeoutError:
        return False
    except distributed.CancelledError:
        pass
    return True


def outcome_of(future: Any) -> Any:
    """What the task returned, or raises its failure. Dask has run it again if its worker died."""
    try:
        outcome = pickle.loads(future.result())
    except distributed.KilledWorker as error:
        raise DaskError(
            "one worker after another died on this site: see their logs, and check their memory"
        ) from error
    except distributed.CancelledError as error:
        raise DaskError("the connection to the scheduler was lost") from error
    if isinstance(outcome, _Failure):
        failure = (DaskError if outcome.is_outside_fault else WorkerFailure)(outcome.message)
        failure.add_note(outcome.trace)
        raise failure
    return outcome


def _submit(client: distributed.Client, name: str, lease: Lease, work: Callable[[], object]) -> Any:
    key = f"winnow_{name}-{uuid.uuid4().hex}"
    return client.submit(_attempt, lease, cloudpickle.dumps(work), key=key)


def _attempt(lease: Lease, work: bytes) -> bytes:
    try:
        if problem := lease.problem():
            raise DaskError(f"the worker {distributed.get_worker().address} {problem}")
        tune_process()
        return bytes(cloudpickle.dumps(pickle.loads(work)()))
    except BaseException as error:
        trace = traceback.format_exc()
        return pickle.dumps(_Failure(describe_failure(error), trace, is_outside_fault(error)))


def _run_step(lease: Lease, site: str, step: Callable[..., object]) -> object:
    # The scheduler imports this module too, and needs neither lxml nor polars.
    from extractors.workers.parallel import submit_batch
    from warehouse.store.sites import SiteStore

    turns = _WorkerTurns(lease)
    # Only a worker that was given up for dead, and is not, makes this wait.
    with SiteStore(lease.home, site).writing_as_worker(turns.free_slot) as store:
        turns.raise_if_stopping()
        before = submit_batch.set(turns.submit_batch)
        try:
            with lease.progress_file.open("ab") as file:
                return step(store, RelayedProgress(file), turns)
        finally:
            submit_batch.reset(before)


class _WorkerTurns(Turns):
    """A step gives up its worker's slot before it waits, so steps can never block their batches."""

    def __init__(self, lease: Lease) -> None:
        super().__init__()
        self._lease = lease
        self._has_slot = True
        self._next_check = 0.0

    @contextmanager
    def stepping_aside(self) -> Iterator[None]:
        self.free_slot()
        yield

    def raise_if_stopping(self) -> None:
        if time.monotonic() >= self._next_check:
            if not self._lease.is_held():
                raise KeyboardInterrupt
            self._next_check = time.monotonic() + LEASE_CHECK_SECONDS

    def free_slot(self) -> None:
        if self._has_slot:
            self._has_slot = False
            distributed.secede()

    def submit_batch(self, function: Callable[..., object], *arguments: object) -> _Batch:
        self.free_slot()
        work = partial(function, *arguments)
        return _Batch(_submit(distributed.get_client(), "batch", self._lease, work), self)


@dataclass(frozen=True)
class _Batch:
    future: Any
    turns: Turns

    def result(self) -> Any:
        while not has_ended(self.future, LEASE_CHECK_SECONDS):
            self.turns.raise_if_stopping()
        return outcome_of(self.future)
