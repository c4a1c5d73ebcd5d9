"""Pairs told only by their tags: `dl`, grids of `div` and `span`, and headings."""

from __future__ import annotations

import re
from collections import Counter
from functools import partial
from itertools import pairwise, takewhile

from extractors.candidates.layouts.proposal import HAS_WORD, Proposer, is_set_as_label, outermost
from extractors.document.outline import Node, Run
from extractors.document.places import HEADINGS, LINK
from extractors.document.text import BLOCKS, squash
from extractors.values import words

Part = Node | Run

_NEVER_ROWS = frozenset(("tr", "table", "tbody", "thead", "select", "button", "html"))
_ROLE = re.compile(r"\(([^()]{3,30})\) ?[,;]?")
MAX_PARTS = 400
MAX_PARTS_OF_ONE_PAIR = 12
MAX_UNMARKED_WORDS = 6
MAX_RUNS_BEFORE_LABEL = 4
MAX_LINKS = 60
MAX_WORDS_BEFORE_LINKS = 3


def sibling_proposals(proposer: Proposer) -> None:
    nodes = [
        node
        for node in proposer.outline.nodes
        if 1 < len(node.parts) <= MAX_PARTS or (node.tag == "dl" and len(node.parts) > 1)
    ]
    for node in nodes:
        if node.tag in _NEVER_ROWS:
            continue
        parts = [part for part in node.parts if _has_text(proposer, part)]
        if len(parts) < 2:
            continue
        if _as_label_and_links(proposer, node, parts) or _as_names_and_roles(proposer, node, parts):
            continue
        if any(part.tag in HEADINGS for part in parts[:-1]):
            _under_headings(proposer, node, parts)
            if len(parts) > 2:
                parts = [part for part in parts if part.tag not in HEADINGS]
        if [part.tag for part in parts] == ["dt", "dd"] and node.tag == "dl":
            _propose(proposer, "beside", outermost(node), parts[0], parts[1:], is_flat=False)
        elif len(parts) > 3 or node.tag == "dl":
            _in_turn(proposer, node, parts)
            _as_unwrapped_row(proposer, node, parts)
        if node.tag != "dl" and 1 < len(parts) <= (
            2 if node.tag in ("ul", "ol") else MAX_PARTS_OF_ONE_PAIR
        ):
            _as_one_pair(proposer, node, parts)


def _has_text(proposer: Proposer, part: Part) -> bool:
    # A term is often left to screen readers, while an icon stands for it.
    if isinstance(part, Node) and part.hidden_by is part and part.tag != "dt":
        return False
    if part.tag == "dd" or part.end - part.start > 1:
        return True
    text = proposer.runs[part.start].text
    return text[0].isalnum() or HAS_WORD.search(text) is not None


def _propose(
    proposer: Proposer, layout: str, row: Node, label: Part, values: list[Part], is_flat: bool
) -> None:
    if (
        not values
        or label.end - 1 in proposer.label_runs
        or not (text := proposer.label_text(label))
    ):
        return
    looks = proposer.runs[label.start].node.looks
    is_menu_entry = looks & LINK and proposer.runs[values[0].start].node.looks & LINK
    if is_menu_entry or (label.tag != "dt" and text.count(" ") >= MAX_UNMARKED_WORDS):
        return
    start, end = values[0].start, values[-1].end
    # A sign such as `$` or `%` beside the value belongs to it.
    if layout == "after":
        start, end = (start if is_flat else row.start), label.start
    elif not is_flat and layout != "heading":
        start, end = label.end, row.end
    if start not in proposer.label_runs or label.tag == "dt":
        proposer.propose(layout, row, text, label, range(start, end), is_flat=is_flat)


def _as_names_and_roles(proposer: Proposer, row: Node, parts: list[Part]) -> bool:
    """Linked names, each followed by a role in brackets: `A. Writer (Author), B. Ink (Editor)`."""
    if len(parts) % 2 or not (roles := _roles(proposer, parts[1::2])):
        return False
    names = parts[::2]
    if not all(_is_link(proposer, name) for name in names):
        return False
    for name, part, role in zip(names, parts[1::2], roles, strict=True):
        values = range(name.start, name.end)
        if made := proposer.propose("role", row, role, part, values, is_flat=True):
            made.is_marked = True
    return True


def _roles(proposer: Proposer, parts: list[Part]) -> list[str]:
    roles = []
    for part in parts:
        found = part.end - part.start <= 2 and _ROLE.fullmatch(proposer.runs[part.start].text)
        if not found or squash(found[1]) not in words.ROLES:
            return []
        roles.append(found[1])
    return roles


def _is_link(proposer: Proposer, part: Part) -> bool:
    """Whether the part is one link and nothing more, bar a comma."""
    runs = proposer.runs[part.start : min(part.end, part.start + 3)]
    worded = [run for run in runs if HAS_WORD.search(run.text)]
    return part.end - part.start <= 2 and len(worded) == 1 and bool(worded[0].node.looks & LINK)


def _as_label_and_links(proposer: Proposer, row: Node, parts: list[Part]) -> bool:
    """A few words before a row of like links are their label, however they are set."""
    first, *links = parts
    opening = proposer.runs[first.start]
    if not 1 < len(links) <= MAX_LINKS or opening.node.looks & LINK or first.tag == "dt":
        return False
    if first.end != opening.end or opening.start in proposer.label_runs:
        return False
    if not all(part.step == links[0].step and _is_link(proposer, part) for part in links):
        return False
    label = proposer.label_text(first)
    if not label or label.count(" ") >= MAX_WORDS_BEFORE_LINKS:
        return False
    layout = "heading" if first.tag in HEADINGS else "beside"
    if made := proposer.propose(layout, outermost(row), label, first, range(first.end, row.end)):
        made.is_marked = True
    return made is not None


