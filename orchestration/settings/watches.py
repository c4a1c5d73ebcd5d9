"""Watches, and where alerts go."""

from orchestration.settings.table import Table

NotifyUrls = list[str]


class WatchSettings(Table):
    url: str | None = None
