"""Shows what each weight of `extractors/tuning.py` decides, by setting it to zero.

A choice is counted twice: on the page alone, and with the votes of the site's other pages. A weight
whose loss changes nothing is idle here, and one whose loss mends more than it breaks does harm.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any

from benchmarks import corpus
from benchmarks.corpus import Site
from extractors import tuning
from extractors.candidates.candidate import Candidate
from extractors.candidates.page_candidates import PageCandidates, find_candidates
from extractors.candidates.prices.amounts import Amount, price_candidates
from extractors.candidates.prices.rivals import compare_amounts
from extractors.candidates.titles import title_candidates
from extractors.candidates.unlabelled import find_unlabelled
from extractors.candidates.voting import best, learn_weights
from extractors.document import parse
from extractors.document.outline import Outline
from extractors.document.text import squash
from extractors.options import Options
from extractors.page import PageList
from extractors.sampling import domain_of
from extractors.templates.finding import Domain, choose, examine_domains
from extractors.workers.parallel import PageRunner

# Of each domain, and of each site.
OBJECT_PAGES, OTHER_PAGES = 10, 30


def _amounts(outline: Outline, page: PageCandidates) -> list[Amount]:
    title = best(page.titles, {}, 0.0)
    title_runs = range(page.title_at, title.end if title else -1)
    amounts = price_candidates(outline, page.zones, title_runs, page.embedded, ())
    compare_amounts(amounts, page.title_at)
    return amounts


Finder = Callable[[Outline, PageCandidates], Sequence[Candidate]]
FINDERS: dict[str, Finder] = {
    "TITLE": lambda o, p: title_candidates(o, o.nodes, p.page_title, p.embedded, ()),
    "PRICE": _amounts,
    "DESCRIPTION": lambda o, p: find_unlabelled(o, p.zones, p.title_at, p.embedded).descriptions,
    "IMAGE": lambda o, p: find_unlabelled(o, p.zones, p.title_at, p.embedded).images,
}
# Each choice, with whether it is right if the gold says.
Choices = list[tuple[object, bool | None]]
Counts = dict[str, Counter[str]]


@contextmanager
def without(weights: dict[str, Any], name: str) -> Iterator[None]:
    default, weights[name] = weights[name], 0.0
    try:
        yield
    finally:
        weights[name] = default


def effects(
    group: str, weights: dict[str, Any], choices: Callable[[], Choices]
) -> Iterator[tuple[str, Counter[str]]]:
    usual = choices()
    for name in weights:
        with without(weights, name):
            changes = [(a[1], b[1]) for a, b in zip(usual, choices(), strict=True) if a[0] != b[0]]
        yield (
            f"{group}.{name}",
            Counter(
                choices=len(usual),
                changed=len(changes),
                broken=changes.count((True, False)),
                mended=changes.count((False, True)),
            ),
        )


def is_right(winner: Candidate | None, accepted: list[str] | None) -> bool | None:
    if accepted is None:
        return None
    if isinstance(winner, Amount):
        return not {winner.money.amount(sign) for sign in ".,"}.isdisjoint(map(Decimal, accepted))
    return squash(winner.value) in map(squash, accepted) if winner else not accepted


def value_choices(site: Site, domains: list[list[Outline]], group: str) -> Callable[[], Choices]:
    pages = [[(outline, find_candidates(outline)) for outline in domain] for domain in domains]
    vote = getattr(tuning, group)

    def choices() -> Choices:
        made: Choices = []
        for domain in pages:
            found = [FINDERS[group](*page) for page in domain]
            for slots in ({}, learn_weights(found, vote)):
                for (_, page), candidates in zip(domain, found, strict=True):
                    winner = best(candidates, slots, vote.floor)
                    accepted = site.gold[page.url].get(group.lower())
                    made.append((winner and winner.value, is_right(winner, accepted)))
        return made

    return choices


def template_choices(site: Site, domains: list[Domain]) -> Choices:
    return [
        (choice.is_object, choice.is_object == site.gold[url]["object"])
        for domain in domains
        for cluster, choice in zip(domain.clusters, choose(domain, "auto"), strict=True)
        for url in cluster
    ]


def measure(folder: Path) -> Counts:
    site = Site.load(folder)
    site = site.cut(OBJECT_PAGES * len(set(map(domain_of, site.gold))), OTHER_PAGES)
    domains = list(examine_domains(PageRunner(PageList(site.pages), 1), Options()))
    outlines = [
        [
            Outline(parse(page), frozenset(domain.grouping.names))
            for page in site.pages
            if domain_of(page.url) == domain.name and site.gold[page.url]["object"]
        ]
        for domain in domains
    ]
    counts: Counts = {}
    for group in ("TEMPLATE_SIGNALS", "TEMPLATE_KINSHIP"):
        weights = getattr(tuning, group)
        counts.update(effects(group, weights, lambda: template_choices(site, domains)))
    for group in FINDERS:
        weights = vars(getattr(tuning, group))
        counts.update(effects(group, weights, value_choices(site, outlines, group)))
    return counts


def main() -> None:
    options = corpus.arguments(__doc__).parse_args()
    results = corpus.for_each_site(measure, corpus.site_folders(options.corpus, options.only))
    heads = ("choices", "changed", "broken", "mended")
    rows = [
        [f"`{name}`", *(sum(site[name][head] for site in results.values()) for head in heads)]
        for name in next(iter(results.values()))
    ]
    corpus.print_table(["Without", *heads], rows)


if __name__ == "__main__":
    main()
