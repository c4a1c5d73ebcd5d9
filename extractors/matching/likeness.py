"""How sure it is that two offers are of one product."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from extractors.matching.neighbours import Pairs
from extractors.matching.titles.reading import MIN_INNER_CHARS, Terms
from extractors.matching.weights import Weighted
from extractors.tuning import MATCHING

MIN_CODE_CHARS = 3
SURE, NEARLY_SURE = 1.0, 0.98
USUAL_PRICE_RATIO = 1.5
MAX_PRICE_GAP = 2.0
MIN_RIVAL = 0.4
# With no code in common, one title should say little that the other does not.
ENOUGH_SHARE = 0.7

Numbers = NDArray[np.float64]


class Cover(NamedTuple):
    """Of one title: the `share` of its weight that the other offer has too, the weight of the
    heaviest code that it lacks, and the rarity of the rarest code that it has.
    """

    share: float
    lacking_code: float
    shared_code: float


def cover(
    weights: Weighted,
    ours: Terms,
    theirs: Terms,
    their_weights: Weighted,
    rarity: Mapping[str, float],
) -> Cover:
    total = lacking = lacking_code = shared_code = 0.0
    for word, weight in weights.items():
        total += weight
        is_code, is_long = word in ours.codes, len(word) >= MIN_INNER_CHARS
        if word in their_weights or (
            is_long and (word in theirs.text or (is_code and word in theirs.description))
        ):
            if is_code and len(word) >= MIN_CODE_CHARS:
                shared_code = max(shared_code, rarity[word])
            continue
        if is_code:
            # A suffix for the colour or the market may be all that the other leaves out.
            if any(len(code) >= MIN_INNER_CHARS and code in word for code in theirs.codes):
                weight *= MATCHING.lacking_suffix
            lacking_code = max(lacking_code, weight)
        lacking += weight
    return Cover(1 - lacking / total if total else 0.0, lacking_code, shared_code)


def evidence(
    pairs: Pairs,
    terms: Sequence[Terms],
    weights: Sequence[Weighted],
    rarity: Mapping[str, float],
    sites: Sequence[int],
    is_vetoed: Callable[[int, int], bool],
) -> dict[str, Numbers]:
    """For each pair, by the name of its weight in `MATCHING`."""
    covers = (
        value
        for one, other in map(np.ndarray.tolist, pairs)
        for a, b in ((one, other), (other, one))
        for value in cover(weights[a], terms[a], terms[b], weights[b], rarity)
    )
    size = len(Cover._fields)
    both = np.fromiter(covers, np.float32, 2 * size * len(pairs)).reshape(-1, 2, size)
    share, lacking_code, shared_code = both.transpose(2, 0, 1)
    likeness = share.mean(axis=1)
    for at in np.flatnonzero(likeness >= MIN_RIVAL):
        if is_vetoed(*pairs[at].tolist()):
            likeness[at] = 0  # it is no rival to its offers' other pairs
    behind_in_site, behind_anywhere = _behind(pairs, likeness, np.array(sites))
    return {
        "lesser_share": share.min(axis=1),
        "greater_share": share.max(axis=1),
        "both_differ": (ENOUGH_SHARE - share.max(axis=1)).clip(0) * (shared_code.max(axis=1) == 0),
        "price_gap": _price_gap(pairs, terms),
        "both_lack_a_code": lacking_code.min(axis=1),
        "shared_code": shared_code.max(axis=1),
        "behind_in_site": behind_in_site,
        "behind_anywhere": behind_anywhere,
    }


def _price_gap(pairs: Pairs, terms: Sequence[Terms]) -> Numbers:
    """The logarithm of how far two prices in one currency are apart, beyond what is usual."""
    prices = np.log([its.price or np.nan for its in terms])[pairs]
    gaps = np.nan_to_num(np.abs(prices[:, 0] - prices[:, 1])) - np.log(USUAL_PRICE_RATIO)
    currencies = np.array([its.currency for its in terms])[pairs]
    return np.where(currencies[:, 0] == currencies[:, 1], gaps.clip(0, MAX_PRICE_GAP), 0.0)


def _behind(pairs: Pairs, likeness: Numbers, sites: NDArray[np.int64]) -> tuple[Numbers, Numbers]:
    """How far each pair is behind its offers' best: in the other's site, and in any."""
    both_ways = {
        "offer": pairs.T.ravel(),
        "site": sites[pairs[:, ::-1].T.ravel()],
        "likeness": np.tile(likeness, 2),
    }
    own = pl.col("likeness")
    gaps = pl.DataFrame(both_ways).select(
        in_site=own.max().over("offer", "site") - own, anywhere=own.max().over("offer") - own
    )
    in_site, anywhere = (gap.to_numpy().reshape(2, -1).sum(axis=0) for gap in gaps)
    return in_site, anywhere


def confidences(pairs: Pairs, terms: Sequence[Terms], found: Mapping[str, Numbers]) -> Numbers:
    """Among offers with one GTIN or maker's code, the titles decide which pair comes first."""
    score = MATCHING.base + sum(getattr(MATCHING, name) * its for name, its in found.items())
    by_title: Numbers = NEARLY_SURE / (1 + np.exp(-score))
    for code, sure in (("mpn", NEARLY_SURE), ("gtin", SURE)):
        numbers = {"": 0}
        codes = np.array([numbers.setdefault(getattr(t, code), len(numbers)) for t in terms])[pairs]
        is_equal = (codes[:, 0] == codes[:, 1]) & (codes[:, 0] > 0)
        # Two makers may use one code, so the titles must have more in common.
        is_equal &= code == "gtin" or found["lesser_share"] >= MATCHING.share_beside_a_code
        by_title = np.where(is_equal, sure - (1 - by_title) / 1000, by_title)
    return by_title
