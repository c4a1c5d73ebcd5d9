"""The compiled rules of one domain, from its sample as the weighing read it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from statistics import median

from extractors.candidates.markup.embedded import Embedded
from extractors.candidates.page_candidates import PageCandidates
from extractors.document import Document
from extractors.document.outline import GAP
from extractors.learning.compiling.blocks import Blocks, Kept, kept_runs
from extractors.learning.compiling.checking import Trial, checked, try_rules
from extractors.learning.compiling.pair_slots import Rated, learn_pair_slots, set_pairs
from extractors.learning.compiling.roles import own_paths, plain_slot, printed_amounts, roles_of
from extractors.learning.compiling.telling import Example, rules_for
from extractors.learning.compiling.traces import Sampled
from extractors.learning.compiling.words import own_words
from extractors.learning.rules import landmarks_of
from extractors.values.words import is_sku_label
from extractors.wrappers.compiled.forms import SOME_LABEL, TEXT, Texts, form_of
from extractors.wrappers.compiled.guard import NewLabels, main_parts
from extractors.wrappers.compiled.rules import NO_ROLE, OWN_TEXT, Compiled, Rule, Search
from extractors.wrappers.inferred import NAMED
from extractors.wrappers.reader import Reader
from extractors.wrappers.wrapper import Rules

# Fewer objects do not show what a slot may hold, and are soon weighed anyway.
MIN_OBJECTS = 20
# A picture that is the main one on fewer of its pages only stands in for a missing one.
MAIN_PICTURE_SHARE = 0.1


def compile_rules(
    templates: Sequence[Sequence[Sampled]],
    others: Sequence[PageCandidates],
    rules: Rules,
    on_sample: Callable[[Callable[[Document], Trial | None]], Iterable[Trial | None]],
) -> Compiled | None:
    """None for a small or irregular sample. `on_sample` maps its objects' documents, in order."""
    sample = [sampled for template in templates for sampled in template]
    if len(sample) < MIN_OBJECTS:
        return None
    compiled = _draft(templates, others, rules)
    trials = on_sample(partial(try_rules, Reader(replace(rules, compiled=compiled))))
    return checked(compiled, list(zip(trials, sample, strict=True)))


def _draft(
    templates: Sequence[Sequence[Sampled]], others: Sequence[PageCandidates], rules: Rules
) -> Compiled:
    sample = [sampled for template in templates for sampled in template]
    compiled = Compiled(images=_images(sample))
    leads = {rule.after for rule in rules.inferred.slots}
    needed = {text.slot for s in sample for text in s.values.loose if text.value in leads}
    blocks = Blocks(sample, needed | {path for path, is_main in compiled.images.items() if is_main})
    compiled.skipped_paths = sorted(blocks.skipped_paths)
    if rules.lists is None:
        pages = ([sampled.page for sampled in template] for template in templates)
        compiled.landmarks = [landmarks_of(its, others, blocks.needed) for its in pages]
    skipped = frozenset(compiled.skipped_paths)
    kept = [kept_runs(sampled, skipped) for sampled in sample]
    pairs = [set_pairs(sampled, rules.pairs) for sampled in sample]
    compiled.pairs = learn_pair_slots(sample, pairs)
    labels = (text for slot in compiled.pairs.values() for text in slot.labels)
    compiled.words = sorted({*labels, *own_words(sample, pairs, kept)})
    compiled.rules = _rules(sample, pairs, kept, frozenset(compiled.words), rules)
    titles = (s.values.core["title"].candidate for s in sample if "title" in s.values.core)
    compiled.titles = _medians((plain_slot(t.slot), t.score) for t in titles if t.is_printed)
    amounts = (found for sampled in sample for found in printed_amounts(sampled.values))
    compiled.scores = _medians((kind, a.score + rules.price.get(a.slot, 0)) for kind, a in amounts)
    compiled.stock_paths = sorted({n.slot for s in sample for n in s.page.stock_notices})
    compiled.searches = sorted({name for sampled in sample for name in _searches(sampled)})
    usual = (s for s in sample if all(compiled.images[p.slot] for p in s.used_pictures()))
    compiled.parts = [list(its) for its in sorted({tuple(main_parts(s.values)) for s in usual})]
    return compiled


def _images(sample: Sequence[Sampled]) -> dict[str, bool]:
    seen = Counter(path for sampled in sample for path in sampled.trace.images)
    used = Counter(path for s in sample for path in {picture.slot for picture in s.used_pictures()})
    return {path: used[path] >= MAIN_PICTURE_SHARE * count for path, count in sorted(seen.items())}


def _searches(sampled: Sampled) -> Iterator[Search]:
    page, values = sampled.page, sampled.values
    if page.unlabelled.breadcrumb:
        yield "breadcrumb"
    if page.embedded != Embedded():
        yield "markup"
    sku = values.core.get("sku")
    has_rivals = sum(is_sku_label(fact.label) for fact in values.facts) > 1
    if sku and (has_rivals or sku.candidate in (page.printed_code, page.code_in_url)):
        yield "code"


def _rules(
    sample: Sequence[Sampled],
    pairs: Sequence[Rated],
    kept: Sequence[Kept],
    words: frozenset[str],
    rules: Rules,
) -> list[Rule]:
    slots = {rule.path.partition(NAMED)[0] for rule in rules.inferred.slots}
    fixed = set(rules.inferred.fixed)
    own = {path for sampled in sample for path in own_paths(sampled, slots, fixed)}
    if any(rule.after for rule in rules.inferred.slots):  # any text may part a value from its words
        own |= {text.slot for sampled in sample for text in sampled.values.loose}
    examples: dict[tuple[str, str], list[Example]] = defaultdict(list)
    for sampled, rated, runs in zip(sample, pairs, kept, strict=True):
        texts = _texts(sampled, runs, words)
        roles = roles_of(sampled, [pair for pair, _ in rated], own, runs)
        for place, (at, role) in enumerate(zip(runs, roles, strict=True)):
            if isinstance(at, int):
                examples[texts.paths[place], texts.forms[place]].append(Example(texts, place, role))
    found = [rule for key, its in sorted(examples.items()) for rule in rules_for(*key, its)]
    new_labels = NewLabels(found, rules.pairs)
    # A text that nothing explains is no precedent where a new label would look just like it.
    return [
        rule
        for rule in found
        if rule.role not in (NO_ROLE, OWN_TEXT)
        or not (
            rule.form.startswith((TEXT, SOME_LABEL)) and new_labels.may_be(rule.path, rule.form)
        )
    ]


def _texts(sampled: Sampled, runs: Kept, words: frozenset[str]) -> Texts:
    page, trace = sampled.page, sampled.trace
    paths = [page.paths[at] if isinstance(at, int) else at for at in runs]
    forms = [form_of(trace.texts[at] if isinstance(at, int) else GAP, words) for at in runs]
    steps = [trace.steps[at] if isinstance(at, int) else "" for at in runs]
    return Texts(paths, forms, steps.__getitem__)


def _medians(scores: Iterable[tuple[str, float]]) -> dict[str, float]:
    by_name = defaultdict(list)
    for name, score in scores:
        by_name[name].append(score)
    return {name: round(median(its), 2) for name, its in sorted(by_name.items())}
