"""The checks that cover all sites, so that one bad site keeps them red whatever runs after it."""

from collections.abc import Callable

import dagster as dg

from orchestration.defs.assets.metadata import markdown_text
from orchestration.defs.assets.problems import check_result
from orchestration.defs.assets.site import SNAPSHOTS, extractions, snapshots, wrappers
from orchestration.messages.failures import SettingsError, describe_failure
from orchestration.scheduling.health import (
    Finding,
    consistency_of,
    fit_of,
    freshness_of,
    plausibility_of,
)
from orchestration.scheduling.timetable import Timetable
from orchestration.settings import SiteSettings, load_settings
from warehouse.home import Home
from warehouse.store.sites import SiteStore, utc_now


def check_fit(home: Home) -> dg.AssetCheckResult:
    return _check_sites(home, lambda store, _: fit_of(store))


def check_freshness(home: Home) -> dg.AssetCheckResult:
    return _check_sites(
        home, lambda store, site: freshness_of(store, Timetable.of(site), utc_now())
    )


def check_plausibility(home: Home) -> dg.AssetCheckResult:
    return _check_sites(home, lambda store, _: plausibility_of(store, store.pointer.current))


def check_consistency(home: Home) -> dg.AssetCheckResult:
    return _check_sites(home, lambda store, _: consistency_of(store))


@dg.asset_check(asset=wrappers)
def fits_the_site(home: dg.ResourceParam[Home]) -> dg.AssetCheckResult:
    """Fails while a site is changed and not yet mended, or is blocked and cannot be tested."""
    return check_fit(home)


@dg.asset_check(asset=SNAPSHOTS)
def is_fresh(home: dg.ResourceParam[Home]) -> dg.AssetCheckResult:
    """Fails once two of a site's scheduled times have come with no good harvest."""
    return check_freshness(home)


HEALTH_CHECKS = [fits_the_site, is_fresh]
EVALUATORS = {
    fits_the_site.check_key: check_fit,
    is_fresh.check_key: check_freshness,
    # A harvest reports these two for its site alone, and not at all if it fails before them.
    extractions.check_key: check_plausibility,
    snapshots.check_key: check_consistency,
}


def _check_sites(
    home: Home, judge: Callable[[SiteStore, SiteSettings], Finding]
) -> dg.AssetCheckResult:
    try:
        sites = load_settings(home).sites
    except SettingsError as error:
        return dg.AssetCheckResult(
            passed=False, description=markdown_text(f"Nothing can run: {error}")
        )
    findings = {}
    for site, settings in sites.items():
        try:
            findings[site] = judge(SiteStore(home, site), settings)
        except Exception as error:  # one bad site never hides the rest
            findings[site] = Finding(False, describe_failure(error))
    return check_result(findings)
