"""The blocks of a template that never gave a value, and so need not be read."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from extractors.candidates.zones import OWN
from extractors.learning.compiling.roles import heading_of
from extractors.learning.compiling.traces import Sampled

# A block is skipped only if it stood on this many sampled pages, and gave no value on any.
MIN_PAGES_UNUSED = 10
MIN_RUNS = 3
# A sale price or "sold out" may turn up this many runs away, though no sample had one.
MARGINS = {"price": 12, "title": 5}

# The runs that are read. A skipped block leaves its path in their place.
Kept = list[int | str]


class Blocks:
    """`skipped_paths` are the widest blocks that hold nothing `needed`."""

    def __init__(self, sample: Sequence[Sampled], also_needed: Iterable[str]) -> None:
        above: dict[str, set[str]] = defaultdict(set)
        for path, parent in set().union(*(sampled.trace.edges for sampled in sample)):
            above[path].add(parent)
        page_counts = Counter(
            path
            for sampled in sample
            for path in {path for path, a, b in sampled.trace.blocks if b - a >= MIN_RUNS}
        )
        used = {path for sampled in sample for path in _used_paths(sampled)}
        self.needed = _reach(used.union(also_needed), above)
        self.skipped_paths = frozenset(
            path
            for path, parents in above.items()
            if path not in self.needed and not parents.isdisjoint(self.needed)
            if page_counts[path] >= MIN_PAGES_UNUSED
        )


def kept_runs(sampled: Sampled, skipped: frozenset[str]) -> Kept:
    gaps: dict[int, tuple[str, int]] = {}
    for path, start, end in sampled.trace.blocks:  # the widest come last
        if path in skipped:
            gaps[start] = path, end
    kept: Kept = []
    at = 0
    while at < len(sampled.trace.texts):
        entry, at = gaps.get(at, (at, at + 1))
        kept.append(entry)
    return kept


def _reach(paths: Iterable[str], steps: Mapping[str, set[str]]) -> set[str]:
    reached, waiting = set(), list(paths)
    while waiting:
        if (path := waiting.pop()) not in reached:
            reached.add(path)
            waiting += steps.get(path, ())
    return reached


def _used_paths(sampled: Sampled) -> Iterator[str]:
    page, values = sampled.page, sampled.values
    found = [chosen.candidate for chosen in (*values.core.values(), *values.facts)]
    spans = [(candidate.start, candidate.end) for candidate in found if candidate.start >= 0]
    spans += [(pair.start, pair.end) for pair in values.pairs]
    headings = (heading_of(pair, sampled.trace.texts) for pair in values.pairs)
    spans += [(at, at + 1) for at in headings if at is not None]
    spans += [(notice.start, notice.end) for notice in page.stock_notices]
    if page.button:
        spans.append((page.button.at, page.button.at + 1))
    for start, end in spans:
        yield from page.paths[start:end]
    for name, margin in MARGINS.items():
        if name not in values.core or not isinstance(at := values.core[name].place, int):
            continue
        near = slice(max(0, at - margin), at + margin)
        zones = zip(page.paths[near], page.zones[near], strict=True)
        yield from (path for path, zone in zones if zone == OWN)
