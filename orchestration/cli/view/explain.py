"""`winnow explain`."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from orchestration.cli import options
from orchestration.cli.terminal import warn
from orchestration.messages.plain_text import plain
from warehouse.home import Home

if TYPE_CHECKING:
    from orchestration.explaining import Table


@click.command(short_help="Show why a site, a page or a dataset is as it is.")
@click.argument("site")
@click.argument("url", required=False)
@options.home_option
def explain(site: str, url: str | None, home_path: Path | None) -> None:
    """Show SITE's templates, fields and doubts, and the settings that mend them.

    With a URL or its path, show why that page was or was not an object, and where each value came
    from. With a dataset's name for SITE, show how each of its sites fills each field.
    """
    from orchestration.explaining import HarvestedSite, explain_dataset, explain_page, explain_site
    from orchestration.messages.command_line import command_line
    from orchestration.settings import load_settings
    from orchestration.settings.model import same_name

    home = Home.at(home_path)
    settings = load_settings(home)
    name = same_name(site, settings.datasets)
    if name and url is None and not same_name(site, settings.sites):
        _print(explain_dataset(home, name, settings.datasets[name]))
        return
    harvested = HarvestedSite(home, site)
    is_stale = harvested.has_pending_corrections()
    _print(explain_site(harvested) if url is None else explain_page(harvested, url))
    if is_stale:
        command = command_line(harvested.home, "harvest", harvested.name, "--no-crawl")
        warn(f"The corrections have changed since this result. To apply them: {command}")


def _print(blocks: Iterable[str | Table]) -> None:
    from orchestration.cli.tables import print_table

    for block in blocks:
        if isinstance(block, str):
            print(plain(block))
        else:
            print_table(*block)
