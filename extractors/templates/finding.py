"""The first stage: a site's templates, and which of them show objects."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from extractors.candidates.page_candidates import PageCandidates, find_candidates
from extractors.clustering import CLUSTERERS
from extractors.corrections import Corrections, find_page
from extractors.document import Document
from extractors.document.links import url_key
from extractors.document.outline import Outline
from extractors.errors import InputError
from extractors.options import Options
from extractors.page import PageSet
from extractors.sampling import FIRST_PAGES, LARGE_DOMAIN, by_domain, sample
from extractors.templates.evidence import HALF, Evidence, gather_evidence
from extractors.templates.grouping import Grouping, PageSummary, group_pages
from extractors.templates.lists import NO_LIST, choose_lists
from extractors.templates.selection import Choice, choose_templates, in_doubt
from extractors.workers.parallel import PageRunner, Progress

if TYPE_CHECKING:
    import polars as pl

PAGES_PER_TEMPLATE = 16
# The smallest templates past this many are judged by one page each.
FULLY_SAMPLED_TEMPLATES = 40
# A source of many domains would otherwise hold all their samples in memory.
MAX_KEPT_PAGES = 300

_HOME_PAGE = re.compile(r"[^/]*/(?:[a-z]{2}/)?(?:(?:index|home|default)\.\w+)?|.*/index\.html?")


@dataclass
class Template:
    template_id: str
    urls: list[str]
    choice: Choice


@dataclass
class Templates:
    """A site's `templates`, and the template of each of its `pages`.

    `model` is JSON that learning needs besides: each domain's stable ids and classes, and the
    shapes of its lists if its objects are their records.
    """

    templates: pl.DataFrame
    pages: pl.DataFrame
    model: str


class TemplateRows(NamedTuple):
    """The same as `Templates`, for those who need no frames: polars is slow to load.

    `sampled` are the pages that were read, which learning need not read again.
    """

    templates: list[dict[str, Any]]
    pages: list[dict[str, Any]]
    model: str
    sampled: dict[str, PageCandidates]


@dataclass
class Domain:
    """One domain's clusters, largest first, with the evidence on each."""

    name: str
    grouping: Grouping
    clusters: list[list[str]]
    evidence: list[Evidence]
    is_picked: bool
    sampled: dict[str, PageCandidates]


def find_templates(
    pages: PageSet, options: Options, progress: Progress | None = None, keeps_pages: bool = False
) -> Templates:
    """`progress` hears of the pass over all pages only.

    `keeps_pages` is for a site whose objects were detail pages: it takes lists only if asked to.
    """
    from extractors import frames  # polars is slow to load, and workers do without it

    rows = find_template_rows(pages, options, progress, keeps_pages)
    return Templates(
        frames.of(frames.TEMPLATES, rows.templates),
        frames.of(frames.PAGE_TEMPLATES, rows.pages),
        rows.model,
    )


def find_template_rows(
    pages: PageSet, options: Options, progress: Progress | None = None, keeps_pages: bool = False
) -> TemplateRows:
    found: list[tuple[list[str], Choice]] = []
    summaries: dict[str, PageSummary] = {}
    sampled: dict[str, PageCandidates] = {}
    names, lists = {}, {}
    for domain in examine_domains(PageRunner(pages, options.workers, progress), options):
        choices = choose(domain, options.selector)
        # The published methods and the thesis's selector are for detail pages.
        is_auto = options.objects == options.selector == options.extractor == "auto"
        if (is_asked := options.objects == "lists") or is_auto:
            runner = PageRunner(pages, options.workers)
            choices, shapes = choose_lists(
                runner, domain.clusters, domain.evidence, choices, is_asked, keeps_pages
            )
            if shapes:
                lists[domain.name] = [asdict(shape) for shape in shapes]
            elif is_asked:
                choices = [NO_LIST] * len(choices)
        found += zip(domain.clusters, choices, strict=True)
        if len(sampled) < MAX_KEPT_PAGES:
            sampled |= domain.sampled
        summaries |= domain.grouping.summaries
        names[domain.name] = sorted(domain.grouping.names)
    found.sort(key=lambda entry: (-len(entry[0]), entry[0][0]))
    templates = [Template(f"t{n}", *entry) for n, entry in enumerate(found, 1)]
    _apply_examples(templates, options.corrections)
    template_rows = [
        {
            "template_id": template.template_id,
            "page_count": len(template.urls),
            "page_share": len(template.urls) / len(summaries),
            "is_object_template": template.choice.is_object,
            "confidence": template.choice.confidence,
            "reason": template.choice.reason,
        }
        for template in templates
    ]
    page_rows = [
        page_row(url, t.template_id, t.choice.is_object, summaries[url], options.corrections)
        for t in templates
        for url in t.urls
    ]
    return TemplateRows(
        template_rows,
        sorted(page_rows, key=lambda row: row["url"]),
        json.dumps({"names": names} | ({"lists": lists} if lists else {})),
        sampled,
    )


