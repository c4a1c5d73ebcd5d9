"""Running the Dagster jobs in this process, for the command line."""

import uuid
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any, cast

import dagster as dg

from orchestration.dask.connection import DaskCluster
from orchestration.defs import build_definitions, site_definitions
from orchestration.defs.assets.comparison import CompareConfig, trials
from orchestration.defs.assets.site import SNAPSHOTS
from orchestration.defs.assets.tables.dbt import BRIEF_TAG
from orchestration.defs.inner_runs import console_at, failure_of
from orchestration.defs.jobs import compare_job, publish_job, store_site_job
from orchestration.defs.resources import HarvestConfig
from orchestration.harvest.hosts import hosts_of
from orchestration.harvest.turns import Turns
from orchestration.messages.failures import DaskError, SettingsError
from orchestration.messages.progress import Progress
from orchestration.runner.instance import keeping_logs_open
from orchestration.runner.threads import run_in_threads
from orchestration.settings import load_settings
from warehouse.home import Home

SITES_AT_ONCE = 8
# Crawls mostly wait, so a worker takes several. Each costs this process a thread and open files.
SITES_PER_WORKER = 4
MAX_SITES_ON_CLUSTER = 64
_THIS_MACHINE = ""


@dataclass(frozen=True)
class RunOutcome:
    outcome: str
    message: str | None = None

    @property
    def failed(self) -> bool:
        return self.outcome == "failed"


class Runner:
    """Its runs are recorded in `instance`, so they show in the UI."""

    def __init__(
        self, home: Home, instance: dg.DagsterInstance, progress: Progress, verbose: bool = False
    ) -> None:
        self._home = home
        self._turns = Turns()
        self._progress = progress
        self._site_definitions = site_definitions(home, progress, self._turns)
        self._instance = instance
        self._log_level = "DEBUG" if verbose else "CRITICAL"

    def store_sites(
        self,
        sites: Sequence[str],
        config: HarvestConfig,
        on_end: Callable[[str, RunOutcome], None],
    ) -> None:
        """A run for each site, with their crawls side by side. Calls `on_end` as each ends."""
        settings = load_settings(self._home)
        known = {} if config.no_crawl else settings.sites
        hosts = {site: hosts_of(known[site].source) if site in known else set() for site in sites}
        if not settings.scheduler:
            # Sites that are read from disk never wait, so nothing is gained by overlapping them.
            hosts = {site: own or {_THIS_MACHINE} for site, own in hosts.items()}
        at_once = self._cluster_slots(settings.scheduler) if settings.scheduler else SITES_AT_ONCE

        def store(site: str) -> None:
            on_end(site, self._store(site, config))

        run_in_threads(hosts, store, self._turns, at_once)

    def publish(self) -> RunOutcome:
        result = self._run(publish_job.name, {})
        return RunOutcome("complete") if result.success else _failure(result)

    def compare(self, config: CompareConfig) -> tuple[RunOutcome, dict[str, str]]:
        """Runs the experiment and publishes it. Also gives why any site was left out."""
        step = trials.key.to_python_identifier()
        ops = {step: {"config": config.model_dump(exclude_none=True)}}
        result = self._run(compare_job.name, {}, ops=ops)
        if not result.success:
            return _failure(result), {}
        (stored,) = result.asset_materializations_for_node(step)
        return RunOutcome("complete"), cast(dict[str, str], stored.metadata["failures"].value)

    def _cluster_slots(self, scheduler: str) -> int:
        """A cluster that cannot be used stops the command, before it fails site after site."""
        try:
            with closing(DaskCluster(self._home, scheduler)) as cluster:
                slots = SITES_PER_WORKER * cluster.count_workers()
        except DaskError as error:
            raise SettingsError(str(error)) from error
        return min(max(SITES_AT_ONCE, slots), MAX_SITES_ON_CLUSTER)

    def _store(self, site: str, config: HarvestConfig) -> RunOutcome:
        resources = {"harvest": {"config": config.model_dump(exclude_none=True)}}
        result = self._run(store_site_job.name, resources, site)
        if not result.success:
            return _failure(result)
        (snapshot,) = result.asset_materializations_for_node(SNAPSHOTS.to_python_identifier())
        message = snapshot.metadata["message"].value
        return RunOutcome(str(snapshot.metadata["outcome"].value), str(message or "") or None)

    def _run(
        self,
        job: str,
        resources: dict[str, Any],
        site: str | None = None,
        ops: dict[str, Any] | None = None,
    ) -> dg.ExecuteInProcessResult:
        loggers = console_at(self._log_level)
        definitions = self._site_definitions
        if job != store_site_job.name:
            definitions = build_definitions(self._home, self._progress, self._turns, is_bare=True)
        with keeping_logs_open(self._home, run_id := str(uuid.uuid4())):
            return definitions.resolve_job_def(job).execute_in_process(
                run_config={"resources": resources, "loggers": loggers, "ops": ops or {}},
                instance=self._instance,
                partition_key=site,
                run_id=run_id,
                tags={BRIEF_TAG: "true"} if site is None else None,
                raise_on_error=False,
            )


def _failure(result: dg.ExecuteInProcessResult) -> RunOutcome:
    _, cause = failure_of(result)
    return RunOutcome("failed", cause)
