"""Filling a detail page's gaps from its card: the record in a list that links to it."""

from __future__ import annotations

from collections.abc import Collection, Container, Mapping
from functools import partial
from typing import TypeVar

from extractors.document import Document
from extractors.workers.parallel import PageRunner
from extractors.wrappers.correcting import PRICE_COLUMNS
from extractors.wrappers.lists.reading import link_key, read_records
from extractors.wrappers.reader import Reader
from extractors.wrappers.wrapper import Wrapper

# Each group is taken whole, and only if the page has no value for its first column.
_GROUPS = (PRICE_COLUMNS, ("availability",), ("brand",))

# A record's values, by fixed column.
Card = dict[str, str]
T = TypeVar("T")


class Cards:
    """The cards on the pages at `urls`. No page is read if the wrapper has no rules for cards."""

    def __init__(self, runner: PageRunner, wrapper: Wrapper, urls: Collection[str]) -> None:
        self._wrapper = wrapper
        self._by_key: dict[str, Card] = {}
        if wrapper.has_cards:
            domains = wrapper.domains.items()
            readers = {name: Reader(rules.cards) for name, rules in domains if rules.cards}
            for outcome in runner.map(partial(_read_cards, wrapper, readers), list(urls)):
                for key, card in (outcome.result or {}).items():
                    # A second card of the same page may show less, as a teaser does.
                    earlier = self._by_key.get(key, {})
                    self._by_key[key] = card | missing_values(earlier, card)

    @property
    def price_count(self) -> int:
        return sum("price" in card for card in self._by_key.values())

    def values_for(self, url: str, filled: Container[str] = ()) -> Card:
        """What the page's card adds to the columns that the page has `filled` itself."""
        rules = self._wrapper.rules_for(url)
        if rules is None or rules.cards is None or rules.cards.lists is None:
            return {}
        return missing_values(self._by_key.get(link_key(url, rules.cards.lists), {}), filled)


def missing_values(card: Mapping[str, T], filled: Container[str]) -> dict[str, T]:
    groups = (group for group in _GROUPS if group[0] in card and group[0] not in filled)
    return {name: card[name] for group in groups for name in group if name in card}


def _read_cards(
    wrapper: Wrapper, readers: Mapping[str, Reader], document: Document
) -> dict[str, Card]:
    if (reader := readers.get(wrapper.domain_for(document.url) or "")) is None:
        return {}
    return {
        record.key: {name: found.value for name, found in record.read.values.core.items()}
        for record in read_records(document, reader, anywhere=False)
    }
