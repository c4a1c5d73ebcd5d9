"""Where a site's pages come from: a crawl, an archive, saved files or a list of URLs."""

from extractors.sources.options import CrawlOptions
from extractors.sources.reading import Reading, read_source
from extractors.sources.source import Source, resolve_source
from extractors.sources.spooling import spool

__all__ = ["CrawlOptions", "Reading", "Source", "read_source", "resolve_source", "spool"]
