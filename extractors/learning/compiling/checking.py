"""Keeping only the compiled rules that give the weighing's values on the sample."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple
from zlib import crc32

from extractors.candidates.layouts.proposal import clean_label
from extractors.document import Document
from extractors.learning.compiling.traces import Sampled
from extractors.wrappers.compiled.rules import Compiled, Rule, Search
from extractors.wrappers.extras.images import shown_pictures
from extractors.wrappers.extras.variants import read_variants
from extractors.wrappers.object_values import ObjectValues
from extractors.wrappers.reader import Reader

# With fewer of the sample passing the guard, the template is too irregular to trust the rules.
MIN_SHARE = 0.5
# Of the pages that pass the guard, one in so many is also weighed without the skipped blocks.
SHORT_TRIALS = 10

RuleKey = tuple[str, str, tuple[str, ...]]
# A value's source, section, label and text.
Value = tuple[str, str | None, str, str]


class Trial(NamedTuple):
    """An object as the compiled rules read it, and the rules that it needed.

    `values` is None if the guard turned it away. `short` is what the weighing gives without the
    skipped blocks, if that was tried and looks usual.
    """

    values: list[Value] | None
    needed: set[RuleKey]
    found: set[Search]
    short: list[Value] | None


def try_rules(reader: Reader, document: Document) -> Trial:
    assert reader.compiled is not None
    read = reader.read_compiled(outline := reader.short_outline(document))
    short = None
    if not reader.rules.lists and (read is None or crc32(document.source) % SHORT_TRIALS == 0):
        short = (weighed := reader.weigh_short(outline)) and comparable(weighed.values)
    if read is None:
        return Trial(None, set(), set(), short)
    needed = {_key(rule) for rule in reader.compiled.rules_for(outline) if rule}
    found: set[Search] = set()
    if len(shown_pictures(read, True)) > len(shown_pictures(read, False)):
        found.add("gallery")
    if not reader.rules.lists and read_variants(read._replace(is_compiled=False)):
        found.add("variants")
    return Trial(comparable(read.values), needed, found, short)


def comparable(values: ObjectValues) -> list[Value]:
    core = [("", None, name, found.value) for name, found in sorted(values.core.items())]
    facts = [(fact.source, fact.section, fact.label, fact.value) for fact in values.facts]
    return [*core, *facts, ("", None, "image", values.written_image or "")]


def checked(compiled: Compiled, trials: Sequence[tuple[Trial | None, Sampled]]) -> Compiled | None:
    """Less the rules that the objects read wrongly need most and the others least."""
    tried = [(trial, weighed) for trial, weighed in trials if trial]
    short = [_agrees(trial.short, weighed, compiled) for trial, weighed in tried if trial.short]
    compiled.weighs_short = bool(short and compiled.skipped_paths) and all(short)
    compiled.searches = sorted(set(compiled.searches).union(*(trial.found for trial, _ in tried)))
    right: list[set[RuleKey]] = []
    wrong: list[set[RuleKey]] = []
    for trial, weighed in tried:
        if trial.values:
            (right if _agrees(trial.values, weighed, compiled) else wrong).append(trial.needed)
    dropped = set()
    while wrong:
        suspects = sorted(set().union(*wrong))
        if not suspects:
            return None
        key = max(suspects, key=lambda key: _guilt(key, wrong, right))
        dropped.add(key)
        right, wrong = ([its for its in kind if key not in its] for kind in (right, wrong))
    compiled.rules = [rule for rule in compiled.rules if _key(rule) not in dropped]
    compiled.share = round(len(right) / len(trials), 3)
    if compiled.share >= MIN_SHARE:
        return compiled
    return replace(compiled, rules=[], share=0.0) if compiled.weighs_short else None


def _agrees(values: list[Value], weighed: Sampled, compiled: Compiled) -> bool:
    """Two slips of the weighing need not be repeated: a picture from a place that seldom has the
    main one, and a section that was joined from several texts.
    """
    expected = comparable(weighed.values)
    if not all(compiled.images[picture.slot] for picture in weighed.used_pictures()):
        values, expected = ([v for v in its if v[2] != "image"] for its in (values, expected))
    if values == expected:
        return True
    headings = set(map(clean_label, weighed.trace.texts))
    return len(values) == len(expected) and all(
        ours == theirs or (theirs[1] not in headings and ours == (theirs[0], None, *theirs[2:]))
        for ours, theirs in zip(values, expected, strict=True)
    )


def _guilt(key: RuleKey, wrong: list[set[RuleKey]], right: list[set[RuleKey]]) -> float:
    failures = sum(key in needed for needed in wrong)
    return failures / (1 + failures + sum(key in needed for needed in right))


def _key(rule: Rule) -> RuleKey:
    return rule.path, rule.form, tuple(rule.given.values())
