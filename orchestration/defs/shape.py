"""The parts of a home that its definitions are made from."""

from orchestration.messages.failures import SettingsError
from orchestration.scheduling.timetable import Timetable
from orchestration.settings import Settings, SiteSettings, load_settings
from warehouse.home import Home
from warehouse.publish.own_models.sources import read_sources
from warehouse.releases import Release


def listed_sites(home: Home) -> dict[str, SiteSettings]:
    return _usable_settings(home).sites


def known_sites(home: Home) -> list[str]:
    """Those of the settings, and those that are published."""
    return _sites(_usable_settings(home), Release.current(home))


def shape_of(home: Home) -> object:
    """When this changes, loaded definitions are out of date."""
    settings, release = _usable_settings(home), Release.current(home)
    timetables = {name: Timetable.of(site) for name, site in settings.sites.items()}
    project = release and release.project  # decides the tables' columns
    return timetables, _sites(settings, release), settings.datasets, read_sources(home), project


def _sites(settings: Settings, release: Release | None) -> list[str]:
    return sorted({*settings.sites, *(release.revisions if release else ())})


def _usable_settings(home: Home) -> Settings:
    try:
        return load_settings(home)
    except SettingsError:  # the UI must still load, to show the mistake in its checks
        return Settings()
