"""Who is cheapest, for the end of a harvest."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from orchestration.cli.tables import print_table
from warehouse.connecting import has_matches

SAMPLE_ROWS = 5
SAMPLE_CHARACTERS = 40

_SHARED = """
select count(distinct product_id) from price_comparison where list_contains($sites, site)
"""
_WIDEST_GAPS = f"""
select title, site, price, currency, lowest_price, lowest_site, gap_percent
from price_comparison where price_rank > 1
    and (list_contains($sites, site) or list_contains($sites, lowest_site))
order by gap_percent desc, product_id, site limit {SAMPLE_ROWS}
"""


def print_price_comparison(db: DuckDBPyConnection, sites: Sequence[str]) -> None:
    """Nothing if the sites share no product with another."""
    if not has_matches(db) or not (
        shared := db.execute(_SHARED, {"sites": sites}).fetchall()[0][0]
    ):
        return
    print(f"\nProducts that several sites have: {shared:,}. See the table price_comparison.")
    result = db.execute(_WIDEST_GAPS, {"sites": sites})
    names, rows = [column[0] for column in result.description], result.fetchall()
    if rows:
        print_table(names, rows, SAMPLE_CHARACTERS)
