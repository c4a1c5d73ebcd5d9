from concurrent.futures import ThreadPoolExecutor

import pytest

from extractors.page import Page, PageList
from extractors.parallel import PageRunner, submit_batch


@pytest.mark.parametrize(
    ("count", "size", "is_shared"),
    [(250, 10, True), (249, 10, False), (100, 110_000, True), (20, 600_000, False)],
)
def test_workers_get_a_site_of_many_pages_or_of_many_bytes(count, size, is_shared):
    pages, batches = PageList(Page(str(n), b"<p>" + b"x" * size) for n in range(count)), []
    with ThreadPoolExecutor(1) as pool:
        token = submit_batch.set(lambda *task: batches.append(task) or pool.submit(*task))
        outcomes = list(PageRunner(pages, 2).map(lambda document: "read", ["1", "0"]))
        submit_batch.reset(token)
    assert [(o.url, o.result) for o in outcomes] == [("0", "read"), ("1", "read")]
    assert bool(batches) == is_shared
