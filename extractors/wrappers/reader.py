"""Reading a page by a domain's rules: the compiled ones if it passes their guard, else weighed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from extractors.candidates.asides import mark_asides
from extractors.candidates.page_candidates import PageCandidates, find_candidates
from extractors.candidates.voting import best
from extractors.candidates.zones import find_zones
from extractors.document import Document, Element
from extractors.document.outline import Outline
from extractors.tuning import PRICE, TITLE
from extractors.wrappers.compiled.guard import is_whole
from extractors.wrappers.compiled.reading import CompiledReader
from extractors.wrappers.compiled.rules import OddValue
from extractors.wrappers.fitting import FIT, SourceFilter, fit
from extractors.wrappers.object_values import ObjectValues, read_object
from extractors.wrappers.wrapper import Rules


class ReadPage(NamedTuple):
    """If it `is_compiled`, the outline lacks the skipped blocks and `page` all that lost."""

    outline: Outline
    page: PageCandidates
    rules: Rules
    values: ObjectValues
    is_compiled: bool = False

    @property
    def heading(self) -> Element | None:
        """The element that prints the title."""
        title = self.values.core.get("title")
        if title is None or not title.candidate.is_printed:
            return None
        return self.outline.runs[title.candidate.start].node.element

    def with_whole_outline(self) -> ReadPage:
        """With the skipped blocks and true zones. `values` still count the short outline's runs."""
        outline, heading = Outline(self.outline.document, frozenset(self.rules.names)), self.heading
        title_at = next((run.start for run in outline.runs if run.node.element is heading), -1)
        zones, page = bytearray(len(outline.runs)), self.page
        if not self.rules.lists:
            zones, _ = find_zones(outline, title_at)
            mark_asides(outline, zones, title_at)
        return ReadPage(
            outline, replace(page, zones=zones, title_at=title_at), self.rules, self.values
        )


class Reader:
    """One domain's rules, made ready for many pages."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._names = frozenset(rules.names)
        self._known_slots = rules.title.keys() | rules.price.keys()
        compiled = rules.compiled
        self._skipped_paths = frozenset(compiled.skipped_paths if compiled else ())
        self.compiled = CompiledReader(rules, compiled) if compiled and compiled.rules else None
        self._filter = SourceFilter(rules.landmarks)

    def read(self, document: Document) -> ReadPage:
        return self._weigh(Outline(document, self._names))

    def short_outline(self, document: Document) -> Outline:
        return Outline(document, self._names, self._skipped_paths)

    def read_quickly(self, document: Document, must_fit: bool) -> ReadPage | None:
        """With `must_fit`, None if the page is of none of the object templates."""
        if must_fit and not self._filter.may_fit(document.source):
            return None
        if compiled := self.rules.compiled:
            outline, landmarks = self.short_outline(document), compiled.landmarks
            if not must_fit or (any(landmarks) and _fits(outline, landmarks)):
                read = self.read_compiled(outline)
                if read := read or (self.weigh_short(outline) if compiled.weighs_short else None):
                    return read
        outline = Outline(document, self._names)
        return (
            self._weigh(outline) if not must_fit or _fits(outline, self.rules.landmarks) else None
        )

    def read_compiled(self, outline: Outline) -> ReadPage | None:
        """None if there are no compiled rules, or their guard turns the page away."""
        if self.compiled is None:
            return None
        try:
            page, values = self.compiled.read(outline)
        except OddValue:
            return None
        return ReadPage(outline, page, self.rules, values, True)

    def weigh_short(self, outline: Outline) -> ReadPage | None:
        """None if anything hints that a skipped block holds a part of the object."""
        read, rules = self._weigh(outline), self.rules
        if rules.compiled is None or not is_whole(outline, read.values, rules.compiled):
            return None
        # Gaps bring far amounts nearer to the title, which raises their scores.
        price = best(read.page.amounts, rules.price, PRICE.floor)
        title = best(read.page.titles, rules.title, TITLE.floor)
        is_usual = (
            title and title.slot in rules.title and (price is None or price.slot in rules.price)
        )
        return read if is_usual else None

    def _weigh(self, outline: Outline) -> ReadPage:
        page = find_candidates(outline, self._known_slots, None, self.rules.reads_scripts)
        return ReadPage(outline, page, self.rules, read_object(page, self.rules))


def _fits(outline: Outline, landmarks: Sequence[Sequence[str]]) -> bool:
    return fit((run.node.path for run in outline.runs), landmarks) >= FIT
