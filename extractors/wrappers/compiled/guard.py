"""What turns a page away from the compiled rules, besides a value that cannot be parsed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from extractors.candidates.layouts import Proposal
from extractors.candidates.pairs import PairRules
from extractors.document.outline import Outline
from extractors.wrappers.compiled.forms import MARK, PLAIN_FORMS, PROSE, SOME_LABEL, Texts
from extractors.wrappers.compiled.rules import Compiled, OddValue, Rule
from extractors.wrappers.object_values import DOUBT, ObjectValues


class NewLabels:
    """Where the weighing would take any label, also one that the sample never had."""

    def __init__(self, rules: Iterable[Rule], pairs: PairRules) -> None:
        slots = {slot for slot, rule in (pairs.slots or {}).items() if not rule.closed}
        self._places = {
            (rule.path, ":" in rule.form or "：" in rule.form)
            for rule in rules
            if rule.role.label and rule.role.label.slot in slots
        }

    def may_be(self, path: str, form: str) -> bool:
        return (path, form.startswith(SOME_LABEL)) in self._places and form not in (PROSE, MARK)


def main_parts(values: ObjectValues) -> list[str]:
    """Which of a title, a price, a picture and pairs the page shows, and whether it has a SKU."""
    found = {name: chosen.candidate for name, chosen in values.core.items()}
    shown = {"title": found.get("title"), "price": found.get("price"), "image": values.main_image}
    parts = [name for name, its in shown.items() if its and its.source != "markup"]
    return parts + ["sku"] * ("sku" in found) + ["pairs"] * bool(values.pairs)


def is_whole(outline: Outline, values: ObjectValues, compiled: Compiled) -> bool:
    """Whether the object has its usual parts, and no value reaches into a skipped block."""
    spans = [(part.start, part.end) for part in (*values.pairs, values.description) if part]
    is_cut = any(start <= gap < end for gap in outline.gaps for start, end in spans)
    return not is_cut and main_parts(values) in compiled.parts


class Guard:
    """Only a value or a description may hold a text that no rule knows, and only a plain one."""

    def __init__(self, compiled: Compiled, pairs: PairRules) -> None:
        self._compiled = compiled
        self._labels = {text for slot in compiled.pairs.values() for text in slot.labels}
        self._plain_forms = PLAIN_FORMS | (set(compiled.words) - self._labels)
        self._new_labels = NewLabels(compiled.rules, pairs)

    def unpaired(self, texts: Texts, unknown: Sequence[int], pairs: list[Proposal]) -> list[int]:
        """The `unknown` texts outside the pairs. They must still prove to be the description."""
        paired = {at for pair in pairs for at in range(pair.start, pair.end)} if unknown else ()
        for at in unknown:
            path, form = texts.paths[at], texts.forms[at]
            is_plain = form in self._plain_forms
            if self._new_labels.may_be(path, form) and not (is_plain and at in paired):
                raise OddValue("it may have a new label")
            if not is_plain and (at in paired or form.partition("<")[0] in self._labels):
                raise OddValue("a value is of a new kind")
        return [at for at in unknown if at not in paired]

    def check(self, outline: Outline, values: ObjectValues, unpaired: Sequence[int]) -> None:
        if not is_whole(outline, values, self._compiled):
            raise OddValue("it lacks a part")
        if any(fact.label == DOUBT for fact in values.facts):
            raise OddValue("a value is in doubt")
        prose = values.description
        described = range(prose.start, prose.end) if prose and prose.is_mostly_prose else ()
        if not all(at in described for at in unpaired):
            raise OddValue("it has an unknown text")
        if values.main_image is None or values.main_image.source != "attribute":
            if any(image.path not in self._compiled.images for image in outline.images):
                raise OddValue("it has an unknown picture")
