"""The texts that are a template's own, and so are compared as they stand."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from extractors.learning.compiling.blocks import Kept
from extractors.learning.compiling.pair_slots import Rated
from extractors.learning.compiling.traces import Sampled
from extractors.wrappers.compiled.forms import lead_of

# A text on this share of the pages, that is never a value, is the template's own.
WORD_SHARE = 0.2
MAX_WORD_CHARS = 100


def own_words(sample: Sequence[Sampled], pairs: Sequence[Rated], kept: Sequence[Kept]) -> set[str]:
    """The texts that recur and are no values. Where labels stand, any that recurs is one."""
    counts: Counter[str] = Counter()
    by_labels: Counter[str] = Counter()
    values: set[str] = set()
    label_paths = {
        sampled.page.paths[layout.label_at]
        for sampled, rated in zip(sample, pairs, strict=True)
        for pair, _ in rated
        if (layout := sampled.trace.layout_of(pair))
    }
    for sampled, rated, runs in zip(sample, pairs, kept, strict=True):
        texts, paths = sampled.trace.texts, sampled.page.paths
        paired = {at for pair, _ in rated for at in range(pair.start, pair.end)}
        free = [
            (at, lead_of(texts[at]) or texts[at])
            for at in runs
            if isinstance(at, int) and at not in paired
        ]
        counts.update({text for _, text in free})
        by_labels.update({text for at, text in free if paths[at] in label_paths})
        found = (*sampled.values.core.values(), *sampled.values.facts)
        values.update(texts[f.place] for f in found if isinstance(f.place, int))
    words = {text for text, count in counts.items() if count >= WORD_SHARE * len(sample)} - values
    words |= {text for text, count in by_labels.items() if count > 1}
    return {w for w in words if len(w) <= MAX_WORD_CHARS and not any(map(str.isdigit, w))}
