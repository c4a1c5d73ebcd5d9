"""Pages from a live site."""

from extractors.sources.crawl.crawler import crawl

__all__ = ["crawl"]
