"""The amounts on a page, each scored for being the object's current price."""

from __future__ import annotations

import math
from collections.abc import Container
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from extractors.candidates.candidate import Candidate, node_hints, slot_locator
from extractors.candidates.markup.embedded import Embedded
from extractors.candidates.markup.numbers import claimed_amount
from extractors.candidates.prices import figures
from extractors.candidates.prices.cues import (
    introduces_offer,
    is_other_amount,
    price_style,
    read_lead_in,
)
from extractors.candidates.prices.lines import (
    DIGIT,
    common_node,
)
from extractors.candidates.prices.style_sheets import StruckOut
from extractors.candidates.prices.taxes import adds_tax, is_before_tax
from extractors.candidates.stock.notices import takes_offer
from extractors.candidates.zones import ASIDE, CARD
from extractors.document.outline import Outline, Run, style_words
from extractors.document.places import BOLD, CONTROL, LINK, STRUCK
from extractors.sampling import domain_of
from extractors.tuning import PLAIN_PRICE, PRICE
from extractors.values import styles, words
from extractors.values.currencies.signs import may_mean
from extractors.values.locales import local_currency
from extractors.values.money import Money

# How many runs before the button to buy a number with cents is a price, even with no sign.
BUTTON_REACH = 2


@dataclass(slots=True, kw_only=True)
class Amount(Candidate):
    """`is_former` marks a struck-out or list price. `is_verbatim` is false for joined-up cents.

    `is_other` marks a fee or the like, and `is_alone` an amount with no words about it.
    One that `is_explained` has words about it, none of which calls it a price.
    `size` is its value by itself, with no regard to the site's decimal sign.
    `phrase` is the amount with the words before it and the rest of its line.
    `reduced` is the sale price that stands beside this one, and `equal` an amount that nothing
    tells from it.
    """

    money: Money
    size: Decimal
    style: frozenset[str] = frozenset()
    is_former: bool
    is_current: bool = False
    is_verbatim: bool
    is_before_tax: bool = False
    is_with_tax: bool = False
    is_salary: bool
    is_other: bool = False
    is_for_members: bool = False
    is_alone: bool = False
    is_explained: bool = False
    is_claimed: bool = False
    phrase: str = ""
    reduced: Amount | None = None
    equal: Decimal | None = None


def price_candidates(
    outline: Outline, zones: bytearray, title: range, embedded: Embedded, known: Container[str]
) -> list[Amount]:
    """Each is scored by itself: see `rivals` for what they say of each other."""
    scorer = _Scorer(outline, zones, title.start, embedded, known)
    return list(filter(None, map(scorer.amount, figures.find_figures(outline, title))))


class _Scorer:
    def __init__(
        self,
        outline: Outline,
        zones: bytearray,
        title_at: int,
        embedded: Embedded,
        known: Container[str],
    ) -> None:
        self._outline, self._zones, self._title_at = outline, zones, title_at
        self._embedded, self._known = embedded, known
        self._claimed = {claimed_amount(claim, None) for claim in embedded.prices}
        self._claimed_texts = {claim.value for claim in embedded.prices}
        self._struck = StruckOut(outline.document)

    def amount(self, figure: figures.Figure) -> Amount | None:
        money, before = figure.money, figure.before
        value = money.amount(None)
        # Both `3.750` and `3.75` may be a printed `3.750`.
        is_claimed = value in self._claimed or money.digits in self._claimed_texts
        is_claimed = is_claimed or money.amount(".") in self._claimed
        if not value or (not is_claimed and figures.is_part_payment(before, figure.after.lower())):
            return None
        is_signed = bool(money.sign) and (money.is_certain or self._has_local_sign(figure))
        if not is_signed and figures.is_something_else(figure, is_claimed):
            return None
        slot, digits = _slot(figure.runs, before), figure.digits_node
        # A number with no currency needs the markup, a label or a style to call it a price.
        is_bare = not (is_signed or is_claimed or slot in self._known)
        is_named = not is_bare or read_lead_in(before).price or price_style(digits).price
        is_offered = not money.sign and self._is_by_button(figure)
        if not (is_named or is_offered):
            return None
        amount = _amount(figure, value, slot, bool(digits.looks & STRUCK) or digits in self._struck)
        amount.score += PRICE.price_style * (is_offered and not price_style(digits).price)
        if is_bare and amount.score < PLAIN_PRICE:
            return None
        # Markup often gives the price before tax.
        is_claimed |= amount.is_with_tax and any(adds_tax(net, value) for net in self._claimed)
        amount.is_claimed = is_claimed
        amount.score += (
            PRICE.in_markup * is_claimed
            + _place_score(self._outline, self._zones, self._title_at, amount)
            + PRICE.long_line * (len(figure.line) > 80)
            + PRICE.no_currency * (money.sign is None)
        )
        return amount

    def _has_local_sign(self, figure: figures.Figure) -> bool:
        """`Q 150` alone on its line is money on a page from Guatemala."""
        if figure.before or figure.after:
            return False
        return any(code and may_mean(figure.money.sign, code) for code in self._local_currencies)

    @cached_property
    def _local_currencies(self) -> tuple[str | None, str | None]:
        document = self._outline.document
        local = local_currency(domain_of(document.url), document.root.get("lang"))
        return self._embedded.text("currency"), local

    def _is_by_button(self, figure: figures.Figure) -> bool:
        if figure.before or figure.after or not figures.has_cents(figure.money):
            return False
        last = figure.runs[-1]
        following = self._outline.runs[last.end : last.end + BUTTON_REACH]
        is_rating = any(style_words(node) & styles.RATING for node in last.node.lineage(3))
        return not is_rating and any(
            run.node.looks & (CONTROL | LINK) and takes_offer(run.text) for run in following
        )


