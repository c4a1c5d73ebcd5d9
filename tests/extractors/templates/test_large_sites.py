"""A large site's templates are found from smaller samples, with the same verdicts."""

from collections import Counter

import pytest

from extractors import pipeline
from extractors.options import Options
from extractors.page import Page, PageList
from extractors.sampling import FIRST_PAGES
from extractors.templates import finding
from extractors.templates.evidence import Evidence
from extractors.templates.selection import in_doubt
from tests.extractors.sites import each, facts, html, pages_of, pairs, table

OPTIONS = Options(workers=1)
PRODUCTS, GIFTS = 40, 8


def article(n):
    text = f"<p class='story'>{'We saw wood all day. ' * 20}</p>" * 2
    source = f"<title>News {n}</title><article><h1>News {n}</h1>{text}</article>"
    return Page(f"https://shop.example/news/{n}", source.encode())


def gift(n):
    rows = each("<dt class='key'>{}</dt><dd>{}</dd>", facts(n))
    source = f"""<title>Gift {n}</title><div class="gift"><section><h1>Gift {n}</h1>
    <b class="price">${n + 1}4.50</b><button>Add to cart</button><dl>{rows}</dl></section></div>"""
    return Page(f"https://shop.example/product/gift-{n}", source.encode())


SITE = PageList(
    [
        *pages_of(lambda n: html(n, table(facts(n)), name=f"Stool {n}"), PRODUCTS),
        *map(gift, range(GIFTS)),
        *map(article, range(760)),
    ]
)


@pytest.fixture(scope="module")
def found():
    return finding.find_template_rows(SITE, OPTIONS)


def test_a_rare_template_is_found_with_its_names(found):
    verdicts = [(t["page_count"], t["is_object_template"]) for t in found.templates]
    assert verdicts == [(760, False), (PRODUCTS, True), (GIFTS, True)]
    assert '".gift"' in found.model


def test_a_template_that_plainly_shows_no_objects_is_judged_by_a_few_pages(found):
    assert Counter(url.split("/")[3] for url in found.sampled)["news"] == FIRST_PAGES


def test_the_stages_give_the_same_objects_apart_as_in_one_go():
    templates = pipeline.find_templates(SITE, OPTIONS)
    wrapper = pipeline.learn_wrapper(SITE, templates, OPTIONS)
    records = list(pipeline.extract_records(SITE, OPTIONS))
    assert records == list(pipeline.extract_records(SITE, OPTIONS, wrapper))
    assert len(records) == PRODUCTS + GIFTS and pairs(records[0]) == facts(0)


def evidence(traits=None, **signals):
    blank = dict.fromkeys(("priced", "typed", "facts", "offered", "lists", "cards"), 0.0)
    return Evidence(100, blank | signals, traits or {})


def test_close_verdicts_and_the_kin_of_objects_are_in_doubt():
    labels = {"label": {"colour", "weight"}, "type": {"product"}}
    product = evidence(labels, priced=1, typed=1, facts=1)
    close, kin, plain = evidence(facts=1, offered=0.5), evidence(labels), evidence()
    assert in_doubt([product, close, kin, plain], is_picked=False) == [1, 2]
    assert in_doubt([plain, plain], is_picked=False) == [0, 1]
