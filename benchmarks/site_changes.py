"""Seeded changes to a corpus site: redesigns, and changes that are none."""

from __future__ import annotations

import random
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

from lxml import etree

from benchmarks.corpus import Site
from benchmarks.robustness import hide_urls, rewrite, scramble_names
from extractors.document import Document, Element
from extractors.document.text import NOT_TEXT, squash, text_of
from extractors.page import Page
from extractors.sampling import digest
from extractors.values.money import find_money

_WORDS = "Amber Birch Cobalt Delta Ember Fjord Garnet Harbor Indigo Juniper Kestrel Linden".split()
# lxml reads these, but refuses to write them.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_MARKED_PRICE = re.compile(r'("(?:low|high)?[pP]rice"\s*:\s*"?)(\d+)')


@dataclass(frozen=True)
class Scene:
    """`site` is as it was harvested. `larger` is the same with more of its object pages."""

    site: Site
    larger: Site
    seed: int

    def some_objects(self, share: float) -> set[str]:
        urls = sorted(url for url, page in self.site.gold.items() if page["object"])
        return set(random.Random(self.seed).sample(urls, max(1, round(share * len(urls)))))

    def only(self, changed: Site, urls: set[str]) -> Site:
        """The site with just these pages changed."""
        new = {page.url: page for page in changed.pages if page.url in urls}
        gold = {url: (changed if url in urls else self.site).gold[url] for url in self.site.gold}
        return replace(self.site, pages=[new.get(p.url, p) for p in self.site.pages], gold=gold)


def rename_classes(scene: Scene) -> Site:
    return scramble_names(scene.site)


def _rebuild_pairs(site: Site, outer: str, row: str, label: str, value: str) -> Site:
    """Tables and `dl`s get other tags."""

    def change(document: Document) -> None:
        for holder in list(document.root.iter("table", "dl")):
            rows = [[c for c in tr if c.tag in ("th", "td")] for tr in holder.iter("tr")]
            if holder.tag == "dl" and outer != "dl":
                rows = [[dt, dd] for dt in holder.iter("dt") if (dd := dt.getnext()) is not None]
            elif holder.find(".//table") is not None or not any(len(r) == 2 for r in rows):
                continue
            holder.tag = outer
            etree.strip_tags(holder, "tbody", "thead")
            for tr in holder.iter("tr"):
                tr.tag = row
            for cells in rows:
                for place, cell in enumerate(cells):
                    cell.tag = value if place % 2 else label
                    if cell.tag == "div":
                        cell.set("class", "spec-value" if place % 2 else "spec-name")

    return rewrite(site, change)


def tables_to_lists(scene: Scene) -> Site:
    return _rebuild_pairs(scene.site, "dl", "div", "dt", "dd")


def tables_to_grids(scene: Scene) -> Site:
    return _rebuild_pairs(scene.site, "div", "div", "div", "div")


def add_wrappers(scene: Scene) -> Site:
    """A new element round each heading, table and list, and round what each third class holds."""

    def change(document: Document) -> None:
        for element in list(document.root.iter("h1", "table", "dl", "ul", "div", "section")):
            is_chosen = int(digest(f"{scene.seed}{element.get('class')}"), 16) % 3 == 0
            if is_chosen or element.tag not in ("div", "section"):
                shell = etree.Element("div", {"class": "shell"})
                shell.tail, element.tail = element.tail, None
                element.addprevious(shell)
                shell.append(element)

    return rewrite(scene.site, change)


def reorder_blocks(scene: Scene) -> Site:
    """The blocks that hold the title and the first labelled fact change places."""

    def change(document: Document) -> None:
        gold = scene.site.gold[document.url]
        names = [*gold.get("title", ()), *map(text_of, document.root.iter("h1"))]
        labels = list(gold.get("pairs", ()))
        if not (gold["object"] and names and labels):
            return
        headings = [e for e in document.root.iter("h1", "h2") if squash(names[0]) in _gist(e)]
        holders = [e for e, _, text in _texts(document) if squash(text) == squash(labels[-1])]
        if not (headings and holders):
            return
        one, other = ([e, *e.iterancestors()] for e in (headings[0], holders[-1]))
        first, second = ([e for e in a if e not in b] for a, b in ((one, other), (other, one)))
        if first and second:
            mark = etree.Element("span")
            first[-1].addprevious(mark)
            second[-1].addprevious(first[-1])
            mark.addprevious(second[-1])
            one[len(first)].remove(mark)

    return rewrite(scene.site, change)


