"""Telling a harvest whose pages take less time than loading Dagster and dbt does."""

from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path

from extractors.errors import InputError
from extractors.sources import resolve_source

MOST_BYTES = 8_000_000
# A packed file counts as this many times its size.
PACKING = 4
_PLAIN = (".warc", ".html", ".htm")


def is_small(sources: Iterable[str]) -> bool:
    """The size of a crawl is not known, so it never is."""
    try:
        found = list(map(resolve_source, sources))
        if any(source.is_live for source in found):
            return False
        sizes = (size for source in found for size in _sizes(Path(source.location)))
        return all(total <= MOST_BYTES for total in accumulate(sizes))
    except (InputError, OSError):
        return False


def _sizes(path: Path) -> Iterator[int]:
    for file in path.rglob("*") if path.is_dir() else [path]:
        yield file.stat().st_size * (1 if file.suffix.lower() in _PLAIN else PACKING)
