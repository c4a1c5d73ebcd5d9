"""Each site's own table as an asset.

The model `wide_tables` builds them, so no run plans them, and a run's cost does not grow with the
sites that it leaves alone.
"""

from collections.abc import Iterable, Iterator, Sequence

import dagster as dg

from orchestration.defs.assets.metadata import markdown_text
from orchestration.defs.assets.tables.contents import contents_of
from warehouse import connect
from warehouse.home import Home
from warehouse.quoting import identifier
from warehouse.releases import Release
from warehouse.site_names import wide_table_name
from warehouse.tables.outlines import Catalogue

GROUP = SCHEMA = "sites"
BUILDER = "wide_tables"
_LABELS = """
select field, concat(label, ', in ' || unit, if(label_source = 'page', '', ' (not printed)'))
from main.fields where site = ? and not is_core
"""


def site_table_specs(sites: Iterable[str], key_prefix: Sequence[str] = ()) -> list[dg.AssetSpec]:
    return [
        dg.AssetSpec(
            [*key_prefix, SCHEMA, site],
            deps=[dg.AssetKey([*key_prefix, BUILDER])],
            description="One row is an object of the site, with a column for each of its fields.",
            metadata={"dagster/table_name": f"{SCHEMA}.{identifier(site)}"},
            group_name=GROUP,
            kinds={"duckdb"},
        )
        for site in sites
    ]


def site_table_events(
    catalogue: Catalogue, sites: Iterable[str], key_prefix: Sequence[str] = ()
) -> Iterator[dg.AssetMaterialization]:
    """None for a site that has no table."""
    tables = catalogue.columns(SCHEMA)
    for site in sites:
        if name := wide_table_name(site, tables):
            labels = catalogue.db.execute(_LABELS, [site]).fetchall()
            about = {field: markdown_text(label) for field, label in labels}
            metadata = contents_of(catalogue, SCHEMA, name, about=about)
            yield dg.AssetMaterialization([*key_prefix, SCHEMA, site], metadata=metadata)


def record_site_tables(instance: dg.DagsterInstance, home: Home) -> None:
    """Those that an older Winnow built, which the UI would show as never made."""
    if release := Release.current(home):
        last = instance.get_latest_materialization_event
        unknown = [site for site in release.revisions if not last(dg.AssetKey([SCHEMA, site]))]
        with connect(home.root) as db:
            for event in site_table_events(Catalogue(db), unknown):
                instance.report_runless_asset_event(event)