def _slot(runs: list[Run], before: str) -> str:
    path = common_node(runs).path
    is_label = 0 < len(before) <= 30 and not DIGIT.search(before)
    return f"{path} after '{before}'" if is_label else path


def _amount(figure: figures.Figure, size: Decimal, slot: str, is_struck: bool) -> Amount:
    money, runs, line, before, after, *_ = figure
    digits = figure.digits_node
    style, lead_in = price_style(digits), read_lead_in(before)
    is_for_members = style.members or lead_in.members or figure.is_for_members
    is_current = style.current or lead_in.current
    unit = words.PER_UNIT.match(after)
    is_alone = (not after.strip() or bool(unit)) and not before
    has_few_words = len(after.strip()) <= 12 and (len(before) <= 12 or lead_in.price)
    is_with_tax = bool(words.TAX_INCLUDED.search(f"{before} | {after[:24].lower()}"))
    is_offer = lead_in.price or is_with_tax or introduces_offer(before)
    score = (
        PRICE.price_style * style.price
        + PRICE.price_label * (lead_in.price and not lead_in.former)
        + PRICE.current * is_current
        + PRICE.bold * bool(digits.looks & BOLD)
        + PRICE.few_words_around * has_few_words
        + PRICE.alone_on_line * (is_alone and money.sign is not None)
        + PRICE.former_style * (style.former and not is_current)
        + PRICE.former_label * lead_in.former
        + PRICE.struck * is_struck
        + PRICE.other_style * style.other
        + PRICE.other_label * lead_in.other
        + PRICE.other_after * is_other_amount(after[:12].lower())
        + PRICE.per_unit * bool(unit)
        + PRICE.in_control * bool(digits.looks & CONTROL)
        + PRICE.in_link * bool(digits.looks & LINK)
    )
    return Amount(
        value=f"{money.digits} {money.sign or ''}".strip(),
        source="text",
        locator=slot_locator(common_node(runs).path),
        hints=node_hints(digits, before.strip(": ") or None, unit[0].strip() if unit else None),
        slot=slot,
        score=score,
        start=runs[0].start,
        end=runs[-1].end,
        money=money,
        size=size,
        style=style_words(digits),
        is_former=is_struck or lead_in.former or style.former or lead_in.suggested,
        is_current=is_current,
        is_verbatim=figure.is_verbatim,
        is_before_tax=is_before_tax(digits, before, after.lower()),
        is_with_tax=is_with_tax,
        is_salary=style.salary or lead_in.salary,
        is_other=style.other or lead_in.other or is_for_members,
        is_for_members=is_for_members,
        is_alone=is_alone and not unit and digits.hidden_by is None,
        is_explained=bool(before or after.strip(" *")) and not is_offer,
        phrase=f"{before} {line[money.start :]}".strip(),
    )


def _place_score(outline: Outline, zones: bytearray, title_at: int, amount: Amount) -> float:
    distance = amount.start - title_at
    hider = outline.runs[amount.start].node.hidden_by
    return (
        PRICE.distance * math.log2(1 + (distance / 15 if distance >= 0 else -distance / 4))
        + PRICE.hidden * (hider is not None and not hider.holds(title_at))
        + PRICE.in_card * (zones[amount.start] == CARD)
        + PRICE.in_aside * (zones[amount.start] == ASIDE)
    )
