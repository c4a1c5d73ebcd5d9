"""`winnow demo`."""

from __future__ import annotations

import errno
import threading
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from orchestration.cli import options
from orchestration.cli.run.harvest import harvest_sites
from orchestration.cli.terminal import warn
from orchestration.messages.failures import SettingsError
from warehouse import connect
from warehouse.home import Home

if TYPE_CHECKING:
    from orchestration.demo_site import DemoServer

SITE, DUTCH_SITE, LIST_SITE, RIVAL_SITE = SITES = "demo", "demo_nl", "demo_list", "demo_rival"
DATASET = "demo_gear"
FIELDS = ("title", "price:number", "currency", "brand", "colour", "weight_kg:number")
FIRST_PORT = 8800


@click.command(short_help="Harvest and score three made-up shops and a made-up list.")
@click.option("--redesign", is_flag=True, help="Then redesign the shop, and mend its table.")
@click.option("--serve", is_flag=True, help="Only serve the sites, until Ctrl-C.")
@click.option(
    "--port",
    type=click.IntRange(0, 65536 - len(SITES)),
    metavar="N",
    help=f"With --serve: the first of four ports, or 0 for free ones.  [default: {FIRST_PORT}]",
)
@click.option("--sale", is_flag=True, help="With --serve: cut some of the shop's prices.")
@options.home_option
@options.verbose_option
def demo(
    redesign: bool, serve: bool, port: int | None, sale: bool, home_path: Path | None, verbose: bool
) -> None:
    """Serve four made-up sites on this machine, then crawl, extract and score them.

    `demo` is a shop with a page for each product, `demo_nl` a Dutch one, and `demo_list` a paged
    list of campsites. The dataset `demo_gear` has the same columns for both shops. `demo_rival`
    sells some of `demo`'s products, and their prices are compared.

    With --serve, nothing is harvested or stored: the sites stay up for you to harvest, and
    --redesign shows the shop in its new design.
    """
    if serve:
        _serve(FIRST_PORT if port is None else port, sale, redesign)
    elif sale or port is not None:
        raise click.UsageError("--port and --sale need --serve.")
    else:
        _harvest_demo(home_path, redesign, verbose)


def _serve(first_port: int, sale: bool, redesign: bool) -> None:
    from orchestration.demo_site import serve_campsites, serve_demo, serve_dutch_shop, serve_rival
    from orchestration.demo_site.catalogue import with_price_cuts

    ports = [first_port + n if first_port else 0 for n in range(len(SITES))]
    with suppress(KeyboardInterrupt), ExitStack() as servers:
        try:
            shop = servers.enter_context(serve_demo(ports[0]))
            dutch = servers.enter_context(serve_dutch_shop(ports[1]))
            rival = servers.enter_context(serve_rival(ports[2]))
            campsites = servers.enter_context(serve_campsites(ports[3]))
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise
            raise click.ClickException(
                f"Ports {ports[0]} to {ports[-1]} are not all free. "
                "Stop what uses them, or choose others with --port."
            ) from error
        shop.show(with_price_cuts(shop.catalogue) if sale else shop.catalogue, redesign)
        click.echo(f"{shop.url}  a shop{', with a sale on' if sale else ''}")
        click.echo(f"{dutch.url}  a Dutch shop")
        click.echo(f"{rival.url}  a rival of the first shop")
        click.echo(f"{campsites.url}  a list of campsites")
        warn("Serving these made-up sites until Ctrl-C.")
        threading.Event().wait()


def _harvest_demo(home_path: Path | None, redesign: bool, verbose: bool) -> None:
    from orchestration.demo_site import serve_campsites, serve_demo, serve_dutch_shop, serve_rival
    from orchestration.demo_site.small_sites.campsites import write_campsite_gold
    from orchestration.demo_site.small_sites.dutch_shop import write_dutch_gold
    from orchestration.demo_site.small_sites.rival_shop import write_rival_gold

    home = Home.at(home_path).create()
    _check_names_are_free(home)
    with (
        serve_demo() as shop,
        serve_dutch_shop() as dutch,
        serve_campsites() as campsites,
        serve_rival() as rival,
    ):
        shops = f"{shop.url}, {dutch.url} and {rival.url}"
        warn(f"Harvesting made-up shops at {shops}, and a list at {campsites.url}")
        shop.write_gold(_gold_file(home, SITE))
        write_campsite_gold(_gold_file(home, LIST_SITE), campsites.url)
        write_dutch_gold(_gold_file(home, DUTCH_SITE), dutch.url)
        write_rival_gold(_gold_file(home, RIVAL_SITE), rival.url)
        for site, server in zip(SITES, (shop, dutch, campsites, rival), strict=True):
            _remember(home, site, server.url)
        _ask(home)
        _harvest(home, list(SITES), verbose)
        _show_list(home)
        if redesign:
            _redesign(home, shop)
            shop.write_gold(_gold_file(home, SITE))
            _harvest(home, [SITE], verbose)
    print("These scores are on made-up data, and say nothing about real sites.")


def _gold_file(home: Home, site: str) -> Path:
    return home.root / f"{site}.gold.csv"


def _check_names_are_free(home: Home) -> None:
    from orchestration.settings import load_settings
    from orchestration.settings.model import same_name

    sites = load_settings(home).sites
    for site in SITES:
        if (taken := same_name(site, sites)) and sites[taken].gold != str(_gold_file(home, site)):
            raise SettingsError(
                f"{home.root} has a site of your own named {taken}: use another --home."
            )


def _remember(home: Home, site: str, url: str) -> None:
    from orchestration.settings import remember_source
    from orchestration.settings.file import editing_settings
    from orchestration.settings.schedules import OFF

    remember_source(home, url, site, _gold_file(home, site))
    with editing_settings(home) as (_, document):
        # The site is gone when the command ends, so the daemon must leave it alone.
        document["sites"][site].update(delay=0.0, schedule=OFF)


def _ask(home: Home) -> None:
    """A second demo keeps the fields that the user has given the dataset since."""
    from orchestration.settings import load_settings
    from orchestration.settings.editing.datasets import remember_dataset
    from orchestration.settings.model import same_name

    is_known = same_name(DATASET, load_settings(home).datasets)
    remember_dataset(home, (SITE, DUTCH_SITE), () if is_known else FIELDS, DATASET)


def _harvest(home: Home, sites: list[str], verbose: bool) -> None:
    if not harvest_sites(home, sites, verbose):
        raise SystemExit(1)


def _show_list(home: Home) -> None:
    from orchestration.cli.summary import print_sample

    print(f"\n{LIST_SITE} has no page for each campsite, so each record of its list is an object:")
    with connect(home.root) as db:
        print_sample(db, LIST_SITE)
    print()


def _redesign(home: Home, server: DemoServer) -> None:
    from orchestration.demo_site.catalogue import with_price_cuts
    from orchestration.harvest.probing import probe_site
    from orchestration.settings import load_settings
    from warehouse.store.sites import SiteStore

    warn("The shop now gets a new design, rewords three labels and cuts some prices.")
    server.show(with_price_cuts(server.catalogue), redesigned=True)
    with SiteStore(home, SITE).writing() as store:
        probe = probe_site(store, load_settings(home).sites[SITE])
    warn(f"The probe finds: {probe.verdict}. {probe.reason}")
    warn("Harvesting it again, as `winnow ui` would by itself.")
