"""A small live shop whose prices can be cut, and what a home must show of it."""

import shutil
from dataclasses import replace
from decimal import Decimal
from functools import partial
from pathlib import Path

import duckdb

from orchestration.alerts.raising import raise_alerts
from orchestration.alerts.sending.delivery import deliver_alerts
from orchestration.demo_site.catalogue import make_catalogue
from orchestration.demo_site.paths import product_path
from orchestration.settings import load_settings
from tests.faults.children import Command
from tests.orchestration.stage_runs import run_stages
from warehouse import WarehouseError, connect, spares
from warehouse.files import PARTIAL_PREFIX
from warehouse.releases import Release

CATALOGUE = make_catalogue()[2::6]
HARVEST = Command("harvest", "shop")
_CUT = "price % 1 = 0.37"
_COUNTS_OF_CUTS = (
    f"select count(*) from objects where site = 'shop' and {_CUT}",
    f"select count(*) from sites.shop where {_CUT}",
    f"select count(*) from price_history where site = 'shop' and {_CUT}",
    "select count(*) from alerts where site = 'shop' and kind = 'price_drop'",
    f"""select count(*) from objects join page_html using (site, url)
    where site = 'shop' and {_CUT} and contains(html, price::decimal(9, 2)::text)""",
)


def cut_prices(server, count, redesigned=False):
    """The first `count` products now cost next to nothing."""
    cheap = [
        replace(product, price=number + Decimal("1.37"))
        for number, product in enumerate(CATALOGUE[:count])
    ]
    server.show([*cheap, *CATALOGUE[count:]], redesigned)


def product_url(server, number):
    return server.url + product_path(CATALOGUE[number]).lstrip("/")


def store(home):
    """The stages of a harvest with no Dagster or dbt, for the moments that need neither."""
    site = load_settings(home).sites["shop"]
    harvest = run_stages(home, site.source, {"gold": site.gold})
    assert harvest.outcome == "complete", harvest.message


def alert(home):
    for step in (raise_alerts, deliver_alerts):
        for problem in step(home, load_settings(home)).problems:
            raise WarehouseError(problem)


def stage_release(home, folder):
    """A job that switches to a release with other titles, as a publish does once dbt has run."""
    with duckdb.connect(shutil.copy(home.database, folder / "staged.duckdb")) as db:
        db.execute("update objects set title = 'new'; update sites.shop set title = 'new'")
    release = replace(Release.current(home), name="staged")
    return partial(_switch, release, folder / "staged.duckdb")


def _switch(release, database, home):
    spares.LARGE_BYTES = 0  # in a child process; a large database takes more steps
    with home.lock("publish"):
        release.install(home, Path(shutil.copy(database, home.cache)))


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def clients(home):
    """Both ways to read the warehouse."""
    for db in (connect(home.root), duckdb.connect(home.database, read_only=True)):
        with db:
            yield db


def read_tables(db):
    names = db.execute("select schema, name from (show all tables)").fetchall()
    return {
        f"{schema}.{name}": db.execute(f'from {schema}."{name}" order by all').fetchall()
        for schema, name in names
    }


def published(home):
    """Every row of every table, for each client."""
    return [read_tables(db) for db in clients(home)]


def count_cuts(db):
    """The objects, the wide table, history, alerts and the pages must agree."""
    (count,) = {db.execute(sql).fetchone()[0] for sql in _COUNTS_OF_CUTS}
    return count


def published_cuts(home):
    return [count_cuts(db) for db in clients(home)]


def leftovers(home):
    """Unfinished files, and releases that no one reads."""
    release = Release.current(home)
    unread = [path for path in home.releases.glob("*/") if not release or path.name != release.name]
    unfinished = [*home.root.rglob(f"{PARTIAL_PREFIX}*"), *home.cache.glob("build")]
    return [str(path.relative_to(home.root)) for path in (*unread, *unfinished)]
