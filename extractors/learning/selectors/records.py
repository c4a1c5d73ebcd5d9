"""The XPath of a list's records."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from extractors.document import Element
from extractors.learning.examples.steps import tag_test
from extractors.learning.selectors.anchors import Rated, named_steps
from extractors.learning.selectors.objects import select
from extractors.learning.selectors.sample import SampledPage
from extractors.tuning import EXAMPLE

# How many elements above a record may anchor it, and how many within it may mark it.
REACH, MARKS = 5, 12
MAX_TRIED_PATHS = 200


def choose_root(pages: Sequence[SampledPage]) -> str | None:
    """The steadiest of those that select the records and least else."""
    listing = [page for page in pages if page.objects]
    middles = (page.objects[len(page.objects) // 2].parts[0] for page in listing)
    rated = {path: stability for top in middles for path, stability in _paths(top)}
    ranked = sorted(filter(str.isprintable, rated), key=lambda path: (-rated[path], len(path)))
    best, best_share = None, 0.0
    for path in ranked[:MAX_TRIED_PATHS]:
        right, total = count_roots(path, listing)
        if right / total > best_share:
            best, best_share = path, right / total
        if right == total:
            break
    return best


def count_roots(path: str, pages: Sequence[SampledPage]) -> tuple[int, int]:
    """The records that it selects in plain lxml, and all records with whatever else it selects."""
    right = total = 0
    for page in pages:
        selected, records = set(select(path, page.plain)), [found.plain for found in page.objects]
        right += len(selected.intersection(records))
        total += len(records) + len(selected.difference(records))
    return right, total


def _paths(top: Element) -> Iterator[Rated]:
    tag = tag_test(top)
    own = [*named_steps(top), (tag, EXAMPLE.other_class)]
    paths = [(f"//{step}", stability) for step, stability in own[:-1]]
    between = "/"
    for height, above in enumerate(islice(top.iterancestors(), REACH), 1):
        for anchor, stability in [*islice(named_steps(above), 2), (tag_test(above), 0.0)]:
            paths += [
                (f"//{anchor}{between}{step}", (stability + its) / 2 + EXAMPLE.step * height)
                for step, its in (*own[:2], own[-1])
            ]
        between = f"/{tag_test(above)}{between}"
    yield from paths
    # Heads and advertisements stand among the records, but lack their parts.
    inner = (step for e in top.iterdescendants("*") for step, _ in islice(named_steps(e), 1))
    marks = [*map(tag_test, top[-1:]), *(f".//{step}" for step in islice(inner, MARKS))]
    for path, stability in paths:
        yield from ((f"{path}[{mark}]", stability + EXAMPLE.counted) for mark in marks)
