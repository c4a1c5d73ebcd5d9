"""Each shop's price for the products that several have."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from orchestration.report.rows import Listing, fetch_listing
from warehouse.connecting import has_matches
from warehouse.quoting import literal

_PRODUCTS = """select
    arg_min(title, (length(title), title)) as title,
    max(gap_percent) filter (price_rank > 1) as gap,
    list(offer order by price_rank, site) as offers
from price_comparison as offer
group by product_id having bool_or(list_contains([{sites}], site))
order by gap desc nulls last, title, product_id"""


def read_price_comparison(db: DuckDBPyConnection, sites: Sequence[str]) -> Listing | None:
    """The products with their `offers`, the widest gap first."""
    if not has_matches(db):
        return None
    products = fetch_listing(db, _PRODUCTS.format(sites=", ".join(map(literal, sites))))
    return products if products.rows else None
