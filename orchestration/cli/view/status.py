"""`winnow status`."""

from pathlib import Path

import click

from orchestration.cli import options
from orchestration.cli.own_models import warn_of_own_models
from orchestration.cli.terminal import warn
from orchestration.messages.plain_text import plain
from warehouse import connect
from warehouse.home import Home
from warehouse.releases import Release

PAUSED = "has run only some stages: finish it in the UI, or with --no-crawl"


@click.command(short_help="Show each site's size, last run and problems.")
@options.home_option
def status(home_path: Path | None) -> None:
    """Show each site's pages, objects, fields, last run and what went wrong."""
    from orchestration.cli.datasets import print_dataset, published_datasets
    from orchestration.cli.summary import print_overview
    from orchestration.cli.tables import print_table
    from orchestration.settings import load_settings
    from warehouse.store.sites import SiteStore

    home = Home.at(home_path)
    stores, release = SiteStore.all(home), Release.current(home)
    sites = sorted({*load_settings(home).sites, *(store.site for store in stores)})
    if not sites:
        warn(f"{home.root} has no sites yet: try `winnow demo` or `winnow harvest URL`.")
    elif release:
        with connect(home.root) as db:
            print_overview(db, home, sites, with_outcomes=True)
            for dataset in published_datasets(db, home, sites):
                print()
                print_dataset(db, home, dataset, with_sample=False)
    else:
        print_table(["site", "outcome"], [(site, "not published") for site in sites])
    published = release.revisions if release else {}
    for store in stores:
        if harvest := store.pointer.open_harvest:
            began = f"{harvest.started_at:%Y-%m-%d %H:%M} UTC"
            state = PAUSED if store.pointer.is_paused else "is still running, or was killed"
            print(plain(f"{store.site}: the harvest of {began} {state}"))
        elif store.pointer.revision != published.get(store.site):
            print(plain(f"{store.site}: its last harvest will be published with the next one"))
    warn_of_own_models(home)
