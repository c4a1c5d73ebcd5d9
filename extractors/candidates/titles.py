"""Which text names the page's object."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from extractors.candidates.candidate import Candidate, from_text
from extractors.candidates.markup.embedded import Embedded
from extractors.candidates.voting import best, learn_weights
from extractors.document.links import other_page
from extractors.document.outline import Node, Outline, join_runs, style_words
from extractors.document.places import CONTROL, HEADINGS, LINK
from extractors.document.text import squash
from extractors.sampling import host_of
from extractors.tuning import SIBLING_PAGES, TITLE
from extractors.values import styles

MAX_TITLE_CHARS = 400
MAX_TITLE_RUNS = 12
# A text that is no heading must be this long, and `<title>` or the markup must hold its opening.
MIN_PLAIN_CHARS, OPENING_CHARS = 4, 12
# The share of a slot's pages on which the same words must stand round another candidate.
FRAMED_SHARE = 0.7
# What a text must score if no slot reaches the usual floor, as where `<title>` is long.
LOW_FLOOR = 0.0

TITLE_SEPARATOR = re.compile(r"\s+[-–—|»«>·•/]+\s+|\s*(?:\||::)\s*")
# A colon may follow the site's name, but also stands within names. So it is not used where a
# part must equal the whole name, as in the search for the object in a page's scripts.
_SEPARATOR_OR_COLON = re.compile(rf"{TITLE_SEPARATOR.pattern}|:\s+")
_WORDS = re.compile(r"\w+")


def title_candidates(
    outline: Outline,
    nodes: Sequence[Node],
    page_title: str,
    embedded: Embedded,
    known_slots: Container[str],
) -> list[Candidate]:
    """Headings, and any text that the `<title>` or the markup repeats."""
    witnesses = _Witnesses(outline.document.url, page_title, embedded)
    candidates = []
    for node in nodes:
        if node.end - node.start > MAX_TITLE_RUNS or node.looks & CONTROL:
            continue
        first = outline.runs[node.start]
        is_heading = node.tag in HEADINGS
        if not is_heading and node.path not in known_slots:
            if first.node is not node or first.text[:OPENING_CHARS].lower() not in witnesses.lower:
                continue
            if len(first.text) < MIN_PLAIN_CHARS:
                continue
        runs = outline.shown_runs(node.start, node.end, node)
        options = [(node.path, runs)]
        if len(runs) > 1:
            # A heading may carry a price, a format or a badge after the name.
            options.append((f"{node.path}/text()[1]", runs[:1]))
        for slot, shown in options:
            text = join_runs(shown)
            if len(text) <= MAX_TITLE_CHARS and squash(text):
                score = witnesses.score(text) + _look_score(outline, node)
                score += TITLE.first_text_only * (slot != node.path)
                candidates.append(from_text(text, node, node.start, shown[-1].end, score, slot))
    candidates.sort(key=lambda candidate: candidate.start)
    return candidates


def learn_title_weights(
    pages: Sequence[Sequence[Candidate]], page_titles: Sequence[str]
) -> dict[str, float]:
    """The site's vote, without the slots that only quote the name."""
    framed = set(_framed_slots(pages, page_titles))
    plain = [[title for title in titles if title.slot not in framed] for titles in pages]
    weights = learn_weights(plain, TITLE)
    if 2 * sum(best(titles, weights, TITLE.floor) is not None for titles in plain) < len(pages):
        quoted = [
            [title for title in titles if squash(title.value) in squash(page_title)]
            for titles, page_title in zip(plain, page_titles, strict=True)
        ]
        weights |= learn_weights(quoted, replace(TITLE, floor=LOW_FLOOR))
    return weights | dict.fromkeys(sorted(framed), TITLE.framed)


