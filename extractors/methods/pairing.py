"""The one simple step from the texts that a method selects to pairs.

The papers' methods yield XPaths or slots and leave this step open, so all of them share it.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import groupby

from extractors.auto.layouts.proposal import clean_label
from extractors.document import Document, Element
from extractors.document.outline import Node, Outline, Run, join_runs, xpath_of
from extractors.methods.base import Pair

# A row of more runs than this is a part of the page, not a label and its value.
MAX_ROW_RUNS = 12

_COLON = re.compile(r"(.{1,60}?)\s*(?:：|:\s)\s*(\S.*)")


def pairs_at(
    document: Document, subtrees: Iterable[Element] = (), own_texts: Iterable[Element] = ()
) -> list[Pair]:
    """Pairs for all the text within `subtrees`, and the text directly in `own_texts`.

    A selected text is a pair if it reads `Label: value`. Otherwise its label is the text that
    opens its row: the smallest block that holds it and something before it, or in a flat list the
    block just before it. A text that is used as a label is no value.
    """
    outline = Outline(document, ())
    whole, own = set(subtrees), set(own_texts)
    selected = {run.start for run in outline.runs if run.node.element in own}
    for node in outline.nodes:
        if node.element in whole:
            selected.update(range(node.start, node.end))
    runs = [outline.runs[at] for at in sorted(selected)]
    # Backwards, so that a label is known as one before it is tried as a value.
    labelled: list[tuple[Run | None, Run]] = []
    labels: set[Run] = set()
    for run in reversed(runs):
        if run in labels:
            continue
        if _COLON.fullmatch(run.text):
            labelled.append((None, run))
        elif (label := _label_of(outline, run)) and clean_label(label.text):
            labels.add(label)
            labelled.append((label, run))
    pairs = []
    for (label, _), entries in groupby(
        reversed(labelled), lambda e: (e[0], e[1].line if e[0] else e[1])
    ):
        value = [run for _, run in entries]
        text, xpath = join_runs(value).lstrip(": "), xpath_of(value[0].node.element)
        inline = None if label else _COLON.fullmatch(text)
        name = clean_label(label.text if label else inline[1] if inline else "")
        if name and (text := inline[2] if inline else text):
            pairs.append(Pair(name, text, xpath))
    return pairs


def _label_of(outline: Outline, run: Run) -> Run | None:
    row = next((node for node in run.node.lineage() if node.start < run.start), None)
    if row is None:
        return None
    index = next(i for i, part in enumerate(row.parts) if part.end > run.start)
    part, before = row.parts[index], row.parts[index - 1]
    # Items of a list in one cell share that cell's label.
    if row.tag in ("td", "dd", "ul", "ol") and before.tag in (part.tag, "#text"):
        return _label_of(outline, outline.runs[row.start]) if row.start else None
    if part.tag == "dd":
        before = next((p for p in reversed(row.parts[:index]) if p.tag == "dt"), before)
    elif len(row.parts) > 2 and before.tag == part.tag and row.tag != "tr":
        return None
    is_single = before.end - before.start == 1
    is_small = not isinstance(part, Node) or part.end - part.start <= MAX_ROW_RUNS
    return outline.runs[before.start] if is_single and is_small else None