def reworded(label: str, seed: int) -> str:
    """Shares nothing with the label, so only its values can tell which it was."""
    return " ".join(random.Random(f"{seed}{squash(label)}").sample(_WORDS, 3))


def reword_labels(scene: Scene) -> Site:
    """Every second label, by its hash, and always the commonest."""
    site = scene.site
    labels = [squash(label) for page in site.gold.values() for label in page.get("pairs", ())]
    chosen = {label for label in labels if int(digest(f"{scene.seed}{label}"), 16) % 2}
    chosen |= {max(sorted(set(labels)), key=labels.count, default="")} - {""}
    gold = dict(site.gold)

    def change(document: Document) -> None:
        page = gold[document.url]
        own = chosen.intersection(map(squash, page.get("pairs", ())))
        done = set()
        for element, part, text in _texts(document):
            head, colon, rest = re.match(r"([^:：]*)([:：]?)(.*)", text, re.S).groups()  # type: ignore[union-attr]
            if squash(head) in own:
                setattr(element, part, reworded(head, scene.seed) + colon + rest)
                done.add(squash(head))
        if done:
            pairs = page["pairs"].items()
            new = {reworded(k, scene.seed) if squash(k) in done else k: v for k, v in pairs}
            gold[document.url] = {**page, "pairs": new}

    return replace(rewrite(site, change), gold=gold)


def redesign_part(scene: Scene) -> Site:
    return scene.only(scramble_names(tables_to_grids(scene)), scene.some_objects(0.3))


def reword_part(scene: Scene) -> Site:
    return scene.only(reword_labels(scene), scene.some_objects(0.3))


def move_house(scene: Scene) -> Site:
    return hide_urls(scramble_names(tables_to_grids(scene)))


def change_prices(scene: Scene) -> Site:
    """Every amount's first digit, in the text and in the markup."""

    def raised(digits: str) -> str:
        return re.sub(r"[1-9]", lambda digit: str(int(digit[0]) % 9 + 1), digits, count=1)

    def change(document: Document) -> None:
        for element, part, text in _texts(document):
            is_priced = any(
                "price" in e.get("class", "") for e in [element, *element.iterancestors()][:3]
            )
            if is_priced or any(money.sign for money in find_money(text)):
                setattr(element, part, raised(text))
        for element in document.root.iter("script", "meta"):
            if element.text:
                marked = _MARKED_PRICE.sub(lambda m: m[1] + raised(m[2]), element.text)
                element.text = _UNWRITABLE.sub(" ", marked)
            if "price" in element.get("itemprop", "") + element.get("property", ""):
                element.set("content", raised(element.get("content", "")))

    return rewrite(scene.site, change)


def add_items(scene: Scene) -> Site:
    return scene.larger


def add_banner(scene: Scene) -> Site:
    """One at the top of the page and one under its heading, with amounts and a colon."""

    def change(document: Document) -> None:
        top = "<div class='promo'><b>Winter sale:</b> free delivery over <span>$50.00</span></div>"
        if (body := document.root.find("body")) is not None:
            body.insert(0, etree.fromstring(top))
        if (heading := document.root.find(".//h1")) is not None:
            heading.addnext(etree.fromstring("<p class='note'>Order today for the holidays</p>"))

    return rewrite(scene.site, change)


