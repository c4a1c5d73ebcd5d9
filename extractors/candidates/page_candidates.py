"""All the candidates of one page, as plain data that can be compared across pages."""

from __future__ import annotations

from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from extractors.candidates import titles
from extractors.candidates.asides import mark_asides
from extractors.candidates.candidate import Candidate
from extractors.candidates.codes import code_in_url, printed_code
from extractors.candidates.layouts import Proposal, propose_pairs
from extractors.candidates.markup.embedded import Embedded, read_embedded
from extractors.candidates.prices.amounts import Amount, price_candidates
from extractors.candidates.prices.rivals import compare_amounts
from extractors.candidates.scripts.claims import add_script_claims
from extractors.candidates.stock.notices import BuyButton, Notice, buy_button, stock_notices
from extractors.candidates.unlabelled import PROSE_CHARS, Unlabelled, find_unlabelled
from extractors.candidates.voting import best
from extractors.candidates.zones import CARD, OWN, Card, find_zones
from extractors.document.links import base_url, resolve
from extractors.document.outline import Outline
from extractors.document.text import main_headings, tidy


@dataclass(slots=True)
class PageCandidates:
    """`paths`, `zones` and `sizes` have an entry for each run."""

    url: str
    canonical_url: str | None
    language: str | None
    page_title: str
    embedded: Embedded
    title_at: int
    titles: list[Candidate]
    amounts: list[Amount]
    proposals: list[Proposal]
    stock_notices: list[Notice]
    unlabelled: Unlabelled
    cards: list[Card]
    printed_code: Candidate | None
    code_in_url: Candidate | None
    button: BuyButton | None
    paths: list[str]
    zones: bytearray
    sizes: list[int]

    @property
    def is_offered(self) -> bool:
        return self.button is not None

    @property
    def can_be_bought(self) -> bool:
        return self.button is not None and self.button.is_enabled

    @property
    def chars(self) -> int:
        """Of the text outside menus and footers."""
        return sum(size for zone, size in self._sized_zones() if zone in (OWN, CARD))

    @property
    def card_chars(self) -> int:
        return sum(size for zone, size in self._sized_zones() if zone == CARD)

    @property
    def prose_chars(self) -> int:
        return sum(size for zone, size in self._sized_zones() if zone == OWN and size > PROSE_CHARS)

    def _sized_zones(self) -> Iterator[tuple[int, int]]:
        return zip(self.zones, self.sizes, strict=True)


class Head(NamedTuple):
    """What a page says of itself outside its text: the first fields of `PageCandidates`."""

    url: str
    canonical_url: str | None
    language: str | None
    page_title: str
    embedded: Embedded


def read_head(outline: Outline, reads_scripts: bool) -> Head:
    document = outline.document
    page_title = tidy(document.root.findtext(".//title") or "")
    headings, canonical_url = main_headings(document), _canonical_url(outline)
    embedded = read_embedded(document, f"{page_title} {' '.join(headings)}")
    if reads_scripts:
        urls = [document.url, canonical_url or document.url]
        add_script_claims(embedded, outline, headings, page_title, urls)
    language = document.root.get("lang") or document.root.get("xml:lang")
    return Head(document.url, canonical_url, language, page_title, embedded)


def find_candidates(
    outline: Outline,
    known_slots: Container[str] = (),
    record_titles: list[Candidate] | None = None,
    reads_scripts: bool = True,
) -> PageCandidates:
    """`known_slots` are offered as title or price even where the page alone would not.

    With `record_titles`, the page is one record of a list, and all of it is about that object.
    """
    head = read_head(outline, reads_scripts and record_titles is None)
    embedded = head.embedded
    found = [] if embedded.is_in_scripts else record_titles
    if found is None:
        found = titles.title_candidates(
            outline, outline.nodes, head.page_title, embedded, known_slots
        )
    title = runs_of(best(found, {}, 0.0))
    if record_titles is None:
        zones, cards = find_zones(outline, title.start)
        mark_asides(outline, zones, title.start)
    else:
        zones, cards = bytearray(len(outline.runs)), []
    amounts = price_candidates(outline, zones, title, embedded, known_slots)
    compare_amounts(amounts, title.start)
    return PageCandidates(
        *head,
        title_at=title.start,
        titles=found,
        amounts=amounts,
        proposals=propose_pairs(outline, zones, title.start),
        stock_notices=stock_notices(outline, zones, title),
        unlabelled=find_unlabelled(outline, zones, title.start, embedded),
        cards=cards,
        printed_code=printed_code(outline, zones, title.start),
        code_in_url=code_in_url(outline),
        button=buy_button(outline, zones, title.start),
        paths=[run.node.path for run in outline.runs],
        zones=zones,
        sizes=[len(run.text) for run in outline.runs],
    )


def runs_of(title: Candidate | None) -> range:
    return range(title.start, title.end) if title else range(-1, -1)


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
