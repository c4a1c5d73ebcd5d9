"""The ways to run the assets."""

import dagster as dg

from orchestration.defs.site_assets import GROUP

_site = dg.AssetSelection.groups(GROUP)

harvest_job = dg.define_asset_job(
    "harvest", dg.AssetSelection.all(), description="Harvests one site and publishes it."
)
store_site_job = dg.define_asset_job(
    "store_site", _site, description="Harvests one site, to be published later with others."
)
publish_job = dg.define_asset_job(
    "publish",
    dg.AssetSelection.all() - _site,
    description="Builds the warehouse from every site that changed.",
)
