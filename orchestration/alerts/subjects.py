"""What `winnow watch SITE_OR_URL` is about: a site, or one of its objects."""

from __future__ import annotations

from dataclasses import dataclass
from difflib import get_close_matches
from urllib.parse import urlsplit

from orchestration.alerts.offers import Offer, Offers
from orchestration.messages.failures import SettingsError
from orchestration.settings import Settings
from orchestration.settings.addresses import object_key, page_key, with_scheme
from orchestration.settings.model import same_name
from orchestration.settings.watches import WatchSettings
from warehouse.home import Home
from warehouse.store.sites import SiteStore


@dataclass(frozen=True)
class Subject:
    """`url` is None for the whole site, and otherwise spelt as the site's tables have it."""

    site: str
    url: str | None = None

    def __str__(self) -> str:
        return self.url or f"every object of {self.site}"

    def is_of(self, watch: WatchSettings) -> bool:
        if not (self.url and watch.url):
            return not (self.url or watch.url)
        return object_key(self.url) in (object_key(watch.url), page_key(watch.url))

    def offers(self, home: Home) -> list[Offer]:
        return Offers.current(SiteStore(home, self.site)).covered(self.url)


def find_subject(home: Home, settings: Settings, text: str, site: str | None = None) -> Subject:
    """`site` limits the search for a URL. Raises `SettingsError` unless one thing fits."""
    sites = [_site_named(settings, site)] if site else list(settings.sites)
    if named := same_name(text.strip(), sites):
        return Subject(named)
    stores = [SiteStore(home, name) for name in sites]
    found = [Subject(s.site, offer.url) for s in stores if (offer := Offers.current(s).at(text))]
    asked = [Subject(name, with_scheme(text)) for name in sites]
    sources = {name: settings.sites[name].source for name in sites}
    on_host = [subject for subject in asked if _host(sources[subject.site]) == _host(text)]
    harvested = {store.site for store in stores if store.pointer.current.files}
    found = (
        found
        or [s for s in asked if any(map(s.is_of, settings.sites[s.site].watches))]  # it has gone
        or [Subject(name) for name in sites if page_key(sources[name]) == page_key(text)]
        or [subject for subject in on_host if subject.site not in harvested]
    )
    if len(found) > 1:
        names = ", ".join(subject.site for subject in found)
        raise SettingsError(f"{text} belongs to several sites ({names}): choose one with --site.")
    if found:
        return found[0]
    if on_host:
        raise SettingsError(
            f"{on_host[0].site} has no object at {text}. Take a URL from the table objects, "
            "or harvest the site again if the page is new."
        )
    if "/" in text:
        raise SettingsError(f"No site has an object at {text}: run `winnow harvest` on its site.")
    raise _unknown_site(sites, text)


def _site_named(settings: Settings, name: str) -> str:
    if (known := same_name(name, settings.sites)) is None:
        raise _unknown_site(list(settings.sites), name)
    return known


def _unknown_site(sites: list[str], name: str) -> SettingsError:
    nearest = get_close_matches(name, sites, n=10, cutoff=0)
    advice = f"there is {', '.join(nearest)}" if sites else "run `winnow harvest` first"
    return SettingsError(f"There is no site named {name!r}: {advice}.")


def _host(url: str) -> str | None:
    try:
        return urlsplit(with_scheme(url)).netloc.lower().removeprefix("www.") or url
    except ValueError:
        return url
