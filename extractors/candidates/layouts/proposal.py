"""A possible pair, and the steps that all layouts share in making one."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from extractors.candidates.candidate import Candidate, node_hints, slot_locator
from extractors.document.outline import Node, Outline, Run, join_runs, style_words
from extractors.document.places import BOLD, CONTROL, HEADING, LINK
from extractors.document.text import squash
from extractors.values import styles, words
from extractors.values.dates import read_date
from extractors.values.money import find_money

MAX_LABEL_CHARS = 60
MAX_LABEL_WORDS = 8
MAX_LABEL_RUNS = 6
MAX_VALUE_RUNS = 150
MAX_VALUE_STYLES = 4

COLONS = ":：︰"
HAS_WORD = re.compile(r"[^\W_]")
_HAS_LETTER = re.compile(r"[^\W\d_]")
# A sign that touches what follows, as in `<5 kg`, is no bullet.
_LEADING_MARKS = re.compile(r'^(?:(?!["“<=≤≥{]\S|\.\./)[^\w(\[#%$€£])+')
_HELP_MARKS = ("?", "(?)", "[?]", "ⓘ")
_LEADER = re.compile(r"^[.…]{3,} ?(?=[^.…])")
_DASH = re.compile(r"^[-–—] ")
_SEPARATORS = " ,;|·•、"


@dataclass(slots=True)
class Item(Candidate):
    """One of a pair's values. `tail` is a link that ends it, if any."""

    tail: str = ""


def item_at(run: Run, value: str, label: str, tail: str = "") -> Item:
    node = run.node
    locator, hints = slot_locator(node.path), node_hints(node, label)
    return Item(value, "text", locator, hints, node.path, 0.0, run.start, run.end, tail)


@dataclass(slots=True)
class Proposal:
    """A label and its values, covering runs `start:end`.

    `slot` is its place in the template and `shape` its markup alone. `group_size` counts the
    labels in the same slot of the same container. `is_marked` says that it is styled as a label.
    """

    layout: str
    slot: str
    shape: str
    label: str
    items: list[Item]
    start: int
    end: int
    group: int
    zone: int
    is_marked: bool
    is_hidden: bool
    is_label_linked: bool
    is_value_linked: bool
    is_value_call: bool
    section: str | None = None
    group_size: int = 1
    rows: int = 1

    @property
    def value(self) -> str:
        items = self.items
        return items[0].value if len(items) == 1 else " ".join([item.value for item in items])


def count_groups(proposals: list[Proposal]) -> None:
    sizes = Counter(key[:2] for key in {(p.slot, p.group, p.label) for p in proposals})
    for proposal in proposals:
        proposal.group_size = sizes[proposal.slot, proposal.group]


