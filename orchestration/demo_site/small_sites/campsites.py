"""A made-up directory of campsites, which has only a paged list and no page for each."""

from __future__ import annotations

import csv
import random
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from orchestration.demo_site.catalogue import DEFAULT_SEED
from orchestration.demo_site.parts import each_pair, link

CAMPSITES_PER_PAGE = 8

_PLACES = ("Alder", "Birch", "Heron", "Otter", "Larch", "Curlew")
_GROUNDS = ("Meadow", "Hollow", "Shore", "Ridge")
_REGIONS = ("North Fells", "Lake Country", "West Coast", "High Moors")


@dataclass(frozen=True, slots=True)
class Campsite:
    name: str
    price: str
    facts: dict[str, str]


def campsites_by_page() -> dict[str, list[Campsite]]:
    """By path and query."""
    chance = random.Random(DEFAULT_SEED)
    campsites = [
        Campsite(
            f"{place} {ground} Camping",
            f"{chance.randrange(9, 35)}.50",
            {
                "Region": chance.choice(_REGIONS),
                "Pitches": str(chance.randrange(12, 140)),
                "Altitude": f"{chance.randrange(10, 900, 10)} m",
            },
        )
        for place, ground in product(_PLACES, _GROUNDS)
    ]
    return {
        f"/?page={number}" if start else "/": campsites[start : start + CAMPSITES_PER_PAGE]
        for number, start in enumerate(range(0, len(campsites), CAMPSITES_PER_PAGE), 1)
    }


def campsite_pages() -> dict[str, str]:
    listed = campsites_by_page()
    return {path: _page(path, list(listed), campsites) for path, campsites in listed.items()}


def write_campsite_gold(path: Path, site_url: str) -> None:
    """Gold is by page, so a label has the values of all the page's records."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(("url", "label", "value"))
        for page, campsites in campsites_by_page().items():
            url = site_url.rstrip("/") + page
            writer.writerows((url, *pair) for site in campsites for pair in site.facts.items())


def _page(path: str, paths: list[str], campsites: list[Campsite]) -> str:
    records = "".join(
        f'<li class="campsite"><h2>{site.name}</h2><p class="price">€{site.price}</p>'
        f"<dl>{each_pair('<dt>{}</dt><dd>{}</dd>', site.facts)}</dl></li>\n"
        for site in campsites
    )
    pager = " ".join(
        f"<span>{number}</span>" if other == path else link(other, str(number))
        for number, other in enumerate(paths, 1)
    )
    return f"""<!DOCTYPE html>
<html lang="en">
<head><meta charset="utf-8"><title>Campsites | Pitch Finder</title></head>
<body>
<header>{link("/", "Pitch Finder")}</header>
<main>
<h1>Campsites</h1>
<ul>
{records}</ul>
<nav class="pager">{pager}</nav>
</main>
<footer>A made-up directory, for trying Winnow.</footer>
</body>
</html>
"""
