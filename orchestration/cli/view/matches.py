"""`winnow matches`."""

from pathlib import Path

import click

from extractors.matching.offer import DOUBTFUL
from orchestration.cli import options
from orchestration.cli.terminal import warn
from orchestration.messages.plain_text import plain
from warehouse import connect
from warehouse.connecting import has_matches
from warehouse.home import Home

_OFFERS = """
select product_id, site, title, confidence, reason, concat_ws(' ', url, variant_id)
from matches
join (
    select product_id, min(confidence) as least_sure from matches group by product_id
    having least_sure < $below and ($site is null or bool_or(lower(site) = lower($site)))
) using (product_id)
order by least_sure, product_id, site
"""


@click.command(short_help="List the products that several sites have, and why.")
@click.argument("site", required=False)
@click.option("--doubtful", is_flag=True, help=f"Only those with a confidence under {DOUBTFUL}.")
@options.home_option
def matches(site: str | None, doubtful: bool, home_path: Path | None) -> None:
    """List the matched products, or those of SITE, the least sure first."""
    from itertools import groupby

    from orchestration.settings.file import settings_file

    home = Home.at(home_path)
    with connect(home.root) as db:
        known = db.execute("select 1 from harvests where lower(site) = lower(?)", [site]).fetchone()
        if site and not known:
            raise click.UsageError(f"{home.root} has no site named {site!r}.")
        asked = {"site": site, "below": DOUBTFUL if doubtful else float("inf")}
        rows = db.execute(_OFFERS, asked).fetchall() if has_matches(db) else []
    for product_id, offers in groupby(rows, lambda row: row[0]):
        print(product_id)
        for _, its_site, title, confidence, reason, name in offers:
            for line in (
                f"{confidence:.2f}  {its_site}: {title}",
                f"      {name}",
                f"      {reason}",
            ):
                print(plain(f"  {line}"))
    if rows:
        warn(
            f"To overrule one, list its addresses in {settings_file(home)}, under [matching], as "
            'different = [["URL", "URL"]] or as same. Then run: winnow harvest --no-crawl'
        )
    else:
        warn("No match is doubtful." if doubtful else "No product was found on several sites.")