class Proposer:
    """Collects the proposals for one page."""

    def __init__(self, outline: Outline, zones: bytearray, title_at: int) -> None:
        self.outline = outline
        self.runs = outline.runs
        self.zones = zones
        self.title_at = title_at
        self.proposals: list[Proposal] = []
        self.label_runs: set[int] = set()

    def label_text(self, part: Node | Run) -> str | None:
        """The part's text, if it is short enough to be a label."""
        if part.end - part.start == 1:
            return clean_label(self.runs[part.start].text)
        if isinstance(part, Run) or not 0 < part.end - part.start <= MAX_LABEL_RUNS:
            return None
        runs = self.outline.shown_runs(part.start, part.end, part)
        while runs and (runs[-1].text in _HELP_MARKS or (len(runs) > 1 and is_help(runs[-1]))):
            runs.pop()
        if not runs or runs[-1].line - runs[0].line > 2:
            return None
        return clean_label(join_runs(runs))

    def items_of(self, node: Node, label: str) -> list[Item]:
        return _items(self.outline.shown_runs(node.start, node.end, node), label, None)

    def propose(
        self,
        layout: str,
        row: Node,
        label: str,
        label_part: Node | Run,
        values: range,
        *,
        lead: Item | None = None,
        is_flat: bool = False,
        section: str | None = None,
        like: Node | None = None,
    ) -> Proposal | None:
        """`row` holds label and value: just these two, or if `is_flat` many pairs in turn.

        `lead` is the start of the value when it shares a run with the label. A flat pair takes the
        slot of the wrapped row that it is `like`.
        """
        if len(values) > MAX_VALUE_RUNS or values.start <= self.title_at < values.stop:
            if layout not in ("row", "colon") or len(values) > 3:
                return None
        container = row if is_flat or row.parent is None else row.parent
        steps = label_part.tag if is_flat else f"{row.tag}/{label_part.tag}"
        steps = f"{like.tag}/{steps}" if like else steps
        slot = f"{layout} {container.path}/{steps}"
        first = self.runs[label_part.start]
        shown = self.outline.shown_runs(values.start, values.stop, first.node)
        if len(shown) > 1:
            shown = self._unfolded(shown, values)
            if cut := next((run for run in shown[1:] if opens_bracketed_code(run.text)), None):
                shown, values = shown[: shown.index(cut)], range(values.start, cut.start)
        if (
            first.start == self.title_at
            or first.node.looks & CONTROL
            or (shown and not lead and self._is_form(first, shown[0]))
        ):
            return None
        shown = [run for run in shown if not run.node.looks & CONTROL]
        if layout != "row" and len(shown) > 1 and self._is_section(first, shown):
            return None
        if layout == "row" and len(shown) > 1 and shown[0].text.rstrip(COLONS) == label:
            shown = shown[1:]  # the head again, for narrow screens
        if not (items := _items(shown, label, lead)):
            return None
        if layout == "beside" and shown[0].line == first.line:
            items[0].value = _DASH.sub("", items[0].value)
        hider = first.node.hidden_by
        proposal = Proposal(
            layout=layout,
            slot=slot,
            shape=f"{layout} {container.step}/{steps}",
            label=label,
            items=items,
            start=min(label_part.start, values.start),
            end=max(label_part.end, values.stop),
            group=container.start,
            zone=self.zones[first.start] or self.zones[items[0].start] * (layout == "heading"),
            is_marked=layout in ("colon", "phrase") or is_set_as_label(first, label_part),
            is_hidden=hider is not None and not hider.holds(self.title_at),
            is_label_linked=bool(first.node.looks & LINK) and (layout != "colon" or bool(lead)),
            is_value_linked=not lead
            and all(run.node.looks & LINK for run in shown if HAS_WORD.search(run.text)),
            is_value_call=not lead and _is_call_to_action(shown),
            section=section,
        )
        self.proposals.append(proposal)
        return proposal

    def _unfolded(self, shown: list[Run], values: range) -> list[Run]:
        """A value that ends in a link such as "more" goes on in the hidden text beside it."""
        if not _is_unfolding(shown[-1]):
            return shown
        runs = [run for run in self.runs[values.start : values.stop] if not _is_unfolding(run)]
        visible = shown[:-1]
        opening = visible[0].text[:20]
        is_copied = any(run.text.startswith(opening) for run in runs if run not in visible)
        return visible if is_copied or not runs else runs

    def _is_section(self, label: Run, runs: list[Run]) -> bool:
        """Whether the runs are a part of the page, with cards, headings or a form, not a value."""
        if runs[0].line == runs[-1].line:
            return False
        zone = self.zones[label.start]
        return (
            runs[0].fields_before != runs[-1].fields_before
            or self._is_caption_of_field(runs[-1])
            or _is_table_of_contents(runs)
            or any(self.zones[run.start] != zone for run in runs)
            or any(run.node.looks & HEADING for run in runs[1:])
            or len({run.node.step for run in runs}) > MAX_VALUE_STYLES
        )

    def _is_caption_of_field(self, run: Run) -> bool:
        following = self.runs[min(run.end, len(self.runs) - 1)]
        is_caption = any(node.tag == "label" for node in run.node.lineage(2))
        return is_caption and following.fields_before != run.fields_before

    def _is_form(self, label: Run, value: Run) -> bool:
        if value.node.looks & CONTROL or label.fields_before != value.fields_before:
            return True
        is_caption = any(node.tag == "label" for node in value.node.lineage(2))
        # In `Quantity - [1] +` the field comes after a first scrap of text.
        following = self.runs[min(value.end, len(self.runs) - 1)]
        is_scrap = is_caption or not HAS_WORD.search(value.text)
        return is_scrap and following.fields_before != value.fields_before


def is_help(run: Run) -> bool:
    """A link that explains the label before it."""
    return bool(run.node.looks & LINK) and squash(run.text) in words.HELP


def _is_unfolding(run: Run) -> bool:
    return bool(run.node.looks & (LINK | CONTROL)) and squash(run.text) in words.UNFOLD


def _is_table_of_contents(runs: list[Run]) -> bool:
    """Whether the runs are all links, to several places on this page."""
    if not all(run.node.looks & LINK for run in runs):
        return False
    targets = {
        n.element.get("href", "") for run in runs for n in run.node.lineage() if n.tag == "a"
    }
    return len(targets) > 2 and all(target.startswith("#") for target in targets)


