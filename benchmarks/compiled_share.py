"""For each site of a corpus: how many objects the compiled rules read, and whether rightly."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import polars as pl

from benchmarks import corpus
from extractors.options import Options
from extractors.page import PageList
from extractors.pipeline import Extraction, extract_objects, find_templates, learn_wrapper
from extractors.wrappers import Wrapper

OPTIONS = Options(workers=1)
HEADS = ["site", "objects", "compiled", "in the sample"]
HEADS += ["differ in a fixed column", "in the picture", "in a labelled pair", "in another pair"]


def measure(folder: Path) -> list[object]:
    """The differences are those from weighing each page whole, counted in objects."""
    pages = PageList(corpus.Site.load(folder).pages)
    templates = find_templates(pages, OPTIONS)
    wrapper = Wrapper.from_json(learn_wrapper(pages, templates, OPTIONS).to_json())
    urls = templates.pages.filter("is_object_page")["url"].sort().to_list()
    ours = list(extract_objects(pages, wrapper, urls, OPTIONS))
    counts = [(done, weighed) for batch in ours for _, done, weighed in batch.readings]
    row: list[object] = [folder.name, sum(batch.objects.height for batch in ours)]
    shares = [rules.compiled.share for rules in wrapper.domains.values() if rules.compiled]
    if not shares or not counts:
        return [*row, "0%", *[None] * 5]
    row += [f"{sum(done for done, _ in counts) / sum(map(sum, counts)):.0%}", f"{min(shares):.0%}"]
    domains = {name: replace(rules, compiled=None) for name, rules in wrapper.domains.items()}
    theirs = list(extract_objects(pages, replace(wrapper, domains=domains), urls, OPTIONS))
    return row + [
        len({url for url, *_ in our ^ their})
        for our, their in zip(_values(ours), _values(theirs), strict=True)
    ]


def _values(batches: list[Extraction]) -> list[set[tuple[object, ...]]]:
    objects = pl.concat(batch.objects for batch in batches)
    pairs = pl.concat(batch.pairs for batch in batches)
    is_guessed = pl.col("label_source") == "inferred"
    parts = [
        objects.select("url", pl.exclude("url", "object_id", "image_url")),
        objects.select("url", "image_url"),
        *(pairs.filter(kind).select("url", "label", "value") for kind in (~is_guessed, is_guessed)),
    ]
    return [set(part.iter_rows()) for part in parts]


def main() -> None:
    options = corpus.arguments(__doc__).parse_args()
    folders = corpus.site_folders(options.corpus, options.only)
    corpus.print_table(HEADS, corpus.for_each_site(measure, folders).values())


if __name__ == "__main__":
    main()
