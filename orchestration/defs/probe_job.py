"""The job `probe`. It is no asset, since it makes no data."""

import dagster as dg

from orchestration.defs.partitions import site_partitions
from orchestration.failures import SettingsError
from orchestration.probing import probe_site
from orchestration.settings import load_settings
from warehouse.home import Home
from warehouse.site_store import SiteStore


@dg.op
def check_fit(context: dg.OpExecutionContext, home: dg.ResourceParam[Home]) -> None:
    site = context.partition_key
    settings = load_settings(home).sites.get(site)
    if settings is None:
        raise SettingsError(f"the settings list no site named {site!r}")
    with SiteStore(home, site).writing() as store:
        probe = probe_site(store, settings)
    context.log.info("%s: %s", probe.verdict, probe.reason)
    context.add_output_metadata({"verdict": probe.verdict, "reason": probe.reason})


@dg.job(name="probe", partitions_def=site_partitions)
def probe_job() -> None:
    """Fetches a few known object pages of one site, and tests whether its wrapper still fits."""
    check_fit()
