"""What compiling needs of a sampled page, kept as plain data while its outline is at hand."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, get_args

from extractors.candidates.images.main_image import Picture
from extractors.candidates.layouts import Proposal
from extractors.candidates.page_candidates import PageCandidates
from extractors.candidates.prices.amounts import Amount
from extractors.candidates.prices.figures import amounts_in
from extractors.candidates.prices.lines import line_text, lines_with_digits
from extractors.candidates.unlabelled import PROSE_CHARS
from extractors.document.outline import Outline, Run
from extractors.document.text import squash
from extractors.wrappers.compiled.forms import lead_of, step_to
from extractors.wrappers.compiled.pairs import value_end
from extractors.wrappers.compiled.rules import Reach
from extractors.wrappers.object_values import ObjectValues

REACHES: tuple[Reach, ...] = get_args(Reach)


class Layout(NamedTuple):
    """Where a pair's label and value start, the path of their row, and each reach's end."""

    label_at: int
    value_at: int
    row: str
    ends: tuple[int, ...]


class Trace(NamedTuple):
    """`edges` has each path with the path above it, and `blocks` the elements that can be skipped.

    `lines` gives each amount, by its run and its place there, its line and its number in that line.
    `layouts` are those of the proposals, by their slot, start and label.
    """

    texts: list[str]
    steps: list[str]
    edges: set[tuple[str, str]]
    blocks: list[tuple[str, int, int]]
    prose: set[int]
    lines: dict[tuple[int, int], tuple[int, int]]
    layouts: dict[tuple[str, int, str], Layout]
    images: set[str]

    def layout_of(self, pair: Proposal) -> Layout | None:
        return self.layouts.get((pair.slot, pair.start, pair.label))


@dataclass(frozen=True)
class Sampled:
    page: PageCandidates
    values: ObjectValues
    trace: Trace

    def used_pictures(self) -> Iterator[Picture]:
        """The main one, and the one that the object's id may be made from."""
        main, written = self.values.main_image, self.values.written_image
        pictures = self.page.unlabelled.images
        return (p for p in pictures if p is main or (written and p.written == written))


def trace_of(outline: Outline, page: PageCandidates) -> Trace:
    runs = outline.runs
    above_images = (node for image in outline.images for node in image.lineage(8))
    prose_lines = {run.line for run in runs if len(run.text) > PROSE_CHARS}
    layouts = ((pair, _layout(runs, pair)) for pair in page.proposals)
    return Trace(
        [run.text[: 2 * PROSE_CHARS] for run in runs],
        [step_to(runs, at) for at in range(len(runs))],
        {(n.path, n.parent.path) for n in (*outline.nodes, *above_images) if n.parent},
        [(n.path, n.start, n.end) for n in outline.nodes if n.tag != "tbody" and len(n.element)],
        {run.start for run in runs if run.line in prose_lines} if prose_lines else set(),
        dict(_lines(outline, page.amounts)),
        {(pair.slot, pair.start, pair.label): layout for pair, layout in layouts if layout},
        {image.path for image in outline.images},
    )


def _lines(
    outline: Outline, amounts: list[Amount]
) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
    waiting = amounts[::-1]
    for runs in lines_with_digits(outline) if amounts else ():
        while waiting and waiting[-1].start < runs[-1].end:
            amount = waiting.pop()
            found = amounts_in(line_text(runs)[0])
            if amount.money in found:
                yield (amount.start, amount.money.start), (runs[0].start, found.index(amount.money))


def _layout(runs: list[Run], pair: Proposal) -> Layout | None:
    """None if no text is the label or opens with it."""
    label, first = squash(pair.label), pair.items[0].start
    places = (
        range(pair.end - 1, first, -1)
        if pair.layout in ("after", "role")
        else range(pair.start, first + 1)
    )
    heads = ((at, squash(lead_of(runs[at].text) or runs[at].text)) for at in places)
    at = next((at for at, head in heads if head and label.startswith(head)), None)
    if at is None:
        return None
    # A colon or a sign may stand before the value's first word.
    opening = at + 1 if at < first else pair.start
    while first > opening and not squash(runs[first - 1].text) and pair.layout != "column":
        first -= 1
    row = runs[at].node.around(first)
    return Layout(at, first, row.path, tuple(value_end(runs, row, first, r) for r in REACHES))
