"""The job `probe`. It is no asset, since it makes no data."""

from contextlib import closing

import dagster as dg

from orchestration.dask.connection import DaskCluster
from orchestration.dask.steps import probe_on
from orchestration.defs.partitions import site_partitions
from orchestration.defs.run_log import failing_plainly
from orchestration.harvest.probing import probe_site
from orchestration.settings import load_settings
from warehouse.home import Home
from warehouse.store.probes import Probe
from warehouse.store.sites import SiteStore


@dg.op
def check_fit(context: dg.OpExecutionContext, home: dg.ResourceParam[Home]) -> None:
    with failing_plainly(context.log, f"The probe of {context.partition_key}"):
        probe = _probe(home, context.partition_key)
    context.log.info("%s: %s", probe.verdict, probe.reason)
    context.add_output_metadata({"verdict": probe.verdict, "reason": probe.reason})


def _probe(home: Home, name: str) -> Probe:
    settings = load_settings(home)
    site = settings.of_site(name)
    with SiteStore(home, name).writing() as store:
        if not settings.scheduler:
            return probe_site(store, site)
        with closing(DaskCluster(home, settings.scheduler)) as cluster:
            return probe_on(cluster, store)


@dg.job(name="probe", partitions_def=site_partitions)
def probe_job() -> None:
    """Fetches a few known object pages of one site, and tests whether its wrapper still fits."""
    check_fit()
