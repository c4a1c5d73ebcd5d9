"""`winnow match`: the same product in files of offers, with no home."""

from __future__ import annotations

import csv
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from orchestration.cli.terminal import warn
from orchestration.messages.plain_text import plain

if TYPE_CHECKING:
    from extractors.matching.files import OfferFile
    from extractors.matching.offer import Match

ADDED = ("product_id", "match_confidence")


@click.command(short_help="Find the same product in files of offers, storing nothing.")
@click.argument("paths", nargs=-1, required=True, metavar="FILE...", type=Path)
@click.option("--reasons", is_flag=True, help="Add the column match_reason.")
def match(paths: tuple[Path, ...], reasons: bool) -> None:
    """Print the offers in the FILEs as CSV, with product_id and match_confidence added.

    A FILE is CSV or JSON Lines, gzipped or not, Parquet or xlsx. It has a title, and may have site
    (else the file's name), brand, mpn, gtin, price, currency and description.
    """
    from extractors.matching.files import read_offer_files

    files = read_offer_files(paths)
    for file in files:
        _warn_of(file)
    from extractors.matching.matcher import match_offers  # slow to load

    offers = [offer for file in files for offer in file.offers]
    matches = match_offers(offers)
    _print(files, matches, (*ADDED, "match_reason") if reasons else ADDED)
    if len({offer.site for offer in offers}) == 1:
        warn("All offers are of one site, so none was matched: give a site column, or more files.")
    else:
        shared = [size for size in Counter(m.product for m in matches).values() if size > 1]
        warn(f"Offers: {len(offers):,}. Matched: {sum(shared):,}, as {len(shared):,} products.")


def _warn_of(file: OfferFile) -> None:
    if not file.offers:
        warn(f"{file.path}: it has no offers")
    if untitled := sum(not offer.title for offer in file.offers):
        warn(f"{file.path}: offers with no title: {untitled:,}")
    if file.bad_gtins:
        warn(
            f"{file.path}: GTINs that are not valid, and were not used: {file.bad_gtins:,}. "
            "A spreadsheet spoils them unless their column is text."
        )


def _print(files: Sequence[OfferFile], matches: Sequence[Match], added: Sequence[str]) -> None:
    """Headings that differ only in spelling are one column. A file's own `product_id` is kept."""
    from extractors.gold.entries import column_name
    from warehouse.exporting.cells import defuse

    headings: dict[str, str] = {}
    for heading in dict.fromkeys(h for file in files for row in file.rows for h in row):
        headings.setdefault(column_name(heading) or heading, heading)
    names = [_free_name(heading, added, headings) for heading in headings.values()]
    adds_site = "site" not in headings
    writer = csv.writer(sys.stdout, lineterminator="\n")
    show = (lambda cell: plain(str(cell))) if sys.stdout.isatty() else defuse
    writer.writerow(map(show, [*names, *["site"] * adds_site, *added]))
    numbers: dict[int, int] = {}
    rows = (pair for file in files for pair in zip(file.rows, file.offers, strict=True))
    for (row, offer), (product, confidence, reason) in zip(rows, matches, strict=True):
        cells = {column_name(heading) or heading: cell for heading, cell in row.items()}
        cells["site"] = cells.get("site") or offer.site
        own = [cells.get(name, "") for name in (*headings, *["site"] * adds_site)]
        number = numbers.setdefault(product, len(numbers) + 1)
        found = [number, "" if confidence is None else confidence, reason]
        writer.writerow(map(show, [*own, *found[: len(added)]]))


def _free_name(heading: str, added: Sequence[str], others: dict[str, str]) -> str:
    name = heading
    while name.lower() in added or (name != heading and name in others.values()):
        name = f"source_{name}"
    return name
