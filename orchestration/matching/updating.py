"""Bringing a home's matches up to date, with no more work than what changed calls for."""

from __future__ import annotations

from dataclasses import dataclass, field
from importlib.metadata import version

import polars as pl

from extractors.matching.offer import MAX_OFFERS
from extractors.sampling import digest
from orchestration.matching.offers import (
    CLUES,
    OUTPUTS,
    count_offers,
    for_comparing,
    read_offers,
    to_match,
)
from orchestration.matching.product_ids import product_ids
from orchestration.matching.rulings import Rulings
from orchestration.messages.progress import Progress
from orchestration.settings.matching import MatchingSettings
from warehouse.home import Home
from warehouse.store.matches import Origin, read_matches, read_origin, save_matches
from warehouse.store.sites import SiteStore

_FOUND = ("product_id", "confidence", "reason")


@dataclass
class Update:
    """`action` says in words what was done."""

    action: str
    problems: list[str] = field(default_factory=list)


def update_matches(home: Home, settings: MatchingSettings, progress: Progress) -> Update:
    with home.lock("matching"):
        every_site = [store for store in SiteStore.all(home) if store.pointer.current.files]
        stores = [s for s in every_site if settings.sites is None or s.site in settings.sites]
        earlier = read_origin(home)
        if earlier is None and len(stores) < 2:
            return Update("nothing: it takes two sites")
        files = [(s.site, [s.pointer.current.files.get(name) for name in OUTPUTS]) for s in stores]
        inputs = digest(repr((version("winnow-harvest"), files, settings)))
        if earlier and earlier.inputs == inputs:
            return Update("nothing: no offer has changed", earlier.problems)
        origin = Origin(inputs=inputs)
        missing = set(settings.sites or ()) - {store.site for store in every_site}
        origin.problems += [f"matching.sites: {site} has no result" for site in sorted(missing)]
        shops = _shops(stores, origin.problems)
        if len(shops) < 2 and (earlier is None or not shops):
            save_matches(home, read_matches(home).clear(), origin)
            return Update("nothing: it takes two sites with prices", origin.problems)
        offers = pl.concat(map(read_offers, shops))
        rulings = Rulings(offers, settings)
        origin.problems += rulings.problems
        origin.clues = _digest_of(offers, rulings)
        if earlier and earlier.clues == origin.clues:
            found, action = read_matches(home).select(_FOUND), "brought the prices up to date"
        else:
            with progress.task("matching products"):
                found, action = _match(offers, rulings, read_matches(home)), "matched all offers"
        save_matches(home, for_comparing(offers, settings.rates).hstack(found), origin)
        return Update(action, origin.problems)


def _shops(stores: list[SiteStore], problems: list[str]) -> list[SiteStore]:
    """The sites that have prices, or none if they are past the limit."""
    counts: list[int] = []
    for store in stores:
        counts.append(count_offers(store))
        if sum(counts) > MAX_OFFERS:
            problems.append(
                f"No products were matched: the sites have over {MAX_OFFERS:,} offers. "
                "List those to compare under matching.sites in the settings."
            )
            return []
    return [store for store, count in zip(stores, counts, strict=True) if count]


def _digest_of(offers: pl.DataFrame, rulings: Rulings) -> str:
    ruled = version("winnow-harvest"), rulings.same, rulings.different
    return digest(repr(ruled) + offers.select(CLUES).write_ndjson())


def _match(offers: pl.DataFrame, rulings: Rulings, earlier: pl.DataFrame) -> pl.DataFrame:
    from extractors.matching.matcher import match_offers  # slow to load

    matches = match_offers(list(to_match(offers)), rulings.same, rulings.different)
    return pl.DataFrame(
        {
            "product_id": product_ids(offers, [match.product for match in matches], earlier),
            "confidence": [match.confidence for match in matches],
            "reason": [match.reason for match in matches],
        },
        {"product_id": pl.String, "confidence": pl.Float64, "reason": pl.String},
    )
