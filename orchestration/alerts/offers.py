"""A site's objects and variants as watches see them, and finding one by its URL."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from orchestration.settings.addresses import object_key, page_key
from warehouse.store.sites import SiteStore
from warehouse.tables.rules import preferred_url_first

LONGEST_TITLE = 120


class Offer(NamedTuple):
    """An object's own offer, or with a `variant_id` that of one of its variants."""

    url: str
    object_id: str
    title: str | None
    price: Decimal | None
    currency: str | None
    price_unit: str | None
    availability: str | None
    variant_id: str | None = None
    variant_name: str | None = None


class OfferFiles(NamedTuple):
    objects: list[str]
    variants: list[str]

    @classmethod
    def of(cls, files: Mapping[str, list[str]]) -> OfferFiles:
        return cls(files.get("objects", []), files.get("variants", []))


def show_number(number: Decimal) -> str:
    return f"{number.normalize():f}"


def show_price(price: Decimal, currency: str | None) -> str:
    whole, _, fraction = show_number(price).partition(".")
    amount = f"{whole}.{fraction:0<2}" if fraction else whole
    return f"{amount} {currency}" if currency else amount


class Offers:
    """Of an object's several URLs, the one that comes first stands for it."""

    def __init__(self, offers: Sequence[Offer], variants: Iterable[Offer] = ()) -> None:
        self.all = list(offers)
        self._variants: dict[str, list[Offer]] = defaultdict(list)
        for variant in variants:
            self._variants[variant.url].append(variant)

    @classmethod
    def read(cls, store: SiteStore, files: OfferFiles) -> Offers:
        if not files.objects:
            return cls([])
        columns = [name for name in Offer._fields if name not in Offer._field_defaults]
        objects = store.scan_parts("objects", files.objects).select(columns).collect()
        offers = [Offer(*row) for row in preferred_url_first(objects).iter_rows()]
        return cls(offers, _read_variants(store, files.variants, offers) if files.variants else ())

    @classmethod
    def current(cls, store: SiteStore) -> Offers:
        return cls.read(store, OfferFiles.of(store.pointer.current.files))

    def variants_of(self, offers: Iterable[Offer]) -> list[Offer]:
        return [variant for offer in offers for variant in self._variants.get(offer.url, ())]

    def at(self, url: str) -> Offer | None:
        """A fragment that names no object is ignored if the page itself is one."""
        if url in self._by_url:
            return self._by_url[url]
        return self._by_key.get(object_key(url)) or self._by_key.get(page_key(url))

    def covered(self, url: str | None, object_id: str | None = None) -> list[Offer]:
        """What a watch on `url` covers. Where that has gone, `object_id` may have moved."""
        if url is None:
            return self.all
        found = self.at(url) or next((o for o in self.all if o.object_id == object_id), None)
        return [self._filled(found)] if found else []

    def _filled(self, offer: Offer) -> Offer:
        """With the price and the stock of the object's other URLs, if this one shows none."""
        for other in self._by_id[offer.object_id]:
            if offer.price is None and other.price is not None:
                offer = other._replace(url=offer.url, availability=offer.availability)
            offer = offer._replace(availability=offer.availability or other.availability)
        return offer

    @cached_property
    def _by_id(self) -> dict[str, list[Offer]]:
        by_id = defaultdict(list)
        for offer in self.all:
            by_id[offer.object_id].append(offer)
        return by_id

    @cached_property
    def _by_url(self) -> dict[str, Offer]:
        return {offer.url: offer for offer in self.all}

    @cached_property
    def _by_key(self) -> dict[str, Offer]:
        return {object_key(offer.url): offer for offer in reversed(self.all)}


def _read_variants(store: SiteStore, files: list[str], offers: list[Offer]) -> Iterator[Offer]:
    objects = {offer.url: offer for offer in offers}
    for row in store.scan_parts("variants", files).collect().iter_rows(named=True):
        offer, options = objects[row["url"]], json.loads(row["options"] or "{}")
        name = " / ".join(options.values()) or row["title"] or row["sku"] or row["variant_id"]
        yield offer._replace(
            price=row["price"],
            currency=row["currency"] or offer.currency,
            availability=row["availability"],
            variant_id=row["variant_id"],
            variant_name=name,
        )
