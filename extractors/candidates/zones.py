"""The parts of a page that are about something else: cards of other things, menus, reviews."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

from extractors.document.links import base_url, is_page_link, resolve, url_key
from extractors.document.outline import Node, Outline, own_test_id
from extractors.document.places import HEADING

OWN, CARD, ASIDE = 0, 1, 2
MAX_CARD_RUNS = 80
MAX_CARD_CHARS = 500
# The share of their tags and classes that cards have in common.
CARD_LIKENESS = 0.5
# Two cells of a layout can look half alike by chance.
LIKENESS_OF_TWO = 0.7

_ASIDE_NAMES = re.compile(
    r"(?<![a-z])(?<!has-)(?<!no-)(?<!with-)"
    r"(?:reviews?(?![a-z]*-?(?:count|tab))|comments?|related|similar|recommend\w*|recently"
    r"|up-?sells?|cross-?sells?|mini-?cart|newsletter|cookies?|calculator|testimonials?|breadcrumbs?"
    r"|opiniones|comentarios|bewertungen|recensioni|avaliacoes|relacionados|similaires|correlati"
    r"|suggested|suggestions|nearby|sponsored|also-?(?:bought|viewed|like)|calendar|date-?picker"
    r"|navbar|mega-?menu|modal|popup)(?![a-z])|(?:^|\s)(?:(?:site|page|main)[-_])?(?:footer|menu)(?:\s|$)"
)
_ASIDE_ROLES = ("navigation", "contentinfo", "menu", "menubar")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_FILE = re.compile(r"\.(?:jpe?g|png|gif|webp|pdf)(?:\?|$)")


@dataclass(slots=True)
class Card:
    """One of several like blocks that each sum up and link to another page."""

    target: str
    slot: str
    text: str
    runs: range


def find_zones(outline: Outline, title_at: int) -> tuple[bytearray, list[Card]]:
    """Each run's zone, and the cards. Whatever holds the title is the page's own."""
    zones = bytearray(len(outline.runs))
    for node in outline.nodes:
        if _is_aside(node) and not node.holds(title_at):
            zones[node.start : node.end] = bytes([ASIDE]) * (node.end - node.start)
    base = base_url(outline.document)
    cards: dict[tuple[int, str], Card] = {}
    for root, href in _card_roots(outline, title_at):
        if target := resolve(base, href):
            text = outline.text(root.start, root.end)[:MAX_CARD_CHARS]
            slot = f"{_parent_step(root)}/{root.step}"
            cards[root.start, target] = Card(
                url_key(target), slot, text, range(root.start, root.end)
            )
        for position in range(root.start, root.end):
            zones[position] = zones[position] or CARD
    return zones, list(cards.values())


def _parent_step(node: Node) -> str:
    """Without a list item's class, which often only says first, last, odd or even."""
    parent = node.parent
    return "" if parent is None else parent.tag if parent.tag == "li" else parent.step


def _is_aside(node: Node) -> bool:
    if node.tag == "nav":
        return True
    if node.tag == "footer":
        return not any(n.tag in ("article", "main") for n in node.lineage())
    if node.end - node.start < 2 or node.depth <= 2:
        return False
    get = node.element.get
    return get("role") in _ASIDE_ROLES or _sounds_aside(get("id"), get("class"), own_test_id(node))


@lru_cache(maxsize=8192)
def _sounds_aside(identity: str | None, classes: str | None, test_id: str) -> bool:
    names = _CAMEL_HUMP.sub("-", f"{identity or ''} {classes or ''} {test_id}").lower()
    return _ASIDE_NAMES.search(names) is not None


def _card_roots(outline: Outline, title_at: int) -> list[tuple[Node, str]]:
    """Links that stand alike but lead apart each own the widest block that holds no other."""
    groups: dict[tuple[str, str, int], list[tuple[Node, str]]] = defaultdict(list)
    for link in outline.links:
        href = link.element.get("href", "")
        if is_page_link(href) and not _FILE.search(href.lower()):
            above = _parent_step(link)
            # Unclosed tags push each card deeper than the last, so depth is a last resort.
            depth = 0 if "." in link.step + above else link.depth
            groups[link.step, above, depth].append((link, href))
    roots: list[tuple[Node, str]] = []
    for group in groups.values():
        if len(group) < 2:
            continue
        owners: dict[Node, str | None] = {}
        for link, href in group:
            for node in link.lineage():
                if node in owners and owners[node] in (href, None):
                    break
                owners[node] = None if node in owners else href
        blocks: dict[Node, Node] = {}
        for link, href in group:
            root = link
            while root.parent and owners[root.parent] == href and not root.parent.holds(title_at):
                root = root.parent
            if root.end - root.start <= MAX_CARD_RUNS and not root.holds(title_at):
                blocks.setdefault(root, link)
        roots += _alike_cards(outline, blocks)
    return roots


def _alike_cards(outline: Outline, blocks: dict[Node, Node]) -> list[tuple[Node, str]]:
    runs = outline.runs
    blocks = {
        root: link for root, link in blocks.items() if root.end - root.start > 1 or root.images
    }
    texts = [outline.text(link.start, link.end) for link in blocks.values()]
    says_the_same = len(set(texts)) == 1
    families: dict[tuple[str, str], list[tuple[Node, Node, set[str]]]] = defaultdict(list)
    for root, link in blocks.items():
        size = root.end - root.start
        # A row of facts may hold a link too, but there the label comes first and is no link.
        leads = (
            link.start == root.start or says_the_same or runs[link.start - 1].node.looks & HEADING
        )
        is_named = link.end > link.start and runs[link.start].node.looks & HEADING
        has_lines = size > 1 and runs[root.start].line != runs[root.end - 1].line
        if size and (
            link.images or is_named or (root.images and size > 2) or (leads and has_lines)
        ):
            steps = {run.node.step for run in runs[root.start : root.end]}
            families[root.tag, _parent_step(root)].append((root, link, steps))
    cards = []
    for family in families.values():
        likeness = CARD_LIKENESS if len(family) > 2 else LIKENESS_OF_TWO
        for index, (root, link, steps) in enumerate(family):
            neighbours = family[max(0, index - 2) : index] + family[index + 1 : index + 3]
            if any(
                len(steps & its_steps) >= likeness * len(steps | its_steps)
                and (other.depth == root.depth or "." in root.step)
                for other, _, its_steps in neighbours
            ):
                cards.append((root, link.element.get("href", "")))
    return cards
