"""The samples of a domain that are worth trying, from the URLs of each of its templates."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from itertools import chain

from extractors.sampling import FIRST_PAGES, LARGE_DOMAIN, sample

OBJECT_PAGES = 200
# However small a template's share, it is learned from this many pages if it has them.
PAGES_PER_TEMPLATE = 12
OTHER_PAGES = 30
# A large domain may stop at one of these.
SMALLER_SAMPLES = (64, 128)
# Sampling one object page in this many adds little to the time of extracting them all.
CHEAP_SAMPLE = 50

Templates = Collection[Sequence[str]]


def growing_samples(objects: Templates, others: Templates) -> list[list[list[str]]]:
    """Ever larger samples of each object template, up to the whole one."""
    total = sum(map(len, objects))

    def shares(pools: Templates, size: int) -> list[list[str]]:
        sizes = (max(PAGES_PER_TEMPLATE, size * len(urls) // total) for urls in objects)
        return list(map(sample, pools, sizes))

    whole = shares(objects, OBJECT_PAGES)
    smaller = SMALLER_SAMPLES if _is_large(objects, others) else ()
    return [*(shares(whole, n) for n in smaller if total / CHEAP_SAMPLE <= n <= total / 2), whole]


def other_sample(objects: Templates, others: Templates) -> list[str]:
    """On a large domain, pages that were read to judge their templates, more of a larger one."""
    if not _is_large(objects, others):
        return sample(chain.from_iterable(others), OTHER_PAGES)
    ranked = sorted(
        (nth / math.sqrt(len(urls)), url)
        for urls in others
        for nth, url in enumerate(sample(urls, FIRST_PAGES), 1)
    )
    return sorted(url for _, url in ranked[:OTHER_PAGES])


def _is_large(objects: Templates, others: Templates) -> bool:
    return sum(map(len, (*objects, *others))) >= LARGE_DOMAIN
