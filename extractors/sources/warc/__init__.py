"""Pages from a WARC archive."""

from extractors.sources.warc.archive import read_warc

__all__ = ["read_warc"]