def choose(domain: Domain, selector: str) -> list[Choice]:
    if selector == "auto":
        return choose_templates(domain.evidence, domain.is_picked)
    # The thesis's rule. It does not weigh anything, so it has no doubts.
    largest = Choice(True, 1.0, "Objects: it is the largest cluster.")
    smaller = Choice(False, 1.0, "Not objects: it is not the largest cluster.")
    return [largest, *[smaller] * (len(domain.clusters) - 1)]


def examine_domains(runner: PageRunner, options: Options) -> Iterator[Domain]:
    clusterer = partial(CLUSTERERS[options.clusterer], *filter(None, [options.clusterer_variant]))
    for name, urls in by_domain(runner.pages.urls).items():
        grouping = group_pages(runner, urls, clusterer)
        clusters = sorted(grouping.clusters, key=lambda cluster: (-len(cluster), cluster[0]))
        samples = _Samples(PageRunner(runner.pages, runner.workers), clusters, grouping)
        is_large = len(urls) >= LARGE_DOMAIN
        samples.read(range(len(clusters)), FIRST_PAGES if is_large else PAGES_PER_TEMPLATE)
        evidence = gather_evidence(clusters, samples.pages, grouping.summaries)
        doubtful = in_doubt(evidence, _is_picked(urls, evidence)) if is_large else ()
        if samples.read(doubtful, PAGES_PER_TEMPLATE):
            evidence = gather_evidence(clusters, samples.pages, grouping.summaries)
        yield Domain(name, grouping, clusters, evidence, _is_picked(urls, evidence), samples.seen)


def page_candidates(names: frozenset[str], document: Document) -> PageCandidates:
    return find_candidates(Outline(document, names))


class _Samples:
    """`pages` has the candidates of each cluster's sampled pages."""

    def __init__(
        self, runner: PageRunner, clusters: Sequence[Sequence[str]], grouping: Grouping
    ) -> None:
        self._runner, self._clusters, self._grouping = runner, clusters, grouping
        self.seen: dict[str, PageCandidates] = {}
        self.pages: list[list[PageCandidates]] = [[] for _ in clusters]

    def read(self, numbers: Iterable[int], size: int) -> bool:
        """Samples these clusters. Returns whether any page was new."""
        chosen = {
            n: sample(self._clusters[n], size if n < FULLY_SAMPLED_TEMPLATES else 1)
            for n in numbers
        }
        new = [url for urls in chosen.values() for url in urls if url not in self.seen]
        work = partial(page_candidates, frozenset(self._grouping.names))
        for outcome in self._runner.map(work, new):
            if outcome.result:
                self.seen[outcome.url] = outcome.result
            else:
                self._grouping.summaries[outcome.url].flaw = outcome.failure
        for number, urls in chosen.items():
            self.pages[number] = [self.seen[url] for url in urls if url in self.seen]
        return bool(new)


def _is_picked(urls: Sequence[str], evidence: Sequence[Evidence]) -> bool:
    """Whether someone picked these pages out, rather than saved a site with its home and lists."""
    has_lists = any(e.is_listing for e in evidence)
    has_lists |= any(e.signals.get("listed", 0) > HALF for e in evidence) and len(evidence) > 1
    return not has_lists and not any(_HOME_PAGE.fullmatch(url_key(url)) for url in urls)


def _apply_examples(templates: Sequence[Template], corrections: Corrections) -> None:
    if not (corrections.pin_examples or corrections.exclude_examples):
        return
    template_of = {url: template for template in templates for url in template.urls}
    for is_object, verb, examples in (
        (True, "Objects: pinned", corrections.pin_examples),
        (False, "Not objects: excluded", corrections.exclude_examples),
    ):
        for example in examples:
            if (url := find_page(example, template_of)) is None:
                raise InputError(f"corrections: the example {example} is not a page of the site")
            template_of[url].choice = Choice(is_object, 1.0, f"{verb} by the example {example}.")


def page_row(
    url: str, template_id: str, is_object: bool, summary: PageSummary, corrections: Corrections
) -> dict[str, Any]:
    is_object_page, reason = corrections.verdict(url) or (is_object, None)
    return {
        "url": url,
        "template_id": template_id,
        "is_object_page": is_object_page,
        "reason": reason,
        "encoding": summary.encoding,
        "flaw": summary.flaw,
    }
