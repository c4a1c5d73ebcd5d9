"""A regular grammar over tags and texts, as terms, as data for JSON and as text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from extractors.document import Element
from extractors.methods.tag_tokens import MAX_LEVELS, contents, kind_of

# The kinds of term that are not tags.
TEXT, ITERATOR = "#text", "#iterator"


class Term(NamedTuple):
    """A tag around its `parts`, an iterator over them, or a text, which is #PCDATA if None."""

    kind: str
    parts: tuple[Term, ...] = ()
    text: str | None = ""
    is_optional: bool = False

    @property
    def opening(self) -> str:
        return self.parts[0].kind if self.kind == ITERATOR else self.kind


def literal(element: Element, levels: int = MAX_LEVELS) -> Term:
    """The grammar that accepts just this element."""
    parts = [
        Term(TEXT, text=part) if isinstance(part, str) else literal(part, levels - 1)
        for part in (contents(element) if levels else ())
    ]
    return Term(kind_of(element), tuple(parts))


def kinds(terms: Iterable[Term]) -> list[str]:
    return [term.kind for term in terms]


def to_rows(term: Term) -> Iterator[list[Any]]:
    """In page order and flat, since readers of JSON limit its depth."""
    yield [term.kind, len(term.parts), term.text, term.is_optional]
    for part in term.parts:
        yield from to_rows(part)


def from_rows(rows: Iterator[Sequence[Any]]) -> Term:
    kind, size, text, is_optional = next(rows)
    return Term(kind, tuple(from_rows(rows) for _ in range(size)), text, is_optional)


def to_text(term: Term) -> str:
    inner = "".join([to_text(part) for part in term.parts])
    if term.kind == ITERATOR:
        return f"({inner}){'*' if term.is_optional else '+'}"
    if term.kind == TEXT:
        text = "#PCDATA" if term.text is None else term.text
    else:
        text = f"<{term.kind}>{inner}</{term.kind.partition('.')[0]}>"
    return f"({text})?" if term.is_optional else text
