"""The recent changes of a site's prices."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from duckdb import DuckDBPyConnection

from orchestration.report.charts import price_steps
from orchestration.report.rows import Listing, Row, count_rows, fetch_listing, fetch_rows
from warehouse.connecting import has_table
from warehouse.quoting import literal

RECENT_DAYS = 30
CHARTS = 12

_OBJECT_PRICES = """select object_id, null::varchar as variant_id, null::varchar as variant, url,
        price, price_unit, currency, valid_from
    from price_history where site = {site}"""

_VARIANT_PRICES = """
    union all by name
    select object_id, variant_id, history.price, history.currency, valid_from, coalesce(
        nullif(array_to_string(map_values(options), ', '), ''), title, sku, variant_id
    ) as variant
    from variant_price_history as history left join variants using (site, object_id, variant_id)
    where site = {site} and history.price is not null"""

# Amounts in different currencies, or for different units, say nothing of a rise or a fall.
_CHANGES = """with prices as (
    {prices}
), changes as (
    select *, lag(price) over by_time as old_price, lag(price_unit) over by_time as old_unit
    from prices
    window by_time as (partition by object_id, variant_id, currency order by valid_from)
    qualify price != old_price
), names as (
    select object_id, any_value(title) as title, arg_max(url, happened_at) as last_url
    from object_events where site = {site} group by object_id
)
select object_id, title, variant, coalesce(last_url, url) as url, old_price, old_unit,
    price, price_unit, currency, valid_from as changed_at,
    if(old_unit is not distinct from price_unit, 100 * (price / nullif(old_price, 0) - 1), null)
        as change_percent,
    valid_from = max(valid_from) over (partition by object_id, variant_id) as is_last
from changes left join names using (object_id)
where valid_from >= {since}
order by changed_at::date desc, is_last desc, abs(change_percent) desc, object_id, variant,
    changed_at desc"""

_MOVERS = """
with periods as (
    from price_history where site = $1
    qualify currency is not distinct from
        arg_max_null(currency, valid_from) over (partition by object_id)
),
movers as (
    from ({changes}) as change semi join periods on change.object_id = periods.object_id
        and change.changed_at = periods.valid_from
    where is_last and variant is null
    order by abs(change_percent) desc, object_id limit $2
),
lines as (
    select
        object_id,
        list(periods order by valid_from) as periods,
        arg_max_null(valid_to, valid_from) as ended_at
    from periods semi join movers using (object_id) group by object_id
),
seen as (select object_id, max(last_seen_at) as seen_at from objects where site = $1 group by 1)
select *, coalesce(ended_at, seen_at, changed_at) as known_until
from movers join lines using (object_id) left join seen using (object_id)
order by abs(change_percent) desc, object_id
"""


@dataclass(frozen=True)
class PriceChanges:
    """The `recent` changes up to `until`, of `every` one. Each of the `movers` has a `chart`."""

    until: datetime
    recent: Listing
    every: Listing
    movers: list[Row]


def read_price_changes(db: DuckDBPyConnection, site: str) -> PriceChanges | None:
    has_variants = has_table(db, "variant_price_history")
    prices = (_OBJECT_PRICES + _VARIANT_PRICES * has_variants).format(site=literal(site))

    def changes(since: object) -> str:
        return _CHANGES.format(prices=prices, site=literal(site), since=literal(since))

    every = changes("-infinity")
    if not (total := count_rows(db, every)):
        return None
    # Not today: the report on an old harvest, or on an archive, should still show its changes.
    ((until,),) = db.execute(
        f"""select greatest(
            (select max(valid_from) from ({prices})),
            (select max(last_seen_at) from objects where site = ?)
        )""",
        [site],
    ).fetchall()
    recent = fetch_listing(db, changes(until - timedelta(days=RECENT_DAYS)))
    movers = fetch_rows(db, _MOVERS.format(changes=recent.query), site, CHARTS)
    for mover in movers:
        mover["chart"] = price_steps(mover["periods"], mover["known_until"])
    return PriceChanges(until, recent, Listing([], total, every), movers)
