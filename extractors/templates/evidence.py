"""What speaks for and against a template showing one object on each page."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import mean

from extractors.candidates.markup.numbers import machine_amount
from extractors.candidates.page_candidates import PageCandidates
from extractors.candidates.pairs import keep_pairs
from extractors.candidates.titles import learn_title_weights
from extractors.candidates.voting import best, learn_weights
from extractors.candidates.zones import OWN
from extractors.document.text import squash
from extractors.learning.pair_rules import learn_pair_rules
from extractors.sampling import url_shape
from extractors.templates.card_links import CardLinks
from extractors.templates.grouping import PageSummary
from extractors.tuning import (
    PLAIN_PRICE,
    PRICE,
    SIBLING_PAGES,
    TITLE,
    Vote,
)
from extractors.values import words

# More facts than these prove nothing more.
ENOUGH_FACTS = 4
# A longer value is prose, not a fact.
MAX_FACT_CHARS = 80
# How many pages of each other template show what the whole site has.
PAGES_OF_OTHERS = 3
HALF = 0.5
# The share of the smaller template's slots that its twin has too.
TWIN_SLOTS = 0.5
MAX_POOLED_PAGES = 32
# A template with this many pages, and this share of the source, is what the source is about.
BULK_PAGES, BULK_SHARE = 8, 0.7


@dataclass
class Evidence:
    """`signals` are shares from 0 to 1. `traits` are what templates of one kind have in common.

    `twin_pages` counts the pages of other templates that are this one in all but optional blocks.
    """

    page_count: int
    signals: dict[str, float] = field(default_factory=dict)
    traits: dict[str, set[str]] = field(default_factory=dict)
    twin_pages: int = 0

    @property
    def has_siblings(self) -> bool:
        return self.page_count + self.twin_pages >= SIBLING_PAGES

    @property
    def is_listing(self) -> bool:
        return self.signals.get("lists", 0) > HALF and self.signals["cards"] > HALF


def gather_evidence(
    clusters: Sequence[Sequence[str]],
    samples: Sequence[Sequence[PageCandidates]],
    summaries: Mapping[str, PageSummary],
) -> list[Evidence]:
    """For each cluster, from its sample and from the cards on all samples."""
    links = CardLinks(clusters, samples, summaries)
    card_prices = _card_price_slots([page for pages in samples for page in pages])
    gathered = []
    for number, (cluster, pages) in enumerate(zip(clusters, samples, strict=True)):
        evidence = Evidence(len(cluster))
        if pages:
            others = [
                page for other in samples if other is not pages for page in other[:PAGES_OF_OTHERS]
            ]
            _own_evidence(evidence, _without_empty_shells(pages), others, card_prices)
            evidence.signals |= links.signals(number)
            evidence.traits["card"] = links.slots(number)
            evidence.traits["address"] = _usual([url_shape(url)] for url in cluster) - {"/*"}
        gathered.append(evidence)
    _pool_twins(gathered, samples, card_prices)
    total = sum(map(len, clusters))
    for evidence in gathered:
        if evidence.signals and not evidence.signals["one_name"]:
            size = evidence.page_count + evidence.twin_pages
            evidence.signals["bulk"] = float(size >= max(BULK_PAGES, BULK_SHARE * total))
    return gathered


def _pool_twins(
    gathered: Sequence[Evidence], samples: Sequence[Sequence[PageCandidates]], card_prices: set[str]
) -> None:
    """Optional blocks can split one kind of page over several templates. Judge those together."""
    families: list[list[int]] = []
    slots = [_own_slots(pages) for pages in samples]
    for number, evidence in enumerate(gathered):
        if not evidence.signals or evidence.signals["cards"] > HALF:
            continue
        for family in families:
            first = family[0]
            shared = len(slots[number] & slots[first])
            is_alike = shared >= TWIN_SLOTS * min(len(slots[number]), len(slots[first]))
            if is_alike and _are_named_alike(evidence, gathered[first]):
                family.append(number)
                break
        else:
            families.append([number])
    for family in (family for family in families if len(family) > 1):
        pooled = Evidence(sum(gathered[number].page_count for number in family))
        pages = [page for number in family for page in samples[number]][:MAX_POOLED_PAGES]
        others = [
            p for n, its in enumerate(samples) if n not in family for p in its[:PAGES_OF_OTHERS]
        ]
        _own_evidence(pooled, pages, others, card_prices)
        for number in family:
            evidence = gathered[number]
            if not evidence.has_siblings:
                evidence.signals |= {name: pooled.signals[name] for name in ("facts", "one_name")}
            evidence.twin_pages = pooled.page_count - evidence.page_count
            evidence.traits["twin"] = {str(family[0])}


def _are_named_alike(one: Evidence, other: Evidence) -> bool:
    """By the form of their addresses, the place of their titles, and the type in their markup."""
    ours, theirs = one.traits, other.traits
    is_typed_alike = ours["type"] == theirs["type"]
    has_kinship = (
        ours["address"] & theirs["address"] or ours["type"] or ours["label"] & theirs["label"]
    )
    return is_typed_alike and bool(has_kinship and ours["title"] & theirs["title"])


def _own_slots(pages: Sequence[PageCandidates]) -> set[str]:
    """Where the pages have text outside menus, footers and cards."""
    return _usual(
        {_ending(path) for path, zone in zip(page.paths, page.zones, strict=True) if zone == OWN}
        for page in pages
    )


def _without_empty_shells(pages: Sequence[PageCandidates]) -> Sequence[PageCandidates]:
    """All of an app's pages may look alike. Those with no object are refused one by one."""
    if any(page.embedded.is_in_scripts for page in pages):
        return [page for page in pages if page.embedded.kind or not page.embedded.is_blank]
    return pages


