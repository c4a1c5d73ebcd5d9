"""Everything that one page might mean, as plain data that can be compared across pages."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass

from extractors.auto import titles
from extractors.auto.asides import mark_asides
from extractors.auto.codes import code_in_url, printed_code
from extractors.auto.embedded import Claim, Embedded, read_embedded
from extractors.auto.layouts import Proposal, propose_pairs
from extractors.auto.prices import Amount, price_candidates
from extractors.auto.unlabelled import PROSE_CHARS, Unlabelled, find_unlabelled
from extractors.auto.voting import Candidate, best
from extractors.auto.zones import CARD, OWN, Card, find_zones
from extractors.document.links import base_url, resolve
from extractors.document.outline import CONTROL, LINK, Outline
from extractors.document.text import main_headings, tidy
from extractors.values import words
from extractors.values.stock import read_stock

# How many runs after the title the stock notice and the buy button are looked for.
OFFER_REACH = 120


@dataclass(slots=True)
class Observation:
    """`card_chars` and `prose_chars` are parts of `chars`, the text outside menus and footers."""

    url: str
    canonical_url: str | None
    language: str | None
    page_title: str
    embedded: Embedded
    title_at: int
    titles: list[Candidate]
    amounts: list[Amount]
    proposals: list[Proposal]
    stock_notices: list[Candidate]
    unlabelled: Unlabelled
    cards: list[Card]
    printed_code: Claim | None
    code_in_url: Claim | None
    is_offered: bool
    paths: set[str]
    chars: int
    card_chars: int
    prose_chars: int


def observe(outline: Outline, known_slots: Container[str] = ()) -> Observation:
    """`known_slots` are offered as title or price even where the page alone would not."""
    document = outline.document
    page_title = tidy(document.root.findtext(".//title") or "")
    headings = " ".join(main_headings(document))
    embedded = read_embedded(document, f"{page_title} {headings}")
    title_candidates = titles.title_candidates(outline, page_title, embedded, known_slots)
    title = best(title_candidates, {}, 0.0)
    title_at = title.start if title else -1
    zones, cards = find_zones(outline, title_at)
    mark_asides(outline, zones, title_at)
    sizes = [(zone, len(run.text)) for zone, run in zip(zones, outline.runs, strict=True)]
    return Observation(
        url=document.url,
        canonical_url=_canonical_url(outline),
        language=document.root.get("lang") or document.root.get("xml:lang"),
        page_title=page_title,
        embedded=embedded,
        title_at=title_at,
        titles=title_candidates,
        amounts=price_candidates(outline, zones, title_at, embedded, known_slots),
        proposals=propose_pairs(outline, zones, title_at),
        stock_notices=_stock_notices(outline, zones, title_at),
        unlabelled=find_unlabelled(outline, zones, title_at, embedded),
        cards=cards,
        printed_code=printed_code(outline, zones, title_at),
        code_in_url=code_in_url(outline),
        is_offered=_is_offered(outline, zones, title_at),
        paths={run.node.path for run in outline.runs},
        chars=sum(size for zone, size in sizes if zone in (OWN, CARD)),
        card_chars=sum(size for zone, size in sizes if zone == CARD),
        prose_chars=sum(size for zone, size in sizes if zone == OWN and size > PROSE_CHARS),
    )


def _canonical_url(outline: Outline) -> str | None:
    """The address that all copies and translations of the page agree on."""
    canonical, translations = None, []
    for link in outline.document.root.iter("link"):
        if link.get("rel", "").lower() == "canonical":
            canonical = canonical or link.get("href")
        elif link.get("hreflang") and link.get("href"):
            translations.append((link.get("hreflang") != "x-default", link.get("href", "")))
    href = min(translations)[1] if len(translations) > 1 else canonical
    return resolve(base_url(outline.document), href) if href else None


def _stock_notices(outline: Outline, zones: bytearray, title_at: int) -> list[Candidate]:
    notices = []
    for run in outline.runs[max(0, title_at - 8) : title_at + OFFER_REACH]:
        node = run.node
        is_shown = node.hidden_by is None or node.hidden_by.holds(title_at)
        is_choice = node.tag in ("option", "label") or node.looks & LINK
        if (
            len(run.text) <= (40 if run.text.isascii() else 24)
            and is_shown
            and not is_choice
            and zones[run.start] == OWN
        ):
            if stock := read_stock(run.text):
                notices.append(Candidate(node.path, stock, 0.0, run.start, run.end))
    return notices


def _is_offered(outline: Outline, zones: bytearray, title_at: int) -> bool:
    """Whether the page has a button to buy or apply, or a quantity field, of its own."""
    near = range(max(0, title_at), min(len(zones), title_at + OFFER_REACH))
    for run in outline.runs[near.start :]:
        if run.node.looks & (LINK | CONTROL) and zones[run.start] == OWN and len(run.text) <= 30:
            if words.TAKE_OFFER.search(run.text.lower()):
                return True
    for field in outline.fields:
        if field.start in near and zones[field.start - 1] == OWN:
            get = field.element.get
            is_quantity = get("value") == "1" and get("type", "text") in ("text", "number")
            if is_quantity or words.TAKE_OFFER.search(
                f"{get('value', '')} {get('alt', '')}".lower()
            ):
                return True
    return False
