"""Raising the alerts of the harvests that ended since the last check."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from orchestration.alerts.offers import LONGEST_TITLE, OfferFiles, Offers
from orchestration.alerts.rules import Crossing, Rule, rules_of
from orchestration.alerts.troubles import trouble_of
from orchestration.alerts.undercuts import Rivals, raise_undercuts
from orchestration.messages.failures import describe_failure
from orchestration.settings import Settings
from warehouse.home import Home
from warehouse.store.alerts import Alert, AlertStore, RuleMemory, alert_lock
from warehouse.store.history.corrected import Corrected, read_corrected
from warehouse.store.pointer import Harvest
from warehouse.store.sites import SiteStore, utc_now

MAX_NAMED_VARIANTS = 10


@dataclass
class Raised:
    """`problems` say why a site could not be checked. The next run tries it again."""

    alerts: list[tuple[str, Alert]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def raise_alerts(home: Home, settings: Settings, now: datetime | None = None) -> Raised:
    raised, rivals, now = Raised(), Rivals(home), now or utc_now()
    with alert_lock(home):
        for site, site_settings in settings.sites.items():
            try:
                store = SiteStore(home, site)
                rules = {r.key: r for watch in site_settings.watches for r in rules_of(watch)}
                undercuts = {key: rule for key, rule in rules.items() if rule.kind == "undercut"}
                own = {key: rule for key, rule in rules.items() if key not in undercuts}
                kept = AlertStore(store)
                raised.alerts += [(site, alert) for alert in _check_site(store, kept, own, now)]
                raised.alerts += [
                    (site, alert) for alert in raise_undercuts(rivals, store, kept, undercuts, now)
                ]
            except Exception as error:  # one site never stops the rest, nor the publish
                raised.problems.append(f"{site}: no alerts raised: {describe_failure(error)}")
    return raised


def _check_site(
    store: SiteStore, kept: AlertStore, rules: dict[str, Rule], now: datetime
) -> list[Alert]:
    last = store.pointer.finished_harvests
    log, known = kept.log, len(kept.log.alerts)
    if log.harvest_id >= last:
        return []
    harvests = [store.harvest(number + 1) for number in range(log.harvest_id, last)]
    for harvest in harvests:
        if trouble := trouble_of(harvest, store.pointer.changes, log, now):
            kind, message = trouble
            log.alerts.append(
                Alert(kind=kind, message=message, harvest_id=harvest.harvest_id, raised_at=now)
            )
    earlier = OfferFiles(log.objects, log.variants)
    states = list(_new_states(store, earlier, harvests))
    memories = None
    if states or log.rules != sorted(rules):
        memories = _memories(store, rules, kept.memories(), earlier)
        for span, files in (states or [(harvests, earlier)]) if rules else []:
            watched = {rule.columns for rule in rules.values()}
            corrected = {columns: read_corrected(store, span, *columns) for columns in watched}
            offers, harvest_id = Offers.read(store, files), span[-1].harvest_id
            log.alerts += _crossings(rules, memories, offers, corrected, harvest_id, now)
    log.harvest_id, log.rules = last, sorted(rules)
    log.objects, log.variants = OfferFiles.of(store.pointer.current.files)
    kept.save(memories)
    return log.alerts[known:]


def _new_states(
    store: SiteStore, previous: OfferFiles, harvests: list[Harvest]
) -> Iterator[tuple[list[Harvest], OfferFiles]]:
    """Each change of the offers whose files are still there, with the harvests that led to it."""
    span = []
    for harvest in harvests:
        span.append(harvest)
        files = OfferFiles.of(harvest.files)
        is_new = files.objects and files != previous
        if harvest.outcome != "failed" and is_new and _exist(store, files):
            yield span, files
            span, previous = [], files


def _exist(store: SiteStore, files: OfferFiles) -> bool:
    return all((store.folder / file).exists() for file in (*files.objects, *files.variants))


def _memories(
    store: SiteStore, rules: dict[str, Rule], known: dict[str, RuleMemory], earlier: OfferFiles
) -> dict[str, RuleMemory]:
    offers = Offers.read(store, earlier if rules.keys() - known.keys() else OfferFiles([], []))
    # Memories that older releases stored have no URL fragment in their keys.
    unclaimed = {key: memory for key, memory in known.items() if key not in rules}
    return {
        key: known.get(key) or unclaimed.pop(key.partition("#")[0], None) or rule.start(offers)
        for key, rule in rules.items()
    }


def _crossings(
    rules: dict[str, Rule],
    memories: dict[str, RuleMemory],
    offers: Offers,
    corrected: dict[tuple[str, ...], Corrected],
    harvest_id: int,
    now: datetime,
) -> list[Alert]:
    """One alert for an object and a kind, however many watches saw it."""
    groups: dict[tuple[str, str | None], list[tuple[str, Crossing]]] = defaultdict(list)
    for key, rule in rules.items():
        for crossing in rule.check(offers, memories[key], corrected[rule.columns]):
            object_id = crossing.offer.object_id if crossing.offer else None
            groups[crossing.kind, object_id].append((key, crossing))
    alerts = []
    for group in groups.values():
        alert = _alert([crossing for _, crossing in group], harvest_id, now)
        alert.rules = list(dict.fromkeys(key for key, _ in group))
        alerts.append(alert)
    return alerts


def _alert(crossings: list[Crossing], harvest_id: int, now: datetime) -> Alert:
    """An object's own price moves with its variants', so if any of them crossed, they are told."""
    variants: dict[str, Crossing] = {}
    for crossing in crossings:
        if crossing.offer and crossing.offer.variant_id:
            variants.setdefault(crossing.offer.variant_id, crossing)
    kind, offer, news = next(iter(variants.values()), crossings[0])
    if offer is None:
        return Alert(kind=kind, message=f"The site is {news}", harvest_id=harvest_id, raised_at=now)
    told = _variant_news(list(variants.values())) if variants else f"is {news}"
    return Alert(
        kind=kind,
        message=f"{(offer.title or 'The object')[:LONGEST_TITLE]} {told}",
        harvest_id=harvest_id,
        raised_at=now,
        url=offer.url,
        object_id=offer.object_id,
        variant_id=offer.variant_id if len(variants) == 1 else None,
        price=offer.price,
        currency=offer.currency,
    )


def _variant_news(crossings: list[Crossing]) -> str:
    """`(S, M) is back in stock at 9 EUR; (L) is back in stock at 11 EUR`."""
    names: dict[str, list[str]] = defaultdict(list)
    for _, offer, news in crossings[:MAX_NAMED_VARIANTS]:
        names[news].append(str(offer and offer.variant_name)[:LONGEST_TITLE])
    parts = [f"({', '.join(variants)}) is {news}" for news, variants in names.items()]
    if (more := len(crossings) - MAX_NAMED_VARIANTS) > 0:
        parts.append(f"and {more:,} more of its variants")
    return "; ".join(parts)
