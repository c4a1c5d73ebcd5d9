"""Choosing and grouping pages by URL alone, the same way whatever their order."""

from __future__ import annotations

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import urlsplit

_PUBLIC_SECOND_LEVELS = frozenset("ac co com edu go gov ne net or org".split())


def sample(urls: Iterable[str], size: int) -> list[str]:
    """Up to `size` URLs, sorted. Half are spread over the kinds of URL, so that rare kinds show."""
    shuffled = sorted(urls, key=digest)
    turns: dict[str, int] = defaultdict(int)
    places = {}
    for url in shuffled:
        places[url] = turns[shape := url_shape(url)]
        turns[shape] += 1
    spread = set(sorted(shuffled, key=places.__getitem__)[: size // 2])
    rest = [url for url in shuffled if url not in spread]
    return sorted([*spread, *rest[: size - len(spread)]])


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=8).hexdigest()


def url_shape(url: str) -> str:
    """The first folder and the depth, less any language prefix: `/shop/*/*`."""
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
    """The host less its subdomains. Pages of different domains are learned apart."""
    labels = host_of(url).split(".")
    if labels[-1].isdigit():
        return ".".join(labels)
    is_public = len(labels) > 2 and labels[-2] in _PUBLIC_SECOND_LEVELS and len(labels[-1]) == 2
    return ".".join(labels[-3 if is_public else -2 :])


def by_domain(urls: Iterable[str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = defaultdict(list)
    for url in sorted(urls):
        groups[domain_of(url)].append(url)
    return dict(sorted(groups.items()))