def _framed_slots(
    pages: Sequence[Sequence[Candidate]], page_titles: Sequence[str]
) -> Iterator[str]:
    """Slots that put the same words, which `<title>` lacks, round the name that another gives."""
    frames: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    names: dict[str, set[str]] = defaultdict(set)
    seen = Counter(slot for titles in pages for slot in {title.slot for title in titles})
    for titles, page_title in zip(pages, page_titles, strict=True):
        whole = squash(page_title)
        quoted = {t.value for t in titles if t.score >= LOW_FLOOR and squash(t.value) in whole}
        found = set()
        for title in (t for t in titles if squash(t.value) not in whole):
            if within := sorted(name for name in quoted if name in title.value):
                name = max(within, key=len)
                before, _, after = title.value.partition(name)
                found.add((title.slot, (before, after)))
                names[title.slot].add(name)
        for slot, frame in found:
            frames[slot][frame] += 1
    for slot, counts in frames.items():
        is_steady = max(counts.values()) >= max(SIBLING_PAGES, FRAMED_SHARE * seen[slot])
        if is_steady and len(names[slot]) >= SIBLING_PAGES:
            yield slot


def title_from_head(page_title: str, embedded: Embedded) -> str | None:
    """For a page that prints no name: its markup's, or the longest part of its `<title>`."""
    if embedded.kind and embedded.names:
        return embedded.names[0]
    return max(_SEPARATOR_OR_COLON.split(page_title), key=len) or None


class _Witnesses:
    def __init__(self, url: str, page_title: str, embedded: Embedded) -> None:
        texts = [page_title, *embedded.names]
        self.lower = " ".join(texts).lower()
        self._site_names = {squash(embedded.site_name or ""), *_names_in(host_of(url))}
        self._wholes = [squash(text) for text in texts]
        self._parts = {squash(p) for text in texts for p in _SEPARATOR_OR_COLON.split(text)}
        self._longest = max(map(len, self._parts - self._site_names), default=1) or 1
        self._words = set(_WORDS.findall(self.lower))
        self._own_name = squash(embedded.names[0]) if embedded.kind and embedded.names else None

    def score(self, text: str) -> float:
        key = squash(text)
        if key in self._site_names:
            return TITLE.site_name
        if any(key in whole for whole in self._wholes):
            score = TITLE.within_page_title * min(1.0, len(key) / self._longest)
            score += TITLE.whole_part_of_page_title * (key in self._parts)
        else:
            words = _WORDS.findall(text.lower())
            shared = sum(len(word) for word in words if word in self._words)
            score = TITLE.words_of_page_title * shared / max(len(key), self._longest)
        return score + TITLE.name_in_markup * (key == self._own_name)


@lru_cache(maxsize=64)
def _names_in(host: str) -> list[str]:
    return [squash(host.removeprefix("www.")), *map(squash, host.split("."))]


def _look_score(outline: Outline, node: Node) -> float:
    is_styled = bool(style_words(node) & styles.TITLE)
    if heading := next((n for n in node.lineage(3) if n.tag in HEADINGS), None):
        ranks = {"h1": TITLE.h1, "h2": TITLE.h2, "h3": TITLE.h3}
        score = ranks.get(heading.tag, TITLE.lesser_heading)
        score += TITLE.inside_heading * (heading is not node) + TITLE.styled_heading * is_styled
    else:
        score = TITLE.no_heading + TITLE.title_style * is_styled
    return (
        score
        + TITLE.hidden * (node.hidden_by is not None)
        + TITLE.in_navigation * any(map(_is_navigation, node.lineage(3)))
        + TITLE.links_elsewhere * _links_elsewhere(outline, outline.runs[node.start].node)
    )


def _is_navigation(node: Node) -> bool:
    return node.tag in ("li", "nav", "footer") or bool(style_words(node) & styles.BREADCRUMB)


def _links_elsewhere(outline: Outline, node: Node) -> bool:
    if not node.looks & LINK:
        return False
    href = next(n.element.get("href", "") for n in node.lineage() if n.tag == "a")
    return other_page(outline.document, href) is not None