def opens_bracketed_code(text: str) -> bool:
    """A value may end in a pair of its own: `0123456789 (EAN: 9780123456786)`."""
    if text[0] != "(" or ":" not in text:
        return False
    label = text[1:].partition(":")[0]
    return squash(label) in words.GTIN_LABELS or words.is_sku_label(label)


def clean_label(text: str) -> str | None:
    """The label less its colon and any bullet or icon, or None if it cannot be a label."""
    return _clean_label(text) if len(text) <= MAX_LABEL_CHARS + 4 else None


@lru_cache(maxsize=8192)
def _clean_label(text: str) -> str | None:
    if text.count(" ") >= MAX_LABEL_WORDS + 2:
        return None
    label = _LEADING_MARKS.sub("", text).rstrip(f"{COLONS} ")
    is_short = len(label) <= MAX_LABEL_CHARS and label.count(" ") < MAX_LABEL_WORDS
    is_whole = label.count("(") <= label.count(")") and not label.endswith(("!", ","))
    is_worded = _HAS_LETTER.search(label) and not _is_date(label)
    return label if is_short and is_whole and is_worded else None


def _is_date(text: str) -> bool:
    """A day or a month heads an event in a history, not a property."""
    return text[-4:].isdecimal() and any(read_date(day + text, None, True) for day in ("", "1 "))


def outermost(row: Node) -> Node:
    """Rows that each sit in a wrapper of their own are still rows of one container."""
    while (
        row.tag != "li"
        and (above := row.parent)
        and (above.start, above.end) == (row.start, row.end)
    ):
        row = above
    return row


def is_set_as_label(first: Run, part: Node | Run) -> bool:
    if first.text[-1] in COLONS:
        return True
    if isinstance(part, Run):
        return False
    if first.node.looks & BOLD or "label" in (part.tag, first.node.tag):
        return True
    return bool(styles.LABEL & (style_words(part) | style_words(first.node)))


def _items(runs: list[Run], label: str, lead: Item | None) -> list[Item]:
    """A line is one item, unless it is nothing but a row of links or tags."""
    items = [lead] if lead else []
    for index, (_, grouped) in enumerate(groupby(runs, key=lambda run: run.line)):
        line = list(grouped)
        worded = [run for run in line if HAS_WORD.search(run.text)]
        is_continued = lead is not None and index == 0
        if len(worded) > 1 and not is_continued and _is_row_of_tags(line, worded):
            items += [item_at(run, run.text, label) for run in worded]
            continue
        if len(worded) > 2 and not is_continued and _is_price_then_sentence(worded):
            line = worded = worded[:1]
        text = join_runs(line)
        tail = ""
        if worded and worded[-1].node.looks & LINK and (is_continued or len(worded) > 1):
            tail = worded[-1].text
        if lead and is_continued:
            lead.value += text if line[0].is_glued else f" {text}"
            lead.tail = tail
        else:
            items.append(item_at((worded or line)[0], text, label, tail))
    for item in items:
        item.value = _LEADER.sub("", item.value).lstrip(COLONS + _SEPARATORS).rstrip(_SEPARATORS)
    worded_items = [item for item in items if HAS_WORD.search(item.value)]
    # A tick or a dash is an answer too.
    return worded_items or [item for item in items if item.value][:1]


def _is_call_to_action(runs: list[Run]) -> bool:
    """Links that are whole phrases lead to other pages; links that are values are names."""
    worded = [run for run in runs if HAS_WORD.search(run.text)]
    if not worded or not all(run.node.looks & LINK for run in worded):
        return False
    return sum(run.text.count(" ") for run in worded) >= 3 * len(worded)


def _is_price_then_sentence(runs: list[Run]) -> bool:
    """A price set in its own element, then a sentence on shipping or terms."""
    first = runs[0]
    is_apart = first.node.end == first.end and sum(len(run.text) for run in runs[1:]) > 30
    return is_apart and any(m.end - m.start == len(first.text) for m in find_money(first.text))


def _is_row_of_tags(line: list[Run], worded: list[Run]) -> bool:
    nodes = [run.node for run in worded]
    if len(set(nodes)) < len(nodes) or any(node.step != nodes[0].step for node in nodes):
        return False
    if any(run.text.strip(_SEPARATORS) for run in line if not HAS_WORD.search(run.text)):
        return False
    return bool(nodes[0].looks & LINK) or "." in nodes[0].step
