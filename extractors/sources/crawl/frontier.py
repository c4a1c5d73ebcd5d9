"""The URLs that a crawl has yet to request, and which to take next."""

from __future__ import annotations

from collections import deque
from concurrent.futures import Future, wait
from dataclasses import dataclass, field, replace
from typing import Any

from extractors.document.links import url_key
from extractors.sources.addresses import site_of
from extractors.sources.crawl.patterns import pattern_of
from extractors.sources.options import MAX_REDIRECTS
from extractors.sources.responses import Response

# Past this many patterns, new ones share one queue, so that choosing stays cheap.
MAX_PATTERNS = 300
# The reward assumed for an untried pattern: below an object's, above that of any other page.
PRIOR_REWARD = 0.6


@dataclass(frozen=True, slots=True)
class Request:
    """`via` holds the keys of the URLs that redirected here, starting at `first_url`.

    `found_on` is the page that linked here, or None if the user or a sitemap gave the URL.
    A leaf's links are not followed.
    """

    url: str
    found_on: str | None = None
    depth: int = 0
    is_leaf: bool = False
    via: tuple[str, ...] = ()
    attempt: int = 1
    first_url: str | None = None


@dataclass(slots=True)
class _Queue:
    keys: deque[str] = field(default_factory=deque)
    requests: int = 0
    reward: float = 0.0

    @property
    def mean_reward(self) -> float:
        return (self.reward + PRIOR_REWARD) / (self.requests + 1)


class Frontier:
    """Queues each page once, however its URL is spelled.

    With `best_first`, the next URL comes from the pattern with the highest mean reward, so that
    the page budget is spent on objects. Otherwise the crawl is breadth first.
    """

    def __init__(self, best_first: bool) -> None:
        self._best_first = best_first
        self._seen: set[str] = set()
        self._waiting: dict[str, Request] = {}
        self._urgent: deque[str] = deque()
        self._queues: dict[str, _Queue] = {}
        self._mean_rewards: dict[str, float] = {}  # only for queues that are not empty

    def __len__(self) -> int:
        return len(self._waiting)

    def is_new(self, url: str) -> bool:
        return url_key(url) not in self._seen

    def add(self, request: Request) -> None:
        if (key := url_key(request.url)) not in self._seen:
            self._seen.add(key)
            self._waiting[key] = request
            name = self._queue_name(request.url)
            queue = self._queues.setdefault(name, _Queue())
            queue.keys.append(key)
            self._mean_rewards[name] = queue.mean_reward

    def add_first(self, request: Request) -> None:
        self._seen.add(key := url_key(request.url))
        self._waiting[key] = request
        self._urgent.append(key)

    def add_redirect(self, request: Request, target: str) -> str | None:
        """Puts the target first in line, or says why it is not followed."""
        if site_of(target) != site_of(request.url):
            return f"redirects off the site, to {target}"
        if len(request.via) >= MAX_REDIRECTS:
            return f"more than {MAX_REDIRECTS} redirects"
        via = (*request.via, url_key(request.url))
        # A page may redirect to itself: to its https twin, or after setting a cookie.
        if url_key(target) in via or self.is_new(target):
            first_url = request.first_url or request.url
            self.add_first(replace(request, url=target, via=via, attempt=1, first_url=first_url))
        return None

    def pop(self) -> Request:
        while self._urgent:
            if request := self._waiting.pop(self._urgent.popleft(), None):
                return request
        while True:
            name = max(self._mean_rewards, key=self._mean_rewards.__getitem__)
            queue = self._queues[name]
            request = self._waiting.pop(queue.keys.popleft(), None)
            queue.requests += request is not None
            self._update_mean_reward(name)
            if request:
                return request

    def take(self, url: str) -> Request | None:
        """Counts the URL as requested, for a crawl that resumes."""
        self._seen.add(key := url_key(url))
        self._queues.setdefault(self._queue_name(url), _Queue()).requests += 1
        return self._waiting.pop(key, None)

    def reward(self, url: str, amount: float) -> None:
        if queue := self._queues.get(name := self._queue_name(url)):
            queue.reward += amount
            self._update_mean_reward(name)

    def waiting_like(self, url: str) -> int:
        queue = self._queues.get(self._queue_name(url))
        return len(queue.keys) if queue else 0

    def _update_mean_reward(self, name: str) -> None:
        if self._queues[name].keys:
            self._mean_rewards[name] = self._queues[name].mean_reward
        else:
            self._mean_rewards.pop(name, None)

    def _queue_name(self, url: str) -> str:
        pattern = pattern_of(url) if self._best_first else ""
        return pattern if pattern in self._queues or len(self._queues) < MAX_PATTERNS else ""


@dataclass(slots=True)
class Asked:
    """`rendered` is set if its page is being rendered ahead of its turn."""

    request: Request
    answer: Future[Response]
    rendered: Future[Any] | None = None


class UnderWay:
    """The requests that have left the frontier, and whose answers are yet to be taken."""

    def __init__(self, frontier: Frontier) -> None:
        self.requests: deque[Asked] = deque()
        self._frontier = frontier

    def wait(self) -> None:
        wait([asked.rendered or asked.answer for asked in self.requests])

    def ask_again(self) -> None:
        """Drops their answers, and puts them first in line."""
        while self.requests:
            self._frontier.add_first(self.requests.popleft().request)
