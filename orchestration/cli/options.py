"""Options that several commands share."""

import math
from pathlib import Path

import click

from warehouse.home import DEFAULT_HOME, HOME_VARIABLE


def _finite(_context: click.Context, _option: click.Parameter, value: float | None) -> float | None:
    if value is not None and not math.isfinite(value):
        raise click.BadParameter("give a number of seconds.")
    return value


home_option = click.option(
    "--home",
    "home_path",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help=f"The data folder.  [default: ${HOME_VARIABLE}, else ./{DEFAULT_HOME}]",
)
max_pages_option = click.option(
    "--max-pages",
    type=click.IntRange(min=1),
    metavar="N",
    help="Stop after this many pages.  [default: 10,000 for a crawl]",
)
delay_option = click.option(
    "--delay",
    type=click.FloatRange(min=0),
    callback=_finite,
    metavar="SECONDS",
    help="The pause between requests; 0 is full speed.",
)
workers_option = click.option(
    "--workers",
    type=click.IntRange(min=1),
    metavar="N",
    help="Processes to extract with.  [default: one per core]",
)
verbose_option = click.option(
    "-v", "--verbose", is_flag=True, help="Show Dagster's log and each dbt result."
)
