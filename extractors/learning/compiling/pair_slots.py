"""How the pairs of each slot are read: their labels, their values' reach and their sections."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

from extractors.candidates.layouts import Proposal
from extractors.candidates.pairs import PairRules, fits_layout, rated_pairs, slot_confidence
from extractors.learning.compiling.roles import heading_of
from extractors.learning.compiling.traces import REACHES, Sampled
from extractors.wrappers.compiled.forms import lead_of
from extractors.wrappers.compiled.rules import PairSlot

Rated = list[tuple[Proposal, float]]


def set_pairs(sampled: Sampled, rules: PairRules) -> Rated:
    """What the template sets as pairs, also where a value is a repeat or too long to be kept."""
    proposals = sampled.page.proposals
    rated = rated_pairs(proposals, rules)
    taken = {at for pair, _ in rated for at in range(pair.start, pair.end)}
    for pair in proposals:
        if not fits_layout(pair) and taken.isdisjoint(range(pair.start, pair.end)):
            if confidence := slot_confidence(pair, rules):
                rated.append((pair, confidence))
                taken.update(range(pair.start, pair.end))
    return sorted(rated, key=lambda entry: entry[0].start)


def learn_pair_slots(sample: Sequence[Sampled], pairs: Sequence[Rated]) -> dict[str, PairSlot]:
    labels: dict[str, dict[str, Counter[tuple[str, float]]]] = defaultdict(
        lambda: defaultdict(Counter)
    )
    reaches: dict[str, Counter[int]] = defaultdict(Counter)
    sections: dict[str, set[object]] = defaultdict(set)
    for sampled, rated in zip(sample, pairs, strict=True):
        trace = sampled.trace
        limits = [pair.start for pair, _ in rated[1:]] + [len(trace.texts)]
        for (pair, confidence), limit in zip(rated, limits, strict=False):
            if layout := trace.layout_of(pair):
                text = trace.texts[layout.label_at]
                labels[pair.slot][lead_of(text) or text][pair.label, confidence] += 1
                end = layout.label_at if layout.value_at < layout.label_at else pair.end
                limit = max(end, limit) if end == pair.end else end
                reaches[pair.slot].update(
                    n for n, e in enumerate(layout.ends) if min(e, limit) == end
                )
                sections[pair.slot].add(pair.section and heading_of(pair, trace.texts) is not None)
    return {
        slot: PairSlot(
            {text: counts.most_common(1)[0][0] for text, counts in sorted(its.items())},
            REACHES[max(range(len(REACHES)), key=reaches[slot].__getitem__)],
            "none" if sections[slot] == {None} else "last" if sections[slot] == {True} else "group",
        )
        for slot, its in sorted(labels.items())
    }
