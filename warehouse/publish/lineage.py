"""Which of dbt's models and tests a publish has to run, derived from the project's lineage.

A model runs if a source above it changed. It may say when it is sure to have no rows, and is then
left alone: `needs_rows_in` names a source that must have some.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

from warehouse.releases import Inputs


@dataclass(frozen=True)
class Node:
    """A model or a test. `parents` and `subject`, the model that a test is about, are ids."""

    name: str
    parents: list[str]
    materialized: str
    is_published: bool
    subject: str | None = None
    needs_rows_in: str | None = None

    @classmethod
    def of(cls, node: Mapping[str, Any]) -> Node:
        config = node["config"]
        return cls(
            node["name"],
            node["depends_on"]["nodes"],
            config["materialized"],
            is_published=bool(node["relation_name"]) and node["schema"] == "main",
            subject=node.get("attached_node"),
            needs_rows_in=config["meta"].get("needs_rows_in"),
        )


class Lineage:
    """`nodes` are by dbt's ids, each after its parents."""

    def __init__(self, manifest: Mapping[str, Any]) -> None:
        self._sources = {key: source["name"] for key, source in manifest["sources"].items()}
        nodes = {key: Node.of(node) for key, node in manifest["nodes"].items()}
        order = TopologicalSorter({key: node.parents for key, node in nodes.items()})
        self.nodes = {key: nodes[key] for key in order.static_order() if key in nodes}

    @classmethod
    def read(cls, manifest: Path) -> Lineage:
        return cls(json.loads(manifest.read_bytes()))

    def stale(self, before: Inputs, after: Inputs, tables: Set[str]) -> set[str]:
        """The names of all that must run on a database that has `tables`, built from `before`."""
        changes = {
            key: {site for site, _ in before.get(name, {}).items() ^ after.get(name, {}).items()}
            for key, name in self._sources.items()
        }
        stale = set()
        for key, node in self.nodes.items():
            sites = {site for parent in node.parents for site in changes[parent]}
            sites = _with_rows(node, sites, before, after)
            if subject := self.nodes.get(node.subject or ""):
                sites = _with_rows(subject, sites, before, after)
            changes[key] = sites
            is_missing = node.is_published and node.name not in tables
            if is_missing or (sites and (node.is_published or node.materialized == "test")):
                stale.add(key)
        return self._with_views(stale)

    def chosen(self, names: Set[str]) -> set[str]:
        """These, and every test that involves one, also if it compares it with other tables."""
        keys = {key for key, node in self.nodes.items() if node.name in names}
        return self._with_views(
            key
            for key, node in self.nodes.items()
            if key in keys or (node.materialized == "test" and keys.intersection(node.parents))
        )

    def _with_views(self, keys: Iterable[str]) -> set[str]:
        """The staging views are never published, so each build makes those that it reads."""
        needed = set(keys)
        for key, node in reversed(self.nodes.items()):
            if key in needed:
                parents = self.nodes.keys() & node.parents
                needed.update(parent for parent in parents if not self.nodes[parent].is_published)
        nodes = (self.nodes[key] for key in needed)
        return {node.name for node in nodes if node.materialized != "ephemeral"}


def _with_rows(model: Node, sites: set[str], before: Inputs, after: Inputs) -> set[str]:
    """Of the `sites` whose inputs changed, those that can make a difference to `model`."""
    if not model.needs_rows_in:
        return sites
    had, has = (inputs.get(model.needs_rows_in, {}).keys() for inputs in (before, after))
    if not (had or has):
        return set()
    return sites & (had | has) if model.materialized == "per_site" else sites
