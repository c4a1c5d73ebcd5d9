"""What a user can set about reading a source, and the defaults and limits."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

from extractors.document.selectors import Selector
from extractors.errors import InputError

DEFAULT_CRAWL_PAGES = 10_000
DEFAULT_DELAY_SECONDS = 0.5
# At this pace 10,000 pages already take two weeks.
MAX_CRAWL_DELAY_SECONDS = 120
MAX_RETRY_AFTER_SECONDS = 300
MAX_ADAPTED_DELAY_SECONDS = 10.0
# The first step of back-off at full speed. At a slower pace, a step is the delay itself.
BACKOFF_SECONDS = 0.05
MAX_BACKOFF_SECONDS = 30.0
RENDER_SECONDS = 20.0
MAX_RENDER_REQUESTS = 200
MAX_RENDERED_AT_ONCE = 8
# How often one list page is scrolled or its "load more" is pressed.
MAX_LIST_LOADS = 100
CONCURRENT_REQUESTS = 8
REQUEST_SECONDS = 30.0
ATTEMPTS = 3
MAX_REDIRECTS = 10
MAX_URL_LENGTH = 2048

Render = Literal["auto", "always", "never"]
Objects = Literal["auto", "pages", "lists"]
# Called before and after each request, with the host and the seconds until its next request.
OnRequest = Callable[[str, float], None]


@dataclass(frozen=True, slots=True)
class CrawlOptions:
    """None means the default: a polite delay, and a page limit for crawls but not for files.

    With `listings`, `follow` or `next_page` the crawl is structured: it fetches the listings, the
    pages that `next_page` leads to, and what `follow` links to, or else their cards.
    With `objects` set to `lists`, only lists and the way to them are fetched.
    """

    max_pages: int | None = None
    delay: float | None = None
    max_depth: int | None = None
    max_seconds: float | None = None
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    listings: Sequence[str] = ()
    follow: Selector | None = None
    next_page: Selector | None = None
    render: Render = "auto"
    browser: str | None = None
    on_request: OnRequest | None = None
    # Secrets, so not in the repr.
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    cookies: Mapping[str, str] = field(default_factory=dict, repr=False)
    proxy: str | None = field(default=None, repr=False)
    objects: Objects = "auto"

    def __post_init__(self) -> None:
        if self.max_pages is not None and self.max_pages < 1:
            raise InputError(f"max_pages must be at least 1, not {self.max_pages}")
        if self.delay is not None and not 0 <= self.delay < math.inf:
            raise InputError(f"delay must be 0 or more seconds, not {self.delay}")
        if self.objects not in get_args(Objects):
            raise InputError(f"objects must be auto, pages or lists, not {self.objects!r}")