def _as_unwrapped_row(proposer: Proposer, container: Node, parts: list[Part]) -> None:
    """Among rows that each wrap a label and a value, some pairs may lack the wrapper."""
    rows = {
        (part.parts[0].step, part.parts[1].step): part
        for part in parts
        if isinstance(part, Node) and len(part.parts) == 2 and "." in part.parts[0].step
    }
    for label, value in pairwise(parts) if rows else ():
        # Utility classes make all parts alike, and then nothing tells a label.
        like = rows.get((label.step, value.step)) if label.step != value.step else None
        if like and label.end - 1 not in proposer.label_runs:
            if (text := proposer.label_text(label)) and not any(map(str.isdigit, text)):
                values = range(value.start, value.end)
                proposer.propose("beside", container, text, label, values, is_flat=True, like=like)


def _as_one_pair(proposer: Proposer, row: Node, parts: list[Part]) -> None:
    """A row that is one pair, read in both directions."""
    first, *middle, last = parts
    if first.tag not in (*HEADINGS, "dd") and all(part.step != first.step for part in middle):
        is_plain_row = not middle or (len(middle) == 1 and last.step != first.step)
        if is_plain_row or is_set_as_label(proposer.runs[first.start], first):
            _propose(proposer, "beside", outermost(row), first, parts[1:], is_flat=False)
    if last.start - row.start <= MAX_RUNS_BEFORE_LABEL and len(middle) <= 1:
        _propose(proposer, "after", outermost(row), last, parts[:-1], is_flat=False)


def _in_turn(proposer: Proposer, container: Node, parts: list[Part]) -> None:
    """Labels and values that follow one another in one container."""
    kinds = [part.tag if part.tag in ("dt", "dd") else part.step for part in parts]
    counts = Counter(kinds)
    if len(counts) == 1:
        _in_equal_cells(proposer, container)
        return
    leading: list[int] = []
    for kind, count in counts.items():
        places = [index for index, other in enumerate(kinds) if other == kind]
        if kind != "dt" and (count < 2 or kind in ("dd", "#text") or "dt" in counts):
            continue
        if kind != "dt" and 2 * sum(b - a == 1 for a, b in pairwise(places)) >= count:
            continue
        are_values = _are_values(proposer, parts, places, leading)
        leading = leading if are_values else places
        for place, stop in () if are_values else pairwise([*places, len(parts)]):
            values = parts[place + 1 : stop]
            if stop == len(parts) and kind != "dt":
                links = list(takewhile(partial(_is_link, proposer), values))
                values = [part for part in links if part.step == links[0].step] or values[:1]
            _propose(proposer, "beside", container, parts[place], values, is_flat=True)
        if places == list(range(1, len(parts), 2)):
            for place in places:
                before = [parts[place - 1]]
                _propose(proposer, "after", container, parts[place], before, is_flat=True)


def _are_values(
    proposer: Proposer, parts: list[Part], places: list[int], labels: list[int]
) -> bool:
    """Parts that each follow a label do not label what comes next, unless a stray part led."""
    if not {place - 1 for place in places} <= set(labels):
        return False
    label, part = parts[labels[0]], parts[places[0]]
    return (
        labels[-1] < places[-1]
        or is_set_as_label(proposer.runs[label.start], label)
        or not is_set_as_label(proposer.runs[part.start], part)
    )


def _in_equal_cells(proposer: Proposer, container: Node) -> None:
    """A grid of like cells pairs by position, so the empty ones count."""
    nodes = {part.element: part for part in container.parts if isinstance(part, Node)}
    if not nodes or container.tag in ("ul", "ol"):
        return
    tag = container.parts[0].tag
    cells = [nodes.get(element) for element in container.element if element.tag == tag]
    if (
        len(cells) % 2 == 0
        and tag in ("div", "span")
        and all(c.end - c.start < 4 for c in cells[::2] if c)
    ):
        for label, value in zip(cells[::2], cells[1::2], strict=True):
            if label and value and label.end - label.start == 1:
                _propose(proposer, "grid", container, label, [value], is_flat=True)


def _under_headings(proposer: Proposer, container: Node, parts: list[Part]) -> None:
    """A heading's value is the block below it, or the loose lines up to the next block."""
    is_flat = parts[0].tag not in HEADINGS or sum(part.tag in HEADINGS for part in parts) > 1
    for index, heading in enumerate(parts[:-1]):
        if heading.tag not in HEADINGS or heading.start <= proposer.title_at < heading.end:
            continue
        values = [parts[index + 1]]
        for part in parts[index + 2 :]:
            if part.tag in BLOCKS or values[0].tag in BLOCKS or part.start in proposer.label_runs:
                break
            values.append(part)
        # Pictures under a heading make it a gallery or a shelf of other things.
        has_images = any(isinstance(value, Node) and value.images for value in values)
        if not has_images and (values[0].tag not in HEADINGS or len(parts) == 2):
            row = container if is_flat else outermost(container)
            _propose(proposer, "heading", row, heading, values, is_flat)
