"""Salaries and ranges of prices, as values of their own: the two ends and the period."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from extractors.candidates.candidate import Candidate
from extractors.candidates.layouts import Proposal
from extractors.candidates.markup.numbers import machine_amount
from extractors.candidates.page_candidates import PageCandidates
from extractors.candidates.prices.amounts import Amount
from extractors.candidates.zones import OWN
from extractors.document.text import squash
from extractors.values import words
from extractors.values.currencies.signs import currency_of
from extractors.values.ranges import MoneyRange, read_range

# Which of a site's pages state a salary rather than a price.
Salaries = Literal["none", "jobs", "all"]
# A name such as `salary min`, and its value.
Named = tuple[str, Candidate]

# How many runs after the title an amount with a period is taken for the salary, with no label.
SALARY_REACH = 30
MAX_RANGE_CHARS = 80

_TWO_NUMBERS = re.compile(rf"\d.*?(?i:{words.RANGE_LINK}).*\d")


def is_job(page: PageCandidates) -> bool:
    if page.embedded.kind not in (None, "article"):
        return page.embedded.kind == "jobposting"
    return bool(words.JOB_ADDRESS.search(page.url.lower())) or any(
        pair.zone == OWN and squash(pair.label) in words.JOB_LABELS for pair in page.proposals
    )


def learn_salaries(pages: Sequence[PageCandidates]) -> Salaries:
    return "all" if 2 * sum(map(is_job, pages)) > len(pages) else "jobs"


class RangeReader:
    """Writes each end as a number with its currency's code, in the site's notation."""

    def __init__(self, decimal_sign: str | None, currency: str | None) -> None:
        self._decimal_sign, self._currency = decimal_sign, currency

    def of_price(self, price: Amount) -> Iterator[Named]:
        if (
            _TWO_NUMBERS.search(price.phrase)
            and (found := read_range(price.phrase))
            and found.has_two_ends
        ):
            yield from self._named("price", price, found)

    def of_pairs(self, pairs: Sequence[Proposal], taken: set[int]) -> Iterator[Named]:
        """`taken` are the runs whose range has been read already."""
        for pair in pairs:
            item = pair.items[0]
            if len(pair.items) > 1 or len(item.value) > MAX_RANGE_CHARS:
                continue
            if not _TWO_NUMBERS.search(item.value):
                continue
            if not taken.isdisjoint(range(pair.start, pair.end)):
                continue
            if (found := read_range(item.value)) and found.has_two_ends:
                yield from self._named(pair.label, item, found)

    def of_salary(self, page: PageCandidates, likeliest: Amount | None) -> list[Named]:
        """`likeliest` is the amount that would be the price, were the page a shop's."""
        own = [a for a in page.amounts if page.zones[a.start] == OWN]
        near = [a for a in own if abs(a.start - page.title_at) <= SALARY_REACH]
        for amount in (*(a for a in own if a.is_salary), *filter(None, [likeliest]), *near):
            if found := read_range(amount.phrase):
                if amount.is_salary or amount is likeliest or found.period or found.has_two_ends:
                    return list(self._named("salary", amount, found))
        return list(self._salary_in_markup(page))

    def _salary_in_markup(self, page: PageCandidates) -> Iterator[Named]:
        claims = {claim.hints.key: claim for claim in reversed(page.embedded.pairs)}
        code = claims.get("baseSalary.currency") or claims.get("salaryCurrency")
        for name, key in (("min", "baseSalary.minValue"), ("max", "baseSalary.maxValue")):
            claim = claims.get(key) or claims.get("baseSalary")
            if claim and (amount := machine_amount(claim.value, self._decimal_sign)):
                value = self._written(f"{amount:f}", code.value if code else self._currency)
                yield f"salary {name}", replace(claim, value=value)
        if period := claims.get("baseSalary.unitText"):
            yield "salary period", replace(period, value=period.value.lower())

    def _named(self, name: str, printed: Candidate, found: MoneyRange) -> Iterator[Named]:
        for end, money in (("min", found.low), ("max", found.high)):
            if money and (amount := money.amount(self._decimal_sign)):
                currency = currency_of(money.sign, self._currency) or money.sign
                yield (
                    f"{name} {end}",
                    replace(printed, value=self._written(f"{amount:f}", currency)),
                )
        if found.period:
            yield f"{name} period", replace(printed, value=found.period)

    def _written(self, number: str, currency: str | None) -> str:
        return f"{number.replace('.', self._decimal_sign or '.')} {currency or ''}".strip()
