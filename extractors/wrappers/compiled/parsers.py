"""The values of the texts that have a role: the title and the amounts."""

from __future__ import annotations

from collections.abc import Sequence

from extractors.candidates.candidate import Candidate, from_text, node_hints, slot_locator
from extractors.candidates.markup.embedded import Embedded
from extractors.candidates.markup.numbers import claimed_amount
from extractors.candidates.prices.amounts import Amount
from extractors.candidates.prices.figures import amounts_in
from extractors.candidates.prices.lines import line_text, lines_with_digits
from extractors.candidates.prices.taxes import adds_tax
from extractors.document.outline import Outline, join_runs
from extractors.wrappers.compiled.rules import AmountRole, Compiled, OddValue, Role
from extractors.wrappers.wrapper import Conventions

FIRST_TEXT = "/text()[1]"
# Too low for a regular price to be taken for the price.
NO_CHANCE = -100.0
# A salary's period and lower end may stand this many characters before its amount.
SALARY_LEAD = 40


def title_at(outline: Outline, at: int, slot: str, compiled: Compiled) -> Candidate:
    path = slot.removesuffix(FIRST_TEXT)
    node = next((node for node in outline.runs[at].node.lineage() if node.path == path), None)
    runs = outline.shown_runs(node.start, node.end, node) if node else []
    if node is None or not runs:
        raise OddValue("the title is not in its slot")
    runs = runs if path == slot else runs[:1]
    return from_text(join_runs(runs), node, at, runs[-1].end, compiled.titles[slot], slot)


def amounts_at(
    outline: Outline,
    roles: Sequence[Role],
    compiled: Compiled,
    embedded: Embedded,
    site: Conventions,
) -> list[Amount]:
    found = [(at, role) for at, its in enumerate(roles) if its.amounts for role in its.amounts]
    amounts = {role.kind: _amount(outline, at, role, compiled, site) for at, role in found}
    price, regular = amounts.get("price"), amounts.get("regular_price")
    if len(amounts) < len(found) or (regular and (price is None or regular.size < price.size)):
        raise OddValue("its amounts are not as usual")
    if price and embedded.prices:
        claimed = {claimed_amount(claim, site.decimal_sign) for claim in embedded.prices}
        price.is_claimed = price.size in claimed or any(adds_tax(c, price.size) for c in claimed)
        if not price.is_claimed:
            raise OddValue("its markup has another price")
    return list(amounts.values())


def _amount(
    outline: Outline, at: int, role: AmountRole, compiled: Compiled, site: Conventions
) -> Amount:
    runs = next(lines_with_digits(outline, at), None)
    if runs is None or runs[0].start != at:
        raise OddValue("an amount is missing")
    line, offsets, is_verbatim = line_text(runs)
    money = next(iter(amounts_in(line)[role.nth :]), None)
    if money is None or not (size := money.amount(site.decimal_sign)):
        raise OddValue("an amount is missing")
    first = runs[sum(offset <= money.start for offset in offsets) - 1]
    return Amount(
        value=f"{money.digits} {money.sign or ''}".strip(),
        source="text",
        locator=slot_locator(first.node.path),
        hints=node_hints(first.node, None, role.unit),
        slot=role.kind,
        score=compiled.scores[role.kind] if role.kind != "regular_price" else NO_CHANCE,
        start=first.start,
        end=runs[sum(offset < money.end for offset in offsets) - 1].end,
        money=money,
        size=size,
        is_verbatim=is_verbatim,
        is_former=role.kind == "regular_price",
        is_salary=role.kind == "salary",
        phrase=line[max(0, money.start - SALARY_LEAD * (role.kind == "salary")) :],
    )
