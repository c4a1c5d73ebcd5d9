"""How many variants a site has, and those of some objects."""

from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from orchestration.report.rows import Row, fetch_rows
from warehouse.connecting import has_table

SAMPLE_OBJECTS = 3
VARIANTS_PER_OBJECT = 6

_COLUMNS = ("price", "regular_price", "availability", "sku", "gtin")

_OPTIONS = """
select key as name, count(distinct value) as value_count
from (select unnest(map_entries(options), recursive := true) from variants where site = ?)
group by key order by count(*) desc, key
"""

_SAMPLE = """
with chosen as (
    select object_id, url, list(variant order by position)[:$3] as variants, count(*) as total
    from variants as variant
    semi join (
        select url from variants where site = $1
        group by url order by count(*) = 1, md5(url) limit $2
    ) using (url)
    where site = $1 group by all
)
select title, chosen.* from chosen
left join (from objects where site = $1) using (object_id, url) order by title, url
"""


@dataclass(frozen=True)
class Variants:
    """So many `objects` have the `total`.

    Each object of the `sample` has its first `variants`, and some of those fill each of `columns`.
    """

    total: int
    objects: int
    options: list[Row]
    sample: list[Row]
    columns: list[str]


def read_variants(db: DuckDBPyConnection, site: str) -> Variants | None:
    if not has_table(db, "variants"):
        return None
    counts = "select count(*), count(distinct object_id) from variants where site = ?"
    ((total, objects),) = db.execute(counts, [site]).fetchall()
    if not total:
        return None
    sample = fetch_rows(db, _SAMPLE, site, SAMPLE_OBJECTS, VARIANTS_PER_OBJECT)
    shown = [variant for row in sample for variant in row["variants"]]
    columns = [name for name in _COLUMNS if any(variant[name] is not None for variant in shown)]
    return Variants(total, objects, fetch_rows(db, _OPTIONS, site), sample, columns)
