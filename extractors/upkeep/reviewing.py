"""Whether the last good wrapper still fits a site."""

from __future__ import annotations

from collections.abc import Sequence

from extractors.options import Options
from extractors.page import PageSet
from extractors.parallel import Progress
from extractors.pipeline import extract_objects, find_templates
from extractors.upkeep.findings import Earlier, Fit, Review


def review(
    earlier: Earlier,
    pages: PageSet,
    changed_urls: Sequence[str],
    options: Options,
    progress: Progress | None = None,
) -> Review:
    if not changed_urls and set(pages.urls) == set(earlier.pages.urls):
        return Review(Fit("fits", "No page changed."), earlier.templates)
    fit = probe(earlier, pages, options)
    return Review(fit, find_templates(pages, options, progress) if fit.verdict == "fits" else None)


def probe(earlier: Earlier, fresh: PageSet, options: Options) -> Fit:
    known = earlier.templates.pages.filter("is_object_page")["url"]
    urls = sorted(set(known) & set(fresh.urls))
    read = sum(len(b.objects) for b in extract_objects(fresh, earlier.wrapper, None, options))
    share = min(1.0, read / len(urls)) if urls else 1.0
    reason = f"The wrapper reads {share:.0%} of the known object pages."
    return Fit("fits" if share >= 0.5 else "redesigned", reason, share, len(urls))