def edit_values(scene: Scene) -> Site:
    """On half the objects, the first fact gets a new value and the last one's row is emptied."""

    def change(document: Document) -> None:
        pairs = list(scene.site.gold[document.url].get("pairs", {}).items())
        if len(pairs) < 2:
            return
        texts = list(_texts(document))
        row = set(map(squash, (pairs[-1][0], *pairs[-1][1])))
        # A value in several elements would outlive its label.
        emptied = row if row <= {squash(text) for _, _, text in texts} else set()
        for element, part, text in texts:
            if squash(text) == squash(pairs[0][1][0]):
                setattr(element, part, f"{text} II")
            elif squash(text) in emptied:
                setattr(element, part, "")

    return scene.only(rewrite(scene.site, change), scene.some_objects(0.5))


def _in_place_of_content(site: Site, html: str) -> Site:
    """The site's header and footer stay, round a notice."""

    def change(document: Document) -> None:
        gold = site.gold[document.url]
        own = {squash(text) for text in gold.get("title", ())}
        for element, part, text in _texts(document):
            if 2 * counts.get(text, 0) < len(site.pages) or squash(text) in own | labels:
                setattr(element, part, "")
        etree.strip_elements(document.root, "script", "meta", "title", "h1", "table", "dl")
        if (body := document.root.find("body")) is not None:
            body.insert(len(body) // 2, etree.fromstring(html))

    def count(document: Document) -> None:
        for text in {text for _, _, text in _texts(document)}:
            counts[text] = counts.get(text, 0) + 1

    counts: dict[str, int] = {}
    labels = {squash(label) for page in site.gold.values() for label in page.get("pairs", ())}
    rewrite(site, count)
    return rewrite(site, change)


def remove_items(scene: Scene) -> Site:
    notice = "<div><h1>Sorry</h1><p>This product no longer exists.</p></div>"
    return scene.only(_in_place_of_content(scene.site, notice), scene.some_objects(0.1))


def _everywhere(site: Site, html: str) -> Site:
    pages = [Page(p.url, html.format(digest(p.url)).encode(), "text/html") for p in site.pages]
    return replace(site, pages=pages)


def raise_wall(scene: Scene) -> Site:
    html = "<title>One more step</title><p>Press and hold the button to go on.<p>Reference {}"
    return _everywhere(scene.site, html)


def wall_some(scene: Scene) -> Site:
    return scene.only(raise_wall(scene), scene.some_objects(0.1))


def go_down(scene: Scene) -> Site:
    return _in_place_of_content(scene.site, "<div><p>Our shop is closed for stocktaking.</p></div>")


def empty_shell(scene: Scene) -> Site:
    return _everywhere(scene.site, "<title>Shop</title><div id='app'></div><script>'{}'</script>")


def _gist(element: Element) -> str:
    return squash(text_of(element))


def _texts(document: Document) -> Iterator[tuple[Element, str, str]]:
    """Each text of the body: its element, `text` or `tail`, and the text."""
    for element in list(document.root.iterfind("body//*")):
        if element.text and element.text.strip() and element.tag not in NOT_TEXT:
            yield element, "text", _UNWRITABLE.sub(" ", element.text)
        if element.tail and element.tail.strip():
            yield element, "tail", _UNWRITABLE.sub(" ", element.tail)


Change = Callable[[Scene], Site]

REDESIGNS: Mapping[str, Change] = {
    "classes renamed": rename_classes,
    "table to dl": tables_to_lists,
    "table or dl to grid": tables_to_grids,
    "new wrapper elements": add_wrappers,
    "blocks reordered": reorder_blocks,
    "labels reworded": reword_labels,
    "classes and grid, on 30%": redesign_part,
    "labels reworded, on 30%": reword_part,
    "classes, grid and all URLs": move_house,
}
# Each with whether the right verdict is `blocked`.
OTHER_CHANGES: Mapping[str, tuple[Change, bool]] = {
    "prices": (change_prices, False),
    "values edited": (edit_values, False),
    "new items": (add_items, False),
    "banners": (add_banner, False),
    "10% no longer exist": (remove_items, False),
    "a wall on 10%": (wall_some, False),
    "a wall": (raise_wall, True),
    "an outage notice": (go_down, True),
    "an empty shell": (empty_shell, True),
}
