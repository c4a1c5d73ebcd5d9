"""The samples of a domain's object pages that are worth trying."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from extractors.sampling import sample

OBJECT_PAGES = 200
# However small a template's share, it is learned from this many pages if it has them.
PAGES_PER_TEMPLATE = 12
# A domain of this many pages may stop at one of the smaller samples.
LARGE_DOMAIN = 800
SMALLER_SAMPLES = (64, 128)
# Sampling one object page in this many adds little to the time of extracting them all.
CHEAP_SAMPLE = 50


def growing_samples(
    templates: Collection[Sequence[str]], other_pages: int
) -> list[list[list[str]]]:
    """Ever larger samples of each template's URLs, up to the whole one."""
    total = sum(map(len, templates))

    def shares(pools: Collection[Sequence[str]], size: int) -> list[list[str]]:
        sizes = (max(PAGES_PER_TEMPLATE, size * len(urls) // total) for urls in templates)
        return list(map(sample, pools, sizes))

    whole = shares(templates, OBJECT_PAGES)
    smaller = SMALLER_SAMPLES if total + other_pages >= LARGE_DOMAIN else ()
    return [*(shares(whole, n) for n in smaller if total / CHEAP_SAMPLE <= n <= total / 2), whole]
