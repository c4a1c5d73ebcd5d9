"""Where a page's links lead, and when two URLs are one page."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from urllib.parse import unquote, urljoin, urlsplit

from ada_url import join_url
from lxml import etree

from extractors.document.parsing import Document, Element

_BASE = etree.XPath("head/base/@href", smart_strings=False)
_REFRESH_TARGET = re.compile(r"""[\d.\s]*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.I)
_ROOTED = re.compile(r"/|https?://\w")
_ORIGIN = re.compile(r"https?://[a-zA-Z0-9.-]+(?::\d{1,4})?(?=/)", re.ASCII)
_PLAIN_LINK = re.compile(
    rf"({_ORIGIN.pattern})?(?:/(?![/.])[\w%+,.=~-]*+)++(?:\?[\w%&+,./=~-]++)?", re.ASCII
)
# Unlike browsers, other parsers misread a backslash before the query, or a third slash.
_PLAINLY_WRITTEN = re.compile(r"\w+://[^/\\?][^\\?]*+(?:\?|$)")
_VISIT_ID_IN_PATH = re.compile(r";(?:jsessionid|phpsessid|sid)=[^/?]*", re.I)
_TRACKING_PARAMETER = re.compile(
    r"(?:utm_\w+|mc_[ce]id|_ga|_gl|(?:g|d|fb|ms|y|tt)clid|msclkid|srsltid|[gw]braid"
    r"|(?:j|php|asp)?sess(?:ion)?_?id|oscsid|zenid)(?:=|$)|sid=[0-9a-z]{24,}$",
    re.I,
)


def base_url(document: Document) -> str:
    """What the page's relative links start from."""
    if document.base is None:
        declared = _BASE(document.root)
        document.base = (declared and _resolve_again(document.url, declared[0])) or document.url
    return document.base


def resolve(base: str, href: str) -> str | None:
    """Where a browser would go, without the fragment. None if the link is malformed or no page.

    Links lead to http and https. Only a saved page may link to another file.
    """
    # Most links need no parser, which is slow.
    if plain := _PLAIN_LINK.fullmatch(href):
        if plain[1]:
            return href
        if origin := _ORIGIN.match(base):
            return origin[0] + href
    try:
        url = _join(base, href.strip().partition("#")[0])
        parts = urlsplit(url)
        _ = parts.port  # raises for a malformed one
    except ValueError:
        return None
    if parts.scheme in ("http", "https") and parts.hostname:
        return url
    return url if parts.scheme == "file" and base.startswith("file:") else None


def _join(base: str, href: str) -> str:
    """Keeps the page's spelling where that means the same, since stored pages are known by it."""
    url = _as_sent(base if ":/" in base else "about:blank", href)
    with suppress(ValueError):
        written = urljoin(base, href)
        if written == url or (_PLAINLY_WRITTEN.match(written) and _as_sent(url, written) == url):
            return written
    return url


def _as_sent(base: str, href: str) -> str:
    address, _, query = join_url(base, href).partition("#")[0].partition("?")
    return f"{address}?{query}" if query else address


def is_page_link(href: str) -> bool:
    return bool(href) and not href.lower().startswith(("#", "javascript:", "mailto:", "tel:"))


def other_page(document: Document, href: str) -> str | None:
    """The absolute URL, unless the link leads to the page itself or to none."""
    target = resolve(base_url(document), href) if is_page_link(href) else None
    return target if target and url_key(target) != url_key(document.url) else None


def links(document: Document) -> list[str]:
    """Every URL that the page links, frames, refreshes or goes on to, once, in page order."""
    targets: dict[str, None] = {}
    for element in document.root.iter("a", "area", "frame", "meta", "link"):
        if element.tag == "link" and not has_rel_next(element):
            continue
        if element.tag != "meta":
            target = element.get("src" if element.tag == "frame" else "href")
        elif element.get("http-equiv", "").lower() == "refresh":
            refresh = _REFRESH_TARGET.match(element.get("content", ""))
            target = refresh[1] if refresh else None
        else:
            continue
        if target:
            targets[target] = None
    return resolve_all(base_url(document), targets)


def has_rel_next(element: Element) -> bool:
    return "next" in element.get("rel", "").lower().split()


def resolve_all(base: str, hrefs: Iterable[str]) -> list[str]:
    """The links that resolve, once each."""
    # Menus repeat on every page, and most of their links do not depend on which.
    root = _resolve_again(base, "/") or base
    urls = (_resolve_again(root if _ROOTED.match(href) else base, href) for href in hrefs)
    return list(dict.fromkeys(filter(None, urls)))


_resolve_again = lru_cache(maxsize=8192)(resolve)


@lru_cache(maxsize=16384)
def url_key(url: str) -> str:
    """Equal for spellings of one page: scheme, `www`, escapes, tracking and visit ids aside."""
    try:
        parts = urlsplit(url)
        port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
    except ValueError:
        return url
    host = (parts.hostname or "").removeprefix("www.")
    path = unquote(_VISIT_ID_IN_PATH.sub("", parts.path), errors="backslashreplace") or "/"
    parameters = [p for p in parts.query.split("&") if p and not _TRACKING_PARAMETER.match(p)]
    query = unquote("&".join(sorted(parameters)), errors="backslashreplace")
    return f"{host}{port}{path}?{query}" if query else f"{host}{port}{path}"