def _card_price_slots(pages: Sequence[PageCandidates]) -> set[str]:
    """Where cards show prices. A listing with only one card has its price there too."""
    in_cards: Counter[str] = Counter()
    own: Counter[str] = Counter()
    for page in pages:
        carded = {at for card in page.cards for at in card.runs}
        in_cards.update({a.slot for a in page.amounts if a.start in carded})
        own.update({a.slot for a in page.amounts if a.start not in carded})
    return {slot for slot, count in in_cards.items() if 2 * count >= own[slot]}


def _own_evidence(
    evidence: Evidence,
    pages: Sequence[PageCandidates],
    others: Sequence[PageCandidates],
    card_prices: set[str],
) -> None:
    title_weights = learn_title_weights([p.titles for p in pages], [p.page_title for p in pages])
    found_titles = [best(page.titles, title_weights, TITLE.floor) for page in pages]
    # No amount wins here, so slots only lose: for being constant, or for standing in cards.
    constant = learn_weights([p.amounts for p in pages], Vote(math.inf, PRICE.constant))
    constant |= dict.fromkeys(card_prices, -math.inf)
    found_prices = [best(page.amounts, constant, PLAIN_PRICE) for page in pages]
    rules = learn_pair_rules([p.proposals for p in pages], [p.proposals for p in others])
    labels = {q.label for page in pages for q in page.proposals} if rules.slots is None else ()
    elsewhere = Counter(
        fact
        for page in (others if labels else ())
        for fact in {(q.label, q.value) for q in page.proposals if q.label in labels}
    )
    facts = [
        {
            squash(pair.label)
            for pair, _ in keep_pairs(page.proposals, rules)
            if pair.layout != "heading"
            and len(pair.value) <= MAX_FACT_CHARS
            and squash(pair.label) not in words.EDITORIAL_LABELS
            and (rules.slots is not None or 2 * elsewhere[pair.label, pair.value] <= len(others))
        }
        for page in pages
    ]
    phones = {phone.value for page in pages if (phone := page.unlabelled.contacts.get("phone"))}
    for number, page in enumerate(pages):
        if page.embedded.is_in_scripts:
            facts[number] = {squash(pair.hints.key or "") for pair in page.embedded.script_pairs}
    kinds = [page.embedded.kind for page in pages]
    distinct = len(
        {t.value if t else _unprinted_name(p) for p, t in zip(pages, found_titles, strict=True)}
    )
    evidence.signals = {
        "typed": mean(kind not in (None, "article") for kind in kinds),
        "priced": mean(
            price is not None or _is_priced_in_markup(page)
            for page, price in zip(pages, found_prices, strict=True)
        ),
        "offered": mean(page.is_offered for page in pages),
        "facts": mean(min(1.0, len(its) / ENOUGH_FACTS) for its in facts),
        "own_phone": len(phones) / len(pages) * (len(phones) >= SIBLING_PAGES),
        "address": mean(bool(words.OBJECT_FOLDER.search(page.url.lower())) for page in pages),
        "article": mean(kind == "article" for kind in kinds),
        "prose": mean(page.prose_chars / (page.chars or 1) for page in pages),
        "cards": mean(page.card_chars / (page.chars or 1) for page in pages),
        "one_name": float(len(pages) >= SIBLING_PAGES and distinct <= max(1, len(pages) / 4)),
    }
    evidence.traits = {
        "type": _usual([kind] for kind in kinds if kind not in (None, "article")),
        "label": _usual(facts),
        "title": _usual([_ending(t.slot)] for t in found_titles if t),
        "price": _usual([_ending(p.slot)] for p in found_prices if p),
    }


def _is_priced_in_markup(page: PageCandidates) -> bool:
    """A script may print the price. A listing's markup gives that of its cheapest card."""
    is_own = page.embedded.kind is not None and page.card_chars <= HALF * page.chars
    return is_own and any(machine_amount(claim.value, None) for claim in page.embedded.prices)


def _unprinted_name(page: PageCandidates) -> str:
    return page.embedded.names[0] if page.embedded.is_in_scripts else page.page_title


def _ending(path: str) -> str:
    return "/".join(path.split("/")[-2:])


def _usual(pages: Iterable[Iterable[str | None]]) -> set[str]:
    """What at least a fifth of the pages have."""
    listed = list(pages)
    counts = Counter(item for page in listed for item in page)
    return {item for item, count in counts.items() if item and 5 * count >= len(listed)}
