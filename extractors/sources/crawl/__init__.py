"""Pages from a live site."""

from extractors.sources.crawl.crawler import Crawl

__all__ = ["Crawl"]
