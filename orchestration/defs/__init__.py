"""The Dagster definitions of one home."""

import dagster as dg

from orchestration.defs.add_site_job import add_site_job
from orchestration.defs.assets.alerts import ALERT_ASSETS
from orchestration.defs.assets.comparison import trials
from orchestration.defs.assets.health_checks import HEALTH_CHECKS
from orchestration.defs.assets.matching import offers
from orchestration.defs.assets.site import SITE_ASSETS
from orchestration.defs.assets.tables.dbt import build_dbt_assets
from orchestration.defs.assets.tables.site_tables import site_table_specs
from orchestration.defs.automation.schedules import site_schedules
from orchestration.defs.automation.sensors import SENSORS
from orchestration.defs.jobs import compare_job, harvest_job, publish_job, store_site_job
from orchestration.defs.probe_job import probe_job
from orchestration.defs.resources import resources_of
from orchestration.defs.shape import known_sites, listed_sites
from orchestration.harvest.turns import Turns
from orchestration.messages.progress import Progress
from warehouse.home import Home


def build_definitions(
    home: Home, progress: Progress | None = None, turns: Turns | None = None, is_bare: bool = False
) -> dg.Definitions:
    """Bare ones lack what only the UI needs: descriptions, the sites' tables and schedules."""
    tables = [] if is_bare else site_table_specs(known_sites(home))
    rest = dg.Definitions(
        assets=[trials, offers, *ALERT_ASSETS, build_dbt_assets(home, is_bare=is_bare), *tables],
        jobs=[add_site_job, harvest_job, publish_job, compare_job, probe_job],
        schedules=[] if is_bare else list(site_schedules(listed_sites(home))),
        sensors=SENSORS,
    )
    return dg.Definitions.merge(site_definitions(home, progress, turns), rest)


def site_definitions(
    home: Home, progress: Progress | None = None, turns: Turns | None = None
) -> dg.Definitions:
    """The part that needs no dbt, so that sites can be stored while its project is parsed."""
    return dg.Definitions(
        assets=SITE_ASSETS,
        asset_checks=HEALTH_CHECKS,
        jobs=[store_site_job],
        resources=resources_of(home, progress, turns),
        # As in the jobs, for assets that are chosen in the UI.
        executor=dg.in_process_executor,
    )
