"""Putting the report together. Every template escapes what it is given."""

from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path

from duckdb import CatalogException
from jinja2 import Environment, PackageLoader, StrictUndefined

from extractors.matching.offer import DOUBTFUL
from orchestration.messages.command_line import command_line
from orchestration.report.price_comparison import read_price_comparison
from orchestration.report.scores import read_scores
from orchestration.report.sites import choose_sites, read_site
from warehouse import WarehouseError, connect
from warehouse.files import write_text
from warehouse.home import Home
from warehouse.store.sites import utc_now

CELL_CHARACTERS = 120


def write_report(home: Home, names: Sequence[str], target: Path) -> None:
    """With no `names`, it covers every site."""
    if target.suffix.lower() not in (".html", ".htm"):
        raise WarehouseError(f"Cannot write the report to {target.name}: end it in .html.")
    with connect(home.root) as db:
        if not target.parent.is_dir():
            raise WarehouseError(f"Cannot write to {target}: its folder does not exist.")
        chosen = choose_sites(db, names)
        try:
            sites = [read_site(db, home, name) for name in chosen]
            scores, comparison = read_scores(db, chosen), read_price_comparison(db, chosen)
        except CatalogException as error:
            command = command_line(home, "harvest", "--no-crawl")
            raise WarehouseError(f"An older Winnow published this home: run {command}") from error
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(cell=_cell, share=_share, score=_score)
    html = environment.get_template("report.html.jinja").render(
        sites=sites, scores=scores, comparison=comparison, doubtful=DOUBTFUL, made_at=utc_now()
    )
    try:
        write_text(target, html)
    except OSError as error:
        raise WarehouseError(f"Cannot write to {target}: {error.strerror}") from error


def _cell(value: object) -> str:
    if isinstance(value, list):
        value = "; ".join(map(str, value))
    elif isinstance(value, Decimal):
        value = f"{value:,.4f}".removesuffix("00")
    elif isinstance(value, float):
        value = f"{value:.15g}"
    text = "" if value is None else str(value)
    return text if len(text) <= CELL_CHARACTERS else f"{text[:CELL_CHARACTERS]}…"


def _share(value: float) -> str:
    return "<1%" if 0 < value < 0.01 else f"{value:.0%}"


def _score(value: float | None) -> str:
    return "–" if value is None else f"{value:.2f}"
