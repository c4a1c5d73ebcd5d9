"""`winnow remove`."""

import sys
from functools import partial
from pathlib import Path

import click

from orchestration.cli import options
from orchestration.cli.own_models import warn_of_own_models
from orchestration.cli.terminal import warn
from orchestration.messages.plain_text import plain
from warehouse.home import Home
from warehouse.releases import Release


@click.command(short_help="Delete a site, with its pages and history.")
@click.argument("name", metavar="SITE")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@options.home_option
def remove(name: str, yes: bool, home_path: Path | None) -> None:
    """Take SITE out of the settings and the warehouse, and delete its pages and history."""
    from orchestration.matching.updating import update_matches
    from orchestration.messages.progress import Progress
    from orchestration.settings import load_settings
    from orchestration.settings.datasets import declare
    from orchestration.settings.editing.forgetting import forget_site
    from warehouse.cleanup.removal import delete_site
    from warehouse.store.sites import SiteStore

    home = Home.at(home_path)
    store = SiteStore(home, site := _find(home, name))
    if not yes and sys.stdin.isatty():
        question = f"Delete {site} with its pages, price history and alerts, for good?"
        click.confirm(plain(question), abort=True, err=True)
    # First, so that no new harvest starts.
    forget_site(home, site)
    with store.locked(lambda: warn(f"{site}: waiting for its harvest to end")):
        _delete_partition(home, site)
        settings = load_settings(home)
        rematch = partial(update_matches, home, settings.matching, Progress())
        delete_site(store, declare(settings.datasets), rematch)
    warn(f"Removed {site}.")
    warn_of_own_models(home)


def _find(home: Home, name: str) -> str:
    """Any trace of a site will do, such as what an interrupted removal left."""
    from orchestration.settings import load_settings
    from orchestration.settings.model import same_name
    from warehouse.store.sites import SiteStore

    release = Release.current(home)
    stored = [store.site for store in SiteStore.all(home)]
    known = sorted({*load_settings(home).sites, *stored, *(release.revisions if release else ())})
    if name in known or (name.isprintable() and SiteStore(home, name).folder.exists()):
        return name
    if site := same_name(name, known):
        return site
    listed = f"Its sites are: {', '.join(known)}." if known else "It has no sites."
    raise click.UsageError(f"{home.root} has no site named {name!r}. {listed}")


def _delete_partition(home: Home, site: str) -> None:
    from orchestration.defs.partitions import PARTITIONS_NAME
    from orchestration.runner.instance import open_instance

    with open_instance(home, []) as instance:
        instance.delete_dynamic_partition(PARTITIONS_NAME, site)
