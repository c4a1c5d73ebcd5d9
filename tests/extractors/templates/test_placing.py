"""Pages outside the sample get their template from their source, where that leaves no doubt."""

import pytest

from extractors.options import Options
from extractors.page import PageList
from extractors.pipeline import extract_records, find_templates
from extractors.sampling import sample
from extractors.templates import grouping
from tests.extractors.sites import each, facts, html, pages_of, table, url
from tests.orchestration.stage_runs import run_stages, save_shop
from warehouse.home import Home

PAGES, SAMPLED = 20, 12
MENU = each('<i class="m{}">{}</i>', [(letter, "") for letter in "abcdefghijklmnop"])
DEEP = max({url(n) for n in range(PAGES)} - set(sample(map(url, range(PAGES)), SAMPLED)))


def product(n):
    head = f'<link rel="canonical" href="{url(n)}">'
    filler = ("<div>" if url(n) == DEEP else "     ") * 2100
    source = html(n, table(facts(n)), head=head, before=MENU, after=filler, name=f"Stool {n}")
    return source.ljust(20_000)


@pytest.fixture(autouse=True)
def small_sample(monkeypatch):
    monkeypatch.setattr(grouping, "SAMPLE_PAGES", SAMPLED)


def test_a_limit_that_cuts_an_unparsed_page_is_told_when_it_is_extracted():
    pages, options, told = PageList(pages_of(product, PAGES)), Options(workers=1), []
    assert find_templates(pages, options).pages["flaw"].null_count() == PAGES
    records = list(extract_records(pages, options, on_failure=lambda *flaw: told.append(flaw)))
    assert len(records) == PAGES
    assert told == [(DEEP, "tags nested deeper than 1000 were flattened")]


def test_a_harvest_tells_of_it_too(tmp_path):
    folder = save_shop(tmp_path / "shop", {str(n): product(n) for n in range(PAGES)})
    harvest = run_stages(Home.at(tmp_path / "home").create(), folder)
    assert harvest.message == "1 of the object pages could not be extracted whole"
