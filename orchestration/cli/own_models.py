"""Telling the user which of their own models are broken."""

from orchestration.cli.terminal import warn
from warehouse.home import Home
from warehouse.releases import Release


def warn_of_own_models(home: Home) -> None:
    release = Release.current(home)
    for file, causes in sorted(release.own_problems.items()) if release else []:
        warn(f"Warning: {file}: {'; '.join(causes)}")
