"""A large site is sampled only while more pages change the rules."""

import pytest

from extractors.learning.samples.sizes import growing_samples
from extractors.learning.wrapper import learn
from extractors.options import Options
from extractors.page import PageList
from extractors.workers.parallel import PageRunner
from tests.extractors.sites import facts, html, pages_of, table, url

KINDS = [
    f"{side} {part}"
    for side in ("Inner", "Outer", "Upper", "Lower")
    for part in "abcdefghijklmnopqrst"
]


def plain(n):
    return html(n, table(facts(n)), name=f"Stool {n}")


def varied(n):
    return html(n, table([*facts(n), (KINDS[n % 80], f"{n} mm")]), name=f"Stool {n}")


def learned(source, count):
    """The wrapper, and how many pages it was learned from."""
    pages, read = PageList(pages_of(source, count)), set()
    read_pages = pages.read
    pages.read = lambda urls: read_pages(read.update(urls) or urls)
    verdicts = [(address, "t1", True) for address in pages.urls]
    wrapper = learn(PageRunner(pages, 1), verdicts, {"shop.example": []}, Options(workers=1))
    return wrapper, len(read)


def test_a_site_of_like_pages_is_learned_from_few_and_gets_the_same_columns():
    (few, sampled), (all_, whole) = learned(plain, 1000), learned(plain, 500)
    assert (sampled, whole) == (64, 200)
    assert [(f.field, f.type) for f in few.fields] == [(f.field, f.type) for f in all_.fields]


def test_sampling_goes_on_while_new_labels_turn_up():
    wrapper, sampled = learned(varied, 1000)
    assert sampled == 200
    assert len({field.label for field in wrapper.fields}.intersection(KINDS)) > 60


@pytest.mark.parametrize(
    ("objects", "others", "sizes"),
    [(100, 900, [100]), (200, 900, [64, 200]), (5000, 0, [128, 200]), (10_000, 0, [200])],
)
def test_no_smaller_sample_is_tried_where_it_would_save_little(objects, others, sizes):
    samples = growing_samples([[url(n) for n in range(objects)]], [["other"] * others])
    assert [len(urls) for (urls,) in samples] == sizes
