"""When a watch fires. Each of its conditions is a rule with a memory of its own."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from orchestration.alerts.offers import Offer, Offers, show_number, show_price
from orchestration.settings.addresses import object_key
from orchestration.settings.watches import WatchSettings
from warehouse.store.alerts import AlertKind, RuleMemory, WatchKind
from warehouse.store.history.corrected import Corrected

# An offer with its price, and the currency that it states or is taken to be in.
_Priced = tuple[Offer, Decimal, str | None]


class Crossing(NamedTuple):
    kind: AlertKind
    offer: Offer | None
    news: str


def usual_currency(offers: Iterable[Offer]) -> str | None:
    counts = Counter(offer.currency for offer in offers if offer.price and offer.currency)
    return max(counts, key=counts.__getitem__, default=None)


@dataclass(frozen=True)
class Rule:
    kind: WatchKind
    url: str | None
    amount: Decimal = Decimal(0)
    currency: str | None = None

    @property
    def key(self) -> str:
        subject = object_key(self.url) if self.url else ""
        return f"{self.kind} {show_number(self.amount)} {self.currency or ''} {subject}"

    @property
    def columns(self) -> tuple[str, ...]:
        return ("availability",) if self.kind == "back_in_stock" else ("price", "currency")

    def __str__(self) -> str:
        if self.kind == "price_below":
            return f"below {show_price(self.amount, self.currency)}"
        if self.kind == "undercut":
            return f"another site being {show_number(self.amount)}% cheaper"
        is_drop = self.kind == "price_drop"
        return f"a drop of {show_number(self.amount)}%" if is_drop else "back in stock"

    def start(self, offers: Offers) -> RuleMemory:
        """The memory of a new rule, from the objects as they were when it was added."""
        memory = RuleMemory(currency=self.currency)
        self.check(offers, memory)
        memory.is_in_other_currency = False
        memory.knows_variants |= not offers.covered(self.url)  # whatever comes is then new
        # One object that is cheap already is news. A site's many cheap objects would be a flood.
        if self.url and self.kind == "price_below":
            memory.marked = []
        return memory

    def check(
        self, offers: Offers, memory: RuleMemory, corrected: Corrected | None = None
    ) -> list[Crossing]:
        """What crossed since `memory` was last brought up to date, which this does."""
        covered = offers.covered(self.url, memory.object_id)
        if self.url and covered:
            if memory.object_id not in (None, covered[0].object_id):  # another thing has the URL
                memory.peaks, memory.marked = {}, []
            memory.object_id = covered[0].object_id
        corrected = corrected or Corrected()
        self._forget_peaks(corrected, memory)
        variants = offers.variants_of(covered)
        crossings = [
            Crossing(kind, offer, news)
            for kind, offer, news in self._crossings([*covered, *variants], memory)
            if kind != self.kind
            or not (offer and corrected.covers(offer.object_id, offer.variant_id))
        ]
        if self.kind == "price_below" and not memory.knows_variants:
            # The first variants found, as after an upgrade, may have been cheap all along.
            crossings = [c for c in crossings if not (c.offer and c.offer.variant_id)]
        if covered:
            memory.knows_variants = bool(variants)
        return crossings

    def _forget_peaks(self, corrected: Corrected, memory: RuleMemory) -> None:
        """What was read wrongly is no price to fall from."""
        object_ids = {object_id for object_id, _ in corrected.offers}
        if corrected.columns or memory.object_id in object_ids:
            memory.peaks = {}
        elif object_ids:
            peaks = memory.peaks.items()
            memory.peaks = {
                k: v for k, v in peaks if k.split(" ")[0].split("/")[0] not in object_ids
            }

    def _crossings(self, covered: list[Offer], memory: RuleMemory) -> list[Crossing]:
        if self.kind == "back_in_stock":
            return list(self._restocked(covered, memory))
        memory.currency = memory.currency or usual_currency(covered)
        judge = self._below if self.kind == "price_below" else self._dropped
        return list(judge(list(_priced(covered, memory)), memory))

    def _name(self, offer: Offer) -> str:
        name = "" if self.url else offer.object_id
        return f"{name}/{offer.variant_id}" if offer.variant_id else name

    def _peak_name(self, offer: Offer, currency: str | None) -> str:
        return " ".join(filter(None, (self._name(offer), currency, offer.price_unit)))

    def _below(self, priced: list[_Priced], memory: RuleMemory) -> Iterator[Crossing]:
        limit = show_price(self.amount, memory.currency)
        comparable: dict[str, tuple[Offer, Decimal]] = {}
        for offer, price, currency in priced:
            if currency == memory.currency:
                comparable.setdefault(self._name(offer), (offer, price))
        if priced and not comparable and not memory.is_in_other_currency:
            offer, other = priced[0][0], priced[0][2] or "an unknown currency"
            news = f"now priced in {other}, so the watch for below {limit} cannot fire"
            yield Crossing("currency_changed", offer if self.url else None, news)
        if priced:
            memory.is_in_other_currency = not comparable
        marked = set(memory.marked)
        for name, (offer, price) in comparable.items():
            if price >= self.amount:
                marked.discard(name)
            elif name not in marked:
                marked.add(name)
                news = f"now {show_price(price, offer.currency)}, below {limit}"
                yield Crossing(self.kind, offer, news)
        memory.marked = sorted(marked)

    def _dropped(self, priced: list[_Priced], memory: RuleMemory) -> Iterator[Crossing]:
        """Against the highest price since the last alert, so that small steps add up."""
        comparable: dict[str, tuple[Offer, Decimal]] = {}
        for offer, price, currency in priced:
            comparable.setdefault(self._peak_name(offer, currency), (offer, price))
        for name, (offer, price) in comparable.items():
            peak = memory.peaks[name] = max(price, memory.peaks.get(name, price))
            if (percent := 100 * (peak - price) / peak) >= self.amount:
                # This drop must not be told again on a day in another currency.
                for currency in (None, *memory.currencies):
                    memory.peaks.pop(self._peak_name(offer, currency), None)
                memory.peaks[name] = price
                now, before = (show_price(amount, offer.currency) for amount in (price, peak))
                news = f"now {now}, down {show_number(round(percent, 1))}% from {before}"
                yield Crossing(self.kind, offer, news)

    def _restocked(self, covered: list[Offer], memory: RuleMemory) -> Iterator[Crossing]:
        known = {self._name(offer): offer for offer in reversed(covered) if offer.availability}
        marked = set(memory.marked)
        for name, offer in known.items():
            if offer.availability == "OutOfStock":
                marked.add(name)
            elif name in marked:
                marked.discard(name)
                price = f" at {show_price(offer.price, offer.currency)}" if offer.price else ""
                yield Crossing(self.kind, offer, f"back in stock{price}")
        memory.marked = sorted(marked)


def _priced(offers: list[Offer], memory: RuleMemory) -> Iterator[_Priced]:
    """An object that stops naming its currency may show one that is not recognised."""
    naming = set(memory.naming_currency)
    for offer in offers:
        if offer.price and offer.price > 0:  # shops print a price of 0 where they have none
            assumed = None if offer.object_id in naming else memory.currency
            yield offer, offer.price, offer.currency or assumed
    memory.naming_currency = sorted(naming | {o.object_id for o in offers if o.currency})
    memory.currencies = sorted({*memory.currencies, *(o.currency for o in offers if o.currency)})


def rules_of(watch: WatchSettings) -> list[Rule]:
    rules = []
    if watch.below:
        rules.append(Rule("price_below", watch.url, Decimal(str(watch.below)), watch.currency))
    if watch.drop:
        rules.append(Rule("price_drop", watch.url, Decimal(str(watch.drop))))
    if watch.undercut:
        rules.append(Rule("undercut", watch.url, Decimal(str(watch.undercut))))
    if watch.back_in_stock:
        rules.append(Rule("back_in_stock", watch.url))
    return rules
