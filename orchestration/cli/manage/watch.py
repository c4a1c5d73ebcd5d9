"""`winnow watch`."""

import re
from pathlib import Path

import click

from orchestration.cli import options
from orchestration.cli.terminal import warn
from warehouse.home import Home

# No comma, since 1,299 is two different amounts.
_NUMBER = re.compile(r"[0-9]{1,14}(\.[0-9]*)?|\.[0-9]+")


def _number(text: str) -> float:
    """0 if it is none. A whole number stays one, to read well in the settings."""
    number = float(text) if _NUMBER.fullmatch(text.strip()) else 0.0
    return int(number) if number.is_integer() else number


def _amount(_context: click.Context, _option: click.Parameter, text: str | None) -> float | None:
    if text is not None and not _number(text):
        raise click.BadParameter("give a number above 0 with no currency, such as 1299.50.")
    return None if text is None else _number(text)


def _percent(_context: click.Context, _option: click.Parameter, text: str | None) -> float | None:
    percent = None if text is None else _number(text.removesuffix("%"))
    if percent is not None and not 0 < percent < 100:
        raise click.BadParameter("give a percentage above 0 and below 100, such as 15.")
    return percent


@click.command(short_help="Add, list or remove price and stock alerts.")
@click.argument("text", required=False, metavar="[SITE_OR_URL]")
@click.option("--below", callback=_amount, metavar="AMOUNT", help="The price goes below this.")
@click.option("--drop", callback=_percent, metavar="PERCENT", help="The price falls by this much.")
@click.option(
    "--undercut", callback=_percent, metavar="PERCENT", help="Another site is this much cheaper."
)
@click.option("--back-in-stock", is_flag=True, help="It is in stock again.")
@click.option(
    "--notify",
    multiple=True,
    metavar="URL",
    help="Send the alerts to this webhook or Apprise URL; may be repeated.",
)
@click.option("--remove", is_flag=True, help="Remove the watches, or only the options given.")
@click.option("--site", metavar="NAME", help="The URL's site, if several have it.")
@options.home_option
def watch(
    text: str | None,
    notify: tuple[str, ...],
    remove: bool,
    site: str | None,
    home_path: Path | None,
    **choices: float | None,
) -> None:
    """Watch every object of a site, or the one at a URL. With no option, list the watches.

    Each harvest checks them, and raises one alert for each crossing. With only --notify, all the
    site's alerts go there, redesigns and failures too; with no site either, those of every site.
    """
    from orchestration.alerts import watching
    from orchestration.alerts.subjects import find_subject
    from orchestration.cli.tables import print_table
    from orchestration.settings import load_settings

    conditions = {name: value for name in watching.CONDITIONS if (value := choices[name])}
    text = site if text is None else text
    if text is None and (conditions or (remove and not notify)):
        raise click.UsageError("Give the site or URL that the watch is on.")
    if remove and conditions and notify:
        raise click.UsageError("Remove a condition or a notify URL, one at a time.")
    home = Home.at(home_path)
    settings = load_settings(home)
    subject = None if text is None else find_subject(home, settings, text, site)
    if remove or conditions or notify:
        request = watching.WatchRequest(subject, conditions, [url.strip() for url in notify])
        for line in (watching.remove if remove else watching.add)(home, request):
            warn(line)
    elif rows := list(watching.listing(home, settings, subject)):
        print_table(watching.LIST_COLUMNS, rows)
    else:
        warn("No watches yet. Add one with: winnow watch SITE_OR_URL --below AMOUNT")
