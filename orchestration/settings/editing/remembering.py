"""Which site a source is, and adding it to the settings if it is new."""

import os
import re
from collections.abc import Mapping
from itertools import count
from pathlib import Path

import tomlkit

from extractors.errors import InputError
from extractors.sources import Source, resolve_source
from orchestration.messages.failures import SettingsError
from orchestration.settings.file import editing_settings, load_settings
from orchestration.settings.model import MAX_NAME_LENGTH, Settings, same_name
from warehouse.home import Home
from warehouse.site_names import names_like


def remember_source(
    home: Home,
    text: str,
    name: str | None = None,
    gold: Path | None = None,
    objects: str | None = None,
    more: Mapping[str, object] | None = None,
) -> str:
    """The site that `text`, a source or a site's name, stands for. Raises `InputError` if neither.

    `name` puts the source under that name, in place of any source that the name had.
    `more` holds further settings for the site.
    """
    with editing_settings(home) as (settings, document):
        changes = dict(more or {})
        changes |= {"gold": _saved_form(home, str(gold.absolute()))} if gold else {}
        changes |= {"objects": objects} if objects else {}
        try:
            source = resolve_source(text)
        except InputError:
            # A known site whose file has gone still gets a harvest, which records the failure.
            matches = [s for s in settings.sites if s == text or _is_at(settings, s, text)]
            if not matches or (name and name not in matches):
                raise
            site = name or matches[0]
        else:
            if name:
                site = same_name(name, settings.sites) or same_name(name, _stored(home)) or name
            else:
                site = _site_at(settings, source.location) or _free_name(home, settings, source)
            if site not in settings.sites or not _is_at(settings, site, source.location):
                changes = {"source": _saved_form(home, source.location), **changes}
        if site in settings.sites:
            document["sites"][site].update(changes)
        else:
            document.setdefault("sites", tomlkit.table(is_super_table=True))[site] = changes
    return site


def add_site(
    home: Home, address: str, name: str | None, more: Mapping[str, object] | None = None
) -> str:
    """As `remember_source`, for the UI: a path starts from the home, and no source is replaced."""
    if not (address := address.strip()):
        raise SettingsError("its address is blank, and should be a start URL or a path")
    if "://" not in address and os.path.lexists(home.root / address):
        address = str(home.root / address)
    settings, location = load_settings(home), resolve_source(address).location
    known = name and same_name(name, settings.sites)
    if known and not _is_at(settings, known, location):
        raise SettingsError(f"the site {known!r} has another address in winnow.toml")
    return remember_source(home, address, name, more=more)


def _site_at(settings: Settings, location: str) -> str | None:
    return next((site for site in settings.sites if _is_at(settings, site, location)), None)


def _is_at(settings: Settings, site: str, location: str) -> bool:
    known = settings.sites[site].source
    if "://" not in known:
        return os.path.realpath(known) == os.path.realpath(location)
    try:
        return resolve_source(known).location == location
    except InputError:
        return False


def _stored(home: Home) -> list[str]:
    """These include the sites that were taken out of the settings, or renamed there."""
    from warehouse.store.sites import SiteStore  # brings in polars

    return [store.site for store in SiteStore.all(home)]


def _free_name(home: Home, settings: Settings, source: Source) -> str:
    printable = "".join(char if char.isprintable() else " " for char in source.default_name)
    stem = re.sub(r"\.{3,}", ".", printable)[: MAX_NAME_LENGTH - 5].strip() or "site"
    candidates = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    unlisted, stored = (n for n in candidates if not names_like(n, settings.sites)), _stored(home)
    return next(name for name in unlisted if name in stored or not names_like(name, stored))


def _saved_form(home: Home, location: str) -> str:
    try:
        location.encode()
    except UnicodeError as error:
        raise InputError(f"{location!r}: the name is not valid UTF-8; rename it") from error
    return home.portable(location)
