"""One HTML file that shows what was harvested, and how well."""

from orchestration.report.rendering import write_report

__all__ = ["write_report"]
