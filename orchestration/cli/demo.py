"""`winnow demo`."""

from pathlib import Path

import click

from orchestration.cli import options
from orchestration.cli.harvest import harvest_sites
from orchestration.cli.terminal import warn
from orchestration.failures import SettingsError
from warehouse.home import Home

SITE = "demo"
GOLD_NAME = "demo.gold.csv"


@click.command(short_help="Harvest and score a made-up shop.")
@options.home_option
@options.verbose_option
def demo(home_path: Path | None, verbose: bool) -> None:
    """Serve a made-up shop on this machine, then crawl, extract and score it as the site `demo`."""
    from orchestration.demo_site import serve_demo
    from orchestration.settings import load_settings, remember_source
    from orchestration.settings.model import same_name

    home = Home.at(home_path).create()
    gold = home.root / GOLD_NAME
    sites = load_settings(home).sites
    if (taken := same_name(SITE, sites)) and sites[taken].gold != str(gold):
        raise SettingsError(
            f"{home.root} has a site of your own named {taken}: use another --home."
        )
    with serve_demo() as server:
        warn(f"Harvesting a made-up shop, served at {server.url}")
        server.write_gold(gold)
        succeeded = harvest_sites(
            home, [remember_source(home, server.url, SITE, gold)], verbose, delay=0.0
        )
    if not succeeded:
        raise SystemExit(1)
    print("These scores are on made-up data, and say nothing about real sites.")
