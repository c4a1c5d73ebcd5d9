"""Runs in this process: those of the command line, and those that another run starts."""

from typing import Any

import dagster as dg

from orchestration.defs.run_log import CAUSE, failed
from orchestration.messages.failures import INTERRUPTIONS
from orchestration.messages.progress import Progress
from warehouse.full_disk import lack_of_room
from warehouse.home import Home


def run_inside(
    context: dg.OpExecutionContext,
    job: str,
    home: Home,
    progress: Progress,
    site: str | None = None,
) -> None:
    """It is a run of its own, with definitions as the settings now are. This one fails with it."""
    from orchestration.defs import build_definitions  # which holds the steps that call this

    definitions = build_definitions(home, progress, is_bare=True)
    result = definitions.resolve_job_def(job).execute_in_process(
        run_config={"loggers": console_at("CRITICAL")},
        instance=context.instance,
        partition_key=site,
        raise_on_error=False,
    )
    context.log.info(f"The job {job} ran as {result.run_id[:8]}, which is listed under Runs.")
    if not result.success:
        sentence, cause = failure_of(result)
        raise failed(context.log, sentence, cause)


def console_at(level: str) -> dict[str, Any]:
    return {"console": {"config": {"log_level": level}}}


def failure_of(result: dg.ExecuteInProcessResult) -> tuple[str, str]:
    """The run's first error as it was told, and its cause. An interruption is raised again."""
    found = (event.event_specific_data for event in result.all_events)
    failures: list[Any] = [data for data in found if getattr(data, "error", None)]
    if not failures or any(failure.error.cls_name in INTERRUPTIONS for failure in failures):
        raise KeyboardInterrupt
    told = getattr(failures[0], "user_failure_data", None)
    if told and CAUSE in told.metadata:
        return told.description, told.metadata[CAUSE].value
    error = failures[0].error
    while error.cause and error.cls_name.startswith("Dagster"):
        error = error.cause
    cause = " ".join(error.message.partition(": ")[2].split())
    cause = str(lack_of_room(cause) or cause)
    return cause, cause
