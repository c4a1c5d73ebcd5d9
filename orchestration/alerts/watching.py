"""Adding, listing and removing watches. Each change gives the lines that tell the user of it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from extractors.errors import InputError
from orchestration.alerts.offers import Offer, Offers, show_price
from orchestration.alerts.raising import raise_alerts
from orchestration.alerts.rules import Rule, rules_of, usual_currency
from orchestration.alerts.sending.targets import Target, scheme_of
from orchestration.alerts.subjects import Subject
from orchestration.alerts.undercuts import start_watching
from orchestration.messages.failures import SettingsError
from orchestration.settings import Settings
from orchestration.settings.editing.watches import (
    add_targets,
    append_watch,
    delete_watch,
    remove_targets,
)
from orchestration.settings.file import editing_settings
from orchestration.settings.secrets import reveal
from orchestration.settings.watches import WatchSettings, check_notify_urls
from warehouse.home import Home
from warehouse.store.matches import read_matches
from warehouse.store.sites import SiteStore

CONDITIONS = ("below", "drop", "undercut", "back_in_stock")
LIST_COLUMNS = ("site", "url", "alert when", "now", "notify")


@dataclass(frozen=True)
class WatchRequest:
    """`conditions` has those of `CONDITIONS` that were given. No `subject` means every site."""

    subject: Subject | None
    conditions: dict[str, Any]
    notify: Sequence[str]


def add(home: Home, request: WatchRequest) -> list[str]:
    cautions = [caution for url in request.notify for caution in _check_target(url)]
    with editing_settings(home) as (settings, document):
        if request.subject and request.conditions:
            # Harvests from before the watch must not count as its news.
            raise_alerts(home, settings)
            return _add_watch(home, settings, document, request.subject, request) + cautions
        tables = _notifying_tables(settings, document, request.subject)
        if not tables:
            raise SettingsError(
                f"{request.subject} has no watch: "
                "give --below, --drop, --undercut or --back-in-stock."
            )
        for table in tables if request.subject and request.subject.url else tables[:1]:
            add_targets(table, request.notify)
    about = (request.subject.url or request.subject.site) if request.subject else "every site"
    return [f"Alerts about {about} go to {_shown(request.notify)}", *cautions]


def remove(home: Home, request: WatchRequest) -> list[str]:
    subject = request.subject
    with editing_settings(home) as (settings, document):
        if request.notify:
            tables = _notifying_tables(settings, document, subject)
            if not sum(remove_targets(table, request.notify) for table in tables):
                raise SettingsError("That notify URL is not set there: `winnow watch` lists them.")
            return [f"Removed {_shown(request.notify)}"]
        assert subject
        site, removed = document["sites"][subject.site], []
        for index, watch in reversed(_watches_on(settings, subject)):
            held = _conditions(watch)
            chosen = dict(held.items() & request.conditions.items()) if request.conditions else held
            if chosen == held:
                delete_watch(site, index)
            else:
                for name in chosen:
                    del site["watches"][index][name]
            if chosen:
                removed.append(_describe(WatchSettings(currency=watch.currency, **chosen)))
        if not removed:
            raise SettingsError(f"There is no such watch on {subject}: `winnow watch` lists them.")
    return [f"No longer watching {subject} for: {text}" for text in reversed(removed)]


def listing(home: Home, settings: Settings, subject: Subject | None) -> Iterator[tuple[str, ...]]:
    """As `LIST_COLUMNS`."""
    if settings.notify:
        yield "(all)", "(all)", "any alert", "", _shown(settings.notify)
    for name, site in settings.sites.items():
        if subject and subject.site != name:
            continue
        if site.notify:
            yield name, "(all)", "any alert", "", _shown(site.notify)
        watches = [w for w in site.watches if not (subject and subject.url) or subject.is_of(w)]
        offers = Offers.current(SiteStore(home, name)) if watches else Offers([])
        for watch in watches:
            now = _state(offers.covered(watch.url), watch.url)
            yield name, watch.url or "(all)", _describe(watch), now, _shown(watch.notify)


def _add_watch(
    home: Home, settings: Settings, document: Any, subject: Subject, request: WatchRequest
) -> list[str]:
    offers, site = subject.offers(home), document["sites"][subject.site]
    currency = usual_currency(offers) if "below" in request.conditions else None
    given = {"url": subject.url, **request.conditions, "currency": currency}
    entry = {key: value for key, value in given.items() if value}
    watch = WatchSettings(**entry)
    same = [i for i, old in _watches_on(settings, subject) if _describe(old) == _describe(watch)]
    if not same:
        append_watch(site, entry)
    add_targets(site["watches"][same[0] if same else -1], request.notify)
    lines = [f"{'Already watching' if same else 'Watching'} {subject} for: {_describe(watch)}"]
    if same:
        return lines
    lines += _outlook(watch, offers)
    for rule in (rule for rule in rules_of(watch) if rule.kind == "undercut"):
        lines += _undercut_outlook(home, subject.site, rule)
    if not (request.notify or settings.notify or settings.sites[subject.site].notify):
        lines.append("Its alerts go to the table alerts only. To be told, add --notify URL.")
    return lines


def _outlook(watch: WatchSettings, offers: list[Offer]) -> Iterator[str]:
    if not offers:
        yield "No object is known yet: the watch starts with the next harvest."
        return
    if watch.url:
        yield f"Now: {_state(offers, watch.url)}"
    if (watch.below or watch.drop) and not any(offer.price for offer in offers):
        yield "No price was found there, so no price alert can be raised until one is."
    if watch.back_in_stock and not any(offer.availability for offer in offers):
        yield "Nothing there says what is in stock, so no stock alert can be raised until it does."
    cheap = {
        offer.object_id
        for offer in offers
        if offer.price
        and 0 < float(offer.price) < (watch.below or 0)
        and offer.currency in (None, watch.currency)
    }
    if cheap and watch.url:
        yield "That is below the amount already: the next harvest raises one alert."
    elif cheap:
        yield f"Objects that are below it already, which raises no alert: {len(cheap):,}"


def _undercut_outlook(home: Home, site: str, rule: Rule) -> Iterator[str]:
    undercut = {(row["object_id"], row["variant_id"]) for row in start_watching(home, site, rule)}
    if undercut and rule.url:
        yield "It is undercut already: the next harvest raises one alert."
    elif undercut:
        yield f"Offers that are undercut already, which raises no alert: {len(undercut):,}"
    elif read_matches(home).filter(site=site)["confidence"].count() == 0:
        yield "No other site is known to have its products, so nothing can undercut it yet."


def _state(offers: list[Offer], url: str | None) -> str:
    if url is None:
        return f"{len({offer.object_id for offer in offers}):,} objects"
    if not offers:
        return "not found"
    offer = offers[0]
    price = show_price(offer.price, offer.currency) if offer.price else "no price"
    return f"{price}, out of stock" if offer.availability == "OutOfStock" else price


def _check_target(url: str) -> Iterator[str]:
    try:
        check_notify_urls(url)
    except ValueError as error:
        raise SettingsError(f"--notify {error}.") from None
    try:
        reveal("--notify", url)
    except InputError as error:
        if "${" not in url:
            raise SettingsError(f"{error}.") from None
        yield f"{error} here. Set it where the harvests run."
        return
    try:
        Target(url, "--notify").sender()
    except InputError as error:
        raise SettingsError(f"--notify {scheme_of(url)}: {error}.") from None


def _notifying_tables(settings: Settings, document: Any, subject: Subject | None) -> list[Any]:
    """The tables that can hold the subject's notify URLs, the widest first."""
    if subject is None:
        return [document]
    site = document["sites"][subject.site]
    watches = [site["watches"][index] for index, _ in _watches_on(settings, subject)]
    return watches if subject.url else [site, *watches]


def _watches_on(settings: Settings, subject: Subject) -> list[tuple[int, WatchSettings]]:
    watches = enumerate(settings.sites[subject.site].watches)
    return [(index, watch) for index, watch in watches if subject.is_of(watch)]


def _conditions(watch: WatchSettings) -> dict[str, Any]:
    return {name: value for name in CONDITIONS if (value := getattr(watch, name))}


def _describe(watch: WatchSettings) -> str:
    return ", or ".join(map(str, rules_of(watch)))


def _shown(urls: Sequence[str]) -> str:
    return ", ".join(map(scheme_of, urls))
