"""Pages on their way between the extractors and the warehouse, which do not know each other."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from extractors.document import decode
from extractors.page import Fetch, Page
from warehouse.page_store import FetchRecord, PageReader, StoredPage


@dataclass(frozen=True)
class StoredPages:
    """A site's stored pages as a `PageSet`."""

    reader: PageReader

    @property
    def urls(self) -> Sequence[str]:
        return self.reader.urls()

    def read(self, urls: Iterable[str]) -> Iterator[Page]:
        return (Page(*page) for page in self.reader.read(urls))


def to_record(fetch: Fetch) -> FetchRecord:
    page = fetch.page
    return FetchRecord(
        url=fetch.url,
        fetched_at=fetch.fetched_at,
        status=fetch.status,
        error=fetch.error,
        redirects_to=fetch.redirects_to,
        etag=fetch.etag,
        last_modified=fetch.last_modified,
        page=StoredPage(page.url, page.body, page.content_type) if page else None,
        html=decode(page.body, page.content_type).text if page else "",
    )
