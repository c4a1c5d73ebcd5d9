"""Telling the sizes of one picture from different pictures, by their addresses."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import parse_qsl, unquote, urlsplit

_NAMED_SIZES = {
    **dict.fromkeys("thumb thumbs thumbnail thumbnails tn tiny mini small sm xs cart".split(), 100),
    **dict.fromkeys("medium med md compact preview mobile".split(), 400),
    **dict.fromkeys("large lg big grande desktop".split(), 900),
    **dict.fromkeys("xl xxl zoom full master orig original scaled thickbox".split(), 2000),
}
_SIZE_PARAMETERS = frozenset("w width wid h height hei sw sh size imwidth".split())
_RENDERING_PARAMETERS = frozenset(
    "v ver version t q qlt quality f fm fmt format fit crop auto dpr mode scale sm resize".split()
)
_EXTENSION = re.compile(r"\.(?:jpe?g|png|gif|webp|avif)\b")
# A block of rendering options between the name and the extension, as in `name._W300_.jpg`.
_OPTIONS = re.compile(r"\._[^/.]*_(?=\.|$)")
_DIMENSIONS = re.compile(r"(\d{2,4})(?:x\d{0,4}|w|px)|[xwh](\d{2,4})|\dx")
_NUMBER = re.compile(r"[sl]?(\d{2,4})")
_WORD = re.compile(r"[^\W_]+")


def distinct_pictures(urls: Iterable[str]) -> list[str]:
    """Each picture once, where it first comes, in the largest of its sizes."""
    if len(urls := list(dict.fromkeys(urls))) < 2:
        return urls
    largest: dict[str, tuple[float, str]] = {}
    for url in urls:
        key, size = _key_and_size(url)
        if key not in largest or size > largest[key][0]:
            largest[key] = size, url
    return [url for _, url in largest.values()]


@lru_cache(maxsize=256)
def _key_and_size(url: str) -> tuple[str, float]:
    """An address that names no size is taken for the original."""
    parts = urlsplit(url.lower())
    path, sizes, parameters = unquote(parts.path).partition(";")[0], [], []
    for name, value in parse_qsl(parts.query):
        if name in _SIZE_PARAMETERS:
            sizes.append(_size(value) or _size(f"{value}w") or 0)
        elif name in ("url", "src"):  # a resizing proxy
            path = value.partition("?")[0]
        elif name not in _RENDERING_PARAMETERS:
            parameters.append(f"{name}={value}")
    for options in _OPTIONS.findall(path):
        sizes.append(max(map(int, re.findall(r"\d{2,4}", options)), default=0))
    steps = []
    for step in _EXTENSION.sub("", _OPTIONS.sub("", path)).split("/"):
        words = [(word, _size(word)) for word in _WORD.findall(step)]
        sizes += [size for _, size in words if size is not None]
        if kept := [word for word, size in words if size is None]:
            steps.append("-".join(kept))
    # Hosts and leading folders differ between a shop and its content network.
    key = "/".join(steps[-2:])
    if not _EXTENSION.search(path):
        key += "?" + "&".join(sorted(parameters))
    return key, sizes[-1] if sizes else math.inf


def _size(word: str) -> int | None:
    if found := _DIMENSIONS.fullmatch(word):
        return int(found[1] or found[2] or 2000)
    if found := _NUMBER.fullmatch(word):
        # A bare number is a size only if it is a round one. Others number the pictures.
        number = int(found[1])
        is_round = 64 <= number <= 2400 and any(number % step == 0 for step in (50, 64, 80, 120))
        return number if is_round else None
    return _NAMED_SIZES.get(word)
