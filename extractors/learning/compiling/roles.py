"""The role that the weighing gave each text of a sampled page."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from typing import Any

from extractors.candidates.layouts import Proposal
from extractors.candidates.layouts.proposal import clean_label
from extractors.candidates.prices.amounts import Amount
from extractors.candidates.zones import OWN
from extractors.learning.compiling.traces import Sampled
from extractors.wrappers.compiled.forms import lead_of
from extractors.wrappers.compiled.rules import (
    NO_ROLE,
    OWN_TEXT,
    AmountKind,
    AmountRole,
    LabelRole,
    Role,
)
from extractors.wrappers.object_values import ObjectValues, grid_runs


def own_paths(sampled: Sampled, slots: Container[str], words: Container[str]) -> Iterator[str]:
    """Where a text may be a value with no label, or bear on one."""
    page, values, trace = sampled.page, sampled.values, sampled.trace
    yield from (text.slot for text in values.loose if text.slot in slots or text.value in words)
    found = [*page.stock_notices, *page.unlabelled.contacts.values(), page.printed_code]
    found += [amount for kind, amount in printed_amounts(values) if kind == "salary"]
    places = [candidate.start for candidate in found if candidate]
    places += [page.button.at, page.button.at - 1] if page.button else []
    places += [at for at in trace.prose if page.zones[at] == OWN]
    yield from (page.paths[at] for at in places if 0 <= at < len(page.paths))


def heading_of(pair: Proposal, texts: Sequence[str]) -> int | None:
    """The text that names the pair's section."""
    above = range(pair.start, -1, -1) if pair.section else ()
    return next((at for at in above if clean_label(texts[at]) == pair.section), None)


def roles_of(
    sampled: Sampled, pairs: Sequence[Proposal], own: Container[str], kept: Sequence[int | str]
) -> list[Role]:
    """For the runs that are `kept`."""
    page, values, trace = sampled.page, sampled.values, sampled.trace
    places, grids = {at: place for place, at in enumerate(kept)}, grid_runs(page)
    roles: dict[int | str, Role] = {
        at: OWN_TEXT
        for at in kept
        if isinstance(at, int) and page.zones[at] == OWN and page.paths[at] in own
        if at not in grids
    }

    def note(at: int, **changes: Any) -> None:
        roles[at] = replace(roles.get(at, NO_ROLE), **changes)

    if (title := values.core.get("title")) and title.candidate.is_printed:
        note(title.candidate.start, title=plain_slot(title.candidate.slot))
    for kind, amount in printed_amounts(values):
        if line := trace.lines.get((amount.start, amount.money.start)):
            role = AmountRole(kind, line[1], amount.hints.unit)
            note(line[0], amounts=(*roles.get(line[0], NO_ROLE).amounts, role))
    for pair in pairs:
        layout = trace.layout_of(pair)
        if layout and layout.label_at in places and layout.value_at in places:
            lead = lead_of(trace.texts[layout.value_at])
            follows_colon = (
                pair.layout == "colon" and bool(lead) and not pair.value.startswith(lead)
            )
            offset = places[layout.value_at] - places[layout.label_at]
            label = LabelRole(pair.slot, layout.row, offset, follows_colon)
            note(layout.label_at, label=label)
            if (heading := heading_of(pair, trace.texts)) is not None:
                note(heading, is_heading=True)
    return [roles.get(at, NO_ROLE) for at in kept]


def plain_slot(slot: str) -> str:
    """A record's like elements are numbered, which here their surroundings tell."""
    is_numbered = slot.endswith("]") and not slot.endswith("/text()[1]")
    return slot.rpartition("[")[0] if is_numbered else slot


def printed_amounts(values: ObjectValues) -> Iterator[tuple[AmountKind, Amount]]:
    names: tuple[AmountKind, ...] = ("price", "regular_price")
    for name in names:
        if name in values.core and isinstance(amount := values.core[name].candidate, Amount):
            yield name, amount
    salaries = (f.candidate for f in values.facts if f.label.startswith("salary "))
    if salary := next((c for c in salaries if isinstance(c, Amount)), None):
        yield "salary", salary
