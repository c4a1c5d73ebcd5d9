"""The parts of one site's section."""

from orchestration.report.site.reading import choose_sites, read_site

__all__ = ["choose_sites", "read_site"]
