"""Offers into products, by their mean likeness, so that no weak link chains two products."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

MIN_CONFIDENCE = 0.5

Link = tuple[int, int, float]


class Groups:
    """Two groups join while the mean over all their pairs is high enough, the surest first.

    A pair that is no link counts as 0. Two offers of one site, or a vetoed pair, keep them apart.
    """

    def __init__(
        self, sites: Sequence[int], links: Iterable[Link], is_vetoed: Callable[[int, int], bool]
    ) -> None:
        self._sites, self._is_vetoed = sites, is_vetoed
        self._members = {at: [at] for at in range(len(sites))}
        self._next_key = len(sites)
        self._sums: dict[int, dict[int, float]] = defaultdict(dict)
        self._waiting: list[tuple[float, int, int]] = []
        for one, other, confidence in links:
            self._link(one, other, confidence)

    def join(self, offers: Iterable[int]) -> None:
        """Whatever speaks against it. They must not be in groups yet."""
        first, *others = offers
        for other in others:
            first = self._merge(first, other)

    def settle(self) -> list[list[int]]:
        while self._waiting:
            _, one, other = heapq.heappop(self._waiting)
            if one in self._members and other in self._members and self._may_join(one, other):
                self._merge(one, other)
        return sorted(map(sorted, self._members.values()))

    def _may_join(self, one: int, other: int) -> bool:
        ours, theirs, sites = self._members[one], self._members[other], self._sites
        return {sites[at] for at in ours}.isdisjoint(sites[at] for at in theirs) and not any(
            self._is_vetoed(a, b) for a in ours for b in theirs
        )

    def _merge(self, one: int, other: int) -> int:
        key, self._next_key = self._next_key, self._next_key + 1
        self._members[key] = self._members.pop(one) + self._members.pop(other)
        sums: dict[int, float] = defaultdict(float)
        for part in (one, other):
            for neighbour, total in self._sums.pop(part, {}).items():
                if neighbour in self._members:
                    sums[neighbour] += total
                    del self._sums[neighbour][part]
        for neighbour, total in sums.items():
            self._link(neighbour, key, total)
        return key

    def _link(self, one: int, other: int, total: float) -> None:
        self._sums[one][other] = self._sums[other][one] = total
        mean = total / (len(self._members[one]) * len(self._members[other]))
        if mean >= MIN_CONFIDENCE:
            heapq.heappush(self._waiting, (-mean, one, other))
