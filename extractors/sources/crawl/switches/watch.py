"""Notices that a link has switched the crawl's currency or language, and switches it back.

No address or cookie name tells a switch from a session that the site needs, and some sites keep
the choice on their server. So it is told by its effect: the page differs from a new visitor's.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import urlsplit

from extractors.document.links import url_key
from extractors.page import Fetch
from extractors.sources.addresses import site_of
from extractors.sources.crawl.frontier import Request, UnderWay
from extractors.sources.crawl.patterns import language_folder, pattern_of
from extractors.sources.crawl.switches.shown_page import Locale, ShownPage
from extractors.sources.crawl.switches.visits import Visits
from extractors.sources.memory import CrawlMemory

SWITCH = "left out: it switches the site to another currency"
# A cookie that keeps changing, such as a token, is checked with this many values in each section.
VALUES_PER_COOKIE = 3
# At most this many changed cookies are tried as the cause of one difference.
MAX_SUSPECTS = 8

# A site, a URL pattern and a language folder.
_Section = tuple[str, str, str]


class SwitchWatch:
    """Checks a section's first page in each locale, and a page with prices after a cookie changed.

    The entry's locale and cookies need no check, nor does a site that sets no cookie.
    """

    def __init__(self, visits: Visits, under_way: UnderWay, memory: CrawlMemory) -> None:
        self._visits, self._under_way, self._memory = visits, under_way, memory
        self._client = visits.client
        self._entry_locale: Locale | None = None
        self._entry_cookies: dict[str, str] = {}
        self._true_locales: set[tuple[_Section, Locale]] = set()
        self._switches: set[tuple[_Section, Locale]] = set()
        self._harmless_values: dict[tuple[_Section, str], set[str]] = defaultdict(set)
        # A page with prices as a new visitor sees them, which a switch would change.
        self._witness: tuple[str, Locale] | None = None

    def checked(
        self, request: Request, cookies: Mapping[str, str], shown: ShownPage, is_rendered: bool
    ) -> Fetch:
        """The same fetch, the page as a new visitor sees it, or the error that it is a switch.

        The `cookies` are those that the page and its data were asked for with.
        """
        if self._is_entry(request):
            self._entry_locale = shown.locale
            self._entry_cookies = self._client.cookies.for_url(request.url)
            self._note_as_true(shown)
            return shown.fetch
        if not (cookies or self._client.cookies):
            return shown.fetch
        is_known_switch = request.first_url is None and _kind_of(shown) in self._switches
        if is_known_switch and self._may_leave_out(request, shown):
            return replace(shown.fetch, page=None, error=SWITCH)
        untried = self._untried(shown, cookies)
        if not untried and self._has_true_locale(shown):
            return shown.fetch

        self._under_way.wait()
        self._visits.renders = is_rendered
        true = self._switch_back(request.url, shown)
        if true is None and request.first_url and request.first_url != request.url:
            true = self._switch_back(request.first_url, shown)
        if true:
            self._under_way.ask_again()
            shown = true
        else:
            for name in untried:
                self._harmless_values[_section_of(request.url), name].add(cookies[name])
        if self._may_leave_out(request, shown) and self._is_switch(shown):
            return replace(shown.fetch, page=None, error=SWITCH)
        self._note_as_true(shown)
        return shown.fetch

    def _is_entry(self, request: Request) -> bool:
        entry, asked = self._visits.entry, request.first_url or request.url
        return entry is not None and not self._true_locales and url_key(asked) == url_key(entry)

    def _changed(self, cookies: Mapping[str, str]) -> list[str]:
        return [name for name, value in cookies.items() if self._entry_cookies.get(name) != value]

    def _untried(self, shown: ShownPage, cookies: Mapping[str, str]) -> list[str]:
        """The cookies whose values may have changed this page's prices."""
        section = _section_of(shown.fetch.url)
        return [
            name
            for name in (self._changed(cookies) if shown.locale.has_currency else ())
            if cookies[name] not in (tried := self._harmless_values.get((section, name), ()))
            and len(tried) < VALUES_PER_COOKIE
        ]

    def _has_true_locale(self, shown: ShownPage) -> bool:
        entry = self._entry_locale
        is_like_entry = entry and shown.locale in (entry, Locale(entry.language))
        return bool(is_like_entry) or _kind_of(shown) in self._true_locales

    def _note_as_true(self, shown: ShownPage) -> None:
        self._true_locales.add(_kind_of(shown))
        if self._witness is None and shown.locale.has_currency:
            self._witness = shown.fetch.url, shown.locale

    def _switch_back(self, url: str, shown: ShownPage) -> ShownPage | None:
        """If the crawl has been switched, undoes that and gives the URL's page as it should be.

        The URL is that of the page that was `shown`, or one that redirected to it.
        """
        with self._visits.as_new_visitor() as new_cookies:
            at_entry, new = new_cookies.for_url(url), self._visits.get(url)
            if new and not new.is_as_full_as(shown):
                new = None
            # A switch, too, redirects to the page, but does so for every visitor.
            redirects_all = new is None or url_key(new.fetch.url) == url_key(shown.fetch.url)
            if url != shown.fetch.url and redirects_all:
                return None
            if new and not self._differs(url, new, shown):
                return None
        held = self._hold_cookies(url, at_entry)
        if new is None:  # the page needs a cookie that the crawl got on its way
            return held if self._differs(url, held, shown) else None
        if held is None or self._differs(url, held, new):  # the server keeps the choice
            self._client.cookies, self._entry_cookies = new_cookies, at_entry
        return new

    def _hold_cookies(self, url: str, at_entry: Mapping[str, str]) -> ShownPage | None:
        """Pins each cookie that changes the page to its value at the entry, and gives the page."""
        cookies, now = self._client.cookies, self._visits.get(url)
        for name in self._changed(cookies.for_url(url))[:MAX_SUSPECTS]:
            cookies.pin(url, name, at_entry.get(name))
            held = self._visits.get(url)
            if now and self._differs(url, held, now):
                now = held
            else:
                cookies.unpin(url, name)
        return now

    def _differs(self, url: str, page: ShownPage | None, other: ShownPage) -> bool:
        """`page` is what the URL gives with the client's present cookies."""
        if page is None or not page.is_as_full_as(other):
            return False
        if page.has_other_locale(other):
            return True
        if page.prices == other.prices:
            return False
        # Other amounts with the same sign, such as those without tax, unless they vary anyway.
        again = self._visits.get(url)
        return again is not None and again.prices == page.prices

    def _may_leave_out(self, request: Request, shown: ShownPage) -> bool:
        """Never a page that the user named, nor one whose object may have a history."""
        return request.depth > 0 and self._memory.page(shown.fetch.url) is None

    def _is_switch(self, shown: ShownPage) -> bool:
        """Whether a visit to this page changes the currency of another. If so, that is undone."""
        if self._witness is None or not self._witness[1].has_other_currency(shown.locale):
            return False
        url, witness = shown.fetch.url, self._witness[0]
        with self._visits.as_new_visitor() as cookies:
            before, cookies_before = self._visits.get(witness), cookies.for_url(witness)
            self._visits.get(url)
            after, cookies_after = self._visits.get(witness), cookies.for_url(witness)
        if before is None or after is None:
            return False
        if not before.locale.has_other_currency(after.locale):
            return False
        # A token differs from visitor to visitor, but a choice is the same for both.
        own = self._client.cookies.for_url(witness)
        for name, _ in (cookies_after.items() & own.items()) - cookies_before.items():
            self._client.cookies.pin(url, name, cookies_before.get(name))
        self._under_way.ask_again()
        # Without a query or a folder to mark them, switches share their section with real pages.
        if urlsplit(url).query or language_folder(url):
            self._switches.add(_kind_of(shown))
        return True


def _section_of(url: str) -> _Section:
    return site_of(url), pattern_of(url), language_folder(url)


def _kind_of(shown: ShownPage) -> tuple[_Section, Locale]:
    return _section_of(shown.fetch.url), shown.locale
