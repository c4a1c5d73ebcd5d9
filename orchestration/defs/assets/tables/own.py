"""The user's own models and datasets as assets, each with a check that says what is wrong."""

import hashlib
import re
from collections.abc import Iterator

import dagster as dg

from orchestration.defs.assets.tables.contents import contents_of
from warehouse.publish.own_models.building import OwnBuild
from warehouse.publish.own_models.planning import ModelsPlan
from warehouse.tables.outlines import Catalogue

GROUP = "own_models"
DATASETS = "datasets"
CHECK = "works"
FILE = "file"


def own_specs(plan: ModelsPlan) -> tuple[list[dg.AssetSpec], list[dg.AssetCheckSpec]]:
    """A file that is broken is an asset too, so that its check has a place."""
    keys = _keys(plan)
    specs = [
        dg.AssetSpec(
            keys[file],
            deps=[keys[plan.models[n]] if n in plan.models else dg.AssetKey(n) for n in own.inputs],
            description=own.description or _about(own.dataset),
            metadata={FILE: file},
            group_name=DATASETS if own.dataset else GROUP,
            kinds={"dbt", "duckdb"},
            skippable=True,
        )
        for file, own in plan.files.items()
    ]
    about = "It was built, and its tests passed."
    return specs, [dg.AssetCheckSpec(CHECK, asset=spec.key, description=about) for spec in specs]


def selected_files(context: dg.AssetExecutionContext, plan: ModelsPlan) -> frozenset[str]:
    keys = _loaded_keys(context, plan)
    return frozenset(file for file, key in keys.items() if key in context.selected_asset_keys)


def own_results(
    context: dg.AssetExecutionContext,
    plan: ModelsPlan,
    build: OwnBuild,
    catalogue: Catalogue,
    is_brief: bool,
) -> Iterator[dg.MaterializeResult[None] | dg.AssetCheckResult]:
    """`plan` is as it was when the definitions were loaded, so the log has every problem."""
    for file, causes in build.problems.items():
        context.log.warning(f"{file}: {'; '.join(causes)}")
    for file, key in _loaded_keys(context, plan).items():
        own = plan.files[file]
        is_kept = own.dataset and not is_brief and file not in build.problems
        if (file in build.built or is_kept) and key in context.selected_asset_keys:
            metadata = contents_of(catalogue, *own.relation, of_objects=bool(own.dataset))
            yield dg.MaterializeResult(asset_key=key, metadata=metadata)
        if dg.AssetCheckKey(key, CHECK) in context.selected_asset_check_keys:
            cause = "; ".join(build.problems.get(file, []))
            yield dg.AssetCheckResult(
                asset_key=key,
                check_name=CHECK,
                passed=not cause,
                metadata={"cause": cause} if cause else {},
            )


def _loaded_keys(context: dg.AssetExecutionContext, plan: ModelsPlan) -> dict[str, dg.AssetKey]:
    """In another project they have a prefix."""
    keys = {spec.metadata.get(FILE): spec.key for spec in context.assets_def.specs}
    return {file: keys[file] for file in plan.files if file in keys}


def _keys(plan: ModelsPlan) -> dict[str, dg.AssetKey]:
    names = {file: name for name, file in plan.models.items()}
    return {
        file: _key(DATASETS, own.dataset) if own.dataset else _key("own", names.get(file, file))
        for file, own in plan.files.items()
    }


def _about(dataset: str | None) -> str | None:
    return dataset and "One row is an object of one of the dataset's sites, with the asked fields."


def _key(prefix: str, name: str) -> dg.AssetKey:
    # Dagster makes a Python name of each key, and no two of those may be the same.
    safe = re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_")
    if safe != name:
        safe += f"_{hashlib.sha256(name.encode()).hexdigest()[:6]}"
    return dg.AssetKey([prefix, safe])
