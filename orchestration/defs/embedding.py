"""A home's assets as part of someone else's Dagster project."""

import re
from collections.abc import Sequence
from types import ModuleType
from typing import Any

import dagster as dg

from extractors.errors import InputError
from orchestration.defs.assets.alerts import ALERT_ASSETS
from orchestration.defs.assets.comparison import trials
from orchestration.defs.assets.matching import offers
from orchestration.defs.assets.site import SITE_ASSETS
from orchestration.defs.assets.tables.dbt import build_dbt_assets
from orchestration.defs.assets.tables.site_tables import site_table_specs
from orchestration.defs.automation.sensors import RUNNING, SECONDS
from orchestration.defs.jobs import define_jobs
from orchestration.defs.partitions import PARTITIONS_NAME, follow_settings
from orchestration.defs.resources import resources_of
from orchestration.defs.shape import known_sites
from warehouse.home import Home


def prefixed_definitions(home: Home, key_prefix: Sequence[str]) -> dg.Definitions:
    """Groups, jobs and partitions are named after the prefix too.

    The sensors that launch or fail runs are left out: they take every run for one of Winnow's.
    So are the health checks, which judge what those sensors do.
    """
    if not key_prefix or not all(re.fullmatch(r"\w+", part, re.ASCII) for part in key_prefix):
        shown = "/".join(key_prefix)
        raise InputError(f"a key prefix is made of letters, digits and _, not {shown!r}")
    prefix = "_".join([*key_prefix, ""])
    partitions = prefix + PARTITIONS_NAME

    def rename(spec: dg.AssetSpec) -> dg.AssetSpec:
        return spec.replace_attributes(
            group_name=f"{prefix}{spec.group_name}",
            partitions_def=spec.partitions_def and dg.DynamicPartitionsDefinition(name=partitions),
        )

    @dg.sensor(
        name=f"{prefix}sites_from_settings",
        minimum_interval_seconds=SECONDS,
        default_status=RUNNING,
    )
    def sites_from_settings(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        """Keeps one partition for each site in Winnow's settings."""
        return follow_settings(context, home, partitions)

    models = build_dbt_assets(home.create(), f"{prefix}warehouse")
    # Dagster gives existing assets a prefix only as it loads them from a module.
    module = ModuleType("winnow_assets")
    vars(module)["assets"] = [*SITE_ASSETS, trials, offers, *ALERT_ASSETS, models]
    loaded: Sequence[Any] = dg.load_assets_from_modules([module], key_prefix=list(key_prefix))
    assets = [one.map_asset_specs(rename) for one in loaded]
    tables = site_table_specs(known_sites(home), key_prefix)
    return dg.Definitions(
        assets=[*assets, *map(rename, tables)],
        jobs=define_jobs(dg.AssetSelection.assets(*assets), prefix=prefix),
        sensors=[sites_from_settings],
        resources=resources_of(home),
    )
