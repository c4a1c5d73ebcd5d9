"""A published method in a wrapper: it gives the printed pairs, and `auto` gives all the rest."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from extractors.auto.page_pairs import MAX_PAIRS_PER_PAGE
from extractors.auto.reading import Fact, Reading
from extractors.document import Document, parse
from extractors.errors import InputError
from extractors.methods import EXTRACTORS, SUPERVISED
from extractors.methods.base import Extractor, Gold
from extractors.options import Options
from extractors.page import PageSet
from extractors.sampling import digest
from extractors.wrappers.wrapper import LearnedMethod

TRAINING_PAGES = 40
# These methods do not rate their findings.
CONFIDENCE = 0.5


def training_documents(pages: PageSet, urls: Sequence[str]) -> list[Document]:
    chosen = sorted(urls, key=digest)[:TRAINING_PAGES]
    return sorted(map(parse, pages.read(chosen)), key=lambda document: digest(document.url))


def learn_method(pages: PageSet, urls: Sequence[str], options: Options) -> LearnedMethod:
    gold = None
    if options.extractor in SUPERVISED:
        gold = _training_gold(options)
        urls = [url for url in urls if url in gold]
    extractor = _make(options.extractor, options.extractor_variant)
    learned = extractor.fit(training_documents(pages, urls), gold).dump()
    return LearnedMethod(options.extractor, options.extractor_variant, learned)


def load_method(method: LearnedMethod) -> Extractor:
    if method.name not in EXTRACTORS:
        raise InputError(f"the wrapper names an unknown extractor, {method.name!r}")
    return _make(method.name, method.variant).load(method.learned)


def replace_printed_pairs(reading: Reading, extractor: Extractor, document: Document) -> None:
    printed = [
        Fact(pair.value, pair.xpath, CONFIDENCE, pair.label, "page")
        for pair in extractor.extract(document)
    ]
    facts = [*printed, *(fact for fact in reading.facts if fact.source != "page")]
    reading.facts, reading.is_cut = facts[:MAX_PAIRS_PER_PAGE], len(facts) > MAX_PAIRS_PER_PAGE


def _make(name: str, variant: str | None) -> Extractor:
    extractor: Extractor = EXTRACTORS[name](*filter(None, [variant]))
    return extractor


def _training_gold(options: Options) -> Gold:
    from extractors.gold import read_gold  # brings in polars

    if options.train is None:
        raise InputError(f"{options.extractor} is supervised: give it a gold file with --train")
    gold = defaultdict(list)
    rows = read_gold(Path(options.train)).drop_nulls("label").select("url", "label", "value")
    for url, label, value in rows.iter_rows():
        gold[url].append((label, value))
    return dict(gold)
