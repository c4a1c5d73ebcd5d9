"""The vote over all pairs of pages, and its XPaths applied to a page."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any, Self, cast

from extractors.document import Document, Element
from extractors.methods.base import Gold, Pair
from extractors.methods.diff.comparison import OWN_TEXT, Steps, compress, differences
from extractors.methods.pairing import pairs_at

# The fewest pages among which one stray page cannot outvote the rest at an alpha of 0.9.
SAMPLE_PAGES = 20


class Diff:
    """Data is what differs between pages of one template (Visser, section 2.4.2).

    Every two pages are compared level by level with Myers' diff, and an XPath is kept if a share
    `alpha` of the comparisons find a difference there. That is quadratic in pages, so only the
    first `SAMPLE_PAGES` are read. `xpaths` has the most votes first; one that ends in `/text()`
    means the element's own text, and any other all the text within it.
    """

    def __init__(self, alpha: float = 0.9) -> None:
        self.alpha = alpha
        self.xpaths: list[str] = []

    def fit(self, documents: Sequence[Document], gold: Gold | None = None) -> Self:
        pages = [compress(document.root) for document in documents[:SAMPLE_PAGES]]
        ballots = [list(differences(old, new)) for old, new in combinations(pages, 2)]
        self.xpaths = ["/" + "/".join(path) for path in vote(ballots, self.alpha)]
        return self

    def extract(self, document: Document) -> list[Pair]:
        subtrees: list[Element] = []
        own_texts: list[Element] = []
        for xpath in self.xpaths:
            to_elements = xpath.removesuffix(f"/{OWN_TEXT}")
            found = cast("list[Element]", document.root.xpath(to_elements))
            (subtrees if to_elements == xpath else own_texts).extend(found)
        return pairs_at(document, subtrees=subtrees, own_texts=own_texts)

    def dump(self) -> dict[str, Any]:
        return {"xpaths": list(self.xpaths)}

    def load(self, learned: Mapping[str, Any]) -> Self:
        self.xpaths = list(learned["xpaths"])
        return self


def vote(ballots: Sequence[Sequence[Steps]], alpha: float) -> list[Steps]:
    """The outermost paths that enough ballots name, with the most votes first.

    A vote for a whole group counts for the paths within it. Otherwise tables that are of equal
    length on only some pages would split the vote between their rows and their cells.
    """
    voters: defaultdict[Steps, set[int]] = defaultdict(set)
    for number, ballot in enumerate(ballots):
        for path in ballot:
            voters[path].add(number)
    shares = {
        path: len(own.union(*(voters.get(outer, ()) for outer in _above(path)))) / len(ballots)
        for path, own in voters.items()
    }
    kept = {path: share for path, share in shares.items() if share >= alpha}
    outermost = (path for path in kept if kept.keys().isdisjoint(_above(path)))
    return sorted(outermost, key=lambda path: -kept[path])


def _above(path: Steps) -> list[Steps]:
    return [path[:length] for length in range(1, len(path))]
