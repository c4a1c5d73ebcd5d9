"""Putting the report together. Every template escapes what it is given."""

from collections.abc import Sequence
from pathlib import Path

from duckdb import DuckDBPyConnection
from jinja2 import Environment, PackageLoader, StrictUndefined

from extractors.asking.choice import SURE
from extractors.matching.offer import DOUBTFUL
from orchestration.explaining.coverage import has_drifted
from orchestration.report import cells
from orchestration.report.datasets import read_datasets
from orchestration.report.price_comparison import read_price_comparison
from orchestration.report.scores import read_scores
from orchestration.report.site import choose_sites, read_site
from orchestration.report.site.prices import RECENT_DAYS
from warehouse import WarehouseError, connect
from warehouse.files import write_text
from warehouse.home import Home
from warehouse.store.sites import utc_now

_LATER_COLUMNS = (("objects", "source_url", "url"), ("template_changes", "reason", "null::text"))


def write_report(home: Home, names: Sequence[str], target: Path) -> None:
    """With no `names`, it covers every site."""
    if target.suffix.lower() not in (".html", ".htm"):
        raise WarehouseError(f"Cannot write the report to {target.name}: end it in .html.")
    with connect(home.root) as db:
        if not target.parent.is_dir():
            raise WarehouseError(f"Cannot write to {target}: its folder does not exist.")
        chosen = choose_sites(db, names)
        _add_later_columns(db)
        sites = [read_site(db, home, name) for name in chosen]
        scores, comparison = read_scores(db, chosen), read_price_comparison(db, chosen)
        datasets = read_datasets(db, chosen)
    html = (
        _environment()
        .get_template("report.html.jinja")
        .render(
            sites=sites, scores=scores, comparison=comparison, datasets=datasets, made_at=utc_now()
        )
    )
    try:
        write_text(target, html)
    except OSError as error:
        raise WarehouseError(f"Cannot write to {target}: {error.strerror}") from error


def _add_later_columns(db: DuckDBPyConnection) -> None:
    """For tables that Winnow 0.1 published, and no harvest has built again since."""
    for table, column, value in _LATER_COLUMNS:
        if column not in db.table(table).columns:
            rows = f"select *, {value} as {column} from warehouse.main.{table}"
            db.execute(f"create temp view {table} as {rows}")


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        cell=cells.cell,
        with_units=cells.with_units,
        number=cells.number,
        share=cells.share,
        signed_percent=cells.signed_percent,
        score=cells.score,
    )
    environment.globals.update(
        doubtful=DOUBTFUL, sure=SURE, recent_days=RECENT_DAYS, has_drifted=has_drifted
    )
    return environment
