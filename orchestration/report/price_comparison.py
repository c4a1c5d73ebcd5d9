"""Each shop's price for the products that several have."""

from collections.abc import Sequence
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from orchestration.report.rows import Row, fetch_rows
from warehouse.connecting import has_matches

PRODUCTS = 200

_PRODUCTS = """
select
    arg_min(title, (length(title), title)) as title,
    max(gap_percent) filter (price_rank > 1) as gap,
    list(offer order by price_rank, site) as offers,
    count(*) over () as total
from price_comparison as offer
group by product_id having bool_or(list_contains($1, site))
order by gap desc nulls last, title, product_id limit $2
"""


@dataclass(frozen=True)
class PriceComparison:
    """`products` are those of the `total` with the widest gaps, each with its `offers`."""

    total: int
    products: list[Row]


def read_price_comparison(db: DuckDBPyConnection, sites: Sequence[str]) -> PriceComparison | None:
    products = fetch_rows(db, _PRODUCTS, sites, PRODUCTS) if has_matches(db) else []
    return PriceComparison(products[0]["total"], products) if products else None
