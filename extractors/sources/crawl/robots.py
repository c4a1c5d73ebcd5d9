"""What each site's robots.txt allows, as RFC 9309 reads it."""

from __future__ import annotations

import re
import threading
import time
from dataclasses import dataclass, replace
from urllib.parse import urljoin

from ada_url import normalize_url
from protego import Protego

from extractors.page import FORBIDDEN, Fetch
from extractors.sources.addresses import site_of, web_url
from extractors.sources.crawl.network.client import ROBOT_NAME, Client, Query
from extractors.sources.options import (
    ATTEMPTS,
    MAX_CRAWL_DELAY_SECONDS,
    MAX_REDIRECTS,
    MAX_RETRY_AFTER_SECONDS,
)
from extractors.sources.responses import WHOLE_PAGE_STATUSES, Response

# The RFC asks for at least 500 kB to be read.
MAX_ROBOTS_BYTES = 512 * 1024
MAX_ROBOTS_AGE_SECONDS = 24 * 60 * 60

_AGENT_LINE = re.compile(r"(?<![^\r\n])([ \t]*+user[- ]?agent[ \t:]++)([\w-]++)[^\r\n]*+", re.I)


@dataclass(frozen=True, slots=True)
class RobotsRules:
    """`closed_because` is set if nothing at all may be requested."""

    parsed: Protego
    closed_because: str | None = None

    @property
    def crawl_delay(self) -> float:
        return self.parsed.crawl_delay(ROBOT_NAME) or 0.0

    def refusal(self, url: str) -> str | None:
        """Why the URL must not be requested, if it must not."""
        if self.closed_because:
            return self.closed_because
        if self.crawl_delay > MAX_CRAWL_DELAY_SECONDS:
            return (
                f"robots.txt asks for {self.crawl_delay:g} s between requests, "
                f"over the limit of {MAX_CRAWL_DELAY_SECONDS} s"
            )
        if web_url(url) is None:
            return "not a valid address"
        # The rules hold for what is sent, and that has no dot segments.
        return None if self.parsed.can_fetch(normalize_url(url), ROBOT_NAME) else FORBIDDEN


class Robots:
    """Fetches the rules of each scheme, host and port, and again when they are a day old."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._fetches: list[Fetch] = []
        self._rules: dict[str, RobotsRules] = {}
        self._read_at: dict[str, float] = {}
        # Pages that are being rendered ask from other threads.
        self._lock = threading.Lock()

    def rules_for(self, url: str) -> RobotsRules:
        address = urljoin(url, "/robots.txt")
        with self._lock:
            if time.time() - self._read_at.get(address, float("-inf")) >= MAX_ROBOTS_AGE_SECONDS:
                rules = _rules(self._fetch(address), site_of(address))
                self._read_at[address] = time.time()
                # While the file cannot be read, the RFC lets its last copy stand.
                if not (rules.closed_because and address in self._rules):
                    self._rules[address] = rules
            return self._rules[address]

    def allows(self, url: str) -> bool:
        return self.rules_for(url).refusal(url) is None

    def take_fetches(self) -> list[Fetch]:
        """The requests made since the last call, for the record."""
        with self._lock:
            fetches, self._fetches = self._fetches, []
        return fetches

    def _get(self, query: Query) -> Response:
        for _ in range(ATTEMPTS):
            response = self._client.submit(self._client.send(query)).result()
            self._fetches.append(replace(response, body=None).as_fetch())
            if not response.is_transient or (response.retry_after or 0) > MAX_RETRY_AFTER_SECONDS:
                break
        return response

    def _fetch(self, url: str) -> Response:
        """Follows redirects to other hosts too, but never from a public one to a private one."""
        query = Query(url, any_type=True, may_be_private=True)
        for _ in range(MAX_REDIRECTS + 1):
            response = self._get(query)
            if (target := response.redirects_to) is None:
                break
            query = replace(
                query,
                url=target,
                is_off_site=site_of(target) != site_of(url),
                may_be_private=query.may_be_private and not self._client.is_public_site(query.url),
            )
        return response


def _plain_agent(line: re.Match[str]) -> str:
    """A group goes by its product token. Protego would miss `Winnow/1.0`, and obey `Win`."""
    return line[1] + (ROBOT_NAME if line[2].lower() == ROBOT_NAME.lower() else "another")


def _rules(response: Response, site: str) -> RobotsRules:
    """A missing file allows everything, but one that the server fails to give allows nothing."""
    body = response.body if response.status in WHOLE_PAGE_STATUSES else None
    text = (body or b"")[:MAX_ROBOTS_BYTES].decode("utf-8-sig", "replace")
    parsed = Protego.parse(_AGENT_LINE.sub(_plain_agent, text))
    if response.status is None and site_of(response.url) == site:
        return RobotsRules(parsed, response.error)
    if response.error or (response.status or 0) >= 500 or response.status == 429:
        cause = response.error or f"HTTP {response.status}"
        return RobotsRules(
            parsed, f"robots.txt could not be read ({cause}), so nothing may be crawled"
        )
    return RobotsRules(parsed)
