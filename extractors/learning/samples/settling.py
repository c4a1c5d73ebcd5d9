"""Reading ever larger samples, until more pages no longer change the rules."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, TypeVar

from extractors.candidates.page_candidates import PageCandidates
from extractors.candidates.pairs import keep_pairs
from extractors.candidates.titles import learn_title_weights
from extractors.candidates.voting import best, learn_weights
from extractors.document import Document
from extractors.learning.pair_rules import learn_pair_rules
from extractors.sampling import digest
from extractors.tuning import PRICE, TITLE
from extractors.workers.parallel import PageRunner

Seen = TypeVar("Seen", bound=tuple[Any, ...])

# The share of a settled sample that may be read otherwise by what half of it teaches.
CHANGED_SHARE = 0.05


def observe_until_settled(
    runner: PageRunner,
    observe: Callable[[Document], Seen],
    samples: Sequence[Sequence[Sequence[str]]],
    other_urls: Sequence[str],
    already_read: Mapping[str, PageCandidates],
) -> tuple[dict[str, Seen], list[list[PageCandidates]], list[PageCandidates]]:
    """What was seen of each page; then the candidates of each template's pages, and of the others.

    `observe` gives a tuple that starts with the page's candidates. Other pages that were
    `already_read` are not shown to it.
    """
    seen: dict[str, Seen] = {}
    unread = set(other_urls).difference(already_read)
    for templates in samples:
        unseen = {*unread, *chain.from_iterable(templates)} - seen.keys()
        seen |= {o.url: o.result for o in runner.map(observe, list(unseen)) if o.result}
        observed = [[seen[url][0] for url in urls if url in seen] for urls in templates]
        others = [
            seen[url][0] if url in unread else already_read[url]
            for url in other_urls
            if url in seen or url not in unread
        ]
        if templates is samples[-1] or _is_settled([*chain.from_iterable(observed)], others):
            break
    return seen, observed, others


def _is_settled(pages: Sequence[PageCandidates], others: Sequence[PageCandidates]) -> bool:
    """Whether half of the sampled `pages` teach nearly the same as all of them."""
    half = sorted(pages, key=lambda page: digest(page.url))[::2]
    before, after = (_choices(pages, teachers, others) for teachers in (half, pages))
    changed = sum(one != other for one, other in zip(before, after, strict=True))
    return changed < CHANGED_SHARE * len(pages)


def _choices(
    pages: Sequence[PageCandidates],
    teachers: Sequence[PageCandidates],
    others: Sequence[PageCandidates],
) -> Iterator[object]:
    """Each page's title, price and pairs, and which of its labels would have a column."""
    titles = learn_title_weights([p.titles for p in teachers], [p.page_title for p in teachers])
    prices = learn_weights([p.amounts for p in teachers], PRICE)
    pairs = learn_pair_rules([p.proposals for p in teachers], [p.proposals for p in others])
    known = {label for rule in (pairs.slots or {}).values() for label in rule.labels}
    for page in pages:
        voted = best(page.titles, titles, TITLE.floor), best(page.amounts, prices, PRICE.floor)
        kept = keep_pairs(page.proposals, pairs)
        yield (
            [found and found.value for found in voted],
            {(pair.label, pair.value, pair.label in known) for pair, _ in kept},
        )
