"""Pages as a browser shows them, for sites that build them with JavaScript."""

from extractors.sources.crawl.rendering.choosing import Rendering

__all__ = ["Rendering"]
