"""Which value of a site fills each field of its datasets. Stored, so that it does not drift."""

import json
from collections.abc import Mapping

from extractors import pipeline
from extractors.asking import FieldChoice, choices_from_data, choices_to_data
from extractors.options import Options
from extractors.wrappers import Wrapper
from orchestration.harvest.stored.pages import StoredPages
from orchestration.settings.datasets import DatasetSettings
from warehouse.store.pages import PageReader
from warehouse.store.pointer import Snapshot
from warehouse.store.sites import SiteStore

# The output. A site that is in no dataset lacks it.
CHOICES = "choices"

Choices = dict[str, list[FieldChoice]]


def choose(
    store: SiteStore, datasets: Mapping[str, DatasetSettings], wrapper: Wrapper, options: Options
) -> Choices:
    """On the latest pages, starting from the choices of the current result."""
    pages, stored = StoredPages(PageReader.of(store)), load_choices(store, store.pointer.current)
    urls = store.scan("page_templates").filter("is_object_page").collect()["url"].sort().to_list()
    # A dataset that is new, or was renamed, reads a field as the site's other datasets do.
    known = _with_source(stored)
    chosen = {}
    for name, dataset in sorted(datasets.items()):
        asked, own = dataset.asked(), stored.get(name, [])
        by_field = {choice.asked: choice for choice in (*known, *own)}
        earlier = [by_field[field] for field in asked if field in by_field]
        chosen[name] = pipeline.choose_fields(pages, wrapper, urls, asked, options, earlier)
    return chosen


def current_choices(store: SiteStore) -> list[FieldChoice]:
    """Those that found a source, whatever their dataset."""
    return _with_source(load_choices(store, store.pointer.current))


def _with_source(stored: Choices) -> list[FieldChoice]:
    return [choice for choices in stored.values() for choice in choices if choice.source]


def has_new_choices(store: SiteStore) -> bool:
    """Whether a page may now give other answers. A choice's figures and examples do not count."""
    latest, current = (
        {name: [(c.asked, c.readings) for c in its] for name, its in choices.items()}
        for choices in (load_choices(store), load_choices(store, store.pointer.current))
    )
    return latest != current


def save_choices(store: SiteStore, choices: Choices) -> str:
    by_dataset = {name: choices_to_data(its) for name, its in choices.items()}
    return store.save_json(CHOICES, json.dumps(by_dataset, indent=1))


def load_choices(store: SiteStore, snapshot: Snapshot | None = None) -> Choices:
    if CHOICES not in (snapshot or store.pointer.latest).files:
        return {}
    by_dataset = json.loads(store.read_json(CHOICES, snapshot))
    return {name: choices_from_data(its) for name, its in by_dataset.items()}
