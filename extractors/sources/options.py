"""What a user can set about reading a source, and the defaults and limits."""

from __future__ import annotations

import math
from dataclasses import dataclass

from extractors.errors import InputError

DEFAULT_CRAWL_PAGES = 10_000
DEFAULT_DELAY_SECONDS = 0.5
# At this pace 10,000 pages already take two weeks.
MAX_CRAWL_DELAY_SECONDS = 120
CONCURRENT_REQUESTS = 8
REQUEST_SECONDS = 30.0
MAX_REDIRECTS = 10
MAX_URL_LENGTH = 2048


@dataclass(frozen=True, slots=True)
class CrawlOptions:
    """None means the default: a polite delay, and a page limit for crawls but not for files."""

    max_pages: int | None = None
    delay: float | None = None

    def __post_init__(self) -> None:
        if self.max_pages is not None and self.max_pages < 1:
            raise InputError(f"max_pages must be at least 1, not {self.max_pages}")
        if self.delay is not None and not 0 <= self.delay < math.inf:
            raise InputError(f"delay must be 0 or more seconds, not {self.delay}")
