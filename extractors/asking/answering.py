"""Stored choices applied to every object."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import cache, partial
from typing import Any

from extractors.asking import finders
from extractors.asking.answers import Answer, answer_from, as_text
from extractors.asking.choice import FieldChoice, Reading, Source
from extractors.asking.finders.stated import read_row
from extractors.asking.view import Spot, View
from extractors.wrappers.applying import ObjectRow, PageObjects
from extractors.wrappers.fields import CORE_COLUMNS
from extractors.wrappers.reader import ReadPage
from extractors.wrappers.wrapper import Conventions, Wrapper


class Answerer:
    def __init__(self, choices: Iterable[FieldChoice]) -> None:
        self._choices = list(choices)

    def __call__(self, read: ReadPage, row: ObjectRow) -> list[Answer | None]:
        return self._answers(View(read, row))

    def _answers(self, view: View) -> list[Answer | None]:
        whole = cache(view.of_whole_page)

        def spots(source: Source) -> list[Spot]:
            return finders.read(whole() if finders.needs_page(source) else view, source)

        return [_first(c, c.readings, spots, view.row, view.conventions) for c in self._choices]

    def answered(self, sampled: PageObjects) -> PageObjects:
        """A page of the sample, which need not be read again."""
        views: dict[str, View] = sampled.observed
        return replace(sampled, observed={url: self._answers(view) for url, view in views.items()})

    def complete(self, answers: list[Answer | None], row: ObjectRow, site: Conventions) -> None:
        """Adds what a list's card has given the row since."""
        for at, choice in enumerate(self._choices):
            if answers[at] is None:
                columns = (r for r in choice.readings if r.source.kind == "column")
                answers[at] = _first(choice, columns, partial(read_row, row), row, site)


def _first(
    choice: FieldChoice,
    readings: Iterable[Reading],
    spots_of: Callable[[Source], list[Spot]],
    row: ObjectRow,
    site: Conventions,
) -> Answer | None:
    answers = (answer_from(spots_of(r.source), choice.asked, r, site, row) for r in readings)
    return next((answer for answer in answers if answer is not None), None)


def answer_rows(
    pages: Iterable[tuple[str, PageObjects]],
    wrapper: Wrapper,
    choices: Mapping[str, Sequence[FieldChoice]],
) -> Iterator[dict[str, Any]]:
    """The rows of `answers` for these pages, by URL. A field with no answer has none.

    Last come those from the fixed columns that a later list fills, with that list as `source_url`.
    """
    asked = [choice for its in choices.values() for choice in its]
    answerer = Answerer(asked)
    late: list[dict[str, Any]] = []
    for url, result in pages:
        for row, *_ in result.objects:
            yield from _rows(row, choices, result.observed[row["url"]])
        if rules := wrapper.rules_for(url):
            for values in result.late_values:
                row = dict.fromkeys(CORE_COLUMNS) | values | {"source_url": url}
                answers: list[Answer | None] = [None] * len(asked)
                answerer.complete(answers, row, rules.conventions)
                late += _rows(row, choices, answers)
    yield from late


def _rows(
    row: ObjectRow, choices: Mapping[str, Sequence[FieldChoice]], answers: Iterable[Answer | None]
) -> Iterator[dict[str, Any]]:
    places = ((name, at, c) for name, its in choices.items() for at, c in enumerate(its, 1))
    for (dataset, position, choice), answer in zip(places, answers, strict=True):
        if answer is not None:
            yield {
                "url": row["url"],
                "source_url": row["source_url"],
                "dataset": dataset,
                "position": position,
                "field": choice.asked.name,
                "value": as_text(answer),
                "value_number": float(answer) if isinstance(answer, int | float) else None,
                "value_date": answer if isinstance(answer, date) else None,
                "value_list": answer if isinstance(answer, list) else None,
            }
