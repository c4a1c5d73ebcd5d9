"""The compiled rules as a table that gives each text its role."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from extractors.wrappers.compiled.forms import SURROUNDINGS, Texts
from extractors.wrappers.compiled.rules import Rule


class _Fork(NamedTuple):
    surrounding: str
    branches: dict[Hashable, Rule | _Fork]

    def follow(self, texts: Texts, at: int) -> Rule | None:
        entry = self.branches.get(SURROUNDINGS[self.surrounding](texts, at))
        return entry.follow(texts, at) if isinstance(entry, _Fork) else entry


class Lookup:
    def __init__(self, rules: Iterable[Rule]) -> None:
        self._table: dict[Hashable, Rule | _Fork] = {}
        for rule in rules:
            if rule.given.keys() <= SURROUNDINGS.keys():
                self._add(rule)

    def _add(self, rule: Rule) -> None:
        table = self._table
        key: Hashable = rule.path, rule.form
        for surrounding, value in rule.given.items():
            fork = table.setdefault(key, _Fork(surrounding, {}))
            if not isinstance(fork, _Fork):
                return
            table, key = fork.branches, value
        table[key] = rule

    def rules(self, texts: Texts) -> list[Rule | None]:
        """None for a text that no rule knows."""
        entries = map(self._table.get, zip(texts.paths, texts.forms, strict=True))
        return [
            entry.follow(texts, at) if isinstance(entry, _Fork) else entry
            for at, entry in enumerate(entries)
        ]
