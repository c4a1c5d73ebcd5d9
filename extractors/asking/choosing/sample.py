"""The choices for a site, from a sample of its objects."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from extractors.asking.choice import FieldChoice, Source
from extractors.asking.choosing.chooser import Chooser
from extractors.asking.finders.wanted import Proposal
from extractors.asking.view import View
from extractors.corrections import Corrections
from extractors.naming.asked import AskedField
from extractors.page import PageSet
from extractors.sampling import digest, sample
from extractors.workers.parallel import PageRunner
from extractors.wrappers.applying import Applier, PageObjects
from extractors.wrappers.correcting import corrected_fields, dropped_fields
from extractors.wrappers.fields import CORE_COLUMNS, column_name
from extractors.wrappers.wrapper import Wrapper

PAGES, LIST_PAGES, RECORDS = 16, 4, 64
# How many pages are tried for each that is needed, where it is not known which show objects.
TRIED = 10
NO_OBJECTS = "the site gave no objects"


class Sample:
    """Some whole pages, read in this process. Those with `earlier` answers go first.

    `results` have `observed` a view of each object.
    """

    def __init__(
        self,
        pages: PageSet,
        wrapper: Wrapper,
        urls: Sequence[str] | None,
        corrections: Corrections,
        earlier: Sequence[FieldChoice] = (),
    ) -> None:
        self._wrapper, self._corrections, self._earlier = wrapper, corrections, earlier
        self._known_urls = {url for choice in earlier for url in choice.examples}
        whole = {name: replace(rules, compiled=None) for name, rules in wrapper.domains.items()}
        applier = Applier(replace(wrapper, domains=whole), corrections, urls is None, View)
        offered = pages.urls if urls is None else urls
        size = LIST_PAGES if wrapper.has_lists else PAGES
        known = sorted(self._known_urls.intersection(offered))[:size]
        waiting = [*dict.fromkeys([*known, *sample(offered, size), *sample(offered, size * TRIED)])]
        self.results: dict[str, PageObjects] = {}
        while waiting and (lacking := size - len(self.results)):
            outcomes = PageRunner(pages, 1).map(applier, waiting[:lacking])
            self.results |= {o.url: o.result for o in outcomes if o.result and o.result.objects}
            del waiting[:lacking]

    def choose(self, asked: Sequence[AskedField]) -> list[FieldChoice]:
        wrapper, before = self._wrapper, {choice.asked: choice for choice in self._earlier}
        views: list[View] = [v for its in self.results.values() for v in its.observed.values()]
        if not views:
            return [before.get(a) or FieldChoice(a, reason=NO_OBJECTS) for a in asked]
        views.sort(key=lambda v: (v.row["url"] not in self._known_urls, digest(v.row["url"])))
        corrected = {field: _corrected(field, wrapper, self._corrections) for field in asked}
        dropped = dropped_fields(wrapper.fields, self._corrections)
        known = [
            Proposal(Source("label", field.label, field.label_source), field.label, 1.0)
            for field in wrapper.fields
            if field.coverage and field not in dropped
        ]
        return Chooser(views[:RECORDS]).choose(asked, before, corrected, known)


def _corrected(asked: AskedField, wrapper: Wrapper, corrections: Corrections) -> list[Source]:
    """The column that a correction adds under the field's name, or renames to it."""
    name = column_name(asked.name)
    if added := next((a.name for a in corrections.add if column_name(a.name) == name), None):
        return [
            Source("column", name) if name in CORE_COLUMNS else Source("label", added, "inferred")
        ]
    if name not in map(column_name, corrections.rename.values()):
        return []
    renamed = (f for f in corrected_fields(wrapper.fields, corrections) if f.field == name)
    return [Source("label", label, origin) for field in renamed for origin, label in field.labels]
