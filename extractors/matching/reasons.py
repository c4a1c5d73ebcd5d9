"""Why an offer is in its product, in words."""

from __future__ import annotations

from extractors.matching.offer import Offer
from extractors.matching.titles.measures import is_measure_word
from extractors.matching.titles.reading import Terms
from extractors.matching.weights import Weighted

ALONE = "no other site has it"
RULED = "the settings say so"
SHOWN_WORDS = 4


def reason_for(ours: Terms, theirs: Terms, weights: Weighted, their_offer: Offer) -> str:
    if ours.gtin and ours.gtin == theirs.gtin:
        return f"the same GTIN as at {their_offer.site}"
    if ours.mpn and ours.mpn == theirs.mpn:
        return f"the same maker's code as at {their_offer.site}, {ours.mpn.upper()}"
    words = [w for w in sorted(weights, key=lambda w: -weights[w]) if not is_measure_word(w)]
    shared = [w for w in words if theirs.has(w)]
    lacking = [word for word in words if word not in shared]
    reason = f"the title at {their_offer.site} shares {_listed(shared, ours) or 'its measures'}"
    return f"{reason}, but lacks {_listed(lacking, ours)}" if lacking else reason


def _listed(heaviest_first: list[str], terms: Terms) -> str:
    shown = sorted(heaviest_first[:SHOWN_WORDS], key=terms.words.index)
    return f'"{" ".join(shown)}"' if shown else ""
