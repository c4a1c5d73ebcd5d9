"""Random access to a stream of pages, without holding them in memory."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from extractors.page import Fetch, Page, PageSet


class _Place(NamedTuple):
    offset: int
    size: int
    content_type: str | None


@dataclass(frozen=True, slots=True)
class _SpooledPages:
    path: Path
    places: dict[str, _Place]

    @property
    def urls(self) -> Sequence[str]:
        return list(self.places)

    def read(self, urls: Iterable[str]) -> Iterator[Page]:
        with self.path.open("rb") as file:
            for url in urls:
                place = self.places[url]
                file.seek(place.offset)
                yield Page(url, file.read(place.size), place.content_type)


@contextmanager
def spool(fetches: Iterable[Fetch]) -> Iterator[PageSet]:
    """The fetched pages in a temporary file, which goes on exit. The last page with a URL wins."""
    with tempfile.TemporaryDirectory(prefix="winnow-") as folder:
        path = Path(folder, "pages")
        places = {}
        with path.open("wb") as file:
            for fetch in fetches:
                if page := fetch.page:
                    places[page.url] = _Place(file.tell(), len(page.body), page.content_type)
                    file.write(page.body)
        yield _SpooledPages(path, places)
