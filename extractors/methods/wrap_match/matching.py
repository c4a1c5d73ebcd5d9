"""Reads a page with a finished grammar."""

from __future__ import annotations

from collections.abc import Iterator

from extractors.document import Element
from extractors.methods.tag_tokens import contents, kind_of
from extractors.methods.wrap_match.generalising import LOOKAHEAD, is_wrapper_extra
from extractors.methods.wrap_match.grammar import ITERATOR, TEXT, Term, kinds


def data_holders(term: Term, element: Element) -> Iterator[Element]:
    """The elements that have a text where the grammar has #PCDATA."""
    for expected, found in _align(term, list(contents(element))):
        if not isinstance(found, str):
            if expected.parts:
                yield from data_holders(expected, found)
        elif expected.text is None:
            yield element


def _align(term: Term, parts: list[Element | str]) -> Iterator[tuple[Term, Element | str]]:
    """Each part with its term. A part that the grammar does not expect is passed over."""
    wrapper = [expected.opening for expected in term.parts]
    sample = [TEXT if isinstance(part, str) else kind_of(part) for part in parts]
    number = at = 0
    while number < len(wrapper) and at < len(sample):
        expected, start = term.parts[number], at
        if expected.kind == ITERATOR:
            names = kinds(expected.parts)
            while sample[at : at + len(names)] == names:
                yield from zip(expected.parts, parts[at : at + len(names)], strict=True)
                at += len(names)
        elif expected.kind == sample[at]:
            yield expected, parts[at]
            at += 1
        if at > start or is_wrapper_extra(
            expected, wrapper[number : number + LOOKAHEAD], sample[at : at + LOOKAHEAD]
        ):
            number += 1
        else:
            at += 1
