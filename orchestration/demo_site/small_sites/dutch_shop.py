"""A small made-up shop in Dutch, with other labels, units and notation than the English one."""

from __future__ import annotations

import csv
import random
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from orchestration.demo_site.catalogue import DEFAULT_SEED
from orchestration.demo_site.parts import each_pair, link

_MODELS = ("Duin", "Heide", "Kievit", "Wadden")
_KINDS = ("Koepeltent", "Rugzak", "Slaapzak")
_BRANDS = ("Northwold", "Polderman", "Quillon", "Varda")
_COLOURS = ("Groen", "Blauw", "Rood", "Grijs")
_FABRICS = ("Katoen", "Nylon", "Polyester")


@dataclass(frozen=True, slots=True)
class Article:
    title: str
    price: str
    facts: dict[str, str]


def articles_by_path() -> dict[str, Article]:
    chance = random.Random(DEFAULT_SEED)
    return {
        f"/artikel/{model}-{kind}".lower(): Article(
            f"{model} {kind}",
            f"{chance.randrange(40, 400)},95",
            {
                "Merk": chance.choice(_BRANDS),
                "Kleur": chance.choice(_COLOURS),
                "Materiaal": chance.choice(_FABRICS),
                "Gewicht": f"{chance.randrange(6, 42) / 10:.2f} kg".replace(".", ","),
            },
        )
        for model, kind in product(_MODELS, _KINDS)
    }


def dutch_pages() -> dict[str, str]:
    articles = articles_by_path()
    links = "".join(f"<li>{link(path, article.title)}</li>\n" for path, article in articles.items())
    pages = {"/": _page("Assortiment", f"<h1>Assortiment</h1>\n<ul>\n{links}</ul>")}
    return pages | {path: _page(a.title, _details(a)) for path, a in articles.items()}


def write_dutch_gold(path: Path, site_url: str) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(("url", "label", "value"))
        for page, article in articles_by_path().items():
            writer.writerows((site_url.rstrip("/") + page, *pair) for pair in article.facts.items())


def _details(article: Article) -> str:
    return f"""<div class="artikel">
<h1>{article.title}</h1>
<p class="prijs">€ {article.price}</p>
<button>In winkelwagen</button>
<h2>Kenmerken</h2>
<table>{each_pair("<tr><th>{}</th><td>{}</td></tr>", article.facts)}</table>
</div>"""


def _page(title: str, body: str) -> str:
    return f"""<!DOCTYPE html>
<html lang="nl">
<head><meta charset="utf-8"><title>{title} | De Buitenwinkel</title></head>
<body>
<header>{link("/", "De Buitenwinkel")}</header>
<main>
{body}
</main>
<footer>Een verzonnen winkel, om Winnow te proberen.</footer>
</body>
</html>
"""
