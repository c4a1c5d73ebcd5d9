"""The dbt project as Dagster's assets and checks: in full, or just as much as a run needs."""

import hashlib
import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import dagster as dg

from orchestration.defs.assets.tables.contents import COLUMNS, column_schema

UNIQUE_ID = "dagster_dbt/unique_id"

Decorator = Callable[[Callable[..., Any]], dg.AssetsDefinition]


def described_assets(manifest: Path, step: str, columns: Mapping[str, dict[str, str]]) -> Decorator:
    """With what the UI shows. `columns` are each published table's: dbt knows only some."""
    # Takes seconds to import, since it loads all of dbt.
    from dagster_dbt import DagsterDbtTranslator, DagsterDbtTranslatorSettings, dbt_assets

    class Translator(DagsterDbtTranslator):
        def get_description(self, dbt_resource_props: Mapping[str, Any]) -> str:
            return str(dbt_resource_props["description"]).strip()  # without the model's SQL

        def get_metadata(self, dbt_resource_props: Mapping[str, Any]) -> Mapping[str, Any]:
            metadata = {**super().get_metadata(dbt_resource_props)}
            metadata.pop(COLUMNS, None)
            if types := columns.get(dbt_resource_props["name"]):
                about = {n: c["description"] for n, c in dbt_resource_props["columns"].items()}
                metadata[COLUMNS] = column_schema(types, about)
            return metadata

    # Every source is a part of the one asset `site/snapshots`.
    settings = DagsterDbtTranslatorSettings(enable_duplicate_source_asset_keys=True)
    return dbt_assets(manifest=manifest, name=step, dagster_dbt_translator=Translator(settings))


def bare_assets(manifest: Path, step: str) -> Decorator:
    """The same keys, lineage, code versions and checks, with no need to import dbt."""
    parsed = json.loads(manifest.read_bytes())
    nodes = parsed["nodes"] | parsed["sources"]

    def inputs(node: dict[str, Any]) -> set[dg.AssetKey]:
        parents = (nodes[unique_id] for unique_id in node["depends_on"]["nodes"])
        return {key for p in parents for key in (inputs(p) if _is_ephemeral(p) else [_key(p)])}

    specs = [
        dg.AssetSpec(
            _key(node),
            deps=sorted(inputs(node)),
            group_name=node["meta"]["dagster"]["group"],
            code_version=hashlib.sha1(node["raw_code"].encode(), usedforsecurity=False).hexdigest(),
            metadata={UNIQUE_ID: unique_id},
            skippable=True,
        )
        for unique_id, node in nodes.items()
        if node["resource_type"] == "model" and not _is_ephemeral(node)
    ]
    checks = [
        dg.AssetCheckSpec(
            node["name"],
            asset=_key(subject),
            additional_deps=sorted(inputs(node) - {_key(subject)}),
            blocking=node["config"]["severity"].lower() == "error",
            metadata={UNIQUE_ID: unique_id},
        )
        for unique_id, node in nodes.items()
        if (subject := nodes.get(node.get("attached_node"))) and not _is_ephemeral(subject)
    ]
    return dg.multi_asset(
        name=step,
        specs=specs,
        check_specs=checks,
        can_subset=True,
        allow_arbitrary_check_specs=True,
    )


def _is_ephemeral(node: dict[str, Any]) -> bool:
    return bool(node["config"].get("materialized") == "ephemeral")


def _key(node: dict[str, Any]) -> dg.AssetKey:
    config = node["config"]
    given = config["meta"].get("dagster", {}).get("asset_key")
    return dg.AssetKey(given or [*filter(None, [config.get("schema")]), node["name"]])
