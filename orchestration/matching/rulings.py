"""The user's "same" and "different", as places among the offers."""

from __future__ import annotations

from collections import defaultdict
from itertools import combinations

import polars as pl

from orchestration.settings.addresses import object_key
from orchestration.settings.matching import MatchingSettings


class Rulings:
    """`problems` say which could not be applied."""

    def __init__(self, offers: pl.DataFrame, settings: MatchingSettings) -> None:
        self.problems: list[str] = []
        self._places: dict[tuple[str, str], list[int]] = defaultdict(list)
        named = offers.select("urls", "variant_id") if settings.same or settings.different else None
        for at, (urls, variant_id) in enumerate(() if named is None else named.iter_rows()):
            for key in set(map(object_key, urls)):
                for variant in {"", variant_id or ""}:
                    self._places[key, variant].append(at)
        self.same = [self._single(ruling) for ruling in settings.same]
        self.different = [
            [one, other]
            for ruling in settings.different
            for ours, theirs in combinations([self._find("different", its) for its in ruling], 2)
            for one in ours
            for other in theirs
        ]

    def _single(self, ruling: list[str]) -> list[int]:
        found = {name: self._find("same", name) for name in ruling}
        self.problems += [
            f"matching.same: {name} has {len(places)} variants: add a space and the variant_id"
            for name, places in found.items()
            if len(places) > 1
        ]
        return [places[0] for places in found.values() if len(places) == 1]

    def _find(self, setting: str, name: str) -> list[int]:
        url, _, variant_id = name.partition(" ")
        places = self._places.get((object_key(name), "")) or self._places.get(
            (object_key(url), variant_id.strip())
        )
        if not places:
            self.problems.append(f"matching.{setting}: no matched site has {name}")
        return places or []
