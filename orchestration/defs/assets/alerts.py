"""Alerts are raised before dbt builds their table, and delivered once that is published."""

from collections.abc import Iterator

import dagster as dg

from orchestration.alerts.raising import Raised, raise_alerts
from orchestration.alerts.sending.delivery import Delivery, deliver_alerts
from orchestration.dbt_process import with_dbt
from orchestration.defs.assets.matching import offers
from orchestration.defs.assets.problems import reported
from orchestration.defs.assets.site import SNAPSHOTS
from orchestration.messages.failures import SettingsError, describe_failure
from orchestration.messages.progress import Progress
from orchestration.settings import load_settings
from warehouse.errors import WarehouseError
from warehouse.home import Home
from warehouse.publish.publishing import Selection, publish_or_raise

GROUP = "alerting"
MOST_NOTED = 10

Results = Iterator[dg.MaterializeResult[None] | dg.AssetCheckResult]


@dg.asset(
    key_prefix=GROUP,
    group_name=GROUP,
    kinds={"python"},
    deps=[SNAPSHOTS, offers],
    check_specs=[dg.AssetCheckSpec("every_site_was_checked", asset=[GROUP, "raised"])],
)
def raised(home: dg.ResourceParam[Home], progress: dg.ResourceParam[Progress]) -> Results:
    """One row is a watch that fired, a redesign or a failed harvest."""
    try:
        found = raise_alerts(home, load_settings(home))
    except SettingsError as error:
        found = Raised(problems=[f"No alerts raised: {error}"])
    for site, alert in found.alerts[:MOST_NOTED]:
        if alert.rules:  # the harvest has told of its own troubles
            progress.note(f"{site}: alert: {alert.message}")
    if (rest := len(found.alerts) - MOST_NOTED) > 0:
        progress.note(f"And {rest:,} more in the table alerts.")
    yield dg.MaterializeResult(metadata={"raised": len(found.alerts)})
    yield reported(found.problems, progress)


@dg.asset(
    key_prefix=GROUP,
    group_name=GROUP,
    kinds={"python"},
    deps=["alerts"],
    check_specs=[dg.AssetCheckSpec("every_target_was_reached", asset=[GROUP, "delivered"])],
)
def delivered(
    context: dg.AssetExecutionContext,
    home: dg.ResourceParam[Home],
    progress: dg.ResourceParam[Progress],
) -> Results:
    """Sends each notify URL the alerts that it has not had yet, in one message."""
    delivery = Delivery()
    try:
        delivery = deliver_alerts(home, load_settings(home))
        if delivery.delivered:
            progress.note(f"Alerts delivered: {delivery.delivered:,}")
            # To show `delivered_at`. A run of chosen assets must not build all the others.
            only_alerts = Selection(frozenset({"alerts"}))
            with_dbt(publish_or_raise, home, only_alerts if context.run.asset_selection else None)
    except (SettingsError, WarehouseError, OSError) as error:
        delivery.problems.append(f"While delivering alerts: {describe_failure(error)}")
    yield dg.MaterializeResult(metadata={"delivered": delivery.delivered})
    yield reported(delivery.problems, progress)


ALERT_ASSETS = [raised, delivered]
