"""Which proposed pairs the site agrees with: labels recur and values vary, judged slot by slot."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from extractors.candidates.layouts import Proposal
from extractors.candidates.pairs import (
    PairRule,
    PairRules,
    fits_layout,
    is_known_label,
)
from extractors.candidates.zones import OWN
from extractors.document.text import squash
from extractors.tuning import SIBLING_PAGES, Confidence
from extractors.values import words
from extractors.values.dates import read_date

MAX_PLAIN_VALUE_CHARS = 60
# With fewer recurring labels than this, plain cells are a list of names, such as a cast.
OPEN_LIST_RECURRENCE = 0.2
# The share of a slot's labels that must also stand on other pages.
LABEL_RECURRENCE = 0.6
# The confidence that is left if labels are not set as labels, or stand alone.
UNMARKED_FACTOR = 0.9
# A value is the site's own, not the object's, if it recurs on this share of the pages.
CHROME_SHARE = 0.7
# The share of a label's values that must stand under headings that recur.
SECTIONED_SHARE = 0.9
# A link that ends this share of a label's values is no part of them.
TAIL_SHARE = 0.6
# A sentence is boilerplate if it is the value on this share of its label's pages.
BOILERPLATE_SHARE = 0.7
MIN_SENTENCE_WORDS = 8
# A value longer than this counts as a sentence.
SENTENCE_CHARS = 80
# A slot of cards or asides is also the object's if this share of the pages use it outside them.
OWN_SHARE = 0.8

_FIGURE = re.compile(r"\d[\d.,]* ?[%kKM+]?")


def learn_pair_rules(
    pages: Sequence[Sequence[Proposal]], other_pages: Sequence[Sequence[Proposal]] = ()
) -> PairRules:
    """`other_pages` show no object, so what they share with the object pages is chrome."""
    if len(pages) < SIBLING_PAGES:
        return PairRules()
    slots: dict[str, _Slot] = defaultdict(_Slot)
    for page, proposals in enumerate(pages):
        for proposal in proposals:
            slots[proposal.slot].add(page, proposal)
    shared = _split_shared_slots(slots, pages)
    for name in _chrome(slots, other_pages):
        slots[name].is_chrome = True
    rules = {name: rule for name, slot in slots.items() if (rule := slot.judge())}
    _add_constant_neighbours(rules, slots, pages)
    for name in shared & rules.keys():
        rules[name].own_only = True
    shapes: dict[str, set[str]] = defaultdict(set)
    for name, rule in rules.items():
        shapes[slots[name].proposals[0].shape].update(rule.labels)
    for name, slot in slots.items():
        if name not in rules and (labels := slot.evident_labels()):
            rules[name] = PairRule(Confidence.PLAUSIBLE, labels, closed=True, own_only=True)
    known = {label for labels in shapes.values() for label in labels}
    refused = [
        name
        for name, slot in slots.items()
        if name not in rules
        and known.intersection(slot.values)
        and (len(slot.pages) >= SIBLING_PAGES or slot.is_elsewhere)
    ]
    return PairRules(
        dict(sorted(rules.items())),
        {shape: sorted(labels) for shape, labels in sorted(shapes.items())},
        sorted(refused),
        sorted({tail for name in rules for tail in slots[name].constant_tails()}),
    )


class _Slot:
    def __init__(self) -> None:
        self.proposals: list[Proposal] = []
        self.by_label: dict[str, list[Proposal]] = defaultdict(list)
        self.pages: set[int] = set()
        self.is_chrome = False
        self.values: dict[str, dict[int, list[str]]] = defaultdict(dict)

    def add(self, page: int, proposal: Proposal) -> None:
        self.proposals.append(proposal)
        self.by_label[proposal.label].append(proposal)
        self.pages.add(page)
        self.values[proposal.label].setdefault(page, []).append(proposal.value)

    @property
    def is_elsewhere(self) -> bool:
        """In chrome, cards or reviews on most pages, and so also on a page with only one card."""
        return self.is_chrome or 3 * sum(p.zone != OWN for p in self.proposals) > len(
            self.proposals
        )

    def judge(self) -> PairRule | None:
        if self.is_elsewhere:
            return None
        skip = {label for label in self.values if self.is_skipped(label)}
        own = [p for p in self.proposals if p.label not in skip and fits_layout(p)]
        if 4 * len(own) < len(self.proposals) or not own:
            return None
        labels = Counter(p.label for p in own)
        recurrence = sum(n for label, n in labels.items() if len(self.values[label]) > 1) / len(own)
        varying = [label for label in labels if self.varies(label)]
        if recurrence < LABEL_RECURRENCE or not varying:
            is_open = recurrence < LABEL_RECURRENCE and self.is_open_list(own, recurrence)
            recurring = sorted(label for label in labels if len(self.values[label]) > 1)
            return PairRule(Confidence.PLAUSIBLE, recurring, sorted(skip)) if is_open else None
        layout = own[0].layout
        if self.is_misread(own, varying):
            return None
        is_marked = 2 * sum(p.is_marked for p in own) > len(own)
        in_group = 2 * sum(p.group_size > 1 for p in own) > len(own) and len(varying) > 1
        is_known = any(is_known_label(self.by_label[label][0]) for label in varying)
        if not (in_group or is_known or (is_marked and layout not in ("after", "grid"))):
            return None
        is_link = 2 * sum(p.is_label_linked for p in own) > len(own)
        is_hidden_alone = 2 * sum(p.is_hidden for p in own) > len(own) and not in_group
        is_hidden_alone &= not any(squash(label) in words.GTIN_LABELS for label in varying)
        if (
            is_link and layout != "row" and not (is_known and layout == "colon")
        ) or is_hidden_alone:
            return None
        skip |= {p.label for p in own if _is_boilerplate(p) and self.is_constant(p.label)}
        skip |= {label for label in labels if self.is_stock_sentence(label)}
        if not in_group:
            is_sure = layout in ("colon", "role")
            skip |= {label for label in labels if len(self.values[label]) == 1 and not is_sure}
        support = len(self.pages) / (len(self.pages) + 1)
        confidence = recurrence * support * (1.0 if is_marked and in_group else UNMARKED_FACTOR)
        return PairRule(round(confidence, 2), sorted(labels.keys() - skip), sorted(skip))

    def evident_labels(self) -> list[str]:
        """In a slot that was refused, the labels that prove themselves one by one."""
        if self.is_chrome or self.proposals[0].layout not in ("beside", "after"):
            return []
        return sorted(
            label
            for label, proposals in self.by_label.items()
            if len(self.values[label]) >= SIBLING_PAGES
            and self.varies(label)
            and all(map(_is_evident, proposals))
            and not self.is_skipped(label)
        )

    def is_stock_sentence(self, label: str) -> bool:
        """A notice that most pages print word for word, though a few print another."""
        counts = Counter(values[0] for values in self.values[label].values())
        text, count = counts.most_common(1)[0]
        is_usual = count >= max(SIBLING_PAGES, BOILERPLATE_SHARE * counts.total())
        is_headed = self.proposals[0].layout == "heading"
        return is_headed and is_usual and text.count(" ") + 1 >= MIN_SENTENCE_WORDS

    def is_open_list(self, own: list[Proposal], recurrence: float) -> bool:
        """A shop of many kinds of goods fills one table with other labels on each page."""
        first = own[0]
        if first.layout not in ("row", "beside", "colon") or len(self.pages) < SIBLING_PAGES:
            return False
        plain = sum(
            p.group_size > 2
            and (p.is_marked or p.layout == "row")
            and len(p.value) <= MAX_PLAIN_VALUE_CHARS
            and not (p.is_label_linked or p.is_value_linked)
            for p in own
        )
        has_heads = first.shape.endswith(("/th", "/dt"))
        return 3 * plain >= 2 * len(own) and (has_heads or recurrence >= OPEN_LIST_RECURRENCE)

    def is_misread(self, own: list[Proposal], varying: list[str]) -> bool:
        first = own[0]
        if first.layout == "column":
            # A table that is never one row long lists other things, not variants of this one.
            is_list = 10 * sum(p.rows == 1 for p in own) < len(own)
            is_list |= any(map(_is_timeline, own))
            return is_list or not (first.is_marked or first.label in varying)
        if first.layout in ("colon", "row", "role"):
            return False
        # Read the wrong way round, a slot has more labels than values.
        values = {p.value for p in own}
        are_words = 2 * sum(value.replace(" ", "").isalpha() for value in values) > len(values)
        is_reversible = are_words or first.layout != "beside"
        return is_reversible and len({p.label for p in own}) >= len(values)

    def is_menu(self, label: str) -> bool:
        """Whether a label heads links that are phrases, or mostly the same on most pages."""
        if 2 * sum(p.is_value_call for p in self.by_label[label]) > len(self.by_label[label]):
            return (
                self.by_label[label][0].group_size == 1
                or self.by_label[label][0].layout == "heading"
            )
        lists = [p for p in self.by_label[label] if len(p.items) > 1 or p.layout == "heading"]
        if 2 * sum(p.is_value_linked for p in lists) <= len(self.values[label]):
            return False
        # Things of one kind share most of their tags, but a menu is the same on every page.
        is_term = all(p.layout == "colon" or p.shape.endswith("/dt") for p in lists)
        if is_term and len({p.value for p in lists}) >= SIBLING_PAGES:
            return False
        items = Counter(text for p in lists for text in {item.value for item in p.items})
        return 2 * sum(n for n in items.values() if n > CHROME_SHARE * len(lists)) > items.total()

    def is_skipped(self, label: str) -> bool:
        pages = self.values[label].values()
        if self.proposals[0].layout == "role":
            return False
        if 3 * sum(len(set(values)) > 1 for values in pages) > len(pages):
            if not self.is_told_apart_by_sections(label):
                return True
        first = self.proposals[0]
        if first.layout == "heading" and len(pages) < max(SIBLING_PAGES, len(self.pages) / 8):
            return True
        return self.is_menu(label)

    def is_told_apart_by_sections(self, label: str) -> bool:
        """A width may stand under two headings that recur; each review has a heading of its own."""
        sections = Counter(p.section for p in self.by_label[label])
        page_count = len(self.values[label])
        steady = (n for name, n in sections.items() if name and 2 < n <= page_count)
        return sum(steady) >= SECTIONED_SHARE * sections.total()

    def varies(self, label: str) -> bool:
        return len({values[0] for values in self.values[label].values()}) > 1

    def is_constant(self, label: str) -> bool:
        return len(self.values[label]) >= SIBLING_PAGES and not self.varies(label)

    def constant_tails(self) -> set[str]:
        """Links such as "details" end many different values."""
        heads: dict[str, set[str]] = defaultdict(set)
        counts: Counter[tuple[str, str]] = Counter()
        for proposal in self.proposals:
            if tail := proposal.items[-1].tail:
                heads[tail].add(proposal.value)
                counts[proposal.label, tail] += 1
        return {
            tail
            for (label, tail), count in counts.items()
            if len(heads[tail]) > 2 and count > TAIL_SHARE * len(self.values[label])
        }


def _split_shared_slots(slots: dict[str, _Slot], pages: Sequence[Sequence[Proposal]]) -> set[str]:
    """Where the object's own pairs and other things' are set alike, only the own are judged."""
    own: dict[str, _Slot] = defaultdict(_Slot)
    shared = {name for name, slot in slots.items() if slot.is_elsewhere}
    for page, proposals in enumerate(pages):
        for proposal in proposals:
            if proposal.slot in shared and proposal.zone == OWN:
                own[proposal.slot].add(page, proposal)
    usual = {name: slot for name, slot in own.items() if len(slot.pages) >= OWN_SHARE * len(pages)}
    slots.update(usual)
    return set(usual)


def _is_evident(proposal: Proposal) -> bool:
    """A common label before a short value, or a figure before its name."""
    if proposal.zone != OWN or proposal.is_hidden or proposal.is_label_linked:
        return False
    label, items = proposal.label, proposal.items
    if any(len(item.value) > MAX_PLAIN_VALUE_CHARS for item in items) or proposal.is_value_call:
        return False
    if proposal.layout == "beside":
        is_code = words.CODE_LABEL.search(label) and any(map(str.isdigit, proposal.value))
        return len(items) <= 3 and bool(is_code or squash(label) in words.FACT_LABELS)
    is_name = label.count(" ") < 3 and label.replace(" ", "").isalpha()
    is_amount = words.OTHER_AMOUNT.search(label.lower())
    is_plain = is_name and not is_amount and not proposal.is_value_linked
    return is_plain and _FIGURE.fullmatch(proposal.value) is not None


def _is_timeline(column: Proposal) -> bool:
    """A column of several dates makes its table a history."""
    return column.rows > 1 and all(read_date(item.value, None, True) for item in column.items)


def _chrome(slots: dict[str, _Slot], other_pages: Sequence[Sequence[Proposal]]) -> set[str]:
    """Slots that most other pages have too, saying much the same there."""
    counts = Counter(slot for page in other_pages for slot in {p.slot for p in page})
    usual = {name for name in slots if counts[name] > max(2, len(other_pages) / 2)}
    said = {(p.slot, p.value) for page in other_pages for p in page if p.slot in usual}
    return {
        name
        for name, slot in slots.items()
        if name in usual
        and sum((name, p.value) in said for p in slot.proposals)
        >= CHROME_SHARE * len(slot.proposals)
    }


def _add_constant_neighbours(
    rules: dict[str, PairRule],
    slots: dict[str, _Slot],
    pages: Sequence[Sequence[Proposal]],
) -> None:
    """A value that never varies is still a fact if it is set like the proven pairs of its page."""
    beside: Counter[str] = Counter()
    for proposals in pages:
        proven = [p for p in proposals if p.slot in rules]
        shapes = {p.shape for p in proven if p.group_size > 2}
        edges = {(p.layout, edge) for p in proven for edge in (p.start, p.end)}
        for p in proposals:
            if p.slot not in rules and p.is_marked and p.layout in ("colon", "row", "beside"):
                is_beside = bool(edges & {(p.layout, p.start), (p.layout, p.end)})
                is_beside |= p.group_size > 2 and p.shape in shapes
                beside[p.slot] += (is_beside or is_known_label(p)) and not _is_boilerplate(p)
    for name, count in beside.items():
        slot = slots[name]
        labels = [label for label in slot.values if not slot.is_skipped(label)]
        if 2 * count > len(slot.proposals) and not slot.is_elsewhere:
            if labels and all(map(slot.is_constant, labels)):
                rules[name] = PairRule(
                    Confidence.LIKELY, sorted(labels), sorted(slot.values.keys() - labels)
                )


def _is_boilerplate(proposal: Proposal) -> bool:
    """A link or a sentence that is the same on every page is boilerplate, not a fact."""
    is_link_or_sentence = proposal.is_value_linked or len(proposal.value) > SENTENCE_CHARS
    return (is_link_or_sentence or proposal.layout == "heading") and not is_known_label(proposal)
