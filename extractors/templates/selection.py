"""Choosing the templates that show objects, and saying why."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from extractors.templates.evidence import HALF, Evidence
from extractors.tuning import (
    OBJECT_FLOOR,
    TEMPLATE_KINSHIP,
    TEMPLATE_SIGNALS,
)

_PHRASES = {
    "typed": "its markup declares a product or a like thing",
    "priced": "each page has a price of its own",
    "offered": "it has a button to buy or apply",
    "facts": "its labels stay while their values vary",
    "own_phone": "each page has a telephone number of its own",
    "carded": "cards on other pages name and link to it",
    "priced_cards": "cards that lead to it show prices",
    "listed": "the site's listings are mostly of its pages",
    "address": "its addresses are those of products, listings or jobs",
    "picked": "the source holds no listings, only pages like these",
    "bulk": "most of the source's pages are like these, each with a name of its own",
    "article": "its markup declares an article",
    "prose": "its text is mostly prose",
    "cards": "its text is mostly cards of other pages",
    "lists": "it lists pages of other templates",
    "one_name": "its pages share one heading",
}
# Signals that only count past this share, as an object has a description and related items too.
_USUAL_SHARE = {"prose": 0.5, "cards": 0.5}
_FROM_CARDS = ("carded", "priced_cards", "listed")
# Any contact page or home page may show these once.
_NEED_SIBLINGS = ("facts", "offered", "listed")
KIN = 2.0
CLOSE_KIN = 3.0
# Kinship gained in a source of picked pages, and lost if the addresses differ in shape.
PICKED_KINSHIP = 0.5
OTHER_ADDRESS_KINSHIP = -0.5
# The share of their labels that templates of one kind have in common.
SHARED_LABELS = 0.4
# The most that its page count helps a template to lead.
MAX_SIZE_BONUS = 1.5
# How many of markup, a buy button and listings must confirm a priced template.
PLAIN_OFFER_WITNESSES = 1.5
MOSTLY_PRICED = 0.7
# How far from the floor a verdict stands on a few pages alone.
CLEAR_ABOVE, CLEAR_BELOW = 2.0, 1.0


@dataclass(frozen=True)
class Choice:
    """`confidence` is how sure the verdict is, whichever way it went."""

    is_object: bool
    confidence: float
    reason: str


def choose_templates(evidence: Sequence[Evidence], is_picked: bool) -> list[Choice]:
    """The best template, those of its kind, and any that is beyond doubt by itself.

    `is_picked` says that the source is a collection of detail pages rather than a site.
    """
    parts = [_weighed(e, is_picked) for e in evidence]
    scores = [sum(part.values()) for part in parts]
    floor = OBJECT_FLOOR
    # A page with no siblings shows little, so a template with siblings leads if there is one.
    lead = max(
        range(len(evidence)),
        key=lambda n: scores[n] + min(MAX_SIZE_BONUS, math.log10(evidence[n].page_count)),
    )
    chosen = {lead} if scores[lead] >= floor else set()
    has_siblings = evidence[lead].has_siblings
    for number, score in enumerate(scores):
        is_plain = _is_plain_offer(evidence[number]) or (is_picked and not has_siblings)
        if score >= floor and is_plain:
            chosen.add(number)
    kin: set[int] = set()
    # The more a template has in common with a chosen one, the less it must show by itself.
    usual_bar = max(floor - 1, scores[lead] / (2 if is_picked else 3))
    bars = ((KIN, usual_bar), (CLOSE_KIN, floor / 3))
    while joining := {
        number
        for number, score in enumerate(scores)
        for other in chosen
        for kinship, bar in bars
        if number not in chosen
        and score >= bar
        and _kinship(evidence[number], evidence[other], is_picked) >= kinship
    }:
        chosen |= joining
        kin |= joining
    return [
        _choice(part, number in chosen, number in kin, bool(chosen))
        for number, part in enumerate(parts)
    ]


def in_doubt(evidence: Sequence[Evidence], is_picked: bool) -> list[int]:
    """The templates whose verdict a larger sample might turn. With none chosen, that is all."""
    choices = choose_templates(evidence, is_picked)
    chosen = [its for its, choice in zip(evidence, choices, strict=True) if choice.is_object]

    def is_clear(its: Evidence, choice: Choice) -> bool:
        margin = sum(_weighed(its, is_picked).values()) - OBJECT_FLOOR
        if choice.is_object:
            return margin >= CLEAR_ABOVE
        return margin <= -CLEAR_BELOW and all(_kinship(its, c, is_picked) < KIN for c in chosen)

    return [n for n, its in enumerate(evidence) if not (chosen and is_clear(its, choices[n]))]


def _weighed(evidence: Evidence, is_picked: bool) -> dict[str, float]:
    weighed = {"picked": TEMPLATE_SIGNALS["picked"] * (is_picked and bool(evidence.signals))}
    for name, share in evidence.signals.items():
        usual = _USUAL_SHARE.get(name, 0.0)
        weighed[name] = TEMPLATE_SIGNALS[name] * max(0.0, share - usual) / (1 - usual)
        if name in _NEED_SIBLINGS and not evidence.has_siblings and not is_picked:
            weighed[name] /= 2
        if name == "bulk" and is_picked:
            weighed[name] = 0.0  # "picked" has said so already
        if name == "prose":
            # A product, a book or a job may be described at length.
            weighed[name] *= 1 - max(evidence.signals["priced"], evidence.signals["typed"])
        if name in _FROM_CARDS and evidence.signals["priced"] < HALF:
            # Categories are linked from cards too, and cards lie in them.
            weighed[name] *= 1 - evidence.signals["lists"] / 2
    return weighed


def _is_plain_offer(evidence: Evidence) -> bool:
    signals = evidence.signals
    witnesses = (signals.get(name, 0) for name in ("typed", "offered", "listed"))
    return (
        signals.get("priced", 0) > MOSTLY_PRICED
        and sum(witnesses) >= PLAIN_OFFER_WITNESSES
        and not evidence.is_listing
    )


def _kinship(candidate: Evidence, chosen: Evidence, is_picked: bool) -> float:
    kinship = 0.0
    for name, own in candidate.traits.items():
        theirs = chosen.traits.get(name, set())
        needed = max(2, SHARED_LABELS * min(len(own), len(theirs))) if name == "label" else 1
        kinship += TEMPLATE_KINSHIP[name] * (len(own & theirs) >= needed)
    if is_picked:
        return kinship + PICKED_KINSHIP
    own, theirs = candidate.traits.get("address", set()), chosen.traits.get("address", set())
    kinship += OTHER_ADDRESS_KINSHIP * bool(own and theirs and not own & theirs)
    return kinship - (
        chosen.signals.get("priced", 0) - candidate.signals.get("priced", 0) > MOSTLY_PRICED
    )


def _choice(parts: dict[str, float], is_object: bool, is_kin: bool, any_chosen: bool) -> Choice:
    margin = sum(parts.values()) - OBJECT_FLOOR
    ranked = sorted(parts, key=lambda name: -abs(parts[name]))
    distinctive = [name for name in ranked if abs(parts[name]) >= abs(TEMPLATE_SIGNALS[name]) / 2]
    pros = [_PHRASES[name] for name in distinctive if parts[name] > 0]
    cons = [_PHRASES[name] for name in ranked if name in distinctive and parts[name] < 0]
    if is_object:
        pros = ["it is of one kind with another object template"] * is_kin + pros
        reason = f"Objects: {'; '.join(pros or ['several weak signs agree'])}."
        margin += is_kin
    elif margin >= 0 and any_chosen:
        reason = f"Not objects: another kind of page has more for it, though {'; '.join(pros)}."
        margin = 0.0
    else:
        lacks = [] if parts.get("priced", 0) > HALF else ["it has no price of its own"]
        lacks += [] if parts.get("facts", 0) > HALF else ["it has few labelled facts"]
        reason = f"Not objects: {'; '.join(cons + lacks or ['too little speaks for it'])}."
        margin = -margin
    return Choice(is_object, round(1 / (1 + math.exp(-margin)), 2), reason)
