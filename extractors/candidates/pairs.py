"""A page's pairs: the proposals that the site's rules, or the page alone, speak for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from extractors.candidates.layouts import Proposal
from extractors.candidates.zones import ASIDE, OWN
from extractors.document.text import squash
from extractors.tuning import Confidence
from extractors.values import words
from extractors.values.money import find_money

MAX_PAIRS_PER_PAGE = 2000

# Which reading wins where two overlap.
_PRECEDENCE = ("column", "row", "beside", "colon", "role", "after", "grid", "heading", "phrase")

# Longer text under a heading is a description, not a value.
MAX_HEADED_CHARS = 120
MAX_HEADED_ITEMS = 40
MAX_CHARS_BEFORE_LABEL = 40
# The longest values on a page that has no siblings to confirm its pairs.
MAX_UNCONFIRMED_CHARS = 200
MAX_TILE_CHARS = 30

_KNOWN_LABELS = words.GTIN_LABELS | words.BRAND_LABELS | words.STOCK_LABELS


def keep_pairs(proposals: Sequence[Proposal], rules: PairRules) -> list[tuple[Proposal, float]]:
    """The page's pairs in page order, each fact once, with their confidence."""
    return each_once(rated_pairs(proposals, rules))


def rated_pairs(proposals: Sequence[Proposal], rules: PairRules) -> list[tuple[Proposal, float]]:
    """The proposals that count, with no two for one text."""
    repeated = _repeated_labels(proposals, rules)
    menus = _menus(proposals) if rules.slots is None else set()
    rated = []
    for proposal in proposals:
        is_menu = (proposal.slot, proposal.group) in menus
        if (
            fits_layout(proposal)
            and (proposal.slot, proposal.label) not in repeated
            and not is_menu
        ):
            if confidence := slot_confidence(proposal, rules):
                rated.append((without_tails(proposal, rules.tails), confidence))
    return _without_overlaps(rated)


def each_once(kept: list[tuple[Proposal, float]]) -> list[tuple[Proposal, float]]:
    """Less the pairs that repeat another, and the hidden ones whose label is also shown."""
    shown = {squash(p.label) for p, _ in kept if not p.is_hidden}
    first_seen: dict[tuple[str, str], Proposal] = {}
    pairs = []
    for proposal, confidence in kept:
        label = squash(proposal.label)
        if proposal.is_hidden and label in shown:
            continue
        first = first_seen.setdefault((label, squash(proposal.value)), proposal)
        # One table may give the same depth for the seat and for the frame.
        is_of_other_part = first.slot == proposal.slot and first.section != proposal.section
        if first is proposal or (is_of_other_part and first.section and proposal.section):
            pairs.append((proposal, confidence))
    return pairs


def _repeated_labels(proposals: Sequence[Proposal], rules: PairRules) -> set[tuple[str, str]]:
    """A label that heads three different values in one slot belongs to a list of other things.

    On a page with no siblings two are enough, if all the slot's labels come twice.
    """
    values: dict[tuple[str, str, str | None], set[str]] = defaultdict(set)
    for p in proposals:
        is_table = p.layout == "row" or p.shape.endswith("/dt")
        if p.layout != "role":  # a book may have many authors
            values[p.slot, p.label, p.section if is_table else None].add(p.value)
    with_single = {slot for (slot, _, _), seen in values.items() if len(seen) == 1}
    return {
        (slot, label)
        for (slot, label, _), seen in values.items()
        if len(seen) > 2 or (rules.slots is None and slot not in with_single)
    }


def _menus(proposals: Sequence[Proposal]) -> set[tuple[str, int]]:
    """Groups of labels that head nothing but lists of links."""
    lists = {(p.slot, p.group) for p in proposals if p.group_size > 1 and p.layout != "colon"}
    return lists - {
        (p.slot, p.group) for p in proposals if not p.is_value_linked or len(p.items) < 2
    }


def slot_confidence(proposal: Proposal, rules: PairRules) -> float:
    if rules.slots is None:
        return _confidence_alone(proposal)
    if rule := rules.slots.get(proposal.slot):
        is_elsewhere = proposal.zone != OWN if rule.own_only else proposal.zone == ASIDE
        is_left_out = (
            proposal.label not in rule.labels if rule.closed else proposal.label in rule.skip
        )
        return 0.0 if is_elsewhere or is_left_out else rule.confidence
    if proposal.zone != OWN or proposal.slot in rules.refused:
        return 0.0
    if proposal.label in rules.shapes.get(proposal.shape, ()):
        return Confidence.LIKELY
    is_known = any(proposal.label in labels for labels in rules.shapes.values())
    is_set = proposal.is_marked and proposal.group_size > 1 and not proposal.is_hidden
    return Confidence.PLAUSIBLE if is_known and is_set and proposal.layout != "after" else 0.0


