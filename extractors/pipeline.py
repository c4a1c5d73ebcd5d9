"""The three stages that `winnow extract` and the assets share: templates, a wrapper, objects."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from heapq import merge
from itertools import chain
from typing import TYPE_CHECKING

from extractors.learning.wrapper import learn
from extractors.options import Options
from extractors.page import PageSet
from extractors.templates.finding import Templates, find_template_rows, find_templates
from extractors.workers.parallel import Outcome, PageRunner, Progress
from extractors.wrappers import Wrapper
from extractors.wrappers.applying import Applier, ObjectRow, PageObjects, typed_value
from extractors.wrappers.correcting import corrected_core, corrected_fields, dropped_core
from extractors.wrappers.identity.copies import Copies
from extractors.wrappers.identity.marks import Marks
from extractors.wrappers.lists.cards import Cards
from extractors.wrappers.lists.repeats import Repeats
from extractors.wrappers.lists.rules import ListShape

if TYPE_CHECKING:
    import polars as pl

    from extractors.asking import AskedField, FieldChoice
    from extractors.candidates.page_candidates import PageCandidates

__all__ = [
    "Extraction",
    "Progress",
    "Templates",
    "choose_fields",
    "extract_objects",
    "extract_records",
    "find_templates",
    "learn_wrapper",
    "list_fields",
]

# Pages that give no object count as one.
OBJECTS_PER_BATCH = 2000


def _no_rows(table: str) -> pl.DataFrame:
    from extractors import frames

    return (frames.MARKS if table == "marks" else frames.schema_of(table)).to_frame()


@dataclass
class Extraction:
    """`failures` are pages that could not be read whole; `refusals` those that show no object.

    `late_values` are what later lists show of a record, by `url`, and its first did not.
    `answers` has a row for each asked field that an object has. `flaws` name the limits that cut
    pages, which the first stage only knows of the pages that it parsed. `readings` count, by
    page, the objects that the compiled rules read and those that were weighed.
    """

    objects: pl.DataFrame
    pairs: pl.DataFrame
    failures: list[tuple[str, str]]
    refusals: list[tuple[str, str]]
    variants: pl.DataFrame = field(default_factory=lambda: _no_rows("variants"))
    images: pl.DataFrame = field(default_factory=lambda: _no_rows("images"))
    marks: pl.DataFrame = field(default_factory=lambda: _no_rows("marks"))
    late_values: pl.DataFrame = field(default_factory=lambda: _no_rows("objects"))
    answers: pl.DataFrame = field(default_factory=lambda: _no_rows("answers"))
    flaws: list[tuple[str, str]] = field(default_factory=list)
    readings: list[tuple[str, int, int]] = field(default_factory=list)


def learn_wrapper(
    pages: PageSet, templates: Templates, options: Options, earlier: Wrapper | None = None
) -> Wrapper:
    """The rules that an `earlier` wrapper learned from examples are kept while they work."""
    verdicts = templates.pages.select("url", "template_id", "is_object_page").iter_rows()
    return _learn(pages, verdicts, templates.model, options, earlier)


def _learn(
    pages: PageSet,
    verdicts: Iterable[tuple[str, str, bool]],
    model_json: str,
    options: Options,
    earlier: Wrapper | None = None,
    already_read: Mapping[str, PageCandidates] | None = None,
) -> Wrapper:
    model = json.loads(model_json)
    lists = {d: [ListShape(**shape) for shape in its] for d, its in model.get("lists", {}).items()}
    runner = PageRunner(pages, options.workers)
    return learn(runner, verdicts, model["names"], options, lists, earlier, already_read)


def list_fields(wrapper: Wrapper, options: Options) -> pl.DataFrame:
    """The columns that the wrapper fills once it is corrected, the fixed ones first."""
    from extractors import frames  # polars is slow to load, and workers do without it

    core = corrected_core(wrapper, options.corrections)
    fields = [*core, *corrected_fields(wrapper.fields, options.corrections)]
    return frames.of(frames.FIELDS, [asdict(f) | {"is_core": f in core} for f in fields])


def choose_fields(
    pages: PageSet,
    wrapper: Wrapper,
    urls: Sequence[str] | None,
    asked: Sequence[AskedField],
    options: Options,
    earlier: Sequence[FieldChoice] = (),
) -> list[FieldChoice]:
    """Where the site has each asked field. An `earlier` choice is kept while it works."""
    from extractors.asking.choosing.sample import Sample

    return Sample(pages, wrapper, urls, options.corrections, earlier).choose(asked) if asked else []


def extract_objects(
    pages: PageSet,
    wrapper: Wrapper,
    urls: Sequence[str] | None,
    options: Options,
    progress: Progress | None = None,
    ages: Mapping[str, int] | None = None,
    choices: Mapping[str, Sequence[FieldChoice]] | None = None,
) -> Iterator[Extraction]:
    """The objects on the pages at `urls`, as frames. With None, the wrapper judges every page.

    A record that several pages show is taken from one with the lowest of the `ages`, by default 0.
    `choices` are those of each dataset.
    """
    from extractors import frames
    from extractors.asking.answering import answer_rows

    asked = [choice for its in (choices or {}).values() for choice in its]
    for batch in _batches(_read_pages(pages, wrapper, urls, options, progress, ages, asked)):
        rows = [found.row for _, result in batch for found in result.objects]
        marks = [{**m._asdict(), "source_url": url} for url, result in batch for m in result.marks]
        blank = dict.fromkeys(frames.OBJECTS)
        late_values = [blank | values for _, result in batch for values in result.late_values]
        answers = list(answer_rows(batch, wrapper, choices)) if asked and choices else []
        yield Extraction(
            frames.of(frames.OBJECTS, rows),
            frames.pairs_of(rows),
            [(url, result.loss) for url, result in batch if result.loss],
            [(url, result.refusal) for url, result in batch if result.refusal],
            frames.variants_of(rows),
            frames.images_of(rows),
            frames.of(frames.MARKS, marks),
            frames.of(frames.OBJECTS, late_values),
            frames.of(frames.schema_of("answers"), answers),
            [(url, result.flaw) for url, result in batch if result.flaw],
            [(url, r.compiled, r.weighed) for url, r in batch if r.compiled or r.weighed],
        )


def extract_records(
    pages: PageSet,
    options: Options,
    wrapper: Wrapper | None = None,
    progress: Progress | None = None,
    on_failure: Callable[[str, str], None] | None = None,
    choices: Sequence[FieldChoice] = (),
    on_choice: Callable[[FieldChoice], None] | None = None,
) -> Iterator[ObjectRow]:
    """All three stages, giving one object at a time. With a wrapper, only the last.

    Each row has the answers to `options.fields` under `fields`. `choices` were made before, and
    stand as they are; `on_choice` is told of each field's choice.
    """
    urls, report = None, on_failure or (lambda _url, _failure: None)
    flaws: dict[str, str] = {}
    if wrapper is None:
        templates = find_template_rows(pages, options, progress)
        verdicts = [(p["url"], p["template_id"], p["is_object_page"]) for p in templates.pages]
        wrapper = _learn(pages, verdicts, templates.model, options, None, templates.sampled)
        urls, progress = [url for url, _, is_object in verdicts if is_object], None
        flaws = {p["url"]: p["flaw"] for p in templates.pages if p["flaw"]}
        del templates
        for url, flaw in flaws.items():
            report(url, flaw)
    made = {choice.asked: choice for choice in choices}
    sampled: dict[str, PageObjects] = {}
    if new := [asked for asked in options.fields if asked not in made]:
        from extractors.asking.choosing.sample import Sample

        sample = Sample(pages, wrapper, urls, options.corrections)
        made, sampled = made | {c.asked: c for c in sample.choose(new)}, sample.results
    chosen = [made[asked] for asked in options.fields]
    if on_choice:
        for choice in chosen:
            on_choice(choice)
    for url, result in _read_pages(pages, wrapper, urls, options, progress, None, chosen, sampled):
        if result.flaw and url not in flaws:
            report(url, result.flaw)
        if result.loss:
            report(url, result.loss)
        for row, *_ in result.objects:
            if chosen:
                names = (asked.name for asked in options.fields)
                row["fields"] = dict(zip(names, result.observed[row["url"]], strict=True))
            yield row


def _read_pages(
    pages: PageSet,
    wrapper: Wrapper,
    urls: Sequence[str] | None,
    options: Options,
    progress: Progress | None,
    ages: Mapping[str, int] | None,
    choices: Sequence[FieldChoice],
    sampled: Mapping[str, PageObjects] | None = None,
) -> Iterator[tuple[str, PageObjects]]:
    """With `choices`, each result has `observed` the answers. `sampled` are read already."""
    answerer, ready = None, []
    if choices:
        from extractors.asking.answering import Answerer  # slow to load, and few ask for fields

        answerer = Answerer(choices)
        ready = [Outcome(u, answerer.answered(its)) for u, its in sorted((sampled or {}).items())]
    applier = Applier(wrapper, options.corrections, urls is None, answerer)
    runner = PageRunner(pages, options.workers, progress)
    repeats, copies = Repeats(), Copies()
    others = set(pages.urls).difference(urls or ()) if wrapper.has_cards else ()
    cards = Cards(PageRunner(pages, options.workers), wrapper, others)
    dropped = dropped_core(options.corrections)
    by_age: dict[int, list[str]] = defaultdict(list)
    for url in pages.urls if urls is None else urls:
        by_age[ages.get(url, 0) if ages else 0].append(url)
    unread = ([url for url in by_age[age] if url not in (sampled or ())] for age in sorted(by_age))
    outcomes = chain.from_iterable(runner.map(applier, its) for its in unread)
    for outcome in merge(ready, outcomes, key=lambda outcome: outcome.url):
        result = outcome.result or PageObjects(loss=outcome.failure)
        if (rules := wrapper.rules_for(outcome.url)) and rules.lists:
            records, result.objects = result.objects, []
            for found in records:
                if repeats.admit(found.row):
                    result.objects.append(found)
                elif added := repeats.late_values(found.row):
                    result.late_values.append(added)
        elif rules and rules.cards:
            for row, *_ in result.objects:
                filled = {name for name, value in row.items() if value is not None}
                listed = cards.values_for(row["url"], filled)
                row |= {name: typed_value(name, listed[name]) for name in listed.keys() - dropped}
                if answerer:
                    answerer.complete(result.observed[row["url"]], row, rules.conventions)
        for row, _, traits in result.objects:
            result.marks.append(Marks.of(row, traits))
            if rules and rules.identity != "url":
                row["object_id"] = copies.id_of(result.marks[-1])
        yield outcome.url, result


def _batches(
    results: Iterator[tuple[str, PageObjects]],
) -> Iterator[list[tuple[str, PageObjects]]]:
    batch, size = [], 0
    for url, result in results:
        batch.append((url, result))
        if (size := size + max(1, len(result.objects))) >= OBJECTS_PER_BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
