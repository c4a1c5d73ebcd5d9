"""The second stage: a wrapper from a sample of the object pages."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TypeVar

from extractors.candidates.page_candidates import PageCandidates, find_candidates
from extractors.corrections import AddedField, find_page
from extractors.document import Document
from extractors.document.outline import Outline
from extractors.learning.cards import learn_card_rules
from extractors.learning.compiling.compiler import compile_rules
from extractors.learning.compiling.traces import Sampled, Trace, trace_of
from extractors.learning.examples.choosing import learn_examples, read_documents
from extractors.learning.fields import core_fields, learn_fields
from extractors.learning.lists import learn_list_rules
from extractors.learning.published import learn_method, training_documents
from extractors.learning.rules import learn_rules
from extractors.learning.samples.settling import observe_until_settled
from extractors.learning.samples.sizes import growing_samples, other_sample
from extractors.learning.tidying.clues import note_clues
from extractors.methods.base import Extractor
from extractors.options import Options
from extractors.page import PageSet
from extractors.sampling import domain_of, find_domain
from extractors.workers.parallel import PageRunner
from extractors.wrappers.correcting import Added, add_fields, read_added
from extractors.wrappers.lists.rules import ListShape
from extractors.wrappers.object_values import ObjectValues, object_parts, read_object
from extractors.wrappers.published import load_method, replace_printed_pairs
from extractors.wrappers.wrapper import Conventions, ExampleRule, Rules, Wrapper

T = TypeVar("T")


def learn(
    runner: PageRunner,
    verdicts: Iterable[tuple[str, str, bool]],
    names: Mapping[str, Sequence[str]],
    options: Options,
    lists: Mapping[str, list[ListShape]] | None = None,
    earlier: Wrapper | None = None,
    already_read: Mapping[str, PageCandidates] | None = None,
) -> Wrapper:
    """`verdicts` has each page's URL, template and whether it shows an object.

    The objects of the domains in `lists` are records of those shapes. The rules that an `earlier`
    wrapper learned from examples are kept while they work. The first stage may have `already_read`
    some pages.
    """
    corrections = options.corrections
    objects: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    others: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for url, template_id, is_object in sorted(verdicts):
        (objects if is_object else others)[domain_of(url)][template_id].append(url)
    wrapper = Wrapper()
    sampled_objects: list[tuple[ObjectValues, Conventions]] = []
    for domain, templates in sorted(objects.items()):
        object_urls = [url for urls in templates.values() for url in urls]
        wrapper.object_pages += len(object_urls)
        was = earlier and earlier.rules_for(object_urls[0])
        known = was.examples if was else {}
        if shapes := (lists or {}).get(domain):
            rules, records = learn_list_rules(
                runner.pages, domain, object_urls, shapes, corrections.add, known
            )
            wrapper.domains[domain] = rules
            sampled_objects += [(values, rules.conventions) for values in records]
            continue
        samples = growing_samples(templates.values(), others[domain].values())
        other_urls = other_sample(templates.values(), others[domain].values())
        stable_names = names[find_domain(object_urls[0], names) or domain]
        documents = partial(read_documents, runner.pages)
        examples = learn_examples(documents, object_urls, corrections.add, known)
        work = partial(_observe, frozenset(stable_names), corrections.add, examples)
        seen, observed, other_pages = observe_until_settled(
            runner, work, samples, other_urls, already_read or {}
        )
        rules = wrapper.domains[domain] = learn_rules(domain, observed, other_pages, stable_names)
        rules.examples = examples
        for urls, pages in zip(templates.values(), observed, strict=True):
            if any(find_page(example, urls) for example in corrections.pin_examples):
                _admit(pages, rules)
        read = {page.url: read_object(page, rules) for pages in observed for page in pages}
        if options.extractor != "auto":
            rules.method = learn_method(runner.pages, object_urls, options)
            read = _read_by_method(runner.pages, read, load_method(rules.method))
        else:
            sampled = [[Sampled(p, read[p.url], seen[p.url][2]) for p in ps] for ps in observed]
            on_sample = partial(_in_order, runner, list(read))
            rules.compiled = compile_rules(sampled, other_pages, rules, on_sample)
            rules.cards = learn_card_rules(runner, domain, read, object_urls, other_urls)
        for url, values in read.items():
            add_fields(values, seen[url][1], rules.conventions)
            sampled_objects.append((values, rules.conventions))
    wrapper.fields = learn_fields(sampled_objects, corrections.add)
    wrapper.core = core_fields([values for values, _ in sampled_objects])
    return wrapper


def _in_order(runner: PageRunner, urls: list[str], work: Callable[[Document], T]) -> list[T | None]:
    results = {outcome.url: outcome.result for outcome in runner.map(work, urls)}
    return [results[url] for url in urls]


def _read_by_method(
    pages: PageSet, read: dict[str, ObjectValues], extractor: Extractor
) -> dict[str, ObjectValues]:
    documents = training_documents(pages, list(read))
    for document in documents:
        replace_printed_pairs(read[document.url], extractor, document)
    return {document.url: read[document.url] for document in documents}


def _admit(pinned: Sequence[PageCandidates], rules: Rules) -> None:
    """A pinned template's pages are objects even if they lack all that the site's others have."""
    unusual = sum(
        object_parts(read_object(p, rules)).isdisjoint(rules.common_parts) for p in pinned
    )
    if 2 * unusual > len(pinned):
        rules.common_parts = []


def _observe(
    names: frozenset[str],
    added: Sequence[AddedField],
    examples: Mapping[str, ExampleRule],
    document: Document,
) -> tuple[PageCandidates, Added, Trace]:
    outline = Outline(document, names)
    page = find_candidates(outline)
    note_clues(outline, page)
    return page, read_added(document, added, examples), trace_of(outline, page)
