"""The kinds of place that may hold an asked field. Each proposes sources, and reads them."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from extractors.asking.choice import Source
from extractors.asking.finders import hooks, slots, stated, wording
from extractors.asking.finders.wanted import Proposal, Wanted
from extractors.asking.view import Spot, View

_READERS: dict[str, Callable[[View, Source], list[Spot]]] = {
    "heading": stated.read_heading,
    "data": stated.read_data,
    "hook": hooks.read_hook,
    "attribute": hooks.read_attribute,
    "after": wording.read_after,
    "lead": wording.read_lead,
    "trail": wording.read_trail,
    "mention": wording.read_mention,
    "slot": slots.read_slot,
}
_DESCRIPTIONS = {
    "column": "the column {}",
    "heading": "the {}",
    "data": "the key {!r} in the page's data",
    "hook": "the element with {}",
    "attribute": "the attribute {}",
    "after": "what stands beside {!r}",
    "lead": "what follows {!r} in a line",
    "trail": "the number before {!r}",
    "mention": "the notice that says {!r}",
    "slot": "the text at {}",
}
_WORDED = ("after", "lead", "trail", "mention")
_LABELS = {"page": "the label {!r}", "markup": "{!r} in the markup", "inferred": "the field {!r}"}


def propose(view: View, wanted: Wanted) -> Iterator[Proposal]:
    for finder in (stated, hooks, wording, slots):
        yield from finder.propose(view, wanted)


def witness(source: Source) -> str:
    """Sources of one witness may be the same words, read in two ways."""
    is_worded = source.kind in _WORDED or source.take == "page"
    return "wording" if is_worded else source.kind


def needs_page(source: Source) -> bool:
    """Whether it may stand in a block that a compiled wrapper skips."""
    return source.kind in _READERS and source.kind not in ("heading", "data")


def read(view: View, source: Source) -> list[Spot]:
    if source.kind not in _READERS:
        return stated.read_row(view.row, source)
    return _READERS[source.kind](view, source)


def describe(source: Source, name: str) -> str:
    """`name` is what the page calls it."""
    if source.kind == "label":
        return _LABELS[source.take].format(source.key)
    is_worded = source.kind in _WORDED and name
    text = _DESCRIPTIONS[source.kind].format(name if is_worded else source.key)
    return f"{source.take[1:]} of {text}" if source.take.startswith("@") else text
