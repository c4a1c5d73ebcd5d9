"""Choosing and grouping pages by URL alone, the same way whatever their order."""

from __future__ import annotations

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

if TYPE_CHECKING:
    from tldextract import TLDExtract

# A domain of this many pages is sampled only while more pages may change what is learned.
LARGE_DOMAIN = 800
# How many pages of each of its templates are read first.
FIRST_PAGES = 6

# No public suffix is longer than these, so most sites do without the list, which is slow to load.
_PLAIN_ENDINGS = frozenset(("com", "net", "org"))


def sample(urls: Iterable[str], size: int) -> list[str]:
    """Up to `size` URLs, sorted. Half are spread over the kinds of URL, so that rare kinds show."""
    by_digest = sorted(urls, key=digest)
    seen_of_shape: dict[str, int] = defaultdict(int)
    rank_in_shape = {}
    for url in by_digest:
        rank_in_shape[url] = seen_of_shape[shape := url_shape(url)]
        seen_of_shape[shape] += 1
    spread = set(sorted(by_digest, key=rank_in_shape.__getitem__)[: size // 2])
    rest = [url for url in by_digest if url not in spread]
    return sorted([*spread, *rest[: size - len(spread)]])


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=8).hexdigest()


def url_shape(url: str) -> str:
    """The first folder and the depth, without any language prefix: `/shop/*/*`."""
    # The last name does not count, so the pages of one folder share the work.
    folder, slash, name = url.partition("?")[0].partition("#")[0].rpartition("/")
    return _url_shape(folder + slash + "x" * bool(name))


@lru_cache(maxsize=1024)
def _url_shape(url: str) -> str:
    try:
        folders = [folder for folder in urlsplit(url).path.split("/") if folder]
    except ValueError:
        return "/"
    if len(folders) > 1 and re.fullmatch(r"[a-z]{2}(?:[-_][a-zA-Z]{2})?", folders[0]):
        folders = folders[1:]
    first = re.sub(r"\d+", "0", folders[0]) if len(folders) > 1 else "*"
    return f"/{first}" + "/*" * (len(folders) - 1)


def host_of(url: str) -> str:
    """Empty if the URL has none, or is malformed."""
    return _host_of("/".join(url.split("/", 3)[:3]))


@lru_cache(maxsize=1024)
def _host_of(origin: str) -> str:
    try:
        return urlsplit(origin).hostname or ""
    except ValueError:
        return ""


def domain_of(url: str) -> str:
    """The host without its subdomains. Pages of different domains are learned apart."""
    return _domain_of_host(host_of(url))


@lru_cache(maxsize=1024)
def _domain_of_host(host: str) -> str:
    labels = host.split(".")
    if len(labels) <= 2 or (labels[-1] in _PLAIN_ENDINGS and ":" not in host):
        return ".".join(labels[-2:])
    parts = _public_suffixes()(host)
    if parts.ipv4 or ":" in host:
        return host
    # An ending that is not listed, such as `example`, counts as a suffix of one label.
    label_count = parts.suffix.count(".") + 2 + host.endswith(".")
    return ".".join(labels[-label_count:])


@cache
def _public_suffixes() -> TLDExtract:
    # Slow to import, and workers that only apply a wrapper never need it.
    from tldextract import TLDExtract

    return TLDExtract(suffix_list_urls=(), cache_dir=None)


def find_domain(url: str, domains: Iterable[str]) -> str | None:
    """The longest of `domains` that the URL's host is in.

    Stored domains are looked up this way, since the suffix list may have changed since.
    """
    host = f".{host_of(url)}"
    return max((name for name in domains if host.endswith(f".{name}")), key=len, default=None)


def id_domain_of(url: str) -> str:
    """The part of the host that object ids are made from. Changing this rule would change them."""
    labels = host_of(url).split(".")
    if labels[-1].isdigit():
        return ".".join(labels)
    is_country = len(labels) > 2 and len(labels[-1]) == 2
    keeps_three = is_country and labels[-2] in "ac co com edu go gov ne net or org".split()
    return ".".join(labels[-3 if keeps_three else -2 :])


def by_domain(urls: Iterable[str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = defaultdict(list)
    for url in sorted(urls):
        groups[domain_of(url)].append(url)
    return dict(sorted(groups.items()))