def _confidence_alone(proposal: Proposal) -> float:
    """With no other page to ask, only what is plainly set as a pair counts."""
    if proposal.zone != OWN or proposal.layout == "grid":
        return 0.0
    if proposal.layout in ("after", "heading"):
        return Confidence.WEAK if _is_tile(proposal) else 0.0
    if len(proposal.value) > MAX_UNCONFIRMED_CHARS or (
        proposal.is_label_linked and proposal.layout != "row"
    ):
        return 0.0
    if proposal.is_hidden and proposal.group_size < 3:
        return 0.0
    if proposal.layout in ("colon", "role"):
        return (
            Confidence.PLAUSIBLE
            if proposal.group_size > 1 or proposal.label.count(" ") < 3
            else 0.0
        )
    if proposal.group_size > 1 and (proposal.is_marked or proposal.layout == "row"):
        return Confidence.PLAUSIBLE
    is_plain_grid = proposal.group_size > 2 and proposal.layout == "beside"
    is_plain_grid &= not proposal.label[0].isdigit()
    return (
        Confidence.WEAK
        if is_known_label(proposal) or (is_plain_grid and not proposal.is_value_linked)
        else 0.0
    )


def _is_tile(proposal: Proposal) -> bool:
    """One of a row of short facts: a figure over its name, or a word under a heading."""
    is_link = proposal.is_label_linked or proposal.is_value_linked
    if (
        is_link
        or proposal.is_hidden
        or proposal.group_size < 3
        or len(proposal.value) > MAX_TILE_CHARS
    ):
        return False
    if proposal.shape.endswith("/dt"):
        return True
    is_figure = proposal.value[:1].isdigit() and not any(map(str.isdigit, proposal.label))
    return is_figure if proposal.layout == "after" else proposal.label.count(" ") < 2


def without_tails(proposal: Proposal, tails: list[str]) -> Proposal:
    last = proposal.items[-1]
    if not last.tail or last.tail not in tails:
        return proposal
    text = last.value[: last.value.rfind(last.tail)].rstrip(" ([-–|,")
    return replace(proposal, items=[*proposal.items[:-1], replace(last, value=text or last.value)])


def _without_overlaps(rated: list[tuple[Proposal, float]]) -> list[tuple[Proposal, float]]:
    """Each run serves one reading. A label over several other pairs becomes their section."""
    rated.sort(key=lambda entry: (entry[0].start, -entry[0].end))
    outer: set[int] = set()
    for index, (proposal, _) in enumerate(rated):
        inner = []
        for later in range(index + 1, len(rated)) if _may_nest(proposal) else ():
            other = rated[later][0]
            if other.start >= proposal.end:
                break
            is_within = proposal.start < other.start and other.end <= proposal.end
            if is_within and other.layout != "phrase":
                inner.append(other)
        covered = len({at for other in inner for at in range(other.start, other.end)})
        is_mostly_pairs = len(inner) > 1 and 2 * covered >= proposal.end - proposal.start
        if is_mostly_pairs or (inner and proposal.layout == "heading"):
            outer.add(index)
            for other in inner:
                other.section = proposal.label
    taken: dict[int, str] = {}
    kept = []
    ranked = [entry for index, entry in enumerate(rated) if index not in outer]
    ranked.sort(key=_precedence)
    for proposal, confidence in ranked:
        span = range(proposal.start, proposal.end)
        # Several `Label: value` pairs may share one run.
        if all(taken.get(at, proposal.slot) == proposal.slot for at in span):
            taken.update(dict.fromkeys(span, proposal.slot))
            kept.append((proposal, confidence))
    return sorted(kept, key=lambda entry: entry[0].start)


def _may_nest(proposal: Proposal) -> bool:
    return proposal.end - proposal.start > 2 and proposal.layout != "column"


def _precedence(entry: tuple[Proposal, float]) -> tuple[bool, int, int]:
    proposal, confidence = entry
    # A phrase may be the value of another pair, and then it is no pair itself.
    strength = 0 if proposal.layout == "phrase" else round(confidence * 3)
    return proposal.layout != "column", -strength, _PRECEDENCE.index(proposal.layout)


@dataclass
class PairRule:
    """A proven slot. Any label in it counts, except those in `skip`.

    A slot that holds much else, as on pages styled by utility classes, is `closed`: only its
    `labels` count. If cards use the slot too, it is `own_only`.
    """

    confidence: float
    labels: list[str]
    skip: list[str] = field(default_factory=list)
    closed: bool = False
    own_only: bool = False


@dataclass
class PairRules:
    """`slots` is None where there were too few pages to learn from.

    `shapes` lets the site's known labels be read in slots that learning never saw; `refused`
    lists the slots that it saw and turned down. `tails` are links that end a value but are no
    part of it.
    """

    slots: dict[str, PairRule] | None = None
    shapes: dict[str, list[str]] = field(default_factory=dict)
    refused: list[str] = field(default_factory=list)
    tails: list[str] = field(default_factory=list)


def is_known_label(proposal: Proposal) -> bool:
    label = proposal.label
    if len(label) < 25 and words.PRICE.search(label.lower()):
        return any(find_money(proposal.items[0].value[:40]))
    return squash(label) in _KNOWN_LABELS or words.is_sku_label(label)


def fits_layout(proposal: Proposal) -> bool:
    if proposal.layout == "heading":
        is_short = all(len(item.value) <= MAX_HEADED_CHARS for item in proposal.items)
        return is_short and len(proposal.items) <= MAX_HEADED_ITEMS
    return proposal.layout != "after" or (
        len(proposal.value) <= MAX_CHARS_BEFORE_LABEL and not proposal.is_hidden
    )
