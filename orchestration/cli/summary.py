"""What the warehouse holds for each site, for `status` and the end of a harvest."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from extractors.page import FORBIDDEN
from orchestration.cli.datasets import print_dataset, published_datasets
from orchestration.cli.price_comparison import print_price_comparison
from orchestration.cli.tables import print_table
from orchestration.messages.command_line import command_line
from orchestration.messages.plain_text import plain
from orchestration.messages.scores import field_scores, site_scores
from warehouse import connect
from warehouse.home import Home
from warehouse.quoting import identifier, literal
from warehouse.site_names import wide_table

LISTED_REASONS = 8
SAMPLE_ROWS = 5
SAMPLE_FIELDS = 3
SAMPLE_CHARACTERS = 40

_OVERVIEW = """
select
    site,
    coalesce(outcome, 'not harvested') as outcome,
    (select count(*) from pages where pages.site = listed.site) as pages,
    coalesce(row_count, 0) as objects,
    coalesce(field_count, 0) as fields,
    printf('%.3f', page_f1) as "page F1",
    printf('%.3f', pair_f1) as "pair F1",
    printf('%.3f', field_f1) as "field F1",
    started_at as "last run (UTC)"
from (select unnest($sites) as site) as listed
left join last_harvests using (site)
left join wide_tables using (site)
left join scores using (site)
order by site
"""
_PROBLEMS = """
select site, problem from (
    select site, 1 as rank, outcome || ': ' || message as problem
    from last_harvests where message is not null
    union all
    select site, 2, 'redesigned: ' || summary
    from template_changes semi join last_harvests using (site, harvest_id)
    union all
    select site, 3, format('{} of the URLs gave no page (see fetches): {}', sum(urls)::bigint,
        string_agg(format('{} × {}', urls, reason), '; ' order by place))
    from failure_reasons group by site
    union all
    select site, 3, format('robots.txt forbids {} of the stored pages, which keep their values',
        count(distinct url))
    from fetches semi join last_harvests using (site, harvest_id) semi join pages using (site, url)
    where error = $forbidden group by site
    union all
    select site, 4, format('{} of the pages could not be read whole: see pages.flaw', count(*))
    from pages where flaw is not null group by site
    union all
    select site, 5, format('{} of the {} pages in the gold are not in the harvest: see page_scores',
        missing_gold_pages, gold_pages)
    from site_scores where missing_gold_pages > 0
    union all
    select site, 5, 'the gold has columns that are no field of the site, and score 0: '
        || string_agg(field, ', ' order by field) || '. Ask for them, or head them with #'
    from scored_fields where source is null group by site
    union all
    select site, 5, 'fields that differ from the gold: '
        || string_agg(printf('%s (F1 %.3f)', field, field_f1), ', ' order by field_f1, field)
        || '; see field_matches'
    from scored_fields where source is not null and field_f1 < 1 group by site
    union all
    select site, 6 + position, message from doubts
)
where list_contains($sites, site) and rank >= $first_rank
order by site, rank, problem
"""
_LAST_HARVESTS = """
create or replace temp view last_harvests as
from harvests where list_contains(getvariable('sites'), site)
qualify harvest_id = max(harvest_id) over (partition by site)
"""
_FAILURE_REASONS = rf"""
create or replace temp view failure_reasons as
with failed_urls as (
    select site, arg_max(coalesce(error, 'HTTP ' || status), fetched_at) as cause
    from fetches semi join last_harvests using (site, harvest_id)
    -- A site need not have these files.
    where not (coalesce(status, 0) = 404 and regexp_matches(url, '/(robots.txt|sitemap.xml)$'))
        and error is distinct from {literal(FORBIDDEN)}
    group by site, url
    having bool_and(page_url is null and (error is not null or coalesce(status, 0) >= 400))
),
ranked as (
    select site, regexp_replace(cause, '\w+://[^\s)]+', '…', 'g') as reason, count(*) as urls,
        row_number() over (partition by site order by urls desc, reason) as place
    from failed_urls group by site, reason
)
select site, if(place <= {LISTED_REASONS}, reason, 'other reasons') as reason,
    sum(urls)::bigint as urls, min(place) as place
from ranked group by 1, 2
"""


def print_overview(
    db: DuckDBPyConnection, home: Home, sites: Sequence[str], with_outcomes: bool
) -> None:
    """A row for each site, then a line for each thing that went wrong."""
    db.execute("set variable sites = ?::text[]", [sites])
    db.execute(_LAST_HARVESTS)
    db.execute(f"create or replace temp view scores as {site_scores(db)}")
    db.execute(f"create or replace temp view scored_fields as {field_scores(db)}")
    db.execute(_FAILURE_REASONS)
    _print_filled_columns(db.execute(_OVERVIEW, {"sites": sites}))
    parameters = {"sites": sites, "first_rank": 1 if with_outcomes else 2}
    if problems := db.execute(_PROBLEMS, {**parameters, "forbidden": FORBIDDEN}).fetchall():
        print()
    for site, problem in problems:
        print(plain(f"{site}: {problem}"))
    doubted = db.execute("select min(site) from doubts where list_contains(?, site)", [sites])
    if site := doubted.fetchall()[0][0]:
        print("To see why, and how to mend it:", plain(command_line(home, "explain", site)))


def print_summary(home: Home, sites: Sequence[str]) -> None:
    with connect(home.root) as db:
        print()
        print_overview(db, home, sites, with_outcomes=False)
        largest = "select site from wide_tables where list_contains(?, site) and row_count > 0"
        found = db.execute(f"{largest} order by row_count desc, site limit 1", [sites]).fetchall()
        if not found:
            query = "select site, page_count, reason from templates"
        else:
            query = f"select * from {wide_table(db, found[0][0])}"
            print(f"\nSome objects of {plain(found[0][0])}:")
            print_sample(db, found[0][0])
        for dataset in published_datasets(db, home, sites):
            print()
            print_dataset(db, home, dataset, with_sample=True)
            query = f"select * from datasets.{identifier(dataset)}"
        print_price_comparison(db, sites)
    print("\nNext:", plain(command_line(home, "sql", query)))


def print_sample(db: DuckDBPyConnection, site: str) -> None:
    fields = db.execute(
        """select field from fields where site = ? and type != 'list' and not is_core
        order by label_source = 'page' desc, coverage desc, position limit ?""",
        [site, SAMPLE_FIELDS],
    ).fetchall()
    columns = ", ".join(map(identifier, ["title", "price", "currency", *(f for (f,) in fields)]))
    db.execute(f"select {columns} from {wide_table(db, site)} limit {SAMPLE_ROWS}")
    _print_filled_columns(db, widest=SAMPLE_CHARACTERS)


def _print_filled_columns(result: DuckDBPyConnection, widest: int | None = None) -> None:
    names, rows = [column[0] for column in result.description], result.fetchall()
    filled = [i for i in range(len(names)) if any(row[i] is not None for row in rows)] or [0]
    print_table([names[i] for i in filled], [[row[i] for i in filled] for row in rows], widest)
