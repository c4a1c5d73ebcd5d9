"""What the report says of each site."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from duckdb import DuckDBPyConnection

from orchestration.messages.failures import describe_failure
from orchestration.messages.scores import site_scores
from orchestration.report.rows import Listing, Row, fetch_listing, fetch_rows
from orchestration.report.site.columns import Column, read_columns
from orchestration.report.site.held_back import HeldBack, read_held_back
from orchestration.report.site.prices import PriceChanges, read_price_changes
from orchestration.report.site.relearnings import Relearning, read_relearnings
from orchestration.report.site.sample_objects import SampleObjects, read_sample_objects
from orchestration.report.site.sample_page import SamplePage, read_sample_page
from orchestration.report.site.variants import Variants, read_variants
from orchestration.settings.model import same_name
from warehouse import WarehouseError
from warehouse.home import Home
from warehouse.quoting import literal

EXAMPLE_URLS = 3

_T = TypeVar("_T")

_TEMPLATES = """select templates.*, coalesce(examples, []) as examples
from templates left join (
    select template_id, min(url, {examples}) as examples from pages where site = {site} group by 1
) using (template_id)
where site = {site} order by is_object_template desc, page_count desc, template_id"""


@dataclass(frozen=True)
class SiteReport:
    """`failures` say why a part is missing, by the part's name."""

    name: str
    overview: Row
    held_back: HeldBack | None
    doubts: list[Row]
    templates: Listing
    relearnings: list[Relearning]
    prices: PriceChanges | None
    columns: list[Column]
    objects: SampleObjects | None
    variants: Variants | None
    sample: SamplePage | None
    failures: dict[str, str]


def choose_sites(db: DuckDBPyConnection, names: Sequence[str]) -> list[str]:
    known = [row["site"] for row in fetch_rows(db, "select distinct site from harvests order by 1")]
    chosen = []
    for name in names:
        if (site := same_name(name, known)) is None:
            published = ", ".join(known) or "none"
            raise WarehouseError(f"No site named {name!r} is published. There are: {published}.")
        chosen.append(site)
    return list(dict.fromkeys(chosen)) or known


def read_site(db: DuckDBPyConnection, home: Home, site: str) -> SiteReport:
    failures: dict[str, str] = {}

    def part(name: str, read: Callable[..., _T], *arguments: object) -> _T | None:
        try:
            return read(db, *arguments)
        except Exception as error:
            failures[name] = describe_failure(error)
            return None

    overview = _read_overview(db, site)
    columns = part("field coverage", read_columns, site) or []
    objects = sample = None
    if overview["objects"]:
        objects = part("sample objects", read_sample_objects, site, columns)
        sample = part("sample page", read_sample_page, home, site)
    return SiteReport(
        site,
        overview,
        held_back=read_held_back(db, home, site),
        doubts=fetch_rows(db, "from doubts where site = ? order by position", site),
        templates=fetch_listing(db, _TEMPLATES.format(examples=EXAMPLE_URLS, site=literal(site))),
        relearnings=read_relearnings(db, site),
        prices=part("price changes", read_price_changes, site),
        columns=columns,
        objects=objects,
        variants=part("variants", read_variants, site),
        sample=sample,
        failures=failures,
    )


def _read_overview(db: DuckDBPyConnection, site: str) -> Row:
    (overview,) = fetch_rows(
        db,
        f"""select harvest_id, started_at, outcome, message, page_f1, pair_f1, field_f1,
            (select count(*) from pages where site = $1) as pages,
            (
                select count(distinct source_url) from objects
                where site = $1 and url != source_url
            ) as list_pages,
            coalesce(row_count, 0) as objects,
            coalesce(field_count, 0) as fields
        from harvests left join wide_tables using (site)
        left join ({site_scores(db)}) using (site)
        where site = $1 order by harvest_id desc limit 1""",
        site,
    )
    return overview
