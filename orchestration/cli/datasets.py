"""What the warehouse holds for each dataset, for `status` and the end of a harvest."""

from collections.abc import Collection

from duckdb import DuckDBPyConnection

from extractors.asking.choice import SURE
from orchestration.cli.tables import print_table
from orchestration.messages.command_line import command_line
from orchestration.messages.plain_text import plain
from warehouse.home import Home
from warehouse.quoting import identifier
from warehouse.releases import Release
from warehouse.store.sites import SiteStore

SAMPLE_ROWS = 6
SAMPLE_CHARACTERS = 40

_GAPS = """
select
    site,
    list(field order by position) filter (where coverage is null) as unread,
    list(field order by position) filter (where coverage = 0) as unfilled,
    list(field order by position) filter (where coverage > 0 and confidence < $sure) as guessed
from dataset_fields where dataset = $name group by site order by site
"""


def published_datasets(db: DuckDBPyConnection, home: Home, sites: Collection[str]) -> list[str]:
    """Those that have one of `sites`."""
    release = Release.current(home)
    tables = db.execute("select table_name from duckdb_tables() where schema_name = 'datasets'")
    built = {name for (name,) in tables.fetchall()}
    declared = release.datasets.items() if release else ()
    return [name for name, its in declared if name in built and set(its["sites"]) & set(sites)]


def print_dataset(db: DuckDBPyConnection, home: Home, name: str, with_sample: bool) -> None:
    """Its size, then a line for each site that leaves a column empty or unsure."""
    table = f"datasets.{identifier(name)}"
    ((rows, sites),) = db.execute(f"select count(*), count(distinct site) from {table}").fetchall()
    print(plain(f"Dataset {name}: objects {rows:,}, sites {sites:,}"))
    if with_sample and rows:
        turn = "row_number() over (partition by site order by url)"
        some = f"from {table} order by {turn}, site limit {SAMPLE_ROWS}"
        db.execute(f"select * exclude (object_id, url) from ({some}) order by site, url")
        print_table([column[0] for column in db.description], db.fetchall(), SAMPLE_CHARACTERS)
    gaps = db.execute(_GAPS, {"name": name, "sure": SURE}).fetchall()
    for site, unread, unfilled, guessed in gaps:
        if unread:
            print(plain(f"{site}: not read yet for {', '.join(unread)}: {_remedy(home, site)}"))
        why = command_line(home, "explain", site)
        for trouble, fields in (("nothing fills", unfilled), ("only a guess fills", guessed)):
            if fields:
                print(plain(f"{site}: {trouble} {', '.join(fields)}: see {why}"))


def _remedy(home: Home, site: str) -> str:
    pointer = SiteStore(home, site).pointer
    if pointer.held_back.files:
        return f"its result is held back, see {command_line(home, 'explain', site)}"
    flags = ["--no-crawl"] if pointer.current.files else []
    return f"run {command_line(home, 'harvest', site, *flags)}"
