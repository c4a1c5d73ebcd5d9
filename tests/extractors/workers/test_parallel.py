from concurrent.futures import ThreadPoolExecutor

import pytest

from extractors.page import Page, PageList
from extractors.workers.parallel import (
    BATCH_PAGES,
    MAX_BATCH_PAGES,
    MIN_PARALLEL_PAGES,
    PageRunner,
    submit_batch,
)


@pytest.mark.parametrize("count", [MIN_PARALLEL_PAGES - 1, MIN_PARALLEL_PAGES])
def test_workers_get_only_a_site_of_many_pages(count):
    pages, batches = PageList(Page(str(n), b"<p>x") for n in range(count)), []
    with ThreadPoolExecutor(1) as pool:
        token = submit_batch.set(lambda *task: batches.append(task) or pool.submit(*task))
        outcomes = list(PageRunner(pages, 2).map(lambda document: "read", ["1", "0"]))
        submit_batch.reset(token)
    assert [(o.url, o.result) for o in outcomes] == [("0", "read"), ("1", "read")]
    assert bool(batches) == (count == MIN_PARALLEL_PAGES)


@pytest.mark.parametrize(("seconds", "largest"), [(0, BATCH_PAGES), (1e6, MAX_BATCH_PAGES)])
def test_batches_of_quick_pages_grow_and_lose_no_page(monkeypatch, seconds, largest):
    monkeypatch.setattr("extractors.workers.parallel.BATCH_SECONDS", seconds)
    pages, sizes = PageList(Page(f"{n:04}", b"<p>x") for n in range(4000)), []
    with ThreadPoolExecutor(1) as pool:
        token = submit_batch.set(lambda *task: sizes.append(len(task[-1])) or pool.submit(*task))
        outcomes = list(PageRunner(pages, 2).map(lambda document: None, pages.urls))
        submit_batch.reset(token)
    assert [outcome.url for outcome in outcomes] == sorted(pages.urls)
    assert (sizes[0], max(sizes)) == (BATCH_PAGES, largest) and sizes[-1] <= BATCH_PAGES
