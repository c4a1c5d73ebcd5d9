"""Sending each target the alerts that it has not had yet."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from orchestration.alerts.rules import rules_of
from orchestration.alerts.sending.messages import compose
from orchestration.alerts.sending.targets import Target
from orchestration.settings import Settings
from warehouse.home import Home
from warehouse.store.alerts import Alert, AlertStore, alert_lock, readable_alert_stores
from warehouse.store.sites import utc_now

Waiting = tuple[AlertStore, Alert, list[Target]]


@dataclass
class Delivery:
    """`delivered` counts the alerts that have now reached all their targets."""

    delivered: int = 0
    problems: list[str] = field(default_factory=list)


def deliver_alerts(home: Home, settings: Settings) -> Delivery:
    """A send is recorded after it succeeds, so a kill can repeat a message but never lose one."""
    delivery = Delivery()
    with alert_lock(home):
        waiting = list(waiting_alerts(home, settings))
        delivery.delivered += _settle(waiting)  # the one target that lacked them may have gone
        outboxes: dict[Target, list[Waiting]] = defaultdict(list)
        for store, alert, targets in waiting:
            for target in targets:
                if target.key not in alert.sent_to:
                    outboxes[target].append((store, alert, targets))
        for target, outbox in outboxes.items():
            message = compose(home, [(store.site, alert) for store, alert, _ in outbox])
            if cause := target.send(*message):
                count = "1 alert" if len(outbox) == 1 else f"{len(outbox):,} alerts"
                delivery.problems.append(
                    f"Could not send {count} to {target}: {cause}. The next run tries again."
                )
            else:
                delivery.delivered += _settle(outbox, target)
    return delivery


def waiting_alerts(home: Home, settings: Settings) -> Iterator[Waiting]:
    """By the settings as they are now, so that a mended URL gets what the wrong one missed."""
    for store in readable_alert_stores(home):
        routes = list(_routes(settings, store.site))
        for alert in store.log.alerts if routes else []:
            if alert.delivered_at is None:
                # A failure or a redesign concerns everyone who watches the site.
                targets = [
                    target
                    for target, rules in routes
                    if not rules or not alert.rules or not rules.isdisjoint(alert.rules)
                ]
                if targets:
                    yield store, alert, list(dict.fromkeys(targets))


def _routes(settings: Settings, site: str) -> Iterator[tuple[Target, set[str]]]:
    """Each target of the site, with the rules of its watch if it belongs to one."""
    lists: list[tuple[str, list[str], set[str]]] = [("notify", settings.notify, set())]
    if own := settings.sites.get(site):
        lists.append((f"sites.{site}.notify", own.notify, set()))
        for number, watch in enumerate(own.watches, start=1):
            keys = {rule.key for rule in rules_of(watch)}
            lists.append((f"sites.{site}.watches.{number}.notify", watch.notify, keys))
    for setting, urls, rules in lists:
        for number, url in enumerate(urls, start=1):
            yield Target(url, f"{setting}.{number}"), rules


def _settle(waiting: list[Waiting], reached: Target | None = None) -> int:
    """Records that the alerts reached a target, and counts those that now lack none."""
    now, delivered, changed = utc_now(), 0, set()
    for store, alert, targets in waiting:
        if reached:
            alert.sent_to[reached.key] = now
            changed.add(store)
        if all(target.key in alert.sent_to for target in targets):
            alert.delivered_at = max(alert.sent_to.values())
            delivered += 1
            changed.add(store)
    for store in changed:
        store.save()
    return delivered
