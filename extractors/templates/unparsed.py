"""Placing a page by its source alone, where that leaves no doubt. Parsing costs five times more."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

MIN_PAGES = 10
# With fewer classes in common than this, they say too little of a template.
MIN_CLASSES = 15
MAX_NEW_CLASSES = 1
# How much smaller or larger than all of a cluster's sampled pages another may be.
SIZE_SLACK = 1.25

_FIRST_CLASS = re.compile(rb"""class=["']([a-zA-Z_-]+)""")


class SourceClasses(NamedTuple):
    classes: frozenset[bytes]
    size: int


def source_classes(source: bytes) -> SourceClasses:
    return SourceClasses(frozenset(_FIRST_CLASS.findall(source)), len(source))


@dataclass(frozen=True)
class _Profile:
    """What all of a cluster's sampled pages have, and what any has."""

    always: frozenset[bytes]
    ever: frozenset[bytes]
    sizes: range

    @classmethod
    def of(cls, pages: Sequence[SourceClasses]) -> _Profile:
        classes, sizes = [page.classes for page in pages], [page.size for page in pages]
        return cls(
            frozenset.intersection(*classes),
            frozenset.union(*classes),
            range(int(min(sizes) / SIZE_SLACK), int(max(sizes) * SIZE_SLACK) + 1),
        )

    def admits(self, page: SourceClasses) -> bool:
        is_whole = page.size in self.sizes and self.always <= page.classes
        return is_whole and len(page.classes - self.ever) <= MAX_NEW_CLASSES


class UnparsedPlacer:
    """Knows the clusters whose profile admits no sampled page of another."""

    def __init__(self, clusters: Mapping[int, Sequence[SourceClasses]]) -> None:
        self._profiles: dict[int, _Profile] = {}
        for label, pages in clusters.items():
            profile = _Profile.of(pages)
            others = (page for other, its in clusters.items() if other != label for page in its)
            is_distinctive = len(pages) >= MIN_PAGES and len(profile.always) >= MIN_CLASSES
            if is_distinctive and not any(map(profile.admits, others)):
                self._profiles[label] = profile

    def place(self, source: bytes) -> int | None:
        if not self._profiles:
            return None
        page = source_classes(source)
        labels = [label for label, profile in self._profiles.items() if profile.admits(page)]
        return labels[0] if len(labels) == 1 else None
