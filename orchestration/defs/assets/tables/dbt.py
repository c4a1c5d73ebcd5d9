"""The dbt models as assets, and their tests as asset checks."""

from collections.abc import Iterator
from typing import Any

import dagster as dg

from orchestration.dbt_process import with_dbt
from orchestration.defs.assets.metadata import ROW_COUNT
from orchestration.defs.assets.tables.contents import contents_of, outlined
from orchestration.defs.assets.tables.dbt_specs import UNIQUE_ID, bare_assets, described_assets
from orchestration.defs.assets.tables.own import own_results, own_specs, selected_files
from orchestration.defs.assets.tables.site_tables import BUILDER, site_table_events
from orchestration.defs.run_log import failing_plainly
from orchestration.messages.failures import SettingsError
from orchestration.settings import load_settings
from orchestration.settings.datasets import declare
from warehouse import connect
from warehouse.errors import WarehouseError
from warehouse.home import Home
from warehouse.publish.dbt_runner import NodeResult, manifest_file
from warehouse.publish.lineage import Lineage
from warehouse.publish.own_models.planning import ModelsPlan, plan_own_models
from warehouse.publish.publishing import Publication, Selection, last_datasets, publish
from warehouse.releases import Datasets
from warehouse.tables.outlines import Catalogue

# Or Dagster would skip the delivery, which also tries again to send the alerts of earlier runs.
ALWAYS_REPORTED = "alerts"
MAIN = "main"
# A run with this tag reports only what it built, which saves the command line a second. The UI
# takes the rest for out of date, until a run without the tag has reported them.
BRIEF_TAG = "winnow/brief"


def build_dbt_assets(
    home: Home, step: str = "warehouse", is_bare: bool = False
) -> dg.AssetsDefinition:
    datasets = _datasets(home)
    # With nothing to plan, the run can start while dbt is still loading.
    has_own = datasets or home.models.exists()
    plan = with_dbt(plan_own_models, home, datasets) if has_own else ModelsPlan()

    def published_models(context: dg.AssetExecutionContext) -> Iterator[Any]:
        is_whole = len(context.selected_asset_keys) == len(ours.keys) + len(plan.files)
        selection = None if is_whole else _selection(context, plan)
        is_brief = not is_whole or BRIEF_TAG in context.run.tags
        with failing_plainly(context.log, "Publishing"):
            publication = with_dbt(publish, home, selection, _datasets(home))
        results = {result.unique_id: result for result in publication.results}
        context.log.debug("\n".join(f"{name}: {result.status}" for name, result in results.items()))
        if not publication.failures:
            context.log.info(f"Published. Sites that changed: {len(publication.sites):,}.")
            with connect(home.root) as db:
                catalogue = Catalogue(db)
                yield from _materializations(context, home, publication, catalogue, is_brief)
                yield from own_results(context, plan, publication.own, catalogue, is_brief)
        yield from _check_results(context, results, is_published=not publication.failures)
        for failure in publication.failures[:1]:
            cause = " ".join(str(failure.message).split())
            if selection and failure.failures:
                cause += ". If it compares tables, select them together."
            with failing_plainly(context.log, "Publishing"):
                raise WarehouseError(f"{failure.unique_id}: {cause}")

    if is_bare:
        ours = bare_assets(manifest_file(home), step)(published_models)
    else:
        ours = described_assets(manifest_file(home), step, _columns(home))(published_models)
    if not plan.files:
        return ours
    # In the same step, since they are published together.
    specs, check_specs = own_specs(plan)
    return dg.multi_asset(
        name=step,
        specs=[*ours.specs, *specs],
        check_specs=[*ours.check_specs, *check_specs],
        can_subset=True,
        allow_arbitrary_check_specs=True,
    )(published_models)


def _datasets(home: Home) -> Datasets:
    try:
        return declare(load_settings(home).datasets)
    except SettingsError:  # harvests and alerts report it, and what is stored is still published
        return last_datasets(home)


def _columns(home: Home) -> dict[str, dict[str, str]]:
    try:
        with connect(home.root) as db:
            return Catalogue(db).columns(MAIN)
    except WarehouseError:  # nothing is published yet
        return {}


def _selection(context: dg.AssetExecutionContext, plan: ModelsPlan) -> Selection:
    assets, checks = context.selected_asset_keys, context.selected_asset_check_keys
    selected: list[dg.AssetSpec | dg.AssetCheckSpec] = [
        *(spec for spec in context.assets_def.specs if spec.key in assets),
        *(spec for spec in context.assets_def.check_specs if spec.key in checks),
    ]
    ids = (spec.metadata[UNIQUE_ID] for spec in selected if UNIQUE_ID in spec.metadata)
    return Selection(frozenset(map(_name_in, ids)), selected_files(context, plan))


def _name_in(unique_id: str) -> str:
    # It is `TYPE.PROJECT.NAME`, and a test's has a hash after that.
    return unique_id.split(".")[2]


def _materializations(
    context: dg.AssetExecutionContext,
    home: Home,
    publication: Publication,
    catalogue: Catalogue,
    is_brief: bool,
) -> Iterator[dg.MaterializeResult[None] | dg.AssetMaterialization]:
    """`seconds` is 0 for a table that was up to date, or was created empty."""
    metadata = context.assets_def.metadata_by_key
    keys = {metadata[key].get(UNIQUE_ID): key for key in context.selected_asset_keys}
    seconds = {result.unique_id: round(result.seconds, 2) for result in publication.results}
    # Each model after its inputs, as Dagster requires.
    for unique_id, node in Lineage.read(manifest_file(home)).nodes.items():
        is_new = unique_id in seconds or node.name in {*publication.created, ALWAYS_REPORTED}
        if (key := keys.get(unique_id)) and (is_new or not is_brief):
            if node.is_published:
                content = contents_of(catalogue, MAIN, node.name)
            else:
                content = _staged(publication, node.name) or _last_staged(context.instance, key)
            took = {"seconds": seconds.get(unique_id, 0.0)}
            yield dg.MaterializeResult(asset_key=key, metadata=content | took)
            if node.name == BUILDER and is_new:
                yield from site_table_events(catalogue, publication.sites, key.path[:-1])


def _staged(publication: Publication, name: str) -> dict[str, Any]:
    if not (view := publication.staged.get(name)):
        return {}
    sites = f"the sites that had changed when it last ran: {len(publication.sites):,}"
    return outlined(view) | {"rows_are_of": sites}


def _last_staged(instance: dg.DagsterInstance, key: dg.AssetKey) -> dict[str, Any]:
    """A staging view that has never run has never had rows to pass on."""
    event = instance.get_latest_materialization_event(key)
    last = event and event.asset_materialization
    return dict(last.metadata) if last else {ROW_COUNT: 0}


def _check_results(
    context: dg.AssetExecutionContext, results: dict[str, NodeResult], is_published: bool
) -> Iterator[dg.AssetCheckResult]:
    """Only rows that passed are ever published, so a test that had no new ones still holds."""
    for spec in context.assets_def.check_specs:
        if UNIQUE_ID not in spec.metadata or spec.key not in context.selected_asset_check_keys:
            continue
        result = results.get(spec.metadata[UNIQUE_ID])
        if result.status != "skipped" if result else is_published:
            yield dg.AssetCheckResult(
                asset_key=spec.asset_key,
                check_name=spec.name,
                passed=not result or result.status == "pass",
                metadata={
                    "status": result.status if result else "no new rows to test",
                    "offending_rows": result.failures if result else 0,
                },
            )
