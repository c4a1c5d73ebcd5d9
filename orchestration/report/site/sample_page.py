"""One stored page, with the values of its first objects."""

from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from extractors.document import Element, parse
from extractors.wrappers.applying import Applier, ExtractedObject
from orchestration.explaining import HarvestedSite
from orchestration.report.site.inert_page import Value, element_at, inert_copy, is_seen
from orchestration.report.site.printed_price import printed_anywhere, printed_around
from warehouse.home import Home

MARKED_OBJECTS = 3

# The fullest page would look too good. One with no price would not show where prices are read.
_TYPICAL_URL = """
with object_pages as (
    select objects.source_url as url, count(label) as pair_count, count(price) > 0 as has_price
    from objects left join pairs using (site, url) where site = ? group by 1
    qualify has_price = bool_or(has_price) over ()
)
select list(url order by pair_count, url)[count(*) // 2 + 1] from object_pages
"""


@dataclass(frozen=True)
class SamplePage:
    """`objects` are the values of the first ones, of which `body` highlights the `marked`.

    `records` is how many a list has.
    """

    url: str
    body: str
    objects: list[list[Value]]
    marked: set[Value]
    records: int | None


def read_sample_page(db: DuckDBPyConnection, home: Home, name: str) -> SamplePage | None:
    ((url,),) = db.execute(_TYPICAL_URL, [name]).fetchall()
    site = HarvestedSite(home, name)
    # A newer harvest may be stored and not yet published.
    if site.scan("objects").filter(source_url=url).collect().is_empty():
        return None
    # The places of the title and the price are not stored, so the page is read again.
    document = parse(site.page(url))
    found = Applier(site.wrapper, site.corrections, decides=False)(document).objects
    if not found:
        return None
    objects = [object_values(document.root, one) for one in found[:MARKED_OBJECTS]]
    body, marked = inert_copy(document.root, [value for values in objects for value in values])
    return SamplePage(
        url, body, objects, marked, len(found) if found[0].row["url"] != url else None
    )


def object_values(root: Element, found: ExtractedObject) -> list[Value]:
    row, origins, _ = found
    core = {name: Value(name, str(row[name]), origin.xpath) for name, origin in origins.items()}
    title = element_at(root, core["title"].xpath) if "title" in core else None
    for name in core.keys() & {"price", "regular_price"}:
        element = element_at(root, core[name].xpath)
        if element is not None and is_seen(element) and origins[name].is_printed:
            printed = printed_around(element, row[name])
        else:
            printed = printed_anywhere(root, title, row[name])
        core[name] = core[name]._replace(printed=printed)
    for name in core.keys() & {"currency", "price_unit"}:
        if "price" in core and core[name].xpath == core["price"].xpath:
            core[name] = core[name]._replace(printed=core["price"].printed)
    pairs = (Value(pair["label"], pair["value"], pair["xpath"]) for pair in row["pairs"])
    return [*core.values(), *pairs]
