"""A selector for each of a domain's columns, derived from some objects and checked on others."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from extractors.corrections import AddedField, Corrections
from extractors.learning.selectors.choosing import Chooser
from extractors.learning.selectors.objects import IMAGE, SampledObject
from extractors.learning.selectors.records import choose_root, count_roots
from extractors.learning.selectors.sample import Sample, read_sample
from extractors.page import PageSet
from extractors.wrappers import Wrapper
from extractors.wrappers.correcting import corrected_core, corrected_fields


class Checked(NamedTuple):
    """The `rule` agrees on so many of the `compared` objects: those where either side has a value.

    With none compared, the sample has too few values to derive a rule and to check it.
    """

    rule: AddedField | None = None
    agreeing: int = 0
    compared: int = 0


class Selectors(NamedTuple):
    """A list site has `records`, and its columns' XPaths are relative to one of them."""

    columns: dict[str, Checked]
    records: Checked | None
    checked_objects: int
    is_one_page: bool
    needs_decoding: bool


def derive_selectors(
    pages: PageSet,
    wrapper: Wrapper,
    corrections: Corrections,
    fields_by_url: Mapping[str, Collection[str]],
) -> Selectors:
    """`fields_by_url` has the object pages of one domain, and the fields that each fills."""
    rules = wrapper.rules_for(next(iter(fields_by_url)))
    is_list = bool(rules and rules.lists)
    sample = read_sample(pages, wrapper, corrections, fields_by_url, is_list)
    deriving, checking = sample.deriving.objects, sample.checking.objects
    names = [field.field for field in corrected_core(wrapper, corrections)]
    names += [IMAGE] * any(IMAGE in found.columns for found in (*deriving, *checking))
    names += [field.field for field in corrected_fields(wrapper.fields, corrections)]
    chooser = Chooser(deriving)
    columns = {
        name: _check(name, chooser.choose(name), checking)
        if all(any(name in found.columns for found in half) for half in (deriving, checking))
        else Checked()
        for name in dict.fromkeys(names)
    }
    records = _records(sample) if is_list else None
    is_one_page = sample.deriving.pages is sample.checking.pages
    return Selectors(columns, records, len(checking), is_one_page, sample.needs_decoding)


def _check(column: str, rule: AddedField | None, objects: Sequence[SampledObject]) -> Checked:
    """An object with no value counts only against a rule, or a rare field would always do well."""
    showing = [found for found in objects if column in found.columns]
    if rule is None:
        return Checked(None, 0, len(showing))
    invented = sum(not found.agrees(rule) for found in objects if column not in found.columns)
    return Checked(rule, sum(found.agrees(rule) for found in showing), len(showing) + invented)


def _records(sample: Sample) -> Checked:
    if (path := choose_root(sample.deriving.pages)) is None:
        return Checked(None, 0, len(sample.checking.objects))
    return Checked(AddedField("records", xpath=path), *count_roots(path, sample.checking.pages))
