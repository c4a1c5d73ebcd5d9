"""What a page shows without a label: its description, main image, breadcrumb and loose texts."""

from __future__ import annotations

import math
import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter

from extractors.candidates.candidate import (
    Candidate,
    from_run,
    node_hints,
    slot_locator,
)
from extractors.candidates.images.main_image import Picture, image_candidates
from extractors.candidates.layouts.proposal import HAS_WORD
from extractors.candidates.markup.embedded import Embedded
from extractors.candidates.zones import OWN
from extractors.document.outline import Node, Outline, Run, join_runs, style_words
from extractors.document.places import CONTROL, LINK
from extractors.document.text import BLOCKS, name_words, squash
from extractors.tuning import DESCRIPTION
from extractors.values import styles

PROSE_CHARS = 100
MAX_TEXTS = 600
MAX_ICON_VALUE_CHARS = 40
MAX_DESCRIPTIONS = 5
MAX_DESCRIPTION_CHARS = 20_000
MAX_BREADCRUMB_RUNS = 30
# How many runs after the title a breadcrumb may start.
BREADCRUMB_REACH = 15
# A description with this share of prose holds no other fields.
MOSTLY_PROSE = 0.7

_ICONS = ("svg", "i", "img", "span")
_PLAIN_NAME = re.compile(r"[^\W\d]+(?: [^\W\d]+){0,2}")
_CONTACTS = re.compile(
    r"(?P<phone>(?:\+\d{1,3}[ .-]?)?\(?\d{2,4}\)?[ .-]\d{3,4}[ .-]\d{4}|\+\d[\d ().-]{8,16}\d)"
    r"|(?P<email>[\w.+-]+@[\w-]+\.[\w.]+)|(?P<website>(?:https?://|www\.)\S+)"
)


@dataclass(slots=True, kw_only=True)
class Description(Candidate):
    is_mostly_prose: bool


@dataclass(slots=True)
class Unlabelled:
    """`clues` has, by run and kind, what might name a text. Only learning fills it."""

    texts: list[Candidate]
    descriptions: list[Description]
    images: list[Picture]
    breadcrumb: list[Candidate]
    contacts: dict[str, Candidate]
    clues: dict[int, dict[str, str]] = field(default_factory=dict)


def find_unlabelled(
    outline: Outline, zones: bytearray, title_at: int, embedded: Embedded
) -> Unlabelled:
    texts, descriptions = texts_and_descriptions(outline, zones, title_at, embedded)
    images = image_candidates(outline, outline.images, zones, title_at, embedded)
    steps, contacts = find_breadcrumb(outline, title_at), find_contacts(texts, title_at)
    return Unlabelled(texts, descriptions, images, steps, contacts)


def texts_and_descriptions(
    outline: Outline, zones: bytearray, title_at: int, embedded: Embedded
) -> tuple[list[Candidate], list[Description]]:
    texts: list[Candidate] = []
    prose: Counter[Node] = Counter()
    own = [r for r in outline.runs if zones[r.start] == OWN and not r.node.looks & CONTROL]
    prose_lines = {run.line for run in own if len(run.text) > PROSE_CHARS}
    for _, line in groupby((run for run in own if run.line in prose_lines), attrgetter("line")):
        first, *rest = line
        prose[_container(first.node, title_at)] += sum(len(run.text) for run in (first, *rest))
    for run in own:
        node = run.node
        is_shown = node.hidden_by is None or node.hidden_by.holds(title_at)
        if is_shown and run.line not in prose_lines and HAS_WORD.search(run.text):
            texts.append(text := from_run(run.text, run))
            if len(run.text) <= MAX_ICON_VALUE_CHARS and (name := _unprinted_label(run)):
                text.hints = node_hints(node, name)
    if len(texts) > MAX_TEXTS:
        texts = sorted(texts, key=lambda text: abs(text.start - title_at))[:MAX_TEXTS]
        texts.sort(key=lambda text: text.start)
    longest = prose.most_common(MAX_DESCRIPTIONS) if prose else ()
    return texts, [_description(outline, node, size, embedded) for node, size in longest]


def _unprinted_label(run: Run) -> str | None:
    """What `aria-label` calls a lone text, or the icon just before it."""
    for node in run.node.lineage(2):
        if node.end - node.start > 1 or node.looks & LINK:
            break
        element = node.element
        name = element.get("aria-label")
        if name is None and len(element) and (icon := element[0]).tag in _ICONS and not icon.text:
            name = icon.get("aria-label") or icon.get("title")
        if name and _PLAIN_NAME.fullmatch(name) and run.text not in name:
            return name.lower()
    return None


def _container(node: Node, title_at: int) -> Node:
    """The block that gathers a paragraph with its neighbours."""
    block = next((n for n in node.lineage() if n.tag in BLOCKS), node)
    while (
        block.tag in ("p", "li", "ul", "ol") and block.parent and not block.parent.holds(title_at)
    ):
        block = block.parent
    return block


def _description(outline: Outline, node: Node, size: int, embedded: Embedded) -> Description:
    text = join_runs(outline.shown_runs(node.start, node.end, node))
    claimed = squash((embedded.text("description") or embedded.text("summary") or "")[:60])
    is_styled = any(style_words(near) & styles.DESCRIPTION for near in node.lineage(2))
    score = (
        math.log10(size)
        + DESCRIPTION.in_markup * bool(claimed and claimed in squash(text[:600]))
        + DESCRIPTION.description_style * is_styled
        + DESCRIPTION.hidden * (node.hidden_by is not None)
        + DESCRIPTION.little_prose * (len(text) > 3 * size)
    )
    return Description(
        value=text[:MAX_DESCRIPTION_CHARS],
        source="text",
        locator=slot_locator(node.path),
        hints=node_hints(node),
        slot=node.path,
        score=score,
        start=node.start,
        end=node.end,
        is_mostly_prose=size > MOSTLY_PROSE * len(text),
    )


def find_breadcrumb(outline: Outline, title_at: int) -> list[Candidate]:
    tried: set[Node] = set()
    for link in outline.links:
        if link.start > title_at + BREADCRUMB_REACH:
            break
        for node in link.lineage(4):
            if (
                node in tried
                or not 1 < node.end - node.start <= MAX_BREADCRUMB_RUNS
                or node.holds(title_at)
            ):
                continue
            tried.add(node)
            get = node.element.get
            names = f"{get('id')} {get('class')} {get('aria-label')} {get('itemtype')}"
            if name_words(names) & styles.BREADCRUMB:
                runs = outline.runs[node.start : node.end]
                steps = [from_run(run.text.strip("›»>/ "), run) for run in runs]
                if len(steps := [step for step in steps if HAS_WORD.search(step.value)]) > 1:
                    return steps
    return []


def find_contacts(texts: list[Candidate], title_at: int) -> dict[str, Candidate]:
    """The first telephone number, e-mail address and website after the title."""
    contacts: dict[str, Candidate] = {}
    for text in texts:
        if text.start > title_at and (found := _CONTACTS.fullmatch(text.value)) and found.lastgroup:
            contacts.setdefault(found.lastgroup, text)
    return contacts
